"""A table whose rows are the x, y and z of points on a grid."""

from pathlib import Path

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from .axes import Axis, axis_of, unwrapped
from .columns import named_columns, point_columns, with_names
from .delimited import Table
from .request import Request

_MOST_POINT_COLUMNS = 8
_MOST_CELLS_A_POINT = 100


def holds_points(table: Table, path: Path, request: Request) -> bool:
    if request.table != "AUTO":
        return request.table == "POINTS"
    rows, columns = table.values.shape
    if any(request.point_columns) or named_columns(table.names)[0] is not None:
        return True
    if columns < 3:
        return False
    if columns <= _MOST_POINT_COLUMNS and (path.suffix.lower() == ".xyz" or rows > 10 * columns):
        return True
    x, y = (table.values[:, column] for column in point_columns(table)[:2])
    width, height = len(np.unique(x)), len(np.unique(y))
    is_full_grid = len(np.unique(x + 1j * y)) == rows > 0.75 * width * height
    return min(width, height) > 1 and is_full_grid and rows > columns


def from_points(table: Table, request: Request) -> Elevation:
    columns = point_columns(table, request.point_columns)
    x, y, z = (table.values[:, column] for column in columns)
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
    is_settled = request.point_columns[2] or named_columns(table.names)[2] == columns[2]
    has_choice = table.values.shape[1] > 3 and not is_settled
    source = repr(z_name) if z_name else f"in column {table.places[columns[2]] + 1}"
    notes = (f"Assumed that the heights are {source}",) if has_choice else ()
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
