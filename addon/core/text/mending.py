"""Last touches to a small glyph, where one pixel tells an "e" from an "8"."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .canvas import SAMPLES
from .forms import Form, forms_of_pixels

_MOST_MENDS = 4
_MOST_TRIES = 24


def mend(pixels: Bools, samples: Bools, form: Form, wanted: Form) -> Form:
    """Flips the most doubtful pixels that bring `form` nearer to `wanted`, and returns the new one.

    `samples` is the outline with `SAMPLES` points along each side of a pixel.
    """
    cover = _cover(samples)
    if form.counters > wanted.counters > 0:  # open the false counter, and not a true one
        cover[_grown((_cover(_enclosed(samples)) > 0.3) & ~pixels) & pixels] = 1
    for _ in range(_MOST_MENDS):
        if form == wanted:
            break
        certainty = np.where(pixels, cover, 1 - cover)
        certainty[[0, -1]] = certainty[:, [0, -1]] = 1
        doubtful = np.argsort(certainty, axis=None, kind="stable")[:_MOST_TRIES]
        doubtful = doubtful[certainty.flat[doubtful] < 0.9]
        for index, tried in zip(doubtful, _forms_after_flips(pixels, doubtful), strict=True):
            # Cutting a stroke would give the right number of pieces, but the wrong ones.
            if tried.pieces <= form.pieces and tried.distance(wanted) < form.distance(wanted):
                pixels.flat[index] ^= True
                form = tried
                break
        else:
            break
    return form


def clumps(pixels: Bools) -> Bools:
    """The lower left pixel of each block of 2 x 2 that is all set."""
    pairs = pixels[:, 1:] & pixels[:, :-1]
    return pairs[1:] & pairs[:-1]


def thin(pixels: Bools, samples: Bools, form: Form) -> None:
    """Removes the clumps from strokes that should be one pixel thick, if that keeps the `form`."""
    cover, width = _cover(samples).ravel(), pixels.shape[1]
    for row, column in np.argwhere(clumps(pixels)):
        block = row * width + column + np.array([0, 1, width, width + 1])
        faint = block[cover[block] <= 0.5]
        if not (len(faint) and pixels.flat[block].all()):
            continue
        faint = faint[cover[faint].argsort(kind="stable")]
        if form in (tried := _forms_after_flips(pixels, faint)):
            pixels.flat[faint[tried.index(form)]] = False


def _forms_after_flips(pixels: Bools, indices: Ints) -> list[Form]:
    """For each flat index, the form with that pixel alone flipped."""
    flips = np.arange(pixels.size).reshape(pixels.shape) == indices[:, None, None]
    return forms_of_pixels(pixels ^ flips)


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
