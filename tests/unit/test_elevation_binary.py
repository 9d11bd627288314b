"""SRTM, RAW, GeoTIFF and encoded tiles, and every real file that needs no Blender."""

import sys

import numpy as np
import pytest
import tifffile
from gridform.core.errors import GridformError
from gridform.core.units import DEGREES, FEET, METRES, US_FEET, WEB_MERCATOR
from gridform.formats.elevation import Request, read_elevation
from gridform.formats.elevation.pictures import from_pixels
from PIL import Image
from support.elevations import (
    EXPECTED,
    assert_matches,
    damaged,
    hills,
    png,
    tile_colors,
    write_geotiff,
)
from support.paths import DATA, needs_data

HEIGHTS = hills()
SQUARE, HILLS = hills(11, 11), hills(64, 64)
DEEP_SEAS = HILLS / 5 - 6000, HILLS * 4 - 9000


def pixels(colors):
    """As Blender gives an 8-bit picture."""
    rgba = np.ones((*colors.shape[:2], 4), np.float32)
    rgba[..., : colors.shape[2]] = colors / 255
    return rgba[::-1]


@needs_data
@pytest.mark.parametrize("name", [n for n in EXPECTED if n.split("/")[1] in ("asc", "csv", "xyz")])
def test_real_text_files(name):
    if name.endswith("surfer_binary.grd"):
        with pytest.raises(GridformError, match="binary Surfer grids are not read"):
            read_elevation(DATA / name)
        return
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


@pytest.mark.parametrize("order", "<>")
def test_raw_in_either_byte_order(tmp_path, order):
    samples = hills(33, 33) * 61
    samples.astype(f"{order}u2").tofile(path := tmp_path / "unity.raw")
    np.testing.assert_allclose(read_elevation(path).heights, samples / 65535, rtol=1e-7)
    swapped = read_elevation(path, Request(byte_order="BIG" if order == "<" else "LITTLE"))
    np.testing.assert_allclose(swapped.heights * 65535, samples.astype("u2").byteswap(), rtol=1e-6)


@pytest.mark.parametrize("width", [0, 16])
def test_an_8_bit_raw_is_not_taken_for_16_bit(tmp_path, width):
    (hills(128, 64) / 4).astype("u1").tofile(path := tmp_path / "bytes.raw")
    with pytest.raises(GridformError, match="appear to be 8-bit"):
        read_elevation(path, Request(raw_width=width))


@pytest.mark.parametrize("dtype", ["<f4", ">f4", "<i4"])
def test_a_32_bit_raw_is_not_taken_for_16_bit(tmp_path, dtype):
    (HILLS * 1.01).astype(dtype).tofile(path := tmp_path / "floats.raw")
    with pytest.raises(GridformError, match="appear to be 32-bit"):
        read_elevation(path, Request(raw_width=64))


@pytest.mark.parametrize("order", "<>")
def test_a_raw_with_negative_heights_keeps_them(tmp_path, order):
    (HILLS - 400).astype(f"{order}i2").tofile(path := tmp_path / "coast.raw")
    np.testing.assert_array_equal(read_elevation(path).heights, HILLS - 400)


RAMP, IS_HIGH = np.tile(np.linspace(0, 1, 64), (64, 1)), HILLS > 500
UNSIGNED = {
    "metres": HILLS,
    "stretched bytes": HILLS // 4 * 257,
    "plain": HILLS // 200,
    "flat": HILLS * 0,
    "noise": HILLS * 7919 % 65536,
    "rough mid grey": 32765 + HILLS * 7919 % 7,
    "mask": IS_HIGH * 65535,
    "mesa": np.where(IS_HIGH, 60_000, 2000) + HILLS,
    "white no-data": np.where(IS_HIGH, 65535, HILLS),
    "terraces": np.rint(HILLS // 100 / 8 * 65535),
    "ramp": np.rint(RAMP * 65535),
    "checks": np.indices((64, 64)).sum(axis=0) % 2 * 65535,
}


@pytest.mark.parametrize("samples", UNSIGNED.values(), ids=UNSIGNED)
def test_an_unsigned_raw_is_taken_for_no_other_type(tmp_path, samples):
    samples.astype("<u2").tofile(path := tmp_path / "words.raw")
    np.testing.assert_allclose(read_elevation(path).heights, samples / 65535, rtol=1e-6)


def test_raw_of_a_given_width(tmp_path):
    HEIGHTS.astype("<u2").tofile(path := tmp_path / "strip.r16")
    heights = read_elevation(path, Request(raw_width=7)).heights
    np.testing.assert_allclose(heights, HEIGHTS / 65535, rtol=1e-7)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("N44W072.hgt", bytes(1000), r"expected 2,884,802 \(1201 × 1201\) or .* found 1,000"),
        ("a.raw", bytes(500), "expected 512 bytes for 16 × 16 .* found 500. .* RAW Width"),
        ("a.png", png(HEIGHTS)[:-30], "cut off: expected at least .* bytes, found"),
        ("a.png", png(HEIGHTS), "only Blender can decode"),
        ("a.pgm", b"P2\n2 2\n255\n1 2\n3 4\n", "PGM and PPM images are not read"),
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
    with pytest.raises(GridformError, match="cut off: expected"):
        read_elevation(tmp_path / name)


@pytest.mark.parametrize("dtype", ["i2", "u2", "i4", "u4", "f4", "f8"])
@pytest.mark.parametrize(
    "options", [{}, {"compression": "zlib", "tile": (16, 16)}, {"bigtiff": True, "byteorder": ">"}]
)
def test_geotiff_of_any_number_type(tmp_path, dtype, options):
    tags = {42113: str(HEIGHTS[1, 2])}
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS.astype(dtype), tags=tags, **options)
    elevation = read_elevation(path)
    wanted = np.where(HEIGHTS[1, 2] == HEIGHTS, np.nan, HEIGHTS)
    np.testing.assert_array_equal(elevation.heights, wanted)
    assert (elevation.cell, elevation.north_west) == ((30, 30), (500_015, 4_000_135))
    assert elevation.crs == "EPSG:32633"


@pytest.mark.parametrize(
    ("keys", "units"),
    [
        ({1024: 2, 2048: 4326}, (DEGREES, None)),
        ({1024: 1, 3072: 3857, 3076: 9001}, (WEB_MERCATOR, None)),
        ({1024: 1, 3072: 2246, 3076: 9003}, (US_FEET, None)),
        ({1024: 1, 3072: 2246, 3076: 9003, 4099: 9001}, (US_FEET, METRES)),
        ({1024: 1, 3072: 32633, 3076: 9001, 4096: 8228}, (METRES, FEET)),
        ({1024: 1, 3072: 2263}, (US_FEET, None)),
        ({1024: 1, 3072: 2222, 4096: 5702}, (FEET, US_FEET)),
        ({}, (None, None)),
    ],
)
def test_geotiff_units(tmp_path, keys, units):
    elevation = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS, keys=keys))
    assert (elevation.unit, elevation.height_unit) == units


@pytest.mark.parametrize(
    ("name", "unit"),
    [("UTM zone 18N + NAVD88 height (ftUS)", None), ("New (ft) + NAVD88 height", FEET)],
)
def test_the_name_of_a_compound_system_has_two_units(tmp_path, name, unit):
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS, keys={1024: 1, 3072: 26918}, citation=name)
    assert read_elevation(path).unit == unit


def test_geotiff_scale_offset_and_unit_from_gdal(tmp_path):
    roles = {"scale": 0.5, "offset": -10, "unittype": "ft"}
    items = "".join(f'<Item sample="0" role="{role}">{v}</Item>' for role, v in roles.items())
    tags = {42112: f"<GDALMetadata>{items}</GDALMetadata>"}
    elevation = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS.astype("i2"), tags=tags))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS / 2 - 10)
    assert elevation.height_unit == FEET


@pytest.mark.parametrize(("dtype", "marker"), [("u4", 2**32 - 1), ("i4", 1 - 2**31)])
def test_no_data_that_float32_cannot_hold(tmp_path, dtype, marker):
    samples = np.where(HEIGHTS > 600, marker, HEIGHTS).astype(dtype)
    path = write_geotiff(tmp_path / "a.tif", samples, tags={42113: str(marker)})
    np.testing.assert_array_equal(np.isnan(read_elevation(path).heights), HEIGHTS > 600)


@pytest.mark.parametrize("form", ["mask", "alpha"])
def test_a_mask_or_an_alpha_band_makes_holes(tmp_path, form):
    path, is_known = tmp_path / "a.tif", HEIGHTS < 600
    samples = (HEIGHTS * is_known).astype("u2")
    if form == "mask":
        write_geotiff(path, samples)
        tifffile.imwrite(path, is_known, append=True, subfiletype=4, photometric="mask")
    else:
        bands = np.dstack([samples, is_known * np.uint16(65535)])
        write_geotiff(path, bands, photometric="minisblack", extrasamples=["unassalpha"])
    np.testing.assert_array_equal(read_elevation(path).heights, np.where(is_known, HEIGHTS, np.nan))


def test_three_bands_of_numbers_are_not_colors(tmp_path):
    bands = np.stack([HEIGHTS, HEIGHTS // 2, HEIGHTS * 0]).astype("u2")
    path = write_geotiff(tmp_path / "a.tif", bands, photometric="minisblack", planarconfig=2)
    np.testing.assert_array_equal(read_elevation(path).heights, HEIGHTS)


@pytest.mark.parametrize(
    ("dtype", "tags", "message"),
    [
        ("u2", {"BitsPerSample": 12}, "12-bit samples are not read"),
        ("i8", {"Compression": 5}, "64-bit .* need Deflate"),
        ("u1", {"Compression": 5, "PhotometricInterpretation": 3}, "color table need Deflate"),
    ],
)
def test_samples_that_would_be_misread_are_refused(tmp_path, dtype, tags, message):
    path = write_geotiff(tmp_path / "a.tif", (HEIGHTS // 4).astype(dtype))
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name, value in tags.items():
            tiff.pages.first.tags[name].overwrite(value)
    with pytest.raises(GridformError, match=message):
        read_elevation(path)


def test_geotiff_that_starts_in_the_south_or_is_rotated(tmp_path):
    matrix = [30, 0, 0, 500_000, 0, 30, 0, 4_000_000, 0, 0, 0, 0, 0, 0, 0, 1]
    elevation = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS[::-1], matrix=matrix))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.north_west == (500_015, 4_000_135)
    matrix[1] = 5
    with pytest.raises(GridformError, match="rotated"):
        read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS, matrix=matrix))


@pytest.mark.parametrize("suffix", [".tfw", ".TFW", ".wld"])
def test_a_world_file_places_a_plain_tiff(tmp_path, suffix):
    tifffile.imwrite(path := tmp_path / "dem.tif", HEIGHTS.astype("i2"))
    world = path.with_suffix(suffix)
    world.write_bytes(b"30.0\r\n0\r\n0\r\n-20,0\r\n500015\r\n4000135\r\n\r\n")
    path.with_suffix(".prj").write_text('PROJCS["Local", UNIT["Foot", 0.3048]]')
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((30, 20), (500_015, 4_000_135))
    assert elevation.unit == FEET


@pytest.mark.parametrize(
    ("dtype", "text", "is_warned"),
    [
        ("f4", "30 0 0 -20 5", True),
        ("f4", "3 1 1 -3 0 0", True),
        ("f4", "1 0 0 -1 0.5 -0.5", False),
        ("u2", "30 0 0 -30 500015 4000135", False),
    ],
    ids=["cut off", "rotated", "placeholder", "brightness"],
)
def test_a_world_file_that_gives_no_true_proportions_is_passed_over(
    tmp_path, dtype, text, is_warned
):
    tifffile.imwrite(path := tmp_path / "dem.tif", HEIGHTS.astype(dtype))
    path.with_suffix(".tfw").write_text(text)
    elevation = read_elevation(path, Request(decode=lambda _: pixels(HEIGHTS[..., None] / 4)))
    assert elevation.cell is None
    assert ("dem.tfw was not used" in "".join(elevation.warnings)) == is_warned


def test_a_huge_table_is_refused_unread(tmp_path):
    with (path := tmp_path / "points.xyz").open("wb") as file:
        file.write(b"0 0 1\n" * 10_000)
        file.truncate(2**30 + 1)
    with pytest.raises(GridformError, match="limited to 1,024 MB"):
        read_elevation(path)


@pytest.mark.parametrize("options", [{}, {"bigtiff": True, "byteorder": ">"}])
def test_only_geotiff_needs_tifffile(tmp_path, monkeypatch, options):
    tifffile.imwrite(tmp_path / "plain.tif", np.zeros((2, 2), "u1"), **options)
    write_geotiff(tmp_path / "geo.tif", HEIGHTS, **options)
    monkeypatch.setitem(sys.modules, "tifffile", None)
    with pytest.raises(GridformError, match="only Blender can decode"):
        read_elevation(tmp_path / "plain.tif")
    with pytest.raises(GridformError, match="needs the tifffile package"):
        read_elevation(tmp_path / "geo.tif")


@pytest.mark.parametrize("encoding", ["TERRAIN_RGB", "TERRARIUM"])
@pytest.mark.parametrize(
    "heights",
    [HILLS, HILLS / 100, HILLS * 9 - 5000, HEIGHTS * 7, HEIGHTS * 0, *DEEP_SEAS],
    ids=["hills", "plain", "coast", "coarse", "sea", "abyssal plain", "trench"],
)
def test_an_encoded_tile_is_recognised(encoding, heights):
    elevation = from_pixels(pixels(tile_colors(heights, encoding)), "AUTO")
    np.testing.assert_allclose(elevation.heights, heights, atol=0.051)


def test_transparent_pixels_of_a_tile_are_holes():
    colors = np.dstack([tile_colors(SQUARE, "TERRAIN_RGB"), 255 * (SQUARE < 700)])
    heights = from_pixels(pixels(colors), "AUTO").heights
    np.testing.assert_allclose(heights, np.where(SQUARE < 700, SQUARE, np.nan), atol=0.051)


@pytest.mark.parametrize(
    "tint", [(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0.8, 0.5)]
)
def test_a_mid_grey_or_tinted_picture_is_brightness(tint):
    grey = np.rint(90 + hills(64, 64) / 15)
    elevation = from_pixels(pixels(np.rint(grey[..., None] * tint)), "AUTO")
    np.testing.assert_allclose(elevation.heights, grey / 255, rtol=1e-6)
    assert bool(elevation.warnings) == (tint != (1, 1, 1))


@pytest.mark.parametrize("is_blanked", [True, False])
def test_transparency_is_a_hole_unless_there_are_heights_under_it(is_blanked):
    is_clear = SQUARE > 700
    grey = np.where(is_clear & is_blanked, 0, SQUARE // 4)
    heights = from_pixels(pixels(np.dstack([grey] * 3 + [255 * ~is_clear])), "AUTO").heights
    np.testing.assert_allclose(heights, np.where(grey, grey / 255, np.nan), rtol=1e-6)


def test_a_blue_picture_is_not_a_tile_of_deep_sea():
    colors = np.rint(HILLS[..., None] / 4 * (0, 0.3, 1))
    assert from_pixels(pixels(colors), "AUTO").is_brightness


def test_an_unknown_encoding_is_refused():
    number = (hills(64, 64) * 6).astype(int)
    colors = np.dstack([number // 256, number % 256, 0 * number])
    with pytest.raises(GridformError, match="Choose an Encoding"):
        from_pixels(pixels(colors), "AUTO")
    np.testing.assert_allclose(
        from_pixels(pixels(colors), "GRAY").heights * 255, number // 256, 1e-6
    )


@pytest.mark.parametrize("options", [{}, {"compression": "zlib"}])
def test_a_damaged_geotiff_gives_a_grid_or_a_message(tmp_path, options):
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS.astype("f4"), tags={42113: "0"}, **options)
    for data in damaged(path.read_bytes(), 300):
        path.write_bytes(data)
        try:
            heights = read_elevation(path).heights
        except GridformError:
            continue
        assert heights.size
        assert not np.isinf(heights).any()
