import numpy as np
import pytest
from gridform.core.errors import GridformError, ImplicitEquation
from gridform.core.formula import dialects
from gridform.core.formula.derivatives import derivatives
from gridform.core.formula.functions import FUNCTIONS
from gridform.core.formula.parser import parse
from gridform.core.formula.program import Builder

X, Y, Z = np.random.default_rng(1).uniform(-2, 2, (3, 200))
R, RHO = np.hypot(X, Y), np.sqrt(X**2 + Y**2 + Z**2)
SPACE = {"x": X, "y": Y, "z": Z}


@pytest.mark.parametrize(
    ("text", "expected", "is_inequality"),
    [
        ("x^2+y^2-z^2=1", R**2 - Z**2 - 1, False),
        ("x^2+y^2-z^2-1", R**2 - Z**2 - 1, False),
        ("f(x, y, z) = xy - z", X * Y - Z, False),
        ("max(x, y, z) = 1", np.max([X, Y, Z], axis=0) - 1, False),
        ("sin(x) = z", np.sin(X) - Z, False),
        ("w = 2; r = w + cos(theta)", R - 2 - X / R, False),
        ("ρ = 2cos(φ)", RHO - 2 * Z / RHO, False),
        ("z = x if y > 0 else -x", Z - X * np.sign(Y), False),
        ("r = 1 and z > 0", np.where(Z > 0, R - 1, np.nan), False),
        ("r = 1 or z = 0", (R - 1) * Z, False),
        ("rho >= 1", 1 - RHO, True),
        ("r < z < 1", np.maximum(R - Z, Z - 1), True),
        ("rho < 1 if z > 0", np.maximum(RHO - 1, -Z), True),
        ("rho < 1 and not r < 0.5 or z > 1", np.fmin(np.fmax(RHO - 1, 0.5 - R), 1 - Z), True),
    ],
)
def test_a_relation_is_negative_inside(text, expected, is_inequality):
    formula = parse(dialects.IMPLICIT, text)
    np.testing.assert_allclose(formula.program.evaluate(SPACE)[0], expected, atol=1e-12)
    assert formula.is_inequality == is_inequality


@pytest.mark.parametrize("text", ["x = y = z", "x != 1", "x = 1 or y < 1"])
def test_a_relation_that_is_no_surface_is_refused(text):
    with pytest.raises(GridformError, match="column 1"):
        parse(dialects.IMPLICIT, text)


@pytest.mark.parametrize("text", ["x^2+y^2-z^2=1", "r=1", "r=1+cos(θ)", "x = y^2", "z^2 < r"])
def test_a_height_field_offers_an_equation_to_the_implicit_surface(text):
    with pytest.raises(ImplicitEquation, match="Implicit Surface"):
        parse(dialects.HEIGHT, text)


def test_other_forms_give_x_y_and_z():
    angles = {"u": np.arctan2(Y, X), "v": np.arccos(Z / RHO), "a": RHO, "b": R, "c": Z}
    for dialect, *texts in (dialects.SPHERICAL, *"auv"), (dialects.CYLINDRICAL, *"buc"):
        np.testing.assert_allclose(parse(dialect, *texts).program.evaluate(angles), [X, Y, Z])
    field = parse(dialects.POTENTIAL, "1/rho").program.evaluate(SPACE)
    np.testing.assert_allclose(field, -np.array([X, Y, Z]) / RHO**3)


@pytest.mark.parametrize(
    "name", [name for name in FUNCTIONS if " " not in name and "bessel" not in name]
)
def test_every_derivative_matches_a_difference(name):
    builder, function = Builder(), FUNCTIONS[name]
    names = list("abcd"[: function.arity])
    arguments = [builder.input(each) for each in names + ["seed"] * function.is_seeded]
    program = builder.finish([builder.call(name, *arguments)])
    inputs = dict(zip("abcd", (X, Y, Z, R + 1), strict=True)) | {"seed": 0}
    for each, slope in zip(names, derivatives(program, names).evaluate(inputs), strict=True):
        ahead, behind = (
            program.evaluate(inputs | {each: inputs[each] + step})[0] for step in (1e-7, -1e-7)
        )
        expected = (ahead - behind) / 2e-7
        known = np.isfinite(expected)
        assert known.sum() > 20
        found = np.broadcast_to(slope, X.shape)
        np.testing.assert_allclose(found[known], expected[known], rtol=1e-4, atol=1e-6)
