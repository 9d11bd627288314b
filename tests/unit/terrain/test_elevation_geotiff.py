"""TIFFs: number types, units, masks and world files."""

import numpy as np
import pytest
import tifffile
from gridform.core.errors import GridformError
from gridform.core.terrain.units import DEGREES, FEET, METRES, US_FEET, WEB_MERCATOR, length_unit
from gridform.formats.elevation.reading import read_elevation
from gridform.formats.elevation.request import Request
from support.elevations import GEOGCS, damaged, hills, pixels, projected, tile_colors, write_geotiff

HEIGHTS = hills()
MASK_FLAGS = '<GDALMetadata><Item name="INTERNAL_MASK_FLAGS_1">{}</Item></GDALMetadata>'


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
        ({1024: 1, 3072: 2263, 4096: 5714}, (US_FEET, METRES)),
        ({1024: 1, 3072: 2263, 4096: 5103}, (US_FEET, METRES)),
        ({1024: 1, 3072: 2314, 3076: 9005}, (length_unit(0.3047972654), None)),
        ({}, (None, None)),
    ],
)
def test_geotiff_units(tmp_path, keys, units):
    elevation = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS, keys=keys))
    assert (elevation.unit, elevation.height_unit) == units


def test_the_name_of_a_system_does_not_override_its_code(tmp_path):
    name = "UTM zone 18N + NAVD88 height (ftUS)"
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS, keys={1024: 1, 3072: 26918}, citation=name)
    assert read_elevation(path).unit == METRES


def test_geotiff_scale_offset_and_unit_from_gdal(tmp_path):
    roles = {"scale": 0.5, "offset": -10, "unittype": "ft"}
    items = "".join(
        f'<Item name="{role}" sample="0" role="{role}">{v}</Item>' for role, v in roles.items()
    )
    tags = {42112: f"<GDALMetadata>{items}</GDALMetadata>"}
    elevation = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS.astype("i2"), tags=tags))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS / 2 - 10)
    assert elevation.height_unit == FEET


@pytest.mark.parametrize(("dtype", "marker"), [("u4", 2**32 - 1), ("i4", 1 - 2**31)])
def test_no_data_that_float32_cannot_hold(tmp_path, dtype, marker):
    samples = np.where(HEIGHTS > 600, marker, HEIGHTS).astype(dtype)
    path = write_geotiff(tmp_path / "a.tif", samples, tags={42113: str(marker)})
    np.testing.assert_array_equal(np.isnan(read_elevation(path).heights), HEIGHTS > 600)


@pytest.mark.parametrize("form", ["mask", "mask file", "mask file by band", "alpha"])
def test_a_mask_or_an_alpha_band_makes_holes(tmp_path, form):
    path, is_known = tmp_path / "a.tif", HEIGHTS < 600
    samples = (HEIGHTS * is_known).astype("u2")
    if form == "mask":
        write_geotiff(path, samples)
        tifffile.imwrite(path, is_known, append=True, subfiletype=4, photometric="mask")
    elif form.startswith("mask file"):
        write_geotiff(path, samples)
        masks = np.uint8(255) * (
            is_known if form == "mask file" else np.stack([is_known, ~is_known])
        )
        tifffile.imwrite(
            f"{path}.msk",
            masks,
            photometric="minisblack",
            planarconfig=2 if masks.ndim == 3 else None,
            compression="zlib",
            extratags=[(42112, "s", 0, MASK_FLAGS.format(2 if masks.ndim == 2 else 0))],
        )
    else:
        bands = np.dstack([samples, is_known * np.uint16(65535)])
        write_geotiff(path, bands, photometric="minisblack", extrasamples=["unassalpha"])
    np.testing.assert_array_equal(read_elevation(path).heights, np.where(is_known, HEIGHTS, np.nan))


def test_a_mask_file_that_does_not_fit_is_named(tmp_path):
    path, mask = write_geotiff(tmp_path / "a.tif", HEIGHTS), tmp_path / "a.tif.msk"
    tifffile.imwrite(
        mask,
        np.ones(HEIGHTS.shape[::-1], "u1"),
        compression="zlib",
        extratags=[(42112, "s", 0, MASK_FLAGS.format(2))],
    )
    whole = mask.read_bytes()
    for content in whole, whole[:-5], whole[:8], whole[:5], b"":
        mask.write_bytes(content)
        with pytest.raises(GridformError, match=r"a\.tif\.msk"):
            read_elevation(path)


def test_floats_in_color_have_holes_where_they_are_transparent(tmp_path):
    is_known = HEIGHTS < 600
    bands = np.dstack([HEIGHTS * is_known] * 3 + [is_known]).astype("f4")
    tifffile.imwrite(path := tmp_path / "a.tif", bands, photometric="rgb", extrasamples=[2])
    np.testing.assert_array_equal(read_elevation(path).heights, np.where(is_known, HEIGHTS, np.nan))


@pytest.mark.parametrize(("dtype", "white"), [("?", 1), ("u1", 255), ("u2", 65535)])
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite"])
def test_white_is_high_whichever_number_stands_for_it(tmp_path, dtype, white, photometric):
    greys = np.rint(HEIGHTS / 900 * white)
    samples = greys if photometric == "minisblack" else white - greys
    tifffile.imwrite(path := tmp_path / "a.tif", samples.astype(dtype), photometric=photometric)
    np.testing.assert_allclose(read_elevation(path).heights, greys / white, atol=1e-7)


@pytest.mark.parametrize("planes", ["contig", "separate"])
def test_a_tile_saved_as_a_tiff_is_recognised(tmp_path, planes):
    colors = tile_colors(HEIGHTS, "TERRARIUM").astype("u1")
    colors = colors if planes == "contig" else np.moveaxis(colors, 2, 0)
    tifffile.imwrite(path := tmp_path / "a.tif", colors, photometric="rgb", planarconfig=planes)
    np.testing.assert_array_equal(read_elevation(path).heights, HEIGHTS)


@pytest.mark.parametrize("orientation", [1, 4, 6])
def test_a_tiff_that_asks_to_be_turned_says_so(tmp_path, orientation):
    tifffile.imwrite(path := tmp_path / "a.tif", HEIGHTS, extratags=[(274, "H", 1, orientation)])
    np.testing.assert_array_equal((elevation := read_elevation(path)).heights, HEIGHTS)
    assert ("turned or mirrored" in "".join(elevation.warnings)) == (orientation > 1)


def test_three_bands_of_numbers_are_not_colors(tmp_path):
    bands = np.stack([HEIGHTS, HEIGHTS // 2, HEIGHTS * 0]).astype("u2")
    path = write_geotiff(tmp_path / "a.tif", bands, photometric="minisblack", planarconfig=2)
    np.testing.assert_array_equal(read_elevation(path).heights, HEIGHTS)


def test_geotiff_that_starts_in_the_south_or_is_rotated(tmp_path):
    matrix = [30, 0, 0, 500_000, 0, 30, 0, 4_000_000, 0, 0, 0, 0, 0, 0, 0, 1]
    elevation = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS[::-1], matrix=matrix))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.north_west == (500_015, 4_000_135)
    matrix[1] = 5
    sheared = read_elevation(write_geotiff(tmp_path / "a.tif", HEIGHTS, matrix=matrix))
    assert "rotated" in sheared.notes[0]


@pytest.mark.parametrize("suffix", [".tfw", ".TFW", ".wld"])
def test_a_world_file_places_a_plain_tiff(tmp_path, suffix):
    tifffile.imwrite(path := tmp_path / "dem.tif", HEIGHTS.astype("i2"))
    world = path.with_suffix(suffix)
    world.write_bytes(b"30.0\r\n0\r\n0\r\n-20,0\r\n500015\r\n4000135\r\n\r\n")
    path.with_suffix(".prj").write_text(projected("Local", "Foot", 0.3048))
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((30, 20), (500_015, 4_000_135))
    assert elevation.unit == FEET


@pytest.mark.parametrize(
    ("summit", "encoding", "are_heights"),
    [(8848, "AUTO", True), (65535, "AUTO", False), (8848, "GRAY", False)],
)
def test_unsigned_samples_with_a_world_file_are_heights_if_ground_could_be_that_high(
    tmp_path, summit, encoding, are_heights
):
    samples = np.array([[100, 200], [summit, 300]], "u2")
    tifffile.imwrite(path := tmp_path / "dem.tif", samples)
    path.with_suffix(".tfw").write_text("30\n0\n0\n-20\n500015\n4000135")
    request = Request(encoding, decode=lambda _: pixels(samples[..., None] / 257))
    elevation = read_elevation(path, request)
    assert elevation.cell == ((30, 20) if are_heights else None)
    assert elevation.heights == pytest.approx(samples if are_heights else samples / 65535)


@pytest.mark.parametrize(
    ("dtype", "text", "is_warned"),
    [
        ("f4", "30 0 0 -20 5", True),
        ("f4", "1\n0\n0\n-1\n0.5\n-0.5", True),
        ("u1", "30\n0\n0\n-30\n500015\n4000135", False),
    ],
    ids=["cut off", "placeholder", "brightness"],
)
def test_a_world_file_that_gives_no_true_proportions_is_passed_over(
    tmp_path, dtype, text, is_warned
):
    tifffile.imwrite(path := tmp_path / "dem.tif", HEIGHTS.astype(dtype))
    path.with_suffix(".tfw").write_text(text)
    elevation = read_elevation(path, Request(decode=lambda _: pixels(HEIGHTS[..., None] / 4)))
    assert elevation.cell is None
    assert ("dem.tfw was not used" in "".join(elevation.warnings)) == is_warned


@pytest.mark.parametrize(
    ("system", "found"),
    [(projected("UTM", "Meter", 1.0), METRES), (GEOGCS, DEGREES)],
    ids=["m", "°"],
)
def test_a_system_spelt_out_for_arcgis_keeps_its_two_units_apart(tmp_path, system, found):
    vertical = (
        'VERTCS["NAVD88_height_(ftUS)",VDATUM["NAVD88"],UNIT["US survey foot",0.304800609601219]]'
    )
    citation = {"citation": f"ESRI PE String = {system},{vertical}", "citation_key": 3073}
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS, keys={1024: 32767}, **citation)
    elevation = read_elevation(path)
    assert (elevation.unit, elevation.height_unit) == (found, US_FEET)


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


def test_the_projection_of_a_shapefile_of_the_same_name_is_passed_over(tmp_path):
    path = write_geotiff(tmp_path / "site.tif", HEIGHTS, keys={1025: 1})
    path.with_suffix(".prj").write_text('GEOGCS["WGS 84"]')
    assert read_elevation(path).unit is None


def test_a_tiff_that_is_cut_before_its_tags_says_where_they_should_be(tmp_path):
    (path := tmp_path / "dem.tif").write_bytes(b"II*\0" + (5000).to_bytes(4, "little") + bytes(992))
    with pytest.raises(GridformError, match=r"cut off .* at offset 5000"):
        read_elevation(path, Request())
