"""Reads a file of tracks or outlines by what it holds, whatever it is called."""

import gzip
import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from ...core.errors import GridformError
from ..files import naming
from .shapes import Geometries

MAX_BYTES = 200 * 2**20
_FORMATS = "GPX, KML, KMZ or GeoJSON"
_SUFFIXES = ".kml", ".gpx", ".geojson", ".json"
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte order marks and white space
_PACKING_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError


def read_shapes(path: Path) -> Geometries:
    shapes = Geometries()
    with naming(path):
        data = _unpacked(path)
        first = data.lstrip(_BEFORE_TEXT)[:1]
        try:
            if first == b"<":
                _add_xml(ElementTree.fromstring(data.lstrip()), shapes)
            elif first in (b"{", b"["):
                _add_geojson(json.loads(data), shapes)
            else:
                raise GridformError(f"it is not {_FORMATS}" if first else "it is empty")
        except GridformError:
            raise
        except (
            ElementTree.ParseError,
            ValueError,
            LookupError,
            TypeError,
            RecursionError,
        ) as error:
            raise GridformError(f"it is cut off or damaged ({error})") from None
    return shapes


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.peek(2)[:2]
        try:
            if start == b"PK":
                archive = zipfile.ZipFile(file)
                names = (name for name in archive.namelist() if not name.startswith("__MACOSX"))
                if name := next((n for n in names if n.lower().endswith(_SUFFIXES)), None):
                    return _all_of(archive.open(name))
                raise GridformError(f"the archive holds no {_FORMATS} file")
            return _all_of(gzip.GzipFile(fileobj=file) if start == b"\x1f\x8b" else file)
        except _PACKING_ERRORS as error:
            raise GridformError(f"it cannot be unpacked ({error})") from None


def _all_of(file: IO[bytes] | gzip.GzipFile) -> bytes:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise GridformError(f"it is over {MAX_BYTES >> 20} MB. Save only the shapes that you need")
    return data


def _add_xml(root: ElementTree.Element, shapes: Geometries) -> None:
    """Namespaces differ with the version, so any will do."""
    kind = root.tag.rpartition("}")[2]
    if kind == "gpx":
        # A recording may come with the route that was planned for it.
        for line, point in ("trkseg", "trkpt"), ("rte", "rtept"):
            for element in () if shapes.lines else root.findall(f".//{{*}}{line}"):
                points = element.iterfind(f"{{*}}{point}")
                shapes.add_line([(each.get("lon"), each.get("lat")) for each in points])
    elif kind in ("kml", "Document", "Folder", "Placemark"):
        for element in root.iterfind(".//{*}LineString/{*}coordinates"):
            shapes.add_line(_coordinates(element))
        for element in root.iterfind(".//{*}Track"):
            shapes.add_line([c.text.split() for c in element.iterfind("{*}coord") if c.text])
        for element in root.iterfind(".//{*}Polygon"):
            shapes.add_polygon(list(map(_coordinates, element.iterfind(".//{*}coordinates"))))
    else:
        raise GridformError(f"it is not {_FORMATS}, but <{kind[:30]}>")


def _coordinates(element: ElementTree.Element) -> list[list[str]]:
    """Spaces part the positions. Google Earth also allows them after the commas."""
    return [each.split(",") for each in re.sub(r",\s+", ",", element.text or "").split()]


def _add_geojson(node: Any, shapes: Geometries) -> None:
    match node:
        case [*members] | {"features": [*members]} | {"geometries": [*members]}:
            for member in members:
                _add_geojson(member, shapes)
        case {"type": "Feature", "geometry": geometry}:
            _add_geojson(geometry, shapes)
        case {"type": "LineString", "coordinates": line}:
            shapes.add_line(line)
        case {"type": "Polygon", "coordinates": rings}:
            shapes.add_polygon(rings)
        case {"type": "MultiLineString" | "MultiPolygon" as kind, "coordinates": parts}:
            _add_geojson([{"type": kind[5:], "coordinates": part} for part in parts], shapes)
        case {"type": "Topology"}:
            raise GridformError("it is TopoJSON. Save it as GeoJSON")
