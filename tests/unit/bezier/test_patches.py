"""Welding, winding, positions, normals and smooth joins of Bezier patches."""

from collections import Counter

import numpy as np
import pytest
from gridform.core import cache
from gridform.core.bezier import shapes
from gridform.core.bezier.network import weld
from gridform.core.bezier.patches import Patches
from gridform.core.bezier.smoothing import keep_smooth
from gridform.core.bezier.surface import surface_mesh
from gridform.formats.patches import read_model
from scipy.interpolate import BPoly
from support.geometry import Shape
from support.patches import box_nets, grid_net, point_at, reorient
from support.paths import DATA, needs_data

CLOSED = {"vase": 2, "sphere": 2, "ring": 0, "cushion": 2}  # with their Euler characteristics


def mesh_of(nets, samples=5, **options):
    network = weld(nets if isinstance(nets, Patches) else Patches.of(nets))
    return surface_mesh(network, network.rest, samples, **options)


def teapot():
    return read_model(DATA / "bezier/bpt/teapotCGA.bpt").patches


def corner_normals(mesh):
    domain, values = mesh.normals
    return values if domain == "CORNER" else values[mesh.topology.corner_verts]


def corners(mesh):
    """(patch, u, v, position, normal) at each face corner."""
    topology = mesh.topology
    patches = np.repeat(mesh.attributes["patch_index"].values, list(map(len, Shape.of(mesh).faces)))
    columns = *topology.uvs.astype(float).T, mesh.positions[topology.corner_verts]
    return zip(patches, *columns, corner_normals(mesh), strict=True)


def by_scipy(net, u, v, du=0, dv=0):
    return BPoly(BPoly(net[:, None], [0, 1])(v, dv)[:, None], [0, 1])(u, du)


def unit(vector):
    return vector / np.linalg.norm(vector)


def assert_sound(mesh):
    """What Blender's validation asks, and that the edges are those of the faces."""
    shape, topology = Shape.of(mesh), mesh.topology
    edges = [frozenset(edge) for edge in topology.edges.tolist()]
    ring_edges = [frozenset(p) for f in shape.faces for p in zip(f, f[1:] + f[:1], strict=True)]
    assert [edges[index] for index in topology.corner_edges] == ring_edges
    assert len(edges) == len(set(edges)) == len(set(ring_edges))
    assert all(len(face) == len(set(face)) >= 3 for face in shape.faces)
    assert len({frozenset(face) for face in shape.faces}) == len(shape.faces)
    assert shape.loose_vertex_count() == 0
    assert np.allclose(np.linalg.norm(mesh.normals.values, axis=1), 1, atol=1e-5)
    assert np.isfinite(mesh.positions).all()


def test_any_degrees_match_scipy():
    random = np.random.default_rng(0)
    sizes = (2, 2), (2, 5), (4, 4), (7, 3), (4, 4), (12, 9)
    nets = [grid_net(*size, at=(2 * k, 0, 0)) for k, size in enumerate(sizes)]
    nets = [net + random.uniform(-1, 1, net.shape) * (0.02, 0.02, 0.5) for net in nets]
    for patch, u, v, position, normal in corners(mesh_of(nets)):
        net = nets[patch]
        assert position == pytest.approx(by_scipy(net, u, v), abs=3e-6)
        exact = unit(np.cross(by_scipy(net, u, v, du=1), by_scipy(net, u, v, dv=1)))
        assert normal == pytest.approx(exact, abs=1e-5)


@needs_data
def test_teapot_matches_finite_differences_even_at_its_poles():
    nets, step = teapot().nets(), 1e-6
    for patch, u, v, position, normal in corners(mesh_of(nets, 4)):
        net = nets[patch]
        assert position == pytest.approx(by_scipy(net, u, v), abs=2e-6)
        u, v = np.clip((u, v), 1e-4, 1 - 1e-4)
        by_u = point_at(net, u + step, v) - point_at(net, u - step, v)
        by_v = point_at(net, u, v + step) - point_at(net, u, v - step)
        assert normal == pytest.approx(unit(np.cross(by_u, by_v)), abs=3e-3)


@needs_data
def test_teapot_has_triangles_at_its_poles_and_a_handle_that_only_touches():
    mesh = mesh_of(teapot(), 9)
    shape = Shape.of(mesh)
    assert_sound(mesh)
    assert Counter(map(len, shape.faces)) == {3: 8 * 8, 4: 32 * 64 - 8 * 8}
    assert np.linalg.norm(shape.face_normals(), axis=1).min() > 1e-5
    assert len(shape.open_edges()) == 16 * 8  # rim, lid, and both ends of the handle and spout
    assert np.isclose(shape.points, (-2, 0, 0.9)).all(axis=1).sum() == 2
    assert "sharp_edge" not in mesh.attributes


@needs_data
def test_every_part_of_a_scrambled_teapot_faces_outward():
    random, nets = np.random.default_rng(1), teapot().nets()
    scrambled = mesh_of([reorient(net, random.integers(8)) for net in nets])

    def by_patch(mesh):
        areas = np.zeros((32, 3))
        np.add.at(areas, mesh.attributes["patch_index"].values, Shape.of(mesh).face_normals())
        return areas

    assert by_patch(scrambled) == pytest.approx(by_patch(mesh_of(nets)), abs=1e-4)


@pytest.mark.parametrize("samples", [3, 4, 11])
@pytest.mark.parametrize("name", CLOSED)
def test_closed_shapes_stay_closed_and_outward_however_their_patches_run(name, samples):
    random = np.random.default_rng(samples)
    mesh = mesh_of(
        [reorient(n, random.integers(8)) for n in getattr(shapes, name)().nets()], samples
    )
    shape = Shape.of(mesh)
    assert_sound(mesh)
    assert shape.is_closed_manifold()
    assert shape.volume() > 0
    assert len(shape.points) - len(mesh.topology.edges) + len(shape.faces) == CLOSED[name]
    of_faces = np.repeat(shape.face_normals(), list(map(len, shape.faces)), axis=0)
    assert samples < 11 or ((of_faces * corner_normals(mesh)).sum(axis=1) > 0).all()


def test_sphere_is_round_with_normals_along_its_radii():
    mesh = mesh_of(shapes.sphere(), 9)
    assert np.linalg.norm(mesh.positions, axis=1) == pytest.approx(1, abs=6e-4)
    assert mesh.normals.values == pytest.approx(mesh.positions, abs=6e-3)


def test_flip_turns_faces_and_normals():
    mesh = mesh_of(shapes.sphere(), flip=True)
    assert_sound(mesh)
    assert Shape.of(mesh).volume() < 0
    assert mesh.normals.values == pytest.approx(-mesh.positions, abs=6e-3)


@pytest.mark.parametrize(("scale", "shift"), [(1e-15, 0), (1e15, 0), (1, 1e6)])
def test_size_and_place_do_not_change_the_mesh(scale, shift):
    plain = mesh_of(shapes.vase())
    other = mesh_of([net * scale + shift for net in shapes.vase().nets()])
    assert np.array_equal(other.topology.corner_verts, plain.topology.corner_verts)
    assert other.normals.values == pytest.approx(plain.normals.values, abs=1e-5)


@pytest.mark.parametrize(("gap", "vertices"), [(0, 45), (1e-16, 45), (1e-9, 50)])
def test_only_equal_sides_are_joined(gap, vertices):
    assert len(mesh_of([grid_net(at=(-1, 0, 0)), grid_net(at=(gap, 0, 0))]).positions) == vertices


def test_parts_that_touch_stay_apart():
    assert len(mesh_of([grid_net(), grid_net(at=(1, 1, 0))]).positions) == 50
    bulging = grid_net(at=(1, 0, 0))
    bulging[1:3, 0, 2] = 0.2  # the same corners, and another curve between them
    assert len(mesh_of([grid_net(), bulging]).positions) == 50
    boxes = Shape.of(mesh_of(box_nets() + box_nets(at=(1, 1, 0))))
    assert boxes.is_closed_manifold()
    assert boxes.volume() == pytest.approx(2)


def test_three_patches_can_share_a_side():
    fin = grid_net()[..., [2, 1, 0]]
    mesh = mesh_of([grid_net(), grid_net(at=(-1, 0, 0)), fin])
    assert_sound(mesh)
    assert len(mesh.positions) == 3 * 25 - 2 * 5


@pytest.mark.parametrize("way", range(8))
def test_one_curve_in_two_degrees_is_joined(way):
    mesh = mesh_of([reorient(grid_net(2, 3), way), grid_net(4, 4, at=(1, 0, 0)).round(6)])
    assert_sound(mesh)
    assert len(mesh.positions) == 45
    assert Shape.of(mesh).face_normals() == pytest.approx(
        np.tile((0, 0, 1 / 16), (32, 1)), abs=1e-5
    )


def test_creases_are_sharp_and_each_side_keeps_its_normal():
    mesh = mesh_of(box_nets(size=4))
    shape, sharp = Shape.of(mesh), mesh.attributes["sharp_edge"].values
    assert shape.volume() == pytest.approx(1)
    assert corner_normals(mesh) == pytest.approx(
        16 * np.repeat(shape.face_normals(), 4, 0), abs=1e-5
    )
    middles = shape.points[mesh.topology.edges].mean(axis=1)
    assert np.array_equal(sharp, np.isclose(np.abs(middles - 0.5), 0.5).sum(axis=1) == 2)


def test_the_tip_of_a_cone_has_the_normal_of_each_slope():
    rim = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (1, 0, 0)], float)
    mesh = mesh_of([np.array([rim[k : k + 2], [(0, 0, 1)] * 2]) for k in range(4)])
    assert np.abs(corner_normals(mesh)) == pytest.approx(3**-0.5, abs=1e-5)
    assert (corner_normals(mesh)[:, 2] > 0).all()


def test_normals_have_a_limit_where_handles_vanish_or_a_corner_is_straight():
    doubled = grid_net()[[0, 0, 3, 3]][:, [0, 0, 3, 3]]
    triangle = grid_net(2, 2)
    triangle[1, 1] = 0.5, 0.5, 0
    for net in (doubled, triangle):
        assert corner_normals(mesh_of([net[..., [2, 0, 1]]]))[:, 0] == pytest.approx(1)


def test_normals_have_a_limit_beside_several_rows_that_coincide():
    net = grid_net(7, 4)[..., [0, 2, 1]]  # a wall, whose normals do not point up
    net[1:5] = net[0]
    assert np.allclose(np.abs(corner_normals(mesh_of([net]))), (0, 1, 0), atol=1e-6)


@pytest.mark.parametrize("way", range(8))
def test_a_landscape_faces_up(way):
    pit = grid_net(heights=np.pad(np.full((2, 2), -9), 1))
    assert (Shape.of(mesh_of([reorient(pit, way)])).face_normals()[:, 2] > 0).all()


def test_degenerate_patches_give_sound_meshes():
    """So few distinct points make loops, poles, folds and sides joined to their own patch."""
    random = np.random.default_rng(2)
    for _ in range(400):
        pool = random.normal(size=(random.integers(1, 4), 3))
        sizes = random.integers(2, 5, (random.integers(1, 5), 2))
        nets = [pool[random.integers(len(pool), size=size)] for size in sizes]
        network = weld(Patches.of(nets))
        for points in (network.rest, keep_smooth(network, network.rest + random.normal(size=3))):
            assert_sound(surface_mesh(network, points, random.integers(3, 6)))


def test_moving_points_one_by_one_gives_the_same_mesh_as_a_fresh_start():
    network, random = weld(shapes.vase()), np.random.default_rng(3)
    points = network.rest.copy()
    for index in random.integers(len(points), size=6):
        points[index] += random.normal(size=3) / 10
        stepped = surface_mesh(network, points, 6)
        for array in (
            (spoiled := surface_mesh(network, points, 6)).positions,
            spoiled.normals.values,
        ):
            array[:] = 0  # a caller's own to change
    cache.clear()
    fresh = surface_mesh(network, points, 6)
    assert stepped.positions == pytest.approx(fresh.positions, abs=1e-6)
    assert corner_normals(stepped) == pytest.approx(corner_normals(fresh), abs=1e-5)


@pytest.mark.parametrize(
    "patches", [shapes.sheet(3, 2), shapes.ring(), shapes.sphere(), shapes.vase()]
)
def test_smooth_joins_stay_smooth_wherever_the_points_go(patches):
    network = weld(patches)
    points = network.rest + np.random.default_rng(4).normal(size=network.rest.shape) / 200
    assert "sharp_edge" in surface_mesh(network, points, 7).attributes
    assert surface_mesh(network, keep_smooth(network, points), 7).normals.domain == "POINT"
    assert np.array_equal(keep_smooth(network, network.rest), network.rest)


@pytest.mark.parametrize("size", [2, 3, 4, 6])
def test_smoothing_stays_near_the_edit_in_any_degree(size):
    network = weld(Patches.of([grid_net(size, size, at=(x, y, 0)) for x, y in np.ndindex(5, 5)]))
    points = network.rest + np.random.default_rng(7).uniform(-0.02, 0.02, network.rest.shape)
    smoothed = keep_smooth(network, points)
    assert np.abs(smoothed - points).max() < 0.5
    assert size == 2 or surface_mesh(network, smoothed, 4).normals.domain == "POINT"


def test_a_joint_carries_its_handles_and_nothing_else():
    network = weld(shapes.sheet(2, 2))
    points = network.rest.copy()
    points[np.abs(points[:, :2]).sum(axis=1).argmin(), 2] += 1
    lifted = (keep_smooth(network, points) - network.rest)[:, 2]
    assert lifted == pytest.approx(1.0 * (np.abs(points[:, :2]).max(axis=1) < 0.4), abs=1e-5)


@pytest.mark.parametrize("patches", [shapes.cushion(), Patches.of(box_nets(size=4))])
def test_creases_are_not_smoothed(patches):
    network = weld(patches)
    points = network.rest + np.random.default_rng(5).normal(size=network.rest.shape) / 50
    assert keep_smooth(network, points) == pytest.approx(points)


@needs_data
def test_the_teapot_can_be_kept_smooth():
    network = weld(teapot())
    points = network.rest + np.random.default_rng(6).normal(size=network.rest.shape) / 200
    assert surface_mesh(network, keep_smooth(network, points), 7).normals.domain == "POINT"
