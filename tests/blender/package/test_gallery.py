"""Each example opens in a scene of its own, lit and framed, and leaves the user's scene alone."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.gallery.examples import EXAMPLES, picture
from bl_ext.user_default.gridform.generators import GENERATORS
from bpy_extras.object_utils import world_to_camera_view
from support.scenes import inventory


def facts(scene):
    placed = [(obj.name, obj.matrix_world.copy(), obj.hide_render) for obj in scene.objects]
    return placed, scene.camera, scene.world, scene.view_settings.view_transform


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_opens_lit_and_framed(name):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    home = bpy.context.scene
    before = facts(home)
    assert bpy.ops.gridform.open_example(example=name) == {"FINISHED"}

    scene, obj = bpy.context.scene, bpy.context.active_object
    assert not set(scene.objects) & set(home.objects)
    assert facts(home) == before
    assert len(obj.data.polygons)
    assert (obj.data.gridform.error, obj.data.gridform.warnings) == ("", "")
    assert [each.data.type for each in scene.objects if each.type == "LIGHT"] == ["SUN"]
    bpy.context.view_layer.update()
    points = [obj.matrix_world @ vertex.co for vertex in obj.data.vertices[:][::23]]
    seen = np.array([world_to_camera_view(scene, scene.camera, point)[:2] for point in points])
    assert 0 < seen.min() < seen.max() < 1
    assert np.ptp(seen, axis=0).max() > 0.5
    assert picture(name).is_file()
    for setting, value in vars(api.settings_of(obj)).items():
        if setting.endswith("path") and value:
            assert Path(value).is_relative_to(Path(api.__file__).parent)

    bpy.ops.gridform.leave_example()
    assert bpy.context.scene == home


def test_every_kind_has_an_example():
    assert {example.settings().kind for example in EXAMPLES.values()} == set(GENERATORS)


def test_the_island_is_saved_with_its_heights(tmp_path):
    bpy.ops.gridform.open_example(example="ISLAND")
    size = bpy.context.active_object.dimensions[:]
    assert size[0] == pytest.approx(0.1, rel=0.03)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "island.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "island.blend"))
    api.rebuild(island := bpy.data.objects["Island"])
    bpy.context.view_layer.update()
    assert island.dimensions[:] == pytest.approx(size, rel=1e-3)
    assert not bpy.ops.gridform.leave_example.poll()


def test_an_example_that_fails_leaves_nothing(monkeypatch):
    broken = EXAMPLES["ISLAND"]._replace(figure={"title": "x" * 1000})
    monkeypatch.setitem(EXAMPLES, "ISLAND", broken)
    home, before = bpy.context.scene, inventory()
    with pytest.raises(RuntimeError, match="characters"):
        bpy.ops.gridform.open_example(example="ISLAND")
    assert (bpy.context.scene, bpy.data.scenes[:], inventory()) == (home, [home], before)
