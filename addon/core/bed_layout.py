"""Rectangles laid in rows on as many beds as they need, in the order given."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Place(NamedTuple):
    bed: int
    left: float
    top: float
    """From the bed's upper left corner, rightwards and downwards."""


def arrange(sizes: Sequence[Sequence[float]], bed: Sequence[float], gap: float) -> Iterator[Place]:
    """Each size must fit on an empty bed."""
    number, left, top, bottom = 0, 0.0, 0.0, 0.0
    for width, height in sizes:
        if left + width > bed[0]:
            left, top = 0, bottom + gap
        if top + height > bed[1]:
            number, left, top, bottom = number + 1, 0, 0, 0
        yield Place(number, left, top)
        left, bottom = left + width + gap, max(bottom, top + height)
