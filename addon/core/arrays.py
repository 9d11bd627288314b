"""Names for the array types that Gridform passes around, and what numpy lacks for them."""

import math
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .cache import spare_blocks

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]


_CACHED = 2**15  # numbers that stay in the processor's cache, with a few intermediates
TWICE = 2**32 + 1  # times an int32, it gives an int64 that is two of those side by side
_RUN = 512
_REUSED = range(2**20, 2**23)  # bytes


def empty(shape: Sequence[int], dtype: DTypeLike) -> Array:
    """As `np.empty`. One of a few megabytes takes the memory of an earlier one that is gone.

    Blender's allocator often hands such blocks back to the system, which takes longer to clear
    fresh pages than numpy takes to fill them.
    """
    count = int(math.prod(shape))
    if (size := count * np.dtype(dtype).itemsize) not in _REUSED:
        return np.empty(shape, dtype)
    spare = spare_blocks[rounded := 1 << (size - 1).bit_length()]
    try:
        block = spare.pop()
    except IndexError:
        block = np.empty(rounded, np.uint8).data
    flat = np.frombuffer(block[:], dtype, count)
    weakref.finalize(flat.base, spare.append, block)  # every view of it holds on to that base
    return flat.reshape(shape)


def array_bytes(parts: Iterable[object]) -> int:
    """Of those that are arrays."""
    return sum(part.nbytes for part in parts if isinstance(part, np.ndarray))


def concatenated(parts: Sequence[Array]) -> Array:
    """As `np.concatenate`, into `empty`."""
    shape = sum(map(len, parts)), *parts[0].shape[1:]
    return np.concatenate(parts, out=empty(shape, np.result_type(*parts)))


def offset_indices(parts: Sequence[Ints], counts: Iterable[int]) -> Ints:
    """Indices into arrays of these lengths, as indices into all of them end to end."""
    joined = empty((sum(map(len, parts)), *parts[0].shape[1:]), np.result_type(*parts))
    start, first = 0, 0
    for own, count in zip(parts, counts, strict=True):
        np.add(own, joined.dtype.type(first), out=joined[start : start + len(own)])
        start, first = start + len(own), first + count
    return joined


def blocks(count: int, size: int = _CACHED) -> Iterator[slice]:
    """Slices that cover `count` elements. Work on one block at a time stays in the cache."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def row_blocks(count: int, row_length: int, size: int = _CACHED) -> Iterator[slice]:
    """As `blocks`, for rows of many numbers each."""
    return blocks(count, max(size // row_length, 1))


def outer_sum(patterns: Array, row: Array, out: Array | None = None) -> Array:
    """(patterns, row): `row` plus each of the (patterns, k) patterns, repeated along it."""
    sums = empty((len(patterns), len(row)), row.dtype) if out is None else out
    usual = np.setbufsize(_RUN)  # before 2.3, numpy copies rows shorter than its buffer: 4x slower
    try:
        if patterns.shape[1] == 1:
            return np.add(patterns, row, out=sums)
        # Adding one pattern at a time would make numpy's inner loop only k numbers long.
        runs = np.tile(patterns, min(_RUN, len(row)) // patterns.shape[1])
        run, rest = runs.shape[1], len(row) % runs.shape[1]
        whole = sums[:, rest:].reshape(len(sums), -1, run)
        np.add(runs[:, None], row[rest:].reshape(-1, run), out=whole)
        np.add(runs[:, :rest], row[:rest], out=sums[:, :rest])
        return sums
    finally:
        np.setbufsize(usual)


def by_cell(samples: Array, combine: np.ufunc) -> Array:
    """(rows - 1, columns - 1) the four samples around each cell, combined."""
    pairs = combine(samples[:-1], samples[1:])
    return combine(pairs[:, :-1], pairs[:, 1:])


def extremes(rows: Floats) -> Floats:
    """(2, k) the least and greatest in each column, as float64. numpy is slow along short rows."""
    rest = len(rows) % _RUN
    if len(rows) > rest:
        runs = rows[rest:].reshape(-1, _RUN * rows.shape[1])
        ends = (each.reshape(_RUN, -1) for each in (runs.min(axis=0), runs.max(axis=0)))
        rows = np.concatenate([rows[:rest], *ends])
    columns = np.ascontiguousarray(rows.T)
    return np.array([columns.min(axis=1), columns.max(axis=1)], float)


def pick(values: Array, indices: Ints) -> Array:
    """`take` along the last axis. Indices wrap round, which is a quarter faster than a check.

    So a flat index into a (k, n) array also picks its column's value from one of (n,).
    """
    return values.take(indices, -1, None, "wrap")


def gather(values: Array, indices: Ints) -> Array:
    """`values[indices]`, without the 64-bit copy of all the indices that numpy would make."""
    flat = indices.reshape(-1)
    found = empty((len(flat), *values.shape[1:]), values.dtype)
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


def distinct(rising: Ints) -> Ints:
    """As `np.unique`, of numbers that are in order already."""
    return rising.compress(_are_new(rising))


def classes(keys: Ints) -> tuple[Ints, Ints]:
    """The index and the inverse of `np.unique`, which takes half as long again."""
    order = keys.argsort(kind="stable")
    is_new, inverse = _are_new(keys.take(order)), np.empty(len(keys), np.intp)
    inverse[order] = is_new.cumsum() - 1
    return order.compress(is_new), inverse


def _are_new(rising: Ints) -> Bools:
    is_new = np.ones(len(rising), bool)
    np.not_equal(rising[1:], rising[:-1], out=is_new[1:])
    return is_new


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """`counts[i]` numbers up from each `starts[i]`, as (i, number)."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts + counts - counts.cumsum()).take(owners)


def numbered(kept: Bools) -> Ints:
    """(n,) the new index of each element that is kept, and 0 for the others."""
    numbers = np.zeros(len(kept), np.int32)
    numbers[kept] = np.arange(np.count_nonzero(kept), dtype=np.int32)
    return numbers
