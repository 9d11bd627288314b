"""Complex numbers, calculus, special functions and LaTeX, against numpy and scipy."""

import math
import random
import time

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.formula.dialects import HEIGHT, IMPLICIT, PARAMETRIC
from gridform.core.formula.parser import parse, parse_with
from gridform.core.formula.upgrade import upgraded
from gridform.core.plots.plotting import graph
from numpy import cos, exp, pi, sin, sqrt
from scipy import special

x, y = np.random.default_rng(2).uniform(-2, 2, (2, 300))
r, theta, w, nan = np.hypot(x, y), np.arctan2(y, x), x + 1j * y, np.nan
SLIDERS = {"a": 2.5, "n": 3, "m": -2, "x_0": 0.5, "omega_1": 4, "theta_0": 0.25, "t": 1.5}


def value(text, **inputs):
    formula = parse_with(HEIGHT, [text], {"n": 3})
    return formula.program.evaluate({"x": x, "y": y} | SLIDERS | inputs)[0]


CASES = {
    "abs((x+iy)^2-1)": abs(w**2 - 1),
    "abs(x+1j*y) + re(2j^2)": r - 4,
    "re((x+iy)^2) + Im(conj(x + i y))": x * x - y * y - y,
    "z = x + iy; arg((z - 1)/(z^3 + i))": np.angle((w - 1) / (w**3 + 1j)),
    "re(e^(iπx)) + Im[Exp[I y]] + im(2^(ix))": cos(pi * x) + sin(y) + sin(x * np.log(2)),
    "w = x + iy; im(w^-2 + w^a + w^w)": (w**-2 + w**2.5 + w**w).imag,
    "1/(x + iy)": 1 / r,
    "i^2 x": -x,
    "2re^(-r)": 2 * r * exp(-r),
    "d/dx(x^2 y)": 2 * x * y,
    "d/dx x^2 y + y": 2 * x * y + y,
    "d/dx(x^2) * d/dy(y^3) + (d/dy)(y)": 6 * x * y * y + 1,
    "∂²/∂x∂y (x^2 y^3) + d^2/dx^2 sin x": 6 * x * y * y - sin(x),
    "w = r^2; dw/dx + ∂w/∂y": 2 * x + 2 * y,
    "diff(sin(a t), t) + diff(x^5, x, 3)": 2.5 * cos(3.75) + 60 * x * x,
    "d/dxsin(x) + D[x^2 y, x] + D[y^3, {y, 2}]": cos(x) + 2 * x * y + 6 * y,
    "np.angle(x + 1j*y) + scipy.special.jv(1, r) + special.j0(r)": theta
    + special.j1(r)
    + special.j0(r),
    r"\left|x\left|y\right|-1\right|": abs(x * abs(y) - 1),
    "d/dx ln(x)": np.where(x > 0, 1 / x, nan),
    "f(s) = s^3 x; f'(x) + f''(2)": 3 * x**3 + 12 * x,
    "f(z) = z^3; im(f'(x + iy))": 6 * x * y,
    "f(s) = s^2; g(x, y) = f(x) - y; ag(y, f(x + 1))": 2.5 * (y * y - (x + 1) ** 2),
    "sum(sin(kx)/k, k, 1, n)": sin(x) + sin(2 * x) / 2 + sin(3 * x) / 3,
    "sum(k, 0, n, x^k/k!) - Sum[k, {k, 4}] + sum(k=2, 1, y)": x**3 / 6 + x * x / 2 + x - 9,
    "product(x - i, i, 1, 2) + sum(sum(2j, j, 1, k), k, 1, 2)": (x - 1) * (x - 2) + 8,
    "Σ_(k=1)^n k x + y": 6 * x + y,
    "(x - x_0)^2 + ω₁y + cos(θ - θ_0) + ax_0": (x - 0.5) ** 2 + 4 * y + cos(theta - 0.25) + 1.25,
    "sin x cos 2y + sin x^2/2": sin(x) * cos(2 * y) + sin(x * x) / 2,
    "sin^2 x + cos π(x + y) + sin x (1 + y)": sin(x) ** 2 + cos(pi * (x + y)) + sin(x) * (1 + y),
    "√r + √2x + |sin x| + ln|y|": sqrt(r) + sqrt(2) * x + abs(sin(x)) + np.log(abs(y)),
    "(x*y)^(1/3) + x^(2/3) + pow(y, -3/5)": np.cbrt(x * y)
    + np.cbrt(x * x)
    + np.sign(y) * abs(y) ** -0.6,
    "x^0.2": np.where(x > 0, abs(x) ** 0.2, nan),
    "ArcCot[x] + acot(y)": np.arctan(1 / x) + pi / 2 - np.arctan(y),
    "x\u2011y\u202f\u2012\u20091\ufe63a": x - y - 3.5,
    "sum = 2; re = 3; gamma = 4; sum re gamma(x)": 24 * x,
    "erf x + erfc(y) + Γ(x) + (2y)! + 3!": special.erf(x)
    + special.erfc(y)
    + special.gamma(x)
    + special.gamma(2 * y + 1)
    + 6,
    "im(gamma(x + iy))": special.gamma(w).imag,
    "d/dx gamma(3x) + d^2/dy^2 digamma(3y)": 3 * special.gamma(3 * x) * special.digamma(3 * x)
    + 9 * (special.polygamma(2, 3 * y + 9) - sum(2 / (3 * y + k) ** 3 for k in range(9))),
    "J_0(9r) + J1(x) + Y_n(r) + d/dx besselj(a, r)": special.j0(9 * r)
    + special.j1(x)
    + special.yn(3, r)
    + special.jvp(2.5, r) * x / r,
    "P_4(x) + d/dy legendre(n, y)": special.eval_legendre(4, x) + 7.5 * y * y - 1.5,
    "P_3^1(x/2) + legendre(n, m, y/2)": special.lpmv(1, 3, x / 2) + special.lpmv(-2, 3, y / 2),
    "im(Y_n^m(r, y))": special.sph_harm_y(3, -2, r, y).imag,
    "x{x > 0} + {y < 0: 1, y > 1: 2, 3}": np.where(x > 0, x, nan)
    + np.select([y < 0, y > 1], [1, 2], 3),
    r"z=\sin\left(x\right)\cos\left(y\right)": sin(x) * cos(y),
    r"\frac{\sin\left(x^{2}+y^{2}\right)}{2}\cdot\frac12e^{-xy}": sin(r * r) / 4 * exp(-x * y),
    r"\sqrt{r}+\sqrt[3]{x}+\left|y\right|\operatorname{sgn}\left(x\right)": sqrt(r)
    + np.cbrt(x)
    + abs(y) * np.sign(x),
    r"\sum_{k=1}^{n}\frac{\sin kx}{k}+\prod_{k=1}^2y": y * y
    + sum(sin(k * x) / k for k in (1, 2, 3)),
    r"\sin\frac{\pi}{2}x+\tan^{-1}y+\cos^{2}\theta+\log_{2}r": sin(pi / 2 * x)
    + np.arctan(y)
    + (x / r) ** 2
    + np.log2(r),
    r"x^{2}+y\left\{0<x<1\right\}\left\{y>0\right\}": np.where(
        (abs(x - 0.5) < 0.5) & (y > 0), x * x + y, nan
    ),
    r"\left\{x<0:-x,y\right\}\omega_{1}x_{0}": 2 * np.where(x < 0, -x, y),
    r"\frac{d}{dx}\left(x+1\right)^{2}y+\frac{\partial^{2}}{\partial y^{2}}y^3": 2 * (x + 1) * y
    + 6 * y,
    r"f\left(s\right)=s^{2};\ f\left(x\right)+\lfloor y\rfloor": x * x + np.floor(y),
    r"{\displaystyle f(x,y)=-20\exp \left[-0.2{\sqrt {0.5\left(x^{2}+y^{2}\right)}}\right]"
    r"-\exp \left[0.5\left(\cos 2\pi x+\cos 2\pi y\right)\right]+e+20.}": 20
    + math.e
    - 20 * exp(-0.2 * r / sqrt(2))
    - exp((cos(2 * pi * x) + cos(2 * pi * y)) / 2),
    r"{\begin{cases}x^{2},&{\text{if }}x\geq 0\\-y&{\text{otherwise}}.\end{cases}}": np.where(
        x >= 0, x * x, -y
    ),
    r"\Re\left(\overline{x+iy}\,\mathrm{e}^{iy}\right)+J_{0}(r)": (w.conj() * exp(1j * y)).real
    + special.j0(r),
}


@pytest.mark.parametrize("text", CASES)
def test_reads_as_a_textbook_means_it_and_reads_its_own_reading(text):
    for each in (text, parse(HEIGHT, text).readings[0]):
        np.testing.assert_allclose(value(each), CASES[text], rtol=1e-9, atol=1e-12, err_msg=each)


_ANALYTIC = "sqrt exp log log2 log10 sin cos tan sinh cosh tanh"


@pytest.mark.parametrize("name", _ANALYTIC.split() + [f"arc{f}" for f in _ANALYTIC.split()[5:]])
def test_complex_functions_take_numpys_branches(name):
    found = value(f"re({name}(x + iy))") + 1j * value(f"im({name}(x + iy))")
    np.testing.assert_allclose(found, getattr(np, name)(w), rtol=1e-11)


@pytest.mark.parametrize("order", [0, 1, 2, 7, -3, 0.5, -1.3, 2.75, 1.0001, 30, 99.5])
def test_bessel_functions_match_scipy(order):
    places = np.concatenate([np.geomspace(0.2, 500, 400), special.jn_zeros(0, 3), [-3, 1e6]])
    j, y = special.jv(order, places), special.yv(order, places)
    size = np.where(places > abs(order), np.hypot(j, y), 0)
    for name, expected in ("besselj", j), ("bessely", y):
        found = value(f"{name}(a, x)", a=order, x=places)
        assert np.array_equal(np.isnan(found), np.isnan(expected))
        assert np.nanmax(abs(found - expected) / np.fmax(size, abs(expected))) < 1e-9


@pytest.mark.parametrize(("n", "m"), [(0, 0), (1, 1), (1, -1), (5, 3), (6, -3), (2, 3), (60, 20)])
def test_spherical_harmonics_match_scipy(n, m):
    found = [value(f"{part}(harmonic(n, m, r, y))", n=n, m=m) for part in ("re", "im")]
    np.testing.assert_allclose(found[0] + 1j * found[1], special.sph_harm_y(n, m, r, y), atol=1e-12)


@pytest.mark.parametrize(
    ("text", "phase"),
    [("ln(1 + abs((x+iy)^2))", np.angle(w * w)), ("1/(x+iy)", -theta), ("x", pi * (x < 0))],
)
def test_the_phase_of_what_is_plotted(text, phase):
    np.testing.assert_allclose(parse(HEIGHT, text).phase.evaluate({"x": x, "y": y})[0], phase)


def test_a_contested_name_can_stay_a_slider():
    text = "iy + 2j + gamma(x) + Sin[I]"
    assert parse(HEIGHT, text).sliders == []
    kept = frozenset({"i", "j", "I", "gamma"})
    assert set(parse(HEIGHT, text, kept=kept).sliders) == kept


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("sin(ix) + 2j + Sin[I x]", "sin(ix) + 2j + Sin[I x]", {"i", "j", "I"}),
        ("j x + I + gamma re^x", "j x + I + gamma re^x", set()),
        ("d/dx(x^2 y) + (d/dy)(y)", "d/d*x(x^2 y) + (d/d*y)(y)", set()),
        ("xre(y) + erf", "x*r*e(y) + e*r*f", set()),
        ("re = 2; re(y)", "re = 2; re(y)", set()),
        ("w = 2; θ = w + cos(theta)", "w = 2; z = w + cos(theta)", set()),
        ("r = Pi erf", "z = Pi e*r*f", set()),
        ("x = (", "x = (", set()),
    ],
)
def test_an_older_formula_keeps_its_meaning(old, new, kept):
    assert upgraded(HEIGHT, [old]) == ([new], kept)


def test_an_empty_sum_keeps_its_sliders():
    assert parse(HEIGHT, "sum(a x^k, k, 2, n)").sliders == ["a", "n"]


def test_latex_gives_equations_too():
    program = parse(IMPLICIT, r"\frac{x^{2}}{4}+\sum_{k=1}^{2}y=z\left\{x>0\right\}").program
    found = program.evaluate({"x": x, "y": y, "z": r})[0]
    np.testing.assert_allclose(found, np.where(x > 0, x * x / 4 + 2 * y - r, nan))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("floor(x + iy)", '"floor" needs a real number'),
        ("sum(k, k, 1, x)", "numbers and sliders, but not x"),
        ("besselj(t, x)", "numbers and sliders, but not t"),
        ("legendre(101, x)", "limit of 100"),
        ("d/da besselj(a, x)", "by its order"),
        ("d/dr(r^2)", "a derivative is by x, y, t"),
        ("d/dx(x + 1)^2", "in one bracket"),
        ("df/dx", "f has no value yet"),
        ("f(s) = f(s - 1); f(x)", "cannot call itself"),
        ("f(s) = s; f(x, y)", "1 argument"),
        ("x_9", "subscript is from 0 to 3"),
        ("erfx", "Did you mean erf(x)?"),
        ("rho = 2cos(phi)", "Implicit Surface"),
        (r"\log x", r"\ln or \log_{10}"),
        (r"\int_0^1 x", r"\int is LaTeX"),
        ("sum(sin(kx), k, 1, 10^9)", "limit of 50,000"),
        ("sum(sum(sum(1, a, 1, 999), b, 1, 999), c, 1, 999)", "limit of 50,000"),
        ("sum(sin(kx), k, 1, 3000)", "limit of 5,000 steps"),
        ("diff(tan(x)^x/ln(r), x, 20)", "limit of 5,000 steps"),
        (
            "f0(s) = s;" + "".join(f"f{k + 1}(s) = f{k}(f{k}(s));" for k in range(40)) + "f40(x)",
            "limit",
        ),
        ("f0(s) = s;" + "".join(f"f{k + 1}(s) = f{k}(s);" for k in range(99)) + "f99(x)", "of 50"),
        (r"\sqrt" * 390 + "x", "limit of 50"),
    ],
    ids=lambda part: part[:20],
)
def test_a_refusal_is_quick_and_names_its_cause(text, advice):
    start = time.process_time()
    with pytest.raises(GridformError) as error:
        parse(HEIGHT, text)
    assert advice in str(error.value)
    assert time.process_time() - start < 5


def test_only_a_height_field_takes_the_modulus():
    with pytest.raises(GridformError, match="needs a real number"):
        parse(PARAMETRIC, "e^(iu)", "u", "v")


@pytest.mark.parametrize(
    ("text", "poles"), [("gamma(3x)", (0, -1 / 3, -2 / 3)), ("x^(-1/3)", (0,))]
)
def test_no_face_spans_a_pole(text, poles):
    mesh = graph(parse(HEIGHT, text), (-0.9, 1), (0, 1), (60, 5)).surface({}).mesh
    ends = mesh.positions[mesh.topology.edges, 0]
    assert ends.min() < -0.8
    for pole in poles:
        assert (np.prod(ends - pole, axis=1) > 0).all()


def test_random_notation_is_read_or_refused():
    plain = "x x y i 2 2j ( ( ) ) { } | - ^ / , < : ! ' _ = sin √ d/dx sum( k"
    plain += " J_0 Σ_(k=1)^2 re( f(s)=s; f"
    tex = r"x y 2 { { } } ( ) ^ _ = , & \\ \frac \sqrt \sin \sum \{ \} < [ ]"
    tex += r" \begin{cases} \end{cases}"
    choose, read = random.Random(1).choices, 0
    for n in range(8000):
        text = " ".join(choose((tex if n % 2 else plain).split(), k=1 + n % 7))
        try:
            formula = parse(HEIGHT, text)
        except GridformError:
            continue
        inputs, read = dict.fromkeys(formula.sliders, 0.7), read + 1
        np.testing.assert_allclose(
            value(formula.readings[0], **inputs), value(text, **inputs), err_msg=text
        )
    assert read > 300
