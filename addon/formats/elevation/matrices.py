"""A table whose cells are heights, perhaps with a row and a column that label them."""

import dataclasses

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from .axes import Axis, axis_of, counts, is_even, is_ordered, unwrapped
from .columns import side_axis, with_names
from .delimited import Table
from .margins import INDEX_NAMES, margins, stray_coordinate, without_outer_columns
from .request import Request

_MOST_ROWS = 100_000
_FROM_THE_SOUTH = "Assumed that the first column is y, so the first row is south"
_SIDEWAYS = (
    "The corner names x, so x runs down the side. If it runs along the top, name the corner y"
)


def from_matrix(table: Table, request: Request) -> Elevation:
    table = without_outer_columns(table, request)
    values, (top, left) = table.values, margins(table, request)
    heights, gaps, spare = _with_empty_sea(table, top, left)
    x, y = values[0, int(left) :], values[int(top) :, 0]
    side = _side(table, top, left)
    if is_sideways := side == "x":
        heights, x, y = heights.T, y, x
    request.check_size(*heights.shape[::-1])
    assumed = []
    if request.table == "AUTO" and not (top or table.names) and len(x) > 3 and is_even(x[1:]):
        assumed.append("the evenly spaced first row is heights")
    if heights.size > values[int(top) :, int(left) :].size:
        assumed.append("empty rows and columns are no-data")
    if spare:
        assumed.append("the empty rows above or below the heights are no part of the ground")
    elevation = Elevation(
        as_heights(heights),
        "Table of heights",
        notes=tuple(f"Assumed that {each}" for each in assumed),
        warnings=(f"Empty rows skipped: {gaps:,}",) if gaps else (),
    )
    if request.table == "AUTO" and (stray := stray_coordinate(elevation.heights)):
        elevation = elevation.warning(
            f"{stray:,.0f} was read as a height. If it is a coordinate, crop off its row or column"
        )
    if is_sideways and "\\" not in table.corner:
        elevation = elevation.warning(_SIDEWAYS)
    if top and left and is_ordered(x) and is_ordered(y):
        if side or not _are_numbered(x, y):
            coordinate = table.corner.partition("\\")[0] if side else ""
            return with_names(_placed(elevation, x, y, is_sideways), y, coordinate, table.measure)
    elif left and _starts_in_the_south(y, table.names):
        elevation = dataclasses.replace(elevation, heights=elevation.heights[::-1])
        return elevation.noting(*["Assumed a header row"] * top, _FROM_THE_SOUTH)
    labels = ["a header row"] * top + ["an index column"] * left
    return elevation.noting(f"Assumed {' and '.join(labels)}") if labels else elevation


def _starts_in_the_south(labels: Floats, names: list[str]) -> bool:
    """With no coordinates along the top, those at the side can only say which way is north."""
    side, step = side_axis(names[0]) if names else "", labels[1] - labels[0]
    are_row_numbers = 0 <= labels.min() <= labels.max() < _MOST_ROWS and not (labels % 1).any()
    is_index = are_row_numbers and (abs(step) == 1 or bool(names and names[0] in INDEX_NAMES))
    if side == "x" and not is_index:  # R calls an index X
        raise GridformError(
            "its first column is x, so the others need y above them as numbers. "
            "If it is an index, remove it"
        )
    return bool(step > 0) and (side == "y" or not is_index)


def _with_empty_sea(table: Table, top: bool, left: bool) -> tuple[Floats, int, int]:
    """The heights, and how many empty rows are left out between them, and above or below.

    Empty rows and an empty last column are no-data if those beside them are mostly empty too, or
    if they frame the table. Where the others have labels, one with no label is not.
    """
    heights = table.values[int(top) :, int(left) :]
    rows = np.array([above - top for above in table.empty_rows if above >= top], int)
    has_end = table.has_empty_end and not (top or table.names)
    if not (len(rows) or has_end):
        return heights, 0, 0
    is_empty, is_inner = np.isnan(heights), (rows > 0) & (rows < len(heights))
    is_framed = has_end and is_empty[:, 0].all()
    is_coast = np.pad(is_empty.mean(axis=1) > 0.5, 1)
    is_sea = is_coast[rows] | is_coast[rows + 1] | (is_framed & ~is_inner)
    is_sea &= not (left or table.places[0])
    heights = np.insert(heights, rows[is_sea], np.nan, axis=0)
    if has_end and (is_framed or is_empty[:, -1].mean() > 0.5):
        heights = np.pad(heights, ((0, 0), (0, 1)), constant_values=np.nan)
    gaps = int(np.count_nonzero(is_inner & ~is_sea))
    return heights, gaps, int(np.count_nonzero(~is_sea)) - gaps


def matrix_size(table: Table, request: Request, later_rows: int) -> tuple[int, int]:
    """(columns, rows) of the heights, if the file has so many more rows than `table`."""
    table = without_outer_columns(table, request)
    (top, left), (rows, columns) = margins(table, request), table.values.shape
    across, down = columns - left, rows - top + later_rows
    return (down, across) if _side(table, top, left) == "x" else (across, down)


def _side(table: Table, top: bool, left: bool) -> str:
    return side_axis(table.corner) if top and left else ""


def _are_numbered(x: Floats, y: Floats) -> bool:
    """Whether they only count the columns and rows, of which some may have been dropped."""
    return counts(x) and y[0] in (0, 1) and np.diff(y).min() == 1


def _placed(elevation: Elevation, x: Floats, y: Floats, is_sideways: bool) -> Elevation:
    """With the header row and the index column as coordinates. A missing line is no-data."""
    across, up = axis_of(unwrapped(x, y)), axis_of(y)
    if not (across and up and _is_nearly_whole(across) and _is_nearly_whole(up)):
        raise GridformError(
            "the coordinates in its first row and column are not evenly spaced. "
            "If they are heights, set Table to Matrix"
        )
    heights = np.full((up.count, across.count), np.nan, np.float32)
    heights[np.ix_(up.count - 1 - up.indices, across.indices)] = elevation.heights
    if missing := across.count - len(x) + up.count - len(y):
        elevation = elevation.warning(f"Rows and columns that its coordinates skip: {missing:,}")
    row, column = "yx" if is_sideways else "xy"
    note = f"Assumed that the first row is {row} and the first column is {column}"
    if y[0] < y[-1] and not is_sideways:
        note += ", so the first row is south"
    return dataclasses.replace(
        elevation.noting(note),
        heights=heights,
        cell=(across.spacing, up.spacing),
        north_west=(across.start, float(y.max())),
    )


def _is_nearly_whole(axis: Axis) -> bool:
    """Coarsely rounded or uneven coordinates fit a finer grid, of which much is missing."""
    return axis.count <= 1.1 * len(axis.indices) + 1
