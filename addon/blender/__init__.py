"""The bridge: moves arrays, images, fonts and materials in and out of Blender."""
