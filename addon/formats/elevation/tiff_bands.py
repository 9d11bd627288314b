"""The heights in a TIFF. Blender decodes whatever compression `tifffile` alone cannot."""

import contextlib
import shutil
import struct
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...core.arrays import Array
from ...core.elevation import Elevation
from ...core.errors import GridformError
from .auxiliary import Band
from .request import Request
from .sidecars import mask_file

_GDAL_METADATA, GDAL_NO_DATA = 42112, 42113
_STORED_OR_DEFLATED, _DIFFERENCES, _FLOAT_PREDICTOR = (1, 8, 32946), 2, 3
_WHITE_IS_ZERO, _PALETTE, _ALPHAS = 0, 3, (1, 2)
_MOST_ROWS = 2**20  # that Blender decodes
# RowsPerStrip, StripOffsets, StripByteCounts, and a private tag that means nothing
_AS_STRIPS = {"TileLength": 278, "TileOffsets": 273, "TileByteCounts": 279, "TileWidth": 65000}


def read_band(page: Any, path: Path, request: Request, beside: Band) -> Elevation:
    """The first band of a `tifffile.TiffPage`, as GDAL reads it: what is said `beside` it wins."""
    bands, meaning = _bands(page, path, request), beside.over(_own_meaning(page))
    heights = meaning.heights(bands[0])
    if page.samplesperpixel == 2 and page.extrasamples and page.extrasamples[0] in _ALPHAS:
        heights[bands[-1] == 0] = np.nan
    for mask in _masks(page, path):
        heights[mask == 0] = np.nan
    return Elevation(heights, "TIFF", height_unit=meaning.unit)


def _own_meaning(page: Any) -> Band:
    items = ElementTree.fromstring(page.tags.valueof(_GDAL_METADATA, "<none/>"))
    texts = {item.get("role", ""): item.text or "" for item in items if item.get("sample") == "0"}
    no_data = page.tags.valueof(GDAL_NO_DATA, "nan")  # page.nodata is 0 for the largest float32
    return Band.of(texts | {"nodatavalue": no_data})


def _masks(page: Any, path: Path) -> list[Array]:
    """(rows, columns) with 0 for no-data, from the file and from beside it."""
    import tifffile

    size = page.imagelength, page.imagewidth
    masks = [p.asarray(maxworkers=1) for p in page.parent.pages if p.is_mask and p.shape == size]
    if beside := mask_file(path):
        with contextlib.suppress(Exception), tifffile.TiffFile(beside) as tiff:  # of any type
            mask = tiff.pages.first.asarray(squeeze=False, maxworkers=1)[0, 0, :, :, 0]
            if mask.shape == size:
                return [*masks, mask]
        raise GridformError(f"{beside.name} is damaged, or the mask of another file")
    return masks


def _bands(page: Any, path: Path, request: Request) -> tuple[Array, Array]:
    """(rows, columns) the stored numbers of the first band, and the band that may be its alpha."""
    is_plain = page.compression in _STORED_OR_DEFLATED and page.predictor < _FLOAT_PREDICTOR
    if page.bitspersample not in (8, 16, 32, 64) and not (is_plain and page.bitspersample == 1):
        raise GridformError(f"{page.bitspersample}-bit samples are not read. Save it without NBITS")
    if is_plain:
        stored = page.asarray(squeeze=False, maxworkers=1)
        return stored[0, 0, :, :, 0], stored[-1, 0, :, :, -1]
    if kind := _misread_by_blender(page):
        raise GridformError(f"{kind} need Deflate compression, or none")
    is_misread = page.is_tiled and page.bitspersample == 64
    rgba = _decoded_as_strips(page, path, request) if is_misread else request.decode(path)[::-1]
    samples = rgba[..., 0]
    if page.dtype.kind != "f":
        samples = np.rint(samples * np.float32(np.iinfo(page.dtype).max))  # Blender divides by this
    return samples, rgba[..., -1]


def _decoded_as_strips(page: Any, path: Path, request: Request) -> Array:
    """For tiles of 64-bit floats Blender gives stale memory. A copy calls each tile a strip."""
    import tifffile

    down, across = -(-page.imagelength // page.tilelength), -(-page.imagewidth // page.tilewidth)
    if down * across * page.tilelength > _MOST_ROWS:
        raise GridformError("its tiles of 64-bit floats are too small. Save it as Float32")
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(path, Path(folder, path.name))
        with tifffile.TiffFile(copy, mode="r+") as tiff:
            tags = tiff.pages.first.tags
            tags["ImageWidth"].overwrite(page.tilewidth, dtype="I")
            tags["ImageLength"].overwrite(down * across * page.tilelength, dtype="I")
            for name, code in _AS_STRIPS.items():
                tiff.filehandle.seek(tags[name].offset)
                tiff.filehandle.write(struct.pack(f"{tiff.byteorder}H", code))
        tiles = request.decode(copy)[::-1].reshape(
            down, across, page.tilelength, page.tilewidth, -1
        )
    rows = tiles.swapaxes(1, 2).reshape(down * page.tilelength, across * page.tilewidth, -1)
    return rows[: page.imagelength, : page.imagewidth]


def _misread_by_blender(page: Any) -> str:
    if page.dtype == np.int8:  # some builds turn the negative ones into zeros
        return "signed 8-bit samples"
    if page.bitspersample == 64 and (page.dtype.kind != "f" or page.predictor == _DIFFERENCES):
        return "64-bit whole numbers and differences"
    if page.photometric == _WHITE_IS_ZERO and page.bitspersample == 8:
        return "bytes that make zero white"
    return "heights with a color table" if page.photometric == _PALETTE else ""
