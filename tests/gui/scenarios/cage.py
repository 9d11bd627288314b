"""Reshaping Bezier patches through their control cage."""

import addon_utils
import bpy
import numpy as np
from driver import active, viewport


def reshaping_through_the_cage(user, folder):
    yield from user.search("Bezier Patches")
    name, top = active().name, active().dimensions.z
    yield from user.search("Edit Cage")
    assert viewport().spaces.active.shading.show_xray
    yield from user.point_at_viewport()
    for key in ("A", "S", "Z"):
        yield from user.press(key)
    yield from user.press("TWO", unicode="2")
    yield from user.press("RET")
    assert np.isclose(bpy.data.objects[name].dimensions.z, 2 * top)
    yield from user.press("Z", ctrl=True)
    assert np.isclose(bpy.data.objects[name].dimensions.z, top)
    yield from user.search("Back to Surface")
    assert active().name == name
    yield from user.wait(lambda: not viewport().spaces.active.shading.show_xray, seconds=5)


def exact_normals_are_back_when_a_drag_ends(user, folder):
    yield from user.search("Bezier Patches")
    name = active().name
    yield from user.search("Edit Cage")
    yield from user.point_at_viewport()
    yield from user.press("A")
    for ending in ("RET", "ESC"):
        yield from user.press("G")
        for _ in range(3):
            yield from user.move(user.x + 20, user.y)
        yield from user.wait()
        assert bpy.data.objects[name].data.has_custom_normals == (bpy.app.version >= (4, 5))
        yield from user.press(ending)
        yield from user.wait(lambda: bpy.data.objects[name].data.has_custom_normals, seconds=5)
    assert not bpy.data.objects[name].gridform.error


def undoing_more_control_points(user, folder):
    yield from user.search("Bezier Patches")
    name, count = active().name, len(active().data.vertices)
    yield from user.search("Edit Cage")
    yield from user.point_at_viewport()
    yield from user.press("A")
    yield from user.search("Split Patch")
    assert len(bpy.data.objects[name].data.vertices) > 3 * count
    for _ in range(4):
        yield from user.press("Z", ctrl=True)
        yield from user.wait()
        assert not bpy.data.objects[name].gridform.error
    assert len(bpy.data.objects[name].data.vertices) == count


def leaving_the_cage_without_the_button(user, folder):
    yield from user.search("Bezier Patches")
    name = active().name
    yield from user.search("Edit Cage")
    assert viewport().spaces.active.shading.show_xray
    yield from user.point_at_viewport()
    yield from user.press("TAB")
    bpy.context.view_layer.objects.active = bpy.data.objects[name]
    yield from user.wait(lambda: not viewport().spaces.active.shading.show_xray, seconds=5)


def disabling_the_add_on_while_in_the_cage(user, folder):
    yield from user.search("Bezier Patches")
    yield from user.search("Edit Cage")
    assert viewport().spaces.active.shading.show_xray
    addon_utils.disable("bl_ext.user_default.gridform")
    is_left_on = viewport().spaces.active.shading.show_xray
    addon_utils.enable("bl_ext.user_default.gridform", default_set=True)
    assert not is_left_on


def editing_the_cage_in_local_view(user, folder):
    yield from user.search("Bezier Patches")
    yield from user.point_at_viewport()
    yield from user.press("NUMPAD_SLASH")
    yield from user.search("Edit Cage")
    view = viewport().spaces.active
    assert view.local_view
    assert active().mode == "EDIT"
    assert active().visible_get(viewport=view)
