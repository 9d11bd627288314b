"""Whether triangles make a solid for a slicer, which knows a vertex by its position alone."""

import enum

import numpy as np

from ..arrays import Floats, Ints, blocks, gather

_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


class Flaw(enum.Enum):
    OPEN = enum.auto()
    """An odd number of triangles meet at an edge."""
    FLIPPED = enum.auto()
    """More of them run along an edge one way than the other."""
    TOUCHING = enum.auto()
    """More than two meet at an edge, or one has two corners in one place."""


def find_flaw(points: Floats, triangles: Ints) -> Flaw | None:
    """The worst one of (triangles, 3) indices into (n, 3) points, once those are float32."""
    sides = _sorted_sides(_welded(points, triangles))
    if len(sides) % 2 == 0 and ((sides[::2] ^ sides[1::2]) == 1).all():
        return None  # each edge is run along once each way
    higher, lower = sides.view("<u4").reshape(-1, 2).T
    if (has_no_length := higher >> 1 == lower).any():
        sides = sides[~has_no_length]
    if len(sides) % 2 or ((sides[::2] ^ sides[1::2]) > 1).any():
        return Flaw.OPEN
    falls = (sides & 1).astype(bool)
    return Flaw.TOUCHING if np.array_equal(sides[falls] - 1, sides[~falls]) else Flaw.FLIPPED


def _welded(points: Floats, triangles: Ints) -> Ints:
    """With one index for all the points in one place."""
    points = np.add(points, 0, dtype=np.float32, order="C")  # adding turns -0 into 0
    # Sorting hashes is many times quicker than sorting points, and nearly always rules all out.
    hashes = points.view(np.uint32) @ _MIXERS
    in_order = np.sort(hashes)
    if not len(repeated := in_order[1:][in_order[1:] == in_order[:-1]]):
        return triangles
    suspects = np.flatnonzero(np.isin(hashes, repeated))
    places = points[suspects].view("V12").ravel()
    _, firsts, groups = np.unique(places, return_index=True, return_inverse=True)
    indices = np.arange(len(points), dtype=np.int32)
    indices[suspects] = suspects[firsts[groups]]
    return gather(indices, triangles)


def _sorted_sides(triangles: Ints) -> Ints:
    """Each as its lower index << 32 | its higher index << 1 | whether it runs from the higher."""
    sides = np.empty(triangles.size, "<i8")
    for block in blocks(len(triangles), 8192):
        starts = triangles[block].astype(np.uint32).ravel()
        ends = np.roll(starts, -1)
        ends[2::3] = starts[::3]
        halves = sides[3 * block.start : 3 * block.stop].view("<u4")
        halves[1::2] = np.minimum(starts, ends)
        halves[::2] = np.maximum(starts, ends) * 2 + (starts > ends)
    sides.sort(kind="stable")  # the quicker kind where they are nearly in order, as in a lattice
    return sides
