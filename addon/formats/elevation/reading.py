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
    headerless,
    pictures,
    raw,
    tables,
)
from .request import Request

_RASTER_SIGNATURES = *TIFF_SIGNATURES, b"DSBB", b"DSRB", b"CDF\1", b"CDF\2", b"\x89HDF"
_UNREAD = {
    (b"PK\3\4", b"\x1f\x8b"): "it is an archive or a spreadsheet. Unpack it, or save it as CSV",
    (b"LASF",): "point clouds are not read. Convert it to a grid",
}


def read_elevation(path: Path, request: Request | None = None) -> Elevation:
    """The grid in the file, with the no-data that the file declares as NaN."""
    with naming(path):
        return _read(path, request or Request())


def _read(path: Path, request: Request) -> Elevation:
    with path.open("rb") as file:
        start = file.read(4096)
    if not start:
        raise GridformError("the file is empty")
    if path.suffix.lower() in SRTM:
        return headerless.read_hgt(path, request)
    if path.suffix.lower() in RAW:
        return raw.read_raw(path, request)
    if start.startswith(_RASTER_SIGNATURES):
        return bands.read_raster(path, request)
    if start.startswith(image_headers.SIGNATURES) or path.suffix.lower() in UNMARKED_IMAGES:
        return pictures.read_picture(path, request)
    if path.suffix.lower() in RASTERS and not re.search(rb"(?i)\bncols\b", start):
        return bands.read_raster(path, request)
    for signatures, reason in _UNREAD.items():
        if start.startswith(signatures):
            raise GridformError(reason)
    if re.match(rb"P[2356]\s+(#.*\s+)?\d+ \d+\s+(255|65535)\s", start):
        raise GridformError("PGM and PPM images are not read. Convert it to PNG")
    if b"\0" in start:
        raise GridformError("it is neither UTF-8 text nor a known kind of elevation file or image")
    return grids.read_grid(path, request) or tables.read_table(path, request)
