"""The formats that GDAL reads, and that none of them leads it to the network."""

import gzip
import os
import select
import socket
import subprocess
import sys

import numpy as np
import pytest
import rasterio
from gridform.core.errors import GridformError
from gridform.formats.archives import Entry, entries, unpacked
from gridform.formats.elevation.rasters import open_raster
from gridform.formats.elevation.reading import read_elevation
from rasterio.transform import Affine
from scipy.io import netcdf_file
from support.elevations import hills
from support.paths import ROOT
from support.rasters import write_raster, zipped

HEIGHTS = hills(121, 121)
CELLS = Affine(1 / 120, 0, 7 - 1 / 240, 0, -1 / 120, 47 + 1 / 240)
FORMATS = {
    "a.bil": ("EHdr", "i2"),
    "a.flt": ("EHdr", "f4"),
    "a.img": ("HFA", "f4"),
    "envi.img": ("ENVI", "f4"),
    "a.dem": ("USGSDEM", "i2"),
    "a.dt0": ("DTED", "i2"),
    "a.nc": ("netCDF", "f4"),
    "6.grd": ("GSBG", "f4"),
    "7.grd": ("GS7BG", "f4"),
    "a.tif": ("GTiff", "i2"),
}


def written(path):
    driver, dtype = FORMATS[path.name]
    return write_raster(path, HEIGHTS.astype(dtype), "EPSG:4326", CELLS, driver)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("packing", ["", "zip", "gz"])
def test_each_format_has_its_heights_and_place(tmp_path, name, packing):
    entry = Entry(path := written(tmp_path / name))
    if packing == "zip":
        members = entries(zipped(tmp_path / "all.zip", *tmp_path.iterdir()))
        (entry,) = (member for member in members if member.name == name)
    elif packing == "gz":
        (entry := Entry(tmp_path / f"{name}.gz")).path.write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    with unpacked(entry) as file:
        elevation = read_elevation(file)
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (*elevation.north_west, *elevation.cell) == pytest.approx((7, 47, 1 / 120, 1 / 120))


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_refused_when_cut_off(tmp_path, name):
    data = (path := written(tmp_path / name)).read_bytes()
    path.write_bytes(data[: len(data) * 3 // 4])
    with pytest.raises(GridformError, match=f"^{name}: .*cut off"):
        read_elevation(path)


def test_a_tiff_that_is_cut_inside_its_last_tags_is_refused(tmp_path):
    with rasterio.open(path := written(tmp_path / "a.tif"), "r+") as dataset:
        dataset.crs = "EPSG:32633"  # which moves the tags to the end
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(GridformError, match="cut off"):
        read_elevation(path)


def test_the_heights_are_found_among_the_variables_of_a_netcdf(tmp_path):
    with netcdf_file(path := tmp_path / "a.nc", "w") as file:
        for name, first, way in ("lat", 46, "north"), ("lon", 7, "east"):
            file.createDimension(name, 121)
            axis = file.createVariable(name, "d", (name,))
            axis[:], axis.units = first + np.arange(121) / 120, f"degrees_{way}"
        for name, values in ("tid", HEIGHTS * 0), ("elevation", HEIGHTS[::-1]):
            file.createVariable(name, "f", ("lat", "lon"))[:] = values
    np.testing.assert_array_equal(read_elevation(path).heights, HEIGHTS)


@pytest.mark.parametrize(("lowest", "is_collar"), [(100, True), (1, False)])
def test_a_collar_of_zeros_is_no_data_but_a_sea_is_not(tmp_path, lowest, is_collar):
    row, column = np.indices(HEIGHTS.shape)
    is_zero = row + column < 30
    samples = np.where(is_zero, 0, HEIGHTS - HEIGHTS[~is_zero].min() + lowest)
    path = write_raster(tmp_path / "a.tif", samples, "EPSG:4326", CELLS)
    heights = read_elevation(path).without_usual_no_data().heights
    np.testing.assert_array_equal(np.isnan(heights), is_zero & is_collar)


@pytest.fixture
def server(monkeypatch):
    """A port on this machine. A connection to it waits in its queue, where `was_called` sees it."""
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def url_of(server):
    return f"http://127.0.0.1:{server.getsockname()[1]}/a.tif"


def was_called(server):
    try:
        server.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def vrt(source):
    flags = "<Metadata><MDI key='INTERNAL_MASK_FLAGS_1'>2</MDI></Metadata>"
    return (
        f"<VRTDataset rasterXSize='121' rasterYSize='121'>{flags}<VRTRasterBand dataType='Byte'>"
        f"<SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>"
    )


def read_all(path, member=""):
    with open_raster(path, member) as dataset:
        return dataset.read(1, out_shape=(9, 9), masked=True)


def test_gdal_alone_would_call_the_server(tmp_path, server):
    (path := tmp_path / "a.tif").write_text(vrt(url_of(server)))
    script = "import sys, rasterio; rasterio.open(sys.argv[1]).read()"
    subprocess.run([sys.executable, "-c", script, path], capture_output=True, check=False)
    assert was_called(server)


@pytest.mark.parametrize("prefix", ["", "/vsicurl/", "/vsicurl_streaming/"])
@pytest.mark.parametrize(
    "name", ["a.vrt", "b.tif", "a.img", "a.tif.msk", "a.tif.ovr", "A.TIF.MSK", "a.aux"]
)
@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_file_that_points_to_a_server_is_refused_unfollowed(
    tmp_path, server, prefix, name, is_zipped
):
    real = written(tmp_path / "a.tif")
    (pointer := tmp_path / name).write_text(vrt(prefix + url_of(server)))
    source = [pointer if name in ("a.vrt", "b.tif", "a.img") else real]
    if is_zipped:
        source = zipped(tmp_path / "all.zip", real, pointer), f"data/{source[0].name}"
    with pytest.raises(GridformError):
        read_all(*source)
    assert not was_called(server)


def test_what_is_said_beside_a_file_is_not_followed(tmp_path, server):
    path, url = written(tmp_path / "a.tif"), url_of(server)
    beside = tmp_path / "a.tif.aux.xml"
    beside.write_text(f"<PAMDataset><SRS>{url}</SRS></PAMDataset>")
    np.testing.assert_array_equal(read_elevation(path).heights, HEIGHTS)
    overviews = f"<Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>{url}</MDI></Metadata>"
    beside.write_text(f"<PAMDataset>{overviews}</PAMDataset>")
    with pytest.raises(GridformError, match="overviews"):
        read_all(path)
    assert not was_called(server)


@pytest.mark.parametrize("prefix", ["", "/vsicurl/", "/vsizip//vsicurl/"])
def test_a_url_is_no_file(tmp_path, server, prefix):
    with pytest.raises(FileNotFoundError):
        read_all(type(tmp_path)(prefix + url_of(server)))
    assert not was_called(server)


@pytest.mark.parametrize("is_gridform", [False, True])
def test_proj_fetches_no_grid_though_the_user_allows_it(tmp_path, server, is_gridform):
    """The British grid's datum has a shift grid, which PROJ alone would ask the server for."""
    script = (
        "import sys, types; sys.modules['gridform'] = package = types.ModuleType('gridform')\n"
        "package.__path__ = [sys.argv[1]]\n"
        "from gridform.core.terrain.georeference import transformed as transform"
        if is_gridform
        else "from rasterio.warp import transform"
    )
    script += "\nprint(transform('EPSG:27700', 'EPSG:4326', [216667], [771285])[1][0], flush=True)"
    environment = os.environ | {
        "PROJ_NETWORK": "ON",
        "PROJ_NETWORK_ENDPOINT": url_of(server),
        "PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path),
    }
    command = [sys.executable, "-c", script, ROOT / "addon"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        ready, _, _ = select.select([server, child.stdout], [], [], 60)
        child.kill()
        assert (server in ready) != is_gridform
        if is_gridform:
            assert float(child.stdout.read()) == pytest.approx(56.7969, abs=1e-3)  # Ben Nevis
