import math
import random
import time

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.formula.clock import Clock
from gridform.core.formula.dialects import HEIGHT, PARAMETRIC
from gridform.core.formula.parser import constant, parse
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.paths import DATA, needs_data

X, Y, T, A, B = 0.3, -0.7, 1.9, 2.5, -1.5


def value(text, **inputs):
    inputs = {"x": X, "y": Y, "t": T, "a": A, "b": B, "seed": 0} | inputs
    return parse(HEIGHT, text).program.evaluate(inputs)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -(X**2)),
        ("2^3^2", 512),
        ("2**-x", 2**-X),
        ("1/2x", X / 2),
        ("xy^2", X * Y**2),
        ("x y", X * Y),
        ("0.5sin(xy)", 0.5 * math.sin(X * Y)),
        ("(x+1)(x-1)", X * X - 1),
        ("ax + xln(x) + abx", A * X + X * math.log(X) + A * B * X),
        ("bsin(2pix)", B * math.sin(2 * math.pi * X)),
        ("xy(x - y)", X * Y * (X - Y)),
        ("2e^x + 2e3 + 007", 2 * math.exp(X) + 2007),
        ("Math.Asin(1) + ASIN(1) + ArcSin[1]", 1.5 * math.pi),
        ("math.sin(x) + np.arctan2(y, x) + Math.PI", math.sin(X) + math.atan2(Y, X) + math.pi),
        ("Sin[x] E^y", math.sin(X) * math.exp(Y)),
        ("Log[2, 8] + log(8, 2) + ArcTan[x, y]", 6 + math.atan2(Y, X)),
        ("Z = X.*Y./2 + X.^2;", X * Y / 2 + X * X),
        ("f(x, y) = 2πx² − 3·y⁻¹", 2 * math.pi * X * X - 3 / Y),
        ("\ufeff𝑥\u00a0×\u200bｙ\r\n", X * Y),
        ("sin²(x) + cos^2(x)", 1),
        ("2|y| + ||y| - 1| + √(4)", 1.4 + 0.3 + 2),
        ("r cos(theta) + r sin(θ)", X + Y),
        ("w = x^2+y^2; sin(w)/w", math.sin(X * X + Y * Y) / (X * X + Y * Y)),
        ("amp = 3\nr = 2 # no longer the radius\namp r", 6),
        ("1 if x > y else 2", 1),
        ("x < y ? 1 : y < 0 ? 2 : 3", 2),
        ("if(x < y, 1, 2) + where(x, 10, 20)", 12),
        ("(-1 < y < 0) + (x > 1 or y < 0) + (x > 1 && y < 0) + (not x == y) + (0 || 1)", 4),
        ("y > 0 and sqrt(y) < 1", 0),
        ("y % 1 + 7 // 2 + fmod(y, 1)", 0.3 + 3 - 0.7),
        ("max(x, y, a) + hypot(1, 2, 2) + clamp(a) + step(y) + mix(1, 3, 0.5)", A + 3 + 1 + 2),
        ("sinc(x) + np.sinc(0.5)", math.sin(X) / X + 2 / math.pi),
        ("acot(1) + arsinh(x) + cbrt(-8)", math.pi / 4 + math.asinh(X) - 2),
    ],
)
def test_reads_maths_as_written(text, expected):
    assert value(text) == pytest.approx(expected)
    assert value(parse(HEIGHT, text).readings[0]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["x if y > 0", "sqrt(y)", "sqrt(y) > 0", "max(ln(y), 1)", "sqrt(y)^0", "y^x"]
)
def test_undefined_stays_undefined(text):
    assert np.isnan(value(text))


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("1 + sinn(x)", 5, "Did you mean sin?"),
        ("2Asin(x)", 2, "A sin(...) or asin(...)"),
        ("x^2 for x > 0", 5, "Did you mean if?"),
        ("zeta(x)", 1, "no such function"),
        ("jv(0, x)", 1, "Did you mean besselj"),
        ("lgamma(x)", 1, "ln(abs(gamma"),
        ("Ai(x)", 1, "not a known name"),
        ("sin^-1(x)", 1, "asin(x)"),
        ("cos(Ωx)", 5, "one letter"),
        ("ω0 t", 1, "one letter"),
        ("sinx", 1, "sin(x)"),
        ("2lnx", 2, "ln(x)"),
        ("x*radius", 3, "Did you mean r?"),
        ("sni(x)", 1, "Did you mean sin?"),
        ("sqr(x)", 1, "sqrt"),
        ("amp x", 1, "a*m*p"),
        ("x2", 1, "x^2"),
        ("sum x", 1, "brackets"),
        ("x² + (y", 6, '")"'),
        ("x)", 2, "matches nothing"),
        ("x +", 4, "missing"),
        ("x * / y", 5, "missing"),
        ("0,5x", 2, "point"),
        ("1.2.3", 4, "two numbers"),
        ("x^2 + y^2 = 1", 11, '"=="'),
        ("y = x^2", 1, "gives z"),
        ("f(u, v) = uv", 3, "x and y"),
        ("sin(x, y)", 1, "1 argument"),
        ("x else y", 3, "cannot stand"),
        ("sin = 2; x", 1, "built in"),
        (" ", 1, "empty"),
        (r"z=\nabla\left(x\right)", 3, "LaTeX"),
        ("__import__(x)", 1, "not a known name"),
        ("x.real", 2, "no meaning"),
        ("(" * 51 + "x" + ")" * 51, 51, "limit of 50"),
        ("x" * 10**6, 2001, "limit of 2,000"),
    ],
    ids=lambda part: str(part)[:20],
)
def test_a_mistake_gets_its_column_and_advice(text, column, advice):
    with pytest.raises(GridformError) as error:
        parse(HEIGHT, text)
    assert advice in str(error.value).partition(f"column {column}: ")[2]


def test_other_letters_are_sliders():
    assert parse(HEIGHT, "w = 2k; unused = q; A sin(wx + t) + ar").sliders == ["a", "k", "A"]
    assert parse(PARAMETRIC, "w = R + r; w u", "w v", "xy").sliders == ["r", "R"]
    with pytest.raises(GridformError, match=r"X formula.*y has no value yet"):
        parse(PARAMETRIC, "y", "u", "v")


def test_greek_letters_are_sliders_as_typed_pasted_or_spelt():
    formula = parse(HEIGHT, "𝛼 sin(2πx/λ − ωt + ϕ) + β(x + µy) + omega lambda + phi")
    assert formula.sliders == ["alpha", "beta", "lam", "mu", "omega", "phi"]
    assert formula.readings == ("z = α*sin(2*pi*x/λ - ω*t + φ) + β*(x + μ*y) + ω*λ + φ",)
    assert value("ω = 2; lambda = 3; omega λx") == pytest.approx(6 * X)
    assert parse(PARAMETRIC, "mu", "nv", "eta").sliders == ["a", "m", "n"]


def test_the_reading_shows_every_product():
    assert parse(HEIGHT, "f(x,y)=2πX²−ay").readings == ("z = 2*pi*x^2 - a*y",)


def test_constants():
    assert constant("-2*pi") == constant("−2π") == -math.tau
    for text in ("2x", "1/0", ""):
        with pytest.raises(GridformError):
            constant(text)


def test_nothing_within_the_limits_hangs():
    doubling = "a = x;" + "a = a*a + a;" * 160 + "a"
    start = time.process_time()
    assert value("9^9^9^9") == math.inf
    assert value("x+" * 999 + "x") == pytest.approx(1000 * X)
    assert value(doubling, x=0) == 0
    assert np.isfinite(value("fbm(x, y, t, 1e9)"))
    assert time.process_time() - start < 5


def test_noise_is_seeded_smooth_and_bounded():
    x, y = np.linspace(-20, 20, 400), np.linspace(-20, 20, 400)[:, None]
    first, again, other = (value("noise(x, y)", x=x, y=y, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.1
    assert 0.5 < np.abs(first).max() <= 1
    assert abs(first.mean()) < 0.02
    assert np.abs(np.diff(first)).max() < 0.25
    assert value("noise(x, y)", x=x[7], y=y[9, 0], seed=1) == first[9, 7]
    rough, soft = (value(f"fbm(x, y, 0.5, {octaves})", x=x, y=y) for octaves in (4, 1))
    assert np.diff(rough).std() / rough.std() > 1.3 * np.diff(soft).std() / soft.std()


_UNARY = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp sqrt log log2 log10 fabs"
_BINARY = {
    "({})+({})": lambda a, b: a + b,
    "({})−({})": lambda a, b: a - b,
    "({})({})": lambda a, b: a * b,
    "({})/({})": lambda a, b: a / b,
    "({})^({})": math.pow,
    "min({}, {})": min,
    "hypot({}, {})": math.hypot,
}


def _apply(template, function, *parts):
    """(text, value), with no value where `math` has none or rounding would decide it."""
    text, values = template.format(*(part[0] for part in parts)), [part[1] for part in parts]
    try:
        result = function(*values)
        nearby = [
            function(*(v * (1 + nudge) if j == i else v for j, v in enumerate(values)))
            for i in range(len(values))
            for nudge in (1e-12, -1e-12)
        ]
    except (ArithmeticError, TypeError, ValueError):
        return text, None
    is_steady = all(math.isclose(other, result, rel_tol=1e-10) for other in nearby)
    return text, result if is_steady and math.isfinite(result) else None


_expressions = st.recursive(
    st.sampled_from([("x", X), ("y", Y), ("t", T), ("a", A), ("pi", math.pi)])
    | st.integers(1, 40).map(lambda n: (str(n / 4), n / 4)),
    lambda parts: (
        st.builds(
            lambda name, a: _apply(name + "({})", getattr(math, name), a),
            st.sampled_from(_UNARY.split()),
            parts,
        )
        | st.builds(
            lambda op, a, b: _apply(op, _BINARY[op], a, b),
            st.sampled_from([*_BINARY]),
            parts,
            parts,
        )
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(_expressions)
def test_random_expressions_agree_with_math(expression):
    text, expected = expression
    assume(expected is not None)
    assert value(text) == pytest.approx(expected, rel=1e-7, abs=1e-12)


@given(st.text(max_size=30))
def test_random_text_is_read_or_refused(text):
    _read_or_refuse(text)


def test_random_tokens_are_read_or_refused():
    pieces = "x x y a 2 .5 ( ( ) ) [ ] | + - * ^ / , ; = < ? : if else and not sin( log( fbm( ² √ e"
    choose = random.Random(1).choices
    texts = (" ".join(choose(pieces.split(), k=1 + n % 8)) for n in range(20_000))
    assert sum(map(_read_or_refuse, texts)) > 500


def _read_or_refuse(text):
    try:
        formula = parse(HEIGHT, text)
    except GridformError as error:
        message = str(error)
    else:
        inputs = dict.fromkeys(formula.program.inputs, 0.7)
        assert np.array_equal(value(text, **inputs), value(formula.readings[0], **inputs), True)
        return True
    assert "column" in message
    assert "\n" not in message
    return False


@needs_data
def test_formulas_from_the_wild():
    from math import cos, e, exp, pi, sin, sqrt, tan

    x, y = 0.45, 0.35
    s, heart = x * x + y * y, 1 - x * x - (y - x) ** 2
    expected = [
        1 - s,
        (sqrt(-16 * x + 40 * sqrt(x) * y - 16 * x * x - 25 * y * y + 16) + 15 * x) / 15,
        (1 - x) ** 2 + 100 * (y - x * x) ** 2,
        0.5 * sin(31.4 * x - 1.57),
        4 * sin(x) * sin(y) + 2 * sin(x) + 2 * sin(y),
        sin(sqrt(s)),
        cos(x) * sin(y) * 10,
        cos(x * pi) * sin(y * pi),
        cos(x + y) + s / 6,
        x * x + 2 * x,
        3 * x * x - 2 * x * y + y * y,
        sin(10 * s) / 10,
        tan(x * y) * sin(x),
        sin(5 * x) * cos(5 * y) / 5,
        0.5 * sin(x * y),
        7 * x * y / e**s,
        sin(sqrt(s)) / sqrt(s),
        1 / (y - x * x),
        -7 * exp(-s) * (2 * x * x - 1) * y,
        sqrt(0.16 - (0.6 - sqrt(s)) ** 2),
        -3 / 7,
        -1 / 9,
        0.6 * exp(-((y + 1) ** 2) - x * x) * (x - 1) ** 2
        + 0.2 * (((x + 1) ** 2 + y * y) / 3 + exp(-s) * (10 * x**3 - 2 * x + 10 * y**5)),
        sqrt(s) / (x * y),
        5 - sqrt(heart) * cos(30 * heart),
        -0.6 * exp(-((x - 1) ** 2) - (y + 0.5) ** 2),
        -x / (1 + s),
        sin(sqrt(s)),
        exp(x * y),
        exp(x * y),
        sin(x) * sin(y),
        sin(s),
        (x * x - y * y) / s,
        sin(x) * cos(y),
    ]
    lines = (DATA / "formulas" / "height.txt").read_text(encoding="utf-8").splitlines()
    found = [value(line, x=x, y=y, a=1, b=1) for line in lines]
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("sin(25r + t)", math.tau),
        ("sin(x - 1.5t) cos(y + t)", 2 * math.tau),
        ("sqrt(1 - r) sin(2pi(x - at))", 1 / A),
        ("mod(x + t, 3) + fract(t/2)", 6),
        ("sin(t) + sin(sqrt(2) t)", None),
        ("sin(xt)", None),
        ("sin(t) + t", None),
        ("noise(x, y, t)", None),
    ],
)
def test_a_looping_clock_ends_where_it_starts(text, period):
    places = np.random.default_rng(0).uniform(-1, 1, (64, 2))
    clock = Clock(0.5, 10.0).looping(parse(HEIGHT, text), {"a": A, "seed": 0}, places)
    for seconds in (0.5, 0.6):
        first, second = (value(text, t=clock.time(seconds + later)) for later in (0, 10))
        assert first == pytest.approx(second)
    assert value(text, t=clock.time(0.5)) != pytest.approx(value(text, t=clock.time(2.3)))
    if period:
        assert clock.rate == pytest.approx(round(10 / period) * period / 10)


@pytest.mark.parametrize("name", ["zeta", "beta", "psi", "jv", "kv", "gcd", "nCr", "norm", "curl"])
def test_a_well_known_function_is_not_offered_as_a_product(name):
    with pytest.raises(GridformError, match="not a known name") as error:
        parse(HEIGHT, f"{name}(x)")
    assert "product" not in str(error.value)


@pytest.mark.parametrize("text", ["fbm(x, y)", "fbm(x, y, 0.5, 6.5)", "fbm(x, y, x, 3 + y)"])
def test_noise_at_a_point_does_not_depend_on_how_many_others_there_are(text):
    x, y = np.random.default_rng(0).normal(size=(2, 10_000))
    among_all = value(text, x=x, y=y)
    for count in 1, 700, 3000:
        assert np.array_equal(value(text, x=x[:count], y=y[:count]), among_all[:count])
