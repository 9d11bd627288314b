"""The kinds of output, and the ones that Blender writes itself."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..blender.mesh.evaluated import evaluate
from ..core.errors import GridformError
from ..exporters import BufferExport, Exported, Exporter, PatchExport, PrintExport
from ..exporters.base import call_writer
from ..formats.completeness import is_whole_blend, is_whole_obj, is_whole_ply, require_whole
from ..generators import GENERATORS
from .flags import flag_for, from_flags
from .interruption import stop_if_interrupted
from .preview import FigurePicture, Preview


@dataclass(frozen=True, kw_only=True)
class BlenderFile(Exporter):
    """A .blend of the scene, or a mesh file of the selection."""

    extensions = (".blend", ".obj", ".ply")
    needs_geometry = False

    def write_file(self, obj: Any, path: Path) -> Exported:
        wm, selection = bpy.ops.wm, {"filepath": str(path), "export_selected_objects": True}
        match path.suffix.lower():
            case ".blend":
                call_writer(
                    wm.save_as_mainfile, filepath=str(path), relative_remap=False, copy=True
                )
                require_whole(is_whole_blend(path))
            case ".obj":
                call_writer(wm.obj_export, export_materials=False, export_colors=True, **selection)
                with evaluate(obj) as shown:
                    loose_edges = int((shown.faces_at_edges == 0).sum())
                    elements = len(shown.mesh.vertices) + len(shown.mesh.polygons) + loose_edges
                require_whole(is_whole_obj(path, elements))
            case ".ply":
                call_writer(wm.ply_export, **selection)
                with evaluate(obj) as shown:
                    require_whole(is_whole_ply(path, len(shown.mesh.loops)))
        stop_if_interrupted()
        return Exported(f"{len(obj.data.vertices):,} vertices")


def outputs_of(kind: str) -> list[type[Exporter]]:
    outputs = BlenderFile, PrintExport, BufferExport, Preview, PatchExport
    return [output for output in outputs if issubclass(GENERATORS[kind], output.applies_to)]


def exporter_for(kind: str, path: Path, given: dict[str, Any]) -> Exporter:
    """The exporter that the extension picks, with its options from the flags."""
    outputs = outputs_of(kind)
    by_extension = {extension: output for output in outputs for extension in output.extensions}
    if not (chosen := by_extension.get(path.suffix.lower())):
        raise GridformError(f"-o: must end in one of {', '.join(by_extension)}, not {path.name!r}")
    if "figure" in given:
        return _figure_exporter(outputs, path, given)
    for output in outputs:
        for name, setting in output.settings().items():
            if name in given and output is not chosen:
                forms = ", ".join(output.extensions)
                raise GridformError(f"{flag_for(name, setting)} is for {forms}, not {path.suffix}")
    return from_flags(chosen, given)


def _figure_exporter(outputs: list[type[Exporter]], path: Path, given: dict[str, Any]) -> Exporter:
    if path.suffix.lower() not in (".blend", *FigurePicture.extensions):
        raise GridformError(f"--figure is for .png, .mp4 and .blend, not {path.suffix}")
    chosen = BlenderFile if path.suffix.lower() == ".blend" else FigurePicture
    every: list[type[Exporter]] = [*outputs, FigurePicture]
    for output in every:
        for name, setting in output.settings().items():
            if name in given and name not in ("view", *chosen.settings()):
                raise GridformError(
                    f"{flag_for(name, setting)} does not go with --figure and {path.suffix}. "
                    "A picture of a figure is sized by --width-mm and --dpi"
                )
    return from_flags(chosen, given)
