"""Vectors as (3, n) arrays, on which numpy is several times faster than on (n, 3)."""

import numpy as np

from .arrays import Floats


def cross(a: Floats, b: Floats) -> Floats:
    product = np.empty((3, *np.broadcast(a[0], b[0]).shape), np.result_type(a, b))
    for i in range(3):
        part = np.multiply(a[i - 2], b[i - 1], out=product[i, ...])
        part -= a[i - 1] * b[i - 2]
    return product


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->j", a, b)


def squared(vectors: Floats) -> Floats:
    return dot(vectors, vectors)


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(squared(vectors))
    return vectors / np.where(lengths > 0, lengths, 1)
