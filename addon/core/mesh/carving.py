"""Adding to and cutting from the walls and base of a solid, at no cost for the size of its top."""

from dataclasses import replace

import numpy as np
from manifold3d import Manifold, Mesh64

from ..arrays import Floats, Ints, row_blocks
from ..printing import solids
from .mesh_data import Attribute, MeshData
from .patching import ExplicitTopology, patch
from .solid import Solid


def carved(mesh: MeshData, solid: Solid, added: Manifold, removed: Manifold) -> MeshData:
    """`mesh` starts with the faces of `solid`. Both tools must stay below all of its top.

    The top's faces and vertices keep their numbers. New vertices take the attributes of the wall.
    """
    sheet, positions = (
        ExplicitTopology.of(mesh.topology, len(mesh.positions)),
        mesh.positions.astype(float),
    )
    under = np.arange(solid.outline.face_count, solid.face_count)
    # One point stands in for the top.
    apex = positions.mean(axis=0)
    apex[2] = positions[:, 2].max() + np.ptp(positions[:, 0])
    roof = np.column_stack([solid.outline.edges, np.full(len(solid.feet), len(positions))])
    used, corners = np.unique(np.vstack([sheet.triangles(under)[0], roof]), return_inverse=True)
    old = np.vstack([positions[used[:-1]], apex])
    corners = corners.reshape(-1, 3).astype(np.uint64)
    # As faces of their own, those along a straight rim are not merged, which would drop vertices.
    stand_in = Manifold(Mesh64(old, corners, face_id=np.arange(len(corners), dtype=np.uint64)))
    points, triangles = solids.to_triangles(stand_in + added - removed)

    number_at = dict(zip(map(tuple, old.tolist()), used.tolist(), strict=True))
    numbers = np.array([number_at.get(tuple(point), -1) for point in points.tolist()])
    triangles = triangles[(numbers[triangles] != len(positions)).all(axis=1)]
    new = points[is_new := numbers < 0]
    numbers[is_new] = len(positions) + np.arange(len(new))
    keep = np.ones(len(sheet.face_starts), bool)
    keep[under] = False
    result = patch(sheet, keep, numbers[triangles], *_on_walls(new, positions, solid))

    attributes = {
        name: Attribute(
            domain,
            result.carry(values)
            if domain == "POINT"
            else np.append(values[keep], np.full(len(triangles), values[under[0]])),
        )
        for name, (domain, values) in mesh.attributes.items()
    }
    moved = np.vstack([mesh.positions[result.kept], new], dtype=np.float32)
    return replace(mesh, positions=moved, topology=result.sheet, attributes=attributes)


def as_shell(solid: Manifold) -> MeshData:
    """Flat triangles with their edges, and UVs of zero, to be joined to another mesh."""
    points, triangles = solids.to_triangles(solid)
    none = np.empty(0, np.int32)
    blank = ExplicitTopology(
        none, none, none.reshape(0, 2), none, np.zeros((len(points), 2), np.float32)
    )
    result = patch(blank, none.astype(bool), triangles, none.reshape(0, 1), np.empty((0, 1)))
    is_flat = Attribute("FACE", np.ones(len(triangles), bool))
    return MeshData(points[result.kept].astype(np.float32), result.sheet, {"sharp_face": is_flat})


def _on_walls(points: Floats, positions: Floats, solid: Solid) -> tuple[Ints, Floats]:
    """The foot and head of the upright edge that is nearest to each point, and their weights."""
    uprights = np.column_stack([solid.feet[:, 0], solid.outline.edges[:, 0]])
    feet, nearest = positions[uprights[:, 0], :2], np.empty(len(points), np.int64)
    for block in row_blocks(len(points), len(feet)):
        nearest[block] = ((feet**2).sum(axis=1) - 2 * points[block, :2] @ feet.T).argmin(axis=1)
    bottom, top = positions[uprights[nearest], 2].T
    share = ((points[:, 2] - bottom) / (top - bottom)).clip(0, 1)
    return uprights[nearest], np.column_stack([1 - share, share])
