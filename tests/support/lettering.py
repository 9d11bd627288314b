"""Test fonts, and voxel text read back as pixels. For tests in Blender."""

import struct
from pathlib import Path

import numpy as np
import pytest
from bl_ext.user_default.gridform import api

_FONTS = {
    "inter": ("fonts-inter-variable", "truetype/inter-vf/InterVariable.ttf"),
    "lobster": ("fonts-lobster", "opentype/lobster/lobster.otf"),
    "vga": ("fonts-pc", "pc/Px_IBM_VGA8.ttf"),
    "cga": ("fonts-pc", "pc/Px_IBM_CGA.ttf"),
}


def font(name):
    """Its path. The test is skipped if the font is absent."""
    if name == "builtin":
        return ""
    package, file = _FONTS[name]
    if not (path := Path("/usr/share/fonts", file)).is_file():
        pytest.skip(f"Debian's {package} is not installed")
    return str(path)


def woff2(truetype):
    """The same font as the WOFF2 spec lays it out, in Brotli blocks that are not compressed."""
    (count,) = struct.unpack_from(">H", truetype, 4)
    directory = tables = b""
    for tag, start, size in struct.iter_unpack(">4s4xII", truetype[12 : 12 + 16 * count]):
        digits = [size >> shift & 127 for shift in (21, 14, 7) if size >> shift]
        directory += b"\xff" if tag in (b"glyf", b"loca") else b"\x3f"  # not transformed
        directory += tag + bytes([*(128 | digit for digit in digits), size & 127])
        tables += truetype[start : start + size]
    stream = b""
    for start in range(0, len(tables), 2**16):
        block = tables[start : start + 2**16]
        header = (len(block) - 1) << 3 | 1 << 19
        stream += (header if start else header << 1).to_bytes(3, "little") + block
    stream += b"\3"
    length = (48 + len(directory) + len(stream) + 3) // 4 * 4
    sizes = length, count, len(truetype), len(stream)
    header = b"wOF2" + truetype[:4] + struct.pack(">IH2xII24x", *sizes)
    return (header + directory + stream).ljust(length, b"\0")


def pixels_of(positions):
    """From the corners of cubes of size 1, one layer deep. The bottom row comes first."""
    cells = positions.reshape(-1, 8, 3).mean(axis=1)[:, 1::-1]
    cells = np.rint(cells - cells.min(axis=0)).astype(int)
    pixels = np.zeros(cells.max(axis=0) + 1, bool)
    pixels[tuple(cells.T)] = True
    return pixels


def cubes(**settings):
    return api.build(api.VoxelText(style="CUBES", depth=1, voxel_size=1, **settings))


def pixels(**settings):
    return pixels_of(cubes(**settings).positions)


def letters(text, **settings):
    """The pixels of each character that has any, by its place in `text`."""
    mesh = cubes(text=text, **settings)
    owner = np.empty(len(mesh.positions), int)
    owner[mesh.topology.corner_verts] = mesh.attributes["character"].values.repeat(4)
    return {index: pixels_of(mesh.positions[owner == index]) for index in np.unique(owner).tolist()}
