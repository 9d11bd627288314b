"""The compressed strips or tiles of a TIFF, for which `tifffile` would need compiled codecs.

Given a whole file, Blender misreads some layouts and types of sample, and 4.3 overlooks damage. So
it gets a few blocks at a time, labelled as strips of ink: those it leaves as they are stored, and
reads row by row, which does notice damage.
"""

import itertools
import math
import tempfile
import zlib
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ...core.arrays import Array, Floats, blocks, row_blocks
from ...core.errors import GridformError
from .request import Request

DEFLATE, PACKBITS, LERC = (8, 32946), 32773, 34887
OF_BYTES = *DEFLATE, PACKBITS, 5, 34925, 50000  # LZW, LZMA and Zstandard
NO_PREDICTOR, _DIFFERENCES, FLOAT_PREDICTOR = PREDICTORS = 1, 2, 3
_BATCH_BYTES, _CHANNELS = 2**21, 4
_EXACT_IN_BLENDER = np.uint8, np.int16, np.uint16, np.float32
_GREY, _INKS, _REVERSED_BITS = 1, 5, 2
_INK_SET, _NOT_CMYK, _LERC_PARAMETERS = 332, 2, 50674


class _Layout(NamedTuple):
    """What blocks hold, one below the other."""

    rows: int
    width: int
    bands: int
    dtype: np.dtype[Any]
    predictor: int


def decompressed_planes(page: Any, path: Path, request: Request) -> Array:
    """(planes, rows, columns, bands) of a `tifffile.TiffPage`. LERC gives at most four bands."""
    count, _, rows, columns, bands = page.shaped
    height, width = _block_shape(page)
    corners = list(itertools.product(range(0, rows, height), range(0, columns, width)))
    dtype, kept = (
        (np.float32, min(bands, _CHANNELS)) if page.compression == LERC else (page.dtype, bands)
    )
    planes = np.empty((count, rows, columns, kept), dtype)
    for index, plane in enumerate(planes):
        for batch in blocks(len(corners), max(_BATCH_BYTES // _block_bytes(page), 1)):
            numbers = range(index * len(corners), (index + 1) * len(corners))[batch]
            stacked_rows = len(numbers) * height
            if not page.is_tiled:  # only tiles are padded
                stacked_rows = min(stacked_rows, rows - batch.start * height)
            layout = _Layout(stacked_rows, width, bands, page.dtype, page.predictor)
            stack = _decompressed(page, _stored(page, numbers), layout, path, request)
            for place, (top, left) in enumerate(corners[batch]):
                part = plane[top : top + height, left : left + width]
                part[:] = stack[place * height :][: len(part), : columns - left]
            request.progress(numbers.stop / len(page.dataoffsets))
    return planes


def as_samples(rgba: Floats, bands: int, dtype: np.dtype[Any]) -> Floats:
    """What `Request.decode` gave, from the top row down and on the scale of `dtype`."""
    samples = rgba[::-1, :, ::3] if bands == 2 else rgba[::-1, :, :bands]
    if dtype.kind == "f":
        return samples
    numbers = np.empty(samples.shape, np.float32)
    for rows in row_blocks(*samples.shape[:2]):
        for band in range(samples.shape[2]):  # numpy is slow along so short an axis
            np.rint(samples[rows, :, band] * np.iinfo(dtype).max, out=numbers[rows, :, band])
    return numbers


def _block_shape(page: Any) -> tuple[int, int]:
    if page.is_tiled:
        return page.tilelength, page.tilewidth
    return page.rowsperstrip, page.imagewidth


def _block_bytes(page: Any) -> int:
    return int(math.prod(_block_shape(page)) * page.shaped[-1] * page.dtype.itemsize)


def _most_bytes(page: Any) -> int:
    """That a sound block takes, compressed or padded, whatever the file claims."""
    return 2 * _block_bytes(page) + 1024


def _stored(page: Any, numbers: range) -> list[bytes]:
    file, most, stored = page.parent.filehandle, _most_bytes(page), []
    for number in numbers:
        file.seek(page.dataoffsets[number])
        stored.append(file.read(min(page.databytecounts[number], most)))
    if page.fillorder != _REVERSED_BITS:
        return stored
    bits = (np.unpackbits(np.frombuffer(block, np.uint8)) for block in stored)
    return [np.packbits(each, bitorder="little").tobytes() for each in bits]


def _decompressed(
    page: Any, stored: list[bytes], layout: _Layout, path: Path, request: Request
) -> Array:
    """(rows, width, bands)"""
    row_bytes = layout.width * layout.bands * layout.dtype.itemsize
    is_exact = layout.dtype in _EXACT_IN_BLENDER and layout.bands <= _CHANNELS
    if page.compression in DEFLATE:  # libtiff stops short of the checksum
        data = _inflated(page, stored, layout.rows * row_bytes)
    elif is_exact or page.compression == LERC:  # which packs numbers, not bytes
        return _decoded(page, stored, layout, path, request)
    else:
        word = np.dtype("u1" if row_bytes % 2 else f"{page.parent.byteorder}u2")
        inks = math.gcd(count := row_bytes // word.itemsize, _CHANNELS)
        words = _Layout(layout.rows, count // inks, inks, word, NO_PREDICTOR)
        data = _decoded(page, stored, words, path, request).astype(word).view(np.uint8)
    samples = _unpredicted(data.reshape(layout.rows, -1), layout, page.parent.byteorder)
    return samples.reshape(layout[:3])


def _inflated(page: Any, stored: list[bytes], size: int) -> Array:
    data, most = np.empty(size, np.uint8), _most_bytes(page)
    for block, part in zip(stored, blocks(size, _block_bytes(page)), strict=True):
        inflater, length = zlib.decompressobj(), part.stop - part.start
        inflated = inflater.decompress(block, most)
        if len(inflated) < length or not inflater.eof:
            raise GridformError(f"the TIFF is damaged: a block does not hold {length:,} bytes")
        data[part] = np.frombuffer(inflated, np.uint8, length)
    return data


def _decoded(
    page: Any, stored: list[bytes], layout: _Layout, path: Path, request: Request
) -> Floats:
    """By Blender, from a temporary file that has the name of the real one, for its messages."""
    import tifffile

    extra_tags = [(_INK_SET, "H", 1, _NOT_CMYK, False)]
    if lerc := page.tags.valueof(_LERC_PARAMETERS):
        extra_tags.append((_LERC_PARAMETERS, "I", len(lerc), lerc, False))
    # tifffile writes these only where it could have made the blocks itself.
    labels = {
        "Compression": page.compression,
        "Predictor": layout.predictor,
        "SampleFormat": {"u": 1, "i": 2, "f": 3}[layout.dtype.kind],
        "SamplesPerPixel": layout.bands,
        # Blender misreads 64-bit ink, which only LERC needs.
        "PhotometricInterpretation": _INKS if layout.dtype.itemsize < 8 else _GREY,
    }
    with tempfile.TemporaryDirectory() as folder:
        tifffile.imwrite(
            strips := Path(folder, path.name),
            iter(stored),
            shape=layout[:2],
            dtype=f"i{layout.dtype.itemsize}",
            byteorder=page.parent.byteorder,
            compression="zlib",
            predictor=_DIFFERENCES,
            rowsperstrip=_block_shape(page)[0],
            extratags=extra_tags,
        )
        with tifffile.TiffFile(strips, mode="r+") as tiff:
            for name, value in labels.items():
                tiff.pages.first.tags[name].overwrite(value)
        return as_samples(request.decode(strips), layout.bands, layout.dtype)


def _unpredicted(data: Array, layout: _Layout, byte_order: Literal["<", ">"]) -> Array:
    """The samples in (rows, bytes). A predictor stores each less the one before it in its band."""
    rows, _, bands, dtype, predictor = layout
    if predictor == FLOAT_PREDICTOR:  # of bytes, with the highest of a whole row first
        by_rank = data.reshape(rows, -1, bands).cumsum(axis=1, dtype=np.uint8)
        ranks = by_rank.reshape(rows, dtype.itemsize, -1).swapaxes(0, 1)
        return np.stack([*ranks], axis=-1).view(dtype.newbyteorder(">"))
    if predictor == _DIFFERENCES:  # floats count as whole numbers
        steps = data.view(f"{byte_order}u{dtype.itemsize}").reshape(rows, -1, bands)
        return steps.cumsum(axis=1, dtype=f"u{dtype.itemsize}").view(dtype)
    return data.view(dtype.newbyteorder(byte_order))
