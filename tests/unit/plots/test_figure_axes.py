import math

import numpy as np
import pytest
from gridform.figure.axes import plot_axis, wall
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (-1, 1, "−1.0 −0.5 0.0 0.5 1.0"),
        (-math.pi, math.pi, "−3 −2 −1 0 1 2 3"),
        (115, 1908, "500 1000 1500"),
        (-72, -71.00001, "−72.0 −71.8 −71.6 −71.4 −71.2 −71.0"),
        (0, 4e9, "0 1e+09 2e+09 3e+09 4e+09"),
        (0, 0, "−1.0 −0.5 0.0 0.5 1.0"),
    ],
)
def test_ticks_are_round_numbers(low, high, labels):
    assert plot_axis(low, high, 2, 5, round_ends=False).labels() == labels.split()


def test_round_ends_reach_past_the_data():
    assert plot_axis(115, 1908, 1, 5, round_ends=True).ticks == (0, 500, 1000, 1500, 2000)


@given(
    st.floats(-1e9, 1e9),
    st.floats(-9, 9).map(lambda power: 10**power),
    st.integers(2, 12),
    st.booleans(),
    st.floats(0.05, 10),
)
def test_any_range_fits_its_box_and_its_labels_are_true(low, span, ticks, round_ends, length):
    axis = plot_axis(low, low + span, length, ticks, round_ends=round_ends)
    assert all(abs(axis.place(value)) < length / 2 for value in (low, low + span, *axis.ticks))
    read = [float(label.replace("−", "-")) for label in axis.labels()]
    assert read == pytest.approx(axis.ticks, abs=1e-3 * (axis.ticks[1] - axis.ticks[0]))
    paper = wall([axis, plot_axis(0, 1, 1, 5, round_ends=False), axis], (0, 1))
    assert np.ptp(paper.positions[:, 0]) == pytest.approx(length, rel=0.05)
