"""The area that just holds a track or an outline."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from .area import Area
from .georeference import WGS_84, transformed

_LEAST_BORDER = 0.01  # kilometres


def area_around(lines: Sequence[Floats], margin: float, shape: str) -> Area:
    """It holds the (n, 2) longitudes and latitudes, inside a CIRCLE or HEXAGON if that is its
    `shape`, with a `margin` on each side as a share of their span.
    """
    points = np.concatenate(lines)
    # A mean of directions, since one of numbers would fail at the 180th meridian.
    longitude = float(np.angle(np.exp(1j * np.radians(points[:, 0])).sum(), deg=True))
    first = Area(float(points[:, 1].mean()), longitude, 0, 0)
    middle = [(axis.min() + axis.max()) / 2 for axis in transformed(WGS_84, first.crs, *points.T)]
    longitude, latitude = (round(float(n), 6) for n in transformed(first.crs, WGS_84, *middle))
    if not np.isfinite([longitude, latitude]).all():
        raise GridformError("it reaches round the globe. Set Center")

    x, y = np.abs(transformed(WGS_84, Area(latitude, longitude, 0, 0).crs, *points.T)) / 1000
    border = max(2 * margin * max(x.max(), y.max()), _LEAST_BORDER)
    if shape == "CIRCLE":
        halves = np.full(2, np.hypot(x, y).max() + border)
    elif shape == "HEXAGON":
        halves = (np.maximum(y, (3**0.5 * x + y) / 2).max() + border) * np.array([2 / 3**0.5, 1])
    else:
        halves = np.array([x.max(), y.max()]) + border
    return Area(latitude, longitude, *(2 * halves).round(3).tolist())
