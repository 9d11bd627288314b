"""Height-map images: brightness, or heights encoded in the three colours of a map tile."""

from pathlib import Path

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.elevation import Elevation, as_heights
from ...core.errors import GridformError
from ...core.units import METRES
from .image_headers import image_size
from .request import Request

_TILES = {  # name, metres in one step of the 24-bit number, metres at 0
    "TERRAIN_RGB": ("Mapbox Terrain-RGB tile", 0.1, -10000),
    "TERRARIUM": ("Terrarium tile", 1 / 256, -32768),
}


def read_picture(path: Path, request: Request) -> Elevation:
    if size := image_size(path.read_bytes()):
        request.check_size(*size)
    return from_pixels(request.decode(path), request.encoding)


def from_pixels(rgba: Floats, encoding: str) -> Elevation:
    """From (rows, columns, 4) samples, bottom row first."""
    rgba = rgba[::-1]
    some_rows = rgba[:: 1 + len(rgba) // 64]
    with np.errstate(invalid="ignore", over="ignore"):
        is_colored = bool((abs(some_rows[..., 1:3] - some_rows[..., :1]) > 0.1).any())
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    if encoding == "AUTO" and is_colored:
        encoding = _guess_encoding(some_rows)
        if encoding == "GRAY":
            warnings = ("The image is coloured. Its red channel was taken as the height",)
        else:
            notes = ("Recognised the encoding from the colours",)
    if encoding not in _TILES:
        return Elevation(as_heights(rgba[..., 0]), "Image", is_brightness=True, warnings=warnings)
    name, step, lowest = _TILES[encoding]
    codes = _codes(rgba)
    heights = as_heights(np.where(codes, codes * step + lowest, np.nan))
    return Elevation(heights, name, height_unit=METRES, notes=notes)


def _codes(rgba: Floats) -> Ints:
    """Each pixel as one 24-bit number, with red highest. 0, for no-data, if it is transparent."""
    red, green, blue = (
        (np.nan_to_num(rgba[..., channel]).clip(0, 1) * 255 + 0.5).astype(np.int32)
        for channel in range(3)
    )
    return (red << 16 | green << 8 | blue) * (rgba[..., 3] > 0)


def _guess_encoding(rgba: Floats) -> str:
    """A tile's colours are the digits of a number, and its red stays within Earth's heights."""
    codes = _codes(rgba)
    codes = codes[codes > 0]
    if not codes.size:
        return "GRAY"
    red, green, blue = codes >> 16, codes >> 8 & 255, codes & 255
    low, high = np.percentile(red, (1, 99), method="nearest")
    is_number = _carries(red, green) if red.min() < red.max() else _carries(green, blue)
    if 1 <= high <= 2:
        return "TERRAIN_RGB"
    is_mostly_green = abs(np.diff(green)).sum() >= 8 * abs(np.diff(red)).sum()
    if low >= 80 and high <= 164 and (is_number or is_mostly_green):
        return "TERRARIUM"
    if is_number:
        raise GridformError("its colours encode heights in an unknown way. Choose an Encoding")
    return "GRAY"


def _carries(upper: Ints, lower: Ints) -> bool:
    """Whether `lower` falls far back wherever `upper` goes up, as a digit does."""
    direction = np.sign(np.diff(upper))
    return bool(-(direction * np.diff(lower)).sum() > 32 * np.count_nonzero(direction))
