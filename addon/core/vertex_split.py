"""Which corners can share a GPU vertex, which has one value of each attribute."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Array, Bools, Ints, blocks, gather, last_places, numbered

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
    corners, index = _settle(corner_verts, layers, _ROUNDS)
    verts = gather(corner_verts, corners)
    if (verts[:-1] <= verts[1:]).all():
        return corners, index
    order = np.argsort(verts, kind="stable")
    rank = np.empty(len(order), np.uint32)
    rank[order] = np.arange(len(order))
    return corners.take(order), gather(rank, index)


def _settle(verts: Ints, layers: Sequence[CornerValues], rounds: int) -> tuple[Ints, Ints]:
    """Picks a corner at every vertex, groups those that match it, and does the rest in turn.

    That finishes most meshes many times sooner than a sort, which is left for the tips of cones.
    """
    if not rounds:
        return _one_of_each_value(verts, layers)
    chosen, index = _one_at_each_vertex(verts)
    if len(left := np.flatnonzero(_differ(layers, chosen, index))):
        rest = [CornerValues(values.take(left, 0), tolerance) for values, tolerance in layers]
        more, more_index = _settle(verts.take(left), rest, rounds - 1)
        index = index.copy()
        index[left] = more_index + len(chosen)
        chosen = np.concatenate([chosen, left.take(more)])
    return chosen, index


def _one_at_each_vertex(verts: Ints) -> tuple[Ints, Ints]:
    """The chosen corners, and for every corner the place among them of its vertex's choice."""
    chosen = last_places(verts, verts.max() + 1)
    used = chosen >= 0
    return (chosen, verts) if used.all() else (chosen[used], gather(numbered(used), verts))


def _one_of_each_value(verts: Ints, layers: Sequence[CornerValues]) -> tuple[Ints, Ints]:
    # Adding zero turns -0 into 0.
    words = [verts.astype(np.uint32), *((layer.values + 0).view(np.uint32) for layer in layers)]
    rows = np.column_stack(words)
    keys = rows.view(f"V{rows[0].nbytes}").ravel()
    _, chosen, groups = np.unique(keys, return_index=True, return_inverse=True)
    return chosen, groups


def _differ(layers: Sequence[CornerValues], chosen: Ints, groups: Ints) -> Bools:
    """(corners,) whether any value differs from that of the corner chosen for its group."""
    differ = np.zeros(len(groups), bool)
    for values, tolerance in layers:
        leading = gather(values, chosen)
        for block in blocks(len(groups)):
            mine, theirs = values[block], leading.take(groups[block], 0, mode="clip")
            same = np.abs(mine - theirs) <= tolerance if tolerance else mine == theirs
            if not same.all():
                for column in same.T:
                    differ[block] |= ~column
    return differ
