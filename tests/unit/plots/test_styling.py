"""The mesh that a Styler makes of a surface and its lines."""

import dataclasses
import tracemalloc

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.limits import check_vertex_count
from gridform.core.mesh.lattice import Lattice
from gridform.core.mesh.mesh_data import Attribute, MeshData
from gridform.core.mesh.solid import solidify
from gridform.core.round_numbers import round_step
from gridform.core.style.styling import Styler
from gridform.core.terrain.adaptive import Mesher
from gridform.core.terrain.relief import relief
from scipy.spatial import KDTree
from support.geometry import Shape
from support.graphs import surface
from support.printing import has_right_edges, printed


def styler(mesh, z_scale=1.0, z_offset=0.0, width=0.003, limit=10**7):
    return Styler(
        mesh, None, z_scale, z_offset, width, lambda n, why: check_vertex_count(n, limit, why)
    )


def lines_of(styling):
    return styling.finish(faces=False, white=False, smooth=True)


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


@pytest.mark.parametrize("stretch", [(), (1, 2, 30)])
@pytest.mark.parametrize("on_the_floor", [False, True])
def test_lines_on_a_surface_with_its_own_normals_are_shaded_round(stretch, on_the_floor):
    mesh, scales = surface(lambda x, y: 0.03 * (x * x + y * y), 65), np.array(stretch or 1)
    count = len(mesh.positions)
    upwards = Attribute("POINT", np.tile(np.float32([0, 0, 1]), (count, 1)))
    styling = styler(dataclasses.replace(mesh, normals=upwards))
    styling.stretch = stretch
    styling.add_contours(0.01)
    if on_the_floor:
        styling.project_lines(0.01)
    styling.add_wires(4)
    whole = styling.finish(faces=True, white=False, smooth=True)
    normals = whole.normals.values
    assert np.array_equal(normals[:count], upwards.values)
    assert np.allclose(np.linalg.norm(normals, axis=1), 1, atol=1e-5)

    rings = (whole.positions[count:] * scales).reshape(-1, 4, 3)
    radial, shown = (rings - rings.mean(axis=1)[:, None]).reshape(-1, 3), normals[count:] / scales
    lengths = np.linalg.norm(radial, axis=1) * np.linalg.norm(shown, axis=1)
    assert ((radial * shown).sum(axis=1) / lengths).min() > 0.9999


def test_of_contours_that_coincide_on_the_floor_the_higher_is_on_top():
    angles, heights = np.meshgrid(np.linspace(0, 6, 40), np.linspace(-0.95, 0.95, 20))
    cylinder = np.column_stack([np.cos(angles.ravel()), np.sin(angles.ravel()), heights.ravel()])
    styling = styler(MeshData(cylinder.astype(np.float32), Lattice(40, 20)))
    styling.use_colormap("VIRIDIS", (0, 0), reverse=False)
    styling.add_contours(0.25)
    styling.project_lines(1)
    lines = lines_of(styling)
    z, green = centres(lines)[:, 2], lines.attributes["Color"].values[::4, 1]
    z, green = z[z < -1], green[z < -1]
    assert z == pytest.approx(-1.95, abs=0.006)  # the width of a line
    tops = [z[green == shade].mean() for shade in np.unique(green)]  # viridis gets ever greener
    assert len(tops) == 7
    assert np.diff(tops).min() > 1e-4
