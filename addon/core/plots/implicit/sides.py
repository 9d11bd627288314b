"""The edges of a net's quads, which Blender takes longer to find than the surface takes to make.

Each joins the vertices of two neighbouring cells, so its lower vertex and its axis identify it.
"""

import numpy as np

from ...arrays import Ints, blocks, gather
from .cases import face_bits
from .net import Net

# For each side of a quad, its corner in the lower cell and that in the upper.
_LOWER, _UPPER = [0, 1, 3, 0], [1, 2, 2, 3]


def find_sides(net: Net, quads: Ints, axes: Ints) -> tuple[Ints, Ints]:
    """The `edges` and `corner_edges` of `net.quads()`."""
    count, faces = len(net.edges), np.array([[face_bits(axis, 1)] for axis in range(3)], np.uint16)
    crossed = net.edges & faces
    lowers = [np.flatnonzero(row) for row in crossed != 0]
    numbers, first = np.empty((3, count), np.int32), 0
    edges = np.empty((sum(map(len, lowers)), 2), np.int32)
    for row, lower in zip(numbers, lowers, strict=True):
        row[lower] = np.arange(first, first + len(lower), dtype=np.int32)
        edges[first : first + len(lower), 0] = lower
        first += len(lower)

    sides, uppers = np.empty_like(quads), edges[:, 1]
    # By 2 * axis + whether the quad is turned over, the rows of `numbers` for its first two sides.
    rows = count * np.array([[2, 1, 0, 2, 1, 0], [1, 2, 2, 0, 0, 1]], np.intp)
    for block in blocks(len(quads), 2**14):
        corners = quads[block].T.astype(np.intp, order="C")
        starts = rows.take(2 * axes[block] + (net.signs.take(corners[2]) & 1), axis=1)
        for side, (low, high) in enumerate(zip(_LOWER, _UPPER, strict=True)):
            sides[block, side] = found = numbers.take(corners[low] + starts[side % 2], mode="clip")
            uppers[found.astype(np.intp)] = quads[block, high]

    # A loop that crosses a face twice has two edges through it, and one is still to be added.
    if (is_twice := (crossed == faces).any(axis=0)).any():
        near = np.unique(np.flatnonzero(gather(is_twice, quads)) // 4)
        ends = np.stack([quads[near][:, _LOWER], quads[near][:, _UPPER]], axis=2)
        which, places = np.nonzero(uppers[sides[near]] != ends[..., 1])
        added, nth = np.unique(ends[which, places], axis=0, return_inverse=True)
        sides[near[which], places] = len(edges) + nth.ravel()
        edges = np.concatenate([edges, added])
    return edges, sides.ravel()
