"""Text grids that give their size in a header: ESRI, GRASS, GeoClaw and Surfer."""

import contextlib
import math
import re
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from ...core.arrays import Array, Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import DEGREES
from ..text import as_number, not_a_number, open_text
from .cells import BLOCK_CHARACTERS, cell_value, cell_values
from .decimals import Decimals
from .request import Request
from .sidecars import with_sidecars

_SYNONYMS = {
    "cols": "ncols",
    "rows": "nrows",
    "null": "nodata_value",
    "nodata": "nodata_value",
    "xllcentre": "xllcenter",
    "yllcentre": "yllcenter",
    "xlower": "xllcenter",
    "ylower": "yllcenter",
}
_SIDES = ("west", "east", "south", "north")
_KEYS = {*_SYNONYMS, *_SYNONYMS.values(), *_SIDES, "xllcorner", "yllcorner", "cellsize", "dx", "dy"}
_KEYS |= {"multiplier"}
_MOST_HEADER_LINES = 60
_SEPARATOR = re.compile(r"^ *ncols[ \d]*([,;])", re.I | re.M)  # a spreadsheet saved it
_DEGREES_MINUTES_SECONDS = re.compile(r"([\d.]+)(?::([\d.]+))?(?::([\d.]+))?([NSEW])", re.I)


class _Header(NamedTuple):
    format: str
    columns: int
    rows: int
    cell: tuple[float, float] | None
    south_west: tuple[float, float]
    """The centre of that cell."""
    line_count: int
    no_data: float = math.nan
    multiplier: float = 1.0
    is_in_degrees: bool = False


def read_grid(path: Path, request: Request) -> Elevation | None:
    """None if the file has no such header."""
    with open_text(path) as file:
        start = file.read(4096)
        file.seek(0)
        is_surfer = bool(re.match(r"DSAA\s*\n", start))
        separator = found[1] if (found := _SEPARATOR.search(start)) else " "
        if not (header := _surfer_header(file) if is_surfer else _keyed_header(file, separator)):
            return None
        request.check_size(header.columns, header.rows)
        decimals = Decimals(request.decimal_mark, separator)
        heading = "\n".join(start.split("\n")[: header.line_count])
        decimals.ungrouped(heading.replace(separator, " "))  # "cellsize 0,5" shows the mark
        heights = _read_heights(file, header, separator, decimals, request)
        decimals.check()
    if header.multiplier != 1:
        heights = as_heights(heights.astype(float) * header.multiplier)
    west, south = header.south_west
    elevation = Elevation(
        heights[::-1] if is_surfer else heights,
        header.format,
        header.cell,
        (west, south + (header.rows - 1) * header.cell[1]) if header.cell else (0, 0),
        DEGREES if header.is_in_degrees else None,
    )
    return with_sidecars(elevation, path, has_no_data=not math.isnan(header.no_data))


def _surfer_header(file: TextIO) -> _Header:
    numbers = [n for line in range(5) for n in _numbers(file.readline(), line + 1)]
    if len(numbers) != 8:
        raise GridformError(f"expected 8 numbers in a Surfer header, found {len(numbers)}")
    columns, rows = _count(numbers[0], "columns"), _count(numbers[1], "rows")
    west, east, south, north = numbers[2:6]
    cell = (east - west) / max(columns - 1, 1), (north - south) / max(rows - 1, 1)
    return _Header("Surfer grid", columns, rows, cell, (west, south), line_count=5)


def _numbers(line: str, line_number: int) -> list[float]:
    return cell_values(line.replace("DSAA", "").split(), line_number)


def _keyed_header(file: TextIO, separator: str) -> _Header | None:
    """Leaves `file` at the first line of heights."""
    fields: dict[str, list[float]] = {}
    line_count, is_in_degrees = 0, False
    while line_count < _MOST_HEADER_LINES:
        position, line = file.tell(), file.readline().replace(separator, " ")
        words = re.sub(r"^\s*(\w*[a-zA-Z])\s*[:=]", r"\1 ", line[:200]).lower().split()
        if words and words[0] not in _KEYS and words[-1] in _KEYS and len(words) == 2:
            words.reverse()  # GeoClaw puts the value first
        if len(words) > 1 and words[0] in _KEYS and not words[0] == words[1] == "null":
            if angle := _DEGREES_MINUTES_SECONDS.fullmatch(words[1]):
                values, is_in_degrees = [_degrees(angle)], True
            else:
                values = [v for v in map(cell_value, words[1:3]) if v is not None]
            if values:
                fields[_SYNONYMS.get(words[0], words[0])] = values
            elif fields:
                raise not_a_number(words[1], line_count + 1)
        elif not line or (fields and words and cell_value(words[0]) is not None):
            file.seek(position)
            break
        elif fields and len(words) > 2 and None not in map(cell_value, words[1:-1]):
            raise not_a_number(words[0], line_count + 1)
        line_count += 1
    if not {"ncols", "nrows"} & set(fields):
        return None
    return _from_fields(fields, line_count)._replace(is_in_degrees=is_in_degrees)


def _degrees(angle: re.Match[str]) -> float:
    """From GRASS's 44:30:15N."""
    size = sum((as_number(angle[part + 1] or "") or 0) / 60**part for part in range(3))
    return -size if angle[4] in "sw" else size


def _from_fields(fields: dict[str, list[float]], line_count: int) -> _Header:
    first = {key: values[0] for key, values in fields.items()}
    is_grass = any(side in fields for side in _SIDES)
    for key in ("ncols", "nrows", *(_SIDES if is_grass else ())):
        if key not in fields:
            raise GridformError(f"the header has no {key}")
    columns, rows = _count(first["ncols"], "columns"), _count(first["nrows"], "rows")
    if is_grass:
        west, east, south, north = (first[side] for side in _SIDES)
        first |= {"xllcorner": west, "yllcorner": south}
        sizes = [(east - west) / columns, (north - south) / rows]
    else:
        sizes = fields.get("cellsize") or [first[key] for key in ("dx", "dy") if key in first]
    cell = (sizes[0], sizes[-1]) if sizes else None
    x, y = (
        first.get(f"{axis}llcenter", first.get(f"{axis}llcorner", 0) + size / 2)
        for axis, size in zip("xy", cell or (0, 0), strict=True)
    )
    name = "GRASS grid" if is_grass else "ESRI grid"
    no_data, multiplier = first.get("nodata_value", math.nan), first.get("multiplier", 1)
    return _Header(name, columns, rows, cell, (x, y), line_count, no_data, multiplier)


def _count(number: float, noun: str) -> int:
    if not (number >= 1 and number.is_integer()):
        raise GridformError(f"the header gives {number:g} {noun}")
    return int(number)


def _read_heights(
    file: TextIO, header: _Header, separator: str, decimals: Decimals, request: Request
) -> Floats:
    """Line breaks mean nothing here, since rows may be wrapped."""
    heights = np.empty(header.columns * header.rows, np.float32)
    found, line_number = 0, header.line_count + 1
    while block := file.read(BLOCK_CHARACTERS) + file.readline():
        if len(values := _parse(decimals.ungrouped(block.replace(separator, " ")), line_number)):
            if found + len(values) <= len(heights):
                heights[found : found + len(values)] = as_heights(values, header.no_data)
            found += len(values)
        line_number += block.count("\n")
        request.progress(found / len(heights))
    if found != len(heights):
        raise GridformError(
            f"{'cut off: ' if found < len(heights) else ''}expected {len(heights):,} heights "
            f"({header.columns:,} × {header.rows:,}), found {found:,}"
        )
    return heights.reshape(header.rows, header.columns)


def _parse(block: str, line_number: int) -> Array:
    block = block.replace("\x1a", " ")  # DOS programs end a file with it
    if block.isspace():
        return np.empty(0)
    row = block.replace("\n", " ").replace(",", ".").replace("*", "nan")
    with contextlib.suppress(ValueError):
        return np.loadtxt([row], comments=None, ndmin=1)
    lines = enumerate(block.split("\n"), line_number)
    return np.array([v for n, line in lines for v in cell_values(line.split("#")[0].split(), n)])
