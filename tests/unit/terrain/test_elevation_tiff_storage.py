"""How a TIFF stores its samples: codecs, predictors and blocks."""

import zlib

import numpy as np
import pytest
import tifffile
from gridform.core.errors import GridformError
from gridform.formats.elevation.reading import read_elevation
from PIL import Image
from rasterio.transform import Affine
from support.elevations import hills, write_geotiff
from support.rasters import write_raster
from support.tiffs import relabelled

HEIGHTS, PLACE = hills(), ("EPSG:32633", Affine(30, 0, 500_000, 0, -30, 4_000_000))


@pytest.mark.parametrize("compress", ["lzw", "deflate", "zstd", "lerc", "packbits"])
def test_every_usual_codec(tmp_path, compress):
    path = write_raster(tmp_path / "a.tif", HEIGHTS.astype("f4"), *PLACE, compress=compress)
    np.testing.assert_array_equal(read_elevation(path).heights, HEIGHTS)


def test_twelve_bits_and_missing_blocks(tmp_path):
    samples = np.where(np.indices((32, 32))[0] < 16, 4095, hills(32, 32)).astype("u2")
    layout = {"nbits": 12, "sparse_ok": True, "blockysize": 16, "nodata": 4095}
    heights = read_elevation(write_raster(tmp_path / "a.tif", samples, *PLACE, **layout)).heights
    np.testing.assert_array_equal(heights, np.where(samples == 4095, np.nan, samples))


@pytest.mark.parametrize(
    ("dtype", "tags"),
    [
        ("u1", {"Compression": 7, "PhotometricInterpretation": 0}),
        ("i8", {"Compression": 34887}),
        ("u2", {"Compression": 34712}),
        ("u2", {"RowsPerStrip": 2, "Compression": 8}),
    ],
)
def test_samples_that_are_not_what_the_tags_say_are_refused(tmp_path, dtype, tags):
    path = write_geotiff(tmp_path / "a.tif", (HEIGHTS // 4).astype(dtype))
    with pytest.raises(GridformError, match="damaged"):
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
    with pytest.raises(GridformError, match="damaged"):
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
