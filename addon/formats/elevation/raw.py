"""RAW height maps: nothing but samples, so the length gives the size."""

import math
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
from .request import Request

_TYPES = {"AUTO": "<u2", "UINT16": "<u2", "INT16": "<i2", "UINT8": "u1", "FLOAT32": "<f4"}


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
