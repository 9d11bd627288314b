"""Quick sines, for the places where their error can be bounded. A float64 sine is the dearest step.

A quick sine brings its angle within one turn in float64 and does the rest in float32. And a
travelling wave sin(p + t) becomes sin(p) cos(t) + cos(p) sin(t), which needs no sine of p a frame.
"""

import math
from collections.abc import Collection, Mapping

import numpy as np

from ..arrays import Floats
from ..formula.program import TIME, Builder, Program

Sizes = Mapping[int, tuple[float, float]]
"""For some steps, the least and greatest magnitude of their values."""

_ERROR = 6e-7  # of one quick sine, travelling or not
_TOLERANCE = 5e-6  # of the range of an output
_SELDOM_NEAR_ZERO = "+", "exp", "cosh"  # others are poor divisors: sin(r)/r would be done twice


def quicken(program: Program, coordinates: Collection[str]) -> Program | None:
    """None if it has no sine over the whole lattice that only sums and products depend on."""
    steps, needs = program.steps, program.needs
    wide = {index for index in program.order if needs[index].issuperset(coordinates)}
    sensitive: set[int] = set()
    for index in reversed(program.order):
        operation, arguments, _ = steps[index]
        if index in sensitive or operation not in ("+", "-", "*", "/", "where"):
            sensitive.update(arguments)
        elif operation == "where":
            sensitive.add(arguments[0])
        elif operation == "/":
            is_safe = arguments[1] not in wide or steps[arguments[1]].operation in _SELDOM_NEAR_ZERO
            sensitive.update(arguments[1:] if is_safe else arguments)
    chosen = {index for index in wide - sensitive if steps[index].operation in ("sin", "cos")}
    if not chosen:
        return None

    builder, new = Builder(), dict[int, int]()

    def quick(wave: str, angle: int) -> int:
        return builder.call(wave, builder.call("float32 angle", new[angle]))

    for index in program.order:
        operation, arguments, _ = step = steps[index]
        if index not in chosen:
            new[index] = builder.add(step._replace(arguments=tuple(new[a] for a in arguments)))
            continue
        sign, parts, _ = steps[arguments[0]]
        kinds = sorted((part in wide, TIME in needs[part]) for part in parts)
        if sign in ("+", "-") and kinds == [(False, True), (True, False)]:
            other = "cos" if operation == "sin" else "sin"
            terms = (
                builder.call("*", quick(first, parts[0]), quick(second, parts[1]))
                for first, second in ((operation, "cos"), (other, "sin"))
            )
            wave = builder.call("+" if (operation == "sin") == (sign == "+") else "-", *terms)
        else:
            wave = quick(operation, arguments[0])
        new[index] = builder.call("as float64", wave)
    return builder.finish([new[output] for output in program.outputs])


def scalings(program: Program) -> set[int]:
    """The steps that scale the error of a quick sine, whose `Sizes` `is_accurate` needs."""
    inexact, found = set[int](), set[int]()
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation == "as float64" or inexact.intersection(arguments):
            inexact.add(index)
        if operation in ("*", "/"):
            found.update(b for a, b in (arguments, arguments[::-1]) if a in inexact)
    return found


def is_accurate(program: Program, sizes: Sizes, outputs: list[Floats]) -> bool:
    """Whether the quick sines leave `outputs` right."""
    errors: dict[int, float] = {}
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation == "as float64":
            errors[index] = _ERROR
        elif operation == "*":
            pairs = arguments, arguments[::-1]
            errors[index] = sum(errors[a] * sizes[b][1] for a, b in pairs if errors[a])
        elif operation == "/" and errors[arguments[0]]:
            errors[index] = errors[arguments[0]] / sizes[arguments[1]][0]
        else:
            errors[index] = sum(errors[a] for a in arguments)
    return all(
        not errors[index] or errors[index] <= _TOLERANCE * _spread(values) < math.inf
        for index, values in zip(program.outputs, outputs, strict=True)
    )


def _spread(values: Floats) -> float:
    """No more than the true range, since it is of some samples only."""
    some = values.ravel()[::61]
    return float(np.fmax.reduce(some) - np.fmin.reduce(some))
