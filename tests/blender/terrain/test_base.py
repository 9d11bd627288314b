"""The label, the holes and the printable parts of a terrain."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.printing import solids
from bl_ext.user_default.gridform.live.objects import context_for
from support.geometry import Shape
from support.maps import degrees, geojson, gpx, write_ground
from support.scenes import positions
from support.three_mf import read_3mf

BLACK = 0, 0, 0


@pytest.fixture
def model(tmp_path):
    """The settings of a print that is 100 mm wide, on a base of 8 mm."""
    (park := tmp_path / "park.json").write_text(
        geojson("Polygon", [degrees([(-2000, 0), (0, -2000), (2000, 0), (0, -500), (0, 2000)])])
    )
    usual = {"filepath": write_ground(tmp_path / "island.tif"), "outline_path": park}
    usual |= {"solid": True, "print_width": 100, "base_thickness": 8, "label_color": BLACK}
    return lambda **settings: api.Terrain(**usual | settings)


def cubic_mm(settings):
    return solids.from_mesh(api.build(settings)).volume() * 1e9


def letters(obj):
    """Their vertices, in millimetres."""
    colors = np.array([each.color[:3] for each in obj.data.color_attributes["Color"].data])
    return 1000 * positions(obj)[(colors == 0).all(axis=1)]


@pytest.mark.parametrize("outline", ["RECTANGLE", "CIRCLE", "HEXAGON", "FILE"])
@pytest.mark.parametrize("style", ["RAISED", "ENGRAVED"])
@pytest.mark.parametrize("more", [{"sea": True}, {"max_error": 10, "holes": "HANGER"}], ids=str)
def test_a_label_is_on_the_base_and_makes_one_body_with_it(model, outline, style, more):
    settings = model(outline=outline, label="Isle 8", label_style=style, **more)
    obj = api.add(settings)
    assert (obj.name, obj.data.name) == ("Terrain", "Terrain")
    assert Shape.of(obj.data).welded().is_closed_manifold()
    _, y, z = letters(obj).T
    assert -8 < z.min() < z.max() < 0
    assert y.max() < -30
    assert len(solids.from_mesh(api.build(settings)).decompose()) == 1


def test_raised_letters_add_what_engraved_ones_take_away(model):
    plain = cubic_mm(model())
    raised = cubic_mm(model(label="HILL")) - plain
    assert 10 < raised < 40  # four letters, 5.4 mm high and 0.6 mm deep
    assert plain - cubic_mm(model(label="HILL", label_style="ENGRAVED")) == pytest.approx(
        raised, rel=0.01
    )


def test_a_label_reads_from_the_south_and_keeps_its_shape_at_any_width(model):
    shapes = []
    for width in 100, 250:
        x, _, z = letters(api.add(model(label="L", print_width=width))).T
        assert x[z > z.max() - 0.1].max() < 0 < x[z < z.min() + 0.1].max()
        shapes.append([np.ptp(x), np.ptp(z)])
    np.testing.assert_allclose(*shapes, rtol=1e-3)


def test_a_long_label_shrinks_to_fit(model):
    assert abs(letters(api.add(model(label="Mountain " * 9, outline="HEXAGON")))[:, 0]).max() < 25


@pytest.mark.parametrize("outline", ["RECTANGLE", "CIRCLE", "FILE"])
def test_magnet_holes_have_their_size(model, outline):
    holed = model(outline=outline, holes="MAGNETS", magnets=3, hole_size=(6, 2))
    assert cubic_mm(model(outline=outline)) - cubic_mm(holed) == pytest.approx(54 * np.pi, rel=0.01)


def test_a_hanger_has_a_lip_north_of_its_opening(model):
    body = solids.from_mesh(api.build(model(holes="HANGER", hole_size=(8, 4))))
    whole = solids.from_mesh(api.build(model()))
    mouth, behind = ((whole - body).slice(z / 1000) for z in (-7.5, -4.5))
    assert behind.area() * 1e6 == pytest.approx(16 * np.pi + 64, rel=0.01)
    assert (behind - mouth).area() > 0.25 * behind.area()
    assert mouth.bounds()[1] == pytest.approx(behind.bounds()[1], abs=1e-4)


def test_holes_that_do_not_fit_are_refused(model):
    with pytest.raises(api.GridformError, match=r"base of 4\.2 mm or more"):
        api.add(model(holes="MAGNETS", base_thickness=3))
    with pytest.raises(api.GridformError, match="no room"):
        api.add(model(holes="MAGNETS", hole_size=(60, 2)))
    assert not bpy.data.objects
    automatic = api.add(model(holes="MAGNETS", base_thickness=0))
    assert positions(automatic)[:, 2].min() == pytest.approx(-0.0042)


def test_a_label_with_no_base_is_not_dropped_in_silence(model):
    with pytest.warns(UserWarning, match="need Solid"):
        api.add(model(label="Isle", solid=False))


def test_the_parts_fill_what_the_mesh_does(model, tmp_path):
    (track := tmp_path / "walk.gpx").write_text(gpx(degrees([(-900, 0), (900, 300), (0, 0)])))
    settings = model(
        outline="CIRCLE", sea=True, track_path=track, label="Isle", label_style="ENGRAVED"
    )
    settings = replace(settings, crop_size=(73, 49))  # or the area would frame the track
    parts = settings.build(context_for()).parts(4)
    assert [part.name for part in parts] == ["Land", "Sea", "Label", "Track"]
    land, sea, *others = (
        solids.from_mesh(part.solid) if hasattr(part.solid, "positions") else part.solid
        for part in parts
    )
    assert solids.union([land, *others]).volume() * 1e9 == pytest.approx(cubic_mm(settings))
    coast = 1500 / 4445 * 100
    assert sea.volume() * 1e9 == pytest.approx(np.pi * (50**2 - coast**2), rel=0.01)


def test_a_width_at_export_distorts_neither_the_label_nor_the_holes(model, tmp_path):
    options = {"label": "OHO", "outline": "CIRCLE", "holes": "MAGNETS", "magnets": 1, "sea": True}
    obj, sizes = api.add(model(**options)), []
    for width in 100, 180:
        api.export_for_print(obj, tmp_path / "isle.3mf", width_mm=width)
        parts = read_3mf(tmp_path / "isle.3mf")
        assert list(parts) == ["Land", "Sea", "Label"]
        land = parts["Land"].solid
        hole = land.slice(1).hull().area() - land.slice(1).area()
        sizes.append([*np.ptp(parts["Label"].box, axis=0)[[0, 2]], hole])
    np.testing.assert_allclose(*sizes, rtol=0.01)
    assert hole == pytest.approx(np.pi * 4.1**2, rel=0.01)
