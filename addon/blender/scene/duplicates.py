"""Linked duplicates: objects that show one mesh."""

from typing import Any

import bpy


def users_of_mesh(obj: Any) -> list[Any]:
    """`obj` and its linked duplicates."""
    if obj.data.users == 1:
        return [obj]
    return [other for other in bpy.data.objects if other.data == obj.data]
