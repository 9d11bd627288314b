"""Parametric surfaces: seams, poles and orientation."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.formula.parser import PARAMETRIC, parse
from gridform.core.plots import patch
from support.geometry import Shape
from support.graphs import check, euler, faces_by_edge, rim
from support.paths import DATA, needs_data

TURN, HALF_TURN = (0, float(np.float32(math.tau))), (0, float(np.float32(math.pi)))
SPHERE = "cos(u)sin(v)", "sin(u)sin(v)", "cos(v)"
TORUS = "(2 + cos(v))cos(u)", "(2 + cos(v))sin(u)", "sin(v)"


def parametric(texts, u_range=TURN, v_range=TURN, counts=(41, 25), z_range=None):
    mesh = patch(parse(PARAMETRIC, *texts), u_range, v_range, counts).surface({}, z_range).mesh
    check(mesh)
    return mesh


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
    texts = "w = 1 + v cos(u/2); w cos(u)", "w sin(u)", "v sin(u/2)"
    shape = Shape.of(parametric(texts, v_range=(-0.3, 0.3)))
    assert len(shape.points) == 40 * 25
    assert Counter(faces_by_edge(shape).values())[1] == 80
    assert not shape.is_wound_consistently()


def test_a_klein_bottle_is_closed_but_not_where_it_passes_through_itself():
    texts = (
        "w = 3 + cos(u/2)sin(v) - sin(u/2)sin(2v); w cos(u)",
        "w sin(u)",
        "sin(u/2)sin(v) + cos(u/2)sin(2v)",
    )
    shape = Shape.of(parametric(texts))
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
        names = vars(math) | {letter: float(preset[f"{letter}_eq"]) for letter in "abcfgh"}
        names |= {c: a + (b - a) * 5 / 32 for c, (a, b) in zip("uv", ranges, strict=True)}
        point = [eval(preset[f"{c}_eq"], names) for c in "xyz"]  # noqa: S307
        assert np.abs(shape.points - point).max(axis=1).min() < 1e-5, name
        assert max(faces_by_edge(shape).values()) == 2, name
        if min(faces_by_edge(shape).values()) == 2:
            closed.add(name)
    assert closed >= {"boy", "klein", "ridged_torus", "sine", "torus", "twisted_torus"}
