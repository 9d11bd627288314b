"""Elevation files, and the endings of their names."""

from ...core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)

USUAL_IMAGES = (".png", ".exr", ".tif", ".tiff", ".jpg", ".jpeg", ".webp")
USUAL_TEXT = (".asc", ".grd", ".xyz", ".csv", ".tsv", ".txt")
UNMARKED_IMAGES = (".webp", ".tga", ".bmp", ".hdr")
"""Those that are known by their name, and not by their first bytes."""
IMAGES = (*USUAL_IMAGES, *UNMARKED_IMAGES)
RAW, SRTM = (".raw", ".r16"), (".hgt",)
TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
