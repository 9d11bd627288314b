"""Voxel text as an object: styles, sizes, plates, sources and animation."""

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core import cache
from support.bitmaps import bitmap
from support.geometry import Shape
from support.lettering import font, pixels
from support.scenes import inventory, positions, read_picture, render, set_up_camera

each_style = pytest.mark.parametrize("style", ["SHELL", "MERGED", "CUBES"])
FLAG = bitmap("###", "##.", "#..", "#..")


def values(obj, name):
    return np.array([item.value for item in obj.data.attributes[name].data])


def triangle_count(**settings):
    topology = api.build(api.VoxelText(**settings)).topology
    return len(topology.corner_verts) - 2 * len(topology.face_starts)


def flag_image():
    """Red, with a mid-grey foot."""
    rgba = np.where(FLAG[..., None], (1.0, 0, 0, 1), 0)
    rgba[0, 0] = 128 / 255, 128 / 255, 128 / 255, 1
    image = bpy.data.images.new("Flag", 3, 4, alpha=True)
    image.pixels = rgba.ravel().tolist()
    return image


def test_the_default_is_one_closed_object_and_leaves_nothing_else():
    cache.clear()
    expected = inventory() | {"objects": ["Voxel Text"], "meshes": ["Voxel Text"]}
    assert bpy.ops.gridform.add_voxel_text() == {"FINISHED"}
    assert inventory() == expected
    assert Shape.of(bpy.context.object.data).is_closed_manifold()
    assert bpy.context.object.data.uv_layers


@pytest.mark.parametrize("style", ["SHELL", "MERGED"])
@pytest.mark.parametrize("plate", ["NONE", "RAISED", "ENGRAVED"])
def test_it_survives_a_trip_through_stl(style, plate, tmp_path):
    words = {"text": "Wavy 8x", "rows": 9}  # strokes of one voxel, which meet along edges
    ink = pixels(**words)
    area = (ink.shape[0] + 4) * (ink.shape[1] + 4)
    voxels = {"NONE": 3 * ink.sum(), "RAISED": area + 3 * ink.sum()}
    voxels["ENGRAVED"] = 4 * area - 3 * ink.sum()
    plating = {"plate": plate, "plate_margin": 2, "plate_thickness": 1}
    api.add_voxel_text(style=style, depth=3, voxel_size=0.5, **plating, **words)
    bpy.ops.wm.stl_export(filepath=str(tmp_path / "text.stl"))
    bpy.ops.wm.stl_import(filepath=str(tmp_path / "text.stl"))
    shape = Shape.of(bpy.context.object.data)
    assert shape.is_closed_manifold()
    assert shape.volume() == pytest.approx(voxels[plate] / 8, rel=1e-3)
    if plate != "NONE":
        assert len(shape.points) - len(shape.faces) / 2 == 2  # one piece, with no holes


@pytest.mark.parametrize("name", ["builtin", "inter", "lobster"])
@pytest.mark.parametrize("depth", [1, 3])
def test_merged_has_at_most_a_fifth_of_the_triangles(name, depth):
    settings = {"font_path": font(name), "rows": 64, "depth": depth}
    assert (
        triangle_count(style="MERGED", **settings) <= triangle_count(style="SHELL", **settings) / 5
    )


@each_style
@pytest.mark.parametrize("plate", ["NONE", "RAISED"])
def test_a_stated_size_is_the_overall_size(style, plate):
    text = api.add_voxel_text(style=style, plate=plate, width=0.06)
    assert np.ptp(positions(text)[:, 0]) == pytest.approx(0.06)
    api.update(text, width=0, height=2, standing=True)
    assert np.ptp(positions(text)[:, 2]) == pytest.approx(2)
    api.update(text, width=1)
    assert np.ptp(positions(text)[:, 0]) == pytest.approx(1)


@each_style
def test_a_new_voxel_size_scales_the_same_mesh(style):
    text = api.add_voxel_text(style=style, voxel_size=0.1)
    before = positions(text)
    text.gridform.voxel_text.voxel_size = 0.3
    assert positions(text) == pytest.approx(3 * before, abs=1e-5)


@each_style
def test_faces_know_their_character_and_line(style):
    text = api.add_voxel_text(text=r"H H\nH", style=style, plate="RAISED", alignment="LEFT")
    characters, lines = values(text, "character"), values(text, "line")
    assert set(zip(characters, lines, strict=True)) == {(-1, -1), (0, 0), (2, 0), (3, 1)}
    centers = np.array([face.center for face in text.data.polygons])
    first, second, below = (centers[characters == index] for index in (0, 2, 3))
    assert first[:, 0].max() < second[:, 0].min()
    assert below[:, 1].max() < first[:, 1].min()


@pytest.mark.parametrize(("system", "side"), [("METRIC", "2 mm"), ("NONE", "0.002")])
def test_the_notes_give_the_voxel_size_in_the_scenes_units(system, side):
    bpy.context.scene.unit_settings.system = system
    text = api.add_voxel_text(image=flag_image(), width=0.006)
    assert text.data.gridform.notes.splitlines()[0] == f"3 × 4 × 3 voxels of {side}"


def test_a_doubled_backslash_is_a_backslash():
    assert set(values(api.add_voxel_text(text=r"a\\n\b"), "character")) == set(range(5))


@pytest.mark.parametrize("text", ["", "  ", r"\n", "\u200b"])
def test_empty_text_is_refused_and_an_object_keeps_its_mesh(text):
    with pytest.raises(RuntimeError, match="The text is empty"):
        bpy.ops.gridform.add_voxel_text(text=text)
    obj = api.add_voxel_text()
    before = positions(obj)
    obj.gridform.voxel_text.text = text
    assert obj.gridform.error == "The text is empty"
    assert np.array_equal(positions(obj), before)


def test_a_text_block_is_written_as_it_is_and_followed():
    block = bpy.data.texts.new("Poem")
    with pytest.raises(api.GridformError, match="The text block Poem is empty"):
        api.add_voxel_text(text_block=block)
    block.from_string("a\\n\r\nb\n")
    bpy.ops.gridform.add_voxel_text(text_block="Poem")
    text = bpy.context.object
    assert set(values(text, "character")) == {0, 1, 2, 3}
    assert set(values(text, "line")) == {0, 1}
    block.from_string("a\nb\nc")
    bpy.context.scene.frame_set(2)
    assert set(values(text, "line")) == {0, 1, 2}


def test_a_cut_off_image_is_refused(tmp_path):
    image = bpy.data.images.new("Chart", 128, 128)
    image.generated_type, image.file_format = "COLOR_GRID", "JPEG"
    image.save(filepath=str(path := tmp_path / "chart.jpg"))
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(api.GridformError, match=r"chart\.jpg: cut off"):
        api.add_voxel_text(image_path=path)


@pytest.mark.parametrize("from_file", [False, True])
def test_an_image_keeps_its_shape_and_colors(from_file, tmp_path):
    source = {"image": (image := flag_image())}
    if from_file:
        image.save(filepath=str(tmp_path / "flag.png"))
        bpy.data.images.remove(image)
        source = {"image_path": tmp_path / "flag.png"}
    assert np.array_equal(pixels(**source), FLAG)
    mesh = api.add_voxel_text(voxel_size=1, **source).data
    for face in mesh.polygons:
        expected = (0.2159, 0.2159, 0.2159, 1) if face.center.y < -1 else (1, 0, 0, 1)
        for corner in face.loop_indices:
            color = mesh.color_attributes["Color"].data[corner].color[:]
            assert color == pytest.approx(expected, abs=1e-3)
    assert len(bpy.data.images) == (not from_file)


def test_an_image_renders_in_its_colors(tmp_path):
    api.add_voxel_text(image=flag_image(), width=1.5)
    set_up_camera(pixels=16)
    red, green, blue, _ = render(tmp_path / "flag.png")[14, 8]
    assert red > 0.9
    assert max(green, blue) < 0.3


def test_keyframed_settings_reach_a_render(tmp_path):
    text = api.add_voxel_text(text="I", font_path=font("inter"), rows=10, voxel_size=0.125)
    for frame, rows in ((1, 10), (2, 20)):
        text.gridform.voxel_text.rows = rows
        text.keyframe_insert("gridform.voxel_text.rows", frame=frame)
    set_up_camera(width=4, pixels=32)
    scene = bpy.context.scene
    scene.frame_end, scene.render.filepath = 2, str(tmp_path / "frame#")
    before = inventory()
    cache.clear()  # so that the font is traced during the render
    bpy.ops.render.render(animation=True)
    assert inventory() | {"images": []} == before
    covered = [read_picture(tmp_path / f"frame{frame}.png")[..., 3].sum() for frame in (1, 2)]
    assert covered == pytest.approx([7 * 1, 15 * 2], rel=0.15)


@each_style
@pytest.mark.parametrize("plate", ["RAISED", "ENGRAVED"])
def test_letters_are_lighter_than_a_dark_plate(style, plate):
    text = api.add_voxel_text(text="Ada", style=style, plate=plate)
    assert not text.data.color_attributes
    api.update(text, dark_plate=True)
    colors = text.data.attributes["Color"].data
    reds = np.array([colors[face.loop_start].color[0] for face in text.data.polygons])
    is_letter = values(text, "character") >= 0
    assert reds[is_letter].min() > 5 * reds[~is_letter].max()
    assert text.data.materials[0].name == "Gridform Color"
