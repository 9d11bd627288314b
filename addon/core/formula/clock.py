"""How scene time becomes t: as it is, or bent a little so that the frame range loops."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .parser import Formula
from .program import TIME, Builder, Inputs, Program, Scalars

_PERIODS = dict.fromkeys(("sin", "cos", "tan", "sec", "csc", "cot"), math.tau) | {"fract": 1.0}
_MAX_BEATS = 12  # of the slowest rhythm, before all of them must be back in step
_MAX_SPEED_UP = 16


class Clock(NamedTuple):
    start: float
    duration: float
    """Of the frame range, in seconds."""
    rate: float | None = 1.0
    """How much t gains in a second. None runs it forth and back."""

    @property
    def span(self) -> tuple[float, float]:
        """The least and greatest t in the frame range."""
        if self.rate is None:
            return self.start, self.start + self.duration / 2
        return self.rate * self.start, self.rate * (self.start + self.duration)

    def time(self, seconds: float) -> float:
        builder = Builder()
        return float(builder.steps[self.add_time(builder, builder.number(seconds))].text)

    def add_time(self, builder: Builder, seconds: int) -> int:
        """The step that gives t."""
        call, number = builder.call, builder.number
        if self.rate is not None:
            return seconds if self.rate == 1 else call("*", seconds, number(self.rate))
        elapsed = call("-", seconds, number(self.start))
        swing = call("cos", call("*", elapsed, number(math.tau / self.duration)))
        reach = self.duration / 4
        return call("+", call("*", swing, number(-reach)), number(self.start + reach))

    def looping(self, formula: Formula, inputs: Scalars, places: Floats) -> "Clock":
        """Fits a whole number of the formula's periods, if it has any, into the frame range.

        `places` is (n, 2) coordinates at which to try the formula.
        """
        fixed = {**inputs, **dict(zip(formula.coordinates, places.T, strict=True))}
        period = _period(formula.program, fixed, len(places))
        if period is None or period > _MAX_SPEED_UP * self.duration:
            return self._replace(rate=None)
        return self._replace(rate=max(round(self.duration / period), 1) * period / self.duration)


def _period(program: Program, fixed: Inputs, count: int) -> float | None:
    """Guessed from the repeating functions of t, and then tried."""
    times = np.linspace(0.1, 9.7, count)
    before, after = (program.trace({**fixed, TIME: times + delay}) for delay in (0, 1))
    with np.errstate(all="ignore"):
        rhythms = list(_rhythms(program, before, after))
        if not rhythms:
            return None
        longest = max(rhythms)
        ratios = (Fraction(rhythm / longest).limit_denominator(10**4) for rhythm in rhythms)
        period = longest * math.lcm(*(max(ratio.numerator, 1) for ratio in ratios))
        if period > _MAX_BEATS * longest:
            return None
        later = program.trace({**fixed, TIME: times + period})
        repeats = all(np.allclose(before[i], later[i], equal_nan=True) for i in program.outputs)
    return period if repeats else None


def _rhythms(
    program: Program, before: Mapping[int, Floats], after: Mapping[int, Floats]
) -> Iterator[float]:
    """The period of each repeating function whose argument gains the same in every second."""
    for index in program.order:
        operation, arguments, _ = program.steps[index]
        if operation in _PERIODS or operation == "mod":
            cycle = _PERIODS.get(operation, before[arguments[-1]])
            periods = np.ravel(np.abs(cycle / (after[arguments[0]] - before[arguments[0]])))
            periods = periods[np.isfinite(periods)]
            if len(periods) and periods[0] > 0 and np.allclose(periods, periods[0], atol=0):
                yield float(np.median(periods))
