"""Several meshes as one."""

import dataclasses
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..arrays import Array, concatenated, gather, offset_indices
from ..mesh.mesh_data import Attribute, Faces, MeshData, Topology, given
from ..mesh.rim import at_next_corner
from ..vectors import cross, unit
from .tubes import TubeFaces


def joined(parts: Sequence[MeshData]) -> MeshData:
    """With the attributes of the first: zero where missing.

    If the first has edges, all must. All have UVs.
    """

    def join(layers: Sequence[Attribute | None]) -> Attribute:
        domain, model = cast(Attribute, layers[0])
        values = []
        for layer, part in zip(layers, parts, strict=True):
            if layer is None:
                count = len(_elements(part, domain))
                values.append(np.zeros((count, *model.shape[1:]), model.dtype))
            elif layer.domain == domain:
                values.append(layer.values)
            else:  # a value on points will do for corners
                values.append(gather(layer.values, part.topology.corner_verts))
        return Attribute(domain, concatenated(values))

    first, positions = parts[0], concatenated([part.positions for part in parts])
    attributes = {n: join([part.attributes.get(n) for part in parts]) for n in first.attributes}
    normals = first.normals and join([part.normals or _vertex_normals(part) for part in parts])
    return MeshData(positions, _topology(parts), attributes, first.smooth, normals)


def _topology(parts: Sequence[MeshData]) -> Topology:
    first, last = parts[0].topology, parts[-1].topology
    if len(parts) == 2 and isinstance(last, TubeFaces) and not last.first_vertex:
        return dataclasses.replace(
            last, before=Faces.of(first), first_vertex=len(parts[0].positions)
        )
    topologies, counts = [p.topology for p in parts], [len(p.positions) for p in parts]
    vertices = [each.corner_verts for each in topologies]
    starts = offset_indices([each.face_starts for each in topologies], map(len, vertices))
    uvs = concatenated([given(each.uvs) for each in topologies])
    faces = Faces(offset_indices(vertices, counts), starts, uvs)
    if (corner_edges := first.corner_edges) is None:
        return faces
    edges = [given(each.edges) for each in topologies]
    sides = [corner_edges, *(given(each.corner_edges) for each in topologies[1:])]
    return dataclasses.replace(
        faces,
        edges=offset_indices(edges, counts),
        corner_edges=offset_indices(sides, map(len, edges)),
    )


def _elements(mesh: MeshData, domain: str) -> Array:
    """An array as long as its domain."""
    names = {"EDGE": "edges", "FACE": "face_starts", "CORNER": "corner_verts"}
    return getattr(mesh.topology, names[domain]) if domain in names else mesh.positions


def _vertex_normals(mesh: MeshData) -> Attribute:
    """The mean direction of the faces around each vertex."""
    verts, starts = mesh.topology.corner_verts, mesh.topology.face_starts.astype(np.intp)
    points = mesh.positions[verts].astype(float)
    areas = np.add.reduceat(cross(points.T, at_next_corner(points, starts).T), starts, axis=1)
    at_corners = unit(areas).repeat(np.diff(starts, append=len(verts)), axis=1)
    sums = np.array([np.bincount(verts, part, len(mesh.positions)) for part in at_corners])
    return Attribute("POINT", unit(sums.astype(float)).T.astype(np.float32))
