"""Times a full run and two appends in a running session. It leaves the warehouse `history` without them."""

import shutil
import sys
from pathlib import Path

from timing import timed

import serendip

work, everything, pois, cities, history, *days = sys.argv[1:]
settings = serendip.Settings(model="discovery_v2")


def run(checkins, warehouse, append=False):
    serendip.run(
        serendip.Inputs(checkins, pois, cities), Path(work, warehouse), settings=settings, append=append
    )


run(history, "history")
shutil.copytree(Path(work, "history"), Path(work, "session"))
with timed("full"):
    run(everything, "session-full")
for day in days:
    with timed(Path(day).stem):
        run(day, "session", append=True)
