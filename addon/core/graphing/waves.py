"""Quick sines, for the places where their error can be bounded. A float64 sine is the dearest step.

A quick sine brings its angle within one turn in float64 and does the rest in float32. And a
travelling wave sin(p + t) becomes sin(p) cos(t) + cos(p) sin(t), which needs no sine of p a frame.
"""

import math
from collections.abc import Collection, Mapping

import numpy as np

from ..arrays import Floats
from ..formula.program import TIME, Builder, Program

_QUICK = {"sin": "quick sin", "cos": "quick cos"}
_ERROR = 5e-7  # of one quick sine
_TOLERANCE = 5e-6  # of the range of an output


def quicken(program: Program, coordinates: Collection[str]) -> Program | None:
    """None if it has no sine over the whole lattice that only sums and scalings depend on."""
    steps, needs = program.steps, program.needs
    wide = {index for index in program.order if needs[index].issuperset(coordinates)}
    sensitive: set[int] = set()
    for index in reversed(program.order):
        operation, arguments, _ = steps[index]
        is_scaled = operation in ("*", "/") and not wide.issuperset(arguments)
        if index in sensitive or not (is_scaled or operation in ("+", "-", "where")):
            sensitive.update(arguments)
        elif operation in ("/", "where"):
            sensitive.add(arguments[operation == "/"])  # the divisor, or the condition
    chosen = {index for index in wide - sensitive if steps[index].operation in _QUICK}
    if not chosen:
        return None

    builder, new = Builder(), dict[int, int]()
    call = builder.call
    for index in program.order:
        operation, arguments, _ = step = steps[index]
        if index not in chosen:
            new[index] = builder.add(step._replace(arguments=tuple(new[a] for a in arguments)))
            continue
        angle = steps[arguments[0]]
        parts = angle.arguments if angle.operation in ("+", "-") else ()
        if sorted((part in wide, TIME in needs[part]) for part in parts) != [(0, 1), (1, 0)]:
            new[index] = call(_QUICK[operation], new[arguments[0]])
            continue
        sines, cosines = (
            [call(_QUICK[name] if part in wide else name, new[part]) for part in parts]
            for name in _QUICK
        )
        if operation == "sin":
            terms = call("*", sines[0], cosines[1]), call("*", cosines[0], sines[1])
        else:
            terms = call("*", *cosines), call("*", *sines)
        new[index] = call("+" if (operation == "sin") == (angle.operation == "+") else "-", *terms)
    return builder.finish([new[output] for output in program.outputs])


def is_accurate(program: Program, narrow: Mapping[int, Floats], outputs: list[Floats]) -> bool:
    """Whether the quick sines leave `outputs` right. `narrow` has the values of the scalings."""
    errors = dict.fromkeys(program.order, 0.0)
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        error = _ERROR if operation in _QUICK.values() else sum(errors[a] for a in arguments)
        if error and operation in ("*", "/"):
            scale = next(np.abs(narrow[a]) for a in arguments if a in narrow)
            error *= np.fmax.reduce(scale if operation == "*" else 1 / scale, axis=None)
        errors[index] = error
    for index, values in zip(program.outputs, outputs, strict=True):
        if errors[index] and not errors[index] <= _TOLERANCE * _spread(values) < math.inf:
            return False
    return True


def _spread(values: Floats) -> float:
    """No more than the true range, since it is of some samples only."""
    some = values.ravel()[::13]
    return float(np.fmax.reduce(some) - np.fmin.reduce(some))
