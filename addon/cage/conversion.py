"""Bezier surfaces to and from NURBS surface objects. The original stays as it is."""

import dataclasses
from typing import Any

import bpy
import numpy as np

from ..blender import nurbs
from ..blender.scene.removal import remove_with_data
from ..core.bezier.patches import Patches
from ..formats.patches import Model
from ..generators.bezier import FROM_NURBS, Bezier, ControlNet
from ..live import adjustments, objects, schema
from . import control_points, switching
from .feature import current_model
from .ownership import Object


def from_nurbs(obj: Object, **settings: Any) -> Object:
    bezier = Bezier(shape=FROM_NURBS, filepath="", **settings)
    cage = control_points.new_cage(ControlNet.of(Model(nurbs.read_patches(obj))))
    try:
        store = control_points.store_of(cage)
        store["origin"], store[schema.CAGE_SOURCE] = FROM_NURBS, switching.source_in(bezier)
        link = objects.linker(f"{obj.name} Patches", _collection_of(obj), _place_of(obj))
        return objects.create(dataclasses.replace(bezier, cage=cage), link)[0]
    finally:
        remove_with_data([cage])  # the surface has made its own copy


def to_nurbs(surface: Object) -> Object:
    patches, bezier = current_model(surface).patches, Bezier.read(surface.gridform.bezier)
    applied = np.array(adjustments.transform_of(surface.data))
    points = patches.points @ (applied[:3, :3] @ bezier.frame()).T
    points += applied[:3, 3] * (patches.all_weights != 0)[:, None]
    is_turned = bezier.flip != adjustments.is_flipped(surface.data)
    data = nurbs.new_surface(
        f"{surface.name} NURBS",
        Patches(points, patches.sizes, patches.weights),
        control_points.net_of(bezier.cage).network.flipped ^ is_turned,
        bezier.samples,
    )
    obj = bpy.data.objects.new(data.name, data)
    obj.matrix_world = _place_of(surface)
    _collection_of(surface).objects.link(obj)
    return obj


def _place_of(obj: Object) -> Any:
    bpy.context.view_layer.update()  # only that brings matrix_world up to date
    return obj.matrix_world.copy()


def _collection_of(obj: Object) -> Any:
    own = (each for each in obj.users_collection if not (each.library or each.override_library))
    return next(own, bpy.context.scene.collection)
