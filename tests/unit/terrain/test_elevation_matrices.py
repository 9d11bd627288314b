"""Which rows and columns of a matrix are labels, ground or an empty sea."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.terrain.units import DEGREES, FEET
from support.elevations import hills, rows_of
from support.tables import CSV, HEIGHTS, NORTHINGS, indexed


@pytest.mark.parametrize(
    "heights",
    [
        np.arange(1, 31).reshape(5, 6),
        np.add.outer(np.arange(5), np.arange(6)),
        np.zeros((9, 3)),
        np.hypot(*np.indices((20, 20))).astype("f4"),
        np.maximum(*np.indices((20, 20))),
        abs(np.subtract(*np.indices((20, 20)))),
    ],
    ids=["counting", "plane", "flat", "cone", "pyramid", "valley"],
)
def test_heights_that_count_up_are_not_taken_for_an_index(read, heights):
    np.testing.assert_array_equal(read(rows_of(heights, ",")).heights, heights)


@pytest.mark.parametrize("ground", ["voids", "island", "coast"])
def test_a_numbered_header_is_seen_above_any_ground(read, ground):
    heights = hills(20, 6)
    if ground == "voids":
        heights[1, 3:6] = -9999
    elif ground == "island":
        heights[:2] = -9999
    else:
        heights[:2, :12] = 0
        heights[0] = 0
    text = rows_of([range(20)], ",") + rows_of(heights, ",")
    np.testing.assert_array_equal(read(text).heights, heights)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("sea", ["", "-9999", "0"])
@pytest.mark.parametrize("labels", ["header", "index"])
def test_a_header_or_an_index_alone_is_seen_beside_a_border_of_sea(read, labels, sea, separator):
    land = hills(8, 6)
    text = rows_of(np.pad(land, 1, constant_values=np.nan), ",").replace("nan", sea)
    text = indexed(text) if labels == "index" else rows_of([range(10)], ",") + text
    heights = read(text.replace(",", separator)).heights
    np.testing.assert_array_equal(heights[heights > 0], land.ravel())


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", ["", rows_of([range(21)], ",")])
def test_an_empty_sea_keeps_islands_in_their_places(read, header, separator):
    y, x = np.ogrid[:30, :21]
    is_land = (np.hypot(x - 6, y - 7) < 4.5) | (np.hypot(x - 15, y - 21) < 4.5)
    heights = np.where(is_land, hills(21, 30), np.nan)
    elevation = read((header + rows_of(heights, ",")).replace("nan", "").replace(",", separator))
    np.testing.assert_array_equal(elevation.heights, heights)
    assert not elevation.warnings


@pytest.mark.parametrize("habit", ["trailing commas", "empty rows"])
def test_only_a_row_or_column_with_a_coordinate_is_sea(read, habit):
    heights = np.where(np.hypot(*np.ogrid[-10:11, -10:11]) < 6.5, hills(21, 21), np.nan)
    x = 30 * np.arange(21)
    text = rows_of([[np.nan, *x], *np.column_stack([x[::-1], heights])], ",").replace("nan", "")
    elevation = read(text.replace("\n", f"\n{',' * 21}\n" if habit == "empty rows" else ",\n"))
    np.testing.assert_array_equal(elevation.heights, heights)
    assert elevation.cell == (30, 30)


def test_empty_rows_between_full_ones_are_skipped_with_a_warning(read):
    elevation = read(CSV.replace("\n", "\n,,,,,,\n"))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.warnings == ("Empty rows skipped: 4",)


@pytest.mark.parametrize("header", ["", "a,b,c,d,e,f,g\n", "0,1,2,3,4,5,6\n"])
@pytest.mark.parametrize("rows", [",,,,,,\n{}", "{},,,,,,\n,,,,,,\n"])
def test_empty_rows_above_or_below_the_heights_are_skipped_with_a_note(read, header, rows):
    elevation = read(header + rows.format(CSV))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert any("empty rows above or below" in note for note in elevation.notes)
    assert not any("empty rows" in note for note in read(header + CSV).notes)


def test_a_column_of_y_leaves_the_other_notes_standing(read):
    heights = np.vstack([400 + 5 * np.arange(7), HEIGHTS[1:]])
    elevation = read(rows_of(np.column_stack([NORTHINGS[::-1], heights]), ","))
    np.testing.assert_array_equal(elevation.heights, heights[::-1])
    assert elevation.notes == (
        "Assumed that the evenly spaced first row is heights",
        "Assumed that the first column is y, so the first row is south",
    )


def test_a_column_of_y_is_seen_beside_an_empty_one(read):
    heights = np.column_stack([np.full(5, np.nan), HEIGHTS])
    text = rows_of(np.column_stack([NORTHINGS, heights]), ",").replace("nan", "")
    np.testing.assert_array_equal(read(text).heights, heights)


def test_coordinates_are_seen_around_an_island(read):
    heights = np.where(np.hypot(*np.ogrid[-10:11, -10:11]) < 9.5, hills(21, 21), -9999)
    x = 30 * np.arange(21)
    elevation = read(rows_of([[0, *x]]) + rows_of(np.column_stack([x[::-1], heights])))
    np.testing.assert_array_equal(elevation.heights, heights)
    assert elevation.cell == (30, 30)


def test_rounded_degrees_head_a_matrix(read):
    x, y = (-72 + np.arange(7) / 3600).round(5), (45 - np.arange(5) / 3600).round(5)
    elevation = read("lat," + rows_of([x], ",") + rows_of(np.column_stack([y, HEIGHTS]), ","))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.north_west == (-72, 45)


def pivot(corner, x, y, heights, measure=None):
    above = "" if measure is None else f",{measure}" * len(x) + "\n"
    return f"{above}{corner},{rows_of([x], ',')}{rows_of(np.column_stack([y, heights]), ',')}"


@pytest.mark.parametrize("corner", ["y", "", "0"])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_line_that_is_missing_from_a_pivot_is_no_data(read, corner, axis):
    lines, wanted = [NORTHINGS, 500_015 + 30 * np.arange(7)], HEIGHTS.copy()
    lines[axis] = np.delete(lines[axis], 2)
    np.moveaxis(wanted, axis, 0)[2] = np.nan
    elevation = read(pivot(corner, *lines[::-1], np.delete(HEIGHTS, 2, axis)))
    np.testing.assert_array_equal(elevation.heights, wanted)
    assert (elevation.cell, elevation.north_west) == ((30, 30), (500_015, 4_000_135))
    assert elevation.warnings == ("Rows and columns that its coordinates skip: 1",)


def test_any_words_in_the_corner_show_that_coordinates_are_no_heights(read):
    text = "Row Labels,0,10,30,40\n20,11,17,20,13\n10,18,26,31,22\n0,12,15,19,14\n"
    np.testing.assert_array_equal(read(text).heights[0], [11, 17, np.nan, 20, 13])


@pytest.mark.parametrize("index", [[0, 1, 3, 4, 7], [0, 2, 3, 4, 5]])
def test_an_index_from_which_rows_were_dropped_still_starts_in_the_north(read, index):
    elevation = read(pivot("", range(7), index, HEIGHTS))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)


def test_a_count_that_is_named_y_rises_to_the_north(read):
    elevation = read(pivot("y", range(7), range(5), HEIGHTS[::-1]))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)


@pytest.mark.parametrize(
    ("corner", "measure", "meaning"),
    [
        ("y_ft", None, (FEET, None, False)),
        ("lat", None, (DEGREES, None, False)),
        ("y", "elev_ft", (None, FEET, False)),
        ("y", "depth", (None, None, True)),
        ("Survey (ft)", None, (None, None, False)),
    ],
)
def test_the_names_of_a_pivot_give_its_units(read, corner, measure, meaning):
    elevation = read(pivot(corner, range(10, 17), range(45, 40, -1), HEIGHTS, measure))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.unit, elevation.height_unit, elevation.says_depth) == meaning


def test_a_slope_with_no_data_in_its_corner_has_no_coordinates(read):
    heights = np.add.outer([747, 730, 713, 696], [0, -18, -40, -56, -68]).astype(float)
    heights[0, 0] = np.nan
    np.testing.assert_array_equal(read(rows_of(heights, ",")).heights, heights)


def test_an_index_with_gaps_is_no_height_under_named_columns(read):
    text = ",a,b,c,d,e,f,g\n" + rows_of(np.column_stack([[0, 2, 3, 7, 9], HEIGHTS]), ",")
    np.testing.assert_array_equal(read(text).heights, HEIGHTS)


@pytest.mark.parametrize("corner", ["lat", "", "0", "lon\\lat"])
@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize(("west", "lowest"), [(179.25, -180), (-0.75, 0)])
def test_longitudes_run_on_where_they_wrap(read, corner, is_sorted, west, lowest):
    x, y = (west + np.arange(7) / 4 - lowest) % 360 + lowest, 45 - np.arange(5) / 4
    order = x.argsort() if is_sorted else np.arange(7)
    x, heights = x[order], HEIGHTS[:, order]
    elevation = read(pivot(corner, *((y, x, heights.T) if "lon" in corner else (x, y, heights))))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((0.25, 0.25), (west, 45))


@pytest.mark.parametrize("corner", ["", "0", "7"])
def test_uneven_coordinates_are_not_taken_for_heights(read, corner):
    with pytest.raises(GridformError, match="not evenly spaced"):
        read(pivot(corner, [1, 2, 5, 10, 20, 50, 100], [1, 3, 10, 30, 100], HEIGHTS))


@pytest.mark.parametrize("corner", ["0", "12"])
@pytest.mark.parametrize("ground", ["framed", "low"])
def test_coordinates_are_seen_beside_a_corner_that_is_filled_in(read, corner, ground):
    heights = hills(12, 9)
    if ground == "framed":
        heights[0], heights[:, 0] = -9999, np.nan
    else:
        heights -= heights.min()
    elevation = read(pivot(corner, 5 * np.arange(12), 5 * np.arange(9)[::-1], heights))
    np.testing.assert_array_equal(elevation.heights, heights)
    assert elevation.cell == (5, 5)


def test_a_numbered_header_is_seen_above_ground_that_is_as_low_as_its_numbers(read):
    heights = np.add.outer([0, 9, 20, 26], [3, 7, 4, 0, 2, 9, 12, 8, 5, 11])
    text = rows_of([range(10)], ",") + rows_of(heights, ",")
    np.testing.assert_array_equal(read(text).heights, heights)


def test_a_named_y_is_seen_beside_an_index_under_words(read):
    rows = np.column_stack([range(1, 36, 7), NORTHINGS[::-1], HEIGHTS[::-1]])
    text = '"","y",' + ",".join(f'"z.{30 * n}"' for n in range(7)) + "\n" + rows_of(rows, ",")
    np.testing.assert_array_equal(read(text).heights, HEIGHTS)


def test_columns_that_are_all_named_after_y_are_all_heights(read):
    heights = np.sort(HEIGHTS, axis=0)
    text = "," + ",".join(f"y_{n}" for n in range(7)) + "\n" + indexed(rows_of(heights, ","))
    np.testing.assert_array_equal(read(text).heights, heights)


@pytest.mark.parametrize(
    ("name", "first", "step", "is_y"),
    [
        ("", 4_900_000, 30, True),
        ("", 4_900_000, 1, True),
        ("", 44.25, 0.25, True),
        ("y", 0, 1, True),
        ("", 100, 2, False),
        ("X", 1, 1, False),
    ],
)
def test_rising_labels_are_y_unless_they_could_number_the_rows(read, name, first, step, is_y):
    rows = np.column_stack([first + step * np.arange(5), HEIGHTS[:: -1 if is_y else 1]])
    elevation = read(f"{name},V1,V2,V3,V4,V5,V6,V7\n" + rows_of(rows, ","))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)


@pytest.mark.parametrize(("west", "count"), [(0, 72), (100, 39)])
def test_longitudes_may_wrap_across_more_than_half_the_globe(read, west, count):
    x, heights = (west + 5 * np.arange(count) + 180) % 360 - 180, hills(count, 5)
    elevation = read(pivot("lat", x, range(40, 15, -5), heights))
    np.testing.assert_array_equal(elevation.heights, heights)
    assert elevation.north_west == (west, 40)


def test_a_grouped_coordinate_is_blamed_and_not_the_corner(read):
    text = 'y,"1,000.0","1,030.0","1,060.0"\n"2,030.0",5,6,8\n"2,000.0",4,7,9\n'
    with pytest.raises(GridformError, match=r"'1,000\.0'"):
        read(text)


def test_an_even_first_row_that_is_kept_is_noted(read):
    text = "0,1,2,3,4\n2,0,3,5,4\n4,3,1,6,9\n5,7,2,8,8\n"
    assert "first row is heights" in read(text).notes[0]
    assert not read(text, table="MATRIX").notes


def test_coordinates_in_an_unusual_place_get_a_warning(read):
    (warning,) = read(rows_of(np.column_stack([HEIGHTS, NORTHINGS]), ",")).warnings
    assert warning.startswith("4,000,135 was read as a height")


@pytest.mark.parametrize("heights", [HEIGHTS * 1000, np.where(np.eye(5, 7), 999_999, HEIGHTS)])
def test_large_heights_and_markers_are_no_coordinates(read, heights):
    assert not read(rows_of(heights, ",")).warnings
