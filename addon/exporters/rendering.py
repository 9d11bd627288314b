"""Rendering a scene to a picture or a movie."""

from pathlib import Path
from typing import Any

import bpy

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
    call_writer(bpy.ops.render.render, **options)
    require_whole(is_whole_mp4(draft) if as_movie else is_whole_png(draft))
    draft.rename(path)
    return summary


def _choose_h264(render: Any) -> None:
    if not bpy.app.ffmpeg.supported:
        raise GridformError("This build of Blender cannot write movies. Write .png frames")
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format, render.ffmpeg.codec = "MPEG4", "H264"
    render.ffmpeg.constant_rate_factor = "HIGH"
