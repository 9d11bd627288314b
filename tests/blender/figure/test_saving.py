"""Save Figure, from a script and from the command line."""

import struct

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.cli.command import main
from support.figures import pixels, read_off, render_frames
from support.scenes import positions

SMALL = {"width_mm": 50.8, "dpi": 100}


def test_a_picture_has_its_width_and_dpi_and_is_tightly_framed(tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=50)  # which is not in the figure
    root = api.make_figure(api.add_height_field(formula="x y"), title="Saddle", color_bar=True)
    kinds = "objects", "scenes", "worlds", "lights", "cameras"
    before = [getattr(bpy.data, kind).keys() for kind in kinds]
    api.save_figure(root, path := tmp_path / "a.png", **SMALL)
    assert [getattr(bpy.data, kind).keys() for kind in kinds] == before
    data = path.read_bytes()
    assert data.count(b"pHYs") == 1
    assert struct.unpack_from(">IIB", data, data.index(b"pHYs") + 4) == (3937, 3937, 1)
    is_ink = (pixels(path)[..., :3] < 0.99).any(axis=2)
    assert is_ink.shape[1] == 200
    for line in is_ink.any(axis=0), is_ink.any(axis=1):
        assert 1 <= line.argmax() <= 7
        assert 1 <= line[::-1].argmax() <= 7


@pytest.mark.parametrize("background", ["DARK", "TRANSPARENT"])
def test_backgrounds_and_a_surface_without_grain(background, tmp_path):
    bowl = api.add_height_field(formula="x^2 + y^2", colormap="GREY")
    paper = api.add_height_field(formula="3", x_range=(2, 3), look="HIDDEN_LINE")  # it is unlit
    root = api.make_figure(
        [bowl, paper], x_limits=(-1, 1), z_limits=(0, 2), background=background, elevation=1.2
    )
    api.save_figure(root, path := tmp_path / "a.png", **SMALL)
    picture = pixels(path)
    assert picture[0, 0, 3] == 0 if background == "TRANSPARENT" else picture[0, 0, :3].max() < 0.15
    row = len(picture) // 2
    middle = picture[row - 12 : row + 12, 90:115, 0]
    assert middle.mean() > 0.05
    assert abs(np.diff(middle, 2)).mean() < 1 / 255


def name_the_scene(variable, path):
    variable.type, target = "SINGLE_PROP", variable.targets[0]
    target.id_type = "SCENE"
    target.id, target.data_path = bpy.context.scene, path


@pytest.mark.parametrize("names_the_scene", [False, True])
def test_a_surface_can_fade_on_a_turntable(names_the_scene, tmp_path):
    bpy.context.scene.frame_end = 4
    obj = api.add_height_field(formula="x y", color_by="PLAIN", plain_color=(1, 0, 0))
    for frame, opacity in (4, 0), (1, 1):
        obj.gridform.height_field.opacity = opacity
        obj.gridform.height_field.keyframe_insert("opacity", frame=frame)
    root = api.make_figure(obj, turntable=True)
    for variable in root.animation_data.drivers[0].driver.variables if names_the_scene else ():
        name_the_scene(variable, f"frame_{variable.name}")  # as in some saved files
    reds = [(p[..., 0] - p[..., 1]).mean() for p in render_frames(root, tmp_path)]
    assert reds[0] > reds[1] > reds[2] > 0.005 > reds[3]


def test_a_driver_on_the_scenes_frame_moves_in_a_movie_and_is_left_as_it_was(tmp_path):
    scene = bpy.context.scene
    scene.frame_end = 2
    obj = api.add_height_field(formula="x y", color_by="PLAIN", plain_color=(1, 0, 0))
    root, driver = api.make_figure(obj), obj.driver_add("hide_render").driver
    name_the_scene(variable := driver.variables.new(), "frame_current")
    driver.expression = "var > 1"
    first, second = ((p[..., 0] - p[..., 1]).mean() for p in render_frames(root, tmp_path))
    assert first > 0.005 > second
    target = variable.targets[0]
    assert (variable.type, target.id, target.data_path) == ("SINGLE_PROP", scene, "frame_current")


def test_a_turntable_suits_the_frames_of_the_scene_that_shows_it():
    root = api.make_figure(api.add_height_field(formula="x y"), turntable=True)
    other = bpy.data.scenes.new("Other")
    other.collection.objects.link(root)
    for scene, last in (bpy.context.scene, 10), (bpy.context.scene, 20), (other, 8):
        scene.frame_end = last
        scene.frame_set(3)
        turned = root.evaluated_get(scene.view_layers[0].depsgraph).delta_rotation_euler.z
        assert turned == pytest.approx(2 * np.pi * 2 / last)


def test_a_size_past_the_limit_is_refused(tmp_path):
    root = api.make_figure(api.add_height_field(formula="x y"))
    with pytest.raises(api.GridformError, match="16,384"):
        api.save_figure(root, tmp_path / "a.png", width_mm=2000, dpi=1200)


def test_the_command_puts_several_formulas_and_kinds_in_one_figure(tmp_path):
    words = "height-field --formula x^2+y^2 --formula=-x --x-range -5 5 --figure --title Two"
    more = "--and parametric --figure-height 0.5 --view 90 45 -o"
    path = tmp_path / "a.blend"
    assert main([*words.split(), *more.split(), str(path)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(path))
    (root,) = (obj for obj in bpy.data.objects if obj.type == "EMPTY")
    settings = root.gridform.figure
    assert (settings.title, settings.height) == ("Two", 0.5)
    assert settings.azimuth == pytest.approx(np.pi / 2)
    plots = [obj for obj in root.children if obj.is_property_set("gridform")]
    assert sorted(round(positions(obj)[:, 2].max()) for obj in plots)[1:] == [5, 26]
    for obj in plots:
        np.testing.assert_allclose(read_off(obj), positions(obj), atol=1e-3)


def test_the_command_writes_a_picture_of_the_stated_size(tmp_path):
    words = "height-field --formula x*y --figure --width-mm 25.4 --dpi 64 -o"
    assert main([*words.split(), str(tmp_path / "a.png")]) == 0
    assert pixels(tmp_path / "a.png").shape[1] == 64


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--title A -o a.png", "--title needs --figure"),
        ("--and grid -o a.png", "--and needs --figure"),
        ("--figure -o a.stl", "--figure is for"),
        ("--figure --image-size 9 9 -o a.png", "--width-mm and --dpi"),
    ],
)
def test_the_command_refuses_flags_that_do_not_go_together(words, message, capfd):
    assert main(["height-field", *words.split()]) == 1
    assert message in capfd.readouterr().err
