"""The ticks of an axis: round numbers, multiples of π, or the user's own."""

import functools
import math
from fractions import Fraction
from typing import NamedTuple

from ..core.errors import GridformError
from ..core.formula.parser import constant
from ..core.round_numbers import round_step, typeset

MOST_TICKS = 100
_PARTS_OF_PI = 12, 8, 6, 4, 2
_SLACK = 1e-3  # of a step: an end that is a tick but for rounding counts as that tick


class Tick(NamedTuple):
    value: float
    label: str


def round_ticks(low: float, high: float, count: int) -> list[Tick]:
    """About `count`, and at least two, all with the same number of decimals."""
    step = round_step(high - low, count * 3 // 2)
    while len(multiples := _multiples(low, high, step)) < 2:
        step = round_step(step, 3)
    last_digit = math.floor(math.log10(step) + 1e-6)
    values = [multiple * step for multiple in multiples]
    if -5 < last_digit < 6:
        labels = [f"{value:.{max(0, -last_digit)}f}" for value in values]
    else:
        digits = math.floor(math.log10(max(map(abs, values))) + 1e-9) - last_digit
        labels = [f"{value:.{digits}e}" if value else "0" for value in values]
    return [Tick(v, typeset(label)) for v, label in zip(values, labels, strict=True)]


def pi_ticks(low: float, high: float, count: int) -> list[Tick]:
    """Round numbers, if the range is too short to hold two."""
    turns, most = (high - low) / math.pi, count * 3 // 2
    fractions = (Fraction(1, parts) for parts in _PARTS_OF_PI if turns * parts <= most)
    step = next(fractions, None) or Fraction(math.ceil(round_step(turns, most)))
    multiples = [n * step for n in _multiples(low, high, step * math.pi)]
    if len(multiples) < 2:
        return round_ticks(low, high, count)
    return [Tick(multiple * math.pi, _times_pi(multiple)) for multiple in multiples]


@functools.lru_cache(32)
def own_ticks(text: str) -> list[Tick]:
    r"""From "0, pi/2, 1 = top". Each is labelled as it is written. In a label, a comma is \,."""
    entries = [e.strip() for e in text.replace("\\,", "\0").split(",") if e.strip()]
    if len(entries) > MOST_TICKS:
        raise GridformError(f"An axis can have at most {MOST_TICKS} ticks, not {len(entries)}")
    ticks = []
    for entry in entries:
        number, is_labelled, label = map(str.strip, entry.replace("\0", ",").partition("="))
        try:
            value = constant(number)
        except GridformError as error:
            raise GridformError(f"The tick {number!r} is not a number: {error}") from None
        written = number.replace("-", "−").replace("pi", "π").replace("*π", "π")
        ticks.append(Tick(value, label if is_labelled else written))
    return sorted(ticks)


def _multiples(low: float, high: float, step: float) -> range:
    return range(math.ceil(low / step - _SLACK), math.floor(high / step + _SLACK) + 1)


def _times_pi(multiple: Fraction) -> str:
    if not multiple:
        return "0"
    top, bottom = abs(multiple.numerator), multiple.denominator
    return f"{'−' * (multiple < 0)}{top if top > 1 else ''}π{f'/{bottom}' if bottom > 1 else ''}"
