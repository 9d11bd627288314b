"""Dual marching cubes: a vertex for each loop in a cell, and a quad around each crossed edge.

Only the cells that the surface crosses are kept, so memory follows its area.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, ranges
from .box import Box
from .cases import EDGES, MOST_LOOPS, cases, face_bits


class Net(NamedTuple):
    cells: Ints
    """(3, vertices) the x, y and z index of each one's cell."""
    loops: Ints
    """(vertices,) its place in the tables of `cases`."""
    signs: Ints
    """(vertices,) which corners of its cell are inside, as bits."""
    edges: Ints
    """(vertices,) the edges of its cell that have a quad with it, as bits."""

    def quads(self) -> tuple[Ints, Ints]:
        """(quads, 4) facing outwards, and the axis of the edge that each is around.

        Vertices are in the order of their cells, and a shift keeps that order. So the nth
        vertex with one of the four edges along an axis shares a quad with the nth of the others.
        """
        around = [np.flatnonzero(self.edges & 1 << edge != 0) for edge in range(len(EDGES))]
        counts = [len(vertices) for vertices in around[::4]]
        quads = np.empty((sum(counts), 4), np.int32)
        for axis, part in enumerate(np.split(quads, np.cumsum(counts[:2]))):
            first, second, third, fourth = around[4 * axis : 4 * axis + 4]
            turn = (second - fourth) * (self.signs.take(third) & 1)  # its edge starts at corner 0
            part[:, 0], part[:, 1], part[:, 2], part[:, 3] = (
                first,
                fourth + turn,
                third,
                second - turn,
            )
        return quads, np.repeat(np.arange(3, dtype=np.uint8), counts)

    def starts(self, box: Box, chosen: slice | Ints, kind: type) -> Floats:
        """(3, n) a first guess at where these vertices are."""
        cells, loops = self.cells[:, chosen].astype(np.intp), self.loops[chosen].astype(np.intp)
        points: Floats = np.empty(cells.shape, kind)
        for axis, ticks in enumerate(box.ticks):
            np.diff(ticks).astype(kind).take(cells[axis], out=points[axis], mode="clip")
            points[axis] *= cases().centres[axis].take(loops, mode="clip")
            points[axis] += ticks.astype(kind).take(cells[axis], mode="clip")
        return points


def find_net(
    slabs: Iterable[Bools], box: Box, check_size: Callable[[int], None], *, is_closed: bool
) -> Net:
    """`slabs` says which of the box's ticks are inside, some layers of z at a time."""
    places, signs = _crossed_cells(slabs, box, check_size, is_closed)
    columns, rows, _ = map(len, box.ticks)
    table, joined = cases(), _without_tunnels(places, signs, (1, columns, columns * rows))
    loops = joined.astype(np.int16) * MOST_LOOPS
    counts = table.counts.take(joined)
    if len(shared := np.flatnonzero(counts > 1)):
        owners, nth = ranges(np.ones(len(shared), int), counts[shared].astype(int) - 1)
        at = shared[owners]
        places, signs = np.insert(places, at, places[at]), np.insert(signs, at, signs[at])
        loops = np.insert(loops, at, loops[at] + nth)

    cells = np.empty((3, len(places)), np.int16)
    lines = places // columns
    layers = lines // rows
    cells[0], cells[1], cells[2] = places - lines * columns, lines - layers * rows, layers
    edges = table.edges.take(loops)
    if not is_closed:  # the outer ticks repeat those on the walls
        for axis, ticks in enumerate(box.ticks):
            for side, index in enumerate((0, len(ticks) - 2)):
                edges[np.flatnonzero(cells[axis] == index)] &= 0xFFF ^ face_bits(axis, side)
    return Net(cells, loops, signs, edges)


def _crossed_cells(
    slabs: Iterable[Bools], box: Box, check_size: Callable[[int], None], is_closed: bool
) -> tuple[Ints, Ints]:
    """The number of each one's first tick, and its case."""
    columns, rows, layers = map(len, box.ticks)
    places, signs, count = [], [], 0
    squares, done = np.empty(0, np.uint8), 0
    for slab in slabs:
        if is_closed:
            slab[:, [0, -1]] = slab[:, :, [0, -1]] = False
            slab[[z - done for z in (0, layers - 1) if 0 <= z - done < len(slab)]] = False
        inside, last = slab.reshape(-1).view(np.uint8), squares[-columns * rows :]
        pairs = inside[1:] * np.uint8(2)
        pairs += inside[:-1]
        squares = np.empty(len(last) + len(inside), np.uint8)
        squares[: len(last)] = last
        np.add(pairs[:-columns], pairs[columns:] * np.uint8(4), squares[len(last) : -columns - 1])
        by_row = squares.reshape(-1, rows, columns)
        by_row[:, -1] = by_row[:, :, -1] = 0  # no cell starts at the last tick
        cubes = squares[columns * rows :] * np.uint8(16)
        cubes += squares[: -columns * rows]
        crossed = np.flatnonzero(cubes + np.uint8(1) > 1)  # neither 0 nor 255
        check_size(count := count + len(crossed))
        signs.append(cubes.take(crossed))
        places.append((crossed + (done * columns * rows - len(last))).astype(np.int32))
        done += len(slab)
    return np.concatenate(places), np.concatenate(signs)


def _without_tunnels(places: Ints, signs: Ints, strides: tuple[int, ...]) -> Ints:
    """The cases to take loops from.

    Two loops that both cross a face twice would share an edge of four quads. The opposite cases
    cross the same edges, but pair them the other way on that face, and on no other.
    """
    tunnels = cases().tunnels.take(signs)
    doubtful, joined = np.flatnonzero(tunnels >= 0), signs.copy()
    for axis, stride in enumerate(strides if len(doubtful) else ()):
        near, far = (doubtful[tunnels[doubtful] == 2 * axis + side] for side in (1, 0))
        _, *pairs = np.intersect1d(places[near] + stride, places[far], True, return_indices=True)
        joined[np.append(near[pairs[0]], far[pairs[1]])] ^= 255
    return joined
