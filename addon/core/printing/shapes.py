"""`Shape`, the triangles of one part on their way to a printer, and what is measured of them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, blocks, gather, numbered
from ..errors import GridformError
from ..vectors import cross
from .parts import PLAIN, Color


class Shape(NamedTuple):
    points: Floats
    """(n, 3)"""
    triangles: Ints
    """(triangles, 3), anticlockwise seen from outside."""
    name: str = ""
    color: Color = PLAIN
    is_inlay: bool = False

    def compact(self) -> "Shape":
        """Without the points that no triangle uses."""
        used, corners = np.zeros(len(self.points), bool), self.triangles.ravel()
        for block in blocks(len(corners)):
            used[corners[block].astype(np.intp)] = True
        if used.all():
            return self
        triangles = gather(numbered(used), self.triangles)
        return self._replace(points=self.points[used], triangles=triangles)

    def transformed(self, matrix: Floats) -> "Shape":
        """By a (4, 4) map. One that mirrors leaves it facing outwards."""
        linear = matrix[:3, :3]
        axes = linear @ self.points.T + matrix[:3, 3:]
        shape = self._replace(points=axes.T)
        return shape.inside_out() if np.linalg.det(linear) < 0 else shape

    def moved(self, offset: Floats) -> "Shape":
        return self._replace(points=self.points + offset)

    def inside_out(self) -> "Shape":
        return self._replace(triangles=self.triangles[:, ::-1])

    def corners(self, chosen: slice | Ints = slice(None)) -> Floats:
        """(3 corners, 3 axes, triangles)"""
        triangles = self.triangles
        picked = triangles[chosen] if isinstance(chosen, slice) else gather(triangles, chosen)
        return self.points.T.take(picked.T, axis=1).transpose(1, 0, 2)

    def volumes(self) -> Floats:
        """(triangles,) the signed volume between each and z = 0."""
        volumes = np.empty(len(self.triangles))
        axes = np.ascontiguousarray(self.points.T, float)
        for block in blocks(len(volumes), 8192):
            corners = np.ascontiguousarray(self.triangles[block].T, np.intp)
            (xa, xb, xc), (ya, yb, yc), (za, zb, zc) = axes.take(corners, 1, mode="clip")
            areas = (xb - xa) * (yc - ya) - (xc - xa) * (yb - ya)
            volumes[block] = areas * (za + zb + zc) / 6
        return volumes


def normals(corners: Floats) -> Floats:
    """(3, n) of `Shape.corners`, as long as twice the area."""
    return cross(corners[1] - corners[0], corners[2] - corners[0])


def joined(shapes: Iterable[Shape]) -> Shape:
    """End to end, with the name and color of the first."""
    first, *others = shapes = list(shapes)
    if not others:
        return first
    starts = np.cumsum([0, *(len(shape.points) for shape in shapes[:-1])]).tolist()
    triangles = [shape.triangles + start for shape, start in zip(shapes, starts, strict=True)]
    points = np.concatenate([shape.points for shape in shapes])
    return first._replace(points=points, triangles=np.concatenate(triangles))


def bounds(shapes: Iterable[Shape]) -> tuple[Floats, Floats]:
    """The (3,) lowest and highest corner of what they fill."""
    solid = [shape.points.T for shape in shapes if not shape.is_inlay]
    ends = np.array([[(axis.min(), axis.max()) for axis in axes] for axes in solid], float)
    if not np.isfinite(ends).all():
        raise GridformError("A vertex has a position that is not a finite number")
    return ends[..., 0].min(axis=0), ends[..., 1].max(axis=0)


def decimals_for(size: float) -> int:
    """Of millimetres, that a slicer's float32 tells apart across a print of this `size`."""
    finest = 6 - math.floor(math.log10(size)) if size else 0
    return min(finest, 4) if size >= 1 else finest
