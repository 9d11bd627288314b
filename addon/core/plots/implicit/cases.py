"""The loops in which a surface cuts a cell, for each way that its corners can be inside.

Corner c is at x = c & 1, y = c >> 1 & 1, z = c >> 2. Bit c of a case says that it is inside.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints

CORNERS = np.array([(c & 1, c >> 1 & 1, c >> 2) for c in range(8)])
EDGES = [
    (start := second << (axis + 1) % 3 | third << (axis + 2) % 3, start | 1 << axis)
    for axis in range(3)
    for second, third in ((1, 1), (0, 1), (0, 0), (1, 0))
]
"""Edges 4a to 4a + 3 run along axis a. The four cells around an edge of the lattice, taken
anticlockwise, know it by those numbers in turn."""
MOST_LOOPS = 4

# By 2 * axis + side, the edges of each face.
_FACES = [
    [n for n, ends in enumerate(EDGES) if all(end >> axis & 1 == side for end in ends)]
    for axis in range(3)
    for side in range(2)
]


class Cases(NamedTuple):
    counts: Ints
    """(256,) of loops."""
    edges: Ints
    """(256 * MOST_LOOPS,) the edges that each loop crosses, as bits."""
    centres: Floats
    """(3, 256 * MOST_LOOPS) the mean of the middles of those edges."""
    tunnels: Ints
    """(256,) the face that one loop crosses twice, or -1."""


@functools.cache
def cases() -> Cases:
    counts, tunnels = np.zeros(256, np.uint8), np.full(256, -1, np.int8)
    crossed = np.zeros((256, MOST_LOOPS, len(EDGES)), bool)
    for case in range(256):
        loops = _loops(case)
        counts[case] = len(loops)
        for place, loop in enumerate(loops):
            crossed[case, place, list(loop)] = True
            for face, edges in enumerate(_FACES):
                if loop.issuperset(edges):
                    tunnels[case] = face
    by_loop = crossed.reshape(-1, len(EDGES))
    centres = by_loop @ CORNERS[EDGES].mean(axis=1) / np.maximum(by_loop.sum(1, keepdims=True), 1)
    bits = by_loop @ (1 << np.arange(len(EDGES)))
    return Cases(counts, bits.astype(np.uint16), centres.T.astype(np.float32, order="C"), tunnels)


def face_bits(axis: int, side: int) -> int:
    """The edges of one face of a cell."""
    return sum(1 << edge for edge in _FACES[2 * axis + side])


def _loops(case: int) -> list[frozenset[int]]:
    """Inside corners that lie across a face from each other are kept apart."""
    inner = {
        n: a if case >> a & 1 else b
        for n, (a, b) in enumerate(EDGES)
        if (case >> a ^ case >> b) & 1
    }
    loops = {edge: frozenset([edge]) for edge in inner}
    for face in _FACES:
        crossed = [edge for edge in face if edge in inner]
        for first, second in itertools.combinations(crossed, 2):
            if len(crossed) == 2 or inner[first] == inner[second]:
                loop = loops[first] | loops[second]
                loops |= dict.fromkeys(loop, loop)
    return sorted(set(loops.values()), key=min)
