"""Heights to a mesh, and that mesh to a solid."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.mesh.lattice import Lattice
from gridform.core.mesh.mesh_data import Faces, MeshData
from gridform.core.mesh.solid import solidify
from gridform.core.terrain.relief import relief
from support.geometry import Shape
from support.printing import has_right_edges, printed


def holey(seed, share=0.12):
    random = np.random.default_rng(seed)
    heights = random.uniform(1, 2, random.integers(6, 20, 2))
    heights[random.random(heights.shape) < share] = np.nan
    heights[:2, :2] = 1
    return heights


def on_unit_cells(heights, origin=0.0):
    rows, columns = heights.shape
    return relief(origin + np.arange(columns), origin + np.arange(rows), heights)


def test_heights_without_holes_are_a_plain_lattice():
    mesh = relief(np.array([0.0, 1, 2]), np.array([5.0, 7]), np.array([[1.0, 2, 3], [4, 5, 6]]))
    assert mesh.topology == Lattice(3, 2)
    assert mesh.positions[4].tolist() == [1, 7, 5]


@pytest.mark.parametrize("seed", range(10))
def test_each_complete_cell_is_a_face_with_its_edges_and_uvs(seed):
    heights = holey(seed)
    rows, columns = heights.shape
    mesh = on_unit_cells(heights)
    shape, topology = Shape.of(mesh), mesh.topology
    assert [shape.points[list(face), :2].tolist() for face in shape.faces] == [
        [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]
        for y in range(rows - 1)
        for x in range(columns - 1)
        if np.isfinite(heights[y : y + 2, x : x + 2]).all()
    ]
    assert shape.loose_vertex_count() == 0
    x, y, z = shape.points.T
    assert z == pytest.approx(heights[y.astype(int), x.astype(int)])
    corners = shape.points[topology.corner_verts, :2]
    assert topology.uvs == pytest.approx(corners / (columns - 1, rows - 1))
    assert has_right_edges(mesh)


def test_the_key_follows_the_holes_and_not_the_heights():
    heights = holey(0)
    key = on_unit_cells(heights).topology.key
    assert on_unit_cells(heights * 2).topology.key == key
    heights[0, 0] = np.nan
    assert on_unit_cells(heights).topology.key != key


@pytest.mark.parametrize("heights", [[[1.0]], [[1.0, 2, 3]], [[1, 2], [3, np.nan]]])
def test_heights_with_no_complete_cell_are_refused(heights):
    with pytest.raises(GridformError, match="no face"):
        on_unit_cells(np.array(heights))


@pytest.mark.parametrize("size", [(2, 2), (2, 9), (30, 20)])
def test_a_rectangle_gets_a_light_base(size):
    rows, columns = size
    solid = solidify(on_unit_cells(np.full(size, 3.0)), 1.0)
    assert printed(solid).volume() == pytest.approx(2 * (rows - 1) * (columns - 1))
    assert has_right_edges(solid)
    assert len(solid.positions) == rows * columns + 2 * (rows + columns - 2) + 1


@pytest.mark.parametrize("origin", [0.0, 100_000.0])
@pytest.mark.parametrize("seed", range(20))
def test_random_holes_give_a_manifold(seed, origin):
    top = on_unit_cells(holey(seed), origin)
    solid = solidify(top, 0.0)
    assert has_right_edges(solid)
    volume = printed(solid).volume()
    if not origin:
        columns = top.positions[top.topology.corner_verts, 2].sum() / 4
        assert volume == pytest.approx(columns, rel=0.05)


def test_cells_that_touch_at_a_corner_become_two_pieces():
    heights = np.array([[1, 1, np.nan], [1, 1, 1], [np.nan, 1, 1]])
    body = printed(solidify(on_unit_cells(heights), 0.0))
    assert len(body.decompose()) == 2
    assert body.volume() == pytest.approx(2, rel=0.01)


def test_three_fans_of_mixed_faces_at_one_vertex_are_parted():
    angles = np.radians([0, 30, 60, 120, 150, 180, 240, 270, 300])
    points = np.vstack(
        [[0, 0, 1], np.column_stack([np.cos(angles), np.sin(angles), angles * 0 + 1])]
    )
    rings = [0, 1, 2], [0, 2, 3], [4, 5, 6, 0], [8, 0, 7], [9, 0, 8]
    corners, nexts = np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])
    edges, corner_edges = np.unique(np.sort([corners, nexts], 0).T, axis=0, return_inverse=True)
    starts = np.array([0, 3, 6, 10, 13])
    faces = Faces(corners, starts, points[corners, :2], edges, corner_edges.ravel())
    assert len(printed(solidify(MeshData(points, faces), 0.0)).decompose()) == 3


@pytest.mark.parametrize("base_z", [0.0, 5.0])
def test_the_base_stays_below_the_lowest_point(base_z):
    heights = np.array([[0.0, 1], [1, 1]])
    assert printed(solidify(on_unit_cells(heights), base_z)).volume() > 0.6


@pytest.mark.parametrize("share", [0, 0.1])
def test_only_the_top_is_smooth_and_uvs_follow_the_plan(share):
    heights = holey(3, share)
    solid = solidify(on_unit_cells(heights), 0.0)
    shape = Shape.of(solid)
    assert (solid.attributes["sharp_face"].values == (shape.face_normals()[:, 2] < 1e-6)).all()
    plan = shape.points[solid.topology.corner_verts, :2] / (np.array(heights.shape[::-1]) - 1)
    assert solid.topology.uvs == pytest.approx(plan, abs=0.005)
