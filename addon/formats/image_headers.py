"""The size of an image, and whether all of it is there, before Blender is given it.

Blender tells the size only after decoding, pads a cut-off JPEG or WebP, and can hang on an EXR
that ends inside its header.
"""

import math
import re
import struct

from ..core.errors import GridformError
from .files import expect_bytes

PNG, _JPEG, EXR = SIGNATURES = b"\x89PNG", b"\xff\xd8\xff", b"v/1\1"
_PNG_GREYS, _PNG_PALETTE = (0, 4), 3
_JPEG_MARKER, _JPEG_FRAMES = re.compile(rb"\xff[^\xff\0]"), (0xC0, 0xC1, 0xC2)
# Tag 274, of one short, in either byte order
_ORIENTATION = re.compile(b"\1\x12\0\3\0\0\0\1\0([\1-\x08])|\x12\1\3\0\1\0\0\0([\1-\x08])\0")
_EXR_TILED, _EXR_MULTI_PART = 0x02, 0x10


def image_size(data: bytes) -> tuple[int, int] | None:
    """(columns, rows), or None for a format whose size is not read here."""
    if data.startswith(b"RIFF"):  # WebP
        expect_bytes(8 + _fields("<I", data, 4)[0], len(data))
    for signature, read in (PNG, _png_size), (_JPEG, _jpeg_size), (EXR, _exr_size):
        if data.startswith(signature):
            try:
                return read(data)
            except KeyError:
                raise GridformError("the header of the image is damaged") from None
    return None


def _fields(layout: str, data: bytes, position: int) -> tuple[int, ...]:
    expect_bytes(position + struct.calcsize(layout), len(data))
    return struct.unpack_from(layout, data, position)


def _png_size(data: bytes) -> tuple[int, int]:
    chunk = 8
    while not data.startswith(b"IEND", chunk + 4):
        chunk += 12 + _fields(">I", data, chunk)[0]
    columns, rows = _fields(">II", data, 16)
    return columns, rows


def png_samples(data: bytes) -> tuple[int, bool] | None:
    """The bits in each, and whether they are colors. None if it is no PNG."""
    if not data.startswith(PNG):
        return None
    bits, color_type = _fields("BB", data, 24)
    return 8 if color_type == _PNG_PALETTE else bits, color_type not in _PNG_GREYS


def exif_orientation(data: bytes) -> int:
    """1 for upright, and from 2 to 8 for the ways to turn and mirror it."""
    start = max(data.rfind(b"EXIF"), 0) if data.startswith(b"RIFF") else 0  # WebP has it last
    found = _ORIENTATION.search(data, start, start + 4096)
    return ord(found[1] or found[2]) if found else 1


def _jpeg_size(data: bytes) -> tuple[int, int]:
    segment = 2
    while True:
        marker = _JPEG_MARKER.search(data, segment)  # padding may come first
        segment = marker.start() if marker else max(segment, len(data))
        kind, length, rows, columns = _fields(">xBHxHH", data, segment)
        if kind in _JPEG_FRAMES:
            break
        segment += 2 + length
    if data.find(b"\xff\xd9", segment) < 0:
        raise GridformError(f"cut off: expected an end marker, found none in {len(data):,} bytes")
    return columns, rows


def exr_channels(data: bytes) -> list[str]:
    """Their names, or none if it is no EXR."""
    position = _exr_header(data)[1].get(b"channels") if data.startswith(EXR) else None
    names = []
    while position and _fields("B", data, position)[0]:
        name = data[position : position + 256].partition(b"\0")[0]
        names.append(name.decode(errors="replace"))
        position += len(name) + 17
    return names


def _exr_header(data: bytes) -> tuple[int, dict[bytes, int], int]:
    """Its flags, where the value of each attribute is, and where it ends."""
    flags, position = _fields("<5xB2x", data, 0)[0], 8
    attributes: dict[bytes, int] = {}
    while _fields("B", data, position)[0]:
        name, kind, _ = (data[position : position + 512] + b"\0\0").split(b"\0", 2)
        position += len(name) + len(kind) + 6
        attributes.setdefault(name, position)
        position += _fields("<I", data, position - 4)[0]
        if flags & _EXR_MULTI_PART and _fields("B", data, position) == (0,):
            position += 1  # the end of one part's header
    return flags, attributes, position + 1


def _exr_size(data: bytes) -> tuple[int, int]:
    flags, attributes, position = _exr_header(data)
    # The offsets of the blocks of pixels run up to the first block.
    first, last = math.inf, 0
    while position < first:
        (offset,) = _fields("<Q", data, position)
        position, first, last = position + 8, min(first, offset), max(last, offset)
    if not flags & _EXR_MULTI_PART:
        last += 20 if flags & _EXR_TILED else 8
        last += _fields("<I", data, last - 4)[0]
    expect_bytes(last, len(data))
    left, top, right, bottom = _fields("<4i", data, attributes[b"dataWindow"])
    return right - left + 1, bottom - top + 1
