"""Which triangles hang together."""

import numpy as np

from ..arrays import Ints, gather, numbered
from ..connectivity import components


def label_shells(triangles: Ints, point_count: int) -> tuple[Ints, int]:
    """(triangles,) numbers from 0, equal for those that are joined by points, and how many."""
    labels = gather(components(triangles, point_count), triangles[:, 0])
    is_root = np.zeros(point_count, bool)
    is_root[labels] = True
    return gather(numbered(is_root), labels), int(np.count_nonzero(is_root))


def count_shells(triangles: Ints, point_count: int) -> int:
    """Where each of the points is in a triangle."""
    roots = components(triangles, point_count)
    return int(np.count_nonzero(roots == np.arange(point_count, dtype=np.int32)))


def grouped(labels: Ints, count: int) -> list[Ints]:
    """For each label, the places that have it."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.bincount(labels, minlength=count).cumsum()[:-1])
