"""Whether the first row and the first column of a matrix are labels or ground."""

import numpy as np

from ...core.arrays import Floats
from ...core.terrain.elevation import USUAL_NO_DATA, as_heights
from .axes import counts, is_even, is_ordered
from .columns import side_axis
from .delimited import Table
from .request import Request

INDEX_NAMES = ("", "index", "id", "row", "unnamed: 0")
_LONG_ROW, _LONG_COUNT = 16, 8
_MAP_SIZED = 100_000


def margins(table: Table, request: Request) -> tuple[bool, bool]:
    """Whether the first row, and whether the first column, are labels and not heights."""
    values = table.values
    if request.table != "AUTO" or min(values.shape) < 3:
        return False, False
    if table.names:
        name = table.names[0]
        is_named = name in INDEX_NAMES or side_axis(name) == "y"
        return False, is_ordered(values[:, 0]) if is_named else _starts_with_labels(values.T)
    if _has_coordinates(table):
        return True, True
    top = _starts_with_labels(values)
    return top, _starts_with_labels(values[int(top) :].T)


def without_outer_columns(table: Table, request: Request) -> Table:
    """Those before its labels: a spreadsheet's empty ones, and an index as in ",y,z.10,z.20"."""
    if np.isnan(table.values[:, 0]).all():
        table = _from_labels(table, int(np.isnan(table.values).all(axis=0).argmin()), request)
    first, second, third, *_ = *table.names, "", "", ""
    # In ",y_0,y_1", y names the heights.
    is_outer = first in INDEX_NAMES and side_axis(second) not in ("", side_axis(third))
    return _from_labels(table, 1, request) if is_outer else table


def stray_coordinate(heights: Floats) -> float:
    """A number as large as those of a map among usual heights, or 0. Labels were then missed."""
    large = heights[heights >= _MAP_SIZED]
    is_stray = 0 < large.size < np.count_nonzero(heights < _MAP_SIZED / 10) and np.ptp(large)
    return float(large.max()) if is_stray else 0


def _from_labels(table: Table, column: int, request: Request) -> Table:
    """The table from that column on, if it then has labels."""
    moved = table._replace(values=table.values[:, column:], names=table.names[column:])
    return moved if any(margins(moved, request)) else table


def _has_coordinates(table: Table) -> bool:
    """Along both its top and its side. The edges of a slope are in order too, but lie close by."""
    values = table.values
    lines = values[0, 1:], values[1:, 0]
    if not all(map(is_ordered, lines)):
        return False
    is_empty = bool(np.isnan(values[0, 0]))
    is_filler = values[0, 0] in (0, len(lines[0]))  # gnuplot counts the columns there
    is_out_of_line = is_filler and min(values.shape) > _LONG_COUNT and not is_even(values[0])
    are_even = list(map(is_even, lines))
    if (is_empty and table.corner) or ((is_empty or is_out_of_line) and all(are_even)):
        return True
    sides = values[:, 1:], values.T[:, 1:]
    return any([is_empty, is_filler, *are_even]) and all(_stands_apart(side, 3) for side in sides)


def _starts_with_labels(rows: Floats) -> bool:
    """Ground may be evenly spaced too, but then its next row lies close by."""
    first, second = rows[:2]
    if np.isnan(_ground(second)).all():
        return is_even(first)
    if counts(first):  # as a plane or a cone may, but then the next row is much the same
        is_alike = (abs(first - second) <= len(first) / 4).all() or is_even(second)
        return (len(first) >= _LONG_COUNT and not is_alike) or _stands_apart(rows, 3)
    if len(first) < 4 or not is_even(first) or is_even(second):
        return False
    return _stands_apart(rows, 10) and bool((abs(first - second) > np.ptp(first) / 2).any())


def _stands_apart(rows: Floats, times: float) -> bool:
    """Whether the second row is that much further from the first than from the third."""
    heights = _ground(rows[:3])
    steps = abs(np.diff(heights.astype(float), axis=0))
    steps = steps[:, np.isfinite(steps).all(axis=0)]
    if len(steps) < 2:
        return False
    if not steps.size:  # around an island, ground would not lie along the edge of the sea
        return bool(np.isnan(heights[1]).mean() > 0.5)
    is_long = steps.shape[1] >= _LONG_ROW  # which a coast or a cliff does not sway
    averages = (np.mean, np.median) if is_long else (np.mean,)
    return any(average(steps[0]) > times * average(steps[1]) for average in averages)


def _ground(values: Floats) -> Floats:
    return np.where(np.isin(values, USUAL_NO_DATA), np.nan, as_heights(values))
