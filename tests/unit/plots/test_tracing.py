"""Where contours and wires run on a surface, before they become tubes."""

import numpy as np
import pytest
from gridform.core.mesh.mesh_data import Faces, MeshData
from gridform.core.style.chain import Chain
from gridform.core.style.tracing import Pen, contour_curves, wire_curves
from gridform.core.terrain.relief import relief
from support.graphs import surface
from trimesh.triangles import closest_point


def links_of(curves, family=None):
    starts = np.flatnonzero(curves.following >= 0)
    if family is not None:
        starts = starts[curves.breaks.searchsorted(starts, "right") == family]
    return np.array([starts, curves.following[starts]])


@pytest.mark.parametrize(("columns", "rows"), [(2, 2), (9, 30), (41, 17)])
@pytest.mark.parametrize("wires", [1, 7, 32])
def test_the_wires_of_a_lattice_are_those_of_the_same_faces_spelt_out(columns, rows, wires):
    heights = np.random.default_rng(0).random((rows, columns))
    mesh = relief(np.arange(columns), np.arange(rows), heights)
    lattice = mesh.topology
    spelt_out = MeshData(mesh.positions, Faces.uniform(lattice.quads, lattice.uvs))
    known, traced = (wire_curves(each, wires, Pen(1e-6, id)) for each in (mesh, spelt_out))

    def links(curves, family):
        ends = np.vstack([curves.uvs.real, curves.uvs.imag, curves.points])
        ends = ends[:, links_of(curves, family)]
        middles = ends.mean(axis=1)
        return np.vstack([middles, np.ptp(ends, axis=1)])[:, np.lexsort(middles[:2].round(4))]

    for family in 0, 1:
        np.testing.assert_allclose(links(known, family), links(traced, family), atol=1e-5)
    assert (known.normals[2] > 0).all()
    assert traced.family_sizes[2] == 0


@pytest.mark.parametrize(("columns", "rows"), [(2, 2), (9, 30), (41, 17)])
@pytest.mark.parametrize("step", [0.03, 0.4])
def test_the_contours_of_a_lattice_are_those_of_the_same_faces_spelt_out(columns, rows, step):
    heights = np.random.default_rng(0).random((rows, columns))
    mesh = relief(np.arange(columns), np.arange(rows), heights)
    spelt_out = MeshData(mesh.positions, Faces.uniform(mesh.topology.quads, mesh.topology.uvs))
    ours, theirs = (
        contour_curves(each, mesh.positions[:, 2], 0, step, Pen(1e-6, id))
        for each in (mesh, spelt_out)
    )
    assert ours.following.size
    for name in "points", "normals", "uvs", "following":
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-6)


def distances_to_links(points, curves):
    start, end = curves.points.T[links_of(curves)]
    step, offsets = end - start, points[:, None] - start
    shares = ((offsets * step).sum(axis=2) / (step**2).sum(axis=1)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * step, axis=2).min(axis=1)


def contour_at_zero(formula, side, radius):
    mesh = surface(formula, side)
    return contour_curves(mesh, mesh.positions[:, 2], 0, 100, Pen(radius, id))


@pytest.mark.parametrize("roughness", [0, 0.0005, 0.002])
def test_a_contour_strays_by_less_than_a_quarter_of_its_radius(roughness):
    # The level is half way between rows of samples, so no link is short enough to be thinned.
    x = np.linspace(-1, 1, 128)
    line = 0.003 * np.sin(9 * x) + roughness * np.random.default_rng(0).uniform(-1, 1, len(x))
    curves = contour_at_zero(lambda _, y: y - line, len(x), 0.002)
    assert distances_to_links(np.column_stack([x, line, 0 * x]), curves).max() < 0.002 / 4


def test_a_smooth_contour_has_fewer_points_than_it_crosses_faces():
    curves = contour_at_zero(lambda x, y: np.hypot(x, y) - 0.8, 129, 0.003)
    assert curves.points.shape[1] < 8 * 0.8 * 64 / 2  # half the lattice lines that it crosses
    angles = np.linspace(0, 2 * np.pi, 2000)
    circle = 0.8 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    assert distances_to_links(circle, curves).max() < 0.003 / 3


@pytest.mark.parametrize("turn", range(20, 28))
def test_a_line_that_doubles_back_keeps_its_tip(turn):
    points = np.zeros((3, 60))
    points[0] = np.minimum(np.arange(60) - turn, (turn - np.arange(60)) / 7)
    chain = Chain(points, np.append(np.arange(1, 60), -1))
    chain.simplify(0.01, np.inf)
    kept, _ = chain.kept()
    assert turn in kept
    assert len(kept) < 30


def test_straight_wires_keep_a_point_on_every_face_for_their_colors():
    wires = wire_curves(surface(lambda x, y: 0.01 * y, 129), 1, Pen(0.003, id))
    assert len(np.unique(wires.points[1, : wires.breaks[0]].round(4))) == 129


@pytest.mark.parametrize("twist", [0.002, 0.01, 0.3])
def test_lines_stay_on_the_triangles_that_blender_draws(twist):
    x, radius = np.linspace(-1, 1, 12), 0.004
    mesh = relief(x, x, 0.4 * (x - x[:, None]) + twist * np.random.default_rng(0).random((12, 12)))
    triangles = mesh.topology.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    faces = mesh.positions[triangles].astype(float)
    pen = Pen(radius, id)
    contours = contour_curves(mesh, mesh.positions[:, 2], 0, 0.13, pen)
    for curves, limit in (contours, 1 / 2), (wire_curves(mesh, 7, pen), 1 / 3):
        middles = curves.points.T[links_of(curves)].mean(axis=0)
        queries = middles.repeat(len(faces), axis=0)
        nearest = closest_point(np.tile(faces, (len(middles), 1, 1)), queries)
        gaps = np.linalg.norm(nearest - queries, axis=1).reshape(len(middles), -1).min(axis=1)
        assert gaps.max() < limit * radius


def test_a_flat_quad_that_a_level_crosses_twice_has_two_lines():
    mesh = surface(lambda x, y: 0 * x, 2)
    curves = contour_curves(mesh, np.array([1.0, -1, -1, 1]), 0, 100, Pen(0.01, id))
    ends = curves.points.T[links_of(curves)].transpose(1, 0, 2)
    found = {frozenset(map(tuple, link[:, :2].round(3).tolist())) for link in ends}
    assert found == {frozenset([(0, -1), (1, 0)]), frozenset([(0, 1), (-1, 0)])}


def test_the_level_lines_of_a_saddle_meet_at_its_middle():
    curves = contour_at_zero(lambda x, y: x * y - 1e-9, 129, 0.003)
    assert distances_to_links(np.zeros((1, 3)), curves).max() < 0.003


@pytest.mark.parametrize("corners", range(3, 10))
def test_a_contour_crosses_a_face_of_any_size_in_one_piece(corners):
    angles = 0.1 + np.arange(corners) * 2 * np.pi / corners
    points = np.column_stack([np.cos(angles), np.sin(angles), np.cos(angles)])
    mesh = MeshData(points, Faces.uniform(np.arange(corners)[None], points[None, :, :2]))
    curves = contour_curves(mesh, points[:, 2], 0.2, 100, Pen(1e-3, id))
    assert curves.points[0] == pytest.approx(0.2, abs=1e-3)
    assert np.count_nonzero(curves.following < 0) == 1
    upper, lower = points[angles < np.pi], points[angles > np.pi]
    upper, lower = np.vstack([upper, lower[:1]]), np.vstack([upper[-1:], lower, upper[:1]])
    wanted = np.interp(0.2, *lower.T[:2]), np.interp(0.2, *upper[::-1].T[:2])
    assert (curves.points[1].min(), curves.points[1].max()) == pytest.approx(wanted, abs=2e-3)
