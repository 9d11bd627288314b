"""Rasters of a ground whose height is known at every place, written by GDAL."""

import zipfile

import numpy as np
import rasterio
import rasterio.shutil
from rasterio import warp
from rasterio.transform import Affine


def write_raster(path, samples, crs, transform, driver="GTiff", **options):
    rows, columns = samples.shape
    layout = {"width": columns, "height": rows, "count": 1, "dtype": samples.dtype}
    no_data = options.pop("nodata", None)
    with rasterio.open("", "w+", "MEM", crs=crs, transform=transform, **layout) as memory:
        memory.nodata = no_data
        memory.write(samples, 1)
        rasterio.shutil.copy(memory, path, driver=driver, **options)
    return path


def metres_from(place, longitude, latitude):
    """East and north in the plane that touches WGS 84 at `place`, worked out without PROJ."""

    def in_space(lat, lon):
        lat, lon, squared = np.radians(lat), np.radians(lon), 0.00669437999014
        radius = 6378137 / np.sqrt(1 - squared * np.sin(lat) ** 2)
        ring = radius * np.cos(lat)
        return np.stack(
            [ring * np.cos(lon), ring * np.sin(lon), radius * (1 - squared) * np.sin(lat)], -1
        )

    lat, lon = np.radians(place)
    away = in_space(latitude, longitude) - in_space(*place)
    north = [-np.sin(lat) * np.cos(lon), -np.sin(lat) * np.sin(lon), np.cos(lat)]
    return away @ [-np.sin(lon), np.cos(lon), 0], away @ north


def slope(east, north):
    return 1500 + 0.2 * east + 0.1 * north


def write_ground(path, place, crs, transform, size, ground=slope, **options):
    """`ground` gives the height from the metres east and north of `place`."""
    x, y = transform @ np.meshgrid(*(np.arange(side) + 0.5 for side in size))
    if crs != "EPSG:4326":
        x, y = np.reshape(warp.transform(crs, "EPSG:4326", x.ravel(), y.ravel()), (2, *x.shape))
    heights = ground(*metres_from(place, x, y)).astype("f4")
    return write_raster(path, heights, crs, transform, **options)


def cells_at(place, crs, cell, column=0, row=0):
    """Square cells, of which this column and row have their corner at `place`."""
    (x,), (y,) = warp.transform("EPSG:4326", crs, [place[1]], [place[0]])
    return Affine(cell, 0, x, 0, -cell, y) @ Affine.translation(-column, -row)


def zipped(archive, *files):
    """Moves them into it."""
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        for file in files:
            opened.write(file, f"data/{file.name}")
            file.unlink()
    return archive
