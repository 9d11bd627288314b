"""Time, keyframes and drivers, on scrubbing and in rendered pictures."""

import gc
import resource
import tracemalloc
import warnings

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.mesh import fingerprint
from bl_ext.user_default.gridform.live import objects, storage, watching
from bl_ext.user_default.gridform.live.state import state
from support.buffers import Gltf
from support.scenes import inventory, positions, read_picture, run_blender, select, set_up_camera


def growing_by_time():
    """Each of these is a square whose side is frame / 2."""
    return api.add_parametric(
        x_formula="6tu",
        y_formula="6tv",
        z_formula="0",
        u_range=(-1, 1),
        v_range=(-1, 1),
        resolution=(3, 3),
    )


def growing_by_keyframes():
    grid = api.add_grid()
    for frame in range(6):
        grid.gridform.grid.size = [max(frame / 2, 0.01)] * 2
        grid.keyframe_insert("gridform.grid.size", frame=frame)
    return grid


def growing_by_driver():
    grid = api.add_grid()
    for curve in grid.driver_add("gridform.grid.size"):
        curve.driver.expression = "frame / 2"
    return grid


each_way = pytest.mark.parametrize(
    "grow", [growing_by_time, growing_by_keyframes, growing_by_driver]
)


def covered_side(picture, width):
    return width * np.sqrt(picture[..., 3].mean())


@each_way
def test_scrubbing(grow):
    obj = grow()
    for frame in (3, 1, 4, 4, 2):
        bpy.context.scene.frame_set(frame)
        assert positions(obj, evaluated=True)[:, 0].max() == pytest.approx(frame / 4)
        assert obj.dimensions.x == pytest.approx(frame / 2)
    assert bpy.context.scene.render.use_lock_interface


@each_way
@pytest.mark.parametrize(
    ("where", "mode"),
    [("here", "OBJECT"), ("command line", "OBJECT"), ("command line", "EDIT")],
)
def test_each_rendered_frame_shows_its_own_mesh(grow, where, mode, tmp_path):
    select(grow())
    set_up_camera(width=3)
    scene = bpy.context.scene
    scene.frame_end, scene.render.filepath = 3, str(tmp_path / "#")
    scene.frame_set(5)
    bpy.ops.object.mode_set(mode=mode)
    if where == "here":
        bpy.ops.render.render(animation=True)
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "growing.blend"))
        result = run_blender(tmp_path / "growing.blend", "-a")
        assert "Traceback" not in result.stdout + result.stderr
    sides = [covered_side(read_picture(tmp_path / f"{frame}.png"), 3) for frame in (1, 2, 3)]
    assert sides == pytest.approx([0.5, 1, 1.5], abs=0.03)


@each_way
def test_motion_blur(grow, tmp_path):
    obj = grow()
    set_up_camera(width=2, pixels=80)
    scene = bpy.context.scene
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = True, 1
    scene.cycles.samples = 64
    scene.frame_start = scene.frame_end = 3
    scene.render.filepath = str(tmp_path / "#")
    bpy.ops.render.render(animation=True)
    # The edge sweeps from x = 0.625 to 0.875 while the shutter is open: pixels 65 to 75.
    coverage = read_picture(tmp_path / "3.png")[30:50, :, 3].mean(axis=0)
    assert coverage[[62, 67, 72, 77]] == pytest.approx([1, 0.75, 0.25, 0], abs=0.08)
    assert not obj.modifiers


def test_a_keyframed_count_changes_the_topology():
    grid = api.add_grid(style="QUADS")
    for frame, cells in ((1, 2), (5, 6)):
        grid.gridform.grid.cells = cells, cells
        grid.keyframe_insert("gridform.grid.cells", frame=frame)
    for frame, faces in ((1, 4), (3, 16), (5, 36), (1, 4)):
        bpy.context.scene.frame_set(frame)
        assert len(grid.data.polygons) == faces


def test_a_driver_acts_with_no_change_of_frame():
    grid, handle = api.add_grid(), bpy.data.objects.new("Handle", None)
    bpy.context.collection.objects.link(handle)
    driver = grid.driver_add("gridform.grid.size", 0).driver
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = handle, "location.x"
    handle.location.x = 7
    assert positions(grid, evaluated=True)[:, 0].max() == 3.5


def test_a_keyframed_linked_duplicate_leads():
    still = bpy.context.view_layer.objects.active = api.add_grid()
    still.select_set(True)
    bpy.ops.object.duplicate(linked=True)
    for curve in bpy.context.object.driver_add("gridform.grid.size"):
        curve.driver.expression = "frame"
    for frame in (3, 8):
        bpy.context.scene.frame_set(frame)
        still.location.z += 1
        assert positions(still, evaluated=True)[:, 0].max() == frame / 2


def test_a_linked_duplicate_animates_while_its_original_is_disabled():
    select(original := growing_by_keyframes())
    bpy.ops.object.duplicate(linked=True)
    original.hide_viewport = True
    for frame in (4, 2):
        bpy.context.scene.frame_set(frame)
        assert positions(bpy.context.object, evaluated=True)[:, 0].max() == frame / 4


def test_time_is_in_seconds():
    obj = api.add_height_field(formula="t", resolution=(2, 2))
    scene = bpy.context.scene
    scene.frame_set(60, subframe=0.5)
    assert positions(obj)[0, 2] == pytest.approx(60.5 / 24)
    scene.render.fps, scene.render.fps_base = 30, 1.001
    assert positions(obj, evaluated=True)[0, 2] == pytest.approx(60.5 * 1.001 / 30)


def test_a_deleted_object_is_forgotten(capfd):
    gone, kept = growing_by_time(), growing_by_time()
    bpy.context.scene.frame_set(2)
    bpy.data.objects.remove(gone)
    bpy.context.scene.frame_set(4)
    assert kept.dimensions.x == pytest.approx(2)
    assert "Traceback" not in capfd.readouterr().err


def test_a_frame_looks_only_at_what_moves_and_reads_nothing_back(monkeypatch):
    api.add_grid(), api.add_height_field(formula="x")
    api.add_grid().driver_add("location", 0).driver.expression = "frame"
    moving = growing_by_time()
    bpy.context.scene.frame_set(2)
    refresh, refreshed, read_back = objects.refresh, [], []
    monkeypatch.setattr(
        objects, "refresh", lambda *a, **k: refreshed.append(a[0]) or refresh(*a, **k)
    )
    monkeypatch.setattr(fingerprint, "read_layer", read_back.append)
    bpy.context.scene.frame_set(3)
    assert (refreshed, read_back) == ([moving], [])
    assert moving.dimensions.x == pytest.approx(1.5)


def test_memory_is_flat_over_500_frames_and_500_edits():
    obj = api.add_height_field(formula="a*sin(x+t)", resolution=(96, 96))

    def work(steps):
        for step in range(steps):
            bpy.context.scene.frame_set(step)
            obj.gridform.height_field.sliders.a = 1 + step / 100
        gc.collect()
        return tracemalloc.get_traced_memory()[0], resource.getrusage(
            resource.RUSAGE_SELF
        ).ru_maxrss

    tracemalloc.start()
    try:
        before, (python_bytes, peak_kib) = inventory(), work(20)
        python_bytes_after, peak_kib_after = work(500)
    finally:
        tracemalloc.stop()
    assert inventory() == before
    assert python_bytes_after - python_bytes < 500_000  # one leaked array a step would be 70 MB
    assert peak_kib_after - peak_kib < 20_000


@pytest.mark.parametrize("time", ["t", "a"])
def test_a_frame_with_no_surface_is_empty_and_the_next_is_whole(time):
    dome = api.add_height_field(formula=f"sqrt(1.5 - {time} - r^2)", resolution=(9, 9))
    dome.driver_add("gridform.height_field.sliders.a").driver.expression = "frame / 24"
    materials = dome.data.materials[:]
    for frame in (12, 48, 49, 12):
        bpy.context.scene.frame_set(frame)
        heights = positions(dome, evaluated=True)[:, 2] if dome.data.vertices else []
        assert max(heights, default=None) == (pytest.approx(1) if frame == 12 else None)
        assert not dome.gridform.error
        assert not api.is_edited(dome)
        assert dome.data.materials[:] == materials


@pytest.mark.parametrize("formula", ["sqrt(1 - t - r^2)", "1/(1 - t - r) if r < 1 - t"])
@pytest.mark.parametrize("look", ["SURFACE", "WIRE"])
def test_a_surface_that_shrinks_to_a_point_ends_empty(formula, look):
    obj = api.add_height_field(formula=formula, look=look)
    for frame, subframe in (23, 0), (23, 0.5), (23, 0.999), (24, 0), (25, 0):
        bpy.context.scene.frame_set(frame, subframe=subframe)
        assert not obj.gridform.error
    assert not obj.data.vertices


@pytest.mark.parametrize("way", ["add", "sidebar", "update"])
def test_a_surface_that_grows_from_nothing_starts_empty(way):
    growing = "sqrt(t - 1 - r^2)"
    with warnings.catch_warnings(action="ignore"):
        obj = api.add_height_field(formula=growing if way == "add" else "x", resolution=(9, 9))
        if way == "update":
            api.update(obj, formula=growing)
    obj.gridform.height_field.formula = growing
    assert (len(obj.data.vertices), obj.gridform.error, len(obj.data.materials)) == (0, "", 1)
    assert "This frame is empty" in obj.data.gridform.warnings
    with pytest.raises(api.GridformError, match="no value at any vertex"):
        api.update(obj, formula="sqrt(-1 - r^2)")
    bpy.context.scene.frame_set(48)
    assert positions(obj)[:, 2].max() == pytest.approx(1)
    assert not obj.data.gridform.warnings


def test_a_keyed_slider_may_empty_a_frame_but_a_bad_edit_may_not():
    dome = api.add_height_field(formula="sqrt(a - r^2)", resolution=(9, 9))
    sliders = dome.gridform.height_field.sliders
    sliders.keyframe_insert("a", frame=50)
    with pytest.raises(api.GridformError, match="z range"):
        api.update(dome, z_range=(50, 60))
    sliders.a = -1
    sliders.keyframe_insert("a", frame=1)
    bpy.context.scene.frame_set(2)
    assert (len(dome.data.vertices), dome.gridform.error) == (0, "")


def test_a_keyed_z_range_may_start_below_the_surface():
    bowl = api.add_height_field(formula="1 - r^2", z_range=(-3, 2), resolution=(9, 9))
    settings = bowl.gridform.height_field
    settings.keyframe_insert("z_range", frame=20)
    settings.z_range = -3, -2
    settings.keyframe_insert("z_range", frame=1)
    bpy.context.view_layer.update()
    assert (len(bowl.data.vertices), "z range" in bowl.gridform.error) == (81, True)
    bpy.context.scene.frame_set(1)
    assert (len(bowl.data.vertices), bowl.gridform.error) == (0, "")


def test_a_formula_that_is_empty_at_every_frame_is_refused():
    with pytest.raises(api.GridformError, match="no value at any vertex"):
        api.add_height_field(formula="sqrt(-1 - t - r)")


def test_a_bad_edit_keeps_its_error_and_the_last_mesh_on_later_frames():
    wave = api.add_height_field(formula="sin(x + t)", resolution=(9, 9))
    wave.gridform.height_field.z_range = 5, 6
    bpy.context.scene.frame_set(2)
    assert (len(wave.data.vertices), "z range" in wave.gridform.error) == (81, True)


def test_a_saved_animation_whose_formula_is_now_refused_says_so():
    wave = api.add_height_field(formula="asin(x/9 + t/9)", resolution=(9, 9))
    with storage.muted():
        wave.gridform.height_field.formula = "Asin(x/9 + t/9)"
    state.reset()
    assert [watch.obj for watch in watching.watches()] == [wave]
    bpy.context.scene.frame_set(2)
    assert "could be A sin" in wave.gridform.error


def test_an_empty_frame_spares_a_hand_edit():
    dome = api.add_height_field(formula="sqrt(1 - t - r^2)", resolution=(9, 9))
    dome.data.vertices[0].co.z = 5
    bpy.context.scene.frame_set(48)
    assert dome.data.vertices[0].co.z == 5


def test_a_disabled_object_exports_this_frame_or_says_why_not(tmp_path):
    timed, keyed = growing_by_time(), growing_by_keyframes()
    timed.hide_viewport = keyed.hide_viewport = True
    bpy.context.scene.frame_set(4)
    api.export_buffers(timed, tmp_path / "a.glb")
    assert np.ptp(Gltf(tmp_path / "a.glb").attribute("POSITION")[:, 0]) == pytest.approx(2)
    with pytest.raises(api.GridformError, match="disabled in viewports"):
        api.export_buffers(keyed, tmp_path / "a.glb")
