"""Lists of points: their grid, their columns and the units in their names."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.terrain.units import DEGREES, FEET, METRES
from support.elevations import hills, points, rows_of
from support.tables import HEIGHTS, XYZ, indexed


def test_points_run_on_across_the_date_line(read):
    listed = points(HEIGHTS, 179.7, -17, 0.125)
    listed[listed[:, 0] > 180, 0] -= 360
    elevation = read(rows_of(listed))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.north_west == pytest.approx((179.7, -16.5))


def test_the_columns_setting_overrides_the_guess(read):
    listed = np.insert(points(HEIGHTS)[:, [1, 0, 2]], 2, 5, 1)
    text = indexed(rows_of(listed, ","), label="P{}")
    np.testing.assert_array_equal(read(text, point_columns=(3, 2, 5)).heights, HEIGHTS)
    np.testing.assert_array_equal(
        read("id,y,x,z,dsm\n" + text, point_columns=(0, 0, 5)).heights, HEIGHTS
    )
    assert read(text).notes == ("Assumed that the heights are in column 4",)
    with pytest.raises(GridformError, match="no numbers in column 1"):
        read(text, point_columns=(1, 0, 0))


def test_missing_points_are_holes_and_rounded_coordinates_are_a_grid(read):
    heights = hills(40, 30)
    heights[3, 4] = heights[:, 20] = np.nan
    listed = points(heights, -72, 44, 1 / 1200).round(4)
    elevation = read(rows_of(listed[~np.isnan(listed[:, 2])]))
    np.testing.assert_array_equal(elevation.heights, heights)
    assert elevation.cell == pytest.approx((1 / 1200, 1 / 1200), rel=0.005)


def test_column_names_give_units(read):
    elevation = read("x_m,y_m,Elevation (ft)\n" + XYZ.replace(" ", ","))
    assert (elevation.unit, elevation.height_unit) == (METRES, FEET)


@pytest.mark.parametrize(("name", "metres"), [("ElevFt", 0.3048), ("z [cm]", 0.01), ("h_km", 1000)])
def test_the_name_of_the_heights_gives_their_unit(read, name, metres):
    assert read(f"# x y {name}\n" + XYZ).height_unit.metres == metres


@pytest.mark.parametrize(
    "header",
    [
        "x y elevation_1km other",
        "col row value other",
        "# Lat Lon grid file",
        "# SRTM DEM 1km km",
    ],
)
def test_names_and_prose_that_only_resemble_a_clue_change_nothing(read, header):
    elevation = read(f"{header}\n" + XYZ.replace("\n", " 5\n"), "ground.xyz")
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.height_unit is None


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Elevation (ft NAVD88)", FEET),
        ("elev_ft_msl", FEET),
        ("elev_2019_ft", FEET),
        ("Elevation (ft a.m.s.l.)", FEET),
        ("z (M.S.L.)", None),
        ("dem_1_km_v2", None),
    ],
)
def test_a_unit_may_be_followed_by_a_datum(read, name, unit):
    assert read(f"x,y,{name}\n" + XYZ.replace(" ", ",")).height_unit == unit


def test_a_word_with_ft_in_it_is_no_unit(read):
    assert read("x y z_after\n" + XYZ).height_unit is None


def test_latitudes_are_degrees_however_coarse(read):
    assert read("lon lat z\n" + rows_of(points(HEIGHTS, 5, 40, 2))).unit == DEGREES
    assert read("lon lat z\n" + XYZ).unit is None


def test_a_prj_file_keeps_the_unit_of_a_column(read, tmp_path):
    (tmp_path / "ground.prj").write_text("Projection UTM\nUnits METERS\n")
    assert read("x y z_ft\n" + XYZ).height_unit == FEET


@pytest.mark.parametrize("west", range(5))
def test_arc_seconds_may_be_rounded_to_four_decimals(read, west):
    heights = hills(40, 30)
    listed = points(heights, -71 + west / 3600, 44.5, 1 / 3600)
    listed[:, :2] = listed[:, :2].round(4)
    np.testing.assert_array_equal(read(rows_of(listed)).heights, heights)


@pytest.mark.parametrize("names", ["bedrock slope", "Z VALUE"])
def test_two_columns_that_could_be_the_heights_need_the_setting(read, names):
    text = f"x y {names}\n" + rows_of(np.insert(points(HEIGHTS), 2, 0, 1))
    with pytest.raises(
        GridformError, match="could be '{}' or '{}'. Set Columns".format(*names.split())
    ):
        read(text)
    np.testing.assert_array_equal(read(text, point_columns=(0, 0, 4)).heights, HEIGHTS)


@pytest.mark.parametrize("header", ["x,y,z", "# a comment"])
@pytest.mark.parametrize(("column", "name"), [(0, "x"), (1, "y")])
def test_an_empty_coordinate_is_named_by_its_line(read, header, column, name):
    listed = points(HEIGHTS)
    listed[9, column] = np.nan
    with pytest.raises(GridformError, match=f"line 12: the point has no {name}"):
        read(f"{header}\n\n" + rows_of(listed, ",").replace("nan", ""))


def test_three_columns_are_points_unless_the_setting_says_otherwise(read):
    heights = hills(3, 20)
    with pytest.raises(GridformError, match="set Table to Matrix"):
        read(rows_of(heights))
    np.testing.assert_array_equal(read(rows_of(heights), table="MATRIX").heights, heights)
