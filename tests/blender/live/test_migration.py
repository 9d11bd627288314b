"""saved/letters_1.blend was saved by release 0.8.0, with formulas whose names now mean more."""

from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.live.schema import FORMAT_VERSION
from support.scenes import positions

PATH = str(Path(__file__).with_name("saved") / "letters_1.blend")
ADDON = "bl_ext.user_default.gridform"
# The animated i is 1 at frame 1, and 3 at frame 21.
HEIGHTS = {
    "Untouched": lambda x, y, i: x + 2 * y + np.sin(x),
    "Keyed": lambda x, y, i: np.sin(i * x) + y,
    "Strip": lambda x, y, i: i * x * y,
    "Driven": lambda x, y, i: x + i * y,
    "Products": lambda x, y, i: x**3 * y + np.hypot(x, y) * np.e * (x + 2),
    "Left Side": lambda x, y, i: 1 + x / np.hypot(x, y),
    "Greek": lambda x, y, i: 2 * (x + y) + 2,
    "Helper": lambda x, y, i: 2 * (x + y),
    "Patch": lambda x, y, i: 2 * (x - 2) * y,
}


def open_file():
    bpy.ops.wm.open_mainfile(filepath=PATH, load_ui=False)


def append(link=False):
    with bpy.data.libraries.load(PATH, link=link) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        bpy.context.scene.collection.objects.link(obj)


def enable_later():
    addon_utils.disable(ADDON)
    try:
        open_file()
    finally:
        addon_utils.enable(ADDON)
    # Blender turns off a driver whose property is missing, until it is edited.
    driver = bpy.data.objects["Driven"].animation_data.drivers[0].driver
    driver.expression += ""


def assert_shapes(i):
    for name, height in HEIGHTS.items():
        obj = bpy.data.objects[name]
        x, y, z = positions(obj, evaluated=True).T
        np.testing.assert_allclose(z, height(x, y, i), atol=1e-5, err_msg=name)
        assert (obj.gridform.version, obj.data.gridform.error) == (FORMAT_VERSION, "")


@pytest.mark.parametrize("arrive", [open_file, append, lambda: append(link=True), enable_later])
def test_formulas_keep_their_shape_and_animation(arrive):
    arrive()
    for frame, i in (21, 3), (1, 1):
        bpy.context.scene.frame_set(frame)
        assert_shapes(i)
    for obj in bpy.data.objects:
        if not obj.library:
            api.rebuild(obj)
    assert_shapes(1)


def test_a_migrated_file_is_not_migrated_again(tmp_path):
    open_file()
    api.update(bpy.data.objects["Greek"], formula="d/dx(x^2 y)")
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "again.blend")))
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)
    assert api.settings_of(bpy.data.objects["Greek"]).formula == "d/dx(x^2 y)"
    assert api.settings_of(bpy.data.objects["Untouched"]).sliders == {"i": 1, "j": 1, "I": 1}
