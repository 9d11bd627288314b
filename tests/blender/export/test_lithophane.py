import math
import struct

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import read_stl
from support.three_mf import closed_solid


def photo(path, rgb):
    """From (rows, columns, 3) sRGB values, the top row first."""
    rgb = np.array(rgb, float)[::-1].repeat(32, axis=0).repeat(32, axis=1)
    image = bpy.data.images.new("Photo", *rgb.shape[1::-1])
    image.pixels = np.dstack([rgb, np.ones(rgb.shape[:2])]).ravel()
    image.filepath_raw, image.file_format = str(path), "JPEG" if path.suffix == ".jpg" else "PNG"
    image.save()
    return path


def thickness(obj, x, y):
    """In millimetres, of one that lies flat."""
    bpy.context.view_layer.update()
    return obj.ray_cast((x / 1000, y / 1000, 1), (0, 0, -1))[1].z * 1000


def test_the_light_that_gets_through_follows_the_luminance(tmp_path):
    colors = [(1, 1, 1), (0, 0, 0), (1, 0, 0), (0, 1, 0), (0.6, 0.6, 0.6)]
    plate = api.add_lithophane(image_path=photo(tmp_path / "a.png", [colors]))
    assert np.array(plate.dimensions) * 1000 == pytest.approx((100, 94 / 5 + 6, 3))
    found = np.array([thickness(plate, 18.8 * n, 0) for n in range(-2, 3)])
    assert [*found[:2], thickness(plate, 48.5, 0)] == pytest.approx([0.8, 3, 3], abs=1e-3)
    light = 0.5 ** (found / 0.6)
    assert (light[2:] - light[1]) / np.ptp(light) == pytest.approx([0.2126, 0.7152, 0.3185], 1e-2)


# Where the first pixel of the file belongs, from the EXIF standard.
@pytest.mark.parametrize(
    ("orientation", "corner"), list(enumerate([(-1, 1), (1, 1), (1, -1), (-1, -1)] * 2, 1))
)
def test_a_photo_is_upright_as_the_camera_held_it(tmp_path, orientation, corner):
    grays = np.dstack([[[0, 1, 1, 1], [1, 1, 1, 1]]] * 3)
    data = photo(path := tmp_path / "a.jpg", grays).read_bytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 274, 3, 1, orientation, 0, 0)
    path.write_bytes(data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:])
    plate = api.add_lithophane(image_path=path, frame_mm=0, pixel_size=2)
    size = np.array(plate.dimensions.xy) * 1000
    assert size == pytest.approx((100, 200 if orientation > 4 else 50))
    assert thickness(plate, *0.45 * size * corner) > 2.8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("frame", [0, 2])
@pytest.mark.parametrize(
    ("settings", "length"),
    [
        ({}, 60),
        ({"standing": True}, 60),
        ({"form": "CURVED", "angle": 60}, 20 * math.pi),
        ({"form": "CYLINDER"}, 60 * math.pi),
    ],
)
def test_every_form_is_one_solid_that_keeps_its_thickness_at_any_width(
    tmp_path, settings, length, frame
):
    black = photo(tmp_path / "a.png", np.zeros((1, 2, 3)))
    plate = api.add_lithophane(image_path=black, frame_mm=frame, pixel_size=2, **settings)
    api.export_for_print(plate, tmp_path / "a.stl", width_mm=60)
    solid = closed_solid(read_stl(tmp_path / "a.stl")[1])
    assert solid.genus() == (settings.get("form") == "CYLINDER")
    middle = length * {"CURVED": 58.5 / 60, "CYLINDER": 28.5 / 30}.get(settings.get("form"), 1)
    assert solid.volume() == pytest.approx(3 * middle * (length / 2 + frame), rel=5e-3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_thickness": 4}, "for black must be more"),
        ({"frame_mm": 50}, "no room for the picture"),
        ({"form": "CYLINDER", "print_width": 5}, "too thick to bend"),
        ({"pixel_size": 0.01, "print_width": 1000}, "larger pixel size"),
        ({"image_path": "absent.jpg"}, "File not found"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(api.GridformError, match=message):
        api.add_lithophane(**settings)
