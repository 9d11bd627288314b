"""SRTM .hgt tiles and 16-bit RAW files: nothing but samples, so the length gives the size."""

import math
import re
from pathlib import Path

import numpy as np

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import DEGREES, METRES
from .raw_types import as_likeliest_type
from .request import Request

_TILE_NAME = re.compile(r"([NS])([0-8]\d|90)_?([EW])(0\d\d|1[0-7]\d|180)", re.IGNORECASE)
_TILE_SIDES = (1201, 3601)
_RAW_TYPES = {
    "<u2": "little-endian",
    ">u2": "big-endian",
    "<i2": "signed little-endian",
    ">i2": "signed big-endian",
}


def read_hgt(path: Path, request: Request) -> Elevation:
    size = path.stat().st_size
    side = math.isqrt(size // 2)
    if size != 2 * side**2 or side < 2:
        usual = " or ".join(f"{2 * n * n:,} ({n} × {n})" for n in _TILE_SIDES)
        raise GridformError(f"expected {usual} bytes, found {size:,}")
    request.check_size(side, side)
    heights = as_heights(np.fromfile(path, ">i2").reshape(side, side), no_data=-32768)
    if not (name := _TILE_NAME.search(path.name)):
        warning = "Only a name such as N44W072.hgt says where a tile is, and so how wide"
        return Elevation(heights, "SRTM tile", height_unit=METRES, warnings=(warning,))
    south = int(name[2]) * (1 if name[1] in "Nn" else -1)
    west = int(name[4]) * (1 if name[3] in "Ee" else -1)
    cell = 1 / (side - 1)
    return Elevation(
        heights, "SRTM tile", (cell, cell), (west, south + 1), DEGREES, METRES, "EPSG:4326"
    )


def read_raw(path: Path, request: Request) -> Elevation:
    size = path.stat().st_size
    columns = request.raw_width or math.isqrt((size - 1) // 2) + 1
    rows = -(-size // (2 * columns)) if request.raw_width else columns
    if size != 2 * columns * rows:
        raise GridformError(
            f"expected {2 * columns * rows:,} bytes for {columns:,} × {rows:,} 16-bit samples, "
            f"found {size:,}. If it is whole and 16-bit, set RAW Width"
        )
    request.check_size(columns, rows)
    samples = np.fromfile(path, "<u2").reshape(rows, columns)
    notes = [] if request.raw_width else ["Assumed a square"]
    if request.byte_order == "AUTO":
        samples = as_likeliest_type(samples)
        notes.append(f"Assumed {_RAW_TYPES[samples.dtype.str]} samples")
    elif request.byte_order == "BIG":
        samples = samples.view(">u2")
    heights = as_heights(samples)
    if is_brightness := samples.dtype.kind == "u":
        heights /= 65535
    return Elevation(heights, "16-bit RAW", is_brightness=is_brightness, notes=tuple(notes))
