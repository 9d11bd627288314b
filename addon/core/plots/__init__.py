"""Formulas as meshes: surfaces over a rectangle, implicit surfaces, curves and arrows."""

from . import arrows, curve
from .domain import scatter
from .implicit.box import Box
from .implicit.field import Field, thickened
from .implicit.meshing import implicit_mesh
from .plotting import graph, patch
from .surface import Plot, Surface

__all__ = [
    "Box",
    "Field",
    "Plot",
    "Surface",
    "arrows",
    "curve",
    "graph",
    "implicit_mesh",
    "patch",
    "scatter",
    "thickened",
]
