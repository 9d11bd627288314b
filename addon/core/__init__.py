"""Geometry in numpy. Nothing here imports Blender or any other Gridform folder."""
