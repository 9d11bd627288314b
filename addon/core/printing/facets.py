"""Triangles as a slicer gets them, in float32. The checks and the STL file share one measuring."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, blocks

AT_ONCE = 16384
"""Triangles whose corners stay in the processor's cache."""
_TINY = np.finfo(np.float32).tiny  # spares dividing by 0


class Facets:
    """Of (n, 3) points that span about `size`. The first pass over them measures them."""

    def __init__(self, points: Floats, triangles: Ints, size: float) -> None:
        self._points = np.zeros((len(points), 4), "<f4")  # numpy moves 16 bytes as one
        for block in blocks(len(points)):
            for axis in range(3):
                self._points[block, axis] = points[block, axis]
        self._triangles = triangles
        self._unit = 1 if 1 < size < 1e6 else max(size, 1e-30)  # float32 must hold fourth powers
        self._normals = np.empty((3, len(triangles)), np.float32)
        self._lows = np.empty(len(triangles), np.float32)
        self._measured = 0

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        """`AT_ONCE` at a time: (3, n, 4) corners, each followed by a 0, and (3, n) `normals`."""
        for block, corners, scratch in self._blocks():
            if block.stop > self._measured:
                self._measure(block, corners, scratch)
            yield corners, self._normals[:, block]

    @property
    def normals(self) -> Floats:
        """(3, triangles) of length 1, or 0 where there is no area."""
        self._finish()
        return self._normals

    @property
    def lows(self) -> Floats:
        """(triangles,) the least z of each."""
        self._finish()
        return self._lows

    def volume(self) -> float:
        """Of a closed shape. It is negative if that is inside out."""
        total = 0.0
        for block, corners, scratch in self._blocks():
            shadows = self._measure(block, corners, scratch) * self._normals[2, block]
            first, second, third = corners[..., 2]
            total += float(np.einsum("i,i", shadows, first + second + third))
        return total * self._unit**2 / 6

    def _blocks(self) -> Iterator[tuple[slice, Floats, Floats]]:
        """With their corners, and room to work. Both are used again, to stay in the cache."""
        vertices = np.empty((3, 0), np.intp)
        for block in blocks(len(self._triangles), AT_ONCE):
            if vertices.shape[1] != (count := block.stop - block.start):
                vertices, corners = np.empty((3, count), np.intp), np.empty((3, count, 4), "<f4")
                scratch = np.empty((3, 3, count), np.float32)
            vertices[:] = self._triangles[block].T
            self._points.take(vertices, 0, corners, "clip")
            yield block, corners, scratch

    def _finish(self) -> None:
        if self._measured < len(self._triangles):
            for _ in self:
                pass

    def _measure(self, block: slice, corners: Floats, scratch: Floats) -> Floats:
        """Returns twice the area of each."""
        scratch[:] = corners[..., :3].transpose(0, 2, 1)
        (spare, a, b), normals, lows = scratch, self._normals[:, block], self._lows[block]
        np.minimum(np.minimum(a[2], b[2], out=lows), spare[2], out=lows)
        for side in a, b:
            side -= spare
            if self._unit != 1:
                side *= 1 / self._unit
        for axis in range(3):
            np.multiply(a[axis - 2], b[axis - 1], out=normals[axis])
            np.multiply(a[axis - 1], b[axis - 2], out=spare[axis])
        normals -= spare

        lengths, y, z = np.multiply(normals, normals, out=spare)
        for term in y, z, _TINY:
            lengths += term
        normals *= np.divide(1, np.sqrt(lengths, out=lengths), out=y)
        self._measured = block.stop
        return lengths
