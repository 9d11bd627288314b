"""Hand work is never overwritten."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.samples import KINDS, add
from support.scenes import positions


def in_edit_mode(operator, **options):
    def edit(obj):
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        operator(**options)
        bpy.ops.object.mode_set(mode="OBJECT")

    return edit


def move_a_vertex(obj):
    obj.data.vertices[37].co.z += 0.001


def paint(obj):
    obj.data.color_attributes["Color"].data[5].color = 0.1, 0.2, 0.3, 1


def move_a_uv(obj):
    obj.data.uv_layers[0].data[9].uv.x += 0.01


def give_a_face_a_material(obj):
    obj.data.polygons[3].material_index = 1


def add_multires(obj):
    bpy.ops.object.multires_subdivide(modifier=obj.modifiers.new("Sculpt", "MULTIRES").name)


EDITS = {
    "multires": add_multires,
    "skin": lambda obj: obj.modifiers.new("Skin", "SKIN"),
    "vertex": move_a_vertex,
    "move": in_edit_mode(bpy.ops.transform.translate, value=(0, 0, 1)),
    "subdivide": in_edit_mode(bpy.ops.mesh.subdivide),
    "flip": in_edit_mode(bpy.ops.mesh.flip_normals),
    "seams": in_edit_mode(bpy.ops.mesh.mark_seam),
    "sharp": in_edit_mode(bpy.ops.mesh.mark_sharp),
    "paint": paint,
    "new colors": lambda obj: obj.data.color_attributes.new("Mine", "BYTE_COLOR", "CORNER"),
    "uv": move_a_uv,
    "face material": give_a_face_a_material,
    "weights": lambda obj: obj.vertex_groups.new().add([0], 0.5, "ADD"),
    "shape key": lambda obj: obj.shape_key_add(),
}
each_edit = pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)


def snapshot(obj):
    mesh = obj.data
    return (
        positions(obj).tolist(),
        [loop.vertex_index for loop in mesh.loops],
        [item.uv[:] for item in mesh.uv_layers[0].data],
        [[item.color[:] for item in layer.data] for layer in mesh.color_attributes],
        sorted(layer.name for layer in mesh.attributes if layer.name[0] != "."),
        len(obj.vertex_groups),
        mesh.shape_keys is not None,
    )


@pytest.fixture
def wave():
    bpy.ops.gridform.add_height_field(formula="a*sin(x+t)", resolution=(9, 9))
    bpy.context.scene.frame_set(2)
    assert "Color" in bpy.context.object.data.color_attributes
    return bpy.context.object


@each_edit
@pytest.mark.parametrize("trigger", ["resolution", "slider", "frame", "reopen"])
def test_an_edit_is_kept(wave, edit, trigger, tmp_path):
    edit(wave)
    before = snapshot(wave)
    if trigger == "reopen":
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "edited.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "edited.blend"))
        wave = bpy.context.object
    if trigger in {"resolution", "reopen"}:
        wave.gridform.height_field.resolution = 5, 5
    elif trigger == "slider":
        wave.gridform.height_field.sliders.a = 3
    bpy.context.scene.frame_set(10)
    assert snapshot(wave) == before
    assert api.is_edited(wave)


@pytest.mark.parametrize("edit", [move_a_vertex, paint])
@pytest.mark.parametrize("flush", [False, True])
@pytest.mark.parametrize("trigger", ["slider", "frame"])
def test_an_edit_right_after_a_rebuild_is_kept(wave, edit, flush, trigger):
    """The depsgraph reports our write and the script's edit as one update."""
    wave.gridform.height_field.sliders.a = 2
    edit(wave)
    before = snapshot(wave)
    if flush:
        bpy.context.view_layer.update()
    if trigger == "slider":
        wave.gridform.height_field.sliders.a = 3
    bpy.context.scene.frame_set(10)
    assert snapshot(wave) == before


def tilt_normals(obj):
    mesh = obj.data
    if bpy.app.version >= (4, 5):
        mesh.attributes["custom_normal"].data[3].vector = 0.6, 0, 0.8
    else:
        mesh.normals_split_custom_set_from_vertices([(0.6, 0, 0.8)] * len(mesh.vertices))


@pytest.mark.parametrize(
    "edit", [in_edit_mode(bpy.ops.mesh.point_normals, target_location=(0, 0, 9)), tilt_normals]
)
@pytest.mark.parametrize("change", [{"samples": 5}, {"scale": 2}])
def test_edited_custom_normals_are_kept(edit, change):
    bpy.ops.gridform.add_bezier(shape="SHEET", samples=4)
    sheet = bpy.context.object
    edit(sheet)
    before = [normal.vector[:] for normal in sheet.data.corner_normals]
    for name, value in change.items():
        setattr(sheet.gridform.bezier, name, value)
    bpy.context.view_layer.update()
    assert [normal.vector[:] for normal in sheet.data.corner_normals] == before
    assert api.is_edited(sheet)


@each_edit
def test_rebuild_discards_the_edit(wave, edit):
    edit(wave)
    wave.gridform.height_field.resolution = 5, 5
    bpy.ops.gridform.rebuild()
    bpy.context.scene.frame_set(48)
    x, _, z = positions(wave, evaluated=True).T
    assert len(x) == 25
    np.testing.assert_allclose(z, np.sin(x + 2), atol=1e-5)
    assert not api.is_edited(wave)


def test_detach_keeps_the_edit_and_drops_the_settings(wave):
    move_a_vertex(wave)
    before = snapshot(wave)
    bpy.ops.gridform.detach()
    bpy.context.scene.frame_set(10)
    assert snapshot(wave) == before
    assert not wave.is_property_set("gridform")


def test_the_api_refuses_to_overwrite_an_edit(wave):
    move_a_vertex(wave)
    with pytest.raises(api.GridformError, match="edited by hand"):
        api.update(wave, resolution=(5, 5))
    assert wave.gridform.height_field.resolution[:] == (9, 9)


@pytest.mark.parametrize("mode", ["EDIT", "SCULPT", "WEIGHT_PAINT", "TEXTURE_PAINT"])
@pytest.mark.parametrize("kind", KINDS)
def test_visiting_another_mode_is_no_edit(kind, mode, tmp_path):
    obj = add(kind, tmp_path)
    bpy.ops.object.mode_set(mode=mode)
    if mode == "EDIT":
        bpy.ops.mesh.select_all(action="INVERT")
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not api.is_edited(obj)


@pytest.mark.parametrize(
    "mode", ["EDIT", "SCULPT", "WEIGHT_PAINT", "VERTEX_PAINT", "TEXTURE_PAINT"]
)
def test_a_change_made_in_another_mode_waits(wave, mode):
    wave.gridform.height_field.formula = "x"
    bpy.ops.object.mode_set(mode=mode)
    wave.gridform.height_field.resolution = 5, 5
    bpy.context.view_layer.update()
    assert len(wave.data.vertices) == 81
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(positions(wave, evaluated=True)) == 25


def test_undoing_the_edit_makes_the_object_live_again(wave):
    bpy.ops.ed.undo_push()
    move_a_vertex(wave)
    bpy.context.scene.frame_set(3)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    bpy.context.scene.frame_set(24)
    x, _, z = positions(bpy.context.object).T
    np.testing.assert_allclose(z, np.sin(x + 1), atol=1e-5)
