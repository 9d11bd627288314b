"""Figures, examples, and a view that follows what is added."""

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure import fit
from bl_ext.user_default.gridform.ui.viewing import is_out_of_sight
from bpy_extras.view3d_utils import location_3d_to_region_2d
from driver import active, inside, region, viewport, window
from support.figures import assert_in_box, part, texts
from support.samples import write_hill
from support.scenes import positions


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

    yield from user.search("Height Field")
    yield from user.wait(lambda: view.view_distance > 2, seconds=10)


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


def clicking_a_picture_frames_its_example_beside_the_sidebar(user, folder):
    yield from user.open_tab()
    bpy.context.preferences.system.use_region_overlap = True  # as Blender starts
    yield from user.wait(lambda: region("WINDOW").x + region("WINDOW").width > region("UI").x + 9)
    sidebar, tools, view = region("UI"), region("TOOLS"), region("WINDOW")
    for down in 45, 110:  # the Examples button, and the middle of a picture in the top row
        yield from user.move(sidebar.x + sidebar.width - 90, sidebar.y + sidebar.height - down)
        yield from user.move(user.x, user.y - 1)
        yield from user.press("LEFTMOUSE")
    scene = window().scene
    assert scene.name == "Teapot Example"

    corners = [scene.camera.matrix_world @ c for c in scene.camera.data.view_frame(scene=scene)]
    pixels = [location_3d_to_region_2d(view, view.data, corner) for corner in corners]
    x, y = np.add(pixels, (view.x, view.y)).T
    assert tools.x + tools.width < x.min() < x.max() < sidebar.x
    assert view.y < y.min() < y.max() < view.y + view.height
    assert np.ptp(x) > 0.8 * (sidebar.x - tools.x - tools.width)


def colors_show_after_an_example(user, folder):
    shading = viewport().spaces.active.shading
    yield from user.search("Examples Knot")
    with inside("UI"):
        bpy.ops.gridform.leave_example("EXEC_DEFAULT", True)
    assert shading.color_type == "MATERIAL"
    yield from user.search("Height Field")
    assert shading.color_type == "VERTEX"

    shading.color_type = "MATERIAL"  # the user's choice, which holds from here on
    with inside("UI"):
        active().gridform.height_field.formula = "x y"
    yield from user.search("Parametric Surface")
    assert active().gridform.kind == "parametric"
    assert shading.color_type == "MATERIAL"


def dragging_a_limit_over_an_animation(user, folder):
    window().scene.frame_end = 48
    with inside("WINDOW"):
        line = api.add_curve(x_formula="u", y_formula="0", z_formula="u t", u_range=(0, 4))
        root = api.make_figure(line)
    root.gridform.figure.x_limits = 0, 1
    window().view_layer.update()
    assert positions(line)[:, 0].max() < 1.1
    assert fit.box_of(root)[2].high > 7
    yield from user.wait(lambda: fit.box_of(root)[2].high < 2.3)


def moving_an_object_through_a_limit(user, folder):
    with inside("WINDOW"):
        bpy.ops.mesh.primitive_uv_sphere_add()
        root = api.make_figure(ball := active(), z_limits=(0.8, 1))
    assert fit.box_of(root)[0].high < 0.7
    ball.location.z = 0.9
    yield from user.wait(lambda: fit.box_of(root)[0].high > 1)
