"""Parametric surfaces: seams, poles and orientation."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.formula.clock import Clock
from gridform.core.formula.dialects import PARAMETRIC
from gridform.core.formula.parser import parse
from gridform.core.plots import patch
from gridform.core.plots.node_plan import plan_nodes
from support.geometry import Shape
from support.graphs import check, euler, faces_by_edge, rim
from support.paths import DATA, needs_data

TURN, HALF_TURN = (0, float(np.float32(math.tau))), (0, float(np.float32(math.pi)))
SPHERE = "cos(u)sin(v)", "sin(u)sin(v)", "cos(v)"
TORUS = "(2 + cos(v))cos(u)", "(2 + cos(v))sin(u)", "sin(v)"
MOEBIUS = "w = 1 + v cos(u/2); w cos(u)", "w sin(u)", "v sin(u/2)"
KLEIN = (
    "w = 3 + cos(u/2)sin(v) - sin(u/2)sin(2v); w cos(u)",
    "w sin(u)",
    "sin(u/2)sin(v) + cos(u/2)sin(2v)",
)


def parametric(texts, u_range=TURN, v_range=TURN, counts=(41, 25), z_range=None):
    mesh = patch(parse(PARAMETRIC, *texts), u_range, v_range, counts).surface({}, z_range).mesh
    check(mesh)
    return mesh


def drawn(texts, u_range=TURN, v_range=TURN, **inputs):
    plot = patch(parse(PARAMETRIC, *texts), u_range, v_range, (41, 25))
    return plot.surface(inputs, times=(0, 10))


@pytest.mark.parametrize(("letter", "message"), [("u", "has v$"), ("t", "u or v. t is the time")])
def test_a_curve_is_no_surface(letter, message):
    with pytest.raises(GridformError, match=f"needs both u and v, but no formula .*{message}"):
        parametric((f"cos({letter})", f"sin({letter})", f"{letter}/5"))


def test_a_parametric_surface_is_cut_short_at_a_pole_in_any_direction():
    mesh = parametric(("tan(u)", "v", "u"))
    shape = Shape.of(mesh)
    assert np.abs(shape.points).max() < 30
    branches = np.round(shape.points[:, 2] / np.pi)
    assert all(len(set(branches[list(face)])) == 1 for face in shape.faces)


@pytest.mark.parametrize(
    ("texts", "v_range", "characteristic", "volume"),
    [
        (SPHERE, HALF_TURN, 2, 4 / 3 * math.pi),
        (SPHERE, HALF_TURN[::-1], 2, 4 / 3 * math.pi),
        ([f"1e-4 {text}" for text in SPHERE], HALF_TURN, 2, 4e-12 / 3 * math.pi),
        ([f"100 + {text}" for text in SPHERE], HALF_TURN, 2, 4 / 3 * math.pi),
        (TORUS, TURN, 0, 4 * math.pi**2),
        (TORUS[::-1], (0, 6.2832), 0, 4 * math.pi**2),
        ([text.replace("(v)", "(v + u/2)") for text in TORUS], TURN, 0, 4 * math.pi**2),
    ],
)
def test_closed_surfaces_are_welded_and_face_outward(texts, v_range, characteristic, volume):
    mesh = parametric(texts, v_range=v_range)
    shape = Shape.of(mesh)
    assert shape.is_closed_manifold()
    assert euler(shape) == characteristic
    assert shape.volume() == pytest.approx(volume, rel=0.04)
    spans = np.maximum.reduceat(mesh.topology.uvs, mesh.topology.face_starts.astype(int))
    spans -= np.minimum.reduceat(mesh.topology.uvs, mesh.topology.face_starts.astype(int))
    assert spans.max(axis=0) == pytest.approx([1 / 40, 1 / 24], abs=1e-6)


def test_a_moebius_strip_is_joined():
    shape = Shape.of(parametric(MOEBIUS, v_range=(-0.3, 0.3)))
    assert len(shape.points) == 40 * 25
    assert Counter(faces_by_edge(shape).values())[1] == 80
    assert not shape.is_wound_consistently()


def test_a_klein_bottle_is_closed_but_not_where_it_passes_through_itself():
    shape = Shape.of(parametric(KLEIN))
    assert set(faces_by_edge(shape).values()) == {2}
    assert len(shape.points) == 40 * 24


def test_sides_that_do_not_meet_stay_apart():
    assert len(parametric(TORUS, (0, 6.28), (0, 6.28)).positions) == 41 * 25
    assert len(parametric(("u", "v", "0"), (0, 1e6), (0, 1)).positions) == 41 * 25


def test_a_cut_crosses_a_seam():
    mesh = parametric(SPHERE, v_range=HALF_TURN, z_range=(-0.3, 2))
    assert rim(mesh)[:, 2] == pytest.approx(-0.3)
    assert euler(Shape.of(mesh)) == 1


@pytest.mark.parametrize("counts", [(2, 2), (3, 9), (4, 4), (5, 4), (4, 7), (5, 5)])
def test_coarse_patches_are_valid(counts):
    for texts in (
        SPHERE,
        TORUS,
        ("0u", "0v", "0"),
        ("cos(u)", "cos(v)", "0"),
        ("sin(u)", "0v", "0"),
        ("sin(fmod(cos(u), sin(v)))", "sqrt(sin(u))", "cos(cos(u))"),
    ):
        for ranges in ((TURN, TURN), (TURN, HALF_TURN), (HALF_TURN, HALF_TURN)):
            assert len(parametric(texts, *ranges, counts).positions) >= 3


@pytest.mark.parametrize("swaps", ["", "uv", "sc", "uv sc"])
@pytest.mark.parametrize("ends", [TURN, TURN[::-1], (-math.pi, math.pi), (0, 6.2832), (0, 13)])
@pytest.mark.parametrize(
    ("texts", "axes"),
    [
        (SPHERE, 1),
        (("cos(u)cos(v)", "sin(u)cos(v)", "sin(v)"), 1),
        (("5 + a cos(u)sin(v)", "3cos(v)", "sin(u)sin(v)/2"), 3),
        (("w = 1 + t; w cos(u + t)sin(v)", "w sin(u + t)sin(v)", "w cos(v) + t"), 8),
    ],
)
def test_an_ellipsoid_that_is_covered_twice_is_drawn_once(texts, axes, ends, swaps):
    if "uv" in swaps:
        texts = [text.translate(str.maketrans("uv", "vu")) for text in texts]
    if "sc" in swaps:
        texts = [t.replace("sin", "#").replace("cos", "sin").replace("#", "cos") for t in texts]
    surface = drawn(texts, ends, ends, a=2, t=1)
    shape = Shape.of(surface.mesh)
    assert shape.is_closed_manifold()
    assert euler(shape) == 2
    assert shape.volume() == pytest.approx(4 / 3 * math.pi * axes, rel=0.03)
    assert "drawn once" in surface.notes[0]


@pytest.mark.parametrize(
    ("texts", "typed", "once", "note"),
    [
        (SPHERE, (TURN, TURN), (TURN, HALF_TURN), "with v from 0 to 3.142"),
        (TORUS, ((0, 7), (0, 6 * math.pi)), (TURN, TURN), "6.283 and v from 0 to 6.283"),
        (MOEBIUS, ((0, 4 * math.pi), (-1, 1)), (TURN, (-1, 1)), "with u from 0 to 6.283"),
        (KLEIN, ((0, 4 * math.pi), TURN), (TURN, TURN), "with u from 0 to 6.283"),
        (("v cos(u)", "v sin(u)", "v^2"), (TURN, (-1, 2)), (TURN, (0, 2)), "with v from 0 to 2"),
    ],
)
def test_the_mesh_is_that_of_the_ranges_that_cover_once(texts, typed, once, note):
    trimmed, wanted = drawn(texts, *typed), drawn(texts, *once)
    assert trimmed.mesh.positions == pytest.approx(wanted.mesh.positions, abs=1e-6)
    assert trimmed.mesh.topology.key == wanted.mesh.topology.key
    assert trimmed.notes[0].endswith(note)
    assert not wanted.notes


@pytest.mark.parametrize(
    "texts",
    [
        (*SPHERE[:2], "cos(v) + v/100"),
        (*SPHERE[:2], "cos(v) + max(0, 0.15 - hypot(u - 2, v - 5))"),
        (*SPHERE[:2], "cos(v) + v max(0, t - 9)"),
        ("w = 1 + cos(v); w cos(u)", "w sin(u)", "sin(v)"),
        ("cos(u)", "sin(u)", "sqrt(1 - v)"),
        ("cos(u)", "sin(u)", "min(v, 1)"),
        ("0u", "0v", "0"),
    ],
)
def test_what_is_not_retraced_keeps_its_ranges(texts):
    assert drawn(texts, t=1).domain.ranges == ((0, math.tau), (0, math.tau))


def test_nodes_do_not_lose_the_part_that_a_slider_brings_back():
    formula = parse(PARAMETRIC, "w = a + cos(v); w cos(u)", "w sin(u)", "sin(v)")

    def plan(a, poses):
        plot = patch(formula, TURN, TURN, (17, 17))
        return plan_nodes(plot, {"a": a}, None, Clock(0, 1), [0], poses)

    assert "do not follow the slider a" in plan(0, []).warnings[0]
    assert not plan(2, [{"a": 0}]).warnings
    with pytest.raises(GridformError, match="ranges that change with the slider a"):
        plan(0, [{"a": 2}])


@needs_data
def test_published_parametric_surfaces():
    presets = json.loads((DATA / "formulas" / "parametric.json").read_text())
    assert len(presets) == 24
    closed = set()
    for name, preset in presets.items():
        helpers = "".join(f"{letter} = {preset[f'{letter}_eq']}; " for letter in "abcfgh")
        texts = helpers + preset["x_eq"], preset["y_eq"], preset["z_eq"]
        ranges = [(preset[f"range_{c}_min"], preset[f"range_{c}_max"]) for c in "uv"]
        shape = Shape.of(parametric(texts, *ranges, (33, 33)))
        assert not drawn(texts, *ranges).notes, name
        names = vars(math) | {letter: float(preset[f"{letter}_eq"]) for letter in "abcfgh"}
        names |= {c: a + (b - a) * 5 / 32 for c, (a, b) in zip("uv", ranges, strict=True)}
        point = [eval(preset[f"{c}_eq"], names) for c in "xyz"]  # noqa: S307
        assert np.abs(shape.points - point).max(axis=1).min() < 1e-5, name
        assert max(faces_by_edge(shape).values()) == 2, name
        if min(faces_by_edge(shape).values()) == 2:
            closed.add(name)
    assert closed >= {"boy", "klein", "ridged_torus", "sine", "torus", "twisted_torus"}
