"""Recent intermediate results, shared by every object and bounded by their size in memory."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar, cast

BUDGET_BYTES = 512 * 2**20
MAX_ENTRIES = 256
# One build may need a few results at once, such as a file and what was derived from it.
_ALWAYS_KEPT = 6


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=Weighed)
_entries: dict[Hashable, Weighed] = {}  # least recently used first


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The result of `compute`, which `key` must describe in full. Callers must not change it."""
    if key in _entries:
        _entries[key] = _entries.pop(key)
        return cast(T, _entries[key])
    _entries[key] = result = compute()
    while len(_entries) > _ALWAYS_KEPT and _over_budget():
        del _entries[next(iter(_entries))]
    return result


def clear() -> None:
    _entries.clear()


def _over_budget() -> bool:
    size = sum(entry.nbytes for entry in _entries.values())
    return len(_entries) > MAX_ENTRIES or size > BUDGET_BYTES
