"""The world's scripts as voxels, beside what Pillow draws with Raqm, FriBiDi and FreeType."""

import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import PIL
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.font_library import font_stack
from bl_ext.user_default.gridform.core.text.characters import split
from bl_ext.user_default.gridform.core.text.typesetting import Lettering, typeset
from support.bitmaps import piece_count
from support.lettering import cubes, font
from support.paths import ROOT

ROWS, TOLERANCE = 160, 3
NAMES = {
    "Inter": "AVATAR To Wave",
    "NotoSansArabic": "محمَّدالسلام",
    "NotoSansBengali": "ক্ষিতীশকৌশিক",
    "NotoSansDevanagari": "किरणश्रीलक्ष्मी",
    "NotoSansGujarati": "કિર્તિશ્રી",
    "NotoSansGurmukhi": "ਪ੍ਰਿੰਸਸਿੰਘ",
    "NotoSansHebrew": "שָׁלוֹם",
    "NotoSansKannada": "ಲಕ್ಷ್ಮಿಕನ್ನಡ",
    "NotoSansKhmer": "ខ្មែរស្រី",
    "NotoSansMalayalam": "കൃഷ്ണകൊച്ചി",
    "NotoSansMyanmar": "မြန်မာကျော်",
    "NotoSansTamil": "கொடிதமிழ்",
    "NotoSansTelugu": "శ్రీలక్ష్మి",
    "NotoSansThai": "น้ำผึ้งที่นี่ปู่",
}


def shipped(name):
    return next(Path(bpy.utils.system_resource("DATAFILES", path="fonts")).glob(f"{name}*"))


def stencil(text, path=None, weight=400, rows=ROWS, **options):
    return typeset(split(text), font_stack(path, weight), Lettering(rows, **options)).regions


def pillow(text, path, weight=None, engine="RAQM"):
    job = json.dumps([text, str(path), ROWS, weight, engine])
    command = [sys.executable, "-P", ROOT / "tests" / "support" / "draw_with_raqm.py", job]
    environment = os.environ | {"PYTHONPATH": str(Path(PIL.__file__).parents[1])}
    drawn = subprocess.check_output(command, env=environment)
    return np.frombuffer(drawn[4:], bool).reshape(-1, int.from_bytes(drawn[:4]))[::-1]


def mismatch(one, other):
    """The greater share of either's ink that is not within `TOLERANCE` of the other's."""
    size = np.maximum(one.shape, other.shape) + TOLERANCE
    pages = [np.pad(p > 0, [(0, n) for n in size - p.shape]) for p in (one, other)]
    shares = []
    for ink, near in (pages, pages[::-1]):
        for axis in (0, 1):
            near = np.any([np.roll(near, n, axis) for n in range(-TOLERANCE, TOLERANCE + 1)], 0)
        shares.append((ink & ~near).sum() / ink.sum())
    return max(shares)


@pytest.mark.parametrize("name", NAMES)
def test_each_script_matches_raqm_with_no_font_chosen(name):
    ours = stencil(text := NAMES[name])
    assert mismatch(ours, pillow(text, shipped(name))) < 0.002
    assert mismatch(ours, pillow(text, shipped(name), engine="BASIC")) > 0.01


@pytest.mark.parametrize(
    "text",
    ["ab (سلم 12) c", "سلم (ab) 12.5%", "سلم [1-2] ab!", "a سلم (b) ٣٤", "\u200fab, سلم?"],
)
def test_mixed_directions_numbers_and_brackets_match_raqm(text):
    path = shipped("DejaVuSansMono")  # the one font that has both scripts, as Pillow needs
    ours, theirs = stencil(text, path), pillow(text, path)
    assert mismatch(ours, theirs) < 0.02


@pytest.mark.parametrize("name", ["Inter", "NotoSansArabic"])
@pytest.mark.parametrize("weight", [200, 800])
def test_weight_matches_freetype(name, weight):
    text = NAMES[name]
    ours, theirs = stencil(text, weight=weight), pillow(text, shipped(name), weight)
    assert mismatch(ours, theirs) < 0.01
    assert np.count_nonzero(ours) == pytest.approx(theirs.sum(), rel=0.05)


def test_a_font_with_one_weight_says_so():
    notes = api.add_voxel_text(font_path=font("lobster"), weight=700).data.gridform.notes
    assert "only one weight" in notes
    assert "weight" not in api.add_voxel_text(weight=700).data.gridform.notes


def test_ligatures_match_raqm():
    path = Path(font("lobster"))
    assert mismatch(stencil("office", path), pillow("office", path)) < 0.002


@pytest.mark.parametrize("word", ["محمد", "سلمى", "عطه", "कमला", "सरकार", "কলম", "ਕਮਲ"])
@pytest.mark.parametrize(
    "options",
    [{}, {"boldness": 1}, {"boldness": 3}, {"letter_spacing": 4}, {"letter_spacing": -2}],
    ids=str,
)
def test_joined_scripts_stay_joined(word, options):
    for rows in (8, 10, 13, 16, 20, 33, 70):
        assert piece_count(stencil(word, rows=rows, **options) > 0) == 1, rows


def test_spacing_draws_out_the_joins_of_arabic_and_of_a_script_font():
    for word, path in (("محمد", None), ("lulu", Path(font("lobster")))):
        spaced, plain = (stencil(word, path, rows=40, letter_spacing=n) for n in (7, 1))
        assert (piece_count(spaced > 0), spaced.shape[1] - plain.shape[1]) == (1, 18)


def test_letters_that_do_not_join_stay_apart():
    for rows in (10, 16, 20):
        assert piece_count(stencil("ورد", rows=rows) > 0) == 3
        assert piece_count(stencil("ه\u200cه", rows=rows) > 0) == 2


def test_cubes_are_numbered_in_reading_order():
    mesh = cubes(text="ab שלום c", rows=20)
    characters = mesh.attributes["character"].values[::6]
    assert (np.diff(characters) >= 0).all()
    x = mesh.attributes["cube_center"].values[::8, 0]
    from_left = sorted(set(characters.tolist()), key=lambda own: x[characters == own].mean())
    assert from_left == [0, 1, 6, 5, 4, 3, 8]


def test_a_mark_takes_its_letter_to_a_font_that_has_both():
    pixel_font = Path(font("vga"))
    assert np.array_equal(stencil("x\u0301", pixel_font, rows=32), stencil("x\u0301", rows=32))


def test_joined_emoji_are_one_picture():
    assert stencil("👩\u200d🚀", rows=32).shape[1] < 1.5 * stencil("🚀", rows=32).shape[1]
