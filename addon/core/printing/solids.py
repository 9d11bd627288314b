"""Between Gridform's meshes and the solids of manifold3d, which does unions, cuts and splits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from manifold3d import Manifold, ManifoldError, Mesh64, OpType, triangulate

from ..arrays import Floats, Ints, blocks, ranges
from ..errors import GridformError
from ..mesh.mesh_data import Faces, MeshData
from .parts import Part
from .shapes import Shape, normals
from .shells import grouped, label_shells


def from_mesh(mesh: MeshData) -> Manifold:
    """The space that a closed mesh fills. Its shells may overlap."""
    return from_triangles(mesh.positions, triangulated(mesh))


def shape_of(part: Part) -> Shape:
    solid = part.solid
    is_mesh = isinstance(solid, MeshData)
    points, triangles = (solid.positions, triangulated(solid)) if is_mesh else to_triangles(solid)
    shape = Shape(points, triangles, part.name, part.color, part.is_inlay)
    return shape if is_mesh and solid.is_one_shell else shape.compact()


def to_mesh(solid: Manifold) -> MeshData:
    """Flat triangles, with no UVs or edges."""
    points, triangles = to_triangles(solid)
    return MeshData(points.astype(np.float32), Faces.uniform(triangles))


def from_triangles(points: Floats, triangles: Ints) -> Manifold:
    """From (n, 3) points and (triangles, 3) indices. A shell that faces inwards is a cavity in
    those around it. If none is around it, it is turned over.
    """
    labels, count = label_shells(triangles, len(points))
    outer, inner = [], []
    for chosen in grouped(labels, count) if count else ():
        if (shell := _shell(points, triangles[chosen])).volume() >= 0:
            outer.append(shell)
        else:
            inner.append(_shell(points, triangles[chosen, ::-1]))
    if not inner:
        return union(outer)
    # From the largest in, so that what stands in a cavity is kept.
    shells = [*((each, False) for each in outer), *((each, True) for each in inner)]
    solid = Manifold()
    for shell, faces_in in sorted(shells, key=lambda each: -each[0].volume()):
        is_cavity = faces_in and (shell - solid).is_empty()
        solid = solid - shell if is_cavity else solid + shell
    return solid


def to_triangles(solid: Manifold) -> tuple[Floats, Ints]:
    """(n, 3) points and (triangles, 3) indices."""
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int32)


def without_dust(solid: Manifold, thickness: float) -> tuple[Floats, Ints]:
    """`to_triangles`, less the shells under this mean `thickness`, which flush faces leave."""
    shape = Shape(*to_triangles(solid))
    labels, count = label_shells(shape.triangles, len(shape.points))
    if not count:
        return shape.points, shape.triangles
    areas = np.bincount(labels, np.linalg.norm(normals(shape.corners()), axis=0)) / 2
    is_kept = 2 * abs(np.bincount(labels, shape.volumes())) > thickness * areas
    kept = replace(shape, triangles=shape.triangles[is_kept[labels]]).compact()
    return kept.points, kept.triangles


def union(solids: Sequence[Manifold]) -> Manifold:
    return Manifold.batch_boolean(solids, OpType.Add)


def box(low: Sequence[float], high: Sequence[float]) -> Manifold:
    """Between two opposite corners."""
    return Manifold.cube(np.subtract(high, low)).translate(np.array(low, float))


def triangulated(mesh: MeshData) -> Ints:
    """(triangles, 3) vertices. Quads are taken to be convex."""
    corners = mesh.topology.corner_verts
    starts = mesh.topology.face_starts.astype(np.int64)
    sizes = np.diff(starts, append=len(corners))
    runs = [_fans(corners, starts[block], sizes[block]) for block in blocks(len(starts))]
    triangles = np.concatenate(
        [np.empty((0, 3), np.int32), *runs], dtype=np.int32, casting="unsafe"
    )
    for face in np.flatnonzero(sizes > 4):
        start, first = starts[face], starts[face] - 2 * face
        vertices = corners[start : start + sizes[face]]
        outline = mesh.positions[vertices].astype(float)
        triangles[first : first + sizes[face] - 2] = vertices[_split_polygon(outline)]
    return triangles


def _fans(corners: Ints, starts: Ints, sizes: Ints) -> Ints:
    """(triangles, 3) vertices of a run of faces, each split from its first corner."""
    own = corners[starts[0] : starts[-1] + sizes[-1]]
    if (sizes == 3).all():
        return own.reshape(-1, 3)
    if (sizes == 4).all():
        return own.reshape(-1, 4).take([0, 1, 2, 0, 2, 3], axis=1).reshape(-1, 3)
    faces, seconds = ranges(starts + 1, sizes - 2)
    return corners[np.column_stack([starts[faces], seconds, seconds + 1])]


def _split_polygon(outline: Floats) -> Ints:
    """(n - 2, 3) indices into the (n, 3) corners of a flat face."""
    outline = outline - outline[0]
    normal = np.cross(outline, np.roll(outline, -1, axis=0)).sum(axis=0)
    axis = int(abs(normal).argmax())
    plane = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if normal[axis] > 0 else -1]
    return triangulate([np.ascontiguousarray(outline[:, plane])], allow_convex=False)


def _shell(points: Floats, triangles: Ints) -> Manifold:
    if triangles.size < len(points):
        used, renumbered = np.unique(triangles, return_inverse=True)
        points, triangles = points[used], renumbered.reshape(-1, 3)
    try:
        return Manifold(
            Mesh64(np.ascontiguousarray(points, float), np.ascontiguousarray(triangles, np.uint64))
        )
    except ManifoldError:
        raise GridformError("Only a closed solid can be joined or cut") from None
