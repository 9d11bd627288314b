"""A look inside TrueType, OpenType, WOFF and WOFF2 fonts before Blender opens them.

Blender crashes on a font whose family name it cannot read, as in a file that was cut off.
"""

import io
import struct
import zlib
from pathlib import Path

from ..core.errors import GridformError

_PLAIN = b"\0\1\0\0", b"OTTO", b"true"
_FAMILY_IDS = 1, 16, 21
# (platform, encoding) of the names that FreeType reads, besides those of the Unicode platform.
_READABLE = (1, 0), (3, 0), (3, 1), (3, 10)
_WOFF2_NAME, _WOFF2_GLYF, _WOFF2_LOCA, _WOFF2_OTHER = 5, 10, 11, 63  # numbers that stand for tags
_HEADER, _RECORD = 6, 12  # bytes, in a table of names


def check_font(path: Path) -> None:
    """Raises `GridformError` for a font that would crash Blender."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise GridformError(f"Cannot read {path}: {error.strerror}") from None
    try:
        is_named = _may_be_named(data)
    except (struct.error, zlib.error):
        is_named = False
    if not is_named:
        raise GridformError(f"The font {path.name} is cut off or damaged: it has no family name")


def _may_be_named(data: bytes) -> bool:
    if data.startswith(b"wOF2"):  # Python has no Brotli, so only the sizes of its tables show
        return _woff2_name_size(data) > _HEADER + _RECORD
    if data.startswith((*_PLAIN, b"ttcf", b"wOFF")):
        return _names_a_family(_name_table(data))
    return True  # Blender refuses damaged files of other formats by itself


def _woff2_name_size(data: bytes) -> int:
    (count,) = struct.unpack_from(">H", data, 12)
    directory = io.BytesIO(data[48:])
    for _ in range(count):
        transform, tag = divmod(_byte(directory), 64)
        is_name = directory.read(4) == b"name" if tag == _WOFF2_OTHER else tag == _WOFF2_NAME
        size = _base_128(directory)
        if is_name:
            return size
        if transform != (3 if tag in (_WOFF2_GLYF, _WOFF2_LOCA) else 0):
            _base_128(directory)  # its size when transformed
    return 0


def _base_128(stream: io.BytesIO) -> int:
    number = 0
    for _ in range(5):
        has_more, digit = divmod(_byte(stream), 128)
        number = 128 * number + digit
        if not has_more:
            break
    return number


def _byte(stream: io.BytesIO) -> int:
    return int(struct.unpack("B", stream.read(1))[0])


def _name_table(data: bytes) -> bytes:
    """Empty unless all of it is there. Of a collection, Blender reads the first font."""
    if data.startswith(b"wOFF"):
        (count,) = struct.unpack_from(">H", data, 12)
        tables = [struct.unpack_from(">4sIII", data, 44 + 20 * i) for i in range(count)]
    else:
        (start,) = struct.unpack_from(">I", data, 12) if data.startswith(b"ttcf") else (0,)
        (count,) = struct.unpack_from(">H", data, start + 4)
        entries = (struct.unpack_from(">4s4xII", data, start + 12 + 16 * i) for i in range(count))
        tables = [(tag, offset, size, size) for tag, offset, size in entries]
    for tag, offset, stored, size in tables:
        if tag == b"name" and offset + stored <= len(data):
            table = data[offset : offset + stored]
            return zlib.decompressobj().decompress(table, size) if stored < size else table
    return b""


def _names_a_family(table: bytes) -> bool:
    count, storage = struct.unpack_from(">2xHH", table)
    end_of_records = _HEADER + _RECORD * count
    return any(
        name in _FAMILY_IDS
        and (platform == 0 or (platform, encoding) in _READABLE)
        and end_of_records <= storage + offset < storage + offset + size <= len(table)
        for platform, encoding, name, size, offset in (
            struct.unpack_from(">HH2xHHH", table, at)
            for at in range(_HEADER, end_of_records, _RECORD)
        )
    )
