"""`serendip incidence` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["incidence", *sys.argv[1:]])
