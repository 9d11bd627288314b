"""The one way to open a raster with GDAL: named drivers, local files, and no network.

Left to itself, GDAL follows URLs and the sources of a VRT, whatever the file is called. It also
opens the overviews and masks beside a file with any driver. See gdal.org/user/security.html.
"""

import contextlib
import logging
import os
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from ...core.errors import GridformError
from ..files import naming
from . import TIFF_SIGNATURES

DRIVERS = {
    "GTiff": "GeoTIFF",
    "SRTMHGT": "SRTM tile",
    "DTED": "DTED",
    "USGSDEM": "USGS DEM",
    "HFA": "Imagine raster",
    "netCDF": "NetCDF",
    "GSBG": "Surfer grid",
    "GS7BG": "Surfer grid",
    "AAIGrid": "ESRI grid",
    "PNG": "PNG",
    "JPEG": "JPEG",
    "WEBP": "WebP",
    "JP2OpenJPEG": "JPEG 2000",
    "EHdr": "ESRI raster",
    "ENVI": "ENVI raster",
}
"""All that are allowed, with the names that users know them by."""
_OPTIONS = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "GDAL_HTTP_PROXY": "offline://none",  # curl knows no such scheme, and gives up unconnected
    "GDAL_HTTPS_PROXY": "offline://none",
    "CPL_VSIL_GZIP_WRITE_PROPERTIES": False,  # leave nothing beside the user's files
    "GDAL_ERROR_ON_LIBJPEG_WARNING": True,  # or a cut-off JPEG ends in grey
    "GDAL_ONE_BIG_READ": False,  # or a cut-off .bil ends in zeros
    "AAIGRID_DATATYPE": "Float64",  # or opening one reads it all, in search of a decimal point
    "GTIFF_REPORT_COMPD_CS": True,  # the vertical system has the unit of the heights
}
_COMPANIONS = ".ovr", ".msk", ".aux"
_COMPANION_SIGNATURES = *TIFF_SIGNATURES, b"EHFA_HEADER_TAG\0"


class NotARaster(GridformError):
    """None of the allowed drivers knows the file."""


@contextlib.contextmanager
def open_raster(path: Path, member: str = "", variable: str = "") -> Iterator[DatasetReader]:
    """The file, which may be a .gz, or a `member` of a zip. `variable` is one of a NetCDF file.

    Read and warp inside the block, where any failure of GDAL's becomes a `GridformError`. Wrap it
    in `files.naming` to name the file.
    """
    name = _gdal_name(path, member)
    with guarded():
        for companion in _companions(path, member):
            with naming(Path(companion)), guarded():
                _check_companion(companion)
        with _open(f'NETCDF:"{name}":{variable}' if variable else name) as dataset:
            yield dataset


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """For any work of GDAL's or PROJ's."""
    log, lost_tags = logging.getLogger("rasterio._env"), []

    def note(record: logging.LogRecord) -> bool:
        if "IO error during reading of" in record.getMessage():  # GDAL goes on without the tag
            lost_tags.append(record)
        return True

    log.addFilter(note)
    try:
        with rasterio.Env(**_OPTIONS), warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            yield
    except (RasterioError, CPLE_BaseError, CRSError, zipfile.BadZipFile, UnicodeError) as error:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        if "not recognized as" in str(cause):
            raise NotARaster("it is no raster that Gridform reads, or lacks its .hdr") from None
        reason = " ".join(str(cause).split())  # GDAL's may hold line breaks
        raise GridformError(f"it is cut off or damaged ({reason})") from None
    finally:
        log.removeFilter(note)
    if lost_tags:
        raise GridformError("it is cut off or damaged (some of its tags are missing)")


def _gdal_name(path: Path, member: str) -> str:
    name = os.path.abspath(path)
    os.stat(name)
    if name.startswith("/vsi") or "<" in name + member:  # GDAL takes such a name for XML
        raise GridformError("GDAL would not take its path for a file's. Rename or move it")
    if member:
        return f"/vsizip/{{{name}}}/{member}"
    return f"/vsigzip/{name}" if path.suffix.lower() == ".gz" else name


def _open(name: str) -> DatasetReader:
    dataset = DatasetReader(name, driver=list(DRIVERS))
    if dataset.tags(ns="OVERVIEWS"):
        dataset.close()
        raise GridformError("it names another file as its overviews, which is not followed")
    return dataset


def _check_companion(name: str) -> None:
    try:
        _open(name).close()
    except RasterioError:  # GDAL will do without it too, which only a mask makes wrong
        if name.lower().endswith(".msk"):
            raise


def _companions(path: Path, member: str) -> Iterator[str]:
    """The files that GDAL may open along with it. Any but a TIFF or Imagine file is refused."""
    with contextlib.ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(path)) if member else None
        stem = Path(member or path).stem.lower() + "."
        for name in archive.namelist() if archive else os.listdir(path.parent):
            if name.lower().endswith(_COMPANIONS) and Path(name).name.lower().startswith(stem):
                with archive.open(name) if archive else (path.parent / name).open("rb") as file:
                    if not file.read(16).startswith(_COMPANION_SIGNATURES):
                        raise GridformError(f"{name} is no mask or overview. Move it away")
                yield _gdal_name(path, name) if archive else _gdal_name(path.parent / name, "")
