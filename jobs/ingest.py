"""`serendip ingest` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["ingest", *sys.argv[1:]])
