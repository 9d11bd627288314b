"""Implicit surfaces against volumes in Geometry Nodes, and frames of the other plots in space."""

import functools
import math
from collections.abc import Iterator

import bpy

from .peers import Tree, add_with_modifier
from .timing import FRAME, Comparison, best_time, clear_scene

GYROID = "sin(x)cos(y) + sin(y)cos(z) + sin(z)cos(x) = 0"
TANGLED = "sin(x + sin(y + z)) + cos(rho) = 0"
MOVING = {
    "implicit": {"formula": "x^4 + y^4 + z^4 - 2(x^2 + y^2 + z^2) + 1.6 = 0.2sin(t)"},
    "curve": {"x_formula": "cos(3u + t)"},
    "vector_field": {"z_formula": "sin(x + t)"},
}


def run() -> Iterator[Comparison]:
    jobs = ("Gyroid", GYROID, _gyroid), ("An equation that does not separate", TANGLED, _tangled)
    for name, formula, field in jobs:
        for side in 128, 256:
            peer = best_time(functools.partial(add_with_modifier, _volume(field, side)), repeats=3)
            ours = best_time(functools.partial(_add, formula, side), repeats=3)
            goal = 2 if formula == GYROID else None
            yield Comparison(f"{name}, {side}³", ours, "Volume Cube, Volume to Mesh", peer, goal)
    large = best_time(functools.partial(_add, TANGLED, 512), repeats=1)
    yield Comparison("The same, 512³", large, "Its time at 256³, scaled", 8 * ours)
    scene = bpy.context.scene
    for kind, settings in MOVING.items():
        clear_scene()
        getattr(bpy.ops.gridform, f"add_{kind}")(**settings)
        frame = best_time(lambda: scene.frame_set(scene.frame_current + 1), before=lambda: None)
        yield Comparison(f"A frame of the default {bpy.context.object.name}", frame, *FRAME)
    clear_scene()


def _add(formula: str, side: int) -> None:
    box = dict.fromkeys(("x_range", "y_range", "z_range"), (-math.tau, math.tau))
    bpy.ops.gridform.add_implicit(formula=formula, resolution=(side,) * 3, colormap="NONE", **box)


def _volume(field, side: int) -> bpy.types.NodeTree:
    tree = Tree()
    density = tree.math("ADD", field(tree, tree.node("GeometryNodeInputPosition")[0]), 3)
    inputs = {"Density": density, "Min": (-math.tau,) * 3, "Max": (math.tau,) * 3}
    inputs |= {f"Resolution {axis}": side for axis in "XYZ"} | {"Background": 0}
    volume = tree.node("GeometryNodeVolumeCube", inputs)[0]
    return tree.finish(tree.node("GeometryNodeVolumeToMesh", {"Volume": volume, "Threshold": 3})[0])


def _gyroid(tree: Tree, position):
    x, y, z = tree.node("ShaderNodeSeparateXYZ", {0: position})
    turned = tree.node("ShaderNodeCombineXYZ", {0: y, 1: z, 2: x})[0]
    sines = tree.node("ShaderNodeVectorMath", {0: position}, operation="SINE")[0]
    cosines = tree.node("ShaderNodeVectorMath", {0: turned}, operation="COSINE")[0]
    return tree.node("ShaderNodeVectorMath", {0: sines, 1: cosines}, operation="DOT_PRODUCT")[
        "Value"
    ]


def _tangled(tree: Tree, position):
    x, y, z = tree.node("ShaderNodeSeparateXYZ", {0: position})
    rho = tree.node("ShaderNodeVectorMath", {0: position}, operation="LENGTH")["Value"]
    wave = tree.math("SINE", tree.math("ADD", x, tree.math("SINE", tree.math("ADD", y, z))))
    return tree.math("ADD", wave, tree.math("COSINE", rho))
