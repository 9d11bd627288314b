"""The control points of a Bezier surface."""

import os
from dataclasses import dataclass

import bpy

from ..blender.paths import output_path
from ..cage.feature import current_model
from ..core.errors import GridformError
from ..formats import c_header, patches
from ..formats.files import replacing
from ..generators.bezier import Bezier
from .base import Exported, Exporter

_OTHER_FORMATS = """
    obj mtl stl ply off 3mf amf glb gltf bin fbx dae abc usd usda usdc usdz x3d wrl 3ds blend
    3dm igs iges stp step dxf dwg rib pov c cc cpp js mjs ts py json xml html csv npy npz
    png jpg jpeg tif tiff exr svg pdf zip
"""


@dataclass(frozen=True, kw_only=True)
class PatchExport(Exporter):
    """Save the control points as a .bpt or .bez file, a C header, or in the format opened."""

    extensions = (".bpt", ".bez")
    applies_to = Bezier

    def export(self, obj: bpy.types.Object, filepath: str | os.PathLike[str]) -> Exported:
        """Takes most names, since the other patch formats have no extension of their own."""
        path, model = output_path(filepath), current_model(obj)
        suffix, count = path.suffix.lower(), len(model.patches)
        summary = f"{count:,} patch{'es' * (count != 1)}"
        if suffix[1:] in _OTHER_FORMATS.split():
            raise GridformError(
                f"Patches cannot be written as {suffix}. End the name in .bpt, .bez, .h or .txt"
            )
        if suffix not in (".h", ".hpp"):
            return Exported(summary, patches.write_model(path, model))
        with replacing(path) as draft:
            c_header.write_patch_header(draft, obj.name, model.patches)
        return Exported(summary)
