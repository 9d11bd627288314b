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
            f"found {size:,}. If it is not cut off or 8-bit, set RAW Width"
        )
    request.check_size(columns, rows)
    samples = np.fromfile(path, "<u2").reshape(rows, columns)
    notes = [] if request.raw_width else ["Assumed a square"]
    is_big = request.byte_order == "BIG"
    if request.byte_order == "AUTO":
        if _looks_8_bit(samples):
            raise GridformError("its samples appear to be 8-bit. If they are not, set Byte Order")
        is_big = 2 * _roughness(samples.view(">u2")) < _roughness(samples)
        notes.append(f"Assumed {'big' if is_big else 'little'}-endian samples")
    heights = as_heights(samples.view(">u2") if is_big else samples)
    heights /= 65535
    return Elevation(heights, "16-bit RAW", is_brightness=True, notes=tuple(notes))


def _looks_8_bit(samples: Array) -> bool:
    """Then its bytes are ground themselves: each is nearer the next than the one after that."""
    octets = samples.view(np.uint8)
    firsts, seconds = _some_rows(octets[:, ::2]), _some_rows(octets[:, 1::2])
    within, between = abs(firsts - seconds).sum(), abs(firsts[:, 1:] - seconds[:, :-1]).sum()
    apart = min(_roughness(firsts), _roughness(seconds))
    return bool(samples.size >= 256 and between / 2 < within < 0.9 * apart)


def _roughness(samples: Array) -> float:
    """Far greater with the bytes the wrong way round."""
    return float(abs(np.diff(_some_rows(samples))).sum())


def _some_rows(samples: Array) -> Array:
    return samples[:: 1 + len(samples) // 64].astype(np.int32)
