"""Cutting a mesh off at planes of constant x, y or z. The cut is left open."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    classes,
    concatenated,
    gather,
    numbered,
    occurring,
    ranges,
)
from ..errors import NothingToDraw
from .mesh_data import Attribute, Faces, MeshData, Topology
from .polygons import remade
from .rim import at_next_corner, mixed_faces, undirected_keys

_ON_THE_PLANE = 1e-6  # of the largest coordinate, which is as near as float32 can tell

Limits = Sequence[tuple[int, float, float]]
"""Each is (axis, low, high)."""


def crop(mesh: MeshData, limits: Limits) -> MeshData:
    """Attributes of edges are dropped if anything is cut."""
    planes, beyond = _sorted_by_planes(mesh.positions, limits)
    if not beyond.any():
        return mesh
    cut = _Cutter(mesh)
    bounds, bits = _bounds(mesh.topology, cut.vertices), gather(beyond, cut.vertices)
    border = _crossing(bits, bounds)
    is_whole, sizes = bits.take(bounds[:-1]) == 0, np.diff(bounds)
    is_whole[border.faces] = False
    whole = np.flatnonzero(is_whole)
    inside = _Pieces(whole, sizes[whole], np.flatnonzero(is_whole.repeat(sizes)))
    border = cut.within(border, planes, bits)
    kept = _Pieces(*map(np.concatenate, zip(inside, border, strict=True)))
    if not len(kept.faces):
        raise NothingToDraw("All of it is outside the limits")
    return cut.mesh_of(kept)


def points_within(mesh: MeshData, limits: Limits) -> Floats:
    """(n, 3) that reach as far as its `crop` does, in far less time."""
    planes, beyond = _sorted_by_planes(mesh.positions, limits)
    if not beyond.any():
        return mesh.positions
    vertices = mesh.topology.corner_verts
    faces, sizes, corners = _crossing(gather(beyond, vertices), _bounds(mesh.topology, vertices))
    # They are cut as a mesh of their own, since a cutter copies all that it adds to.
    vertices, corners = vertices.take(corners), np.arange(len(corners))
    cut = _Cutter(
        MeshData(gather(mesh.positions, vertices), Faces(corners, sizes.cumsum() - sizes))
    )
    corners = cut.within(_Pieces(faces, sizes, corners), planes, beyond.take(vertices)).corners
    inside = gather(mesh.positions, np.flatnonzero(beyond == 0))
    return concatenated([inside, gather(cut.positions, cut.vertices.take(corners))])


def _sorted_by_planes(positions: Floats, limits: Limits) -> tuple[list["_Plane"], Ints]:
    """The planes, and for each vertex a bit for each plane that it is beyond."""
    planes: list[_Plane] = []
    beyond = np.zeros(len(positions), np.uint8)
    for axis, low, high in limits:
        values = np.ascontiguousarray(positions[:, axis])
        slack = _ON_THE_PLANE * float(max(values.max(initial=0), -values.min(initial=0)))
        for plane in _Plane(axis, low, 1, slack), _Plane(axis, high, -1, slack):
            beyond |= plane.are_beyond(values) * np.uint8(1 << len(planes))
            planes.append(plane)
    return planes, beyond


def _bounds(topology: Topology, corner_verts: Ints) -> Ints:
    """The first corner of each face, and the end of the last."""
    return np.concatenate([topology.face_starts, [len(corner_verts)]], dtype=np.intp)


def _crossing(bits: Ints, bounds: Ints) -> "_Pieces":
    """The faces whose corners are not all beyond the same planes, by their (corners,) `bits`."""
    faces = mixed_faces(bits, bounds)
    sizes = bounds[faces + 1] - bounds[faces]
    return _Pieces(faces, sizes, ranges(bounds[faces], sizes)[1])


class _Plane(NamedTuple):
    axis: int
    end: float
    inward: int
    slack: float

    def are_beyond(self, values: Floats) -> Bools:
        """Whether their `depths` would be negative, for `values` along its axis."""
        passes = np.less if self.inward > 0 else np.greater
        return passes(values, self.end - self.inward * self.slack, signature="dd->?")

    def depths(self, positions: Floats) -> Floats:
        depths = self.inward * (positions[:, self.axis].astype(float) - self.end)
        return depths * (abs(depths) > self.slack)


class _Pieces(NamedTuple):
    """What is left of some faces, as runs of the corners of the mesh and of new ones."""

    faces: Ints
    """The face that each is a part of."""
    sizes: Ints
    corners: Ints


class _Blends(NamedTuple):
    """New elements, each a share of the way from one earlier element to another."""

    first: Ints
    second: Ints
    shares: Floats

    def appended_to(self, values: Array) -> Array:
        new = values[self.first]
        if values.dtype.kind == "f":
            new += ((values[self.second] - new).T * self.shares).T
        return np.concatenate([values, new])


class _Cutter:
    """The vertices and corners that it makes are numbered after those of the mesh."""

    def __init__(self, mesh: MeshData) -> None:
        self._mesh, self.positions = mesh, mesh.positions
        self._blends: dict[str, list[_Blends]] = {"POINT": [], "CORNER": [], "FACE": []}
        self.vertices = mesh.topology.corner_verts
        """Of each corner."""

    def within(self, pieces: _Pieces, planes: Sequence[_Plane], bits: Ints) -> _Pieces:
        """What is left of them. `bits` are the planes that each corner is beyond."""
        passed = np.bitwise_or.reduce(bits.take(pieces.corners))
        for bit, plane in enumerate(planes):
            if passed >> bit & 1:
                pieces = self._inside(pieces, plane)
        return pieces

    def _inside(self, pieces: _Pieces, plane: _Plane) -> _Pieces:
        """By Sutherland and Hodgman's walk around each."""
        faces, sizes, corners = pieces
        if not len(faces):
            return pieces
        starts = sizes.cumsum() - sizes
        here = plane.depths(self.positions.take(self.vertices[corners], axis=0))
        there, following = at_next_corner(here, starts), at_next_corner(corners, starts)
        # Each corner gives itself if it is inside, and then the place where its edge crosses.
        stays, crosses = here >= 0, here * there < 0
        left = np.add.reduceat(stays.astype(np.intp) + crosses, starts)
        at = np.flatnonzero(crosses)
        new = _Blends(corners[at], following[at], here[at] / (here[at] - there[at]))
        following[at] = len(self.vertices) + np.arange(len(at))
        self._add_corners(new)
        gives = np.column_stack([stays, crosses]).ravel() & np.repeat(left > 2, 2 * sizes)
        corners = np.column_stack([corners, following]).ravel()[gives]
        return _Pieces(faces[left > 2], left[left > 2], corners)

    def mesh_of(self, pieces: _Pieces) -> MeshData:
        faces, sizes, corners = pieces
        vertices = self.vertices.take(corners)
        is_used = occurring(vertices, len(self.positions))
        topology = Faces(numbered(is_used).take(vertices), sizes.cumsum() - sizes)
        sources = {"POINT": np.flatnonzero(is_used), "CORNER": corners, "FACE": faces}
        return remade(self._extended(), topology, sources)

    def _extended(self) -> MeshData:
        """The mesh with the new vertices and corners, which are in no face yet."""

        def extended(layer: Attribute) -> Attribute:
            domain, values = layer
            for blends in self._blends[domain]:
                values = blends.appended_to(values)
            return Attribute(domain, values)

        mesh, uvs = self._mesh, self._mesh.topology.uvs
        uvs = None if uvs is None else extended(Attribute("CORNER", uvs)).values
        return MeshData(
            self.positions,
            Faces(self.vertices, mesh.topology.face_starts, uvs),
            {name: extended(a) for name, a in mesh.attributes.items() if a.domain != "EDGE"},
            mesh.smooth,
            mesh.normals and extended(mesh.normals),
        )

    def _add_corners(self, corners: _Blends) -> None:
        """The faces on both sides of an edge get the same vertex."""
        a, b = self.vertices[corners.first], self.vertices[corners.second]
        keys = undirected_keys(a, b)
        one, which = classes(keys)
        points = _Blends(a[one], b[one], corners.shares[one])
        self.vertices = np.append(self.vertices, (len(self.positions) + which).astype(a.dtype))
        self.positions = points.appended_to(self.positions)
        self._blends["POINT"].append(points)
        self._blends["CORNER"].append(corners)
