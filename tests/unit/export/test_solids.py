import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.mesh.mesh_data import Faces, MeshData
from gridform.core.printing import solids
from gridform.core.printing.shells import label_shells
from scipy.sparse import coo_matrix, csgraph


def cubes(*spans):
    """One mesh of the cubes from (a, a, a) to (b, b, b). One with a > b faces inwards."""
    points, triangles = solids.to_triangles(solids.box((0, 0, 0), (1, 1, 1)))
    every = [triangles + 8 * n for n in range(len(spans))]
    return np.vstack([a + (b - a) * points for a, b in spans]), np.vstack(every)


@pytest.mark.parametrize(
    ("spans", "volume"),
    [
        ([(0, 2), (1, 3)], 8 + 8 - 1),
        ([(0, 3), (1, 2)], 27),
        ([(0, 3), (2, 1)], 27 - 1),
        ([(0, 5), (4, 1), (2, 3)], 125 - 27 + 1),
        ([(2, 0)], 8),
        ([(0, 1), (4, 2)], 1 + 8),
    ],
)
def test_shells_are_joined_and_cavities_kept(spans, volume):
    assert solids.from_triangles(*cubes(*spans)).volume() == pytest.approx(volume)


def test_an_open_mesh_is_refused():
    points, triangles = cubes((0, 1))
    with pytest.raises(GridformError, match="closed solid"):
        solids.from_triangles(points, triangles[1:])


def test_a_prism_with_concave_ends_goes_there_and_back():
    outline = np.array([(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)])
    points = np.vstack([np.column_stack([outline, [z] * 6]) for z in (0, 2)])
    walls = [(n, (n + 1) % 6, (n + 1) % 6 + 6, n + 6) for n in range(6)]
    corners = np.concatenate([range(5, -1, -1), range(6, 12), *walls])
    solid = solids.from_mesh(MeshData(points, Faces(corners, np.array([0, 6, *range(12, 36, 4)]))))
    assert (solid.volume(), solid.surface_area()) == pytest.approx((6, 2 * 3 + 8 * 2))
    assert solids.from_mesh(solids.to_mesh(solid)).volume() == pytest.approx(6)


@pytest.mark.parametrize("count", [1, 40, 150, 900])
def test_shells_are_the_components_that_scipy_finds(count):
    triangles = np.random.default_rng(count).integers(600, size=(count, 3), dtype=np.int32)
    links = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    graph = coo_matrix((np.ones(3 * count), links), (600, 600))
    expected = csgraph.connected_components(graph, directed=False)[1][triangles[:, 0]]
    labels, found = label_shells(triangles, 600)
    assert found == len(set(expected)) == len(set(zip(labels, expected, strict=True)))
    assert set(labels) == set(range(found))
