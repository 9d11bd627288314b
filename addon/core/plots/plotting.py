"""Making a `Plot` or an implicit mesh, and keeping the latest one of each object."""

import dataclasses
from collections.abc import Callable, Hashable

import numpy as np

from ..cache import remember
from ..errors import GridformError
from ..formula.parser import Formula
from ..formula.program import INPUT, TIME, Program, Scalars, Step
from ..latest import Latest
from ..mesh.mesh_data import MeshData
from .bounds import Bounds
from .covering import single_cover
from .domain import Domain, Range, axis
from .implicit.box import Box
from .implicit.field import Field
from .implicit.meshing import implicit_mesh
from .surface import Plot, Surface

Counts = tuple[int, int]


def graph(
    formula: Formula, x_range: Range, y_range: Range, counts: Counts, owner: Hashable = None
) -> Plot:
    """z = f(x, y). It is sampled at the float32 x and y of its vertices, so they lie on it."""

    def make() -> Plot:
        axes = []
        for name, ends, count in zip("xy", (x_range, y_range), counts, strict=True):
            axes.append(axis((min(ends), max(ends)), count).astype(np.float32).astype(float))
            if not np.diff(axes[-1]).all():
                raise GridformError(f"The {name} range is too narrow for {count:,} vertices")
        program = formula.program
        x, y = (program.steps.index(Step(INPUT, text=name)) for name in formula.coordinates)
        program = dataclasses.replace(program, outputs=(x, y, *program.outputs))
        return Plot(formula._replace(program=program), Domain(axes[0], axes[1], is_graph=True))

    return _latest(owner).get((formula, x_range, y_range, counts), make)


def patch(
    formula: Formula, u_range: Range, v_range: Range, counts: Counts, owner: Hashable = None
) -> Plot:
    """x, y and z of u and v, covered once, with its seams and poles welded."""

    def make() -> Plot:
        if unused := [name for name in formula.coordinates if name not in formula.program.inputs]:
            hint = ". t is the time" if TIME in formula.program.inputs else ""
            raise GridformError(
                f"A surface needs both u and v, but no formula has {' or '.join(unused)}{hint}"
            )
        for name, (first, last) in zip("uv", (u_range, v_range), strict=True):
            if first == last:
                raise GridformError(f"The {name} range is empty: both of its ends are {first:g}")
        u, v = axis(u_range, counts[0]), axis(v_range, counts[1])
        return _ParametricPlot(formula, Domain(u, v, is_graph=False))

    return _latest(owner).get((formula, u_range, v_range, counts), make)


def level_set(
    program: Program,
    inputs: Scalars,
    box: Box,
    check_size: Callable[[int], None],
    *,
    is_closed: bool,
    owner: Hashable = None,
) -> MeshData:
    """As `implicit_mesh`. It is kept, since a figure measures it and then gives it its lines."""
    mesh = remember(("level set", owner), Latest[MeshData]).get(
        (program, dict(inputs), [ticks.tobytes() for ticks in box.ticks], is_closed),
        lambda: implicit_mesh(Field(program, inputs), box, check_size, is_closed=is_closed),
    )
    check_size(len(mesh.positions))  # the limit may have been lowered since
    return mesh


class _ParametricPlot(Plot):
    """It spends its vertices on the part of its ranges that covers the surface once."""

    def __init__(self, formula: Formula, domain: Domain) -> None:
        super().__init__(formula, domain)
        self._covers, self._trimmed = Latest[tuple[Range, Range]](), Latest[Plot]()

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._trimmed.nbytes

    def surface(
        self, inputs: Scalars, z_range: Range | None = None, times: Range | None = None
    ) -> Surface:
        now = inputs.get(TIME, 0)
        first, last = times or (now, now)
        if not (plot := self._trimmed_for(inputs, (min(first, now), max(last, now)))):
            return super().surface(inputs, z_range, times)
        surface = plot.surface(inputs, z_range, times)
        drawn = " and ".join(
            f"{name} from {ends[0]:.4g} to {ends[1]:.4g}"
            for name, ends, typed in zip("uv", plot.domain.ranges, self.domain.ranges, strict=True)
            if ends != typed
        )
        note = f"The ranges cover the surface more than once. It is drawn once, with {drawn}"
        return surface._replace(notes=(note, *surface.notes))

    def bounds_over(self, times: Range, inputs: Scalars, z_range: Range | None) -> Bounds:
        if plot := self._trimmed_for(inputs, times):
            return plot.bounds_over(times, inputs, z_range)
        return super().bounds_over(times, inputs, z_range)

    def _trimmed_for(self, inputs: Scalars, times: Range) -> Plot | None:
        formula, domain = self.formula, self.domain
        ranges = self._covers.get(
            (times, {**inputs, TIME: None}), lambda: single_cover(formula, domain, inputs, times)
        )
        if ranges == domain.ranges:
            return None
        u, v = map(axis, ranges, domain.shape[::-1])
        return self._trimmed.get(ranges, lambda: Plot(formula, Domain(u, v, is_graph=False)))


def _latest(owner: Hashable) -> Latest[Plot]:
    """One plot an object, so that dragging a range does not fill the cache with stale ones."""
    return remember(("plot", owner), Latest[Plot])
