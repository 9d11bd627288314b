"""Gridform: editable grids, formula surfaces, terrain, Bezier patches and voxel text for Blender.

Scripts start from `gridform.api`. `gridform.core` and `gridform.formats` need no Blender.
"""
