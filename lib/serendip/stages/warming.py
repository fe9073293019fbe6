"""Compiles the kernels into Numba's cache while a first run is still reading its input."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from serendip.models import MODELS, model_class
from serendip.models.region import Region
from serendip.models.relevance import relevant_pois
from serendip.scoring.lists import evidence, make_lists


@contextmanager
def warming() -> Iterator[None]:
    """In a process of its own, for compiling would hold this one's interpreter lock."""
    if any(Path(relevant_pois.stats.cache_path or "").glob("*relevant_pois*")):
        yield
        return
    with subprocess.Popen([sys.executable, "-m", __name__], stderr=subprocess.DEVNULL) as compiler:
        try:
            yield
        finally:
            compiler.kill()


def _run_every_kernel() -> None:
    numbers = np.arange(2, dtype=np.int32)
    region = Region(
        csr_array(np.identity(2, np.int64)), np.ones(2, bool), numbers, numbers, np.identity(2), 1
    )
    users = np.arange(2)
    for name in MODELS:
        evidence(region, users, make_lists(region, users, name, model_class(name)(), 1, True, [])["poi"], [1])


if __name__ == "__main__":
    _run_every_kernel()
