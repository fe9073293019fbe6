"""`serendip run` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["run", *sys.argv[1:]])
