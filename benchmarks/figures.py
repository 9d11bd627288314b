"""A figure of the default height field, with its camera: an edit of a setting, and a frame."""

import itertools
from collections.abc import Iterator

import bpy
from bl_ext.user_default.gridform import api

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


def run() -> Iterator[Comparison]:
    scene, counter = bpy.context.scene, itertools.count(2)
    clear_scene()
    settings = api.make_figure(api.add_height_field(), studio=True, color_bar=True).gridform.figure
    for name, value in EDITS.items():
        seconds = best_time(
            lambda n=name, v=value: setattr(settings, n, v(next(counter))), before=lambda: None
        )
        yield Comparison(f"Figure: a new `{name}`", seconds, *FRAME)
    for job, turntable in ("a frame of its contents", False), ("a frame of a turntable", True):
        settings.turntable = turntable
        seconds = best_time(lambda: scene.frame_set(next(counter)), before=lambda: None)
        yield Comparison(f"Figure: {job}", seconds, *FRAME)
    seconds = best_time(
        lambda: setattr(settings, "label_size", 1 + next(counter) / 100), before=lambda: None
    )
    yield Comparison("Figure: a new `label_size` on a turntable", seconds, *FRAME)
    name, _, value = CUTS[1]
    seconds = best_time(lambda: setattr(settings, name, value(next(counter))), before=lambda: None)
    yield Comparison(f"Figure: `{name}` that cut both ends, on a turntable", seconds, *FRAME)
    for subject, formula in ("the ripple", {}), ("a saddle", {"formula": "x^2 - y^2"}):
        for name, where, value in CUTS:
            clear_scene()
            root = api.make_figure(api.add_height_field(**formula), studio=True, style="ARROWS")
            seconds = best_time(
                lambda s=root.gridform.figure, n=name, v=value: setattr(s, n, v(next(counter))),
                before=lambda: None,
            )
            job = f"`{name}` that cut {subject}{where}"
            yield Comparison(f"Figure with arrows: {job}", seconds, *FRAME)
    clear_scene()
    api.make_figure(api.add_height_field(), studio=True, style="ARROWS", z_limits=(-0.05, 0.05))
    seconds = best_time(lambda: scene.frame_set(next(counter)), before=lambda: None)
    yield Comparison("Figure with arrows: a frame of the ripple, cut at both ends", seconds, *FRAME)
