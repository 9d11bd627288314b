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
        np.zeros((9, 4)),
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
    # A header keeps the empty columns at the sides, and the empty rows below it.
    np.testing.assert_array_equal(
        elevation.heights, heights[:26] if header else heights[3:26, 2:20]
    )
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


def test_rounded_degrees_head_a_matrix(read):
    x, y = (-72 + np.arange(7) / 3600).round(5), (45 - np.arange(5) / 3600).round(5)
    elevation = read("lat," + rows_of([x], ",") + rows_of(np.column_stack([y, HEIGHTS]), ","))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.north_west == (-72, 45)


def pivot(corner, x, y, heights):
    return f"{corner},{rows_of([x], ',')}{rows_of(np.column_stack([y, heights]), ',')}"


@pytest.mark.parametrize("corner", ["y", ""])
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


def test_a_count_that_is_named_y_rises_to_the_north(read):
    elevation = read(pivot("y", range(7), range(5), HEIGHTS[::-1]))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)


def test_an_index_with_gaps_is_no_height_under_named_columns(read):
    text = ",a,b,c,d,e,f,g\n" + rows_of(np.column_stack([[0, 2, 3, 7, 9], HEIGHTS]), ",")
    np.testing.assert_array_equal(read(text).heights, HEIGHTS)


@pytest.mark.parametrize("corner", ["lat", "", "lon\\lat"])
@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize(("west", "lowest"), [(179.25, -180), (-0.75, 0)])
def test_longitudes_run_on_where_they_wrap(read, corner, is_sorted, west, lowest):
    x, y = (west + np.arange(7) / 4 - lowest) % 360 + lowest, 45 - np.arange(5) / 4
    order = x.argsort() if is_sorted else np.arange(7)
    x, heights = x[order], HEIGHTS[:, order]
    elevation = read(pivot(corner, *((y, x, heights.T) if "lon" in corner else (x, y, heights))))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((0.25, 0.25), (west, 45))


@pytest.mark.parametrize("corner", ["", "y"])
def test_uneven_coordinates_are_not_taken_for_heights(read, corner):
    with pytest.raises(GridformError, match="not evenly spaced"):
        read(pivot(corner, [1, 2, 5, 10, 20, 50, 100], [1, 3, 10, 30, 100], HEIGHTS))


def test_a_numbered_header_is_seen_above_ground_that_is_as_low_as_its_numbers(read):
    heights = np.add.outer([0, 9, 20, 26], [3, 7, 4, 0, 2, 9, 12, 8, 5, 11])
    text = rows_of([range(10)], ",") + rows_of(heights, ",")
    np.testing.assert_array_equal(read(text).heights, heights)


def test_columns_that_are_all_named_after_y_are_all_heights(read):
    heights = np.sort(HEIGHTS, axis=0)
    text = "," + ",".join(f"y_{n}" for n in range(7)) + "\n" + indexed(rows_of(heights, ","))
    np.testing.assert_array_equal(read(text).heights, heights)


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


@pytest.mark.parametrize("columns", [4, 6, 8])
@pytest.mark.parametrize("rows", [60, 61, 600])
def test_a_matrix_may_be_long_and_narrow(read, columns, rows):
    heights = np.random.default_rng(0).integers(100, 900, (rows, columns))
    np.testing.assert_array_equal(read(rows_of(heights, ",")).heights, heights)


@pytest.mark.parametrize("header", ["", "n,a,b,c,d,e,f,g\n", ",0,1,2,3,4,5,6\n"])
@pytest.mark.parametrize("step", [1, 2, 30])
def test_an_evenly_spaced_first_column_needs_the_setting(read, header, step):
    rows = np.column_stack([100 + step * np.arange(5), HEIGHTS])
    text = header + rows_of(rows, ",")
    with pytest.raises(GridformError, match=r"first column could be .* Set Label Column$"):
        read(text)
    np.testing.assert_array_equal(read(text, label_column="LABELS").heights, HEIGHTS)
    np.testing.assert_array_equal(read(text, label_column="HEIGHTS").heights, rows)
    np.testing.assert_array_equal(read(text, label_column="COORDINATES").heights, HEIGHTS[::-1])


def test_an_evenly_spaced_first_row_needs_the_setting(read):
    rows = np.vstack([900 - 30 * np.arange(7), HEIGHTS])
    with pytest.raises(GridformError, match=r"first row could be .* Set Header Row$"):
        read(text := rows_of(rows))
    np.testing.assert_array_equal(read(text, header_row="LABELS").heights, HEIGHTS)
    np.testing.assert_array_equal(read(text, header_row="HEIGHTS").heights, rows)
    np.testing.assert_array_equal(read(text, header_row="COORDINATES").heights, HEIGHTS[:, ::-1])


@pytest.mark.parametrize("corner", ["0", "y,z,z,z,z,z,z,z\n"])
def test_coordinates_with_no_mark_in_the_corner_need_the_settings(read, corner):
    text = pivot(corner, 500_015 + 30 * np.arange(7), NORTHINGS, HEIGHTS)
    with pytest.raises(GridformError, match="Set Header Row"):
        read(text)
    elevation = read(text, header_row="COORDINATES", label_column="COORDINATES")
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((30, 30), (500_015, 4_000_135))


@pytest.mark.parametrize(("corner", "unit"), [("y_ft", FEET), ("lat", DEGREES), ("y", None)])
def test_the_corner_gives_the_unit(read, corner, unit):
    assert read(pivot(corner, range(10, 17), range(45, 40, -1), HEIGHTS)).unit == unit
