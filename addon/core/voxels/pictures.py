"""A logo or a piece of pixel art as a stencil that keeps its colors."""

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, by_cell
from ..errors import GridformError
from ..mesh.mesh_data import COLOR
from ..style.colormaps import srgb_to_linear
from .stencil import Stencil, check_area

_PLATE_COLOR = 0.8, 0.8, 0.8, 1.0  # that of an object with no material
_SAME_COLOR = 0.1  # leaves room for JPEG's noise
_MOST_SHADES = 8  # that pixel art has along its edge


def picture_stencil(
    rgba: Floats, name: str, *, is_srgb: bool, resolution: int, remove_background: bool
) -> Stencil:
    """From (rows, columns, 4) pixels, bottom row first: at most `resolution` on the longer side."""
    notes = []
    rgba = np.nan_to_num(rgba.clip(0, 1), copy=False)
    if (block := _block_size(rgba)) > 1:
        rgba = rgba[::block, ::block]
        notes.append(f"Each block of {block} × {block} equal pixels is one voxel")
    ink = rgba[..., 3] >= 0.5
    if not ink.any():
        raise GridformError(f"{name} is empty: all of it is transparent")
    if remove_background and ink.all() and not (ink := _foreground(rgba[..., :3])).all():
        notes.append("The color of the corners is left out, as the background")
    ink, bottom, left = _cropped(ink)
    colors = rgba[bottom : bottom + ink.shape[0], left : left + ink.shape[1], :3]
    if max(ink.shape) > resolution:
        notes.append(f"Reduced from {ink.shape[1]:,} × {ink.shape[0]:,} pixels")
        ink, colors = _shrunk(ink, colors, resolution)
    check_area(ink.size)

    inked = np.ascontiguousarray(colors[ink], np.float32)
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
    row_changes = np.flatnonzero((rgba[1:] != rgba[:-1]).any(axis=(1, 2))) + 1
    column_changes = np.flatnonzero((rgba[:, 1:] != rgba[:, :-1]).any(axis=0).any(axis=1)) + 1
    changes = [*row_changes, *column_changes]
    return int(np.gcd.reduce([*changes, *rgba.shape[:2]])) if changes else 1


def _foreground(rgb: Floats) -> Bools:
    """All but the color that the four corners share, if they share one and there is another."""
    red, green, blue = abs(rgb - rgb[0, 0]).transpose(2, 0, 1)
    contrast = np.maximum(np.maximum(red, green), blue)
    differs = contrast > _SAME_COLOR
    if not differs.any() or differs[[0, -1, -1], [-1, 0, -1]].any():
        return np.ones_like(differs)
    # Smoothing and JPEG leave a rim that is more background than ink, in shades without number.
    is_rim = differs & _greatest_near(~differs) & (2 * contrast < _greatest_near(contrast))
    if len(np.unique(contrast[is_rim])) <= _MOST_SHADES:
        return differs
    ink = differs & ~is_rim
    return ink & (_has_neighbour(ink) | (contrast > 3 * _SAME_COLOR))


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

    def summed(values: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(values, rows, dtype=float), columns, axis=1)

    counts = summed(ink.astype(np.float32))
    cover = counts / np.outer(np.diff(rows, append=len(ink)), np.diff(columns, append=ink.shape[1]))
    means = summed(colors * ink[..., None]) / np.maximum(counts, 1)[..., None]
    is_crossed = counts >= 0.5 / scale  # by a line of one pixel
    is_line = is_crossed & (_ridges(cover) | _ridges(cover.T).T)
    is_line &= _has_neighbour(is_line)  # one alone is a speck, or the tip of a curve
    return (cover >= cover.max() / 2) | is_line, means


def _ridges(cover: Floats) -> Bools:
    """The fullest block across each level stroke that has blank space above and below it."""
    padded = np.pad(cover, ((2, 2), (0, 0)))
    is_peak = (cover > padded[1:-3]) & (cover >= padded[3:-1])
    return is_peak & (cover > 2 * np.maximum(padded[:-4], padded[4:]))


def _block_starts(side: int, scale: float) -> Ints:
    count = max(1, round(side * scale))
    return np.arange(count, dtype=np.int64) * side // count
