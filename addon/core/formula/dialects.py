"""The names that formulas can use: the coordinates of each kind, and the letters of sliders."""

import string
from typing import Literal, NamedTuple


class Dialect(NamedTuple):
    coordinates: tuple[str, ...]
    results: tuple[str, ...]
    """What each formula gives. Later formulas can use the results and helpers of earlier ones."""
    shorthands: tuple[str, ...] = ()
    form: Literal["plain", "relation", "gradient", "cylindrical", "spherical"] = "plain"
    """How the results become the outputs of the program."""


# r and rho are the distances from the z axis and the origin. phi is the angle down from +z.
_SPACE, _SPACE_SHORTHANDS = ("x", "y", "z"), ("r", "theta", "rho", "phi")

HEIGHT = Dialect(("x", "y"), ("z",), ("r", "theta"))
PARAMETRIC = Dialect(("u", "v"), ("x", "y", "z"))
CYLINDRICAL = Dialect(("u", "v"), ("r", "theta", "z"), form="cylindrical")
SPHERICAL = Dialect(("u", "v"), ("rho", "theta", "phi"), form="spherical")
"""Like PARAMETRIC and CYLINDRICAL, its outputs are x, y and z."""
CURVE = Dialect(("u",), ("x", "y", "z"))
IMPLICIT = Dialect(_SPACE, ("",), _SPACE_SHORTHANDS, "relation")
"""An equation or inequality. Its one output is 0 on the surface and negative inside."""
VECTOR_FIELD = Dialect(_SPACE, ("F_x", "F_y", "F_z"), _SPACE_SHORTHANDS)
POTENTIAL = Dialect(_SPACE, ("potential",), _SPACE_SHORTHANDS, "gradient")
"""One formula, whose gradient gives the three outputs of a VECTOR_FIELD."""
COLOR = Dialect(_SPACE, ("value",), _SPACE_SHORTHANDS)
PARAMETRIC_COLOR = COLOR._replace(coordinates=(*_SPACE, "u", "v"))

# Blender's property names are ASCII, and "lambda" is a keyword of Python. A .blend stores these.
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta kappa lam mu nu xi rho sigma phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηκλμνξρσφχψω", strict=True))
"""From name to letter. π, τ and θ have meanings, and the others look like Latin letters."""

_LETTERS = (*string.ascii_letters, *GREEK)
SUBSCRIPTS = "0123"
SLIDER_NAMES = (*_LETTERS, *(f"{name}_{n}" for name in (*_LETTERS, "theta") for n in SUBSCRIPTS))
CONTESTED = ("i", "j", "I", "gamma")
"""As in x + iy, 2j, Exp[I x] and gamma(x). Each is a slider there only if it was given a value."""


def as_written(name: str) -> str:
    """With its Greek letter, if it has one."""
    letter, line, subscript = name.partition("_")
    return GREEK.get(letter, letter) + line + subscript
