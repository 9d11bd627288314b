"""Numbers such as 1,250, in which the mark may group thousands or start decimals."""

import numpy as np
import pytest


def test_decimal_commas_are_not_thousands_if_any_one_cannot_be(read):
    heights = read("ncols 2\nnrows 2\n1,250 2,125\n0,500 3\n").heights
    assert heights.tolist() == [[1.25, 2.125], [0.5, 3]]
    heights = read("ncols 2\nnrows 2\ncellsize 0,5\n1,250 2,125\n1,500 3\n").heights
    assert heights.tolist() == [[1.25, 2.125], [1.5, 3]]


def test_low_ground_may_be_given_to_the_millimetre(read):
    elevation = read("3,127\t28,734\n4,500\t12,500\n")
    np.testing.assert_allclose(elevation.heights, [[3.127, 28.734], [4.5, 12.5]])
    assert "'28,734' was read as a decimal" in elevation.warnings[0]
    assert not read("9,000\t253,000\n263,000\t255,000\n").warnings
    assert not read("3,127\t28,734\n4,500\t31,500\n").warnings


@pytest.mark.parametrize("text", ["1.230;1.240\n1.250;1.260", "ncols 2\nnrows 1\n9,765 10,020"])
def test_decimals_that_could_all_be_thousands_are_pointed_out(read, text):
    assert "was read as a decimal" in read(text).warnings[0]


@pytest.mark.parametrize("marker", ["-999", "9999"])
def test_low_ground_may_have_a_whole_number_for_no_data(read, marker):
    heights = read(f"12,345;13,100;{marker}\n12,400;13,250;14,125\n").heights
    np.testing.assert_allclose(heights, [[12.345, 13.1, int(marker)], [12.4, 13.25, 14.125]])


def test_coordinates_that_could_be_thousands_are_pointed_out(read):
    rows = (f"{x};{y};100" for x in ("325.000", "325.050") for y in ("673.000", "673.050"))
    assert "'325.000' was read as a decimal" in read("x;y;z\n" + "\n".join(rows)).warnings[0]
    rows = (f"{x};{y};100" for x in ("10,125", "10,250") for y in ("47,125", "47,250"))
    assert not read("lon;lat;z\n" + "\n".join(rows)).warnings


def test_a_lake_among_whole_heights_is_no_thousand(read):
    assert read("12.345,12.345,40\n12.345,830,950\n").heights[0, 0] == np.float32(12.345)
    assert read("12.5 12.5 40\n12.5 130 250\n").heights.tolist() == [
        [12.5, 12.5, 40],
        [12.5, 130, 250],
    ]


def test_labels_and_comments_say_nothing_of_thousands(read):
    assert read("1 2\n# the next 1,000 rows\n3 4\n").heights.tolist() == [[1, 2], [3, 4]]
    labelled = read("P-101;1,250;2,100\nP-102;3,500;4,125\n").heights
    np.testing.assert_allclose(labelled, [[1.25, 2.1], [3.5, 4.125]])
