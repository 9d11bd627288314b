"""Looks, measured in pictures from every engine and in exported files."""

import json
import struct

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.printing import printed
from support.scenes import positions, render, set_up_camera

LOOKS = list(api.HeightField.settings()["look"].options)
VIRIDIS_ENDS = np.array([[68, 1, 84], [253, 231, 37]]) / 255
SOLID_VIEW = "BLENDER_WORKBENCH"
EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"


@pytest.fixture(params=[SOLID_VIEW, "CYCLES", EEVEE])
def picture(request, tmp_path):
    """Renders x and y from -1 to 1, from above."""

    def take():
        set_up_camera(pixels=100)
        scene = bpy.context.scene
        scene.render.engine = request.param
        scene.eevee.taa_render_samples = scene.cycles.samples = 4
        return render(tmp_path / "look.png")

    return take


def slope(**settings):
    settings = {"formula": "x/10", "resolution": (41, 41), "line_width": 3} | settings
    return api.add_height_field(**settings)


def middles_of_runs(is_set):
    """The x at the middle of each run of pixels."""
    bounds = np.flatnonzero(np.diff(is_set, prepend=False, append=False)).reshape(-1, 2)
    return (bounds.mean(axis=1) / 50 - 1).tolist()


def colors_of(obj):
    return np.array([item.color[:3] for item in obj.data.color_attributes["Color"].data])


def test_colors_and_contours_show(picture):
    slope(colormap="VIRIDIS", color_range=(-0.2, 0.1), contours=True, contour_step=0.04)
    row = picture()[50, :, :3]
    (red, _, blue), (high_red, high_green, high_blue) = row[2], row[97]
    assert blue > 1.5 * red
    assert min(high_red, high_green) > 2 * high_blue
    is_dark = row.max(axis=1) < 0.3
    assert middles_of_runs(is_dark) == pytest.approx([-0.8, -0.4, 0, 0.4, 0.8], abs=0.03)


def test_wire_is_see_through(picture):
    slope(look="WIRE", wires=4)
    is_covered = picture()[37, :, 3] > 0.5
    assert middles_of_runs(is_covered) == pytest.approx([-1, -0.5, 0, 0.5, 1], abs=0.03)
    assert is_covered.mean() < 0.2


def test_opacity_lets_what_is_behind_show(picture):
    slope(color_by="PLAIN", plain_color=(0, 0, 1), opacity=0.4)
    red, _, blue, alpha = picture()[20:80, 20:80].mean(axis=(0, 1))
    assert alpha == pytest.approx(0.4, abs=0.1)
    assert blue > 1.5 * red


def test_a_fade_renders_and_leaves_one_material(tmp_path):
    obj = slope(show_point=True, show_tangent_plane=True, point_size=0.1, show_label=False)
    for frame, opacity in (1, 1), (3, 0.2):
        api.update(obj, opacity=opacity)
        obj.gridform.height_field.keyframe_insert("opacity", frame=frame)
    set_up_camera(pixels=20)
    scene = bpy.context.scene
    scene.frame_end, scene.render.filepath = 3, str(tmp_path / "#")
    scene.render.engine, scene.cycles.samples = "CYCLES", 4
    bpy.ops.render.render(animation=True)
    images = (bpy.data.images.load(str(tmp_path / f"{n}.png")) for n in (1, 2, 3))
    alphas = [np.median(image.pixels[:][3::4]) for image in images]
    assert alphas == pytest.approx([1, 0.6, 0.2], abs=0.05)
    assert sum("See-Through" in material.name for material in bpy.data.materials) == 1


def test_hidden_line_is_white_and_hides_the_wires_behind(picture):
    slope(look="HIDDEN_LINE", wires=2, colormap="MAGMA")
    slope(look="HIDDEN_LINE", wires=10, location=(0, 0, -1))
    row = picture()[37]
    assert row[:, 3].min() > 0.95
    assert middles_of_runs(row[:, 0] < 0.4) == pytest.approx([-1, 0, 1], abs=0.03)
    assert row[10:40, :3].min() > (0.6 if bpy.context.scene.render.engine == SOLID_VIEW else 0.98)


def test_solid_view_is_switched_to_show_colors():
    slope(colormap="OCEAN")
    (view,) = (area for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D")
    assert view.spaces[0].shading.color_type == "VERTEX"


def test_colors_survive_ply(tmp_path):
    slope(colormap="VIRIDIS")
    bpy.ops.wm.ply_export(filepath=str(tmp_path / "a.ply"), ascii_format=True)
    header, body = (tmp_path / "a.ply").read_text().split("end_header\n")
    names = [line.split()[-1] for line in header.splitlines() if line.startswith("property")]
    table = np.loadtxt(body.splitlines()[: 41 * 41])
    z, colors = table[:, names.index("z")], table[:, names.index("red") :][:, :3] / 255
    assert colors[[z.argmin(), z.argmax()]] == pytest.approx(VIRIDIS_ENDS, abs=0.01)


@pytest.mark.parametrize("look", LOOKS)
def test_colors_survive_glb(tmp_path, look):
    obj = slope(colormap="VIRIDIS", look=look)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    data = (tmp_path / "a.glb").read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    gltf = json.loads(data[20 : 20 + length])
    accessor = gltf["accessors"][gltf["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]]
    dtype, scale = {5126: ("<f4", 1), 5123: ("<u2", 65535)}[accessor["componentType"]]
    start = 28 + length + gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
    width = int(accessor["type"][-1])
    stored = np.frombuffer(data, dtype, accessor["count"] * width, start).reshape(-1, width)[:, :3]
    for extreme in np.min, np.max:
        assert extreme(stored, 0) / scale == pytest.approx(extreme(colors_of(obj), 0), abs=0.001)
    (material,) = gltf["materials"]
    assert material.get("pbrMetallicRoughness", {}).get("baseColorFactor", [1] * 4) == [1] * 4
    assert "emissiveFactor" not in material


def test_the_colormap_can_be_reversed_and_pinned():
    obj = slope(colormap="GREY")
    plain = colors_of(obj)[:41, 0]
    assert (np.diff(plain) > 0).all()
    api.update(obj, reverse_colors=True)
    assert colors_of(obj)[:41, 0] == pytest.approx(plain[::-1], abs=0.002)
    api.update(obj, reverse_colors=False, color_range=(0, 0.1))
    assert colors_of(obj)[:41, 0] == pytest.approx([*[plain[0]] * 20, *plain[::2]], abs=0.002)


def test_the_contour_interval_holds_through_an_animation():
    obj = slope(formula="t x", contours=True)
    notes = set()
    for frame in 10, 60, 250:
        bpy.context.scene.frame_set(frame)
        notes.add(obj.data.gridform.notes)
    assert notes == {"Contours every 2"}


def test_each_look_replaces_the_last():
    obj = slope(colormap="NONE")
    for look in [*LOOKS, "SURFACE"]:
        obj.gridform.height_field.look = look
        expected = {"GRID": ["Gridform Color"], "HIDDEN_LINE": ["Gridform Unlit"]}.get(look, [])
        assert obj.data.materials.keys() == expected
    assert len(obj.data.vertices) == 41 * 41
    assert not obj.data.color_attributes


@pytest.mark.parametrize("smooth", [False, True])
def test_walls_are_flat_and_the_top_is_as_asked(smooth):
    mesh = slope(solid=True, smooth=smooth).data
    assert all(face.use_smooth == (smooth and face.normal.z > 0.5) for face in mesh.polygons)
    assert sum(name.startswith("sharp_face") for name in mesh.attributes.keys()) == 1  # noqa: SIM118


def test_walls_do_not_bend_the_shading_of_the_top(tmp_path):
    slope(formula="0", resolution=(3, 3), solid=True, colormap="NONE")
    set_up_camera()
    bpy.context.scene.world = None
    bpy.ops.object.light_add(type="SUN", rotation=(1, 0, 1))
    assert np.ptp(render(tmp_path / "top.png")[4:-4, 4:-4, 0]) < 0.03


@pytest.mark.parametrize("formula", ["sqrt(1-x^2-y^2)", "sqrt(sin(7x)sin(7y))", "ln(r-0.4)"])
@pytest.mark.parametrize("look", ["SURFACE", "HIDDEN_LINE"])
def test_a_solid_with_a_cut_rim_is_printable(formula, look):
    obj = api.add_height_field(
        formula=formula, resolution=(33, 33), solid=True, look=look, contours=look != "SURFACE"
    )
    assert printed(obj.data).volume() > 0


def test_wires_close_over_the_seams_of_a_torus():
    obj = api.add_parametric(z_formula="0.35sin(v)", look="WIRE", wires=6)
    rings = printed(obj.data).decompose()
    assert {ring.genus() for ring in rings} == {1}


def test_terrain_contours_are_at_true_round_heights(tmp_path):
    path = tmp_path / "ramp.asc"
    header = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 300\n"
    path.write_text(header + "1234 1334 1434\n" * 2)
    obj = api.add_terrain(filepath=path, exaggeration=2, contours=True, contour_step=50)
    x = positions(obj)[:, 0]
    heights = np.interp(x[6:].reshape(-1, 4).mean(axis=1), (x[0], x[2]), (1234, 1434))
    assert set(np.round(heights).tolist()) == {1250, 1300, 1350, 1400}
    assert "Contours every 50" in obj.data.gridform.notes


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(
    "settings",
    [
        {"formula": "0", "resolution": (2, 2), "wires": 1000, "line_width": 10},
        {"formula": "1e30 x", "line_width": 0.01, "solid": True},
        {"formula": "1e-40 x", "wires": 1},
        {"formula": "sqrt(0.003 - r^2)", "color_range": (1e9, -1e9), "line_width": 10},
        {"x_formula": "0", "y_formula": "0", "z_formula": "u", "resolution": (5, 5)},
        {"resolution": (4, 4), "line_width": 10},
    ],
)
def test_extremes_give_a_valid_mesh_or_a_message(look, settings):
    add = api.add_height_field if "formula" in settings else api.add_parametric
    try:
        obj = add(look=look, colormap="TERRAIN", contours=True, **settings)
    except api.GridformError:
        assert not bpy.data.objects
    else:
        assert np.isfinite(positions(obj)).all()
