"""Choosing the triangles for an error or a budget."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...latest import Latest
from ...mesh.mesh_data import MeshData
from ..relief import complete_cells
from .deviation import deviations
from .diamonds import Diamonds, diamonds
from .joining import Triangles, joined
from .nodes import Nodes, corners_along
from .thinning import Thinner, have_area

_USUAL_TILE = 256  # each doubling takes another pass over the samples, to spare few triangles
_ANY_ERROR = float(np.finfo(np.float32).max)  # the rims of holes, which are infinite, still count
_ALLOWANCES = 1.3, 1.15, 1  # triangles before thinning, for each one of a budget
_MOST_THINNING = 3  # triangles before it, for each one after
KEPT_BUDGETS = 6
"""A terrain with an outline or a coast tries several."""


class Approximation(NamedTuple):
    mesh: MeshData
    error: float
    """The largest vertical distance from a sample, in the units of the heights."""


class _Choice(NamedTuple):
    topology: Triangles
    error: float

    @property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self.topology).values())


class Mesher:
    """Meshes of evenly spaced (rows, columns) heights, which cover the cells that `relief` does."""

    def __init__(self, heights: Floats, *, for_budget: bool = False) -> None:
        """A budget may be tiny, so `for_budget` lets triangles be as large as the grid allows."""
        known = np.isfinite(heights)
        complete = complete_cells(known)
        self._nodes = nodes = Nodes.over(heights.shape, np.inf if for_budget else _USUAL_TILE)
        complete = complete[nodes.rows[:-1]].take(nodes.columns[:-1], 1)
        self._complete = np.pad(complete, (0, 1))
        self._heights = np.zeros(heights.shape, np.result_type(heights, np.float32))
        np.copyto(self._heights, heights, where=known)
        self._errors = deviations(self._heights, complete, nodes)
        self._needs = _needs(self._errors, nodes)
        # Most edits leave the triangles as they are.
        self._latest = Latest[_Choice](KEPT_BUDGETS if for_budget else 1)

    @property
    def nbytes(self) -> int:
        parts = self._complete, self._heights, self._errors, self._needs
        return sum(part.nbytes for part in parts) + self._latest.nbytes

    def mesh(
        self,
        x: Floats,
        y: Floats,
        *,
        max_error: float = 0.0,
        max_triangles: int = 0,
        z_scale: float = 1.0,
        z_offset: float = 0.0,
    ) -> Approximation:
        """A light mesh within `max_error`, unless that has more than `max_triangles`.

        A budget of zero is none. One too small for the outline and holes gives the lightest mesh.
        `x` (columns,) and `y` (rows,) ascend, and z = `z_scale` * height + `z_offset`.
        """
        limits = max_error, max_triangles
        topology, error = self._latest.get(limits, lambda: self._choose(*limits))
        row, column = topology.row, topology.column
        z = self._heights[row, column].astype(float) * z_scale + z_offset
        positions = np.stack([x[column], y[row], z], axis=1, dtype=np.float32)
        return Approximation(MeshData(positions, topology, smooth=True), error)

    def _choose(self, max_error: float, max_triangles: int) -> _Choice:
        for error, enough in self._attempts(max_error, max_triangles):
            triangles, found = self._thinned(min(error, _ANY_ERROR), enough)
            if not 0 < max_triangles < sum(map(len, triangles)):
                break
        return _Choice(joined(triangles, self._heights.shape), found)

    def _attempts(self, max_error: float, max_triangles: int) -> Iterator[tuple[float, int]]:
        """Ever larger errors, each with the number of triangles at which to stop thinning."""
        if not max_triangles or max_error >= self._error_for(_MOST_THINNING * max_triangles):
            yield max_error, 0
        for allowance in _ALLOWANCES:
            yield max(max_error, self._error_for(int(allowance * max_triangles))), max_triangles

    def _thinned(self, max_error: float, enough: int) -> tuple[list[Ints], float]:
        """Blocks of (n, 3) samples, and their error. Thinning stops at `enough` triangles."""
        is_vertex = self._needs > max_error
        # A vertex takes two triangles with it.
        quota = max(self._count(max_error) - enough + 1, 0) // 2 if enough else is_vertex.size
        thinner = Thinner(self._heights, self._nodes, max_error, quota)
        levels = list(diamonds(self._nodes, is_vertex, self._complete))
        for level in levels:
            thinner.collapse(level)
        return thinner.thinned(self._leaves(is_vertex, levels))

    def _count(self, max_error: float) -> int:
        """Of the triangles before thinning."""
        is_vertex, samples = self._needs > max_error, self._nodes.samples()
        leaves = self._leaves(is_vertex, diamonds(self._nodes, is_vertex, self._complete))
        return sum(int(have_area(samples.take(nodes)).sum()) for nodes, _ in leaves)

    def _leaves(
        self, is_vertex: Bools, levels: Iterable[Diamonds]
    ) -> Iterator[tuple[Ints, Floats]]:
        """Blocks of (n, 3) nodes before thinning, anticlockwise, with their errors."""
        yield self._whole_tiles(is_vertex)
        yield from (level.leaves(self._errors) for level in levels)

    def _whole_tiles(self, is_vertex: Bools) -> tuple[Ints, Floats]:
        """(n, 3) nodes of the halves of tiles that are not split, with their errors."""
        triangles = _tile_triangles(self._nodes)
        middles = (triangles[0] + triangles[1]) // 2
        errors = self._errors.take(middles + is_vertex.size * (triangles[2] > middles))
        kept = self._complete.take(middles) & ~is_vertex.take(middles)
        return triangles.T[kept], errors[kept]

    def _error_for(self, max_triangles: int) -> float:
        """The least error whose mesh is within the budget. A vertex adds at most two triangles."""
        spare = max(max_triangles - self._count(_ANY_ERROR), 0) // 2
        needs = self._needs
        for axis, samples in enumerate((self._nodes.rows, self._nodes.columns)):
            needs = np.maximum.reduceat(needs, np.unique(samples, return_index=True)[1], axis)
        needs = needs[np.isfinite(needs)]
        return float(np.partition(needs, -1 - spare)[-1 - spare]) if spare < len(needs) else 0.0


def _needs(errors: Floats, nodes: Nodes) -> Floats:
    """For each node, the error below which it must be a vertex: its own, or that of a dependant."""
    needs = errors.max(axis=0)
    for size in nodes.sizes[1:]:
        half = size // 2
        centres = needs[half::size, half::size]
        on_rows, on_columns = needs[::size, half::size], needs[half::size, ::size]
        if half > 1:
            quarters = needs[half // 2 :: half, half // 2 :: half]
            for sides, squares in (on_rows, quarters), (on_columns.T, quarters.T):
                pairs = np.maximum(squares[:, ::2], squares[:, 1::2])
                _raise_to(sides[:-1], pairs[::2])
                _raise_to(sides[1:], pairs[1::2])
        while True:
            _raise_to(centres, on_rows[:-1], on_rows[1:], on_columns[:, :-1], on_columns[:, 1:])
            if half > 1 or not (
                _split_flat(on_rows, centres, nodes.rows)
                | _split_flat(on_columns.T, centres.T, nodes.columns)
            ):
                break
    return needs


def _split_flat(sides: Floats, centres: Floats, samples: Ints) -> bool:
    """A centre on a repeated row lies on its square's side, which must split with it.

    Returns whether any side was changed.
    """
    flat = np.flatnonzero(samples[1::2] == samples[:-1:2])
    changed = bool((sides[flat] < centres[flat]).any())
    sides[flat] = centres[flat]
    return changed


def _raise_to(values: Floats, *floors: Floats) -> None:
    for floor in floors:
        np.maximum(values, floor, out=values)


def _tile_triangles(nodes: Nodes) -> Ints:
    """(3, n) nodes of the two halves of each tile."""
    rows, columns = (corners_along((count - 1) // nodes.tile) for count in nodes.shape)
    outer, on_row, on_column, inner = (
        nodes.tile * np.add.outer(row * nodes.shape[1], column).ravel()
        for row in rows
        for column in columns
    )
    is_mirrored: Bools = (on_row < outer) != (on_column < outer)
    first, second = np.where(is_mirrored, [inner, outer], [outer, inner])
    return np.hstack([[first, second, on_column], [second, first, on_row]])
