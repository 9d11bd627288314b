"""Implicit surfaces, curves, vector fields and the other forms of parametric surfaces."""

import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.geometry import Shape
from support.scenes import positions


def curve(x, y, z, **settings):
    return Shape.of(api.add_curve(x_formula=x, y_formula=y, z_formula=z, **settings).data)


@pytest.mark.parametrize("formula", ["rho = 1", "r < 1"])
@pytest.mark.parametrize("look", ["GRID", "WIRE", "HIDDEN_LINE"])
def test_lines_lie_on_an_implicit_surface(formula, look):
    settings = {"formula": formula, "resolution": (24, 24, 24)}
    points = positions(api.add_implicit(**settings, look=look, wires=8, contours=True))
    assert len(points) > len(api.build(api.Implicit(**settings)).positions)
    assert np.hypot(*points.T[:2]).max() == pytest.approx(1, abs=0.02)


def test_an_implicit_surface_follows_the_time():
    obj = api.add_implicit(formula="rho = 1 + t/3", resolution=(24, 24, 24))
    bpy.context.scene.frame_set(36)
    assert np.linalg.norm(positions(obj), axis=1) == pytest.approx(1.5, abs=0.002)


def test_a_wall_thinner_than_the_samples_is_refused():
    with pytest.raises(api.GridformError, match=r"thickness of 0\.0635 or more"):
        api.add_implicit(solid=True, thickness=0.01)


def test_a_height_field_with_an_equation_becomes_implicit():
    bpy.ops.gridform.add_height_field(colormap="MAGMA")
    obj = bpy.context.object
    for frame, value in (1, 1), (9, 2.25):
        obj.gridform.height_field.sliders.a = value
        obj.keyframe_insert("gridform.height_field.sliders.a", frame=frame)
    obj.gridform.height_field.formula = "x^2 + y^2 + z^2 = a"
    assert "Implicit Surface" in obj.gridform.error
    bpy.ops.gridform.make_implicit()
    assert (obj.gridform.error, obj.gridform.implicit.colormap) == ("", "MAGMA")
    for frame, radius in (9, 1.5), (1, 1):
        bpy.context.scene.frame_set(frame)
        assert np.linalg.norm(positions(obj), axis=1) == pytest.approx(radius, abs=0.001)


def test_a_knot_closes_without_a_seam_or_a_twist():
    shape = curve("(2 + cos(3u))cos(2u)", "(2 + cos(3u))sin(2u)", "sin(3u)")
    assert shape.is_closed_manifold()
    rings = shape.points.reshape(512, 16, 3)
    spokes = (rings[:, 0] - rings.mean(axis=1)) / 0.04
    sideways = (rings[:, 4] - rings.mean(axis=1)) / 0.04
    twists = np.roll(spokes, 1, axis=0) * sideways - np.roll(sideways, 1, axis=0) * spokes
    assert np.abs(twists.sum(axis=1) / 2).max() < math.pi / 511  # half a turn, shared out


def test_a_helix_has_the_volume_of_its_length():
    shape = curve("cos(u)", "sin(u)", "u", radius=0.1)
    assert shape.welded().is_closed_manifold()
    section = 8 * 0.1**2 * math.sin(math.tau / 16)
    assert shape.volume() == pytest.approx(section * math.tau * math.sqrt(2), rel=0.001)


def test_a_curve_breaks_at_poles():
    shape = curve("u", "0", "tan(u)")
    heights = shape.points[list(shape.directed_edges()), 2]
    assert np.ptp(heights, axis=1).max() < 1
    assert shape.is_closed_manifold()


def test_an_arrowhead_ends_where_the_curve_does():
    shape = curve("u", "0", "0", u_range=(0, 2), arrowhead=True)
    assert shape.points.max(axis=0) == pytest.approx((2, 0.1, 0.1))
    assert shape.welded().is_closed_manifold()


@pytest.mark.parametrize(
    "settings",
    [
        {"x_formula": "y", "y_formula": "x", "z_formula": "1"},
        {"gradient": True, "formula": "xy + z"},
    ],
)
def test_arrows_follow_the_field(settings):
    shape = Shape.of(api.add_vector_field(**settings, resolution=(3, 3, 3)).data)
    tails, tips = shape.points.reshape(27, -1, 3)[:, -2:].transpose(1, 0, 2)
    x, y, _ = (tails + tips).T / 2
    wanted = np.column_stack([y, x, np.ones(27)]) * 0.9 / math.sqrt(3)
    assert tips - tails == pytest.approx(wanted, abs=1e-5)
    assert shape.is_closed_manifold()
    assert shape.volume() > 0


def test_cylindrical_and_spherical_forms():
    ring = positions(api.add_parametric(coordinates="CYLINDRICAL"))
    assert ring == pytest.approx(positions(api.add_parametric()), abs=1e-6)
    ball = Shape.of(api.add_parametric(coordinates="SPHERICAL", rho_formula="2").data)
    assert ball.is_closed_manifold()
    assert ball.volume() == pytest.approx(32 / 3 * math.pi, rel=0.01)


def test_the_add_operator_of_a_height_field_can_make_an_equation_implicit():
    bpy.ops.gridform.add_height_field(formula="x^2 + y^2 + z^2 = 1", make_implicit=True)
    obj = bpy.context.object
    assert (obj.name, obj.gridform.implicit.formula) == ("Implicit Surface", "x^2 + y^2 + z^2 = 1")
    assert np.linalg.norm(positions(obj), axis=1) == pytest.approx(1, abs=0.001)
    bpy.ops.gridform.add_height_field(formula="xy", make_implicit=True)
    assert bpy.context.object.name == "Height Field"
