"""Unpacks WOFF and WOFF2, which HarfBuzz does not read."""

import io
from collections.abc import Collection

import brotli  # noqa: F401  # fontTools would put off the lack of it until a file is read
from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

from ..core.errors import GridformError


def unpack(packed: bytes, only: Collection[str] = ()) -> bytes:
    """As TrueType or OpenType, with all its tables or `only` some."""
    try:
        reader, unpacked = SFNTReader(io.BytesIO(packed)), io.BytesIO()
        tags = [tag for tag in reader.tables if not only or tag in only]
        writer = SFNTWriter(unpacked, len(tags), reader.sfntVersion)
        for tag in tags:
            writer[tag] = reader[tag]
        writer.close()
    except Exception as error:  # fontTools fails on a damaged file with any type
        raise GridformError("the font is cut off or damaged: it cannot be unpacked") from error
    return unpacked.getvalue()
