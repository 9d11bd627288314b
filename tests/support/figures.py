"""Reading a figure as a viewer would."""

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.figure import render_scene, updating
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from .scenes import positions


def ramp(tmp_path, **settings):
    """In map coordinates, and rising by 1 m in 10 to the east."""
    x, y = np.meshgrid(np.arange(0, 1001, 100), np.arange(0, 801, 100))
    np.savetxt(tmp_path / "ramp.xyz", np.c_[x.ravel() + 5e5, y.ravel() + 4e6, x.ravel() / 10])
    return api.add_terrain(filepath=str(tmp_path / "ramp.xyz"), **settings)


def world_points(obj):
    points, matrix = positions(obj, evaluated=True), np.array(obj.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def picture(root):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    assert not root.gridform.error
    return updating.picture_of(root, updating.load(root), depsgraph)


def drawn_labels(root):
    return picture(root).lay_out().drawing.labels


def texts(root):
    return [label.text for label in drawn_labels(root)]


def part(root, name):
    (found,) = (child for child in root.children if child.name.startswith(name))
    return found


def in_box_space(obj):
    points = world_points(obj)
    matrix = np.array(part(obj.parent, "Axes").matrix_world.inverted())
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def read_off(obj):
    """The values that a reader would get for each vertex, from the labels of the grid lines."""
    points, values = in_box_space(obj), []
    for index, (axis, _, ticks) in enumerate(picture(obj.parent).sheet.scales):
        places = [axis.place(tick.value) for tick in ticks]
        numbers = [number(tick.label) for tick in ticks]
        assert len(numbers) >= 2
        values.append(np.polyval(np.polyfit(places, numbers, 1), points[:, index]))
    return np.column_stack(values)


def number(label):
    return float(label.replace("−", "-").replace("×10^{", "e").rstrip("}"))


def assert_in_box(obj):
    points = in_box_space(obj)
    half = [scale.axis.length / 2 for scale in picture(obj.parent).sheet.scales]
    assert (abs(points).max(0) < half).all()


def on_screen(points):
    """(n, 3) across and up the frame of the scene's camera, from 0 to 1, and the distance."""
    scene = bpy.context.scene
    camera = scene.camera.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([world_to_camera_view(scene, camera, Vector(point)) for point in points])


def pixels(path):
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4)


def render_frames(root, folder, width=60):
    with render_scene.scene_for(root, width, is_even=False) as scene:
        scene.render.filepath = str(folder / "#")
        bpy.ops.render.render(animation=True, scene=scene.name)
    return [pixels(path) for path in sorted(folder.iterdir())]
