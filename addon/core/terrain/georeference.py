"""Where a terrain's mesh lies on the globe."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from rasterio import warp
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.transform import Affine

from ..arrays import Floats
from ..axes import Axes

WGS_84 = "EPSG:4326"

# Or a file's datum could make PROJ download a grid. PROJ reads this once, when it is first used,
# and rasterio has no other switch.
os.environ["PROJ_NETWORK"] = "OFF"


@dataclass(frozen=True)
class Georeference:
    """Between degrees of WGS 84 and the x and y of the mesh. Equal ones place a mesh alike."""

    crs: str
    """Of the map that the mesh is a scaled copy of. With a center, that is its own projection."""
    to_map: Affine
    """From mesh x and y to that map's coordinates."""

    @classmethod
    def of(cls, crs: str, axes: Axes) -> "Georeference":
        x, y, _ = axes
        return cls(crs, Affine(x.scale, 0, x.offset, 0, y.scale, y.offset))

    def to_mesh(self, longitude: ArrayLike, latitude: ArrayLike) -> tuple[Floats, Floats]:
        """x and y, in arrays of the same shape. Not finite where the map cannot show the place."""
        x, y = transformed(WGS_84, self.crs, longitude, latitude)
        a, _, east, _, e, north = self.to_map[:6]
        if CRS.from_user_input(self.crs).is_geographic:
            x = nearest_turn(x, east)
        return (x - east) / a, (y - north) / e


def transformed(source: str, target: str, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Points from one coordinate system to another, x or longitude first. NaN where they fail."""
    x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
    result = _transformed(source, target, x.ravel(), y.ravel())
    result[~np.isfinite(result)] = np.nan
    return result[0].reshape(x.shape), result[1].reshape(x.shape)


def _transformed(source: str, target: str, x: Floats, y: Floats) -> Floats:
    try:
        return np.array(warp.transform(source, target, x, y), float)
    except CPLE_BaseError:  # one point outside the projection fails them all
        if len(x) < 2:
            return np.full((2, len(x)), np.nan)
        halves = zip(np.array_split(x, 2), np.array_split(y, 2), strict=True)
        return np.hstack([_transformed(source, target, *half) for half in halves])


def nearest_turn(longitude: Floats, middle: float) -> Floats:
    """The same meridians, numbered within 180° of `middle`."""
    return longitude - 360 * np.round((longitude - middle) / 360)
