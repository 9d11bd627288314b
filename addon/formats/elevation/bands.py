"""The samples of a raster that GDAL has opened: heights, or the colors of a picture."""

import contextlib
import math
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
from rasterio.enums import ColorInterp, Compression, MaskFlags
from rasterio.io import DatasetReader
from rasterio.windows import Window

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import HIGHEST_GROUND, Elevation
from ..files import expect_bytes
from .headers import Header, with_prj
from .pictures import cut_out_transparency, from_pixels
from .rasters import DRIVERS, open_raster
from .request import Request

_HEIGHT_VARIABLES = "z", "elevation", "elev", "height", "topo", "altitude", "band1"


@contextlib.contextmanager
def open_heights(path: Path, member: str = "") -> Iterator[DatasetReader]:
    """As `open_raster`, but it finds the heights among the variables of a NetCDF file."""
    with open_raster(path, member) as dataset:
        if dataset.count:
            yield dataset
            return
        names = [name.rpartition(":")[2] for name in dataset.subdatasets]
    if not (name := next((name for name in names if name.lower() in _HEIGHT_VARIABLES), "")):
        raise GridformError(f"it has no variable called elevation or z, only {', '.join(names)}")
    with open_raster(path, member, name) as dataset:
        yield dataset


def read_raster(path: Path, request: Request) -> Elevation:
    with open_heights(path) as dataset:
        request.check_size(dataset.width, dataset.height)
        check_length(dataset, path)
        header, is_tagged = Header.of(dataset), _is_tagged(dataset, path)
        header, name = header if is_tagged else with_prj(header, path), DRIVERS[dataset.driver]
        _check_deflate(dataset, path)
        if not (is_colored(dataset) or (_white(dataset) and not is_tagged)):
            name = name if header.transform else name.removeprefix("Geo")
            return header.place(Elevation(heights(dataset, header), name))
        pixels = request.decode(path) if name == "PNG" else colors(dataset)
        white, is_grey = _white(dataset), not is_colored(dataset)
    picture = from_pixels(pixels, request.encoding)
    if is_tagged or not picture.is_brightness:
        return header.place(picture)
    stored = Elevation(header.heights(np.rint(picture.heights * white)), picture.format)
    if is_grey and header.is_scaled:
        return header.place(stored)
    is_dark = white == 65535 and stored.range[1] < HIGHEST_GROUND
    if is_grey and is_dark and header.transform and request.encoding == "AUTO":
        return header.place(stored).noting("Assumed that the samples are heights, not brightness")
    picture.heights[np.isnan(stored.heights)] = np.nan
    return picture  # brightness is left off the map: it has no true proportion to its cells


def check_length(dataset: DatasetReader, path: Path) -> None:
    """For the formats in which GDAL would make up zeros for what is cut off."""
    with path.open("rb") as file:
        is_classic_netcdf = file.read(3) == b"CDF"
    if dataset.driver == "ENVI" or is_classic_netcdf:
        size = dataset.width * dataset.height * np.dtype(dataset.dtypes[0]).itemsize
        coordinates = 4 * sum(dataset.shape) * is_classic_netcdf
        expect_bytes(size + coordinates, path.stat().st_size)


def _check_deflate(dataset: DatasetReader, path: Path) -> None:
    """libtiff stops once a block is full, short of the checksum that would show damage."""
    if dataset.driver != "GTiff" or dataset.compression != Compression.deflate:
        return
    with path.open("rb") as file:
        for (row, column), _ in dataset.block_windows(1):
            if start := dataset.get_tag_item(f"BLOCK_OFFSET_{column}_{row}", "TIFF", bidx=1):
                file.seek(int(start))
                most = 8 * dataset.count * math.prod(dataset.block_shapes[0]) + 1
                with contextlib.suppress(zlib.error):
                    inflater = zlib.decompressobj()
                    inflater.decompress(file.read(dataset.block_size(1, row, column)), most)
                    if inflater.eof:
                        continue
                raise GridformError("it is damaged: a block fails its checksum")


def is_colored(dataset: DatasetReader) -> bool:
    has_colors = dataset.colorinterp[0] == ColorInterp.red or dataset.dtypes[0] == "uint8"
    return bool(_white(dataset) and dataset.count > 2 and has_colors)


def heights(dataset: DatasetReader, header: Header, **part: object) -> Floats:
    """Of the first band, with NaN for what no-data, a mask or alpha hides. `part` is rasterio's."""
    if dataset.dtypes[0].startswith("complex"):
        raise GridformError("its samples are complex numbers")
    result = header.heights(dataset.read(1, **part))
    if dataset.colorinterp[-1] == ColorInterp.alpha and dataset.count > 1:
        alpha = dataset.read(dataset.count, **part)
        if dataset.count == 2:
            result[alpha == 0] = np.nan
        else:
            cut_out_transparency(result, alpha)
    elif {MaskFlags.nodata, MaskFlags.all_valid}.isdisjoint(dataset.mask_flag_enums[0]):
        result[dataset.read_masks(1, **part) == 0] = np.nan
    return result


def colors(dataset: DatasetReader, window: Window | None = None) -> Floats:
    """In the form that `Request.decode` gives."""
    samples = dataset.read(dataset.indexes[:4], window=window)[:, ::-1]
    is_inverted = dataset.tags(ns="IMAGE_STRUCTURE").get("MINISWHITE") == "YES"
    if dataset.colorinterp[0] == ColorInterp.palette and not is_inverted:
        return (np.array(list(dataset.colormap(1).values()), np.float32) / 255)[samples[0]]
    samples = samples[[0, 0, 0, 1]] if len(samples) == 2 else samples
    rgba = np.ones((*samples.shape[1:], 1 if len(samples) == 1 else 4), np.float32)
    rgba[..., : len(samples)] = np.moveaxis(samples, 0, -1) / np.float32(_white(dataset))
    if is_inverted:
        rgba[..., :3] = 1 - rgba[..., :3]
    return rgba


def _white(dataset: DatasetReader) -> int:
    """The largest sample, or 0 if they are not of a type that pictures have."""
    if not (bits := {"uint8": 8, "uint16": 16}.get(dataset.dtypes[0])):
        return 0
    return 2 ** int(dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS", bits)) - 1


def _is_tagged(dataset: DatasetReader, path: Path) -> bool:
    """Whether the file itself is a map, and not just a picture that others beside it may place."""
    if dataset.driver != "GTiff":
        return dataset.driver != "PNG"
    alone = rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_PAM_ENABLED=False)
    with alone, open_raster(path) as own:
        return bool(own.crs or own.nodata is not None or not own.transform.is_identity)
