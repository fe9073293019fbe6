"""`serendip evaluate` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["evaluate", *sys.argv[1:]])
