"""An upright rectangle in a figure's picture, where a point is x + yi."""

from collections.abc import Sequence
from typing import NamedTuple


class Rectangle(NamedTuple):
    low: complex
    high: complex

    @classmethod
    def around(cls, points: Sequence[complex]) -> "Rectangle":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    @property
    def middle(self) -> complex:
        return (self.low + self.high) / 2

    @property
    def size(self) -> complex:
        return self.high - self.low

    def shift_into(self, room: "Rectangle") -> complex:
        """The least move that does it. Zero if it is there already."""
        up, down = room.low - self.low, room.high - self.high
        return complex(min(max(up.real, 0), down.real), min(max(up.imag, 0), down.imag))

    def grown(self, margin: float) -> "Rectangle":
        return Rectangle(self.low - margin * (1 + 1j), self.high + margin * (1 + 1j))
