"""A formula over a rectangle as a mesh: sampled, mended, cut along its rim and welded."""

from .plots import graph, patch
from .surface import Plot, Surface

__all__ = ["Plot", "Surface", "graph", "patch"]
