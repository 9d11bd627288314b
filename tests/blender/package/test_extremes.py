"""Any setting at any extreme gives a valid mesh or a `GridformError`."""

import dataclasses
import random

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.settings import kinds as declared
from support.samples import KINDS, required_settings
from support.scenes import inventory, positions

SMALL = {
    "height_field": {"resolution": (9, 9)},
    "parametric": {"resolution": (9, 9)},
    "implicit": {"resolution": (9, 9, 9)},
    "curve": {"resolution": (17, 4)},
    "vector_field": {"resolution": (2, 2, 2)},
    "bezier": {"samples": 4},
    "voxel_text": {"text": "Ai8"},
    "lithophane": {"print_width": 5, "frame_mm": 1, "pixel_size": 0.5},
}
TEXTS = [
    "",
    " ",
    "\n",
    "0",
    "1/0",
    "1e38",
    "1e300",
    "x^-999",
    "((((",
    "é漢😀",
    "\udcff",
    "a" * 3000,
]


def extremes(setting):
    match setting:
        case declared.Number():
            smallest = 1 if setting.is_whole else 1e-30
            candidates = (setting.min, setting.max, 0, smallest, setting.soft_min, setting.soft_max)
            values = [v for v in candidates if v is not None and setting.min <= v <= setting.max]
            values = list(dict.fromkeys(map(int if setting.is_whole else float, values)))
            if not setting.size:
                return values
            ends = [(a,) + (b,) * (setting.size - 1) for a in values[:2] for b in values[:2]]
            return list(dict.fromkeys(ends + [(value,) * setting.size for value in values]))
        case declared.Choice():
            return list(setting.options)
        case declared.Flag():
            return [True, False]
        case declared.FilePath():
            return ["", "/", "//missing", __file__, "a" * 3000]
        case declared.Text():
            return TEXTS
    return []


@pytest.fixture
def small(request, tmp_path):
    """The kind's settings, with a low vertex limit so that large requests are refused."""
    kind = request.param
    preferences = bpy.context.preferences.addons["bl_ext.user_default.gridform"].preferences
    preferences.max_vertices = 100_000
    yield KINDS[kind](**SMALL.get(kind, {}), **required_settings(kind, tmp_path))
    preferences.property_unset("max_vertices")


def fault_in(base, changes):
    before = inventory()
    try:
        obj = api.add(dataclasses.replace(base, **changes))
    except api.GridformError:
        return "something was left behind" if inventory() != before else None
    except Exception as error:  # noqa: BLE001
        return repr(error)
    mesh, copy = obj.data, obj.data.copy()
    is_valid = np.isfinite(positions(obj)).all() and mesh.vertices and not copy.validate()
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
    return None if is_valid else "the mesh is not valid"


def assert_no_faults(base, all_changes):
    found = ((changes, fault_in(base, changes)) for changes in all_changes)
    faults = [f"{changes!a:.400}: {fault}" for changes, fault in found if fault]
    assert not faults, "\n".join(faults)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("small", KINDS, indirect=True)
def test_each_setting_alone(small):
    each = small.settings().items()
    assert_no_faults(small, ({name: v} for name, setting in each for v in extremes(setting)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("small", KINDS, indirect=True)
def test_settings_together(small):
    """Every switch is thrown at random, so that each number meets the modes in which it counts."""
    chance, each = random.Random(7), small.settings().items()
    switches = {n: extremes(s) for n, s in each if isinstance(s, declared.Flag | declared.Choice)}
    numbers = {n: extremes(s) for n, s in each if isinstance(s, declared.Number)}

    def changes():
        chosen = switches | dict(chance.sample(list(numbers.items()), 2))
        return {
            name: chance.choice(values) for name, values in chosen.items() if chance.random() < 0.6
        }

    assert_no_faults(small, (changes() for _ in range(150)))
