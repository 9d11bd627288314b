"""Real fonts as pixels: legibility, fallback, and what is said when a font fails."""

import random
import string
from pathlib import Path

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core import cache
from mathutils.bvhtree import BVHTree
from support.bitmaps import bitmap, counter_count, piece_count
from support.lettering import font, letters, pixels, woff2
from support.scenes import inventory

ALPHABET = string.ascii_letters + string.digits
COUNTERS = dict.fromkeys("abdeopqADOPQR0469", 1) | {"B": 2, "8": 2}
each_small_size = pytest.mark.parametrize("rows", [8, 9, 10, 11, 12, 16])


@each_small_size
@pytest.mark.parametrize("name", ["builtin", "inter"])
def test_small_letters_keep_their_strokes_and_counters(name, rows):
    drawn = letters(ALPHABET, font_path=font(name), rows=rows)
    counters = COUNTERS | {"g": 1, "4": int(name != "builtin")}  # Blender's Inter has an open 4
    for index, letter in enumerate(ALPHABET):
        assert piece_count(drawn[index]) == (2 if letter in "ij" else 1), letter
        assert counter_count(drawn[index]) == counters.get(letter, 0), letter


@each_small_size
def test_a_small_script_keeps_its_strokes_and_counters(rows):
    text = "abdegopq08"
    for index, drawn in letters(text, font_path=font("lobster"), rows=rows).items():
        assert piece_count(drawn) == 1, text[index]
        assert counter_count(drawn) >= 1, text[index]


@each_small_size
@pytest.mark.parametrize("name", ["builtin", "inter", "lobster"])
def test_no_two_small_letters_look_the_same(name, rows):
    drawn = letters(string.ascii_lowercase, font_path=font(name), rows=rows).values()
    assert len({(letter.shape, letter.tobytes()) for letter in drawn}) == 26


@each_small_size
@pytest.mark.parametrize("name", ["builtin", "inter"])
def test_the_hook_of_a_small_f_stands_clear_of_its_bar(name, rows):
    drawn = pixels(text="f", font_path=font(name), rows=rows)
    past_stem = np.flatnonzero(drawn[0])[-1] + 1
    assert piece_count(drawn[:, past_stem:]) == 2


@pytest.mark.parametrize("rows", [8, 10, 12])
def test_the_words_of_a_small_script_stay_apart(rows):
    is_inked = pixels(text="own fox jumps", font_path=font("lobster"), rows=rows).any(axis=0)
    assert (np.diff(np.flatnonzero(is_inked)) > 3).sum() == 2


def test_a_letter_is_the_same_whichever_others_the_text_has():
    text = ALPHABET + "".join(map(chr, range(0x4E00, 0x4E00 + 1100)))  # more than are drawn at once
    drawn = letters(text[::-1], rows=8)
    for index in (0, 1, 500, len(text) - 1):
        cache.clear()
        assert np.array_equal(drawn[index], pixels(text=text[~index], rows=8))


@pytest.mark.parametrize("boldness", [0, 1])
def test_small_neighbours_do_not_touch(boldness):
    text = "rnftxyvwAVWTY"
    assert piece_count(pixels(text=text, rows=8, boldness=boldness)) == len(text)


@pytest.mark.parametrize("boldness", [1, 2])
def test_bold_letters_keep_their_counters(boldness):
    for drawn in letters("abdeopqDOPR069", rows=16, boldness=boldness).values():
        assert counter_count(drawn) >= 1


@pytest.mark.parametrize("rows", [9, 13, 70])
def test_a_letter_is_the_same_wherever_it_stands(rows):
    text, alone = "eiemWe e.e", pixels(text="e", rows=rows)
    for index, drawn in letters(text, rows=rows).items():
        assert text[index] != "e" or np.array_equal(drawn, alone)


@pytest.mark.parametrize(("name", "cap_height"), [("inter", 0.7275), ("lobster", 0.75)])
def test_rows_are_voxels_to_the_em(name, cap_height):
    assert len(pixels(text="H", font_path=font(name), rows=200)) == pytest.approx(
        200 * cap_height, abs=1
    )


@pytest.mark.parametrize("rows", [64, 100])
def test_overlapping_contours_fill_solid(rows):
    text = "xtf+#&e"
    drawn = letters(text, font_path=font("inter"), rows=rows)
    assert [counter_count(letter) for letter in drawn.values()] == [0, 0, 0, 0, 1, 2, 1]
    assert piece_count(pixels(text="lulu", font_path=font("lobster"), rows=rows)) == 1


def test_the_vga_font_gives_the_capital_a_of_its_rom():
    rows = "...#...", "..###..", ".##.##.", *["##...##"] * 2, "#######", *["##...##"] * 4
    assert np.array_equal(pixels(text="A", font_path=font("vga"), rows=16), bitmap(*rows))


@pytest.mark.parametrize(("name", "rows"), [("vga", 16), ("vga", 32), ("cga", 8)])
def test_a_pixel_font_matches_blenders_own_text_pixel_for_pixel(name, rows):
    text = " ".join([ALPHABET, string.punctuation, "é░█"])
    bpy.ops.object.text_add()
    reference = bpy.context.object
    reference.data.body, reference.data.font = text, bpy.data.fonts.load(font(name))
    reference.data.size = rows
    mesh = reference.to_mesh()
    corners = np.array([vertex.co[:] for vertex in mesh.vertices])
    tree = BVHTree.FromPolygons(corners.tolist(), [face.vertices[:] for face in mesh.polygons])
    x, y = (np.arange(values.min().round(), values.max().round()) for values in corners.T[:2])
    expected = [
        [tree.ray_cast((column + 0.47, row + 0.56, 1), (0, 0, -1))[0] is not None for column in x]
        for row in y
    ]
    assert np.array_equal(pixels(text=text, font_path=font(name), rows=rows), expected)


def test_a_pixel_font_keeps_its_cells_at_a_size_that_is_not_hinted():
    small, large = (pixels(text="Hi, W", font_path=font("vga"), rows=rows) for rows in (16, 80))
    assert np.array_equal(large, small.repeat(5, axis=0).repeat(5, axis=1))


def test_a_pixel_font_at_another_size_says_which_is_its_own():
    assert "exact at 16 rows" in api.add_voxel_text(font_path=font("vga")).data.gridform.notes


@pytest.mark.parametrize("name", ["builtin", "inter", "lobster", "vga"])
def test_fallback_fonts_supply_accents_cjk_and_emoji(name):
    drawn = letters("三田ệ😀", font_path=font(name), rows=32)
    assert [piece_count(drawn[index]) for index in range(3)] == [3, 1, 3]
    assert counter_count(drawn[1]) == 4
    assert len(drawn[1]) == pytest.approx(26, abs=2)
    assert drawn[3].shape == pytest.approx((32, 32), abs=4)


def test_a_mark_with_no_ready_made_letter_sits_on_its_base():
    marked, plain = pixels(text="x\u0301", rows=32), pixels(text="x", rows=32)
    assert piece_count(marked) == 2
    assert marked.shape[1] == pytest.approx(plain.shape[1], abs=1)


@pytest.mark.parametrize("name", ["builtin", "inter", "vga"])
def test_a_character_that_no_font_has_is_named(name):
    before = inventory()
    with pytest.raises(api.GridformError, match=r"No font has the character U\+0F40 TIBETAN"):
        api.add_voxel_text(text="a\u0f40", font_path=font(name))
    assert inventory() == before


def test_a_missing_or_broken_font_is_named(tmp_path):
    before, path = inventory(), tmp_path / "broken.ttf"
    with pytest.raises(api.GridformError, match=r"File not found: .*broken\.ttf"):
        api.add_voxel_text(font_path=path)
    for content in (b"", b"no font" * 99):
        path.write_bytes(content)
        with pytest.raises(RuntimeError, match=r"broken\.ttf: not a TrueType"):
            bpy.ops.gridform.add_voxel_text(font_path=str(path))
    assert inventory() == before


@pytest.mark.parametrize("name", ["vga", "lobster"])
def test_damaged_fonts_give_a_mesh_or_a_message(name, tmp_path):
    original, generator, before = Path(font(name)).read_bytes(), random.Random(7), inventory()
    for attempt in range(16):
        data = bytearray(
            original[: generator.randrange(len(original))] if attempt % 4 == 0 else original
        )
        for _ in range(len(data) // 300):
            data[generator.randrange(len(data))] = generator.randrange(256)
        (path := tmp_path / f"{attempt}.ttf").write_bytes(data)
        try:
            mesh = api.build(api.VoxelText(font_path=path))
        except api.GridformError:
            continue
        assert np.isfinite(mesh.positions).all()
    assert inventory() == before


def test_a_web_font_is_the_same_font(tmp_path):
    original, path = Path(font("vga")).read_bytes(), tmp_path / "web 'font'.woff2"
    path.write_bytes(woff2(original))
    np.testing.assert_array_equal(pixels(font_path=path), pixels(font_path=font("vga")))
    path.write_bytes(woff2(original)[:9000])
    with pytest.raises(api.GridformError, match=r"web 'font'\.woff2: the font is cut off"):
        pixels(font_path=path)


def test_a_font_that_is_cut_off_is_refused(tmp_path):
    (path := tmp_path / "half.ttf").write_bytes(Path(font("vga")).read_bytes()[:35_000])
    with pytest.raises(api.GridformError, match=r"half\.ttf: cut off"):
        api.add_voxel_text(font_path=path)


@pytest.mark.parametrize("name", ["builtin", "lobster", "vga"])
@pytest.mark.parametrize("rows", [12, 80])
def test_typing_a_letter_at_a_time_gives_the_same_text(name, rows):
    text, settings = "fox 三田, ệ", {"font_path": font(name), "rows": rows}
    cache.clear()
    typed = [pixels(text=text[: count + 1], **settings) for count in range(len(text))][-1]
    cache.clear()
    assert np.array_equal(typed, pixels(text=text, **settings))


def test_a_changed_font_file_is_read_again(tmp_path):
    (path := tmp_path / "font.ttf").write_bytes(Path(font("vga")).read_bytes())
    assert pixels(text="H", font_path=path, rows=16).shape == (10, 7)
    path.write_bytes(Path(font("cga")).read_bytes())
    assert pixels(text="H", font_path=path, rows=16).shape == (14, 12)


def test_the_users_own_fonts_are_left_alone():
    bpy.ops.object.text_add()
    bpy.data.fonts.load(font("vga"))
    users = {own.name: own.users for own in bpy.data.fonts}
    cache.clear()
    api.build(api.VoxelText(text="A三", font_path=font("vga")))
    assert {own.name: own.users for own in bpy.data.fonts} == users
