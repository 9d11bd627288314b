"""Vertex layouts as users write them: `position:float32x3,normal:snorm8x3`. Needs no numpy."""

import re
import unicodedata
from typing import NamedTuple

from ..errors import GridformError

STANDARD_NAMES = ("position", "normal", "tangent", "color", "uv")
MAX_FIELDS = 16  # all that OpenGL and WebGPU promise


class Component(NamedTuple):
    """A number type, under its WebGPU name."""

    name: str
    dtype: str
    normalized: bool
    gl_name: str
    gl_code: int
    """Also glTF's componentType."""

    @property
    def size(self) -> int:
        return int(self.dtype[-1])


COMPONENTS = {
    component.name: component
    for component in (
        Component("float32", "<f4", False, "GL_FLOAT", 0x1406),
        Component("snorm8", "<i1", True, "GL_BYTE", 0x1400),
        Component("unorm8", "<u1", True, "GL_UNSIGNED_BYTE", 0x1401),
        Component("snorm16", "<i2", True, "GL_SHORT", 0x1402),
        Component("unorm16", "<u2", True, "GL_UNSIGNED_SHORT", 0x1403),
        Component("sint8", "<i1", False, "GL_BYTE", 0x1400),
        Component("uint8", "<u1", False, "GL_UNSIGNED_BYTE", 0x1401),
        Component("sint16", "<i2", False, "GL_SHORT", 0x1402),
        Component("uint16", "<u2", False, "GL_UNSIGNED_SHORT", 0x1403),
    )
}
INDEX_COMPONENTS = {
    8: COMPONENTS["uint8"],
    16: COMPONENTS["uint16"],
    32: Component("uint32", "<u4", False, "GL_UNSIGNED_INT", 0x1405),
}


class VertexAttribute(NamedTuple):
    """One attribute of a vertex."""

    name: str
    component: Component
    width: int
    optional: bool = False

    @property
    def role(self) -> str:
        """One of `STANDARD_NAMES`, or empty for a named attribute."""
        name = self.name.lower().replace("colour", "color")
        return name if name in STANDARD_NAMES else ""

    @property
    def symbol(self) -> str:
        """Its name in a file."""
        return self.role or identifier(self.name)

    @property
    def format(self) -> str:
        return self.component.name + (f"x{self.width}" if self.width > 1 else "")

    @property
    def padded_size(self) -> int:
        """In bytes, a multiple of 4."""
        return -(-self.width * self.component.size // 4) * 4


class Preset(NamedTuple):
    label: str
    layout: str
    index_bits: int | None = None


PRESETS = {
    "auto": Preset(
        "Automatic", "position:float32x3,normal?:float32x3,color?:float32x4,uv?:float32x2"
    ),
    "position": Preset("Positions", "position:float32x3"),
    "lit": Preset("Lit", "position:float32x3,normal:float32x3"),
    "textured": Preset("Textured", "position:float32x3,normal:float32x3,uv:float32x2"),
    "colored": Preset("Colored", "position:float32x3,color:unorm8x4"),
    "compact": Preset(
        "Compact", "position:float32x3,normal?:snorm8x3,color?:unorm8x4,uv?:unorm16x2"
    ),
    # WebGPU has no three-component formats of 8 or 16 bits.
    "webgpu": Preset(
        "WebGPU", "position:float32x3,normal?:float32x3,color?:unorm8x4,uv?:float32x2"
    ),
    # GLES 1 needs four color components, and has no normalised UVs or 32-bit indices.
    "gles1": Preset(
        "OpenGL ES 1", "position:float32x3,normal?:float32x3,color?:unorm8x4,uv?:float32x2", 16
    ),
}


def preset_for(text: str) -> Preset:
    """The preset that `text` names, or else `text` as a layout."""
    return PRESETS.get(text.strip().lower() or "auto", Preset("Custom", text))


def parse_layout(text: str) -> list[VertexAttribute]:
    """The fields of a layout or of a preset."""
    entries = [entry.strip() for entry in preset_for(text).layout.split(",") if entry.strip()]
    if not 1 <= len(entries) <= MAX_FIELDS:
        raise GridformError(f"A layout needs 1 to {MAX_FIELDS} attributes, not {len(entries)}")
    fields: dict[str, VertexAttribute] = {}
    for field in map(_parse_field, entries):
        if (other := fields.setdefault(field.symbol, field)) is not field:
            raise GridformError(
                f"The layout has {field.name!r} twice"
                if other.name == field.name
                else f"{other.name!r} and {field.name!r} would both be called {field.symbol!r}"
            )
    return list(fields.values())


def identifier(name: str) -> str:
    """`name` in lower-case ASCII letters, digits and single underscores. Never empty."""
    unaccented = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", "".join(unaccented).lower())
    return re.sub(r"[^a-z0-9_]", lambda letter: f"u{ord(letter[0]):x}", "_".join(words)) or "mesh"


def _parse_field(entry: str) -> VertexAttribute:
    name, _, form = (part.strip() for part in entry.rpartition(":"))
    if not name:
        raise GridformError(
            f"{entry!r} is neither name:type, as in position:float32x3, "
            f"nor a preset ({', '.join(PRESETS)})"
        )
    kind, times, width = form.lower().partition("x")
    if not (component := COMPONENTS.get(re.sub("^int", "sint", kind))):
        raise GridformError(f"Unknown type in {entry!r}. The types are {', '.join(COMPONENTS)}")
    width = width if times else "1"
    field = VertexAttribute(name.removesuffix("?"), component, 0, name.endswith("?"))
    if width not in ("2", "3", "4") and (field.role or width != "1"):
        raise GridformError(f"{entry!r} needs 2 to 4 components, as in {component.name}x3")
    return field._replace(width=int(width))
