"""Closed, four-sided tubes around curves, so that a solid with lines on it can still be printed."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..arrays import Floats
from ..mesh import Attribute, Faces, MeshData
from .curves import Curves

_RING, _NEXT = np.array([0, 1, 2, 3]), np.array([1, 2, 3, 0])


def tubes(curves: Curves, radius: float) -> MeshData:
    points, normals, uvs, links = curves.thinned(radius)
    start, end = links
    directions = _unit(points[end] - points[start])
    tangents = np.zeros_like(points)
    tangents[start] = directions
    tangents[end] += directions
    side = _unit(np.cross(normals, tangents))
    up = _unit(np.cross(tangents, side))
    rings = points[:, None] + radius * np.stack([side, up, -side, -up], axis=1)

    near, far = 4 * start[:, None], 4 * end[:, None]
    walls = np.stack([near + _RING, near + _NEXT, far + _NEXT, far + _RING], axis=2).reshape(-1, 4)
    ends_here = np.bincount(end, minlength=len(points)) - np.bincount(start, minlength=len(points))
    first, last = (4 * np.flatnonzero(chosen)[:, None] for chosen in (ends_here < 0, ends_here > 0))
    quads = np.vstack([walls, first + _RING[::-1], last + _RING], dtype=np.int32)
    topology = Faces.uniform(quads, uvs.astype(np.float32).take(quads >> 2, axis=0))
    return MeshData(rings.reshape(-1, 3).astype(np.float32), topology, smooth=True)


def joined(parts: Sequence[MeshData]) -> MeshData:
    """Meshes with UVs as one. The first gives the attributes, which are zero where missing."""
    vertices, starts, sizes = [], [], []
    vertex_count = corner_count = 0
    for part in parts:
        vertices.append(part.topology.corner_verts + vertex_count)
        starts.append(part.topology.face_starts + corner_count)
        sizes.append({"POINT": len(part.positions), "FACE": len(starts[-1])})
        vertex_count += len(part.positions)
        corner_count += len(vertices[-1])

    attributes = {}
    for name, (domain, model) in parts[0].attributes.items():
        values = [
            part.attributes[name].values
            if name in part.attributes
            else np.zeros((size[domain], *model.shape[1:]), model.dtype)
            for part, size in zip(parts, sizes, strict=True)
        ]
        attributes[name] = Attribute(domain, np.concatenate(values))
    uvs = np.concatenate([cast(Floats, part.topology.uvs) for part in parts])
    topology = Faces(np.concatenate(vertices), np.concatenate(starts), uvs)
    positions = np.concatenate([part.positions for part in parts])
    return MeshData(positions, topology, attributes, parts[0].smooth)


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
