"""A look inside TrueType, OpenType and WOFF fonts before Blender opens them.

Blender crashes on a font whose family name it cannot read, as in a file that was cut off.
"""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from ..core.errors import GridformError
from .files import naming

_SIGNATURES = b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF"
_FAMILY_IDS = 1, 16, 21
# (platform, encoding) of the names that FreeType reads, besides those of the Unicode platform.
_READABLE = (1, 0), (3, 0), (3, 1), (3, 10)
_HEADER, _RECORD = 6, 12  # bytes, in a table of names


def check_font(path: Path, try_unreadable: Callable[[Path], object]) -> None:
    """Raises `GridformError` for a font that would crash Blender.

    WOFF2 goes to `try_unreadable`, since Python has no Brotli to unpack it.
    """
    with naming(path):
        data = path.read_bytes()
    if data.startswith(b"wOF2"):
        try_unreadable(path)
    # Blender refuses damaged files of other formats by itself.
    elif data.startswith(_SIGNATURES) and not _is_named(data):
        raise GridformError(f"The font {path.name} is cut off or damaged: it has no family name")


def _is_named(data: bytes) -> bool:
    try:
        return _names_a_family(_name_table(data))
    except (struct.error, zlib.error):
        return False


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
