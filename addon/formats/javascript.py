"""Buffers as a JavaScript module, for WebGL and WebGPU."""

import base64
import json
from pathlib import Path

from ..core.arrays import Array
from ..core.buffers.packing import Buffers

_LINES, _TRIANGLES = 1, 4

_OPENING = """\
// Vertex and index buffers, written by Gridform.
//
// Axes     Right-handed, +{up} up. Positions are in the object's own space, and
//          modelMatrix (column-major) takes them to the world.
// Winding  Front faces are counter-clockwise.
// UVs      The origin is at the bottom left of the image.
// Colors   Linear, not sRGB, with straight alpha.
// Layout   An attribute of vertex i is at byte offset + i * stride of vertices.

function decode(base64) {{
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}}

"""


def write_module(path: Path, buffers: Buffers) -> None:
    attributes = {
        field.symbol: {
            "size": field.width,
            "type": field.component.gl_code,
            "normalized": field.component.normalized,
            "stride": stride,
            "offset": offset,
            "format": field.format,
        }
        for field, offset, stride, _ in buffers.attributes
    }
    # The object's name reaches the file only as a JSON string.
    exports = {
        "name": json.dumps(buffers.name),
        "vertexCount": buffers.vertex_count,
        "mode": _TRIANGLES if buffers.has_triangles else _LINES,
        "indexType": buffers.index_component.gl_code,
        "attributes": json.dumps(attributes, indent=2),
        "modelMatrix": f"new Float32Array({buffers.matrix.T.ravel().tolist()})",
        "baseColor": f"new Float32Array({json.dumps(list(map(float, buffers.base_color)))})",
        "vertices": _typed_array(buffers.vertex_data()),
        "indices": _typed_array(buffers.indices),
    }
    if buffers.wireframe is not None:
        exports["wireframeIndices"] = _typed_array(buffers.wireframe)
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(_OPENING.format(up="Y" if buffers.y_up else "Z"))
        file.writelines(f"export const {name} = {value};\n" for name, value in exports.items())


def _typed_array(values: Array) -> str:
    text = base64.b64encode(values.tobytes()).decode()
    return f'new Uint{8 * values.itemsize}Array(decode("{text}"))'
