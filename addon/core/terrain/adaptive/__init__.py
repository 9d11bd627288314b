"""Few triangles for an array of heights, within a vertical error that holds at every sample.

The mesh is a right-triangulated irregular network: a triangle is split at the middle of its long
side, together with the triangle across that side, so there are no cracks. `deviation` measures
every triangle that could arise against all the samples under it, once. After that, a mesh for any
error costs only as much as its triangles.
"""

from .joining import Triangles
from .mesher import Approximation, Mesher

__all__ = ["Approximation", "Mesher", "Triangles"]
