"""Picks the largest few of many values without sorting them."""

import numpy as np

from serendip.models.compiled import kernel


@kernel
def strongest(values: np.ndarray, count: np.int64) -> np.ndarray:
    """The positions, ascending, of the `count` largest `values`, which are float32 and not negative.

    Such floats are ordered like their bits, so the threshold is found bit by bit. Ties go to the first.
    `count` is no plain int, for Numba would compile this anew for each such constant.
    """
    bits = values.view(np.int32)
    threshold, above = 0, 0
    if len(bits) > count:
        for bit in range(30, -1, -1):
            reaching = _count_from(bits, np.int32(threshold | 1 << bit))
            if reaching >= count:
                threshold |= 1 << bit
            else:
                above = reaching
            if reaching == count:
                above = 0
                break
    chosen = np.empty(min(int(count), len(bits)), np.int32)
    ties, filled = int(count) - above, 0
    for position in range(len(bits)):
        if bits[position] > threshold or (bits[position] == threshold and ties > 0):
            ties -= bits[position] == threshold
            chosen[filled] = position
            filled += 1
    return chosen


@kernel
def _count_from(bits: np.ndarray, threshold: np.int32) -> int:
    count = 0
    for position in range(len(bits)):
        count += bits[position] >= threshold
    return count
