"""Groups of faces that lie in one plane, each with an outline that a single face can have."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, gather, numbered, occurring, ranges
from ..connectivity import components
from ..vectors import cross, squared, unit
from .lattice import Lattice
from .mesh_data import COLOR, MeshData
from .polygons import Polygons, area_normals
from .rim import at_next_corner, edge_keys

FLAT_ANGLE = math.radians(0.05)


class Regions(NamedTuple):
    members: Ints
    """All the faces that they replace."""
    faces: Ints
    """One of those for each region."""
    sizes: Ints
    corners: Ints
    """Around each outline in turn."""


def flat_regions(mesh: MeshData, polygons: Polygons) -> Regions | None:
    """A region that is bent, pinched or has a hole is cut in two, until none is."""
    patch = _Patch.of(mesh, polygons)
    found = list(_regions(patch, polygons.points))
    return Regions(*map(np.concatenate, zip(*found, strict=True))) if found else None


class _Patch(NamedTuple):
    """Some faces, and their corners."""

    faces: Ints
    normals: Floats
    """(3, faces)"""
    corners: Ints
    owners: Ints
    """For each corner, which of these faces it is in."""
    across: Ints
    """Which of them it may be joined to across its edge, or -1."""
    ends: Ints
    """(2, corners) the vertices of that edge."""

    @classmethod
    def of(cls, mesh: MeshData, polygons: Polygons) -> "_Patch":
        if isinstance(mesh.topology, Lattice):
            likely = _like_a_neighbour(mesh.topology, polygons.points)
            faces, normals = _plane_faces(_only_quads(polygons, likely))
            faces = likely.take(faces)
        else:
            faces, normals = _plane_faces(polygons)
        sizes = polygons.sizes.take(faces)
        owners, corners = ranges(polygons.starts.take(faces), sizes)
        following = at_next_corner(corners, sizes.cumsum() - sizes) if len(faces) else corners
        ends = polygons.vertices.take([corners, following])

        edges, places = polygons.corner_edges.take(corners), np.arange(len(corners))
        latest = np.empty(len(polygons.edges), np.intp)
        latest[edges] = places
        one = np.flatnonzero(latest.take(edges) != places)
        if not isinstance(mesh.topology, Lattice):  # which has no more than two faces on an edge
            one = one.compress(np.bincount(polygons.corner_edges).take(edges.take(one)) == 2)
        other = latest.take(edges.take(one))

        near, far = owners.take(one), owners.take(other)
        is_flat = squared(normals.take(near, 1) - normals.take(far, 1)) < FLAT_ANGLE**2
        is_flat &= ends[0].take(one) == ends[1].take(other)
        for name, (domain, values) in mesh.attributes.items():
            if domain == "FACE" and name in ("material_index", "sharp_face"):
                is_flat &= values.take(faces.take(near)) == values.take(faces.take(far))
            elif domain == "CORNER" and name == COLOR:
                steps = gather(values, corners.take(one)) != gather(values, following.take(other))
                is_flat &= ~steps.any(axis=1)
        across = np.full(len(corners), -1)
        across[one[is_flat]], across[other[is_flat]] = far[is_flat], near[is_flat]
        return cls(faces, normals, corners, owners, across, ends).joinable()

    def joinable(self, chosen: Bools | bool = True) -> "_Patch":
        """The `chosen` faces that have another to join."""
        kept = chosen & occurring(self.owners[self.across >= 0], len(self.faces))
        if kept.all():
            return self
        corners, numbers = np.flatnonzero(kept.take(self.owners)), np.append(numbered(kept), -1)
        return _Patch(
            self.faces[kept],
            self.normals.compress(kept, axis=1),
            self.corners.take(corners),
            numbers.take(self.owners.take(corners)),
            numbers.take(self.across.take(corners)),
            self.ends.take(corners, axis=1),
        )


def _like_a_neighbour(lattice: Lattice, points: Floats) -> Ints:
    """The faces that look about the same way as one beside them. On rough ground they are few."""
    width = lattice.columns  # a face is counted at its first vertex, so a row ends with a false one
    rising = points[:, width + 1 :] - points[:, : -width - 1]
    falling = points[:, width:-1] - points[:, 1:-width]
    scale = 1 / max(abs(rising).max(), abs(falling).max(), 1e-30)  # keeps the products in range
    normals = unit(cross(rising * scale, falling * scale))
    is_like = np.zeros((lattice.rows - 1) * width, bool)
    for step in 1, width:
        is_near = squared(normals[:, step:] - normals[:, :-step]) < (2 * FLAT_ANGLE) ** 2
        is_like[: len(is_near)] |= is_near
        is_like[step : step + len(is_near)] |= is_near
    return np.flatnonzero(is_like.reshape(-1, width)[:, :-1])


def _only_quads(quads: Polygons, faces: Ints) -> Polygons:
    vertices, edges = (
        p.reshape(-1, 4).take(faces, 0) for p in (quads.vertices, quads.corner_edges)
    )
    starts, sizes = quads.starts[: len(faces)], quads.sizes[: len(faces)]
    return Polygons(quads.points, vertices.ravel(), edges.ravel(), starts, sizes, quads.edges)


def _plane_faces(polygons: Polygons) -> tuple[Ints, Floats]:
    """And (3, n) their normals. Twisted quads can have equal normals too."""
    faces, found = [np.empty(0, np.intp)], [np.empty((3, 0), np.float32)]
    for alike, shapes in polygons.by_size():
        normals = unit(area_normals(shapes))
        sides = np.empty_like(shapes)
        np.subtract(shapes[:, 1:], shapes[:, :-1], out=sides[:, 1:])
        sides[:, 0] = shapes[:, -1]  # to the first corner, which is zero
        rises = np.einsum("ijk,ik->jk", sides, normals)
        is_level = rises * rises <= FLAT_ANGLE**2 * np.einsum("ijk,ijk->jk", sides, sides)
        is_plane = is_level.all(axis=0) & normals.any(axis=0)
        faces.append(alike[is_plane])
        found.append(normals.compress(is_plane, axis=1))
    return np.concatenate(faces), np.hstack(found)


def _regions(patch: _Patch, points: Floats) -> Iterator[Regions]:
    while count := len(patch.faces):
        inner = np.flatnonzero(patch.across > patch.owners)
        links = np.array([patch.owners.take(inner), patch.across.take(inner)], np.int32)
        roots = components(links.T, count)
        labels = numbered(roots == np.arange(count)).take(roots).astype(np.intp)
        rims = _Outlines.of(patch, labels)
        flawed, flaws = rims.flaws(points)

        means = unit(_means(labels, patch.normals))
        is_bent = squared(patch.normals - means.take(labels, axis=1)) > FLAT_ANGLE**2
        is_cut = occurring(np.append(flawed, labels[is_bent]), means.shape[1])
        yield Regions(patch.faces[~is_cut.take(labels)], *rims.outlines(patch, ~is_cut))
        if not is_cut.any():
            return
        patch, labels = patch.joinable(is_cut.take(labels)), labels[is_cut.take(labels)]
        numbers = numbered(is_cut).astype(np.intp)
        sides = _sides(patch, points, numbers.take(labels), numbers.take(flawed), flaws)
        is_apart = sides.take(patch.owners) != sides.take(patch.across)
        patch = patch._replace(across=np.where(is_apart, -1, patch.across)).joinable()


class _Outlines(NamedTuple):
    """The corners of a patch whose edges lie on the outline of a region, or of a hole in it."""

    places: Ints
    regions: Ints
    vertices: Ints
    following: Ints
    loops: Ints
    """The first of these corners in the loop of each."""

    @classmethod
    def of(cls, patch: _Patch, labels: Ints) -> "_Outlines":
        places = np.flatnonzero(patch.across < 0)
        regions, ends = labels.take(patch.owners.take(places)), patch.ends.take(places, axis=1)
        leaving, arriving = edge_keys(regions, ends)
        order = np.argsort(leaving)
        places, regions, ends = places[order], regions[order], ends.take(order, axis=1)
        following = np.searchsorted(leaving[order], arriving[order])
        loops = components(np.array([np.arange(len(places)), following], np.int32).T, len(places))
        return cls(places, regions, ends[0], following, loops)

    def flaws(self, points: Floats) -> tuple[Ints, Floats]:
        """The region of each pinch and each hole, and (3, n) where it is."""
        regions, vertices, lengths = self.regions, self.vertices, np.bincount(self.loops)
        pinches = np.flatnonzero((regions[1:] == regions[:-1]) & (vertices[1:] == vertices[:-1]))
        heads = np.flatnonzero(lengths)
        heads = heads[np.lexsort([lengths[heads], regions[heads]])]
        holes = np.sort(heads[:-1][regions[heads[1:]] == regions[heads[:-1]]])  # not the longest
        places = points.take(vertices, axis=1)
        flaws = np.hstack([places[:, pinches], _means(self.loops, places)[:, holes]])
        return regions[np.append(pinches, holes)], flaws

    def outlines(self, patch: _Patch, chosen: Bools) -> tuple[Ints, Ints, Ints]:
        """The faces, sizes and corners of `Regions`, for those that are `chosen`."""
        kept = chosen.take(self.regions)
        numbers, places = numbered(kept).astype(np.intp), self.places[kept]
        ahead, heads = numbers.take(self.following[kept]), numbers.take(self.loops[kept])
        # How far each is from the head of its loop, by steps that double.
        firsts = np.flatnonzero(heads == np.arange(len(heads)))
        distances = np.ones(len(heads), np.intp)
        distances[firsts], ahead[firsts] = 0, firsts
        while (ahead != heads).any():
            distances, ahead = distances + distances.take(ahead), ahead.take(ahead)
        sizes, corners = np.diff(firsts, append=len(heads)), np.empty_like(places)
        corners[heads + sizes.repeat(sizes) - 1 - distances] = patch.corners.take(places)
        return patch.faces.take(patch.owners.take(places[firsts])), sizes, corners


def _sides(patch: _Patch, points: Floats, labels: Ints, flawed: Ints, flaws: Floats) -> Bools:
    """For each face, its side of a cut across the length of its region. Neither side is empty."""
    centres = _means(patch.owners, points.take(patch.ends[0], axis=1))
    middles = _means(labels, centres)
    centres -= middles.take(labels, axis=1)
    axes = _means(labels, centres * centres).argmax(axis=0)
    along = centres[axes.take(labels), np.arange(len(labels))]

    # A cut through a hole opens it. That through the middle one leaves half on each side.
    offsets = (flaws - middles[:, flawed])[axes[flawed], np.arange(len(flawed))]
    order, counts = np.lexsort([offsets, flawed]), np.bincount(flawed, minlength=len(axes))
    cuts = np.zeros(len(axes))
    cuts[counts > 0] = offsets[order[(counts.cumsum() - (counts + 1) // 2)[counts > 0]]]

    sides, sizes = along > cuts.take(labels), np.bincount(labels)
    is_first = np.diff(np.maximum.accumulate(labels), prepend=-1) > 0
    for otherwise in along > 0, is_first:
        is_whole = np.bincount(labels, sides) % sizes == 0
        sides = np.where(is_whole.take(labels), otherwise, sides)
    return sides


def _means(labels: Ints, vectors: Floats) -> Floats:
    """(3, labels) from (3, n)."""
    sums = np.array([np.bincount(labels, part) for part in vectors])
    return sums / np.maximum(np.bincount(labels), 1)
