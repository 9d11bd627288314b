"""The names that formulas can use: the coordinates of each kind, and the letters of sliders."""

import string
from typing import NamedTuple


class Dialect(NamedTuple):
    coordinates: tuple[str, ...]
    results: tuple[str, ...]
    """What each formula gives. Later formulas can use the results and helpers of earlier ones."""
    shorthands: tuple[str, ...] = ()


HEIGHT = Dialect(("x", "y"), ("z",), ("r", "theta"))
PARAMETRIC = Dialect(("u", "v"), ("x", "y", "z"))

# Blender's property names are ASCII, and "lambda" is a keyword of Python. A .blend stores these.
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta kappa lam mu nu xi rho sigma phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηκλμνξρσφχψω", strict=True))
"""From name to letter. π, τ and θ have meanings, and the others look like Latin letters."""

SLIDER_NAMES = (*string.ascii_letters, *GREEK)
