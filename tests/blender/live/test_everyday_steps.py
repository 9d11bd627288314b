"""Shading, Vertex Paint, empty vertex groups, Apply Transform and Set Origin are no hand work."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.live import objects
from support.cages import assert_cage_fits, lift
from support.figures import read_off, world_points
from support.samples import KINDS, add
from support.scenes import positions, reopen, select


def visit_vertex_paint(obj):
    bpy.ops.object.mode_set(mode="VERTEX_PAINT")
    bpy.ops.object.mode_set(mode="OBJECT")


def apply(location=(1, 2, 3), rotation=(0.3, 0.5, 0.7), scale=(2, 3, 0.5)):
    def step(obj):
        obj.location, obj.rotation_euler, obj.scale = location, rotation, scale
        bpy.ops.object.transform_apply()
        assert obj.matrix_basis.is_identity

    return step


def set_origin(obj):
    bpy.context.scene.cursor.location = 1, -2, 3
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")


STEPS = {
    "flat": lambda obj: bpy.ops.object.shade_flat(),
    "smooth": lambda obj: bpy.ops.object.shade_smooth(),
    "vertex paint": visit_vertex_paint,
    "vertex group": lambda obj: bpy.ops.object.vertex_group_add(),
    "apply": apply(),
    "apply mirror": apply(scale=(-1, 1, 1)),
    "origin": set_origin,
    "geometry to origin": lambda obj: bpy.ops.object.origin_set(type="GEOMETRY_ORIGIN"),
}


def wave(formula="sin(x + t)", **settings):
    select(obj := api.add_height_field(formula=formula, resolution=(9, 9), **settings))
    return obj


def flatness(obj):
    return {not face.use_smooth for face in obj.data.polygons}


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_rebuild_gives_back_what_the_step_left(kind, step, tmp_path):
    obj = add(kind, tmp_path)
    STEPS[step](obj)
    points, shading, groups = world_points(obj), flatness(obj), obj.vertex_groups.keys()
    assert not api.is_edited(obj)
    api.update(obj, triangulate=True)
    np.testing.assert_allclose(world_points(obj), points, atol=1e-4)
    assert (flatness(obj), obj.vertex_groups.keys()) == (shading, groups)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("is_reopened", [False, True])
def test_it_still_animates(step, is_reopened, tmp_path):
    STEPS[step](obj := wave(colormap="NONE"))
    before = positions(obj)
    if is_reopened:
        reopen(tmp_path / "a.blend")
    bpy.context.scene.frame_set(24)
    assert abs(positions(bpy.context.object) - before).max() > 0.1


@pytest.mark.parametrize("formula", ["sin(x + t)", "(t - 1/24) x y"])  # the second starts flat
def test_later_frames_are_where_the_transform_would_have_put_them(formula):
    free, applied = wave(formula), wave(formula)
    free.location, free.rotation_euler, free.scale = (1, 2, 3), (0.3, 0.5, 0.7), (2, 3, 0.5)
    apply()(applied)
    set_origin(applied)
    bpy.context.scene.frame_set(48)
    np.testing.assert_allclose(world_points(applied), world_points(free), atol=1e-5)


def test_an_edit_is_kept_through_apply_transform():
    (obj := wave()).data.vertices[40].co.z += 0.001
    apply()(obj)
    before = positions(obj)
    bpy.context.scene.frame_set(24)
    np.testing.assert_array_equal(positions(obj), before)


def test_shading_from_a_script_is_kept_until_the_setting_changes():
    obj = wave()
    obj.data.shade_flat()
    api.update(obj, resolution=(5, 5))
    assert flatness(obj) == {True}
    api.update(obj, smooth=False)
    api.update(obj, smooth=True)
    assert flatness(obj) == {False}


def test_one_flat_face_is_an_edit():
    (obj := wave()).data.polygons[0].use_smooth = False
    assert api.is_edited(obj)


def test_a_surface_follows_its_cage_after_apply_transform(square):
    apply()(square)
    lift(square)
    assert_cage_fits(square)


def test_a_figure_has_true_ticks_around_an_applied_transform():
    true = positions(obj := wave("x y"))
    apply(rotation=(0, 0, 0))(obj)
    api.make_figure(obj)
    np.testing.assert_allclose(read_off(obj), true, atol=1e-3)


def test_nodes_keep_an_applied_transform():
    live, converted = wave(), wave()
    for obj in live, converted:
        select(obj)
        apply()(obj)
    api.convert_to_nodes(converted)
    bpy.context.scene.frame_set(30)
    np.testing.assert_allclose(world_points(converted), world_points(live), atol=1e-4)


@pytest.mark.parametrize("step", ["apply", "origin"])
@pytest.mark.parametrize("change", [{"scale": 2}, {"up_axis": "Y"}])
def test_a_bezier_setting_acts_as_it_would_have_without_the_step(step, change):
    free, changed = api.add_bezier(), api.add_bezier()
    for obj in free, changed:
        obj.location, obj.rotation_euler, obj.scale = (1, 2, 3), (0.3, 0.5, 0.7), (2, 3, 0.5)
    select(changed)
    STEPS[step](changed)
    for obj in free, changed:
        api.update(obj, **change)
    np.testing.assert_allclose(world_points(changed), world_points(free), atol=1e-4)
    cages = [world_points(obj.gridform.bezier.cage) for obj in (changed, free)]
    np.testing.assert_allclose(*cages, atol=1e-4)


@pytest.mark.parametrize("step", ["flat", "smooth"])
def test_a_solid_keeps_its_sharp_rim_through_shading_and_apply_transform(step):
    STEPS[step](obj := wave(solid=True))
    rim = [edge.use_edge_sharp for edge in obj.data.edges]
    apply()(obj)
    assert not api.is_edited(obj)
    bpy.context.scene.frame_set(24)
    assert sum(rim) == 32
    assert [edge.use_edge_sharp for edge in obj.data.edges] == rim


def test_dragging_a_modifier_on_an_edited_mesh_builds_nothing(monkeypatch):
    modifier = (obj := wave()).modifiers.new("Displace", "DISPLACE")
    bpy.context.view_layer.update()
    obj.data.vertices[40].co.z += 1
    bpy.context.view_layer.update()
    builds, build = [], objects.build
    monkeypatch.setattr(objects, "build", lambda *given: builds.append(given) or build(*given))
    for modifier.strength in range(4):
        bpy.context.view_layer.update()
    assert not builds
    assert api.is_edited(obj)
