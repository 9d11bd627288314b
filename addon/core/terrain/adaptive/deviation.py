"""How far each triangle of the hierarchy is from the samples under it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Bools, Floats, Ints, row_blocks
from .nodes import Nodes, corners_along

_VOID, _FULL = 1, 2  # bits for the kinds of cell in a square


def deviations(heights: Floats, complete: Bools, nodes: Nodes) -> Floats:
    """(2, *nodes.shape) the error of the two triangles whose long side has a node as its middle.

    The triangle towards the lower rows or columns is first. One that lies in a hole has no error,
    and one that crosses the rim of a hole has an infinite one. `complete` is by cell of the nodes.
    """
    errors = np.zeros((2, *nodes.shape), np.float32)
    kinds = np.where(complete, np.uint8(_FULL), np.uint8(_VOID))
    for size in nodes.sizes:
        rows, columns = _Axis.of(nodes.rows[::size]), _Axis.of(nodes.columns[::size])
        of_squares = _measure(heights, rows, columns)
        of_squares[:, kinds == _VOID] = 0
        of_squares[:, kinds == _VOID | _FULL] = np.inf
        halves, (by_row, by_column) = of_squares[:2], of_squares[2:]
        if size > 1:
            centres = errors[:, size // 2 :: size, size // 2 :: size]
            centres[:, ::2], centres[:, 1::2] = halves[:, ::2], halves[::-1, 1::2]
        if size < nodes.tile:
            _join_halves(by_row, kinds, errors[:, :: 2 * size, size :: 2 * size])
            _join_halves(
                by_column.T, kinds.T, errors[:, size :: 2 * size, :: 2 * size].swapaxes(1, 2)
            )
            kinds = kinds[::2] | kinds[1::2]
            kinds = kinds[:, ::2] | kinds[:, 1::2]
    return errors


def _join_halves(halves: Floats, kinds: Array, errors: Floats) -> None:
    """A triangle on a parent's side is half of each of the two squares along that side."""
    triangles = np.maximum(halves[:, ::2], halves[:, 1::2])
    triangles[kinds[:, ::2] != kinds[:, 1::2]] = np.inf
    errors[0, 1:], errors[1, :-1] = triangles[1::2], triangles[::2]


class _Axis(NamedTuple):
    """The samples at the sides of each square along an axis."""

    outer: Ints
    inner: Ints
    far: Ints
    """The other side of its parent."""

    @classmethod
    def of(cls, sides: Ints) -> "_Axis":
        outer, inner = corners_along(len(sides) - 1)
        return cls(sides[outer], sides[inner], sides.take(2 * inner - outer, mode="clip"))

    @property
    def share(self) -> Floats:
        """Of its parent's length."""
        return ((self.inner - self.outer) / (self.far - self.outer)).astype(np.float32)

    @property
    def longest(self) -> int:
        return int(np.abs(self.inner - self.outer).max())

    def samples(self) -> tuple[Ints, Floats]:
        """(longest + 1, squares) samples from outer to inner, and how far along each is."""
        span = self.inner - self.outer
        steps = np.minimum(np.arange(self.longest + 1)[:, None], np.abs(span))
        along = steps / np.maximum(np.abs(span), 1)
        return self.outer + np.sign(span) * steps, along.astype(np.float32)


def _measure(heights: Floats, rows: _Axis, columns: _Axis) -> Floats:
    """(4, rows, columns) errors of each square's halves: on its outer row, then its outer column.

    They are measured first as triangles of their own, then as parts of the triangles that run from
    the parent's centre to a whole side of the parent.
    """
    errors = np.zeros((4, len(rows.outer), len(columns.outer)), np.float32)
    (row_samples, v), (column_samples, u) = rows.samples(), columns.samples()
    column_samples, u = column_samples.ravel(), u.ravel()
    row_share, column_share = rows.share[:, None], columns.share
    repeats, has_only_corners = columns.longest + 1, max(rows.longest, columns.longest) == 1
    for band in row_blocks(len(rows.outer), len(u) * len(v)):
        outer_row, inner_row, far_row = (heights[side[band]] for side in rows)
        origin = outer_row.take(columns.outer, 1)
        # The rise from the outer corner to the others, and to where the parent's sides pass them.
        rises: Floats = np.stack(
            [
                inner_row.take(columns.inner, 1) - origin,
                outer_row.take(columns.inner, 1) - origin,
                inner_row.take(columns.outer, 1) - origin,
                (outer_row.take(columns.far, 1) - origin) * column_share,
                (far_row.take(columns.outer, 1) - origin) * row_share[band],
            ]
        )
        if has_only_corners:
            errors[2:, band] = np.abs(rises[1:3] - rises[3:])
            continue
        origin, rises = (np.tile(values, repeats) for values in (origin, rises))
        worst = np.zeros((4, *origin.shape), heights.dtype)
        for part in row_blocks(len(v), origin.size):
            above = heights[row_samples[part, band]].take(column_samples, 2) - origin
            for found, misses in zip(
                worst, _misses(above, rises, u, v[part, band, None]), strict=True
            ):
                np.maximum(found, misses.max(axis=0), out=found)
        errors[:, band] = worst.reshape(4, len(origin), -1, len(columns.outer)).max(axis=2)
    return errors


def _misses(above: Floats, rises: Floats, u: Floats, v: Floats) -> Iterator[Floats]:
    """The four errors of `_measure` at samples that are `above` the outer corner, at (u, v).

    To stay in the cache, it works in `above` itself, and each result overwrites the last.
    """
    diagonal = np.minimum(u, v)
    past_u, past_v = u - diagonal, v - diagonal
    in_row_half = (past_v == 0).astype(np.float32)
    above -= rises[0] * diagonal
    miss, part = np.empty((2, *above.shape), above.dtype)
    for on_row, on_column in rises[1:3], rises[3:]:
        np.subtract(above, np.multiply(on_row, past_u, out=part), out=miss)
        miss -= np.multiply(on_column, past_v, out=part)
        np.abs(miss, out=miss)
        yield np.multiply(miss, in_row_half, out=part)
        yield np.subtract(miss, part, out=part)
