"""GeoTIFFs with LZW and predictors, written from TIFF 6.0 and Adobe's Technical Note 3."""

import numpy as np
import tifffile

from .elevations import write_geotiff

CLEAR, END = 256, 257


def lzw(data):
    """Every byte is a code of its own, and the table is cleared before codes need ten bits."""
    literals = np.frombuffer(data, np.uint8).astype(int)
    codes = np.append(np.insert(literals, np.arange(0, len(data), 250), CLEAR), END)
    return np.packbits(
        np.unpackbits(codes.astype(">u2").view("u1")).reshape(-1, 16)[:, 7:]
    ).tobytes()


def predicted(block, predictor, byteorder):
    """The bytes of a (rows, width, bands) block."""
    rows, _, bands = block.shape
    if predictor == 3:
        octets = block.astype(block.dtype.newbyteorder(">"), "C").view("u1")
        block = octets.reshape(rows, -1, block.itemsize).swapaxes(1, 2).reshape(rows, -1, bands)
    if predictor > 1:
        block = block.copy().view(f"u{block.itemsize}")
        block[:, 1:] -= block[:, :-1].copy()
    return block.astype(block.dtype.newbyteorder(byteorder)).tobytes()


def write_lzw(
    path, samples, *, predictor=1, planar=False, tile=None, byteorder="<", cut_short=None, **options
):
    """Of (rows, columns, bands). The block numbered `cut_short` ends after half of its samples."""
    rows, columns, bands = samples.shape
    height, width = tile or (8, columns)
    padded = np.pad(samples, ((0, -rows % height * bool(tile)), (0, -columns % width), (0, 0)))
    blocks = [
        predicted(plane[top : top + height, left : left + width], predictor, byteorder)
        for plane in (np.dsplit(padded, bands) if planar else [padded])
        for top in range(0, rows, height)
        for left in range(0, columns, width)
    ]
    if cut_short is not None:
        blocks[cut_short] = blocks[cut_short][: len(blocks[cut_short]) // 2]
    if bands > 1:
        options["planarconfig"] = "separate" if planar else "contig"
    write_geotiff(
        path,
        map(lzw, blocks),
        shape=(bands, rows, columns) if planar else samples.shape[: 2 + (bands > 1)],
        dtype=samples.dtype if samples.dtype.kind == "u" else f"i{samples.itemsize}",
        byteorder=byteorder,
        compression="zlib",  # tifffile has no LZW of its own, nor a predictor for floats
        predictor=2,
        tile=tile,
        rowsperstrip=height,
        **{"photometric": "minisblack"} | options,
    )
    floats = (
        {"SampleFormat": [tifffile.SAMPLEFORMAT.IEEEFP] * bands}
        if samples.dtype.kind == "f"
        else {}
    )
    return relabelled(path, Compression=tifffile.COMPRESSION.LZW, Predictor=predictor, **floats)


def relabelled(path, **tags):
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name, value in tags.items():
            tiff.pages.first.tags[name].overwrite(value)
    return path
