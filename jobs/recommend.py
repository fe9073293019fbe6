"""`serendip recommend` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["recommend", *sys.argv[1:]])
