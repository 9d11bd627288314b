"""The objects of a print as solids that touch and do not overlap, joined or cut into pieces."""

from collections.abc import Sequence
from functools import cached_property

from manifold3d import Manifold

from . import solids
from .shapes import Shape
from .soundness import apart

Solids = list[tuple[Shape, Manifold]]
"""Each with the shape that gives its name and color."""


class Joined:
    """Of closed shapes, object by object. Later shapes and objects get what they share."""

    def __init__(self, objects: Sequence[Sequence[Shape]], decimals: int) -> None:
        self._decimals = decimals
        # Rounding makes faces flush that are meant to be, such as a label's and its base's.
        self._objects = [
            [(s, solids.from_triangles(s.points.round(decimals), s.triangles)) for s in shapes]
            for shapes in objects
        ]

    @cached_property
    def whole(self) -> Manifold:
        every = (each for given in self._objects for each in given)
        return solids.union([solid for shape, solid in every if not shape.is_inlay])

    @cached_property
    def body(self) -> Shape:
        """All of it as one part."""
        return self._shape(self._objects[0][0][0], self.whole)

    def parts(self, within: Manifold | None = None, *, as_one: bool) -> list[Shape]:
        """Those that are not empty."""
        if as_one and within is None:
            found = [self.body]
        else:
            chosen = [(self._objects[0][0][0], self.whole)] if as_one else self._parts
            found = [
                self._shape(s, solid if within is None else solid ^ within) for s, solid in chosen
            ]
        return [shape for shape in found if len(shape.triangles)]

    @cached_property
    def _parts(self) -> Solids:
        parts: Solids = []
        for given in self._objects:
            filled = solids.union([solid for shape, solid in given if not shape.is_inlay])
            parts = [(shape, solid - filled) for shape, solid in parts] + _shared_out(given)
        return parts

    def _shape(self, model: Shape, solid: Manifold) -> Shape:
        points, triangles = solids.without_dust(solid, 10.0**-self._decimals)
        return Shape(apart(points, triangles, self._decimals), triangles, model.name, model.color)


def _shared_out(given: Solids) -> Solids:
    """One solid for each name."""
    named: dict[str, tuple[Shape, Manifold]] = {}
    for shape, solid in given:
        taken = [] if shape.is_inlay else [solid]
        for name, (earlier, space) in named.items():
            if name == shape.name:
                taken.append(space)
            elif shape.is_inlay:
                inside, outside = space.split(solid)
                named[name] = earlier, outside
                taken.append(inside)
            else:
                named[name] = earlier, space - solid
        named[shape.name] = shape, solids.union(taken)
    return list(named.values())
