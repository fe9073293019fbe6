"""`serendip neighbourhoods` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["neighbourhoods", *sys.argv[1:]])
