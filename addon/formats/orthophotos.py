"""An aerial photo or a map, warped to the rectangle of a terrain."""

import hashlib
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rasterio import warp
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, Resampling
from rasterio.io import DatasetReader, MemoryFile
from rasterio.transform import Affine
from rasterio.windows import Window

from ..core.arrays import Array, Bools, Floats
from ..core.errors import GridformError
from ..core.terrain.georeference import Georeference, nearest_turn, transformed
from .elevation.headers import Header, with_prj
from .elevation.rasters import open_raster
from .files import naming

_PROBES = np.linspace(0, 1, 21)
_UNCOVERED = 204  # a light grey
_ANY_PLANE = "EPSG:3857"  # warping wants a system, and does nothing with one that both sides share
_RGB = ColorInterp.red, ColorInterp.green, ColorInterp.blue


class Orthophoto(NamedTuple):
    pixels: Array
    """(3, rows, columns) bytes of sRGB, from the north."""
    png: bytes
    digest: str
    covered: float
    """The share of the rectangle that the file has pixels for."""
    is_placed: bool
    """Otherwise the file has no georeferencing, and was stretched over the rectangle."""

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + len(self.png)


def read_orthophoto(path: Path, terrain: Georeference, box: Floats, most: int) -> Orthophoto:
    """Between the (2, 2) corners of a mesh, with up to `most` pixels a side.

    If either has no coordinate system, it is taken to share that of the other.
    """
    with naming(path), open_raster(path) as dataset:
        header = with_prj(Header.of(dataset), path)
        if is_placed := header.transform is not None:
            (west, south), (east, north) = box.tolist()
            area = terrain.to_map @ Affine(east - west, 0, west, 0, south - north, north)
            pixels, has_data = _warped(dataset, header.crs, area, terrain.crs, most)
        else:
            pixels, has_data = _read(dataset, Window(0, 0, *dataset.shape[::-1]), most)
        if not has_data.any():
            raise GridformError("it does not cover any of the terrain")
        pixels[:, ~has_data] = _UNCOVERED
        png = _as_png(pixels)
    digest = hashlib.blake2b(png, digest_size=6).hexdigest()
    return Orthophoto(pixels, png, digest, float(has_data.mean()), is_placed)


def _warped(
    dataset: DatasetReader, own: str, area: Affine, crs: str, most: int
) -> tuple[Array, Bools]:
    """From its `own` system. `area` takes the unit square, from the north-west, to `crs`."""
    own = crs and own
    x, y = area @ np.meshgrid(_PROBES, _PROBES)
    if own:
        x, y = transformed(crs, own, x, y)
    if own and CRS.from_wkt(own).is_geographic:
        x = nearest_turn(x, (dataset.bounds.left + dataset.bounds.right) / 2)
    probes = np.array(~dataset.transform @ (x, y))
    found, size = probes[:, np.isfinite(probes).all(axis=0)], dataset.shape[::-1]
    low = np.floor(found.min(axis=1, initial=np.inf) - 2).clip(0, size)
    high = np.ceil(found.max(axis=1, initial=-np.inf) + 2).clip(0, size)
    if (high <= low).any():
        cause = "" if own or not crs else ", or lacks the .prj file that says where it lies"
        raise GridformError(f"it does not cover any of the terrain{cause}")
    window = Window(*map(int, low), *map(int, high - low))
    pixels, has_data = _read(dataset, window, most)

    steps = (np.hypot(*np.diff(probes, axis=axis)) for axis in (1, 2))
    rows, columns = _fitted([np.nanmedian(step) * (len(_PROBES) - 1) for step in steps], most)
    shrink = Affine.scale(window.width / pixels.shape[2], window.height / pixels.shape[1])
    warped = np.zeros((4, rows, columns), np.uint8)
    warp.reproject(
        np.concatenate([pixels, has_data[None] * np.uint8(255)]),
        warped,
        src_transform=dataset.transform @ Affine.translation(*low) @ shrink,
        src_crs=own or _ANY_PLANE,
        dst_transform=area @ Affine.scale(1 / columns, 1 / rows),
        dst_crs=crs if own else _ANY_PLANE,
        resampling=Resampling.bilinear,
        src_alpha=4,
        dst_alpha=4,
    )
    return warped[:3], warped[3] > 0


def _fitted(sides: list[float], most: int) -> tuple[int, ...]:
    return tuple(max(math.ceil(side * min(most / max(sides), 1) - 1e-6), 1) for side in sides)


def _read(dataset: DatasetReader, window: Window, most: int) -> tuple[Array, Bools]:
    """(3, rows, columns) bytes, and which pixels have data. Overviews serve where they can."""
    shape, kinds = _fitted([window.height, window.width], most), dataset.colorinterp
    has_data = dataset.dataset_mask(window=window, out_shape=shape) > 0
    if kinds[0] == ColorInterp.palette:
        palette = np.array(
            [color[:3] for _, color in sorted(dataset.colormap(1).items())], np.uint8
        )
        indices = dataset.read(1, window=window, out_shape=shape)
        return palette.T.take(indices, axis=1, mode="clip"), has_data
    bands = [1, 2, 3] if dataset.count > 2 else [1]
    if set(_RGB) <= set(kinds):
        bands = [kinds.index(color) + 1 for color in _RGB]
    samples = dataset.read(bands, window=window, out_shape=shape, resampling=Resampling.average)
    if samples.dtype != np.uint8:
        has_data &= np.isfinite(samples).all(axis=0)
        samples = _stretched(np.nan_to_num(samples), has_data)
    return np.repeat(samples, 3 // len(bands), axis=0), has_data


def _stretched(samples: Array, has_data: Bools) -> Array:
    """Satellite pictures use a small part of their 16 bits."""
    low, high = np.percentile(samples[:, has_data], (0.5, 99.5)) if has_data.any() else (0, 1)
    low = min(low, 0)
    return ((samples.clip(low, high) - low) * (255 / (high - low or 1))).round().astype(np.uint8)


def _as_png(pixels: Array) -> bytes:
    _, height, width = pixels.shape
    with MemoryFile(ext=".png") as file:
        with file.open("PNG", width, height, 3, dtype="uint8", zlevel=1) as image:
            image.write(pixels)
        return bytes(file.read())
