"""Tables with no grid header: a list of x, y, z points on a grid, or a matrix of heights."""

import dataclasses
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.elevation import Elevation, as_heights
from ...core.errors import GridformError
from ...core.units import DEGREES, Unit
from ..text import read_text
from .delimited import Table, read_delimited
from .projections import unit_named, with_projection
from .request import Request

MAX_BYTES = 2**30
"""Only reading all of a table tells how many samples it has."""

_COLUMN_NAMES = (
    "x|lon|long|lng|longitude|east|easting",
    "y|lat|latitude|north|northing",
    "z|h|elev|elevation|height|alt|altitude|dem|dtm|dsm",
)
_IDENTIFIER = re.compile(r"(.*_|f|o|object|point)?id|index")
_INDEX_NAMES = ("", "index", "id", "row", "y", "unnamed: 0")
_WORD_BREAK = re.compile(r"[\s_(\[]")
_MOST_POINT_COLUMNS = 8
_MOST_CELLS_A_POINT = 100
_NOT_A_GRID = "the points do not lie on a regular grid"


class _Axis(NamedTuple):
    start: float
    spacing: float
    count: int  # type: ignore[assignment]
    indices: Ints
    """Of each point."""


def read_table(path: Path, request: Request) -> Elevation:
    if path.stat().st_size > MAX_BYTES:
        raise GridformError(
            f"a table with no grid header is limited to {MAX_BYTES >> 20:,} MB. "
            "Convert it to GeoTIFF"
        )
    table = read_delimited(read_text(path), request.progress)
    if request.table == "POINTS" or (request.table == "AUTO" and _holds_points(table, path)):
        elevation = _from_points(table, request)
    else:
        elevation = _from_matrix(table, request)
    return with_projection(elevation, path) if elevation.cell else elevation


def _holds_points(table: Table, path: Path) -> bool:
    rows, columns = table.values.shape
    if _named_columns(table.names)[0] is not None:
        return True
    if columns < 3:
        return False
    if columns <= _MOST_POINT_COLUMNS and (path.suffix.lower() == ".xyz" or rows > 10 * columns):
        return True
    x, y = (table.values[:, column] for column in _point_columns(table)[:2])
    width, height = len(np.unique(x)), len(np.unique(y))
    is_full_grid = len(np.unique(x + 1j * y)) == rows > 0.75 * width * height
    return min(width, height) > 1 and is_full_grid and rows > columns


def _named_columns(names: list[str]) -> list[int | None]:
    """Where x, y and z are, from names such as "Lat", "x_m" or "Elevation (ft)"."""
    words = [_WORD_BREAK.split(name.lstrip("/#").removeprefix("point_"))[0] for name in names]
    found = [
        next((column for column, word in enumerate(words) if re.fullmatch(pattern, word)), None)
        for pattern in _COLUMN_NAMES
    ]
    # A title may hold one such word, and a spreadsheet's letters run on through x, y and z.
    return [None] * 3 if None in found[:2] or "w" in words else found


def _point_columns(table: Table) -> list[int]:
    """Where x, y and z are: as they are named, or else the first three that are not an index."""
    named, values = _named_columns(table.names), table.values
    free = [
        c for c in range(values.shape[1]) if c not in named and not np.isnan(values[:, c]).all()
    ]
    labels = [c for c in free[:-1] if _counts(values[:, c])]
    labels += [c for c, name in enumerate(table.names) if _IDENTIFIER.fullmatch(name)]
    if len(others := [c for c in free if c not in labels]) >= named.count(None):
        free = others
    if len(free) < named.count(None):
        raise GridformError("a list of points needs three columns: x, y and z")
    return [free.pop(0) if column is None else column for column in named]


def _from_points(table: Table, request: Request) -> Elevation:
    columns = _point_columns(table)
    x, y, z = (table.values[:, column] for column in columns)
    if table.stated_rows > len(z) and request.table == "AUTO":
        raise GridformError(f"cut off: expected {table.stated_rows:,} points, found {len(z):,}")
    across, up = _axis(x), _axis(y)
    if not (across and up) or across.count * up.count > _MOST_CELLS_A_POINT * len(z):
        raise GridformError(f"{_NOT_A_GRID}. If the rows are not points, set Table to Matrix")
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
    unit = DEGREES if y_name.startswith("lat") and abs(y).max() <= 90 else _unit_in(y_name)
    has_choice = table.values.shape[1] > 3 and _named_columns(table.names)[2] is None
    return Elevation(
        heights,
        "XYZ points",
        (across.spacing, up.spacing),
        (across.start, north),
        unit,
        _unit_in(z_name),
        notes=(f"Assumed that the heights are {z_name!r}",) if has_choice and z_name else (),
    )


def _unit_in(column_name: str) -> Unit | None:
    return unit_named(_WORD_BREAK.split(column_name)[-1])


def _axis(coordinates: Floats) -> _Axis | None:
    """The evenly spaced lines that these lie on, allowing for rounding and for missing lines."""
    lines = np.unique(coordinates)
    if len(lines) < 2 or not (abs(lines) < 1e15).all():
        return None
    gaps, span = np.diff(lines), lines[-1] - lines[0]
    real_gaps = gaps[gaps > min(span * 1e-6, gaps.max() / 2)]
    steps = np.rint(gaps / np.mean(real_gaps[real_gaps < 1.6 * real_gaps.min()])).sum()
    places = (coordinates - lines[0]) * (steps / span)
    indices = np.rint(places)
    if abs(places - indices).max() > 0.25:
        return None
    return _Axis(float(lines[0]), float(span / steps), int(steps) + 1, indices.astype(np.intp))


def _stops_short(across: _Axis, up: _Axis) -> bool:
    """Whether every line of points is whole but the last one in the file."""
    missing = across.count * up.count - len(across.indices)
    return missing > 1 and any(
        np.count_nonzero(lines.indices == lines.indices[-1]) + missing == along.count
        and (lines.indices[missing - along.count :] == lines.indices[-1]).all()
        and np.ptp(along.indices[missing - along.count :]) == along.count - missing - 1
        for lines, along in ((up, across), (across, up))
    )


def _from_matrix(table: Table, request: Request) -> Elevation:
    values = table.values
    top, left = _margins(table) if request.table == "AUTO" else (False, False)
    heights = values[int(top) :, int(left) :]
    request.check_size(*heights.shape[::-1])
    skipped = ["a header row"] * top + ["an index column"] * left
    elevation = Elevation(
        as_heights(heights),
        "Table of heights",
        notes=(f"Assumed {' and '.join(skipped)}",) if skipped else (),
        warnings=(f"Empty rows skipped: {table.empty_rows:,}",) if table.empty_rows else (),
    )
    x, y = values[0, 1:], values[1:, 0]
    if top and left and not (_counts(x) and _counts(y)) and _is_even(x) and _is_even(y):
        return _placed(elevation, x, y)
    return elevation


def _margins(table: Table) -> tuple[bool, bool]:
    """Whether the first row, and whether the first column, are labels and not heights."""
    values = table.values
    if min(values.shape) < 3:
        return False, False
    if table.names:
        is_named = table.names[0] in _INDEX_NAMES and _is_even(values[:, 0])
        return False, is_named or _is_index(values.T)
    has_axes = _is_even(values[0, 1:]) and _is_even(values[1:, 0])
    if has_axes and (np.isnan(values[0, 0]) or (_stands_apart(values) and _stands_apart(values.T))):
        return True, True
    top = _is_index(values)
    return top, _is_index(values[int(top) :].T)


def _placed(elevation: Elevation, x: Floats, y: Floats) -> Elevation:
    """With the header row and the index column as coordinates."""
    return dataclasses.replace(
        elevation,
        heights=elevation.heights[:: 1 if y[0] > y[-1] else -1, :: 1 if x[0] < x[-1] else -1],
        cell=(float(np.ptp(x)) / (len(x) - 1), float(np.ptp(y)) / (len(y) - 1)),
        north_west=(float(x.min()), float(y.max())),
        notes=("Assumed that the first row is x and the first column is y",),
    )


def _is_even(line: Floats) -> bool:
    axis = _axis(line)
    return bool(axis and axis.count == len(line) and (abs(np.diff(axis.indices)) == 1).all())


def _counts(line: Floats) -> bool:
    return line[0] in (0, 1) and bool((line == line[0] + np.arange(len(line))).all())


def _is_index(rows: Floats) -> bool:
    return _counts(rows[0]) and _stands_apart(rows)


def _stands_apart(rows: Floats) -> bool:
    """Whether the second row is much further from the first than from the third."""
    steps = np.nan_to_num(abs(np.diff(as_heights(rows[:3]), axis=0))).sum(axis=1, dtype=float)
    return len(steps) == 2 and bool(steps[0] > 3 * steps[1])
