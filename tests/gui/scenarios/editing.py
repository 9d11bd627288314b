"""Adding, changing, undoing and animating live objects."""

import contextlib
import time
from pathlib import Path
from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.ui.redo import is_outdated
from driver import active, inside, window
from support.samples import KINDS, required_settings
from support.scenes import positions, read_picture, set_up_camera


def paper_faces(columns, rows):
    """Graph paper has a strip on each side of every cell."""
    return (2 * columns + 1) * (2 * rows + 1)


def add_change_undo(user, folder):
    yield from user.open_tab()
    yield from user.search("Reference Grid")
    assert (active().gridform.kind, len(active().data.polygons)) == ("grid", paper_faces(10, 10))

    yield from user.fill_in("cells", "3")
    assert len(active().data.polygons) == paper_faces(3, 10)

    yield from user.point_at_viewport()
    yield from user.press("Z", ctrl=True)
    assert (active().gridform.grid.cells[0], len(active().data.polygons)) == (
        10,
        paper_faces(10, 10),
    )
    yield from user.press("Z", ctrl=True, shift=True)
    assert (active().gridform.grid.cells[0], len(active().data.polygons)) == (3, paper_faces(3, 10))
    yield from user.press("Z", ctrl=True)
    yield from user.press("Z", ctrl=True)
    assert not any(obj.type == "MESH" for obj in bpy.data.objects)


def redo_panel(user, folder):
    yield from user.search("Reference Grid")
    bpy.context.window_manager.operators[-1].properties.cells = 2, 2
    with inside("WINDOW"):
        bpy.ops.ed.undo_redo()
    yield from user.wait()
    assert [len(mesh.polygons) for mesh in bpy.data.meshes if mesh.users] == [paper_faces(2, 2)]
    assert not is_outdated(active())
    yield from user.open_tab()
    yield from user.fill_in("cells", "3")
    assert is_outdated(active())


def equation_in_the_redo_panel(user, folder):
    yield from user.search("Height Field")
    settings = bpy.context.window_manager.operators[-1].properties
    settings.formula, settings.make_implicit = "x^2 + y^2 + z^2 = 1", True
    with inside("WINDOW"):
        bpy.ops.ed.undo_redo()
    yield from user.wait()
    assert [obj.name for obj in bpy.data.objects if obj.type == "MESH"] == ["Implicit Surface"]
    np.testing.assert_allclose(np.linalg.norm(positions(active()), axis=1), 1, atol=0.001)
    yield from user.search("Height Field")
    assert active().name == "Height Field"


def typo_then_slider(user, folder):
    yield from user.open_tab()
    yield from user.search("Height Field")
    good = positions(active())
    yield from user.fill_in("formula", "sinn(x)")
    assert "sinn" in active().gridform.error
    assert np.array_equal(positions(active()), good)

    yield from user.fill_in("formula", "a x")
    yield from user.point_at_setting("a")
    yield from user.drag(40)
    slope, (x, _, z) = active().gridform.height_field.sliders.a, positions(active()).T
    assert slope > 1
    np.testing.assert_allclose(z, slope * x, atol=1e-5)


def play(user, folder):
    yield from user.search("Height Field")
    still = positions(active())
    yield from user.press("SPACE")
    yield from user.wait(lambda: window().scene.frame_current > 3)
    yield from user.press("SPACE")
    assert not np.allclose(positions(active()), still, atol=1e-3)
    assert not api.is_edited(active())


def undoing_into_edit_mode(user, folder):
    yield from user.search("Height Field")
    for key in ("RIGHT_ARROW", "TAB", "TAB"):
        yield from user.press(key)
    yield from user.press("Z", ctrl=True)
    assert active().mode == "EDIT"
    yield from user.press("TAB")
    assert not api.is_edited(active())

    for key in ("TAB", "A", "S"):
        yield from user.press(key)
    yield from user.press("TWO", unicode="2")
    for key in ("RET", "TAB"):
        yield from user.press(key)
    yield from user.press("Z", ctrl=True)
    for key in ("TAB", "RIGHT_ARROW"):
        yield from user.press(key)
    assert np.isclose(positions(active())[:, 0].max(), 2, atol=0.01)


def sculpt(user, folder):
    def pick_brush():
        with inside("WINDOW"), contextlib.suppress(RuntimeError):  # until the assets are listed
            own = {"asset_library_type": "LOCAL", "relative_asset_identifier": "Brush/Own"}
            return bpy.ops.brush.asset_activate(**own) == {"FINISHED"}

    bpy.data.brushes.new("Own", mode="SCULPT").asset_mark()  # Debian's 4.3 ships none
    yield from user.search("Height Field")
    yield from user.press("RIGHT_ARROW")
    before = positions(active())
    with inside("WINDOW"):
        bpy.ops.view3d.view_selected()
        bpy.ops.object.mode_set("EXEC_DEFAULT", True, mode="SCULPT")
    yield from user.wait(pick_brush)
    yield from user.drag(60)
    with inside("WINDOW"):
        bpy.ops.object.mode_set(mode="OBJECT")
    sculpted = positions(active())
    assert not np.array_equal(sculpted, before)
    for _ in range(3):
        yield from user.press("RIGHT_ARROW")
    assert np.array_equal(positions(active()), sculpted)


def render_animation(user, folder, is_linked=False):
    grid = api.add_grid()
    for curve in grid.driver_add("gridform.grid.size"):
        curve.driver.expression = "frame / 4"
    for curve in grid.driver_add("gridform.grid.cells"):
        curve.driver.expression = "20 * frame"
    if is_linked:
        library = str(folder / "library.blend")
        bpy.data.libraries.write(library, {grid})
        with bpy.data.libraries.load(library, link=True) as (_, wanted):
            wanted.objects = [grid.name]
        bpy.data.objects.remove(grid)
        window().scene.collection.objects.link(grid := wanted.objects[0])
    set_up_camera(width=3)
    scene = window().scene
    scene.frame_end, scene.render.filepath = 8, str(folder / "#")
    bpy.context.preferences.view.render_display_type = "NONE"  # keep the viewport drawing
    yield from user.point_at_viewport()
    yield from user.press("F12", ctrl=True)
    yield from user.wait(lambda: (folder / "8.png").exists())
    yield from user.wait(lambda: not bpy.app.is_job_running("RENDER"))

    covered = [read_picture(folder / f"{frame}.png")[..., 3].mean() for frame in range(1, 9)]
    np.testing.assert_allclose(3 * np.sqrt(covered), np.arange(1, 9) / 4, atol=0.03)
    assert np.isclose(positions(grid)[:, 0].max(), 1 / 8)  # back at frame 1


def render_linked_animation(user, folder):
    yield from render_animation(user, folder, is_linked=True)


def render_beside_a_slow_panel(user, folder):
    """While any panel draws, Blender refuses writes from the render's thread too."""

    def draw(_header, _context):
        time.sleep(0.05)  # which lets other threads run, as a panel that looks at a file does

    def redraw():
        for area in window().screen.areas:
            area.tag_redraw()
        return 0.001

    ripple = api.add_height_field(location=(0, 50, 0))  # numpy lets a draw start during its frames
    bpy.types.PROPERTIES_HT_header.append(draw)
    bpy.app.timers.register(redraw)
    yield from render_animation(user, folder)
    assert not api.is_edited(ripple)


def typing_in_a_text_block(user, folder):
    block = bpy.data.texts.new("Sign")
    block.write("I")
    sign = api.add_voxel_text(text_block=block)
    yield from user.wait()
    narrow = sign.dimensions.x
    block.write("II")
    yield from user.wait(lambda: sign.dimensions.x > 2 * narrow)


def a_render_names_what_stood_still(user, folder):
    api.add_height_field(name="Frozen", formula="sin(x + t)").data.vertices[0].co.z = 5
    scene = window().scene
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 2
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.frame_set(9)
    manager = bpy.types.WindowManager
    with mock.patch.object(manager, "popup_menu", autospec=True, wraps=manager.popup_menu) as popup:
        yield from user.point_at_viewport()
        yield from user.press("F12")
        yield from user.wait(lambda: popup.called)
    menu = mock.Mock()
    popup.call_args.args[1](menu, None)
    assert menu.layout.label.call_args.kwargs["text"].startswith("Frozen has the mesh of")


def reopening_with_an_unkeyed_change(user, folder):
    grid = api.add_grid(style="QUADS", cells=(2, 2))
    grid.keyframe_insert("gridform.grid.cells")
    yield from user.wait()
    grid.gridform.grid.cells = 5, 5
    yield from user.wait()
    name = grid.name
    assert len(grid.data.polygons) == 25
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    yield from user.wait(lambda: len(bpy.data.objects[name].data.polygons) == 4, seconds=5)


def a_formula_preset_from_the_add_menu(user, folder):
    name, preset = next(item for item in api.FORMULA_PRESETS.items() if item[1].sliders)
    yield from user.search(f"Formula Presets {name}")
    assert api.settings_of(active()).sliders == preset.sliders


def operator_presets(user, folder):
    with inside("WINDOW"):
        bpy.ops.gridform.add_height_field("INVOKE_DEFAULT", True, formula="a x", a=3)
        bpy.ops.wm.operator_preset_add(name="Ramp", operator="GRIDFORM_OT_add_height_field")
        bpy.ops.gridform.add_height_field("INVOKE_DEFAULT", True, formula="y", a=1)
        (path,) = Path(bpy.utils.user_resource("SCRIPTS")).rglob("Ramp.py")
        bpy.ops.script.execute_preset(filepath=str(path), menu_idname="WM_MT_operator_presets")
        bpy.ops.ed.undo_redo()
    yield from user.wait()
    assert positions(active())[:, 2].max() == 3


def every_panel_draws(user, folder):
    yield from user.open_tab()
    for kind in KINDS:
        with inside("WINDOW"):
            add = getattr(bpy.ops.gridform, f"add_{kind}")
            add("INVOKE_DEFAULT", True, **required_settings(kind, folder))
        yield from user.wait()
        yield from user.point_at_viewport()
        yield from user.press("F9")
        yield from user.press("ESC")
        assert active().gridform.kind == kind
