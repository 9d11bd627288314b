"""A `Stencil`, from text or a picture, as a mesh of voxels."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
