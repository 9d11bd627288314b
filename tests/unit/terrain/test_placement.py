"""Units, no-data, filling and cropping."""

import numpy as np
import pytest
from gridform.core.terrain.elevation import Elevation
from gridform.core.terrain.filling import fill_holes
from gridform.core.terrain.placement import Window
from gridform.core.terrain.units import DEGREES, METRES, WEB_MERCATOR, ground_metres, guess_unit
from support.elevations import hills


@pytest.mark.parametrize(
    ("latitude", "metres"),
    [(0, (111_320, 110_574)), (45, (78_847, 111_132)), (-60, (55_800, 111_412))],
)
def test_a_degree_has_its_published_length(latitude, metres):
    assert ground_metres(DEGREES, latitude) == pytest.approx(metres, abs=1)


def test_web_mercator_is_stretched_twice_at_sixty_degrees():
    assert ground_metres(WEB_MERCATOR, 8_399_737.89) == pytest.approx((0.5, 0.5), rel=0.003)


@pytest.mark.parametrize(
    ("x", "y", "cell", "relief", "unit"),
    [
        ((-72, -71), (44, 45), 1 / 1200, 1800, DEGREES),
        ((4, 5), (52, 53), 1 / 1200, 0, DEGREES),
        ((165, 180), (-47, -36), 0.5, 6000, DEGREES),
        ((-20, 55), (-35, 38), 1 / 6, 5000, DEGREES),
        ((-179, 179), (-89, 89), 2, 9000, DEGREES),
        ((5e5, 5.1e5), (4e6, 4.1e6), 0.5, 900, METRES),
        ((0.25, 50), (0.25, 50), 0.5, 900, METRES),
        ((10, 60), (20, 70), 0.5, 8, METRES),
        ((10, 60), (20, 70), 1, 900, METRES),
        ((-1, 1), (-1, 1), 0.02, 3, METRES),
    ],
)
def test_degrees_are_told_from_metres(x, y, cell, relief, unit):
    assert guess_unit(x, y, cell, relief) == unit


def test_minus_9999_is_a_hole_on_land_and_a_depth_in_a_trench():
    land = hills().astype(np.float32)
    land[2, 2] = -9999
    assert np.isnan(Elevation(land, "").without_usual_no_data().heights).sum() == 1
    trench = np.arange(-10_100, -9_900, dtype=np.float32).reshape(10, 20)
    assert not np.isnan(Elevation(trench, "").without_usual_no_data().heights).any()


@pytest.mark.parametrize("hole", [np.s_[50, 60], np.s_[40:47, 30:35], np.s_[20:90, 31:110]])
def test_filling_continues_a_slope(hole):
    slope = np.add.outer(2 * np.arange(121), np.arange(151)).astype(np.float32)
    heights = slope.copy()
    heights[hole] = np.nan
    filled = fill_holes(heights)
    np.testing.assert_array_equal(filled[~np.isnan(heights)], slope[~np.isnan(heights)])
    assert abs(filled - slope).max() <= 0.02 * np.ptp(slope[hole]) + 0.01


@pytest.mark.parametrize("shape", [(1, 9), (2, 2), (33, 70)])
def test_one_sample_fills_everything(shape):
    heights = np.full(shape, np.nan, np.float32)
    heights[-1, -1] = 7
    np.testing.assert_allclose(fill_holes(heights), 7, rtol=1e-6)


@pytest.mark.parametrize("limit", [1000, 12_345, 999_999])
def test_the_advised_step_is_the_least_that_fits(limit):
    grid = np.empty((1201, 3601), bool)[100:, 50:3050]
    step = Window.of((3601, 1201), (50, 100), (3000, 0), 1).step_within(limit)
    assert grid[::step, ::step].size <= limit < grid[:: step - 1, :: step - 1].size
