"""Last touches to a small glyph, where one pixel tells an "e" from an "8"."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints

SAMPLES = 5
_MOST_MENDS = 4
_MOST_TRIES = 24


class Form(NamedTuple):
    """What a letter has to keep. Pixels that meet at a corner count as joined."""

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


def form_of(line: Ints, start: Floats | Ints, stop: Floats | Ints) -> Form:
    """From the spans of ink along evenly spaced lines, in order."""
    pitch = float(stop.max(initial=0) - start.min(initial=0)) + 1
    offset = line * pitch  # lays the lines end to end
    firsts = np.searchsorted(stop + offset, start + offset - pitch).tolist()
    lasts = np.searchsorted(start + offset, stop + offset - pitch, "right").tolist()
    parents, counters = list(range(len(line))), 0
    for span, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        for below in range(first, last):
            while parents[below] != below:
                below = parents[below]
            counters += below == span  # they were joined already, so this closes a ring
            parents[below] = span
    return Form(sum(parent == span for span, parent in enumerate(parents)), counters)


def form_of_pixels(pixels: Bools) -> Form:
    """`pixels` needs a blank border."""
    line, ends = np.nonzero(pixels[:, 1:] != pixels[:, :-1])
    return form_of(line[::2], ends[::2], ends[1::2])


def mend(pixels: Bools, samples: Bools, wanted: Form) -> Form:
    """Flips the most doubtful pixels that bring the form nearer to `wanted`, and returns the form.

    `samples` is the outline with `SAMPLES` points along each side of a pixel.
    """
    form, cover = form_of_pixels(pixels), _cover(samples)
    if form.counters > wanted.counters > 0:  # open the false counter, and not a true one
        cover[_grown((_cover(_enclosed(samples)) > 0.3) & ~pixels) & pixels] = 1
    for _ in range(_MOST_MENDS):
        if form == wanted:
            break
        certainty = np.where(pixels, cover, 1 - cover)
        certainty[[0, -1]] = certainty[:, [0, -1]] = 1
        doubtful = np.argsort(certainty, axis=None, kind="stable")[:_MOST_TRIES]
        for index in doubtful[certainty.flat[doubtful] < 0.9]:
            pixels.flat[index] ^= True
            tried = form_of_pixels(pixels)
            # Cutting a stroke would give the right number of pieces, but the wrong ones.
            if tried.pieces <= form.pieces and tried.distance(wanted) < form.distance(wanted):
                form = tried
                break
            pixels.flat[index] ^= True
        else:
            break
    return form


def thin(pixels: Bools, samples: Bools) -> None:
    """Removes the knots from strokes that should be one pixel thick."""
    cover = _cover(samples)
    blocks = pixels[1:, 1:] & pixels[1:, :-1] & pixels[:-1, 1:] & pixels[:-1, :-1]
    for row, column in np.argwhere(blocks):
        block = np.s_[row : row + 2, column : column + 2]
        if not pixels[block].all():
            continue
        form = form_of_pixels(pixels)
        for index in np.argsort(cover[block], axis=None):
            if cover[block].flat[index] > 0.5:
                break
            pixels[block].flat[index] = False
            if form_of_pixels(pixels) == form:
                break
            pixels[block].flat[index] = True


def _cover(samples: Bools) -> Floats:
    """How much of each pixel is set."""
    return samples.reshape(len(samples) // SAMPLES, SAMPLES, -1, SAMPLES).mean(axis=(1, 3))


def _enclosed(ink: Bools) -> Bools:
    """The blank points that cannot be reached from the border."""
    outside = ~np.logical_or.accumulate(ink, axis=0) | ~np.logical_or.accumulate(ink, axis=1)
    while ((grown := _grown(outside) & ~ink) != outside).any():
        outside = grown
    return ~(outside | ink)


def _grown(mask: Bools) -> Bools:
    grown = mask.copy()
    for target, source in ((grown, mask), (grown.T, mask.T)):
        target[1:] |= source[:-1]
        target[:-1] |= source[1:]
    return grown
