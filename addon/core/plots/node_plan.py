"""Tries a surface as Geometry Nodes would compute it, and refuses one that they would get wrong."""

import dataclasses
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import GridformError
from ..formula.clock import Clock
from ..formula.lowering import SECONDS, Lowered, lower
from ..formula.program import TIME, Scalars
from ..sampling import evenly
from .domain import Range
from .surface import Plot, Surface

_TOLERANCE = 8e-5  # of the surface's span, with room left for Blender's own rounding
_ROUNDING = 2 * float(np.finfo(np.float32).eps)
_VERTEX_FRAMES = 2 * 10**7  # the work spent on looking for a moving rim
_COMPARED_VERTEX_FRAMES = 4 * 10**6
_LEAST_FRAMES, _MOST_FRAMES = 6, 1000
_POSES = 8
_COMPARED_VERTICES = 2**15
_JUMPS = {"<", ">", "sign", "floor", "ceil", "round", "trunc", "fract", "mod", "fmod", "atan2"}
_SHARE_ON_JUMPS = 0.02
# Whether to store fixed terms, and how many cells aside to take a limit. The plainest tree first.
_ATTEMPTS = ((False, 1e-4), (True, 1e-6), (True, 1e-3), (True, 3e-2))


class NodePlan(NamedTuple):
    plot: Plot
    surface: Surface
    lowered: Lowered
    nudge: float
    """Nodes cannot take a limit, so a vertex that is one is sampled this many cells aside."""
    warnings: tuple[str, ...] = ()

    @property
    def attribute_names(self) -> list[str]:
        """The inputs to store for each vertex. A graph has its x and y in its positions."""
        has_coordinates = self.plot.domain.is_graph and not len(self.surface.filled)
        return [*(() if has_coordinates else self.plot.formula.coordinates), *self.lowered.stored]

    def attributes(self, extra: Floats) -> dict[str, Floats]:
        """Their values at the surface's vertices, and then at (n, 2) `extra` coordinates."""
        values = self._inputs_at(np.concatenate([self._places(), extra]))
        return {name: values[name] for name in self.attribute_names}

    def share_wrong(self, vertices: Ints, trials: Sequence["_Trial"], span: float) -> float:
        """Of `vertices`, in the worst of the trials."""
        stored, shares = self._inputs_at(self._places()[vertices]), []
        for trial in trials:
            outputs = self.lowered.simulate({**trial.inputs, **stored})[-len(trial.points) :]
            widest = max(span, np.ptp(trial.points, axis=1).max())
            allowed = _TOLERANCE * widest + _ROUNDING * np.abs(trial.points)
            found = np.array([np.broadcast_to(output, len(vertices)) for output in outputs])
            shares.append(1 - (np.abs(found - trial.points) <= allowed).all(axis=0).mean())
        return float(max(shares))

    def _places(self) -> Floats:
        domain, places, filled = (
            self.surface.domain,
            self.surface.coordinates(),
            self.surface.filled,
        )
        inward = np.where(places[filled] == domain.last, -1, 1) * domain.cell * (1, 0.618)
        places[filled] += self.nudge * inward
        return places

    def _inputs_at(self, places: Floats) -> dict[str, Floats]:
        formula, stored = self.plot.formula, self.lowered.stored
        values = dict(zip(formula.coordinates, places.T, strict=True))
        terms = dataclasses.replace(formula.program, outputs=tuple(stored.values()))
        values |= dict(zip(stored, terms.evaluate(values), strict=True))
        with np.errstate(over="ignore"):
            return {name: array.astype(np.float32) for name, array in values.items()}


class _Trial(NamedTuple):
    inputs: Scalars
    points: Floats
    """(outputs, compared vertices)"""


def plan_nodes(
    plot: Plot,
    inputs: Scalars,
    z_range: Range | None,
    clock: Clock,
    times: Sequence[float],
    poses: Sequence[Scalars],
) -> NodePlan:
    """`times` are the present and then each frame, in seconds. `poses` have animated sliders."""
    formula, domain = plot.formula, plot.domain
    lowerings = [lower(formula, clock, store_fixed_terms=store) for store in (False, True)]
    now = {**inputs, SECONDS: times[0], TIME: clock.time(times[0])}
    surface = plot.surface(now, z_range, clock.span)
    chosen = _vertices_to_compare(surface)
    outputs = slice(2, 3) if domain.is_graph else slice(3)
    warnings: set[str] = set()

    def trial(cause: str, changes: Scalars, *, is_keyed: bool = False) -> _Trial | None:
        try:
            other = plot.surface({**now, **changes}, z_range, clock.span)
        except GridformError:
            other = None
        if (
            other is None
            or other.rim != surface.rim
            or (cause == TIME and other.walls != surface.walls)
        ):
            raise GridformError(f"Geometry Nodes cannot follow a moving rim: it moves with {cause}")
        if other.domain.ranges != surface.domain.ranges:
            (low, high), (other_low, other_high) = surface.domain.bounds, other.domain.bounds
            if (other_low < low).any() or (other_high > high).any():
                if is_keyed:
                    raise GridformError(
                        f"Geometry Nodes cannot follow ranges that change with {cause}. "
                        "Convert it at a frame where no part of them is left out"
                    )
                warnings.add(f"The ranges stay as they are drawn, and do not follow {cause}")
            return None
        if other.walls != surface.walls:
            warnings.add(f"Walls stay where they are, and do not follow {cause}")
            return None
        if len(other.mesh.positions) != len(surface.mesh.positions):
            if cause == TIME:
                raise GridformError("Geometry Nodes cannot follow a seam that opens or closes")
            if is_keyed and len(other.mesh.positions) > len(surface.mesh.positions):
                raise GridformError(
                    f"Geometry Nodes cannot follow a seam that opens with {cause}. "
                    "Convert it at a frame where the seam is open"
                )
            return None
        return _Trial({**now, **changes}, other.mesh.positions[chosen, outputs].T)

    found = [trial(TIME, {})]
    if TIME in formula.program.inputs:
        frames = _frames(times[1:], _VERTEX_FRAMES // len(surface.mesh.positions))
        compared = set(_frames(frames, _COMPARED_VERTEX_FRAMES // len(chosen)))
        for seconds in frames:
            result = trial(TIME, {SECONDS: seconds, TIME: clock.time(seconds)})
            found += [result] * (seconds in compared)
    for name in formula.sliders:
        for change in (-0.2, 0.25):
            value = inputs[name] + change * (inputs[name] or 1)
            found.append(trial(f"the slider {name}", {name: value}))
    for pose in _telling(poses, formula.sliders):
        found.append(
            trial(f"the slider{'s' * (len(pose) > 1)} {' and '.join(pose)}", pose, is_keyed=True)
        )
    trials = [each for each in found if each]
    over_time = [each.points for each in trials if inputs.items() <= each.inputs.items()]
    span = float(np.ptp(np.hstack(over_time), axis=1).max())

    results = []
    for store, nudge in _ATTEMPTS:
        plan = NodePlan(plot, surface, lowerings[store], nudge, tuple(sorted(warnings)))
        if not (share := plan.share_wrong(chosen, trials, span)):
            return plan
        results.append((share, plan))
    share, plan = min(results, key=lambda result: result[0])
    program = plan.lowered.program
    if share <= _SHARE_ON_JUMPS and any(
        program.steps[i].operation in _JUMPS for i in program.order
    ):
        warning = "A vertex that lies right on a step of the formula may take its other side"
        return plan._replace(warnings=(*plan.warnings, warning))
    raise GridformError(
        "Geometry Nodes cannot match this formula: they compute in float32, with 1/0 as 0"
    )


def _telling(poses: Sequence[Scalars], sliders: Sequence[str]) -> list[Scalars]:
    """A few, and those with the least and the greatest value of each slider."""
    poses = [{name: pose[name] for name in sliders if name in pose} for pose in poses]
    chosen = evenly(poses, _POSES)
    for name in sliders:
        having = [pose for pose in poses if name in pose]
        chosen += evenly(sorted(having, key=itemgetter(name)), 2)
    return [pose for pose in chosen if pose]


def _frames(times: Sequence[float], affordable: int) -> list[float]:
    return evenly(times, min(max(affordable, _LEAST_FRAMES), _MOST_FRAMES))


def _vertices_to_compare(surface: Surface) -> Ints:
    """All of a small mesh. Of a large one, a sample with the limits and the rim, which is last."""
    count = len(surface.mesh.positions)
    spread = np.linspace(0, count - 1, min(count, _COMPARED_VERTICES)).astype(int)
    return np.unique(
        np.concatenate([spread, surface.filled, np.arange(count)[-_COMPARED_VERTICES:]])
    )
