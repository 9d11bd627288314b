"""SRTM .hgt tiles: nothing but samples, so the length gives the size."""

import math
import re
from pathlib import Path

import numpy as np

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import DEGREES, METRES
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
