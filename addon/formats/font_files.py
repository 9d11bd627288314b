"""TrueType, OpenType, collections, WOFF and WOFF2, as HarfBuzz reads them."""

import contextlib
import functools
import hashlib
import struct
from collections.abc import Hashable
from pathlib import Path

import uharfbuzz as hb

from ..core.errors import GridformError
from . import woff
from .files import expect_bytes, naming, replacing, stamp

_PLAIN = b"\0\1\0\0", b"OTTO", b"true", b"ttcf"
_PACKED = b"wOFF", b"wOF2"
_NEEDED = b"cmap", b"head", b"hhea", b"hmtx", b"maxp"
_OUTLINES = b"glyf", b"CFF ", b"CFF2"
_DIRECTORY_BYTES = 4096  # enough to list 255 tables


class FontFile:
    """Unpacking a web font takes up to a second, so the result is kept in the folder `cache`."""

    def __init__(self, path: Path, cache: Path) -> None:
        self._path, self._cache = path, cache
        self.key = str(path), stamp(path)

    def read(self) -> hb.Blob:
        with naming(self._path):
            data, tags = self._tables(())
            if lacking := [tag.decode() for tag in _NEEDED if tag not in tags]:
                raise GridformError(f"the font is damaged: it has no {lacking[0]} table")
            if tags.isdisjoint(_OUTLINES):
                raise GridformError("the font has no outlines")
        return data

    def read_character_map(self) -> hb.Blob:
        with naming(self._path):
            return self._tables(("cmap", "maxp"))[0]

    def _tables(self, only: tuple[str, ...]) -> tuple[hb.Blob, set[bytes]]:
        """The font, and the tags that it has."""
        kept = _unpacked_path(self._cache, self.key, only)
        with contextlib.suppress(OSError, GridformError, hb.HarfBuzzError):
            with kept.open("rb", buffering=0) as file:
                directory = file.read(_DIRECTORY_BYTES)
            # Mapping is safe for the copy alone, which unlike a user's file never changes in place.
            mapped = hb.Blob.from_file_path(kept)
            if tags := _whole_tables(directory, len(mapped)):  # a power cut can leave it all zeros
                return mapped, tags
        with self._path.open("rb") as source:
            signature = source.read(4)
        if signature not in _PLAIN + _PACKED:
            raise GridformError("not a TrueType, OpenType, WOFF or WOFF2 font")
        data = self._path.read_bytes()
        if signature in _PACKED:
            data = woff.unpack(data, only)
            with contextlib.suppress(OSError, GridformError):  # a read-only folder costs only time
                self._cache.mkdir(parents=True, exist_ok=True)
                for outdated in self._cache.glob(f"{kept.name.partition('-')[0]}-*.sfnt"):
                    outdated.unlink()
                with replacing(kept) as draft:
                    draft.write_bytes(data)
        return hb.Blob(data), _whole_tables(data, len(data))


@functools.lru_cache(256)
def _unpacked_path(cache: Path, key: tuple[str, Hashable], only: tuple[str, ...]) -> Path:
    """The copies of all versions of one file have the same name up to the hyphen."""
    return cache / f"{_digest((key[0], only))}-{_digest(key)}.sfnt"


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _whole_tables(data: bytes, length: int) -> set[bytes]:
    """The tags of the first font, from the start of a file of that `length`.

    HarfBuzz would take a table that is cut off as an empty one.
    """
    expect_bytes(16, len(data))
    (start,) = struct.unpack_from(">I", data, 12) if data.startswith(b"ttcf") else (0,)
    expect_bytes(start + 12, len(data))
    end = start + 12 + 16 * struct.unpack_from(">H", data, start + 4)[0]
    expect_bytes(end, len(data))
    tables = list(struct.iter_unpack(">4s4xII", data[start + 12 : end]))
    expect_bytes(max((offset + size for _, offset, size in tables), default=0), length)
    return {tag for tag, _, size in tables if size}
