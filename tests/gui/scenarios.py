"""Runs in Blender's interface: the scenario named on the command line, with a scratch folder."""

import contextlib
import sys
from pathlib import Path
from unittest import mock

import addon_utils
import bpy
import numpy as np

sys.path += [str(folder) for folder in Path(__file__).parents[:2]]

from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.ui.export import printing
from bl_ext.user_default.gridform.ui.redo import is_outdated
from bl_ext.user_default.gridform.ui.viewing import is_out_of_sight
from driver import active, file_browser, inside, run, viewport, window
from support.figures import assert_in_box, part, texts
from support.samples import KINDS, required_settings, write_hill
from support.scenes import positions, read_picture, set_up_camera


def paper_faces(columns, rows):
    """Graph paper has a strip on each side of every cell."""
    return (2 * columns + 1) * (2 * rows + 1)


def stl_width(path):
    triangles = np.fromfile(path, "3f4, (3, 3)f4, u2", offset=84)["f1"]
    return np.ptp(triangles[..., 0])


def name_plate(user, folder):
    yield from user.open_tab()
    yield from user.search("Voxel Text")
    assert active().dimensions.x > 5
    with inside("UI"):
        active().gridform.voxel_text.plate = "RAISED"
    view = viewport().spaces.active.region_3d
    yield from user.wait(lambda: view.view_distance < 1, seconds=10)
    assert np.allclose(active().dimensions, (0.07, 0.02, 0.003))

    with inside("UI"):
        bpy.ops.gridform.assemble("INVOKE_DEFAULT", effect="DROP")
    yield from user.wait()
    assert len(positions(active(), evaluated=True)) > 8

    yield from user.search("List of Names")
    yield from user.press("ESC")
    with inside("UI"):
        bpy.ops.gridform.lay_out_names(names="Ada, Grace")
    assert active().gridform.voxel_text.text == "Ada"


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


def typing_in_a_text_block(user, folder):
    block = bpy.data.texts.new("Sign")
    block.write("I")
    sign = api.add_voxel_text(text_block=block)
    yield from user.wait()
    narrow = sign.dimensions.x
    block.write("II")
    yield from user.wait(lambda: sign.dimensions.x > 2 * narrow)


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


def typing_pi_and_making_a_figure(user, folder):
    yield from user.open_tab()
    yield from user.search("Height Field")
    yield from user.fill_in("formula", "sin(x)")
    yield from user.fill_in("x_range", "-2*pi")
    assert np.isclose(positions(active())[:, 0].min(), -2 * np.pi)

    yield from user.search("Make Figure")
    assert not active().parent  # until its dialog is confirmed
    yield from user.press("RET")
    assert "−6" in texts(active().parent)
    assert not viewport().spaces.active.overlay.show_relationship_lines
    yield from user.fill_in("formula", "90cos(x)")
    assert "50" in texts(active().parent)


def refitting_a_figure(user, folder):
    surface = window().view_layer.objects.active = api.add_height_field()
    assert viewport().spaces.active.overlay.show_floor
    with inside("WINDOW"):
        api.make_figure(surface, size=10, height=0.3, studio=True)
    assert not viewport().spaces.active.overlay.show_floor
    api.update(surface, formula="x^2 + y^2")
    yield from user.search("Make Figure")
    yield from user.press("RET")
    assert np.allclose(surface.dimensions, (10, 10, 3), rtol=0.1)

    view, axes = viewport().spaces.active.region_3d, part(surface.parent, "Axes").data
    view.view_perspective = "PERSP"
    for key, side in ("NUMPAD_1", 1), ("NUMPAD_9", -1):  # from the front, and from behind
        yield from user.press(key)
        yield from user.press("ESC")
        assert max(axes.polygons, key=lambda face: face.area).center.y * side > 0


def working_on_a_figure(user, folder):
    yield from user.open_tab()
    yield from user.search("Height Field")
    yield from user.fill_in("formula", "x^2 + y^2")
    yield from user.search("Make Figure")
    yield from user.press("RET")
    bowl = active().name
    active().parent.gridform.figure.z_limits = 0, 0.5
    bpy.ops.ed.undo_push()
    yield from user.search("Parametric Surface")
    ring = active().name

    def assert_cut(*names):
        for obj in map(bpy.data.objects.get, names):
            assert obj.parent == bpy.data.objects[bowl].parent
            assert np.isclose(positions(obj)[:, 2].max(), 0.5, atol=0.01)
            assert_in_box(obj)

    assert_cut(bowl, ring)
    yield from user.press("DEL")
    assert ring not in bpy.data.objects
    assert_cut(bowl)
    yield from user.press("Z", ctrl=True)
    assert_cut(bowl, ring)
    yield from user.press("D", shift=True)
    yield from user.press("ESC")
    copy = active().name
    assert copy != ring
    assert_cut(bowl, ring, copy)

    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "figure.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "figure.blend"), load_ui=False)
    yield from user.wait()
    assert_cut(bowl, ring, copy)
    bpy.data.objects[bowl].parent.gridform.figure.z_limits = 0, 0
    yield from user.wait()
    assert np.isclose(positions(bpy.data.objects[bowl])[:, 2].max(), 2)


def printing_a_mountain_and_then_a_plate(user, folder):
    write_hill(folder / "hill.asc")
    yield from user.open_dialog("Gridform Terrain")
    yield from user.choose_file(folder / "hill.asc")
    assert active().name == "hill"
    active().gridform.terrain.solid = True
    yield from user.open_dialog("Export for Print")
    yield from user.fill_in_first_option("120")
    yield from user.choose_file(folder / "mountain")
    assert np.isclose(stl_width(folder / "mountain.stl"), 120)

    yield from user.open_dialog("Export for Print")  # the same object keeps its width
    yield from user.choose_file(folder / "again")
    assert np.isclose(stl_width(folder / "again.stl"), 120)

    active().gridform.terrain.print_width = 150
    yield from user.open_dialog("Export for Print")
    yield from user.choose_file(folder / "own")
    assert np.isclose(stl_width(folder / "own.stl"), 150)

    yield from user.open_dialog("Export for Print")
    yield from user.fill_in_first_option("90")
    yield from user.choose_file(folder / "smaller")
    bpy.data.objects.remove(active())
    window().view_layer.objects.active = api.add_voxel_text(plate="RAISED", width=0.06, name="hill")
    yield from user.open_dialog("Export for Print")
    yield from user.choose_file(folder / "plate")
    assert np.isclose(stl_width(folder / "plate.stl"), 60)


def printing_a_sign_in_two_colors(user, folder):
    window().view_layer.objects.active = api.add_voxel_text(plate="RAISED", dark_plate=True)
    with mock.patch.object(printing, "draw_text", wraps=printing.draw_text) as draw_text:
        yield from user.open_dialog("Export for Print")
        yield from user.fill_in_first_option("150")
        assert "150 x " in draw_text.call_args.args[1]
        yield from user.choose_file(folder / "sign.3mf")
        assert "Parts: Plate, Letters" in draw_text.call_args.args[1]
        yield from user.open_dialog("Export for Print")  # the format is kept
        yield from user.choose_file(folder / "again")
    assert sorted(path.name for path in folder.glob("*.3mf")) == ["again.3mf", "sign.3mf"]


def printing_a_horn_torus(user, folder):
    formulas = {"x_formula": "(1 + cos(v)) cos(u)", "y_formula": "(1 + cos(v)) sin(u)"}
    whole_turns = {"u_range": (0, 2 * np.pi), "v_range": (0, 2 * np.pi)}
    torus = api.add_parametric(**formulas, z_formula="sin(v)", **whole_turns)
    window().view_layer.objects.active = torus
    with mock.patch.object(printing, "draw_text", wraps=printing.draw_text) as draw_text:
        yield from user.open_dialog("Export for Print")
        yield from user.fill_in_first_option("50")
        assert "is not manifold" in draw_text.call_args.args[1]
    yield from user.choose_file(folder / "torus")
    assert np.isclose(stl_width(folder / "torus.stl"), 50)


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


def the_view_follows_the_size_of_a_terrain(user, folder):
    terrain = api.add_terrain(filepath=write_hill(folder / "hill.asc"))
    window().view_layer.objects.active = terrain
    view = viewport().spaces.active.region_3d
    yield from user.open_tab()
    before = view.view_distance
    yield from user.fill_in("size", "3")
    assert view.view_distance == before
    for size in 5000, 0.02:
        yield from user.fill_in("size", str(size))
        yield from user.wait(lambda size=size: size < view.view_distance < 4 * size, seconds=5)
        assert not is_out_of_sight(terrain, viewport().spaces.active)
    yield from user.search("Shaded Relief")
    assert view.view_perspective == "CAMERA"


def showing_terrain_of_any_size(user, folder):
    terrain = api.add_terrain(filepath=write_hill(folder / "hill.asc"))
    window().view_layer.objects.active = terrain
    view = viewport().spaces.active
    for settings in {"fit": False, "cell_size": (3000, 3000)}, {"print_width": 8}:
        api.update(terrain, **settings)
        yield from user.wait()
        assert is_out_of_sight(terrain, view)
        yield from user.search("Show in View")
        assert not is_out_of_sight(terrain, view)
        corners = [view.region_3d.perspective_matrix @ v.co.to_4d() for v in terrain.data.vertices]
        on_screen = np.array([corner.xyz / corner.w for corner in corners])
        assert abs(on_screen).max() < 1  # in depth too
        assert np.ptp(on_screen[:, 0]) > 0.5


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


def exporting_buffers_and_patches(user, folder):
    window().view_layer.objects.active = api.add_bezier(shape="SPHERE", name="Ball")
    yield from user.open_dialog("Export Buffers")
    assert file_browser().spaces.active.params.filename == "Ball.glb"
    yield from user.choose_file(folder / "ball.h")
    assert "ball_vertices" in (folder / "ball.h").read_text()

    yield from user.search("Edit Cage")
    yield from user.open_dialog("Export Bezier Patches")
    yield from user.choose_file(folder / "ball")
    assert (folder / "ball.bpt").read_text().startswith("8\n3 3\n")
    yield from user.open_dialog("Export for Print")  # of the surface, though the cage is active
    yield from user.fill_in_first_option("50")
    yield from user.choose_file(folder / "ball")
    assert np.isclose(stl_width(folder / "ball.stl"), 50)


def a_formula_preset_from_the_add_menu(user, folder):
    name, preset = next(item for item in api.FORMULA_PRESETS.items() if item[1].sliders)
    yield from user.search(f"Formula Presets {name}")
    assert api.settings_of(active()).sliders == preset.sliders


def dropping_a_file(user, folder):
    write_hill(folder / "hill.asc")
    with inside("WINDOW"):
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "project.blend"))
        files = [{"name": "hill.asc"}]
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=f"{folder}/", files=files)
    yield from user.wait(active)
    assert (active().gridform.kind, len(active().data.vertices)) == ("terrain", 24 * 24)
    assert active().gridform.terrain.filepath == "//hill.asc"


def write_tiles(folder):
    for name, west in ("a.asc", 500_000), ("b.asc", 500_060), ("other.asc", 500_120):
        header = f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 30\n"
        (folder / name).write_text(f"{header}1 2\n3 4\n")


def dropping_several_files(user, folder):
    write_tiles(folder)
    with inside("WINDOW"):
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "project.blend"))
        files = [{"name": "a.asc"}, {"name": "b.asc"}]
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=f"{folder}/", files=files)
    yield from user.wait(active)
    api.rebuild(active())
    assert (active().name, len(active().data.vertices)) == (folder.name, 4 * 2)


def selecting_several_files_and_then_one(user, folder):
    write_tiles(folder)
    yield from user.open_dialog("Import Terrain")
    file_browser().spaces.active.params.directory = bytes(folder)
    yield from user.wait()
    yield from user.point_at_viewport()
    yield from user.wait()
    yield from user.press("A")
    yield from user.press("RET")
    yield from user.wait(lambda: active() and not file_browser())
    assert active().gridform.terrain.file_names == "a.asc | b.asc | other.asc"
    assert len(active().data.vertices) == 6 * 2
    yield from user.open_dialog("Import Terrain")
    yield from user.choose_file(folder / "b.asc")
    yield from user.wait(lambda: active().name == "b")
    assert (active().gridform.terrain.file_names, len(active().data.vertices)) == ("", 2 * 2)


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


def opening_an_example_and_going_back(user, folder):
    home, view = window().scene, viewport().spaces.active
    before = view.region_3d.view_matrix.copy(), view.clip_start, view.shading.color_type
    for name, kind in ("Island", "terrain"), ("Wave", "height_field"):
        yield from user.search(f"Examples {name}")
        assert (window().scene.name, active().gridform.kind) == (f"{name} Example", kind)
        assert view.region_3d.view_perspective == "CAMERA"
    with inside("UI"):
        bpy.ops.gridform.leave_example("EXEC_DEFAULT", True)  # with an undo step, as a button has
    yield from user.wait()
    assert window().scene == home
    assert (view.region_3d.view_matrix, view.clip_start, view.shading.color_type) == before
    assert view.overlay.show_floor

    yield from user.search("Examples Teapot")
    yield from user.press("Z", ctrl=True)
    assert window().scene.name == "Scene"
    assert "Teapot" not in bpy.data.objects
    yield from user.wait(lambda: view.region_3d.view_perspective == "PERSP", seconds=10)


if __name__ == "__main__":
    run(globals()[sys.argv[-2]], Path(sys.argv[-1]))
