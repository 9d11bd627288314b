"""Points of a surface, of whatever kind, that can say how it lies and bends there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from ..axes import Axes
from ..formula.derivatives import slopes_of
from ..formula.parser import Formula
from ..formula.program import TIME, Inputs, Scalars
from ..mesh.cut_lattice import CutLattice
from ..mesh.mesh_data import MeshData
from ..plots import Plot, Surface
from ..vectors import squared
from . import curvature
from .curvature import Curvatures, evaluated

Range = tuple[float, float]

_SCATTERED = 4096
_NUDGE = 1e-3  # of each range
_NEWTON_STEPS = 6


class Points(Protocol):
    """In true coordinates. What a point does not have is NaN."""

    @property
    def variables(self) -> Inputs:
        """x, y and z, and whatever else a formula of its colors can use."""

    def normals(self) -> Floats:
        """(3, n), of any length."""


class Samples(Points, Protocol):
    def curvatures(self) -> Curvatures: ...

    def phase(self) -> Floats: ...

    def evenly(self, values: Floats) -> Floats:
        """From one value a point, some that stand for the whole surface."""

    def beside(self, chosen: Bools) -> "Samples | None":
        """Points close to the chosen ones, for the limit at a pole. None if it cannot tell."""


@dataclass(frozen=True)
class MeshSamples:
    """The vertices of a mesh."""

    mesh: MeshData
    axes: Axes
    scales: Sequence[float]
    """From its coordinates to true lengths in one unit, which degrees of longitude are not."""
    inputs: Scalars = field(default_factory=dict)
    """Sliders and the time."""

    @property
    def variables(self) -> Inputs:
        columns = zip("xyz", self.axes, self.mesh.positions.T.astype(float), strict=True)
        return {**self.inputs, **{n: axis.offset + axis.scale * v for n, axis, v in columns}}

    def normals(self) -> Floats:
        return self._triangulation.normals()

    def curvatures(self) -> Curvatures:
        return self._triangulation.curvatures()

    def phase(self) -> Floats:
        """That of its height, as a real number."""
        return np.arctan2(0, self.variables["z"])

    def beside(self, chosen: Bools) -> None:
        return None

    def evenly(self, values: Floats) -> Floats:
        """Small patches have as many vertices as large ones, and bend far more."""
        return values[self._triangulation.spread_by_area(_SCATTERED)]

    @cached_property
    def _triangulation(self) -> curvature.Triangulation:
        return curvature.Triangulation(self.mesh, self.scales)


@dataclass(frozen=True)
class _FormulaSamples:
    formula: Formula
    inputs: Inputs
    """With an array for each coordinate."""
    ranges: tuple[Range, ...]

    @classmethod
    def at(
        cls, formula: Formula, inputs: Inputs, ranges: tuple[Range, ...], where: ArrayLike
    ) -> Self:
        """`where` is (coordinates, n)."""
        coordinates = dict(zip(formula.coordinates, np.asarray(where, float), strict=True))
        return cls(formula, {**inputs, **coordinates}, ranges)

    def over(self, times: Range) -> Self:
        """Others, all over its ranges and `times`. They are the same at every frame."""
        first, last = np.array([*self.ranges, times]).T[..., None]
        values = first + (last - first) * _shares(len(first))
        places = zip((*self.formula.coordinates, TIME), values, strict=True)
        return replace(self, inputs={**self.inputs, **dict(places)})

    def over_and_at_ends(self, times: Range) -> Self:
        """As `over`, with many at the first and last moments, where most motions reach farthest."""
        first, last = times
        samples = self.over((first - (last - first) / 3, last + (last - first) / 3))
        return replace(
            samples, inputs={**samples.inputs, TIME: np.clip(samples.inputs[TIME], *times)}
        )

    def phase(self) -> Floats:
        return evaluated(self.formula.phase, self.inputs)[0]

    def evenly(self, values: Floats) -> Floats:
        return values

    def only(self, chosen: Bools) -> Self:
        inputs = {n: v[chosen] if isinstance(v, np.ndarray) else v for n, v in self.inputs.items()}
        return replace(self, inputs=inputs)

    def beside(self, chosen: Bools) -> Self:
        inputs = dict(self.only(chosen).inputs)
        for name, (first, last) in zip(self.formula.coordinates, self.ranges, strict=True):
            inwards = np.where(inputs[name] > (first + last) / 2, -1, 1)
            inputs[name] = inputs[name] + inwards * _NUDGE * abs(last - first)
        return replace(self, inputs=inputs)


@dataclass(frozen=True)
class PatchSamples(_FormulaSamples):
    """Of a formula whose outputs are x, y and z."""

    side: int = 1
    """-1 if the faces of its mesh look against the cross product of its two tangents."""

    @classmethod
    def of(cls, plot: Plot, surface: Surface, inputs: Scalars, point: Sequence[float] = ()) -> Self:
        """The vertices of `surface`, or else one `point`, if that is within the plot's ranges."""
        topology, domain = surface.mesh.topology, surface.domain
        is_flipped = isinstance(topology, CutLattice) and topology.is_flipped
        where = np.array([point]) if point else surface.coordinates()
        if point:  # a setting holds both as float32
            low, high = plot.domain.bounds.astype(np.float32)
            where = where[((low <= where) & (where <= high)).all(axis=1)]
        samples = cls.at(plot.formula, inputs, domain.ranges, where.T)
        return replace(samples, side=-1 if is_flipped != (domain.cell.prod() < 0) else 1)

    @property
    def variables(self) -> Inputs:
        points = evaluated(self.formula.program, self.inputs)
        return {**self.inputs, **dict(zip("xyz", points, strict=True))}

    def within(self, z_range: Range | None) -> Self:
        """Those that the formula has a value for, between these heights."""
        (low, high), z = z_range or (-np.inf, np.inf), np.asarray(self.variables["z"])
        return self.only((low <= z) & (z <= high) & np.isfinite(z))

    def normals(self) -> Floats:
        formula = self.formula
        return self.side * curvature.patch_normals(
            formula.program, formula.coordinates, self.inputs
        )

    def curvatures(self) -> Curvatures:
        formula = self.formula
        bends = curvature.patch_curvatures(formula.program, formula.coordinates, self.inputs)
        return bends._replace(mean=self.side * bends.mean)


@dataclass(frozen=True)
class LevelSamples(_FormulaSamples):
    """Of a formula of x, y and z that is zero on the surface."""

    @property
    def variables(self) -> Inputs:
        return self.inputs

    @property
    def points(self) -> Floats:
        return np.array([self.inputs[name] for name in self.formula.coordinates])

    def projected(self, steps: int = _NEWTON_STEPS) -> Self:
        """Moved onto the surface by Newton's method, less those that miss it or leave the box."""
        samples, points, (low, high) = self, self.points, np.sort(self.ranges).T[..., None]
        slopes = slopes_of(self.formula.program, self.formula.coordinates)
        with_value = replace(slopes, outputs=self.formula.program.outputs + slopes.outputs)
        with np.errstate(all="ignore"):
            for _ in range(steps):
                found = evaluated(with_value, samples.inputs)
                step = found[1:] * (found[0] / squared(found[1:]))
                points = points - step
                samples = self.at(self.formula, self.inputs, self.ranges, points)
            is_inside = (low <= points) & (points <= high)
            return samples.only((is_inside & (abs(step) < _NUDGE * (high - low))).all(axis=0))

    def in_region(self) -> Floats:
        """(3, n) the points where the formula is negative, and others on their border."""
        is_inside = evaluated(self.formula.program, self.inputs)[0] < 0
        return np.hstack([self.points[:, is_inside], self.projected().points])

    def normals(self) -> Floats:
        formula = self.formula
        return evaluated(slopes_of(formula.program, formula.coordinates), self.inputs)

    def curvatures(self) -> Curvatures:
        formula = self.formula
        return curvature.level_curvatures(formula.program, formula.coordinates, self.inputs)


@cache
def _shares(coordinates: int) -> Floats:
    return np.random.default_rng(0).random((coordinates, _SCATTERED))
