"""Quick sines, for the places where their error can be bounded. A float64 sine is the dearest step.

A quick sine brings its angle within one turn in float64 and does the rest in float32. And a
travelling wave sin(p + t) becomes sin(p) cos(t) + cos(p) sin(t), so while only t changes, no sine
of p is needed.
"""

import math
from collections.abc import Collection, Mapping, Set
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..formula.program import Builder, Program, Step

Sizes = Mapping[int, tuple[float, float]]
"""For some steps, the least and greatest magnitude of their values."""

_ERROR = 5e-7  # of one quick sine, and of rounding a few of its multiples
_FLOAT32_SPAN = 1e30  # past this scale, a multiple could overflow or vanish
_TOLERANCE = 5e-6  # of the range of an output
_SELDOM_NEAR_ZERO = "+", "exp", "cosh"  # others are poor divisors: sin(r)/r would be done twice


class _Wave(NamedTuple):
    """The sum or difference of two products, each of a step that is kept and one that changes."""

    sign: str
    still: list[int]
    moving: list[int]


def quicken(program: Program, coordinates: Collection[str], changing: Set[str]) -> Program | None:
    """None if it has no sine over the whole lattice that only sums and products depend on.

    A wave travels if the `changing` inputs move only its phase.
    """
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
    singles = dict[int, int]()  # quick sines and their multiples, which stay in float32
    waves = dict[int, _Wave]()

    def single(index: int) -> int:
        # `call` would fold the cast of a number back into a float64 number.
        return singles.get(index) or builder.add(Step("as float32", (new[index],)))

    def in_turns(angle: int, depth: int = 2) -> int:
        """Where it can, it scales a term that is not over the whole lattice."""
        operation, parts, _ = steps[angle]
        if depth and angle in wide and not wide.issuperset(parts):
            if operation in ("+", "-"):
                return builder.call(operation, *(in_turns(part, depth - 1) for part in parts))
            if operation == "*":
                narrow, other = sorted(parts, key=wide.__contains__)
                return builder.call("*", in_turns(narrow), new[other])
        return builder.call("*", new[angle], builder.number(1 / math.tau))

    def quick(wave: str, angle: int) -> int:
        if angle not in wide:
            return builder.call("as float32", builder.call(wave, new[angle]))
        turns = in_turns(angle)
        if wave == "cos":
            turns = builder.call("+", turns, builder.number(0.25))
        return builder.call("sine of turns", turns)

    def travelling(operation: str, angle: int) -> _Wave | None:
        sign, parts, _ = steps[angle]
        kinds = sorted((part in wide, bool(needs[part] & changing)) for part in parts)
        if sign not in ("+", "-") or kinds != [(False, True), (True, False)]:
            return None
        other = "cos" if operation == "sin" else "sin"
        first = [quick(operation, parts[0]), quick(other, parts[0])]
        second = [quick("cos", parts[1]), quick("sin", parts[1])]
        still, moving = (first, second) if parts[0] in wide else (second, first)
        return _Wave("+" if (operation == "sin") == (sign == "+") else "-", still, moving)

    def scaled_wave(operation: str, arguments: tuple[int, ...]) -> _Wave | None:
        """A height that does not change goes into the terms that are kept."""
        pairs = {"*": [arguments, arguments[::-1]], "/": [arguments]}
        for wave, height in pairs.get(operation, []):
            if wave in waves and not needs[height] & changing:
                still = [
                    builder.call(operation, term, single(height)) for term in waves[wave].still
                ]
                return waves[wave]._replace(still=still)
        return None

    for index in program.order:
        operation, arguments, _ = step = steps[index]
        is_sine = index in chosen
        wave = travelling(operation, *arguments) if is_sine else scaled_wave(operation, arguments)
        if wave:
            terms = (builder.call("*", *pair) for pair in zip(wave.still, wave.moving, strict=True))
            waves[index], singles[index] = wave, builder.call(wave.sign, *terms)
        elif is_sine:
            singles[index] = quick(operation, *arguments)
        elif operation in ("*", "/") and not singles.keys().isdisjoint(arguments):
            singles[index] = builder.call(operation, *map(single, arguments))
        else:
            new[index] = builder.add(step._replace(arguments=tuple(new[a] for a in arguments)))
            continue
        new[index] = builder.call("as float64", singles[index])
    return builder.finish([singles.get(output, new[output]) for output in program.outputs])


def scalings(program: Program) -> set[int]:
    """The steps that scale the error of a quick sine, whose `Sizes` `is_accurate` needs."""
    inexact, found = set[int](), set[int]()
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation == "sine of turns" or inexact.intersection(arguments):
            inexact.add(index)
        if operation in ("*", "/"):
            pairs = arguments, arguments[::-1]
            found.update(_uncast(program, b) for a, b in pairs if a in inexact)
    return found


def is_accurate(program: Program, sizes: Sizes, outputs: list[Floats]) -> bool:
    """Whether the quick sines leave `outputs` right."""
    if any(most > _FLOAT32_SPAN for _, most in sizes.values()):
        return False
    errors: dict[int, float] = {}
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation == "sine of turns":
            errors[index] = _ERROR
        elif operation == "*":
            pairs = arguments, arguments[::-1]
            errors[index] = sum(
                errors[a] * sizes[_uncast(program, b)][1] for a, b in pairs if errors[a]
            )
        elif operation == "/" and errors[arguments[0]]:
            errors[index] = errors[arguments[0]] / sizes[_uncast(program, arguments[1])][0]
        else:
            errors[index] = sum(errors[a] for a in arguments)
        if errors[index] and not 1 / _FLOAT32_SPAN < errors[index] < _FLOAT32_SPAN:
            return False
    return all(
        not errors[index] or errors[index] <= _TOLERANCE * _spread(values) < math.inf
        for index, values in zip(program.outputs, outputs, strict=True)
    )


def _uncast(program: Program, index: int) -> int:
    operation, arguments, _ = program.steps[index]
    return arguments[0] if operation == "as float32" else index


def _spread(values: Floats) -> float:
    """No more than the true range, since it is of some samples only."""
    some = values.ravel()[:: 61 if values.size < 2**18 else 251]
    return float(np.fmax.reduce(some) - np.fmin.reduce(some))
