"""The camera, sun and background of a figure."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bpy_extras.object_utils import world_to_camera_view
from support.figures import part
from support.scenes import render


@pytest.mark.parametrize("change", [None, "move", "zoom", "keyframe"])
def test_the_camera_is_framed_again_unless_the_user_has_changed_it(change):
    obj, scene = api.add_height_field(formula="x y"), bpy.context.scene
    api.make_figure(obj, studio=True)
    camera, sun, world = scene.camera, bpy.data.objects["Sun"], scene.world
    sun.data.energy, sun.rotation_euler.z = 7, 2
    if change == "move":
        camera.location.z += 1
    elif change == "zoom":
        camera.data.lens = 35
    elif change:
        camera.keyframe_insert("location")
    place, obj.parent.name = camera.location.copy(), "Renamed"
    api.make_figure(obj, size=4, studio=True)
    assert (scene.camera, scene.world) == (camera, world)
    assert (sun.data.energy, sun.rotation_euler.z) == (7, 2)
    assert camera.location[:] == pytest.approx((place if change else 2 * place)[:], rel=1e-3)


def test_a_scene_gets_one_sun_however_many_studios():
    surfaces = [api.add_height_field(formula="x y") for _ in range(2)]
    for obj in surfaces:
        api.make_figure(obj, studio=True)
    api.set_up_studio(surfaces)
    assert (len(bpy.data.lights), len(bpy.data.cameras)) == (1, 3)


def test_labels_stand_out_against_a_dark_studio():
    api.set_up_studio([obj := api.add_height_field(formula="x y")], background=(0, 0, 0))
    labels = part(api.make_figure(obj, studio=True), "Labels").data
    assert labels.attributes["Color"].data[0].color[0] > 0.5 + bpy.context.scene.world.color[0]


def test_the_studio_frames_it_on_true_white_and_keeps_the_old_world(tmp_path):
    scene = bpy.context.scene
    scene.world = mine = bpy.data.worlds.new("Mine")
    scene.render.resolution_x, scene.render.resolution_y = 160, 120
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    bpy.ops.gridform.add_height_field(formula="x y")
    bpy.ops.gridform.make_figure(studio=True)
    is_white = (render(tmp_path / "figure.png") > 0.995).all(axis=2)
    assert is_white[[0, -1]].all()
    assert is_white[:, [0, -1]].all()
    assert 0.2 < 1 - is_white.mean() < 0.7
    assert mine.users


def test_every_wall_is_light_in_solid_view(tmp_path):
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = 320, 240
    scene.render.engine = "BLENDER_WORKBENCH"
    surface = api.add_height_field()
    figure = api.make_figure(surface, studio=True)
    surface.hide_render = True
    picture, greys = render(tmp_path / "figure.png"), []
    axes = part(figure, "Axes")
    for wall in sorted(axes.data.polygons, key=lambda face: face.area)[-3:]:
        x, y, _ = world_to_camera_view(scene, scene.camera, axes.matrix_world @ wall.center)
        row, column = round(240 * y), round(320 * x)
        greys.append(np.median(picture[row - 5 : row + 5, column - 5 : column + 5, :3]))
    assert len(greys) == 3
    assert 0.5 < min(greys) <= max(greys) < min(greys) + 0.1


@pytest.mark.parametrize("is_changed", [False, True])
def test_the_sun_takes_over_from_an_untouched_startup_lamp(is_changed):
    bpy.ops.wm.read_homefile()
    lamp = bpy.data.objects["Light"]
    lamp.data.energy += is_changed
    api.make_figure(api.add_height_field(), studio=True)
    assert lamp.hide_render != is_changed


def hill_picture(path, engine, scale):
    """The same figure of a hill, whatever the `scale` of its heights, with no labels or walls."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = 160, 120
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = engine, 16, False
    hill = api.add_height_field(formula=f"{2 * scale:.9f} exp(-5r^2)")
    for child in api.make_figure(hill, height=0.6).children:
        child.hide_render = child != hill
    api.set_up_studio([hill])
    return render(path)


@pytest.mark.parametrize(
    ("engine", "scale"), [("BLENDER_WORKBENCH", 1e-3), ("CYCLES", 1e-7), ("CYCLES", 1e7)]
)
def test_a_stretch_does_not_spoil_the_shading(engine, scale, tmp_path):
    plain, stretched = (hill_picture(tmp_path / "a.png", engine, s) for s in (1, scale))
    assert np.percentile(abs(plain - stretched).max(axis=2), 99) < 0.05


def test_a_surface_that_leaves_a_far_stretched_figure_is_smooth_again():
    api.make_figure(obj := api.add_height_field(formula="10^6 x y"))
    assert not obj.data.polygons[0].use_smooth
    obj.parent = None
    bpy.context.view_layer.update()
    assert (obj.data.polygons[0].use_smooth, obj.active_material.name) == (True, "Gridform Color")
