"""Every option of every kind, through each way in, on a tiny, a usual and a ten times usual job."""

import contextlib
import io
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.cli import command as cli
from bl_ext.user_default.gridform.cli.flags import dashed
from bl_ext.user_default.gridform.generators import GENERATORS
from bl_ext.user_default.gridform.settings.kinds import Choice, Flag

from .inputs import mountains
from .timing import best_time, clear_scene

Settings = dict[str, Any]
SCALES = 0.01, 1, 10  # of the usual number of vertices
LONG = 0.1  # seconds. A job that takes more is timed only once in each way
LINE = "Quick zephyrs blow"
# Those that a number switches on, or that need another setting. All others are found by their type.
MORE_OPTIONS: dict[str, list[Settings]] = {
    "grid": [{"style": "LINES", "line_width": 1e-4, "colors": "AXES"}],
    "height_field": [{"z_range": (-0.05, 0.1)}],
    "parametric": [{"z_range": (-0.2, 0.3)}],
    "terrain": [{"max_error": 20}, {"max_triangles": 3000}, {"max_error": 20, "solid": True}],
}
NEED_AN_INPUT = {("outline", "FILE"), ("shape", "NURBS")}


class Row(NamedTuple):
    job: str
    vertex_counts: list[int]
    seconds: list[list[float]]
    """By size, then by way."""

    header = "| Job | Vertices | Tiny | Usual | Ten times | Growth |\n|---|--:|--:|--:|--:|--:|"

    def as_row(self) -> str:
        """A growth of 1 is in step with the input or the output, whichever grew more."""
        times = (" / ".join(f"{1000 * way:,.1f}" for way in ways) for ways in self.seconds)
        (_, usual, large), (_, few, many) = self.seconds, self.vertex_counts
        growth = max(b / a for a, b in zip(usual, large, strict=True)) / max(many / few, 10)
        return f"| {self.job} | {few:,} | {' | '.join(times)} | {growth:.2f}x |"


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for kind, generator in GENERATORS.items():
            sizes = [_size(kind, scale, Path(folder)) for scale in SCALES]
            for option in _options(kind):
                timed = [_time(kind, size | option, edit, Path(folder)) for size, edit in sizes]
                names = (f"`{name}={value}`" for name, value in option.items())
                yield Row(", ".join([generator.display_name, *names]), *zip(*timed, strict=True))


def _options(kind: str) -> Iterator[Settings]:
    yield {}
    for name, setting in GENERATORS[kind].settings().items():
        if isinstance(setting, Flag):
            yield {name: not setting.default}
        elif isinstance(setting, Choice) and setting.section != "Reading":
            others = [option for option in setting.options if option != setting.default]
            others = [option for option in others if (name, option) not in NEED_AN_INPUT]
            yield from ({name: option} for option in others[: 2 if name == "colormap" else None])
    yield {"merge_distance": 1e-5}
    yield from MORE_OPTIONS.get(kind, [])


def _size(kind: str, scale: float, folder: Path) -> tuple[Settings, Settings]:
    """Settings for a job of this size, and a small edit to them that needs a whole new mesh."""

    def side(usual: int) -> int:
        return max(round(usual * scale**0.5), 4)

    if kind == "terrain":
        path = folder / str(scale) / "N44W072.hgt"
        path.parent.mkdir(exist_ok=True)
        (2000 * mountains(side(256))).astype(">i2").tofile(path)
        return {"filepath": str(path), "crop_size": (0, 0)}, {"crop_size": (side(256) - 1, 0)}
    if kind == "voxel_text":
        text = r"\n".join([LINE] * round(scale)) or LINE[0]
        return {"text": text}, {"text": f"{text}."}
    if kind == "bezier":
        return {"samples": side(16)}, {"samples": side(16) + 1}
    if kind == "lithophane":
        pixel = GENERATORS[kind].settings()["pixel_size"].default / scale**0.5
        return {"pixel_size": pixel}, {"pixel_size": 1.02 * pixel}
    if kind == "implicit":
        count = side(64)  # its vertices lie on a surface
        return {"resolution": (count,) * 3}, {"resolution": (count + 1, count, count)}
    if kind == "vector_field":
        count = max(round(7 * scale ** (1 / 3)), 2)
        return {"resolution": (count,) * 3}, {"resolution": (count + 1, count, count)}
    name = "cells" if kind == "grid" else "resolution"
    x, *others = map(side, GENERATORS[kind].settings()[name].default)
    return {name: (x, *others)}, {name: (x + 2, *others)}


def _time(kind: str, settings: Settings, edit: Settings, folder: Path) -> tuple[int, list[float]]:
    """The vertex count, and seconds by operator, sidebar, api and command."""

    def add() -> None:
        getattr(api, f"add_{kind}")(**settings)

    def add_afresh() -> None:
        clear_scene()
        getattr(bpy.ops.gridform, f"add_{kind}")(**settings)
        bpy.context.view_layer.update()

    def change() -> None:
        for name, value in edit.items():
            setattr(getattr(bpy.context.object.gridform, kind), name, value)

    def command() -> None:
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            output = str(folder / "out.blend")
            assert not cli.main([dashed(kind), *_flags(settings), "-o", output]), errors.getvalue()

    def operate() -> None:
        getattr(bpy.ops.gridform, f"add_{kind}")(**settings)

    operator = best_time(operate, repeats=1)
    repeats = 1 if operator > LONG else 2
    if repeats > 1:
        operator = min(operator, best_time(operate, repeats=repeats))
    count = len(bpy.context.object.data.vertices)
    sidebar = best_time(change, before=add_afresh, repeats=repeats)
    scripted = best_time(add, repeats=repeats)
    return count, [operator, sidebar, scripted, best_time(command, repeats=1)]


def _flags(settings: Settings) -> Iterator[str]:
    for name, value in settings.items():
        yield f"--{'no-' * (value is False)}{dashed(name)}"
        if not isinstance(value, bool):
            yield from map(str, value if isinstance(value, tuple) else [value])
