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


def flaw_of(triangles: Ints) -> Flaw | None:
    """The worst one of (triangles, 3) indices. Only equal ones are one vertex: see `welded`."""
    sides = _sorted_sides(triangles)
    if len(sides) % 2 == 0 and ((sides[::2] ^ sides[1::2]) == 1).all():
        return None  # each edge is run along once each way
    higher, lower = sides.view("<u4").reshape(-1, 2).T
    if (has_no_length := higher >> 1 == lower).any():
        sides = sides[~has_no_length]
    if len(sides) % 2 or ((sides[::2] ^ sides[1::2]) > 1).any():
        return Flaw.OPEN
    falls = (sides & 1).astype(bool)
    return Flaw.TOUCHING if np.array_equal(sides[falls] - 1, sides[~falls]) else Flaw.FLIPPED


def welded(points: Floats, triangles: Ints) -> Ints:
    """With one index for all the points in one place."""
    repeats, firsts = _repeats(points)
    if not len(repeats):
        return triangles
    indices = np.arange(len(points), dtype=np.int32)
    indices[repeats] = firsts
    return gather(indices, triangles)


def proper(triangles: Ints) -> Ints:
    """Those with three different corners."""
    a, b, c = triangles.T
    return triangles[(a != b) & (b != c) & (c != a)]


def apart(points: Floats, triangles: Ints, decimals: int) -> Floats:
    """The points rounded, and no two in one place, so that welding leaves the triangles as they
    are. One that has to move goes a few steps of the last decimal towards its neighbours.
    """
    points, step = points.round(decimals), 10.0**-decimals
    jitter, reach = np.random.default_rng(0), 2
    while len(repeats := _repeats(points)[0]):
        is_moved = np.zeros(len(points), bool)
        is_moved[repeats] = True
        around = triangles[is_moved[triangles].any(axis=1)]
        pulls = np.zeros_like(points)
        np.add.at(pulls, around, points[around].mean(axis=1, keepdims=True) - points[around])
        lengths = np.linalg.norm(pulls[repeats], axis=1, keepdims=True)
        moves = reach * pulls[repeats] / np.maximum(lengths, step)
        moves[:, :2] += jitter.uniform(-1, 1, (len(repeats), 2)) * (reach - 2)
        points[repeats] = (points[repeats] + step * moves).round(decimals)
        reach += 1
    return points


def _repeats(points: Floats) -> tuple[Ints, Ints]:
    """The points that are in the place of an earlier one, once float32, and those earlier ones."""
    points = np.add(points, 0, dtype=np.float32, order="C")  # adding turns -0 into 0
    # Sorting hashes is many times quicker than sorting points, and nearly always rules all out.
    hashes = points.view(np.uint32) @ _MIXERS
    in_order = np.sort(hashes)
    repeated = in_order[1:][in_order[1:] == in_order[:-1]]
    suspects = np.flatnonzero(np.isin(hashes, repeated))
    places = points[suspects].view("V12").ravel()
    _, firsts, groups = np.unique(places, return_index=True, return_inverse=True)
    earliest = suspects[firsts[groups]]
    return suspects[earliest != suspects], earliest[earliest != suspects]


def _sorted_sides(triangles: Ints) -> Ints:
    """Each as its lower index << 32 | its higher index << 1 | whether it runs from the higher."""
    sides, done = np.empty(triangles.size, "<i8"), 0
    # The same side of the same half of each quad makes a long run that is in order already.
    for halves in triangles[::2], triangles[1::2]:
        runs = sides[done : done + halves.size].reshape(3, -1)
        done += halves.size
        for block in blocks(len(halves), 8192):
            starts = np.ascontiguousarray(halves[block].T, np.uint32)
            ends = starts[[1, 2, 0]]
            lower = np.minimum(starts, ends).astype(np.int64)
            lower <<= 32
            np.add(lower, np.maximum(starts, ends) * 2 + (starts > ends), out=runs[:, block])
    sides.sort(kind="stable")  # the kind that merges runs
    return sides
