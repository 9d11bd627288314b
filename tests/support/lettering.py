"""Test fonts, and voxel text read back as pixels. For tests in Blender."""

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
