import bpy
import numpy as np
import pytest
from support.paths import DATA, needs_data
from support.scenes import positions


@needs_data
def test_one_of_each_from_real_files_never_goes_through_bmesh(monkeypatch):
    monkeypatch.delattr("bmesh.new")
    add = bpy.ops.gridform

    add.add_bezier(filepath=str(DATA / "bezier/bpt/teapotCGA.bpt"))
    assert bpy.context.object.dimensions.z == pytest.approx(3.15)  # the knob of the lid
    add.add_terrain(filepath=str(DATA / "elevation/hgt/N44W072.hgt"), fit=False)
    heights = positions(bpy.context.object)[:, 2]
    assert (len(heights), heights.min(), heights.max()) == (1201**2, 115, 1908)
    add.add_height_field(formula="0.2*sin(25*sqrt(x^2+y^2)+t)")
    x, y, z = positions(bpy.context.object).T
    np.testing.assert_allclose(z, 0.2 * np.sin(25 * np.hypot(x, y) + 1 / 24), atol=1e-5)
    add.add_grid()
    add.add_voxel_text(text="Hello, World")
    assert sum(len(mesh.uv_layers) for mesh in bpy.data.meshes) == 5
