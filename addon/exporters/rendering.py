"""Rendering a scene to a picture or a movie."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..blender.progress import progress
from ..core.errors import GridformError
from ..formats.completeness import is_whole_mp4, is_whole_png, require_whole
from .base import call_writer


def is_movie(path: Path) -> bool:
    return path.suffix.lower() == ".mp4"


def render_to(scene: Any, path: Path) -> str:
    """Returns a summary. A movie has the scene's frame range."""
    render, as_movie = scene.render, is_movie(path)
    summary = f"{render.resolution_x} x {render.resolution_y} pixels"
    if as_movie:
        summary += f", {scene.frame_end - scene.frame_start + 1} frames"
        _choose_h264(render)
    # Blender would put a frame number in the place of any # in the name.
    draft = path.with_name(f"render{path.suffix.lower()}")
    render.filepath, render.use_file_extension = str(draft), False
    options = {"scene": scene.name, "animation": as_movie, "write_still": not as_movie}
    with _counting_frames(scene):
        call_writer(bpy.ops.render.render, **options)
    require_whole(is_whole_mp4(draft) if as_movie else is_whole_png(draft))
    draft.rename(path)
    return summary


@contextlib.contextmanager
def _counting_frames(scene: Any) -> Iterator[None]:
    """A render that an export waits for has no progress bar of its own."""
    first, count = scene.frame_start, scene.frame_end - scene.frame_start + 1
    handlers: Any = bpy.app.handlers.render_write
    with progress(is_long=True) as report:

        def on_frame(*_: object) -> None:
            report((scene.frame_current - first + 1) / count)

        handlers.append(on_frame)
        try:
            yield
        finally:
            handlers.remove(on_frame)


def _choose_h264(render: Any) -> None:
    if not bpy.app.ffmpeg.supported:
        raise GridformError("This build of Blender cannot write movies. Write .png frames")
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format, render.ffmpeg.codec = "MPEG4", "H264"
    render.ffmpeg.constant_rate_factor = "HIGH"
