"""What all the add operators have in common."""

import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.geometry import Shape
from support.samples import KINDS, add, required_settings
from support.scenes import inventory, positions

each_kind = pytest.mark.parametrize("kind", KINDS)


@each_kind
def test_default_object_is_at_the_cursor_selected_and_active(kind, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.scene.cursor.location = 1, 2, 3
    obj = add(kind, tmp_path)
    assert obj.gridform.kind == kind
    assert bpy.context.selected_objects == [obj]
    assert obj.location[:] == (1, 2, 3)
    assert len(obj.data.uv_layers) == 1
    assert np.isfinite(positions(obj)).all()
    least, most = (0.0999, 0.1001) if kind == "lithophane" else (0.5, 25)  # it has its true size
    assert least < max(obj.dimensions) < most
    assert not api.is_edited(obj)


@each_kind
def test_default_faces_point_outward_or_up(kind, tmp_path):
    shape = Shape.of(add(kind, tmp_path).data)
    assert shape.is_wound_consistently()
    if shape.open_edges():
        assert shape.face_normals()[:, 2].min() > 0
    else:
        assert shape.volume() > 0


@each_kind
def test_operator_api_and_bmesh_agree(kind, tmp_path):
    by_operator = add(kind, tmp_path)
    settings = required_settings(kind, tmp_path)
    by_api = getattr(api, f"add_{kind}")(**settings, name="Mine", location=(0, 0, 2))
    assert (by_api.name, by_api.location.z) == ("Mine", 2)
    assert np.array_equal(positions(by_operator), positions(by_api))

    before = inventory()
    bm = api.to_bmesh(KINDS[kind](**settings))
    assert np.array_equal([vertex.co for vertex in bm.verts], positions(by_api))
    assert inventory() == before


@each_kind
def test_in_edit_mode_the_shape_joins_the_mesh(kind, tmp_path):
    expected = api.build(KINDS[kind](**required_settings(kind, tmp_path))).positions
    bpy.ops.mesh.primitive_cube_add(location=(5, 0, 0), rotation=(0.3, 0.2, 0.1))
    cube = bpy.context.object
    cube.scale = 2, -1, 3
    cube.data.uv_layers[0].name = "Mine"
    bpy.ops.object.mode_set(mode="EDIT")
    add(kind, tmp_path, location=(0, 1, 0))
    assert bpy.context.mode == "EDIT_MESH"
    bpy.ops.object.mode_set(mode="OBJECT")

    assert (bpy.data.objects[:], bpy.data.meshes[:]) == ([cube], [cube.data])
    assert cube.data.uv_layers.keys() == ["Mine"]
    colors = cube.data.color_attributes
    assert colors.active_color_name == colors.default_color_name == "".join(colors.keys())
    selected = [cube.matrix_world @ vertex.co for vertex in cube.data.vertices if vertex.select]
    np.testing.assert_allclose(selected, expected + np.float32([0, 1, 0]), atol=1e-4)
    assert len(cube.data.vertices) == 8 + len(expected)
    assert not any(
        cube.data.materials[face.material_index]
        for face in cube.data.polygons[:6]
        if cube.data.materials
    )


@pytest.mark.parametrize(
    ("is_live", "names"), [(False, ["Color"]), (True, ["Color", "Color Corner"])]
)
def test_shapes_added_in_edit_mode_keep_their_colors(is_live, names):
    (bpy.ops.gridform.add_parametric if is_live else bpy.ops.mesh.primitive_cube_add)()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.gridform.add_height_field()
    bpy.ops.gridform.add_grid()
    bpy.ops.object.mode_set(mode="OBJECT")
    layers = bpy.context.object.data.color_attributes
    assert layers.keys() == names
    surface, paper = (
        api.build(kind()).attributes["Color"].values for kind in (api.HeightField, api.Grid)
    )
    for layer, wanted in (layers[0], surface), (layers[-1], paper):
        assert {item.color[:] for item in layer.data} >= set(map(tuple, wanted.tolist()))


@each_kind
def test_adding_is_one_undo_step(kind, tmp_path):
    bpy.ops.ed.undo_push()
    before = inventory()
    getattr(bpy.ops.gridform, f"add_{kind}")(
        "EXEC_DEFAULT", True, **required_settings(kind, tmp_path)
    )
    bpy.ops.ed.undo()
    assert inventory() == before


@each_kind
def test_triangulate_keeps_the_surface(kind, tmp_path):
    plain, split = add(kind, tmp_path), add(kind, tmp_path, triangulate=True)
    assert {len(face.vertices) for face in split.data.polygons} == {3}
    assert len(split.data.polygons) == len(plain.data.loop_triangles)
    assert len(split.data.uv_layers) == 1


def test_an_operator_takes_sliders_by_their_letters():
    bpy.ops.gridform.add_height_field(formula="a x + B", a=3, B=0.5)
    assert positions(bpy.context.object)[:, 2].max() == 3.5
    assert api.settings_of(bpy.context.object).sliders == {"a": 3, "B": 0.5}


def test_a_deleted_object_leaves_its_name_to_the_next():
    bpy.ops.gridform.add_grid()
    bpy.ops.object.delete()
    bpy.ops.gridform.add_grid()
    assert bpy.context.object.name == "Reference Grid"


def test_rotation_and_align():
    bpy.ops.gridform.add_grid(rotation=(math.pi / 2, 0, 0))
    assert bpy.context.object.rotation_euler.x == pytest.approx(math.pi / 2)
    bpy.context.scene.cursor.rotation_euler = 0, 0.5, 0
    bpy.context.scene.cursor.location = 1, 2, 3
    bpy.ops.gridform.add_grid(align="CURSOR")
    assert bpy.context.object.rotation_euler.y == pytest.approx(0.5)
    assert bpy.context.object.location[:] == bpy.context.scene.cursor.location[:] == (1, 2, 3)
    bpy.ops.gridform.add_grid(align="VIEW")  # there is no view in the background
    assert bpy.context.object.rotation_euler[:] == (0, 0, 0)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("grid", {"cells": (100_000, 100_000)}),
        ("grid", {"spacing": 1e-9}),
        ("height_field", {"resolution": (5000, 5000)}),
        ("parametric", {"resolution": (50_000, 50_000)}),
        ("bezier", {"samples": 5000}),
    ],
)
def test_a_request_over_the_limit_is_refused(kind, settings, tmp_path):
    before = inventory()
    with pytest.raises(RuntimeError, match="over the limit of 20,000,000"):
        add(kind, tmp_path, **settings)
    assert inventory() == before


def test_the_limit_is_a_preference():
    preferences = bpy.context.preferences.addons["bl_ext.user_default.gridform"].preferences
    preferences.max_vertices = 1000
    try:
        with pytest.raises(api.GridformError, match="1,681 vertices is over the limit of 1,000"):
            api.add_grid(style="QUADS", cells=(40, 40))
    finally:
        preferences.property_unset("max_vertices")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cells": (0, 4)}, "cells must be at least 1, not 0"),
        ({"cells": (2.5, 4)}, "cells must be a whole number"),
        ({"cells": 4}, "cells needs 2 numbers"),
        ({"size": (1, math.nan)}, "size must be at least"),
        ({"style": "quads"}, "style must be one of LINES, LATTICE"),
        ({"triangulate": "no"}, "triangulate must be True or False"),
        ({"location": (1, 2)}, "location needs 3 numbers"),
    ],
)
def test_the_api_refuses_what_an_operator_would_clamp(settings, message):
    before = inventory()
    with pytest.raises(api.GridformError, match=message):
        api.add_grid(**settings)
    assert inventory() == before


def test_an_edit_straight_after_the_operator_is_kept():
    bpy.ops.gridform.add_grid()
    obj = bpy.context.object
    obj.data.vertices[1].co.z = 5
    with pytest.raises(api.GridformError, match="edited by hand"):
        api.update(obj, triangulate=True)
    assert obj.data.vertices[1].co.z == 5
