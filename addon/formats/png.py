"""The size on paper of a PNG, which Blender before 4.5 cannot write."""

import struct
import zlib

_SIGNATURE_BYTES, _INCHES_PER_METRE = 8, 1000 / 25.4
# Exif has a density of its own, and Blender's texts have the path of the .blend.
_DROPPED = b"pHYs", b"eXIf", b"tEXt"


def with_dpi(png: bytes, dpi: float) -> bytes:
    density = round(dpi * _INCHES_PER_METRE)
    body = b"pHYs" + struct.pack(">IIB", density, density, 1)
    chunks, at = [], _SIGNATURE_BYTES
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind not in _DROPPED:
            chunks.append(png[at : at + length + 12])
        at += length + 12
    chunks.insert(1, struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)))
    return png[:_SIGNATURE_BYTES] + b"".join(chunks)
