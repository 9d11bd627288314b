"""A frame of many animated objects, beside as many times a frame of a quarter of them."""

import bpy
from bl_ext.user_default.gridform import api

from .timing import Comparison, best_time, clear_scene


def _driven_duplicates(count):
    first = api.add_height_field(formula="a x y", resolution=(33, 33))
    first.driver_add("gridform.height_field.sliders.a").driver.expression = "frame / 10"
    for _ in range(count - 1):
        bpy.context.collection.objects.link(first.copy())


def _formulas(count):
    for number in range(count):
        api.add_height_field(formula=f"sin({number + 1}x + y - t)", resolution=(33, 33))


def _frame(add, count, unrelated=0):
    clear_scene()
    add(count)
    for _ in range(unrelated):
        bpy.data.objects.new("Unrelated", None).use_fake_user = True
    scene = bpy.context.scene
    return best_time(lambda: scene.frame_set(scene.frame_current + 1), before=lambda: None)


def run():
    for name, add in ("driven Alt+D copies", _driven_duplicates), ("formulas", _formulas):
        few = _frame(add, 100)
        yield Comparison(f"A frame of 400 {name}", _frame(add, 400), "4 x 100 of them", 4 * few)
    alone, beside = (_frame(_driven_duplicates, 100, unrelated) for unrelated in (0, 20_000))
    yield Comparison("A frame of 100 copies beside 20,000 objects", beside, "Alone", alone)
    clear_scene()
