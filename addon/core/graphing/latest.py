"""A cache of one result."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self) -> None:
        self._entry: tuple[object, T] | None = None

    @property
    def nbytes(self) -> int:
        return getattr(self._entry[1], "nbytes", 0) if self._entry else 0

    def get(self, key: object, make: Callable[[], T]) -> T:
        """What `make` gave last time, if `key` is still equal."""
        if self._entry is None or self._entry[0] != key:
            self._entry = key, make()
        return self._entry[1]
