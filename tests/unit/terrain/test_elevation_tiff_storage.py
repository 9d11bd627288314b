"""How a TIFF stores its samples: codecs, predictors and blocks."""

import zlib

import numpy as np
import pytest
import tifffile
from gridform.core.errors import GridformError
from gridform.formats.elevation.reading import read_elevation
from PIL import Image
from support.elevations import hills, write_geotiff
from support.tiffs import relabelled

HEIGHTS = hills()


@pytest.mark.parametrize(
    ("dtype", "tags", "message"),
    [
        ("u2", {"BitsPerSample": 12}, "12-bit samples are not read"),
        ("u1", {"Compression": 7, "PhotometricInterpretation": 0}, "zero white, need Deflate"),
        ("i8", {"Compression": 34887}, "64-bit .* need Deflate"),
        ("u2", {"Compression": 34712}, "compressed as JPEG2000 need Deflate"),
        ("u2", {"StripOffsets": 0}, "where all of its blocks are"),
        ("u2", {"RowsPerStrip": 2, "Compression": 8}, "where all of its blocks are"),
        ("i1", {"Compression": 34887}, "signed bytes .* need Deflate"),
        ("u1", {"Compression": 7, "PhotometricInterpretation": 3}, "color table.* need Deflate"),
    ],
)
def test_samples_that_would_be_misread_are_refused(tmp_path, dtype, tags, message):
    path = write_geotiff(tmp_path / "a.tif", (HEIGHTS // 4).astype(dtype))
    with pytest.raises(GridformError, match=message):
        read_elevation(relabelled(path, **tags))


@pytest.mark.parametrize(
    ("tags", "message"),
    [({"Predictor": 34894}, "predictor, FLOATINGPOINTX2,"), ({"Compression": 32773}, "PackBits")],
)
def test_a_doubtful_predictor_is_refused(tmp_path, tags, message):
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS.astype("i4"), compression="zlib", predictor=2)
    with pytest.raises(GridformError, match=message):
        read_elevation(relabelled(path, **tags))


def test_a_predictor_means_nothing_without_compression(tmp_path):
    samples = HEIGHTS.astype("i2")
    layout = {"shape": samples.shape, "dtype": "i2", "compression": "zlib", "predictor": 2}
    path = write_geotiff(tmp_path / "a.tif", iter([samples.tobytes()]), **layout)
    np.testing.assert_array_equal(read_elevation(relabelled(path, Compression=1)).heights, HEIGHTS)


def test_white_is_high_if_no_tag_says_which_way(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", (HEIGHTS // 4).astype("u1"), byteorder="<")
    path.write_bytes(path.read_bytes().replace(b"\6\1\3\0\1\0", b"\7\1\3\0\1\0"))  # 262 to 263
    with tifffile.TiffFile(path) as tiff:
        assert "PhotometricInterpretation" not in tiff.pages.first.tags
    np.testing.assert_allclose(read_elevation(path).heights * 255, HEIGHTS // 4, rtol=1e-6)


@pytest.mark.parametrize("rows", [1, 100_000])
def test_a_deflated_block_of_the_wrong_size_is_refused(tmp_path, rows):
    strips = (zlib.compress(bytes(28 * count)) for count in (rows, 2, 2))
    layout = {"shape": (5, 7), "dtype": "i4", "compression": "zlib", "rowsperstrip": 2}
    path = write_geotiff(tmp_path / "a.tif", strips, **layout, predictor=2)
    with pytest.raises(GridformError, match="a block does not hold 56 bytes"):
        read_elevation(relabelled(path, Predictor=3, SampleFormat=3))


def test_deflate_with_the_predictor_for_floats_is_read_or_refused(tmp_path):
    heights, path = hills(64, 64).astype("f4"), tmp_path / "a.tif"
    Image.fromarray(heights).save(path, compression="tiff_adobe_deflate", tiffinfo={317: 3})
    with tifffile.TiffFile(path) as tiff:
        assert tiff.pages.first.predictor == 3
        end = tiff.pages.first.dataoffsets[0] + tiff.pages.first.databytecounts[0]
    np.testing.assert_array_equal(read_elevation(path).heights, heights)
    data = bytearray(path.read_bytes())
    data[end - 1] ^= 1
    path.write_bytes(data)
    with pytest.raises(GridformError, match="damaged"):
        read_elevation(path)
