"""The vertices that an error asks for, each with the four triangles that its split makes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, blocks
from .nodes import Nodes

_BLOCK = 2**14  # vertices at a time, so that the intermediates stay in the processor's cache
_QUARTERS = np.arange(4, dtype=np.uint8)[:, None]
_AHEAD = (_QUARTERS + _QUARTERS.T) % 4
"""For each number of steps, the corner that is so far ahead of each."""


class Diamonds(NamedTuple):
    """Vertices of one level, so no two are neighbours. All is in flattened nodes.

    Quarter k of a diamond is the triangle between its centre and its corners k and k + 1. If that
    is split, the middle of its long side is a child of the centre, one level finer.
    """

    level: int
    """0 if the quarters are halves of a cell. Each further one has twice their area."""
    centres: Ints
    corners: Ints
    children: Ints
    """(4,) the way to each from a centre, anticlockwise."""
    is_split: Bools
    is_ground: Bools
    """(4, n) of each quarter. One in a hole or past the border is no ground."""

    def leaves(self, errors: Floats) -> tuple[Ints, Floats]:
        """(n, 3) the quarters that are not split, and each one's own among the `deviations`."""
        found = np.flatnonzero(np.column_stack([*(self.is_ground & ~self.is_split)]))
        centres, quarters = self.centres.take(found >> 2), found & 3
        triangles = np.empty((len(found), 3), np.int32)
        triangles[:, 0] = centres + self.corners.take(quarters)
        triangles[:, 1] = centres + self.corners[_AHEAD[1]].take(quarters)
        triangles[:, 2] = centres
        if not self.level:
            return triangles, np.zeros(len(found), errors.dtype)
        places = self.children + errors[0].size * (self.children < 0)
        return triangles, errors.take(centres + places.take(quarters))

    def stars(self) -> Iterator[tuple[Ints, Ints]]:
        """Inner centres with (4, n) neighbours, then those with (5, n), which have one child.

        They run anticlockwise, from two corners that are not beside the child. A centre with more
        children takes longer to try, and can seldom go.
        """
        counts, is_inner = self.is_split.sum(axis=0, dtype=np.uint8), self.is_ground.all(axis=0)
        if len(centres := self.centres.compress(is_inner & (counts == 0))):
            yield centres, centres + self.corners[:, None]
        if len(chosen := np.flatnonzero(is_inner & (counts == 1))):
            quarters = (self.is_split * _QUARTERS).sum(axis=0, dtype=np.uint8).take(chosen)
            ahead = self.corners[_AHEAD]
            rings = np.array([ahead[2], ahead[3], ahead[0], self.children, ahead[1]])
            centres = self.centres.take(chosen)
            yield centres, centres + rings.take(quarters, axis=1)


def diamonds(nodes: Nodes, is_vertex: Bools, complete: Bools) -> Iterator[Diamonds]:
    """From coarse to fine. `complete` is of the cell past each node: False on the far borders."""
    width = nodes.shape[1]
    cells = np.array([[0], [-1], [-1 - width], [-width]])  # on the near borders, these wrap
    for level in reversed(range(2 * len(nodes.sizes[1:]))):
        half = 1 << level // 2
        if level % 2:
            starts, steps = [(half, half)], [width + 1, width - 1, -width - 1, 1 - width]
        else:
            starts, steps = [(0, half), (half, 0)], [1, width, -1, -width]
        corners = half * np.array(steps, np.intp)
        children = (corners + corners[_AHEAD[1]]) // 2
        found = np.concatenate([_vertices(is_vertex, *start, 2 * half) for start in starts])
        for block in blocks(len(found), _BLOCK):
            centres = found[block]
            is_split = is_vertex.take(centres + children[:, None], mode="clip") & (level > 0)
            is_ground = complete.take(centres + cells)
            yield Diamonds(level, centres, corners, children, is_split, is_ground)


def _vertices(is_vertex: Bools, first_row: int, first_column: int, step: int) -> Ints:
    """Those on a lattice of nodes."""
    lattice, width = is_vertex[first_row::step, first_column::step], is_vertex.shape[1]
    found = np.flatnonzero(lattice)
    rows = found // lattice.shape[1]
    return (found + rows * (width - lattice.shape[1])) * step + (first_row * width + first_column)
