"""What PROJ knows of a coordinate system, in the terms of an `Elevation`."""

import contextlib
import dataclasses
import functools
import re
from typing import Any

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.errors import CRSError

from ..errors import GridformError
from .elevation import Elevation
from .georeference import transformed
from .units import DEGREES, EARTH, WEB_MERCATOR, Globe, Unit, globe_of, ground_metres, length_unit


def with_crs(elevation: Elevation, crs: str) -> Elevation:
    """`crs` is well-known text or an EPSG code. A height unit that it has already is kept."""
    if not crs:
        return elevation
    facts = dict(_facts(crs))
    facts["height_unit"] = elevation.height_unit or facts["height_unit"]
    return dataclasses.replace(elevation, **facts)


def with_code(elevation: Elevation, code: str) -> Elevation:
    """From what a user typed. GDAL would take other text for a file or a URL."""
    if found := re.fullmatch(r"\s*(?:EPSG\s*:?\s*)?(\d{4,6})\s*", code, re.IGNORECASE):
        with contextlib.suppress(CRSError), rasterio.Env():
            return with_crs(elevation, f"EPSG:{found[1]}")
    raise GridformError(f"Coordinate System must be an EPSG code, such as 27700, not {code!r}")


def mercator_scale(crs: str, y: float, globe: Globe) -> tuple[float, float, float]:
    """Metres of ground in a unit eastward and in one northward, and the latitude, at `y`."""
    base = CRS.from_dict(_parts(crs)[0]["base_crs"] | {"type": "GeographicCRS"}).to_wkt()
    longitude, latitude = transformed(crs, base, np.array([0, 1]), np.array([y - 0.5, y + 0.5]))
    east, north = ground_metres(DEGREES, middle := float(latitude.mean()), globe)
    return east * float(np.ptp(longitude)), north * float(np.ptp(latitude)), middle


def _parts(crs: str) -> list[dict[str, Any]]:
    """As PROJJSON: the horizontal system, and then any vertical one."""
    whole = CRS.from_user_input(crs).to_dict(projjson=True)
    parts = whole.get("source_crs", whole).get("components", [whole])
    return [part.get("source_crs", part) for part in parts]


@functools.lru_cache(maxsize=64)
def _facts(crs: str) -> dict[str, Any]:
    horizontal, *_ = parts = _parts(crs)
    axes = [axis for part in parts for axis in part.get("coordinate_system", {}).get("axis", ())]
    upright: dict[str, Any] = next(
        (axis for axis in axes if axis["direction"] in ("up", "down")), {}
    )
    heights = {"height_unit": _length(upright), "says_depth": upright.get("direction") == "down"}
    if horizontal["type"] == "VerticalCRS":
        return heights
    flat = CRS.from_dict(horizontal) if len(parts) > 1 else CRS.from_user_input(crs)
    terms, code = flat.to_dict(), horizontal.get("id", {})
    is_mercator = terms.get("proj") == "merc"
    if flat.is_geographic:
        unit: Unit | None = DEGREES
    elif is_mercator and terms.get("nadgrids") == "@null" and terms.get("a") == EARTH.radius:
        unit, is_mercator = WEB_MERCATOR, False
    else:
        unit = _length(axes[0]) if axes else None
    return {
        "crs": f"EPSG:{code['code']}" if code.get("authority") == "EPSG" else flat.to_wkt(),
        "unit": unit,
        "is_mercator": is_mercator,
        **heights,
        "globe": _globe(horizontal.get("base_crs", horizontal)),
    }


def _length(axis: dict[str, Any]) -> Unit | None:
    match axis.get("unit"):
        case "metre":
            return length_unit(1)
        case {"conversion_factor": metres, "name": name} if metres > 0 and name != "unknown":
            return length_unit(metres)
    return None


def _globe(system: dict[str, Any]) -> Globe:
    match (system.get("datum") or system.get("datum_ensemble", {})).get("ellipsoid"):
        case {"radius": int(radius) | float(radius)}:
            return globe_of(radius, 0)
        case {"semi_major_axis": int(radius) | float(radius), "inverse_flattening": inverse}:
            return globe_of(radius, inverse and 1 / inverse)
        case {"semi_major_axis": int(radius) | float(radius), "semi_minor_axis": polar}:
            return globe_of(radius, 1 - polar / radius)
    return EARTH
