"""`Shape`, the triangles of one part on their way to a printer, and what is measured of them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, blocks, empty, extremes, gather, numbered
from ..errors import GridformError
from ..vectors import cross
from .facets import Facets
from .parts import PLAIN, Color


@dataclass(frozen=True, eq=False)
class Shape:
    """Its arrays never change, so what is measured of them is kept."""

    points: Floats
    """(n, 3)"""
    triangles: Ints
    """(triangles, 3), anticlockwise seen from outside."""
    name: str = ""
    color: Color = PLAIN
    is_inlay: bool = False

    @cached_property
    def box(self) -> Floats:
        """(2, 3) the lowest and highest corner."""
        box = extremes(self.points)
        if not np.isfinite(box).all():
            raise GridformError("A vertex has a position that is not a finite number")
        return box

    @cached_property
    def facets(self) -> Facets:
        return Facets(self.points, self.triangles, float(np.ptp(self.box, axis=0).max()))

    def equals(self, other: "Shape") -> bool:
        names = (field.name for field in fields(self))
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in names)

    def compact(self, corners: Ints | None = None) -> "Shape":
        """Without the points that no triangle uses. The `corners` of whole faces are fewer."""
        used = np.zeros(len(self.points), bool)
        corners = self.triangles.ravel() if corners is None else corners
        for block in blocks(len(corners)):
            used[corners[block].astype(np.intp)] = True
        if used.all():
            return self
        triangles = gather(numbered(used), self.triangles)
        return replace(self, points=self.points[used], triangles=triangles)

    def transformed(self, matrix: Floats) -> "Shape":
        """By a (4, 4) map. One that mirrors leaves it facing outwards."""
        linear, axes = matrix[:3, :3], empty((3, len(self.points)), float)
        with np.errstate(invalid="ignore"):  # `box` refuses what is not finite
            for block in blocks(len(self.points)):
                given = np.ascontiguousarray(self.points[block].T)
                for row, values in zip(matrix, axes[:, block], strict=False):
                    first, *others = np.flatnonzero(row[:3]).tolist() or [0]
                    np.multiply(given[first], row[first], out=values, dtype=float)
                    for axis in others:
                        values += np.multiply(given[axis], row[axis], dtype=float)
                    if row[3]:
                        values += row[3]
        shape = replace(self, points=axes.T)
        return shape.inside_out() if np.linalg.det(linear) < 0 else shape

    def mapped(self, move: Callable[[Floats], Floats]) -> "Shape":
        """By a `move` of (n, 3) points that keeps their order along each axis, and so the box."""
        shape = replace(self, points=move(self.points))
        vars(shape)["box"] = move(self.box)
        return shape

    def moved(self, offset: Floats) -> "Shape":
        return replace(self, points=self.points + offset)

    def inside_out(self) -> "Shape":
        return replace(self, triangles=self.triangles[:, ::-1])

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
    return replace(first, points=points, triangles=np.concatenate(triangles))


def bounds(shapes: Iterable[Shape]) -> tuple[Floats, Floats]:
    """The (3,) lowest and highest corner of what they fill."""
    boxes = np.array([shape.box for shape in shapes if not shape.is_inlay])
    return boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)


def decimals_for(size: float) -> int:
    """Of millimetres, that a slicer's float32 tells apart across a print of this `size`."""
    finest = 6 - math.floor(math.log10(size)) if size else 0
    return min(finest, 4) if size >= 1 else finest
