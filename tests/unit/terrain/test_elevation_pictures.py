"""What the colors of a picture mean: an encoded tile, or brightness."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.formats.elevation.pictures import from_pixels
from support.elevations import hills, pixels, tile_colors

HEIGHTS = hills()
SQUARE, HILLS = hills(11, 11), hills(64, 64)
DEEP_SEAS = HILLS / 5 - 6000, HILLS * 4 - 9000


@pytest.mark.parametrize("encoding", ["TERRAIN_RGB", "TERRARIUM"])
@pytest.mark.parametrize(
    "heights",
    [HILLS, HILLS / 100, HILLS * 9 - 5000, HEIGHTS * 7, HEIGHTS * 0, *DEEP_SEAS],
    ids=["hills", "plain", "coast", "coarse", "sea", "abyssal plain", "trench"],
)
def test_an_encoded_tile_is_recognised(encoding, heights):
    elevation = from_pixels(pixels(tile_colors(heights, encoding)), "AUTO")
    np.testing.assert_allclose(elevation.heights, heights, atol=0.051)


def test_transparent_pixels_of_a_tile_are_holes():
    colors = np.dstack([tile_colors(SQUARE, "TERRAIN_RGB"), 255 * (SQUARE < 700)])
    heights = from_pixels(pixels(colors), "AUTO").heights
    np.testing.assert_allclose(heights, np.where(SQUARE < 700, SQUARE, np.nan), atol=0.051)


@pytest.mark.parametrize(
    "tint", [(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0.8, 0.5)]
)
def test_a_mid_grey_or_tinted_picture_is_brightness(tint):
    grey = np.rint(90 + hills(64, 64) / 15)
    elevation = from_pixels(pixels(np.rint(grey[..., None] * tint)), "AUTO")
    np.testing.assert_allclose(elevation.heights, grey / 255, rtol=1e-6)
    assert bool(elevation.warnings) == (tint != (1, 1, 1))


@pytest.mark.parametrize("is_blanked", [True, False])
def test_transparency_is_a_hole_unless_there_are_heights_under_it(is_blanked):
    is_clear = SQUARE > 700
    grey = np.where(is_clear & is_blanked, 0, SQUARE // 4)
    heights = from_pixels(pixels(np.dstack([grey] * 3 + [255 * ~is_clear])), "AUTO").heights
    np.testing.assert_allclose(heights, np.where(grey, grey / 255, np.nan), rtol=1e-6)


def test_a_blue_picture_is_not_a_tile_of_deep_sea():
    colors = np.rint(HILLS[..., None] / 4 * (0, 0.3, 1))
    assert from_pixels(pixels(colors), "AUTO").is_brightness


def test_floats_are_not_the_digits_of_a_tile():
    colors = np.dstack([HILLS / 400, HILLS.T / 4, 0 * HILLS])
    np.testing.assert_allclose(from_pixels(pixels(colors), "AUTO").heights, HILLS / 400 / 255, 1e-6)


def test_an_unknown_encoding_is_refused():
    number = (hills(64, 64) * 6).astype(int)
    colors = np.dstack([number // 256, number % 256, 0 * number])
    with pytest.raises(GridformError, match="Choose an Encoding"):
        from_pixels(pixels(colors), "AUTO")
    np.testing.assert_allclose(
        from_pixels(pixels(colors), "GRAY").heights * 255, number // 256, 1e-6
    )
