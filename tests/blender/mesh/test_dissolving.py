"""Dissolve Flat keeps the shape and the colors, and a solid stays printable."""

from collections import Counter

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import read_stl
from support.geometry import Shape


def test_dissolving_keeps_the_stripes_of_a_flag():
    stripes = [(0, 0, 1, 1), (1, 1, 1, 1), (1, 0, 0, 1)]
    image = bpy.data.images.new("Flag", 6, 4)
    image.pixels = np.tile(np.repeat(stripes, 2, axis=0), (4, 1)).ravel()
    flag = api.add_voxel_text(
        image=image, remove_background=False, style="SHELL", dissolve_flat=True
    )
    colors = flag.data.color_attributes["Color"].data
    tops = sorted((f for f in flag.data.polygons if f.normal.z > 0.9), key=lambda f: f.center.x)
    found = [{colors[corner].color[:] for corner in face.loop_indices} for face in tops]
    assert found == [{stripe} for stripe in stripes]


def test_dissolving_graph_paper_keeps_the_area_of_each_color():
    def areas(mesh):
        found = Counter()
        for face in mesh.polygons:
            colors = {mesh.color_attributes["Color"].data[i].color[:] for i in face.loop_indices}
            found[frozenset(colors)] += face.area
        return found

    plain, light = (api.add_grid(dissolve_flat=flag).data for flag in (False, True))
    assert len(light.polygons) < len(plain.polygons) / 2
    assert areas(light) == pytest.approx(areas(plain), rel=1e-4)


def test_merge_and_dissolve():
    sheet = api.add_grid(style="QUADS", cells=(90, 70), dissolve_flat=True).data
    assert (len(sheet.vertices), len(sheet.polygons)) == (4, 1)
    plain, light = (
        Shape.of(api.add_voxel_text(style="SHELL", dissolve_flat=flag).data)
        for flag in (False, True)
    )
    assert len(light.faces) < len(plain.faces) / 4
    assert light.is_closed_manifold()
    assert light.volume() == pytest.approx(plain.volume(), rel=1e-4)
    corners_joined = api.add_grid(style="LINES", cells=(1, 1), merge_distance=0.01)
    assert len(corners_joined.data.vertices) == 4


def test_a_long_plate_keeps_its_shape_in_few_faces():
    settings = {"text": "Pack my box " * 4, "style": "SHELL", "plate": "RAISED"}
    plain, light = (
        Shape.of(api.add_voxel_text(**settings, dissolve_flat=flag).data) for flag in (False, True)
    )
    assert len(light.faces) < len(plain.faces) / 20
    assert light.is_closed_manifold()
    assert light.volume() == pytest.approx(plain.volume(), rel=1e-4)


def test_twisted_quads_with_one_normal_are_not_joined(tmp_path):
    np.savetxt(path := tmp_path / "checks.csv", np.indices((6, 6)).sum(axis=0) % 2, delimiter=",")
    mesh = api.add_terrain(filepath=path, table="MATRIX", dissolve_flat=True).data
    assert (len(mesh.vertices), len(mesh.polygons)) == (36, 25)


@pytest.mark.parametrize("exaggeration", [0.003, 0.01, 0.03, 1])
@pytest.mark.parametrize("triangulate", [False, True])
def test_a_dissolved_solid_is_manifold_as_triangles(exaggeration, triangulate, tmp_path):
    steps = np.random.default_rng(5).normal(size=(60, 60))
    np.savetxt(path := tmp_path / "plain.csv", steps.cumsum(0).cumsum(1) // 4, delimiter=",")
    finishing = {"dissolve_flat": True, "triangulate": triangulate}
    obj = api.add_terrain(filepath=path, solid=True, exaggeration=exaggeration, **finishing)
    api.export_for_print(obj, tmp_path / "plain.stl", width_mm=100)
    corners = read_stl(tmp_path / "plain.stl")[1].tolist()
    sides = Counter((*each[n - 1], *each[n]) for each in corners for n in range(3))
    assert {(count, sides[side[3:] + side[:3]]) for side, count in sides.items()} == {(1, 1)}
