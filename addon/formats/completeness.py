"""Whether a file that Blender wrote is all there. Its writers do not report a full disk."""

import os
import re
import struct
from pathlib import Path

_PNG_END = b"IEND\xaeB`\x82"
_ZSTD, _ZSTD_SEEK_TABLE_END = b"\x28\xb5\x2f\xfd", b"\xb1\xea\x92\x8f"
_PLY_BYTES = {b"uchar": 1, b"int": 4, b"float": 4}
_BYTES_AT_ONCE = 2**20


def require_whole(is_whole: bool) -> None:
    """For use inside `files.replacing`, which names the file."""
    if not is_whole:
        raise OSError("Only a part of it was written. The disk may be full")


def is_whole_png(path: Path) -> bool:
    return _ends_with(path, _PNG_END)


def is_whole_blend(path: Path) -> bool:
    """Blender itself reports any failure but one in the last blocks of a compressed file."""
    with path.open("rb") as file:
        start = file.read(7)
    return start == b"BLENDER" or (start[:4] == _ZSTD and _ends_with(path, _ZSTD_SEEK_TABLE_END))


def is_whole_mp4(path: Path) -> bool:
    """Whether its boxes fill it exactly, and include the index, which is written last."""
    position, size, kinds = 0, path.stat().st_size, set()
    with path.open("rb") as file:
        while position + 8 <= size:
            file.seek(position)
            length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            if (length := long_length if length == 1 else length) < 8:
                return False
            position += length
            kinds.add(kind)
    return position == size and b"moov" in kinds


def is_whole_obj(path: Path, elements: int) -> bool:
    """Whether it has a whole line for each of `elements`: vertices, faces and loose edges."""
    found = 0
    with path.open("rb") as file:
        while lines := file.read(_BYTES_AT_ONCE) + file.readline():
            found += sum(map((b"\n" + lines).count, (b"\nv ", b"\nf ", b"\nl ")))
    return found == elements and _ends_with(path, b"\n")


def is_whole_ply(path: Path, corners: int) -> bool:
    """Whether a binary file, with `corners` in all its faces, is as long as its header says."""
    with path.open("rb") as file:
        header, end, _ = file.read(_BYTES_AT_ONCE).partition(b"\nend_header\n")
    size = len(header + end) + 4 * corners
    for count, properties in re.findall(rb"\nelement \w+ (\d+)((?:\nproperty .*)*)", header):
        types = re.findall(rb"\nproperty (?:list )?(\w+)", properties)  # of a list, its length
        size += int(count) * sum(_PLY_BYTES[name] for name in types)
    return bool(end) and path.stat().st_size == size


def _ends_with(path: Path, ending: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - len(ending), 0))
        return file.read() == ending
