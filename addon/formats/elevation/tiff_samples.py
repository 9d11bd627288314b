"""The samples of a TIFF, by whichever decoder reads its compression faithfully."""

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
    OF_BYTES,
    STORED,
    as_samples,
    decompressed_planes,
)

_BY_BLOCK = *OF_BYTES, LERC
_WHITE_IS_ZERO, _RGB, _PALETTE = 0, 2, 3


def stored_samples(page: Any, path: Path, request: Request) -> Array:
    """(rows, columns, bands) of a `tifffile.TiffPage`. With JPEG or LERC, at most four bands."""
    if not _has_usual_bits(page):
        raise GridformError(f"{page.bitspersample}-bit samples are not read. Save it without NBITS")
    if page.compression not in OF_BYTES and page.dtype in (np.int8, "i8", "u8"):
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
    is_direct = _has_usual_bits(page) and page.compression in _BY_BLOCK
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
    return bool(page.compression in (STORED, *DEFLATE) and page.predictor < FLOAT_PREDICTOR)


def _has_usual_bits(page: Any) -> bool:
    return page.bitspersample in (8, 16, 32, 64) or (page.bitspersample == 1 and _is_plain(page))


def _decoded(page: Any, path: Path, request: Request) -> Floats:
    if page.photometric == _PALETTE or (page.photometric, page.dtype) == (_WHITE_IS_ZERO, np.uint8):
        raise _needs_deflate("bands with a color table, or that make zero white,")
    return as_samples(request.decode(path), page.samplesperpixel, page.dtype)


def _needs_deflate(kind: str) -> GridformError:
    return GridformError(f"{kind} need Deflate compression, or none")
