"""Tracks and outlines, as the programs that people use save them."""

import gzip
import io
import zipfile

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.formats.vectors import reading
from support.maps import geojson, gpx

LINE = [[7.5, 45.25], [-7.75, 45.5], [8, -46]]
RING = [*LINE, LINE[0]]
TUPLES = "7.5,45.25,0 -7.75,45.5,0\n\t8,-46,0"
GX = "".join(f"<when>2020</when><gx:coord>{x} {y} 3</gx:coord>" for x, y in LINE) + "<gx:coord/>"
ROUTE = "<rte>" + "".join(f'<rtept lon="{x}" lat="{y}"/>' for x, y in LINE) + "</rte>"


def kml(geometry):
    spaces = 'xmlns="http://earth.google.com/kml/2.1" xmlns:gx="http://www.google.com/kml/ext/2.2"'
    pin = "<Placemark><Point><coordinates>1,2</coordinates></Point></Placemark>"
    return f"<kml {spaces}><Folder>{pin}<Placemark>{geometry}</Placemark></Folder></kml>"


def line_string(tuples):
    return kml(f"<LineString><coordinates>\n {tuples} </coordinates></LineString>")


def zipped(name, text):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("files/icon.png", "")
        archive.writestr(name, text)
    return data.getvalue()


@pytest.fixture
def shapes(tmp_path):
    def shapes(content):
        (tmp_path / "walk").write_bytes(content if isinstance(content, bytes) else content.encode())
        return reading.read_shapes(tmp_path / "walk")

    return shapes


TRACKS = {
    "gpx": gpx(LINE),
    "gpx with a stray point": gpx([LINE[0]], LINE),
    "gpx with its planned route": gpx(LINE).replace("<trk>", f"{ROUTE}<trk>"),
    "gpx route with no namespace": f"<gpx>{ROUTE}</gpx>",
    "gpx after blank lines": f"\r\n  {gpx(LINE)}",
    "gpx with a BOM": gpx(LINE).encode("utf-8-sig"),
    "gpx in UTF-16": gpx(LINE).encode("utf-16"),
    "gpx.gz": gzip.compress(gpx(LINE).encode()),
    "kml": line_string(TUPLES),
    "kml with spaces after commas": line_string(TUPLES.replace(",", ", ")),
    "kml recording": kml(f"<gx:MultiTrack><gx:Track>{GX}</gx:Track></gx:MultiTrack>"),
    "kmz": zipped("doc.kml", line_string(TUPLES)),
    "geojson": geojson("LineString", [[*point, 100, 17e8] for point in LINE]),
    "geojson of several lines": geojson("MultiLineString", [LINE]),
    "geojson in UTF-16": geojson("LineString", LINE).encode("utf-16"),
    "bare geometry": f'{{"type": "LineString", "coordinates": {LINE}}}',
}


@pytest.mark.parametrize("name", TRACKS)
def test_a_track_is_longitudes_and_latitudes(shapes, name):
    np.testing.assert_array_equal(shapes(TRACKS[name]).as_track(), [LINE])


def test_a_pause_in_a_recording_is_not_bridged(shapes):
    assert [len(line) for line in shapes(gpx(LINE, RING)).as_track()] == [3, 4]


def test_polygons_keep_their_holes(shapes):
    ring = f"<LinearRing><coordinates>{TUPLES} 7.5,45.25</coordinates></LinearRing>"
    sides = "".join(f"<{s}BoundaryIs>{ring}</{s}BoundaryIs>" for s in ("outer", "inner"))
    for text in kml(f"<Polygon>{sides}</Polygon>"), geojson("MultiPolygon", [[RING, RING]]):
        np.testing.assert_array_equal(shapes(text).as_outline(), [[RING, RING]])


def test_a_closed_line_is_an_outline_and_a_polygon_a_track(shapes):
    np.testing.assert_array_equal(shapes(gpx(RING)).as_outline(), [[RING]])
    np.testing.assert_array_equal(shapes(geojson("Polygon", [LINE])).as_track(), [RING])
    with pytest.raises(GridformError, match="no polygon"):
        shapes(gpx(LINE)).as_outline()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "walk: it is empty"),
        ("lat,lon\n1,2", "not GPX, KML, KMZ or GeoJSON"),
        ("<html></html>", "but <html>"),
        (gpx(LINE)[:-30], "cut off"),
        (geojson("LineString", LINE)[:-9], "cut off"),
        (geojson("LineString", 5), "damaged"),
        (zipped("doc.kml", kml(""))[:-30], "cannot be unpacked"),
        (zipped("park.shp", ""), "holds no GPX"),
        (geojson("LineString", [[500_000, 4e6], [500_100, 4e6]]), "Save it in WGS 84"),
        (gpx(LINE).replace('lat="45.50000000"', ""), "not a longitude and a latitude"),
        (gpx(LINE).replace("45.50000000", "nan"), "not a longitude and a latitude"),
        (geojson("Point", [1, 2]), "no track"),
        ('{"type": "Topology"}', "TopoJSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_track_is_refused_with_its_cause(shapes, content, message):
    with pytest.raises(GridformError, match=message):
        shapes(content).as_track()


def test_the_size_limit_holds_for_what_is_unpacked(shapes, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 2**20)
    with pytest.raises(GridformError, match="over 1 MB"):
        shapes(gzip.compress(b" " * 2**21))
