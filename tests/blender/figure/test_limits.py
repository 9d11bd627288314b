"""Contents are cut at a figure's limits, and their colors hold through an animation."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure import extents, feature, fit, updating
from bl_ext.user_default.gridform.figure.effort import Effort
from bl_ext.user_default.gridform.live import objects
from support.figures import assert_in_box, on_screen, part, picture, texts, world_points
from support.scenes import positions


def legend(root):
    ((scale, _),) = picture(root).sheet.color_bars
    return scale.first, scale.last


def area(obj):
    return sum(face.area for face in obj.data.polygons)


def test_a_graph_is_cut_and_recolored_and_comes_back_whole():
    bowl = api.add_height_field(formula="x^2 + y^2", x_range=(-5, 5), y_range=(-5, 5))
    root = api.make_figure(bowl, z_limits=(0, 9), x_limits=(8, 0), color_bar=True)
    x, y, z = positions(bowl).T
    assert (x.min(), np.hypot(x, y).max(), z.max()) == pytest.approx((0, 3, 9), abs=0.01)
    assert legend(root) == pytest.approx((0, 9), abs=0.01)
    assert_in_box(bowl)
    assert bowl.gridform.height_field.x_range[:] == (-5, 5)

    root.gridform.figure.z_limits = 0, 0
    bpy.context.view_layer.update()
    assert positions(bowl)[:, 2].max() == pytest.approx(50)
    assert_in_box(bowl)
    bowl.parent = None
    bpy.context.view_layer.update()
    assert positions(bowl)[:, 0].min() == -5


def test_a_cut_sphere_has_the_area_that_archimedes_gives():
    ball = api.add_parametric(
        x_formula="cos(u) sin(v)", y_formula="sin(u) sin(v)", z_formula="cos(v)", v_range=(0, np.pi)
    )
    api.make_figure(ball, x_limits=(-0.2, 0.7))
    assert area(ball) == pytest.approx(2 * np.pi * 0.9, rel=0.01)
    assert not ball.data.copy().validate()


@pytest.mark.parametrize("kind", ["height_field", "parametric", "implicit", "curve"])
def test_every_formula_stays_in_the_box(kind):
    obj = getattr(api, f"add_{kind}")(**({} if kind == "curve" else {"look": "GRID"}))
    low, high = np.quantile(positions(obj), [0.1, 0.8], axis=0).tolist()
    api.make_figure(obj, **{f"{a}_limits": (low[n], high[n]) for n, a in enumerate("xyz")})
    assert_in_box(obj)
    assert not api.is_edited(obj)


def test_what_lies_on_a_limit_stays_and_what_is_beyond_it_says_so():
    floor, roof = (api.add_height_field(formula=z, resolution=(3, 3)) for z in "05")
    root = api.make_figure([floor, roof], z_limits=(0, 1))
    assert (area(floor), area(roof)) == pytest.approx((4, 0))
    api.update(root, x_limits=(4, 5))
    assert area(floor) == 0
    api.update(root, x_limits=(0, 0), z_limits=(0, 0))
    assert (area(floor), area(roof)) == pytest.approx((4, 4))


@pytest.mark.parametrize("how", ["keyed", "driven", "keyed later"])
def test_a_legend_holds_an_animated_slider_and_follows_an_edit(how):
    scene, path = bpy.context.scene, "gridform.height_field.sliders.a"
    scene.frame_end = 10
    obj = api.add_height_field(formula="a x", resolution=(5, 5))
    if how == "keyed later":
        api.make_figure(obj)
    if how == "driven":
        obj.driver_add(path).driver.expression = "frame"
    else:
        for frame in 10, 1:
            obj.gridform.height_field.sliders.a = frame
            obj.keyframe_insert(path, frame=frame)
    root = obj.parent or api.make_figure(obj)
    api.update(root, color_bar=True)
    for frame in 1, 10, 4:
        scene.frame_set(frame)
        assert legend(root) == pytest.approx((-10, 10))
    api.update(obj, formula="a x/100")
    scene.frame_set(10)
    assert legend(root) == pytest.approx((-0.1, 0.1))


def test_arrows_are_labelled_in_front_of_the_surface_and_framed_closely():
    saddle = api.add_height_field(formula="x^2 - y^2", resolution=(9, 9))
    root = api.make_figure(saddle, style="ARROWS", studio=True)
    surface, labels = (on_screen(world_points(o)) for o in (saddle, part(root, "Labels")))
    assert labels[:, 2].max() < surface[:, 2].min()
    heights = np.append(surface[:, 1], labels[:, 1])
    assert 0 < heights.min() < 0.06
    assert 0.94 < heights.max() < 1


def test_a_solid_stays_closed_and_a_field_keeps_its_arrows():
    block = api.add_height_field(formula="2 + x y", solid=True, show_point=True, point=(-0.5, 0))
    field = api.add_vector_field()
    count = len(field.data.vertices)
    api.make_figure([block, field], x_limits=(0, 1))
    assert positions(block)[:, 0].min() == 0
    assert len(block.data.loops) == 2 * len(block.data.edges)
    assert positions(field)[:, 0].min() > -0.3
    assert len(field.data.vertices) == pytest.approx(count, rel=0.1)


def test_with_limits_on_one_axis_the_others_still_hold_every_frame():
    bpy.context.scene.frame_end = 48
    bowl = api.add_height_field(formula="x^2 + y^2 + 0.9 - t/3")
    root = api.make_figure(bowl, z_limits=(0, 1))
    assert positions(bowl)[:, 0].max() < 0.4
    assert 1 < picture(root).sheet.scales[0].axis.high / (0.1 + 2 / 3) ** 0.5 < 1.1


@pytest.mark.parametrize("look", ["SURFACE", "GRID"])
def test_new_limits_on_an_animation_suit_its_frames_at_once(look):
    bpy.context.scene.frame_end = 48
    wave = api.add_height_field(formula="10 x sin(pi t) + 0.3y", look=look, resolution=(33, 33))
    root = api.make_figure(wave)
    root.gridform.figure.x_limits = 0, 0.2
    bpy.context.view_layer.update()
    z = picture(root).sheet.scales[2].axis
    assert 2.3 < min(-z.low, z.high) <= max(-z.low, z.high) < 2.7
    assert_in_box(wave)


def test_the_little_that_limits_leave_of_an_animation_is_in_a_box_that_holds_still():
    scene = bpy.context.scene
    scene.frame_end = 24
    bump = api.add_height_field(formula="exp(-9r^2) t", x_range=(-5, 5), y_range=(-5, 5))
    root = api.make_figure(bump)
    api.update(root, z_limits=(0.2, 1))
    box = fit.box_of(root)
    for frame in 10, 24:
        scene.frame_set(frame)
        assert fit.box_of(root) == box
        assert_in_box(bump)


def test_a_frame_that_an_estimate_has_missed_is_still_in_the_box():
    scene = bpy.context.scene
    scene.frame_end = 48
    spike = api.add_height_field(formula="y + 9exp(-2000r^2 - 9000(t - 1)^2)", resolution=(9, 9))
    root = api.make_figure(spike)
    api.update(root, x_limits=(-0.5, 0.5))
    for frame, top in (2, 1), (24, 9), (25, 9):
        scene.frame_set(frame)
        assert fit.box_of(root)[2].high == pytest.approx(top, rel=0.2)
        assert_in_box(spike)


def count_builds(monkeypatch):
    builds, build = [], objects.build
    monkeypatch.setattr(objects, "build", lambda *given: builds.append(1) or build(*given))
    return builds


# Each is least at the first frame, where t is 0. At the last, sin(t) is 1.
@pytest.mark.parametrize(
    ("kind", "settings", "top"),
    [
        ("curve", {"z_formula": "(1 + sin(t)) sin(5u)"}, 2.04),
        ("implicit", {"formula": "rho = 0.8 + sin(t)"}, 1.8),
        ("implicit", {"formula": "z < sin(t) - y^2"}, 1),
        ("vector_field", {"x_formula": "0", "y_formula": "0", "z_formula": "0.1 + sin(t)"}, 1.135),
    ],
)
def test_new_limits_suit_any_animation_without_building_it(kind, settings, top, monkeypatch):
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, 37
    scene.frame_set(0)
    obj = getattr(api, f"add_{kind}")(**settings)
    root, builds = api.make_figure(obj), count_builds(monkeypatch)
    api.update(root, x_limits=(-0.9, 0.9))
    box = fit.box_of(root)
    for frame in 20, 37:
        scene.frame_set(frame)
        assert fit.box_of(root) == box
        assert_in_box(obj)
    assert box[2].high - 0.03 * (box[2].high - box[2].low) / 1.06 == pytest.approx(top, abs=0.03)
    assert len(builds) <= 1


def test_the_pole_of_a_moving_curve_does_not_widen_its_box():
    bpy.context.scene.frame_end = 12
    curve = api.add_curve(x_formula="u", y_formula="t", z_formula="tan(u)")
    root = api.make_figure(curve)
    before = fit.box_of(root)[2].high
    api.update(root, x_limits=(0, 6))
    assert fit.box_of(root)[2].high == pytest.approx(before, rel=0.05)


def test_a_render_under_keyframed_limits_does_not_build_all_frames_for_each(monkeypatch):
    scene = bpy.context.scene
    scene.frame_end = 48
    wave = api.add_height_field(formula="10 x sin(pi t)", resolution=(9, 9))
    root = api.make_figure(wave)
    for frame, end in (1, 0.2), (48, 0.8):
        root.gridform.figure.x_limits = 0, end
        root.keyframe_insert("gridform.figure.x_limits", frame=frame)
    builds = count_builds(monkeypatch)
    monkeypatch.setattr(feature, "_effort", lambda *_, **__: Effort.THOROUGH)  # as in a render
    for frame, top in (48, 8), (1, 2):
        scene.frame_set(frame)
        assert fit.box_of(root)[2].high == pytest.approx(1.06 * top, rel=0.02)
    assert not builds


def test_keyframed_limits_leave_the_box_of_keyed_settings_still_in_a_render():
    scene = bpy.context.scene
    scene.frame_end = 60
    wave = api.add_height_field(formula="a x", sliders={"a": 1}, resolution=(5, 5))
    for frame, wave.gridform.height_field.sliders.a in (28, 1), (30, 3), (32, 1):
        wave.gridform.height_field.sliders.keyframe_insert("a", frame=frame)
    root = api.make_figure(wave)
    for frame, root.gridform.figure.y_limits in (1, (-1, 1)), (4, (0, 1)):
        root.keyframe_insert("gridform.figure.y_limits", frame=frame)
    for frame in 2, 3, 10:
        scene.frame_set(frame)
        updating.update(root, bpy.context.evaluated_depsgraph_get(), Effort.THOROUGH)
        assert fit.box_of(root)[2].high == pytest.approx(1.06 * 3, rel=0.02)


def test_a_draft_keeps_the_old_reach_of_an_animation_until_the_next_update():
    bpy.context.scene.frame_end = 48
    line = api.add_curve(x_formula="u", y_formula="0", z_formula="u t", u_range=(0, 4))
    root = api.make_figure(line)
    depsgraph, tops = bpy.context.evaluated_depsgraph_get(), []
    root.gridform.figure.x_limits = 0, 1
    for effort in Effort.DRAFT, Effort.QUICK:
        updating.update(root, depsgraph, effort)
        assert extents.is_provisional(line) == (effort == Effort.DRAFT)
        assert positions(line)[:, 0].max() < 1.1
        tops.append(fit.box_of(root)[2].high)
    assert tops == pytest.approx([8, 2], rel=0.15)


def test_no_tick_loses_its_label_as_a_figure_turns():
    root = api.make_figure(api.add_height_field(formula="x^3 - 3x y^2", resolution=(5, 5)))
    for degrees in range(15, 360, 30):
        api.update(root, azimuth=np.radians(degrees))
        sheet = picture(root).sheet
        assert len(texts(root)) == sum(len(scale.ticks) + 1 for scale in sheet.scales)
