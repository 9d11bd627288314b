"""The endings of elevation files' names. Panels ask for these, so they need no numpy."""

USUAL_IMAGES = (".png", ".exr", ".tif", ".tiff", ".jpg", ".jpeg", ".webp")
USUAL_TEXT = (".asc", ".grd", ".xyz", ".csv", ".tsv", ".txt")
UNMARKED_IMAGES = (".webp", ".tga", ".bmp", ".hdr")
"""Those that are known by their name, and not by their first bytes."""
IMAGES = (*USUAL_IMAGES, *UNMARKED_IMAGES)
RAW, SRTM = (".raw", ".r16"), (".hgt",)
