"""A program in the operations of Math nodes alone, and what those make of it in float32."""

import functools
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from .clock import Clock
from .functions import FUNCTIONS
from .parser import Dialect, Formula, parse
from .program import INPUT, NUMBER, TIME, Builder, Inputs, Program, Step

SECONDS = "seconds"
_RECIPE = Dialect(("a", "b", "c"), ("",))


class Lowered(NamedTuple):
    program: Program
    """Its inputs are SECONDS, sliders, coordinates and the names in `stored`."""
    defined: int | None
    """The step that is 0 where the formula has no value, if sliders or time can change that."""
    stored: Mapping[str, int]
    """Terms to be worked out beforehand: the name of each, and its step in the formula."""

    def simulate(self, inputs: Inputs) -> list[Floats]:
        """The outputs as nodes give them, and NaN where those delete the vertex."""
        program, values = self.program, dict[int, Floats]()
        with np.errstate(all="ignore"):
            for index in program.leading_to(self.goals):
                values[index] = _as_node(program, index, values, inputs)
        is_defined = True if self.defined is None else values[self.defined] != 0
        return [np.where(is_defined, values[output], np.nan) for output in program.outputs]

    @property
    def goals(self) -> tuple[int, ...]:
        return self.program.outputs + (() if self.defined is None else (self.defined,))


def _as_node(program: Program, index: int, values: Mapping[int, Floats], inputs: Inputs) -> Floats:
    operation, arguments, _ = program.steps[index]
    if operation == "mod":  # numpy's is exact, so it can differ by a whole divisor
        dividend, divisor = (values[argument] for argument in arguments)
        value = dividend - np.floor(dividend / divisor) * divisor
    else:
        value = np.asarray(program.take(index, values, inputs), np.float32)
    if arguments and FUNCTIONS[operation].defined:
        is_undefined = np.isnan(value) if operation == "pow" else ~np.isfinite(value)
        return np.where(is_undefined, np.float32(0), value)
    return value


def lower(formula: Formula, clock: Clock, *, store_fixed_terms: bool) -> Lowered:
    """`store_fixed_terms` leaves out the terms that depend on nothing but the coordinates."""
    source, coordinates = formula.program, set(formula.coordinates)
    for index in reversed(source.order):  # harmonic is named for its legendre, not its gamma
        if (step := source.steps[index]).arguments and not FUNCTIONS[step.operation].nodes:
            raise GridformError(f"Geometry Nodes cannot reproduce {step.operation.split()[0]}")
    if formula.counters:
        raise GridformError(
            f"Geometry Nodes cannot reproduce a sum or product whose limit is the slider "
            f"{min(formula.counters)}. Put a number in its place"
        )
    fixed = {
        i for i in source.order if source.steps[i].arguments and source.needs[i] <= coordinates
    }
    left_out: Collection[int] = fixed if store_fixed_terms else ()
    order = source.leading_to(source.outputs, left_out)
    used = {*source.outputs, *(a for index in order for a in source.steps[index].arguments)}

    stored = {f"term {n}": index for n, index in enumerate(sorted(used.intersection(left_out)), 1)}
    builder = _Lowerer({*coordinates, *stored})
    new = {index: builder.input(name) for name, index in stored.items()}
    valid = {i: builder.number(source.steps[i].text != "nan") for i in source.order}
    for index in order:
        operation, arguments, text = step = source.steps[index]
        if parts := [new[argument] for argument in arguments]:
            new[index] = builder.expand(operation, *parts)
            valid[index] = builder.validity(operation, parts, [valid[a] for a in arguments])
        elif text == TIME:
            new[index] = clock.add_time(builder, builder.input(SECONDS))
        else:
            new[index] = builder.add(step)
    builder.labels = {new[index]: name for index, name in source.labels.items() if index in new}
    defined = builder.all_of([valid[output] for output in source.outputs])
    program = builder.finish([new[output] for output in source.outputs])
    return Lowered(program, None if defined == builder.true else defined, stored)


class _Lowerer(Builder):
    def __init__(self, fixed_inputs: set[str]) -> None:
        super().__init__()
        self._fixed_inputs, self._moving = fixed_inputs, set[int]()
        self.true = self.number(1)

    def add(self, step: Step) -> int:
        index = super().add(step)
        is_free = step.operation == INPUT and step.text not in self._fixed_inputs
        if is_free or self._moving.intersection(step.arguments):
            self._moving.add(index)
        return index

    def expand(self, operation: str, *arguments: int) -> int:
        recipe = FUNCTIONS[operation].nodes
        if operation == "where" and (condition := self.value(arguments[0])) is not None:
            return arguments[1 if condition else 2]
        if operation == "where" and arguments[1] == arguments[2]:
            return arguments[1]
        if operation == "where" and self.steps[arguments[2]].text == "nan":
            return arguments[1]  # there is no vertex where the condition fails
        if operation == "where" and self.steps[arguments[0]].operation not in ("<", ">", "abs"):
            arguments = self.call("abs", arguments[0]), *arguments[1:]  # a Switch tests for > 0
        if operation == "pow" and self.value(arguments[1]) == 2:
            return self.call("*", arguments[0], arguments[0])
        if recipe.isupper():
            return self.call(operation, *arguments)
        return self._inline(recipe, arguments)

    def validity(self, operation: str, arguments: list[int], valid: list[int]) -> int:
        """The step that says whether an operation has a value, given whether its arguments do."""
        if operation == "where":
            if arguments[0] not in self._moving:
                valid = [step if step in self._moving else self.true for step in valid]
            return self.all_of([valid[0], self.expand("where", arguments[0], *valid[1:])])
        rule = FUNCTIONS[operation].defined
        if operation == "pow" and (exponent := self.value(arguments[1])) is not None:
            rule = "" if exponent >= 0 and exponent % 1 == 0 else rule
        return self.all_of([*valid, self._inline(rule, tuple(arguments))] if rule else valid)

    def all_of(self, steps: list[int]) -> int:
        """The stored mesh already has the holes that do not move, so their tests are left out."""
        doubtful = [step for step in dict.fromkeys(steps) if step in self._moving]
        return functools.reduce(functools.partial(self.call, "*"), doubtful or [self.true])

    def _inline(self, recipe: str, arguments: tuple[int, ...]) -> int:
        program, new = parse(_RECIPE, recipe).program, dict[int, int]()
        for index in program.order:
            step = program.steps[index]
            if step.operation == INPUT:
                new[index] = arguments[_RECIPE.coordinates.index(step.text)]
            elif step.operation == NUMBER:
                new[index] = self.add(step)
            else:
                new[index] = self.expand(step.operation, *(new[a] for a in step.arguments))
        return new[program.outputs[0]]
