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
    sides: Ints
    """(corners,) the edge from each corner of each face to the next."""
    along: Callable[[Rim], Ints]
    """Finds those that make a rim."""


def square_edges(cover: Cover) -> Edges:
    """A square owns its south and west sides, and each of the others if no neighbour does."""
    sw, se, ne, nw = cover.faces
    low, right, up = (corner.astype(np.intp) for corner in (sw, se, nw))
    leading = np.full((2, cover.points.shape[1]), -1, np.int32)  # from each vertex along +x and +y

    def along(rim: Rim) -> Ints:
        lows = cover.vertices.take(np.minimum(rim.starts, rim.ends))
        return leading.take(lows + rim.axes * leading.shape[1])

    starts, stops, sides, count = [], [], [], 0
    for edge_from, ahead, across in ((leading[0], se, up), (leading[1], nw, right)):
        edge_from[low] = near = numbers(count, len(sw))
        far = edge_from.take(across)
        bare = (far < 0).nonzero()[0]
        start = across.take(bare)
        edge_from[start] = far[bare] = numbers(count + len(sw), len(bare))
        count += len(sw) + len(bare)
        starts += [sw, start]
        stops += [ahead, ne.take(bare)]
        sides += [near, far]
    south, north, west, east = sides
    ends = interleaved(*(np.concatenate(each, dtype=np.int32) for each in (starts, stops)))
    return Edges(ends, interleaved(south, east, north, west), along)
