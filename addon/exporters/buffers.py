"""Vertex and index buffers, as glTF, a C header or a JavaScript module."""

from dataclasses import dataclass
from pathlib import Path

import bpy

from ..blender.mesh import evaluated
from ..blender.progress import progress
from ..core.buffers import packing
from ..core.buffers.vertex_layout import PRESETS, parse_layout, preset_for
from ..formats import c_header, gltf, javascript
from ..settings.kinds import Choice, Flag, Text, declare
from .base import Exported, Exporter

_COLORS_LEFT_OUT = (
    "Its material does not show its colors, so they are left out. "
    "To keep them, name color in the layout with no question mark"
)


@dataclass(frozen=True, kw_only=True)
class BufferExport(Exporter):
    """Write the object as vertex and index buffers in your own layout."""

    extensions = (".glb", ".gltf", ".h", ".js", ".mjs")

    vertex_layout: str = declare(
        Text(
            "Layout",
            "The attributes in order, as in position:float32x3,normal:snorm8x3, or a preset: "
            + ", ".join(PRESETS),
            "auto",
        )
    )
    interleaved: bool = declare(
        Flag("Interleaved", "Keep a vertex's attributes together, not in one block each", True)
    )
    index_type: str = declare(
        Choice(
            "Indices",
            "Type of the indices",
            "AUTO",
            options={
                "AUTO": ("Automatic", "16 bits, or 32 where the mesh needs them"),
                "UINT8": ("8-bit", "Up to 255 vertices"),
                "UINT16": ("16-bit", "Up to 65,535 vertices"),
                "UINT32": ("32-bit", "Any number of vertices"),
            },
        )
    )
    wireframe: bool = declare(
        Flag("Wireframe", "Add a second index buffer that draws the edges as lines", False)
    )
    up: str = declare(
        Choice(
            "Up",
            "The axis that points up in the buffers",
            "Y",
            options={"Y": ("Y", "As in glTF and most renderers"), "Z": ("Z", "As in Blender")},
        )
    )

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        fields, suffix = parse_layout(self.vertex_layout), path.suffix.lower()
        is_gltf = suffix in (".glb", ".gltf")
        if is_gltf:
            gltf.check_layout(fields)
        with progress() as report:
            with evaluated.evaluate(obj) as shown:
                shown_fields = [f for f in fields if not (f.role == "color" and f.optional)]
                if is_gltf and shown_fields != list(fields) and shown.has_hidden_colors:
                    fields = shown_fields  # a viewer would multiply the material's color by them
                    shown.warnings.append(_COLORS_LEFT_OUT)
                mesh = shown.drawable(fields, wireframe=self.wireframe)
            report(0.3)
            buffers = packing.pack(
                mesh,
                [field for field in fields if field.name in mesh.attributes],
                interleaved=self.interleaved,
                index_bits=self._index_bits(),
                wireframe=self.wireframe,
                y_up=self.up == "Y",
                flip_v=is_gltf,
            )
            report(0.6)
            if is_gltf:
                gltf.write_gltf(path, buffers)
            elif suffix == ".h":
                c_header.write_c_header(path, buffers)
            else:
                javascript.write_module(path, buffers)
        summary = f"{buffers.vertex_count:,} vertices, {buffers.indices.size:,} indices"
        return Exported(summary, tuple(shown.warnings))

    def _index_bits(self) -> int | None:
        if self.index_type == "AUTO":
            return preset_for(self.vertex_layout).index_bits
        return int(self.index_type.removeprefix("UINT"))
