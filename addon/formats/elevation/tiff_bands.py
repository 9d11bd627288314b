"""The heights in a TIFF, with the no-data, masks and scale that GDAL gives them."""

import contextlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...core.arrays import Array
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from .auxiliary import Band
from .pictures import cut_out_transparency
from .request import Request
from .sidecars import mask_file
from .tiff_samples import stored_samples

_GDAL_METADATA, GDAL_NO_DATA = 42112, 42113
_ALPHAS = (1,), (2,)


def read_band(page: Any, path: Path, request: Request, beside: Band) -> Elevation:
    """The first band of a `tifffile.TiffPage`, as GDAL reads it: what is said `beside` it wins."""
    samples, meaning = stored_samples(page, path, request), beside.over(_own_meaning(page))
    heights = meaning.heights(samples[..., 0])
    if page.extrasamples in _ALPHAS and page.samplesperpixel == 2:
        heights[samples[..., -1] == 0] = np.nan
    elif page.extrasamples in _ALPHAS:
        cut_out_transparency(heights, samples[..., -1])
    for mask in _masks(page, path):
        heights[mask == 0] = np.nan
    return Elevation(heights, "TIFF", height_unit=meaning.unit)


def _own_meaning(page: Any) -> Band:
    items = ElementTree.fromstring(page.tags.valueof(_GDAL_METADATA, "<none/>"))
    texts = {item.get("role", ""): item.text or "" for item in items if item.get("sample") == "0"}
    no_data = page.tags.valueof(GDAL_NO_DATA, "nan")  # page.nodata is 0 for the largest float32
    return Band.of(texts | {"nodatavalue": no_data})


def _masks(page: Any, path: Path) -> list[Array]:
    """(rows, columns) with 0 for no-data, from the file and from beside it."""
    import tifffile

    size = page.imagelength, page.imagewidth
    masks = [p.asarray(maxworkers=1) for p in page.parent.pages if p.is_mask and p.shape == size]
    if beside := mask_file(path):
        with contextlib.suppress(Exception), tifffile.TiffFile(beside) as tiff:  # of any type
            mask = tiff.pages.first.asarray(squeeze=False, maxworkers=1)[0, 0, :, :, 0]
            if mask.shape == size:
                return [*masks, mask]
        raise GridformError(f"{beside.name} is damaged, or the mask of another file")
    return masks
