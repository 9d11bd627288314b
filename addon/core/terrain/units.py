"""The units of map coordinates, and how many metres of ground they stand for."""

import math
import re
from typing import NamedTuple


class Globe(NamedTuple):
    radius: float
    """At the equator, in metres."""
    flattening: float


EARTH = Globe(6378137.0, 1 / 298.257223563)  # WGS 84


class Unit(NamedTuple):
    name: str
    symbol: str
    metres: float = 1.0
    """Its length. With degrees and Web Mercator, that of the heights which go with them."""


METRES = Unit("metres", "m")
FEET = Unit("feet", "ft", 0.3048)
US_FEET = Unit("US survey feet", "ft", 1200 / 3937)
MILLIMETRES = Unit("millimetres", "mm", 0.001)
CENTIMETRES = Unit("centimetres", "cm", 0.01)
KILOMETRES = Unit("kilometres", "km", 1000)
LENGTHS = METRES, FEET, US_FEET, MILLIMETRES, CENTIMETRES, KILOMETRES
DEGREES = Unit("degrees", "°")
WEB_MERCATOR = Unit("Web Mercator metres", "m")
UNITS = {
    "METERS": METRES,
    "FEET": FEET,
    "US_FEET": US_FEET,
    "MILLIMETERS": MILLIMETRES,
    "CENTIMETERS": CENTIMETRES,
    "KILOMETERS": KILOMETRES,
    "DEGREES": DEGREES,
    "WEB_MERCATOR": WEB_MERCATOR,
}
"""By their names in the settings."""


def length_unit(metres: float) -> Unit:
    known = (u for u in LENGTHS if math.isclose(u.metres, metres, rel_tol=1e-7))
    return next(known, Unit(f"units of {metres:g} m", f"{metres:g} m", metres))


def unit_named(name: str) -> Unit | None:
    """From a spelling such as "metre", "ftUS" or "US survey foot"."""
    words = " ".join(re.findall("[a-z]+", name.lower()))
    if re.search(r"\b(us)?(foot|feet|ft)(us)?\b", words):
        return US_FEET if "us" in words else FEET
    words = re.sub("met(er|re)s?$", "metres", words)
    known = (METRES,) if re.search(r"\d", name) else LENGTHS  # "1km" is a resolution
    return next((unit for unit in known if words in (unit.symbol, unit.name)), None)


def globe_of(radius: float, flattening: float) -> Globe:
    """`EARTH` for any model of it, and for numbers that describe no planet or moon."""
    is_earth = any(abs(radius * unit.metres / EARTH.radius - 1) < 0.01 for unit in (METRES, FEET))
    is_globe = 1 < radius < 1e9 and 0 <= flattening < 0.9
    return Globe(radius, flattening) if is_globe and not is_earth else EARTH


def latitude(unit: Unit, y: float) -> float | None:
    """In degrees, at map coordinate `y`. None for plain lengths, which do not say."""
    if unit == WEB_MERCATOR:
        return math.degrees(2 * math.atan(math.tanh(y / EARTH.radius / 2)))
    return y if unit == DEGREES else None


def ground_metres(unit: Unit, y: float, globe: Globe = EARTH) -> tuple[float, float]:
    """Metres of ground in one `unit` eastward and in one northward, at map coordinate `y`."""
    if (degrees := latitude(unit, y)) is None:
        return unit.metres, unit.metres
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    eccentricity_squared = globe.flattening * (2 - globe.flattening)
    squeeze = 1 - eccentricity_squared * sine**2
    east = cosine / math.sqrt(squeeze)
    north = (1 - eccentricity_squared) / squeeze**1.5
    if unit == WEB_MERCATOR:
        return east, north * cosine
    return math.radians(globe.radius * east), math.radians(globe.radius * north)


def guess_unit(
    x_range: tuple[float, float], y_range: tuple[float, float], cell: float, relief: float
) -> Unit:
    """Degrees or metres, for a grid that does not say. The ranges are of its samples."""
    (west, east), (south, north) = x_range, y_range
    if west < -180 - cell or east > 360 + cell or max(-south, north) > 90 + cell:
        return METRES
    width = east - west + cell
    if width >= 360 - cell / 2:
        return DEGREES
    if cell >= 1 or (0 <= west <= cell and 0 <= south <= cell):
        return METRES
    # Local grids and plots of functions lie around (0, 0), where a real map has only sea.
    if west <= 0 <= east and south <= 0 <= north:
        return DEGREES if relief > 10 * width else METRES
    return DEGREES if cell < 0.1 or relief > width else METRES
