"""The part of a lattice that must be worked out, where the rest is its mirror image."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, row_blocks
from ..formula.program import Step

Tile = tuple[slice, slice]


class Symmetry(NamedTuple):
    rows: int
    columns: int
    """How many come before the mirrored ones."""
    is_diagonal: bool
    """Whether the coordinates can also change places, as in x^2 + y^2."""

    def tiles(self) -> Iterator[Tile]:
        for rows in row_blocks(self.rows, self.columns):
            yield rows, slice(rows.start if self.is_diagonal else 0, self.columns)

    def complete(self, values: Floats) -> None:
        """Fill in the rest of a whole lattice from its tiles."""
        rows, columns, is_diagonal = self
        for band, _ in self.tiles() if is_diagonal else ():
            # Read in place, rows that are a power of two apart would crowd the cache.
            values[band, : band.start] = values[: band.start, band].copy().T
        values[:rows, columns:] = values[:rows, : values.shape[1] - columns][:, ::-1]
        values[rows:] = values[: len(values) - rows][::-1]


def find_symmetry(
    shape: tuple[int, int], steps: list[Step], feeders: Mapping[int, Floats]
) -> Symmetry:
    """Of `steps` that need both coordinates, from the values that they get of those that do not."""
    lines = {index: term for index, term in feeders.items() if term.ndim}

    def length(axis: int) -> int:
        is_even = all((term == np.flip(term, axis)).all() for term in lines.values())
        return (shape[axis] + 1) // 2 if is_even else shape[axis]

    def is_even_handed(step: Step) -> bool:
        terms = [lines[argument] for argument in step.arguments if argument in lines]
        commutes = step.operation in ("+", "*", "min", "max") and len(terms) == 2
        return not terms or (commutes and np.array_equal(terms[0], terms[1].T))

    return Symmetry(length(0), length(1), bool(steps) and all(map(is_even_handed, steps)))
