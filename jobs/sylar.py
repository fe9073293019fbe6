"""`serendip sylar` for spark-submit. It takes the same commands and options."""

import sys

from serendip.cli import main

main(["sylar", *sys.argv[1:]])
