"""Which corners can share a GPU vertex, which has one value of each attribute."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Ints, blocks, gather, last_places, numbered

_ROUNDS = 8


class CornerValues(NamedTuple):
    values: Array
    """(corners, width), contiguous, each row a multiple of 4 bytes."""
    tolerance: float = 0
    """Float components that are this close count as equal."""


class Split(NamedTuple):
    verts: Ints
    """(GPU vertices,) the mesh's vertex at each."""
    values: list[Array]
    """(GPU vertices, width) for each layer."""
    of_corners: Ints
    """(corners,) the GPU vertex of each."""


def split_vertices(corner_verts: Ints, layers: Sequence[CornerValues]) -> Split:
    """GPU vertices keep the order of the mesh's. Those that no corner uses are left out."""
    verts, values, index = split = _settle(corner_verts, layers, _ROUNDS)
    if (verts[:-1] <= verts[1:]).all():
        return split
    order = np.argsort(verts, kind="stable")
    rank = np.empty(len(order), np.uint32)
    rank[order] = np.arange(len(order))
    return Split(verts.take(order), [each.take(order, 0) for each in values], gather(rank, index))


def _settle(verts: Ints, layers: Sequence[CornerValues], rounds: int) -> Split:
    """Picks a corner at every vertex, groups those that match it, and does the rest in turn.

    That finishes most meshes many times sooner than a sort, which is left for the tips of cones.
    """
    if not rounds:
        return _one_of_each_value(verts, layers)
    first = _one_at_each_vertex(verts, layers)
    if not len(left := np.flatnonzero(_differ(layers, first))):
        return first
    rest = [CornerValues(values.take(left, 0), tolerance) for values, tolerance in layers]
    more = _settle(verts.take(left), rest, rounds - 1)
    index = first.of_corners.copy()
    index[left] = more.of_corners + len(first.verts)
    values = [np.concatenate(pair) for pair in zip(first.values, more.values, strict=True)]
    return Split(np.concatenate([first.verts, more.verts]), values, index)


def _one_at_each_vertex(verts: Ints, layers: Sequence[CornerValues]) -> Split:
    chosen = last_places(verts, verts.max() + 1)
    used = chosen >= 0
    chosen, index = (chosen, verts) if used.all() else (chosen[used], gather(numbered(used), verts))
    return Split(np.flatnonzero(used), [gather(layer.values, chosen) for layer in layers], index)


def _one_of_each_value(verts: Ints, layers: Sequence[CornerValues]) -> Split:
    # Adding zero turns -0 into 0.
    words = [verts.astype(np.uint32), *((layer.values + 0).view(np.uint32) for layer in layers)]
    rows = np.column_stack(words)
    keys = rows.view(f"V{rows[0].nbytes}").ravel()
    _, chosen, index = np.unique(keys, return_index=True, return_inverse=True)
    return Split(verts.take(chosen), [layer.values.take(chosen, 0) for layer in layers], index)


def _differ(layers: Sequence[CornerValues], split: Split) -> Bools:
    """(corners,) whether any value differs from that of its GPU vertex."""
    differ = np.zeros(len(split.of_corners), bool)
    for (values, tolerance), leading in zip(layers, split.values, strict=True):
        for block in blocks(len(differ)):
            mine, theirs = values[block], leading.take(split.of_corners[block], 0, mode="clip")
            same = np.abs(mine - theirs) <= tolerance if tolerance else mine == theirs
            if not same.all():
                for column in same.T:
                    differ[block] |= ~column
    return differ
