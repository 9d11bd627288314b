"""Which triangles hang together."""

import numpy as np

from ..arrays import Ints, gather, numbered


def label_shells(triangles: Ints, point_count: int) -> tuple[Ints, int]:
    """(triangles,) numbers from 0, equal for those that are joined by points, and how many."""
    first, second, third = np.ascontiguousarray(triangles.T)
    lowest = np.minimum(np.minimum(first, second), third)
    roots = np.arange(point_count, dtype=np.int32)
    corners = first, second, third
    while True:  # hang each tree from a lower one that it touches, until none touches another
        for corner in corners:
            is_higher = corner > lowest
            roots[corner[is_higher]] = lowest[is_higher]
        while not np.array_equal(above := gather(roots, roots), roots):
            roots = above
        a, b, c = (gather(roots, corner) for corner in corners)
        if not (is_split := (a != b) | (a != c)).any():
            break
        corners = a[is_split], b[is_split], c[is_split]
        lowest = np.minimum.reduce(corners)
    labels = gather(roots, first)
    is_root = np.zeros(point_count, bool)
    is_root[labels] = True
    return gather(numbered(is_root), labels), int(np.count_nonzero(is_root))


def grouped(labels: Ints, count: int) -> list[Ints]:
    """For each label, the places that have it."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.bincount(labels, minlength=count).cumsum()[:-1])
