"""What a call of a built-in function or an operator comes to, for real and complex arguments."""

import functools
import math
from fractions import Fraction

from ..errors import GridformError
from . import complex_terms
from .complex_terms import Complex
from .functions import COMPOUND, FOLDING, FUNCTIONS
from .program import SEED
from .terms import Term

Value = Term | Complex
_MAX_DENOMINATOR = 99


def as_complex(value: Value) -> Complex:
    return value if isinstance(value, Complex) else Complex(value, value.of(0))


def as_real(value: Value, user: str) -> Term:
    if isinstance(value, Term):
        return value
    if value.im.value != 0:
        raise GridformError(f"{user} needs a real number. Take re, im, abs or arg of a complex one")
    return value.re


def call(name: str, *arguments: Value) -> Value:
    """A `GridformError` says what is wrong with the arguments."""
    if name == "atan" and len(arguments) == 2:
        name = "atan2"
    if name in FOLDING and len(arguments) > 2:
        return functools.reduce(functools.partial(call, name), arguments)
    number = as_complex(arguments[0]).re.of
    if name == "step" and len(arguments) == 1:
        arguments = number(0), *arguments
    if name in COMPOUND:
        check_count(name, len(arguments), *COMPOUND[name])
        return _compound(name, arguments)
    function = FUNCTIONS[name]
    least = function.arity - len(function.defaults)
    check_count(name, len(arguments), least, function.arity)
    arguments += tuple(map(number, function.defaults[len(arguments) - least :]))
    if any(isinstance(argument, Complex) for argument in arguments):
        values = [as_complex(argument) for argument in arguments]
        if name == "abs":
            return values[0].modulus
        if name == "where":
            return complex_terms.choose(as_real(arguments[0], "a condition"), *values[1:])
        if name in complex_terms.OPERATIONS:
            return complex_terms.OPERATIONS[name](*values)
    first, *others = (as_real(argument, f'"{name}"') for argument in arguments)
    if function.is_seeded:
        others.append(Term(first.builder, first.builder.input(SEED)))
    return first.call(name, *others)


def check_count(name: str, count: int, least: int, most: float) -> None:
    if not least <= count <= most:
        wanted = f"{least} to {most}" if least < most else str(most)
        raise GridformError(f"{name} takes {wanted} argument{'s' * (most != 1)}, not {count}")


def real_power(base: Value, exponent: Value) -> Value:
    """With the real root of a negative base, if the exponent has an odd denominator."""
    if isinstance(base, Term) and isinstance(exponent, Term):
        number = exponent.value or 0
        fraction = Fraction(number if math.isfinite(number) else 0)
        p, q = fraction.limit_denominator(_MAX_DENOMINATOR).as_integer_ratio()
        if q > 1 and q % 2 and math.isclose(p / q, number, rel_tol=1e-14):
            if p % 2 == 0:
                return base.call("abs") ** exponent
            root = base.call("odd power", abs(number))
            return root if p > 0 else 1 / root
    return call("pow", base, exponent)


def _compound(name: str, arguments: tuple[Value, ...]) -> Value:
    w = as_complex(arguments[0])
    match name:
        case "re":
            return w.re
        case "im":
            return w.im
        case "arg":
            return w.phase
        case "conj":
            return w.conjugate
        case "factorial":
            return call("gamma", call("+", arguments[0], w.re.of(1)))
    terms = [as_real(argument, name) for argument in arguments]
    match name, terms:
        case "ArcCot", [a]:
            return a.call("acot") - math.pi * a.call("<", 0)
        case "digamma", [a]:
            return a.of(0).call("polygamma of order", a)
        case "legendre", [degree, x]:
            return degree.call("round").call("legendre derivative", 0, x)
        case "legendre", [degree, order, x]:
            n, m = degree.call("round"), order.call("round")
            scale = m.call("<", 0).choose(_factorial_ratio(n, m), m.of(-1) ** m)
            return scale * _ferrers(n, m, x, (1 - x**2) ** (m.call("abs") / 2))
        case "harmonic", [degree, order, polar, azimuth]:
            n, m = degree.call("round"), order.call("round")
            scale = ((2 * n + 1) / (4 * math.pi) * _factorial_ratio(n, m)).call("sqrt")
            sign = m.of(-1) ** m.call("max", 0)
            size = _ferrers(n, m, polar.call("cos"), polar.call("sin").call("abs") ** m.call("abs"))
            return complex_terms.polar(sign * scale * size, m * azimuth)
    # hypot, as a root of squares, of which a lattice needs only a row or a column.
    return functools.reduce(Term.__add__, (side**2 for side in terms)).call("sqrt")


def _ferrers(degree: Term, order: Term, x: Term, envelope: Term) -> Term:
    """The associated Legendre function of order |m|, without its sign."""
    return envelope * degree.call("legendre derivative", order.call("abs"), x)


def _factorial_ratio(degree: Term, order: Term) -> Term:
    """(n - |m|)! / (n + |m|)!, for |m| up to n. Beyond that the function that it scales is 0."""
    m = order.call("abs").call("min", degree)
    return (degree - m + 1).call("gamma") / (degree + m + 1).call("gamma")
