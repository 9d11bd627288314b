"""Height fields: their rims, limits, poles and jumps."""

import math

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.formula.dialects import HEIGHT
from gridform.core.formula.parser import parse
from gridform.core.mesh.solid import solidify
from gridform.core.plots import graph
from support.geometry import Shape
from support.graphs import euler, height_field, rim


@pytest.mark.parametrize(("side", "count"), [(1, 33), (1, 32), (1.3, 40), (1, 11), (1, 129)])
def test_a_hemisphere_has_a_round_rim(side, count):
    mesh = height_field("sqrt(1-x^2-y^2)", (-side, side), count)
    x, y, z = rim(mesh).T
    if count != 32:  # there the circle leaves the lattice between two samples
        assert np.hypot(x, y) == pytest.approx(1, abs=1e-5)
        assert z.max() < 3e-3
    shape = Shape.of(mesh)
    assert euler(shape) == 1
    assert shape.face_normals()[:, 2].min() > 0
    assert shape.face_normals()[:, 2].sum() == pytest.approx(math.pi, rel=3 / count**2)
    assert np.linalg.norm(shape.points, axis=1) == pytest.approx(1, abs=1e-6)
    corners = mesh.positions[mesh.topology.corner_verts, :2]
    assert mesh.topology.uvs == pytest.approx((corners / side + 1) / 2, abs=1e-6)


def test_a_fixed_rim_keeps_its_key_and_a_moving_one_does_not():
    def keys(text):
        return {height_field(text, t=t).topology.key for t in (0, 1e-3, 0.5, 7)}

    assert len(keys("sin(9r - t) if r < 0.9")) == 1
    assert len(keys("sqrt(0.5 + t/10 - r^2)")) == 4


@pytest.mark.parametrize("count", [5, 33, 513])
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("sin(r)/r", 1),
        ("sin(20r)/r", 20),
        ("(1 - cos(r))/r^2", 0.5),
        ("r ln(r)", 0),
        ("x^2 y/r^2", 0),
        ("sin(x)/x", 1),
        ("sin(3xy)/(xy)", 3),
        ("x/x", 1),
        ("(1 - cos(x))/x^2", 0.5),
        ("(exp(x) - 1 - x)/x^2", 0.5),
        ("x^3 y/(x^4 + y^2)", 0),
        ("(1 - cos(x - y))/(x - y)^2", 0.5),
    ],
)
def test_a_limit_is_filled_in(text, limit, count):
    z = (
        graph(parse(HEIGHT, text), (-1, 1), (-1, 1), (count, count))
        .surface({})
        .mesh.positions[:, 2]
    )
    assert len(z) == count**2
    assert z[len(z) // 2] == pytest.approx(limit, abs=1e-5 * float(np.ptp(z)))


@pytest.mark.parametrize(
    "text",
    [
        "1/r^2",
        "ln(r)",
        "(x^2 - y^2)/r^2",
        "xy/r^2",
        "sin(1/r)",
        "sin(4theta) r/r",
        "x/abs(x)",
        "(1 - cos(x))/x^3",
        "x^2 y/(x^4 + y^2)",
        "x y^3/(x^2 + y^6)",
        "x^4 y^4/(x^2 + y^4)^3",
        "x^2 (y - x)/(x^4 + (y - x)^2)",
    ],
)
def test_a_pole_or_a_jump_is_a_hole(text):
    points = height_field(text).positions
    assert np.hypot(*points[:, :2].T).min() > 0.005
    assert np.abs(points[:, 2]).max() < 1000


@pytest.mark.parametrize("z_range", [None, (-3, 3), (-1e4, 1e4)])
@pytest.mark.parametrize("count", [12, 33, 64])
@pytest.mark.parametrize(
    ("text", "branch"),
    [
        ("tan(xy)*sin(x)", lambda x, y: np.round(x * y / np.pi)),
        ("1/(y-x^2)", lambda x, y: y > x**2),
        ("1/(x - 0.3)^2", lambda x, y: x > 0.3),
        ("(x + y - 0.1)^-1", lambda x, y: x + y > 0.1),
        ("y/3 + 0.01/(x - 0.3)", lambda x, y: x > 0.3),
        ("1/((x - 0.3)(y + 0.2))", lambda x, y: 2 * (x > 0.3) + (y > -0.2)),
        ("csc(r + 1)", lambda x, y: np.hypot(x, y) + 1 > np.pi),
    ],
)
def test_no_face_bridges_a_pole(text, branch, count, z_range):
    mesh = height_field(text, (-2.5, 2.5), count, z_range)
    shape = Shape.of(mesh)
    branches = branch(*shape.points[:, :2].astype(float).T)
    assert all(len(set(branches[list(face)])) == 1 for face in shape.faces)
    assert shape.face_normals()[:, 2].min() > 0
    assert Shape.of(solidify(mesh, -2e4)).welded().is_closed_manifold()


@pytest.mark.parametrize("count", [128, 129])
@pytest.mark.parametrize(
    "text", ["1/r^2", "1/(y-x^2)", "tan(3x)", "1e3 - 1/hypot(x - 0.3, y)", "1/sqrt(1 - r^2)"]
)
def test_a_pole_is_cut_short_with_a_level_rim(text, count):
    mesh = height_field(text, count=count)
    z = mesh.positions[:, 2]
    inner = np.array([height for x, y, height in rim(mesh) if max(abs(x), abs(y)) < 0.99])
    assert np.ptp(z) < 50
    assert np.minimum(inner - z.min(), z.max() - inner).max() < 0.01
    assert len(z) > 0.7 * count**2


@pytest.mark.parametrize(
    "text",
    [
        "1/(r^2 + 0.001)",
        "exp(20x)/(2 + y)",
        "sin(40x)/x",
        "(exp(x) - 1 - x)/x^2",
        "1/tan(x + 1.5)",
        "atan(1/(x - 0.3))",
        "1/(x - 0.3) if x > 0.5 else 0",
        "1/(x - 1.05)",
    ],
)
def test_what_is_steep_but_no_pole_stays_whole(text):
    assert Shape.of(height_field(text, count=64)).face_normals()[:, 2].sum() == pytest.approx(4)


@pytest.mark.parametrize("terms", [40, 200])
def test_too_many_poles_are_refused_in_every_frame(terms):
    formula = parse(HEIGHT, "+".join(f"tan({k}r)" for k in range(1, terms)) + " + tan(r + t)")
    for t in (0, 1):
        with pytest.raises(GridformError, match="too many poles"):
            graph(formula, (-1, 1), (-1, 1), (129, 129)).surface({"t": t})


def test_divisors_that_keep_their_sign_do_not_count_as_poles():
    text = "+".join(f"1/(2+sin({k}x+y))" for k in range(100))
    x, y, z = height_field(text, count=129).positions.astype(float).T
    assert z == pytest.approx(sum(1 / (2 + np.sin(k * x + y)) for k in range(100)))


def test_poles_that_face_both_ways_leave_no_face_without_area():
    formula = parse(HEIGHT, "tan((0.4 if x < 2.3y else 3x)/theta^(x - 0.3))")
    mesh = graph(formula, (-3, 3), (-3, 3), (5, 17)).surface({}).mesh
    assert Shape.of(mesh).face_normals()[:, 2].min() > 0


@pytest.mark.parametrize("count", [32, 33])
@pytest.mark.parametrize(
    ("text", "function", "wall_area"),
    [
        ("floor(2x)", lambda x, y: np.floor(2 * x), 6),
        ("sign(x - y)", lambda x, y: np.sign(x - y), 4 * math.sqrt(2)),
        ("theta", lambda x, y: np.arctan2(y, x), math.tau),
        ("2 if r < 0.7 else 0", lambda x, y: 2 * (np.hypot(x, y) < 0.7), 1.4 * math.tau),
        ("mod(x + 0.1, 0.7)", lambda x, y: (x + 0.1) % 0.7, 3 * 1.4),
        ("fract(y + 0.1) + x", lambda x, y: (y + 0.1) % 1 + x, 4),
        ("abs(y - 0.3)/(y - 0.3)", lambda x, y: np.sign(y - 0.3), 4),
        ("(y > 0.2) cos(t) if x < 0.5", lambda x, y: (y > 0.2) * math.cos(1), 1.5 * math.cos(1)),
    ],
)
def test_a_jump_is_an_upright_flat_shaded_wall(text, function, wall_area, count):
    mesh = height_field(text, count=count, t=1)
    shape, is_wall = Shape.of(mesh), mesh.attributes["sharp_face"].values
    x, y, z = shape.points.T
    assert z == pytest.approx(function(x, y), abs=1e-6)
    normals = shape.face_normals()
    assert np.linalg.norm(normals[is_wall], axis=1).sum() == pytest.approx(wall_area, rel=0.05)
    assert normals[is_wall, 2].sum() < 0.01
    assert normals[:, 2].min() > 0
    assert euler(shape) == 1


@pytest.mark.parametrize("count", [65, 261])
def test_the_steps_of_a_solid_have_their_true_volume(count):
    solid = Shape.of(solidify(height_field("floor(3r) if r < 0.9", count=count), -1))
    assert solid.welded().is_closed_manifold()
    assert solid.volume() == pytest.approx(math.pi * (3 * 0.81 - 5 / 9), rel=2e-3)


@pytest.mark.parametrize(
    "text",
    [
        "cos(3theta) r",
        "x if x > 0.1 else 0.1",
        "sign(x - 0.1) abs(x - 0.1)^0.3",
        "abs(fract(2x + y) - 0.5)",
        "floor(3r + t)",
        "fract(1e4 sin(100x + 77y))",
    ],
)
def test_no_wall_stands_where_there_is_no_still_jump_to_follow(text):
    assert len(height_field(text, count=65, t=1).positions) == 65**2


def test_walls_stay_through_a_frame_in_which_they_have_no_height():
    plot = graph(parse(HEIGHT, "floor(3r) sin(t)"), (-1, 1), (-1, 1), (9, 9))
    first, second = (plot.surface({"t": t}, times=(0, 10)) for t in (0, 1))
    assert first.walls
    assert first.mesh.topology.key == second.mesh.topology.key


def test_a_limit_on_the_border_is_filled_from_inside():
    points = height_field("x ln(x)", side=(0, 1)).positions
    assert len(points) == 33**2
    assert points[0, 2] == pytest.approx(0, abs=1e-5)


def test_a_z_range_cuts_at_its_height():
    mesh = height_field("1/(x^2+y^2)", z_range=(0, 4))
    inner = np.array([point for point in rim(mesh) if np.abs(point[:2]).max() < 1])
    assert np.hypot(*inner[:, :2].T) == pytest.approx(0.5, abs=1e-6)
    assert mesh.positions[:, 2].max() <= 4


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(1 - r^2)",
        "sqrt(xy)",
        "sqrt(sin(9x)sin(9y))",
        "1/(x - y)",
        "sin(5cot(cot(15r)))",
        "xy/r^2",
        "1 if x < 0 or y < 0",
        "sqrt(sin(1e4 x y^2 + x))",
        "floor(4x) + floor(3.3y) + sign(x + y)",
        "sign(y) if sign(x) < 0.4",
        "mod(fract(x) y^y, sign(x) if x < cbrt(x) else 0.4 + x)",
        "floor(2x + y)/(y - 0.3)",
    ],
)
def test_holes_leave_a_surface_that_can_be_made_solid(text):
    mesh = height_field(text)
    assert Shape.of(mesh).face_normals()[:, 2].min() > 0
    solid = Shape.of(solidify(mesh, -100))
    assert solid.is_closed_manifold()
    assert solid.welded().is_closed_manifold()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("sqrt(-1 - r)", {}, "no value at any vertex"),
        ("9^9^9^9", {}, "no value at any vertex"),
        ("1 if x == 0", {}, "too few points"),
        ("x", {"z_range": (5, 6)}, "z range"),
        ("sqrt(1 - r^2)", {"count": 2}, "more vertices"),
        ("1/(2.001 - r^2) + 1/(x^2 - 1.00001)^2 + 1/(y - 0.1)^2", {"count": 2}, "near a pole"),
        ("x", {"side": (1, 1)}, "too narrow"),
        ("x", {"side": (1e8, 1e8 + 16)}, "too narrow"),
    ],
)
def test_no_surface_is_an_error(text, options, message):
    with pytest.raises(GridformError, match=message):
        height_field(text, **options)


@pytest.mark.parametrize("count", [9, 33, 200])
@pytest.mark.parametrize(
    "text", ["sin(7x + t) cos(5y)", "abs(x - 0.13) - y^3 + t/9", "cbrt(x y + t/9) if r < 0.9"]
)
def test_a_cut_at_two_heights_is_on_them_whatever_was_cut_before(text, count):
    def plot(owner):
        return graph(parse(HEIGHT, text), (-1, 1), (-1, 1), (count, count), owner)

    for t, top in (0, 0.4), (0, 0.41), (0.01, 0.41), (2, 0.3):
        mesh, fresh = (plot(o).surface({"t": t}, (-0.35, top)).mesh for o in ("kept", (t, top)))
        assert np.allclose(mesh.positions, fresh.positions, atol=1e-5)
        x, y, z = mesh.positions.T
        is_new = ~(np.isin(x, plot("kept").domain.u) & np.isin(y, plot("kept").domain.v))
        is_level = np.minimum(abs(z + 0.35), abs(z - top)) < 1e-5
        assert is_new.any()
        assert (is_level | (abs(np.hypot(x, y) - 0.9) < 1e-6))[is_new].all()


def test_a_cut_that_is_dragged_follows_the_formula_at_each_step():
    plot = graph(parse(HEIGHT, "a sin(r)/r"), (-4, 4), (-4, 4), (41, 41))
    for a, top in (1, 0.5), (1, 2), (1, 0.9), (3, 0.9), (3, 4):
        x, y, z = plot.surface({"a": a}, (-5, top)).mesh.positions.T
        assert z.max() == pytest.approx(min(a, top), abs=1e-5)
        np.testing.assert_allclose(z, a * np.sinc(np.hypot(x, y) / np.pi), atol=1e-5)


@pytest.mark.parametrize(
    ("formula", "z_range", "heights"),
    [
        ("sin(4x + t)", (-0.5, 0.25), (-0.5, 0.25)),
        ("sin(4x + t)", (-3, 0.25), (-1, 0.25)),
        ("sin(4x + t)", (-1.005, 1.005), (-1, 1)),
        ("sin(4x + t) if y < 0 else 5", (-2, 2), (-1, 1)),
    ],
)
def test_heights_over_time_reach_a_cut_only_where_the_surface_does(formula, z_range, heights):
    plot = graph(parse(HEIGHT, formula), (-1, 1), (-1, 1), (41, 41))
    assert plot.heights_over((0, 7), {}, z_range) == pytest.approx(heights, abs=1e-3)
