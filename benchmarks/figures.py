"""Figures, mostly of the default height field: an edit of a setting, a frame and a picture."""

import itertools
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bl_ext.user_default.gridform import api

from .inputs import mountains
from .timing import FRAME, Comparison, best_time, clear_scene

# No value comes twice, so that nothing is found in a cache.
EDITS = {
    "title": lambda n: f"Ripple number {n}",
    "azimuth": lambda n: n / 10,
    "z_limits": lambda n: (-1, 1 + n),
    "size": lambda n: 2 + n / 10,
}
CUTS = (
    ("z_limits", "", lambda n: (-1, 0.05 + n / 2e3)),
    ("z_limits", " at both ends", lambda n: (-0.04 - n / 1e4, 0.04 + n / 1e4)),
    ("x_limits", " at both ends", lambda n: (-0.5 - n / 1e3, 0.6 + n / 1e3)),
)
TANGLECUBE = "x^4 + y^4 + z^4 - 2(x^2 + y^2 + z^2) + 1.6 = 0.3 sin(t)"
MOVING = {
    "curve": lambda: api.add_curve(x_formula="cos(3u + t)"),
    "vector field": lambda: api.add_vector_field(z_formula="z/2 + sin(t)"),
    "implicit surface": lambda: api.add_implicit(formula=TANGLECUBE),
}
LINES = {
    "wires": {"look": "GRID"},
    "contours": {"contours": True},
    "wires and contours": {"look": "GRID", "contours": True},
}
LINES_CUT = 0.045  # gives nearly the most contours that an automatic interval does
TERRAIN_SIDE = 256
PICTURE_MM = 40  # a third of the default, at which the peer takes over a minute

_counter = itertools.count(2)


def run() -> Iterator[Comparison]:
    yield from _surfaces()
    yield from _terrain()
    yield from _moving()
    yield from _lines()
    yield from _lines_on_others()
    yield from _pictures()


def _figure(obj: Any, **settings: Any) -> Any:
    return api.make_figure(obj, studio=True, **settings).gridform.figure


def _edit(settings: Any, name: str, value: Callable[[int], object]) -> float:
    return best_time(lambda: setattr(settings, name, value(next(_counter))), before=lambda: None)


def _frame() -> float:
    scene = bpy.context.scene
    return best_time(
        lambda: scene.frame_set(next(_counter) % scene.frame_end + 1), before=lambda: None
    )


def _surfaces() -> Iterator[Comparison]:
    clear_scene()
    settings = _figure(api.add_height_field(), color_bar=True)
    for name, value in EDITS.items():
        yield Comparison(f"Figure: a new `{name}`", _edit(settings, name, value), *FRAME)
    for job, turntable in ("a frame of its contents", False), ("a frame of a turntable", True):
        settings.turntable = turntable
        yield Comparison(f"Figure: {job}", _frame(), *FRAME)
    seconds = _edit(settings, "label_size", lambda n: 1 + n / 100)
    yield Comparison("Figure: a new `label_size` on a turntable", seconds, *FRAME)
    name, _, value = CUTS[1]
    seconds = _edit(settings, name, value)
    yield Comparison(f"Figure: `{name}` that cut both ends, on a turntable", seconds, *FRAME)
    for subject, formula in ("the ripple", {}), ("a saddle", {"formula": "x^2 - y^2"}):
        for name, where, value in CUTS:
            clear_scene()
            seconds = _edit(_figure(api.add_height_field(**formula), style="ARROWS"), name, value)
            job = f"`{name}` that cut {subject}{where}"
            yield Comparison(f"Figure with arrows: {job}", seconds, *FRAME)
    clear_scene()
    _figure(api.add_height_field(), style="ARROWS", z_limits=(-0.05, 0.05))
    yield Comparison(
        "Figure with arrows: a frame of the ripple, cut at both ends", _frame(), *FRAME
    )


def _terrain() -> Iterator[Comparison]:
    heights = 1000 * mountains(TERRAIN_SIDE).reshape(TERRAIN_SIDE, -1)
    bottom, top = np.quantile(heights, (0.1, 0.9))
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "heights.csv"), heights, delimiter=",")
        for lines, looks in {"": {}, **LINES}.items():
            clear_scene()
            settings = _figure(api.add_terrain(filepath=str(path), **looks))
            figure, subject = "Figure" + (lines and f" with {lines}"), f"a {TERRAIN_SIDE}² terrain"
            seconds = _edit(settings, "height", lambda n: 0.7 + n / 1e3)
            yield Comparison(f"{figure}: a new `height` for {subject}", seconds, *FRAME)
            job = f"{figure}: `z_limits` that cut {subject}"
            seconds = _edit(settings, "z_limits", lambda n: (-100, top + n / 100))
            yield Comparison(job, seconds, *FRAME)
            seconds = _edit(settings, "z_limits", lambda n: (bottom, top + n / 100))
            yield Comparison(f"{job} at both ends", seconds, *FRAME)


def _moving() -> Iterator[Comparison]:
    name, _, value = CUTS[2]
    for subject, add in MOVING.items():
        clear_scene()
        seconds = _edit(_figure(add()), name, value)
        yield Comparison(f"Figure: `{name}` that cut a moving {subject}", seconds, *FRAME)
        yield Comparison(f"Figure: a frame of that {subject}", _frame(), *FRAME)


def _lines() -> Iterator[Comparison]:
    for lines, looks in LINES.items():
        clear_scene()
        settings = _figure(api.add_height_field(**looks))
        seconds = _edit(settings, "size", lambda n: 2 + n / 1e3)
        yield Comparison(f"Figure with {lines}: a new `size`", seconds, *FRAME)
        seconds = _edit(settings, "height", lambda n: 0.3 + n / 1e4)
        yield Comparison(f"Figure with {lines}: a new `height`", seconds, *FRAME)
        settings.height = 0
        seconds = _edit(settings, "z_limits", lambda n: (-LINES_CUT - n / 1e6, LINES_CUT + n / 1e6))
        yield Comparison(f"Figure with {lines}: `z_limits` that cut both ends", seconds, *FRAME)
        yield Comparison(f"Figure with {lines}: a frame, cut at both ends", _frame(), *FRAME)


def _lines_on_others() -> Iterator[Comparison]:
    def cut(settings: Any, end: float) -> float:
        return _edit(settings, "x_limits", lambda n: (-end - n / 1e4, end + n / 1e4))

    for lines, looks in LINES.items():
        clear_scene()
        settings = _figure(api.add_implicit(formula=TANGLECUBE, **looks))
        figure, subject = f"Figure with {lines}", "a moving implicit surface"
        yield Comparison(f"{figure}: a frame of {subject}", _frame(), *FRAME)
        yield Comparison(f"{figure}: `x_limits` that cut {subject}", cut(settings, 1), *FRAME)
        # With a height of its own, each step has other proportions, and so other tubes.
        for where, height in ("", 0), (", stretched", 1):
            clear_scene()
            seconds = cut(_figure(api.add_bezier(shape="TEAPOT", **looks), height=height), 2.2)
            yield Comparison(f"{figure}: `x_limits` that cut the teapot{where}", seconds, *FRAME)


def _pictures() -> Iterator[Comparison]:
    def save(root: Any) -> float:
        with tempfile.TemporaryDirectory() as folder:
            job = partial(api.save_figure, root, Path(folder, "a.png"), width_mm=PICTURE_MM)
            return best_time(job, before=lambda: None, repeats=2)

    for subject, opacity in ("a bowl", 1), ("a see-through bowl", 0.6):
        clear_scene()
        bowl = api.add_height_field(formula="x^2 + y^2", opacity=opacity)
        root, material = api.make_figure(bowl), bowl.active_material
        seconds = save(root)
        # Any further input leaves a material to Cycles.
        material.node_tree.nodes["Principled BSDF"].inputs["IOR"].default_value += 1e-4
        job = f"Save Figure: {subject}, {PICTURE_MM} mm at 300 DPI"
        yield Comparison(job, seconds, "The same, lit by Cycles", save(root))
        bpy.data.materials.remove(material)
