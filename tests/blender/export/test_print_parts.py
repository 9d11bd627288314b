"""Colors, several objects, walls and pieces."""

import itertools
import math

import bpy
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from support.buffers import read_stl
from support.samples import write_hill
from support.three_mf import closed_solid, read_3mf


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stl_solid(name):
    return closed_solid(read_stl(name)[1])


def size_of(solid):
    return np.ptp(np.reshape(solid.bounding_box(), (2, 3)), axis=0)


def block(name, size, location=(0, 0, 0)):
    """In millimetres."""
    bpy.ops.mesh.primitive_cube_add(size=0.001, location=np.divide(location, 1000))
    bpy.context.object.name, bpy.context.object.scale = name, size
    return bpy.context.object


def both_ways(obj, **options):
    """The parts of its 3MF, which must share out what its STL fills."""
    api.export_for_print(obj, "a.3mf", **options)
    api.export_for_print(obj, "a.stl", **options | {"bands": 1})
    parts, whole = read_3mf("a.3mf"), stl_solid("a.stl")
    assert sum(p.solid.volume() for p in parts.values()) == pytest.approx(whole.volume(), rel=1e-4)
    for a, b in itertools.combinations(parts.values(), 2):
        assert (a.solid ^ b.solid).volume() < 1e-5 * whole.volume()
    return parts, whole


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("turn", [0, 0.5])
@pytest.mark.parametrize(("plate", "levels"), [("RAISED", (2, 5)), ("ENGRAVED", (1, 2))])
def test_a_name_plate_has_its_two_colors(plate, levels, turn):
    sign = api.add_voxel_text(
        text="Ada", plate=plate, dark_plate=True, voxel_size=0.001, rotation=(0, 0, turn)
    )
    parts, whole = both_ways(sign)
    assert [(name, part.extruder) for name, part in parts.items()] == [("Plate", 1), ("Letters", 2)]
    assert (parts["Plate"].color, parts["Letters"].color) == ("#455D7C", "#E7E7E7")
    assert parts["Letters"].box[:, 2] == pytest.approx(levels, abs=1e-3)
    assert len(whole.decompose()) == 1


@pytest.mark.parametrize("scale", [(2, 2, 2), (-2, 2, 2)])
def test_parts_follow_an_applied_transform(scale):
    bpy.ops.gridform.add_voxel_text(text="L", plate="RAISED", dark_plate=True, voxel_size=0.001)
    bpy.context.object.scale = scale
    bpy.ops.object.transform_apply()
    bpy.context.view_layer.update()
    parts, whole = both_ways(bpy.context.object)
    assert parts["Letters"].box[:, 2] == pytest.approx((4, 10))
    assert (parts["Letters"].solid - whole).volume() < 1e-2


def test_a_plate_that_was_edited_prints_as_it_is_shown():
    sign = api.add_voxel_text(text="I", plate="RAISED", dark_plate=True, voxel_size=0.001)
    max(sign.data.vertices, key=lambda vertex: vertex.co.z).co.z = 0.009
    with pytest.warns(match="edited by hand, so it prints in one color"):
        api.export_for_print(sign, "a.3mf")
    (part,) = read_3mf("a.3mf").values()
    assert part.box[1, 2] == pytest.approx(9)


@pytest.mark.parametrize(("colors", "areas"), [(2, [12, 4]), (3, [8, 4, 4]), (9, [8, 4, 3, 1])])
def test_pixel_art_keeps_as_many_colors_as_are_asked_for(colors, areas):
    palette = np.array([(1, 0, 0, 1), (1, 0.4, 0, 1), (0, 0, 1, 1), (0, 0.1, 1, 1)])
    image = bpy.data.images.new("Art", 4, 4)
    image.pixels = palette[[0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 2, 0, 2, 2, 0, 3]].ravel()
    art = api.add_voxel_text(image=image, remove_background=False, voxel_size=0.01, depth=1)
    parts = both_ways(art, max_colors=colors)[0].values()
    assert [part.solid.volume() / 1000 for part in parts] == pytest.approx(areas, rel=1e-3)
    assert [part.extruder for part in parts] == [*range(1, len(areas) + 1)]


def test_contours_are_a_second_color_and_one_body_with_the_rest(tmp_path):
    hill = api.add_terrain(filepath=write_hill(tmp_path / "a.asc"), solid=True, contours=True)
    parts, whole = both_ways(hill, width_mm=150)
    assert [part.extruder for part in parts.values()] == [1, 2]
    assert len(whole.decompose()) == 1


def test_bands_divide_the_height_above_the_base():
    ramp = api.add_height_field(formula="x", resolution=(5, 5), solid=True, base=0.1)
    parts = both_ways(ramp, width_mm=40, bands=4)[0].values()
    wanted = [(0, 14), (14, 24), (24, 34), (34, 44)]
    assert np.array([part.box[:, 2] for part in parts]) == pytest.approx(np.array(wanted))
    assert len({part.color for part in parts}) == 4
    with pytest.raises(api.GridformError, match="STL file has no colors"):
        api.export_for_print(ramp, "a.stl", bands=4)


@pytest.mark.filterwarnings("error")
def test_objects_print_together_and_the_later_gets_what_they_share():
    base, knob = block('<"Base" &', (30, 20, 4), (7, 7, 7)), block("Knob", (2, 2, 4), (9, 7, 9))
    parts, whole = both_ways([base, knob])
    volumes = {name: part.solid.volume() for name, part in parts.items()}
    assert volumes == pytest.approx({'<"Base" &': 2400 - 8, "Knob": 16})
    assert parts["Knob"].box == pytest.approx(np.array([(1, -1, 2), (3, 1, 6)]))
    assert len(whole.decompose()) == 1


def test_a_selected_text_object_is_printed_on_its_base():
    bpy.ops.object.text_add(radius=0.015, location=(-0.012, 0, 0.003))
    label = bpy.context.object
    label.data.extrude = 0.001 / label.scale.z
    block("Base", (50, 30, 4))
    label.select_set(True)
    bpy.ops.gridform.export_for_print(filepath="a.stl")
    assert size_of(whole := stl_solid("a.stl")) == pytest.approx((50, 30, 6))
    assert len(whole.decompose()) == 1


@pytest.mark.filterwarnings("error")
def test_a_bed_of_name_plates_gets_no_warning():
    model = api.add_voxel_text(plate="RAISED", plate_size_mm=(70, 20), rows=40)
    (bed,) = api.lay_out_names(model, ["Maximiliana", "محمد", "น้ำผึ้ง", "美咲"], bed_mm=(180, 180))
    api.export_for_print(bed, "a.stl")
    assert len(stl_solid("a.stl").decompose()) == 4


def test_objects_side_by_side_are_loose_if_one_is_in_the_air_or_in_pieces():
    base = block("Base", (30, 20, 4))
    with pytest.warns(match="2 loose pieces"):
        api.export_for_print([base, block("Label", (4, 2, 1), (40, 0, 3))], "a.stl")
    letters = api.add_voxel_text(text="HH", voxel_size=base.dimensions.z / 4)
    letters.location.y = 3 * base.dimensions.y
    with pytest.warns(match="3 loose pieces"):
        api.export_for_print([base, letters], "a.stl")


def test_loose_pieces_and_thin_walls_are_named():
    base, label = block("Base", (30, 20, 4)), block("Label", (4, 2, 1), (5, 0, 3))
    with pytest.warns(match=r"2 loose pieces.* 4 x 2 x 1 mm, in Label at \(5, 0, 5\)"):
        api.export_for_print([base, label], "a.stl")
    fin = block("Fin", (10, 0.25, 6), (0, 0, 4))
    fin.rotation_euler.z = 0.6
    with pytest.warns(match=r"under 0.4 mm.* 0.25 mm, in Fin"):
        api.export_for_print([base, fin], "a.stl")


@pytest.mark.filterwarnings("error")
def test_lines_and_low_ridges_on_a_solid_are_no_thin_walls():
    base, ridge = block("Base", (30, 20, 4)), block("Ridge", (10, 0.25, 1.2), (0, 0, 2))
    api.export_for_print([base, ridge], "a.stl")
    lined = api.add_height_field(solid=True, contours=True, resolution=(48, 48))
    api.export_for_print(lined, "a.stl", width_mm=150)


def test_a_thin_sheet_is_named_however_it_is_turned():
    sheet = block("Sheet", (40, 40, 0.35))
    for turn in (0, 0, 0), (0.8, 0.6, 0):
        sheet.rotation_euler = turn
        with pytest.warns(match="under 0.4 mm.* 0.35 mm"):
            api.export_for_print(sheet, "a.stl")


def test_pieces_of_an_earlier_cut_are_kept_and_named(tmp_path):
    slab = block("Slab", (160, 120, 10))
    api.export_for_print(slab, "a.stl", bed_mm=(100, 100))
    with pytest.warns(match="no part of this print: a_3.stl, a_4.stl$"):
        api.export_for_print(slab, "a.stl", bed_mm=(100, 150))
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.filterwarnings("error")
def test_a_wall_goes_behind_an_open_surface():
    slope = api.add_height_field(formula="0.75x", resolution=(4, 4))
    api.export_for_print(slope, "a.stl", width_mm=41.2, wall_mm=2)
    assert size_of(shell := stl_solid("a.stl")) == pytest.approx((41.2, 40, 31.6))
    assert shell.volume() == pytest.approx(50 * 40 * 2)


@pytest.mark.filterwarnings("error")
def test_a_mobius_strip_becomes_one_ring():
    strip = api.add_parametric(
        x_formula="(1 + v cos(u/2)) cos(u)",
        y_formula="(1 + v cos(u/2)) sin(u)",
        z_formula="v sin(u/2)",
        u_range=(0, math.tau),
        v_range=(-0.3, 0.3),
    )
    area = sum(face.area for face in strip.data.polygons) * 30**2
    strip.scale = 0.03, 0.03, 0.03
    ring = both_ways(strip, wall_mm=1.5)[1]
    assert (ring.genus(), len(ring.decompose())) == (1, 1)
    assert ring.volume() == pytest.approx(1.5 * area, rel=0.01)


@pytest.mark.parametrize(("keys", "clearance"), [(False, 0), (True, 0), (True, 0.3)])
def test_pieces_fit_the_bed_and_each_other(tmp_path, keys, clearance):
    slab = block("Slab", (160, 120, 10))
    api.export_for_print(slab, "a.stl", bed_mm=(100, 100), keys=keys, clearance_mm=clearance)
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"a_{n}.stl" for n in "1234"]
    pieces = [stl_solid(f"a_{n}.stl") for n in "1234"]
    placed = []
    for piece, corner in zip(pieces, [(0, 60), (80, 60), (0, 0), (80, 0)], strict=True):
        reach = 6 * keys * np.equal(corner, 0)
        assert size_of(piece) == pytest.approx((80 + reach[0], 60 + reach[1], 10))
        placed.append(piece.translate((*corner - np.array(piece.bounding_box()[:2]), 0)))
    for a, b in itertools.combinations(placed, 2):
        assert (a ^ b).volume() == pytest.approx(0, abs=1e-2)
    lost = 160 * 120 * 10 - sum(piece.volume() for piece in pieces)
    # Eight dovetails of 39 mm², with a wall 20.4 mm long inside the next piece.
    assert lost == pytest.approx(8 * clearance * (39 + 20.4 * 4.3), rel=0.05, abs=0.1)
    if clearance:
        assert (placed[0] ^ placed[1].translate((0.1, 0.2, 0))).volume() == pytest.approx(0)
        assert (placed[0] ^ placed[1].translate((2, 0, 0))).volume() > 1


def test_a_sheet_that_is_too_thin_for_keys_is_cut_with_a_warning():
    with pytest.warns(match="too thin for keys at 1 of the joints"):
        api.export_for_print(block("Sheet", (150, 50, 1)), "a.3mf", bed_mm=(100, 100))
    assert size_of(read_3mf("a_2.3mf")["Sheet"].solid) == pytest.approx((75, 50, 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bed_mm": (100, 100)}, "a_2.stl: It is a folder"),
        ({"bed_mm": (10, 10)}, "too small for pieces with keys"),
        ({"bed_mm": (5, 5), "keys": False}, "over the limit of 100"),
    ],
)
def test_no_piece_is_written_unless_all_are(tmp_path, options, message):
    (tmp_path / "a_1.stl").write_text("old")
    (tmp_path / "a_2.stl").mkdir()
    with pytest.raises(api.GridformError, match=message):
        api.export_for_print(block("Slab", (160, 120, 10)), "a.stl", **options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a_1.stl", "a_2.stl"]
    assert (tmp_path / "a_1.stl").read_text() == "old"


def test_an_open_surface_cannot_be_cut():
    with pytest.raises(api.GridformError, match=r"cannot be cut.*wall thickness"):
        api.export_for_print(api.add_height_field(), "a.stl", width_mm=300, bed_mm=(200, 200))
