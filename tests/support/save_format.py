"""Writes tests/blender/live/saved/format_N.blend and .json for the current format version.

Run it with the oldest supported Blender, and only until that version is released:

    python3 -m tools.run tests/support/save_format.py
"""

import json
from pathlib import Path

import bpy
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.live.schema import FORMAT_VERSION
from bl_ext.user_default.gridform.settings.kinds import Choice

SAVED = Path(__file__).parents[1] / "blender" / "live" / "saved"
SMALL = {"resolution": (6, 5)}


def write_photo():
    image = bpy.data.images.new("Photo", 8, 6)
    image.generated_type = "UV_GRID"
    image.save(filepath=str(SAVED / "photo.png"))
    bpy.data.images.remove(image)
    return "//photo.png"


def add_objects():
    """By name. The settings of format 1 come first, so that no kind is left out."""
    with bpy.data.libraries.load(str(SAVED / "format_1.blend")) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        bpy.context.scene.collection.objects.link(obj)
    added = {
        "Complex": api.add_height_field(
            formula="abs((x + iy)^2 - x_0)", sliders={"x_0": 2}, **SMALL
        ),
        "Slider i": api.add_height_field(formula="ix + y", sliders={"i": 1}, **SMALL),
        "Series": api.add_height_field(formula="sum(x^k, k, 1, n)", sliders={"n": 3}, **SMALL),
        "Implicit": api.add_implicit(
            formula="x^2 + y^2 - z^2 = a", sliders={"a": 0.5}, resolution=(7, 7, 7), solid=True
        ),
        "Curve": api.add_curve(x_formula="cos(u)", y_formula="sin(u)", z_formula="u/5", radius=0.1),
        "Field": api.add_vector_field(gradient=True, formula="xy + z", resolution=(2, 2, 2)),
        "Lithophane": api.add_lithophane(image_path=write_photo(), pixel_size=10),
        "Name Plate": api.add_voxel_text(text="Ab", rows=8, plate="RAISED", plate_size_mm=(40, 20)),
        "Sphere": api.add_bezier(shape="EXACT_SPHERE", samples=4, show_net=True),
    }
    for name, obj in added.items():
        obj.name = name
    return [obj for obj in bpy.context.scene.objects if obj.is_property_set("gridform")]


def record(obj):
    settings = api.settings_of(obj)
    declared = settings.settings()
    return {
        "settings": {name: getattr(settings, name) for name in declared},
        "options": {name: list(s.options) for name, s in declared.items() if isinstance(s, Choice)},
        "vertices": len(obj.data.vertices),
        "edited": api.is_edited(obj),
    }


def main():
    path = SAVED / f"format_{FORMAT_VERSION}.blend"
    bpy.data.batch_remove([*bpy.data.objects])
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(path))  # so that // paths start from its folder
    objects = sorted(add_objects(), key=lambda obj: obj.name)
    bpy.context.view_layer.update()
    lines = (
        f"  {json.dumps(obj.name)}: {json.dumps(record(obj), default=lambda block: block.name)}"
        for obj in objects
    )
    path.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    for obj in objects:
        obj.gridform.home = ""
    bpy.data.batch_remove([*bpy.data.libraries])
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)


if __name__ == "__main__":
    main()
