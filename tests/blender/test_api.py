"""What `api` tells of itself to `help` and to Blender's console."""

import inspect

import pytest
from bl_ext.user_default.gridform import api
from support.samples import KINDS


@pytest.mark.parametrize("name", [f"add_{kind}" for kind in KINDS])
def test_a_function_goes_by_its_public_name(name):
    function = getattr(api, name)
    assert (function.__name__, bool(function.__doc__)) == (name, True)
    with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword argument 'typo'"):
        function(typo=1)


def test_signatures_list_the_keywords_and_their_defaults():
    assert str(inspect.signature(api.export_for_print)) == "(obj, filepath, *, width_mm=0.0)"
    keywords = inspect.signature(api.add_grid).parameters
    assert (keywords["cells"].default, keywords["location"].default) == ((10, 10), (0, 0, 0))


def test_update_keeps_the_sliders_that_it_does_not_name():
    plane = api.add_height_field(formula="a x + b y", sliders={"a": 2, "b": 3})
    for a in (5, 1):
        api.update(plane, sliders={"a": a})
        assert max(vertex.co.z for vertex in plane.data.vertices) == a + 3


def test_a_slider_that_the_formula_lacks_is_warned_of():
    with pytest.warns(UserWarning, match="no slider A"):
        plane = api.add_height_field(formula="ax", sliders={"A": 2})
    with pytest.warns(UserWarning, match="no slider q"):
        api.update(plane, sliders={"q": 2})
