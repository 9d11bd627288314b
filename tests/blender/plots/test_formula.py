import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.generators.presets import PRESETS
from support.geometry import Shape
from support.paths import DATA, needs_data
from support.scenes import inventory, positions


def colors(obj):
    return np.array([entry.color[:] for entry in obj.data.color_attributes["Color"].data])


def test_the_default_is_a_round_ripple_that_spreads_in_place():
    bpy.ops.gridform.add_height_field()
    obj, crests = bpy.context.object, []
    obj.data.edges[0].select = False  # a new topology would select it again
    for frame in (6, 8):
        bpy.context.scene.frame_set(frame)
        x, y, z = positions(obj).T
        crests.append(math.hypot(x[z.argmax()], y[z.argmax()]))
    assert 0 < crests[0] < crests[1]
    assert not obj.data.edges[0].select
    rim = [start for start, _ in Shape.of(obj.data).open_edges()]
    assert np.hypot(x[rim], y[rim]) == pytest.approx(1, abs=1e-5)
    assert obj.data.uv_layers


def test_vertices_are_the_formula_at_the_scene_time():
    scene = bpy.context.scene
    scene.render.fps = 30
    scene.frame_set(45)
    bpy.ops.gridform.add_height_field(
        formula="ax + ty²", x_range=(5, 2), y_range=(0, 1), resolution=(4, 3)
    )
    obj = bpy.context.object
    obj.gridform.height_field.sliders.a = 3
    wanted = [(x, y, 3 * x + 1.5 * y * y) for y in (0, 0.5, 1) for x in (2, 3, 4, 5)]
    assert positions(obj) == pytest.approx(np.array(wanted))
    assert all(face.normal.z > 0 for face in obj.data.polygons)


def test_a_typo_is_reported_and_keeps_the_last_mesh():
    before = inventory()
    with pytest.raises(RuntimeError, match=r"column 3.*Did you mean sin"):
        bpy.ops.gridform.add_height_field(formula="x+sinn(y)")
    with pytest.raises(api.GridformError, match="over the limit"):
        api.add_parametric(resolution=(10**6, 10**6))
    assert inventory() == before
    obj = api.add_parametric()
    points = positions(obj)
    obj.gridform.parametric.y_formula = "cos(u"
    assert "Y formula" in obj.gridform.error
    assert np.array_equal(positions(obj), points)


@pytest.mark.parametrize("formula", ["sin(9r - 1.7t)", "noise(3x, 3y, t)", "x sin(t) + y cos(t/3)"])
def test_loop_joins_the_ends_of_any_frame_range(formula):
    scene, obj = bpy.context.scene, api.add_height_field(formula=formula, resolution=(9, 9))

    def at(frame):
        scene.frame_set(frame)
        return positions(obj)

    assert at(1) != pytest.approx(at(251), abs=0.01)
    obj.gridform.height_field.loop = True
    for scene.frame_start, scene.frame_end in ((1, 250), (20, 99)):
        first = at(scene.frame_start)
        assert at(scene.frame_end + 1) == pytest.approx(first, abs=1e-5)
        assert at(scene.frame_start + 25) != pytest.approx(first, abs=0.01)


def test_a_height_keeps_its_color_and_a_solid_its_base_from_frame_to_frame():
    obj = api.add_height_field(formula="x^2 sin(t)", resolution=(9, 9), solid=True)
    found = []
    for frame in (5, 40, 110):
        bpy.context.scene.frame_set(frame)
        found.append([*colors(obj)[4], positions(obj)[:, 2].min()])
    assert np.ptp(found, axis=0).max() < 1e-6


def test_the_base_of_the_default_ripple_holds_still():
    obj, bases = api.add_height_field(solid=True), []
    for frame in range(1, 40):
        bpy.context.scene.frame_set(frame)
        bases.append(positions(obj)[:, 2].min())
    assert np.ptp(bases) < 1e-4


def test_a_pole_is_cut_short_until_clipping_says_where():
    obj = api.add_height_field(formula="1/(x^2+y^2)")
    assert "Clipping" in obj.data.gridform.notes
    assert 10 < positions(obj)[:, 2].max() < 30
    obj.gridform.height_field.z_range = 0, 3
    assert not obj.data.gridform.notes
    assert positions(obj)[:, 2].max() == pytest.approx(3)
    assert not api.add_height_field(formula="sqrt(1 - r^2)").data.gridform.notes


def test_a_moving_pole_is_cut_at_the_same_heights_in_every_frame():
    obj, spans = api.add_height_field(formula="tan(3x + t)"), []
    for frame in (1, 17, 120):
        bpy.context.scene.frame_set(frame)
        spans.append([positions(obj)[:, 2].min(), positions(obj)[:, 2].max()])
    assert np.ptp(spans, axis=0).max() < 0.01
    assert np.abs(spans).max() < 20


def test_the_seed_picks_the_landscape():
    first, again, other = (
        positions(api.add_height_field(formula="fbm(x, y)", seed=seed)) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.01)


def test_a_solid_dome_has_the_volume_of_a_hemisphere_on_a_disc():
    shape = Shape.of(api.add_height_field(formula="sqrt(1-x^2-y^2)", solid=True).data)
    assert shape.welded().is_closed_manifold()
    assert shape.volume() == pytest.approx(2 / 3 * math.pi + 0.1 * math.pi, rel=0.003)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_replaces_the_shape_and_keeps_the_look(name):
    preset = PRESETS[name]
    other = {"z_range" if "z_range" in preset.settings() else "u_range": (-0.1, 0.1)}
    getattr(bpy.ops.gridform, f"add_{preset.kind}")(colormap="MAGMA", **other)
    bpy.ops.gridform.formula_preset(preset=name)
    obj = bpy.context.object
    assert np.array_equal(positions(obj), api.build(preset).positions)
    assert api.settings_of(obj).colormap == "MAGMA"
    if name in ("Wavy Ring", "Sphere", "Torus", "Trefoil Knot"):
        assert Shape.of(obj.data).is_closed_manifold()
        assert Shape.of(obj.data).volume() > 0


@needs_data
def test_formulas_from_the_wild_make_valid_solids():
    for line in (DATA / "formulas" / "height.txt").read_text(encoding="utf-8").splitlines():
        if "\\" not in line:
            obj = api.add_height_field(formula=line, resolution=(21, 21), solid=True)
            assert Shape.of(obj.data).welded().is_closed_manifold(), line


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
