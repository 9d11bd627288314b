"""The closed, manifold skin of the voxels on a stencil: flat sheets, and walls between them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from .plan import Cover, Plan, Rim
from .stencil import Heights
from .surface import Patch, Surface, interleaved, numbers

_UP, _DOWN = 1, -1  # steps through a cover's corners: going backwards turns every face over


def skin(
    regions: Ints, heights: Heights, *, merged: bool, check_size: Callable[[int], None]
) -> Surface:
    """With a plate, the border of `regions` must be blank."""
    builder = _Builder(max(*regions.shape, heights.top), check_size, merged=merged)
    letters = Plan(regions, merged=merged)
    if not heights.ground:
        foot, head = builder.sheets(letters.cover(ink=True), {0: _DOWN, heights.ink: _UP})
        builder.walls(letters.rim(), foot, head)
        return builder.surface

    # On the plate both copies of an edge end in one vertex, and the skin goes once around it.
    (head,) = builder.sheets(letters.cover(ink=True), {heights.ink: _UP})
    (foot,) = builder.sheets(letters.cover(ink=False), {heights.ground: _UP})
    builder.walls(letters.rim(), foot, head)
    plate = Plan(np.ones_like(regions), merged=merged)
    back, rim = plate.cover(ink=True), plate.rim()
    back.regions[:] = rim.regions[:] = 0
    (base,) = builder.sheets(back, {0: _DOWN})
    builder.walls(rim, base, foot)
    return builder.surface


class _Edges(NamedTuple):
    """Those of a cover of squares."""

    ends: Ints
    """A flat array of pairs."""
    sides: Ints
    """(4, faces) to the south, east, north and west of each square."""
    leading: Ints
    """(2, vertices) from each vertex along +x, and along +y."""


class _Sheet(NamedTuple):
    """A cover at one level."""

    cover: Cover
    level: int
    first_vertex: int
    edges: _Edges | None
    first_edge: int

    def edges_along(self, rim: Rim) -> Ints:
        assert self.edges
        lows = self.cover.vertices[np.minimum(rim.starts, rim.ends)]
        return self.edges.leading[rim.axes, lows] + self.first_edge


class _Builder:
    """Merged faces get no edges. They are so few that Blender finds them as fast."""

    def __init__(
        self, longest_side: int, check_size: Callable[[int], None], *, merged: bool
    ) -> None:
        self.surface = Surface()
        self._uv_unit, self._check_size, self._merged = np.float32(longest_side), check_size, merged

    def sheets(self, cover: Cover, facings: dict[int, int]) -> list[_Sheet]:
        """Lays a cover at each of some levels, facing up or down."""
        corners = interleaved(*cover.faces)
        uvs = interleaved(*cover.points / self._uv_unit, dtype=np.float32).view(np.complex64)
        uvs = uvs[corners.astype(int)]
        edges = None if self._merged else _square_edges(cover)
        sheets = []
        for level, way in facings.items():
            first, first_edge = self._add_vertices(cover.points, range(level, level + 1)), 0
            self.surface.patches.append(
                Patch(cover.regions[::way], corners[::way] + first, uvs[::way])
            )
            if edges:
                first_edge = self.surface.add_edges(edges.ends + first)
                *others, west = edges.sides[:, ::way]
                self.surface.corner_edges.append(interleaved(*others[::way], west) + first_edge)
            sheets.append(_Sheet(cover, level, first, edges, first_edge))
        return sheets

    def walls(self, rim: Rim, foot: _Sheet, head: _Sheet) -> None:
        """They face outward whether the head is above the foot or, engraved, below it."""
        rise = head.level - foot.level
        step = rise if self._merged else rise // abs(rise)
        levels, count = range(foot.level, head.level + step, step), len(rim.starts)

        def rings(at_foot: Ints, first_between: int, at_head: Ints) -> Ints:
            """(levels, rim edges) numbers."""
            between = numbers(first_between, count * (len(levels) - 2))
            return np.concatenate([at_foot, between, at_head]).reshape(-1, count)

        # Just one edge of the rim starts at each of its vertices, so a ring can keep their order.
        order = head.cover.vertices[rim.starts].argsort(kind="stable")
        rim = Rim(*(values[order] for values in rim))
        tops, leaving = head.cover.vertices[rim.starts], np.empty(head.cover.points.shape[1], int)
        leaving[tops] = np.arange(count)
        following = leaving.take(head.cover.vertices[rim.ends])
        xy = head.cover.points.take(tops, axis=1)
        starts = rings(
            foot.cover.vertices[rim.starts] + foot.first_vertex,
            self._add_vertices(xy, levels[1:-1]),
            tops + head.first_vertex,
        )
        ends = starts.take(following, axis=1)

        x, y = xy / self._uv_unit
        v = _column(levels) / self._uv_unit * 1j
        left, right = (
            np.where(rim.axes, y, x) + v,
            np.where(rim.axes, y[following], x[following]) + v,
        )
        regions = rim.regions[None].repeat(len(levels) - 1, axis=0).ravel()
        self.surface.patches.append(Patch(regions, _bands(starts, ends), _bands(left, right)))
        if not self._merged:
            between = self.surface.add_edges(interleaved(starts[1:-1], ends[1:-1]))
            flat = rings(foot.edges_along(rim), between, head.edges_along(rim))
            first = self.surface.add_edges(interleaved(starts[:-1], starts[1:]))
            upright = numbers(first, len(regions)).reshape(-1, count)
            sides = flat[:-1], upright.take(following, axis=1), flat[1:], upright
            self.surface.corner_edges.append(interleaved(*sides))

    def _add_vertices(self, xy: Floats, levels: range) -> int:
        """The (2, n) points at each level in turn."""
        self._check_size(self.surface.vertex_count + xy.shape[1] * len(levels))
        points = np.empty((3, len(levels), xy.shape[1]), np.float32)
        points[:2], points[2] = xy[:, None], _column(levels)
        return self.surface.add_vertices(points.reshape(3, -1))


def _column(levels: range) -> Floats:
    return np.arange(levels.start, levels.stop, levels.step).astype(np.float32)[:, None]


def _bands(starts: Array, ends: Array) -> Array:
    """The corners of the squares between rings, from (levels, rim edges) values."""
    return interleaved(starts[:-1], ends[:-1], ends[1:], starts[1:], dtype=starts.dtype.type)


def _square_edges(cover: Cover) -> _Edges:
    """A square owns its south and west sides, and each of the others if no neighbour does."""
    sw, se, ne, nw = cover.faces
    leading = np.full((2, cover.points.shape[1]), -1, np.int32)
    ends, sides, count = [], [], 0
    for edge_from, along, across in ((leading[0], se, nw), (leading[1], nw, se)):
        edge_from[sw] = near = numbers(count, len(sw))
        far = edge_from[across]
        bare = (far < 0).nonzero()[0]
        edge_from[across[bare]] = far[bare] = numbers(count + len(sw), len(bare))
        count += len(sw) + len(bare)
        ends += [interleaved(sw, along), interleaved(across[bare], ne[bare])]
        sides += [near, far]
    south, north, west, east = sides
    return _Edges(np.concatenate(ends), np.array([south, east, north, west]), leading)
