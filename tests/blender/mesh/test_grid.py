import itertools

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.geometry import Shape
from support.scenes import positions, render, set_up_camera

STYLES = ["LINES", "LATTICE", "QUADS", "TRIANGLES", "PAPER"]


def counts(obj):
    return len(obj.data.vertices), len(obj.data.edges), len(obj.data.polygons)


def colors(obj):
    return np.array([item.color[:3] for item in obj.data.color_attributes["Color"].data])


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("LINES", (18, 9, 0)),
        ("LATTICE", (20, 31, 0)),
        ("QUADS", (20, 31, 12)),
        ("TRIANGLES", (20, 43, 24)),
    ],
)
def test_styles(style, expected):
    assert counts(api.add_grid(style=style, cells=(4, 3))) == expected


@pytest.mark.parametrize(("directions", "along", "count"), [("FIRST", 0, 4), ("SECOND", 1, 5)])
def test_lines_in_one_direction(directions, along, count):
    grid = api.add_grid(style="LINES", directions=directions, cells=(4, 3), size=(2, 2))
    spans = np.diff(positions(grid)[[edge.vertices for edge in grid.data.edges]], axis=1)[:, 0]
    assert spans.tolist() == [list(2 * np.eye(3)[along])] * count


@pytest.mark.parametrize(
    ("plane", "extent", "normal"),
    [("XY", (3, 1, 0), (0, 0, 1)), ("XZ", (3, 0, 1), (0, -1, 0)), ("YZ", (0, 3, 1), (1, 0, 0))],
)
def test_planes(plane, extent, normal):
    grid = api.add_grid(style="QUADS", plane=plane, size=(3, 1))
    np.testing.assert_allclose(positions(grid).max(0), np.divide(extent, 2))
    np.testing.assert_allclose(positions(grid).min(0), np.divide(extent, -2))
    np.testing.assert_allclose([face.normal for face in grid.data.polygons], [normal] * 100, 1e-6)


def test_quads_match_blenders_own_grid():
    ours = api.add_grid(style="QUADS", cells=(5, 3))
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=5, y_subdivisions=3)

    def corners(obj):
        uvs = [item.uv[:] for item in obj.data.uv_layers.active.data]
        points = positions(obj)[[loop.vertex_index for loop in obj.data.loops]]
        return sorted(np.hstack([points, uvs]).round(5).tolist())

    assert corners(ours) == corners(bpy.context.object)


@pytest.mark.parametrize(("size", "spacing", "cells"), [(2, 0.1, 20), (2, 0.3, 6), (1, 5, 1)])
def test_spacing_fits_whole_cells(size, spacing, cells):
    xs = np.unique(positions(api.add_grid(style="QUADS", size=(size, size), spacing=spacing))[:, 0])
    np.testing.assert_allclose(np.diff(xs), [spacing] * cells, rtol=1e-5)


def test_triangles_mark_their_diagonals():
    grid = api.add_grid(style="TRIANGLES", cells=(3, 2))
    ends = positions(grid)[[edge.vertices for edge in grid.data.edges]]
    is_slanted = (ends[:, 0, :2] != ends[:, 1, :2]).all(axis=1)
    assert [item.value for item in grid.data.attributes["diagonal"].data] == is_slanted.tolist()


@pytest.mark.parametrize("cells", [4, 5])
@pytest.mark.parametrize("plane", ["XY", "XZ", "YZ"])
def test_lines_through_the_origin_take_the_color_of_their_axis(plane, cells):
    grid = api.add_grid(style="LINES", plane=plane, cells=(cells, cells), colors="AXES")
    colored = {}
    for point, color in zip(positions(grid), colors(grid), strict=True):
        if np.ptp(color):
            assert np.count_nonzero(point) == 1
            colored["XYZ"[np.abs(point).argmax()]] = "XYZ"[color.argmax()]
    assert colored == {axis: axis for axis in plane}


@pytest.mark.parametrize("line_width", [0, 0.01])
@pytest.mark.parametrize("style", STYLES)
def test_uv_colors_run_exactly_from_zero_to_one(style, line_width):
    found = colors(api.add_grid(style=style, cells=(7, 3), colors="UV", line_width=line_width))
    is_paper = style == "PAPER" or (line_width > 0 and style in ("QUADS", "TRIANGLES"))
    assert (found.min(0).tolist(), found.max(0).tolist()) == ([0, 0, 0], [1, 1, is_paper])


@pytest.mark.parametrize("style", ["PAPER", "TRIANGLES"])
def test_uv_colors_leave_the_lines_of_graph_paper_in_blue(style):
    grid = api.add_grid(style=style, cells=(2, 2), colors="UV", line_width=0.1)
    found, corners = colors(grid), [loop.vertex_index for loop in grid.data.loops]
    np.testing.assert_allclose(found[:, :2], (positions(grid)[corners, :2] + 1) / 2, atol=1e-6)
    blue = sum(face.area for face in grid.data.polygons if found[face.loop_indices, 2].all())
    assert blue == pytest.approx(4 - 4 * 0.9**2)


def test_strips_cover_each_crossing_once():
    grid = api.add_grid(style="LINES", cells=(4, 2), size=(4, 2), line_width=0.1)
    area = 4.1 * 2.1 - 8 * 0.9**2
    assert Shape.of(grid.data).face_normals()[:, 2].sum() == pytest.approx(area, rel=1e-5)
    assert Shape.of(grid.data).loose_vertex_count() == 0


def test_strips_render_in_their_colors(tmp_path):
    api.add_grid(style="LINES", cells=(4, 4), line_width=0.1, colors="AXES", major_every=2)
    set_up_camera(width=2.4, pixels=96)
    picture = render(tmp_path / "grid.png")  # 40 pixels to the unit
    along_x, along_y, minor, major = picture[[48, 58, 58, 58], [58, 48, 68, 88]]
    assert (along_x[:3].argmax(), along_y[:3].argmax()) == (0, 1)
    assert np.ptp(minor[:3]) < 0.02
    assert major[0] > minor[0] + 0.1
    assert picture[58, 58, 3] == 0


def test_the_default_renders_as_graph_paper_of_exactly_its_size(tmp_path):
    assert np.ptp(positions(api.add_grid()), axis=0).tolist() == [2, 2, 0]
    set_up_camera(width=2, pixels=200)
    across = render(tmp_path / "paper.png")[110, :, 0]  # 20 pixels a cell
    assert across[10::20].min() > across[20::20].max() + 0.1


def test_overlapping_strips_are_refused():
    with pytest.raises(api.GridformError, match=r"would overlap\. Keep them under 0\.2"):
        api.add_grid(style="LINES", line_width=0.25)


def test_the_size_check_counts_exactly(monkeypatch):
    counted = []
    context = api.objects.BuildContext
    monkeypatch.setattr(context, "check_size", lambda _, count, advice: counted.append(count))
    options = STYLES, ["BOTH", "FIRST"], [0, 0.01], ["NONE", "AXES"]
    for style, directions, width, mode in itertools.product(*options):
        grid = api.add_grid(
            style=style, directions=directions, line_width=width, colors=mode, cells=(3, 6)
        )
        assert len(grid.data.vertices) == counted[-1]


def test_with_axes_the_lines_lie_whole_spacings_from_them():
    grid = api.add_grid(style="LATTICE", size=(11, 4.5), spacing=1, colors="AXES")
    assert {vertex.co.x for vertex in grid.data.vertices} == set(range(-5, 6))
    assert {vertex.co.y for vertex in grid.data.vertices} == set(range(-2, 3))


def test_changes_to_the_material_outlast_a_style_that_has_none():
    grid = api.add_grid()
    grid.data.materials[0].roughness = 0.125
    for style in ("QUADS", "PAPER"):
        grid.gridform.grid.style = style
    assert grid.data.materials[0].roughness == 0.125
