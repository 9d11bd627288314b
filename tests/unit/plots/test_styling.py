"""Colors, contour lines and wires, as arrays."""

import tracemalloc

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.limits import check_vertex_count
from gridform.core.mesh.mesh_data import Faces, MeshData
from gridform.core.mesh.solid import solidify
from gridform.core.round_numbers import round_step
from gridform.core.style.chain import Chain
from gridform.core.style.coloring import tint
from gridform.core.style.colormaps import COLORMAPS
from gridform.core.style.styling import Styler
from gridform.core.style.tracing import Pen, contour_curves, wire_curves
from gridform.core.terrain.adaptive import Mesher
from gridform.core.terrain.relief import relief
from scipy.spatial import KDTree
from support.geometry import Shape
from support.printing import has_right_edges, printed
from trimesh.triangles import closest_point


def surface(formula, side=41):
    x = np.linspace(-1, 1, side)
    return relief(x, x, formula(*np.meshgrid(x, x)))


def styler(mesh, z_scale=1.0, z_offset=0.0, width=0.003, limit=10**7):
    return Styler(
        mesh, None, z_scale, z_offset, width, lambda n, why: check_vertex_count(n, limit, why)
    )


def lines_of(styling):
    return styling.finish(faces=False, white=False, smooth=True)


def links_of(curves):
    starts = np.flatnonzero(curves.following >= 0)
    return np.array([starts, curves.following[starts]])


def centres(lines):
    return lines.positions.reshape(-1, 4, 3).mean(axis=1)


@pytest.mark.parametrize("reach", [4, 15])
@pytest.mark.parametrize("floor", [0, 1])
def test_a_surface_that_fades_towards_a_level_gets_no_line_at_it(reach, floor):
    styling = styler(surface(lambda x, y: floor + np.exp(-(reach**2) * (x * x + y * y)), 201))
    styling.add_contours(0.2)
    radii = reach * np.hypot(*centres(lines_of(styling)).T[:2])
    assert radii.max() == pytest.approx(np.sqrt(np.log(5)), rel=0.02)


def test_contours_on_many_vertices_are_closed_circles():
    styling = styler(surface(lambda x, y: np.minimum(np.hypot(x, y), 0.97), 257))
    styling.add_contours(0.05)
    lines = lines_of(styling)
    radii = np.hypot(*lines.positions.T[:2])
    assert np.ptp(radii[lines.topology.edges], axis=1).max() < 0.01  # no stray line joins two
    assert len(lines.topology.face_starts) == len(lines.positions)  # and none has a cap


def test_a_line_between_two_fading_sides_is_where_they_meet():
    styling = styler(surface(lambda x, y: x * np.exp(-16 * (x * x + y * y)), 100))
    styling.add_contours(1)
    assert abs(centres(lines_of(styling))[:, 0]).max() < 0.011


def test_a_lake_at_a_level_has_a_shore_however_it_is_rounded():
    for level in range(100, 1100, 10):
        lake = surface(lambda x, y, z=level: 0.37 * (z + np.maximum(9 * np.hypot(x, y) - 5, 0)) - 3)
        styling = styler(lake, z_scale=0.37, z_offset=-3)
        styling.add_contours(10)
        assert np.hypot(*centres(lines_of(styling)).T[:2]) == pytest.approx(5 / 9, abs=0.075)


def test_a_true_plain_at_a_level_is_outlined():
    styling = styler(surface(lambda x, y: np.maximum(0.5 - np.hypot(x, y), 0), 101))
    styling.add_contours(1)
    assert np.hypot(*centres(lines_of(styling)).T[:2]) == pytest.approx(0.5, abs=0.025)


def test_the_ends_of_viridis_are_its_published_colors():
    colors = tint(np.array([-5, 2, 4, 9.0]), "VIRIDIS", 2, 4)
    linear = colors[:, :3]
    srgb = 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    assert srgb == pytest.approx(np.repeat([[68, 1, 84], [253, 231, 37]], 2, axis=0), abs=1.5)


@pytest.mark.parametrize("name", COLORMAPS)
def test_colors_blend_between_the_stops(name):
    values = np.random.default_rng(0).random(100_000, np.float32)
    stops = np.array(COLORMAPS[name].stops)
    wanted = [np.interp(values, np.linspace(0, 1, len(stops)), part) for part in stops.T]
    assert abs(tint(values, name, 0, 1).T - wanted).max() < 0.003


def test_a_flat_surface_takes_the_middle_color():
    assert tint(np.ones(3), "BLUE_RED", 1, 1)[:, :3].min() > 0.8


def test_the_base_of_a_solid_takes_none_of_the_colormap():
    top = surface(lambda x, y: x)
    colors = []
    for mesh in top, solidify(top, -9):
        styling = styler(mesh)
        styling.use_colormap("VIRIDIS", (0, 0), reverse=False)
        colors.append(styling.finish(faces=True, white=False, smooth=True).attributes["Color"])
    assert (colors[1].values[: len(top.positions)] == colors[0].values).all()


@pytest.mark.parametrize(("span", "step"), [(20, 1), (21, 2), (0.7, 0.05), (1900, 100), (110, 10)])
def test_round_steps(span, step):
    assert round_step(span, 20) == step


def test_the_contours_of_a_bowl_are_closed_circles():
    styling = styler(surface(lambda x, y: np.minimum(x**2 + y**2, 0.9), side=81))
    styling.add_contours(0.25)
    lines = lines_of(styling)
    x, y, z = centres(lines).T
    assert set(np.round(z, 3).tolist()) == {0.25, 0.5, 0.75}
    assert x**2 + y**2 == pytest.approx(z, abs=0.002)
    rings = printed(lines).decompose()
    assert [ring.genus() for ring in rings] == [1, 1, 1]
    length = 2 * np.pi * np.sqrt([0.25, 0.5, 0.75]).sum()
    assert sum(ring.volume() for ring in rings) == pytest.approx(length * 2 * 0.003**2, rel=0.03)


@pytest.mark.parametrize("z_scale", [0.001, -0.001])
def test_contours_are_at_round_true_heights(z_scale):
    styling = styler(surface(lambda x, y: z_scale * (1234 + 800 * x) - 0.4321), z_scale, -0.4321)
    assert styling.add_contours(0) == 100
    heights = (centres(lines_of(styling))[:, 2] + 0.4321) / z_scale
    assert set(np.round(heights).tolist()) == set(range(500, 2001, 100))


def test_a_flat_surface_has_no_contours():
    assert styler(surface(lambda x, y: 0 * x)).add_contours(0) == 0


def test_too_many_contours_are_refused():
    with pytest.raises(GridformError, match=r"Use 0\.002 or more"):
        styler(surface(lambda x, y: x)).add_contours(1e-30)
    with pytest.raises(GridformError, match="larger contour interval"):
        styler(surface(lambda x, y: x), limit=5000).add_contours(0.01)


@pytest.mark.parametrize(("lines", "asked"), [("add_wires", 500), ("add_contours", 0.002)])
def test_too_many_lines_are_refused_before_they_take_memory(lines, asked):
    mesh = surface(lambda x, y: x * y, 501)
    styling = styler(mesh, limit=300_000)
    tracemalloc.start()
    try:
        with pytest.raises(GridformError, match="over the limit"):
            getattr(styling, lines)(asked)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 96 * len(mesh.positions)  # what a quad for each vertex would take


@pytest.mark.parametrize(
    ("side", "wires", "strips"), [(41, 8, 8), (50, 7, 7), (6, 32, 5), (2, 9, 1)]
)
def test_wires_are_evenly_spaced_and_include_the_border(side, wires, strips):
    styling = styler(surface(lambda x, y: 0 * x, side))
    styling.add_wires(wires)
    boxes = np.array([wire.bounding_box() for wire in printed(lines_of(styling)).decompose()])
    for axis in 0, 1:
        across = boxes[boxes[:, 3 + axis] - boxes[:, axis] < 0.1]
        places = np.sort(across[:, axis] + across[:, 3 + axis]) / 2
        assert places == pytest.approx(np.linspace(-1, 1, strips + 1), abs=0.003)
    assert len(boxes) == 2 * (strips + 1)


@pytest.mark.parametrize(("columns", "rows"), [(2, 2), (9, 30), (41, 17)])
@pytest.mark.parametrize("wires", [1, 7, 32])
def test_the_wires_of_a_lattice_are_those_of_the_same_faces_spelt_out(columns, rows, wires):
    heights = np.random.default_rng(0).random((rows, columns))
    mesh = relief(np.arange(columns), np.arange(rows), heights)
    lattice = mesh.topology
    spelt_out = MeshData(mesh.positions, Faces.uniform(lattice.quads, lattice.uvs))
    known, traced = (wire_curves(each, wires, Pen(1e-6, id)) for each in (mesh, spelt_out))

    def links(curves):
        ends = np.vstack([curves.uvs.real, curves.uvs.imag, curves.points])[:, links_of(curves)]
        middles = ends.mean(axis=1)
        return np.vstack([middles, np.ptp(ends, axis=1)])[:, np.lexsort(middles[:2].round(4))]

    for ours, theirs in zip(known, traced[:2], strict=True):
        np.testing.assert_allclose(links(ours), links(theirs), atol=1e-5)
        assert (ours.normals[2] > 0).all()
    assert not traced[2].following.size


def test_wires_follow_a_surface_that_moves_on_the_same_topology():
    for slope in (0, 1, -2):
        styling = styler(surface(lambda x, y, slope=slope: slope * x))
        styling.add_wires(4)
        x, _, z = centres(lines_of(styling)).T
        assert z == pytest.approx(slope * x, abs=1e-6)


def test_a_wire_runs_round_a_hole():
    styling = styler(surface(lambda x, y: np.where(np.maximum(abs(x), abs(y)) < 0.29, np.nan, 0)))
    styling.add_wires(1)
    (ring,) = (wire for wire in printed(lines_of(styling)).decompose() if wire.genus())
    assert ring.bounding_box() == pytest.approx((-0.3, -0.3, 0, 0.3, 0.3, 0), abs=0.005)


@pytest.mark.parametrize("seed", range(12))
def test_a_solid_with_every_line_is_still_printable(seed):
    random = np.random.default_rng(seed)
    heights = random.integers(0, 5, (9, 13)) / 8  # so contours run through many vertices
    heights[random.random(heights.shape) < 0.05 * (seed % 3)] = np.nan
    x, y = np.linspace(0, 3, 13), np.linspace(0, 2, 9)
    top = Mesher(heights).mesh(x, y, max_error=0.2).mesh if seed % 2 else relief(x, y, heights)
    styling = styler(solidify(top, -0.5))
    styling.add_contours(0.125)
    styling.add_wires(32)
    mesh = styling.finish(faces=True, white=True, smooth=True)
    assert printed(mesh).bounding_box()[2] == pytest.approx(-0.5, abs=1e-4)
    assert has_right_edges(mesh)
    assert len(mesh.topology.uvs) == len(mesh.topology.corner_verts)
    assert len(mesh.attributes["sharp_face"].values) == len(Shape.of(mesh).faces)


def test_lines_on_a_fine_mesh_have_no_more_points_than_their_width_can_show():
    styling = styler(surface(lambda x, y: 0 * x, side=600), width=0.02)
    styling.add_wires(1)
    assert len(centres(lines_of(styling))) <= 4 * (2 / 0.02 + 5)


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
    across, _ = wire_curves(surface(lambda x, y: 0.01 * y, 129), 1, Pen(0.003, id))
    assert len(np.unique(across.points[1].round(4))) == 129


@pytest.mark.parametrize("twist", [0.002, 0.01, 0.3])
def test_lines_stay_on_the_triangles_that_blender_draws(twist):
    x, radius = np.linspace(-1, 1, 12), 0.004
    mesh = relief(x, x, 0.4 * (x - x[:, None]) + twist * np.random.default_rng(0).random((12, 12)))
    triangles = mesh.topology.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    faces = mesh.positions[triangles].astype(float)
    pen = Pen(radius, id)
    contours = contour_curves(mesh, mesh.positions[:, 2], 0, 0.13, pen)
    for curves, limit in (contours, 1 / 2), *((each, 1 / 3) for each in wire_curves(mesh, 7, pen)):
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


@pytest.mark.parametrize("scale", [2.0**-40, 2.0**-7, 2.0**14, 2.0**60])
def test_lines_are_the_same_at_any_scale(scale):
    def lines(scale):
        mesh = surface(lambda x, y: np.sin(3 * x) * np.cos(2 * y) / 2)
        styling = styler(MeshData(mesh.positions * np.float32(scale), mesh.topology))
        styling.add_contours(0.11 * scale)
        styling.add_wires(7)
        return lines_of(styling).positions / scale

    gaps, _ = KDTree(lines(1)).query(lines(scale))
    assert np.quantile(gaps, 0.95) < 1e-5


def test_wires_far_from_the_origin_keep_their_thickness():
    x, y = np.linspace(300, 302, 129), np.linspace(-1, 1, 129)
    styling = styler(relief(x, y, x**2 - y[:, None] ** 2))
    styling.add_wires(8)
    rings = lines_of(styling).positions.reshape(-1, 4, 3)
    assert np.linalg.norm(rings[:, :2] - rings[:, 2:], axis=2).min() > 0.003  # half of 0.3% of 2


def test_a_spike_leaves_the_wires_beside_it_as_they_are():
    def lines(height):
        styling = styler(surface(lambda x, y: np.where((x == 0) & (y == 0), height, 0)))
        styling.add_wires(4)
        return lines_of(styling).positions

    spiked, flat = lines(1e30), lines(0)
    assert np.isfinite(spiked).all()
    assert KDTree(spiked).query(flat[np.hypot(*flat.T[:2]) > 0.2])[0].max() < 1e-5
