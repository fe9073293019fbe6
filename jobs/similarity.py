"""`serendip similarity` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["similarity", *sys.argv[1:]])
