"""Cropping a mesh at planes of constant x, y or z."""

import numpy as np
import pytest
from gridform.core.errors import NothingToDraw
from gridform.core.mesh.cropping import crop, points_within
from gridform.core.mesh.lattice import Lattice
from gridform.core.mesh.mesh_data import Attribute, MeshData
from support.geometry import Shape
from support.graphs import euler


def slope(count):
    """z = x + y over the unit square."""
    x, y = (part.ravel() for part in np.meshgrid(*[np.linspace(0, 1, count)] * 2))
    positions = np.column_stack([x, y, x + y]).astype(np.float32)
    layers = {"mix": Attribute("POINT", 2 * x - y)}
    return MeshData(positions, Lattice(count, count), layers)


def plan_area(mesh):
    faces = np.split(mesh.topology.corner_verts, mesh.topology.face_starts[1:])
    corners = (mesh.positions[face, :2].astype(float) @ (1, 1j) for face in faces)
    return sum((ring.conj() * np.roll(ring, -1)).imag.sum() / 2 for ring in corners)


@pytest.mark.parametrize("count", [2, 3, 11, 40])
def test_all_three_axes_at_once(count):
    mesh = crop(slope(count), [(0, 0.1, 0.9), (1, 0.2, 0.7), (2, 0.5, 1.3)])
    shape = Shape.of(mesh)
    assert (euler(shape), shape.loose_vertex_count()) == (1, 0)
    assert plan_area(mesh) == pytest.approx(0.8 * 0.5 - 0.2**2 / 2 - 0.3**2 / 2, rel=1e-5)
    assert np.allclose(mesh.attributes["mix"].values, mesh.positions @ (2, -1, 0), atol=1e-6)
    assert np.allclose(mesh.topology.uvs, mesh.positions[mesh.topology.corner_verts, :2], atol=1e-6)


@pytest.mark.parametrize("count", [2, 3, 11, 40])
def test_the_points_within_limits_reach_the_corners_of_the_cut(count):
    points = points_within(slope(count), [(0, 0.1, 0.9), (1, 0.2, 0.7), (2, 1.3, 5)])
    assert points.min(axis=0) == pytest.approx((0.6, 0.4, 1.3), abs=1e-6)
    assert points.max(axis=0) == pytest.approx((0.9, 0.7, 1.6), abs=1e-6)
    assert not len(points_within(slope(count), [(0, 0.8, 1), (2, 0, 0.5)]))


def test_nothing_and_everything():
    mesh = slope(2)
    assert crop(mesh, [(0, 0, 1), (2, -1, 2)]) is mesh
    for limits in [(0, 2, 3)], [(0, 0.8, 1), (2, 0, 0.5)]:
        with pytest.raises(NothingToDraw):
            crop(mesh, limits)
