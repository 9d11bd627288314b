"""Names for the array types that Gridform passes around, and what numpy lacks for them."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]


_CACHED = 2**15  # numbers that stay in the processor's cache, with a few intermediates


def blocks(count: int, size: int = _CACHED) -> Iterator[slice]:
    """Slices that cover `count` elements. Work on one block at a time stays in the cache."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def row_blocks(count: int, row_length: int) -> Iterator[slice]:
    """As `blocks`, for rows of many numbers each."""
    return blocks(count, max(_CACHED // row_length, 1))


def by_cell(samples: Array, combine: np.ufunc) -> Array:
    """(rows - 1, columns - 1) the four samples around each cell, combined."""
    pairs = combine(samples[:-1], samples[1:])
    return combine(pairs[:, :-1], pairs[:, 1:])


def gather(values: Array, indices: Ints) -> Array:
    """`values[indices]`, without the 64-bit copy of all the indices that numpy would make."""
    flat = indices.reshape(-1)
    found = np.empty((len(flat), *values.shape[1:]), values.dtype)
    for block in blocks(len(flat)):
        values.take(flat[block], 0, found[block], "clip")  # "raise" would copy the result too
    return found.reshape(*indices.shape, *values.shape[1:])


def last_places(indices: Ints, count: int) -> Ints:
    """(count,) where each number last occurs in (n,) `indices`, or -1."""
    places = np.full(count, -1, np.int32)
    for block in blocks(len(indices)):
        places[indices[block].astype(np.intp)] = np.arange(block.start, block.stop, dtype=np.int32)
    return places


def occurring(indices: Ints, count: int) -> Bools:
    """(count,) whether each number is among (n,) `indices`."""
    found = np.zeros(count, bool)
    for block in blocks(len(indices)):
        found[indices[block].astype(np.intp)] = True
    return found


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """`counts[i]` numbers up from each `starts[i]`, as (i, number)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - counts.cumsum())[owners]


def numbered(kept: Bools) -> Ints:
    """(n,) the new index of each element that is kept, and 0 for the others."""
    numbers = np.zeros(len(kept), np.int32)
    numbers[kept] = np.arange(np.count_nonzero(kept), dtype=np.int32)
    return numbers
