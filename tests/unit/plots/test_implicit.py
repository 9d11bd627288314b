"""Implicit surfaces, against shapes whose measures are known."""

import math

import numpy as np
import pytest
from gridform.core.errors import GridformError, NothingToDraw
from gridform.core.formula.dialects import IMPLICIT
from gridform.core.formula.parser import parse
from gridform.core.plots import Box, level_set, thickened
from support.geometry import Shape

GYROID = "sin(3x)cos(3y) + sin(3y)cos(3z) + sin(3z)cos(3x) = 0"
CELL = 4 / 32


def mesh_of(text, *, solid=False, thickness=0, count=33):
    formula = parse(IMPLICIT, text)
    program = thickened(formula.program, thickness) if thickness else formula.program
    box, is_closed = Box.of([(-2, 2)] * 3, [count] * 3), solid or formula.is_inequality
    return level_set(program, {"seed": 0}, box, lambda _: None, is_closed=is_closed)


@pytest.mark.parametrize("text", ["x^2 + y^2 + z^2 = 1", "rho = 1", "1/rho^2 > 1", "r^2 < 1 - z^2"])
def test_a_sphere_is_closed_and_true(text):
    mesh = mesh_of(text)
    shape = Shape.of(mesh)
    assert shape.welded().is_closed_manifold()
    assert shape.volume() == pytest.approx(4 / 3 * math.pi, rel=0.02)
    assert np.linalg.norm(shape.points, axis=1) == pytest.approx(1, abs=CELL / 100)
    assert mesh.normals.values == pytest.approx(shape.points, abs=0.01)


@pytest.mark.parametrize(
    ("text", "volume"),
    [
        ("max(abs(x), abs(y), abs(z)) = 1", 8),
        ("max(abs(x), abs(y), abs(z)) = 0.93", 1.86**3),
        ("abs(x) + abs(y) + abs(z) = 1.5", 4.5),
        ("x^2 + z^2 < 1 and y^2 + z^2 < 1", 16 / 3),
        ("x^2 + y^2 <= 2, 0 <= z <= 1", 2 * math.pi),
        ("z < 0.5", 40),
        ("x < 9", 64),
    ],
)
def test_edges_are_sharp(text, volume):
    shape = Shape.of(mesh_of(text))
    assert shape.welded().is_closed_manifold()
    assert shape.volume() == pytest.approx(volume, rel=0.006)


def test_a_decimal_comma_joins_no_conditions():
    with pytest.raises(GridformError, match="Decimals take a point"):
        mesh_of("0 < x + 0,5 < 1")


def test_a_cube_reaches_its_corners_and_is_shaded_flat():
    mesh = mesh_of("max(abs(x), abs(y), abs(z)) = 1")
    assert np.abs(mesh.positions).min(axis=1).max() == pytest.approx(1, abs=CELL / 100)
    assert np.abs(mesh.normals.values).max(axis=1) == pytest.approx(1)


def test_an_open_surface_ends_on_the_walls():
    shape = Shape.of(mesh_of(GYROID))
    assert shape.is_wound_consistently()
    assert set(np.abs(shape.points[np.ravel(shape.open_edges())]).max(axis=1)) == {2}


def test_a_solid_gyroid_fills_half_of_its_box():
    shape = Shape.of(mesh_of(GYROID, solid=True))
    assert shape.welded().is_closed_manifold()
    assert shape.volume() == pytest.approx(32, rel=0.005)


def test_a_wall_is_as_thick_as_asked():
    radii = np.linalg.norm(mesh_of("rho^2 = 1", solid=True, thickness=0.3).positions, axis=1)
    assert np.ptp(radii) == pytest.approx(0.3, abs=0.002)
    assert Shape.of(mesh_of(GYROID, solid=True, thickness=0.2)).welded().is_closed_manifold()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("z = 1/x", lambda x, y, z: x * z - 1),
        ("z = tan(2x)", lambda x, y, z: z * np.cos(2 * x) - np.sin(2 * x)),
        ("z = theta/2", lambda x, y, z: x * np.sin(2 * z) - y * np.cos(2 * z)),
        ("z = sqrt(1 - x^2 - y^2)", lambda x, y, z: x * x + y * y + z * z - 1),
    ],
)
def test_no_sheet_stands_at_a_pole_a_jump_or_a_rim(text, error):
    shape = Shape.of(mesh_of(text))
    assert np.abs(error(*shape.points.T)).max() < 0.005
    assert shape.is_wound_consistently()
    assert not shape.loose_vertex_count()


def test_noise_finer_than_the_samples_is_still_manifold():
    assert Shape.of(mesh_of("noise(9x, 9y, 9z) < 0", count=16)).is_closed_manifold()


@pytest.mark.parametrize("text", ["rho = 9", "1/x = 0"])
def test_nothing_in_the_box(text):
    with pytest.raises(NothingToDraw):
        mesh_of(text)


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("text", [GYROID, "z = 0", "sin(40xy + 31z) + cos(53yz + x) = 0"])
def test_the_edges_are_the_sides_of_the_faces_once_each(text, solid):
    faces = mesh_of(text, solid=solid, count=17).topology
    quads = faces.corner_verts.reshape(-1, 4)
    sides = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=2).reshape(-1, 2))
    np.testing.assert_array_equal(np.sort(faces.edges[faces.corner_edges]), sides)
    assert len(faces.edges) == len(np.unique(sides, axis=0))
