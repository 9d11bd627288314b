"""The box of samples in which an implicit surface is looked for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...errors import GridformError
from ..domain import Range, axis

# Of a cell. It keeps inner samples off planes such as x = 0 and x = y, where poles and creases lie.
_SHIFTS = 0.0213, -0.0137, 0.0311
_LEAST_STEPS = 16  # of float32, across a cell


class Box(NamedTuple):
    ticks: tuple[Floats, ...]
    """The x, y and z of the samples, with each end twice. The flat cells between those two hold
    the vertices that lie on the walls."""

    @classmethod
    def of(cls, ranges: Sequence[Range], counts: Sequence[int]) -> "Box":
        ticks = []
        for name, ends, count, shift in zip("xyz", ranges, counts, _SHIFTS, strict=True):
            values = axis((min(ends), max(ends)), count)
            step = values[1] - values[0]
            if step < _LEAST_STEPS * np.spacing(np.float32(max(map(abs, ends)))):
                raise GridformError(f"The {name} range is too narrow for {count:,} samples")
            values[1:-1] += shift * step
            ticks.append(np.concatenate([values[:1], values, values[-1:]]))
        return cls(tuple(ticks))

    @property
    def low(self) -> Floats:
        """(3, 1), as are `high` and `cell`."""
        return np.array([ticks[:1] for ticks in self.ticks])

    @property
    def high(self) -> Floats:
        return np.array([ticks[-1:] for ticks in self.ticks])

    @property
    def cell(self) -> Floats:
        return (self.high - self.low) / [[len(ticks) - 3] for ticks in self.ticks]

    def at(self, indices: Ints) -> Floats:
        """(3, ...) the points at these ticks."""
        return np.array([ticks[part] for ticks, part in zip(self.ticks, indices, strict=True)])
