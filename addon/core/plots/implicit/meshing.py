"""From a field and a box to a mesh."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints, gather, numbered, occurring, pick
from ...errors import NothingToDraw
from ...mesh.mesh_data import Attribute, Faces, MeshData
from ...mesh.rim import edge_keys
from ...vectors import cross, dot, squared, unit
from .box import Box
from .field import Field
from .net import Net, find_net
from .placement import bisect, fit, project
from .sides import find_sides

_CREASE = 0.95  # the cosine between normals across a quad, below which one is looked for
_NOTHING = "The surface passes between no two samples. Change the ranges, or use more samples"


def implicit_mesh(
    field: Field, box: Box, check_size: Callable[[int], None], *, is_closed: bool
) -> MeshData:
    """If it `is_closed`, the whole skin of the region inside: at walls, poles and jumps too."""
    with np.errstate(all="ignore"):
        mesh = _mesh(field, box, check_size, is_closed)
    return replace(mesh, topology=_with_uvs(mesh, box))


def _with_uvs(mesh: MeshData, box: Box) -> Faces:
    """The box seen from above is the UV square."""
    uvs = np.empty(len(mesh.positions), np.complex64)  # so that pairs are copied whole
    for axis, part in enumerate((uvs.real, uvs.imag)):
        first, last = box.ticks[axis][[0, -1]].tolist()
        np.divide(mesh.positions[:, axis] - first, last - first, out=part)
    faces = mesh.topology
    by_corner = gather(uvs, faces.corner_verts).view(np.float32).reshape(-1, 2)
    return Faces(faces.corner_verts, faces.face_starts, by_corner, faces.edges, faces.corner_edges)


def _mesh(field: Field, box: Box, check_size: Callable[[int], None], is_closed: bool) -> MeshData:
    kind = field.quickest_type(box)
    net = find_net(field.slabs(box, kind), box, check_size, is_closed=is_closed)
    quads, axes = net.quads()
    if not len(quads):
        raise NothingToDraw(_NOTHING)
    last_cells = np.array([[len(ticks) - 2] for ticks in box.ticks], np.int16)
    free = (net.cells > 0) & (net.cells < last_cells)
    starts = net.starts(box, slice(None), kind)
    points, gradients, is_found = project(field, box, starts, free)
    is_cap = np.zeros(len(quads), bool)
    if is_closed:
        is_cap = ~free[axes, quads[:, 2]]
        is_flat = ~occurring(quads.compress(~is_cap, axis=0).ravel(), len(is_found))
        np.copyto(points, starts, where=is_flat)
        is_found |= is_flat

    is_false = np.zeros(len(quads), bool)
    if field.may_break:
        is_false = ~(_has_root(field, box, net, quads, axes, kind) | is_cap)
        is_found[quads[is_false]] = False
    normals = unit(gradients)
    if field.may_crease:
        a, b, c, d = (pick(normals, corner) for corner in quads.T)
        is_even = np.minimum(dot(a, c), dot(b, d)) > _CREASE
        is_found[quads[~(is_even | is_cap)]] = False
    is_sharp = np.zeros(len(is_found), bool)
    if len(hard := np.flatnonzero(~is_found)):
        fitted = fit(field, box, net, hard, free[:, hard], is_closed=is_closed)
        points[:, hard], normals[:, hard], is_sharp[hard] = fitted

    if is_cut := not is_closed and is_false.any():
        if is_false.all():
            raise NothingToDraw(_NOTHING)
        quads, kept = _cut(quads, is_false, len(is_found))
        points, normals, is_sharp = points[:, kept], normals[:, kept], is_sharp[kept]
        is_cap = is_cap[~is_false]
    if is_cap.any() or is_sharp.any():
        mesh = _creased(field, points, normals, quads, is_sharp, is_cap)
    else:
        shading = Attribute("POINT", _by_vertex(normals))
        mesh = MeshData(_by_vertex(points), Faces.uniform(quads), smooth=True, normals=shading)
    if is_cut or is_sharp.any():  # no longer the net's own quads
        return mesh
    edges, sides = find_sides(net, quads, axes)
    return replace(mesh, topology=replace(Faces.uniform(quads), edges=edges, corner_edges=sides))


def _by_vertex(vectors: Floats) -> Floats:
    return np.stack(list(vectors), axis=1, dtype=np.float32)


def _has_root(field: Field, box: Box, net: Net, quads: Ints, axes: Ints, kind: type) -> Bools:
    """Whether each quad's edge crosses the surface, and not a pole, a jump or a rim."""
    first = net.cells[:, quads[:, 2]]
    ends: Floats = np.array([box.at(first), box.at(first + (axes == np.arange(3)[:, None]))], kind)
    return bisect(field, ends, only_to_tell=True)[1]


def _cut(quads: Ints, is_dropped: Bools, count: int) -> tuple[Ints, Ints]:
    """The other quads, and their vertices. One that is left between two fans is made two."""
    on_rim, quads = occurring(quads[is_dropped].ravel(), count), quads[~is_dropped]
    corners = np.flatnonzero(on_rim[quads])
    own, ahead, behind = (quads.take(corners & ~3 | (corners + n) & 3) for n in (0, 1, 3))
    keys = edge_keys(own, ahead), edge_keys(own, behind)
    _, before, after = np.intersect1d(*keys, assume_unique=True, return_indices=True)
    fans = np.arange(len(corners))
    fans[before] = after
    for _ in range(4):  # a fan has at most 12 quads
        fans = fans[fans]
    quads.put(corners, count + fans)
    is_used = occurring(quads.ravel(), count + len(corners))
    return numbered(is_used)[quads], np.append(np.arange(count), own)[is_used]


def _creased(
    field: Field, points: Floats, normals: Floats, quads: Ints, is_sharp: Bools, is_cap: Bools
) -> MeshData:
    """Quads that a crease runs across are split along it, and each side has its own normals."""
    is_split = pick(is_sharp, quads.T).any(axis=0) & ~is_cap
    bent = quads.compress(is_split, axis=0)
    a, b, c, d = (pick(points, corner).astype(float) for corner in bent.T)
    first, second = (np.abs(field.values(middle)) for middle in ((a + c) / 2, (b + d) / 2))
    # Where both diagonals lie on the surface, one may leave three points in a line.
    thinnest = [
        np.minimum(squared(cross(q - p, r - p)), squared(cross(r - p, s - p)))
        for p, q, r, s in ((a, b, c, d), (b, c, d, a))
    ]
    is_level = np.abs(first - second) < 0.01 * np.abs(field.values(a + (c - a)[::-1]))
    turned = np.where(is_level, thinnest[1] > thinnest[0], second < first)
    bent = np.where(turned[:, None], np.roll(bent, 1, axis=1), bent)
    whole, triangles = quads.compress(~is_split, axis=0), bent[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

    vertices = np.append(whole, triangles)
    shading = gather(_by_vertex(normals), vertices)
    by_quad, by_triangle = shading[: whole.size].reshape(-1, 4, 3), shading[whole.size :]
    a, b, c, d = (pick(points, each).astype(float) for each in quads.compress(is_cap, axis=0).T)
    by_quad[is_cap[~is_split]] = unit(cross(c - a, d - b)).T[:, None]
    at = np.flatnonzero(is_sharp[triangles])
    within = (
        pick(points, triangles.take(at)) + pick(points, triangles[at // 3].T).mean(axis=1)
    ) / 2
    sides = unit(field.with_gradient(within)[1])
    by_triangle[at] = np.where(squared(sides) > 0.5, sides, by_triangle[at].T).T
    starts = np.append(np.arange(0, whole.size, 4), np.arange(whole.size, len(vertices), 3))
    topology = Faces(vertices, starts.astype(np.uint32))
    return MeshData(_by_vertex(points), topology, smooth=True, normals=Attribute("CORNER", shading))
