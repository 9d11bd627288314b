"""A table whose cells are heights, perhaps with a row and a column that label them."""

import dataclasses

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from .axes import Axis, axis_of, counts, is_ordered, unwrapped
from .columns import is_index, named_columns, with_names
from .delimited import Table
from .request import Request

_FEWEST_LABELS = 5  # fewer are evenly spaced by chance


def from_matrix(table: Table, request: Request) -> Elevation:
    row, column = _margins(table, request)
    top, left = int(row != "HEIGHTS"), int(column != "HEIGHTS")
    heights, x, y = table.values[top:, left:], table.values[0, left:], table.values[top:, 0]
    request.check_size(*heights.shape[::-1])
    if table.corner and not (top or left or request.table == "MATRIX"):
        raise GridformError(f"line {table.lines[0]:,}: {table.corner!r} is not a number")
    elevation = Elevation(as_heights(heights), "Table of heights")
    if table.empty_lines and not left and np.isnan(heights).any():
        places = np.searchsorted(table.lines[top:], table.empty_lines)
        elevation = Elevation(np.insert(elevation.heights, places, np.nan, 0), elevation.format)
    elif table.empty_lines:
        elevation = elevation.warning(f"Empty rows skipped: {len(table.empty_lines):,}")
    for line, role in ("row", row), ("column", column):
        if role != "HEIGHTS":
            elevation = elevation.noting(f"Read the first {line} as {role.lower()}")
    if row == column == "COORDINATES":
        return _placed(elevation, x, y, table.corner)
    down = -1 if column == "COORDINATES" and y[0] < y[-1] else 1
    across = -1 if row == "COORDINATES" and unwrapped(x)[0] > unwrapped(x)[-1] else 1
    return dataclasses.replace(elevation, heights=elevation.heights[::down, ::across])


def matrix_size(table: Table, request: Request, later_rows: int) -> tuple[int, int]:
    """(columns, rows) of the heights, if the file has so many more rows than `table`."""
    top, left = (role != "HEIGHTS" for role in _margins(table, request))
    return table.values.shape[1] - left, len(table.values) + later_rows - top


def _margins(table: Table, request: Request) -> tuple[str, str]:
    """What the first row and the first column hold: as set, as named, or as they run."""
    values, row, column = table.values, "AUTO", "AUTO"
    x, y = values[0, 1:], values[1:, 0]
    if request.table == "MATRIX" or min(values.shape) < 2:
        row = column = "HEIGHTS"
    elif table.names:
        row = "HEIGHTS"
        if named_columns(table.names)[1] == [0]:
            column = "COORDINATES"
        elif is_index(table.names[0]):
            column = "LABELS"
        if column != "AUTO" and np.isnan(values[0, 0]):  # a second header, of numbers
            row = "UNKNOWN"
    elif any(named_columns([table.corner])[:2]):
        row = column = "COORDINATES"
    elif np.isnan(values[0, 0]) and counts(x) and counts(y):
        row = column = "LABELS"
    elif np.isnan(values[0, 0]) and all(len(line) > 2 and is_ordered(line) for line in (x, y)):
        row, column = ("LABELS" if counts(line) else "COORDINATES" for line in (x, y))
        column = column if row == column or counts(y) else "UNKNOWN"  # y, or a slice's index
    row = row if request.header_row == "AUTO" else request.header_row
    column = column if request.label_column == "AUTO" else request.label_column
    row = _role(values) if row == "AUTO" else row
    column = _role(values.T) if column == "AUTO" else column
    unknown = [("row", "Header Row")] * (row == "UNKNOWN")
    unknown += [("column", "Label Column")] * (column == "UNKNOWN")
    if unknown:
        lines, settings = map(" and ".join, zip(*unknown, strict=True))
        raise GridformError(
            f"its first {lines} could be heights, labels or coordinates. Set {settings}"
        )
    return row, column


def _role(rows: Floats) -> str:
    """Of the first row, leaving aside the corner."""
    first, second = rows[:2, 1:]
    if rows.shape[1] < _FEWEST_LABELS or not _is_even(first):
        return "HEIGHTS"
    if _is_even(second) or np.ptp(second - first) < abs(first[1] - first[0]):  # a plane or a cone
        return "HEIGHTS"
    return "LABELS" if counts(rows[0]) or counts(first) else "UNKNOWN"


def _is_even(line: Floats) -> bool:
    return bool(np.isfinite(line).all() and np.ptp(steps := np.diff(line)) < abs(steps[0]) / 20)


def _placed(elevation: Elevation, x: Floats, y: Floats, corner: str) -> Elevation:
    """The corner names what runs down the side. A line that the coordinates skip is no-data."""
    given = elevation.heights
    if named_columns([corner])[0]:
        given, x, y = given.T, y, x
        elevation = elevation.noting("The corner names x, so x runs down the side")
    across, up = _axis(unwrapped(x, y)), _axis(y)
    heights = np.full((up.count, across.count), np.nan, np.float32)
    heights[np.ix_(up.count - 1 - up.indices, across.indices)] = given
    if missing := across.count - len(x) + up.count - len(y):
        elevation = elevation.warning(f"Rows and columns that its coordinates skip: {missing:,}")
    cell, north_west = (across.spacing, up.spacing), (across.start, float(y.max()))
    placed = dataclasses.replace(elevation, heights=heights, cell=cell, north_west=north_west)
    return with_names(placed, y, corner)


def _axis(line: Floats) -> Axis:
    """Uneven coordinates may fit a finer grid, so only a tenth of its lines may be missing."""
    axis = axis_of(line)
    if axis and len(np.unique(axis.indices)) == len(line) >= (axis.count - 1) / 1.1:
        return axis
    raise GridformError(
        "the coordinates in its first row and column are not evenly spaced. "
        "If they are no coordinates, set Header Row and Label Column"
    )
