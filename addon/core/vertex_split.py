"""Which corners can share a GPU vertex, which has one value of each attribute."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Array, Bools, Ints

_ROUNDS = 8


class CornerValues(NamedTuple):
    values: Array
    """(corners, width), contiguous, each row a multiple of 4 bytes."""
    tolerance: float = 0
    """Float components that are this close count as equal."""


def split_vertices(corner_verts: Ints, layers: Sequence[CornerValues]) -> tuple[Ints, Ints]:
    """(GPU vertices,) a corner that stands for each, and (corners,) the GPU vertex of each corner.

    GPU vertices keep the order of the mesh's vertices. Those that no corner uses are left out.
    """
    # Each round picks a corner at every vertex and settles those that match it. That finishes
    # most meshes many times sooner than a sort, which is left for the tips of cones.
    corners, verts = np.arange(len(corner_verts)), corner_verts.astype(np.intp)
    index = np.empty(len(corners), np.uint32)
    leaders: list[Ints] = []
    while len(corners):
        if len(leaders) < _ROUNDS:
            chosen, groups = _one_at_each_vertex(verts)
        else:
            chosen, groups = _one_of_each_value(verts, layers)
        index[corners] = groups + sum(map(len, leaders))
        leaders.append(corners.take(chosen))
        left = np.flatnonzero(_differ(layers, chosen, groups))
        corners, verts = corners.take(left), verts.take(left)
        layers = [CornerValues(values.take(left, 0), tolerance) for values, tolerance in layers]
    if len(leaders) == 1:
        return leaders[0], index
    unordered = np.concatenate(leaders)
    order = np.argsort(corner_verts.take(unordered), kind="stable")
    rank = np.empty(len(order), np.uint32)
    rank[order] = np.arange(len(order))
    return unordered.take(order), rank.take(index)


def _one_at_each_vertex(verts: Ints) -> tuple[Ints, Ints]:
    """The chosen corners, and for every corner the place among them of its vertex's choice."""
    chosen = np.full(verts.max() + 1, -1)
    chosen[verts] = np.arange(len(verts))
    used = chosen >= 0
    return (chosen, verts) if used.all() else (chosen[used], (np.cumsum(used) - 1).take(verts))


def _one_of_each_value(verts: Ints, layers: Sequence[CornerValues]) -> tuple[Ints, Ints]:
    words = [verts.astype(np.uint32), *(layer.values.view(np.uint32) for layer in layers)]
    rows = np.column_stack(words)
    keys = rows.view(f"V{rows[0].nbytes}").ravel()
    _, chosen, groups = np.unique(keys, return_index=True, return_inverse=True)
    return chosen, groups


def _differ(layers: Sequence[CornerValues], chosen: Ints, groups: Ints) -> Bools:
    """(corners,) whether any value differs from that of the corner chosen for its group."""
    differ = np.zeros(len(groups), bool)
    for values, tolerance in layers:
        mine = values if tolerance else values.view("u4" if values[0].nbytes % 8 else "u8")
        theirs = mine.take(chosen, 0).take(groups, 0)
        for column in (np.abs(mine - theirs) > tolerance if tolerance else mine != theirs).T:
            differ |= column
    return differ
