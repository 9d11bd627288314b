"""Counts the pieces and the counters of shapes, which are what a letter has to keep."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .shapes import line_length


class Form(NamedTuple):
    """Pixels that meet at a corner count as joined."""

    pieces: int
    counters: int

    @property
    def is_intricate(self) -> bool:
        """As emoji and CJK characters are, which have more detail than a few pixels can keep."""
        return self.pieces + self.counters > 5

    def distance(self, other: "Form") -> float:
        """A counter too many is the least harm."""
        lost = other.counters - self.counters
        return abs(self.pieces - other.pieces) + max(1.5 * lost, -0.75 * lost)


def forms_of(
    line: Ints, start: Floats | Ints, stop: Floats | Ints, shapes: int, lines_each: int
) -> list[Form]:
    """From spans of ink in order, along lines that are numbered on from one shape to the next.

    The last line of each shape must be blank.
    """
    length = line_length(np.concatenate([start, stop]))
    start, stop = start + line * length, stop + line * length
    # The spans that each rests on, in the line below.
    firsts, ends = stop.searchsorted(start - length), start.searchsorted(stop - length, "right")
    spans, shape = np.arange(len(line)), line // lines_each

    # Following the first of them down leads to a root. Spans that rest on more then join roots.
    roots = np.where(ends > firsts, firsts, spans)
    for _ in range(lines_each.bit_length()):
        roots = roots.take(roots)
    pieces, counters = np.bincount(shape[roots == spans], minlength=shapes).tolist(), [0] * shapes
    joined: dict[int, int] = {}
    for span in (ends - firsts > 1).nonzero()[0].tolist():
        for root in roots[firsts[span] : ends[span]].tolist():
            while root in joined:
                root = joined[root]
            if root == span:  # they were joined already, so this closes a ring
                counters[shape[span]] += 1
            else:
                joined[root] = span
                pieces[shape[span]] -= 1
        pieces[shape[span]] += 1
    return list(map(Form, pieces, counters))


def forms_of_pixels(pixels: Bools) -> list[Form]:
    """For (shapes, rows, columns) pixels, each with a blank border."""
    shapes, rows, columns = pixels.shape
    flat = pixels.ravel()
    line, ends = np.divmod((flat[1:] != flat[:-1]).nonzero()[0], columns)
    return forms_of(line[::2], ends[::2], ends[1::2], shapes, rows)
