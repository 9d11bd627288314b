"""The terms at whose changes a formula can break: signs of divisors, and steps such as floor(x)."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Bools, Floats
from ..formula.parser import Formula
from ..formula.program import NUMBER, TIME, Builder, Program, Scalars
from ..formula.terms import Term
from ..latest import Latest
from .crossings import Crossings, changing_edges, combined, find_crossings
from .domain import Domain
from .sampler import Sampler

# The function of its argument at whose zeros an operation has its poles.
_POLES_AT = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin", "coth": "sinh", "csch": "sinh"}
_STEPS = {"floor", "ceil", "round", "trunc", "sign", "step", "heaviside", "<", ">", "<=", ">="}
_MOST_STEPS = 32  # each takes a pass over the lattice
# A step on more edges than half the samples is finer than the lattice. These bound that count.
_MOST_EDGES = 2**12, 2**18


class Switch:
    """A term that is constant between its changes."""

    def __init__(self, term: Program, formula: Formula, domain: Domain, most_edges: float) -> None:
        """One that changes on more than `most_edges` is passed over."""
        self._term, self._coordinates, self._domain = term, formula.coordinates, domain
        self._most_edges, self.is_still = most_edges, TIME not in term.inputs
        self._changes = Latest[Crossings]()

    def changes(self, inputs: Scalars) -> Crossings:
        """Once on each lattice edge that has any, with the lower sample as `inner`."""
        key = {name: inputs[name] for name in self._term.inputs.intersection(inputs)}
        return self._changes.get(key, lambda: self._find_changes(inputs))

    def _find_changes(self, inputs: Scalars) -> Crossings:
        domain = self._domain
        values = Sampler(self._term, self._coordinates, domain.u, domain.v).sample(inputs)[0]
        values = np.broadcast_to(values, domain.shape)
        inner, outer = np.sort(changing_edges(values), axis=0)
        if len(inner) > self._most_edges:
            return Crossings()

        def value_at(coordinates: Floats) -> Floats:
            places = dict(
                zip(self._coordinates, (coordinates[..., 0], coordinates[..., 1]), strict=True)
            )
            return self._term.evaluate({**inputs, **places})[0]

        def is_unchanged(coordinates: Floats) -> Bools:
            return value_at(coordinates) == first

        spans = Crossings(inner, outer, domain.at(inner), domain.at(outer))
        first = value_at(spans.near)
        return find_crossings(domain, spans, is_unchanged)


def all_changes(switches: Iterable[Switch], inputs: Scalars) -> Crossings:
    return combined(Crossings(), *(switch.changes(inputs) for switch in switches))


def divisor_switches(formula: Formula, domain: Domain) -> tuple[list[Switch], bool]:
    """The signs of the divisors that can change theirs, and whether there is any divisor at all."""
    builder = Builder(formula.program.steps)
    divisors = _varying(builder, _factors(builder, _divisors(builder, formula.program)), formula)
    factors = (index for index, term in divisors.items() if _may_be_negative(term))
    # These have no value at 0: a sample that lies right on a pole is cut out as undefined.
    signs = (builder.call("/", factor, builder.call("abs", factor)) for factor in factors)
    terms = _varying(builder, signs, formula).values()
    return [Switch(term, formula, domain, np.inf) for term in terms], bool(divisors)


def step_switches(formula: Formula, domain: Domain) -> list[Switch]:
    builder = Builder(formula.program.steps)
    terms = list(_varying(builder, _steps(builder, formula.program), formula).values())
    most_edges = np.clip(len(domain.u) * len(domain.v) // 2, *_MOST_EDGES)
    return [Switch(term, formula, domain, most_edges) for term in terms[:_MOST_STEPS]]


def _varying(builder: Builder, terms: Iterator[int], formula: Formula) -> dict[int, Program]:
    programs = {index: builder.term(index) for index in terms}
    return {i: term for i, term in programs.items() if term.inputs & {*formula.coordinates}}


def _steps(builder: Builder, program: Program) -> Iterator[int]:
    call, wanted = builder.call, set(program.outputs)
    for index in reversed(program.order):
        if index not in wanted:
            continue
        operation, arguments, _ = program.steps[index]
        is_rim = operation == "where" and program.steps[arguments[2]].text == "nan"
        wanted.update(arguments[1:] if is_rim else arguments)
        if operation in _STEPS:
            yield index
        elif operation == "fract":
            yield call("floor", *arguments)
        elif operation in ("mod", "fmod"):  # not floor(a/b): 0.5/0.1 is 5, yet 0.5 % 0.1 is not 0
            yield call("round", call("/", call("-", arguments[0], index), arguments[1]))
        elif operation == "atan2":
            y, x = arguments
            yield call("*", call("sign", y), call("<", x, builder.number(0)))


def _divisors(builder: Builder, program: Program) -> Iterator[int]:
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation == "/":
            yield arguments[1]
        elif operation == "pow" and not (builder.value(arguments[1]) or -1) > 0:
            yield arguments[0]
        elif operation in _POLES_AT:
            yield builder.call(_POLES_AT[operation], arguments[0])
        elif operation == "bessely":
            yield arguments[1]
        elif operation in ("gamma", "polygamma of order"):
            x = Term(builder, arguments[-1])
            yield x.call("<", 0.5).choose((np.pi * x).call("sin"), 1).index


def _factors(builder: Builder, terms: Iterator[int]) -> Iterator[int]:
    """Products and powers taken apart, since x^2 is 0 with no change of sign to show it."""
    pending = set(terms)
    while pending:
        pending.remove(index := max(pending))
        operation, arguments, _ = builder.steps[index]
        if operation == "*":
            pending.update(arguments)
        elif operation in ("/", "pow", "odd power", "sqrt", "cbrt", "abs"):
            pending.add(arguments[0])
        elif operation not in ("exp", "cosh"):
            yield index


def _may_be_negative(program: Program) -> bool:
    """False for the likes of 1 + x^2, which saves sampling them."""
    safe: set[int] = set()
    for index in program.order:
        operation, arguments, text = program.steps[index]
        exponent = program.steps[arguments[1]].text if operation == "pow" else ""
        if (
            operation in ("sqrt", "abs", "exp", "cosh")
            or exponent in ("2.0", "4.0")
            or (operation == NUMBER and float(text) >= 0)
            or (operation in ("+", "*", "/") and safe.issuperset(arguments))
        ):
            safe.add(index)
    return program.outputs[0] not in safe
