"""Unicode's bidirectional algorithm, for lines that mix right-to-left and left-to-right writing."""

import itertools
import re

import bidi


def embedding_levels(line: str) -> list[int]:
    """For each code point. Odd levels run from right to left. The first letter sets the base."""
    # The library's only view of the levels is this listing, which has one for each UTF-8 byte.
    listing = str(bidi.get_display(line, debug=True))
    levels = re.findall(r"Level\(\n\s*(\d+)", listing)
    starts = itertools.accumulate((len(code.encode()) for code in line[:-1]), initial=0)
    return [int(levels[start]) for start in starts]


def visual_order(levels: list[int]) -> list[int]:
    """The indices of runs at these levels, from left to right, by rule L2."""
    order = list(range(len(levels)))
    for level in range(max(levels), 0, -1):
        groups = itertools.groupby(order, [own >= level for own in levels].__getitem__)
        order = [i for is_turned, run in groups for i in list(run)[:: -1 if is_turned else 1]]
    return order
