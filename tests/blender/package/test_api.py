"""What `api` tells of itself to `help` and to the console, and the arguments that it checks."""

import inspect

import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from mathutils import Euler
from support.samples import KINDS
from support.scenes import inventory


@pytest.mark.parametrize("name", [f"add_{kind}" for kind in KINDS])
def test_a_function_goes_by_its_public_name(name):
    function = getattr(api, name)
    assert (function.__name__, bool(function.__doc__)) == (name, True)
    with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword argument 'typo'"):
        function(typo=1)


def test_signatures_list_the_keywords_and_their_defaults():
    assert str(inspect.signature(api.export_for_print)) == (
        "(obj, filepath, *, width_mm=0.0, wall_mm=0.0, max_colors=4, bands=1, "
        "bed_mm=(0.0, 0.0), keys=True, clearance_mm=0.2)"
    )
    keywords = inspect.signature(api.add_grid).parameters
    assert (keywords["cells"].default, keywords["location"].default) == ((10, 10), (0, 0, 0))


@pytest.mark.parametrize(
    "bad",
    [
        {"collection": "Collection"},
        {"name": 5},
        {"location": (0, 0, float("nan"))},
        {"rotation": 1},
    ],
)
def test_a_bad_placement_is_named_and_leaves_nothing(bad):
    before = inventory()
    with pytest.raises(api.GridformError, match=f"^{next(iter(bad))} "):
        api.add_grid(**bad)
    assert inventory() == before


def test_a_placement_may_be_given_in_blenders_types_or_numpys():
    obj = api.add_grid(location=np.array([1, 2, 3]), rotation=Euler((0, 0, 1)))
    twin = api.add_grid(location=obj.location, rotation=np.float32([0, 0, 1]))
    assert twin.location[:] == (1, 2, 3)
    assert twin.rotation_euler[:] == obj.rotation_euler[:] == pytest.approx((0, 0, 1))


@pytest.mark.parametrize(
    "call", [api.make_figure, api.convert_to_nodes, lambda obj: api.export_patches(obj, "a.bpt")]
)
def test_no_object_is_no_gridform_object(call):
    with pytest.raises(api.GridformError, match="None is not a Gridform object"):
        call(None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda obj: api.update(obj.name, cells=(2, 2)), "not its name"),
        (lambda obj: api.update(obj.data, cells=(2, 2)), "not a Gridform object"),
        (lambda obj: api.add("Sombrero"), "^settings "),
        (lambda obj: api.build(obj), "^settings "),
        (lambda obj: api.add_terrain(image=np.eye(3)), "^image "),
        (lambda obj: api.export_for_print(obj, None), "^filepath "),
        (lambda obj: api.set_up_studio(obj), "^subjects "),
        (lambda obj: api.set_up_studio([obj.name]), "^subjects "),
        (lambda obj: api.set_up_studio([obj], azimuth="left"), "^azimuth "),
        (lambda obj: api.set_up_studio([obj], background=(1, 1, 1, 1)), "^background needs 3"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named_and_leaves_nothing(call, message):
    obj, before = api.add_grid(), inventory()
    with pytest.raises(api.GridformError, match=message):
        call(obj)
    assert inventory() == before


def test_a_setting_without_its_keyword_is_named():
    with pytest.raises(TypeError, match=r"^add_height_field\(\) needs a keyword for 'x y'"):
        api.add_height_field("x y")
    with pytest.raises(TypeError, match=r"^export_for_print\(\) needs a keyword for 80"):
        api.export_for_print(api.add_grid(), "a.stl", 80)


def test_changing_built_positions_does_not_change_the_next_build():
    settings = api.HeightField(formula="x + y", resolution=(2, 2))
    api.build(settings).positions[:] = 7
    corners = [[-1, -1, -2], [1, -1, 0], [-1, 1, 0], [1, 1, 2]]
    assert api.build(settings).positions.tolist() == corners
