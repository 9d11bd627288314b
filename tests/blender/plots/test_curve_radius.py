"""The thickness of a curve, alone and in figures that stretch and cut it."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.figures import picture
from support.scenes import positions


def ring_radius(obj):
    ring = positions(obj)[:16]
    return np.linalg.norm(ring - ring.mean(axis=0), axis=1).mean()


def circle(size, z="0", **settings):
    formulas = {"x_formula": f"{size} cos(u)", "y_formula": f"{size} sin(u)", "z_formula": z}
    return api.add_curve(**formulas, **settings)


@pytest.mark.parametrize(("size", "radius"), [(0.01, 0.001), (0.5, 0.04), (4, 0.04), (300, 3)])
def test_a_curve_is_neither_a_hair_nor_a_lump(size, radius):
    assert ring_radius(circle(size)) == pytest.approx(radius, rel=0.06)
    assert ring_radius(circle(size, radius=0.002)) == pytest.approx(0.002, rel=0.01)


def test_a_growing_curve_keeps_its_radius():
    obj = circle("(100 + 30t)")
    before = ring_radius(obj)
    bpy.context.scene.frame_set(200)
    assert np.ptp(positions(obj)[:, 0]) > 600
    assert ring_radius(obj) == pytest.approx(before, rel=1e-3)


def test_a_pole_does_not_thicken_a_curve():
    obj = api.add_curve(x_formula="u", y_formula="0", z_formula="tan(u)", u_range=(-3, 3))
    assert ring_radius(obj) == pytest.approx(0.04, rel=1e-3)


def test_a_spiral_that_dies_away_is_as_thick_as_its_first_turn_needs():
    assert ring_radius(circle("3exp(-u)", u_range=(0, 50))) == pytest.approx(0.04, rel=1e-3)


def test_the_radius_of_a_curve_suits_what_limits_leave():
    obj = api.add_curve(x_formula="u", y_formula="0", z_formula="u^3", u_range=(-10, 10))
    assert np.ptp(positions(obj)[:, 1]) > 10
    api.make_figure(obj, z_limits=(-4, 4))
    assert np.ptp(positions(obj)[:, 1]) == pytest.approx(0.08, rel=0.03)


def steep_bowl():
    return api.add_height_field(formula="100(x^2 + y^2)", x_range=(-2, 2), y_range=(-2, 2))


def test_a_curve_shows_on_a_stretched_surface():
    ring = circle(1.5)
    api.make_figure([steep_bowl(), ring])
    assert np.ptp(np.hypot(*positions(ring).T[:2])) == pytest.approx(3 / 100, rel=0.06)


@pytest.mark.parametrize("radius", [0, 5])
def test_limits_cut_a_curve_along_a_stretched_axis(radius):
    ring = circle(1.5, radius=radius)
    api.make_figure([steep_bowl(), ring], x_limits=(-1, 1))
    assert abs(positions(ring)[:, 0]).max() == pytest.approx(1, abs=0.05)


def box(root):
    return np.array([scale.axis[:2] for scale in picture(root).sheet.scales])


@pytest.mark.parametrize(
    ("formula", "z", "radius"),
    [
        ("100(x^2 + y^2)", "225", 8),
        ("100(x^2 + y^2)", "225 + 300 sin(t + u)^2", 0),
        ("x y / 10000", "sin(2u) / 10000", 0),
    ],
)
def test_its_thickness_does_not_widen_the_box_of_a_stretched_surface(formula, z, radius):
    def surface():
        return api.add_height_field(formula=formula, x_range=(-2, 2), y_range=(-2, 2))

    alone = box(api.make_figure(surface()))
    ring = circle(1.5, z, radius=radius)
    assert box(root := api.make_figure([surface(), ring])) == pytest.approx(alone)
    api.update(ring, u_range=(0, 6))
    assert box(root) == pytest.approx(alone)


@pytest.mark.parametrize(("size", "radius"), [(0.01, 0), (1, 0), (1, 0.25)])
def test_the_box_holds_all_of_the_tube(size, radius):
    ring = circle(size, radius=radius)
    low, high = box(api.make_figure(ring)).T
    assert ((low < positions(ring)) & (positions(ring) < high)).all()
