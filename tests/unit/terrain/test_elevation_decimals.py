"""Marks that start decimals, and marks that group thousands."""

import pytest
from gridform.core.errors import GridformError


@pytest.mark.parametrize(
    ("text", "thousands", "decimals"),
    [
        ('987,"1,125"\n990,"1,250"\n', "POINT", "COMMA"),
        ("987 1,125\n990 1,250\n", "POINT", "COMMA"),
        ("987;1,125\n990;1,250\n", "POINT", "COMMA"),
        ("987;1.125\n990;1.250\n", "COMMA", "POINT"),
        ("987\t1.125\n990\t1.250\n", "COMMA", "POINT"),
    ],
)
def test_a_mark_that_could_be_either_needs_the_setting(read, text, thousands, decimals):
    with pytest.raises(GridformError, match=r"'1.125' could be .* Set Decimal Mark"):
        read(text)
    assert read(text, decimal_mark=thousands).heights.tolist() == [[987, 1125], [990, 1250]]
    assert read(text, decimal_mark=decimals).heights.tolist() == [[987, 1.125], [990, 1.25]]


@pytest.mark.parametrize("proof", ["0,125", "1,5", "1000,125"])
def test_one_number_anywhere_shows_that_a_mark_is_decimal(read, proof):
    heights = read("1,125;2,250\n" * 100_000 + f"3;{proof}\n").heights
    assert heights[[0, -1]].tolist() == [[1.125, 2.25], [3, float(proof.replace(",", "."))]]


@pytest.mark.parametrize(
    ("text", "mark"),
    [('"1,250.5","-1,000,000"\n7,8.5\n', "POINT"), ("1.250,5;-1.000.000\n7;8,5\n", "COMMA")],
)
def test_numbers_with_both_marks_need_the_setting(read, text, mark):
    with pytest.raises(GridformError, match=r"line 1: '1.250.5' .* set Decimal Mark"):
        read(text)
    assert read(text, decimal_mark=mark).heights.tolist() == [[1250.5, -1e6], [7, 8.5]]


def test_labels_and_comments_say_nothing_of_the_mark(read):
    assert read("P1,250 5 6\n# 1,250 m\nP1,251 7 8\n").heights.tolist() == [[5, 6], [7, 8]]
