"""The control cage: an ordinary mesh object whose vertices are the control points.

Its mesh keeps the patches that it was made from, so a .blend needs no patch file. Vertices are in
that file's coordinates. The surface's scale and up axis are in the cage's transform, so changing
them touches no edit, shape key or weight.
"""

from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..blender.mesh.layers import read_field, read_layer, set_layer, write_layer
from ..blender.mesh.writer import write_mesh
from ..core.arrays import Floats, Ints
from ..core.bezier.network import Network
from ..core.bezier.patches import Patches
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.mesh.mesh_data import Attribute, Faces, MeshData
from ..formats.patches import Model
from ..generators.bezier import ControlNet
from ..live import schema
from .ownership import Object, cage_of, is_cage, is_rigged

_IDENTITY = np.eye(4)
_Linear = list[list[float]]
"""(3, 3) a surface's scale and up axis."""


class Controls(NamedTuple):
    points: Floats
    """(points, 3)"""
    weights: Floats | None
    """(points,) None if they are as they started."""


def new_cage(net: ControlNet) -> Object:
    cage: Object = bpy.data.objects.new("Cage", bpy.data.meshes.new("Cage"))
    cage.display_type, cage.hide_render = "WIRE", True
    cage.lineart.usage = "EXCLUDE"
    cage[schema.CAGE_FRAME] = _IDENTITY.ravel().tolist()
    fill(cage, net)
    return cage


def fill(cage: Object, net: ControlNet) -> None:
    """Make these the patches that it starts from, with a vertex for each of their points."""
    model = net.model
    cage.data[schema.CAGE] = {
        "key": model.key,
        "points": model.patches.points.ravel(),
        "sizes": model.patches.sizes.ravel().tolist(),
        "form": model.form,
        "lights": model.lights.ravel().tolist(),
        "warnings": "\n".join(model.warnings),
    }
    if model.patches.weights is not None:
        cage.data[schema.CAGE]["weights"] = model.patches.weights
    _write_points(cage, net.network)
    remember(("bezier cage", model.key), lambda: net)


def copy_of(cage: Object) -> Object:
    copy = cage.copy()
    copy.data = cage.data.copy()
    return copy


def reset(cage: Object) -> None:
    """Put every point back where it started. Modifiers stay, and groups unless it is broken."""
    network = net_of(cage).network
    if cage_of(cage.parent) == cage:
        cage.matrix_basis = Matrix(_stored_frame(cage).tolist())
        cage.matrix_parent_inverse = Matrix()
    cage.shape_key_clear()
    try:
        numbers = _numbers(cage, cage.data)
    except GridformError:
        _write_points(cage, network)
    else:
        write_layer(cage.data.attributes["position"], network.rest[numbers])
        if layer := _weight_layer(cage.data):
            write_layer(layer, network.rest_weights[numbers])
    cage.data.update()


def store_of(cage: Object) -> Any:
    """The custom properties that make its mesh a cage."""
    if not is_cage(cage):
        raise GridformError(f"{cage.name} is not a control cage that Gridform made")
    return cage.data[schema.CAGE]


def origin_of(cage: Object) -> str:
    """The key of the patches that it was first made from, which refining it leaves as it was."""
    store = store_of(cage)
    return str(store.get("origin", store["key"]))


def net_of(cage: Object) -> ControlNet:
    store = store_of(cage)

    def load() -> ControlNet:
        # Copies: a view of a custom property would outlive its memory, which undo frees.
        points, sizes, lights = (
            np.array(store[name]).reshape(-1, width)
            for name, width in (("points", 3), ("sizes", 2), ("lights", 6))
        )
        warnings = store["warnings"].splitlines()
        patches = Patches(points, sizes, np.array(store["weights"]) if "weights" in store else None)
        return ControlNet.of(Model(patches, store["form"], lights, tuple(warnings)))

    return remember(("bezier cage", store["key"]), load)


def read(cage: Object, surface: Object, depsgraph: Any, linear: _Linear | None = None) -> Controls:
    """In the file's coordinates, after Edit Mode, shape keys and modifiers.

    Given `linear`, they are as they will be once `set_frame` has had it.
    """
    network = net_of(cage).network
    shown = cage.evaluated_get(depsgraph) if depsgraph else cage
    if is_rigged(cage) or cage.data.is_editmode:
        try:
            points, weights = _read_points(cage, shown.to_mesh())
        finally:
            shown.to_mesh_clear()
    else:  # this is current even when the depsgraph is not
        points, weights = _read_points(cage, cage.data)
    # A mesh holds float32. What has not moved gets the rest of its digits back.
    points, rest_weights = _with_digits(points, network.rest), network.rest_weights
    weights = rest_weights if weights is None else _with_digits(weights, rest_weights)
    if (offset := _offset(shown, surface, depsgraph)) is not None:
        if linear and (change := _frame_change(shown, linear)) is not None:
            offset = np.linalg.solve(change, offset @ change)
        points = points @ offset[:3, :3].T + offset[:3, 3] * (weights != 0)[:, None]
    return Controls(points, None if np.array_equal(weights, rest_weights) else weights)


def add_weights(cage: Object) -> None:
    """Give it the attribute, if it has none."""
    if not _weight_layer(cage.data):
        weights = net_of(cage).network.rest_weights[_numbers(cage, cage.data)]
        set_layer(cage.data, schema.WEIGHT, "POINT", weights)


def selected_points(cage: Object) -> Ints:
    return _numbers(cage, cage.data)[read_field(cage.data.vertices, "select", np.bool_, 1)]


def is_edited(cage: Object, surface: Object) -> bool:
    """Whether removing it would lose any work."""
    if is_rigged(cage) or cage.vertex_groups or cage.children or cage.data.is_editmode:
        return True
    if "origin" in store_of(cage):
        return True
    try:
        points, weights = read(cage, surface, None)
        return weights is not None or not np.array_equal(points, net_of(cage).network.rest)
    except GridformError:
        return True


def is_orphan(cage: Object) -> bool:
    """Whether its surface was deleted, leaving it unplaced, or has gone over to another cage."""
    if cage.parent:
        return cage_of(cage.parent) not in (None, cage)
    return _unframed(cage, cage.matrix_basis) is None


def set_parent(cage: Object, surface: Object, old_surface: Object = None) -> None:
    """Parent it to `surface`, where it lay relative to `old_surface`."""
    if old_surface and cage.parent != old_surface and not is_orphan(cage):
        cage.matrix_basis = old_surface.matrix_world.inverted_safe() @ cage.matrix_world
        cage.matrix_parent_inverse = Matrix()
    basis, inverse = cage.matrix_basis.copy(), cage.matrix_parent_inverse.copy()
    cage.parent = surface
    cage.matrix_basis, cage.matrix_parent_inverse = basis, inverse


def set_frame(cage: Object, linear: _Linear) -> None:
    """Swap the scale and up axis in its transform for these.

    They act before the rest of it, where Apply Transform and Set Origin put the surface's place.
    """
    if (change := _frame_change(cage, linear)) is not None:
        frame, is_in_place = _frame(linear), _unframed(cage, cage.matrix_basis) is None
        basis = frame if is_in_place else np.array(cage.matrix_basis) @ change
        cage.matrix_basis, cage[schema.CAGE_FRAME] = Matrix(basis.tolist()), frame.ravel().tolist()


def _frame(linear: _Linear) -> Floats:
    frame = np.eye(4)
    frame[:3, :3] = linear
    return frame


def _stored_frame(cage: Object) -> Floats:
    return np.asarray(cage.get(schema.CAGE_FRAME, _IDENTITY)).reshape(4, 4)


def _frame_change(cage: Object, linear: _Linear) -> Floats | None:
    """(4, 4) what its scale and up axis need on their right, to become these. None if nothing."""
    old, new = _stored_frame(cage), _frame(linear)
    return None if np.array_equal(old, new) else np.linalg.solve(old, new)


def _write_points(cage: Object, network: Network) -> None:
    # Edges alone, so that no exporter or renderer takes the cage for part of the model.
    layers = {
        schema.CONTROL_POINT: Attribute("POINT", np.arange(len(network.rest))),
        schema.WEIGHT: Attribute("POINT", network.rest_weights),
    }
    write_mesh(cage.data, MeshData(network.rest, Faces.wire(network.lines()), layers))
    cage.data[schema.CAGE]["lines"] = len(cage.data.edges)


def _read_points(cage: Object, mesh: Any) -> Controls:
    order, layer = _numbers(cage, mesh).argsort(kind="stable"), _weight_layer(mesh)
    points = read_layer(mesh.attributes["position"]).take(order, axis=0)
    return Controls(points, read_layer(layer).take(order) if layer else None)


def _weight_layer(mesh: Any) -> Any:
    layer = mesh.attributes.get(schema.WEIGHT)
    return layer if layer and (layer.domain, layer.data_type) == ("POINT", "FLOAT") else None


def _with_digits(stored: Floats, rest: Floats) -> Floats:
    return np.where(stored == rest.astype(np.float32), rest, stored)


def _numbers(cage: Object, mesh: Any) -> Ints:
    """Which control point each vertex of `mesh` is, or an error if the cage is broken."""
    count, lines = len(net_of(cage).network.rest), cage.data[schema.CAGE]["lines"]
    if len(mesh.vertices) != count:
        fault = f"has {len(mesh.vertices):,} points instead of {count:,}"
    elif len(mesh.edges) != lines:
        fault = f"has {len(mesh.edges):,} edges instead of {lines:,}"
    else:
        layer = mesh.attributes.get(schema.CONTROL_POINT)
        numbers = read_layer(layer) if layer else np.arange(count)
        if np.array_equal(np.sort(numbers, kind="stable"), np.arange(count)):
            return numbers
        fault = "has had points replaced"
    raise GridformError(
        f"{cage.name} {fault}. Points can only be moved: undo the change, or use Reset Cage"
    )


def _offset(cage: Object, surface: Object, depsgraph: Any) -> Floats | None:
    """(4, 4) how the cage object was moved away from its surface, if it was."""
    original = cage.original
    is_child = original.parent == surface and not cage.constraints
    if surface is None or is_child or is_orphan(original):
        placed = cage.matrix_parent_inverse @ cage.matrix_basis  # free of the world's rounding
    else:
        surface = surface.evaluated_get(depsgraph) if depsgraph else surface
        placed = surface.matrix_world.inverted_safe() @ cage.matrix_world
    return _unframed(cage, placed)


def _unframed(cage: Object, matrix: Matrix) -> Floats | None:
    """What `matrix` holds besides the scale and up axis. None if that is only rounding."""
    frame, found = _stored_frame(cage), np.array(matrix)
    is_same = (np.abs(found - frame) <= 1e-6 * np.abs(frame).max(axis=0)).all()
    return None if is_same else np.linalg.solve(frame, found)
