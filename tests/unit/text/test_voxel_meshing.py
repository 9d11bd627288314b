"""Stencils as meshes, measured against the bitmaps themselves."""

import functools
import itertools

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.limits import check_vertex_count
from gridform.core.voxels.meshing import Pose, cubes_mesh, skin_mesh
from gridform.core.voxels.stencil import Heights, Stencil
from support.geometry import Shape

BARE, RAISED, ENGRAVED = Heights(2), Heights(5, 2), Heights(1, 3)
each_build = pytest.mark.parametrize(
    "heights", [Heights(1), BARE, RAISED, ENGRAVED], ids=["thin", "bare", "raised", "engraved"]
)
each_skin = pytest.mark.parametrize("merged", [False, True], ids=["shell", "merged"])


def check_size(count):
    check_vertex_count(count, 1_000_000, "Use less")


def stencil_of(regions, heights):
    regions = np.array(regions, np.int32)
    stencil = Stencil(regions, {"region": np.arange(regions.max() + 1)})
    return stencil.padded(1) if heights.ground else stencil


def random_regions(seed):
    """Noise or blocks of up to three regions, from sparse to nearly full."""
    random = np.random.default_rng(seed)
    shape = random.integers(1, 10, 2)
    regions = random.integers(1, 2 + seed % 3, shape) * (random.random(shape) < random.random())
    regions[0, 0] = 1
    return regions.repeat(random.integers(1, 3, shape[0]), 0).repeat(1 + seed % 2, 1)


def filled(stencil, heights):
    """(x, y, z) bools."""
    columns = np.where(stencil.regions.T > 0, heights.ink, heights.ground)
    return np.arange(heights.top) < columns[..., None]


def exposed_sides(voxels):
    return sum(np.count_nonzero(np.diff(np.pad(voxels, 1), axis=axis)) for axis in range(3))


def has_one_fan_at_each_vertex(shape):
    turns = {}
    for face in shape.faces:
        for i, vertex in enumerate(face):
            turns.setdefault(vertex, {})[face[i - 1]] = face[(i + 1) % len(face)]
    for turn in turns.values():
        neighbour = next(iter(turn))
        while neighbour in turn:
            neighbour = turn.pop(neighbour)
    return not any(turns.values())


@each_build
@each_skin
def test_random_bitmaps_give_closed_manifolds_of_the_right_volume(heights, merged):
    for seed in range(30):
        stencil = stencil_of(random_regions(seed), heights)
        shape = Shape.of(skin_mesh(stencil, heights, Pose(0.05), check_size, merged=merged))
        voxels = filled(stencil, heights)
        assert not shape.loose_vertex_count()
        for version in (shape, shape.welded()):
            assert version.is_closed_manifold(), seed
            assert has_one_fan_at_each_vertex(version), seed
            assert version.volume() == pytest.approx(voxels.sum() * 0.05**3, rel=1e-3)
        # A face that overlapped another or faced inward would add to the area.
        areas = np.linalg.norm(shape.face_normals(), axis=1) / 0.05**2
        assert areas.sum() == pytest.approx(exposed_sides(voxels), rel=1e-3)
        assert areas.min() > 0.49
        assert merged or len(shape.faces) == exposed_sides(voxels)


@each_skin
def test_contacts_stay_apart_far_from_the_origin(merged):
    regions = np.zeros((2, 200_000), int)
    regions[0, [0, -1]] = regions[1, [1, -2]] = 1
    mesh = skin_mesh(stencil_of(regions, BARE), BARE, Pose(0.037), check_size, merged=merged)
    assert Shape.of(mesh).welded().is_closed_manifold()
    assert has_one_fan_at_each_vertex(Shape.of(mesh).welded())


@each_build
@each_skin
def test_front_faces_lie_over_their_own_region(heights, merged):
    for seed in range(10):
        stencil = stencil_of(random_regions(seed), heights)
        mesh = skin_mesh(stencil, heights, Pose(), check_size, merged=merged)
        normals, owners = Shape.of(mesh).face_normals(), mesh.attributes["region"].values
        front = normals[:, 2] > 0.4
        areas = np.bincount(owners[front], normals[front, 2])
        expected = np.bincount(stencil.regions.ravel())
        expected[0] *= bool(heights.ground)
        assert areas == pytest.approx(expected, abs=0.05)


@each_build
@pytest.mark.parametrize("style", ["shell", "cubes"])
def test_each_edge_is_listed_once_and_joins_its_two_corners(heights, style):
    build = functools.partial(skin_mesh, merged=False)
    if style == "cubes":
        build = functools.partial(cubes_mesh, gap=0.1)
    for seed in range(15):
        mesh = build(stencil_of(random_regions(seed), heights), heights, Pose(), check_size)
        faces, edges = map(list, Shape.of(mesh).faces), np.sort(mesh.topology.edges)
        sides = [sorted(pair) for face in faces for pair in itertools.pairwise([*face, face[0]])]
        assert edges[mesh.topology.corner_edges].tolist() == sides
        assert len(edges) == len(np.unique(sides, axis=0))


def test_a_merged_block_has_only_its_eight_corners():
    mesh = skin_mesh(stencil_of(np.ones((9, 7)), BARE), BARE, Pose(), check_size, merged=True)
    assert len(mesh.positions) == 8


@each_build
def test_cubes_fill_the_same_voxels(heights):
    stencil = stencil_of(random_regions(5), heights)
    mesh = cubes_mesh(stencil, heights, Pose(2), check_size, gap=0.25)
    voxels, shape = filled(stencil, heights), Shape.of(mesh)
    assert shape.welded().is_closed_manifold()
    assert shape.volume() == pytest.approx(voxels.sum() * 1.5**3)

    index, centers = (mesh.attributes[name].values for name in ("cube_index", "cube_center"))
    assert np.bincount(index).tolist() == [8] * voxels.sum()
    assert abs(mesh.positions - centers) == pytest.approx(0.75)
    cells = centers[::8] / 2 - 0.5 + (0, len(stencil.regions) / 2, 0)
    assert sorted(cells.tolist()) == np.argwhere(voxels).tolist()


@each_skin
def test_standing_faces_the_front_view_and_rests_on_the_floor(merged):
    stencil, pose = stencil_of([[1, 1, 1], [1, 0, 0]], BARE), Pose(0.5, 1, standing=True)
    shape = Shape.of(skin_mesh(stencil, BARE, pose, check_size, merged=merged))
    assert shape.points.min(0).tolist() == [-1.5, -1, 0]
    assert shape.points.max(0).tolist() == [0, 0, 1]
    assert shape.points[shape.points[:, 2] == 1, 0].max() == -1
    assert shape.volume() == pytest.approx(1)


@each_build
@each_skin
def test_uvs_keep_the_proportions_of_every_face(heights, merged):
    stencil = stencil_of(random_regions(7), heights)
    mesh = skin_mesh(stencil, heights, Pose(), check_size, merged=merged)
    uvs = mesh.topology.uvs
    assert uvs.min() >= 0
    assert uvs.max() == 1
    rings = np.split(np.arange(len(uvs)), mesh.topology.face_starts[1:])
    uv_areas = abs(Shape(np.pad(uvs, ((0, 0), (0, 1))), rings).face_normals()[:, 2])
    areas = np.linalg.norm(Shape.of(mesh).face_normals(), axis=1)
    assert uv_areas * max(*stencil.regions.shape, heights.top) ** 2 == pytest.approx(areas, 1e-2)


def test_too_many_vertices_are_refused_before_they_are_made():
    deep, stencil = Heights(10**9), stencil_of([[1, 0], [0, 1]], BARE)
    with pytest.raises(GridformError, match="over the limit"):
        skin_mesh(stencil, deep, Pose(), check_size, merged=False)
    with pytest.raises(GridformError, match="over the limit"):
        cubes_mesh(stencil, deep, Pose(), check_size, gap=0.1)
    assert len(skin_mesh(stencil, deep, Pose(), check_size, merged=True).positions) == 16
