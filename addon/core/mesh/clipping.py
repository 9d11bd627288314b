"""Cutting a surface to a region of the plane, exactly along the region's border.

Only the faces that the border meets are replaced. In each of their triangles, the pieces of the
border and the pieces of its own sides that are inside join up into loops, which are then filled.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import manifold3d
import numpy as np

from ..arrays import Bools, Floats, Ints, classes, ranges
from .patching import ExplicitTopology, Patched, patch
from .rim import undirected_keys

# Both are shares of the surface's width.
_SHIFT = 1e-9 * np.array([0.7548776662, 0.5698402910])  # so that no border runs through a vertex
_CLEARANCE = 1e-5  # between vertices, which float32 would otherwise merge
_MOST_CELLS = 1024


class _Border(NamedTuple):
    """Segment n runs from point n to point `following[n]`, with the region on its left."""

    points: Floats
    following: Ints

    @classmethod
    def of(cls, rings: Sequence[Floats], shift: Floats) -> "_Border":
        ends = np.cumsum([len(ring) for ring in rings])
        following = np.arange(1, ends[-1] + 1)
        following[ends - 1] = np.append(0, ends[:-1])
        return cls(np.concatenate(rings) + shift, following)

    def contains(self, xy: Floats) -> Bools:
        """(n,) by how often the border crosses the level line through each point, to its left."""
        start, end = self.points, self.points[self.following]
        rows = np.unique(xy[:, 1])
        first, last = np.sort(rows.searchsorted([start[:, 1], end[:, 1]]), axis=0)
        segment, row = ranges(first, last - first)
        (x, y), (dx, dy) = start[segment].T, (end - start)[segment].T
        # Complex numbers sort by their real part and then by the other: here by y, then by x.
        crossings = np.sort(rows[row] + 1j * (x + dx * (rows[row] - y) / dy))
        return crossings.searchsorted(xy[:, 1] + 1j * xy[:, 0]) % 2 == 1


def clip(sheet: ExplicitTopology, xy: Floats, rings: Sequence[Floats]) -> Patched:
    """The part of a surface that is inside `rings`. Its faces point up, with vertices at `xy`.

    Each ring is (n, 2), anticlockwise or, around a hole, clockwise. No two may cross.
    """
    xy = xy.astype(float)
    low, width = np.array([axis.min() for axis in xy.T]), max(np.ptp(axis) for axis in xy.T)
    border = _Border.of(rings, width * _SHIFT)
    is_inside = border.contains(xy)
    triangles, faces, pairs = _near(sheet, (xy - low) / width, border, low, width)
    cuts = _Cuts(xy, triangles, border, *pairs, _CLEARANCE * width)

    keep = sheet.by_face(is_inside, np.logical_and)
    is_cut_face, is_cut = np.zeros(len(keep), bool), np.zeros(len(triangles), bool)
    is_cut[cuts.triangle] = is_cut_face[faces[cuts.triangle]] = True
    whole = triangles[is_cut_face[faces] & ~is_cut & is_inside[triangles[:, 0]]]
    new = np.concatenate([whole, cuts.filling(is_inside)])
    return patch(sheet, keep & ~is_cut_face, new, cuts.parents, cuts.weights)


def _near(
    sheet: ExplicitTopology, unit_xy: Floats, border: _Border, low: Floats, width: float
) -> tuple[Ints, Ints, tuple[Ints, Ints]]:
    """Triangles near the border, their faces, and the pairs of triangle and segment that may meet.

    They are those that share a cell of a square grid over the surface.
    """
    count = min(int(max(len(sheet.face_starts), len(border.points)) ** 0.5) + 1, _MOST_CELLS)

    def cells(unit: Floats) -> Ints:
        return (unit * count).clip(0, count - 1).astype(np.int16)

    start = (border.points - low) / width
    step = start[border.following] - start
    pieces = np.ceil(abs(step).max(axis=1) * count).clip(1, 4 * count).astype(np.int64)
    segment, nth = ranges(np.zeros_like(pieces), pieces)
    ends = [start[segment] + step[segment] * ((nth + k) / pieces[segment])[:, None] for k in (0, 1)]
    is_on = ((np.maximum(*ends) >= 0) & (np.minimum(*ends) <= 1)).all(axis=1)
    piece, border_cells = _covered(cells(np.array(ends)[:, is_on]), count)
    order = np.argsort(border_cells)
    segment, border_cells = segment[is_on][piece][order], border_cells[order]

    sums = np.zeros((count + 1, count + 1), np.int32)
    sums[1:, 1:][np.divmod(border_cells, count)] = 1
    sums = sums.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    vertex_cells = cells(unit_xy)
    (left, right), (bottom, top) = (
        (sheet.by_face(axis, np.minimum), sheet.by_face(axis, np.maximum) + 1)
        for axis in vertex_cells.T.copy()
    )
    in_box = sums[top, right] - sums[top, left] - sums[bottom, right] + sums[bottom, left]
    triangles, faces = sheet.triangles(np.flatnonzero(in_box))

    triangle, own_cells = _covered(vertex_cells[triangles.T], count)
    first, last = (border_cells.searchsorted(own_cells + n) for n in (0, 1))
    owner, match = ranges(first, last - first)
    pairs = np.unique(triangle[owner].astype(np.int64) * len(start) + segment[match])
    return triangles, faces, np.divmod(pairs, len(start))


def _covered(corners: Ints, count: int) -> tuple[Ints, Ints]:
    """Each cell in the boxes around (k, n, 2) cells, as (which box, row * `count` + column)."""
    low = corners.min(axis=0).astype(np.int64)
    columns, rows = (corners.max(axis=0) - low + 1).T
    box, nth = ranges(np.zeros_like(rows), rows * columns)
    row, column = np.divmod(nth, columns[box])
    return box, (low[box, 1] + row) * count + low[box, 0] + column


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _spaced(shares: Floats, edges: Ints, least: Floats) -> Floats:
    """Places on the ascending `edges`, moved `least` away from their ends and from each other."""
    order, counts = np.lexsort([shares, edges]), np.bincount(edges)[edges]
    least, nth = np.minimum(least, 0.25 / counts), np.arange(len(edges)) - edges.searchsorted(edges)
    firsts = (shares[order] - nth * least).clip(least, 1 - counts * least)
    spaced = np.empty_like(shares)
    spaced[order] = np.maximum.accumulate(firsts + edges) - edges + nth * least
    return spaced


class _Cuts:
    """The pieces of the border in each triangle, and the new vertices at their ends.

    Those are numbered after the surface's own: the border's points, and then the crossings.
    """

    def __init__(
        self,
        xy: Floats,
        triangles: Ints,
        border: _Border,
        triangle: Ints,
        segment: Ints,
        clearance: float,
    ) -> None:
        self._triangles, count = triangles, len(border.points)
        tails, heads = triangles[triangle], np.roll(triangles, -1, axis=1)[triangle]
        # An edge is measured from its lower vertex, so that both its triangles get the same answer.
        is_forward = tails < heads
        lower, upper = np.minimum(tails, heads), np.maximum(tails, heads)
        start, end = (border.points[n][:, None] for n in (segment, border.following[segment]))
        a, b = xy[lower], xy[upper]
        from_start, from_end = _cross(b - a, start - a), _cross(b - a, end - a)
        from_a, from_b = _cross(end - start, a - start), _cross(end - start, b - start)
        crosses = ((from_start > 0) != (from_end > 0)) & ((from_a > 0) != (from_b > 0))
        starts_in = (from_start > 0) == is_forward

        pair, side = at = np.nonzero(crosses)
        edge = np.unique(undirected_keys(lower[at], upper[at]), return_inverse=True)[1]
        keys = edge.astype(np.int64) * count + segment[pair]
        one, crossing = classes(keys)
        share = from_a[at] / (from_a[at] - from_b[at])
        self._is_exit, self._crossing = starts_in[at], len(xy) + count + crossing
        self._place = triangle[pair], side + np.where(is_forward[at], share, 1 - share)

        ends = len(xy) + np.stack([segment, border.following[segment]])
        ends[self._is_exit.astype(int), pair] = self._crossing
        holds_start = starts_in.all(axis=1)
        meets = holds_start | crosses.any(axis=1)
        self.triangle, self._ends = triangle[meets], ends[:, meets]

        step = (b - a)[at][one]
        self._xy = np.concatenate([xy, border.points, a[at][one] + share[one, None] * step])
        spaced = _spaced(share[one], edge[one], clearance / np.hypot(*step.T))
        self.parents, self.weights = np.zeros((count + len(one), 3), int), np.zeros((count, 3))
        self.parents[count:] = np.column_stack([lower[at], upper[at], upper[at]])[one]
        self.parents[segment[holds_start]] = np.roll(tails[holds_start], 1, axis=1)
        areas = abs(from_start[holds_start])  # each is the weight of the corner across from it
        sides = np.linalg.norm((b - a)[holds_start], axis=2)
        areas = np.maximum(areas, np.minimum(clearance * sides, areas.sum(axis=1)[:, None] / 8))
        self.weights[segment[holds_start]] = areas / areas.sum(axis=1)[:, None]
        self.weights = np.vstack([self.weights, np.column_stack([1 - spaced, spaced, 0 * spaced])])

        self._points = range(len(xy), len(xy) + count)
        is_short = np.hypot(*np.subtract(*self._xy[self._ends]).T) < 4 * clearance
        point, other = np.sort(self._ends[:, is_short], axis=0)
        self._crowded = set(point[(point < self._points.stop) & (other >= self._points.stop)])

    def filling(self, is_inside: Bools) -> Ints:
        """(n, 3) triangles that cover what is inside the border, of the triangles that it cuts."""
        owners, *links = np.hstack([[self.triangle, *self._ends], self._along_sides(is_inside)])
        order = np.argsort(owners, kind="stable")
        bounds = np.flatnonzero(np.diff(owners[order], prepend=-1, append=-1)).tolist()
        tails, heads = (ends[order].tolist() for ends in links)
        filling: list[Sequence[int]] = []
        for first, last in itertools.pairwise(bounds):
            loops = list(self._loops(dict(zip(tails[first:last], heads[first:last], strict=True))))
            vertices = [vertex for loop in loops for vertex in loop]
            if any(vertex in self._points for vertex in vertices):
                filled = manifold3d.triangulate([self._xy[loop] for loop in loops])
                filling += np.take(vertices, filled).tolist()
            else:  # straight cuts leave convex pieces
                filling += [(v[0], *pair) for v in loops for pair in itertools.pairwise(v[1:])]
        return np.array(filling, np.int32).reshape(-1, 3)

    def _along_sides(self, is_inside: Bools) -> Ints:
        """(3, n) the triangle, start and end of each piece of a side that is inside."""
        cut = np.unique(self.triangle)
        corners = self._triangles[cut].ravel()
        owners = np.concatenate([np.repeat(cut, 3), self._place[0]])
        order = np.lexsort([np.append(np.tile([0, 1, 2], len(cut)), self._place[1]), owners])
        owners, vertices = owners[order], np.append(corners, self._crossing)[order]
        following = np.roll(vertices, -1)
        following[np.diff(owners, append=-1) != 0] = corners[::3]
        leads_inside = np.append(is_inside[corners], self._is_exit)[order]
        return np.array([owners, vertices, following])[:, leads_inside]

    def _loops(self, links: dict[int, int]) -> Iterator[list[int]]:
        while links:
            loop = [next(iter(links))]
            while (vertex := links.pop(loop[-1])) != loop[0]:
                loop.append(vertex)
            if len(loop := [vertex for vertex in loop if vertex not in self._crowded]) > 2:
                yield loop
