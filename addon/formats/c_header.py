"""Buffers, or Bezier control points, as a header for C89 (with stdint.h) and C++."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..core.arrays import Array
from ..core.bezier.patches import Patches
from ..core.buffers.packing import Buffers, Packed
from ..core.buffers.vertex_layout import Component, identifier
from ..core.errors import GridformError

_ROWS_AT_ONCE = 20_000

_OPENING = """\
/* Vertex and index buffers, written by Gridform.
 *
 * Axes     Right-handed, +{up} up. Positions are in the object's own space, and
 *          {name}_model_matrix (column-major) takes them to the world.
 * Winding  Front faces are counter-clockwise.
 * UVs      The origin is at the bottom left of the image.
 * Colors   Linear, not sRGB, with straight alpha.
 * Layout   {arrangement}. An attribute of vertex i is at byte
 *          OFFSET + i * STRIDE of {name}_vertices, and is padded with zeros to 4 bytes.
 */
#ifndef {NAME}_BUFFERS_H
#define {NAME}_BUFFERS_H

#include <stdint.h>
"""
_PATCH_OPENING = """\
/* The control points of Bezier patches, written by Gridform.
 *
 * {name}_patches  For each patch: its first point, and its numbers of rows and of columns.
 * {name}_points   Patch by patch, row by row. U runs along a row, and V from row to row.
 *   A point is x y z or, if POINT_SIZE is 4, the homogeneous xw yw zw w, as glMap2f takes it.
 */
#ifndef {NAME}_PATCHES_H
#define {NAME}_PATCHES_H
"""
_STORAGE = """
#ifndef GRIDFORM_DATA
#ifdef __GNUC__
#define GRIDFORM_DATA static const __attribute__((unused))
#else
#define GRIDFORM_DATA static const
#endif
#endif
"""


def write_c_header(path: Path, buffers: Buffers) -> None:
    name = _prefix(buffers.name)
    opening = _OPENING.format(
        name=name,
        NAME=name.upper(),
        up="Y" if buffers.y_up else "Z",
        arrangement="Interleaved" if buffers.interleaved else "One block an attribute",
    )
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(opening + _STORAGE)
        for group in _constants(buffers):
            file.write("\n")
            file.writelines(f"#define {name.upper()}_{key} {value}\n" for key, value in group)
        file.writelines(_array(f"{name}_model_matrix", buffers.matrix.T.astype("f4")))
        file.writelines(_array(f"{name}_base_color", np.array([buffers.base_color], "f4")))
        file.writelines(_vertices(name, buffers))
        file.writelines(_array(f"{name}_indices", buffers.indices))
        if buffers.wireframe is not None:
            file.writelines(_array(f"{name}_wireframe_indices", buffers.wireframe))
        file.write("\n#endif\n")


def write_patch_header(path: Path, title: str, patches: Patches) -> None:
    name, sizes = _prefix(title), patches.sizes
    if not (np.abs(patches.coordinates) < np.finfo("f4").max).all():
        raise GridformError("A control point does not fit in a C float")
    points, counts = patches.coordinates.astype("f4"), sizes.prod(axis=1)
    constants = {
        "PATCH_COUNT": len(patches),
        "POINT_COUNT": len(points),
        "POINT_SIZE": points.shape[1],
    }
    if (sizes == sizes[0]).all():
        constants |= {"ROWS": sizes[0, 0], "COLUMNS": sizes[0, 1]}
    table = np.column_stack([counts.cumsum() - counts, sizes])
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(_PATCH_OPENING.format(name=name, NAME=name.upper()) + _STORAGE + "\n")
        file.writelines(f"#define {name.upper()}_{key} {n}\n" for key, n in constants.items())
        for kind, array, rows in ("long", "patches", table), ("float", "points", points):
            file.write(
                f"\nGRIDFORM_DATA {kind} {name}_{array}[{len(rows)}][{rows.shape[1]}] = {{\n"
            )
            file.writelines([*_rows("{" + _places(rows) + "}", [rows]), "};\n"])
        file.write("\n#endif\n")


def _prefix(title: str) -> str:
    """Names reach the file only as identifiers, so no name can end a comment or break a line."""
    name = identifier(title)
    return f"mesh_{name}" if name[0].isdigit() or name.split("_")[0] == "gl" else name


def _constants(buffers: Buffers) -> Iterator[list[tuple[str, object]]]:
    yield [
        ("VERTEX_COUNT", buffers.vertex_count),
        *([("STRIDE", buffers.attributes[0].stride)] if buffers.interleaved else []),
        ("MODE", "0x0004 /* GL_TRIANGLES */" if buffers.has_triangles else "0x0001 /* GL_LINES */"),
        ("INDEX_COUNT", buffers.indices.size),
        ("INDEX_TYPE", _gl_type(buffers.index_component)),
    ]
    if buffers.wireframe is not None:
        yield [("WIREFRAME_INDEX_COUNT", f"{buffers.wireframe.size} /* for GL_LINES */")]
    for attribute in buffers.attributes:
        field, member = attribute.field, _member(attribute).upper()
        yield [
            (f"{member}_SIZE", f"{field.width} /* {field.format} */"),
            (f"{member}_TYPE", _gl_type(field.component)),
            (f"{member}_NORMALIZED", int(field.component.normalized)),
            (f"{member}_STRIDE", attribute.stride),
            (f"{member}_OFFSET", attribute.offset),
        ]


def _gl_type(component: Component) -> str:
    return f"0x{component.gl_code:04X} /* {component.gl_name} */"


def _member(attribute: Packed) -> str:
    """The prefix keeps a named attribute apart from keywords and from our own constants."""
    return attribute.field.role or f"attr_{attribute.field.symbol}"


def _c_type(values: Array) -> str:
    return "float" if values.dtype.kind == "f" else f"{values.dtype.name}_t"


def _vertices(name: str, buffers: Buffers) -> Iterator[str]:
    """An array of structs, or one struct of arrays. Either way its name is its address."""
    yield "\ntypedef struct {\n"
    for attribute in buffers.attributes:
        values = attribute.values
        length = values.shape[1] if buffers.interleaved else values.size
        yield f"    {_c_type(values)} {_member(attribute)}[{length}];\n"
    blocks = [attribute.values for attribute in buffers.attributes]
    kind = f"{name}_vertex" if buffers.interleaved else f"{name}_blocks"
    yield f"}} {kind};\n\nGRIDFORM_DATA {kind} {name}_vertices"
    if buffers.interleaved:
        yield f"[{buffers.vertex_count}] = {{\n"
        yield from _rows("{{" + "}, {".join(map(_places, blocks)) + "}}", blocks)
        yield "};\n"
    else:
        yield "[1] = {{\n"
        for block in blocks:
            yield from ("  {\n", *_rows(_places(block), [block]), "  },\n")
        yield "}};\n"


def _array(name: str, values: Array) -> Iterator[str]:
    yield f"\nGRIDFORM_DATA {_c_type(values)} {name}[{values.size}] = {{\n"
    yield from _rows(_places(values), [values])
    yield "};\n"


def _places(values: Array) -> str:
    return ", ".join(["%sf" if values.dtype.kind == "f" else "%d"] * values.shape[1])


def _rows(template: str, blocks: Sequence[Array]) -> Iterator[str]:
    """A line for each row of the (n, width) `blocks`, side by side."""
    for start in range(0, len(blocks[0]), _ROWS_AT_ONCE):
        cells = np.hstack([_cells(block[start : start + _ROWS_AT_ONCE]) for block in blocks])
        yield f"    {template},\n" * len(cells) % tuple(cells.ravel().tolist())


def _cells(values: Array) -> Array:
    if values.dtype.kind != "f":
        return values.astype(object)
    # numpy spells a float32 in the fewest digits that give it back, but slowly: once each, then.
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.astype(str).astype(object)[places.reshape(values.shape)]
