"""Recent intermediate results, shared by every object and bounded by their size in memory."""

import contextlib
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from typing import Protocol, TypeVar, cast

BUDGET_BYTES = 512 * 2**20
MAX_ENTRIES = 256
# One build may need a few results at once, such as a file and what was derived from it.
_ALWAYS_KEPT = 6
_SPARES_OF_A_SIZE = 3


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=Weighed)
_entries: dict[Hashable, Weighed] = {}  # least recently used first
_needed_each_frame: set[Hashable] = set()
_open_frames: list[set[Hashable]] = []

spare_blocks = defaultdict[int, deque[memoryview]](lambda: deque(maxlen=_SPARES_OF_A_SIZE))
"""The memory of arrays that are gone, by its size, for `arrays.empty` to use again."""


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The result of `compute`, which `key` must describe in full. Callers must not change it."""
    is_new = key not in _entries
    _entries[key] = result = compute() if is_new else cast(T, _entries.pop(key))
    if _open_frames:
        _open_frames[-1].add(key)
    elif is_new:
        _trim()
    return result


@contextlib.contextmanager
def frame() -> Iterator[None]:
    """What a frame uses stays for the next, outside the budget.

    Playback goes round the same objects, so each would otherwise evict the one that comes next.
    """
    _open_frames.append(used := set[Hashable]())
    try:
        yield
    finally:
        _open_frames.pop()
        if used:
            _needed_each_frame.clear()
            _needed_each_frame.update(used)
            _trim()


def clear() -> None:
    _entries.clear()
    spare_blocks.clear()


def _trim() -> None:
    if len(_entries) <= _ALWAYS_KEPT:
        return
    sizes = {key: entry.nbytes for key, entry in _entries.items() if key not in _needed_each_frame}
    count, total = len(sizes), sum(sizes.values())
    for key, size in list(sizes.items())[:-_ALWAYS_KEPT]:
        if count <= MAX_ENTRIES and total <= BUDGET_BYTES:
            break
        del _entries[key]
        count, total = count - 1, total - size
