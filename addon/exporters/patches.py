"""The control points of a Bezier surface."""

import os
from dataclasses import dataclass

import bpy

from ..blender.paths import output_path
from ..cage.feature import current_model
from ..formats import patches
from .base import Exported, Exporter


@dataclass(frozen=True, kw_only=True)
class PatchExport(Exporter):
    """Save the control points as a .bpt or .bez file, or in the format that was opened."""

    extensions = (".bpt", ".bez")

    def export(self, obj: bpy.types.Object, filepath: str | os.PathLike[str]) -> Exported:
        """Takes any name, since the other patch formats have no extension of their own."""
        path, model = output_path(filepath), current_model(obj)
        count = len(model.patches)
        return Exported(f"{count:,} patch{'es' * (count != 1)}", patches.write_model(path, model))
