"""Reading meshes and rendering pictures in real Blender."""

import subprocess
import unittest

import bpy
import numpy as np


def positions(obj, *, evaluated=False):
    if evaluated:
        obj = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    values = np.empty(len(obj.data.vertices) * 3, np.float32)
    obj.data.attributes["position"].data.foreach_get("vector", values)
    return values.reshape(-1, 3)


def inventory():
    """The names of all datablocks, to show that a failure left nothing behind."""
    kinds = ("objects", "meshes", "materials", "images", "curves", "fonts", "node_groups", "lights")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def select(*objects):
    """Only these, with the first active."""
    bpy.context.view_layer.update()  # until then it may not list a new object
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def reopen(path):
    save(path)
    bpy.ops.wm.open_mainfile(filepath=str(path))


def set_up_camera(width=2.0, pixels=64, location=(0, 0, 10), rotation=(0, 0, 0)):
    """An orthographic camera, a white world and a clear background, for quick Cycles renders."""
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location, scene.camera.rotation_euler = location, rotation
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width
    scene.world = bpy.data.worlds.new("White")
    if scene.world.node_tree is None:
        scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = 1, 1, 1, 1
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 16, False
    scene.render.resolution_x = scene.render.resolution_y = pixels
    scene.render.film_transparent = True
    scene.view_settings.view_transform = "Standard"


def read_picture(path):
    """(rows, columns, 4) from the bottom row up."""
    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return pixels


def render(path):
    bpy.context.scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return read_picture(path)


def executable():
    if not bpy.app.binary_path:
        raise unittest.SkipTest("the bpy wheel has no Blender executable")
    return bpy.app.binary_path


def run_blender(*arguments, **options):
    """Start another background Blender, which has the extension installed as this one does."""
    command = [executable(), "--background", "--python-exit-code", "1", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def bring_in(path, name):
    with bpy.data.libraries.load(str(path)) as (_, wanted):
        wanted.objects = [name]
    bpy.context.collection.objects.link(wanted.objects[0])
    bpy.context.view_layer.update()
    return wanted.objects[0]
