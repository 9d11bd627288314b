"""Formulas as meshes: surfaces over a rectangle, implicit surfaces, curves and arrows."""

from . import arrows, curve
from .domain import scatter
from .implicit.box import Box
from .implicit.field import thickened
from .plotting import graph, level_set, patch
from .surface import Plot, Surface

__all__ = [
    "Box",
    "Plot",
    "Surface",
    "arrows",
    "curve",
    "graph",
    "level_set",
    "patch",
    "scatter",
    "thickened",
]
