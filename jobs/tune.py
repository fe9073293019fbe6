"""`serendip tune` for spark-submit. It takes the same options."""

import sys

from serendip.cli import main

main(["tune", *sys.argv[1:]])
