"""RAW height maps and SRTM tiles: nothing but samples, so the length gives the size."""

import math
import re
from pathlib import Path

import numpy as np

from ...core.arrays import Array
from ...core.errors import GridformError
from ...core.terrain.elevation import (
    DEEPEST_GROUND,
    HIGHEST_GROUND,
    USUAL_NO_DATA,
    Elevation,
    as_heights,
)
from ...core.terrain.units import DEGREES, METRES
from .request import Request

_TYPES = {"AUTO": "<u2", "UINT16": "<u2", "INT16": "<i2", "UINT8": "u1", "FLOAT32": "<f4"}
_TILE_NAME = re.compile(r"([NS])([0-8]\d|90)_?([EW])(0\d\d|1[0-7]\d|180)", re.IGNORECASE)
_TILE_SIDES = (1201, 3601)


def read_hgt(path: Path, request: Request) -> Elevation:
    """GDAL refuses a tile under any other name than its own, even "N44W072 (1).hgt"."""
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
    size, dtype = path.stat().st_size, np.dtype(_TYPES[request.sample_type])
    each, bits = dtype.itemsize, f"{8 * dtype.itemsize}-bit"
    columns = request.raw_width or math.isqrt((size - 1) // each) + 1
    rows = -(-size // (each * columns)) if request.raw_width else columns
    if size != each * columns * rows:
        raise GridformError(
            f"expected {each * columns * rows:,} bytes for {columns:,} × {rows:,} {bits} samples, "
            f"found {size:,}. If it is whole, set RAW Width or Sample Type"
        )
    request.check_size(columns, rows)
    little = np.fromfile(path, dtype).reshape(rows, columns)
    big, is_big = little.view(dtype.newbyteorder(">")), request.byte_order == "BIG"
    notes = [] if request.raw_width else ["Assumed a square"]
    notes += ["Assumed unsigned 16-bit samples"] * (request.sample_type == "AUTO")
    if request.byte_order == "AUTO" and each == 2:
        if request.sample_type == "AUTO" and any(map(_is_ground, map(little.view, ("<i2", ">i2")))):
            raise GridformError("its samples could be signed or unsigned. Set Sample Type")
        is_big = 2 * _roughness(big) < _roughness(little)
        notes.append(f"Assumed {'big' if is_big else 'little'}-endian samples")
    heights = as_heights(big if is_big else little)
    if is_brightness := dtype.kind == "u":
        heights /= np.iinfo(dtype).max
    return Elevation(heights, f"{bits} RAW", is_brightness=is_brightness, notes=tuple(notes))


def _is_ground(signed: Array) -> bool:
    """Whether all are heights on Earth or no-data, and some negative. White is -1, so not that."""
    if signed.max() >= HIGHEST_GROUND or signed.min() >= -1:
        return False
    return bool(np.isin(signed[signed < DEEPEST_GROUND], USUAL_NO_DATA).all())


def _roughness(samples: Array) -> float:
    """The sum of the steps along some of the rows, but for those into negative no-data."""
    rows = samples[:: 1 + len(samples) // 64].astype(float)
    return float(np.nansum(abs(np.diff(np.where(np.isin(rows, USUAL_NO_DATA), np.nan, rows)))))
