"""Sampling to a tolerance: each patch gets the steps that its own bends call for.

A triangle that spans du by dv strays from a patch by at most (Muu du² + 2 Muv du dv + Mvv dv²) / 8,
where the M bound its second derivatives (Filip, Magedson and Markot, 1986). A seam takes the
finest steps of its patches, and a ring of triangles joins it to each one's inner grid.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, classes, ranges
from ..mesh.mesh_data import Attribute, Faces, MeshData
from ..mesh.rim import at_next_corner, undirected_keys
from .network import Network
from .patches import sides_of
from .rational import normals_at, points_at, square_grid
from .surface import PATCH_INDEX, check_net, differ
from .tessellation import least_samples

_FIRST_STEPS, _MOST_MEASURED = 16, 1024
_MARGIN = 1.25  # for what lies between the samples at which a rational patch is measured
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], float)

_Check = Callable[[int], None]


class _Tile(NamedTuple):
    """The faces of a patch, on its inner points and then those of each side in turn."""

    uvs: Floats
    """(points, 2)"""
    corners: Ints
    face_sizes: Ints


def adaptive_mesh(
    network: Network,
    points: Floats,
    tolerance: float,
    check_size: _Check,
    *,
    weights: Floats | None = None,
    flip: bool = False,
) -> MeshData:
    """As `surface_mesh`. `check_size` is told how many vertices there will be, at least."""
    check_net(network, points, weights)
    patches = network.moved(points, weights)
    at_slots, slot_weights = points[network.point_of], patches.all_weights
    steps = np.empty((len(patches), 2), np.int64)
    for members, slots in patches.groups:
        steps[members] = _steps(at_slots[slots], slot_weights[slots], tolerance, check_size)
    steps = steps.clip(least_samples(network) - 1)
    rims = _Rims(network, steps)
    count = rims.vertex_count
    check_size(count + int((steps - 1).prod(axis=1, dtype=float).sum()))

    positions = np.empty((count + (steps - 1).prod(axis=1).sum(), 3), np.float32)
    flipped, pieces = network.flipped ^ flip, []
    kinds = np.column_stack([steps, rims.steps.reshape(-1, 4), rims.collapsed, flipped]).tolist()
    for members, slots in patches.groups:
        alike = defaultdict(list)
        for place, patch in enumerate(members):
            alike[tuple(kinds[patch])].append(place)
        for kind, places in alike.items():
            chosen, inner = members[places], (kind[0] - 1) * (kind[1] - 1)
            tile = _tile(kind[:2], kind[2:6], kind[6:10], bool(kind[10]))
            own = count + np.arange(len(chosen) * inner).reshape(-1, inner)
            vertices, count = np.hstack([own, rims.vertices(chosen)]), count + own.size
            given = at_slots[slots[places]], slot_weights[slots[places]], tile.uvs
            positions[vertices] = points_at(*given)
            normals = (normals_at(*given) * (-1 if kind[10] else 1)).astype(np.float32)
            pieces.append(
                (
                    vertices[:, tile.corners].ravel(),
                    np.tile(tile.face_sizes, len(chosen)),
                    np.tile(tile.uvs[tile.corners].astype(np.float32), (len(chosen), 1)),
                    normals[:, tile.corners].reshape(-1, 3),
                    chosen.repeat(len(tile.face_sizes)),
                )
            )
    return _assemble(positions, *map(np.concatenate, zip(*pieces, strict=True)))


def _steps(nets: Floats, weights: Floats, tolerance: float, check_size: _Check) -> Ints:
    """(n, 2) along U and along V."""
    _, rows, columns, _ = nets.shape
    steps = _steps_for(nets, columns - 1, rows - 1, tolerance, is_net=True)
    for index in np.flatnonzero(np.ptp(weights, axis=(1, 2))):
        # No net bounds the derivatives of a quotient, so measure them more finely than they ask.
        patch, count = (nets[index, None], weights[index, None]), _FIRST_STEPS
        while True:
            grid = points_at(*patch, square_grid(np.linspace(0, 1, count + 1)))
            grid = grid.reshape(1, count + 1, count + 1, 3)
            steps[index] = _steps_for(grid, count, count, tolerance / _MARGIN, is_net=False)
            check_size(int(steps[index].prod(dtype=float)))
            if count >= min(2 * steps[index].max(), _MOST_MEASURED):
                break
            count *= 2
    return steps


def _steps_for(grids: Floats, u: int, v: int, tolerance: float, *, is_net: bool) -> Ints:
    """From (n, v + 1, u + 1, 3) control points or samples."""

    def largest(differences: Floats) -> Floats:
        return np.linalg.norm(differences, axis=3).max(axis=(1, 2), initial=0)

    twist = u * v * largest(np.diff(np.diff(grids, axis=1), axis=2))
    bends = [n * (n - is_net) * largest(np.diff(grids, 2, axis)) for n, axis in ((u, 2), (v, 1))]
    needed = np.sqrt((np.column_stack(bends) + twist[:, None]) / (4 * tolerance))
    return np.ceil(needed.clip(max=2**30)).astype(np.int64)


class _Rims:
    """Numbers the vertices that patches share: corners, then the inside of each seam."""

    def __init__(self, network: Network, steps: Ints) -> None:
        self._network, seam_of = network, network.seam_of
        own, of_seams = np.tile(steps, 2).ravel(), np.ones(len(network.leaders) + 1, np.int64)
        np.maximum.at(of_seams, seam_of, own)
        of_seams[-1] = 1  # stands for the collapsed sides
        self.steps: Ints = np.where(seam_of < 0, own, of_seams[seam_of])
        """(sides,)"""
        self.collapsed: Bools = seam_of.reshape(-1, 4) < 0
        ends = network.corner_of.max() + 1 + (of_seams - 1).cumsum()
        self._firsts, self.vertex_count = ends - (of_seams - 1), int(ends[-1])

    def vertices(self, patches: Ints) -> Ints:
        """(patches, rim) for patches whose sides have the same steps."""
        network, sides = self._network, (4 * patches[:, None] + np.arange(4)).ravel()
        owner, step = ranges(np.zeros_like(sides), self.steps[sides])
        side = sides[owner]
        seam = network.seam_of[side]
        along = np.where(network.against[side], self.steps[side] - step, step)
        is_corner = (step == 0) | (seam < 0)
        found = np.where(is_corner, network.corner_of[side], self._firsts[seam] + along - 1)
        return found.reshape(len(patches), -1)


def _tile(
    steps: tuple[int, ...], sides: tuple[int, ...], collapsed: tuple[int, ...], flipped: bool
) -> _Tile:
    u, v = (np.arange(1, count) / count for count in steps)
    inner = np.arange(len(u) * len(v)).reshape(len(v), len(u))
    quads = np.stack([inner[:-1, :-1], inner[:-1, 1:], inner[1:, 1:], inner[1:, :-1]], axis=2)
    uvs, ring, first = [np.stack(np.meshgrid(u, v), axis=2).reshape(-1, 2)], [], 0
    for side, ((line,), count) in enumerate(zip(sides_of(inner[None]), sides, strict=True)):
        uvs.append(np.linspace(_CORNERS[side], _CORNERS[side + 1], count, endpoint=False))
        rim = inner.size + (first + np.arange(count + 1)) % sum(sides)
        first += count
        # Take the steps of both lines in the order of their middles: each makes a triangle.
        middles = (
            (np.arange(count) + 0.5) / count,
            (np.arange(1, len(line)) + 0.5) / steps[side % 2],
        )
        on_rim = np.argsort(np.concatenate(middles), kind="stable") < count
        i, j = on_rim.cumsum(), (~on_rim).cumsum()
        triangles = rim[i - on_rim], np.where(on_rim, rim[i], line[j]), line[j - ~on_rim]
        ring.append(np.column_stack(triangles)[~on_rim if collapsed[side] else slice(None)])
    corners = np.concatenate([quads.ravel(), *(each.ravel() for each in ring)])
    sizes = np.repeat([4, 3], [quads.size // 4, sum(map(len, ring))])
    order = slice(None, None, -1 if flipped else 1)
    return _Tile(np.concatenate(uvs), corners[order], sizes[order])


def _assemble(
    positions: Floats, verts: Ints, sizes: Ints, uvs: Floats, normals: Floats, patch_of: Ints
) -> MeshData:
    """Find the edges and the creases, from the `normals` that each patch has at its corners."""
    starts = sizes.cumsum() - sizes
    following = at_next_corner(verts, starts)
    keys = undirected_keys(verts, following)
    firsts, corner_edges = classes(keys)
    edges = np.column_stack([verts[firsts], following[firsts]])
    topology = Faces(verts, starts, uvs, edges, corner_edges)
    attributes = {PATCH_INDEX: Attribute("FACE", patch_of)}

    shared = np.empty_like(positions)
    shared[verts] = normals
    if not (creased := differ(normals, shared[verts])).any():
        return MeshData(positions, topology, attributes, True, Attribute("POINT", shared))
    normals = np.where(creased[:, None], normals, shared[verts])
    ends = np.stack([normals, at_next_corner(normals, starts)], axis=1)
    ends[verts > following] = ends[verts > following, ::-1]
    is_sharp = np.zeros(len(edges), bool)
    is_sharp[corner_edges[differ(ends, ends[firsts[corner_edges]]).any(axis=1)]] = True
    attributes["sharp_edge"] = Attribute("EDGE", is_sharp)
    return MeshData(positions, topology, attributes, True, Attribute("CORNER", normals))
