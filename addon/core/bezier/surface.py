"""Samples a network into a welded mesh with analytic normals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, row_blocks
from ..cache import remember
from ..errors import GridformError
from ..mesh.mesh_data import Attribute, MeshData
from .evaluation import sample_normals, sample_points
from .network import Network
from .patches import sides_of
from .rational import check_weights, normals_at, points_at, square_grid
from .tessellation import Tessellation, as_items, least_samples

PATCH_INDEX = "patch_index"
CREASE_ANGLE = math.radians(1)  # rounding in a file bends a smooth join by less than this


def surface_mesh(
    network: Network,
    points: Floats,
    samples: int,
    *,
    weights: Floats | None = None,
    flip: bool = False,
) -> MeshData:
    """The surface of `network` with its control points at (points, 3), of (points,) `weights`."""
    check_net(network, points, weights)
    samples = max(samples, least_samples(network))
    key = f"bezier {network.patches.key} {samples} {flip}"
    return remember(key, lambda: _Sampler(network, samples, flip, key)).mesh(points, weights)


def check_net(network: Network, points: Floats, weights: Floats | None) -> None:
    if not (np.abs(points) < 1e30).all():
        raise GridformError("A control point is too far away, or is not a number")
    if weights is not None:
        check_weights(network.moved(points, weights))


@dataclass
class _Samples:
    vertices: Floats
    """(2, vertices, 3) positions, then normals."""
    sides: Floats
    """(2, patches, 4, samples, 3) the same, as each patch has them along its own sides."""
    lacks_corners: Bools
    """(patches,) those whose part of `corners` is out of date."""
    corners: Floats | None = None
    """(corners, 3) normals, once a crease has called for them."""


class _Sampler:
    """While a few points are dragged, it keeps its samples and redoes only the patches nearby."""

    def __init__(self, network: Network, samples: int, flip: bool, key: str) -> None:
        self._network, self._samples, self._flipped = network, samples, network.flipped ^ flip
        self._topology = Tessellation(network, samples, self._flipped, key)
        self._points: Floats = np.full(network.rest.shape, np.nan)
        self._weights = network.rest_weights
        self._kept: _Samples | None = None

    @property
    def nbytes(self) -> int:
        arrays = vars(self._kept).values() if self._kept else ()
        return self._topology.nbytes + sum(array.nbytes for array in arrays if array is not None)

    def mesh(self, points: Floats, weights: Floats | None) -> MeshData:
        at_slots = self._network.slot_weights(weights)
        weights = self._network.rest_weights if weights is None else weights.copy()
        x, y, z = (points != self._points).T
        has_moved = x | y | z | (weights != self._weights)
        samples, self._kept = self._kept, None
        if samples:
            self._sample(samples, points, at_slots, has_moved)
        else:
            self._sample(samples := self._allocate(), points, at_slots, np.ones_like(has_moved))
        keeps = bool(has_moved.mean() < 0.5)
        mesh = self._assemble(samples, copy=keeps)
        self._points, self._kept = points.copy(), samples if keeps else None
        self._weights = weights
        return mesh

    def _allocate(self) -> _Samples:
        count = len(self._flipped)
        vertices = np.empty((2, self._topology.vertex_count, 3), np.float32)
        sides = np.empty((2, count, 4, self._samples, 3), np.float32)
        return _Samples(vertices, sides, np.ones(count, bool))

    def _sample(
        self, out: _Samples, points: Floats, weights: Floats | None, has_moved: Bools
    ) -> None:
        network, count, inner, first = self._network, len(self._flipped), self._samples - 2, 0
        insides = out.vertices[:, : count * inner**2].reshape(2, inner, count, inner, 3)
        sides = as_items(out.sides)
        for members, slots in network.patches.groups:
            indices = network.point_of[slots]
            due = np.flatnonzero(has_moved[indices].any(axis=(1, 2)))
            for block in row_blocks(len(due), 8 * self._samples):
                some = due[block]
                patches, nets = members[some], points.take(indices[some], axis=0)
                own_weights = None if weights is None else weights[slots[some]]
                grids = _grids(nets, own_weights, self._flipped[patches], self._samples)
                place = block if len(due) == len(members) else some  # a slice is filled faster
                for kind, grid in enumerate(grids):
                    insides[kind, :, first:][:, place] = grid[1:-1, :, 1:-1]
                    for number, side in enumerate(sides_of(as_items(grid).swapaxes(0, 1))):
                        sides[kind, patches, number] = side
                out.lacks_corners[patches] = True
            first += len(members)

    def _assemble(self, samples: _Samples, *, copy: bool) -> MeshData:
        """Fill in the seams, and find the creases."""
        topology, rims, leaders = self._topology, self._topology.side_verts, self._network.leaders
        positions, normals = samples.vertices.copy() if copy else samples.vertices
        side_points, side_normals = samples.sides.reshape(2, -1, self._samples, 3)
        as_items(positions).put(rims[:, 0], as_items(side_points[:, 0]))
        as_items(positions).put(rims.take(leaders, 0), as_items(side_points.take(leaders, 0)))
        as_items(normals).put(rims, as_items(side_normals))
        attributes = {PATCH_INDEX: Attribute("FACE", topology.patch_of_faces)}

        shared = normals.take(rims, axis=0)
        creased = differ(side_normals, shared)
        if not creased.any():
            return MeshData(positions, topology, attributes, True, Attribute("POINT", normals))
        shared[creased] = side_normals[creased]
        attributes["sharp_edge"] = Attribute("EDGE", self._sharp_edges(shared))
        if samples.corners is None:
            samples.corners = np.empty((topology.corner_count, 3), np.float32)
        topology.spread(normals, shared, samples.lacks_corners, samples.corners)
        samples.lacks_corners[:] = False
        at_corners = Attribute("CORNER", samples.corners.copy() if copy else samples.corners)
        return MeshData(positions, topology, attributes, True, at_corners)

    def _sharp_edges(self, side_normals: Floats) -> Bools:
        """(edges,) true along seams, wherever the patches disagree at either end of the edge."""
        network = self._network
        sides = np.setdiff1d(np.flatnonzero(network.seam_of >= 0), network.leaders, True)
        across, against = (
            side_normals[network.leaders[network.seam_of[sides]]],
            network.against[sides],
        )
        across[against] = across[against, ::-1]
        creased = differ(side_normals[sides], across)
        sharp = np.zeros(self._topology.edge_count, bool)
        sharp[self._topology.side_edges[sides][creased[:, :-1] | creased[:, 1:]]] = True
        return sharp


def _grids(nets: Floats, weights: Floats | None, flipped: Bools, samples: int) -> Iterator[Floats]:
    """The points and then the normals, each as (samples, n, samples, 3) float32."""
    if weights is None:
        yield sample_points(nets, samples)
        yield sample_normals(nets, flipped, samples)
        return
    given = nets, weights, square_grid(np.linspace(0, 1, samples))
    for values in points_at(*given), normals_at(*given) * np.where(flipped, -1, 1)[:, None, None]:
        grids = np.ascontiguousarray(values, np.float32).reshape(-1, samples, samples, 3)
        yield grids.swapaxes(0, 1)


def differ(normals: Floats, others: Floats) -> Bools:
    """Whether they are far enough apart to make a crease."""
    products = normals * others
    return products[..., 0] + products[..., 1] + products[..., 2] < math.cos(CREASE_ANGLE)
