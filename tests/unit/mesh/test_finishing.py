"""Triangulate and Dissolve Flat, as arrays."""

import dataclasses

import numpy as np
import pytest
from gridform.core.mesh.dissolving import dissolved
from gridform.core.mesh.mesh_data import Attribute, Faces, MeshData
from gridform.core.mesh.solid import solidify
from gridform.core.mesh.triangulating import triangulated
from gridform.core.terrain.relief import relief
from support.geometry import Shape
from support.printing import has_right_edges


def ground(heights):
    rows, columns = np.shape(heights)
    return relief(np.arange(columns), np.arange(rows), np.asarray(heights, float))


def polygons(points, *faces):
    starts = np.cumsum([0, *map(len, faces[:-1])])
    return MeshData(np.array(points, np.float32), Faces(np.concatenate(faces), starts))


def terraces(seed, side=30):
    """Plains of every shape, with holes, islands and corners that touch."""
    random = np.random.default_rng(seed)
    heights = random.normal(size=(side, side)).cumsum(0).cumsum(1) // 12
    heights[random.random(heights.shape) < 0.02] += 1
    heights[random.random(heights.shape) < 0.02 * (seed % 2)] = np.nan
    return ground(heights)


def areas(mesh):
    """Of each face, seen from above."""
    shape = Shape.of(mesh)
    rings = [shape.points[list(face), :2].astype(float).T for face in shape.faces]
    return np.array([x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in rings]) / 2


def assert_layers_follow(finish, mesh):
    """Each layer holds where its elements are, so it must still say so afterwards."""
    top, points = mesh.topology, mesh.positions
    layers = {
        "point": Attribute("POINT", points),
        "corner": Attribute("CORNER", points[top.corner_verts]),
        "face": Attribute("FACE", np.arange(len(top.face_starts))),
        "edge": Attribute("EDGE", np.ones(len(top.edges), bool)),
    }
    made = finish(dataclasses.replace(mesh, attributes=layers, normals=layers["point"]))
    corners, found = made.positions[made.topology.corner_verts], made.attributes
    assert (found["point"].values == made.positions).all()
    assert (made.normals.values == made.positions).all()
    assert (found["corner"].values == corners).all()
    assert made.topology.uvs * points.max(axis=0)[:2] == pytest.approx(corners[:, :2], abs=1e-4)
    assert len(found["edge"].values) == len(made.topology.edges)
    old = Shape.of(mesh)
    for face, source in zip(Shape.of(made).faces, found["face"].values, strict=True):
        own, theirs = made.positions[list(face)], points[list(old.faces[source])]
        assert (own.min(axis=0) <= theirs.max(axis=0)).all()
        assert (theirs.min(axis=0) <= own.max(axis=0)).all()


@pytest.mark.parametrize("seed", range(4))
def test_triangles_cover_the_same_ground_and_close_a_solid(seed):
    mesh = terraces(seed)
    split = triangulated(mesh)
    assert areas(split).tolist() == [0.5] * (2 * len(mesh.topology.face_starts))
    assert has_right_edges(split)
    assert_layers_follow(triangulated, mesh)
    solid = Shape.of(triangulated(solidify(mesh, -100)))
    assert {len(face) for face in solid.faces} == {3}
    assert solid.is_closed_manifold()


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize(
    "outline",
    [
        [(0, 0), (4, -1), (8, 0), (4, 1)],
        [(0, 0), (1, -9), (2, 0), (1, -8)],  # a dart
        [(0, 0), (1, 0), (2, 0), (2, 2), (0, 2)],
        [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)],
    ],
)
def test_no_triangle_is_folded_or_empty(outline, scale):
    for turn in range(len(outline)):
        corners = np.roll(range(len(outline)), turn)
        face = polygons([(scale * x, scale * y, 0) for x, y in outline], corners)
        split = triangulated(face)
        assert len(areas(split)) == len(outline) - 2
        assert areas(split).min() > 0.4 * scale**2
        assert has_right_edges(split)


def test_faces_that_no_fans_suit_are_left():
    ends = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    horseshoe = polygons([(x, y, 0) for x, y in ends], range(8))
    assert triangulated(horseshoe) is horseshoe
    points = [(0, -1, 0), (4, 0, 0), (0, 1, 0), (-4, 0, 1), (-4, 0, -1)]
    one_diagonal = polygons(points, [0, 1, 2, 3], [2, 1, 0, 4])
    assert triangulated(one_diagonal) is one_diagonal


@pytest.mark.parametrize("seed", range(12))
def test_dissolving_keeps_the_shape_in_faces_with_one_outline(seed):
    mesh = terraces(seed)
    light = dissolved(mesh).mesh
    assert len(light.topology.face_starts) < len(mesh.topology.face_starts)
    assert areas(light).min() > 0
    assert areas(light).sum() == len(mesh.topology.face_starts)
    assert_layers_follow(lambda each: dissolved(each).mesh, mesh)

    solid = dissolved(plain := solidify(mesh, -100)).mesh
    shape = Shape.of(solid)
    assert all(len(set(face)) == len(face) for face in shape.faces)
    assert shape.is_closed_manifold()
    assert shape.loose_vertex_count() == 0
    assert has_right_edges(solid)
    assert shape.volume() == pytest.approx(Shape.of(plain).volume(), rel=1e-3)


@pytest.mark.parametrize("scale", [1e-15, 1, 1e15])
@pytest.mark.parametrize("shape", [(2, 2), (2, 30), (30, 2), (23, 31)])
def test_a_lattice_dissolves_as_the_same_faces_spelt_out_do(shape, scale):
    random = np.random.default_rng(0)
    steps = random.normal(size=shape).cumsum(0).cumsum(1) // 6
    mesh = ground(steps + random.normal(size=shape) * 3e-4)  # bends on both sides of the limit
    top, points = mesh.topology, mesh.positions * np.float32(scale)
    faces = Faces(top.corner_verts, top.face_starts, top.uvs, top.edges, top.corner_edges)
    found, expected = (Shape.of(dissolved(MeshData(points, each)).mesh) for each in (top, faces))
    assert found.faces == expected.faces
    assert shape == (2, 2) or len(found.faces) < len(top.face_starts)


def test_a_hole_in_a_plain_takes_two_faces():
    heights = np.zeros((40, 60))
    heights[7, 9] = np.nan
    light = dissolved(ground(heights)).mesh
    assert len(areas(light)) == 2
    assert len(light.positions) <= 12


def test_slight_bends_do_not_add_up_to_one_face():
    x = np.arange(-500.0, 501)
    light = dissolved(ground([x * x / 4000] * 3)).mesh  # 0.03 degrees from face to face
    assert len(light.positions) < 2003
    kept = np.unique(light.positions[:, ::2], axis=0)
    assert np.interp(x + 500, *kept.T) == pytest.approx(x * x / 4000, abs=0.01)


def test_a_finely_curved_outline_stays_round():
    angles = np.linspace(0, 1, 2000)
    points = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    fan = polygons([*points, (0, 0, 0)], range(1000, 2001), [*range(1001), 2000])
    light = dissolved(fan).mesh
    assert len(light.positions) < 1500
    assert areas(light) == pytest.approx([0.5], rel=1e-5)


def test_loose_edges_and_vertices_stay():
    sheet = ground(np.zeros((3, 3)))
    points = np.vstack([sheet.positions, [(1, 1, 1), (5, 5, 5)]], dtype=np.float32)
    faces = dataclasses.replace(Faces.uniform(sheet.topology.quads), edges=np.array([[1, 9]]))
    light = dissolved(MeshData(points, faces)).mesh
    assert light.positions.tolist() == points[[0, 1, 2, 6, 8, 9, 10]].tolist()
    assert len(light.topology.edges) == 6
