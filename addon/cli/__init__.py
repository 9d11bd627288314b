"""The command line: `blender -c gridform ...`, or `gridform ...` with the bpy wheel."""

from ..core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
