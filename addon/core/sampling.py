"""Choosing a few of many frames or values to try."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def evenly(values: Sequence[T], count: int) -> list[T]:
    """At most `count` of them, from the first to the last."""
    count = min(count, len(values))
    return [values[round(n * (len(values) - 1) / max(count - 1, 1))] for n in range(count)]
