"""Ground with a known shape on the globe, and tracks and outlines for it."""

import json

import numpy as np
import rasterio
from rasterio.transform import Affine

CELL = 1 / 1200
# Metres in a degree of longitude and of latitude, at 45° N on WGS 84.
DEGREE = np.array([78_846.8, 111_131.8])
MIDDLE = np.array([7.0, 45.0])


def degrees(metres):
    """Longitude and latitude of places given in metres east and north of 45° N, 7° E."""
    return np.asarray(metres, float) / DEGREE + MIDDLE


def write_raster(path, bands, transform, crs="EPSG:4326", driver="GTiff", **options):
    count, rows, columns = bands.shape
    with rasterio.open(
        path, "w", driver, columns, rows, count, crs, transform, bands.dtype, **options
    ) as file:
        file.write(bands)
    return path


def cone(east, north):
    """An island: 600 m high, with its coast 1,500 m from the middle."""
    return 600 - 0.4 * np.hypot(east, north)


def write_ground(path, height=cone, columns=range(-36, 37), rows=range(24, -25, -1)):
    """By default 4,731 m wide and 4,445 m deep, around 45° N, 7° E."""
    east, north = np.meshgrid(
        *(np.array(n) * CELL * m for n, m in zip((columns, rows), DEGREE, strict=True))
    )
    west, top = MIDDLE + CELL * np.array([columns[0] - 0.5, rows[0] + 0.5])
    return write_raster(
        path, np.float32([height(east, north)]), Affine(CELL, 0, west, 0, -CELL, top)
    )


def gpx(*lines):
    segments = (
        "".join(f'<trkpt lat="{y:.8f}" lon="{x:.8f}"><ele>9</ele></trkpt>' for x, y in line)
        for line in lines
    )
    track = "".join(f"<trkseg>{segment}</trkseg>" for segment in segments)
    return f'<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1"><trk>{track}</trk></gpx>'


def geojson(kind, coordinates):
    feature = {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}}
    return json.dumps({"type": "FeatureCollection", "features": [feature]}, default=list)
