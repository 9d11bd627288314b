"""--each: a file for each row of a CSV file."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from bl_ext.user_default.gridform.cli import command as cli
from bl_ext.user_default.gridform.cli.console import quiet
from support.three_mf import read_3mf

PLATES = "voxel-text --plate raised --plate-size-mm 60 20 --rows 12"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with quiet():
        monkeypatch.chdir(tmp_path)


def batch(table, command, encoding="utf-8"):
    Path("rows.csv").write_bytes(table.encode(encoding))
    return cli.main([*shlex.split(command), "--each", "rows.csv"])


def files():
    found = (path for path in Path().rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in found if path.name != "rows.csv")


def box(path):
    corners = np.vstack([part.box for part in read_3mf(path).values()])
    return np.ptp(corners, axis=0)


@pytest.mark.parametrize("separator", ",;\t")
def test_cells_take_the_place_of_flags(separator):
    table = '\ufeffText|Plate Size MM|plate-color|\r\n"Lee, Ada"|80 25|#ff0000|\r\n|||\r\nBo|||\r\n'
    assert batch(table.replace("|", separator), f"{PLATES} -o out/{{text}}.3mf") == 0
    assert files() == ["out/Bo.3mf", "out/Lee, Ada.3mf"]
    assert box("out/Lee, Ada.3mf") == pytest.approx((80, 25, 3))
    assert box("out/Bo.3mf") == pytest.approx((60, 20, 3))
    assert read_3mf("out/Lee, Ada.3mf")["Plate"].color.startswith("#FF0000")


@pytest.mark.parametrize("extension", ["stl", "glb", "obj"])
def test_a_row_gives_the_bytes_of_its_own_command(extension):
    surface = "height-field --formula a*x+b --resolution 4 --set b=3"
    table = "a,solid,x_range\n5,yes,0 1\n2,FALSE,\n"
    assert batch(table, f"{surface} -o {{row}}/a.{extension}") == 0
    for row, flags in (1, "--set a=5 --solid --x-range 0 1"), (2, "--set a=2"):
        assert cli.main(shlex.split(f"{surface} {flags} -o a.{extension}")) == 0
        assert Path(f"a.{extension}").read_bytes() == Path(f"{row}/a.{extension}").read_bytes()


def test_a_cell_stays_in_its_folder_and_no_two_rows_share_a_file():
    names = ["../up", "..", "a/b", "a\\b", "Zoë", "ZOE\u0308", "Zoë (2)", "nul", "~", "x" * 300]
    assert batch("\n".join(["id", *names]), "grid -o out/{id}.ply") == 0
    stems = ["_up", "_", "a_b", "a_b (2)", "Zoë", "ZOE\u0308 (2)", "Zoë (2) (2)", "_nul", "_ (2)"]
    assert files() == sorted(f"out/{stem}.ply" for stem in [*stems, "x" * 100])


def test_the_pieces_of_one_row_do_not_replace_another_row():
    table = "id,bed_mm\na_1,\na,40 40\n"
    assert batch(table, f"{PLATES} --text I --no-keys -o {{id}}.stl") == 0
    assert files() == ["a (2)_1.stl", "a (2)_2.stl", "a_1.stl"]


@pytest.mark.parametrize(
    ("table", "warning"), [("text,remarks\nAda,late", "ignored: remarks"), ("name\nAda", "alike")]
)
def test_a_column_that_sets_nothing_is_a_warning(table, warning, capfd):
    assert batch(table, f"{PLATES} --text Bo -o {{row}}.stl") == 0
    assert warning in capfd.readouterr().err


@pytest.mark.parametrize(
    ("table", "encoding", "flags"),
    [
        ("Name\r\nZoë\r\n", "utf-8-sig", "--text Zoë"),
        ("Name,Holes\r\nZoë,ring\r\n", "utf-8-sig", "--text Zoë --holes ring"),
        ("Name,Text\r\nZoë,Z\r\n", "utf-8-sig", "--text Z"),
        ("Name\tHoles\r\nZoë\tring\r\n", "utf-16", "--text Zoë --holes ring"),
        (
            "Name;Text;Relief mm;Plate Size mm\r\nZoë;1,5;1,5;70,5 20\r\n",
            "utf-8-sig",
            "--text 1,5 --relief-mm 1.5 --plate-size-mm 70.5 20",
        ),
        ("Name;Plate Size mm\r\nZoë;70,25\r\n", "utf-8-sig", "--text Zoë --plate-size-mm 70 25"),
    ],
)
def test_a_class_list_as_excel_saves_it(table, encoding, flags):
    assert batch(table, f"{PLATES} -o {{name}}.stl", encoding) == 0
    assert cli.main(shlex.split(f"{PLATES} {flags} -o one.stl")) == 0
    assert Path("Zoë.stl").read_bytes()[80:] == Path("one.stl").read_bytes()[80:]


def test_bad_rows_are_named_and_the_others_are_written(capfd):
    table = "text,rows\nAda,9\n\n,9\nBo,many\nLee, Ada,9\nCy,9\n"
    assert batch(table, f"{PLATES} -o {{text}}.stl") == 1
    errors = [line for line in capfd.readouterr().err.splitlines() if "error:" in line]
    for error, part in zip(errors, ["4: The text", "5: --rows", "6: '9'", "3 of 5"], strict=True):
        assert part in error
    assert files() == ["Ada.stl", "Cy.stl"]


@pytest.mark.parametrize(
    ("table", "output", "message"),
    [
        ("text\nAda", "a.stl", "put a column in the name"),
        ("text\nAda", "{name}.stl", "has no column 'name'"),
        ("text,plate colour\nAda,red", "{text}.stl", "Did you mean plate_color"),
        ("Class of 4B\ntext\nAda", "{row}.stl", "first row must name settings"),
        ("text,Text\nAda,Bo", "{text}.stl", "two columns"),
        ("text\n", "{text}.stl", "at least one more"),
        ('text\n"Ada\nBo', "{text}.stl", "line 2: check its quotation marks"),
        ("text\nZoë", "{text}.stl", "CSV UTF-8"),
    ],
)
def test_a_bad_table_is_refused_before_anything_is_written(table, output, message, capfd):
    assert batch(table, f"{PLATES} -o {output}", "cp1252") == 1
    assert message in capfd.readouterr().err
    assert not files()
