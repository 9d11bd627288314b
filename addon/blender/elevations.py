"""Elevation grids from files and from images in the .blend, each read once and remembered."""

from __future__ import annotations

import contextlib
import dataclasses
import shutil
import tempfile
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ..core.arrays import Floats
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.terrain.elevation import Elevation
from ..formats import archives
from ..formats.archives import Entry
from ..formats.elevation import tile_sets
from ..formats.elevation.downloads import elevation_files
from ..formats.elevation.pictures import from_pixels
from ..formats.elevation.reading import read_elevation
from ..formats.elevation.request import Request
from ..formats.elevation.sidecars import sidecars
from ..formats.files import stamp
from .images import file_checksum, file_pixels, image_file, image_pixels, is_repacked, source_key
from .progress import progress, reading

_PAINTED_TIFF = (
    "Painting leaves a TIFF of heights no place, units or no-data, and saving it then clips it. "
    "Reload the image"
)
_DARKENING = (
    "Blender darkens packed paint on a 16-bit sRGB image when the file is reopened, which lowers "
    "the terrain once it is painted again. Use Image > Save As"
)


class Files(NamedTuple):
    """The elevation files that a setting leads to."""

    name: str
    entries: list[Entry]
    key: Hashable
    """Changes when any of them does."""

    @property
    def nbytes(self) -> int:
        return 0


def find_files(path: Path, names: Sequence[str] = ()) -> Files:
    """Those in a folder, or only the ones with these `names`. Those in an archive. Or the file."""
    if not path.is_dir():
        files = [path]
    elif names:
        files = [path / name for name in names]
        if missing := [file for file in files if not file.is_file()]:
            raise GridformError(f"File not found: {missing[0]}")
    else:
        files = archives.files_in(path)
    beside = [each for file in files for each in sidecars(file)] if names or path in files else []
    key = "files", *((file, stamp(file)) for file in (*files, *beside))
    if path in files and path.suffix.lower() != ".zip":
        return Files(path.name, [Entry(path)], key)
    return remember(key, lambda: Files(path.name, elevation_files(files, path.name), key))


def load_elevation(
    source: Files | Path | bpy.types.Image, request: Request
) -> tuple[Hashable, Elevation]:
    """The whole grid of one file or image, and a key that stands for it in the cache."""
    found = find_files(source) if isinstance(source, Path) else source
    if isinstance(found, Files):
        key: Hashable = "elevation", found.key, request
        elevation = remember(key, lambda: _read_entry(found.entries[0], request))
    else:
        key = "elevation", _image_key(found), request
        elevation = remember(key, lambda: _read_image(found, request))
    request.check_size(*elevation.heights.shape[::-1])
    return key, elevation


def load_tiles(
    source: Files | bpy.types.Image, request: Request
) -> tuple[Hashable, tile_sets.TileSet]:
    """As `load_elevation`, but what GDAL reads is left on the disk until a part of it is needed."""
    if not isinstance(source, Files):
        key, elevation = load_elevation(source, request)
        return key, tile_sets.TileSet([tile_sets.as_tile(source.name, elevation)], ())

    def open_all() -> tile_sets.TileSet:
        with progress() as report:
            asked = dataclasses.replace(request, decode=_decode, progress=report)
            return tile_sets.open_tiles(source.entries, asked)

    key = "tiles", source.key, request
    return key, remember(key, open_all)


def _image_key(image: bpy.types.Image) -> Hashable:
    path = image_file(image)
    beside = sidecars(path) if path.name else ()  # a generated image has no file
    return source_key(image), *map(stamp, beside)


def _read_entry(entry: Entry, request: Request) -> Elevation:
    with archives.unpacked(entry) as path:
        return _read_file(path, request)


def _read_file(path: Path, request: Request) -> Elevation:
    with reading(path) as report:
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
    has_original = path.is_file() or (image.packed_file and not has_packed_paint)
    if is_placed and has_original:
        with contextlib.nullcontext(path) if path.is_file() else _on_disk(image) as file:
            elevation = read_elevation(file, dataclasses.replace(request, decode=lambda _: rgba))
    else:
        elevation = from_pixels(rgba, request.encoding)
    if is_tiff and has_original:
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
        for sidecar in sidecars(path):
            shutil.copy(sidecar, folder)
        yield unpacked
