"""The whole add-on, imported and registered against the Blender 4.2 stubs."""

import functools
import importlib
import pkgutil
import string
import typing
from types import SimpleNamespace
from unittest.mock import MagicMock

import gridform
import pytest
from gridform.core.formula.dialects import GREEK
from support.fake_bpy import stubs_as_modules

PUBLIC_SETTINGS = {
    "grid": "style plane size cells line_width colors",
    "height_field": "formula x_range y_range resolution colormap solid",
    "parametric": "x_formula y_formula z_formula u_range v_range resolution colormap",
    "implicit": "formula x_range y_range z_range resolution colormap solid",
    "curve": "x_formula y_formula z_formula u_range radius",
    "vector_field": "x_formula y_formula z_formula gradient formula resolution",
    "terrain": "filepath fit exaggeration max_error colormap solid",
    "bezier": "filepath samples",
    "voxel_text": "text font_path rows depth voxel_size style",
    "lithophane": "image_path",
}
each_kind = pytest.mark.parametrize("kind", PUBLIC_SETTINGS)


def returning_its_keywords(stub):
    return lambda **keywords: stub(**keywords) or keywords


@pytest.fixture(scope="module")
def addon():
    with stubs_as_modules():
        import bpy
        from bpy.stub_internal import rna_enums

        classes = {}

        def register_class(cls):
            classes[cls.__name__] = cls
            setattr(bpy.types, cls.__name__, cls)

        bpy.app.version = 4, 2, 0
        bpy.app.handlers.persistent = lambda handler: handler
        bpy.utils.register_class = register_class
        bpy.utils.unregister_class = lambda cls: classes.pop(cls.__name__)
        bpy.context.region.width, bpy.context.preferences.system.ui_scale = 280, 1
        for name in dir(bpy.props):
            if name.endswith("Property"):
                setattr(bpy.props, name, returning_its_keywords(getattr(bpy.props, name)))
        registration = importlib.import_module("gridform.registration")
        registration.register()
        icons = typing.get_args(rna_enums.IconItems)
        yield SimpleNamespace(bpy=bpy, classes=classes, icons=icons, registration=registration)


class Layout:
    """Records what is drawn, and checks each call against the stub of `UILayout`."""

    enabled = True

    def __init__(self, addon):
        self.addon, self.settings, self.operators = addon, [], []

    def __getattr__(self, name):
        return functools.partial(self._call, getattr(self.addon.bpy.types.UILayout, name))

    def _call(self, stub, *arguments, **keywords):
        stub(self, *arguments, **keywords)
        assert keywords.get("icon", "NONE") in self.addon.icons
        if stub.__name__ in {"prop", "prop_search"}:
            assert hasattr(*arguments[:2])
            self.settings.append(arguments[1])
        elif stub.__name__.startswith("operator"):
            self.operators.append(arguments[0])
            return SimpleNamespace()
        return (self, self) if stub.__name__ == "panel" else self


def properties_of(cls):
    own = [
        vars(base).get("__annotations__") or getattr(base, "__annotations__", {})
        for base in cls.__mro__
    ]
    return {name: value for each in own for name, value in each.items() if isinstance(value, dict)}


def with_defaults(cls):
    instance = cls()
    instance.keys = list  # of the properties that were given a value
    for name, keywords in properties_of(cls).items():
        nested = keywords.get("type")
        is_group = nested and nested.__name__.startswith("Gridform")
        setattr(instance, name, with_defaults(nested) if is_group else keywords.get("default", ""))
    return instance


def operator_ids(addon):
    return {cls.bl_idname for name, cls in addon.classes.items() if "_OT_" in name}


def test_every_module_imports(addon):
    names = [module.name for module in pkgutil.walk_packages(gridform.__path__, "gridform.")]
    assert "gridform.api" in names
    for name in names:
        importlib.import_module(name)


def test_the_public_operators_exist(addon):
    names = [*(f"add_{kind}" for kind in PUBLIC_SETTINGS), "export_buffers", "convert_to_nodes"]
    assert {f"gridform.{name}" for name in names} <= operator_ids(addon)


@each_kind
def test_the_operator_and_the_object_have_the_same_settings(addon, kind):
    operator = addon.classes[f"GRIDFORM_OT_add_{kind}"]
    stored = properties_of(properties_of(addon.classes["GridformSettings"])[kind]["type"])
    assert operator.bl_options == {"REGISTER", "UNDO", "PRESET"}
    assert set(PUBLIC_SETTINGS[kind].split()) <= set(stored)
    letters = {*string.ascii_letters, *GREEK}
    letters |= {f"{letter}_{n}" for letter in (*letters, "theta") for n in range(4)}
    letters = letters if "sliders" in stored else set()
    assert set(stored) - {"sliders"} | letters == set(properties_of(operator)) - {
        "browse",
        "make_implicit",
        "directory",
        "files",
    }
    assert not set(stored) & {"layout", "align", "location", "rotation", "name", "collection"}
    assert not any("update" in keywords for keywords in properties_of(operator).values())


def test_everything_has_a_tooltip_in_blenders_style(addon):
    for name, cls in addon.classes.items():
        shown = {
            k: v for k, v in properties_of(cls).items() if "HIDDEN" not in v.get("options", ())
        }
        tooltips = {key: value.get("description") for key, value in shown.items()}
        if "_OT_" in name:
            tooltips[name] = getattr(cls, "bl_description", None) or cls.__doc__
        elif name == "GridformSettings":
            continue  # its pointers to the groups are never shown
        for key, tooltip in tooltips.items():
            assert tooltip, f"{name}.{key}"
            assert tooltip[0].isupper(), f"{name}.{key}"
            assert not tooltip.endswith("."), f"{name}.{key}"


@each_kind
def test_the_sidebar_draws_its_settings(addon, kind, monkeypatch):
    monkeypatch.setattr("gridform.live.hand_edits.is_edited", lambda obj: False)
    obj = MagicMock(type="MESH", mode="OBJECT", library=None, parent=None, dimensions=(2e3, 1, 1))
    obj.gridform = with_defaults(addon.classes["GridformSettings"])
    obj.gridform.kind = kind
    obj.data.configure_mock(library=None, is_editmode=False)
    obj.data.gridform = with_defaults(addon.classes["GridformRecord"])
    panel = addon.classes["GRIDFORM_PT_object"]()
    space = MagicMock(clip_start=0.01, clip_end=1000)
    panel.layout, context = Layout(addon), SimpleNamespace(active_object=obj, space_data=space)

    assert panel.poll(context)
    panel.draw(context)
    assert PUBLIC_SETTINGS[kind].split()[0] in panel.layout.settings
    assert {"gridform.rebuild", "gridform.show_in_view"} <= set(panel.layout.operators)
    assert set(panel.layout.operators) <= operator_ids(addon)


@pytest.mark.parametrize("name", ["GRIDFORM_PT_add", "GRIDFORM_MT_add"])
def test_the_tab_and_the_menu_offer_every_kind(addon, name):
    widget = addon.classes[name]()
    widget.layout = Layout(addon)
    widget.draw(SimpleNamespace(active_object=None))
    offered = [each for each in widget.layout.operators if each != "gridform.open_example"]
    assert offered == [f"gridform.add_{kind}" for kind in PUBLIC_SETTINGS]


def test_sections_keep_their_order_as_settings_come_and_go(addon, monkeypatch):
    drawing, titles = importlib.import_module("gridform.ui.drawing"), []
    monkeypatch.setattr(drawing, "sub_panel", lambda layout, owner, title: titles.append(title))
    holder = with_defaults(addon.classes["GridformSettings"]).terrain
    for holder.center in "", "44, -71":
        drawing.draw_settings(
            Layout(addon), importlib.import_module("gridform.api").Terrain, holder
        )
    assert [title for title in titles if title in {"Detail", "Map"}] == ["Detail", "Map"] * 2


def test_disabling_leaves_nothing_behind(addon):
    handlers = [value for value in vars(addon.bpy.app.handlers).values() if type(value) is list]
    assert any(handlers)
    addon.registration.unregister()
    try:
        assert not addon.classes
        assert not any(handlers)
    finally:
        addon.registration.register()
