"""The marked point, its tangent plane and its arrows, against closed forms."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.errors import GridformError
from bl_ext.user_default.gridform.live import objects, storage
from support.scenes import positions

ALL = {"show_point": True, "show_tangent_plane": True, "show_normal": True, "show_gradient": True}
BALL, LINE = 11 * 24 + 2, 14  # their vertices


def bowl(**settings):
    settings = {"formula": "x^2 + y^2", "point": (0.5, -0.25), "resolution": (9, 9)} | settings
    return api.add_height_field(**ALL | settings)


def part(obj, role):
    return next(child for child in obj.children if child.get("gridform_mark") == role)


def centre(obj):
    return positions(part(obj, "Point"))[BALL - 2 : BALL].mean(axis=0)


def arrows(obj):
    """From tail to tip: the normal, and then the gradient."""
    ends = positions(part(obj, "Point"))[BALL + 4 * LINE :][:100].reshape(2, 50, 3)[:, -2:]
    assert ends[:, 0] == pytest.approx(np.tile(centre(obj), (2, 1)), abs=1e-5)
    return ends[:, 1] - ends[:, 0]


def direction(vector):
    return np.array(vector) / np.linalg.norm(vector)


def in_world(obj):
    bpy.context.view_layer.update()
    matrix = np.array(obj.matrix_world)
    return positions(obj) @ matrix[:3, :3].T + matrix[:3, 3]


def test_on_a_graph_all_is_exact_however_coarse_the_mesh():
    obj = bowl(point=(0.3, -0.1), point_size=2)
    x, y, z = positions(part(obj, "Tangent Plane")).T
    assert z == pytest.approx(0.6 * x - 0.2 * y - 0.1, abs=1e-6)
    assert centre(obj) == pytest.approx((0.3, -0.1, 0.1))
    normal, gradient = arrows(obj)
    assert direction(normal) == pytest.approx(direction((-0.6, 0.2, 1)), abs=1e-6)
    assert gradient == pytest.approx((0.6, -0.2, 0.4), abs=1e-6)
    on_the_floor = positions(part(obj, "Point"))[-2:]
    assert on_the_floor == pytest.approx(np.array([(0.3, -0.1, 0), (0.9, -0.3, 0)]), abs=1e-6)
    assert "P (0.3, -0.1, 0.1)" in obj.data.gridform.notes


def test_on_a_flat_surface_the_plane_is_just_above_it():
    x, y, z = in_world(part(bowl(formula="x/2 - y"), "Tangent Plane")).T
    assert 1e-4 < min(z - (x / 2 - y)) <= max(z - (x / 2 - y)) < 1e-3


def test_the_normals_of_spheres_point_out():
    formulas = {"x_formula": "sin(v) cos(u)", "y_formula": "sin(v) sin(u)", "z_formula": "cos(v)"}
    patch = api.add_parametric(**formulas, v_range=(0, np.pi), point=(0, 1), **ALL)
    level = api.add_implicit(formula="rho^2 = 1", point=(0, 3, 4), resolution=(9, 9, 9), **ALL)
    for obj, at in (patch, (np.sin(1), 0, np.cos(1))), (level, (0, 0.6, 0.8)):
        assert centre(obj) == pytest.approx(at, abs=1e-6)
        assert direction(arrows(obj)[0]) == pytest.approx(at, abs=1e-5)
    assert direction(arrows(patch)[1]) == pytest.approx((-np.cos(1), 0, np.sin(1)), abs=1e-5)


def test_keyframes_move_it_and_switch_it():
    obj = bowl()
    for frame, x, is_shown in (1, 0, True), (10, 1, True), (20, 1, False):
        api.update(obj, point=(x, 0), show_point=is_shown)
        for name in "point", "show_point":
            obj.gridform.height_field.keyframe_insert(name, frame=frame)
    bpy.context.scene.frame_set(10)
    assert centre(obj) == pytest.approx((1, 0, 1))
    bpy.context.scene.frame_set(20)
    assert [len(child.data.vertices) for child in obj.children] == [0, 0, 0]


def test_in_a_stretched_figure_it_is_round_and_true_and_its_label_faces_the_camera():
    obj = bowl(formula="100(x^2 + y^2)")
    api.make_figure(obj, studio=True)
    spans = np.ptp(in_world(part(obj, "Point"))[:BALL], axis=0)
    assert spans == pytest.approx([spans[0]] * 3, rel=1e-3)
    x, y, z = positions(part(obj, "Tangent Plane")).T
    assert z == pytest.approx(100 * x - 50 * y - 31.25, abs=1e-3)
    a, b, c = in_world(part(obj, "Label"))[:3]
    camera = np.array(bpy.context.scene.camera.matrix_world)[:3, :3]
    assert direction(a - b) == pytest.approx(camera[:, 0], abs=1e-4)
    assert direction(b - c) == pytest.approx(camera[:, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({"point": (2, 0)}, "not on the surface"),
        ({"formula": "sqrt(y)"}, "not on the surface"),
        ({"formula": "r", "point": (0, 0)}, "no tangent plane"),
    ],
)
def test_what_cannot_be_drawn_is_said(settings, warning):
    with pytest.warns(UserWarning, match=warning):
        obj = bowl(**settings)
    assert not any(len(child.data.vertices) == 4 for child in obj.children)


def test_a_print_leaves_it_out(tmp_path):
    for name, show_point in ("a.stl", True), ("b.stl", False):
        api.export_for_print(bowl(solid=True, show_point=show_point), tmp_path / name, width_mm=50)
    assert (tmp_path / "a.stl").read_bytes()[80:] == (tmp_path / "b.stl").read_bytes()[80:]


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_has_its_own(linked):
    obj = bowl()
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.duplicate(linked=linked)
    bpy.context.view_layer.update()
    for each in obj, bpy.context.object:
        assert centre(each) == pytest.approx((0.5, -0.25, 0.3125))
    assert len(bpy.data.objects) == 8


def test_a_duplicate_with_no_point_is_not_built_again_as_it_moves(monkeypatch):
    obj = bowl(formula="sin(x + t)")
    api.update(obj, show_point=False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.duplicate()
    bpy.context.view_layer.update()
    monkeypatch.setattr(api.HeightField, "build", lambda *_: builds.append(1))
    builds, bpy.context.object.location.x = [], 3
    bpy.context.view_layer.update()
    assert not builds


@pytest.mark.parametrize("kind", ["height_field", "bezier"])
def test_apply_transform_leaves_it_on_the_surface(kind):
    obj = getattr(api, f"add_{kind}")(**ALL, location=(1, 2, 3))
    before = {role: in_world(part(obj, role)) for role in ("Point", "Tangent Plane")}
    label = in_world(part(obj, "Label")).mean(axis=0)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.transform_apply()
    for _ in range(2):
        for role, points in before.items():
            assert in_world(part(obj, role)) == pytest.approx(points, abs=1e-4)
        assert in_world(part(obj, "Label")).mean(axis=0) == pytest.approx(label, abs=0.2)
        api.update(obj, point_name="Q")


def test_a_large_coordinate_is_labelled_with_a_power_of_ten():
    obj = bowl(formula="5610000 + x", point=(-0.5, 0))
    label = objects.build(storage.load(obj), objects.context_for(obj)).marks.label
    assert label == "P (−0.5, 0, 5.61×10^{6})"


def test_a_label_that_was_moved_by_hand_stays_moved():
    obj = bowl()
    part(obj, "Label").location.y = 2
    api.update(obj, point=(0, 0))
    bpy.context.view_layer.update()
    assert part(obj, "Label").location.y == 2


def test_it_goes_with_its_switch_and_with_its_surface():
    obj = bowl()
    with pytest.raises(GridformError, match="Mark a Point"):
        api.convert_to_nodes(obj)
    api.update(obj, show_point=False)
    assert list(bpy.data.objects) == [obj]
    api.update(obj, show_point=True)
    bpy.data.objects.remove(obj)
    bpy.context.view_layer.update()
    assert not bpy.data.objects


@pytest.mark.parametrize("flip", [False, True])
def test_on_rational_patches_it_has_the_normal_of_their_sphere(flip):
    ball = api.add_bezier(shape="EXACT_SPHERE", samples=3, flip=flip, point=(0.3, 0.6), **ALL)
    octants = set()
    for patch in range(8):
        api.update(ball, point_patch=patch)
        at = centre(ball)
        assert np.linalg.norm(at) == pytest.approx(1, abs=1e-6)
        assert direction(arrows(ball)[0]) == pytest.approx(-at if flip else at, abs=1e-5)
        octants.add(tuple(at > 0))
    assert len(octants) == 8


def test_on_a_patch_it_follows_the_cage(tmp_path):
    (path := tmp_path / "arch.bpt").write_text("1\n1 2\n0 0 0 1 0 2 2 0 0\n0 1 0 1 1 2 2 1 0\n")
    arch = api.add_bezier(filepath=path, point=(0.25, 0.5), **ALL)
    assert centre(arch) == pytest.approx((0.5, 0.5, 0.75))  # z = 4 u (1 - u), and x = 2 u
    assert direction(arrows(arch)[0]) == pytest.approx(direction((-1, 0, 1)), abs=1e-6)
    arch.gridform.bezier.cage.data.vertices[1].co.z = 4
    bpy.context.view_layer.update()
    assert centre(arch) == pytest.approx((0.5, 0.5, 1.125))
    with pytest.warns(UserWarning, match="not on the surface"):
        api.update(arch, point_patch=1)
    assert arch.children == (arch.gridform.bezier.cage,)


def hillside(tmp_path, heights=None, **settings):
    """400 m by 200 m, from (500000, 4100000). It rises 1 in 10 east and falls 1 in 5 north."""
    east, north = np.meshgrid(np.arange(0, 401, 10), np.arange(200, -1, -10))
    rows = 1000 + east / 10 - north / 5 if heights is None else heights(east, north)
    header = "ncols 41\nnrows 21\nxllcenter 500000\nyllcenter 4100000\ncellsize 10\nnodata_value -9"
    np.savetxt(path := tmp_path / "hillside.asc", rows, header=header, comments="")
    return api.add_terrain(filepath=str(path), **ALL | settings)


@pytest.mark.parametrize(
    "settings",
    [{}, {"exaggeration": 3}, {"fit": False}, {"solid": True, "step": 2}, {"max_error": 1}],
)
def test_on_a_terrain_the_place_and_the_slope_are_true_values(tmp_path, settings):
    obj = hillside(tmp_path, point=(0.26, 0.5), **settings)
    notes = obj.data.gridform.notes.splitlines()
    assert {"P (500104, 4100100, 990.4)", "Gradient (0.1, -0.2, 0)"} <= set(notes)
    assert "Normal (-0.0976, 0.195, 0.976)" in notes
    stretch, width = settings.get("exaggeration", 1), obj.dimensions.x
    is_hit, ground, *_ = obj.ray_cast(np.add(centre(obj), (0, 0, width)), (0, 0, -1))
    assert is_hit
    assert centre(obj) == pytest.approx(ground, abs=1e-5 * width)
    assert centre(obj)[0] == pytest.approx(positions(obj)[:, 0].min() + 0.26 * width, rel=1e-4)
    x, y, z = (positions(part(obj, "Tangent Plane")) - centre(obj)).T
    assert z == pytest.approx(stretch * (x / 10 - y / 5), abs=1e-4 * width)
    tail, tip = positions(part(obj, "Point"))[BALL + 4 * LINE + 98 :][:2]
    assert direction(tip - tail) == pytest.approx(direction((2, -4, stretch)), abs=1e-3)
    assert np.linalg.norm(tip - tail) == pytest.approx(0.3 * width, rel=1e-3)
    ball = np.ptp(positions(part(obj, "Point"))[:BALL], axis=0)
    assert ball == pytest.approx([ball[0]] * 3, rel=0.02)


def test_a_terrains_slope_changes_smoothly_and_is_found_at_its_corner(tmp_path):
    obj = hillside(tmp_path, lambda east, north: east**2 / 1000, point=(0.5125, 0.3))
    assert "Gradient (0.41, 0, 0)" in obj.data.gridform.notes
    api.update(obj, point=(1, 0))
    assert "P (500400, 4100000, 160)" in obj.data.gridform.notes
    assert "Gradient (0.79, 0, 0)" in obj.data.gridform.notes


def test_a_hole_in_a_terrain_has_no_point(tmp_path):
    with pytest.warns(UserWarning, match="not on the surface"):
        obj = hillside(tmp_path, lambda east, north: np.where(abs(east - 200) < 30, -9, north))
    assert not obj.children


def test_a_terrains_dot_is_round_in_a_stretched_figure(tmp_path):
    api.make_figure(obj := hillside(tmp_path), height=3)
    ball = np.ptp(in_world(part(obj, "Point"))[:BALL], axis=0)
    assert ball == pytest.approx([ball[0]] * 3, rel=0.02)
