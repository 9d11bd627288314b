"""Closed, four-sided tubes around curves, so that a solid with lines on it can still be printed."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from ..arrays import Array, Floats, Ints
from ..mesh import Attribute, Faces, MeshData
from .curves import Curves

_RING = np.arange(4, dtype=np.int32)
_NEXT = np.roll(_RING, -1)


def tubes(curves: Curves, radius: float) -> MeshData:
    """A ring of four vertices for each point. Edge n joins vertex n to the next in its ring."""
    points, normals, uvs, links = curves.thinned(radius)
    start, end = links
    directions = _unit(points[end] - points[start])
    tangents = np.zeros_like(points)
    tangents[start] = directions
    tangents[end] += directions
    side = _unit(np.cross(normals, tangents))
    up = _unit(np.cross(tangents, side))
    rings = points[:, None] + radius * np.stack([side, up, -side, -up], axis=1)

    near, far = 4 * links[..., None]
    ends_here = np.bincount(end, minlength=len(points)) - np.bincount(start, minlength=len(points))
    first, last = (4 * np.flatnonzero(chosen)[:, None] for chosen in (ends_here < 0, ends_here > 0))
    walls = _rows(near + _RING, near + _NEXT, far + _NEXT, far + _RING)
    quads = np.vstack([walls, first + _RING[::-1], last + _RING], dtype=np.int32)

    every_ring = 4 * np.arange(len(points), dtype=np.int32)[:, None]
    along = 4 * (len(points) + np.arange(len(start), dtype=np.int32))[:, None]
    edges = np.vstack([_rows(every_ring + _RING, every_ring + _NEXT), walls[:, ::3]])
    of_walls = _rows(near + _RING, along + _NEXT, far + _RING, along + _RING)
    corner_edges = np.vstack([of_walls, first + (2 - _RING) % 4, last + _RING], dtype=np.int32)

    faces = Faces.uniform(quads, uvs.astype(np.float32).take(quads >> 2, axis=0))
    topology = dataclasses.replace(faces, edges=edges, corner_edges=corner_edges.ravel())
    return MeshData(rings.reshape(-1, 3).astype(np.float32), topology, smooth=True)


def joined(parts: Sequence[MeshData]) -> MeshData:
    """Meshes with UVs as one. The first gives the attributes, which are zero where missing."""
    positions = [part.positions for part in parts]
    vertices = [part.topology.corner_verts for part in parts]
    starts = [part.topology.face_starts for part in parts]
    uvs = np.concatenate([cast(Floats, part.topology.uvs) for part in parts])
    topology = Faces(_offset(vertices, positions), _offset(starts, vertices), uvs)
    corner_edges = [found for part in parts if (found := part.topology.corner_edges) is not None]
    if len(corner_edges) == len(parts):
        edges = [cast(Ints, part.topology.edges) for part in parts]
        topology = dataclasses.replace(
            topology, edges=_offset(edges, positions), corner_edges=_offset(corner_edges, edges)
        )

    attributes = {}
    elements: dict[str, Sequence[Array]] = {"POINT": positions, "FACE": starts}
    for name, (domain, model) in parts[0].attributes.items():
        values = [
            part.attributes[name].values
            if name in part.attributes
            else np.zeros((len(its_elements), *model.shape[1:]), model.dtype)
            for part, its_elements in zip(parts, elements[domain], strict=True)
        ]
        attributes[name] = Attribute(domain, np.concatenate(values))
    return MeshData(np.concatenate(positions), topology, attributes, parts[0].smooth)


def _offset(indices: Iterable[Ints], targets: Sequence[Array]) -> Ints:
    """Indices into each of `targets`, as indices into all of them end to end."""
    firsts = np.cumsum([0, *map(len, targets[:-1])]).tolist()
    return np.concatenate(
        [a + first if first else a for a, first in zip(indices, firsts, strict=True)]
    )


def _rows(*columns: Ints) -> Ints:
    return np.stack(columns, axis=-1).reshape(-1, len(columns))


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
