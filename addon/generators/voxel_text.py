"""Voxel Text."""

from dataclasses import dataclass

from .base import Generator


@dataclass(frozen=True, kw_only=True)
class VoxelText(Generator):
    """Add Voxel Text."""

    kind = "voxel_text"
    label = "Voxel Text"
    icon = "SMALL_CAPS"
