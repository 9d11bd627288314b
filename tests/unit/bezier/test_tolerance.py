"""Sampling to a tolerance."""

import functools

import numpy as np
import pytest
from gridform.core.bezier import shapes
from gridform.core.bezier.adaptive import adaptive_mesh
from gridform.core.bezier.network import weld
from gridform.core.bezier.patches import Patches
from gridform.core.errors import GridformError
from gridform.core.limits import check_vertex_count
from support.geometry import Shape
from support.patches import box_nets, grid_net, point_at, reorient


def mesh_of(patches, tolerance, **options):
    network = weld(patches)
    check = functools.partial(check_vertex_count, limit=10**6, advice="Less")
    return adaptive_mesh(network, network.rest, tolerance, check, **options)


def worst_error(patches, mesh):
    """At the middles of edges and diagonals, against de Casteljau's points."""
    nets, uvs, errors = patches.nets(), mesh.topology.uvs.astype(float), []
    points, starts = mesh.positions[mesh.topology.corner_verts], mesh.topology.face_starts
    for start, patch in zip(starts, mesh.attributes["patch_index"].values, strict=True):
        for pair in start + np.array([(0, 1), (1, 2), (0, 2)]):
            true = point_at(nets[patch], *uvs[pair].mean(axis=0))
            true = true[:3] / true[3] if len(true) == 4 else true
            errors.append(np.linalg.norm(true - points[pair].mean(axis=0)))
    return max(errors)


def spike():
    net = np.dstack([grid_net(3, 3, heights=np.diag([0, 1, 0])), np.ones((3, 3))])
    net[1, 1] *= 12
    return Patches.of([net])


@pytest.mark.parametrize("shape", [shapes.teapot, shapes.exact_sphere, shapes.cushion, spike])
def test_it_keeps_to_the_tolerance_without_much_waste(shape):
    assert 0.005 < worst_error(shape(), mesh_of(shape(), 0.03)) <= 0.03


@pytest.mark.parametrize("shape", [shapes.vase, shapes.exact_cylinder, shapes.cushion])
@pytest.mark.parametrize("tolerance", [0.004, 10])
def test_there_are_no_cracks_however_patches_are_turned(shape, tolerance):
    patches = Patches.of([reorient(net, 3 * k % 8) for k, net in enumerate(shape().nets())])
    found = Shape.of(mesh_of(patches, tolerance))
    assert found.is_closed_manifold()
    assert found.loose_vertex_count() == 0
    assert found.volume() == pytest.approx(
        -Shape.of(mesh_of(patches, tolerance, flip=True)).volume(), rel=0.1
    )
    assert found.volume() > 0


def test_a_flat_patch_stays_coarse_beside_a_bent_one():
    hill = grid_net(heights=np.outer([0, 1, 1, 0], [0, 1, 1, 0]))
    mesh = mesh_of(Patches.of([hill, grid_net(at=(1, 0, 0)), grid_net(at=(2, 0, 0))]), 0.001)
    bent, beside, far = np.bincount(mesh.attributes["patch_index"].values)
    assert bent > 20 * beside > 20 * far


def test_normals_and_creases():
    sphere, box = mesh_of(shapes.exact_sphere(), 0.01), mesh_of(Patches.of(box_nets()), 0.01)
    assert sphere.normals.values == pytest.approx(sphere.positions, abs=1e-6)
    middles = box.positions[box.topology.edges].mean(axis=1)
    assert np.array_equal(box.attributes["sharp_edge"].values, (middles % 1 == 0).sum(axis=1) == 2)


@pytest.mark.parametrize("shape", [shapes.teapot, shapes.exact_sphere])
def test_too_fine_a_tolerance_is_refused(shape):
    with pytest.raises(GridformError, match="over the limit"):
        mesh_of(shape(), 1e-30)
