import math
from types import SimpleNamespace

import pytest
from gridform.figure.box import box_around
from gridform.figure.markup import escaped, runs
from gridform.figure.ticks import own_ticks, pi_ticks, round_ticks
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("ticks", "low", "high", "labels"),
    [
        (round_ticks, -1, 1, "−1.0 −0.5 0.0 0.5 1.0"),
        (round_ticks, -math.pi, math.pi, "−3 −2 −1 0 1 2 3"),
        (round_ticks, 115, 1908, "500 1000 1500"),
        (round_ticks, -72, -71.00001, "−72.0 −71.8 −71.6 −71.4 −71.2 −71.0"),
        (round_ticks, 0, 4e9, "0 1×10^{9} 2×10^{9} 3×10^{9} 4×10^{9}"),
        (round_ticks, -3e-7, 1e-7, "−3×10^{−7} −2×10^{−7} −1×10^{−7} 0 1×10^{−7}"),
        (pi_ticks, -math.pi, math.pi, "−π −π/2 0 π/2 π"),
        (pi_ticks, 0, 3.2, "0 π/6 π/3 π/2 2π/3 5π/6 π"),
        (pi_ticks, 0, 32, "0 2π 4π 6π 8π 10π"),
        (pi_ticks, 0.1, 0.2, "0.10 0.12 0.14 0.16 0.18 0.20"),
    ],
)
def test_ticks_are_round_numbers(ticks, low, high, labels):
    assert [tick.label for tick in ticks(low, high, 5)] == labels.split()


def test_own_ticks_are_labelled_as_written():
    assert own_ticks(r"pi/2, -1, 3 = a\, b") == [(-1, "−1"), (math.pi / 2, "π/2"), (3, "a, b")]


@given(
    st.floats(-1e9, 1e9),
    st.floats(-9, 9).map(lambda power: 10**power) | st.just(0),
    st.integers(3, 12),
    st.sampled_from(["EQUAL", "GRAPH", "RELIEF"]),
)
def test_any_range_fits_its_box_and_its_labels_are_true(low, span, count, aspect):
    free = [SimpleNamespace(limits=(0, 0))] * 3
    figure = SimpleNamespace(axes=free, equal_scale=False, ticks=count, size=2, height=0)
    for axis in box_around([(low, low + span)] * 3, (1, 1, 1), aspect, figure):
        values, labels = zip(*round_ticks(axis.low, axis.high, count), strict=True)
        assert all(abs(axis.place(v)) < 0.501 * axis.length for v in (low, low + span, *values))
        read = [float(s.replace("−", "-").replace("×10^{", "e").rstrip("}")) for s in labels]
        assert read == pytest.approx(values, abs=1e-3 * (values[1] - values[0]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\lambda_{n+1} (m^-2)", [("λ", 0), ("n+1", -1), (" (m", 0), ("−2", 1), (")", 0)]),
        (r"\Omega^\pi", [("Ω", 0), ("π", 1)]),
        (r"C:\data {a} x^", [(r"C:\data {a} x^", 0)]),
    ],
)
def test_markup(text, expected):
    assert [(run.text, (run.rise > 0) - (run.rise < 0)) for run in runs(text)] == expected


@given(st.text(r"ab\_^{}pi", min_size=1, max_size=20))
def test_escaped_text_stays_as_it_is(text):
    assert runs(escaped(text)) == [(text, 1, 0)]
