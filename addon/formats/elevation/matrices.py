"""A table whose cells are heights, perhaps with a row and a column that label them."""

import dataclasses
import re

import numpy as np

from ...core.arrays import Floats
from ...core.elevation import USUAL_NO_DATA, Elevation, as_heights
from .axes import counts, is_even
from .columns import Y_NAMES, words_of
from .delimited import Table
from .request import Request

_INDEX_NAMES = ("", "index", "id", "row", "unnamed: 0")
_LONG_ROW, _LONG_COUNT = 16, 8


def from_matrix(table: Table, request: Request) -> Elevation:
    table = _with_empty_sea(table)
    values = table.values
    gaps = sum(0 < above < len(values) for above in table.empty_rows)
    top, left = margins(table, request)
    heights = values[int(top) :, int(left) :]
    request.check_size(*heights.shape[::-1])
    skipped = ["a header row"] * top + ["an index column"] * left
    elevation = Elevation(
        as_heights(heights),
        "Table of heights",
        notes=(f"Assumed {' and '.join(skipped)}",) if skipped else (),
        warnings=(f"Empty rows skipped: {gaps:,}",) if gaps else (),
    )
    x, y = values[0, int(left) :], values[int(top) :, 0]
    if top and left and not (counts(x) and counts(y)) and is_even(x) and is_even(y):
        return _placed(elevation, x, y)
    is_index = bool(table.names) and table.names[0] in _INDEX_NAMES
    if left and not is_index and y[0] < y[1] != y[0] + 1:
        note = "Assumed that the first column is y, so the first row is south"
        return dataclasses.replace(elevation, heights=elevation.heights[::-1], notes=(note,))
    return elevation


def _with_empty_sea(table: Table) -> Table:
    """Empty rows and an empty last column are no-data if those beside them are mostly empty too."""
    if not (table.empty_rows or table.has_empty_end):
        return table
    is_empty, rows = np.isnan(table.values), np.array(table.empty_rows, int)
    is_framed = table.has_empty_end and is_empty[:, 0].all()
    is_coast = np.pad(is_empty.mean(axis=1) > 0.5, 1)
    is_sea = is_coast[rows] | is_coast[rows + 1] | is_framed
    values = np.insert(table.values, rows[is_sea], np.nan, axis=0)
    if table.has_empty_end and (is_framed or is_empty[:, -1].mean() > 0.5):
        values = np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan)
    moved = rows + np.cumsum(is_sea)
    return table._replace(values=values, empty_rows=moved[~is_sea].tolist())


def margins(table: Table, request: Request) -> tuple[bool, bool]:
    """Whether the first row, and whether the first column, are labels and not heights."""
    values = table.values
    if request.table != "AUTO" or min(values.shape) < 3:
        return False, False
    if table.names:
        name = table.names[0]
        is_named = name in _INDEX_NAMES or re.fullmatch(Y_NAMES, words_of(name)[0])
        return False, is_even(values[:, 0]) if is_named else _starts_with_labels(values.T)
    if is_even(values[0, 1:]) and is_even(values[1:, 0]):
        sides = values[:, 1:], values.T[:, 1:]
        if np.isnan(values[0, 0]) or all(_stands_apart(side, 3) for side in sides):
            return True, True
    top = _starts_with_labels(values)
    return top, _starts_with_labels(values[int(top) :].T)


def _placed(elevation: Elevation, x: Floats, y: Floats) -> Elevation:
    """With the header row and the index column as coordinates."""
    note = "Assumed that the first row is x and the first column is y"
    return dataclasses.replace(
        elevation,
        heights=elevation.heights[:: 1 if y[0] > y[-1] else -1, :: 1 if x[0] < x[-1] else -1],
        cell=(float(np.ptp(x)) / (len(x) - 1), float(np.ptp(y)) / (len(y) - 1)),
        north_west=(float(x.min()), float(y.max())),
        notes=(note if y[0] > y[-1] else f"{note}, so the first row is south",),
    )


def _starts_with_labels(rows: Floats) -> bool:
    """Ground may be evenly spaced too, but then its next row lies close by."""
    first, second = rows[:2]
    if counts(first):
        is_bordered = len(first) >= _LONG_COUNT and not np.ptp(second)
        return is_bordered or bool(np.isnan(_ground(second)).all()) or _stands_apart(rows, 3)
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
        return bool(np.isnan(heights[1:]).mean() > 0.75)
    is_long = steps.shape[1] >= _LONG_ROW  # which a coast or a cliff does not sway
    averages = (np.mean, np.median) if is_long else (np.mean,)
    return any(average(steps[0]) > times * average(steps[1]) for average in averages)


def _ground(values: Floats) -> Floats:
    return np.where(np.isin(values, USUAL_NO_DATA), np.nan, as_heights(values))
