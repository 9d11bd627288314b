"""Reading and writing patch files."""

import contextlib
import dataclasses
import random
import re

import numpy as np
import pytest
from gridform.core.bezier import shapes
from gridform.core.bezier.network import weld
from gridform.core.bezier.patches import Patches
from gridform.core.bezier.surface import surface_mesh
from gridform.core.errors import GridformError
from gridform.formats.patches import Model, read_model, write_model
from support.patches import bpt_text, grid_net
from support.paths import DATA, needs_data

NETS = np.arange(96).reshape(2, 4, 4, 3) / 8 - 3
POINTS = NETS.reshape(-1, 3)


def table(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in np.asarray(rows).tolist())


NUMBERING = np.arange(32, 0, -1).reshape(2, 16)
HEIGHTS = np.arange(32).reshape(4, 8) / 4
SAMPLES = {
    ".bpt": bpt_text(NETS),
    ".bez": "2\n" + table(NETS.reshape(8, 12)),
    "Newell": f"2\n{table(NUMBERING, ',')}32\n{table(POINTS[::-1], ',')}",
    "height matrix": f"1\n0 1 2 0.1 0.2 5.0\n4 8\n{table(HEIGHTS)}",
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (path := tmp_path / "model.dat").write_bytes(text.encode())
        return read_model(path)

    return read


@pytest.mark.parametrize("form", [".bpt", ".bez", "Newell"])
def test_formats_are_told_apart_by_content(read, form):
    model = read(SAMPLES[form])
    assert (model.form, model.warnings) == (form, ())
    assert np.array_equal(model.patches.points, POINTS)


@pytest.mark.parametrize(
    "text",
    [
        table(POINTS),
        "2\n" + table(POINTS),
        "Two patches\n2024-05-01\n1.5.2024\n" + bpt_text(NETS),
        table(NETS.reshape(8, 12)),
        bpt_text(NETS).removeprefix("2\n"),
        bpt_text(NETS).replace("3 3\n", "4 4\n"),
        bpt_text(NETS).replace("\n", " "),
        "from models/*.bpt\n" + bpt_text(NETS),
        bpt_text(NETS).replace("3 3\n", "3 3 % degrees 1 2\n/* 4 5\n6 7 8 */\n"),
        f"2\n{table(NUMBERING - 1)}32\n{table(POINTS[::-1])}",
    ],
)
def test_dialects(read, text):
    model = read(text)
    assert np.array_equal(model.patches.points, POINTS)
    assert not model.warnings


@pytest.mark.parametrize("sizes", [[(2, 5), (6, 3), (4, 4)], [(2, 6), (3, 4), (6, 2)]])
def test_degrees_can_be_mixed(read, sizes):
    nets = [grid_net(*size) for size in sizes]
    for found, net in zip(read(bpt_text(nets)).patches.nets(), nets, strict=True):
        assert np.array_equal(found, net)


@pytest.mark.parametrize("separator", ["\n", " "])
def test_height_matrix_is_laid_out_from_the_top_left(read, separator):
    model = read(SAMPLES["height matrix"].replace("\n", separator))
    assert model.lights.tolist() == [[0, 1, 2, 0.1, 0.2, 5]]
    left, right = model.patches.nets()
    assert left[3, 0].tolist() == [-0.5, 0, HEIGHTS[0, 0]]
    assert left[2, 1] == pytest.approx([-0.5 + 1 / 6, -1 / 6, HEIGHTS[1, 1]])
    assert right[0, 3].tolist() == [0.5, -0.5, HEIGHTS[3, 7]]


@pytest.mark.parametrize("form", SAMPLES)
@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t").replace("\n", "\t\n\n  "),
        lambda text: "# 3 3\n" + text.replace("\n", " # note, 1.5\n// 7\n"),
        lambda text: "Teapot, version 2\n" + text.rstrip(),
        lambda text: text.replace(",", " ").replace(" ", ", "),
        lambda text: text.replace(",", " ").replace(" ", ";").replace(".", ","),
        lambda text: text.replace(",", " ").replace(".", ","),
        lambda text: "Version 1.0\n" + re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text),
        lambda text: text + "\x1a",
    ],
)
def test_the_way_a_file_is_saved_makes_no_difference(read, form, retype):
    assert read(retype(SAMPLES[form])).key == read(SAMPLES[form]).key


@pytest.mark.parametrize("form", [".bpt", ".bez", "Newell"])
@pytest.mark.parametrize("count", [0, 1, 32])
def test_a_wrong_count_opens_with_a_warning(read, form, count):
    model = read(str(count) + SAMPLES[form][1:])
    assert np.array_equal(model.patches.points, POINTS)
    assert model.warnings == (
        f"model.dat, line 1: the patch count is {count}, but the file holds 2",
    )


def with_line(form, number, *new):
    lines = SAMPLES[form].splitlines()
    lines[number - 1 : number] = new
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no line of numbers"),
        ("solid cube\nendsolid", "holds no line of numbers"),
        ("1\0002\0", "not UTF-8 text"),
        ("32\n", "line 1: the file ends before its first patch"),
        ("1 2 3 4 5\n", "line 1: no .bpt, .bez, Newell or height-matrix file"),
        ("0 0 0 1\n" * 36, "line 1: .* rational patches"),
        (with_line(".bpt", 5, "1 2"), "line 5: a point of patch 1 needs 3 numbers, .* has 2"),
        (with_line(".bpt", 5, "1 2 x"), "line 5: 'x' is not a number"),
        (with_line(".bpt", 5, "1 2 nan"), "line 5: 'nan' is not a number"),
        (with_line(".bpt", 5, "1 2 1e99"), "line 5: '1e99' is too large"),
        (with_line(".bpt", 5, "1 2 -1.#IND"), "line 5: '-1.#IND' is not a number"),
        (with_line("Newell", 2, "#DIV/0!" + ",1" * 15), "line 2: '#DIV/0!' is not a number"),
        (with_line("Newell", 2, "1," * 15), "line 2: a patch needs 16 numbers"),
        (with_line(".bpt", 9, "1 2").replace("3 3", "4 4"), "line 9: a point of patch 1"),
        (with_line(".bpt", 35), "line 34: the file ends in the middle of patch 2"),
        (with_line(".bpt", 19, "3 0"), "line 19: a degree of patch 2 must be .* from 1 to 100"),
        (with_line(".bpt", 19, "3 1e9"), "line 19: a degree of patch 2"),
        (with_line(".bpt", 19, "1 1 1", "3 3"), "line 19: patch 2 should start here"),
        ("\n".join(SAMPLES[".bpt"].splitlines()[:11]), "line 11: .* middle of patch 1"),
        (with_line(".bez", 9), "line 8: the file ends in the middle of patch 2"),
        (with_line(".bez", 4, "0 " * 11), "line 4: a point needs 3 numbers"),
        (with_line("Newell", 3, "1," * 15 + "33"), "line 3: a point number .* 1 to 32, not 33"),
        (with_line("Newell", 3, "1," * 15), "line 3: a patch needs 16 numbers"),
        (with_line("Newell", 4), "line 4: the number of points should be here"),
        (with_line("Newell", 4, "31"), "line 36: more numbers follow the 31 points"),
        (with_line("height matrix", 3, "4 6"), "line 3: rows and columns must be multiples of 4"),
        (with_line("height matrix", 5, "0 " * 7), "line 5: a row needs 8 numbers, .* has 7"),
        (with_line("height matrix", 3, "4000000000 8"), "line 7: the file ends"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(GridformError, match=f"^model.dat.*{message}"):
        read(text)


@pytest.mark.parametrize("form", SAMPLES)
def test_damaged_files_give_a_mesh_or_a_message(read, form):
    chance, text, opened = random.Random(0), SAMPLES[form], 0
    for _ in range(250):
        start, other = chance.randrange(len(text)), chance.randrange(len(text))
        filler = chance.choice(["", "\n", "-", "e9", " 0 ", text[other : other + 20]])
        rest = chance.choice(["", text[start:], text[start + chance.randrange(30) :]])
        with contextlib.suppress(GridformError):
            network = weld(read(text[:start] + filler + rest).patches)
            assert np.isfinite(surface_mesh(network, network.rest, 3).normals.values).all()
            opened += 1
    assert 0 < opened < 250


@pytest.mark.parametrize("form", SAMPLES)
def test_round_trips_are_exact(read, tmp_path, form):
    model = read(SAMPLES[form])
    points = model.patches.points.copy()
    points[:, 2] = np.random.default_rng(0).normal(size=len(points)) * 1e-7
    model = dataclasses.replace(model, patches=Patches(points, model.patches.sizes))
    for name, written in (("a.txt", form), ("a.BPT", ".bpt"), ("a.bez", ".bez")):
        assert write_model(tmp_path / name, model) == ()
        back = read_model(tmp_path / name)
        assert back.form == written
        assert np.array_equal(back.patches.points, points)
        assert written != form or np.array_equal(back.lights, model.lights)


def test_a_format_that_no_longer_fits_gives_way_to_bpt(tmp_path):
    (warning,) = write_model(tmp_path / "a.txt", Model(shapes.ring(), "height matrix"))
    assert "moved sideways" in warning
    assert read_model(tmp_path / "a.txt").form == ".bpt"
    with pytest.raises(GridformError, match="only patches of 4 x 4"):
        write_model(tmp_path / "a.bez", Model(Patches.of([grid_net(3, 3)])))
    assert not (tmp_path / "a.bez").exists()


@needs_data
@pytest.mark.parametrize(
    ("original", "count", "copies"),
    [
        ("teapotCGA", 32, ["bpt/teapot_comments.bpt", "bpt/teapot_orders_4x4.bpt"]),
        ("teapotCGA", 32, ["newell/teapot", "bez/teapot.bez"]),
        ("teacup", 26, ["newell/teacup", "bez/teacup.bez"]),
        ("teaspoon", 16, ["bpt/spoon_headerless.txt", "bez/spoon.bez"]),
    ],
)
def test_real_files_of_one_model_agree(original, count, copies):
    path = DATA / f"bezier/bpt/{original}.bpt"
    words = np.array(path.read_text().split()[1:], float).reshape(count, 50)
    expected = np.sort(words[:, 2:].reshape(count, 16, 3), axis=1)  # spoon.bez swaps U and V
    for copy in (path, *copies):
        model = read_model(DATA / "bezier" / copy)
        found = np.sort(model.patches.points.reshape(count, 16, 3), axis=1)
        assert found == pytest.approx(expected, abs=6e-4)
        assert not model.warnings


@needs_data
def test_the_other_real_files():
    expected = {"bez/sphere.bez": (8, 1), "bez/heart.bez": (2, 1), "bez/test_crlf.bez": (2, 0)}
    expected |= {f"height-matrix/input{k}.txt": (2 ** (k - 1), 0) for k in (1, 2, 3)}
    for name, counts in expected.items():
        model = read_model(DATA / "bezier" / name)
        assert (len(model.patches), len(model.warnings)) == counts
    assert read_model(DATA / "bezier/bez/torus_rational.bez").patches.sizes.tolist() == [[3, 3]] * 4


def test_a_matrix_whose_patches_share_rows_is_told_why_it_fails(read):
    with pytest.raises(GridformError, match="line 2: rows and columns must be multiples of 4"):
        read("0\n7 7\n" + table(np.eye(7)))


@pytest.mark.parametrize("space", ["\t", "\v", "\f", "\x1f", "\x85", "\xa0", "\u2009", "\u3000"])
def test_any_space_separates_numbers_on_a_line(space, tmp_path):
    (path := tmp_path / "a.bpt").write_text(bpt_text(NETS).replace(" ", space), encoding="utf-8")
    assert np.array_equal(read_model(path).patches.points, POINTS)


@pytest.mark.parametrize("gap", ["", " " * 200_000, "\n" * 200_000], ids=["none", "wide", "tall"])
def test_a_long_file_keeps_its_numbers_and_their_lines(read, gap):
    nets = np.random.default_rng(0).normal(size=(300, 4, 4, 3))
    text = bpt_text(nets).replace("\n", gap + "\n", 1)
    assert np.array_equal(read(text).patches.points, nets.reshape(-1, 3))
    word = repr(float(nets[290, 1, 2, 0]))
    line = text[: text.index(word)].count("\n") + 1
    with pytest.raises(GridformError, match=f"line {line}: 'oops' is not a number"):
        read(text.replace(word, "oops"))
