"""Triangles as a slicer gets them, in float32. The checks and the STL file share one measuring."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, blocks, empty

AT_ONCE = 16384
"""Triangles whose corners stay in the processor's cache."""
_TINY = np.finfo(np.float32).tiny  # spares dividing by 0


class Facets:
    """Of (n, 3) points that span about `size`."""

    def __init__(self, points: Floats, triangles: Ints, size: float) -> None:
        self._points = empty((len(points), 4), "<f4")  # numpy moves 16 bytes as one
        for block in blocks(len(points), AT_ONCE):
            self._points[block] = 0
            for axis in range(3):
                self._points[block, axis] = points[block, axis]
        self._triangles = triangles
        self._unit = 1 if 1 < size < 1e6 else max(size, 1e-30)  # float32 must hold fourth powers
        self._kept: Floats | None = None
        self._kept_count = 0

    def keep(self) -> Floats:
        """From now on a pass keeps the (4, triangles) `normals` and `lows` that it measures."""
        if self._kept is None:
            self._kept = empty((4, len(self._triangles)), np.float32)
        return self._kept

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        """`AT_ONCE` at a time: (3, n, 4) corners, each followed by a 0, and (3, n) `normals`."""
        for block, corners, scratch in self._blocks():
            if block.stop > self._kept_count:
                yield corners, self._measure(block, corners, scratch)[0]
            else:
                yield corners, self.keep()[:3, block]

    @property
    def normals(self) -> Floats:
        """(3, triangles) of length 1, or 0 where there is no area."""
        return self._finished()[:3]

    @property
    def lows(self) -> Floats:
        """(triangles,) the least z of each."""
        return self._finished()[3]

    def volume(self) -> float:
        """Of a closed shape. It is negative if that is inside out."""
        self.keep()
        total = 0.0
        for block, corners, scratch in self._blocks():
            normals, shadows = self._measure(block, corners, scratch)
            shadows *= normals[2]
            _, a, b, _ = scratch
            heights = (a[2] + b[2]) * (self._unit / 3) + corners[0, :, 2]
            total += float(np.einsum("i,i", shadows, heights))
        return total * self._unit**2 / 2

    def _blocks(self) -> Iterator[tuple[slice, Floats, Floats]]:
        """With their corners, and room to work. Both are used again, to stay in the cache."""
        vertices = np.empty((3, 0), np.intp)
        for block in blocks(len(self._triangles), AT_ONCE):
            if vertices.shape[1] != (count := block.stop - block.start):
                vertices, corners = np.empty((3, count), np.intp), np.empty((3, count, 4), "<f4")
                scratch = np.empty((4, 3, count), np.float32)
            vertices[:] = self._triangles[block].T
            self._points.take(vertices, 0, corners, "clip")
            yield block, corners, scratch

    def _finished(self) -> Floats:
        kept = self.keep()
        if self._kept_count < len(self._triangles):
            for _ in self:
                pass
        return kept

    def _measure(self, block: slice, corners: Floats, scratch: Floats) -> tuple[Floats, Floats]:
        """Their normals, and twice their areas. `scratch[1:3]` is left with two sides of each."""
        scratch[:3] = corners[..., :3].transpose(0, 2, 1)
        spare, a, b, normals = scratch
        if self._kept is not None:
            normals, lows = self._kept[:3, block], self._kept[3, block]
            np.minimum(np.minimum(a[2], b[2], out=lows), spare[2], out=lows)
            self._kept_count = block.stop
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
        return normals, lengths
