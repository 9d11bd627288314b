"""Height-map images: brightness, or heights encoded in the three colors of a map tile."""

import numpy as np

from ...core.arrays import Array, Floats, Ints
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import METRES

_CHANNELS = "red", "green", "blue"
_TILES = {  # name, metres in one step of the 24-bit number, metres at 0
    "TERRAIN_RGB": ("Mapbox Terrain-RGB tile", 0.1, -10000),
    "TERRARIUM": ("Terrarium tile", 1 / 256, -32768),
}


def from_pixels(rgba: Floats, encoding: str) -> Elevation:
    """From (rows, columns, 4) samples, or (rows, columns, 1) greys, bottom row first."""
    rgba = rgba[::-1]
    some_rows = rgba[:: 1 + len(rgba) // 64]
    with np.errstate(invalid="ignore", over="ignore"):
        is_colored = bool((abs(some_rows[..., 1:3] - some_rows[..., :1]) > 0.1).any())
    if encoding in _TILES:
        return _from_tile(np.broadcast_to(rgba, (*rgba.shape[:2], 4)), encoding)
    if encoding == "GRAY" or not is_colored:
        return _from_channel(rgba, 0)
    if (encoding := _guess_encoding(some_rows)) in _TILES:
        return _from_tile(rgba, encoding).noting("Recognised the encoding from the colors")
    channel = next((c for c in range(3) if (rgba[..., c] != rgba[0, 0, c]).any()), 0)
    warning = f"The image is colored. Its {_CHANNELS[channel]} channel was taken as the height"
    return _from_channel(rgba, channel).warning(warning)


def _from_channel(rgba: Floats, channel: int) -> Elevation:
    heights = as_heights(rgba[..., channel])
    if rgba.shape[2] == 4:
        cut_out_transparency(heights, rgba[..., 3])
    return Elevation(heights, "Image", is_brightness=True)


def cut_out_transparency(heights: Floats, alpha: Array) -> None:
    """Unless the heights vary under it: alpha then holds some other map."""
    if alpha.min() <= 0 < alpha.max():
        hidden = heights[is_clear := alpha <= 0]
        if (hidden == hidden[0]).all():
            heights[is_clear] = np.nan


def _from_tile(rgba: Floats, encoding: str) -> Elevation:
    name, step, lowest = _TILES[encoding]
    codes = _codes(rgba)
    heights = as_heights(np.where(codes, codes * step + lowest, np.nan))
    return Elevation(heights, name, height_unit=METRES)


def _codes(rgba: Floats) -> Ints:
    """Each pixel as one 24-bit number, with red highest. 0, for no-data, if it is transparent."""
    red, green, blue = (
        (np.nan_to_num(rgba[..., channel]).clip(0, 1) * 255 + 0.5).astype(np.int32)
        for channel in range(3)
    )
    return (red << 16 | green << 8 | blue) * (rgba[..., 3] > 0)


def _guess_encoding(rgba: Floats) -> str:
    """A tile's colors are the digits of a number, and its red stays within Earth's heights."""
    codes = _codes(rgba)
    codes = codes[codes > 0]
    steps = np.nan_to_num(rgba[..., :3]).clip(0, 1) * 255
    if not codes.size or abs(steps - np.rint(steps)).max() > 0.01:  # a tile is made of bytes
        return "GRAY"
    red, green, blue = codes >> 16, codes >> 8 & 255, codes & 255
    low, high = np.percentile(red, (1, 99), method="nearest")
    is_number = _carries(red, green) if red.min() < red.max() else _carries(green, blue)
    red_change, green_change, blue_change = (
        abs(np.diff(c)).sum(dtype=np.int64) for c in (red, green, blue)
    )
    is_last_digit = is_number or blue_change > 64 * len(blue)  # on steep ground it is noise
    if 1 <= high <= 2 or (high == 0 and green.min() > 0 and is_last_digit):
        return "TERRAIN_RGB"
    is_mostly_green = green_change >= 8 * red_change
    if low >= 80 and high <= 164 and (is_number or is_mostly_green):
        return "TERRARIUM"
    if is_number:
        raise GridformError("its colors encode heights in an unknown way. Choose an Encoding")
    return "GRAY"


def _carries(upper: Ints, lower: Ints) -> bool:
    """Whether `lower` falls far back wherever `upper` goes up, as a digit does."""
    direction = np.sign(np.diff(upper))
    fall = -(direction * np.diff(lower)).sum(dtype=np.int64)
    return bool(fall > 32 * np.count_nonzero(direction))
