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
