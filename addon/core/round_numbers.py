"""Intervals and numbers as people like to read them."""

import math
import re


def round_step(span: float, most_steps: int) -> float:
    """The least 1, 2 or 5 times a power of ten that covers a positive `span` in `most_steps`."""
    least = span / most_steps
    exponent = math.floor(math.log10(least))
    steps = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))
    return next(step for step in steps if step >= least * (1 - 1e-6))


def typeset(numbers: str) -> str:
    """For a label: Python's -1.5e+06 gets a true minus sign, and a power of ten in TeX."""
    powers = re.sub(r"e([+-]\d+)", lambda found: f"×10^{{{int(found[1])}}}", numbers)
    return powers.replace("-", "−")
