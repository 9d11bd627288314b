"""Objects keep their settings, and rebuild in place."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.samples import KINDS, add
from support.scenes import bring_in, inventory, positions, reopen, run_blender, save

# For each kind, a setting and a value that change the vertex count.
CHANGES = {
    "grid": ("cells", (3, 3)),
    "height_field": ("resolution", (12, 12)),
    "parametric": ("resolution", (12, 12)),
    "implicit": ("resolution", (12, 12, 12)),
    "curve": ("resolution", (12, 4)),
    "vector_field": ("resolution", (2, 2, 2)),
    "terrain": ("max_error", 10),
    "bezier": ("samples", 5),
    "voxel_text": ("rows", 9),
    "lithophane": ("pixel_size", 4),
}
each_kind = pytest.mark.parametrize("kind", KINDS)


def change(obj):
    setattr(getattr(obj.gridform, obj.gridform.kind), *CHANGES[obj.gridform.kind])
    bpy.context.view_layer.update()


def changed_positions(kind, folder):
    return positions(add(kind, folder, **dict([CHANGES[kind]])))


@each_kind
def test_a_change_keeps_everything_but_the_geometry(kind, tmp_path):
    expected = changed_positions(kind, tmp_path)
    obj = add(kind, tmp_path, location=(1, 2, 3))
    mesh, material = obj.data, bpy.data.materials.new("Mine")
    mesh.materials.clear()
    mesh.materials.append(material)
    obj.modifiers.new("Mine", "WELD")
    obj.parent = parent = bpy.data.objects.new("Parent", None)
    obj.keyframe_insert("location")
    before = inventory()

    change(obj)
    assert np.array_equal(positions(obj), expected)
    assert (obj.data, obj.parent, obj.location[:]) == (mesh, parent, (1, 2, 3))
    assert (mesh.materials[:], obj.modifiers.keys()) == ([material], ["Mine"])
    assert obj.animation_data.action
    assert inventory() == before


@each_kind
def test_settings_survive_saving(kind, tmp_path):
    expected = changed_positions(kind, tmp_path)
    name = add(kind, tmp_path).name
    reopen(tmp_path / "saved.blend")
    assert not api.is_edited(bpy.data.objects[name])
    change(bpy.data.objects[name])
    assert np.array_equal(positions(bpy.data.objects[name]), expected)


@each_kind
def test_undo_and_redo(kind, tmp_path):
    name = add(kind, tmp_path).name
    first = positions(bpy.context.object)
    bpy.ops.ed.undo_push()
    change(bpy.context.object)
    second = positions(bpy.context.object)
    bpy.ops.ed.undo_push()

    bpy.ops.ed.undo()
    assert np.array_equal(positions(bpy.data.objects[name], evaluated=True), first)
    bpy.ops.ed.redo()
    assert np.array_equal(positions(bpy.data.objects[name], evaluated=True), second)
    bpy.ops.ed.undo()
    change(bpy.data.objects[name])
    assert np.array_equal(positions(bpy.data.objects[name]), second)


@each_kind
def test_a_duplicate_is_independent(kind, tmp_path):
    original = add(kind, tmp_path)
    first = positions(original)
    bpy.ops.object.duplicate()
    change(copy := bpy.context.object)
    assert np.array_equal(positions(original), first)
    assert np.array_equal(positions(copy), changed_positions(kind, tmp_path))


@each_kind
def test_linked_duplicates_share_their_settings(kind, tmp_path):
    original = add(kind, tmp_path)
    bpy.ops.object.duplicate(linked=True)
    change(copy := bpy.context.object)
    assert copy.data == original.data
    assert api.settings_of(copy) == api.settings_of(original)
    assert np.array_equal(positions(original), changed_positions(kind, tmp_path))


def test_an_object_given_another_mesh_takes_its_settings():
    coarse, fine = (
        api.add_grid(style="QUADS", cells=(2, 2)),
        api.add_grid(style="QUADS", cells=(5, 5)),
    )
    coarse.data = fine.data
    bpy.context.view_layer.update()
    assert len(fine.data.polygons) == 25
    assert coarse.gridform.grid.cells[:] == (5, 5)


@each_kind
def test_an_appended_object_is_live(kind, tmp_path):
    expected = changed_positions(kind, tmp_path)
    name = add(kind, tmp_path).name
    save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    change(obj := bring_in(tmp_path / "library.blend", name))
    assert np.array_equal(positions(obj), expected)


def test_a_bad_edit_keeps_the_last_mesh_and_says_why(caplog):
    obj = api.add_height_field(formula="x*y")
    good = positions(obj)
    obj.gridform.height_field.formula = "sinn(x)"
    assert "sinn" in obj.gridform.error
    assert obj.gridform.error in caplog.text
    assert np.array_equal(positions(obj, evaluated=True), good)
    obj.gridform.height_field.formula = "x*y"
    assert obj.gridform.error == ""


def test_a_failed_update_changes_nothing():
    obj = api.add_grid(style="QUADS")
    with pytest.raises(api.GridformError, match="over the limit"):
        api.update(obj, style="LATTICE", cells=(9999, 9999))
    assert api.settings_of(obj) == api.Grid(style="QUADS")
    assert (len(obj.data.polygons), obj.gridform.error) == (100, "")


def test_the_mesh_outlives_its_source_file(tmp_path):
    good = positions(add("terrain", tmp_path))
    (tmp_path / "hill.asc").unlink()
    reopen(tmp_path / "saved.blend")
    obj = bpy.context.object
    assert obj.gridform.error == ""
    change(obj)
    assert "hill.asc" in obj.gridform.error
    assert np.array_equal(positions(obj, evaluated=True), good)


def test_without_the_addon_the_file_keeps_its_mesh_and_settings(tmp_path):
    api.add_grid(style="QUADS", name="Kept", cells=(7, 2))
    save(path := tmp_path / "saved.blend")
    script = (
        "import bpy; obj = bpy.data.objects['Kept']; assert not hasattr(obj, 'gridform');"
        "assert len(obj.data.polygons) == 14; bpy.ops.wm.save_mainfile()"
    )
    result = run_blender("--factory-startup", path, "--python-expr", script)
    assert result.returncode == 0, result.stderr
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert api.settings_of(bpy.data.objects["Kept"]) == api.Grid(style="QUADS", cells=(7, 2))


def test_settings_from_a_newer_version_are_left_alone():
    obj = api.add_grid(style="QUADS")
    obj.gridform.version += 1
    change(obj)
    assert "newer Gridform" in obj.gridform.error
    assert len(obj.data.polygons) == 100


def test_other_objects_gain_no_settings():
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.scene.frame_set(2)
    assert not bpy.context.object.is_property_set("gridform")
    assert not bpy.context.object.data.is_property_set("gridform")
