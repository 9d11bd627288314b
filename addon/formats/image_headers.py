"""The size of an image, and whether all of it is there, before Blender is given it.

Blender tells the size only after decoding, pads a cut-off JPEG or WebP, and can hang on an EXR
that ends inside its header.
"""

import math
import mmap
import re
import struct
from typing import TypeAlias

from ..core.errors import GridformError
from .files import expect_bytes

Data: TypeAlias = bytes | mmap.mmap

PNG, _JPEG, EXR = SIGNATURES = b"\x89PNG", b"\xff\xd8\xff", b"v/1\1"
_PNG_GREYS, _PNG_PALETTE = (0, 4), 3
_JPEG_MARKER, _JPEG_FRAMES = re.compile(rb"\xff[^\xff\0]"), (0xC0, 0xC1, 0xC2)
# Tag 274, of one short, in either byte order
_ORIENTATION = re.compile(b"\1\x12\0\3\0\0\0\1\0([\1-\x08])|\x12\1\3\0\1\0\0\0([\1-\x08])\0")
_EXR_TILED, _EXR_MULTI_PART = 0x02, 0x10
_TIFF_WIDTH, _TIFF_LENGTH = 256, 257
_TIFF_INTEGERS = {3: "H", 4: "I", 16: "Q"}
_HDR_SIZE = re.compile(rb"\n[-+]Y (\d{1,10}) [-+]X (\d{1,10})")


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


def declared_size(data: Data) -> tuple[int, int] | None:
    """(columns, rows) from the header alone. None where that is not to be had, as from a Targa."""
    try:
        match data[:2], data[2:4], data[8:12]:
            case b"\x89P", b"NG", _:
                columns, rows = _fields(">II", data, 16)
            case b"\xff\xd8", _, _:
                columns, rows, _ = _jpeg_frame(data)
            case b"v/", b"1\1", _:
                columns, rows = _exr_window(data, _exr_header(data)[1])
            case (b"II", b"*\0" | b"+\0", _) | (b"MM", b"\0*" | b"\0+", _):
                columns, rows = _tiff_size(data)
            case b"RI", b"FF", b"WEBP":
                columns, rows = _webp_size(data)
            case b"BM", _, _:
                columns, rows = _fields("<HH" if data[14:15] == b"\x0c" else "<ii", data, 18)
            case b"#?", _, _ if found := _HDR_SIZE.search(data[:4096]):
                rows, columns = map(int, found.groups())
            case _:
                return None
    except KeyError:
        return None
    return columns, abs(rows)  # a BMP that starts at the top has a negative height


def _tiff_size(data: Data) -> tuple[int, int]:
    order, is_big = "<" if data[:2] == b"II" else ">", b"+" in data[2:4]
    offset, count, entry_size = ("Q", "Q", 20) if is_big else ("I", "H", 12)
    (directory,) = _fields(order + offset, data, 8 if is_big else 4)
    values = {}
    for index in range(min(_fields(order + count, data, directory)[0], 64)):  # they come early
        entry = directory + struct.calcsize(count) + index * entry_size
        tag, kind = _fields(order + "HH", data, entry)
        if tag in (_TIFF_WIDTH, _TIFF_LENGTH):
            value = entry + 4 + struct.calcsize(offset)
            (values[tag],) = _fields(order + _TIFF_INTEGERS[kind], data, value)
    return values[_TIFF_WIDTH], values[_TIFF_LENGTH]


def _webp_size(data: Data) -> tuple[int, int]:
    if data[12:16] == b"VP8X":
        return (
            int.from_bytes(data[24:27], "little") + 1,
            int.from_bytes(data[27:30], "little") + 1,
        )
    if data[12:16] == b"VP8L":
        (bits,) = _fields("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    columns, rows = _fields("<HH", data, 26)
    return columns & 0x3FFF, rows & 0x3FFF


def _fields(layout: str, data: Data, position: int) -> tuple[int, ...]:
    expect_bytes(position + struct.calcsize(layout), len(data))
    return struct.unpack_from(layout, data, position)


def _png_size(data: bytes) -> tuple[int, int]:
    chunk = 8
    while not data.startswith(b"IEND", chunk + 4):
        chunk += 12 + _fields(">I", data, chunk)[0]
    columns, rows = _fields(">II", data, 16)
    return columns, rows


def exif_orientation(data: bytes) -> int:
    """1 for upright, and from 2 to 8 for the ways to turn and mirror it."""
    start = max(data.rfind(b"EXIF"), 0) if data.startswith(b"RIFF") else 0  # WebP has it last
    found = _ORIENTATION.search(data, start, start + 4096)
    return ord(found[1] or found[2]) if found else 1


def _jpeg_frame(data: Data) -> tuple[int, int, int]:
    """Its columns and rows, and where it starts."""
    segment = 2
    while True:
        marker = _JPEG_MARKER.search(data, segment)  # padding may come first
        segment = marker.start() if marker else max(segment, len(data))
        kind, length, rows, columns = _fields(">xBHxHH", data, segment)
        if kind in _JPEG_FRAMES:
            return columns, rows, segment
        segment += 2 + length


def _jpeg_size(data: bytes) -> tuple[int, int]:
    columns, rows, segment = _jpeg_frame(data)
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


def _exr_header(data: Data) -> tuple[int, dict[bytes, int], int]:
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
    return _exr_window(data, attributes)


def _exr_window(data: Data, attributes: dict[bytes, int]) -> tuple[int, int]:
    left, top, right, bottom = _fields("<4i", data, attributes[b"dataWindow"])
    return right - left + 1, bottom - top + 1
