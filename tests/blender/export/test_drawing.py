"""Exported buffers, drawn by OpenGL from their declared offsets and strides."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import Gltf
from support.opengl import SIDE, OpenGL

X, Y = np.meshgrid(*[(np.arange(SIDE) + 0.5) / SIDE * 4 - 2] * 2)
PACKED = "uv:unorm16x2,color:unorm8x4,normal:snorm8x3,position:snorm16x3"


@pytest.fixture(scope="module")
def opengl():
    opengl = OpenGL()
    yield opengl
    opengl.close()


def exported(obj, folder, **options):
    api.export_buffers(obj, folder / "a.gltf", **options)
    return Gltf(folder / "a.gltf")


@pytest.mark.parametrize("interleaved", [True, False])
@pytest.mark.parametrize(
    ("layout", "index_type"), [("auto", "AUTO"), ("gles1", "UINT8"), (PACKED, "UINT32")]
)
def test_a_wall_shows_its_colors_uvs_and_normal(opengl, tmp_path, layout, index_type, interleaved):
    wall = api.add_grid(style="QUADS", plane="XZ", size=(2, 1), cells=(5, 3), colors="UV")
    options = {"vertex_layout": layout, "index_type": index_type, "interleaved": interleaved}
    gltf = exported(wall, tmp_path, **options)
    u, v, zero = X / 2 + 0.5, Y + 0.5, 0 * X
    expected = {
        "COLOR_0": (u, v, zero),
        "TEXCOORD_0": (u, 1 - v, zero),
        "NORMAL": (zero, zero, zero + 1),
    }
    for semantic, channels in expected.items():
        values, drawn = opengl.draw(gltf, semantic)
        assert np.array_equal(drawn, (abs(X) < 1) & (abs(Y) < 0.5))
        assert np.abs(values - np.dstack(channels))[drawn].max() < 0.02


def test_a_smooth_sphere_shows_its_near_side(opengl, tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=96, ring_count=48, radius=1.5)
    bpy.ops.object.shade_smooth()
    gltf = exported(bpy.context.object, tmp_path, vertex_layout="compact")
    normals, drawn = opengl.draw(gltf, "NORMAL")
    radius = np.hypot(X, Y) / 1.5
    assert drawn[radius < 0.98].all()
    assert not drawn[radius > 1].any()
    expected = np.dstack([X / 1.5, Y / 1.5, np.sqrt(np.abs(1 - radius**2))])
    assert np.abs(normals - expected)[radius < 0.95].max() < 0.03


@pytest.mark.parametrize(("style", "mesh"), [("LINES", 0), ("QUADS", 1), ("TRIANGLES", 1)])
def test_lines_and_wireframes_have_no_diagonals(opengl, tmp_path, style, mesh):
    side = 2 * X[0, 52]  # so that the outer lines run through the middles of pixels
    grid = api.add_grid(style=style, size=(side, side), cells=(1, 1))
    _, drawn = opengl.draw(exported(grid, tmp_path, up="Z", wireframe=True), "POSITION", mesh)
    outline = np.isclose(np.maximum(abs(X), abs(Y)), side / 2)
    is_corner = np.isclose(abs(X), abs(Y)) & outline  # which OpenGL may leave out
    assert np.array_equal(drawn | is_corner, outline)
