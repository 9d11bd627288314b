"""A line of text as polygons, from the fonts that Blender ships."""

import numpy as np
import pytest
from bl_ext.user_default.gridform.blender.font_library import font_stack
from bl_ext.user_default.gridform.core.text.shaping import line_polygons


def areas(text, **options):
    polygons = line_polygons(text, font_stack(**options))
    return [(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in map(np.transpose, polygons)]


def test_polygons_are_in_ems():
    corners = np.concatenate(line_polygons("H", font_stack()))
    assert [corners[:, 1].min(), corners[:, 1].max()] == pytest.approx([0, 0.7275], abs=1e-3)


@pytest.mark.parametrize("ring", ["o", "口", "ه"])
def test_outer_contours_run_anticlockwise_and_holes_clockwise(ring):
    assert sum(areas(ring)) > 0
    assert ring != "o" or sorted(np.sign(areas(ring))) == [-1, 1]


def test_weight_thickens_strokes():
    assert sum(areas("l", weight=900)) > 1.8 * sum(areas("l")) > 3 * sum(areas("l", weight=100))


def test_blank_text_has_no_polygons():
    assert areas("") == areas(" \n ") == []
