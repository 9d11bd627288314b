"""What the coordinates and colors of a mesh stand for."""

from typing import Literal, NamedTuple


class Axis(NamedTuple):
    """True value = `offset` + `scale` * coordinate."""

    name: str
    scale: float = 1.0
    offset: float = 0.0


class ColorScale(NamedTuple):
    colormap: str
    first: float
    last: float
    """The true values at the two ends of the colormap."""
    name: str = ""
    """What they are values of, for a legend. Empty for heights, which the z axis names."""
    is_cyclic: bool = False
    """They are angles from -pi to pi, and the two ends have one color."""
    sea_floor: float = 0.0
    sea_level: float = 0.0
    """Between these true values, if they differ, blues take the place of the colormap."""


Axes = tuple[Axis, Axis, Axis]
PLAIN_AXES = Axis("x"), Axis("y"), Axis("z")

Aspect = Literal["EQUAL", "GRAPH", "RELIEF"]
"""Whether z is a length like x and y, the value of a function of them, or an elevation."""
