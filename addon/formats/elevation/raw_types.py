"""What type the samples of a RAW file have. Ground looks like ground only as its own type."""

import numpy as np

from ...core.arrays import Array
from ...core.errors import GridformError
from ...core.terrain.elevation import DEEPEST_GROUND, HIGHEST_GROUND, USUAL_NO_DATA

_ENOUGH_TO_JUDGE = 16  # columns, and as many rows


def as_likeliest_type(samples: Array) -> Array:
    """A view of (rows, columns) "<u2" samples. It takes strong signs to call them anything else."""
    rows = samples[:: 1 + len(samples) // 64].copy()
    swapped = rows.view(">u2")
    # Ramps, masks and stretched bytes have patterns that would pass for other types.
    is_varied = (rows != rows[0]).any() and len(np.unique(rows)) > 2 and (rows != swapped).any()
    if is_varied and min(rows.shape) >= _ENOUGH_TO_JUDGE:
        for signed in samples.view("<i2"), samples.view(">i2"):
            if _has_voids(signed, rows.view(signed.dtype)):
                return signed
        if bits := _other_size(rows):
            raise GridformError(f"its samples appear to be {bits}-bit. If not, set Byte Order")
        smoothest = min(map(rows.view, ("<u2", ">u2", "<i2", ">i2")), key=_roughness)
        if smoothest.dtype.kind == "i" and _has_a_coast(smoothest):
            return samples.view(smoothest.dtype)
    return samples.view(">u2") if 2 * _roughness(swapped) < _roughness(rows) else samples


def _other_size(rows: Array) -> int:
    """8 if its bytes are ground themselves, 32 if every second sample is noise, or else 0."""
    octets = rows.view(np.uint8)
    steps = _steps(octets)
    within, between = steps[:, ::2].mean(), steps[:, 1::2].mean()
    if between / 2 < within < 0.9 * min(_roughness(octets[:, ::2]), _roughness(octets[:, 1::2])):
        return 8
    views = rows, rows.view(">u2")
    halves = min(_roughness(view[:, first::2]) for view in views for first in (0, 1))
    return 32 if 20 * halves < min(map(_roughness, views)) else 0


def _has_voids(signed: Array, some_rows: Array) -> bool:
    """Whether they are varied heights on Earth, and a usual marker of no-data."""
    ground = some_rows[~np.isin(some_rows, USUAL_NO_DATA)]
    if len(np.unique(ground)) < _ENOUGH_TO_JUDGE or (lowest := signed.min()) not in USUAL_NO_DATA:
        return False
    is_far_below = ground.min() > max(lowest + 1000, DEEPEST_GROUND)
    return bool(is_far_below and signed.max() < HIGHEST_GROUND)


def _has_a_coast(signed: Array) -> bool:
    """Whether they are heights on Earth that pass 0 as gently as any other level.

    A cliff from nearly black to nearly white passes it too, but in a leap.
    """
    crosses, steps = np.diff(signed < 0), _steps(signed)
    is_on_earth = DEEPEST_GROUND < signed.min() < -1 and signed.max() < HIGHEST_GROUND
    if not (is_on_earth and 0 < crosses.mean() < 1):
        return False
    return bool(np.median(steps[crosses]) <= 4 * max(steps[~crosses].mean(), 1))


def _steps(rows: Array) -> Array:
    return abs(np.diff(rows.astype(np.int32)))


def _roughness(rows: Array) -> float:
    steps = _steps(rows)
    return float(steps.sum(dtype=np.int64) / max(steps.size, 1))
