"""Moving and rigging a control cage, and seeing what its surface does."""

import bpy
import pytest

from .patches import bpt_text, grid_net
from .scenes import positions

CORNER = 0  # of the cage, at the origin of a flat square


def add_square(folder):
    (folder / "square.bpt").write_text(bpt_text([grid_net()]))
    bpy.ops.gridform.add_bezier(filepath=str(folder / "square.bpt"), samples=4, location=(5, 0, 0))
    return bpy.context.object


def cage_of(obj):
    return obj.gridform.bezier.cage


def lift(obj, height=1):
    cage_of(obj).data.vertices[CORNER].co.z = height
    bpy.context.view_layer.update()


def top(obj):
    bpy.context.view_layer.update()
    return pytest.approx(positions(obj)[:, 2].max(), abs=1e-5)


def assert_cage_fits(obj):
    """The corners of the cage and of the surface are in the same places in the world."""
    bpy.context.view_layer.update()
    cage, points = cage_of(obj), [obj.matrix_world @ vertex.co for vertex in obj.data.vertices]
    for index in (0, 3, 12, 15):
        corner = cage.matrix_world @ cage.data.vertices[index].co
        assert min((corner - point).length for point in points) < 1e-5


def add_hook(cage):
    bpy.ops.object.empty_add()
    hook = cage.modifiers.new("Hook", "HOOK")
    hook.object = bpy.context.object
    hook.vertex_indices_set([CORNER])
    return hook.object, "location"


def add_shape_key(cage):
    cage.shape_key_add()
    key = cage.shape_key_add()
    key.data[CORNER].co.z, key.value = 1, 0
    return key, "value"


def add_armature(cage):
    bpy.ops.object.armature_add()
    rig = cage.modifiers.new("Armature", "ARMATURE").object = bpy.context.object
    cage.vertex_groups.new(name="Bone").add([CORNER], 1, "REPLACE")
    rig.data.bones[0].use_local_location = False
    return rig.pose.bones[0], "location"


def put_on_armature(cage):
    cage.parent = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    cage.parent.location.x = 5
    bpy.context.collection.objects.link(cage.parent)
    bpy.context.view_layer.update()
