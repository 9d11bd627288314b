import math
from collections import Counter

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import read_stl
from support.geometry import Shape
from support.samples import write_hill

pytestmark = pytest.mark.filterwarnings("ignore:It is too large")  # as a default cube is

UNITS = [("METRIC", 1), ("METRIC", 0.001), ("IMPERIAL", 0.3048)]


def read_back(path):
    """The size of a closed solid that stands centred on the bed, facing outward."""
    normals, corners = read_stl(path)
    points = corners.reshape(-1, 3)
    shape = Shape(points, np.arange(len(points)).reshape(-1, 3).tolist()).welded()
    assert shape.is_closed_manifold()
    assert shape.volume() > 0
    assert ((normals * shape.face_normals()).sum(axis=1) >= 0).all()
    low, high = points.min(axis=0), points.max(axis=0)
    assert low[2] == 0
    assert low[:2] == pytest.approx(-high[:2])
    return high - low


def set_units(system, scale):
    units = bpy.context.scene.unit_settings
    units.system, units.scale_length = system, scale


@pytest.mark.parametrize(("system", "scale"), UNITS)
def test_a_150_mm_mountain_reads_back_as_150(tmp_path, system, scale):
    set_units(system, scale)
    x, y = np.meshgrid(np.linspace(-2, 2, 21), np.linspace(-1, 1, 11))
    header = "ncols 21\nnrows 11\nxllcorner 0\nyllcorner 0\ncellsize 30"
    np.savetxt(tmp_path / "a.asc", 200 * np.exp(-x * x - y * y), header=header, comments="")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.gridform.add_terrain(filepath=str(tmp_path / "a.asc"), solid=True, print_width=150)
    bpy.ops.gridform.export_for_print(filepath=str(tmp_path / "a.stl"))
    assert read_back(tmp_path / "a.stl")[:2] == pytest.approx((150, 75))


@pytest.mark.parametrize(("system", "scale"), UNITS)
def test_a_60_mm_name_plate_reads_back_as_60(tmp_path, system, scale):
    set_units(system, scale)
    plate = api.add_voxel_text(text="Ada", width=0.06 / scale, plate="RAISED", location=(5, 6, 7))
    api.export_for_print(plate, tmp_path / "a.stl")
    assert read_back(tmp_path / "a.stl")[0] == pytest.approx(60)


def test_a_terrain_in_a_figure_prints_at_its_stated_width(tmp_path):
    path = write_hill(tmp_path / "hill.asc")
    terrain = api.add_terrain(filepath=path, solid=True, print_width=120, base_thickness=3)
    api.make_figure(terrain)
    api.export_for_print(terrain, tmp_path / "a.stl")
    assert read_back(tmp_path / "a.stl")[0] == pytest.approx(120)
    assert np.unique(read_stl(tmp_path / "a.stl")[1][..., 2])[1] == pytest.approx(3)


def test_a_print_of_metres_gets_a_warning_unless_its_width_was_given(tmp_path, recwarn):
    bpy.ops.mesh.primitive_cube_add()
    api.export_for_print(cube := bpy.context.object, tmp_path / "a.stl", width_mm=2000)
    hill = api.add_terrain(filepath=write_hill(tmp_path / "a.asc"), solid=True, print_width=600)
    api.export_for_print(hill, tmp_path / "a.stl")
    assert not recwarn
    with pytest.warns(UserWarning, match="too large for most printers"):
        api.export_for_print(cube, tmp_path / "a.stl")


def test_a_stated_width_scales_the_object_as_it_stands(tmp_path):
    bpy.ops.mesh.primitive_cube_add(rotation=(0, 0, math.pi / 2))
    cube = bpy.context.object
    cube.scale = 1, -2, 3
    cube.modifiers.new("Array", "ARRAY").relative_offset_displace = 0, 0, 2
    cube.data.vertices.add(1)
    cube.data.vertices[-1].co = 50, 0, 0  # a stray one, which is not printed
    api.export_for_print(cube, tmp_path / "a.stl", width_mm=80)
    assert read_back(tmp_path / "a.stl") == pytest.approx((80, 40, 360))


@pytest.mark.parametrize("scale", [(1, 2, 3), (1, -2, 3)])
def test_a_solid_that_is_inside_out_prints_facing_outwards(tmp_path, scale):
    bpy.ops.mesh.primitive_torus_add()
    bpy.context.object.scale = scale
    bpy.context.object.data.flip_normals()
    api.export_for_print(bpy.context.object, tmp_path / "a.stl", width_mm=25)
    assert read_back(tmp_path / "a.stl") == pytest.approx((25, 50, 15))


def test_a_hollow_solid_keeps_its_cavity(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("Hollow", "SOLIDIFY").thickness = 0.001
    api.export_for_print(bpy.context.object, tmp_path / "a.stl", width_mm=20)
    a, b, c = read_stl(tmp_path / "a.stl")[1].astype(float).transpose(1, 0, 2)
    assert 0 < (np.cross(a, b) * c).sum() / 6 < 6 * 20**2 * 0.01


def test_an_open_surface_is_written_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="not a closed solid"):
        api.export_for_print(api.add_grid(style="QUADS", cells=(1, 1)), tmp_path / "a.stl")
    assert len(read_stl(tmp_path / "a.stl")[1]) == 2


@pytest.mark.parametrize(
    ("settings", "width", "message"),
    [
        ({"style": "LINES"}, 0, "no faces to print"),
        ({"plane": "YZ"}, 50, "no width along X"),
        ({}, -1, "width_mm must be at least 0"),
    ],
)
def test_refusals(tmp_path, settings, width, message):
    with pytest.raises(api.GridformError, match=message):
        api.export_for_print(api.add_grid(**settings), tmp_path / "a.stl", width_mm=width)
    assert not list(tmp_path.iterdir())


def test_a_disabled_object_has_its_present_size(tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=0.01)
    cube = bpy.context.object
    cube.hide_viewport = True
    bpy.context.view_layer.update()
    cube.scale = 1, 2, 3
    api.export_for_print(cube, tmp_path / "a.stl")
    assert read_back(tmp_path / "a.stl") == pytest.approx((10, 20, 30))


@pytest.mark.parametrize("mode", ["EDIT", "SCULPT", "VERTEX_PAINT", "WEIGHT_PAINT"])
@pytest.mark.filterwarnings("ignore:.*not manifold")  # the Boolean leaves vertices in one place
def test_modifiers_count_in_every_mode(tmp_path, mode):
    bpy.ops.mesh.primitive_cube_add(size=4, location=(0, 0, 2))
    cutter = bpy.context.object
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.modifiers.new("Multires", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Multires", mode="SIMPLE")
    cube.modifiers.new("Boolean", "BOOLEAN").object = cutter
    api.export_for_print(cube, tmp_path / "whole.stl")
    bpy.ops.object.mode_set(mode=mode)
    try:
        bpy.ops.gridform.export_for_print(filepath=str(tmp_path / "a.stl"))
        assert cube.mode == mode
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
    corners = read_stl(tmp_path / "a.stl")[1]
    assert corners[..., 2].max() == pytest.approx(1000)
    assert len(corners) == len(read_stl(tmp_path / "whole.stl")[1]) > 12


@pytest.mark.parametrize("scale", [1e-15, 1, 1e15])
def test_normals_are_right_at_any_size(tmp_path, scale):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6)
    ball = bpy.context.object
    ball.scale *= scale
    api.export_for_print(ball, tmp_path / "a.stl")
    expected = np.array([face.normal for face in ball.data.polygons])
    assert np.abs(read_stl(tmp_path / "a.stl")[0] - expected).max() < 1e-4


@pytest.mark.parametrize(
    "settings",
    [{}, {"fit": False}, {"print_width": 30}, {"max_error": 5, "contours": True}],
    ids=["fitted", "in metres", "enlarged", "with contours"],
)
def test_a_stated_base_keeps_its_thickness_at_any_width(tmp_path, settings):
    path = write_hill(tmp_path / "hill.asc")
    terrain = api.add_terrain(filepath=path, solid=True, base_thickness=3, **settings)
    terrain.rotation_euler.z, terrain.scale = math.pi / 2, (2, 2, 2)
    api.export_for_print(terrain, tmp_path / "a.stl", width_mm=115)
    heights = np.loadtxt(path, skiprows=5)
    relief = np.ptp(heights) * 115 / 230  # 23 cells of 10 m
    assert read_back(tmp_path / "a.stl") == pytest.approx([115, 115, 3 + relief], abs=0.2)
    levels = np.unique(read_stl(tmp_path / "a.stl")[1][..., 2])
    assert "contours" in settings or levels[1] == pytest.approx(3)


def test_a_base_keeps_its_thickness_when_it_is_tilted(tmp_path):
    terrain = api.add_terrain(filepath=write_hill(tmp_path / "a.asc"), solid=True, base_thickness=3)
    terrain.rotation_euler.x = math.pi / 2
    api.export_for_print(terrain, tmp_path / "a.stl", width_mm=115)
    relief = np.ptp(np.loadtxt(tmp_path / "a.asc", skiprows=5)) * 115 / 230
    assert read_back(tmp_path / "a.stl") == pytest.approx([115, 3 + relief, 115], rel=1e-5)


def test_a_terrain_with_a_modifier_is_scaled_alike_with_a_warning(tmp_path):
    terrain = api.add_terrain(filepath=write_hill(tmp_path / "a.asc"), solid=True, base_thickness=3)
    terrain.modifiers.new("Triangles", "TRIANGULATE")
    with pytest.warns(UserWarning, match="has modifiers.*scales its thicknesses too"):
        api.export_for_print(terrain, tmp_path / "a.stl", width_mm=100)
    wanted = np.array(terrain.dimensions) * 50
    assert read_back(tmp_path / "a.stl") == pytest.approx(wanted, rel=1e-5)


def test_one_flipped_face_is_warned_of_and_does_not_turn_the_rest(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    max(cube.data.polygons, key=lambda face: face.center.z).flip()
    cube.data.update()
    with pytest.warns(match="point inwards"):
        api.export_for_print(cube, tmp_path / "a.stl", width_mm=20)
    normals, corners = read_stl(tmp_path / "a.stl")
    assert np.count_nonzero((normals * (corners.mean(axis=1) - (0, 0, 10))).sum(axis=1) > 0) == 10


def is_manifold_file(path):
    corners = read_stl(path)[1].tolist()
    sides = Counter((*each[n - 1], *each[n]) for each in corners for n in range(3))
    return {(count, sides[side[3:] + side[:3]]) for side, count in sides.items()} == {(1, 1)}


@pytest.mark.parametrize("turn", [math.tau, 6.2832])
def test_a_horn_torus_is_warned_of(tmp_path, turn):
    torus = api.add_parametric(
        x_formula="(1 + cos(v)) cos(u)",
        y_formula="(1 + cos(v)) sin(u)",
        z_formula="sin(v)",
        u_range=(0, turn),
        v_range=(0, turn),
    )
    with pytest.warns(match="not manifold where its surface meets itself"):
        api.export_for_print(torus, tmp_path / "a.stl", width_mm=50)
    assert not is_manifold_file(tmp_path / "a.stl")


@pytest.mark.parametrize("gap", [0, 1e-10, 1e-4])
def test_cubes_that_meet_along_an_edge_are_watertight_but_loose(tmp_path, recwarn, gap):
    bpy.ops.mesh.primitive_cube_add()
    cubes = bpy.context.object
    cubes.modifiers.new("Array", "ARRAY").relative_offset_displace = 1, 1, 0
    bpy.ops.object.modifier_apply(modifier="Array")
    # The gap is at x = 0, where floats are finest, until the print is centred.
    for vertex in cubes.data.vertices:
        vertex.co.x = vertex.co.x - 1 + gap * (vertex.index >= 8)
        vertex.co.x *= 3 if vertex.co.x > 1 else 1
    api.export_for_print(cubes, tmp_path / "a.stl", width_mm=50)
    assert is_manifold_file(tmp_path / "a.stl")
    assert ["2 loose pieces" in str(each.message) for each in recwarn] == [True]


def test_loose_faces_that_close_in_the_file_get_no_warning(tmp_path, recwarn):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("Split", "EDGE_SPLIT")
    api.export_for_print(bpy.context.object, tmp_path / "a.stl", width_mm=50)
    assert is_manifold_file(tmp_path / "a.stl")
    assert not recwarn


@pytest.mark.parametrize("cause", ["absent.ttf", "until Object Mode"])
def test_a_mesh_that_is_behind_its_settings_is_warned_of(tmp_path, cause):
    bpy.ops.gridform.add_voxel_text(text="I")
    sign = bpy.context.object
    if cause == "absent.ttf":
        sign.gridform.voxel_text.font_path = str(tmp_path / cause)
    else:
        bpy.ops.object.mode_set(mode="EDIT")
        sign.gridform.voxel_text.text = "II"
    with pytest.warns(match=f"earlier settings.*{cause}"):
        api.export_for_print(sign, tmp_path / "a.stl")


@pytest.mark.parametrize(("samples", "merge"), [(8, 0), (33, 0), (16, 1e-5)])
def test_a_triangulated_cushion_is_closed(tmp_path, samples, merge):
    cushion = api.add_bezier(
        shape="CUSHION", samples=samples, triangulate=True, merge_distance=merge
    )
    api.export_for_print(cushion, tmp_path / "a.stl", width_mm=50)
    assert read_back(tmp_path / "a.stl")[0] == pytest.approx(50)
    assert len(cushion.data.polygons) == 4 * (samples - 1) ** 2
