"""A table whose rows are the x, y and z of points on a grid."""

from pathlib import Path

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from .axes import Axis, axis_of, counts, unwrapped
from .columns import is_index, named_columns, with_names
from .delimited import Table
from .request import Request

_MOST_CELLS_A_POINT = 100


def holds_points(table: Table, path: Path, request: Request) -> bool:
    if request.table != "AUTO" or (request.header_row, request.label_column) != ("AUTO", "AUTO"):
        return request.table == "POINTS"
    if any(request.point_columns) or _names_axes(table) or path.suffix.lower() == ".xyz":
        return True
    (rows, width), columns = table.values.shape, _unlabelled(table)
    if len(columns) < 3 or rows <= width or table.corner:
        return False
    if width == 3:
        return True
    x, y = table.values[np.isfinite(table.values[:, columns[:2]]).all(axis=1)].T[columns[:2]]
    across, up = len(np.unique(x)), len(np.unique(y))
    return min(across, up) > 1 and len(np.unique(x + 1j * y)) > 0.75 * max(across * up, rows)


def point_columns(table: Table, request: Request) -> list[int]:
    """Where x, y and z are: as set, as named, or else the first that are left."""
    named = named_columns(table.names if _names_axes(table) else [])
    for number in request.point_columns:
        if number and number not in table.places:
            raise GridformError(f"it has no numbers in column {number:,}")
    chosen = [[table.places.index(number)] if number else [] for number in request.point_columns]
    found = [c or [n for n in ns if [n] not in chosen] for c, ns in zip(chosen, named, strict=True)]
    left = [column for column in _unlabelled(table) if not any(column in each for each in found)]
    if len(left) < found.count([]):
        raise GridformError("a list of points needs three columns of numbers: x, y and z")
    if len(options := found[2] or (left if named[0] and all(found[:2]) else [])) > 1:
        either = " or ".join(repr(table.names[column]) for column in options[:4])
        raise GridformError(f"the heights could be {either}. Set Columns")
    return [(each or [left.pop(0)])[0] for each in found]


def from_points(table: Table, request: Request) -> Elevation:
    columns = point_columns(table, request)
    x, y, z = (table.values[:, column] for column in columns)
    if table.corner and 0 in columns:
        raise GridformError(f"line {table.lines[0]:,}: {table.corner!r} is not a number")
    for name, coordinates in ("x", x), ("y", y):
        if (is_empty := np.isnan(coordinates)).any():
            raise GridformError(f"line {table.lines[is_empty.argmax()]:,}: the point has no {name}")
    if table.stated_rows > len(z) and request.table == "AUTO":
        raise GridformError(f"cut off: expected {table.stated_rows:,} points, found {len(z):,}")
    across, up = grid_lines(x, y, most_cells=_MOST_CELLS_A_POINT * len(z))
    request.check_size(across.count, up.count)
    heights = np.full((up.count, across.count), np.nan, np.float32)
    places, z = (up.count - 1 - up.indices) * across.count + across.indices, as_heights(z)
    heights.put(places, z)
    if (clashes := abs(heights.take(places) - z) > 0).any():
        point = clashes.argmax()
        raise GridformError(f"there are two heights at ({x[point]:.10g}, {y[point]:.10g})")
    if request.table == "AUTO" and _stops_short(across, up):
        raise GridformError(
            f"cut off: expected {heights.size:,} points ({across.count:,} × {up.count:,}), "
            f"found {len(z):,}. If the rest is no-data, set Table to Points"
        )
    north = up.start + up.spacing * (up.count - 1)
    _, y_name, z_name = (table.names[c] if table.names else "" for c in columns)
    is_named = _names_axes(table) and named_columns(table.names)[2]
    is_assumed = table.places[-1] > 3 and not (request.point_columns[2] or is_named)
    notes = (f"Assumed that the heights are in column {table.places[columns[2]]}",) * is_assumed
    cell = across.spacing, up.spacing
    elevation = Elevation(heights, "XYZ points", cell, (across.start, north), notes=notes)
    return with_names(elevation, y, y_name, z_name)


def grid_lines(x: Floats, y: Floats, *, most_cells: float) -> tuple[Axis, Axis]:
    across, up = axis_of(unwrapped(x, y)), axis_of(y)
    if not (across and up) or across.count * up.count > most_cells:
        raise GridformError(
            "the points do not lie on a regular grid. "
            "If the rows are not points, set Table to Matrix"
        )
    return across, up


def _stops_short(across: Axis, up: Axis) -> bool:
    """Whether every line of points is whole but the last one in the file."""
    missing = across.count * up.count - len(across.indices)
    return missing > 1 and any(
        np.count_nonzero(lines.indices == lines.indices[-1]) + missing == along.count
        and (lines.indices[missing - along.count :] == lines.indices[-1]).all()
        and np.ptp(along.indices[missing - along.count :]) == along.count - missing - 1
        for lines, along in ((up, across), (across, up))
    )


def _names_axes(table: Table) -> bool:
    """A matrix may be headed x_0, x_1 and so on, or by a spreadsheet's letters."""
    x, y, _ = named_columns(table.names)
    return bool(x and y) and len(x) <= 3 and "w" not in map(str.lower, table.names)


def _unlabelled(table: Table) -> list[int]:
    """The columns that neither count the rows nor are named as an index."""
    names = table.names or ["?"] * len(table.places)
    columns = [column for column, name in enumerate(names) if not is_index(name)]
    return columns[1:] if len(columns) > 3 and counts(table.values[:, columns[0]]) else columns
