"""Plates made to measure: their millimetres, their shapes, and their colors."""

import itertools
import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.printing import printed
from support.scenes import inventory, positions
from support.three_mf import read_3mf

PLATE = {"plate": "RAISED", "plate_size_mm": (60, 20), "plate_thickness_mm": 2, "relief_mm": 0.8}


def add(text="Ada", **settings):
    return api.add_voxel_text(text=text, **PLATE | settings)


def solid(text="Ada", **settings):
    """In millimetres."""
    return printed(api.build(api.VoxelText(text=text, **PLATE | settings))).scale((1000,) * 3)


def size(obj):
    return 1000 * np.ptp(positions(obj), axis=0)


def box_of(obj, character):
    """The lowest and highest corner of a letter, in millimetres."""
    owners = obj.data.attributes["character"].data
    faces = (face for face in obj.data.polygons if owners[face.index].value == character)
    points = 1000 * positions(obj)[[vertex for face in faces for vertex in face.vertices]]
    return points.min(axis=0), points.max(axis=0)


@pytest.mark.parametrize("rows", [9, 20, 200])
@pytest.mark.parametrize("text", ["I", "Gypsy", "Maximiliana von Ägypten", r"Two\nlines", "محمد"])
def test_the_measurements_hold_whatever_the_text_and_the_rows(text, rows):
    plate = add(text, rows=rows)
    assert size(plate) == pytest.approx((60, 20, 2.8), abs=1e-4)
    points = 1000 * positions(plate)
    assert (abs(points[points[:, 2] > 2.5, :2]).max(axis=0) < (28.001, 8.001)).all()


def test_letters_keep_one_size_and_baseline_until_they_must_shrink():
    first, *others, long = (add(name) for name in ("H", "Hugo", "HÉ", "Hermenegilda Maria"))
    heights = np.array(box_of(first, 0))[:, 1]
    for other in others:
        assert np.array(box_of(other, 0))[:, 1] == pytest.approx(heights, abs=1e-4)
        assert "shrank" not in other.data.gridform.notes
    assert box_of(long, 0)[0][0] == pytest.approx(-28, abs=1e-4)
    assert "shrank" in long.data.gridform.notes


def test_a_free_side_follows_letters_of_a_stated_size():
    short, long = (
        add(name, plate_size_mm=(0, 0), letter_size_mm=10, rows=100) for name in ("H", "Hugo")
    )
    assert np.ptp(box_of(long, 0), axis=0)[1] == pytest.approx(7.27, abs=0.1)  # Inter's capitals
    assert size(short)[0] == pytest.approx(np.ptp(box_of(short, 0), axis=0)[0] + 4)
    assert size(short)[1] == pytest.approx(size(long)[1])


def test_a_radius_past_round_ends_leaves_a_free_plate_its_size():
    free = {"plate_size_mm": (0, 0), "letter_size_mm": 10}
    pill, over = (size(add(corner_radius_mm=radius, **free)) for radius in (10, 1000))
    assert over == pytest.approx(pill)
    assert pill[1] < 18


def test_millimetres_follow_the_unit_scale_and_the_plate_can_stand():
    bpy.context.scene.unit_settings.scale_length = 0.001
    assert size(add(standing=True)) / 1000 == pytest.approx((60, 2.8, 20))


def test_a_width_still_includes_the_plate_and_its_holes():
    assert size(add(plate_size_mm=(0, 0), width=0.06, holes="SCREWS"))[0] == pytest.approx(60)


def test_engraving_takes_away_what_raising_adds():
    raised, engraved = solid(), solid(plate="ENGRAVED")
    assert engraved.bounding_box()[5] == pytest.approx(2)
    assert raised.volume() - 2400 == pytest.approx(2400 - engraved.volume(), rel=1e-3)
    assert raised.volume() > 2420


def test_corners_holes_and_a_border_have_their_stated_areas():
    assert solid(corner_radius_mm=5).slice(1).area() == pytest.approx(
        1200 - (4 - math.pi) * 25, abs=0.3
    )
    for holes, count in ("RING", 1), ("SCREWS", 2):
        body = solid(holes=holes, hole_diameter_mm=3)
        assert body.genus() == count
        assert 1200 - body.slice(1).area() == pytest.approx(count * math.pi * 1.5**2, rel=0.005)
    plain, rimmed = (solid(border_mm=width, letter_size_mm=8).slice(2.4) for width in (0, 1))
    assert rimmed.area() - plain.area() == pytest.approx(1200 - 58 * 18, abs=0.01)


@pytest.mark.parametrize("plate", ["RAISED", "ENGRAVED"])
@pytest.mark.parametrize("shape", ["RECTANGLE", "OUTLINE"])
@pytest.mark.parametrize("text", ["Jo    Li", r"i\n\n.  kx", "美咲"])
def test_every_shape_is_one_closed_piece_that_fits(text, shape, plate):
    options = {"corner_radius_mm": 4, "border_mm": 1, "holes": "RING", "rows": 12}
    body = solid(text, plate=plate, plate_shape=shape, **options)
    assert len(body.decompose()) == body.genus() == 1
    assert (np.ptp(np.reshape(body.bounding_box(), (2, 3)), axis=0) < (60.01, 20.01, 2.81)).all()


def test_an_outline_keeps_its_margin_from_the_letters():
    body = solid("L", plate_shape="OUTLINE", plate_margin_mm=1.5)
    plate, letter = body.slice(1), body.slice(2.4)
    assert (letter.offset(1.45) - plate).is_empty()
    assert plate.area() < 0.85 * plate.hull().area()


def test_cubes_stand_on_a_smooth_plate():
    plate = add(style="CUBES", gap=0)
    indices = np.array([item.value for item in plate.data.attributes["cube_index"].data])
    assert size(plate) == pytest.approx((60, 20, 2.8))
    assert (indices == -1).sum() == 8
    assert positions(plate)[indices >= 0, 2].min() == pytest.approx(0.002)


@pytest.mark.parametrize("sizing", [PLATE, {"plate": "ENGRAVED"}])
def test_letters_and_plate_have_their_colors(sizing):
    mesh = api.add_voxel_text(letter_color=(1, 0, 0), plate_color=(0, 0, 1), **sizing).data
    colors, owners = mesh.attributes["Color"].data, mesh.attributes["character"].data
    found = {(owners[f.index].value >= 0, colors[f.loop_start].color[:3]) for f in mesh.polygons}
    assert found == {(True, (1, 0, 0)), (False, (0, 0, 1))}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", ["RECTANGLE", "OUTLINE"])
@pytest.mark.parametrize("border", [0, 1])
@pytest.mark.parametrize(("plate", "levels"), [("RAISED", (2, 2.8)), ("ENGRAVED", (0.6, 1.2))])
def test_a_3mf_has_the_letters_and_the_border_in_their_color(
    plate, levels, border, shape, tmp_path
):
    settings = {"plate": plate, "border_mm": border, "plate_shape": shape, "corner_radius_mm": 3}
    obj = add(letter_color=(1, 0, 0), plate_color=(0, 0, 1), **settings)
    api.export_for_print(obj, tmp_path / "a.3mf")
    parts, body = read_3mf(tmp_path / "a.3mf"), solid(**settings)
    assert {name: part.color[:7] for name, part in parts.items()} == {
        "Plate": "#0000FF",
        "Letters": "#FF0000",
    }
    assert parts["Letters"].box[:, 2] == pytest.approx(levels, abs=1e-3)
    assert sum(p.solid.volume() for p in parts.values()) == pytest.approx(body.volume(), rel=1e-4)
    ink = body.slice(2.4) if plate == "RAISED" else body.slice(1) - body.slice(1.6)
    depth = levels[1] - levels[0]
    assert parts["Letters"].solid.volume() == pytest.approx(ink.area() * depth, rel=1e-3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"plate_size_mm": (60, 4)}, "4 mm high has no room"),
        ({"plate_size_mm": (14, 20), "holes": "SCREWS"}, "14 mm wide has no room"),
        ({"holes": "RING", "hole_diameter_mm": 12}, "at least 24 mm high"),
        ({"plate": "ENGRAVED", "relief_mm": 2}, "would cut through"),
    ],
)
def test_what_cannot_fit_is_refused(settings, message):
    with pytest.raises(api.GridformError, match=message):
        add(**settings)


def test_a_list_of_names_fills_beds_without_overlap():
    names = [f"Name {number}" for number in range(9)]
    beds = api.lay_out_names(add(standing=True), names, bed_mm=(125, 70), gap_mm=5)
    bpy.context.view_layer.update()
    assert [len(bed) for bed in beds] == [6, 3]  # two across and three down, exactly
    assert [obj.gridform.voxel_text.text for bed in beds for obj in bed] == names
    for bed in beds:
        points = [1000 * (positions(obj) + obj.location) for obj in bed]
        assert (np.ptp(np.vstack(points), axis=0) < (125.01, 70.01, 2.81)).all()
        for one, other in itertools.combinations(points, 2):
            assert max(*(one.min(0) - other.max(0)), *(other.min(0) - one.max(0))) > 4.99


def test_the_operator_selects_the_plates_which_print_together(tmp_path):
    bpy.context.view_layer.objects.active = add()
    bpy.ops.gridform.lay_out_names(names="Ada, Grace,")
    assert sorted(obj.name for obj in bpy.context.selected_objects) == ["Ada", "Grace"]
    api.export_for_print(bpy.context.selected_objects, tmp_path / "bed.3mf")
    volumes = [part.solid.volume() for part in read_3mf(tmp_path / "bed.3mf").values()]
    assert sum(volumes) == pytest.approx(solid("Ada").volume() + solid("Grace").volume(), rel=1e-4)


@pytest.mark.parametrize(
    ("names", "bed", "message"),
    [([], 200, "no names"), (["Ada", "\U0010fffd"], 200, "\U0010fffd: "), (["Ada"], 50, "the bed")],
)
def test_a_list_that_fails_leaves_nothing(names, bed, message):
    model = add()
    before = inventory()
    with pytest.raises(api.GridformError, match=message):
        api.lay_out_names(model, names, bed_mm=(bed, bed))
    assert inventory() == before
