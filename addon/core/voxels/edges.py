"""The edges of a cover of squares. Blender would take several times as long to find them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from .assembly import interleaved, numbers
from .plan import Cover, Rim


class Edges(NamedTuple):
    ends: Ints
    """A flat array of pairs of vertices."""
    sides: tuple[Ints, ...]
    """For each of the four corners, the edge of each face from that to the next."""
    along: Callable[[Rim], Ints]
    """Finds those that make a rim."""


def square_edges(cover: Cover) -> Edges:
    """A square owns its south and west sides, and each of the others if no neighbour does."""
    sw, se, ne, nw = cover.faces
    leading = np.full((2, cover.points.shape[1]), -1, np.int32)  # from each vertex along +x and +y

    def along(rim: Rim) -> Ints:
        lows = cover.vertices.take(np.minimum(rim.starts, rim.ends))
        return leading.take(lows + rim.axes * leading.shape[1])

    ends, sides, count = [], [], 0
    for edge_from, ahead, across in ((leading[0], se, nw), (leading[1], nw, se)):
        edge_from[sw] = near = numbers(count, len(sw))
        far = edge_from[across]
        bare = (far < 0).nonzero()[0]
        edge_from[across[bare]] = far[bare] = numbers(count + len(sw), len(bare))
        count += len(sw) + len(bare)
        ends += [interleaved(sw, ahead), interleaved(across[bare], ne[bare])]
        sides += [near, far]
    south, north, west, east = sides
    return Edges(np.concatenate(ends), (south, east, north, west), along)
