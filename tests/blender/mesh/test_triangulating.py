"""Triangulate keeps the shape that Blender draws, and the finishing options keep every layer."""

import numpy as np
import pytest
from bl_ext.user_default.gridform import api


def triangles(mesh):
    return {frozenset(triangle.vertices) for triangle in mesh.loop_triangles}


def test_quads_are_split_as_blender_draws_them(tmp_path):
    np.savetxt(path := tmp_path / "rough.csv", np.random.default_rng(0).random((9, 12)))
    plain, split = (
        api.add_terrain(filepath=path, table="MATRIX", exaggeration=5, triangulate=flag).data
        for flag in (False, True)
    )
    assert len(split.polygons) == 2 * 8 * 11
    assert triangles(split) == triangles(plain)


@pytest.mark.parametrize("merge_distance", [0, 1e-5])
@pytest.mark.parametrize("option", ["triangulate", "dissolve_flat"])
def test_normals_and_layers_are_kept(option, merge_distance):
    def normals(mesh):
        places = (mesh.vertices[corner.vertex_index].co[:] for corner in mesh.loops)
        return dict(zip(places, (each.vector[:] for each in mesh.corner_normals), strict=True))

    plain = api.add_bezier(samples=5).data
    finished = api.add_bezier(samples=5, merge_distance=merge_distance, **{option: True})
    assert {"patch_index", "UVMap"} <= set(finished.data.attributes.keys())
    assert not api.is_edited(finished)
    wanted, found = normals(plain), normals(finished.data)
    assert np.array([*found.values()]) == pytest.approx(
        np.array([*map(wanted.get, found)]), abs=0.02
    )


def test_two_straight_runs_between_the_same_vertices_are_not_one_edge_twice():
    mesh = api.add_bezier(shape="RING", scale=1e6, samples=3, dissolve_flat=True).data
    assert len(mesh.polygons) < 64
    assert len({frozenset(edge.vertices) for edge in mesh.edges}) == len(mesh.edges)
