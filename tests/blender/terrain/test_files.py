"""Every kind of elevation file, through `add_terrain`, with Blender decoding the images."""

import math
import struct

import bpy
import numpy as np
import pytest
import tifffile
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.elevations import load_elevation
from bl_ext.user_default.gridform.formats.elevation.request import Request
from support.elevations import (
    EXPECTED,
    WITHOUT_FACES,
    assert_matches,
    damaged,
    exr,
    hills,
    png,
    tile_colors,
)
from support.height_maps import HEIGHTS, heights_of, saved_by_blender
from support.paths import DATA, needs_data
from support.scenes import inventory, positions

REAL = [name for name in EXPECTED if not name.endswith(WITHOUT_FACES)]


@needs_data
@pytest.mark.filterwarnings("ignore:The image is colored")
@pytest.mark.parametrize("name", REAL)
def test_a_real_file_gives_the_expected_mesh(name):
    answer = EXPECTED[name]
    heights = load_elevation(DATA / name, Request())[1].without_usual_no_data().heights
    assert_matches(heights, name)

    east = north = up = 1.0
    if answer["units"] == "US survey foot":
        east = north = up = 1200 / 3937
    elif answer["units"] == "degrees":
        latitude = answer.get("centre_y", -41.5 if "nz_topo" in name else 48.25)
        east, north = 111_195 * math.cos(math.radians(latitude)), 111_195
    elif "warp_52" in name:
        east = north = 1 / math.cosh(answer["centre_y"] / 6_378_137)
    obj = api.add_terrain(filepath=DATA / name, fit=False)
    x, y, z = positions(obj).T.astype(float)
    bpy.data.meshes.remove(obj.data)  # validating the largest takes seconds
    dx, dy = np.diff(np.unique(x)).min(), np.diff(np.unique(y)).min()
    wanted = np.multiply(answer["cell_size"] or 1, (east, north))
    assert (dx, dy) == pytest.approx(wanted, rel=0.006)  # a sphere, against the ellipsoid
    rows = np.rint((answer["rows"] - 1) / 2 - y / dy).astype(int)
    columns = np.rint((answer["cols"] - 1) / 2 + x / dx).astype(int)
    np.testing.assert_allclose(z, heights[rows, columns] * up, rtol=1e-6)
    assert len(z) > 0.7 * np.isfinite(heights).sum()


@needs_data
@pytest.mark.parametrize("name", WITHOUT_FACES)
def test_a_real_file_with_no_face_says_so(name):
    with pytest.raises(api.GridformError, match=f"{name}: There is no face"):
        api.add_terrain(filepath=DATA / "elevation" / "asc" / name)


@pytest.mark.parametrize("alpha", [False, True])
@pytest.mark.parametrize(("bits", "samples"), [(16, HEIGHTS * 70 + 1), (8, HEIGHTS // 4)])
def test_a_png_keeps_every_bit_and_leaves_no_image(tmp_path, bits, samples, alpha):
    (path := tmp_path / "a.png").write_bytes(
        png(np.dstack([samples, samples // 2]) if alpha else samples, bits)
    )
    assert bpy.ops.gridform.add_terrain(filepath=str(path), fit=False) == {"FINISHED"}
    np.testing.assert_allclose(heights_of(bpy.context.object) * (2**bits - 1), samples, atol=0.01)
    assert not bpy.data.images


@pytest.mark.parametrize(
    ("name", "file_format", "values", "tolerance"),
    [
        ("a.exr", "OPEN_EXR", HEIGHTS - 300, 0),
        ("a.tif", "TIFF", HEIGHTS // 4 / 255, 1e-6),
        ("a.tga", "TARGA", HEIGHTS // 4 / 255, 1e-6),
        ("a.jpg", "JPEG", HEIGHTS / 1000, 0.08),
    ],
)
def test_other_images(tmp_path, name, file_format, values, tolerance):
    obj = api.add_terrain(
        filepath=saved_by_blender(tmp_path / name, file_format, values), fit=False
    )
    np.testing.assert_allclose(heights_of(obj), values, atol=tolerance)


@pytest.mark.parametrize("source", ["file", "image", "packed image", "painted image"])
def test_a_png_with_a_world_file_has_true_proportions(tmp_path, source):
    (path := tmp_path / "a.png").write_bytes(png(HEIGHTS // 1))
    path.with_suffix(".pgw").write_text("30\n0\n0\n-20\n500015\n4000135")
    image = None if source == "file" else bpy.data.images.load(str(path))
    if source == "packed image":
        image.pack()
    elif source == "painted image":
        image.pixels = image.pixels[:]
    obj = api.add_terrain(filepath=path, image=image, fit=False)
    np.testing.assert_array_equal(heights_of(obj), HEIGHTS // 1)
    assert np.ptp(positions(obj), 0)[:2].tolist() == [180, 80]
    path.with_suffix(".pgw").write_text("5\n0\n0\n-5\n500015\n4000135")
    api.update(obj, exaggeration=2)
    assert np.ptp(positions(obj), 0)[:2].tolist() == [30, 20]


@pytest.mark.parametrize("name", ["a_1024.png", "a_u2_v3.png", "a_1024.tif"])
def test_an_image_that_blender_takes_for_a_udim_tile(tmp_path, name):
    path, samples = tmp_path / name, (HEIGHTS * 70).astype("u2")
    path.write_bytes(png(samples)) if name.endswith("png") else tifffile.imwrite(path, samples)
    bpy.ops.image.open(filepath=str(path), directory=str(tmp_path), files=[{"name": name}])
    (image,) = bpy.data.images
    assert image.source == "TILED"
    heights = heights_of(api.add_terrain(image=image, fit=False))
    np.testing.assert_allclose(heights * 65535, samples, atol=0.01)


def test_a_jpeg_may_have_padding_between_its_segments(tmp_path):
    path = saved_by_blender(tmp_path / "a.jpg", "JPEG", HEIGHTS / 1000)
    path.write_bytes(path.read_bytes().replace(b"\xff\xdb", b"\xff\xff\xff\xdb", 1))
    heights = heights_of(api.add_terrain(filepath=path, fit=False))
    np.testing.assert_allclose(heights, HEIGHTS / 1000, atol=0.08)


@pytest.mark.parametrize(("order", "mark"), [("<", b"II*\0"), (">", b"MM\0*")])
def test_a_photograph_that_asks_to_be_turned_says_so(tmp_path, order, mark):
    path = saved_by_blender(tmp_path / "a.jpg", "JPEG", HEIGHTS / 1000)
    exif = b"Exif\0\0" + mark + struct.pack(f"{order}IHHHIH6x", 8, 1, 274, 3, 1, 6)
    start = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif
    path.write_bytes(start + path.read_bytes()[2:])
    with pytest.warns(UserWarning, match="turned or mirrored"):
        obj = api.add_terrain(filepath=path, fit=False)
    np.testing.assert_allclose(heights_of(obj), HEIGHTS / 1000, atol=0.08)


@pytest.mark.parametrize("encoding", ["TERRAIN_RGB", "TERRARIUM"])
def test_an_encoded_tile_gives_metres_unless_told_otherwise(tmp_path, encoding):
    colors = tile_colors(HEIGHTS, encoding)
    (path := tmp_path / "tile.png").write_bytes(png(colors, 8))
    obj = api.add_terrain(filepath=path, fit=False)
    np.testing.assert_allclose(heights_of(obj), HEIGHTS, atol=1e-3)
    obj.gridform.terrain.encoding = "GRAY"
    np.testing.assert_allclose(heights_of(obj), colors[..., 0] / 255, atol=1e-6)


@pytest.mark.parametrize("channel", ["Y", "R", "V", "Z", "height", "A", "red", "depth.Z"])
@pytest.mark.parametrize("is_packed", [False, True])
def test_an_exr_of_one_channel_gives_its_heights_or_names_the_cause(tmp_path, channel, is_packed):
    (path := tmp_path / "a.exr").write_bytes(exr(HEIGHTS, channel))
    source = {"filepath": path}
    if is_packed:
        source = {"image": bpy.data.images.load(str(path))}
        source["image"].pack()
        path.unlink()
    if channel in "YRV" or (channel in ("Z", "height") and bpy.app.version >= (5, 2)):
        np.testing.assert_array_equal(heights_of(api.add_terrain(**source, fit=False)), HEIGHTS)
    else:
        with pytest.raises(api.GridformError, match=rf"has layers|\({channel}\). Name one R or Y"):
            api.add_terrain(**source)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "TIFF", "OPEN_EXR"])
def test_a_damaged_image_gives_a_mesh_or_a_message(tmp_path, file_format):
    whole = saved_by_blender(tmp_path / "whole", file_format, hills(16, 16) / 1000)
    points = positions(api.add_terrain(filepath=whole))
    for number, copy in enumerate(damaged(whole.read_bytes(), 25)):
        (path := tmp_path / f"{number}.img").write_bytes(copy)
        before = inventory()
        try:
            obj = api.add_terrain(filepath=path)
        except api.GridformError:
            assert inventory() == before
        else:
            is_cut_off = number % 2 == 0  # which is harmless only after the last pixel
            assert not is_cut_off or np.array_equal(positions(obj), points)
            assert np.isfinite(positions(obj)).all()
