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
