"""Closed, four-sided tubes around curves, so that a solid with lines on it can still be printed."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..arrays import Array, Floats, Ints
from ..mesh.mesh_data import Attribute, Faces, MeshData, given
from ..mesh.rim import at_next_corner
from ..vectors import cross, unit
from .curves import Curves

_RING = np.arange(4, dtype=np.int32)


def tubes(curves: Sequence[Curves], radii: Sequence[float]) -> MeshData:
    """A ring of four vertices for each point. Edge n joins vertex n to the next in its ring."""
    rings = np.concatenate(list(map(_rings, curves, radii)))
    # As complex numbers, pairs are copied whole.
    uvs = np.hstack([each.uvs[0] + 1j * each.uvs[1] for each in curves], dtype=np.complex64)
    links = _offset([each.links.T for each in curves], [each.uvs[0] for each in curves])
    near, far = 4 * links.T.astype(np.int32)
    vertices = np.arange(4 * len(rings), dtype=np.int32)
    along = len(vertices) + np.arange(0, 4 * len(links), 4, dtype=np.int32)

    ends_here = np.bincount(far >> 2, minlength=len(uvs)) - np.bincount(
        near >> 2, minlength=len(uvs)
    )
    first, last = (4 * np.flatnonzero(chosen)[:, None] for chosen in (ends_here < 0, ends_here > 0))
    side = np.column_stack([near, near + 1, far + 1, far]).ravel()
    caps = np.append(first + _RING[::-1], last + _RING)
    quads = np.concatenate([*_all_sides(side), caps], dtype=np.int32)
    corner_uvs = np.concatenate([*[uvs.take(side >> 2)] * 4, uvs.take(caps >> 2)])

    edges = np.empty((len(vertices) + 4 * len(links), 2), np.int32)
    around, between = np.split(edges, [len(vertices)])
    around[:, 0], around[:, 1] = vertices, _turned(vertices)
    for end, starts in enumerate((near, far)):
        between[:, end] = np.repeat(starts, 4) + np.tile(_RING, len(links))
    side = np.column_stack([near, along + 1, far, along]).ravel()
    caps = np.append(first + (2 - _RING) % 4, last + _RING)
    corner_edges = np.concatenate([*_all_sides(side), caps], dtype=np.int32)

    faces = Faces.uniform(quads.reshape(-1, 4), corner_uvs.view(np.float32))
    topology = dataclasses.replace(faces, edges=edges, corner_edges=corner_edges)
    return MeshData(rings.reshape(-1, 3), topology, smooth=True)


def _rings(curves: Curves, radius: float) -> Floats:
    """(n, 4, 3)"""
    points, normals, (start, end) = curves.points, curves.normals, curves.links.astype(np.intp)
    directions = unit(points.take(end, axis=1) - points.take(start, axis=1))
    tangents = np.zeros_like(points)
    for tangent, direction in zip(tangents, directions, strict=True):
        tangent[start] = direction
        tangent[end] += direction
    side = radius * unit(cross(normals, tangents))
    up = radius * unit(cross(tangents, side))
    rings = np.empty((points.shape[1], 4, 3), np.float32)
    for place, corner in enumerate((points + side, points + up, points - side, points - up)):
        rings[:, place, 0], rings[:, place, 1], rings[:, place, 2] = corner
    return rings


def _all_sides(first_side: Ints) -> list[Ints]:
    second_side = _turned(first_side)
    return [first_side, second_side, first_side ^ 2, second_side ^ 2]  # two places on


def _turned(elements: Ints) -> Ints:
    """Vertices or edges, moved one place on around their rings of four."""
    return elements & ~3 | (elements + 1) & 3


def joined(parts: Sequence[MeshData]) -> MeshData:
    """Meshes as one, with the attributes of the first: zero where missing.

    If the first has edges, all must. All have UVs.
    """
    positions = [part.positions for part in parts]
    vertices = [part.topology.corner_verts for part in parts]
    starts = [part.topology.face_starts for part in parts]
    uvs = np.concatenate([given(part.topology.uvs) for part in parts])
    topology = Faces(_offset(vertices, positions), _offset(starts, vertices), uvs)
    edges: list[Ints] = []
    if parts[0].topology.corner_edges is not None:
        edges = [given(part.topology.edges) for part in parts]
        topology = dataclasses.replace(
            topology,
            edges=_offset(edges, positions),
            corner_edges=_offset([given(part.topology.corner_edges) for part in parts], edges),
        )

    counts: dict[str, Sequence[Array]] = {
        "POINT": positions,
        "EDGE": edges,
        "FACE": starts,
        "CORNER": vertices,
    }

    def join(layers: Sequence[Attribute | None]) -> Attribute:
        domain, model = cast(Attribute, layers[0])
        values = []
        for layer, elements in zip(layers, counts[domain], strict=True):
            if layer is None:
                values.append(np.zeros((len(elements), *model.shape[1:]), model.dtype))
            else:  # a value on points will do for corners
                values.append(layer.values if layer.domain == domain else layer.values[elements])
        return Attribute(domain, np.concatenate(values))

    first = parts[0]
    attributes = {n: join([part.attributes.get(n) for part in parts]) for n in first.attributes}
    normals = first.normals and join([part.normals or _vertex_normals(part) for part in parts])
    return MeshData(np.concatenate(positions), topology, attributes, first.smooth, normals)


def _vertex_normals(mesh: MeshData) -> Attribute:
    """The mean direction of the faces around each vertex."""
    verts, starts = mesh.topology.corner_verts, mesh.topology.face_starts.astype(np.intp)
    points = mesh.positions[verts].astype(float)
    areas = np.add.reduceat(cross(points.T, at_next_corner(points, starts).T), starts, axis=1)
    at_corners = unit(areas).repeat(np.diff(starts, append=len(verts)), axis=1)
    sums = np.array([np.bincount(verts, part, len(mesh.positions)) for part in at_corners])
    return Attribute("POINT", unit(sums.astype(float)).T.astype(np.float32))


def _offset(indices: Sequence[Ints], targets: Sequence[Array]) -> Ints:
    """Indices into each of `targets`, as indices into all of them end to end."""
    joined, ends = np.concatenate(indices), np.cumsum([*map(len, indices)]).tolist()
    firsts = itertools.accumulate(map(len, targets))
    for (start, end), first in zip(itertools.pairwise(ends), firsts, strict=False):
        joined[start:end] += first
    return joined
