"""An export or a render has the current settings, or says by name that it has not."""

import bpy
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import Gltf
from support.scenes import render, reopen, run_blender, save, set_up_camera


def test_an_unkeyed_change_is_not_exported_after_reopening(tmp_path):
    obj = api.add_height_field(name="Slope", formula="a x", resolution=(2, 2))
    sliders = obj.gridform.height_field.sliders
    sliders.keyframe_insert("a")
    sliders.a = 3
    reopen(tmp_path / "a.blend")
    api.export_buffers(obj := bpy.data.objects["Slope"], tmp_path / "a.glb", up="Z")
    assert obj.gridform.height_field.sliders.a == 1
    assert Gltf(tmp_path / "a.glb").attribute("POSITION")[:, 2].max() == pytest.approx(1)


def retyped_plate():
    plate = api.add_voxel_text(name="Plate", text="Ann", plate="RAISED", width=0.06)
    plate.data.vertices[0].co.z -= 1e-4
    plate.gridform.voxel_text.text = "Bob"
    return plate


def test_an_export_names_an_edited_object_whose_settings_have_changed(tmp_path):
    with pytest.warns(match="Plate has the mesh of earlier settings.*edited by hand"):
        api.export_for_print(retyped_plate(), tmp_path / "a.stl")


def test_an_edit_alone_is_no_warning(tmp_path, recwarn, caplog):
    plate = retyped_plate()
    plate.gridform.voxel_text.text = "Ann"
    api.export_for_print(plate, tmp_path / "a.stl")
    set_up_camera(pixels=8)
    render(tmp_path / "a.png")
    assert (recwarn.list, caplog.text) == ([], "")


def test_a_render_names_each_object_that_stands_still_once(tmp_path):
    retyped_plate()
    api.add_height_field(name="Frozen", formula="sin(x + t)").data.vertices[0].co.z = 5
    api.add_height_field(name="Moving", formula="sin(x + t)")
    set_up_camera(pixels=8)
    bpy.context.scene.frame_end, bpy.context.scene.render.filepath = 3, str(tmp_path / "#")
    save(tmp_path / "a.blend")
    said = run_blender(tmp_path / "a.blend", "-a").stderr
    assert [said.count(f"{name} has the") for name in ("Plate", "Frozen", "Moving")] == [1, 1, 0]
