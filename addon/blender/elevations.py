"""Elevation grids from files and from images in the .blend, each read once and remembered."""

import dataclasses
import tempfile
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import bpy

from ..core.cache import remember
from ..core.elevation import Elevation
from ..formats.elevation import Request, read_elevation
from ..formats.elevation.pictures import from_pixels
from .images import file_pixels, image_pixels, image_state
from .progress import progress

_LONG_READ_BYTES = 8 * 2**20


def load_elevation(source: Path | bpy.types.Image, request: Request) -> tuple[Hashable, Elevation]:
    """The grid, and a key that stands for it in the cache."""
    if isinstance(source, Path):
        files = (file.stat() for file in (source, source.with_suffix(".prj")) if file.is_file())
        state = [source, *((file.st_mtime_ns, file.st_size) for file in files)]
        read: Any = _read_file
    else:
        state, read = [source.session_uid, image_state(source)], _read_image
    key = "elevation", *state, request
    elevation = remember(key, lambda: read(source, request))
    request.check_size(*elevation.heights.shape[::-1])
    return key, elevation


def _read_file(path: Path, request: Request) -> Elevation:
    with progress(is_long=path.is_file() and path.stat().st_size > _LONG_READ_BYTES) as report:
        request = dataclasses.replace(
            request, decode=lambda p: file_pixels(p).rgba, progress=report
        )
        return read_elevation(path, request)


def _read_image(image: Any, request: Request) -> Elevation:
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    # Blender drops the tags of a GeoTIFF, and scales its integers, so go back to the file.
    if path.suffix.lower() not in (".tif", ".tiff") or image.is_dirty:
        return from_pixels(image_pixels(image).rgba, request.encoding)
    if not image.packed_file:
        return _read_file(path, request)
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, path.name)
        unpacked.write_bytes(image.packed_file.data)
        return _read_file(unpacked, request)
