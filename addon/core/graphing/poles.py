"""Poles, which seldom lie on a sample: the lattice edges that they cut, and how to tell one."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..formula import Formula
from ..formula.program import NUMBER, Builder, Program
from .crossings import bisect, cut_edges
from .domain import Domain, Locate
from .sampler import Sampler

# The function of its argument at whose zeros an operation has its poles.
_POLES_AT = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin", "coth": "sinh", "csch": "sinh"}
_RADII = 1 / 4, 1 / 16, 1 / 64  # in cells. Any closer, and cancellation could pass for a pole
_GROWTH = 1.5  # from ring to ring: 1/sqrt(r) has 2, and ln(r) only 1
_VISIBLE = 0.01  # of the usual spread of the surface
_TURN = 0.3  # radians, so that no direction lies along an axis or a diagonal
_STANDARD_SAMPLES = 129


class Breaks(NamedTuple):
    """Lattice edges with a pole on them. Each is listed twice, once from either end."""

    inner: Ints = np.empty(0, np.intp)
    outer: Ints = np.empty(0, np.intp)
    poles: Floats = np.empty((0, 2))
    """(n, 2) the last coordinates before the pole, coming from `inner`."""

    def where(self, mask: Bools | Ints) -> "Breaks":
        return Breaks(self.inner[mask], self.outer[mask], self.poles[mask])


def _joined(parts: list[Breaks]) -> Breaks:
    return Breaks(*map(np.concatenate, zip(*parts, strict=True)))


class Divisors:
    """The terms that a formula divides by. A pole can only be where one of them is 0."""

    def __init__(self, formula: Formula, domain: Domain) -> None:
        self._domain, self._coordinates = domain, formula.coordinates
        signs = _signs_of_divisors(formula.program, formula.coordinates)
        self.exist = bool(signs)
        self._signs = [sign for sign in signs if _may_be_negative(sign)]
        self._zeros: list[tuple[object, Breaks]] = [(None, Breaks())] * len(self._signs)

    def breaks(self, inputs: Mapping[str, float], locate: Locate, spread: float) -> Breaks:
        """Where a divisor changes sign and the surface shoots off, as sin(x)/x does not."""
        for index, sign in enumerate(self._signs):
            key = {name: inputs[name] for name in sign.inputs.intersection(inputs)}
            if key != self._zeros[index][0]:
                self._zeros[index] = key, self._find_zeros(sign, inputs)
        zeros = _joined([Breaks(), *(found for _, found in self._zeros)])
        if not len(zeros.inner):
            return zeros
        # Both ends of an edge must agree, so one of them speaks for both.
        is_rising = zeros.inner < zeros.outer
        forth, back = zeros.where(is_rising), zeros.where(~is_rising)
        rings = _rings(self._domain, forth.poles, locate)
        is_pole = (_shoots_up(rings, spread) | _shoots_up(-rings, spread)).any(axis=1)
        edges = np.column_stack([forth.inner, forth.outer])[is_pole]
        chosen = np.flatnonzero(is_pole)[np.unique(edges, axis=0, return_index=True)[1]]
        return _joined([forth.where(chosen), back.where(chosen)])

    def _find_zeros(self, sign: Program, inputs: Mapping[str, float]) -> Breaks:
        domain = self._domain
        signs = Sampler(sign, self._coordinates, domain.u, domain.v).sample(inputs)[0]
        if not (signs < 0).any():
            return Breaks()
        signs = np.broadcast_to(signs, domain.shape)
        above, below = cut_edges(signs > 0)
        is_change = signs[np.divmod(below, len(domain.u))] < 0
        above, below = above[is_change], below[is_change]

        def is_above(coordinates: Floats) -> Bools:
            places = dict(zip(self._coordinates, coordinates.T, strict=True))
            return sign.evaluate({**inputs, **places})[0] > 0

        near, far = bisect(domain, domain.at(above), domain.at(below), is_above)
        return Breaks(np.append(above, below), np.append(below, above), np.vstack([near, far]))


def rises_without_bound(domain: Domain, top: Floats, locate: Locate, spread: float) -> Bools:
    """(3,) whether x, y and z do so at the coordinates `top`, whatever the resolution."""
    u, v = np.linspace(domain.first, domain.last, _STANDARD_SAMPLES).T
    return _shoots_up(_rings(Domain(u, v, domain.is_graph), top[None], locate), spread)[0]


def _rings(domain: Domain, centres: Floats, locate: Locate) -> Floats:
    """(radii, directions, centres, 3) the surface around each."""
    places = np.array([domain.ring(centres, radius, _TURN) for radius in _RADII])
    return locate(places.reshape(-1, 2)).reshape(*places.shape[:3], 3)


def _shoots_up(rings: Floats, spread: float) -> Bools:
    """(centres, 3) whether x, y and z rise ever faster on the way in."""
    # The two highest of a ring may lie along a line of poles, and so say nothing of the distance.
    outer, middle, inner = -np.sort(-rings, axis=1)[:, 2]
    least = np.maximum(_GROWTH * (middle - outer), _VISIBLE * spread)
    return (inner - middle > least) | (inner == np.inf)


def _signs_of_divisors(program: Program, coordinates: tuple[str, ...]) -> list[Program]:
    builder = Builder()
    for step in program.steps:
        builder.add(step)
    divisors: list[int] = []
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation == "/":
            divisors.append(arguments[1])
        elif operation == "pow" and not (builder.value(arguments[1]) or -1) > 0:
            divisors.append(arguments[0])
        elif operation in _POLES_AT:
            divisors.append(builder.call(_POLES_AT[operation], arguments[0]))
    signs = [builder.call("sign", factor) for factor in _factors(builder, divisors)]
    programs = [builder.finish([sign]) for sign in signs]
    return [each for each in programs if not each.inputs.isdisjoint(coordinates)]


def _may_be_negative(program: Program) -> bool:
    """False for the likes of 1 + x^2, which saves sampling them."""
    safe: set[int] = set()
    for index in program.order:
        operation, arguments, text = program.steps[index]
        exponent = program.steps[arguments[1]].text if operation == "pow" else ""
        if (
            operation in ("sqrt", "abs", "hypot", "exp", "cosh")
            or exponent in ("2.0", "4.0")
            or (operation == NUMBER and float(text) >= 0)
            or (operation in ("+", "*", "/", "sign") and safe.issuperset(arguments))
        ):
            safe.add(index)
    return program.outputs[0] not in safe


def _factors(builder: Builder, terms: list[int]) -> Iterator[int]:
    """Products and powers taken apart, since x^2 is 0 with no change of sign to show it."""
    pending = set(terms)
    while pending:
        pending.remove(index := max(pending))
        operation, arguments, _ = builder.steps[index]
        if operation == "*":
            pending.update(arguments)
        elif operation in ("/", "pow", "sqrt", "cbrt", "abs"):
            pending.add(arguments[0])
        elif operation not in ("exp", "cosh"):
            yield index
