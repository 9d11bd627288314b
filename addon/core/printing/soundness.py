"""Whether triangles make a solid for a slicer, which knows a vertex by its position alone."""

import enum

import numpy as np

from ..arrays import Floats, Ints, blocks, empty, gather, last_places, occurring


class Flaw(enum.Enum):
    OPEN = enum.auto()
    """An odd number of triangles meet at an edge."""
    FLIPPED = enum.auto()
    """More of them run along an edge one way than the other."""
    TOUCHING = enum.auto()
    """More than two meet at an edge, or one has two corners in one place."""


class Known(enum.IntEnum):
    """What need not be looked for in some triangles. Each includes those before it."""

    NOTHING = 0
    CLOSED = 1
    """They have no `Flaw`, unless two points are in one place."""
    ONE_SHELL = 2
    FACING_OUTWARDS = 3


def pairs_sides(triangles: Ints, edges: Ints, edge_count: int) -> bool:
    """Whether there is no `Flaw`, given the (corners,) edge from each corner to the next.

    Then each edge is run along once each way, which needs no sort to see.
    """
    if triangles.size != 2 * edge_count:
        return False
    corners, falls = triangles.ravel(), np.empty(triangles.size, bool)
    np.greater(corners[:-1], corners[1:], out=falls[:-1])
    np.greater(corners[2::3], corners[::3], out=falls[2::3])
    return bool(occurring(2 * edges + falls, len(edges)).all())


def flaw_of(triangles: Ints) -> Flaw | None:
    """The worst one of (triangles, 3) indices. Only equal ones are one vertex: see `welded`."""
    # By Euler's formula a closed shell has at least so many. Only fewer are likely to be open.
    are_few = len(triangles) < 2 * (int(triangles.max(initial=0)) + 1) - 4
    if are_few and (_starts_at_rim(triangles) or _has_odd_side(triangles)):
        return Flaw.OPEN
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
    repeats, lasts = _repeats(points)
    if not len(repeats):
        return triangles
    indices = np.arange(len(points), dtype=np.int32)
    indices[repeats] = lasts
    return gather(indices, triangles)


def proper(triangles: Ints) -> Ints:
    """Those with three different corners."""
    a, b, c = triangles.T
    return triangles.compress((a != b) & (b != c) & (c != a), axis=0)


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
    """The points that are in the place of a later one, once float32, and the last in each place.

    The last point in each slot of a table settles those that equal it. The rest try again.
    """
    if (indices := _out_of_rows(points)) is None:
        indices = np.arange(len(points), dtype=np.int32)
    else:
        points = points[indices]
    axes = empty(points.T.shape, np.float32)
    np.add(points.T, 0, out=axes, dtype=np.float32)  # adding turns -0 into 0
    bits, found, attempt = axes.view(np.uint32), [np.empty((2, 0), np.int32)], 0
    while len(indices):
        slots, count = _hashes(bits, attempt) if attempt else _cells(axes)
        attempt += 1
        others, owners = _displaced(slots, count)
        is_equal = (bits.take(others, axis=1) == bits.take(owners, axis=1)).all(axis=0)
        found.append(indices[np.array([others[is_equal], owners[is_equal]])])
        bits, indices = bits.take(others := others[~is_equal], axis=1), indices[others]
    repeats, lasts = np.hstack(found)
    return repeats, lasts


def _out_of_rows(points: Floats) -> Ints | None:
    """The only points that may share a place, if most come in order of y and then of x.

    Those of a height field or a terrain do, until its base. No two in that order are equal.
    """
    places, count = empty([len(points)], np.complex64), 0  # numpy orders these by real part first
    for block in blocks(len(points)):
        places.real[block], places.imag[block] = points[block, 1], points[block, 0]
        latest = places[max(block.start - 1, 0) : block.stop]
        count = block.stop
        if not (rises := latest[1:] > latest[:-1]).all():
            count -= len(rises) - int(rises.argmin())
            break
    if count <= 0.9 * len(points):
        return None
    places.real[count:], places.imag[count:] = points[count:, 1], points[count:, 0]
    met = np.unique(places[: count - 1].searchsorted(places[count:]))
    return np.concatenate([met, np.arange(count, len(points))], dtype=np.int32)


def _displaced(slots: Ints, count: int) -> tuple[Ints, Ints]:
    """Those that share a slot with a later one, and the last in that slot."""
    table = last_places(slots, count)
    if np.count_nonzero(table >= 0) == len(slots):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    others = np.flatnonzero(gather(table, slots) != np.arange(len(slots), dtype=np.int32))
    return others, table[slots[others]]


def _cells(axes: Floats) -> tuple[Ints, int]:
    """As `_hashes`, by a grid over the two longest sides, which keeps neighbours in the cache."""
    lows, cells = axes.min(axis=1), np.empty(axes.shape[1], np.int32)
    sizes = np.maximum(axes.max(axis=1) - lows.astype(float), 1e-30)
    across, along = sorted(np.argsort(sizes, kind="stable")[1:].tolist())
    count = 1.2 * len(cells)
    columns = int(np.clip(np.sqrt(count * sizes[across] / sizes[along]), 1, count))
    rows = int(count / columns)
    for block in blocks(len(cells)):
        row, column = (
            ((axes[axis, block] - lows[axis]) * np.float32(steps / sizes[axis])).astype(np.int32)
            for axis, steps in ((along, rows), (across, columns))
        )
        np.add(row * (columns + 1), column, out=cells[block])
    return cells, int(cells.max()) + 1


def _hashes(bits: Ints, attempt: int) -> tuple[Ints, int]:
    """For (3, n) uint32, a hash of each that differs with the `attempt`, and how many there are."""
    slots = np.zeros(bits.shape[1], np.uint32)
    width, mixer = min(len(slots).bit_length() + 1, 31), np.uint32(0x9E3779B1 + 2 * attempt)
    for block in blocks(len(slots)):
        hashes = slots[block]
        for values in bits[:, block]:
            hashes ^= hashes >> 15
            hashes += values
            hashes *= mixer
        hashes >>= 32 - width
    return slots, 2**width


def _starts_at_rim(triangles: Ints) -> bool:
    """Whether an edge of the very first vertex is open, as in most sheets that are made in rows."""
    if not len(triangles):
        return False
    corners = triangles.ravel()
    around = proper(triangles[np.flatnonzero(corners == corners[0]) // 3])
    others = around[around != corners[0]]
    return bool((np.unique(others, return_counts=True)[1] % 2).any())


def _has_odd_side(triangles: Ints) -> bool:
    """Whether hashes of the sides fail to cancel in pairs, which spares sorting an open surface."""
    parity = 0
    for block in blocks(len(triangles)):
        a, b, c = np.ascontiguousarray(triangles[block].T, np.uint32)
        hashes = (a + b) * (a ^ b) ^ (b + c) * (b ^ c) ^ (c + a) * (c ^ a)  # 0 with no length
        parity ^= int(np.bitwise_xor.reduce(hashes))
    return parity != 0


def _sorted_sides(triangles: Ints) -> Ints:
    """Each as its lower index << 32 | its higher index << 1 | whether it runs from the higher."""
    sides, done = np.empty(triangles.size, "<i8"), 0
    # The same side of the same half of each quad makes a long run that is in order already.
    for halves in triangles[::2], triangles[1::2]:
        runs = sides[done : done + halves.size].reshape(3, -1)
        done += halves.size
        for block in blocks(len(halves), 16384):
            starts = np.ascontiguousarray(halves[block].T, np.uint32)
            ends = starts[[1, 2, 0]]
            lower = np.minimum(starts, ends).astype(np.int64)
            lower <<= 32
            np.add(lower, np.maximum(starts, ends) * 2 + (starts > ends), out=runs[:, block])
    sides.sort(kind="stable")  # the kind that merges runs
    return sides
