import numpy as np
import pytest
import trimesh
from gridform.core.printing.soundness import Flaw, flaw_of, pairs_sides, welded

POINTS = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], float)
FACES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])


def find_flaw(points, triangles):
    return flaw_of(welded(points, triangles))


@pytest.mark.parametrize(
    ("faces", "flaw"),
    [
        (FACES, None),
        (FACES[:, ::-1], None),
        (FACES[1:], Flaw.OPEN),
        (FACES[2:], Flaw.OPEN),
        ([*FACES[1:], (0, 1, 2)], Flaw.FLIPPED),
        ([*FACES, (0, 0, 1)], Flaw.TOUCHING),
    ],
)
def test_a_tetrahedron_joined_or_in_loose_triangles(faces, flaw):
    faces = np.array(faces)
    assert find_flaw(POINTS, faces) is flaw
    assert find_flaw(POINTS[faces.ravel()], np.arange(faces.size).reshape(-1, 3)) is flaw
    sides = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2)).reshape(-1, 2)
    edges, numbers = np.unique(sides, axis=0, return_inverse=True)
    assert pairs_sides(faces, numbers.ravel(), len(edges)) is (flaw is None)


@pytest.mark.parametrize(
    ("gap", "flaw"), [(0, Flaw.TOUCHING), (1e-60, Flaw.TOUCHING), (1e-9, None)]
)
def test_two_tetrahedra_along_an_edge(gap, flaw):
    turned = POINTS * (-1, -1, 1) - (gap, 0, 0)  # with zeros that are negative
    assert find_flaw(np.vstack([POINTS, turned]), np.vstack([FACES, FACES + 4])) is flaw


@pytest.mark.parametrize("extent", [(1, 1, 1), (1e-20, 1e20, 0), (0, 0, 1), (0, 0, 0)])
@pytest.mark.parametrize("count", [3, 90_000])
def test_points_are_welded_if_and_only_if_they_are_equal(count, extent):
    points = np.random.default_rng(0).integers(-30, 30, (count, 3)) * np.array(extent, float)
    indices = welded(points, np.arange(count).reshape(-1, 3)).ravel()
    assert np.array_equal(points[indices], points)
    assert len(np.unique(indices)) == len(np.unique(points + 0.0, axis=0))


@pytest.mark.parametrize("copied", [[], [0], [-1], [32_767, 32_768], range(0, 60_000, 17)])
@pytest.mark.parametrize("place", [100, 32_768, 59_000, 60_000])
def test_points_in_rows_are_welded_to_their_copies(place, copied):
    random = np.random.default_rng(0)
    y, x = np.mgrid[-100:100, -150:150].reshape(2, -1)
    grid = np.column_stack([x, y, random.random(len(x))])
    copies = grid[list(copied)]
    added = np.vstack([copies, copies - (0, 0, 2), copies[::2] - (0, 0, 2), copies + 500])
    points = np.insert(grid, [place] * len(added), added, axis=0)
    indices = welded(points, np.arange(len(points)).repeat(3).reshape(-1, 3))[:, 0]
    assert np.array_equal(points[indices], points)
    assert len(np.unique(indices)) == len(grid) + 2 * len(copies)


@pytest.mark.parametrize("missing", [1, 2, 100])
def test_any_hole_in_a_large_ball_is_found(missing):
    faces = np.random.default_rng(missing).permutation(trimesh.creation.icosphere(6).faces)
    assert flaw_of(faces) is None
    assert flaw_of(faces[missing:]) is Flaw.OPEN


@pytest.mark.parametrize("missing", [1, 2])
def test_a_hole_is_found_where_handles_make_up_the_number_of_triangles(missing):
    faces = np.array(trimesh.creation.torus(2, 1, 160, 120).faces)
    assert flaw_of(faces) is None
    assert flaw_of(faces[:-missing]) is Flaw.OPEN
    faces[-missing:] = faces[-missing:, ::-1]
    assert flaw_of(faces) is Flaw.FLIPPED
