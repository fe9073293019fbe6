"""How kernels are compiled, and the bit operations that they share."""

from typing import Any

from numba import int64, njit
from numba.extending import intrinsic

kernel = njit(cache=True, nogil=True, error_model="numpy")
# For inner loops, which allocate nothing and would otherwise spend most of their time counting references.
inner = njit(cache=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
inlined = njit(cache=True, error_model="numpy", inline="always")


def _bit_count(typing_context: Any, word: Any) -> Any:
    return int64(int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


bit_count: Any = intrinsic(_bit_count)


@inlined
def lowest_bit(word: int) -> int:
    return bit_count((word & -word) - 1)


@inlined
def words_for(bits: int) -> int:
    return (bits + 63) >> 6
