"""Exact derivatives of a program, as more steps of the same program."""

import functools
import math
from collections.abc import Callable, Sequence

from ..errors import GridformError
from .program import Builder, Program
from .terms import Operand, Term

_NOISE_STEP = 1e-5
_FLAT = {"<", ">", "<=", ">=", "==", "!=", "sign", "floor", "ceil", "round", "trunc"}
_FLAT |= {"step", "heaviside"}


def _sinc_slope(f: Term, a: Term) -> Term:
    series = a * (a**2 / 30 - 1 / 3)  # the quotient cancels near 0
    return a.call("abs").call("<", 1e-3).choose(series, (a.call("cos") - f) / a)


def _root(a: Term) -> Term:
    return a.call("sqrt")


# The slope of f(a), given f and a.
_SLOPES: dict[str, Callable[[Term, Term], Operand]] = {
    "sqrt": lambda f, a: 0.5 / f,
    "cbrt": lambda f, a: 1 / (3 * f**2),
    "exp": lambda f, a: f,
    "exp2": lambda f, a: math.log(2) * f,
    "expm1": lambda f, a: a.call("exp"),
    "ln": lambda f, a: 1 / a,
    "log2": lambda f, a: 1 / math.log(2) / a,
    "log10": lambda f, a: 1 / math.log(10) / a,
    "log1p": lambda f, a: 1 / (1 + a),
    "sin": lambda f, a: a.call("cos"),
    "cos": lambda f, a: -a.call("sin"),
    "tan": lambda f, a: 1 + f**2,
    "sec": lambda f, a: f * a.call("tan"),
    "csc": lambda f, a: -f * a.call("cot"),
    "cot": lambda f, a: -1 - f**2,
    "sinc": _sinc_slope,
    "np.sinc": lambda f, a: math.pi * _sinc_slope(f, math.pi * a),
    "asin": lambda f, a: 1 / _root(1 - a**2),
    "acos": lambda f, a: -1 / _root(1 - a**2),
    "atan": lambda f, a: 1 / (1 + a**2),
    "asec": lambda f, a: 1 / (a.call("abs") * _root(a**2 - 1)),
    "acsc": lambda f, a: -1 / (a.call("abs") * _root(a**2 - 1)),
    "acot": lambda f, a: -1 / (1 + a**2),
    "sinh": lambda f, a: a.call("cosh"),
    "cosh": lambda f, a: a.call("sinh"),
    "tanh": lambda f, a: a.call("sech") ** 2,
    "sech": lambda f, a: -f * a.call("tanh"),
    "csch": lambda f, a: -f * a.call("coth"),
    "coth": lambda f, a: -(a.call("csch") ** 2),
    "asinh": lambda f, a: 1 / _root(a**2 + 1),
    "acosh": lambda f, a: 1 / _root(a**2 - 1),
    "atanh": lambda f, a: 1 / (1 - a**2),
    "asech": lambda f, a: -1 / (a * _root(1 - a**2)),
    "acsch": lambda f, a: -1 / (a.call("abs") * _root(1 + a**2)),
    "acoth": lambda f, a: 1 / (1 - a**2),
    "radians": lambda f, a: math.pi / 180,
    "degrees": lambda f, a: 180 / math.pi,
    "abs": lambda f, a: a.call("sign"),
    "fract": lambda f, a: 1,
    "erf": lambda f, a: 2 / math.sqrt(math.pi) * (-(a**2)).call("exp"),
    "erfc": lambda f, a: -2 / math.sqrt(math.pi) * (-(a**2)).call("exp"),
    "gamma": lambda f, a: f * a.of(0).call("polygamma of order", a),
}


def derivatives(program: Program, names: Sequence[str]) -> Program:
    """Its outputs are, for each output of `program` in turn, the derivative by each input named.

    An output that does not vary is a plain number. At a corner it is the slope of one side, or
    their mean. It may have a value where `program` has none, as 1/x has where ln(x) has not.
    Noise alone is not exact: it takes a central difference. The steps of `program` keep their
    indices, so its outputs can be worked out in the same pass.
    """
    builder = Builder(program.steps)
    builder.labels = dict(program.labels)
    return builder.finish(
        [
            differentiate(Term(builder, output), builder.input(name)).index
            for output in program.outputs
            for name in names
        ]
    )


@functools.lru_cache(maxsize=64)
def slopes_of(program: Program, names: tuple[str, ...]) -> Program:
    """`derivatives`, kept for the next frame."""
    return derivatives(program, names)


def differentiate(term: Term, variable: int) -> Term:
    """By the step `variable`, with the steps that do not come from it held still."""
    builder, zero = term.builder, term.of(0)
    slopes = {variable: term.of(1)}
    for index in builder.leading_to(term.index):
        operation, arguments, _ = builder.steps[index]
        if index != variable and any(argument in slopes for argument in arguments):
            values = [Term(builder, argument) for argument in arguments]
            changes = [slopes.get(argument, zero) for argument in arguments]
            slope = _chain(operation, Term(builder, index), values, changes)
            if slope.value != 0:
                slopes[index] = slope
    return slopes.get(term.index, zero)


def substitute(term: Term, variable: int, value: Term) -> Term:
    """`term` with `value` in place of the step `variable`."""
    builder, new = term.builder, {variable: value.index}
    for index in builder.leading_to(term.index):
        operation, arguments, _ = builder.steps[index]
        if any(argument in new for argument in arguments):
            new[index] = builder.call(operation, *(new.get(each, each) for each in arguments))
    return Term(builder, new.get(term.index, term.index))


def _chain(operation: str, f: Term, values: list[Term], changes: list[Term]) -> Term:
    """The derivative of `f`, given those of its arguments."""
    if operation in _FLAT:
        return f.of(0)
    if operation in _SLOPES:
        return changes[0] * _SLOPES[operation](f, values[0])
    a, b, da, db = values[0], values[1], changes[0], changes[1]
    c, dc = values[-1], changes[-1]
    match operation:
        case "+":
            return da + db
        case "-":
            return da - db
        case "*":
            return da * b + a * db
        case "/":
            return (da - f * db) / b
        case "pow":
            return da * (b * a ** (b - 1)) + db * f * a.call("ln")
        case "log":
            return (da / a - f * db / b) / b.call("ln")
        case "atan2":
            return (da * b - a * db) / (a**2 + b**2)
        case "mod" | "fmod":
            return da - db * ((a - f) / b).call("round")
        case "min" | "max":
            return a.call("<" if operation == "min" else ">", b).choose(da, db)
        case "where":
            return a.choose(db, c if math.isnan(c.value or 0) else dc)
        case "clamp":
            return a.call("max", b).call(">", c).choose(dc, a.call("<", b).choose(db, da))
        case "mix":
            return da + (db - da) * c + (b - a) * dc
        case "smoothstep":
            part = ((c - a) / (b - a)).call("clamp", 0, 1)
            return 6 * part * (1 - part) * (dc - da - part * (db - da)) / (b - a)
        case "noise" | "fbm":
            moved = (
                [value + step * change for value, change in zip(values, changes, strict=True)]
                for step in (_NOISE_STEP, -_NOISE_STEP)
            )
            ahead, behind = (first.call(operation, *others) for first, *others in moved)
            return (ahead - behind) / (2 * _NOISE_STEP)
        case "odd power":
            return da * b * a.call("abs") ** (b - 1)
        case "besselj" | "bessely" if da.value == 0:
            return db * ((a - 1).call(operation, b) - (a + 1).call(operation, b)) / 2
        case "polygamma of order":
            return db * (a + 1).call(operation, b)
        case "legendre derivative":
            return dc * a.call(operation, b + 1, c)
    raise GridformError(f"{operation} has no derivative by its order")
