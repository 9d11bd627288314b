"""Which triangles hang together."""

import numpy as np

from ..arrays import Ints, gather, numbered


def label_shells(triangles: Ints, point_count: int) -> tuple[Ints, int]:
    """(triangles,) numbers from 0, equal for those that are joined by points, and how many."""
    labels = gather(components(triangles, point_count), triangles[:, 0])
    is_root = np.zeros(point_count, bool)
    is_root[labels] = True
    return gather(numbered(is_root), labels), int(np.count_nonzero(is_root))


def components(links: Ints, count: int) -> Ints:
    """(count,) for each element, one that stands for all that the (n, k) `links` join it to."""
    roots, ends = np.arange(count, dtype=np.int32), np.ascontiguousarray(links.T)
    while ends.size:  # hang each tree from a lower one that it touches, until none touches another
        lowest = ends.min(axis=0)
        for end in ends:
            is_higher = end > lowest
            roots[end[is_higher]] = lowest[is_higher]
        while not np.array_equal(above := gather(roots, roots), roots):
            roots = above
        ends = gather(roots, ends)
        ends = ends.compress((ends[1:] != ends[0]).any(axis=0), axis=1)
    return roots


def grouped(labels: Ints, count: int) -> list[Ints]:
    """For each label, the places that have it."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.bincount(labels, minlength=count).cumsum()[:-1])
