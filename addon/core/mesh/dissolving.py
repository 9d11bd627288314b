"""Dissolve Flat: one face for each flat region, with no needless vertex on a straight edge."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, gather, numbered, occurring
from ..vectors import cross, squared, unit
from .flat_regions import FLAT_ANGLE, flat_regions
from .mesh_data import Faces, MeshData
from .patching import undirected_keys
from .polygons import Polygons, remade
from .rim import faces_at, step_corners


class Dissolved(NamedTuple):
    mesh: MeshData
    joined: Ints
    """The vertices on the outlines of its new faces."""


class _Runs(NamedTuple):
    """Corners that are left out, and where they lie among those that stay."""

    corners: Ints
    before: Ints
    after: Ints
    sizes: Ints
    """Of all the faces, without them."""


def dissolved(mesh: MeshData) -> Dissolved:
    """The new faces come last."""
    if not len(mesh.topology.face_starts):
        return Dissolved(mesh, np.empty(0, np.int32))
    old = Polygons.of(mesh)
    if not (regions := flat_regions(mesh, old)):
        return Dissolved(mesh, np.empty(0, np.int32))
    stays = ~occurring(regions.members, len(old.starts))
    faces = np.append(np.flatnonzero(stays), regions.faces)
    sizes = np.append(old.sizes[stays], regions.sizes)
    corners = np.append(np.flatnonzero(stays.repeat(old.sizes)), regions.corners)
    vertices, sides = old.vertices.take(corners), old.corner_edges.take(corners)

    # Only edges that were inside a region go, so loose ones stay.
    edges, outline = old.edges.copy(), slice(len(corners) - len(regions.corners), None)
    is_edge = ~occurring(old.corner_edges[~stays.repeat(old.sizes)], len(edges))
    is_edge[sides[outline]] = True
    joined = Polygons(old.points, vertices, sides, sizes.cumsum() - sizes, sizes, edges)
    runs = _straight_runs(joined, _between_two(joined, vertices[outline], is_edge), is_edge)

    # Each run becomes the lowest of its edges, which the faces on both sides agree on.
    is_edge[sides[runs.corners]] = is_edge[sides[runs.before]] = False
    np.minimum.at(sides, runs.before, sides[runs.corners])
    is_edge[sides[runs.before]] = True
    edges[sides[runs.before]] = np.column_stack([vertices[runs.before], vertices[runs.after]])

    kept = ~occurring(runs.corners, len(corners))
    is_vertex = ~occurring(old.edges[~is_edge].ravel(), len(mesh.positions))
    is_vertex |= occurring((edges := edges.compress(is_edge, axis=0)).ravel(), len(is_vertex))
    numbers = numbered(is_vertex)
    topology = Faces(
        gather(numbers, vertices[kept]),
        (runs.sizes.cumsum() - runs.sizes).astype(np.uint32),
        edges=gather(numbers, edges),
        corner_edges=gather(numbered(is_edge), sides[kept]),
    )
    sources: dict[str, Ints] = {"POINT": np.flatnonzero(is_vertex), "EDGE": np.flatnonzero(is_edge)}
    sources |= {"FACE": faces, "CORNER": corners[kept]}
    return Dissolved(remade(mesh, topology, sources), numbers[vertices[outline][kept[outline]]])


def _between_two(polygons: Polygons, vertices: Ints, is_edge: Bools) -> Ints:
    """The corners at those of `vertices` that have only two edges."""
    chosen = occurring(vertices, polygons.points.shape[1])
    ends = polygons.edges.ravel()
    near = np.flatnonzero(gather(chosen, ends))
    chosen &= np.bincount(ends[near[is_edge.take(near >> 1)]], minlength=len(chosen)) == 2
    return np.flatnonzero(gather(chosen, polygons.vertices))


def _straight_runs(polygons: Polygons, corners: Ints, is_edge: Bools) -> _Runs:
    """Those of the ascending `corners` that their faces can do without."""
    starts, vertices = polygons.starts, polygons.vertices
    stays = np.zeros(polygons.points.shape[1], bool)
    beside = (step_corners(corners, starts, len(vertices), steps) for steps in (-1, 1))
    stays[vertices[corners[_bends(polygons, corners, *beside) >= FLAT_ANGLE]]] = True
    while True:
        corners = corners[~stays[vertices[corners]]]
        faces = faces_at(corners, starts)
        sizes = polygons.sizes - np.bincount(faces, minlength=len(starts))
        if (is_lost := sizes[faces] < 3).any():
            stays[vertices[corners[is_lost]]] = True
            continue
        # Counted among the corners that stay, and then among all again.
        first, places = (sizes.cumsum() - sizes)[faces], corners - np.arange(len(corners))
        before, after = (first + (places - first + step) % sizes[faces] for step in (-1, 0))
        before, after = (n + np.searchsorted(places, n, side="right") for n in (before, after))
        # Many slight bends add up to a curve, which keeps the vertex that is furthest out.
        offsets = _offsets(polygons, corners, before, after)
        if len(curved := np.flatnonzero(offsets > FLAT_ANGLE / 4)):
            curved = curved[np.argsort(-offsets[curved], kind="stable")]
            stays[vertices[corners[curved[np.unique(before[curved], return_index=True)[1]]]]] = True
            continue
        runs = _Runs(corners, before, after, sizes)
        if not (is_doubled := _doubles_an_edge(polygons, runs, is_edge)).any():
            return runs
        stays[vertices[corners[is_doubled]]] = True


def _doubles_an_edge(polygons: Polygons, runs: _Runs, is_edge: Bools) -> Bools:
    """For each corner, whether an edge or another run joins the ends of its run too."""
    own, first, last = (polygons.vertices[corners] for corners in runs[:3])
    chords, chord = np.unique(undirected_keys(first, last), return_inverse=True)
    _, run, lengths = np.unique(runs.before, return_inverse=True, return_counts=True)
    on_chord = np.bincount(chord[np.unique(own, return_index=True)[1]], minlength=len(chords))
    a, b = gather(occurring(np.append(first, last), polygons.points.shape[1]), polygons.edges).T
    edges = undirected_keys(*polygons.edges[a & b & is_edge].T)
    return (on_chord[chord] > lengths[run]) | np.isin(chords, edges)[chord]


def _steps(polygons: Polygons, corners: Ints, before: Ints, after: Ints) -> tuple[Floats, Floats]:
    a, b, c = (polygons.points.take(polygons.vertices[n], 1) for n in (before, corners, after))
    return np.subtract(b, a, dtype=float), np.subtract(c, b, dtype=float)


def _bends(polygons: Polygons, corners: Ints, before: Ints, after: Ints) -> Floats:
    """About the angle at each corner, while that is small."""
    arriving, leaving = _steps(polygons, corners, before, after)
    return np.sqrt(squared(unit(arriving) - unit(leaving)))


def _offsets(polygons: Polygons, corners: Ints, before: Ints, after: Ints) -> Floats:
    """How far each corner is from the chord, as a share of its length."""
    arriving, leaving = _steps(polygons, corners, before, after)
    return np.sqrt(squared(cross(arriving, leaving))) / (squared(arriving + leaving) + 1e-200)
