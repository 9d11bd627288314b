"""3MF: one object in millimetres, with a closed part for each color.

The parts are runs of triangles in one mesh, each with vertices of its own and a base material.
Slicers ignore those materials. PrusaSlicer makes separate objects of components, and takes parts
and extruders only from a file of its own that names such runs. Bambu Studio and OrcaSlicer read
that file too, if the name of the application has "PrusaSlicer" in it.
"""

import functools
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np

from ..core.arrays import Array, Floats, Ints, blocks
from ..core.errors import GridformError
from ..core.printing.colors import hex_code
from ..core.printing.shapes import Shape

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_MODEL = "3D/3dmodel.model"
_TYPES = f"""{_XML}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="config" ContentType="application/xml"/>
</Types>
"""
_RELATIONSHIPS = f"""{_XML}\
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/{_MODEL}" \
Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"""
_START = f"""{_XML}<model unit="millimeter" xml:lang="en-US" \
xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<metadata name="Application">Gridform, in the layout of PrusaSlicer</metadata>
<resources>
"""
_END = """</triangles></mesh></object>
</resources>
<build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 {:.9g} {:.9g} 0"/></build>
</model>
"""
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_LINES_AT_ONCE = 8192
_LONGEST_LINE = 80


def write_3mf(
    path: Path, name: str, parts: Sequence[Shape], filaments: Sequence[str], decimals: int
) -> None:
    """`filaments` has the `hex_code` of each extruder, so that the pieces of a print agree."""
    lines = sum(len(part.points) + len(part.triangles) for part in parts)
    # Higher levels take three times as long to save a fifth.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("[Content_Types].xml", _TYPES)
        package.writestr("_rels/.rels", _RELATIONSHIPS)
        is_huge = lines * _LONGEST_LINE >= 2**31
        with package.open(_MODEL, "w", force_zip64=is_huge) as file:
            file.writelines(_model(name, parts, max(decimals, 1)))
        package.writestr("Metadata/Slic3r_PE_model.config", _config(name, parts, filaments))


def _model(name: str, parts: Sequence[Shape], decimals: int) -> Iterator[bytes]:
    bases = "".join(
        f'<base name={_quoted(part.name)} displaycolor="{hex_code(part.color)}"/>\n'
        for part in parts
    )
    yield (
        f'{_START}<basematerials id="1">\n{bases}</basematerials>\n'
        f'<object id="2" type="model" name={_quoted(name)} pid="1" pindex="0"><mesh><vertices>\n'
    ).encode()
    for part in parts:
        for block in blocks(len(part.points), _LINES_AT_ONCE):
            x, y, z = (_decimal(axis, decimals) for axis in part.points[block].T)
            yield _lines(b'<vertex x="', *x, b'" y="', *y, b'" z="', *z, b'"/>\n')
    yield b"</vertices><triangles>\n"
    first = 0
    for number, part in enumerate(parts):
        indices = _digits(np.arange(first, first := first + len(part.points)))
        end = f'" pid="1" p1="{number}"/>\n'.encode() if number else b'"/>\n'
        for block in blocks(len(part.triangles), _LINES_AT_ONCE):
            a, b, c = indices.take(part.triangles[block].T)
            yield _lines(b'<triangle v1="', a, b'" v2="', b, b'" v3="', c, end)
    # The build volume of the standard has no negative coordinates.
    corner = np.min([(part.points[:, 0].min(), part.points[:, 1].min()) for part in parts], axis=0)
    yield _END.format(*(0 - corner).tolist()).encode()


def _config(name: str, parts: Sequence[Shape], filaments: Sequence[str]) -> str:
    lines = ['<object id="2">', f'<metadata type="object" key="name" value={_quoted(name)}/>']
    first = 0
    for part in parts:
        last, extruder = first + len(part.triangles) - 1, filaments.index(hex_code(part.color)) + 1
        lines += [
            f'<volume firstid="{first}" lastid="{last}">',
            f'<metadata type="volume" key="name" value={_quoted(part.name)}/>',
            f'<metadata type="volume" key="extruder" value="{extruder}"/>',
            "</volume>",
        ]
        first = last + 1
    return "\n".join([f"{_XML}<config>", *lines, "</object>", "</config>\n"])


def _quoted(text: str) -> str:
    return quoteattr(_NOT_IN_XML.sub(" ", text))


def _lines(*fields: bytes | Array) -> bytes:
    """A line for each element of the arrays, which hold text that is padded with null bytes."""
    count = next(len(field) for field in fields if not isinstance(field, bytes))
    widths = [len(field) if isinstance(field, bytes) else field.itemsize for field in fields]
    template = b"".join(f if isinstance(f, bytes) else bytes(f.itemsize) for f in fields)
    text = bytearray(template) * count
    for field, start in zip(fields, np.cumsum([0, *widths]).tolist(), strict=False):
        if not isinstance(field, bytes):
            np.ndarray(count, field.dtype, text, start, len(template))[:] = field
    return bytes(text.replace(b"\0", b""))


def _decimal(values: Floats, decimals: int) -> tuple[bytes | Array, ...]:
    """The fields of each number."""
    whole, fraction = np.divmod(np.rint(abs(values) * 10.0**decimals), 10.0**decimals)
    if decimals > 15 or whole.max() > 1e15:
        raise GridformError("The object is too large or too small for a 3MF file. State a width")
    signs = np.where(values < 0, np.uint8(ord("-")), np.uint8(0))
    return (
        signs,
        _digits(whole.astype(np.int64)),
        b".",
        _digits(fraction.astype(np.int64), decimals),
    )


def _digits(numbers: Ints, least: int = 1) -> Array:
    """Each as bytes of one length, with zeros in front up to `least` digits, and then nulls."""
    width = max(len(str(numbers.max())), least)
    fours = [_four_digits().take(numbers // 10**n % 10**4) for n in range(0, width, 4)]
    digits = np.column_stack(fours[::-1]).view(np.uint8)[:, -width:].copy()
    for place in range(least, width):
        digits[:, -1 - place] *= numbers >= 10**place
    return digits.view(f"V{width}").ravel()


@functools.cache
def _four_digits() -> Array:
    return np.frombuffer(b"".join(b"%04d" % number for number in range(10**4)), np.uint32)
