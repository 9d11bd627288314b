"""The teapot, weights, exact shapes, and more control points for the same surface."""

import numpy as np
import pytest
from gridform.core.bezier import refinement, shapes
from gridform.core.bezier.network import weld
from gridform.core.bezier.patches import Patches
from gridform.core.bezier.surface import surface_mesh
from gridform.core.errors import GridformError
from gridform.formats.patches import Model, read_model, write_model
from support.geometry import Shape
from support.patches import grid_net, point_at, reorient, torus_distance
from support.paths import DATA, needs_data

TORUS = DATA / "bezier/bez/torus_rational.bez"


def mesh_of(patches, samples=7, **options):
    network = weld(patches)
    return surface_mesh(network, network.rest, samples, **options)


def weighted(net, weights):
    return np.dstack([net, np.ones(net.shape[:2])]) * np.asarray(weights, float)[..., None]


@needs_data
def test_teapot_is_newells():
    published = read_model(DATA / "bezier/newell/teapot").patches
    assert np.array_equal(shapes.teapot().points, published.points)


def test_exact_sphere_is_true_to_float32():
    mesh = mesh_of(shapes.exact_sphere(), 33)
    assert np.abs(np.linalg.norm(mesh.positions.astype(float), axis=1) - 1).max() < 1e-7
    assert mesh.normals.values == pytest.approx(mesh.positions, abs=5e-7)
    assert Shape.of(mesh).is_closed_manifold()


def test_exact_torus_and_cylinder():
    torus, cylinder = mesh_of(shapes.exact_torus()), mesh_of(shapes.exact_cylinder(), 33)
    assert torus_distance(torus.positions, 0.7, 0.3).max() < 1e-7
    x, y, z = cylinder.positions.T
    assert np.maximum(np.hypot(x, y), abs(z)) == pytest.approx(1, abs=2e-7)
    assert Shape.of(torus).is_closed_manifold()
    assert Shape.of(cylinder).is_closed_manifold()
    assert Shape.of(cylinder).volume() == pytest.approx(2 * np.pi, rel=1e-3)


@needs_data
def test_real_torus_with_points_at_infinity(tmp_path):
    model = read_model(TORUS)
    mesh = mesh_of(model.patches, 9)
    assert torus_distance(mesh.positions[:, [0, 2, 1]], 1, 0.5).max() < 2e-7
    assert Shape.of(mesh).is_closed_manifold()
    assert Shape.of(mesh).volume() > 4
    write_model(tmp_path / "a.bez", model)
    assert np.array_equal(np.loadtxt(tmp_path / "a.bez", skiprows=1), np.loadtxt(TORUS))


@pytest.mark.parametrize("name", ["a.bpt", "a.bez"])
def test_rational_files_come_back(tmp_path, name):
    write_model(tmp_path / name, Model(shapes.exact_torus()))
    found = read_model(tmp_path / name).patches
    assert found.coordinates == pytest.approx(shapes.exact_torus().coordinates, abs=1e-14)
    assert Shape.of(mesh_of(found)).is_closed_manifold()


def test_sides_join_only_if_their_weights_are_in_proportion():
    left, right = grid_net(3, 3), grid_net(3, 3, at=(1, 0, 0))
    bulge = np.outer([1, 2, 1], [1, 1, 1])
    for weights, seams in (3 * bulge, 7), (bulge**2, 8):
        nets = [weighted(left, bulge), reorient(weighted(right, weights), 3)]
        assert len(weld(Patches.of(nets)).leaders) == seams


def test_a_half_turn_with_nothing_between_its_ends_is_a_pole():
    meridian = np.array([(0, -1, 1), (1, 0, 0), (0, 1, 1)])  # radius, height, weight
    turn = np.array([(1, 0, 1), (0, 1, 0), (-1, 0, 1)])
    net = np.array([[(r * x, r * y, z * t, w * t) for x, y, t in turn] for r, z, w in meridian])
    mesh = mesh_of(Patches.of([net, net * (1, -1, 1, 1)]))
    assert Shape.of(mesh).is_closed_manifold()
    assert mesh.normals.values == pytest.approx(mesh.positions, abs=1e-6)


@pytest.mark.parametrize("row", [(0, 1, 1), (1, -1, 1), (1, -2, 1), (1, 1, -1), (1, np.nan, 1)])
def test_undefined_surfaces_are_refused(row):
    network = weld(Patches.of([grid_net(3, 3)]))
    with pytest.raises(GridformError, match="weight"):
        surface_mesh(network, network.rest, 4, weights=np.tile(row, 3).astype(float))


def test_a_negative_weight_that_leaves_it_defined():
    net = weighted(grid_net(3, 3, heights=[0, 1, 0]), [(1, -0.5, 1)] * 3)
    mesh = mesh_of(Patches.of([net]))
    wanted = np.array([point_at(net, *uv) for uv in mesh.topology.uvs.astype(float)])
    found = mesh.positions[mesh.topology.corner_verts]
    assert found == pytest.approx(wanted[:, :3] / wanted[:, 3:], abs=1e-6)


@pytest.mark.parametrize("shape", [shapes.vase, shapes.exact_sphere, shapes.exact_cylinder])
def test_raising_the_degree_keeps_every_vertex(shape):
    raised = refinement.raised(shape())
    assert np.array_equal(raised.sizes, shape().sizes + 1)
    for before, after in zip(shape().nets(), raised.nets(), strict=True):
        assert point_at(after, 0.3, 0.8) == pytest.approx(point_at(before, 0.3, 0.8))
    assert Shape.of(mesh_of(raised)).is_closed_manifold()


def test_a_split_goes_on_through_neighbours_and_leaves_no_crack():
    torus = shapes.exact_torus()
    pieces = refinement.split(torus, weld(torus), [5])
    mesh = mesh_of(pieces)
    assert len(pieces) == 5 * 5
    assert Shape.of(mesh).is_closed_manifold()
    assert torus_distance(mesh.positions, 0.7, 0.3).max() < 1e-7
