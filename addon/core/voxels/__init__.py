"""Text and pictures as voxels: outlines become a `Stencil`, and a stencil becomes a mesh."""
