"""Formula surfaces: a first build, frames and slider steps, and growth with the vertex count."""

import functools
import itertools
from collections.abc import Iterator

import bpy
from bl_ext.user_default.gridform import api

from .peers import Tree, add_with_modifier
from .timing import Comparison, best_time, clear_scene

SIDE = 1024
RIPPLE = "0.2*sin(25*sqrt(x^2+y^2)+t)"
OTHERS = {
    "Peaks": "3(1-x)^2 exp(-x^2-(y+1)^2) - 10(x/5-x^3-y^5) exp(-x^2-y^2)",
    "Waves": "sin(5x + 3y) cos(4xy)",
    "Dome with a rim": "sqrt(0.8 - (x-0.1)^2 - (y-0.05)^2)",
    "Noise": "noise(4x, 4y)",
}


def run() -> Iterator[Comparison]:
    tree = Tree()
    group = tree.finish(tree.ripple(tree.grid(SIDE)))
    nodes = best_time(lambda: add_with_modifier(group))
    ours = best_time(lambda: _add(RIPPLE))
    yield Comparison("Ripple formula, 1024²", ours, "Geometry Nodes", nodes, 1 / 2)
    yield from _frames()
    yield from _growth()


def _add(formula: str, side: int = SIDE) -> None:
    bpy.ops.gridform.add_height_field(formula=formula, resolution=(side, side), colormap="NONE")


def _frames() -> Iterator[Comparison]:
    counter = itertools.count(2)
    repeated = functools.partial(best_time, before=lambda: None, repeats=30)

    def frame() -> None:
        bpy.context.scene.frame_set(next(counter))

    clear_scene()
    _add("0")
    api.detach(flat := bpy.context.object)
    tree = Tree()
    flat.modifiers.new("Nodes", "NODES").node_group = tree.finish(tree.ripple(tree.geometry))
    peer = "Set Position on a stored mesh", repeated(frame)

    clear_scene()
    _add(RIPPLE)
    yield Comparison("A frame of the ripple, 1024²", repeated(frame), *peer, 1 / 2)
    bpy.ops.gridform.convert_to_nodes()
    yield Comparison("A frame of it as nodes", repeated(frame), *peer, 1 / 1.2)

    clear_scene()
    _add("a*sin(k*25*sqrt(x^2+y^2)+t)")
    sliders = bpy.context.object.gridform.height_field.sliders
    for name, meaning in (("a", "height"), ("k", "wavelength")):
        step = repeated(lambda name=name: setattr(sliders, name, 1 + next(counter) / 1000))
        yield Comparison(f"A slider step of its {meaning}", step, *peer, 1 / 2)

    clear_scene()
    _add("0.2*sin(25*sqrt((x-0.3)^2+(y-0.1)^2)+t)")
    yield Comparison("A frame of a ripple off the centre", repeated(frame), *peer, 1 / 2)


def _growth() -> Iterator[Comparison]:
    """A speed-up of 1 is a cost in step with the vertex count."""
    for name, formula in OTHERS.items():
        middle = best_time(functools.partial(_add, formula), repeats=3)
        for side, repeats in ((64, 5), (4096, 2)):
            ours = best_time(functools.partial(_add, formula, side), repeats=repeats)
            peer = f"Its {1000 * middle:.0f} ms at 1024², scaled"
            yield Comparison(f"{name}, {side}²", ours, peer, middle * (side / SIDE) ** 2)
    clear_scene()
