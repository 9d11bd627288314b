"""A marked point is drawn only where a figure's limits leave its surface."""

import bpy
import pytest
from bl_ext.user_default.gridform import api
from support.figures import ramp


def marked(kind, tmp_path):
    """An object, and x limits that hold its point, that end at it, and that leave it out."""
    if kind == "terrain":
        obj = ramp(tmp_path, show_point=True, point=(0.7, 0.5))
        return obj, [(500_100, east) for east in (500_900, 500_700, 500_600)]
    if kind == "patches":  # on the rim, at x = 1.4
        obj = api.add_bezier(shape="TEAPOT", show_point=True, point=(0, 0))
        return obj, [(-1, 2), (-1, 1.4), (-1, 1.3)]
    formulas = {"x_formula": "u", "y_formula": "v", "z_formula": "u v"}
    return api.add_parametric(**formulas, show_point=True, point=(2, 1)), [(0, 3), (0, 2), (0, 1.9)]


def has_marks(obj):
    return any(len(child.data.vertices) for child in obj.children if "gridform_mark" in child)


@pytest.mark.parametrize("kind", ["terrain", "patches", "parametric"])
def test_a_marked_point_is_drawn_only_within_the_limits(kind, tmp_path):
    obj, (around, up_to, short) = marked(kind, tmp_path)
    root = api.make_figure(obj)
    for ends, is_drawn in (around, True), (short, False), (up_to, True), (short, False):
        root.gridform.figure.x_limits = ends
        bpy.context.view_layer.update()
        assert has_marks(obj) == is_drawn
    obj.parent = None
    bpy.context.view_layer.update()
    assert has_marks(obj)
    assert not api.is_edited(obj)


@pytest.mark.parametrize("kind", ["terrain", "patches", "parametric"])
@pytest.mark.parametrize("starts_drawn", [True, False])
def test_keyframed_limits_take_a_marked_point_out_of_a_render_and_back(
    kind, starts_drawn, tmp_path
):
    obj, (around, _, short) = marked(kind, tmp_path)
    root, scene, drawn = api.make_figure(obj, studio=True), bpy.context.scene, []
    wanted = [starts_drawn, not starts_drawn, starts_drawn]
    for frame, is_drawn in enumerate(wanted, 1):
        root.gridform.figure.x_limits = around if is_drawn else short
        bpy.context.view_layer.update()
        root.keyframe_insert("gridform.figure.x_limits", frame=frame)
    scene.frame_end, scene.render.filepath = 3, str(tmp_path / "frame")
    scene.render.engine, scene.render.resolution_percentage = "CYCLES", 1
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    bpy.app.handlers.render_post.append(note := lambda *_: drawn.append(has_marks(obj)))
    try:
        bpy.ops.render.render(animation=True)
    finally:
        bpy.app.handlers.render_post.remove(note)
    assert drawn == wanted
