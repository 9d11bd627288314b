"""Many outlines in one array, and where horizontal lines pass through their ink.

A glyph is so small that a numpy call costs more than its work, so each call serves all of them.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, ranges

SHORTEST_STEP = 1e-9
"""Between scan lines, for an outline that has no height."""

_TOUCHING = 1e-5


class Spans(NamedTuple):
    """Stretches of ink, in order of shape, then of line, then of x."""

    shape: Ints
    line: Ints
    start: Floats
    stop: Floats
    slopes: Floats
    """(2, spans) how far x moves from one line to the next, at the start and at the stop."""

    def split(self, count: int) -> tuple["Spans", "Spans"]:
        """Those of the first `count` shapes, and those of the others, numbered from 0."""
        end = self.shape.searchsorted(count)
        first, rest = (Spans._make(v[..., at] for v in self) for at in (np.s_[:end], np.s_[end:]))
        return first, rest._replace(shape=rest.shape - count)


class Shapes(NamedTuple):
    segments: Floats
    """(n, 2, 2) those of each outline in turn."""
    counts: Ints
    """(shapes,) how many each has, which is at least one."""

    @classmethod
    def of(cls, outlines: Sequence[Floats]) -> "Shapes":
        return cls(np.concatenate(outlines), np.array([len(segments) for segments in outlines]))

    def each(self) -> Iterator[Floats]:
        ends = itertools.accumulate(self.counts.tolist(), initial=0)
        return (self.segments[start:stop] for start, stop in itertools.pairwise(ends))

    def only(self, index: int) -> "Shapes":
        first = sum(self.counts[:index].tolist())
        return Shapes.of([self.segments[first : first + self.counts[index]]])

    def both_ways(self) -> "Shapes":
        """As they are and then `transposed`, so that one scan serves both axes."""
        segments = np.concatenate([self.segments, self.transposed().segments])
        return Shapes(segments, np.concatenate([self.counts, self.counts]))

    def bounds(self) -> tuple[Floats, Floats]:
        """(shapes, 2) the lowest (x, y) of each, and the highest."""
        starts, firsts = self.segments[:, 0], self.counts.cumsum() - self.counts
        return np.minimum.reduceat(starts, firsts), np.maximum.reduceat(starts, firsts)

    def scaled(self, factor: float) -> "Shapes":
        return Shapes(self.segments * factor, self.counts)

    def moved(self, offsets: Floats) -> "Shapes":
        """By (shapes, 2) offsets."""
        spread = offsets.repeat(2 * self.counts, axis=0).reshape(self.segments.shape)
        return Shapes(self.segments + spread, self.counts)

    def sheared(self, slant: float) -> "Shapes":
        if not slant:
            return self
        return Shapes(self.segments + self.segments[..., 1:] * (slant, 0), self.counts)

    def transposed(self) -> "Shapes":
        """With x and y swapped, to scan along vertical lines."""
        return Shapes(self.segments[..., ::-1], self.counts)

    def scan(self, first: Floats | float, count: int, step: Floats | float | None = None) -> Spans:
        """The ink along `count` lines that rise from `first`. Each shape may have its own lines.

        Ink is where the winding number is not zero, so contours that overlap fill solid.
        """
        xs, ys = np.ascontiguousarray(self.segments.T)
        ys = ys - (first.repeat(self.counts) if isinstance(first, np.ndarray) else first)
        if step is not None:
            ys /= step.repeat(self.counts) if isinstance(step, np.ndarray) else step
        above, other = np.minimum(np.maximum(np.ceil(ys), 0), count).astype(int)
        crossed, line = ranges(np.minimum(above, other), abs(other - above))
        (x0, x1), (y0, y1) = xs.take(crossed, axis=1), ys.take(crossed, axis=1)
        rise = y1 - y0
        slope = (x1 - x0) / rise
        x = x0 + slope * (line - y0)

        shape = np.arange(len(self.counts)).repeat(self.counts).take(crossed)
        along = x + (shape * count + line) * line_length(x)
        order = along.argsort(kind="stable")
        turn = np.sign(rise).take(order)
        winding = turn.cumsum()  # back to zero at the end of each line, as contours are closed
        ends = order.take([(winding == turn).nonzero()[0], (winding == 0).nonzero()[0]])
        enter, leave = along.take(ends)
        if (touches := (enter[1:] <= leave[:-1] + _TOUCHING).nonzero()[0]).size:
            ends = np.array([np.delete(ends[0], touches + 1), np.delete(ends[1], touches)])
        start, stop = x.take(ends)
        return Spans(shape.take(ends[0]), line.take(ends[0]), start, stop, slope.take(ends))


def line_length(x: Array) -> float:
    """Lines of this length can lie end to end, so that one number gives both line and place."""
    return 2 * float(abs(x).max(initial=0)) + 1
