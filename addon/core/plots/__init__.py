"""A formula over a rectangle as a mesh: sampled, mended, cut along its rim and welded."""

from .plotting import graph, patch
from .surface import Plot, Surface

__all__ = ["Plot", "Surface", "graph", "patch"]
