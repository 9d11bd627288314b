"""Cubes fly in, letter by letter, and settle into text.

    blender --background --python examples/flying_cubes.py -- OUTPUT_FOLDER

Open flying_cubes.blend and press Play. The nodes read only the `cube_index` and `cube_center`
attributes, so the text can be retyped in the Gridform tab at any time.
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.gridform import api

LAST_START, FLIGHT = 2.0, 1.0  # seconds
SCATTER = 3.0


def flight_nodes() -> bpy.types.NodeTree:
    tree = bpy.data.node_groups.new("Flying Cubes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def node(kind: str, place: tuple[int, int], inputs: dict, **properties: str):
        """The outputs of a new node. An input is a value or another node's output."""
        new = tree.nodes.new(kind)
        new.location = 220 * place[0], -200 * place[1]
        for name, value in properties.items():
            setattr(new, name, value)
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, new.inputs[name])
            else:
                new.inputs[name].default_value = value
        return new.outputs

    cubes = node("NodeGroupInput", (0, 0), {})[0]
    attribute = "GeometryNodeInputNamedAttribute"
    index = node(attribute, (0, 2), {"Name": "cube_index"}, data_type="INT")[0]
    center = node(attribute, (4, 4), {"Name": "cube_center"}, data_type="FLOAT_VECTOR")[0]

    # Each cube waits for its turn, then goes from 0 to 1.
    last = node("GeometryNodeAttributeStatistic", (1, 1), {0: cubes, "Attribute": index})["Max"]
    start = node("ShaderNodeMapRange", (2, 1), {0: index, 2: last, 4: LAST_START})[0]
    now = node("GeometryNodeInputSceneTime", (2, 3), {})["Seconds"]
    elapsed = node("ShaderNodeMath", (3, 1), {0: now, 1: start}, operation="SUBTRACT")[0]
    progress = node(
        "ShaderNodeMapRange", (4, 1), {0: elapsed, 2: FLIGHT}, interpolation_type="SMOOTHERSTEP"
    )[0]

    # Its corners set out together from one random point, so it grows as it flies.
    box = {0: (-SCATTER, -SCATTER, 0), 1: (SCATTER,) * 3, "ID": index}
    offset = node("FunctionNodeRandomValue", (4, 5), box, data_type="FLOAT_VECTOR")[0]
    origin = node("ShaderNodeVectorMath", (5, 4), {0: center, 1: offset}, operation="ADD")[0]
    home = node("GeometryNodeInputPosition", (5, 5), {})[0]
    position = node("ShaderNodeMix", (6, 1), {0: progress, 4: origin, 5: home}, data_type="VECTOR")
    moved = node("GeometryNodeSetPosition", (7, 0), {0: cubes, "Position": position[1]})[0]
    node("NodeGroupOutput", (8, 0), {0: moved})
    return tree


def main(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 16, False
    scene.render.resolution_x, scene.render.resolution_y = 640, 270
    scene.frame_end = round((LAST_START + FLIGHT + 1) * scene.render.fps)

    text = api.add_voxel_text(text="Gridform", style="CUBES", rows=14, depth=2, standing=True)
    api.set_up_studio([text], elevation=0.25, background=(0.02, 0.03, 0.06))
    text.modifiers.new("Flying Cubes", "NODES").node_group = flight_nodes()
    scene.frame_set(round((LAST_START + FLIGHT / 4) * scene.render.fps))

    folder.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "flying_cubes.blend"))
    scene.render.filepath = str(folder / "flying_cubes.png")
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(Path(sys.argv[-1]).resolve())
