"""Linked duplicates: objects that show one mesh."""

import contextlib
from typing import Any

import bpy

from .state import state


def users_of_mesh(obj: Any) -> list[Any]:
    """`obj` and its linked duplicates, by name. The file is searched only if they have changed."""
    mesh = obj.data
    if mesh.users == 1:
        return [obj]
    count, users = state.users.get(mesh.session_uid, (0, []))
    with contextlib.suppress(ReferenceError):  # one was deleted
        if count == mesh.users and obj in users and all(user.data == mesh for user in users):
            return sorted(users, key=lambda user: user.name.lower())
    state.users.clear()
    other: Any
    for other in bpy.data.objects:
        if other.type == "MESH" and (data := other.data).users > 1:
            state.users.setdefault(data.session_uid, (data.users, []))[1].append(other)
    return list(state.users.get(mesh.session_uid, (0, [obj]))[1])
