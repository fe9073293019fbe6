"""`serendip covisits` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["covisits", *sys.argv[1:]])
