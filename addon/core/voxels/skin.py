"""The closed, manifold skin of the voxels on a stencil: flat sheets, and walls between them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from .assembly import Assembly, Columns, Patch, interleaved, numbers
from .edges import Edges, square_edges
from .plan import Cover, Plan, Rim
from .stencil import Heights

_UP, _DOWN = 1, -1  # steps through a cover's corners: going backwards turns every face over


def skin(
    regions: Ints, heights: Heights, *, merged: bool, check_size: Callable[[int], None]
) -> Assembly:
    """With a plate, the border of `regions` must be blank."""
    builder = _Builder(max(*regions.shape, heights.top), check_size, merged=merged)
    letters = Plan(regions, merged=merged)
    ink = letters.cover(ink=True)
    if not heights.ground:
        foot, head = builder.sheets(ink, {0: _DOWN, heights.ink: _UP})
        builder.walls(letters.rim(ink), foot, head)
        return builder.surface

    # On the plate both copies of an edge end in one vertex, and the skin goes once around it.
    (head,) = builder.sheets(ink, {heights.ink: _UP})
    (foot,) = builder.sheets(letters.cover(ink=False), {heights.ground: _UP})
    builder.walls(letters.rim(ink), foot, head)
    plate = Plan(np.ones_like(regions), merged=merged)
    rim = plate.rim(back := plate.cover(ink=True))
    back.regions[:] = rim.regions[:] = 0
    (base,) = builder.sheets(back, {0: _DOWN})
    builder.walls(rim, base, foot)
    return builder.surface


class _Sheet(NamedTuple):
    """A cover at one level."""

    cover: Cover
    edges: Edges | None
    """Merged faces are few, and Blender finds their edges sooner than numpy can."""
    level: int
    first_vertex: int
    first_edge: int


class _Builder:
    def __init__(
        self, longest_side: int, check_size: Callable[[int], None], *, merged: bool
    ) -> None:
        self.surface = Assembly()
        self._uv_unit, self._check_size, self._merged = np.float32(longest_side), check_size, merged

    def sheets(self, cover: Cover, facings: dict[int, int]) -> list[_Sheet]:
        """Lays a cover at each of some levels, facing up or down."""
        firsts = [self._add_vertices(cover.points, range(level, level + 1)) for level in facings]
        corners = interleaved(*cover.faces)
        uvs = interleaved(*cover.points / self._uv_unit, dtype=np.float32).view(np.complex64)
        uvs = uvs.take(corners)
        edges = None if self._merged else square_edges(cover)
        sheets = []
        for first, (level, way) in zip(firsts, facings.items(), strict=True):
            first_edge, sides = 0, None
            if edges:
                first_edge = self.surface.add_edges(Columns([edges.ends], first))
                turned = edges.sides if way == _UP else _backwards(edges.sides)
                sides = Columns([turned], first_edge)
            own = Columns([corners[::way]], first)
            self.surface.add(Patch(cover.regions[::way], own, sides, Columns([uvs[::way]])))
            sheets.append(_Sheet(cover, edges, level, first, first_edge))
        return sheets

    def walls(self, rim: Rim, foot: _Sheet, head: _Sheet) -> None:
        """They face outward whether the head is above the foot or, engraved, below it."""
        rise = head.level - foot.level
        step = rise if self._merged else rise // abs(rise)
        levels = range(foot.level, head.level + step, step)
        tops, following = head.cover.vertices.take(rim.starts), rim.following
        xy = head.cover.points.take(tops, axis=1)

        def rings(at_foot: Ints, first_between: int, at_head: Ints) -> Ints:
            """(levels, rim edges) numbers."""
            between = numbers(first_between, len(tops) * (len(levels) - 2))
            return np.concatenate([at_foot, between, at_head]).reshape(len(levels), -1)

        starts = rings(
            foot.cover.vertices.take(rim.starts) + foot.first_vertex,
            self._add_vertices(xy, levels[1:-1]),
            tops + head.first_vertex,
        )
        ends, sides = starts.take(following, axis=1), None
        if foot.edges and head.edges:
            flat = rings(
                foot.edges.along(rim) + foot.first_edge,
                self.surface.add_edges(Columns([starts[1:-1], ends[1:-1]])),
                head.edges.along(rim) + head.first_edge,
            )
            first_upright = self.surface.add_edges(Columns([starts[:-1], starts[1:]]))
            upright = numbers(first_upright, starts[1:].size).reshape(-1, len(tops))
            sides = Columns([flat[:-1], upright.take(following, axis=1), flat[1:], upright])

        rows, v = len(tops) * rim.axes, _column(levels) / self._uv_unit * 1j
        along = (xy / self._uv_unit).astype(np.complex64)
        u_start, u_end = along.take(rows + np.arange(len(tops))), along.take(rows + following)
        regions = rim.regions[None].repeat(len(levels) - 1, axis=0).ravel()
        self.surface.add(
            Patch(regions, _bands(starts, ends), sides, _bands(u_start + v, u_end + v))
        )

    def _add_vertices(self, xy: Floats, levels: range) -> int:
        """The (2, n) points at each level in turn."""
        self._check_size(self.surface.vertex_count + xy.shape[1] * len(levels))
        return self.surface.add_vertices(xy, _column(levels))


def _backwards(sides: Ints) -> Ints:
    """Those of squares whose corners are all taken from the last to the first."""
    turned = np.empty_like(sides)
    turned[:-1], turned[3::4] = sides[-2::-1], sides[::-4]
    return turned


def _column(levels: range) -> Floats:
    return np.arange(levels.start, levels.stop, levels.step, dtype=np.float32)[:, None]


def _bands(starts: Array, ends: Array) -> Columns:
    """The corners of the squares between rings, from (levels, rim edges) values."""
    return Columns([starts[:-1], ends[:-1], ends[1:], starts[1:]])
