"""Dissolve Flat: one face for each flat region, with no needless vertex on a straight edge."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, concatenated, gather, numbered, occurring, ranges
from ..vectors import cross, squared, unit
from .flat_regions import FLAT_ANGLE, flat_regions
from .mesh_data import Faces, MeshData
from .polygons import Polygons, remade
from .rim import faces_at, step_corners, undirected_keys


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
    # All but the renumbering concerns only the faces and edges that touch a region.
    is_member = occurring(regions.members, len(old.starts))
    inside = _corners_of(old, regions.members)
    is_touched = occurring(old.vertices.take(inside), len(mesh.positions))
    touching = faces_at(np.flatnonzero(gather(is_touched, old.vertices)), old.starts)
    is_near = occurring(touching, len(old.starts))
    beside, far = np.flatnonzero(is_near & ~is_member), np.flatnonzero(~is_near)
    near_edges = np.flatnonzero(gather(is_touched, old.edges).view(np.uint16) != 0)

    sizes = np.append(old.sizes.take(beside), regions.sizes)
    corners = np.append(_corners_of(old, beside), regions.corners)
    vertices, sides = old.vertices.take(corners), old.corner_edges.take(corners)
    outline = slice(len(corners) - len(regions.corners), None)
    # Only edges that were inside a region go, so loose ones stay.
    is_edge = ~occurring(old.corner_edges.take(inside), len(old.edges))
    is_edge[sides[outline]] = True
    near_edges = near_edges.compress(is_edge.take(near_edges))
    near = Polygons(
        old.points, vertices, sides, sizes.cumsum() - sizes, sizes, old.edges.take(near_edges, 0)
    )
    runs = _straight_runs(near, _between_two(near, vertices[outline]))

    # Each run becomes the lowest of its edges, which the faces on both sides agree on.
    is_edge[sides[runs.corners]] = is_edge[sides[runs.before]] = False
    np.minimum.at(sides, runs.before, sides[runs.corners])
    is_edge[sides[runs.before]] = True
    is_vertex = ~is_touched | occurring(near.edges.ravel(), len(is_touched))
    is_vertex[vertices[runs.corners]] = False

    kept = ~occurring(runs.corners, len(corners))
    sources: dict[str, Ints] = {"POINT": np.flatnonzero(is_vertex), "EDGE": np.flatnonzero(is_edge)}
    sources["FACE"] = np.concatenate([far, beside, regions.faces])
    far_corners = np.flatnonzero(~occurring(np.append(inside, corners), len(old.vertices)))
    sources["CORNER"] = concatenated([far_corners, corners[kept]])
    numbers, edge_numbers = numbered(is_vertex), numbered(is_edge)
    edges = gather(old.edges, sources["EDGE"])
    edges[edge_numbers[sides[runs.before]]] = vertices[np.column_stack([runs.before, runs.after])]
    corner_edges = gather(old.corner_edges, sources["CORNER"])
    corner_edges[len(corner_edges) - np.count_nonzero(kept) :] = sides[kept]
    sizes = np.append(old.sizes.take(far), runs.sizes)
    topology = Faces(
        gather(numbers, gather(old.vertices, sources["CORNER"])),
        (sizes.cumsum() - sizes).astype(np.uint32),
        edges=gather(numbers, edges),
        corner_edges=gather(edge_numbers, corner_edges),
    )
    return Dissolved(remade(mesh, topology, sources), numbers[vertices[outline][kept[outline]]])


def _corners_of(polygons: Polygons, faces: Ints) -> Ints:
    return ranges(polygons.starts.take(faces), polygons.sizes.take(faces))[1]


def _between_two(polygons: Polygons, vertices: Ints) -> Ints:
    """The corners at those of `vertices` that have only two edges."""
    chosen = occurring(vertices, polygons.points.shape[1])
    chosen &= np.bincount(polygons.edges.ravel(), minlength=len(chosen)) == 2
    return np.flatnonzero(gather(chosen, polygons.vertices))


def _straight_runs(polygons: Polygons, corners: Ints) -> _Runs:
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
        if not (is_doubled := _doubles_an_edge(polygons, runs)).any():
            return runs
        stays[vertices[corners[is_doubled]]] = True


def _doubles_an_edge(polygons: Polygons, runs: _Runs) -> Bools:
    """For each corner, whether an edge or another run joins the ends of its run too."""
    own, first, last = (polygons.vertices[corners] for corners in runs[:3])
    chords, chord = np.unique(undirected_keys(first, last), return_inverse=True)
    _, run, lengths = np.unique(runs.before, return_inverse=True, return_counts=True)
    on_chord = np.bincount(chord[np.unique(own, return_index=True)[1]], minlength=len(chords))
    a, b = gather(occurring(np.append(first, last), polygons.points.shape[1]), polygons.edges).T
    edges = undirected_keys(*polygons.edges[a & b].T)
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
