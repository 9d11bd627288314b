"""Triangulate: splitting each face into a fan of triangles."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..vectors import cross, squared
from .lattice import Lattice
from .mesh_data import Faces, MeshData, given
from .polygons import Polygons, area_normals, remade
from .rim import undirected_keys

_MOST_CORNERS = 8  # a fan in a larger face would be all slivers
_CLEAR_GAIN = 1e-3  # rounding must not choose between equal fans
_SLIVER = 1e-4


def triangulated(mesh: MeshData) -> MeshData:
    """Or `mesh` itself, if a face has no good fan or two would lay an edge in one place."""
    if len(mesh.topology.corner_verts) == 3 * len(mesh.topology.face_starts):
        return mesh
    polygons = Polygons.of(mesh)
    if polygons.sizes.max() > _MOST_CORNERS:
        return mesh
    groups = []
    for faces, shapes in polygons.by_size():
        if (apexes := _apexes(shapes)) is None:
            return mesh
        groups.append((faces, apexes))
    split = fans(mesh, polygons, groups)
    is_safe = isinstance(mesh.topology, Lattice)
    return split if is_safe or not _has_doubles(given(split.topology.edges)) else mesh


def fans(
    mesh: MeshData, polygons: Polygons, groups: Iterable[tuple[Ints, Ints]], key: str = ""
) -> MeshData:
    """From groups of faces of one size, and which corner of each is the apex of its fan.

    The diagonals follow the old edges.
    """
    count = len(polygons.vertices) - 2 * len(polygons.starts)
    corners, vertices, corner_edges = (np.empty((count, 3), np.int32) for _ in range(3))
    owners, edges, end, edge_count = np.empty(count, np.int32), [polygons.edges], 0, 0
    for faces, apexes in groups:
        size = int(polygons.sizes[faces[0]])
        block = slice(end, end := end + len(faces) * (size - 2))
        fan = np.array([(0, step, step + 1) for step in range(1, size - 1)]).ravel()
        chosen = ((np.arange(size)[:, None] + fan) % size).take(apexes, axis=0)
        chosen += polygons.starts.take(faces).repeat(len(fan)).reshape(chosen.shape)
        corners[block], owners[block] = chosen.reshape(-1, 3), faces.repeat(size - 2)
        ends, sides = (part[block].reshape(chosen.shape) for part in (vertices, corner_edges))
        polygons.vertices.take(chosen, out=ends, mode="clip")
        polygons.corner_edges.take(chosen, out=sides, mode="clip")
        for side in range(3, len(fan), 3):
            edge_count += len(edges[-1])
            sides[:, side - 1] = sides[:, side] = np.arange(edge_count, edge_count + len(faces))
            edges.append(np.column_stack([ends[:, side], ends[:, side + 1]]))
    topology = replace(
        Faces.uniform(vertices),
        edges=np.concatenate(edges),
        corner_edges=corner_edges.ravel(),
        key=key,
    )
    return remade(mesh, topology, {"CORNER": corners.ravel(), "FACE": owners})


def _apexes(shapes: Floats) -> Ints | None:
    """A quad is split as Blender draws it, so that its shape and the lines on it stay."""
    if shapes.shape[1] == 3:
        return np.zeros(shapes.shape[2], np.intp)
    if shapes.shape[1] == 4:
        _, b, c, d = shapes.swapaxes(0, 1)
        return ((cross(b, c) * cross(c, d)).sum(axis=0) <= 0).astype(np.intp)
    apexes, quality = _best_fans(shapes)
    return apexes if quality.min() > _SLIVER else None


def _best_fans(shapes: Floats) -> tuple[Ints, Floats]:
    """The apex whose worst triangle is best, and that one's area over its squared sides.

    A triangle that looks against its face has a negative area.
    """
    _, size, count = shapes.shape
    apexes, best = np.zeros(count, np.intp), np.full(count, -np.inf, np.float32)
    normals = area_normals(shapes)
    normals /= np.maximum(np.sqrt(squared(normals)), np.float32(1e-30))
    for apex in range(size):
        spokes = [shapes[:, (apex + step) % size] - shapes[:, apex] for step in range(1, size)]
        lengths, worst = list(map(squared, spokes)), np.full(count, np.inf, np.float32)
        for step in range(size - 2):
            near, far = spokes[step : step + 2]
            sides = lengths[step] + lengths[step + 1] + squared(far - near) + np.float32(1e-30)
            np.minimum(worst, (cross(near, far) * normals).sum(axis=0) / sides, out=worst)
        is_better = worst * (1 - _CLEAR_GAIN) > best
        np.maximum(apexes, apex * is_better, out=apexes)
        np.maximum(best, worst, out=best)
    return apexes, best


def _has_doubles(edges: Ints) -> bool:
    keys = np.sort(undirected_keys(*edges.T), kind="stable")  # they come in long runs
    return bool((keys[1:] == keys[:-1]).any())
