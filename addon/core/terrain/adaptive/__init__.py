"""Few triangles for an array of heights, within a vertical error that holds at every sample.

The mesh starts as a right-triangulated irregular network: a triangle is split at the middle of its
long side, together with the triangle across that side, so there are no cracks. `deviation` measures
every triangle that could arise against all the samples under it, once for all errors. `diamonds`
lists the vertices and triangles of one error, and `thinning` takes out vertices wherever triangles
of other shapes stay within it.
"""

from .joining import Triangles
from .mesher import KEPT_BUDGETS, Approximation, Mesher

__all__ = ["KEPT_BUDGETS", "Approximation", "Mesher", "Triangles"]
