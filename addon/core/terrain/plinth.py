"""What goes on and into the base of a model: a line of lettering, and holes from below."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from manifold3d import CrossSection, Manifold

from ..arrays import Floats
from ..errors import GridformError
from ..mesh.mesh_data import MeshData
from ..mesh.solid import Solid
from ..printing import solids

_LETTER_HEIGHT = 0.68  # of the base, from the lowest ink to the highest
_LETTER_DEPTH = 1 / 9  # of that
_FILL = 0.88  # of a wall's length
_SHORTEST_WALL = 0.4  # of the model's width
_PLAQUE = 0.6, 0.2  # its greatest width and its depth, as shares of the model's
_ARC = np.radians(110)
_WALL = 1 / 5  # around a hole, as a share of its diameter
_SIDES = 48


class LabelSolids(NamedTuple):
    letters: Manifold
    """They reach into the wall. Engraved, they are only the floor of the cut."""
    plaque: Manifold
    cut: Manifold


class Plinth:
    """The part of a solid that is below z = `top`."""

    def __init__(self, body: MeshData, top: float) -> None:
        self._outline = cast(Solid, body.topology).outline
        self._rim = body.positions[self._outline.edges, :2].astype(float)
        self._low, self._high = self._rim[:, 0].min(axis=0), self._rim[:, 0].max(axis=0)
        self._width = float(self._high[0] - self._low[0])
        self._bottom = float(body.positions[-1, 2])
        self._height = top - self._bottom

    def lettering(self, polygons: Sequence[Floats], *, engraved: bool) -> LabelSolids:
        """On the south wall if that is straight or a circle, and otherwise on a plaque."""
        ink = CrossSection.non_zero(list(polygons))
        if ink.is_empty():
            return LabelSolids(Manifold(), Manifold(), Manifold())
        left, foot, right, head = ink.bounds()
        radius, wall, south = self._radius(), self._south_wall(), float(self._low[1])
        has_wall = wall[1] - wall[0] > _SHORTEST_WALL * self._width
        room = wall[1] - wall[0] if has_wall else radius * _ARC or _PLAQUE[0] * self._width
        scale = min(_LETTER_HEIGHT * self._height / (head - foot), _FILL * room / (right - left))
        ink = ink.translate((-(left + right) / 2, -(foot + head) / 2)).scale((scale, scale))
        depth = _LETTER_DEPTH * min(_LETTER_HEIGHT * self._height, self._width / 16)
        ink = ink.simplify(depth / 50)

        x, plaque = float(wall.mean()), Manifold()
        if not (has_wall or radius):
            half = min(room, scale * (right - left) + self._height) / 2
            x = float(np.clip(x, self._low[0] + half, self._high[0] - half))
            north = south + _PLAQUE[1] * float(self._high[1] - south)
            south -= depth
            top = self._bottom + 0.97 * self._height  # or it would flicker with level ground
            plaque = solids.box((x - half, south, self._bottom), (x + half, north, top))

        def placed(shape: CrossSection, inner: float, outer: float) -> Manifold:
            """From `inner` to `outer` depths in front of the wall."""
            upright = [
                [1, 0, 0, 0],
                [0, 0, -1, -inner * depth],
                [0, 1, 0, self._bottom + self._height / 2],
            ]
            letters = shape.extrude((outer - inner) * depth).transform(np.array(upright))
            if has_wall or not radius:
                return letters.translate((x, south, 0))
            bent = letters.refine_to_length(radius / 25).warp_batch(lambda p: _around(p, radius))
            return bent.translate((*(self._low + self._high) / 2, 0))

        if engraved:
            return LabelSolids(placed(ink.offset(depth / 20), -2, -1), plaque, placed(ink, -1.2, 1))
        return LabelSolids(placed(ink, -1, 1), plaque, Manifold())

    def magnet_holes(self, count: int, diameter: float, depth: float) -> Manifold:
        turns = np.pi / 2 + 2 * np.pi * (np.arange(count) + (count % 2 == 0) / 2) / count
        wanted = np.column_stack([np.cos(turns), np.sin(turns)]) * (0.65 if count > 1 else 0)
        hole = CrossSection.circle(diameter / 2, _SIDES)
        places = self._places(wanted, diameter * (0.5 + _WALL))
        return solids.union([self._pocket(hole.translate(at), -depth, depth) for at in places])

    def keyhole(self, diameter: float, depth: float) -> Manifold:
        """A screw's head goes in and slides north, behind a lip, so that the model hangs level."""
        (at,) = self._places(np.array([(0, 0.45)]), diameter * (1 + _WALL))
        head, shank = (CrossSection.circle(diameter * share, _SIDES) for share in (0.5, 0.27))
        entry, rest = at - (0, diameter / 2), at + np.array([0, diameter / 2])
        behind, slot = (
            CrossSection.batch_hull([each.translate(entry), each.translate(rest)])
            for each in (head, shank)
        )
        opening = head.scale((0.99, 0.99)).translate(entry) + slot
        return self._pocket(opening, -depth, depth / 2) + self._pocket(behind, depth / 3, depth)

    def _pocket(self, shape: CrossSection, low: float, high: float) -> Manifold:
        return shape.extrude(high - low).translate((0, 0, self._bottom + low))

    def _places(self, wanted: Floats, reach: float) -> list[Floats]:
        """For each point, from -1 to 1 across the base, the nearest with room for a disc."""
        middle, half = (self._low + self._high) / 2, (self._high - self._low) / 2
        grid = np.dstack(np.meshgrid(*[np.linspace(-1, 1, 61)] * 2)).reshape(-1, 2)
        free = middle + half * np.vstack([wanted, grid])
        free = free[np.array(self._footprint().offset(-reach).winding_number(free)) > 0]
        places = []
        for target in middle + half * wanted:
            if not len(free):
                raise GridformError("The base has no room for its holes. Use fewer or smaller ones")
            places.append(free[np.hypot(*(free - target).T).argmin()])
            free = free[np.hypot(*(free - places[-1]).T) > 2 * reach]
        return places

    def _footprint(self) -> CrossSection:
        following, rings = dict(enumerate(self._outline.following.tolist())), []
        while following:
            ring = [next(iter(following))]
            while (edge := following.pop(ring[-1])) != ring[0]:
                ring.append(edge)
            rings.append(self._rim[ring, 0])
        return CrossSection(rings).simplify(self._width / 2000)

    def _radius(self) -> float:
        """Of a round base, and zero for any other."""
        distances = np.hypot(*(self._rim.mean(axis=1) - (self._low + self._high) / 2).T)
        is_round = len(distances) > 100 and np.ptp(distances) < self._width / 1000
        return self._width / 2 if is_round else 0.0

    def _south_wall(self) -> Floats:
        """The x of both ends of the longest stretch of the rim along its southern edge."""
        is_south = self._rim[:, :, 1] < self._low[1] + self._width / 20_000
        starts, ends = np.sort(self._rim[is_south.all(axis=1), :, 0], axis=0).T
        if not len(starts):
            return np.repeat(self._rim[is_south][0, 0], 2)
        gaps = np.flatnonzero(starts[1:] > ends[:-1])
        walls = np.column_stack([starts[np.append(0, gaps + 1)], ends[np.append(gaps, -1)]])
        return cast(Floats, walls[np.diff(walls).argmax()])


def _around(points: Floats, radius: float) -> Floats:
    """From in front of a straight wall at y = 0 to in front of a round one about the origin."""
    x, y, z = points.T
    return np.column_stack(
        [(radius - y) * np.sin(x / radius), (y - radius) * np.cos(x / radius), z]
    )
