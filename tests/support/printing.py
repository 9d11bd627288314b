"""Whether a mesh can be printed, in the judgement of manifold3d."""

import manifold3d
import numpy as np

from .geometry import Shape


def printed(mesh):
    """What manifold3d makes of the mesh after a trip through STL."""
    shape = Shape.of(mesh)
    assert shape.is_closed_manifold()
    assert shape.loose_vertex_count() == 0
    welded = shape.welded()
    assert len(welded.points) == len(shape.points)
    assert welded.is_closed_manifold()
    body = manifold3d.Manifold(
        manifold3d.Mesh(welded.points.astype(np.float32), np.array(welded.faces, np.uint32))
    )
    assert body.status() == manifold3d.Error.NoError
    return body


def has_right_edges(mesh):
    """Whether the edges that `MeshData` spells out are those of its faces, once each."""
    topology = mesh.topology
    faces = Shape.of(mesh).faces
    sides = [{a, b} for face in faces for a, b in zip(face, face[1:] + face[:1], strict=True)]
    named = list(map(set, topology.edges[topology.corner_edges].tolist()))
    return named == sides and len(topology.edges) == len(set(map(frozenset, sides)))
