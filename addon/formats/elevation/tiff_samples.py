"""The samples of a TIFF. Blender decodes whatever compression `tifffile` alone cannot."""

import contextlib
import shutil
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array, Floats
from ...core.errors import GridformError
from .request import Request

_STORED_OR_DEFLATED, _DIFFERENCES, _FLOAT_PREDICTOR = (1, 8, 32946), 2, 3
_LOSSLESS = *_STORED_OR_DEFLATED, 5, 32773, 34925, 50000  # LZW, PackBits, LZMA and Zstandard
_WHITE_IS_ZERO, _RGB, _PALETTE, _INKS = 0, 2, 3, 5
_MOST_ROWS = 2**20  # that Blender decodes
# RowsPerStrip, StripOffsets, StripByteCounts, and a private tag that means nothing
_AS_STRIPS = {"TileLength": 278, "TileOffsets": 273, "TileByteCounts": 279, "TileWidth": 65000}


def stored_samples(page: Any, path: Path, request: Request) -> Array:
    """(rows, columns, bands) of a `tifffile.TiffPage`. Blender gives at most four bands."""
    if not _has_usual_bits(page):
        raise GridformError(f"{page.bitspersample}-bit samples are not read. Save it without NBITS")
    if _is_plain(page):
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    rgba = _decoded(page, path, request)
    samples = rgba[..., ::3] if page.samplesperpixel == 2 else rgba[..., : page.samplesperpixel]
    if page.dtype.kind != "f":
        samples *= np.float32(np.iinfo(page.dtype).max)  # Blender divides by this
        np.rint(samples, out=samples)
    return samples


def shown_colors(page: Any, path: Path, request: Request) -> Floats:
    """Of unsigned samples, in the form that `Request.decode` gives.

    Blender 4.3 misreads some that are 1-bit or deflated, so it gets only what needs it.
    """
    is_direct = _has_usual_bits(page) and (_is_plain(page) or _passes_for_ink(page))
    if page.photometric > _RGB or not is_direct:
        return request.decode(path)
    samples, white = stored_samples(page, path, request)[::-1, :, :4], 2**page.bitspersample - 1
    rows, columns, bands = samples.shape
    colors = np.ones((rows, columns, 1 if bands == 1 else 4), np.float32)
    samples = samples[..., [0, 0, 0, 1]] if bands == 2 else samples
    np.divide(samples, np.float32(white), out=colors[..., : samples.shape[2]])
    if page.photometric == _WHITE_IS_ZERO:
        colors[..., :3] = 1 - colors[..., :3]
    return colors


def _is_plain(page: Any) -> bool:
    return bool(page.compression in _STORED_OR_DEFLATED and page.predictor < _FLOAT_PREDICTOR)


def _has_usual_bits(page: Any) -> bool:
    return page.bitspersample in (8, 16, 32, 64) or (page.bitspersample == 1 and _is_plain(page))


def _passes_for_ink(page: Any) -> bool:
    is_one_band = page.samplesperpixel == 1 and "PhotometricInterpretation" in page.tags
    return is_one_band and page.bitspersample <= 32 and page.compression in _LOSSLESS


def _decoded(page: Any, path: Path, request: Request) -> Floats:
    """(rows, columns, 4 or 1) from the top row down."""
    if page.dtype == np.int8:  # some builds turn the negative ones into zeros
        raise _needs_deflate("signed 8-bit samples")
    if _passes_for_ink(page):
        return _decoded_as_ink(path, request)
    if page.bitspersample == 64 and (page.dtype.kind != "f" or page.predictor == _DIFFERENCES):
        raise _needs_deflate("64-bit whole numbers and differences")
    if page.photometric == _PALETTE or (page.photometric, page.dtype) == (_WHITE_IS_ZERO, np.uint8):
        raise _needs_deflate("bands with a color table, or that make zero white,")
    if page.is_tiled and page.bitspersample == 64:
        return _decoded_as_strips(page, path, request)
    return request.decode(path)[::-1]


def _needs_deflate(kind: str) -> GridformError:
    return GridformError(f"{kind} need Deflate compression, or none")


def _decoded_as_ink(path: Path, request: Request) -> Floats:
    """Blender leaves the amounts of an ink as they are stored, whatever a color table says.

    It also reads them row by row, which is the only way in which 4.3 notices damage.
    """
    with _copy_of(path) as (copy, tiff):
        tiff.pages.first.tags["PhotometricInterpretation"].overwrite(_INKS)
        tiff.close()
        return request.decode(copy)[::-1]


def _decoded_as_strips(page: Any, path: Path, request: Request) -> Floats:
    """For tiles of 64-bit floats Blender gives stale memory. A copy calls each tile a strip."""
    down, across = -(-page.imagelength // page.tilelength), -(-page.imagewidth // page.tilewidth)
    if down * across * page.tilelength > _MOST_ROWS:
        raise GridformError("its tiles of 64-bit floats are too small. Save it as Float32")
    with _copy_of(path) as (copy, tiff):
        tags = tiff.pages.first.tags
        tags["ImageWidth"].overwrite(page.tilewidth, dtype="I")
        tags["ImageLength"].overwrite(down * across * page.tilelength, dtype="I")
        for name, code in _AS_STRIPS.items():
            tiff.filehandle.seek(tags[name].offset)
            tiff.filehandle.write(struct.pack(f"{tiff.byteorder}H", code))
        tiff.close()
        strips = request.decode(copy)[::-1]
    tiles = strips.reshape(down, across, page.tilelength, page.tilewidth, -1)
    rows = tiles.swapaxes(1, 2).reshape(down * page.tilelength, across * page.tilewidth, -1)
    return rows[: page.imagelength, : page.imagewidth]


@contextlib.contextmanager
def _copy_of(path: Path) -> Iterator[tuple[Path, Any]]:
    """A temporary one of the same name, open for its tags to be changed."""
    import tifffile

    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(path, Path(folder, path.name))
        with tifffile.TiffFile(copy, mode="r+") as tiff:
            yield copy, tiff
