"""Reports a step's time as the `serendip` command does."""

import json
import time
from contextlib import contextmanager


@contextmanager
def timed(step):
    started = time.monotonic()
    yield
    print(json.dumps({"stage": step, "seconds": time.monotonic() - started}), flush=True)
