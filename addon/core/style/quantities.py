"""What colors and contours can follow in place of height, and the range that suits each."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..formula.program import Program
from .curvature import evaluated
from .samples import Range, Samples

_POWERS = {"GAUSSIAN_CURVATURE": 2, "MEAN_CURVATURE": 1}  # of one over a length
_USUAL = 0.02, 0.98  # quantiles
_HEADROOM = 0.5  # of their spread. An extreme that is farther out is taken for a singularity
_FLAT = 0.01  # a curvature, in units of the surface's size, below which rounding would show
_MOST_RANKED = 2**16
_LARGEST = float(np.finfo(np.float32).max)


class Quantity(NamedTuple):
    name: str
    """Empty for heights."""
    values: Floats
    """For the first vertices of a mesh, or all. Any others are those of a base."""
    range: Range
    is_cyclic: bool = False
    """It is an angle from -pi to pi."""


class Measure(NamedTuple):
    kind: str
    """An option of the setting `color_by`."""
    name: str
    program: Program | None = None
    """That of FORMULA."""

    def quantity(self, vertices: Samples, over_time: Samples | None = None) -> Quantity:
        """Its range is that of `over_time`, if given. A vertex that has no value gets 0."""
        values = self._values(vertices)
        if self.kind == "PHASE":
            ends = -math.pi, math.pi
        elif over_time:
            ends = self._range(self._values(over_time), over_time)
        else:
            ends = self._range(values, vertices)
        stored = np.nan_to_num(values).clip(-_LARGEST, _LARGEST).astype(np.float32)
        return Quantity(self.name, stored, ends, self.kind == "PHASE")

    def _values(self, samples: Samples) -> Floats:
        with np.errstate(all="ignore"):
            values = self._at(samples)
            is_singular = ~np.isfinite(values)
            if is_singular.any() and (others := samples.beside(is_singular)):
                values[is_singular] = self._at(others)
        return values

    def _at(self, samples: Samples) -> Floats:
        if self.program:
            return evaluated(self.program, samples.variables)[0]
        if self.kind == "PHASE":
            return samples.phase()
        if self.kind == "SLOPE":
            x, y, z = samples.normals()
            return np.degrees(np.arctan2(np.hypot(x, y), abs(z)))
        gaussian, mean = samples.curvatures()
        return mean if self.kind == "MEAN_CURVATURE" else gaussian

    def _range(self, values: Floats, samples: Samples) -> Range:
        values = samples.evenly(values) if self.kind in _POWERS else values
        values = values[np.isfinite(values)]
        if not len(values):
            return 0, 0
        if self.kind not in _POWERS:
            low, high = _without_outliers(values)
            return (0 if self.kind == "SLOPE" else low), high
        variables = samples.variables
        size = max(float(np.nanmax(variables[n]) - np.nanmin(variables[n])) for n in "xyz")
        least = _FLAT / (size or 1) ** _POWERS[self.kind]
        reach = max(_without_outliers(abs(values))[1], least)
        return -reach, reach


def _without_outliers(values: Floats) -> Range:
    """The least and the greatest, or the usual ones where those are far out."""
    least, greatest = float(values.min()), float(values.max())
    low, high = np.quantile(values[:: len(values) // _MOST_RANKED | 1], _USUAL).tolist()
    room = _HEADROOM * (high - low) or math.inf
    return (least if least >= low - room else low), (greatest if greatest <= high + room else high)
