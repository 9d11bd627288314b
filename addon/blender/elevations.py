"""Elevation grids from files and from images in the .blend, each read once and remembered."""

import contextlib
import dataclasses
import shutil
import tempfile
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

import bpy

from ..core.arrays import Floats
from ..core.cache import remember
from ..core.elevation import Elevation
from ..formats.elevation import Request, read_elevation
from ..formats.elevation.pictures import from_pixels
from ..formats.elevation.sidecars import sidecars
from ..formats.files import stamp
from .images import file_checksum, file_pixels, image_file, image_pixels, source_key
from .progress import progress

_LONG_READ_BYTES = 8 * 2**20
_PAINTED_TIFF = (
    "Painting makes a TIFF of heights a plain picture, with no place, units or no-data. "
    "Reload the image, or set Cell Size and Range"
)


def load_elevation(source: Path | bpy.types.Image, request: Request) -> tuple[Hashable, Elevation]:
    """The grid, and a key that stands for it in the cache."""
    path = source if isinstance(source, Path) else image_file(source)
    beside = sidecars(path) if path.name else ()  # a generated image has no file
    key = "elevation", source_key(source), request, *(each and stamp(each) for each in beside)
    if isinstance(source, Path):
        elevation = remember(key, lambda: _read_file(source, request))
    else:
        elevation = remember(key, lambda: _read_image(source, request))
    request.check_size(*elevation.heights.shape[::-1])
    return key, elevation


def _read_file(path: Path, request: Request) -> Elevation:
    with progress(is_long=path.is_file() and path.stat().st_size > _LONG_READ_BYTES) as report:
        return read_elevation(path, dataclasses.replace(request, decode=_decode, progress=report))


def _decode(path: Path) -> Floats:
    pixels = file_pixels(path)
    return pixels.rgba[..., :1] if pixels.is_grey else pixels.rgba


def _read_image(image: Any, request: Request) -> Elevation:
    """Blender drops tags, scales integers and reads nothing beside a file, so go back to that."""
    path = image_file(image)
    is_tiff = path.suffix.lower() in (".tif", ".tiff")
    says_more = is_tiff or (path.suffix.lower() == ".png" and any(sidecars(path)))
    if not says_more or (image.is_dirty and not (image.packed_file or path.is_file())):
        return from_pixels(image_pixels(image).rgba, request.encoding)
    with _on_disk(image) as path:
        if not image.is_dirty:
            return _read_file(path, request)
        painted = image_pixels(image).rgba
        if not is_tiff:
            return read_elevation(path, dataclasses.replace(request, decode=lambda _: painted))
        key = "unpainted", file_checksum(image), request
        stored = remember(key, lambda: _read_file(path, request))
    elevation = from_pixels(painted, request.encoding)
    if stored.cell or (elevation.is_brightness and not stored.is_brightness):
        elevation = dataclasses.replace(elevation, is_brightness=stored.is_brightness)
        return elevation.warning(_PAINTED_TIFF)
    return elevation


@contextlib.contextmanager
def _on_disk(image: Any) -> Iterator[Path]:
    """Its file, or a copy of the packed one, with the files that go beside it."""
    path = image_file(image)
    if not image.packed_file:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, path.name)
        unpacked.write_bytes(image.packed_file.data)
        for sidecar in filter(None, sidecars(path)):
            shutil.copy(sidecar, folder)
        yield unpacked
