"""Elevation files. The contents decide the format, and the extension only where they cannot."""

import re
from pathlib import Path

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from .. import image_headers
from ..files import naming
from . import (
    RASTERS,
    RAW,
    SRTM,
    TIFF_SIGNATURES,
    UNMARKED_IMAGES,
    bands,
    grids,
    headers,
    raw,
    tables,
)
from .pictures import from_pixels
from .request import Request
from .sidecars import sidecars

_RASTER_SIGNATURES = *TIFF_SIGNATURES, b"DSBB", b"DSRB", b"CDF\1", b"CDF\2", b"\x89HDF"
_NO_TEXT = re.compile(rb"\0|^PK\x03|^P[2356]\s+(#.*\s+)?\d+ \d+\s+(255|65535)\s")
_TURNED = "Other programs may show this image turned or mirrored. It was read as Blender shows it"


def read_elevation(path: Path, request: Request | None = None) -> Elevation:
    """The grid in the file, with the no-data that the file declares as NaN."""
    with naming(path):
        with path.open("rb") as file:
            start = file.read(2**16)
        elevation = _read(path, start, request or Request())
    return elevation.warning(_TURNED) if image_headers.exif_orientation(start) > 1 else elevation


def _read(path: Path, start: bytes, request: Request) -> Elevation:
    if not start:
        raise GridformError("the file is empty")
    if (suffix := path.suffix.lower()) in RAW:
        return raw.read_raw(path, request)
    if suffix in SRTM:
        return raw.read_hgt(path, request)
    if start.startswith(_RASTER_SIGNATURES):
        return bands.read_raster(path, request)
    if start.startswith(image_headers.SIGNATURES) or suffix in UNMARKED_IMAGES:
        if size := image_headers.image_size(path.read_bytes()):
            request.check_size(*size)
        if suffix == ".png" and sidecars(path):
            return bands.read_raster(path, request)
        return from_pixels(request.decode(path), request.encoding)
    if suffix in RASTERS and not re.search(rb"(?i)\bncols\b", start):
        return bands.read_raster(path, request)
    if _NO_TEXT.search(start[:4096]):
        raise GridformError(
            "it is neither UTF-8 text nor a known kind of elevation file or image. "
            "Save it as GeoTIFF, PNG or CSV"
        )
    elevation = grids.read_grid(path, request) or tables.read_table(path, request)
    return headers.with_sidecars(elevation, path) if sidecars(path) else elevation
