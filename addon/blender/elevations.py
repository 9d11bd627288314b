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
from ..core.errors import GridformError
from ..core.terrain.elevation import Elevation
from ..formats.elevation.pictures import from_pixels, from_png
from ..formats.elevation.reading import read_elevation
from ..formats.elevation.request import Request
from ..formats.elevation.sidecars import sidecars
from ..formats.files import stamp
from .images import file_checksum, file_pixels, image_file, image_pixels, is_repacked, source_key
from .progress import progress

_LONG_READ_BYTES = 8 * 2**20
_PAINTED_TIFF = (
    "Painting leaves a TIFF of heights no place, units or no-data, and saving it then clips it. "
    "Reload the image"
)
_DARKENING = (
    "Blender darkens packed paint on a 16-bit sRGB image when the file is reopened, which lowers "
    "the terrain once it is painted again. Use Image > Save As"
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
    path, has_packed_paint = image_file(image), is_repacked(image)
    is_tiff = path.suffix.lower() in (".tif", ".tiff")
    is_placed = path.suffix.lower() == ".png" and any(sidecars(path))
    if (is_tiff or is_placed) and not (image.is_dirty or has_packed_paint):
        with _on_disk(image) as file:
            return _read_file(file, request)
    rgba = image_pixels(image).rgba
    if is_placed:
        bits, is_colored = 16 if image.is_float else 8, bool((rgba[..., 1] != rgba[..., 0]).any())
        elevation = from_png(rgba, bits, is_colored, path, request)
    else:
        elevation = from_pixels(rgba, request.encoding)
    if is_tiff and (path.is_file() or (image.packed_file and not has_packed_paint)):
        key = "unpainted", stamp(path) or file_checksum(image), path, request
        with contextlib.suppress(GridformError):  # only the paint has to be read
            stored = remember(key, lambda: _unpainted(image, request))
            elevation = _beside_unpainted(elevation, stored)
    is_darkening = has_packed_paint and image.is_float and image.colorspace_settings.name == "sRGB"
    return elevation.warning(_DARKENING) if is_darkening else elevation


def _unpainted(image: Any, request: Request) -> Elevation:
    if (path := image_file(image)).is_file():
        return _read_file(path, request)
    with _on_disk(image) as unpacked:
        return _read_file(unpacked, request)


def _beside_unpainted(painted: Elevation, stored: Elevation) -> Elevation:
    if stored.cell or (painted.is_brightness and not stored.is_brightness):
        painted = dataclasses.replace(painted, is_brightness=stored.is_brightness)
        return painted.warning(_PAINTED_TIFF)
    return painted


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
