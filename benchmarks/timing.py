"""Timing, and the rows of the table."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import bpy
from bl_ext.user_default.gridform.core import cache

DATA = Path(os.environ.get("GRIDFORM_DATA") or Path(__file__).parents[2] / "shared" / "data")
"""The optional folder of real files."""

FRAME = "One 60 Hz frame", 1 / 60, 1
"""The peer, its time and the goal of a job that should keep up with the screen."""

Job = Callable[[], object]


class Comparison(NamedTuple):
    job: str
    seconds: float
    peer: str
    peer_seconds: float
    goal: float | None = None
    """Least speed-up wanted. "Within 2x of the peer's time" is 0.5."""

    header = "| Job | Gridform | Peer | Its time | Speed-up | Goal |\n|---|--:|---|--:|--:|--:|"

    def as_row(self) -> str:
        speed_up = self.peer_seconds / self.seconds
        goal = "" if self.goal is None else f"{self.goal:.3g}x"
        if self.goal and speed_up < self.goal:
            goal += " (missed)"
        ours, theirs = (
            f"{1000 * seconds:,.1f} ms" for seconds in (self.seconds, self.peer_seconds)
        )
        return f"| {self.job} | {ours} | {self.peer} | {theirs} | {speed_up:.2f}x | {goal} |"


def clear_scene() -> None:
    """Remove all objects and everything that Gridform remembers, so that a run starts cold."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.curves, *bpy.data.images])
    bpy.context.view_layer.update()
    cache.clear()


def best_time(job: Job, *, before: Job = clear_scene, repeats: int = 7) -> float:
    """Seconds for `job` and the depsgraph update after it. `before` is not timed."""
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        job()
        bpy.context.view_layer.update()
        times.append(time.perf_counter() - start)
    return min(times)
