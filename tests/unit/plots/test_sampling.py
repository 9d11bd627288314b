"""The values of a formula on a lattice, whatever is kept from one frame to the next."""

import weakref

import numpy as np
import pytest
from gridform.core import cache
from gridform.core.formula.dialects import HEIGHT, PARAMETRIC
from gridform.core.formula.parser import parse
from gridform.core.plots import graph, patch
from support.graphs import height_field


@pytest.mark.parametrize("count", [32, 33, 300])
@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("0.2sin(25r + 1000)", lambda x, y: 0.2 * np.sin(25 * np.hypot(x, y) + 1000)),
        ("sin(1e6 x y)", lambda x, y: np.sin(1e6 * x * y)),
        ("(x + y + 1e9) - 1e9", lambda x, y: x + y),
        ("cos(r/1000) - 1", lambda x, y: np.cos(np.hypot(x, y) / 1000) - 1),
        ("exp(200 + x)/exp(200 + y)", lambda x, y: np.exp(x - y)),
        ("x^2 + y^3", lambda x, y: x**2 + y**3),
        ("x^2 y + x", lambda x, y: x**2 * y + x),
        ("(sin(xy) - xy)/1e-3", lambda x, y: (np.sin(x * y) - x * y) / 1e-3),
        (
            "1e4 sin(xy + 1) - 1e4 sin(xy + 1.0001)",
            lambda x, y: 1e4 * (np.sin(x * y + 1) - np.sin(x * y + 1.0001)),
        ),
        ("1/(1.0001 + cos(3xy))", lambda x, y: 1 / (1.0001 + np.cos(3 * x * y))),
        (
            "sin(xy + t) + 2cos(r + tx)",
            lambda x, y: np.sin(x * y + 2) + 2 * np.cos(np.hypot(x, y) + 2 * x),
        ),
        ("sin(t - xy) + 2cos(9xy - t)", lambda x, y: np.sin(2 - x * y) + 2 * np.cos(9 * x * y - 2)),
        ("x sin(x + y - t)/3 if x > 0 else 0", lambda x, y: (x > 0) * x * np.sin(x + y - 2) / 3),
        ("exp(9x) sin(9xy - t)", lambda x, y: np.exp(9 * x) * np.sin(9 * x * y - 2)),
        (
            "sin(x + y) cos(4xy)/(1 + r)",
            lambda x, y: np.sin(x + y) * np.cos(4 * x * y) / (1 + np.hypot(x, y)),
        ),
        (
            "(1 + cos(pi + xy/1e3)) exp(x + y)",
            lambda x, y: (1 + np.cos(np.pi + x * y / 1e3)) * np.exp(x + y),
        ),
        (
            "(1 + cos(pi r))/(1e-6 + (r - 1)^2)",
            lambda x, y: (1 + np.cos(np.pi * np.hypot(x, y))) / (1e-6 + (np.hypot(x, y) - 1) ** 2),
        ),
        ("exp(x - 200) sin(xy) exp(200 + y)", lambda x, y: np.exp(x + y) * np.sin(x * y)),
        ("sin(xy)/exp(90 + y) * 1e20 * 1e19", lambda x, y: np.sin(x * y) / np.exp(90 + y) * 1e39),
        ("1000 + 3cos(7 - 9r)/2 - 1000", lambda x, y: 1.5 * np.cos(7 - 9 * np.hypot(x, y))),
        (
            "0.2exp(-r^2) sin(9xy - t)/(2 + x)",
            lambda x, y: 0.2 * np.exp(-x * x - y * y) * np.sin(9 * x * y - 2) / (2 + x),
        ),
        (
            "cos(t - 5xy) cos(3r) t + 1e4 sin(xy + t) - 1e4 sin(xy + t + 1e-4)",
            lambda x, y: (
                2 * np.cos(2 - 5 * x * y) * np.cos(3 * np.hypot(x, y))
                + 1e4 * (np.sin(x * y + 2) - np.sin(x * y + 2.0001))
            ),
        ),
        (
            "cos(t - 5xy) cos(3r) t + 2/(3 + sin(xy + t))",
            lambda x, y: (
                2 * np.cos(2 - 5 * x * y) * np.cos(3 * np.hypot(x, y)) + 2 / (3 + np.sin(x * y + 2))
            ),
        ),
        ("abs(y)", lambda x, y: np.abs(y)),
        ("3", lambda x, y: 3 + 0 * x),
    ],
)
def test_heights_agree_with_float64(text, function, count):
    plot = graph(parse(HEIGHT, text), (-1, 1), (-1, 1), (count, count + 3))
    first, _, replayed = (plot.surface({"t": t}).mesh.positions for t in (2, 1, 2))
    for positions in first, replayed:
        x, y, z = positions.astype(float).T
        assert len(z) == count * (count + 3)
        assert np.abs(z - function(x, y)).max() <= 1e-5 * np.ptp(z)


def test_kept_terms_change_no_result():
    text = "b cos(9hypot(x - a, y)) + sin(xy) sin(t + r) if r < 0.9 + b/20"
    steps = [(0, 1, 0), (0, 1, 1), (0, 1, 2), (0, 2, 2), (0.5, 2, 2), (0.5, 2, 3), (0, 2, 3)]
    warm = [height_field(text, a=a, b=b, t=t) for a, b, t in steps]
    for mesh, (a, b, t) in zip(warm, steps, strict=True):
        cache.clear()
        cold = height_field(text, a=a, b=b, t=t)
        assert np.array_equal(mesh.positions, cold.positions)
        assert mesh.topology.key == cold.topology.key


@pytest.mark.parametrize("count", [2, 3, 401])
def test_heights_stay_right_as_sliders_and_time_change_by_turns(count):
    formula = parse(HEIGHT, "sin(9hypot(x - a, by) - t) + exp(abs(x) abs(y))")
    plot = graph(formula, (-1, 1), (-1, 1), (count, count))
    for a, b, t in [(0, 1, 0), (0, 1, 1), (0, 2, 1), (0, 1, 1), (0.3, 1, 1), (0, 1, 2), (0, 1, 3)]:
        x, y, z = plot.surface({"a": a, "b": b, "t": t}).mesh.positions.astype(float).T
        wanted = np.sin(9 * np.hypot(x - a, b * y) - t) + np.exp(np.abs(x * y))
        assert np.abs(z - wanted).max() < 1e-5


@pytest.mark.parametrize("hold", [lambda p: p, lambda p: p[1:].T[2], lambda p: p.view(np.int32)])
def test_a_later_frame_leaves_alone_the_positions_that_are_still_held(hold):
    plot = graph(parse(HEIGHT, "x + 2y + t"), (-1, 1), (-1, 1), (5, 4))
    held = hold(plot.surface({"t": 0}).mesh.positions)
    before = held.copy()
    for t in (1, 2, 3):
        x, y, z = plot.surface({"t": t}).mesh.positions.astype(float).T
        assert z == pytest.approx(x + 2 * y + t, abs=1e-6)
    assert np.array_equal(held, before)


def test_an_edit_frees_the_plot_before_it():
    formula = parse(HEIGHT, "sqrt(1 - r^2)")
    first = weakref.ref(graph(formula, (-1, 1), (-1, 1), (9, 9), owner=1))
    graph(formula, (-2, 2), (-1, 1), (9, 9), owner=2)
    assert graph(formula, (-1, 1), (-1, 1), (9, 9), owner=1) is first()
    graph(formula, (-2, 2), (-1, 1), (9, 9), owner=1)
    assert first() is None


def test_an_output_that_does_not_move_is_kept_too():
    plot = patch(parse(PARAMETRIC, "u + v", "uv", "t u v"), (0, 1), (0, 2), (2, 2))
    for t in (1, 2, 3, 4):
        assert plot.surface({"t": t}).mesh.positions[-1].tolist() == [3, 2, 2 * t]
