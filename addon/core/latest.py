"""A cache of the last few results, for those that an animation or a drag would pile up."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self, count: int = 1) -> None:
        self._entries = deque[tuple[object, T]](maxlen=count)

    @property
    def nbytes(self) -> int:
        return sum(getattr(result, "nbytes", 0) for _, result in self._entries)

    def get(self, key: object, make: Callable[[], T]) -> T:
        """What `make` gave for an equal `key`, if that is still kept."""
        for known, result in self._entries:
            if known == key:
                return result
        if len(self._entries) == self._entries.maxlen:  # now, so that its memory is free for this
            self._entries.popleft()
        self._entries.append((key, result := make()))
        return result
