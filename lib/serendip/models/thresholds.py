"""DISCOVERY's thresholds (Eq. 3 and 5), moved by a hair so that rounding cannot decide an exact tie."""

_TIE = 1e-9

UNEXPECTED_BELOW = 0 - _TIE
NOVEL_FROM = 0.5 - _TIE
