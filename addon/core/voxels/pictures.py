"""A logo or a piece of pixel art as a stencil that keeps its colors."""

import math

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, blocks, by_cell, row_blocks
from ..errors import GridformError
from ..mesh.mesh_data import COLOR
from ..style.colormaps import srgb_to_linear
from .stencil import Stencil, check_area

_PLATE_COLOR = 0.8, 0.8, 0.8, 1.0  # that of an object with no material
_SAME_COLOR = 0.1  # leaves room for JPEG's noise
_MOST_SHADES = 8  # that pixel art has along its edge
_BAND_PIXELS = 2**18
_BLACK, _WHITE = 0.3, 0.8
_LEAST_EDGE = 0.1  # the share of an edge that a color needs, to be more than a shape touching it
_TWO_TONE = 0.8  # the share of black and white in a picture of those, whose smoothing is grey
_SAMPLES = 256  # along each side, to judge that


def picture_stencil(
    rgba: Floats,
    name: str,
    *,
    is_srgb: bool,
    resolution: int,
    remove_background: bool,
    invert: bool = False,
) -> Stencil:
    """From (rows, columns, 4) pixels, bottom row first: at most `resolution` on the longer side.

    `rgba` may be a gigabyte, so it is worked on a few rows at a time, and changed in place.
    """
    notes = []
    for rows in row_blocks(len(rgba), rgba[0].size):
        if not 0 <= rgba[rows].min() <= rgba[rows].max() <= 1:
            rgba[rows] = np.nan_to_num(rgba[rows].clip(0, 1))
    if (block := _block_size(rgba)) > 1:
        rgba = rgba[::block, ::block]
        notes.append(f"Each block of {block} × {block} equal pixels is one voxel")
    ink = rgba[..., 3] >= 0.5
    if not ink.any():
        raise GridformError(f"{name} is empty: all of it is transparent")
    if not ink.all():
        if invert:  # a transparent pixel's color is any that its program left there
            np.copyto(rgba[..., :3], 1, where=~ink[..., None])
    elif remove_background and not (ink := _foreground(rgba[..., :3])).all() and not invert:
        notes.append("The background is left out. Invert builds it instead")
    if invert and not (ink := ~ink).any():
        raise GridformError(f"{name} has no background or transparency for Invert to build")
    ink, bottom, left = _cropped(ink)
    colors = rgba[bottom : bottom + ink.shape[0], left : left + ink.shape[1]]
    if max(ink.shape) > resolution:
        notes.append(f"Reduced from {ink.shape[1]:,} × {ink.shape[0]:,} pixels")
        ink, colors = _shrunk(ink, colors, resolution)
    check_area(ink.size)

    inked = np.ascontiguousarray(colors[ink][:, :3], np.float32)
    _, firsts, kinds = np.unique(inked.view("V12").ravel(), return_index=True, return_inverse=True)
    regions = np.zeros(ink.shape, np.int32)
    regions[ink] = kinds + 1
    palette = np.full((len(firsts) + 1, 4), _PLATE_COLOR, np.float32)
    palette[1:, :3] = srgb_to_linear(inked[firsts]) if is_srgb else inked[firsts]
    return Stencil(_cropped(regions)[0], {COLOR: palette}, tuple(notes))


def _cropped(pixels: Array) -> tuple[Array, int, int]:
    """Without its blank border, and the row and column at which that starts. Some must be set."""
    rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
    return pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], rows[0], columns[0]


def _block_size(rgba: Floats) -> int:
    """Pixel art is often saved with each pixel as a block of many."""
    size, has_changed = math.gcd(*rgba.shape[:2]), False
    for number, row in enumerate(rgba):
        if size == 1:
            break
        if number and np.array_equal(row, rgba[number - 1]):
            continue
        changes = np.append(np.flatnonzero(row[1:] != row[:-1]) // 4 + 1, number)
        size = math.gcd(size, int(np.gcd.reduce(changes)))
        has_changed |= bool(changes.any())
    return size if has_changed else 1


def _background(rgb: Floats) -> Floats | None:
    """The color that the corners share, unless black and white both run to the edge.

    Then it is white, as the paper is under a QR code that has no margin.
    """
    edge = np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]])
    if min(_black_and_white(edge)) > _LEAST_EDGE:
        rows, columns = (side // _SAMPLES + 1 for side in rgb.shape[:2])
        if sum(_black_and_white(rgb[::rows, ::columns])) > _TWO_TONE:
            return np.median(edge[edge.mean(axis=1) > _WHITE], axis=0)
    is_shared = _contrast(rgb[[0, -1, -1], [-1, 0, -1]], rgb[0, 0]).max() <= _SAME_COLOR
    return rgb[0, 0] if is_shared else None


def _black_and_white(rgb: Floats) -> tuple[float, float]:
    """The share of the pixels that are nearly black, and of those that are nearly white."""
    grey = rgb.mean(axis=-1)
    return float((grey < _BLACK).mean()), float((grey > _WHITE).mean())


def _foreground(rgb: Floats) -> Bools:
    """All but the background, if there is one and there is another color."""
    shape = rgb.shape[:2]
    if (background := _background(rgb)) is None:
        return np.ones(shape, bool)
    differing, trimmed = np.zeros(shape, bool), np.zeros(shape, bool)
    shades = np.empty(0, np.float32)
    for band in blocks(len(rgb), max(_BAND_PIXELS // shape[1], 16)):
        first = max(band.start - 2, 0)  # a pixel depends on those up to two rows away
        own = slice(band.start - first, band.stop - first)
        contrast = _contrast(rgb[first : band.stop + 2], background)
        if not (differs := contrast > _SAME_COLOR).any():
            continue
        # Smoothing and JPEG leave a rim that is more background than ink, in shades without number.
        is_rim = differs & _greatest_near(~differs) & (2 * contrast < _greatest_near(contrast))
        shades = np.union1d(shades, contrast[own][is_rim[own]])[: _MOST_SHADES + 1]
        ink = differs & ~is_rim
        ink &= _has_neighbour(ink) | (contrast > 3 * _SAME_COLOR)
        differing[band], trimmed[band] = differs[own], ink[own]
    if not differing.any():
        return np.ones(shape, bool)
    return differing if len(shades) <= _MOST_SHADES else trimmed


def _contrast(rgb: Floats, background: Floats) -> Floats:
    red, green, blue = (abs(rgb[..., channel] - background[channel]) for channel in range(3))
    return np.maximum(np.maximum(red, green), blue)


def _greatest_near(values: Array) -> Array:
    """Among each pixel and the eight around it."""
    return by_cell(by_cell(np.pad(values, 1), np.maximum), np.maximum)


def _has_neighbour(pixels: Bools) -> Bools:
    """For each set pixel, whether one of the eight around it is set too."""
    return by_cell(by_cell(np.pad(pixels, 1).view(np.int8), np.add) > 1, np.logical_or)


def _shrunk(ink: Bools, colors: Floats, resolution: int) -> tuple[Bools, Floats]:
    """Averages blocks of pixels. The colors of blank ones do not count."""
    scale = resolution / max(ink.shape)
    rows, columns = (_block_starts(side, scale) for side in ink.shape)
    sums = _sums(ink, colors, rows, columns)
    counts = sums[..., 3]
    cover = counts / np.outer(np.diff(rows, append=len(ink)), np.diff(columns, append=ink.shape[1]))
    means = sums[..., :3] / np.maximum(counts, 1)[..., None]
    is_crossed = counts >= 0.5 / scale  # by a line of one pixel
    is_line = is_crossed & (_ridges(cover) | _ridges(cover.T).T)
    is_line &= _has_neighbour(is_line)  # one alone is a speck, or the tip of a curve
    return (cover >= cover.max() / 2) | is_line, means


def _sums(ink: Bools, rgba: Floats, rows: Ints, columns: Ints) -> Floats:
    """(rows, columns, 4) for the blocks that start at those: the sum of their ink's colors, and
    how many pixels it has.
    """
    sums = np.zeros((len(rows), len(columns), 4))
    for total, start, stop in zip(sums, rows, [*rows[1:], len(ink)], strict=True):
        for band in row_blocks(stop - start, ink.shape[1], _BAND_PIXELS):
            is_inked = ink[start:stop][band]
            inked = rgba[start:stop][band].copy()
            inked[..., 3] = 1
            inked.view(np.complex128)[..., 0][~is_inked] = 0  # whole pixels, for speed
            total += np.add.reduceat(inked.sum(axis=0, dtype=float), columns)
    return sums


def _ridges(cover: Floats) -> Bools:
    """The fullest block across each level stroke that has blank space above and below it."""
    padded = np.pad(cover, ((2, 2), (0, 0)))
    is_peak = (cover > padded[1:-3]) & (cover >= padded[3:-1])
    return is_peak & (cover > 2 * np.maximum(padded[:-4], padded[4:]))


def _block_starts(side: int, scale: float) -> Ints:
    count = max(1, round(side * scale))
    return np.arange(count, dtype=np.int64) * side // count
