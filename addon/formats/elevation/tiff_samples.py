"""The samples of a TIFF, by whichever decoder reads its compression faithfully."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array, Floats
from ...core.errors import GridformError
from .request import Request
from .tiff_blocks import (
    DEFLATE,
    FLOAT_PREDICTOR,
    LERC,
    NO_PREDICTOR,
    OF_BYTES,
    PACKBITS,
    PREDICTORS,
    as_samples,
    decompressed_planes,
)

_STORED = 1
_BY_BLOCK = *OF_BYTES, LERC
_OF_PICTURES = 2, 3, 4, 6, 7, 50001  # three for faxes, two for JPEG, and WebP
_WHITE_IS_ZERO, _RGB, _PALETTE = 0, 2, 3


def check_storage(page: Any) -> None:
    """Refuses a `tifffile.TiffPage` for which a decoder would give zeros or noise, and no error."""
    expected = max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True)))
    if expected > (found := page.parent.filehandle.size):
        raise GridformError(f"cut off: expected {expected:,} bytes, found {found:,}")
    if not all(page.databytecounts):
        raise GridformError("some of its blocks are missing. Save it without SPARSE_OK")
    if len(page.dataoffsets) < math.prod(page.chunked) or not all(page.dataoffsets):
        raise GridformError("the TIFF is damaged: it does not say where all of its blocks are")
    if page.compression not in (_STORED, *_BY_BLOCK, *_OF_PICTURES):
        raise _needs_deflate(f"samples compressed as {_name(page.compression)}")
    if page.compression in OF_BYTES and page.predictor not in PREDICTORS:
        raise GridformError(f"its predictor, {_name(page.predictor)}, is not read. Use 1, 2 or 3")
    if page.compression == PACKBITS and page.predictor != NO_PREDICTOR:
        raise GridformError("programs differ on PackBits with a predictor. Save it with Deflate")


def stored_samples(page: Any, path: Path, request: Request) -> Array:
    """(rows, columns, bands). With JPEG or LERC, at most four bands."""
    if not _has_usual_bits(page):
        raise GridformError(f"{page.bitspersample}-bit samples are not read. Save it without NBITS")
    if page.compression == _STORED:
        page.predictor = NO_PREDICTOR  # as in GDAL: the tag is left over from a compressed file
    elif page.compression not in OF_BYTES and page.dtype in (np.int8, np.int64, np.uint64):
        raise _needs_deflate("signed bytes and 64-bit whole numbers")  # Blender would misread them
    if _is_plain(page):
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    elif page.compression in _BY_BLOCK:
        planes = decompressed_planes(page, path, request)
    else:
        return _decoded(page, path, request)
    return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)


def shown_colors(page: Any, path: Path, request: Request) -> Floats:
    """Of unsigned samples, in the form that `Request.decode` gives.

    Blender 4.3 misreads some that are 1-bit or deflated, so it gets only what needs it.
    """
    if page.photometric > _RGB or page.compression in _OF_PICTURES or not _has_usual_bits(page):
        return request.decode(path)
    samples, white = stored_samples(page, path, request)[::-1, :, :4], 2**page.bitspersample - 1
    rows, columns, bands = samples.shape
    colors = np.ones((rows, columns, 1 if bands == 1 else 4), np.float32)
    samples = samples[..., [0, 0, 0, 1]] if bands == 2 else samples
    np.divide(samples, np.float32(white), out=colors[..., : samples.shape[2]])
    if _makes_zero_white(page):
        colors[..., :3] = 1 - colors[..., :3]
    return colors


def _is_plain(page: Any) -> bool:
    is_inflatable = page.compression in DEFLATE and page.predictor != FLOAT_PREDICTOR
    return bool(page.compression == _STORED or is_inflatable)


def _has_usual_bits(page: Any) -> bool:
    return page.bitspersample in (8, 16, 32, 64) or (page.bitspersample == 1 and _is_plain(page))


def _makes_zero_white(page: Any) -> bool:
    """`page.photometric` also says so if the tag is missing."""
    return bool(page.tags.valueof("PhotometricInterpretation") == _WHITE_IS_ZERO)


def _decoded(page: Any, path: Path, request: Request) -> Floats:
    if page.photometric == _PALETTE or (_makes_zero_white(page) and page.dtype == np.uint8):
        raise _needs_deflate("bands with a color table, or that make zero white,")
    return as_samples(request.decode(path), page.samplesperpixel, page.dtype)


def _name(code: int) -> str:
    return getattr(code, "name", str(code))


def _needs_deflate(kind: str) -> GridformError:
    return GridformError(f"{kind} need Deflate, LZW or no compression")
