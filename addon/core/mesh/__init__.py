"""`MeshData`, and the topology that generators share: lattices, rims and solids."""

from ..lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
