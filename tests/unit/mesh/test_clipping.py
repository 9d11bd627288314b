"""Cutting a surface to a region, against areas that are known."""

import numpy as np
import pytest
from gridform.core.mesh.clipping import clip
from gridform.core.mesh.mesh_data import MeshData
from gridform.core.mesh.patching import ExplicitTopology
from gridform.core.mesh.rim import at_next_corner
from gridform.core.mesh.solid import solidify
from gridform.core.terrain import regions, sea
from gridform.core.terrain.adaptive import Mesher
from gridform.core.terrain.relief import relief
from support.geometry import Shape

SQUARE = [np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])]


def ground(kind, height=lambda x, y: np.exp(-9 * (x * x + y * y))):
    count = {"one cell": 2, "coarse": 5}.get(kind, 33)
    x = np.linspace(-1, 1, count)
    heights = np.float32(height(x, x[:, None]) + np.zeros((count, count)))
    if kind == "adaptive":
        return Mesher(heights).mesh(x, x, max_error=0.02).mesh
    return relief(x, x, heights)


def clipped(mesh, rings):
    cut = clip(
        ExplicitTopology.of(mesh.topology, len(mesh.positions)), mesh.positions[:, :2], rings
    )
    return MeshData(cut.carry(mesh.positions), cut.sheet)


def check_sound(mesh):
    top = mesh.topology
    ends = np.column_stack([top.corner_verts, at_next_corner(top.corner_verts, top.face_starts)])
    np.testing.assert_array_equal(np.sort(top.edges[top.corner_edges]), np.sort(ends))
    assert len(np.unique(np.sort(top.edges), axis=0)) == len(top.edges)
    np.testing.assert_allclose(top.uvs, mesh.positions[top.corner_verts, :2] / 2 + 0.5, atol=1e-6)
    assert Shape.of(mesh).loose_vertex_count() == 0
    assert Shape.of(solidify(mesh, -5)).welded().is_closed_manifold()


def area(mesh):
    return abs(Shape.of(mesh).face_normals()[:, 2]).sum()


def box(west, south, east, north):
    return np.array([(west, south), (east, south), (east, north), (west, north)], float)


KINDS = pytest.mark.parametrize("kind", ["one cell", "coarse", "fine", "adaptive"])
REGIONS = {
    "circle": (regions.inscribed("CIRCLE", SQUARE), np.pi),
    "hexagon": (regions.inscribed("HEXAGON", SQUARE), 1.5 * 3**0.5),
    "on grid lines": ([box(-0.5, -0.5, 0.5, 0.5)], 1),
    "through vertices": ([np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])], 2),
    "overhanging": ([box(0.1, -3, 3, 0.2)], 0.9 * 1.2),
    "all": ([box(-2, -2, 2, 2)], 4),
    "with a hole": ([box(-0.9, -0.9, 0.9, 0.9), box(0.3, 0.01, 0.31, 0.02)[::-1]], 3.2399),
    "inside a face": ([box(0.3, 0.01, 0.31, 0.02)], 1e-4),
    "two": ([box(-0.9, -0.9, -0.1, 0.9), box(-0.09, -0.9, 0.71, 0.9)], 2.88),
}


@KINDS
@pytest.mark.parametrize("name", REGIONS)
def test_what_is_left_has_the_area_of_the_region_and_closes(kind, name):
    rings, expected = REGIONS[name]
    mesh = clipped(ground(kind), rings)
    assert area(mesh) == pytest.approx(expected, rel=2e-4)
    check_sound(mesh)


@KINDS
def test_a_circle_has_its_whole_rim_on_the_circle_and_a_light_base(kind):
    mesh = clipped(ground(kind, lambda x, y: 2 * x - y), REGIONS["circle"][0])
    x, y, z = mesh.positions.T
    rim = np.ravel(Shape.of(mesh).open_edges())
    np.testing.assert_allclose(np.hypot(x, y)[rim], 1, atol=1e-4)
    np.testing.assert_allclose(z, 2 * x - y, atol=1e-6)
    assert solidify(mesh, -5).topology.has_fan


@KINDS
@pytest.mark.parametrize("seed", range(4))
def test_a_tangled_track_closes(kind, seed):
    walk = np.random.default_rng(seed).normal(0, 0.06, (300, 2)).cumsum(axis=0)
    rings = regions.along([walk], 0.02, SQUARE)
    shoelace = sum(
        (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 for x, y in map(np.transpose, rings)
    )
    mesh = clipped(ground(kind), rings)
    assert area(mesh) == pytest.approx(shoelace, rel=1e-3)
    check_sound(mesh)


def test_a_track_there_and_back_is_one_line_of_its_width():
    rings = regions.along([np.array([(-0.5, 0), (0.5, 0), (-0.5, 0)])], 0.1, SQUARE)
    assert len(rings) == 1
    np.testing.assert_allclose(
        [rings[0].min(axis=0), rings[0].max(axis=0)], [(-0.55, -0.05), (0.55, 0.05)], atol=1e-3
    )


def test_polygons_may_overlap_and_run_either_way():
    polygons = [[box(-0.5, -0.5, 0.1, 0.5)[::-1]], [box(0, -0.5, 3, 0.5), box(0.2, 0, 0.4, 0.2)]]
    mesh = clipped(ground("coarse"), regions.united(polygons, SQUARE))
    assert area(mesh) == pytest.approx(1.5 - 0.04, rel=1e-3)


@pytest.mark.parametrize("kind", ["fine", "adaptive"])
def test_the_sea_is_flat_with_a_step_along_the_true_coast(kind):
    cone = ground("fine", lambda x, y: 0.6 - np.hypot(x, y))
    if kind == "adaptive":
        heights, x = cone.positions[:, 2].reshape(33, 33), np.linspace(-1, 1, 33)
        cone = (
            Mesher(sea.for_meshing(heights, 0.1, has_budget=False)).mesh(x, x, max_error=0.01).mesh
        )
        cone.positions[:, 2] = heights[cone.topology.row, cone.topology.column]
    mesh = sea.flood(cone, 0.1, 0.01)
    check_sound(mesh)
    radius, z = np.hypot(*mesh.positions[:, :2].T), mesh.positions[:, 2]
    assert (z[radius > 0.53] == np.float32(0.1)).all()
    np.testing.assert_allclose(z[radius < 0.45], 0.6 - radius[radius < 0.45], atol=1e-6)
    assert z[z > np.float32(0.1)].min() == pytest.approx(0.11)
    np.testing.assert_allclose(radius[z == np.float32(0.11)], 0.5, atol=0.025)
    assert area(mesh) == pytest.approx(4)
