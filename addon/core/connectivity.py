"""The connected components of a graph."""

import numpy as np

from .arrays import Ints, blocks


def components(links: Ints, count: int) -> Ints:
    """(count,) for each element, the lowest of all that the (n, 2 or 3) `links` join it to."""
    roots = np.arange(count, dtype=np.int32)
    pending = [np.ascontiguousarray(links[block].T) for block in blocks(len(links))]
    while pending:  # hang trees from lower ones that they touch, until none touches another
        lows = [ends.min(axis=0) for ends in pending]
        # The highest go last, since a middle one that is the lowest too hangs itself from itself.
        for pick in (_middle, _highest) if links.shape[1] == 3 else (_highest,):
            for ends, lowest in zip(pending, lows, strict=True):
                roots[pick(ends).astype(np.intp)] = lowest
        _flatten(roots)
        if not roots.any():  # all are one already
            break
        found = (roots.take(ends, mode="clip") for ends in pending)
        apart = (ends.compress((ends[1:] != ends[0]).any(axis=0), axis=1) for ends in found)
        pending = [ends for ends in apart if ends.size]
    return roots


def _highest(ends: Ints) -> Ints:
    return ends.max(axis=0)


def _middle(ends: Ints) -> Ints:
    a, b, c = ends
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


def _flatten(parents: Ints) -> None:
    """Point each at its root. None points higher, so the blocks before it are flat already."""
    for block in blocks(len(parents), 16384):
        own = parents[block]
        while not np.array_equal(above := parents.take(own, mode="clip"), own):
            own[:] = above
