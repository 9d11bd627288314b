"""Writing a build into a mesh, and the record of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..blender.jobs import until_written
from ..blender.materials import MaterialRecipe, remove_unused_variants, swap_materials
from ..blender.mesh import bmeshes, finishing, writer
from ..core.mesh import mesh_data
from ..generators.base import Built, Generator
from . import adjustments, hand_edits, schema, sources, storage
from .storage import LiveObject


def fill_mesh(
    mesh: Any, generator: Generator, data: mesh_data.MeshData, *, adjusted_as: Any = None
) -> dict[str, int]:
    """The geometry alone: a bulk write, with any finishing options.

    It gets the shading and applied transform of the live mesh `adjusted_as`. Returns the checksums
    of the layers that still stand as they were written.
    """
    if not storage.is_own(mesh):
        with bmeshes.stand_in(mesh) as own:
            fill_mesh(own, generator, data, adjusted_as=adjusted_as)
        return {}

    def write_shaded(data: mesh_data.MeshData) -> dict[str, int]:
        shaded = adjustments.shaded(adjusted_as, data) if adjusted_as else data
        sums = writer.write_mesh(mesh, shaded)
        if shaded is not data and len(mesh.polygons):  # Shade Flat and Smooth keep sharp edges
            writer.mark_creases(mesh, data)
        return sums

    if options := _finishing(generator):
        sums = finishing.write_finished(mesh, data, write_shaded, **options)
    else:
        sums = write_shaded(data)
    is_flipped = adjusted_as and adjustments.is_flipped(adjusted_as)
    if is_flipped:
        writer.flip(mesh)
    if adjusted_as:
        sums |= writer.transform(mesh, adjustments.transform_of(adjusted_as))
    return {} if is_flipped else sums


def write_unless_edited(
    obj: LiveObject, generator: Generator, built: Built, *, in_handler: bool
) -> bool:
    mesh, data = obj.data, adjustments.shaded(obj.data, built.mesh)
    layout = _layout(mesh, generator, data)
    fits = bool(layout) and layout == mesh.gridform.layout and storage.is_own(mesh)
    names = writer.value_layers(data) if fits else None
    if hand_edits.would_lose_work(obj, names, in_handler=in_handler):
        return False
    # That check may have found new shading, which changes the layout.
    fits = fits and layout == mesh.gridform.layout
    groups = [] if fits else [(group.name, group.lock_weight) for group in obj.vertex_groups]

    def write_in_place() -> None:
        written = writer.write_values(mesh, data)
        written |= writer.transform(mesh, adjustments.transform_of(mesh))
        hand_edits.record(mesh, written, in_place=True)
        _record(mesh, generator, built, layout)

    def write_anew() -> None:
        write(mesh, generator, built)
        for name, is_locked in groups[len(obj.vertex_groups) :]:  # empty ones, which it cleared
            obj.vertex_groups.new(name=name).lock_weight = is_locked

    # Half a write would be taken for a hand edit.
    until_written(mesh, write_in_place if fits else write_anew)
    hand_edits.note_write(mesh, in_handler=in_handler)
    return True


def write(mesh: Any, generator: Generator, built: Built, *, discarded: LiveObject = None) -> None:
    """Replace the geometry, and any deformation of the object whose edits are `discarded`."""
    data = adjustments.shaded(mesh, built.mesh)
    writer.reserve_memory(data, for_bmesh=bool(_finishing(generator)) or not storage.is_own(mesh))
    if discarded:
        _discard_deformation(discarded)
    sums = fill_mesh(mesh, generator, built.mesh, adjusted_as=mesh)
    hand_edits.record(mesh, sums)
    stated = sums.get(".corner_vert", "") if data.is_one_shell and not _finishing(generator) else ""
    storage.assign(mesh.gridform, one_shell=str(stated))
    _record(mesh, generator, built, _layout(mesh, generator, data))


def _record(mesh: Any, generator: Generator, built: Built, layout: str) -> None:
    adjustments.note_build(mesh, built.mesh)
    _give_materials(mesh, built.materials)
    storage.assign(
        mesh.gridform,
        layout=layout,
        sources=sources.describe(generator),
        notes="\n".join(built.notes),
        warnings="\n".join(built.warnings),
        error="",
    )


def _discard_deformation(obj: LiveObject) -> None:
    """These would outlive the vertices that they describe."""
    for modifier in obj.modifiers[:]:
        if modifier.type in ("MULTIRES", "SKIN"):
            obj.modifiers.remove(modifier)
    obj.shape_key_clear()
    obj.vertex_groups.clear()


def _give_materials(mesh: Any, recipes: Sequence[MaterialRecipe]) -> None:
    record, names = mesh.gridform, "\n".join(recipe.name for recipe in recipes)
    if names != record.materials or (mesh.materials and schema.GIVEN_MATERIALS not in record):
        given = dict(record.get(schema.GIVEN_MATERIALS, {}))
        swap_materials(mesh, record.materials.splitlines(), recipes, given)
        record[schema.GIVEN_MATERIALS], record.materials = given, names
        for family in filter(None, (recipe.family for recipe in recipes)):
            remove_unused_variants(family)


def _finishing(generator: Generator) -> dict[str, Any]:
    options = {name: getattr(generator, name) for name in Generator.settings()}
    return options if any(options.values()) else {}


def _layout(mesh: Any, generator: Generator, data: mesh_data.MeshData) -> str:
    return "" if _finishing(generator) or adjustments.is_flipped(mesh) else writer.layout_key(data)
