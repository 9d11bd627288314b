"""Where a height field jumps, and so needs a wall."""

import numpy as np

from ..arrays import Bools, Floats
from ..formula.parser import Formula
from ..formula.program import TIME, Scalars
from ..latest import Latest
from ..mesh.rim import edge_keys
from .crossings import Crossings, distances
from .domain import Domain, Range, locate, within
from .switches import Switch, all_changes, step_switches

_MARGIN = 2**-11  # of a cell, either side. It keeps one height at each (x, y), in float32 too
_WIDER = 8  # times the margin: a slope then rises as much more, a pole less, and a jump the same
_SAME = 0.8
_MOMENTS = 0.13, 0.47, 0.83  # of the span of t. A wall that is seen at one stays in every frame


class Walls:
    """A jump that moves with t gets none, so that an animation keeps its topology."""

    def __init__(self, formula: Formula, domain: Domain, divisors: list[Switch]) -> None:
        self._formula, self._domain = formula, domain
        switches = [*divisors, *step_switches(formula, domain)] if domain.is_graph else []
        self._switches = [switch for switch in switches if switch.is_still]
        self._jumps = Latest[Crossings]()

    def standing(
        self, inputs: Scalars, times: Range, kept: Bools, box: Floats, poles: Crossings
    ) -> Crossings:
        """From both sides, those that have the surface on both."""
        jumps = self._jumps.get((times, {**inputs, TIME: None}), lambda: self._find(inputs, times))
        if not len(jumps.inner):
            return jumps
        stands = ~np.isin(edge_keys(jumps.inner, jumps.outer), edge_keys(poles.inner, poles.outer))
        for samples, places in ((jumps.inner, jumps.near), (jumps.outer, jumps.far)):
            stands &= kept.take(samples) & within(locate(self._formula, inputs, places).T, box)
        return jumps.where(stands).from_both_ends()

    def _find(self, inputs: Scalars, times: Range) -> Crossings:
        changes, formula = all_changes(self._switches, inputs), self._formula
        if not len(changes.inner):
            return changes
        walls, wider = (_widened(changes, self._domain, n * _MARGIN) for n in (1, _WIDER))
        places = np.array([[walls.near, wider.near], [walls.far, wider.far]])
        is_jump = np.zeros(len(changes.inner), bool)
        for t in np.interp(_MOMENTS, (0, 1), times) if TIME in formula.program.inputs else [0]:
            near, far = locate(formula, {**inputs, TIME: t}, places)[..., 2]
            least, most = np.sort(np.abs(far - near), axis=0)
            is_jump |= (least > _SAME * most) & (least > distances(walls.near, walls.far))
        return walls.where(is_jump).once_an_edge()


def _widened(changes: Crossings, domain: Domain, margin: float) -> Crossings:
    inner, outer = domain.at(changes.inner), domain.at(changes.outer)
    length = distances(inner, outer)

    def moved(place: Floats, sample: Floats) -> Floats:
        """By `margin`, or all the way if that would leave less."""
        room = distances(place, sample) / length
        share = np.where(room > 2 * margin, margin / room, 1)
        return domain.between(place, sample, share[:, None])

    return changes._replace(near=moved(changes.near, inner), far=moved(changes.far, outer))
