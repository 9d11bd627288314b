"""Elevation files, and the endings of their names."""

from ...core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)

ARCHIVES = (".zip", ".gz")
USUAL_IMAGES = (".png", ".exr", ".tif", ".tiff", ".jpg", ".jpeg", ".webp")
USUAL_TEXT = (".asc", ".grd", ".xyz", ".csv", ".tsv", ".txt")
UNMARKED_IMAGES = (".webp", ".tga", ".bmp", ".hdr")
"""Those that are known by their name, and not by their first bytes."""
IMAGES = (*USUAL_IMAGES, *UNMARKED_IMAGES)
RASTERS = (".bil", ".bsq", ".bip", ".flt", ".img", ".dem", ".dt0", ".dt1", ".dt2", ".nc")
"""Those that only GDAL reads, besides TIFF."""
WORLD_FILES = (".wld", ".tfw", ".tifw", ".pgw", ".pngw")
RAW, SRTM = (".raw", ".r16"), (".hgt",)
TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
