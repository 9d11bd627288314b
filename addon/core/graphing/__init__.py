"""A formula over a rectangle as a mesh: sampled, mended, cut along its rim and welded."""

from .surface import Plot, Surface, graph, patch

__all__ = ["Plot", "Surface", "graph", "patch"]
