"""Everything a formula can do, in one table: each operation in numpy and in Geometry Nodes.

An undefined value is NaN, and stays so through everything but the unused side of a condition.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats
from . import special
from .bessel import bessel_j, bessel_y
from .noise import fbm, noise

_MAX_MULTIPLIED_POWER = 16
# A minimax fit of sin(2 pi x) as x (1/4 - x^2) p(x^2) on [-1/2, 1/2], highest power first.
_SINE = 12.233306, -38.1232, 67.0439, -64.83468, 25.13273


class Function(NamedTuple):
    arity: int
    numpy: Callable[..., Floats]
    nodes: str
    """An operation of the Math node, or a formula in a, b and c. Empty if nodes cannot do it."""
    defined: str = ""
    """Where it has a value, as a formula in a and b. Elsewhere a Math node would give 0."""
    defaults: tuple[float, ...] = ()
    """Of its last arguments."""
    is_seeded: bool = False
    """Whether `numpy` takes the seed after its other arguments."""


def _undefined_where(is_undefined: Bools, values: Array) -> Floats:
    return (
        np.where(is_undefined, np.nan, values) if is_undefined.any() else np.asarray(values, float)
    )


def _power(base: Floats, exponent: Floats) -> Floats:
    """As `np.power`, which takes as long as 30 multiplications."""
    if exponent.ndim == 0:
        if (number := float(exponent)) == 0.5:
            return np.sqrt(base)
        if 2 <= number <= _MAX_MULTIPLIED_POWER and number % 1 == 0:
            square = np.square(_power(base, exponent // 2) if number > 3 else base)
            return square * base if number % 2 else square
    elif base.ndim == 0 and base == math.e:
        return np.exp(exponent)
    return _undefined_where(np.isnan(base) | np.isnan(exponent), np.power(base, exponent))


def _sine_of_turns(turns: Floats) -> Floats:
    """float32, within 3.4e-7. On Arm, numpy's own float32 sine takes twice as long."""
    whole = np.rint(turns)
    x = np.subtract(turns, whole, out=whole).astype(np.float32)
    square = x * x
    sine = square * _SINE[0]
    for coefficient in _SINE[1:-1]:
        sine += coefficient
        sine *= square
    sine += _SINE[-1]
    sine *= x
    sine *= np.subtract(0.25, square, out=square)
    return np.asarray(sine)


def _comparison(test: np.ufunc, nodes: str) -> Function:
    return Function(2, lambda a, b: _undefined_where(np.isnan(a) | np.isnan(b), test(a, b)), nodes)


def _where(condition: Floats, then: Floats, otherwise: Floats) -> Floats:
    return _undefined_where(np.isnan(condition), np.where(condition != 0, then, otherwise))


def _smoothstep(low: Floats, high: Floats, value: Floats) -> Floats:
    part = np.clip((value - low) / (high - low), 0, 1)
    return part * part * (3 - 2 * part)


_SMOOTHSTEP = "s = clamp((c - a)/(b - a), 0, 1); s*s*(3 - 2s)"

FUNCTIONS = {
    "+": Function(2, np.add, "ADD"),
    "-": Function(2, np.subtract, "SUBTRACT"),
    "*": Function(2, np.multiply, "MULTIPLY"),
    "/": Function(2, np.divide, "DIVIDE", "b != 0"),
    "<": _comparison(np.less, "LESS_THAN"),
    ">": _comparison(np.greater, "GREATER_THAN"),
    "<=": _comparison(np.less_equal, "1 - (a > b)"),
    ">=": _comparison(np.greater_equal, "1 - (a < b)"),
    "==": _comparison(np.equal, "1 - (a != b)"),
    "!=": _comparison(np.not_equal, "abs(sign(a - b))"),
    "where": Function(3, _where, "SWITCH", defaults=(math.nan,)),
    "pow": Function(2, _power, "POWER", "a > 0 or (b >= 0 if a == 0 else b == floor(b))"),
    "sqrt": Function(1, np.sqrt, "SQRT", "a >= 0"),
    "cbrt": Function(1, np.cbrt, "sign(a) abs(a)^(1/3)"),
    "exp": Function(1, np.exp, "EXPONENT"),
    "exp2": Function(1, np.exp2, "2^a"),
    "expm1": Function(1, np.expm1, "exp(a) - 1"),
    "ln": Function(1, np.log, "log(a, e)", "a > 0"),
    "log": Function(
        2, lambda a, b: np.log(a) / np.log(b), "LOGARITHM", "min(a, b) > 0 and b != 1", (math.e,)
    ),
    "log2": Function(1, np.log2, "log(a, 2)", "a > 0"),
    "log10": Function(1, np.log10, "log(a, 10)", "a > 0"),
    "log1p": Function(1, np.log1p, "ln(1 + a)", "a > -1"),
    "sin": Function(1, np.sin, "SINE"),
    "cos": Function(1, np.cos, "COSINE"),
    "tan": Function(1, np.tan, "TANGENT"),
    "sec": Function(1, lambda a: 1 / np.cos(a), "1/cos(a)"),
    "csc": Function(1, lambda a: 1 / np.sin(a), "1/sin(a)", "a != 0"),
    "cot": Function(1, lambda a: 1 / np.tan(a), "1/tan(a)", "a != 0"),
    "sinc": Function(1, lambda a: np.sinc(a / np.pi), "sin(a)/a if a else 1"),
    "np.sinc": Function(1, np.sinc, "sinc(pi a)"),
    "asin": Function(1, np.arcsin, "ARCSINE", "abs(a) <= 1"),
    "acos": Function(1, np.arccos, "ARCCOSINE", "abs(a) <= 1"),
    "atan": Function(1, np.arctan, "ARCTANGENT"),
    "atan2": Function(2, np.arctan2, "ARCTAN2"),
    "asec": Function(1, lambda a: np.arccos(1 / a), "acos(1/a)", "abs(a) >= 1"),
    "acsc": Function(1, lambda a: np.arcsin(1 / a), "asin(1/a)", "abs(a) >= 1"),
    "acot": Function(1, lambda a: np.arctan2(1, a), "atan2(1, a)"),
    "sinh": Function(1, np.sinh, "SINH"),
    "cosh": Function(1, np.cosh, "COSH"),
    "tanh": Function(1, np.tanh, "TANH"),
    "sech": Function(1, lambda a: 1 / np.cosh(a), "1/cosh(a)"),
    "csch": Function(1, lambda a: 1 / np.sinh(a), "1/sinh(a)", "a != 0"),
    "coth": Function(1, lambda a: 1 / np.tanh(a), "1/tanh(a)", "a != 0"),
    "asinh": Function(1, np.arcsinh, "sign(a) ln(abs(a) + sqrt(a^2 + 1))"),
    "acosh": Function(1, np.arccosh, "ln(a + sqrt(a^2 - 1))", "a >= 1"),
    "atanh": Function(1, np.arctanh, "ln((1 + a)/(1 - a))/2", "abs(a) < 1"),
    "asech": Function(1, lambda a: np.arccosh(1 / a), "acosh(1/a)", "0 < a <= 1"),
    "acsch": Function(1, lambda a: np.arcsinh(1 / a), "asinh(1/a)", "a != 0"),
    "acoth": Function(1, lambda a: np.arctanh(1 / a), "atanh(1/a)", "abs(a) > 1"),
    "radians": Function(1, np.radians, "RADIANS"),
    "degrees": Function(1, np.degrees, "DEGREES"),
    "abs": Function(1, np.abs, "ABSOLUTE"),
    "sign": Function(1, np.sign, "SIGN"),
    "floor": Function(1, np.floor, "FLOOR"),
    "ceil": Function(1, np.ceil, "CEIL"),
    "round": Function(1, lambda a: np.floor(a + 0.5), "ROUND"),
    "trunc": Function(1, np.trunc, "TRUNC"),
    "fract": Function(1, lambda a: a - np.floor(a), "FRACT"),
    "mod": Function(2, np.mod, "FLOORED_MODULO", "b != 0"),
    "fmod": Function(2, np.fmod, "MODULO", "b != 0"),
    "min": Function(2, np.minimum, "MINIMUM"),
    "max": Function(2, np.maximum, "MAXIMUM"),
    "clamp": Function(3, np.clip, "min(max(a, b), c)", defaults=(0, 1)),
    "mix": Function(3, lambda a, b, c: a + (b - a) * c, "a + (b - a) c"),
    "step": Function(2, lambda a, b: np.heaviside(b - a, 1), "b >= a"),
    "heaviside": Function(2, np.heaviside, "a > 0 if a else b", defaults=(0.5,)),
    "smoothstep": Function(3, _smoothstep, _SMOOTHSTEP),
    "noise": Function(3, noise, "", defaults=(0, 0), is_seeded=True),
    "fbm": Function(4, fbm, "", defaults=(0, 0, 5), is_seeded=True),
    "erf": Function(1, special.erf, ""),
    "erfc": Function(1, special.erfc, ""),
    "gamma": Function(1, special.gamma, ""),
    "besselj": Function(2, bessel_j, ""),
    "bessely": Function(2, bessel_y, ""),
    # With a space in their names, the rest cannot be typed. Messages give the first word.
    "polygamma of order": Function(2, special.polygamma, ""),
    "legendre derivative": Function(3, special.legendre_derivative, ""),
    "odd power": Function(2, lambda a, b: np.copysign(np.abs(a) ** b, a), "sign(a) abs(a)^b"),
    # For `plots.fast_sine`.
    "sine of turns": Function(1, _sine_of_turns, ""),
    "as float32": Function(1, lambda a: a.astype(np.float32), ""),
    "as float64": Function(1, lambda a: a.astype(float), ""),
}
FOLDING = {"min", "max"}
"""These take any number of arguments from two up."""
COMPOUND: dict[str, tuple[int, float]] = {"hypot": (1, math.inf), "legendre": (2, 3)}
"""Functions that are written out in the others, with their least and most arguments."""
COMPOUND |= dict.fromkeys(("re", "im", "arg", "conj", "factorial", "digamma", "ArcCot"), (1, 1))
COMPOUND |= {"harmonic": (4, 4)}
BINDING = {"sum": (3, 4), "product": (3, 4), "diff": (2, 3)}
"""Likewise, for those with an argument that names a variable."""
ORDERS = {"besselj": 1, "bessely": 1, "legendre": 2, "harmonic": 2}
"""How many of its first arguments must be the same all over a surface."""

_INVERSES = [name[1:] for name in FUNCTIONS if name[0] == "a" and name[1:] in FUNCTIONS]
ALIASES = {prefix + name: f"a{name}" for name in _INVERSES for prefix in ("arc", "ar")} | {
    "arctan2": "atan2",
    "cosec": "csc",
    "tg": "tan",
    "power": "pow",
    "fabs": "abs",
    "absolute": "abs",
    "sgn": "sign",
    "ceiling": "ceil",
    "frac": "fract",
    "minimum": "min",
    "maximum": "max",
    "fmin": "min",
    "fmax": "max",
    "clip": "clamp",
    "lerp": "mix",
    "if": "where",
}
_SPECIAL = ("erf", "erfc", "gamma", "besselj", "bessely", *COMPOUND, *BINDING)
SPECIAL_NAMES = {name: name for name in _SPECIAL if name != "hypot"} | {
    "real": "re",
    "imag": "im",
    "conjugate": "conj",
    "prod": "product",
    "derivative": "diff",
    "Γ": "gamma",
    "legendrep": "legendre",
    "sphericalharmonicy": "harmonic",
    "sph_harm_y": "harmonic",
}
"""From spelling to function, for those whose names a helper may take."""
FUNCTION_NAMES = {name: name for name in (*FUNCTIONS, "hypot") if name.isalnum() or "." in name}
FUNCTION_NAMES |= ALIASES | SPECIAL_NAMES
CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e, "eps": math.ulp(1)}
CONSTANTS |= dict.fromkeys(("nan", "undefined"), math.nan)
