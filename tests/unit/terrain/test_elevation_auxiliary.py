"""The .aux.xml file. Which source wins is as GDAL 3.10 has it."""

import contextlib

import numpy as np
import pytest
import tifffile
from gridform.core.errors import GridformError
from gridform.core.terrain.units import DEGREES, FEET, METRES, US_FEET
from gridform.formats.elevation.reading import read_elevation
from gridform.formats.elevation.request import Request
from support.elevations import (
    GEOGCS,
    damaged,
    esri,
    hills,
    pixels,
    png,
    points,
    projected,
    rows_of,
    tile_colors,
    write_geotiff,
)

HEIGHTS = hills()
MARKER = HEIGHTS[1, 2]
WITH_HOLES = np.where(HEIGHTS == MARKER, np.nan, HEIGHTS)
PLACE = "<GeoTransform>  1.0e+03,  3.0e+00,  0.0,  2.0e+03,  0.0, -4.0e+00</GeoTransform>"
IN_FEET = f"<SRS>{projected('Long Island', 'US survey foot', 0.304800609601219)}</SRS>"


def write_beside(path, whole="", **band):
    items = "".join(f"<{tag}>{text}</{tag}>" for tag, text in band.items())
    other_band = '<PAMRasterBand band="2"><Scale>9</Scale></PAMRasterBand>'
    beside = path.with_name(f"{path.name}.aux.xml")
    beside.write_text(
        f'<PAMDataset>\n{whole}{other_band}<PAMRasterBand band="1">{items}</PAMRasterBand>\n'
        "</PAMDataset>\n",
        "latin-1",  # as ArcGIS may, with no declaration
    )
    return beside


@pytest.mark.parametrize("dtype", ["u2", "i2", "f4"])
def test_it_makes_a_geotiff_of_a_plain_tiff(tmp_path, dtype):
    tifffile.imwrite(path := tmp_path / "dem.tif", HEIGHTS.astype(dtype))
    band = {"NoDataValue": f"{MARKER:.14E}", "Scale": 0.5, "Offset": 10, "UnitType": "metre"}
    write_beside(path, IN_FEET + PLACE, **band)
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, WITH_HOLES / 2 + 10)
    assert (elevation.cell, elevation.north_west) == ((3, 4), (1001.5, 1998))
    assert (elevation.unit, elevation.height_unit) == (US_FEET, METRES)
    assert "Long Island" in elevation.crs


def test_it_overrides_the_tags(tmp_path):
    metadata = '<GDALMetadata><Item sample="0" role="offset">7</Item></GDALMetadata>'
    from_the_south = [30, 0, 0, 500_000, 0, 30, 0, 4_000_000, *[0] * 7, 1]
    tags = {42112: metadata, 42113: str(HEIGHTS[0, 0])}
    path = write_geotiff(tmp_path / "dem.tif", HEIGHTS, tags=tags, matrix=from_the_south)
    write_beside(path, PLACE, NoDataValue=MARKER, Scale=2, UnitType="ft")
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, 2 * WITH_HOLES)
    assert (elevation.cell, elevation.crs, elevation.height_unit) == ((3, 4), "EPSG:32633", FEET)

    write_beside(path, f"<SRS>{GEOGCS}</SRS>")
    assert read_elevation(path).unit == DEGREES
    write_beside(path, "<SRS>EPSG:4326</SRS>")
    assert read_elevation(path).unit == DEGREES
    write_beside(path, "<SRS>EPSG:32633</SRS>")
    assert read_elevation(path).unit == METRES


@pytest.mark.parametrize(
    ("whole", "units"),
    [
        ("<SRS>+proj=tmerc +datum=WGS84 +units=ft +vunits=m</SRS>", (FEET, METRES)),
        ("<SRS>+proj=tmerc +ellps=airy +towgs84=446,-125,542 +units=ft</SRS>", (FEET, None)),
        (
            '<Metadata domain="xml:ESRI" format="xml"><GeodataXform><SpatialReference><WKT>'
            f"{projected('A', 'Foot', 0.3048)}</WKT></SpatialReference></GeodataXform></Metadata>",
            (FEET, None),
        ),
    ],
    ids=["three axes", "bound", "ArcGIS"],
)
def test_the_units_of_its_system(tmp_path, whole, units):
    write_beside(path := write_geotiff(tmp_path / "dem.tif", HEIGHTS), whole)
    elevation = read_elevation(path)
    assert (elevation.unit, elevation.height_unit) == units


def test_it_places_an_encoded_tile_that_starts_in_the_south(tmp_path):
    colors = tile_colors(HEIGHTS, "TERRAIN_RGB")
    tifffile.imwrite(path := tmp_path / "tile.tif", colors.astype("u1"))
    write_beside(path, "<GeoTransform>1000, 3, 1e-12, 2000, 0, 4</GeoTransform>")
    elevation = read_elevation(path, Request(decode=lambda _: pixels(colors)))
    np.testing.assert_allclose(elevation.heights, HEIGHTS[::-1], atol=1e-3)
    assert (elevation.cell, elevation.north_west) == ((3, 4), (1001.5, 2018))


def read_png(path, samples, bits, **choices):
    path.write_bytes(png(samples, bits))
    decoded = pixels(np.atleast_3d(samples) * 255 / (2**bits - 1))
    return read_elevation(path, Request(decode=lambda _: decoded, **choices))


@pytest.mark.parametrize(
    ("samples", "bits", "band", "heights"),
    [
        (HEIGHTS // 1, 16, {"NoDataValue": MARKER // 1}, WITH_HOLES // 1),
        (HEIGHTS // 4, 8, {"Scale": 4, "Offset": -9}, HEIGHTS // 4 * 4 - 9),
        (tile_colors(HEIGHTS, "TERRARIUM"), 8, {}, HEIGHTS),
    ],
    ids=["dark", "scaled", "tile"],
)
def test_it_places_a_png_of_heights(tmp_path, samples, bits, band, heights):
    write_beside(path := tmp_path / "dem.png", IN_FEET + PLACE, **band)
    elevation = read_png(path, samples, bits)
    np.testing.assert_array_equal(elevation.heights, heights)
    assert (elevation.cell, elevation.north_west, elevation.unit) == (
        (3, 4),
        (1001.5, 1998),
        US_FEET,
    )
    assert not elevation.is_brightness


@pytest.mark.parametrize(
    ("samples", "bits", "encoding"),
    [(HEIGHTS * 70 // 1, 16, "AUTO"), (HEIGHTS // 4, 8, "AUTO"), (HEIGHTS // 1, 16, "GRAY")],
)
def test_it_leaves_a_png_of_brightness_off_the_map(tmp_path, samples, bits, encoding):
    write_beside(path := tmp_path / "map.png", PLACE)
    elevation = read_png(path, samples, bits, encoding=encoding)
    np.testing.assert_allclose(elevation.heights, samples / (2**bits - 1), rtol=1e-6)
    assert (elevation.is_brightness, elevation.cell) == (True, None)


def test_statistics_alone_change_nothing(tmp_path):
    path = write_geotiff(tmp_path / "dem.tif", HEIGHTS, tags={42113: str(MARKER)})
    write_beside(path, Metadata='<MDI key="STATISTICS_MINIMUM">1</MDI>')
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, WITH_HOLES)
    assert (elevation.cell, elevation.crs, elevation.warnings) == ((30, 30), "EPSG:32633", ())


def test_a_height_map_stays_brightness_and_gains_its_holes(tmp_path):
    samples = np.array([[0, 200], [65535, 300]], "u2")
    tifffile.imwrite(path := tmp_path / "map.tif", samples)
    write_beside(path, PLACE, NoDataValue=200)
    elevation = read_elevation(path, Request(decode=lambda _: pixels(samples[..., None] / 257)))
    assert elevation.is_brightness
    assert elevation.cell is None
    np.testing.assert_allclose(elevation.heights, [[0, np.nan], [1, 300 / 65535]], 1e-6)


@pytest.mark.parametrize("name", ["dem.asc", "dem.xyz"])
def test_a_text_file_keeps_its_own_place(tmp_path, name):
    path = tmp_path / name
    path.write_text(esri(HEIGHTS) if name == "dem.asc" else rows_of(points(HEIGHTS)))
    write_beside(path, IN_FEET + PLACE, NoDataValue=MARKER, Scale=0.5, UnitType="m")
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, WITH_HOLES / 2)
    assert (elevation.cell, elevation.unit, elevation.height_unit) == ((30, 30), US_FEET, METRES)


def test_a_grid_keeps_its_own_no_data_and_projection(tmp_path):
    (path := tmp_path / "dem.asc").write_text(esri(HEIGHTS, extra=f"NODATA_value {MARKER}\n"))
    path.with_suffix(".prj").write_text(projected("Local", "Foot", 0.3048))
    write_beside(path, IN_FEET, NoDataValue=HEIGHTS[0, 0])
    elevation = read_elevation(path)
    np.testing.assert_array_equal(elevation.heights, WITH_HOLES)
    assert elevation.unit == FEET


@pytest.mark.parametrize("whole", ["<SRS>", "<GeoTransform>1, 2</GeoTransform>"])
def test_one_that_cannot_be_used_leaves_the_tags(tmp_path, whole):
    write_beside(path := write_geotiff(tmp_path / "dem.tif", HEIGHTS), whole)
    assert read_elevation(path).cell == (30, 30)


def test_a_prj_that_cannot_be_used_is_named(tmp_path):
    (path := tmp_path / "dem.asc").write_text(esri(HEIGHTS))
    path.with_suffix(".prj").write_text('PROJCS["Cut off",GEOG')
    assert "dem.prj was not used" in read_elevation(path).warnings[0]


def test_a_damaged_one_gives_a_grid_or_a_message(tmp_path):
    (path := tmp_path / "dem.asc").write_text(esri(HEIGHTS))
    beside = write_beside(path, IN_FEET + PLACE, NoDataValue=MARKER, Scale="1.5e+2", Offset=3)
    for data in damaged(beside.read_bytes(), 60):
        beside.write_bytes(data)
        with contextlib.suppress(GridformError):
            assert not np.isinf(read_elevation(path).heights).any()
