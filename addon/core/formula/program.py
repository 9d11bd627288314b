"""A formula as a flat list of steps, in which a repeated term appears once."""

import functools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from .functions import FUNCTIONS

NUMBER, INPUT = "number", "input"
TIME, SEED = "t", "seed"

Inputs = Mapping[str, Floats | float]
Scalars = Mapping[str, float]


class Step(NamedTuple):
    operation: str
    """A key of `FUNCTIONS`, NUMBER or INPUT."""
    arguments: tuple[int, ...] = ()
    """Earlier steps."""
    text: str = ""
    """The name of an input, or the `repr` of a number, which unlike NaN equals itself."""


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    outputs: tuple[int, ...]
    labels: Mapping[int, str] = field(default_factory=dict, compare=False)
    """The steps that have a name in the text."""

    @functools.cached_property
    def needs(self) -> list[frozenset[str]]:
        """For each step, the inputs that it depends on."""
        needs: list[frozenset[str]] = []
        for step in self.steps:
            own = frozenset([step.text] if step.operation == INPUT else [])
            needs.append(own.union(*(needs[argument] for argument in step.arguments)))
        return needs

    @functools.cached_property
    def inputs(self) -> frozenset[str]:
        return frozenset().union(*(self.needs[output] for output in self.outputs))

    @functools.cached_property
    def order(self) -> list[int]:
        """The steps that the outputs depend on."""
        return self.leading_to(self.outputs)

    def leading_to(self, goals: Iterable[int], known: Collection[int] = ()) -> list[int]:
        """In order, the steps to take to get `goals` from `known`."""
        wanted = set(goals)
        for index in reversed(range(len(self.steps))):
            if index in wanted and index not in known:
                wanted.update(self.steps[index].arguments)
        return sorted(wanted.difference(known))

    def take(
        self, index: int, values: Mapping[int, Floats], inputs: Inputs, out: Floats | None = None
    ) -> Floats:
        """The float64 value of one step, given the `values` of its arguments."""
        operation, arguments, text = self.steps[index]
        if arguments:
            given = [values[argument] for argument in arguments]
            return FUNCTIONS[operation].numpy(*given, *([] if out is None else [out]))
        return np.asarray(inputs[text] if operation == INPUT else float(text), np.float64)

    def can_fill(self, index: int) -> bool:
        """Whether `take` can put this step straight into an array, `out`."""
        return self.steps[index].operation in ("+", "-", "*", "/")

    def trace(self, inputs: Inputs) -> dict[int, Floats]:
        """The value of every step, for inputs that broadcast together."""
        values: dict[int, Floats] = {}
        with np.errstate(all="ignore"):
            for index in self.order:
                values[index] = self.take(index, values, inputs)
        return values

    def evaluate(self, inputs: Inputs) -> list[Floats]:
        values = self.trace(inputs)
        return [values[output] for output in self.outputs]


class Builder:
    """Each method returns the index of a step."""

    def __init__(self, steps: Iterable[Step] = (), most_steps: float = math.inf) -> None:
        self.steps, self.most_steps = list(steps), most_steps
        self.labels: dict[int, str] = {}
        self._indices = {step: index for index, step in enumerate(self.steps)}

    def number(self, value: float) -> int:
        return self.add(Step(NUMBER, text=repr(float(value))))

    def input(self, name: str) -> int:
        return self.add(Step(INPUT, text=name))

    def call(self, operation: str, *arguments: int) -> int:
        steps = [self.steps[argument] for argument in arguments]
        if all(step.operation == NUMBER for step in steps):
            numbers = [np.float64(step.text) for step in steps]
            with np.errstate(all="ignore"):
                return self.number(float(FUNCTIONS[operation].numpy(*numbers)))
        return self.add(Step(operation, arguments))

    def add(self, step: Step) -> int:
        if step not in self._indices:
            if len(self.steps) >= self.most_steps:
                raise GridformError(
                    "with its sums, helpers and derivatives written out, "
                    f"it passes the limit of {self.most_steps:,} steps"
                )
            self._indices[step] = len(self.steps)
            self.steps.append(step)
        return self._indices[step]

    def value(self, index: int) -> float | None:
        """Of a step that is a number."""
        step = self.steps[index]
        return float(step.text) if step.operation == NUMBER else None

    def leading_to(self, index: int) -> list[int]:
        """In order, one step and those that it depends on."""
        wanted, pending = set[int](), [index]
        while pending:
            if (each := pending.pop()) not in wanted:
                wanted.add(each)
                pending += self.steps[each].arguments
        return sorted(wanted)

    def term(self, index: int) -> Program:
        """One step with only those that lead to it, so that a long formula does not slow it."""
        new = {old: place for place, old in enumerate(self.leading_to(index))}
        steps = (self.steps[old] for old in new)
        return Program(
            tuple(step._replace(arguments=tuple(new[a] for a in step.arguments)) for step in steps),
            (new[index],),
        )

    def finish(self, outputs: Sequence[int]) -> Program:
        return Program(tuple(self.steps), tuple(outputs), self.labels)
