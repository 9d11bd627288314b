"""SRTM and RAW, files that are refused, and every real file that needs no Blender."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.formats.elevation.reading import read_elevation
from gridform.formats.elevation.request import Request
from PIL import Image
from support.elevations import EXPECTED, assert_matches, hills, png
from support.paths import DATA, needs_data

HEIGHTS = hills()
SQUARE, HILLS = hills(11, 11), hills(64, 64)


@needs_data
@pytest.mark.parametrize("name", [n for n in EXPECTED if n.split("/")[1] in ("asc", "csv", "xyz")])
def test_real_text_files(name):
    elevation = read_elevation(DATA / name).without_usual_no_data()
    assert_matches(elevation.heights, name)
    assert elevation.cell == pytest.approx(EXPECTED[name]["cell_size"])


@pytest.mark.parametrize(
    ("name", "north_west"),
    [
        ("N44W072.hgt", (-72, 45)),
        ("s01e036.SRTMGL1.HGT", (36, 0)),
        ("copy of N00E010.hgt", (10, 1)),
    ],
)
def test_an_hgt_is_placed_by_its_name(tmp_path, name, north_west):
    np.where(SQUARE > 700, -32768, SQUARE).astype(">i2").tofile(tmp_path / name)
    elevation = read_elevation(tmp_path / name)
    np.testing.assert_array_equal(elevation.heights, np.where(SQUARE > 700, np.nan, SQUARE))
    assert (elevation.north_west, elevation.cell) == (north_west, (0.1, 0.1))


def test_a_renamed_hgt_has_no_cell_size(tmp_path):
    SQUARE.astype(">i2").tofile(path := tmp_path / "alps.hgt")
    assert read_elevation(path).cell is None
    assert "N44W072" in read_elevation(path).warnings[0]


def test_a_cut_off_webp_is_refused(tmp_path):
    Image.fromarray((HILLS / 4).astype("u1")).save(path := tmp_path / "a.webp", lossless=True)
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    with pytest.raises(GridformError, match=f"expected at least {len(whole):,} bytes, found 100"):
        read_elevation(path)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("N44W072.hgt", bytes(1000), r"expected 2,884,802 \(1201 × 1201\) or .* found 1,000"),
        ("a.raw", bytes(500), "expected 512 bytes for 16 × 16 .* found 500. .* RAW Width"),
        ("a.png", png(HEIGHTS)[:-30], "cut off: expected at least .* bytes, found"),
        ("a.png", png(HEIGHTS), "only Blender can decode"),
        ("a.pgm", b"P2\n2 2\n255\n1 2\n3 4\n", "it is neither .* Save it as GeoTIFF"),
    ],
    ids=["hgt", "raw", "cut png", "png", "pgm"],
)
def test_a_bad_file_names_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(GridformError, match=f"^{name}: {message}"):
        read_elevation(tmp_path / name)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif"])
def test_the_size_of_an_image_comes_from_its_header(tmp_path, name):
    def refuse(columns, rows):
        raise GridformError(f"{columns} by {rows}")

    Image.new("L", (300, 200)).save(tmp_path / name)
    with pytest.raises(GridformError, match="300 by 200"):
        read_elevation(tmp_path / name, Request(on_size=refuse))
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    with pytest.raises(GridformError, match="cut off"):
        read_elevation(tmp_path / name)


def test_a_huge_table_is_refused_unread(tmp_path):
    with (path := tmp_path / "points.xyz").open("wb") as file:
        file.write(b"0 0 1\n" * 10_000)
        file.truncate(2**30 + 1)
    with pytest.raises(GridformError, match="limited to 1,024 MB"):
        read_elevation(path)
