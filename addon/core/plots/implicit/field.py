"""A function of x, y and z with its gradient, on a lattice or at points."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...arrays import Bools, Floats, blocks, row_blocks
from ...formula.derivatives import differentiate, slopes_of
from ...formula.program import Builder, Program, Scalars
from ...formula.terms import Term
from ...vectors import squared
from ..domain import unit_scatter
from .box import Box

_SPACE = "x", "y", "z"
_SMOOTH = {"+", "-", "*", "sin", "cos", "exp", "sinh", "cosh", "tanh", "atan", "noise", "fbm"}
_CREASED = {"abs", "min", "max", "clamp"}
_SLAB = 2**17  # samples
_FLOAT32_ERROR = 5e-4  # of a cell


class Field:
    """Negative inside. Points are (3, n), and are worked on in their own type."""

    def __init__(self, program: Program, inputs: Scalars) -> None:
        self._program, self._inputs = slopes_of(program, _SPACE), inputs
        self._output, self._slopes = program.outputs[0], self._program.outputs
        self._plans: dict[object, tuple[dict[int, Floats], list[int]]] = {}
        rough = _rough_operations(program)
        self.may_break = bool(rough - _CREASED)
        """Whether it could have a pole, a jump or no value."""
        self.may_crease = bool(rough & {*_CREASED, "where"})

    def values(self, points: Floats) -> Floats:
        return self._at(points, (self._output,))[0]

    def with_gradient(self, points: Floats) -> tuple[Floats, Floats]:
        found = self._at(points, (self._output, *self._slopes))
        return found[0], found[1:]

    def quickest_type(self, box: Box) -> type:
        """float32, unless its rounding would move the surface."""
        points = (box.low + unit_scatter(512).T * (box.high - box.low)).astype(np.float32)
        exact, gradient = self.with_gradient(points.astype(float))
        allowed = _FLOAT32_ERROR * np.sqrt(squared(gradient)) * box.cell.min()
        is_close = (np.abs(self.values(points) - exact) <= allowed) | np.isnan(exact + allowed)
        spacing = np.spacing(np.abs(points).max())
        return np.float32 if is_close.all() and spacing < _FLOAT32_ERROR * box.cell.min() else float

    def slabs(self, box: Box, kind: type) -> Iterator[Bools]:
        """(layers, rows, columns) which samples are inside. Terms without z are found once."""
        axes: list[Floats] = [ticks.astype(kind) for ticks in box.ticks]
        x, y, z = axes
        known, order = self._plan((self._output,), kind)
        layered = [index for index in order if "z" in self._program.needs[index]]
        level = [index for index in order if "z" not in self._program.needs[index]]
        known = self._run(level, known, {"x": x, "y": y[:, None]})
        for layers in row_blocks(len(z), len(x) * len(y), _SLAB):
            values = self._run(layered, known, {"z": z[layers, None, None]})[self._output]
            yield np.less(values, 0, out=np.empty((len(z[layers]), len(y), len(x)), bool))

    def _at(self, points: Floats, goals: tuple[int, ...]) -> Floats:
        known, order = self._plan(goals, points.dtype.type)
        found = np.empty((len(goals), points.shape[1]), points.dtype)
        for block in blocks(points.shape[1], 2**14):
            values = self._run(order, known, dict(zip(_SPACE, points[:, block], strict=True)))
            for row, goal in zip(found, goals, strict=True):
                row[block] = values[goal]
        return found

    def _plan(self, goals: tuple[int, ...], kind: type) -> tuple[dict[int, Floats], list[int]]:
        """The steps that are the same everywhere, worked out in float64, and the others."""
        if (goals, kind) not in self._plans:
            program, numbers, order = self._program, dict[int, Floats](), []
            for index in program.leading_to(goals):
                if program.needs[index].isdisjoint(_SPACE):
                    numbers[index] = program.take(index, numbers, self._inputs)
                else:
                    order.append(index)
            self._plans[goals, kind] = {i: np.asarray(n, kind) for i, n in numbers.items()}, order
        return self._plans[goals, kind]

    def _run(
        self, order: Sequence[int], known: Mapping[int, Floats], place: Mapping[str, Floats]
    ) -> dict[int, Floats]:
        values, program = dict(known), self._program
        for index in order:
            step = program.steps[index]
            values[index] = program.take(index, values, {}) if step.arguments else place[step.text]
        return values


def thickened(program: Program, thickness: float) -> Program:
    """Negative where the surface is within half of `thickness`, judging by the gradient."""
    builder = Builder(program.steps)

    def gradient(term: Term) -> list[Term]:
        return [differentiate(term, builder.input(name)) for name in _SPACE]

    def dot(first: list[Term], second: list[Term]) -> Term:
        x, y, z = (a * b for a, b in zip(first, second, strict=True))
        return x + y + z

    value = Term(builder, program.outputs[0])
    slopes = gradient(value)
    steepness = dot(slopes, slopes)
    # abs(value) would count as a crease, though none lies on the two sides.
    wall = (value**2).call("sqrt") - thickness / 2 * steepness.call("sqrt")
    if _rough_operations(program) - _CREASED:
        # A pole looks as near as a root does, but there f f'' exceeds f'^2.
        is_pole = (value * dot(gradient(steepness), slopes)).call(">", 2 * steepness**2)
        wall = is_pole.choose(1, wall)
    return builder.finish([wall.index])


def _rough_operations(program: Program) -> set[str]:
    """Those that can make it other than smooth in space."""
    found, squares = set[str](), set[int]()  # and their sums, as in hypot and rho
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if arguments and not program.needs[index].isdisjoint(_SPACE):
            last = program.steps[arguments[-1]]
            is_scaling = operation == "/" and program.needs[arguments[1]].isdisjoint(_SPACE)
            is_product = operation == "pow" and last.text.removesuffix(".0").isdigit()
            is_sum = operation == "+" and squares.issuperset(arguments)
            if is_sum or (operation == "pow" and last.text == "2.0"):
                squares.add(index)
            is_distance = operation == "sqrt" and arguments[0] in squares
            if not (operation in _SMOOTH or is_scaling or is_product or is_distance):
                found.add(operation)
    return found
