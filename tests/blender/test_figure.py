import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.live import framing
from support.samples import add
from support.scenes import inventory, positions, render, select


def world_points(obj):
    points, matrix = positions(obj, evaluated=True), np.array(obj.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def read_off(obj):
    """The values that a reader would get for each vertex, from the labels and where they stand."""
    points, values = world_points(obj), []
    for index, letter in enumerate("XYZ"):
        labels = [
            c for c in obj.parent.children if c.name[:2] == f"{letter} " and "Name" not in c.name
        ]
        places = [label.matrix_world.translation[index] for label in labels]
        numbers = [float(label.data.body.replace("−", "-")) for label in labels]
        assert len(numbers) >= 2
        values.append(np.polyval(np.polyfit(places, numbers, 1), points[:, index]))
    return np.column_stack(values)


def assert_in_box(obj):
    points = world_points(obj)
    walls = [c for c in obj.parent.children if c.type == "MESH" and c != obj]
    assert len(walls) == 3
    corners = np.concatenate([world_points(wall) for wall in walls])
    assert (corners.min(0) < points.min(0)).all()
    assert (points.max(0) < corners.max(0)).all()


def duplicate(obj, *, linked=False):
    select(obj)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object


def test_ticks_give_true_values_however_steep_and_far_off():
    bpy.ops.gridform.add_height_field(
        formula="1000(x-101)^2+y",
        x_range=(100, 104),
        y_range=(-1, 1),
        location=(5, 0, 1),
        rotation=(0, 0, 1),
    )
    obj = bpy.context.object
    bpy.ops.gridform.make_figure()
    np.testing.assert_allclose(read_off(obj), positions(obj), rtol=1e-4, atol=0.01)
    assert_in_box(obj)
    assert np.ptp(world_points(obj), axis=0) == pytest.approx([1.9, 0.95, 1.1], abs=0.15)
    assert obj.location[:] == (5, 0, 1)
    assert not api.is_edited(obj)


def test_terrain_ticks_stay_true_when_its_scale_changes(tmp_path):
    obj = add("terrain", tmp_path)
    bpy.ops.gridform.make_figure()
    highest = np.loadtxt(tmp_path / "hill.asc", skiprows=5).max()
    for exaggeration in (1, 7):
        obj.gridform.terrain.exaggeration = exaggeration
        assert read_off(obj).max(0) == pytest.approx([5235, 5235, highest], abs=0.05)
        assert_in_box(obj)


@pytest.mark.parametrize("kind", ["height_field", "terrain"])
def test_ticks_stay_true_after_the_transform_of_the_figure_is_applied(kind, tmp_path):
    obj = add(kind, tmp_path)
    select(root := api.make_figure(obj))
    before = read_off(obj)
    root.scale, root.location = (2, 2, 2), (1, 2, 3)
    bpy.context.view_layer.update()
    bpy.ops.object.transform_apply()
    assert root.scale[:] == (1, 1, 1)
    api.update(obj, **{"exaggeration": 3} if kind == "terrain" else {"colormap": "NONE"})
    np.testing.assert_allclose(read_off(obj), before, rtol=1e-5, atol=1e-3)


def test_a_linked_duplicate_stays_on_its_own_ticks(tmp_path):
    api.make_figure(first := add("terrain", tmp_path))
    (second := duplicate(first, linked=True)).location.x += 3
    api.make_figure(second)
    before = read_off(second)
    api.update(first, exaggeration=3)
    np.testing.assert_allclose(read_off(second), before, rtol=1e-5, atol=1e-3)


def test_a_terrain_that_was_moved_and_put_back_is_on_its_ticks(tmp_path):
    api.make_figure(obj := add("terrain", tmp_path))
    before, obj.location.z = read_off(obj), 1
    api.update(obj, exaggeration=3)
    obj.location.z = 0
    np.testing.assert_allclose(read_off(obj), before, rtol=1e-5, atol=1e-3)


@pytest.mark.parametrize("goes_back", [False, True])
def test_a_surface_that_is_parented_into_a_figure_is_fitted(goes_back):
    obj, other = (api.add_height_field(formula=f"{size} x y") for size in (100, 7))
    own, others = api.make_figure(obj), api.make_figure(other)
    if goes_back:
        obj.parent = None
        bpy.context.view_layer.update()
    obj.parent = own if goes_back else others
    api.update(obj, formula="5 x y")
    np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


def test_a_linked_duplicate_leaves_the_base_of_a_solid_as_it_is():
    first = api.add_height_field(formula="100 x^2", solid=True)
    api.make_figure(first)
    before = world_points(first)
    (second := duplicate(first, linked=True)).location.x += 3
    api.make_figure(second, height=0.15)
    np.testing.assert_allclose(world_points(first), before, atol=1e-6)
    assert_in_box(second)


@pytest.mark.parametrize("studio", [False, True])
def test_a_figure_can_be_made_again_after_its_empty_is_deleted(studio):
    obj = api.add_height_field(formula="x y")
    select(api.make_figure(obj, studio=studio))
    assert bpy.ops.object.delete() == {"FINISHED"}
    assert api.make_figure(obj, studio=True).name in bpy.context.scene.objects
    np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


def test_a_parametric_surface_keeps_its_shape():
    bpy.ops.gridform.add_parametric(
        x_formula="8cos(u)sin(v)", y_formula="8sin(u)sin(v)", z_formula="4cos(v)"
    )
    bpy.ops.gridform.make_figure()
    sides = np.ptp(world_points(bpy.context.object), axis=0)
    assert sides / sides[0] == pytest.approx([1, 1, 0.5], abs=0.01)


def test_the_box_holds_across_the_frames():
    scene = bpy.context.scene
    scene.frame_end = 48
    bpy.ops.gridform.add_height_field(formula="x exp(-99(t-1)^2)", resolution=(5, 5))
    bpy.ops.gridform.make_figure()
    assert scene.frame_current == 1
    for frame in (1, 24, 48):
        scene.frame_set(frame)
        assert_in_box(bpy.context.object)


def test_the_box_holds_a_keyframed_slider():
    obj = api.add_height_field(formula="a x", resolution=(5, 5))
    obj.driver_add("gridform.height_field.sliders.a").driver.expression = "frame"
    api.make_figure(obj)
    bpy.context.scene.frame_set(250)
    assert_in_box(obj)
    assert read_off(obj)[:, 2].max() == pytest.approx(250, rel=1e-4)


def test_making_it_again_replaces_it():
    bpy.ops.gridform.add_height_field(formula="x y")
    bpy.ops.gridform.make_figure(studio=True)
    before = inventory(), len(bpy.data.worlds)
    for studio in (True, False):
        bpy.ops.gridform.make_figure(studio=studio)
        assert (inventory(), len(bpy.data.worlds)) == before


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


@pytest.mark.parametrize("formula", ["x^2 + y^2", "x y/1e4", "(x^2 + y^2)(2 + sin(t))"])
def test_a_base_keeps_its_share_of_the_width_and_leaves_the_box_to_the_surface(formula):
    bpy.context.scene.frame_end = 3
    ranges = {"x_range": (-10, 10), "y_range": (-3, 3), "resolution": (9, 9)}
    obj = api.add_height_field(formula=formula, solid=True, **ranges)
    api.make_figure(obj)
    points = world_points(obj)
    top, width = points[:81, 2], np.ptp(points[:, 0])
    assert top.min() - points[:, 2].min() == pytest.approx(0.05 * width, rel=0.02)
    assert np.ptp(top) > 0.6
    assert_in_box(obj)
    np.testing.assert_allclose(read_off(obj), positions(obj), rtol=1e-3, atol=1e-3)


def test_a_solid_that_leaves_its_figure_gets_its_own_base_back():
    obj = api.add_height_field(formula="100 x^2", solid=True)
    api.make_figure(obj)
    obj.parent = None
    assert positions(obj, evaluated=True)[:, 2].min() == pytest.approx(-0.1)


def test_a_figure_saved_before_bases_were_kept_leaves_them_as_they_are():
    obj = api.add_height_field(formula="100 x^2", solid=True)
    api.make_figure(obj)
    del obj.data.gridform["base_scales"]
    api.rebuild(obj)
    assert positions(obj)[:, 2].min() == pytest.approx(-0.1)


def test_labels_stand_out_against_a_dark_studio():
    api.set_up_studio([obj := api.add_height_field(formula="x y")], background=(0, 0, 0))
    labels = [part for part in api.make_figure(obj, studio=True).children if part.type == "FONT"]
    assert min(label.color[0] for label in labels) > 0.5 + bpy.context.scene.world.color[0]


def test_a_terrain_in_a_figure_prints_with_its_stated_base(tmp_path):
    obj = add("terrain", tmp_path, solid=True, print_width=120, base_thickness=3)
    api.make_figure(obj)
    x, _, z = world_points(obj).T
    assert np.diff(np.unique(z))[0] / np.ptp(x) == pytest.approx(3 / 120, rel=1e-3)
    assert_in_box(obj)


def test_thinned_labels_keep_zero():
    root = api.make_figure(api.add_height_field(formula="x y"), ticks=12)
    assert "X 0.0" in [part.name for part in root.children]


def test_a_four_is_filled_within_its_outline():
    root = api.make_figure(api.add_height_field(formula="x y", x_range=(0, 5)))
    (label,) = (part for part in root.children if part.name == "X 4")
    filled = sum(face.area for face in label.to_mesh().polygons)
    label.data.fill_mode = "NONE"
    outline = label.to_mesh()
    a, b = np.array([[outline.vertices[v].co for v in e.vertices] for e in outline.edges]).swapaxes(
        0, 1
    )
    assert filled == pytest.approx(abs(np.cross(a, b)[:, 2].sum()) / 2, rel=0.1)


def test_long_labels_do_not_run_into_each_other():
    obj = api.add_height_field(formula="x y", x_range=(-71.37, -71.25), y_range=(0, 0.17))
    root = api.make_figure(obj)
    bpy.context.view_layer.update()
    labels = [part for part in root.children if part.name.startswith("X −")]
    gaps = np.diff(sorted(label.location.x for label in labels))
    assert gaps.min() > max(label.dimensions.x for label in labels)
    assert len(labels) >= 3


@pytest.mark.parametrize("lines", [{"look": "WIRE"}, {"look": "WIRE", "contours": True}])
def test_lines_are_round_in_the_box_and_do_not_size_it(lines):
    obj = api.add_height_field(formula="x^2 sin(y/100)/1000", y_range=(0, 1000), **lines)
    api.make_figure(obj)
    for width in (0.3, 1):
        obj.gridform.height_field.line_width = width
        rings = world_points(obj).reshape(-1, 4, 3)
        diameters = np.linalg.norm(rings[:, :2] - rings[:, 2:], axis=2)
        assert diameters == pytest.approx(width / 100 * 1.89, rel=0.05)
    assert np.ptp(world_points(obj)[:, 2]) > 1
    assert not api.is_edited(obj)


def test_the_box_holds_the_modifiers_of_a_surface_with_lines():
    obj = api.add_height_field(formula="x y", look="GRID")
    obj.modifiers.new("Array", "ARRAY").count = 3
    api.make_figure(obj)
    assert_in_box(obj)


def test_a_duplicate_that_lost_its_file_does_not_stop_a_redraw(tmp_path):
    first = add("terrain", tmp_path)
    api.make_figure(first)
    duplicate(first).gridform.terrain.filepath = "absent.asc"
    before = inventory()
    api.make_figure(first)
    assert inventory() == before


def test_a_duplicate_that_was_moved_aside_gets_its_own_figure():
    first = api.add_height_field(formula="x^2 - y^2", location=(0, 1, 0))
    api.make_figure(first)
    before, second = world_points(first), duplicate(first)
    second.location.x += 3
    api.update(second, formula="10xy")
    middle = world_points(second)[:, :2].mean(axis=0)
    api.make_figure(second)
    api.rebuild(first)
    np.testing.assert_allclose(world_points(first), before, atol=1e-6)
    assert world_points(second)[:, :2].mean(axis=0) == pytest.approx(middle, abs=1e-3)
    for obj in first, second:
        np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)
        assert_in_box(obj)


def test_a_duplicate_that_stays_shares_true_ticks():
    first = api.add_height_field(formula="x^2 - y^2")
    root = api.make_figure(first)
    second = duplicate(first)
    api.update(second, formula="10xy")
    assert api.make_figure(second) == root
    for obj in first, second:
        np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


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


def test_other_objects_are_refused():
    bpy.ops.gridform.add_grid()
    with pytest.raises(RuntimeError, match="Needs a Gridform height field"):
        bpy.ops.gridform.make_figure()


@pytest.mark.parametrize("is_changed", [False, True])
def test_the_sun_takes_over_from_an_untouched_startup_lamp(is_changed):
    bpy.ops.wm.read_homefile()
    lamp = bpy.data.objects["Light"]
    lamp.data.energy += is_changed
    api.make_figure(api.add_height_field(), studio=True)
    assert lamp.hide_render != is_changed


@pytest.mark.parametrize("kind", ["height_field", "parametric", "terrain"])
def test_only_a_surface_outside_its_box_has_outgrown_it(kind, tmp_path):
    obj = add(kind, tmp_path, contours=True)
    for is_fitted in (True, False, True):
        if is_fitted:
            api.make_figure(obj)
        else:
            taller = {"formula": "x^2 + y^2", "z_formula": "5 sin(v)", "height_range": (0, 900)}
            stored = getattr(obj.gridform, kind)
            api.update(obj, **{name: v for name, v in taller.items() if hasattr(stored, name)})
        bpy.context.view_layer.update()
        assert framing.has_outgrown(obj) != is_fitted


def test_applying_the_transform_of_a_figure_is_not_outgrowing_it():
    root = api.make_figure(obj := api.add_height_field())
    root.location.x, root.scale = 3, (2, 2, 2)
    select(root)
    bpy.ops.object.transform_apply()
    bpy.context.view_layer.update()
    assert not framing.has_outgrown(obj)
