"""An image past the limit is refused before Blender decodes it."""

import struct

import bpy
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.formats.image_headers import declared_size

REFUSAL = "30,000 × 30,000 pixels, over the limit of 300 million"


def saved(path, form, *, alpha=False, quality=90):
    image = bpy.data.images.new("Small", 301, 7, alpha=alpha)
    image.generated_color, image.file_format = (1, 0, 0, 0.7 if alpha else 1), form
    image.save(filepath=str(path), quality=quality)
    return path.read_bytes()


@pytest.mark.parametrize("form", ["PNG", "JPEG", "TIFF", "WEBP", "BMP", "OPEN_EXR", "HDR"])
@pytest.mark.parametrize(("alpha", "quality"), [(False, 90), (True, 90), (False, 100)])
def test_the_header_gives_the_size(tmp_path, form, alpha, quality):
    assert declared_size(saved(tmp_path / "a", form, alpha=alpha, quality=quality)) == (301, 7)


@pytest.mark.parametrize("source", ["file", "image", "packed"])
def test_a_huge_file_is_refused_from_its_header(tmp_path, source):
    png = saved(path := tmp_path / "huge.png", "PNG")
    path.write_bytes(png[:16] + struct.pack(">II", 30000, 30000) + png[24:])  # it cannot be decoded
    settings = {"image_path": path}
    if source != "file":
        settings = {"image": bpy.data.images.load(str(path))}
    if source == "packed":
        settings["image"].pack()
    with pytest.raises(api.GridformError, match=f"huge.png has {REFUSAL}"):
        api.add_voxel_text(**settings)


def test_a_huge_generated_image_is_refused_before_it_has_pixels():
    image = bpy.data.images.new("Huge", 1, 1)
    image.generated_width = image.generated_height = 30000
    with pytest.raises(api.GridformError, match=REFUSAL):
        api.add_voxel_text(image=image)
    assert not image.has_data
