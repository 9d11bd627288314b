"""Text grids with a header: ESRI, GRASS, GeoClaw and Surfer.

GDAL knows nothing of GeoClaw, and takes a mistyped height for zero.
"""

import contextlib
import math
import re
from pathlib import Path
from typing import TextIO

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import DEGREES
from ..text import open_text
from .cells import BLOCK_CHARACTERS, cell_value, ungrouped
from .request import Request

_KEY = (
    "n?cols|n?rows|[xy](?:llcorner|llcenter|llcentre|lower)|cellsize|dx|dy|west|east|south|north"
    "|nodata_value|nodata|null|multiplier|type|byteorder"
)
_SYNONYMS = {"cols": "ncols", "rows": "nrows", "null": "nodata_value", "nodata": "nodata_value"}
_ANGLE = re.compile(r"\d+(:\d+(\.\d*)?){0,2}[nsew]")  # GRASS's 44:30:15N
_SEPARATOR = re.compile(r"^ *ncols[ \d]*([,;])", re.MULTILINE)  # a spreadsheet saved it


def read_grid(path: Path, request: Request) -> Elevation | None:
    """None if the file has no such header."""
    with open_text(path) as file:
        start = file.read(4096).lower()
        separator = found[1] if (found := _SEPARATOR.search(start)) else " "
        is_surfer = bool(re.match(r"dsaa\s*\n", start))
        fields, line_count = (
            _surfer_header(start) if is_surfer else _header(start.replace(separator, " "))
        )
        if not {"ncols", "nrows"} & set(fields):
            return None
        sides = ("west", "east", "south", "north") if "north" in fields else ()
        if missing := [key for key in ("ncols", "nrows", *sides) if key not in fields]:
            raise GridformError(f"the header has no {missing[0]}")
        if not (fields["ncols"].is_integer() and fields["nrows"].is_integer()):
            raise GridformError("the header gives {nrows:g} rows of {ncols:g}".format(**fields))
        columns, rows = int(fields["ncols"]), int(fields["nrows"])
        request.check_size(columns, rows)
        file.seek(0)
        heights = _heights(file, line_count, separator, fields, request)
    if sides:
        west, east, south, north = map(fields.__getitem__, sides)
        fields |= {"dx": (east - west) / columns, "dy": (north - south) / rows}
        fields |= {"xllcorner": west, "yllcorner": south}
    name = "Surfer grid" if is_surfer else "GRASS grid" if sides else "ESRI grid"
    heights = heights[::-1] if is_surfer else heights
    if (dx := fields.get("dx", fields.get("cellsize"))) is None:
        return Elevation(heights, name)
    dy = fields.get("dy", dx)
    x = fields.get("xllcenter", fields.get("xllcorner", 0) + dx / 2)
    y = fields.get("yllcenter", fields.get("yllcorner", 0) + dy / 2)
    unit = DEGREES if re.search(rf"north: *{_ANGLE.pattern}", start) else None
    return Elevation(heights, name, (dx, dy), (x, y + (rows - 1) * dy), unit)


def _header(text: str) -> tuple[dict[str, float], int]:
    """Its numbers, and how many lines it takes."""
    fields, line_count = {}, 0
    text = re.sub(rf"(?m)^[ \t]*([-+.\d].*?)[ \t]+({_KEY})[ \t]*$", r"\2 \1", text)  # GeoClaw's
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.fullmatch(rf"\s*({_KEY})[\s:=]+(\S+)(\s+[\d.]\S*)?\s*(#.*)?", line):
            key, line_count = re.sub("llcentre|lower", "llcenter", found[1]), number
            if key not in ("type", "byteorder"):
                fields[_SYNONYMS.get(key, key)] = _number(found[2], number)
            if key == "cellsize" and found[3]:
                fields["dy"] = _number(found[3], number)
    return fields, line_count


def _surfer_header(text: str) -> tuple[dict[str, float], int]:
    lines = enumerate(text.split("\n")[1:5], 2)
    if len(numbers := [cell_value(word, n) for n, line in lines for word in line.split()]) != 8:
        raise GridformError(f"expected 8 numbers in a Surfer header, found {len(numbers)}")
    columns, rows, west, east, south, north = numbers[:6]
    cell = {"dx": (east - west) / max(columns - 1, 1), "dy": (north - south) / max(rows - 1, 1)}
    return {"ncols": columns, "nrows": rows, "xllcenter": west, "yllcenter": south, **cell}, 5


def _number(word: str, line_number: int) -> float:
    if not _ANGLE.fullmatch(word):
        return cell_value(word, line_number)
    degrees = sum(float(part) / 60**place for place, part in enumerate(word[:-1].split(":")))
    return -degrees if word[-1] in "sw" else degrees


def _heights(
    file: TextIO, line_count: int, separator: str, fields: dict[str, float], request: Request
) -> Floats:
    """Line breaks mean nothing here, since rows may be wrapped."""
    for _ in range(line_count):
        file.readline()
    columns, rows, blocks = int(fields["ncols"]), int(fields["nrows"]), [np.empty(0, np.float32)]
    while block := file.read(BLOCK_CHARACTERS) + file.readline():
        block = block.replace(separator, " ").replace("\x1a", " ")  # DOS ends a file with that
        values = _parse(ungrouped(block, request.decimal_mark, separator), line_count + 1)
        blocks += [as_heights(values, fields.get("nodata_value", math.nan))] if len(values) else []
        line_count += block.count("\n")
        request.progress(min(sum(map(len, blocks)) / (columns * rows), 1))
    if len(heights := np.concatenate(blocks)) != columns * rows:
        raise GridformError(
            f"{'cut off: ' * (len(heights) < columns * rows)}expected {columns * rows:,} heights "
            f"({columns:,} × {rows:,}), found {len(heights):,}"
        )
    heights *= fields.get("multiplier", 1)
    return heights.reshape(rows, columns)


def _parse(block: str, line_number: int) -> Floats:
    if row := block.replace("\n", " ").replace(",", ".").replace("*", "nan").strip():
        with contextlib.suppress(ValueError):
            return np.loadtxt([row], comments=None, ndmin=1)
    lines = enumerate(block.split("\n"), line_number)
    return np.array(
        [cell_value(cell, n) for n, line in lines for cell in line.split("#")[0].split()]
    )
