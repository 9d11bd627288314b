"""What a camera sees of a figure's walls, labels and legends, from every side."""

import itertools
import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure.lettering import halo, lettering
from mathutils import Vector
from support.figures import drawn_labels, number, on_screen, part, texts, world_points
from support.scenes import positions

NAMED = {"title": "A title", "x_name": "Easting (m)", "z_name": r"\psi^2", "color_bar": True}


def saddle(**settings):
    obj = api.add_height_field(formula="1000 x y", x_range=(-71.4, -70), resolution=(5, 5))
    return obj, api.make_figure(obj, studio=True, **settings)


def label_outlines(root):
    """The vertices of each label in the mesh, on the screen."""
    labels, points = drawn_labels(root), world_points(part(root, "Labels"))
    counts = [len(lettering(label.text).points) for label in labels]
    *pieces, halos = np.split(points, np.cumsum(counts))
    assert len(halos) == sum(len(halo(a.text).points) for a in labels if a.has_halo)
    return [(a.text, on_screen(p[::12])[:, :2]) for a, p in zip(labels, pieces, strict=True)]


def are_apart(a, b):
    angles = np.linspace(0, math.tau, 48, endpoint=False)
    directions = np.array([np.cos(angles), np.sin(angles)])
    return ((a @ directions).max(0) < (b @ directions).min(0)).any()


def assert_readable(obj, root):
    outlines = label_outlines(root)
    assert len(outlines) >= 8
    for text, points in outlines:
        assert 0 < points.min() <= points.max() < 1, text
    for (first, a), (second, b) in itertools.combinations(outlines, 2):
        assert are_apart(a, b), (first, second)
    camera, axes = bpy.context.scene.camera, part(root, "Axes")
    to_axes = axes.matrix_world.inverted()
    for point in map(Vector, world_points(obj)):  # no wall is in front of the surface
        is_parallel = camera.data.type == "ORTHO"
        eye = point + camera.matrix_world.col[2].xyz if is_parallel else camera.location
        hit, _, _, face = axes.ray_cast(to_axes @ point, to_axes @ eye - to_axes @ point)
        assert not hit or axes.data.polygons[face].area < 0.1


@pytest.mark.parametrize("projection", ["PERSPECTIVE", "ORTHOGRAPHIC"])
@pytest.mark.parametrize("view", [(30, 27), (0, 0), (95, 10), (200, 60), (-50, -30), (0, 90)])
def test_labels_are_apart_and_in_the_frame_from_any_angle(view, projection):
    obj, root = saddle(ticks=12, projection=projection, **NAMED)
    root.gridform.figure.azimuth, root.gridform.figure.elevation = map(math.radians, view)
    assert_readable(obj, root)


def test_a_turntable_loops_with_a_still_camera_title_and_legend():
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 5, 18
    obj, root = saddle(turntable=True, **NAMED)
    turns, stills = [], []
    for frame in range(5, 20):
        scene.frame_set(frame)
        assert_readable(obj, root)
        turns.append(root.matrix_world.to_euler().z)
        stills.append(np.concatenate([points for _, points in label_outlines(root)[-3:]]))
    assert np.diff(np.unwrap(turns)) == pytest.approx(math.tau / 14, abs=1e-4)
    assert np.ptp(stills, axis=0).max() < 1e-4
    root.gridform.figure.turntable = False
    assert not root.animation_data.drivers


@pytest.mark.parametrize(
    "settings",
    [
        {"label_size": 4, "x_name": "Distance from the source (km)", "y_name": "Time (s)"},
        {"label_size": 2, "x_name": "Far longer than its axis " * 3, "elevation": 0.09},
        {"y_name": "Far longer than its axis " * 3, "elevation": 0.09, "style": "ARROWS"},
    ],
)
def test_long_names_stay_in_the_frame_all_round_a_turntable(settings):
    scene = bpy.context.scene
    scene.frame_end = 120
    _, root = saddle(turntable=True, **settings)
    for frame in range(1, 121):
        scene.frame_set(frame)
        points = on_screen(world_points(part(root, "Labels"))[::40])[:, :2]
        assert 0 < points.min() <= points.max() < 1, frame


def test_the_walls_follow_a_camera_of_the_users_own():
    obj = api.add_height_field(formula="x y", resolution=(5, 5))
    root = api.make_figure(obj)
    bpy.ops.object.camera_add()
    camera = bpy.context.scene.camera = bpy.context.object
    for place in (-9, 7, 5), (8, 9, -3):
        camera.location, camera.rotation_euler = place, Vector(place).to_track_quat("Z").to_euler()
        assert_readable(obj, root)


def test_each_label_stands_by_the_place_that_has_its_value():
    """The corners of this surface are on the edges of the box, at known values."""
    ranges = {"x_range": (10, 14), "y_range": (20, 24), "resolution": (5, 5)}
    obj = api.add_height_field(formula="0 if x > 10 or y > 20 else 4", **ranges)
    root = api.make_figure(obj, studio=True, label_size=0.5)
    true, seen = positions(obj), on_screen(world_points(obj))[:, :2]
    found = {text: points.mean(0) for text, points in label_outlines(root)}
    for text in "11", "12", "13", "21", "22", "23":
        nearest = true[np.linalg.norm(seen - found[text], axis=1).argmin()]
        assert number(text) in nearest[:2]


def test_the_color_bar_has_the_colors_of_the_surface_at_its_labels():
    obj = api.add_height_field(formula="100 + 50x", resolution=(11, 2), reverse_colors=True)
    root = api.make_figure(obj, studio=True, color_bar=True, z_ticks="-1")
    axes = part(root, "Axes")
    heights, colors = on_screen(world_points(axes))[:, 1], axes.data.attributes["Color"].data
    colors = np.array([each.color[:] for each in colors])
    in_bar = np.ptp(colors[:, :3], axis=1) > 0.04
    found = {text: (points.min(0) + points.max(0)) / 2 for text, points in label_outlines(root)}
    for value in 60, 100, 140:
        shown = colors[in_bar][abs(heights[in_bar] - found[str(value)][1]).argmin()]
        vertex = abs(positions(obj)[:, 2] - value).argmin()
        assert shown == pytest.approx(obj.data.attributes["Color"].data[vertex].color[:], abs=0.04)


@pytest.mark.parametrize("settings", [{}, {"sea_level": 150}, {"sea_level": 900}])
def test_the_color_bar_of_a_terrain_runs_down_to_the_sea_floor(tmp_path, settings):
    heights = np.arange(-500, 501, 100)
    header = "ncols 11\nnrows 2\nxllcorner 300000\nyllcorner 4900000\ncellsize 500"
    np.savetxt(tmp_path / "coast.asc", [heights, heights], header=header, comments="")
    obj = api.add_terrain(filepath=tmp_path / "coast.asc", **settings)
    root = api.make_figure(obj, studio=True, color_bar=True, x_ticks="0", y_ticks="0", z_ticks="0")
    axes = part(root, "Axes")
    up, colors = on_screen(world_points(axes))[:, 1], axes.data.attributes["Color"].data
    colors = np.array([each.color[:] for each in colors])
    in_bar = np.ptp(colors[:, :3], axis=1) > 0.04
    found = {text: (points.min(0) + points.max(0)) / 2 for text, points in label_outlines(root)}
    top, foot = (
        max(int(text) for text in found if text.isdigit() and len(text) == 3),
        up[in_bar].min(),
    )
    step = (found[f"{top:g}"][1] - foot) / (top + 500)
    for vertex, value in zip(positions(obj)[:, 2].argsort()[::2], heights, strict=True):
        if value in (-400, -100, 300):
            shown = colors[in_bar][abs(up[in_bar] - foot - step * (value + 500)).argmin()]
            own = obj.data.attributes["Color"].data[vertex].color[:]
            assert shown == pytest.approx(own, abs=0.04)


def test_thinned_labels_keep_zero():
    root = api.make_figure(api.add_height_field(formula="9 + x y", y_range=(2, 3)), ticks=12)
    assert "0.0" in texts(root)


def test_arrows_cross_at_the_origin():
    obj = api.add_height_field(formula="x y", x_range=(-1, 3), resolution=(5, 3))
    root = api.make_figure(obj, style="ARROWS", studio=True)
    origin = world_points(obj)[abs(positions(obj)).sum(1).argmin()]
    faces = world_points(part(root, "Axes")).reshape(-1, 4, 3)
    starts, ends = faces[:, :2].mean(1), faces[:, 2:].mean(1)
    shafts = np.linalg.norm(ends - starts, axis=1) > 0.5
    assert shafts.sum() == 3
    assert abs(np.cross(ends - starts, origin - starts)[shafts]).max() < 0.05


@pytest.mark.parametrize("azimuth", [30, 60, 120, 150, 210])
def test_the_lower_z_labels_of_arrows_keep_away_from_the_steeper_axis(azimuth):
    """Only z has whole numbers here, and at these angles one axis is much the steeper."""
    obj = api.add_height_field(formula="30 x y", resolution=(5, 5))
    root = api.make_figure(obj, style="ARROWS", studio=True, azimuth=math.radians(azimuth))
    origin, *ends = on_screen(world_points(obj)[[12, 2, 10, 14, 22]])[:, :2]
    steepest = min((end - origin for end in ends), key=lambda step: step[1] / np.hypot(*step))
    sides = [p[:, 0].mean() - origin[0] for text, p in label_outlines(root) if text == "−20"]
    assert np.sign(sides).tolist() == [-np.sign(steepest[0])]


def test_the_z_labels_of_arrows_keep_their_side_on_a_turntable():
    scene = bpy.context.scene
    scene.frame_end = 12
    obj = api.add_height_field(formula="30 x y", resolution=(5, 5))
    root = api.make_figure(obj, style="ARROWS", studio=True, turntable=True)
    for frame in range(1, 13):
        scene.frame_set(frame)
        (label,) = (points for text, points in label_outlines(root) if text == "20")
        assert label[:, 0].max() < on_screen(world_points(obj)[[12]])[0, 0]


@pytest.mark.parametrize(("text", "holes"), [("A", 1), ("8", 2), ("θ", 2), ("t", 0)])
def test_a_glyph_is_filled_once_and_keeps_its_holes(text, holes):
    triangles = lettering(text).triangles
    edges = {frozenset(pair) for t in triangles.tolist() for pair in itertools.combinations(t, 2)}
    assert len(np.unique(triangles)) - len(edges) + len(triangles) == 1 - holes  # Euler


def test_each_color_scale_has_a_legend_with_its_name():
    plots = api.add_height_field(formula="x y"), api.add_vector_field(resolution=(2, 2, 2))
    shown = texts(api.make_figure(plots, color_bar=True, z_name="Depth"))
    assert (shown.count("Depth"), shown.count("Strength")) == (2, 1)


def test_a_legend_of_phase_is_in_multiples_of_pi():
    root = api.make_figure(
        api.add_height_field(formula="abs((x + i y)^3 - 1)", color_by="PHASE"), color_bar=True
    )
    assert texts(root)[-6:-1] == ["−π", "−π/2", "0", "π/2", "π"]


def point_label_outlines(*surfaces):
    cards = (a for obj in surfaces for a in obj.children if a.get("gridform_mark") == "Label")
    return [on_screen(world_points(card)[:4])[:, :2] for card in cards]


@pytest.mark.parametrize("projection", ["PERSPECTIVE", "ORTHOGRAPHIC"])
@pytest.mark.parametrize("style", ["BOX", "ARROWS"])
@pytest.mark.parametrize("point", [(1, -1), (-1, 1), (0.123, 0.456)])
def test_the_labels_of_marked_points_cover_no_other_label(point, style, projection):
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 1, 7
    given = {"resolution": (5, 5), "show_point": True, "point": point, "point_name": "Summit"}
    surfaces = [api.add_height_field(formula=text, **given) for text in ("x y", "x y + 0.01")]
    settings = {"style": style, "projection": projection, "turntable": True, **NAMED}
    root = api.make_figure(surfaces, studio=True, **settings)
    for frame in range(1, 8):
        scene.frame_set(frame)
        cards = point_label_outlines(*surfaces)
        assert are_apart(*cards)
        others = label_outlines(root)
        for card in cards:
            assert 0 < card.min() <= card.max() < 1
            assert [text for text, other in others if not are_apart(card, other)] == []


@pytest.mark.parametrize("azimuth", range(0, 360, 60))
def test_the_label_of_a_marked_point_keeps_off_its_arrow(azimuth):
    obj = api.add_height_field(formula="-x", show_point=True, show_gradient=True, point=(0.5, 0))
    api.make_figure(obj, studio=True).gridform.figure.azimuth = math.radians(azimuth)
    (card,) = point_label_outlines(obj)
    shadow = next(a for a in obj.children if a.get("gridform_mark") == "Point")
    for point in on_screen(np.linspace(*world_points(shadow)[-2:]))[:, :2]:
        assert are_apart(card, point[None])


@pytest.mark.parametrize("projection", ["PERSPECTIVE", "ORTHOGRAPHIC"])
@pytest.mark.parametrize("scale", [0.1, 1, 10])
def test_the_label_of_a_far_point_is_in_front_of_the_whole_surface(projection, scale):
    obj = api.add_height_field(formula="r^2", show_point=True, point=(-1, 1), resolution=(9, 9))
    api.make_figure(obj, studio=True, projection=projection).scale = (scale,) * 3
    label = next(a for a in obj.children if a.get("gridform_mark") == "Label")
    card, surface = (on_screen(world_points(each))[:, 2] for each in (label, obj))
    assert bpy.context.scene.camera.data.clip_start < card.min() <= card.max() < surface.min()
