import numpy as np
import pytest
from gridform.core.printing.soundness import Flaw, flaw_of, welded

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


@pytest.mark.parametrize(
    ("gap", "flaw"), [(0, Flaw.TOUCHING), (1e-60, Flaw.TOUCHING), (1e-9, None)]
)
def test_two_tetrahedra_along_an_edge(gap, flaw):
    turned = POINTS * (-1, -1, 1) - (gap, 0, 0)  # with zeros that are negative
    assert find_flaw(np.vstack([POINTS, turned]), np.vstack([FACES, FACES + 4])) is flaw
