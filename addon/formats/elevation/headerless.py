"""SRTM .hgt tiles and 16-bit RAW files: nothing but samples, so the length gives the size."""

import math
import re
from pathlib import Path

import numpy as np

from ...core.arrays import Array
from ...core.elevation import Elevation, as_heights
from ...core.errors import GridformError
from ...core.units import DEGREES, METRES
from .request import Request

_TILE_NAME = re.compile(r"([NS])([0-8]\d|90)_?([EW])(0\d\d|1[0-7]\d|180)", re.IGNORECASE)
_TILE_SIDES = (1201, 3601)
_RAW_TYPES = {
    "<u2": "little-endian",
    ">u2": "big-endian",
    "<i2": "signed little-endian",
    ">i2": "signed big-endian",
}
_ENOUGH_TO_JUDGE = 8  # columns, and as many rows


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
        samples = _as_likeliest_type(samples)
        notes.append(f"Assumed {_RAW_TYPES[samples.dtype.str]} samples")
    elif request.byte_order == "BIG":
        samples = samples.view(">u2")
    heights = as_heights(samples)
    if is_brightness := samples.dtype.kind == "u":
        heights /= 65535
    return Elevation(heights, "16-bit RAW", is_brightness=is_brightness, notes=tuple(notes))


def _as_likeliest_type(samples: Array) -> Array:
    """Ground is far rougher when read as any but its own type."""
    rows = samples[:: 1 + len(samples) // 64].copy()
    if min(rows.shape) >= _ENOUGH_TO_JUDGE and (bits := _other_size(rows)):
        raise GridformError(f"its samples appear to be {bits}-bit. If they are not, set Byte Order")
    best = rows
    for view in map(rows.view, _RAW_TYPES):
        # Black beside white, as in a mask, would be a smooth 0 and -1.
        if 2 * _roughness(view) < _roughness(best) and int(view.max()) - int(view.min()) > 1:
            best = view
    return samples.view(best.dtype)


def _other_size(rows: Array) -> int:
    """8 if its bytes are ground themselves, 32 if every second sample is noise, or else 0."""
    octets = rows.view(np.uint8).astype(np.int32)
    steps = abs(np.diff(octets))
    within, between = steps[:, ::2].mean(), steps[:, 1::2].mean()
    if between / 2 < within < 0.9 * min(_roughness(octets[:, ::2]), _roughness(octets[:, 1::2])):
        return 8
    views = rows, rows.view(">u2")
    halves = min(_roughness(view[:, first::2]) for view in views for first in (0, 1))
    return 32 if 20 * halves < min(map(_roughness, views)) else 0


def _roughness(rows: Array) -> float:
    """The mean step along the rows."""
    steps = abs(np.diff(rows.astype(np.int32)))
    return float(steps.sum() / max(steps.size, 1))
