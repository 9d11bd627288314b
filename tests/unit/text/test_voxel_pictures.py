"""Logos and pixel art as stencils."""

import tracemalloc

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.mesh.mesh_data import COLOR
from gridform.core.text.forms import forms_of_pixels
from gridform.core.voxels.pictures import picture_stencil
from PIL import Image
from support.bitmaps import bitmap
from support.paths import DATA, needs_data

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


def test_lines_that_are_thinner_than_a_voxel_stay_whole():
    radius = np.hypot(*np.ogrid[-450:451, -450:451])
    ink = convert(painted((radius < 150) | (abs(radius - 440) < 1.5), CLEAR)).regions > 0
    assert forms_of_pixels(np.pad(ink, 1)[None]) == [(2, 1)]
    ring = ink & (np.hypot(*np.ogrid[-63.5:64, -63.5:64]) > 40)
    assert ring.sum() < 1.2 * 2 * np.pi * 64


def test_a_smoothed_edge_is_cut_out_where_it_is_half_ink():
    cover = (20.5 - np.hypot(*np.ogrid[-30.3:31, -30.1:31])).clip(0, 1)[..., None]
    ink = convert(cover * RED + (1 - cover) * WHITE).regions > 0
    assert ink.sum() == (cover >= 0.5).sum()


def test_pale_pixel_art_beside_a_dark_color_is_no_rim():
    art = painted(np.pad(HEART, 2), WHITE)
    art[4, 1] = 0.8, 0.8, 0.8, 1
    assert (convert(art).regions > 0).sum() == HEART.sum() + 1


def test_a_shaded_sprite_with_dark_eyes_keeps_its_border():
    face = np.ones((16, 14, 4))
    face[2:-2, 2:-2, :3] = np.linspace(0.6, 0.8, 12)[:, None, None]
    face[[5, 9], 4:10:2, :3] = 0
    assert (convert(face).regions > 0).sum() == 12 * 10


@pytest.mark.parametrize("background", [CLEAR, WHITE])
def test_a_large_picture_is_never_copied(background):
    cover = (900.5 - np.hypot(*np.ogrid[-1000.3:1000, -1000.1:1000])).clip(0, 1)[..., None]
    rgba = (cover * RED + (1 - cover) * background).astype(np.float32)
    tracemalloc.start()
    stencil = picture_stencil(rgba, "a", is_srgb=True, resolution=100, remove_background=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rgba.nbytes / 2
    assert (stencil.regions > 0).sum() == pytest.approx(np.pi * 50**2, rel=0.01)


def black_on_white(mask):
    return np.where(mask[..., None], (0, 0, 0, 1), WHITE)


@pytest.mark.parametrize("last_corner", [False, True])
def test_a_code_with_no_margin_is_its_dark_modules(last_corner):
    code = np.random.default_rng(1).random((21, 21)) < 0.5
    finder = np.pad(np.pad(np.ones((3, 3), bool), 1), 1, constant_values=True)
    code[:7, :7] = code[-7:, :7] = code[-7:, -7:] = finder
    code[0, -1] = last_corner
    picture = black_on_white(np.kron(code, np.ones((4, 4), bool)))
    assert np.array_equal(convert(picture).regions > 0, code)
    assert (convert(picture, invert=True).regions > 0).sum() == (~code).sum()


@needs_data
def test_a_real_qr_code():
    image = Image.open(DATA / "reports" / "qr_noborder.png").convert("RGBA")
    ink = convert(np.array(image)[::-1] / 255).regions > 0
    assert (ink.shape, ink.sum()) == ((25, 25), 332)


def test_white_inside_black_is_still_what_is_built():
    assert np.array_equal(convert(black_on_white(~np.pad(HEART, 1))).regions, HEART)


@pytest.mark.parametrize("background", [CLEAR, WHITE])
def test_invert_builds_the_background(background):
    stencil = convert(painted(np.pad(HEART, 1), background), invert=True)
    assert np.array_equal(stencil.regions, ~np.pad(HEART, 1))
    assert stencil.attributes[COLOR][1] == pytest.approx(WHITE)


def test_invert_with_nothing_to_build_is_refused():
    with pytest.raises(GridformError, match=r"logo\.png has no background"):
        convert(np.ones((4, 4, 4)), invert=True)
