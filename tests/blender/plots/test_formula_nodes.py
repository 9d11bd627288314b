import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.formula.functions import FUNCTIONS
from bl_ext.user_default.gridform.generators.presets import PRESETS
from support.geometry import Shape
from support.scenes import inventory, positions, run_blender

FRAMES = (1, 12, 37)
SMALL = (21, 21)


@pytest.fixture(autouse=True)
def _short_scene(empty_scene):
    bpy.context.scene.frame_end = 40


def convert(obj):
    bpy.context.view_layer.objects.active = obj
    assert bpy.ops.gridform.convert_to_nodes() == {"FINISHED"}
    return obj


def evaluated(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def colors(obj):
    return np.array([entry.color[:] for entry in evaluated(obj).color_attributes["Color"].data])


def assert_alike(live, converted, frames=FRAMES):
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        wanted, found = positions(live), positions(converted, evaluated=True)
        assert found.shape == wanted.shape
        spans = np.ptp(wanted, axis=0)
        span = spans[2] if live.gridform.kind == "height_field" else spans.max()
        assert np.abs(found - wanted).max() <= 1e-4 * span + 1e-7


def pair(settings):
    return api.add(settings), convert(api.add(settings))


def set_input(obj, name, value):
    modifier = obj.modifiers[0]
    identifier = modifier.node_group.interface.items_tree[name].identifier
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, identifier).value = value
    else:
        modifier[identifier] = value
    obj.update_tag()


@pytest.mark.parametrize(
    "name", [name for name, row in FUNCTIONS.items() if row.nodes and " " not in name]
)
def test_each_function_is_the_same_in_nodes(name):
    first = "(0.7x + 0.11sin(t) + 0.013)"
    if name in ("acosh", "acoth", "asec", "acsc"):
        first = f"({first} + 2)"
    elif FUNCTIONS[name].defined and name not in ("asin", "acos", "atanh"):
        first = f"(0.5{first} + 0.5)"
    elif name in ("floor", "ceil", "round", "trunc", "fract"):
        first = f"(3{first})"
    arguments = [first, "(0.3y + 0.37)", "(xy/3 + 1.1)"][: FUNCTIONS[name].arity]
    text = f"{name}({', '.join(arguments)})" if name[0].isalpha() else name.join(arguments)
    assert_alike(*pair(api.HeightField(formula=f"y + ({text})", resolution=(9, 9))))


@pytest.mark.parametrize(
    "name", [name for name, each in PRESETS.items() if each.tools and name != "Island"]
)
def test_presets_convert(name):
    live, converted = pair(PRESETS[name])
    assert not converted.gridform.kind
    assert_alike(live, converted, FRAMES[1:])
    assert np.abs(colors(converted) - colors(live)).max() < 0.01


@pytest.mark.parametrize(
    "settings",
    [
        {"formula": "sqrt(1 - r^2) (2 + sin(t))"},
        {"formula": "sin(5r)/r + sin(t + x)"},
        {"formula": "(1 - cos(r))/r^2"},
        {"formula": "(x + 1e6) - 1e6 + sin(t) y"},
        {"formula": "sin(t + x) if y else -1"},
        {"formula": "sin(5x - 1.5t)", "loop": True},
        {"formula": "sin(5xt)", "loop": True},
        {"formula": "sin(9r - t) if r < 1", "solid": True},
        {"formula": "x sin(t) + y", "triangulate": True},
        {"formula": "xy", "solid": True, "reverse_colors": True, "colormap": "TERRAIN"},
        {"formula": "xy", "color_range": (0, 0.5)},
        {"formula": "floor(3r) (2 + sin(t))", "solid": True},
        {"formula": "cos(mod(2, x)) r"},
    ],
    ids=str,
)
def test_nodes_match_the_live_surface(settings):
    live, converted = pair(api.HeightField(resolution=SMALL, **settings))
    assert_alike(live, converted)
    assert np.abs(colors(converted) - colors(live)).max() < 0.01
    assert Shape.of(evaluated(converted)).faces == Shape.of(live.data).faces


def test_sliders_become_inputs_and_colors_follow():
    settings = api.HeightField(formula="a sin(kx) + y", sliders={"k": 3}, solid=True)
    live, converted = pair(settings)
    live.gridform.height_field.sliders.a = -4
    set_input(converted, "a", -4.0)
    assert_alike(live, converted, [1])
    assert np.abs(colors(converted) - colors(live)).max() < 0.01


def test_a_slider_that_leaves_the_domain_makes_a_hole_not_zeros():
    obj = convert(api.add_height_field(formula="1 + sqrt(a + x)", sliders={"a": 5}))
    set_input(obj, "a", 0.0)
    x, _, z = positions(obj, evaluated=True).T
    assert x.min() == 0
    assert z == pytest.approx(1 + np.sqrt(x), abs=1e-6)


def test_walls_that_follow_a_slider_stay_behind_with_a_warning():
    live, converted = (api.add_height_field(formula="floor(2.3kr)", resolution=SMALL) for _ in "ab")
    with pytest.warns(UserWarning, match="Walls.*slider k"):
        api.convert_to_nodes(converted)
    assert_alike(live, converted, [1])
    set_input(converted, "k", 1.5)
    x, y, z = positions(converted, evaluated=True).T
    assert z == pytest.approx(np.floor(3.45 * np.hypot(x, y)))


def test_a_greek_slider_is_keyframed_and_converted():
    live, converted = (api.add_height_field(formula="x sin(λy)", resolution=SMALL) for _ in "ab")
    for obj in live, converted:
        sliders = obj.gridform.height_field.sliders
        for frame, sliders.lam in ((1, 1), (37, 3)):
            sliders.keyframe_insert("lam", frame=frame)
    assert_alike(live, convert(converted))
    x, y, z = positions(live).T
    assert z == pytest.approx(x * np.sin(3 * y), abs=1e-6)


def test_keyframes_and_drivers_move_to_the_modifier():
    live = api.add_height_field(formula="ax + by^2", resolution=SMALL)
    sliders = live.gridform.height_field.sliders
    for frame, sliders.a in ((1, 1), (40, 3)):
        sliders.keyframe_insert("a", frame=frame)
    sliders.driver_add("b").driver.expression = "frame/10"
    converted = live.copy()  # it shares the action
    converted.data = live.data.copy()
    bpy.context.collection.objects.link(converted)
    assert_alike(live, convert(converted))
    assert positions(live)[:, 2].max() > 6


def test_the_tree_is_tidy_and_comes_before_other_modifiers():
    obj = api.add_height_field(formula="0.2*sin(25*sqrt(x^2+y^2)+t)", colormap="NONE")
    obj.modifiers.new("Thickness", "SOLIDIFY")
    duplicate = obj.copy()
    convert(obj)
    for each in (obj, duplicate):
        assert [modifier.type for modifier in each.modifiers] == ["NODES", "SOLIDIFY"]
    group = obj.modifiers[0].node_group
    assert len(group.nodes) == 10
    assert len({node.location[:] for node in group.nodes}) == 10
    assert all(link.from_node.location.x < link.to_node.location.x for link in group.links)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"formula": "noise(x, y)"}, "noise"),
        ({"formula": "fbm(x, y, t)"}, "fbm"),
        ({"formula": "sqrt(1 + t - r^2)"}, "moving rim.* t"),
        ({"formula": "sqrt(a - r^2)"}, "moving rim.*slider a"),
        ({"formula": "x + t", "z_range": (0, 2)}, "moving rim"),
        ({"formula": "(x + t + 1e7) - 1e7"}, "float32"),
        ({"formula": "x", "contours": True}, "Contours"),
    ],
    ids=str,
)
def test_what_nodes_cannot_do_is_refused_by_name(settings, named):
    obj = api.add_height_field(resolution=SMALL, **settings)
    before, points = inventory(), positions(obj)
    with pytest.raises(RuntimeError, match=named):
        convert(obj)
    assert inventory() == before
    assert obj.gridform.kind
    assert not obj.modifiers
    assert np.array_equal(positions(obj), points)


def test_hand_edits_and_animated_ranges_are_not_thrown_away():
    edited, animated = api.add_height_field(), api.add_height_field()
    edited.data.vertices[0].co.z = 5
    animated.gridform.height_field.keyframe_insert("x_range")
    for obj, named in ((edited, "edited by hand"), (animated, "x_range")):
        with pytest.raises(RuntimeError, match=named):
            convert(obj)
    assert edited.data.vertices[0].co.z == 5


def test_it_plays_without_the_add_on(tmp_path):
    convert(api.add_height_field(formula="x sin(t)", resolution=SMALL, name="Surface"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "farm.blend"))
    script = (
        "import bpy, math; assert not hasattr(bpy.types.Object, 'gridform');"
        "bpy.context.scene.frame_set(24);"
        "mesh = bpy.context.evaluated_depsgraph_get().objects['Surface'].data;"
        "assert abs(mesh.vertices[0].co.z + math.sin(1)) < 1e-6"
    )
    result = run_blender("--factory-startup", tmp_path / "farm.blend", "--python-expr", script)
    assert result.returncode == 0, result.stdout + result.stderr


def key(obj, name, *values):
    """At the first frame and the last."""
    sliders = getattr(obj.gridform, obj.gridform.kind).sliders
    for frame, value in zip((1, 40), values, strict=True):
        setattr(sliders, name, value)
        sliders.keyframe_insert(name, frame=frame)
    bpy.context.scene.frame_set(1)
    return obj


def test_a_sweep_converts_only_while_its_seam_is_open():
    ring = {"x_formula": "(2 + cos(v)) cos(au)", "y_formula": "(2 + cos(v)) sin(au)"}
    sweep = key(api.add_parametric(**ring, z_formula="sin(v)", resolution=SMALL), "a", 0.5, 1)
    bpy.context.scene.frame_set(40)
    with pytest.raises(api.GridformError, match="at a frame where the seam is open"):
        api.convert_to_nodes(sweep)
    bpy.context.scene.frame_set(1)
    assert convert(sweep).modifiers


def test_a_rim_that_a_driver_moves_is_refused():
    bowl = api.add_height_field(formula="a(x^2 + y^2)", z_range=(-3, 3), resolution=SMALL)
    bowl.driver_add("gridform.height_field.sliders.a").driver.expression = "frame / 12"
    bpy.context.scene.frame_set(2)
    with pytest.raises(api.GridformError, match="moving rim: it moves with the slider a"):
        api.convert_to_nodes(bowl)
    assert bpy.context.scene.frame_current == 2


def test_a_rim_that_two_sliders_move_only_together_is_refused():
    slope = api.add_height_field(formula="sqrt(3.2 - a - b + 0.9x)", resolution=SMALL)
    key(key(slope, "a", 0.5, 1.5), "b", 0.5, 1.5)
    with pytest.raises(api.GridformError, match="it moves with the sliders a and b"):
        api.convert_to_nodes(slope)


def test_a_loop_whose_speed_is_keyed_is_refused():
    wave = key(api.add_height_field(formula="sin(6r - wt)", loop=True, resolution=SMALL), "w", 3, 9)
    with pytest.raises(api.GridformError, match="Loop to an animated period"):
        api.convert_to_nodes(wave)


def test_a_loop_whose_wavelength_is_keyed_is_converted():
    settings = {"formula": "sin(kr - 4t)", "loop": True, "resolution": SMALL}
    live, converted = (key(api.add_height_field(**settings), "k", 3, 17.3) for _ in range(2))
    assert_alike(live, convert(converted))


@pytest.mark.parametrize("is_driven", [False, True])
def test_colors_and_base_suit_every_height_that_animated_sliders_reach(is_driven):
    settings = {"formula": "ab sin(6x - 4t)", "solid": True, "loop": True, "resolution": SMALL}
    live = api.add_height_field(**settings, sliders={"a": 6, "b": 0.5})
    converted = key(api.add_height_field(**settings), "a", 4, 6)
    if is_driven:
        converted.driver_add("gridform.height_field.sliders.b").driver.expression = "frame / 80"
    else:
        key(converted, "b", 0.1, 0.5)
    convert(converted)
    assert positions(converted, evaluated=True)[:, 2].min() == pytest.approx(-3.1, abs=0.01)
    assert_alike(live, converted, frames=[40])
    np.testing.assert_allclose(colors(converted), colors(live), atol=0.01)


def test_a_sphere_on_the_default_ranges_is_drawn_once_live_and_as_nodes():
    live, converted = (
        api.add_parametric(
            x_formula="a cos(u + t) cos(v)", y_formula="a sin(u + t) cos(v)", z_formula="sin(v)"
        )
        for _ in range(2)
    )
    assert "drawn once, with v from 1.571 to 4.712" in live.data.gridform.notes
    assert Shape.of(live.data).volume() == pytest.approx(4 / 3 * np.pi, rel=0.01)
    convert(converted)
    assert_alike(live, converted)
