"""The colors that a colormap gives to values."""

import numpy as np
import pytest
from gridform.core.style.coloring import tint
from gridform.core.style.colormaps import COLORMAPS


def test_the_ends_of_viridis_are_its_published_colors():
    colors = tint(np.array([-5, 2, 4, 9.0]), "VIRIDIS", 2, 4)
    linear = colors[:, :3]
    srgb = 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    assert srgb == pytest.approx(np.repeat([[68, 1, 84], [253, 231, 37]], 2, axis=0), abs=1.5)


@pytest.mark.parametrize("name", COLORMAPS)
def test_colors_blend_between_the_stops(name):
    values = np.random.default_rng(0).random(100_000, np.float32)
    stops = np.array(COLORMAPS[name].stops)
    wanted = [np.interp(values, np.linspace(0, 1, len(stops)), part) for part in stops.T]
    assert abs(tint(values, name, 0, 1).T - wanted).max() < 0.003


def test_a_flat_surface_takes_the_middle_color():
    assert tint(np.ones(3), "BLUE_RED", 1, 1)[:, :3].min() > 0.8
