"""The pixels of an image file, or of an image in the .blend, with no color management."""

import contextlib
import mmap
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.arrays import Floats
from ..core.checksum import checksum
from ..core.errors import GridformError
from ..core.style.colormaps import linear_to_srgb
from ..formats.files import naming, stamp
from ..formats.image_headers import EXR, PNG, declared_size, exr_channels, image_size
from .progress import reading

MOST_PIXELS = 300_000_000
"""Blender hands pixels over only all at once, in 16 bytes each."""

_EXR_CHANNELS = {*"RGBVYrgbv", "Red", "Green", "Blue", "AR", "AG", "AB", "RA", "GA", "BA"}
_PACKED_AS = {".png": (EXR,), ".tif": (EXR, PNG), ".tiff": (EXR, PNG)}
_HAS_LAYERS = "has layers. Save the one that you want as a plain EXR"


class Pixels(NamedTuple):
    rgba: Floats
    """(rows, columns, 4) float32 from the bottom row up. Integer samples run from 0 to 1."""
    is_srgb: bool
    """Whether the values, taken as colors, are sRGB and not linear."""
    is_grey: bool = False
    """Whether it is known to have one channel and no alpha."""


def file_pixels(path: Path) -> Pixels:
    """The samples that the file stores. No image is left in the .blend."""
    _check_channels(path)
    try:
        image = bpy.data.images.load(str(path))
    except RuntimeError:
        raise GridformError(f"Blender cannot open {path.name} as an image") from None
    with _as_data(image) as is_srgb:
        return Pixels(_rgba(image, path.name), is_srgb, _is_grey(image))


def whole_file_pixels(path: Path) -> Pixels:
    """`file_pixels` of a file whose size nothing has checked yet."""
    _check_file(path)
    with reading(path):
        return file_pixels(path)


def image_pixels(image: bpy.types.Image) -> Pixels:
    """The samples of an image in the .blend, unsaved painting included. It is left as it was."""
    if not _is_in_memory(image):
        _check_file(image_file(image), image.packed_file)
        _check_channels(image_file(image), image.packed_file)
        copy = image.copy()
        with _as_data(copy) as is_srgb:
            rgba = _rgba(copy, image.name)
        if is_repacked(image) and image.is_float and not image.colorspace_settings.is_data:
            _restore_file_values(rgba, image.alpha_mode, is_srgb)
        return Pixels(rgba, is_srgb)
    rgba, is_srgb = _rgba(image, image.name), _is_srgb(image)
    if image.is_float and image.source in ("GENERATED", "VIEWER"):
        return Pixels(rgba, is_srgb=False)
    if image.is_float and not image.colorspace_settings.is_data:
        _restore_file_values(rgba, image.alpha_mode, is_srgb)
    return Pixels(rgba, is_srgb)


def is_repacked(image: Any) -> bool:
    """Blender packs paint under the old name, as a PNG or as an EXR of the floats that it holds."""
    others = _PACKED_AS.get(Path(image.filepath).suffix.lower())
    return bool(others and image.packed_file and image.packed_file.data.startswith(others))


def _restore_file_values(rgba: Floats, alpha_mode: str, is_srgb: bool) -> None:
    """Blender holds floats linear and multiplied by alpha, and undoes that only as it saves."""
    rgb, alpha = rgba[..., :3], rgba[..., 3:]
    is_multiplied = (alpha > 0) & (alpha_mode in ("STRAIGHT", "PREMUL"))
    np.divide(rgb, alpha, out=rgb, where=is_multiplied)
    if is_srgb:
        rgb[:] = linear_to_srgb(rgb)
    if alpha_mode == "PREMUL":
        np.multiply(rgb, alpha, out=rgb, where=is_multiplied)


def image_state(image: Any) -> tuple[object, ...]:
    """Changes when `image_pixels` would. It reads the pixels only while they are unsaved."""
    if image.is_dirty:
        return tuple(image.size), checksum(_rgba(image, image.name))
    if _is_in_memory(image):
        return _size(image), image.generated_type, tuple(image.generated_color)
    if image.packed_file:
        return (file_checksum(image),)
    path = image_file(image)
    return path.name, stamp(path)


def file_checksum(image: Any) -> int:
    """Of its file, packed or not."""
    with naming(path := image_file(image)):
        return checksum(np.frombuffer(_stored(path, image.packed_file), np.uint8))


def source_key(source: Path | bpy.types.Image) -> Hashable:
    """Stands for the contents of a file or an image in the cache."""
    if isinstance(source, Path):
        return source, stamp(source)
    return source.session_uid, _is_srgb(source), image_state(source)


def image_file(image: bpy.types.Image) -> Path:
    """Image > Open takes a name such as dem_1024.png for a UDIM tile, and stores a pattern."""
    filepath = image.filepath
    if image.source == "TILED":
        row, column = divmod((number := image.tiles[0].number) - 1001, 10)
        tile = f"u{column + 1}_v{row + 1}"
        filepath = filepath.replace("<UDIM>", str(number)).replace("<UVTILE>", tile)
    return Path(bpy.path.abspath(filepath, library=image.library))


def _check_file(path: Path, packed: Any = None) -> None:
    """Blender would decode a file of any size, and might pad a cut-off one, or hang on it."""
    with naming(path):
        size = declared_size(packed.data) if packed else _declared_size(path)
    if size:
        _check_size(*size, path.name)
    with naming(path):
        image_size(_stored(path, packed))


def _declared_size(path: Path) -> tuple[int, int] | None:
    if not (path.is_file() and path.stat().st_size):
        return None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return declared_size(data)


def _check_size(columns: int, rows: int, name: str) -> None:
    if columns * rows > MOST_PIXELS:
        raise GridformError(
            f"{name} has {columns:,} × {rows:,} pixels, over the limit of "
            f"{MOST_PIXELS // 10**6} million. Scale it down first"
        )


def _size(image: Any) -> tuple[int, ...]:
    """Asking a generated image for its `size` would make its pixels."""
    if image.source == "GENERATED" and not image.has_data:
        return image.generated_width, image.generated_height
    return tuple(image.size)


def _check_channels(path: Path, packed: Any = None) -> None:
    """Blender leaves the pixels of an EXR uninitialised if it knows none of the channels."""
    if path.suffix.lower() != ".exr":
        return
    with naming(path):
        names = exr_channels(_stored(path, packed))
    if any("." in name for name in names):
        raise GridformError(f"{path.name} {_HAS_LAYERS}")
    is_vector = {"x", "y", "z"} <= {name.lower() for name in names}
    takes_the_first = bpy.app.version >= (5, 2) and {"A", "red"}.isdisjoint(names)
    if names and _EXR_CHANNELS.isdisjoint(names) and not (is_vector or takes_the_first):
        raise GridformError(
            f"Blender knows no channel of {path.name} ({', '.join(names[:8])}). Name one R or Y"
        )


def _stored(path: Path, packed: Any) -> bytes:
    """Nothing if the file is missing, which decoding it reports."""
    return packed.data if packed else path.read_bytes() if path.is_file() else b""


def _is_in_memory(image: bpy.types.Image) -> bool:
    """Whether there is no file, packed or not, to read the same pixels from again."""
    return image.is_dirty or image.source not in ("FILE", "TILED")


def _is_srgb(image: Any) -> bool:
    return image.colorspace_settings.name == "sRGB"


def _is_grey(image: Any) -> bool:
    return image.depth == (32 if image.is_float else 8)


@contextlib.contextmanager
def _as_data(image: Any) -> Iterator[bool]:
    """Stop Blender converting a scratch image, and remove it afterwards. Gives `is_srgb`."""
    try:
        is_srgb = _is_srgb(image)
        image.colorspace_settings.is_data = True  # or a 16-bit 32768 reads as 0.21
        image.alpha_mode = "CHANNEL_PACKED"
        yield is_srgb
    finally:
        bpy.data.images.remove(image)


def _rgba(image: Any, name: str) -> Floats:
    columns, rows = _size(image)
    _check_size(columns, rows, name)
    if image.type == "MULTILAYER":
        raise GridformError(f"{name} {_HAS_LAYERS}")
    if not columns * rows:
        raise GridformError(
            f"Blender finds no pixels in {name}: it is missing, damaged or of an unknown kind"
        )
    samples = np.empty((rows, columns, image.channels), np.float32)
    image.pixels.foreach_get(samples.ravel())
    if image.channels == 4:
        return samples
    rgba = np.ones((rows, columns, 4), np.float32)
    rgba[..., :3] = samples
    return rgba
