"""Removing objects that Gridform made, without leaving orphans."""

from collections.abc import Sequence
from typing import Any

import bpy


def remove_with_data(objects: Sequence[Any]) -> None:
    """Their meshes, curves or lights go too, unless something else uses them."""
    data = {obj.data for obj in objects}
    for obj in objects:
        bpy.data.objects.remove(obj)
    bpy.data.batch_remove([block for block in data if not block.users])
