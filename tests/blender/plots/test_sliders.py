"""Sliders with subscripts, with contested names, and as the limits of sums."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.scenes import positions

SMALL = {"resolution": (6, 5)}


def assert_heights(obj, height):
    x, y, z = positions(obj, evaluated=True).T
    np.testing.assert_allclose(z, height(x, y), atol=1e-5)


@pytest.mark.parametrize("value", [1, 2])
def test_a_script_that_gives_a_contested_name_a_value_keeps_a_slider(value):
    formula = "x + iy + gamma(x)"
    obj = api.add_height_field(formula=formula, sliders={"i": value, "gamma": value}, **SMALL)
    assert_heights(obj, lambda x, y: x + value * (x + y))
    bpy.ops.gridform.add_height_field(formula=formula, i=value, gamma=value, **SMALL)
    assert_heights(bpy.context.object, lambda x, y: x + value * (x + y))


def test_assigning_i_makes_it_a_slider_until_it_is_cleared():
    obj = api.add_height_field(formula="abs(x + iy)", **SMALL)
    assert_heights(obj, np.hypot)
    sliders = obj.gridform.height_field.sliders
    sliders.i = 1
    assert_heights(obj, lambda x, y: abs(x + y))
    sliders.release_i = True
    assert_heights(obj, np.hypot)


def test_an_operator_preset_leaves_i_imaginary():
    every = dict.fromkeys(map(chr, [*range(65, 91), *range(97, 123)]), 1)
    bpy.ops.gridform.add_height_field(formula="abs(x + iy)", **every, **SMALL)
    assert_heights(bpy.context.object, np.hypot)


def test_the_limit_of_a_sum_and_a_subscripted_slider_can_be_keyed():
    obj = api.add_height_field(formula="sum((x - x_0)^k, k, 1, n)", **SMALL)
    sliders = obj.gridform.height_field.sliders
    for frame, sliders.n, sliders.x_0 in (1, 1, 1), (9, 3.5, 0):
        sliders.keyframe_insert("n", frame=frame)
        sliders.keyframe_insert("x_0", frame=frame)
    bpy.context.scene.frame_set(1)
    assert_heights(obj, lambda x, y: x - 1)
    bpy.context.scene.frame_set(9)
    assert_heights(obj, lambda x, y: x + x**2 + x**3)


def test_complex_numbers_derivatives_and_fixed_sums_become_nodes():
    formula = "abs((x + iy)^2 - a_1) + d/dx(x^2 y) + sum(x^k, k, 1, 2) + (x + 2)^(1/3)(y - 2)^(1/3)"
    api.convert_to_nodes(obj := api.add_height_field(formula=formula, **SMALL))
    assert_heights(
        obj,
        lambda x, y: (
            abs((x + 1j * y) ** 2 - 1) + 2 * x * y + x + x * x + np.cbrt((x + 2) * (y - 2))
        ),
    )


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("erf(x)", "erf"),
        ("J_0(r)", "besselj"),
        ("P_2(x)", "legendre"),
        ("sum(x, k, n)", "slider n"),
    ],
)
def test_what_nodes_cannot_do_is_refused_by_name(formula, name):
    with pytest.raises(api.GridformError, match=f"cannot reproduce.* {name}\\b"):
        api.convert_to_nodes(api.add_height_field(formula=formula, **SMALL))
