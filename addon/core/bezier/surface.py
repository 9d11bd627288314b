"""Samples a network into a welded mesh with analytic normals."""

import math

import numpy as np

from ..arrays import Bools, Floats
from ..cache import remember
from ..errors import GridformError
from ..mesh import Attribute, MeshData
from .evaluation import grid_normals, grid_points
from .network import Network
from .tessellation import Tessellation, least_samples

PATCH_INDEX = "patch_index"
CREASE_ANGLE = math.radians(1)  # rounding in a file bends a smooth join by less than this
_BLOCK = 16_000  # samples at a time, so that the work stays in the processor's cache


def surface_mesh(network: Network, points: Floats, samples: int, *, flip: bool = False) -> MeshData:
    """The surface of `network` with its control points at (points, 3)."""
    if not (np.abs(points) < 1e30).all():
        raise GridformError("A control point is too far away, or is not a number")
    samples, flipped = max(samples, least_samples(network)), network.flipped ^ flip
    key = f"bezier {network.patches.key} {samples} {flip}"
    topology = remember(key, lambda: Tessellation(network, samples, flipped, key))

    positions, normals = np.empty((2, topology.vertex_count, 3), np.float32)
    side_points, side_normals = np.empty((2, len(flipped), 4, samples, 3), np.float32)
    t, first = np.linspace(0, 1, samples), 0
    for members, slots in network.patches.groups:
        nets = points[network.point_of[slots]]
        last, shape = first + len(nets) * (samples - 2) ** 2, (-1, samples - 2, samples - 2, 3)
        inside = positions[first:last].reshape(shape), normals[first:last].reshape(shape)
        _sample_insides(nets, t[1:-1], flipped[members], *inside)
        side_points[members], side_normals[members] = _sample_sides(nets, t)
        first = last
    side_normals[flipped] *= -1
    side_points, side_normals = (a.reshape(-1, samples, 3) for a in (side_points, side_normals))

    positions[topology.side_verts] = side_points
    positions[topology.side_verts[network.leaders]] = side_points[network.leaders]
    normals[topology.side_verts] = side_normals
    attributes = {PATCH_INDEX: Attribute("FACE", topology.patch_of_faces)}

    shared = normals.take(topology.side_verts, axis=0)
    creased = _differ(side_normals, shared)
    if not creased.any():
        return MeshData(positions, topology, attributes, True, Attribute("POINT", normals))
    side_normals = np.where(creased[..., None], side_normals, shared)
    attributes["sharp_edge"] = Attribute("EDGE", _sharp_edges(network, topology, side_normals))
    at_corners = Attribute("CORNER", topology.spread(normals, side_normals))
    return MeshData(positions, topology, attributes, True, at_corners)


def _sample_insides(
    nets: Floats, t: Floats, flipped: Bools, positions: Floats, normals: Floats
) -> None:
    grid_points(nets, t, t, positions)
    size = max(_BLOCK // len(t) ** 2, 1)
    for start in range(0, len(nets), size):
        grid_normals(nets[start : start + size], t, t, normals[start : start + size])
    normals[flipped] *= -1


def _sample_sides(nets: Floats, t: Floats) -> tuple[Floats, Floats]:
    """(n, 4, t, 3) points and normals, in float64, which the limits at a pole need."""
    ends, count = t[[0, -1]], len(nets)
    points = grid_points(nets, t, ends), grid_points(nets, ends, t)
    normals = (
        grid_normals(nets, t, ends, np.empty((count, 2, len(t), 3))),
        grid_normals(nets, ends, t, np.empty((count, len(t), 2, 3))),
    )
    return _round_the_rim(*points), _round_the_rim(*normals)


def _round_the_rim(rows: Floats, columns: Floats) -> Floats:
    return np.stack([rows[:, 0], columns[:, :, 1], rows[:, 1, ::-1], columns[:, ::-1, 0]], axis=1)


def _differ(normals: Floats, others: Floats) -> Bools:
    return np.einsum("...i,...i", normals, others) < math.cos(CREASE_ANGLE)


def _sharp_edges(network: Network, topology: Tessellation, side_normals: Floats) -> Bools:
    """(edges,) true along seams, wherever the patches disagree at either end of the edge."""
    sides = np.flatnonzero(network.seam_of >= 0)
    across = side_normals[network.leaders[network.seam_of[sides]]]
    across = np.where(network.against[sides, None, None], across[:, ::-1], across)
    creased = _differ(side_normals[sides], across)
    sharp = np.zeros(topology.edge_count, bool)
    sharp[topology.side_edges[sides][creased[:, :-1] | creased[:, 1:]]] = True
    return sharp
