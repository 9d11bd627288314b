"""Tables with no grid header: a list of x, y, z points on a grid, or a matrix of heights."""

import dataclasses
from pathlib import Path

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from .coordinates import counts, gridded, is_index, is_ordered, named_columns, unwrapped
from .delimited import Table, read_delimited
from .request import Request

_MOST_CELLS_A_POINT = 100
_MOST_CELLS_A_HEIGHT = 1.26  # of a matrix: its uneven coordinates may fit a finer grid
_FEWEST_LABELS = 5  # fewer are evenly spaced by chance


def read_table(path: Path, request: Request) -> Elevation:
    table = read_delimited(path, request)
    return (_from_points if _holds_points(table, path, request) else _from_matrix)(table, request)


def _holds_points(table: Table, path: Path, request: Request) -> bool:
    if request.table != "AUTO" or (request.header_row, request.label_column) != ("AUTO", "AUTO"):
        return request.table == "POINTS"
    if any(request.point_columns) or _axes(table)[0] or path.suffix.lower() == ".xyz":
        return True
    (rows, width), columns = table.values.shape, _unlabelled(table)
    if len(columns) < 3 or rows <= width or table.corner:
        return False
    x, y = table.values[np.isfinite(table.values[:, columns[:2]]).all(axis=1)].T[columns[:2]]
    across, up = (0, 0) if width == 3 else (len(np.unique(x)), len(np.unique(y)))
    return width == 3 or (
        min(across, up) > 1 and len(np.unique(x + 1j * y)) > 0.75 * max(across * up, rows)
    )


def _axes(table: Table) -> list[list[int]]:
    """As named. A matrix may be headed x_0, x_1 and so on, or by a spreadsheet's letters."""
    x, y, z = named_columns(table.names)
    return (
        [x, y, z] if y and 0 < len(x) <= 3 and "w" not in map(str.lower, table.names) else [[]] * 3
    )


def _unlabelled(table: Table) -> list[int]:
    """The columns that neither count the rows nor are named as an index."""
    names = table.names or ["?"] * len(table.places)
    columns = [column for column, name in enumerate(names) if not is_index(name)]
    return columns[1:] if len(columns) > 3 and counts(table.values[:, columns[0]]) else columns


def _point_columns(table: Table, request: Request) -> list[int]:
    """Where x, y and z are: as set, as named, or else the first that are left."""
    if unknown := [n for n in request.point_columns if n and n not in table.places]:
        raise GridformError(f"it has no numbers in column {unknown[0]:,}")
    named = _axes(table)
    chosen = [[table.places.index(number)] if number else [] for number in request.point_columns]
    found = [c or [n for n in ns if [n] not in chosen] for c, ns in zip(chosen, named, strict=True)]
    left = [column for column in _unlabelled(table) if not any(column in each for each in found)]
    if len(left) < found.count([]):
        raise GridformError("a list of points needs three columns of numbers: x, y and z")
    if len(options := found[2] or (left if named[0] and all(found[:2]) else [])) > 1:
        either = " or ".join(repr(table.names[column]) for column in options[:4])
        raise GridformError(f"the heights could be {either}. Set Columns")
    return [(each or [left.pop(0)])[0] for each in found]


def _from_points(table: Table, request: Request) -> Elevation:
    columns, is_given = _point_columns(table, request), ~np.isnan(table.values).all(axis=1)
    points, is_checked = table.values.T[columns].compress(is_given, 1), request.table == "AUTO"
    if table.corner and 0 in columns:
        raise GridformError(f"line {table.lines[0]:,}: {table.corner!r} is not a number")
    for axis, row in np.argwhere(np.isnan(points[:2])):
        raise GridformError(f"line {table.lines[is_given][row]:,}: the point has no {'xy'[axis]}")
    _, y_name, z_name = (table.names[c] if table.names else "" for c in columns)
    if not (elevation := gridded(points, y_name, z_name, _MOST_CELLS_A_POINT, request)):
        raise GridformError(
            "the points do not lie on a regular grid. "
            "If the rows are not points, set Table to Matrix"
        )
    expected = max(table.stated_rows, elevation.heights.size * _stops_short(points, elevation))
    if is_checked and expected > points.shape[1]:
        raise GridformError(
            f"cut off: expected {expected:,} points, found {points.shape[1]:,}. "
            "If the rest is no-data, set Table to Points"
        )
    if table.places[-1] > 3 and not (request.point_columns[2] or _axes(table)[2]):
        return elevation.noting(
            f"Assumed that the heights are in column {table.places[columns[2]]}"
        )
    return elevation


def _stops_short(points: Floats, elevation: Elevation) -> bool:
    """Whether every line of points is whole but the last one in the file."""
    missing = elevation.heights.size - points.shape[1]
    return missing > 1 and any(
        np.count_nonzero(line == line[-1]) + missing == length
        and (line[missing - length :] == line[-1]).all()
        for line, length in zip(points, elevation.heights.shape, strict=False)
    )


def _from_matrix(table: Table, request: Request) -> Elevation:
    row, column = _margins(table, request)
    top, left = int(row != "HEIGHTS"), int(column != "HEIGHTS")
    if table.corner and not (top or left or request.table == "MATRIX"):
        raise GridformError(f"line {table.lines[0]:,}: {table.corner!r} is not a number")
    values = np.delete(table.values, table.blank_rows, 0)
    if not left and np.isnan(values[top:]).any():  # then blank rows are no-data too
        values = table.values
    skipped = len(table.values) - len(values)
    heights, x, y = values[top:, left:], values[0, left:], values[top:, 0]
    request.check_size(*heights.shape[::-1])
    roles = {"row": row, "column": column}.items()
    notes = [
        f"Read the first {line} as {role.lower()}" for line, role in roles if role != "HEIGHTS"
    ]
    if not row == column == "COORDINATES":
        down = -1 if column == "COORDINATES" and y[0] < y[-1] else 1
        across = -1 if row == "COORDINATES" and unwrapped(x)[0] > unwrapped(x)[-1] else 1
        warnings = (f"Empty rows skipped: {skipped:,}",) if skipped else ()
        heights = as_heights(heights[::down, ::across])
        return Elevation(heights, "Table of heights", notes=tuple(notes), warnings=warnings)
    if named_columns([table.corner])[0]:
        heights, x, y = heights.T, y, x
        notes.append("The corner names x, so x runs down the side")
    points = np.reshape([*np.meshgrid(unwrapped(x, y), y), heights], (3, -1))
    if not (elevation := gridded(points, table.corner, "", _MOST_CELLS_A_HEIGHT, request)):
        raise GridformError(
            "the coordinates in its first row and column are not evenly spaced. "
            "If they are no coordinates, set Header Row and Label Column"
        )
    if missing := sum(elevation.heights.shape) - sum(heights.shape):
        elevation = elevation.warning(f"Rows and columns that its coordinates skip: {missing:,}")
    return dataclasses.replace(elevation, format="Table of heights").noting(*notes)


def _margins(table: Table, request: Request) -> tuple[str, str]:
    """What the first row and the first column hold: as set, as named, or as they run."""
    values, row, column = (
        np.delete(table.values, table.blank_rows, 0),
        request.header_row,
        request.label_column,
    )
    found = _named_margins(table._replace(values=values), request)
    row = row if row != "AUTO" else found[0] or _role(values)
    column = column if column != "AUTO" else found[1] or _role(values.T)
    unknown = [("row", "Header Row")] * (row == "UNKNOWN")
    unknown += [("column", "Label Column")] * (column == "UNKNOWN")
    if unknown:
        lines, settings = map(" and ".join, zip(*unknown, strict=True))
        raise GridformError(
            f"its first {lines} could be heights, labels or coordinates. Set {settings}"
        )
    return row, column


def _named_margins(table: Table, request: Request) -> tuple[str, str]:
    """As the header or the corner shows. Empty where they do not."""
    values = table.values
    if request.table == "MATRIX" or min(values.shape) < 2:
        return "HEIGHTS", "HEIGHTS"
    x, y, has_corner = values[0, 1:], values[1:, 0], np.isnan(values[0, 0])
    if table.names:
        is_y = named_columns(table.names)[1] == [0]
        column = "COORDINATES" if is_y else "LABELS" if is_index(table.names[0]) else ""
        return "UNKNOWN" if column and has_corner else "HEIGHTS", column
    if any(named_columns([table.corner])[:2]):
        return "COORDINATES", "COORDINATES"
    if has_corner and counts(x) and counts(y):
        return "LABELS", "LABELS"
    if has_corner and all(
        len(a) > 2 and (is_ordered(a) or is_ordered(unwrapped(a))) for a in (x, y)
    ):
        row, column = ("LABELS" if counts(line) else "COORDINATES" for line in (x, y))
        return row, "UNKNOWN" if counts(x) else column  # y, or the index of a slice
    return "", ""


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
