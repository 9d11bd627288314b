"""The evenly spaced lines of a grid, from the coordinates that a table gives."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints

_MANY_LINES = 16


class Axis(NamedTuple):
    start: float
    spacing: float
    count: int  # type: ignore[assignment]
    indices: Ints
    """Of each point."""


def axis_of(coordinates: Floats) -> Axis | None:
    """The evenly spaced lines that these lie on, allowing for rounding and for missing lines."""
    lines = np.unique(coordinates)
    if len(lines) < 2 or not (abs(lines) < 1e15).all():
        return None
    gaps, span = np.diff(lines), lines[-1] - lines[0]
    real_gaps = gaps[gaps > min(span * 1e-6, gaps.max() / 2)]
    steps = np.rint(gaps / np.mean(real_gaps[real_gaps < 1.6 * real_gaps.min()])).sum()
    places = (coordinates - lines[0]) * (steps / span)
    indices = np.rint(places)
    # The ends are rounded too, which adds to the error. A few lines could fit that by chance.
    if abs(places - indices).max() > (0.4 if len(lines) >= _MANY_LINES else 0.25):
        return None
    return Axis(float(lines[0]), float(span / steps), int(steps) + 1, indices.astype(np.intp))


def unwrapped(x: Floats, y: Floats | float = 0) -> Floats:
    """With longitudes that jump from 180 to -180, or from 360 to 0, running on instead."""
    west, east = float(x.min()), float(x.max())
    if not (340 < east - west <= 360 and max(-west, east) <= 360 and np.abs(y).max() <= 90):
        return x
    joined = x % 360 if west < 0 else np.where(x >= 180, x - 360, x)
    return joined if np.ptp(joined) < 180 or _runs_one_way(joined) else x


def is_ordered(line: Floats) -> bool:
    return _runs_one_way(line) or _runs_one_way(unwrapped(line))


def _runs_one_way(line: Floats) -> bool:
    return bool((line[1:] > line[:-1]).all() or (line[1:] < line[:-1]).all())


def counts(line: Floats) -> bool:
    """Whether it runs 0, 1, 2... or 1, 2, 3..."""
    return line[0] in (0, 1) and bool((line == line[0] + np.arange(len(line))).all())
