"""A piece of ground, chosen by its middle and its size."""

import re
from typing import NamedTuple

from ..errors import GridformError

_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"""([-+]?)\s*({_NUMBER})\s*°?(?:[\s:]*(?<![\d.,])({_NUMBER})\s*'?)?"""
    rf"""(?:[\s:]*(?<![\d.,])({_NUMBER})\s*(?:"|'')?)?"""
)
_PLAIN_MARKS = str.maketrans("−–º˚′’‘´″”“", "--°°''''\"\"\"", "()[]")
_LONGEST_PLACE = 80


class Area(NamedTuple):
    latitude: float
    longitude: float
    width: float
    height: float
    """Kilometres from west to east, and from south to north."""

    @property
    def crs(self) -> str:
        """The map on which every distance and bearing from the middle is true."""
        middle = f"+lat_0={self.latitude:.9f} +lon_0={self.longitude:.9f}"
        return f"+proj=aeqd {middle} +datum=WGS84 +units=m"


def parse_place(text: str) -> tuple[float, float]:
    """Latitude and longitude, from text such as 44.27, -71.30 or 44°16'14"N 71°18'12"W."""
    plain = text.translate(_PLAIN_MARKS).upper().strip()
    readings = set()
    # Commas and spaces have several uses, so every way to cut it in two is tried.
    comma = r"\s+,|,(?!\d)" if " " in plain and "." not in plain else ","
    gaps = rf"(?:{comma}|\s*[;/])\s*|\s+|(?<=[NSEW]),?|(?<=[°'\"]),|(?<=\d)(?=[EW])"
    for gap in re.finditer(gaps, plain[:_LONGEST_PLACE]):
        first, second = _angle(plain[: gap.start()]), _angle(plain[gap.end() :])
        if first and second and bool(first[1]) == bool(second[1]):
            if first[1] in ("E", "W"):
                first, second = second, first
            if first[1] in "NS" and second[1] in "EW":
                readings.add((first[0], second[0]))
    if len(readings) != 1:
        raise GridformError(
            f"Center must be a latitude and a longitude, such as 44.2706, -71.3033, not {text!r}"
        )
    ((latitude, longitude),) = readings
    if abs(latitude) > 90 or not -180 <= longitude <= 360:
        raise GridformError(f"Center {text!r} is not on the globe. Give the latitude first")
    return latitude, longitude - 360 * (longitude > 180)


def place_name(latitude: float, longitude: float) -> str:
    return f"{abs(latitude):.4f}° {'NS'[latitude < 0]}, {abs(longitude):.4f}° {'EW'[longitude < 0]}"


def _angle(text: str) -> tuple[float, str] | None:
    """Signed degrees, and the letter of their hemisphere if they have one."""
    letter = "".join(re.findall("[NSEW]", text))
    found = _ANGLE.fullmatch(text.strip(" NSEW")) if len(text) < _LONGEST_PLACE else None
    if not found or len(letter) > 1 or (letter and found[1]):
        return None
    parts = [float(part.replace(",", ".")) for part in found.groups()[1:] if part]
    if any(part % 1 for part in parts[:-1]) or any(part >= 60 for part in parts[1:]):
        return None
    degrees = sum(part / 60**place for place, part in enumerate(parts))
    return -degrees if found[1] == "-" or letter in ("S", "W") else degrees, letter
