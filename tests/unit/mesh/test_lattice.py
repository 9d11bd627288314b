import numpy as np
import pytest
from gridform.core import cache
from gridform.core.arrays import gather, last_places
from gridform.core.checksum import checksum
from gridform.core.mesh.lattice import Lattice, lattice_positions

SHAPES = [(2, 2), (2, 7), (7, 2), (5, 4), (33, 18), (65, 3), (150, 4)]


@pytest.mark.parametrize(("columns", "rows"), SHAPES)
def test_lattice_matches_nested_loops(columns, rows):
    cells = [(i, j) for j in range(rows - 1) for i in range(columns - 1)]
    corners = [(i + a, j + b) for i, j in cells for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
    lattice = Lattice(columns, rows)
    assert lattice.corner_verts.tolist() == [j * columns + i for i, j in corners]
    assert lattice.face_starts.tolist() == list(range(0, len(corners), 4))
    np.testing.assert_allclose(lattice.uvs, np.divide(corners, (columns - 1, rows - 1)), atol=1e-7)


@pytest.mark.parametrize(("columns", "rows"), SHAPES)
def test_each_corner_names_the_edge_to_the_next(columns, rows):
    lattice = Lattice(columns, rows)
    sides = np.stack([lattice.quads, np.roll(lattice.quads, -1, axis=1)], axis=-1).reshape(-1, 2)
    assert np.array_equal(np.sort(lattice.edges[lattice.corner_edges]), np.sort(sides))
    assert len(lattice.edges) == len(np.unique(np.sort(sides), axis=0))


def test_positions_run_row_by_row():
    points = lattice_positions(np.array([1.0, 2.0]), np.array([[3.0], [4.0]]), 5)
    assert points.tolist() == [[1, 3, 5], [2, 3, 5], [1, 4, 5], [2, 4, 5]]


def test_checksum_sees_nudges_swaps_and_mirroring():
    axis = np.linspace(-1, 1, 257)
    points = lattice_positions(axis, axis[:, None], 0)
    nudged, swapped = points.copy(), points.copy()
    nudged[40_000, 2] = 1e-30
    swapped[[5, 900]] = swapped[[900, 5]]
    variants = [points, nudged, swapped, points * np.float32([-1, 1, 1]), points[::-1]]
    assert len({checksum(variant) for variant in variants}) == len(variants)
    assert checksum(points.copy()) == checksum(points)
    assert checksum(np.zeros(100_000, bool)) == 0


def test_cache_drops_the_least_recently_used_when_over_budget(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET_BYTES", 4000)
    monkeypatch.setattr(cache, "_ALWAYS_KEPT", 1)
    cache.clear()
    computed = []
    for key in "abcdaeab":
        cache.remember(key, lambda key=key: computed.append(key) or np.zeros(1000, np.uint8))
    cache.clear()
    assert "".join(computed) == "abcdeb"


def test_gather_and_last_places_match_plain_indexing():
    random = np.random.default_rng(0)
    values, indices = random.random((50_000, 3)), random.integers(0, 49_000, (40_000, 3), np.int32)
    assert np.array_equal(gather(values, indices), values[indices])
    last = {index: place for place, index in enumerate(indices.ravel().tolist())}
    assert last_places(indices.ravel(), 50_000).tolist() == [last.get(i, -1) for i in range(50_000)]


def test_cache_keeps_all_that_each_frame_uses(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET_BYTES", 4000)
    cache.clear()
    computed = []
    for _ in range(3):
        with cache.frame():
            for key in range(300):
                cache.remember(key, lambda key=key: computed.append(key) or np.zeros(1000))
    cache.clear()
    assert computed == list(range(300))
