"""Adaptive meshes, checked by laying every triangle over the samples."""

import itertools

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.mesh.solid import solidify
from gridform.core.terrain.adaptive import Mesher
from gridform.core.terrain.adaptive.scanning import triangle_errors
from support.geometry import Shape
from support.paths import DATA, needs_data
from support.printing import has_right_edges, printed

SHAPES = [(2, 2), (2, 9), (3, 40), (4, 4), (17, 17), (18, 33), (27, 14), (41, 52), (64, 64)]


def hills(shape, seed=0, holes=False):
    random = np.random.default_rng(seed)
    heights = random.normal(size=shape).cumsum(axis=0).cumsum(axis=1) / 3
    heights[random.random(shape) < 0.01] += 8  # spikes, which a midpoint test would miss
    if holes:
        heights[random.random(shape) < 0.02] = np.nan
        heights[shape[0] // 2 :, shape[1] // 3 : shape[1] * 3 // 4] = np.nan
        heights[:2, :2] = 0
    return heights


def meshed(heights, **options):
    rows, columns = heights.shape
    return Mesher(heights).mesh(np.arange(columns), np.arange(rows), **options)


def drawn(mesh, shape):
    """The height of the mesh at each sample, or NaN where no triangle covers it."""
    picture = np.full(shape, np.nan)
    for corners in mesh.positions[mesh.topology.corner_verts].astype(float).reshape(-1, 3, 3):
        (left, low), (right, high) = corners[:, :2].min(axis=0), corners[:, :2].max(axis=0)
        y, x = np.mgrid[int(low) : int(high) + 1, int(left) : int(right) + 1].reshape(2, -1)
        weights = np.linalg.solve([*corners.T[:2], [1, 1, 1]], [x, y, np.ones(len(x))])
        inside = (weights > -1e-9).all(axis=0)
        picture[y[inside], x[inside]] = corners[:, 2] @ weights[:, inside]
    return picture


def complete_cells(heights):
    return np.isfinite(heights[:-1, :-1] + heights[1:, :-1] + heights[:-1, 1:] + heights[1:, 1:])


@pytest.mark.parametrize(
    ("shape", "max_error", "holes"),
    [*itertools.product(SHAPES, [0, 0.7, 3, 1000], [False, True]), ((190, 170), 0.2, True)],
)
def test_the_bound_holds_on_a_mesh_without_cracks(shape, max_error, holes):
    heights = hills(shape, holes=holes)
    mesh, error = meshed(heights, max_error=max_error)
    picture, cells = drawn(mesh, shape), np.pad(complete_cells(heights), 1)
    in_a_cell = cells[:-1, :-1] | cells[1:, :-1] | cells[:-1, 1:] | cells[1:, 1:]
    assert (np.isfinite(picture) == in_a_cell).all()
    assert np.nanmax(abs(picture - heights)) == pytest.approx(error, abs=1e-4)
    assert error <= max_error

    surface = Shape.of(mesh)
    areas = surface.face_normals()[:, 2]
    assert areas.min() >= 0.5
    assert areas.sum() == cells.sum()
    assert surface.is_wound_consistently()
    assert surface.loose_vertex_count() == 0
    assert has_right_edges(mesh)
    # A crack would add to the length of the open edges.
    starts, ends = surface.points[np.array(surface.open_edges()).T, :2]
    outline = np.diff(cells, axis=0).sum() + np.diff(cells, axis=1).sum()
    assert np.linalg.norm(ends - starts, axis=1).sum() == outline


@pytest.mark.parametrize("seed", range(12))
def test_solids_are_manifold(seed):
    heights = hills(np.random.default_rng(seed).integers(5, 40, 2), seed, holes=seed % 3 > 0)
    solid = solidify(meshed(heights, max_error=2).mesh, -200.0)
    assert printed(solid).volume() > 0
    assert has_right_edges(solid)


@pytest.mark.parametrize("shape", [(257, 257), (300, 211), (1000, 700)])
def test_a_slope_of_any_size_needs_few_triangles(shape):
    slope = np.add.outer(0.3 * np.arange(shape[0]), 0.7 * np.arange(shape[1]))
    assert len(meshed(slope, max_error=0.001).mesh.topology.face_starts) < 100


@pytest.mark.parametrize("holes", [False, True])
@pytest.mark.parametrize("budget", [2500, 4000])
def test_a_budget_is_nearly_used_and_its_error_is_true(budget, holes):
    heights = hills((70, 53), holes=holes)
    mesh, error = meshed(heights, max_triangles=budget)
    assert 0.9 * budget < len(mesh.topology.face_starts) <= budget
    assert np.nanmax(abs(drawn(mesh, heights.shape) - heights)) == pytest.approx(error, abs=1e-4)


def test_budgets_at_the_extremes():
    heights = hills((33, 33))
    assert len(meshed(heights, max_triangles=1).mesh.topology.face_starts) == 2
    assert meshed(heights, max_triangles=10**9).error == 0
    assert meshed(heights, max_triangles=200, max_error=0.01).error > 0.01
    loose = meshed(heights, max_triangles=10**9, max_error=3).mesh
    assert len(loose.positions) == len(meshed(heights, max_error=3).mesh.positions)


def test_a_budget_that_max_error_just_fits_changes_nothing():
    heights = hills((70, 53))
    count = len(meshed(heights, max_error=1.5).mesh.topology.face_starts)
    mesh, error = meshed(heights, max_error=1.5, max_triangles=count)
    assert len(mesh.topology.face_starts) == count
    assert error <= 1.5


def test_a_mesh_does_not_depend_on_the_errors_before_it():
    heights, x, y = hills((70, 53), holes=True), np.arange(53), np.arange(70)
    mesher = Mesher(heights)
    for max_error in 3, 0.5, 1.5, 3:
        found, afresh = mesher.mesh(x, y, max_error=max_error), meshed(heights, max_error=max_error)
        assert np.array_equal(found.mesh.positions, afresh.mesh.positions)
        assert np.array_equal(found.mesh.topology.corner_verts, afresh.mesh.topology.corner_verts)


def test_coordinates_scale_and_uvs():
    heights = hills((20, 30))
    x, y = np.linspace(-3, 3, 30), np.linspace(10, 12, 20)
    mesh, _ = Mesher(heights).mesh(x, y, max_error=1, z_scale=2, z_offset=5)
    corners = mesh.positions[mesh.topology.corner_verts]
    assert mesh.topology.uvs == pytest.approx((corners[:, :2] - (-3, 10)) / (6, 2), abs=1e-6)
    column, row = np.rint(mesh.topology.uvs * (29, 19)).astype(int).T
    assert corners[:, 2] == pytest.approx(2 * heights[row, column] + 5, abs=1e-5)


@pytest.mark.parametrize("heights", [[[1.0]], [[1.0, 2, 3]], [[1, 2], [3, np.nan]]])
def test_heights_with_no_complete_cell_are_refused(heights):
    with pytest.raises(GridformError, match="no face"):
        Mesher(np.array(heights))


@needs_data
def test_the_bound_holds_on_a_real_tile():
    tile = np.fromfile(DATA / "elevation/hgt/N44W072.hgt", ">i2").reshape(1201, 1201)
    heights = tile[300:601, 200:610].astype(np.float32)
    mesh, error = meshed(heights, max_error=20)
    assert abs(drawn(mesh, heights.shape) - heights).max() == pytest.approx(error, abs=1e-3)
    assert error <= 20


@needs_data
@pytest.mark.parametrize(("max_error", "pydelatin"), [(2, 894_584), (5, 371_788), (20, 63_938)])
def test_a_real_tile_needs_few_more_triangles_than_greedy_insertion(max_error, pydelatin):
    tile = np.fromfile(DATA / "elevation/hgt/N44W072.hgt", ">i2").reshape(1201, 1201)
    mesh, _ = meshed(tile[:1025, :1025].astype(np.float32), max_error=max_error)
    assert len(mesh.topology.face_starts) < 1.3 * pydelatin


@pytest.mark.parametrize(("kind", "rounding"), [(np.float64, 1e-9), (np.float32, 1e-4)])
def test_triangles_of_any_shape_are_measured_at_every_sample(kind, rounding):
    heights, random = hills((500, 420)).astype(kind), np.random.default_rng(1)
    triangles, expected = [], []
    for reach in [3, 6, 20, 120, 420] * 16:
        rows, columns = random.integers(0, reach, (2, 3))
        if (area := np.linalg.det(corners := [columns, rows, [1, 1, 1]]).round()) > 0:
            y, x = np.indices((reach, reach)).reshape(2, -1)
            weights = np.linalg.inv(corners) @ [x, y, np.ones(len(x))]
            misses = abs(heights[rows, columns] @ weights - heights[y, x])
            expected.append(misses[(weights > -0.5 / area).all(axis=0)].max())
            triangles.append(rows * 420 + columns)
    errors = triangle_errors(heights, np.transpose(triangles))
    assert errors == pytest.approx(expected, abs=rounding)


def test_only_a_budget_pays_for_the_largest_triangles():
    slope, xy = np.add.outer(np.arange(1025.0), np.arange(1025)), np.arange(1025)
    usual = Mesher(slope).mesh(xy, xy, max_error=0.01).mesh
    assert len(usual.topology.face_starts) in range(16, 2 * (1024 // 256) ** 2 + 1)  # 16 on its rim
    budgeted = Mesher(slope, for_budget=True).mesh(xy, xy, max_triangles=2).mesh
    assert len(budgeted.topology.face_starts) == 2
