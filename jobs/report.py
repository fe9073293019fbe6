"""`serendip report` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["report", *sys.argv[1:]])
