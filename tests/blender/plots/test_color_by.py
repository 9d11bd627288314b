"""What colors follow, against closed forms, and how much shows through."""

import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.errors import GridformError
from bl_ext.user_default.gridform.live import objects, storage
from support.scenes import positions

TORUS = {
    "x_formula": "(2 + cos(v)/2) cos(u)",
    "y_formula": "(2 + cos(v)/2) sin(u)",
    "z_formula": "sin(v)/2",
}
SPHERE = {"x_formula": "2sin(v) cos(u)", "y_formula": "2sin(v) sin(u)", "z_formula": "2cos(v)"}


def values(obj, name="value", width=1):
    layer = obj.data.attributes[name].data
    found = np.empty(len(layer) * width, np.float32)
    layer.foreach_get({1: "value", 3: "vector", 4: "color"}[width], found)
    return found.reshape(-1, width).squeeze()


def scale(obj):
    return objects.build(storage.load(obj), objects.context_for(obj)).color_scale


@pytest.mark.parametrize(
    ("color_by", "exact"),
    [
        ("SLOPE", lambda rr: np.degrees(np.arctan(2 * np.sqrt(rr)))),
        ("GAUSSIAN_CURVATURE", lambda rr: 4 / (1 + 4 * rr) ** 2),
        ("MEAN_CURVATURE", lambda rr: (2 + 4 * rr) / (1 + 4 * rr) ** 1.5),
    ],
)
def test_a_paraboloid_as_a_graph_and_as_an_equation(color_by, exact):
    graph = api.add_height_field(formula="x^2 + y^2", color_by=color_by, resolution=(21, 21))
    level = api.add_implicit(formula="z = x^2 + y^2", color_by=color_by, resolution=(16, 16, 16))
    for obj, tolerance in (graph, 1e-5), (level, 1e-3):
        x, y, _ = positions(obj).T
        assert values(obj) == pytest.approx(exact(x**2 + y**2), rel=tolerance, abs=1e-5)


def test_the_curvature_of_a_torus_has_a_range_about_zero():
    obj = api.add_parametric(**TORUS, color_by="GAUSSIAN_CURVATURE")
    r = np.hypot(*positions(obj).T[:2])
    assert values(obj) == pytest.approx(4 * (r - 2) / r, abs=1e-5)
    assert scale(obj)[1:5] == (
        pytest.approx(-4 / 3),
        pytest.approx(4 / 3),
        "Gaussian curvature",
        False,
    )


@pytest.mark.parametrize("v_range", [(0, math.pi), (math.pi, 0)])
def test_a_sphere_bulges_at_its_poles_too_and_has_no_contours(v_range):
    plain = api.add_parametric(**SPHERE, v_range=v_range)
    obj = api.add_parametric(**SPHERE, v_range=v_range, color_by="MEAN_CURVATURE", contours=True)
    assert values(obj) == pytest.approx([-0.5] * len(plain.data.vertices), rel=1e-5)


def test_bezier_patches_are_measured_on_their_mesh():
    obj = api.add_bezier(shape="EXACT_SPHERE", color_by="GAUSSIAN_CURVATURE")
    radius = np.ptp(positions(obj)[:, 2]) / 2
    assert values(obj) * radius**2 == pytest.approx(1, rel=0.01)
    assert "Color" in obj.data.attributes


def test_the_small_patches_of_the_teapot_do_not_set_its_range():
    obj = api.add_bezier(shape="TEAPOT", color_by="MEAN_CURVATURE")
    belly = np.median(values(obj)[np.hypot(*positions(obj).T[:2]).round(1) == 2])
    assert 2 < scale(obj).last / abs(belly) < 12


@pytest.mark.parametrize("more", [{}, {"exaggeration": 3, "solid": True}])
def test_the_slope_of_terrain_is_the_true_one(tmp_path, more):
    rows = "\n".join(" ".join(str(100 + 3 * x + 4 * y) for x in range(9)) for y in range(9))
    path = tmp_path / "ramp.asc"
    path.write_text(f"ncols 9\nnrows 9\nxllcorner 5000\nyllcorner 0\ncellsize 10\n{rows}\n")
    obj = api.add_terrain(filepath=str(path), color_by="SLOPE", **more)
    top = positions(obj)[:, 2] >= 0
    assert values(obj)[top] == pytest.approx(math.degrees(math.atan(0.5)), rel=1e-4)
    api.update(obj, color_by="FORMULA", color_formula="z")
    assert values(obj).max() == pytest.approx(156)
    with pytest.raises(GridformError, match=r"Color By: .* not t"):
        api.update(obj, color_formula="z t")


def test_phase_is_cyclic_and_its_contours_skip_the_jump():
    obj = api.add_height_field(formula="abs((x + iy)^3 - 1)", color_by="PHASE", resolution=(40, 40))
    x, y, _ = positions(obj).T
    assert values(obj) == pytest.approx(np.angle((x + 1j * y) ** 3 - 1), abs=1e-5)
    assert scale(obj)[:5] == ("HUES", -math.pi, math.pi, "Phase", True)
    api.update(obj, formula="abs(x + iy)", contours=True)
    x, y, _ = positions(obj)[1600:].reshape(-1, 4, 3).mean(axis=1).T
    turns = np.arctan2(y, x)[np.hypot(x, y) > 0.2] / (math.pi / 6)
    assert turns == pytest.approx(turns.round(), abs=0.05)
    assert len(set(turns.round() % 12)) == 12


def test_a_color_formula_has_sliders_time_and_the_parameters():
    obj = api.add_parametric(
        **TORUS, color_by="FORMULA", color_formula="k cos(v) t", sliders={"k": 3}
    )
    before = scale(obj)
    bpy.context.scene.frame_set(48)
    r = np.hypot(*positions(obj).T[:2])
    assert values(obj) == pytest.approx(3 * 2 * (r - 2) * 2, abs=1e-4)
    assert scale(obj) == before


def test_a_curve_takes_a_color_formula():
    obj = api.add_curve(color_by="FORMULA", color_formula="x + 2z", resolution=(41, 8))
    u = np.linspace(0, math.tau, 41)
    exact = np.cos(3 * u) + 2 * (u / math.pi - 1)
    assert values(obj) == pytest.approx([*exact.repeat(8), exact[0], exact[-1]], abs=1e-5)


@pytest.mark.parametrize("z", ["1/2", "1/2 + 0t"])
@pytest.mark.parametrize("arrowhead", [False, True])
def test_a_level_curve_has_one_color(z, arrowhead):
    obj = api.add_curve(x_formula="cos(3u)", y_formula="sin(2u)", z_formula=z, arrowhead=arrowhead)
    assert len(np.unique(values(obj, "Color", 4), axis=0)) == 1
    assert (scale(obj).first, scale(obj).last) == (0.5, 0.5)


def test_the_colors_of_a_thick_curve_span_its_own_heights():
    obj = api.add_curve(z_formula="sin(u)/10", radius=0.3)
    assert (scale(obj).first, scale(obj).last) == pytest.approx((-0.1, 0.1))


def test_the_range_of_a_growing_sphere_holds_still():
    obj = api.add_implicit(
        formula="rho = 1 + sin(t)/2", color_by="MEAN_CURVATURE", resolution=(16,) * 3
    )
    before = scale(obj)
    bpy.context.scene.frame_set(90)
    assert scale(obj) == before
    assert before.last == pytest.approx(2, rel=0.01)


def test_the_tip_of_a_cone_does_not_set_the_range():
    obj = api.add_height_field(formula="r", color_by="MEAN_CURVATURE", contours=True)
    assert np.isfinite(values(obj)).all()
    assert 1 < scale(obj).last < 3  # 1/(2 sqrt(2) r), which passes 20 beside the tip


def test_contours_differ_from_wires_and_lie_on_the_floor():
    settings = {"look": "GRID", "contours": True, "contour_step": 0.5, "resolution": (33, 33)}
    obj = api.add_height_field(formula="r^2", floor_contours=True, floor_drop=1, **settings)
    points, colors = (a[33 * 33 :] for a in (positions(obj), values(obj, "Color", 4)))
    is_red = np.isclose(colors[:, 0], 0.9)
    assert set((points[is_red, 2] * 2).round(1)) == {1, 2, 3}
    floor = points[points[:, 2] < -0.5]
    assert len(np.unique(colors[points[:, 2] < -0.5].round(2), axis=0)) >= 3
    assert floor[:, 2] == pytest.approx(-1, abs=0.01)
    assert set((2 * (floor[:, :2] ** 2).sum(axis=1)).round(1)) == {1, 2, 3}


def test_opacity_gives_the_object_its_color_back():
    obj = api.add_height_field(color_by="PLAIN", plain_color=(0, 1, 0))
    obj.color = 1, 0, 0, 1
    api.update(obj, opacity=0.25)
    assert obj.color[:] == (0, 1, 0, 0.25)
    api.update(obj, opacity=1)
    assert obj.color[:] == (1, 0, 0, 1)
    assert (values(obj, "Color", 4) == (0, 1, 0, 1)).all()


def test_nodes_keep_a_plain_see_through_color_and_refuse_the_rest():
    obj = api.add_height_field(formula="x y", color_by="SLOPE", resolution=(5, 5))
    with pytest.raises(GridformError, match="Color By"):
        api.convert_to_nodes(obj)
    api.update(obj, color_by="HEIGHT", opacity=0.5)
    with pytest.raises(GridformError, match="Opacity"):
        api.convert_to_nodes(obj)
    api.update(obj, color_by="PLAIN", plain_color=(0, 0, 1))
    api.convert_to_nodes(obj)
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert (values(shown, "tint", 3) == (0, 0, 1)).all()
    assert (values(shown, "transparency") == 0.5).all()
