"""Gridform's materials follow the look, and no material of the user's is replaced or lost."""

import bpy
import pytest
from bl_ext.user_default.gridform import api
from support.scenes import bring_in, reopen, save

each_other_look = pytest.mark.parametrize("other", [{"look": "HIDDEN_LINE"}, {"colormap": "NONE"}])
USUAL = {"look": "SURFACE", "colormap": "VIRIDIS"}


def add_surface():
    return api.add_height_field(resolution=(9, 9), name="Surface")


def test_our_material_comes_and_goes_but_never_replaces_the_users():
    obj = api.add_grid(style="QUADS", colors="UV")
    obj.gridform.grid.colors = "NONE"
    assert (obj.data.materials[:], len(bpy.data.materials)) == ([], 1)
    obj.data.materials.append(mine := bpy.data.materials.new("Mine"))
    obj.gridform.grid.colors = "UV"
    assert obj.data.materials[:] == [mine]


@each_other_look
def test_a_copy_of_our_material_is_the_users(other):
    obj = add_surface()
    obj.active_material = copy = obj.active_material.copy()
    for look in other, USUAL:
        api.update(obj, **look)
        assert obj.data.materials[:] == [copy]


@each_other_look
def test_changes_to_a_material_that_is_out_of_use_are_saved(other, tmp_path):
    (obj := add_surface()).active_material.roughness = 0.125
    api.update(obj, **other)
    reopen(tmp_path / "a.blend")
    api.update(obj := bpy.data.objects["Surface"], **USUAL)
    assert obj.active_material.roughness == 0.125


def test_an_appended_material_follows_the_look_and_comes_back(tmp_path):
    add_surface().active_material.roughness = 0.125
    save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    api.add_grid()
    obj = bring_in(tmp_path / "library.blend", "Surface")
    assert obj.active_material.name == "Gridform Color.001"
    api.update(obj, look="HIDDEN_LINE")
    assert obj.active_material.name == "Gridform Unlit"
    api.update(obj, **USUAL)
    assert obj.active_material.roughness == 0.125


def test_a_material_goes_with_the_last_mesh_that_had_it():
    bpy.data.meshes.remove(add_surface().data)
    assert [material.users for material in bpy.data.materials] == [0]


def test_a_new_object_does_not_get_a_linked_material(tmp_path):
    add_surface()
    save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Surface"]
    assert add_surface().active_material.library is None


def test_a_mesh_saved_with_no_record_of_its_materials_gets_one_when_it_is_rebuilt():
    del (obj := add_surface()).data.gridform["given_materials"]
    api.update(obj, formula="x")
    obj.active_material = copy = obj.active_material.copy()
    api.update(obj, look="HIDDEN_LINE")
    assert obj.data.materials[:] == [copy]
