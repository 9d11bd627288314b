"""Samples a network into a welded mesh with analytic normals."""

import math

import numpy as np

from ..arrays import Bools, Floats
from ..cache import remember
from ..errors import GridformError
from ..mesh import Attribute, MeshData
from .evaluation import sample_normals, sample_points
from .network import Network
from .tessellation import Tessellation, least_samples

PATCH_INDEX = "patch_index"
CREASE_ANGLE = math.radians(1)  # rounding in a file bends a smooth join by less than this


def surface_mesh(network: Network, points: Floats, samples: int, *, flip: bool = False) -> MeshData:
    """The surface of `network` with its control points at (points, 3)."""
    if not (np.abs(points) < 1e30).all():
        raise GridformError("A control point is too far away, or is not a number")
    samples = max(samples, least_samples(network))
    key = f"bezier {network.patches.key} {samples} {flip}"
    return remember(key, lambda: _Sampler(network, samples, flip, key)).mesh(points)


class _Sampler:
    """Keeps its last samples, so that dragging a control point redoes only the patches round it."""

    def __init__(self, network: Network, samples: int, flip: bool, key: str) -> None:
        self._network, self._samples, self._flipped = network, samples, network.flipped ^ flip
        self._topology = Tessellation(network, samples, self._flipped, key)
        count = len(network.patches)
        self._points: Floats = np.full(network.rest.shape, np.nan)
        # Positions, then normals: of the vertices inside the patches, and along every side.
        self._vertices = np.empty((2, self._topology.vertex_count, 3), np.float32)
        self._sides = np.empty((2, count, 4, samples, 3), np.float32)
        self._corners = np.empty((self._topology.corner_count, 3), np.float32)
        self._has_corners = np.zeros(count, bool)

    @property
    def nbytes(self) -> int:
        return sum(p.nbytes for p in (self._topology, self._vertices, self._sides, self._corners))

    def mesh(self, points: Floats) -> MeshData:
        self._resample(points)
        network, topology, rims = self._network, self._topology, self._topology.side_verts
        positions, normals = self._vertices.copy()
        side_points, side_normals = self._sides.reshape(2, -1, self._samples, 3)
        positions[rims[:, 0]] = side_points[:, 0]
        positions[rims[network.leaders]] = side_points[network.leaders]
        normals[rims] = side_normals
        attributes = {PATCH_INDEX: Attribute("FACE", topology.patch_of_faces)}

        shared = normals.take(rims, axis=0)
        creased = _differ(side_normals, shared)
        if not creased.any():
            return MeshData(positions, topology, attributes, True, Attribute("POINT", normals))
        shared[creased] = side_normals[creased]
        attributes["sharp_edge"] = Attribute("EDGE", self._sharp_edges(shared))
        topology.spread(normals, shared, ~self._has_corners, self._corners)
        self._has_corners[:] = True
        at_corners = Attribute("CORNER", self._corners.copy())
        return MeshData(positions, topology, attributes, True, at_corners)

    def _resample(self, points: Floats) -> None:
        network, samples, inner = self._network, self._samples, self._samples - 2
        has_moved, first = (points != self._points).any(axis=1), 0
        self._points[has_moved] = np.nan  # in case this is interrupted
        insides = self._vertices[:, : len(self._flipped) * inner**2].reshape(2, inner, -1, inner, 3)
        for members, slots in network.patches.groups:
            indices, place = network.point_of[slots], insides[:, :, first : first + len(members)]
            first += len(members)
            if not (is_due := has_moved[indices].any(axis=(1, 2))).any():
                continue
            nets, due = points[indices[is_due]], members[is_due]
            inside = place if is_due.all() else np.empty_like(place[:, :, : len(due)])
            self._sides[0, due] = sample_points(nets, samples, inside[0])
            self._sides[1, due] = sample_normals(nets, self._flipped[due], samples, inside[1])
            self._has_corners[due] = False
            if inside is not place:
                place[:, :, is_due] = inside
        self._points = points.copy()

    def _sharp_edges(self, side_normals: Floats) -> Bools:
        """(edges,) true along seams, wherever the patches disagree at either end of the edge."""
        network = self._network
        sides = np.setdiff1d(np.flatnonzero(network.seam_of >= 0), network.leaders, True)
        across, against = (
            side_normals[network.leaders[network.seam_of[sides]]],
            network.against[sides],
        )
        across[against] = across[against, ::-1]
        creased = _differ(side_normals[sides], across)
        sharp = np.zeros(self._topology.edge_count, bool)
        sharp[self._topology.side_edges[sides][creased[:, :-1] | creased[:, 1:]]] = True
        return sharp


def _differ(normals: Floats, others: Floats) -> Bools:
    products = normals * others
    return products[..., 0] + products[..., 1] + products[..., 2] < math.cos(CREASE_ANGLE)
