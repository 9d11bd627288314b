"""Terrain from an image that is already in the .blend: on disk, packed or painted."""

import bpy
import numpy as np
import pytest
import tifffile
from bl_ext.user_default.gridform import api
from support.elevations import hills, png, write_geotiff
from support.height_maps import HEIGHTS, heights_of, saved_by_blender
from support.scenes import positions


@pytest.mark.parametrize("add", [api.add_terrain, api.add_voxel_text])
@pytest.mark.parametrize("is_packed", [False, True])
def test_a_cut_off_image_of_the_blend_is_refused(tmp_path, add, is_packed):
    path = saved_by_blender(tmp_path / "a.jpg", "JPEG", hills(256, 256) / 1000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    image = bpy.data.images.load(str(path))
    if is_packed:
        image.pack()
        path.unlink()
    with pytest.raises(api.GridformError, match=r"a\.jpg: cut off"):
        add(image=image)


@pytest.mark.parametrize("state", ["on disk", "packed", "painted"])
def test_an_image_of_the_blend_is_read_as_data_and_left_alone(tmp_path, state):
    (path := tmp_path / "a.png").write_bytes(png(HEIGHTS * 70))
    image = bpy.data.images.load(str(path))
    if state == "packed":
        image.pack()
        path.unlink()
    elif state == "painted":
        image.pixels = image.pixels[:]
    bpy.ops.gridform.add_terrain(image=image.name, fit=False)
    np.testing.assert_allclose(heights_of(bpy.context.object), HEIGHTS * 70 / 65535, atol=3e-4)
    assert bpy.data.images[:] == [image]
    assert image.colorspace_settings.name == "sRGB"


@pytest.mark.parametrize("is_data", [False, True])
def test_transparency_does_not_lower_a_painted_image(tmp_path, is_data):
    (path := tmp_path / "a.png").write_bytes(png(np.dstack([HEIGHTS * 70, HEIGHTS * 30])))
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.is_data = is_data
    image.pixels = image.pixels[:]
    heights = heights_of(api.add_terrain(image=image, fit=False))
    np.testing.assert_allclose(heights, HEIGHTS * 70 / 65535, atol=3e-4)


@pytest.mark.parametrize("write", [write_geotiff, tifffile.imwrite])
@pytest.mark.parametrize("dtype", ["i2", "f4"])
def test_painting_a_tiff_of_heights_says_what_it_loses(tmp_path, write, dtype):
    write(path := tmp_path / "a.tif", HEIGHTS.astype(dtype))
    image = bpy.data.images.load(str(path))
    image.pixels = image.pixels[:]
    with pytest.warns(UserWarning, match="no place, units or no-data"):
        obj = api.add_terrain(image=image, fit=False, height_range=(HEIGHTS.min(), HEIGHTS.max()))
    np.testing.assert_allclose(heights_of(obj), HEIGHTS, atol=1)


def test_packed_paint_on_a_geotiff_of_bytes_keeps_its_warning(tmp_path):
    image = bpy.data.images.load(str(write_geotiff(tmp_path / "a.tif", np.uint8(HEIGHTS // 4))))
    image.pixels = image.pixels[:]
    image.pack()
    with pytest.warns(UserWarning, match="no place, units or no-data"):
        api.add_terrain(image=image)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "placed.png"])
def test_packing_paint_leaves_the_heights_as_they_are(tmp_path, name):
    path, samples = tmp_path / name, (HEIGHTS * 9).astype("u2")
    path.write_bytes(png(samples)) if name.endswith("png") else tifffile.imwrite(path, samples)
    (tmp_path / "placed.pgw").write_text("30\n0\n0\n-20\n500015\n4000135")
    image = bpy.data.images.load(str(path))
    image.pixels = image.pixels[:]
    image.pack()
    with pytest.warns(UserWarning, match="darkens packed paint"):
        heights = heights_of(api.add_terrain(image=image, fit=False))
    np.testing.assert_allclose(heights * (1 if "placed" in name else 65535), samples, atol=2)


@pytest.mark.parametrize("alpha", ["assocalpha", "unassalpha"])
def test_transparency_does_not_change_a_painted_tiff(tmp_path, alpha):
    bands = np.dstack([HEIGHTS * 30] * 3 + [HEIGHTS * 0 + 30000]).astype("u2")
    tifffile.imwrite(path := tmp_path / "a.tif", bands, photometric="rgb", extrasamples=[alpha])
    image = bpy.data.images.load(str(path))
    image.pixels = image.pixels[:]
    heights = heights_of(api.add_terrain(image=image, fit=False))
    np.testing.assert_allclose(heights, HEIGHTS * 30 / 65535, atol=3e-4)


def test_a_packed_tiff_keeps_its_world_file(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", HEIGHTS.astype("f4"))
    path.with_suffix(".tfw").write_text("30\n0\n0\n-20\n500015\n4000135")
    image = bpy.data.images.load(str(path))
    image.pack()
    assert np.ptp(positions(api.add_terrain(image=image, fit=False)), 0)[:2].tolist() == [180, 80]


@pytest.mark.parametrize("is_float", [False, True])
def test_painting_an_image_changes_its_terrain(is_float):
    image = bpy.data.images.new("Paint", 4, 4, float_buffer=is_float)
    obj = api.add_terrain(image=image, fit=False)
    bpy.context.view_layer.update()
    image.pixels[:4] = 0.2, 0.2, 0.2, 1
    api.rebuild(obj)
    assert positions(obj)[:, 2].tolist() == pytest.approx([0.2] + [0] * 15)
