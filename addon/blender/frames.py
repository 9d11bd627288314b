"""The frames of a scene at which to look at an animation."""

from typing import Any

from ..core.sampling import evenly


def frames_of(scene: Any, most: int) -> list[int]:
    return evenly(range(scene.frame_start, scene.frame_end + 1), most)
