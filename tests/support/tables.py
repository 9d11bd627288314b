"""One small piece of ground as tables of text."""

import numpy as np

from .elevations import hills, points, rows_of

HEIGHTS = hills() + 0.25
XYZ, CSV = rows_of(points(HEIGHTS)), rows_of(HEIGHTS, ",")
NORTHINGS = 4_000_135 - 30 * np.arange(5)


def indexed(text, first=0, label="{}"):
    lines = enumerate(text.splitlines(), first)
    return "".join(f"{label.format(number)},{line}\n" for number, line in lines)
