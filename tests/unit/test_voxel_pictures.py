"""Logos and pixel art as stencils."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.mesh import COLOR
from gridform.core.voxels.pictures import picture_stencil
from support.bitmaps import bitmap

HEART = bitmap(".#.#.", "#####", ".###.", "..#..")
RED, WHITE, CLEAR = (1, 0, 0, 1), (1, 1, 1, 1), (0, 1, 0, 0)


def painted(mask, background):
    return np.where(mask[..., None], RED, background).astype(np.float32)


def convert(rgba, **options):
    options = {"is_srgb": True, "resolution": 128, "remove_background": True} | options
    return picture_stencil(np.array(rgba, np.float32), "logo.png", **options)


@pytest.mark.parametrize("background", [CLEAR, WHITE])
@pytest.mark.parametrize("block", [1, 7])
def test_pixel_art_comes_out_pixel_for_pixel(background, block):
    enlarged = np.kron(np.pad(HEART, 2), np.ones((block, block), bool))
    stencil = convert(painted(enlarged, background))
    assert np.array_equal(stencil.regions, HEART)
    assert stencil.attributes[COLOR][1] == pytest.approx(RED)


def test_the_background_stays_on_request_or_if_there_is_none():
    assert convert(painted(HEART, WHITE), remove_background=False).regions.all()
    assert convert(painted(bitmap("#.", ".."), WHITE)).regions.all()
    assert convert(np.ones((4, 4, 4))).regions.shape == (4, 4)


@pytest.mark.parametrize(("is_srgb", "linear"), [(True, 0.21404), (False, 0.5)])
def test_colors_are_linear(is_srgb, linear):
    colors = convert([[(0.5, 0, 1, 1)]], is_srgb=is_srgb).attributes[COLOR]
    assert colors[1] == pytest.approx((linear, 0, 1, 1), abs=1e-5)


def test_a_large_logo_is_reduced_without_taking_color_from_its_background():
    y, x = np.ogrid[-300:301, -300:301]
    stencil = convert(painted(np.hypot(x, 2 * y) < 290, CLEAR), resolution=40)
    assert stencil.regions.shape == (20, 40)
    assert (stencil.regions > 0).sum() == pytest.approx(np.pi * 20 * 10, rel=0.02)
    assert np.allclose(stencil.attributes[COLOR][1:], RED)


def test_pixels_that_are_not_numbers_give_finite_colors():
    stencil = convert([[(np.nan, np.inf, -np.inf, 1), (3e38, 0, 0, 1), (0, 0, 0, np.nan)]])
    assert stencil.regions.shape == (1, 2)
    assert np.isfinite(stencil.attributes[COLOR]).all()


def test_a_transparent_picture_is_refused_by_name():
    with pytest.raises(GridformError, match=r"logo\.png is empty"):
        convert(np.zeros((3, 3, 4)))
