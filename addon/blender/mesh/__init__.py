"""Arrays into and out of Blender meshes, and the work that bmesh does on them."""

from ...core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
