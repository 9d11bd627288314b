"""Memory for large arrays that are made, copied into Blender and dropped, one after another.

The system has to map and clear every fresh page, which can take longer than filling it.
"""

import contextlib
import math
import weakref
from collections.abc import Iterator

import numpy as np

from .arrays import Array

_WORTH_REUSING = 2**20  # bytes. The allocator reuses smaller blocks by itself.
_pools: list[list[Array]] = []


@contextlib.contextmanager
def recycling() -> Iterator[None]:
    """Within this, the memory of an `empty` array goes to the next once nothing refers to it."""
    _pools.append([])
    try:
        yield
    finally:
        _pools.pop().clear()


def empty(shape: tuple[int, ...], dtype: type) -> Array:
    """As `np.empty`."""
    count = math.prod(shape)
    size = count * np.dtype(dtype).itemsize
    if not _pools or size < _WORTH_REUSING:
        return np.empty(shape, dtype)
    spare = _pools[-1]
    spare[:] = [block for block in spare if len(block) >= size]
    block = spare.pop() if spare else np.empty(size, np.uint8)
    # Views of an array over a memoryview refer to that array, so it lives as long as they do.
    array: Array = np.frombuffer(block.data, dtype, count)
    weakref.finalize(array, spare.append, block)
    return array.reshape(shape)
