"""A user's neighbours, as a bitset over the region's users, and how many of them went to a POI."""

import numpy as np

from serendip.models.base import NO_POI
from serendip.models.compiled import bit_count, inlined, inner, kernel
from serendip.models.visits import NO_BITSET, Visits, pois_of, visitors_of


@kernel
def new_counters(visits: Visits, alpha: int) -> np.ndarray:
    """Room for `find_neighbours`: a row for each binary digit of a count, the carry and the result."""
    digits = 0
    while 1 << digits < alpha:
        digits += 1
    return np.empty((digits + 2, visits.bitsets.shape[1]), np.int64)


@inner
def find_neighbours(visits: Visits, user: int, alpha: int, counters: np.ndarray) -> int:
    """Marks in `counters[-1]` the other users who share at least `alpha` POIs with `user`, and counts them.

    Each word counts for 64 users at once. A count starts `alpha` short of overflowing, so those that
    overflow are the neighbours.
    """
    digits = len(counters) - 2
    neighbours = counters[digits + 1]
    neighbours[:] = 0
    if len(pois_of(visits, user)) < alpha:
        return 0
    for digit in range(digits):
        counters[digit] = -((-alpha >> digit) & 1)
    for poi in pois_of(visits, user):
        if visits.bitset_rows[poi] != NO_BITSET:
            _count_bitset(counters, visits.bitsets[visits.bitset_rows[poi]])
        else:
            _count_each(counters, visitors_of(visits, poi))
    neighbours[user >> 6] &= ~(1 << (user & 63))
    count = 0
    for word in neighbours:
        count += bit_count(word)
    return count


@inlined
def visitors_among(visits: Visits, poi: int, users: np.ndarray) -> int:
    """How many of the bitset `users` visited `poi`."""
    count = 0
    row = visits.bitset_rows[poi]
    if row != NO_BITSET:
        for word in range(len(users)):
            count += bit_count(users[word] & visits.bitsets[row, word])
    else:
        for visitor in visitors_of(visits, poi):
            count += (users[visitor >> 6] >> (visitor & 63)) & 1
    return count


@kernel
def neighbour_visitors(visits: Visits, users: np.ndarray, pois: np.ndarray, alpha: int) -> np.ndarray:
    """For each POI in each user's row of `pois`, how many of the user's neighbours went there."""
    counts = np.zeros(pois.shape, np.int32)
    counters = new_counters(visits, alpha)
    for row, user in enumerate(users):
        if find_neighbours(visits, user, alpha, counters):
            _count_row(visits, pois[row], counters[-1], counts[row])
    return counts


@inner
def _count_row(visits: Visits, pois: np.ndarray, neighbours: np.ndarray, counts: np.ndarray) -> None:
    for column, poi in enumerate(pois):
        if poi != NO_POI:
            counts[column] = visitors_among(visits, poi, neighbours)


@inlined
def _count_bitset(counters: np.ndarray, visitors: np.ndarray) -> None:
    digits = len(counters) - 2
    carry, overflowed = counters[digits], counters[digits + 1]
    for word in range(len(carry)):
        carry[word] = visitors[word]
    for digit in range(digits):
        bits = counters[digit]
        for word in range(len(carry)):
            bits[word], carry[word] = bits[word] ^ carry[word], bits[word] & carry[word]
    for word in range(len(carry)):
        overflowed[word] |= carry[word]


@inlined
def _count_each(counters: np.ndarray, visitors: np.ndarray) -> None:
    digits = len(counters) - 2
    for visitor in visitors:
        word, carry = visitor >> 6, 1 << (visitor & 63)
        for digit in range(digits):
            counters[digit, word], carry = counters[digit, word] ^ carry, counters[digit, word] & carry
        counters[digits + 1, word] |= carry
