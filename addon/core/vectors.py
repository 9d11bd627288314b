"""Vectors as (3, n) arrays, on which numpy is several times faster than on (n, 3)."""

import numpy as np

from .arrays import Floats


def cross(a: Floats, b: Floats) -> Floats:
    return np.array([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)])


def squared(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->j", vectors, vectors)


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(squared(vectors))
    return vectors / np.where(lengths > 0, lengths, 1)
