"""Compressed TIFFs, from files and packed in the .blend."""

import bpy
import numpy as np
import pytest
import tifffile
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.elevations import load_elevation
from bl_ext.user_default.gridform.formats.elevation.request import Request
from support.elevations import hills, tile_colors, write_geotiff
from support.height_maps import HEIGHTS, heights_of
from support.tiffs import relabelled, write_lzw


def with_packbits(path, samples, write=write_geotiff, **tags):
    """Each row is a strip of one literal run. A row of None is a run that ends too soon."""
    runs = (b"\0\0" if r is None else bytes([r.nbytes - 1]) + r.tobytes() for r in samples)
    layout = {"shape": (len(samples), len(samples[0])), "dtype": samples[0].dtype}
    write(path, runs, **layout, compression="zlib", rowsperstrip=1)
    return relabelled(path, Compression=tifffile.COMPRESSION.PACKBITS, **tags)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "f4", "f8"])
def test_a_geotiff_in_packbits(tmp_path, dtype):
    heights = (HEIGHTS // 8 - (50 if dtype[0] != "u" else 0)).astype(dtype)
    path = with_packbits(tmp_path / "a.tif", heights)
    np.testing.assert_array_equal(heights_of(api.add_terrain(filepath=path, fit=False)), heights)

    image = bpy.data.images.load(str(path))
    image.pack()
    path.unlink()
    np.testing.assert_array_equal(heights_of(api.add_terrain(image=image, fit=False)), heights)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_zero_as_white_turns_brightness_over_but_not_heights(tmp_path, dtype):
    samples, white = (HEIGHTS // 4).astype(dtype), np.iinfo(dtype).max
    for write, wanted in (write_geotiff, samples), (tifffile.imwrite, 1 - samples / white):
        path = tmp_path / f"{write.__name__}.tif"
        with_packbits(path, samples, write, PhotometricInterpretation=0)
        heights = heights_of(api.add_terrain(filepath=path, fit=False))
        np.testing.assert_allclose(heights, wanted, atol=1e-6)


@pytest.mark.parametrize("dtype", ["u2", "f4"])
@pytest.mark.parametrize("write", [write_geotiff, tifffile.imwrite])
def test_a_tiff_that_is_damaged_in_the_middle_is_refused(tmp_path, dtype, write):
    rows = list(HEIGHTS.astype(dtype))
    rows[2] = None
    with pytest.raises(api.GridformError, match="damaged"):
        api.add_terrain(filepath=with_packbits(tmp_path / "a.tif", rows, write))
    write(
        path := tmp_path / "b.tif", hills(64, 64).astype(dtype), compression="zlib", rowsperstrip=8
    )
    data = path.read_bytes()
    path.write_bytes(data[:-2000] + bytes(20) + data[-1980:])
    with pytest.raises(api.GridformError, match="damaged"):
        api.add_terrain(filepath=path)


@pytest.mark.parametrize("options", [{}, {"bigtiff": True, "byteorder": ">"}])
def test_compressed_tiles_of_doubles(tmp_path, options):
    heights, padded = hills(40, 21), np.zeros((32, 48), f"{options.get('byteorder', '<')}f8")
    padded[:21, :40] = heights
    tiles = (tile for band in np.vsplit(padded, 2) for tile in np.hsplit(band, 3))
    packed = (b"".join(b"\x7f" + row.tobytes() for row in tile) for tile in tiles)
    layout = {"shape": heights.shape, "dtype": "f8", "tile": (16, 16), "compression": "zlib"}
    path = write_geotiff(tmp_path / "a.tif", packed, **layout, **options)
    relabelled(path, Compression=tifffile.COMPRESSION.PACKBITS)
    before, obj = path.read_bytes(), api.add_terrain(filepath=path, fit=False)
    np.testing.assert_array_equal(heights_of(obj, heights.shape), heights)
    assert path.read_bytes() == before


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("tile", [None, (16, 32)])
@pytest.mark.parametrize(("bands", "planar"), [(1, False), (2, False), (3, True), (5, False)])
@pytest.mark.parametrize(
    ("dtype", "predictor"),
    [("i1", 1), ("i2", 2), ("i4", 2), ("i8", 2), ("f4", 1), ("f4", 3), ("f8", 2), ("f8", 3)],
)
def test_lzw_is_read_whole_or_refused(tmp_path, dtype, predictor, bands, planar, tile, order):
    heights = (hills(41, 21) / 8 - 50).astype(dtype)
    samples = np.dstack([heights - band for band in range(bands)])
    layout = {"predictor": predictor, "planar": planar, "tile": tile, "byteorder": order}
    path = write_lzw(tmp_path / "a.tif", samples, **layout)
    np.testing.assert_array_equal(load_elevation(path, Request())[1].heights, heights)
    with pytest.raises(api.GridformError, match=r"b\.tif.*damaged"):
        load_elevation(write_lzw(tmp_path / "b.tif", samples, cut_short=1, **layout), Request())


@pytest.mark.parametrize(("dtype", "tile"), [("f4", None), ("f8", (128, 256))])
def test_a_tiff_of_several_batches_has_every_block_in_place(tmp_path, dtype, tile):
    heights = np.arange(801 * 701, dtype=dtype).reshape(801, 701)
    path = write_lzw(tmp_path / "a.tif", heights[..., None], tile=tile)
    np.testing.assert_array_equal(load_elevation(path, Request())[1].heights, heights)
    assert not bpy.data.images


def test_large_whole_numbers_keep_their_no_data_apart(tmp_path):
    samples = np.full((5, 7, 1), 2**24, "i4")
    samples[2, 3] += 1  # which float32 cannot tell from the others
    path = write_lzw(tmp_path / "a.tif", samples, tags={42113: str(2**24 + 1)})
    assert np.argwhere(np.isnan(load_elevation(path, Request())[1].heights)).tolist() == [[2, 3]]


@pytest.mark.parametrize("alpha", [[], [255]])
def test_a_compressed_tile_of_colors_is_decoded_or_refused(tmp_path, alpha):
    heights = hills(41, 21)
    colors = np.dstack([tile_colors(heights, "TERRARIUM"), np.full((21, 41, len(alpha)), alpha)])
    path = write_lzw(tmp_path / "a.tif", colors.astype("u1"), predictor=2, photometric="rgb")
    np.testing.assert_allclose(load_elevation(path, Request())[1].heights, heights, atol=1 / 256)
    path = write_lzw(tmp_path / "b.tif", colors.astype("u1"), photometric="rgb", cut_short=1)
    with pytest.raises(api.GridformError, match="damaged"):
        load_elevation(path, Request())
