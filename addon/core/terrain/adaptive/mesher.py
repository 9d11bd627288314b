"""Choosing the triangles for an error or a budget."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...latest import Latest
from ...mesh.mesh_data import MeshData
from ..relief import complete_cells
from .deviation import deviations
from .joining import Triangles, Triangulation
from .nodes import Nodes, corners_along
from .thinning import thin

_BLOCK = 2**14  # triangles at a time, so that the intermediates stay in the processor's cache
_USUAL_TILE = 256  # each doubling takes another pass over the samples, to spare few triangles
_ANY_ERROR = float(np.finfo(np.float32).max)  # the rims of holes, which are infinite, still count
_TRIED = 1.6  # times the error allowed. A vertex that mended more is less likely to go
_TURNS = 4  # vertices that are as many splits apart are seldom neighbours
_ALLOWANCES = 1.3, 1.15, 1  # triangles before thinning, for each one of a budget
_MOST_THINNING = 3  # triangles before it, for each one after
_KEPT_BUDGETS = 4  # a terrain with an outline or a coast tries several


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
        self._complete = complete[nodes.rows[:-1]].take(nodes.columns[:-1], 1)
        self._heights = np.zeros(heights.shape, np.result_type(heights, np.float32))
        np.copyto(self._heights, heights, where=known)
        self._errors = deviations(self._heights, self._complete, nodes)
        self._needs = _needs(self._errors, nodes)
        # Most edits leave the triangles as they are.
        self._latest = Latest[_Choice](_KEPT_BUDGETS if for_budget else 1)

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
            network = self._thinned(min(error, _ANY_ERROR), enough)
            if not 0 < max_triangles < np.count_nonzero(network.is_kept):
                break
        return _Choice(network.topology(), float(network.errors[network.is_kept].max()))

    def _attempts(self, max_error: float, max_triangles: int) -> Iterator[tuple[float, int]]:
        """Ever larger errors, each with the number of triangles at which to stop thinning."""
        if not max_triangles or max_error >= self._error_for(_MOST_THINNING * max_triangles):
            yield max_error, 0
        for allowance in _ALLOWANCES:
            yield max(max_error, self._error_for(int(allowance * max_triangles))), max_triangles

    def _thinned(self, max_error: float, enough: int) -> Triangulation:
        network = Triangulation(*self._joined(max_error), self._heights.shape)
        thin(network, self._heights, self._turns(network, max_error), max_error, enough)
        return network

    def _joined(self, max_error: float) -> tuple[Ints, Floats]:
        """(n, 3) samples, with their errors."""
        blocks = [(b.T.astype(np.int32, order="C"), e) for b, e in self._triangles(max_error)]
        triangles, errors = zip(*blocks, strict=True)
        return np.concatenate(triangles), np.concatenate(errors, dtype=self._heights.dtype)

    def _turns(self, network: Triangulation, max_error: float) -> list[Ints]:
        """The vertices that mended little error, in groups that hold few neighbours."""
        inner = network.inner_vertices()
        row, column = self._nodes.over_samples(network.samples.take(inner))
        mended = self._errors.reshape(2, -1).take(row * self._nodes.shape[1] + column, 1).max(0)
        tried = np.flatnonzero(mended / _TRIED <= max_error)
        row, column = row.take(tried), column.take(tried)
        either = row | column
        half = either & -either  # of the side of the square that it splits
        levels = 2 * (np.frexp(half)[1] - 1) + (row & column & half > 0)
        return [inner[tried[levels % _TURNS == turn]] for turn in reversed(range(_TURNS))]

    def _triangles(self, max_error: float) -> Iterator[tuple[Ints, Floats]]:
        """Blocks of (3, n) samples, with their errors."""
        nodes, has_holes = self._nodes, not self._complete.all()
        width, samples = nodes.shape[1], None
        if nodes.shape != self._heights.shape:
            samples = np.add.outer(
                nodes.rows * self._heights.shape[1], nodes.columns, dtype=np.int32
            )
        for triangles, errors in self._leaves(max_error):
            if has_holes:
                row, column = (part.sum(axis=0) // 3 for part in np.divmod(triangles, width))
                kept = self._complete[row, column]
                triangles, errors = triangles.compress(kept, axis=1), errors[kept]
            if samples is not None:
                a, b, c = triangles = samples.take(triangles)
                kept = (a != b) & (b != c) & (c != a)
                triangles, errors = triangles.compress(kept, axis=1), errors[kept]
            yield triangles, errors

    def _leaves(self, max_error: float) -> Iterator[tuple[Ints, Floats]]:
        """The same in nodes, holes too: anticlockwise, with the long side from first to second."""
        is_split = self._needs.ravel() > max_error
        pending = [(_tile_triangles(self._nodes), 2 * len(self._nodes.sizes[1:]))]
        while pending:
            triangles, splits_left = pending.pop()
            if not splits_left:
                yield triangles, np.zeros(triangles.shape[1], np.float32)
            elif triangles.shape[1] > _BLOCK:
                pending += [(half, splits_left) for half in np.array_split(triangles, 2, axis=1)]
            elif triangles.size:
                middle = (triangles[0] + triangles[1]) >> 1
                chosen = is_split.take(middle)
                kept, split = np.flatnonzero(~chosen), np.flatnonzero(chosen)
                pending.append((_halves(triangles.take(split, 1), middle[split]), splits_left - 1))
                leaves, middle = triangles.take(kept, 1), middle[kept]
                errors = self._errors.take(middle + len(is_split) * (leaves[2] > middle))
                yield leaves, errors

    def _error_for(self, max_triangles: int) -> float:
        """The least error whose mesh is within the budget. A vertex adds at most two triangles."""
        least = sum(block.shape[1] for block, _ in self._triangles(_ANY_ERROR))
        spare = max(max_triangles - least, 0) // 2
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


def _halves(triangles: Ints, middle: Ints) -> Ints:
    """(3, 2n) from (3, n). Halves stay side by side, so that each block is a patch of ground."""
    first, second, apex = triangles
    halves = np.empty((3, len(middle), 2), middle.dtype)
    halves[0, :, 0], halves[1, :, 0], halves[2, :, 0] = apex, first, middle
    halves[0, :, 1], halves[1, :, 1], halves[2, :, 1] = second, apex, middle
    return halves.reshape(3, -1)
