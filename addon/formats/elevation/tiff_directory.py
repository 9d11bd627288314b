"""The list of tags in a TIFF, read without `tifffile`. Many programs write it at the very end."""

import struct
from pathlib import Path

from ..files import expect_bytes

_MOST_TAGS = 4096


def tag_codes(path: Path) -> set[int]:
    """Those of the first image. Refuses a file that ends before they do."""
    found = path.stat().st_size
    with path.open("rb") as file:

        def read(start: int, layout: str, times: int = 1) -> list[int]:
            size = times * struct.calcsize(order + layout)
            expect_bytes(start + size, found)
            file.seek(start)
            return [number for (number,) in struct.iter_unpack(order + layout, file.read(size))]

        signature = file.read(4)
        order = "<" if signature.startswith(b"II") else ">"
        offset, count, entry = ("8xQ", "Q", "H18x") if b"+" in signature else ("4xI", "H", "H10x")
        (start,) = read(0, offset)
        (tags,) = read(start, count)
        return set(read(file.tell(), entry, min(tags, _MOST_TAGS)))
