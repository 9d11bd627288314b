"""Closed, four-sided tubes around curves, so that a solid with lines on it can still be printed."""

import dataclasses
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..arrays import Array, Floats, Ints, concatenated, empty, outer_sum
from ..mesh.mesh_data import Attribute, Faces, MeshData, given
from ..mesh.rim import at_next_corner
from ..vectors import cross, unit
from .curves import Curves

_RING, _NEXT = np.array([(0, 1, 2, 3), (1, 2, 3, 0)], np.int32)


def tubes(curves: Sequence[Curves], radii: Sequence[float]) -> MeshData:
    """A ring of four vertices for each point. Faces and edges go side by side, and caps last."""
    rings = concatenated(list(map(_rings, curves, radii)))
    uvs = np.concatenate([each.uvs for each in curves], dtype=np.complex64)
    links = _offset([each.links.T for each in curves], [each.uvs for each in curves])
    count, (start, end) = len(rings), links.T.astype(np.int32)
    ends_here = np.bincount(end, minlength=count) - np.bincount(start, minlength=count)
    first, last = (np.flatnonzero(chosen)[:, None] for chosen in (ends_here < 0, ends_here > 0))

    def on_each_side(row: Ints, offsets: Sequence[Ints], tail: Ints) -> Ints:
        whole = empty([4 * row.size + tail.size], np.int32)
        outer_sum(np.column_stack(offsets), row.ravel(), whole[: 4 * row.size].reshape(4, -1))
        whole[4 * row.size :] = tail.ravel()
        return whole

    points = np.column_stack([start, start, end, end])
    caps = np.append(4 * first + _RING[::-1], 4 * last + _RING)
    quads = on_each_side(4 * points, (_RING, _NEXT, _NEXT, _RING), caps)
    corner_uvs = concatenated([*[uvs.take(points.ravel())] * 4, uvs.take(caps >> 2)])

    along = outer_sum(np.column_stack([_RING, _RING]), 4 * points[:, 1:3].ravel())
    edges = on_each_side(4 * np.arange(count, dtype=np.int32).repeat(2), (_RING, _NEXT), along)
    around, between = count * _RING, 4 * count + len(links) * _RING
    points[:, 1] = points[:, 3] = np.arange(len(links))
    caps = np.append(first + around[[2, 1, 0, 3]], last + around)
    corner_edges = on_each_side(points, (around, between[_NEXT], around, between), caps)

    faces = Faces.uniform(quads.reshape(-1, 4), corner_uvs.view(np.float32))
    topology = dataclasses.replace(faces, edges=edges.reshape(-1, 2), corner_edges=corner_edges)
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


def joined(parts: Sequence[MeshData]) -> MeshData:
    """Meshes as one, with the attributes of the first: zero where missing.

    If the first has edges, all must. All have UVs.
    """
    positions = [part.positions for part in parts]
    vertices = [part.topology.corner_verts for part in parts]
    starts = [part.topology.face_starts for part in parts]
    uvs = concatenated([given(part.topology.uvs) for part in parts])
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
        return Attribute(domain, concatenated(values))

    first = parts[0]
    attributes = {n: join([part.attributes.get(n) for part in parts]) for n in first.attributes}
    normals = first.normals and join([part.normals or _vertex_normals(part) for part in parts])
    return MeshData(concatenated(positions), topology, attributes, first.smooth, normals)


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
    joined = empty((sum(map(len, indices)), *indices[0].shape[1:]), np.result_type(*indices))
    start, first = 0, 0
    for own, target in zip(indices, targets, strict=True):
        np.add(own, joined.dtype.type(first), out=joined[start : start + len(own)])
        start, first = start + len(own), first + len(target)
    return joined
