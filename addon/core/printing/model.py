"""A print: objects put on the bed, checked, joined and cut into pieces.

manifold3d is reached only where there is something to join or cut.
"""

import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from . import joining, pieces
from .bed import piece_counts, place_on_bed, to_centre
from .shapes import Shape, bounds, joined
from .shells import count_shells, label_shells
from .soundness import Flaw, Known, flaw_of, proper, welded
from .thickness import find_thin_wall

THINNEST_WALL = 0.4
"""In millimetres: one line from the usual nozzle."""

_FLAWS = {
    Flaw.OPEN: "{} is not a closed solid, so it may not print. Give it a wall thickness",
    Flaw.FLIPPED: "Some faces of {} point inwards, so it may not print. "
    "Recalculate its normals or, if it has only one side, give it a wall thickness",
    Flaw.TOUCHING: "{} is not manifold where its surface meets itself, so it may not print",
}


class Subject(NamedTuple):
    """One object."""

    name: str
    shapes: Sequence[Shape]
    known: Known = Known.NOTHING
    """Of each of its shapes, from how that was built or is stored."""


class _Checked(NamedTuple):
    shape: Shape
    flaw: Flaw | None
    """Of the file that it would make as it is."""
    shells: int
    """How many it has, if they are all closed, and otherwise 0."""


class PrintModel:
    """Lengths are in millimetres. An object that is not closed is left as it is."""

    def __init__(self, subjects: Sequence[Subject], width: float, wall: float) -> None:
        self._given = subjects, width, wall
        shapes = [shape for each in subjects for shape in each.shapes]
        placed, self.decimals = place_on_bed(shapes, width, wall)
        low, high = bounds(placed)
        self.size: Floats = high - low
        self.part_names = list(dict.fromkeys(shape.name for shape in placed))
        self._closed: list[Subject] = []
        self._as_given: list[Subject] = []
        self.flaws: dict[str, Flaw] = {}

        remaining = iter(placed)
        for name, given, known in subjects:
            own = [_check(next(remaining), Known.NOTHING if wall else known) for _ in given]
            subject = Subject(name, [each.shape for each in own])
            is_closed = all(each.shells for each in own)
            (self._closed if is_closed else self._as_given).append(subject)
            self._is_one_shell = len(placed) == 1 == own[0].shells
            flaws = [each.flaw for each in own if each.flaw and each.shells <= self._is_one_shell]
            self.flaws |= {name: flaws[0]} if flaws else {}

    @classmethod
    def of(cls, subjects: Sequence[Subject], width: float, wall: float) -> "PrintModel":
        """One that is still held, as by an open dialog, is not checked and joined again."""
        model = next((each for each in _held if each._is_of(subjects, width, wall)), None)
        _held.add(model := model or cls(subjects, width, wall))
        return model

    def _is_of(self, subjects: Sequence[Subject], width: float, wall: float) -> bool:
        own, *options = self._given
        counts = ([(each.name, len(each.shapes)) for each in given] for given in (own, subjects))
        if options != [width, wall] or next(counts) != next(counts):
            return False
        pairs = zip(own, subjects, strict=True)
        return all(all(map(Shape.equals, a.shapes, b.shapes)) for a, b in pairs)

    @cached_property
    def warnings(self) -> list[str]:
        found = [_FLAWS[flaw].format(name) for name, flaw in self.flaws.items()]
        if self._closed:
            body = self._closed[0].shapes[0] if self._is_one_shell else self._joined.body
            if len(body.triangles):
                found += [] if self._is_one_shell else self._loose_pieces(body)
                found += self._thin_walls(body)
        return found

    def parts(self, *, as_one: bool) -> list[Shape]:
        """Of the whole print, where they stand."""
        if self._is_one_shell:
            self._closed[0].shapes[0].facets.keep()  # for the thin walls
            return list(self._closed[0].shapes)
        found = self._joined.parts(as_one=as_one) if self._closed else []
        found += [s for each in self._as_given for s in each.shapes if not s.is_inlay]
        if not found:
            raise GridformError("There is nothing to print: it has no thickness")
        return [joined(found)] if as_one else found

    def pieces(
        self, bed: Sequence[float], clearance: float | None, *, as_one: bool
    ) -> tuple[list[list[Shape]], list[str]]:
        """The parts of each piece that fits the `bed`, and warnings. Keys need a `clearance`."""
        counts = self.piece_counts(bed, clearance)
        if counts == (1, 1):
            return [self.parts(as_one=as_one)], []
        spaces, unkeyed = pieces.cutters(self._joined.whole, counts, clearance)
        cut = (self._joined.parts(space, as_one=as_one) for space in spaces)
        warning = f"The underside is too thin for keys at {unkeyed} of the joints"
        found = [self._on_bed(parts) for parts in cut if parts]
        return found, [warning] if unkeyed else []

    def piece_counts(self, bed: Sequence[float], clearance: float | None) -> tuple[int, int]:
        counts = piece_counts(self.size, bed, keys=clearance is not None)
        if counts != (1, 1) and self._as_given:
            name = self._as_given[0].name
            cause = _FLAWS[self.flaws[name]].format(name)
            raise GridformError(f"It cannot be cut to fit the bed. {cause}")
        return counts

    def _on_bed(self, parts: list[Shape]) -> list[Shape]:
        """Moved by whole steps of the last decimal, so that no two points round to one."""
        offset = (to_centre(parts) * (1, 1, 0)).round(self.decimals)
        return [part.moved(offset) for part in parts]

    @cached_property
    def _joined(self) -> "joining.Joined":
        return joining.Joined([each.shapes for each in self._closed], self.decimals)

    def _loose_pieces(self, body: Shape) -> list[str]:
        labels, count = label_shells(body.triangles, len(body.points))
        if count < 2:
            return []
        volumes = np.bincount(labels, body.volumes(), count)
        if len(solid := np.flatnonzero(volumes > 0)) < 2:  # the others are cavities
            return []
        if len(solid) == len(self._closed) and self._stand_apart():  # as a bed of name plates do
            return []
        smallest = body.triangles[labels == solid[volumes[solid].argmin()]]
        low, high = bounds([replace(body, triangles=smallest).compact()])
        return [
            f"It prints as {len(solid):,} loose pieces. The smallest is "
            f"{describe_size(high - low)}, {self._where(low, high)}"
        ]

    def _stand_apart(self) -> bool:
        """Whether each object has a place of its own on the bed."""
        lows, highs = np.array([bounds(s.shapes) for s in self._closed]).transpose(1, 2, 0)
        if lows[2].max() > THINNEST_WALL / 4:
            return False
        overlaps = (lows[:2, None] <= highs[:2, :, None]).all(axis=0)
        return np.count_nonzero(overlaps & overlaps.T) == len(self._closed)

    def _thin_walls(self, body: Shape) -> list[str]:
        if not (wall := find_thin_wall(body, 0.98 * THINNEST_WALL)):
            return []
        return [
            f"Some walls are under {THINNEST_WALL:g} mm, too thin for most printers. "
            f"One is {wall.thickness:.2g} mm, {self._where(wall.place, wall.place)}"
        ]

    def _where(self, low: Floats, high: Floats) -> str:
        """The smallest object whose box holds this one, and the place."""
        slack = 1e-3 * self.size.max()
        boxes = [(bounds(each.shapes), each.name) for each in self._closed]
        around = [
            (float(np.prod(last - first)), name)
            for (first, last), name in boxes
            if (first - slack <= low).all() and (high <= last + slack).all()
        ]
        place = ", ".join(f"{round(each, 1) + 0:g}" for each in ((low + high) / 2).tolist())
        return f"in {min(around)[1]} at ({place})" if around else f"at ({place})"


_held: weakref.WeakSet[PrintModel] = weakref.WeakSet()


def describe_size(size: Floats) -> str:
    return " x ".join(f"{round(length, 2):g}" for length in size.tolist()) + " mm"


def _check(shape: Shape, known: Known) -> _Checked:
    """It is closed if its own vertices say so, or else if their places do."""
    merged = welded(shape.points, shape.triangles)
    flaw = None if known else flaw_of(shape.triangles)
    if merged is not shape.triangles:
        is_closed, flaw = not flaw, flaw_of(merged)
        if not is_closed:
            if not len(merged := proper(merged)):
                return _Checked(shape, flaw, 0)
            shape = replace(shape, triangles=merged).compact()
            if flaw := flaw and flaw_of(merged):
                return _Checked(shape, flaw, 0)
    elif flaw:
        return _Checked(shape, flaw, 0)
    shells = 1 if known >= Known.ONE_SHELL else count_shells(shape.triangles, len(shape.points))
    if shells == 1 and known < Known.FACING_OUTWARDS and shape.facets.volume() < 0:
        shape = shape.inside_out()
    return _Checked(shape, flaw, shells)
