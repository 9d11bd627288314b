"""The command line: in this process for breadth, and through `blender -c` for the rest."""

import shlex
import tomllib
from pathlib import Path

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform.cli import command as cli
from bl_ext.user_default.gridform.cli.console import quiet
from bl_ext.user_default.gridform.generators import GENERATORS
from support.buffers import Gltf, read_stl
from support.paths import ROOT
from support.scenes import read_picture, run_blender

KINDS = {
    "grid": "--colors axes",
    "height-field": "--resolution 9",
    "parametric": "--resolution 9",
    "implicit": "--resolution 9",
    "curve": "--resolution 33 6",
    "vector-field": "--resolution 2",
    "terrain": "--filepath hill.csv",
    "bezier": "--samples 3",
    "voxel-text": "--text Hi --rows 8",
}
MESH_FILES = ("stl", "obj", "ply", "glb", "gltf", "h")
RISING = "height-field --formula t --resolution 2"
SMALL = "--image-size 64 48 --render-samples 4"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with quiet():  # flushes what Blender wrote before, which a test would take for its own
        monkeypatch.chdir(tmp_path)
    Path("hill.csv").write_text("0,0,0\n0,9,1\n0,2,0\n")


def gridform(command):
    assert cli.main(shlex.split(command)) == 0


def files():
    return sorted(file.name for file in Path().iterdir() if file.name != "hill.csv")


def points(path):
    """In Blender's axes."""
    return Gltf(path).attribute("POSITION")[:, [0, 2, 1]] * (1, -1, 1)


def covered(path):
    """(rows, columns) where the picture is not its white background."""
    return read_picture(Path(path).resolve())[..., :3].min(axis=2) < 0.97


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("extension", MESH_FILES)
def test_the_same_settings_give_the_same_bytes(kind, extension):
    for name in ("first", "second"):
        Path(name).mkdir()
        gridform(f"{kind} {KINDS[kind]} -o {name}/a.{extension}")
    first, second = (
        {f.name: f.read_bytes() for f in Path(n).iterdir()} for n in ("first", "second")
    )
    assert first == second
    assert set(first) == {f"a.{extension}", *["a.bin"] * (extension == "gltf")}


@pytest.mark.parametrize("extension", ["obj", "ply", "stl"])
def test_a_mesh_file_holds_the_surface_and_not_its_cage(extension):
    gridform(f"bezier --samples 3 -o a.{extension}")
    count = len(bpy.context.object.data.loop_triangles)
    bpy.ops.wm.read_homefile(use_empty=True)
    getattr(bpy.ops.wm, f"{extension}_import")(filepath=str(Path(f"a.{extension}").resolve()))
    assert [len(obj.data.loop_triangles) for obj in bpy.data.objects] == [count]
    assert not any(edge.is_loose for edge in bpy.data.objects[0].data.edges)


def test_a_blend_holds_the_live_object_alone():
    bpy.ops.mesh.primitive_cube_add()
    gridform("height-field --formula 'a t' --set a=2 --name Wave --fps 10 --frame 5 -o a.blend")
    assert files() == ["a.blend"]
    bpy.ops.wm.open_mainfile(filepath=str(Path("a.blend").resolve()))
    (obj,) = bpy.data.objects
    assert (obj.name, obj.data.vertices[0].co.z) == ("Wave", 1)
    bpy.context.scene.frame_set(20)
    assert obj.data.vertices[0].co.z == 4


def test_patches_can_be_written_and_read_again():
    gridform("bezier -o a.bpt")
    gridform("bezier -o a.glb")
    gridform("bezier --filepath a.bpt -o b.glb")
    assert np.array_equal(points("a.glb"), points("b.glb"))


@pytest.mark.parametrize(
    "flags",
    [
        "--formula -a*x^2 --x-range -2*pi -1e-1 --set a=-1/2 --resolution 3 3",
        "--formula=-a*x^2 --x-range=-2pi,min(-0.1,0) --set=a=-.5 --resolution 3",
        "--formula '- a x^b' --x-range '-2 pi' -.1 --set a=-0.5 b=2 --resolution 3,6/2",
    ],
)
def test_values_may_be_formulas_and_start_with_a_minus(flags):
    gridform(f"height-field {flags} -o a.glb")
    x, _, z = points("a.glb").T
    assert (len(x), x.min(), x.max()) == pytest.approx((9, -2 * np.pi, -0.1))
    assert z == pytest.approx(x**2 / 2, abs=1e-4)


def test_export_options_are_flags():
    gridform(
        "grid --style quads --cells 2 --vertex-layout position "
        "--index-type UINT8 --wireframe -o a.glb"
    )
    assert (Gltf("a.glb").indices(1).shape, Gltf("a.glb").indices(1).dtype) == ((12, 2), np.uint8)
    gridform("height-field --formula sin(r)/r --resolution 9 --solid --width-mm 80 -o a.stl")
    assert np.ptp(read_stl("a.stl")[1][..., 0]) == 80


@pytest.mark.parametrize("kind", GENERATORS)
def test_help_lists_every_setting(kind, capsys):
    gridform(f"{kind.replace('_', '-')} --help")
    text = capsys.readouterr().out
    for name in GENERATORS[kind].settings().keys() - {"sliders", "cage"}:
        assert f"--{name.replace('_', '-')}" in text


def test_the_version_is_that_of_the_manifest(capsys):
    gridform("--version")
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    assert capsys.readouterr().out == f"Gridform {manifest['version']}\n"


def test_one_number_sets_both_sides_of_a_crop():
    gridform("terrain --filepath hill.csv --crop-size 2 -o a.glb")
    assert len(points("a.glb")) == 4


def test_frames_are_numbered_and_follow_the_time():
    gridform(f"{RISING} --frames 9-11 --fps 10 -o a.glb")
    gridform(f"{RISING} --frames 7..7 -o b##c.obj")
    assert files() == ["a_0009.glb", "a_0010.glb", "a_0011.glb", "b07c.obj"]
    assert [points(name)[0, 2] for name in files()[:3]] == pytest.approx([0.9, 1, 1.1])


@pytest.mark.parametrize("frames", ["1-2", "2-30"])
def test_a_range_may_start_on_an_empty_frame(frames):
    gridform(f"height-field --formula sqrt(t-0.5-r^2) --resolution 9 --frames {frames} -o a.ply")
    assert b"element vertex 0\n" in Path("a_0002.ply").read_bytes()
    assert frames == "1-2" or b"element vertex 0\n" not in Path("a_0030.ply").read_bytes()


def test_a_format_that_cannot_be_empty_skips_the_frame(capfd):
    gridform("height-field --formula sqrt(t-1.5-r^2) --solid --fps 1 --frames 1-2 -o a.stl")
    assert files() == ["a_0002.stl"]
    assert "Skipped a_0001.stl: the frame is empty" in capfd.readouterr().out


def test_a_preview_of_a_growing_surface_is_framed_on_it():
    growing = "--formula 9+sqrt(t-1.5-r^2) --fps 1 --timeline 1-2 --frames 1-2"
    gridform(f"height-field {growing} {SMALL} -o a.png")
    assert not covered("a_0001.png").any()
    assert covered("a_0002.png").mean() > 0.3


def test_a_table_may_have_any_name(capfd):
    Path("hill.csv").rename("hill.pts")
    gridform("terrain --filepath hill.pts --table matrix -o a.glb")
    note = "gridform: note: No cell size: assumed a relief of a fifth of the width\n"
    assert (len(points("a.glb")), capfd.readouterr().err) == (9, note)


def test_a_terrain_with_nothing_to_assume_gets_no_note(capfd):
    np.zeros((3, 3), ">i2").tofile("N44W072.hgt")
    gridform("terrain --filepath N44W072.hgt -o a.glb")
    assert (len(points("a.glb")), capfd.readouterr().err) == (9, "")


@pytest.mark.parametrize("extension", ["glb", "ply", "stl"])
@pytest.mark.parametrize("flags", ["--loop", "--solid", "--formula sqrt(t*9-r)"])
def test_a_split_range_gives_the_same_bytes(extension, flags):
    gridform(f"height-field {flags} --resolution 17 --frames 1-3 -o whole.{extension}")
    gridform(f"height-field {flags} --resolution 17 --frames 3-4 -o part.{extension}")
    assert (
        Path(f"whole_0003.{extension}").read_bytes() == Path(f"part_0003.{extension}").read_bytes()
    )


def test_a_split_range_keeps_its_camera_and_the_object_in_view():
    gridform(f"{RISING} {SMALL} --fps 1 --timeline 1-3 --frames 1-3 -o whole.png")
    gridform(f"{RISING} {SMALL} --fps 1 --timeline 1-3 --frames 3 -o part.png")
    pictures = [covered(f"whole_000{frame}.png") for frame in (1, 2, 3)]
    assert np.array_equal(pictures[2], covered("part_0003.png"))
    heights = [np.nonzero(picture)[0].mean() for picture in pictures]
    assert heights[0] + 3 < heights[1] < heights[2] - 3
    assert not any(picture[[0, -1]].any() for picture in pictures)


@pytest.mark.parametrize(
    "command",
    [*(f"{k} {v}" for k, v in KINDS.items()), "grid --size 1e-3", "grid --size 1e5 --style lines"],
)
def test_a_preview_is_framed(command):
    gridform(f"{command} --image-size 128 96 --render-samples 4 -o 'a#.png'")
    rows, columns = np.nonzero(covered("a#.png"))
    assert min(rows.min(), columns.min(), 95 - rows.max(), 127 - columns.max()) > 1
    assert max(np.ptp(rows) / 96, np.ptp(columns) / 128) > 0.8


def test_a_preview_has_true_colors():
    gridform("grid --colors uv --view 0 90 --image-size 64 --render-samples 64 -o a.png")
    middle = read_picture(Path("a.png").resolve())[28:36, 28:36, :3].mean(axis=(0, 1))
    assert middle[:2] == pytest.approx((0.735, 0.735), abs=0.03)  # 0.5 in sRGB


def test_a_preview_shows_the_colors_of_bare_edges():
    gridform("grid --style lines --colors axes --view 0 90 --image-size 256 -o a.png")
    red, green, _, _ = read_picture(Path("a.png").resolve())[127, 140]
    assert red > green + 0.1


def test_a_movie_has_its_frames():
    gridform(f"{RISING} {SMALL} --frames 2-5 --fps 12 -o a.mp4")
    assert files() == ["a.mp4"]
    clip = bpy.data.movieclips.load(str(Path("a.mp4").resolve()))
    assert (clip.frame_duration, clip.size[:], round(clip.fps)) == (4, (64, 48), 12)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "Name a KIND"),
        ("cube -o a.stl", "invalid choice: 'cube'"),
        ("-x", "invalid choice: '-x'"),
        ("grid", "required: -o"),
        ("terrain -o a.stl", "needs --filepath"),
        ("grid --cell 3 -o a.stl", "unrecognized arguments: --cell 3"),
        ("grid -x -o a.stl", "unrecognized arguments: -x"),
        ("grid -o a.fbx", "must end in one of .blend"),
        ("grid -o a.bpt", "must end in one of .blend"),
        ("grid -o absent/a.stl", "folder does not exist"),
        ("grid --cells 2.5 -o a.stl", "--cells: must be a whole number"),
        ("grid --cells 1 2 3 -o a.stl", "--cells: needs 2 numbers"),
        ("grid --cells 1e5 -o a.stl", "over the limit"),
        ("grid --size 1/0 -o a.stl", "--size: "),
        ("grid --size '' -o a.stl", "--size: "),
        ("grid --style dots -o a.stl", "--style: must be one of"),
        ("grid --style lines -o a.stl", "no faces to print"),
        ("grid --wireframe -o a.stl", "--wireframe is for .glb, .gltf, .h, .js, .mjs, not .stl"),
        ("grid --frames 5-1 -o a.stl", "--frames: needs FIRST-LAST"),
        ("grid --frames 1-2 --frame 2 -o a.stl", "--frame goes with neither"),
        ("grid --image-size 33 -o a.mp4", "even width and height"),
        ("height-field --x-range 3 -o a.stl", "--x-range: needs 2 numbers"),
        ("height-field --formula 'sinn(x)\n' -o a.stl", "sinn"),
        ("height-field --formula x --set a=2 -o a.stl", "no slider a"),
        ("height-field --formula 'a sinn(x)' --set a=2 -o a.stl", "sinn"),
        ("height-field --set a -o a.stl", "as in a=2"),
        (
            "height-field --formula 1e5tx --contours --contour-step 1 --frames 0-1 -o a.mp4",
            "Frame 1: ",
        ),
        ("height-field --formula sqrt(t-1-r) -o a.obj", "Frame 1: This frame is empty"),
        ("terrain --filepath absent.tif -o a.stl", "File not found"),
        ("terrain --image hill.csv -o a.stl", "hill.csv"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(command, message, capfd):
    Path("a.stl").write_text("old")
    capfd.readouterr()
    assert cli.main(shlex.split(command)) == 1
    output, error = capfd.readouterr()
    assert (output, len(error.splitlines())) == ("", 1)
    assert message in error
    assert (files(), Path("a.stl").read_text()) == (["a.stl"], "old")


def test_a_flag_that_does_nothing_gets_a_warning(capsys):
    gridform("height-field --resolution 3 --base 0.2 -o a.glb")
    assert (
        capsys.readouterr().err == "gridform: warning: --base has no effect with these settings\n"
    )


def test_through_blender_the_output_is_clean_and_the_same():
    flags = "height-field --formula -sin(r)/r --resolution 9 --solid -o"
    result = run_blender("-c", "gridform", *flags.split(), "a.obj")
    assert (result.returncode, result.stderr) == (0, "")
    banner, *lines = result.stdout.splitlines()  # --background prints the banner
    assert (banner[:7], [line[:12] for line in lines]) == ("Blender", ["Wrote a.obj:"])
    gridform(f"{flags} b.obj")
    assert Path("a.obj").read_bytes() == Path("b.obj").read_bytes()


def test_through_blender_bad_input_exits_with_1():
    result = run_blender("-c", "gridform", "height-field", "--formula", "x +", "-o", "a.stl")
    assert (result.returncode, len(result.stderr.splitlines()), files()) == (1, 1, [])


def test_a_surface_that_vanishes_leaves_blank_pictures():
    gridform(f"height-field --formula 'sqrt(1 - 9t - r^2)' --frames 1-3 {SMALL} -o a#.png")
    assert [read_picture(Path(f"a{n}.png")).min() > 0.9 for n in (1, 3)] == [False, True]
