"""Faces of any size with all their arrays at hand, for making other faces from their corners."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, gather, row_blocks
from ..vectors import cross
from .mesh_data import Attribute, Faces, MeshData
from .rim import at_next_corner, undirected_keys

_CORNERS = 2**14  # at a time, so that the intermediates stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Polygons:
    points: Floats
    """(3, vertices)"""
    vertices: Ints
    corner_edges: Ints
    """Of each corner."""
    starts: Ints
    sizes: Ints
    """Of each face."""
    edges: Ints

    @classmethod
    def of(cls, mesh: MeshData) -> "Polygons":
        topology = mesh.topology
        vertices, starts = topology.corner_verts, topology.face_starts.astype(np.intp)
        edges, corner_edges = topology.edges, topology.corner_edges
        if edges is None or corner_edges is None:
            keys = undirected_keys(vertices, at_next_corner(vertices, starts))
            if edges is not None:
                keys = np.append(keys, undirected_keys(*edges.T))
            keys, which = np.unique(keys, return_inverse=True)
            edges, corner_edges = np.column_stack(np.divmod(keys, 2**32)), which[: len(vertices)]
        vertices, corner_edges, edges = (
            part.astype(np.int32, copy=False) for part in (vertices, corner_edges, edges)
        )
        points = np.ascontiguousarray(mesh.positions.T, np.float32)
        sizes = np.diff(starts, append=len(vertices))
        return cls(points, vertices, corner_edges, starts, sizes, edges)

    def by_size(self) -> Iterator[tuple[Ints, Floats]]:
        """Blocks of faces of one size, and (3, size, n) their shapes.

        A shape has its first corner at zero, and a reach of 1 so that products stay in range.
        """
        for size in np.flatnonzero(np.bincount(self.sizes)).tolist():
            alike = np.flatnonzero(self.sizes == size)
            for block in row_blocks(len(alike), size, _CORNERS):
                if len(alike) == len(self.sizes):
                    vertices = self.vertices.reshape(-1, size)[block].T
                else:
                    corners = self.starts.take(alike[block]) + np.arange(size)[:, None]
                    vertices = self.vertices.take(corners)
                shapes = self.points.take(vertices, axis=1, mode="clip")
                others = shapes[:, 1:]
                others -= shapes[:, :1].copy()
                others *= 1 / np.maximum(abs(others).max(axis=(0, 1)), np.float32(1e-30))
                shapes[:, 0] = 0
                yield alike[block], shapes


def area_normals(shapes: Floats) -> Floats:
    """(3, n) from (3, size, n) shapes, twice as long as their areas."""
    if shapes.shape[1] == 4:  # the product of the diagonals is the same, for half the work
        return cross(shapes[:, 2], shapes[:, 3] - shapes[:, 1])
    return cross(shapes[:, 1:-1], shapes[:, 2:]).sum(axis=1)


def remade(mesh: MeshData, topology: Faces, sources: Mapping[str, Ints]) -> MeshData:
    """With another topology. By domain, `sources` has the old element that each new one copies.

    Where a domain has none, its elements stay, and any further edges get zeros.
    """

    def carried(layer: Attribute) -> Attribute:
        domain, values = layer
        if domain in sources:
            return Attribute(domain, gather(values, sources[domain]))
        if domain == "EDGE" and topology.edges is not None:
            added = np.zeros((len(topology.edges) - len(values), *values.shape[1:]), values.dtype)
            return Attribute(domain, np.concatenate([values, added]))
        return layer

    if (uvs := mesh.topology.uvs) is not None:
        topology = replace(topology, uvs=gather(uvs, sources["CORNER"]))
    positions = carried(Attribute("POINT", mesh.positions)).values
    attributes = {name: carried(layer) for name, layer in mesh.attributes.items()}
    normals = mesh.normals and carried(mesh.normals)
    return MeshData(positions, topology, attributes, mesh.smooth, normals)
