"""Terrain's size, place, holes, printing and live behaviour."""

import os

import bpy
import manifold3d
import numpy as np
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender import progress
from bl_ext.user_default.gridform.live.objects import context_for
from bl_ext.user_default.gridform.settings.kinds import Choice, Flag, Number
from support.elevations import esri, hills, png, points, rows_of, write_geotiff
from support.geometry import Shape
from support.scenes import inventory, positions

HEIGHTS = hills(21, 13)
HOLED = HEIGHTS.copy()
HOLED[:, :2] = HOLED[4, 6] = HOLED[6, 8] = -9999  # two faces meet only at (5, 7)


@pytest.fixture
def add(tmp_path):
    def add(content=HEIGHTS, name="ground.asc", **settings):
        content = esri(content) if isinstance(content, np.ndarray) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return api.add_terrain(filepath=tmp_path / name, **settings)

    return add


def extent(obj):
    return np.ptp(positions(obj), axis=0)


def uvs_by_vertex(obj):
    uvs = np.empty((len(obj.data.vertices), 2))
    for loop, uv in zip(obj.data.loops, obj.data.uv_layers[0].uv, strict=True):
        uvs[loop.vertex_index] = uv.vector
    return uvs


def test_unfitted_terrain_is_in_metres_at_the_origin_with_north_up(add):
    obj = add(fit=False)
    x, y = np.meshgrid(30 * np.arange(-10, 11), 30 * np.arange(-6, 7))
    np.testing.assert_array_equal(positions(obj), np.dstack([x, y, HEIGHTS[::-1]]).reshape(-1, 3))
    assert (Shape.of(obj.data).face_normals()[:, 2] > 0).all()
    assert obj["crs_origin"][:] == (500_315, 4_000_195)


def test_fitted_terrain_keeps_its_proportions(add):
    obj = add(exaggeration=3)
    assert extent(obj) == pytest.approx(np.array([600, 360, 3 * np.ptp(HEIGHTS)]) / 300)
    assert positions(obj)[:, 2].min() == 0


def test_a_sample_that_is_in_no_face_does_not_lift_the_others(add):
    heights = HEIGHTS.copy()
    heights[3:6, 3:6], heights[4, 4] = np.nan, -400
    assert positions(add(esri(heights)))[:, 2].min() == 0


def test_with_no_cell_size_the_relief_is_a_fifth_of_the_width(add):
    obj = add(rows_of(HEIGHTS.T, ","), "ground.csv")
    assert extent(obj) == pytest.approx((1.2, 2, 0.24))
    obj.gridform.terrain.cell_size = 50, 0
    assert extent(obj) == pytest.approx((1.2, 2, np.ptp(HEIGHTS) / 500))


def test_an_ambiguous_table_is_read_as_its_settings_say(add):
    text = "0;100;110;120\n510;987;1.012;990\n500;995;1.250;1.003\n"
    settings = {"header_row": "COORDINATES", "label_column": "COORDINATES", "fit": False}
    obj = add(text, "ground.csv", decimal_mark="COMMA", **settings)
    assert extent(obj) == pytest.approx((20, 10, 1250 - 987))
    obj.gridform.terrain.decimal_mark = "POINT"
    assert extent(obj) == pytest.approx((20, 10, 995 - 1.003))


def test_a_width_in_millimetres_follows_the_unit_of_the_scene(add):
    obj = add(print_width=120)
    for unit_scale, width in (1, 0.12), (0.001, 120), (0.01, 12):
        bpy.context.scene.unit_settings.scale_length = unit_scale
        bpy.context.view_layer.update()
        assert extent(obj)[0] == pytest.approx(width)


def test_large_coordinates_lose_nothing(tmp_path):
    corner = 8_453_323.8309, 4_696_291.0172
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS, corner=corner, cell=0.01)
    obj = api.add_terrain(filepath=path, fit=False)
    np.testing.assert_allclose(np.diff(positions(obj)[:21, 0]), 0.01, rtol=1e-5)
    assert obj["crs"] == "EPSG:32633"
    assert obj["crs_origin"][:] == pytest.approx(np.add(corner, (0.105, -0.065)), abs=1e-8)


DEGREES = esri(HEIGHTS, 10, 59.935, 0.01)
RELIEF = np.ptp(HEIGHTS)


@pytest.mark.parametrize(
    ("content", "settings", "wanted"),
    [
        (DEGREES, {}, (0.2 * 55_800, 0.12 * 111_412, RELIEF)),
        (DEGREES, {"units": "METERS"}, (0.2, 0.12, RELIEF)),
        (DEGREES, {"cell_size": (2, 3)}, (40, 36, RELIEF)),
        (HEIGHTS, {"units": "FEET"}, 0.3048 * np.array([600, 360, RELIEF])),
        (HEIGHTS, {"units": "FEET", "height_units": "METERS"}, (182.88, 109.728, RELIEF)),
        (HEIGHTS, {"height_units": "FEET"}, (600, 360, 0.3048 * RELIEF)),
        (HEIGHTS, {"height_range": (-5, 45)}, (600, 360, 50)),
        (png(HEIGHTS), {"height_range": (0, 65535), "cell_size": (2, 0)}, (40, 24, RELIEF)),
    ],
    ids=range(8),
)
def test_units_and_their_overrides(add, content, settings, wanted):
    assert extent(add(content, fit=False, **settings)) == pytest.approx(wanted, rel=1e-4)


MOON_DEGREE = 2 * np.pi * 1_737_400 / 360
MARS_DEGREES = 59_274.7, 58_579.0  # east and north, on the equator of the IAU's ellipsoid


@pytest.mark.parametrize(
    ("numbers", "degrees"),
    [
        ({2057: 1_737_400.0, 2058: 1_737_400.0}, (MOON_DEGREE, MOON_DEGREE)),
        ({2057: 3_396_190.0, 2058: 3_376_200.0}, MARS_DEGREES),
        ({2057: 3_396_190.0, 2059: 169.894447}, MARS_DEGREES),
        ({2057: 20_926_348.0, 2058: 20_855_233.0}, (111_320, 110_574)),  # Clarke's, in feet
        ({2057: 6_371_000.0, 2058: 6_371_000.0}, (111_320, 110_574)),
    ],
)
def test_a_degree_is_as_long_as_on_the_globe_of_the_geotiff(tmp_path, numbers, degrees):
    place = {"keys": {1024: 2, 2048: 32767}, "corner": (10, 0.065), "cell": 0.01}
    path = write_geotiff(tmp_path / "a.tif", HEIGHTS, numbers=numbers, **place)
    wanted = np.multiply(degrees, (0.2, 0.12))
    assert extent(api.add_terrain(filepath=path, fit=False))[:2] == pytest.approx(wanted, rel=1e-5)


def test_a_prj_file_can_put_a_grid_on_the_moon(add, tmp_path):
    globe = 'DATUM["D_Moon",SPHEROID["Moon",1737400.0,0.0]]'
    (tmp_path / "ground.prj").write_text(f'GEOGCS["GCS_Moon",{globe},UNIT["Degree",0.01745]]')
    obj = add(DEGREES, fit=False)
    assert extent(obj) == pytest.approx((0.1 * MOON_DEGREE, 0.12 * MOON_DEGREE, RELIEF))
    assert "radius of 1,737 km" in obj.data.gridform.notes


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("form", ["geotiff", "esri prj", "ogc prj", "column"])
def test_depths_lie_below_the_sea_whichever_sign_they_have(add, tmp_path, form, sign):
    if form == "geotiff":
        keys = {1024: 1, 3072: 32633, 4096: 5715}
        content = write_geotiff(tmp_path / "a.tif", sign * HEIGHTS, keys=keys).read_bytes()
    elif form == "column":
        content = "x,y,Depth (m)\n" + rows_of(points(sign * HEIGHTS), ",")
    else:
        down = 'PARAMETER["Direction",-1.0]' if form == "esri prj" else 'AXIS["Depth",DOWN]'
        start = (
            'VERTCS["MSL",VDATUM["MSL"]'
            if form == "esri prj"
            else 'VERT_CS["MSL",VERT_DATUM["MSL",2005]'
        )
        (tmp_path / "ground.prj").write_text(f'{start},{down},UNIT["Meter",1.0]]')
        content = sign * HEIGHTS
    obj = add(content, fit=False)
    np.testing.assert_array_equal(positions(obj)[:, 2], -HEIGHTS[::-1].ravel())
    row, column = np.argwhere(HEIGHTS.min() == HEIGHTS)[0]
    assert f"Highest sample: column {column}, row {row}" in obj.data.gridform.notes
    api.update(obj, height_range=(0, 1))
    assert positions(obj)[(sign * HEIGHTS)[::-1].argmax(), 2] == pytest.approx(1)


def test_the_panel_says_what_was_read_and_assumed(add):
    notes = add(esri(HOLED, 10, 59.935, 0.01)).data.gridform.notes
    facts = "ESRI grid, 21 × 13", "558 × 1,114 m", "latitude 60.00", "left out: 28"
    for fact in (*facts, "-9999 is no-data", "are in degrees", "heights are in metres"):
        assert fact in notes


def test_the_panel_says_where_a_crop_and_its_summit_are(add):
    heights = np.zeros((5, 7))
    heights[3, 4], heights[0, 0] = 50, 90
    notes = add(esri(heights), crop_start=(2, 1)).data.gridform.notes
    assert "Highest sample: column 4, row 3" in notes
    assert "X 500,075 to 500,195\nY 4,000,015 to 4,000,105" in notes


def test_no_data_is_a_hole_or_filled_or_kept(add):
    obj = add(HOLED, fit=False)
    assert len(obj.data.polygons) == 18 * 12 - 8
    assert positions(obj)[:, 2].min() >= HEIGHTS.min()
    api.update(obj, fill_holes=True)
    assert len(obj.data.polygons) == 20 * 12
    assert positions(obj)[8 * 21 + 6, 2] == pytest.approx(HEIGHTS[4, 6], abs=5)
    api.update(obj, no_data="DECLARED")
    assert positions(obj)[:, 2].min() == -9999
    api.update(obj, no_data="VALUE", no_data_value=HEIGHTS[6, 15], fill_holes=False)
    assert HEIGHTS[6, 15] not in positions(obj)[:, 2]


def test_crop_and_step_pick_samples_whose_uvs_are_their_pixels(add):
    obj = add(fit=False, crop_start=(3, 2), crop_size=(10, 0), step=3)
    assert extent(obj)[:2] == pytest.approx((270, 270))
    z = positions(obj)[:, 2]
    np.testing.assert_array_equal(z, HEIGHTS[2::3, 3:13:3][::-1].ravel())
    column, row = (uvs_by_vertex(obj) * (21, 13) - 0.5).T
    np.testing.assert_allclose(column, np.tile([3, 6, 9, 12], 4), atol=1e-5)
    np.testing.assert_allclose(12 - row, np.repeat([11, 8, 5, 2], 4), atol=1e-5)
    obj.gridform.terrain.uv_span = "MESH"
    assert uvs_by_vertex(obj)[[0, -1]].tolist() == [[0, 0], [1, 1]]


def test_a_file_over_the_limit_is_refused_from_its_header(add):
    header, before = "ncols 10812\nnrows 10812\ncellsize 1\n1 2 3", inventory()
    with pytest.raises(api.GridformError, match=r"116,899,344 vertices .* Set Step to 3,"):
        add(header)
    with pytest.raises(api.GridformError, match="cut off"):
        add(header, step=3)
    assert inventory() == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"crop_start": (21, 0)}, "outside the 21 × 13 samples"),
        ({"step": 13}, "no face"),
        ({"units": "DEGREES"}, "is no latitude"),
    ],
)
def test_impossible_settings_name_the_cause(add, settings, message):
    with pytest.raises(api.GridformError, match=message):
        add(**settings)


def test_no_file_is_reported():
    with pytest.raises(RuntimeError, match="Choose an elevation file"):
        bpy.ops.gridform.add_terrain()


@pytest.mark.parametrize("max_error", [0, 10])
@pytest.mark.parametrize("scale_length", [1, 0.001])
@pytest.mark.parametrize("heights", [HEIGHTS, HOLED], ids=["whole", "holed"])
def test_a_print_has_its_stated_size_and_survives_stl(add, heights, scale_length, max_error):
    bpy.context.scene.unit_settings.scale_length = scale_length
    obj = add(heights, solid=True, print_width=120, base_thickness=4, max_error=max_error)
    millimetres = positions(obj) * scale_length * 1000
    assert np.ptp(millimetres[:, 0]) == pytest.approx(120, rel=1e-5)
    assert np.diff(np.unique(millimetres[:, 2])[:2]) == pytest.approx(4, rel=1e-4)
    shape = Shape.of(obj.data).welded()
    assert shape.is_closed_manifold()
    arrays = shape.points.astype(np.float32), shape.triangles().astype(np.uint32)
    assert manifold3d.Manifold(manifold3d.Mesh(*arrays)).volume() > 0


@pytest.mark.parametrize("units", ["METERS", "FEET"])
def test_max_error_bounds_the_error_in_metres(add, units):
    heights = hills(40, 31)
    full, light = (add(heights, fit=False, units=units, max_error=error) for error in (0, 5))
    assert 3 * len(light.data.polygons) < 2 * 2 * len(full.data.polygons)
    bpy.context.view_layer.update()
    samples = positions(full).reshape(31, 40, 3)[1:-1, 1:-1].reshape(-1, 3)
    hits = [light.ray_cast((x + 1e-3, y + 2e-3, 1000), (0, 0, -1))[1].z for x, y, _ in samples]
    error = abs(samples[:, 2] - hits).max()
    assert 4 < error < 5.01
    assert 5 >= float(light.data.gridform.notes.split()[-2]) >= error - 0.01


def test_a_triangle_budget_is_kept(add):
    obj = add(max_triangles=100)
    assert 70 < len(obj.data.polygons) <= 100
    assert f"{len(obj.data.polygons)} triangles, with an error of" in obj.data.gridform.notes
    with pytest.warns(UserWarning, match="holes alone need"):
        add(HOLED, max_triangles=2)


@pytest.mark.parametrize("settings", [{}, {"fit": False, "exaggeration": 2}, {"print_width": 90}])
def test_true_axes_give_back_the_file(add, settings):
    obj = add(DEGREES, crop_start=(4, 1), **settings)
    names, scales, offsets = zip(*api.settings_of(obj).build(context_for(obj)).axes, strict=True)
    assert names == ("Longitude (°)", "Latitude (°)", "Elevation (m)")
    wanted = [(10.045, 59.94, HEIGHTS[-1, 4]), (10.205, 60.05, HEIGHTS[1, -1])]
    np.testing.assert_allclose(positions(obj)[[0, -1]] * scales + offsets, wanted, rtol=1e-6)


def test_a_slider_does_not_read_the_file_again_but_a_new_file_is_read(add, tmp_path):
    obj, path = add(fit=False), tmp_path / "ground.asc"
    stat = path.stat()
    path.write_text(esri(HEIGHTS[::-1]))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    for name, value in {"exaggeration": 2, "step": 2, "cell_size": (5, 5)}.items():
        setattr(obj.gridform.terrain, name, value)
    assert positions(obj)[0].tolist() == [-50, -30, 2 * HEIGHTS[-1, 0]]
    os.utime(path, ns=(0, 0))
    api.rebuild(obj)
    assert positions(obj)[0, 2] == 2 * HEIGHTS[0, 0]


def test_a_read_that_shows_progress_gives_the_same_mesh(add, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr(progress, "_LONG_READ_BYTES", 0)
    assert extent(add(fit=False)).tolist() == [600, 360, RELIEF]


def extremes(setting):
    if isinstance(setting, Choice):
        return list(setting.options)
    if isinstance(setting, Flag):
        return [not setting.default]
    if not isinstance(setting, Number):
        return []
    low, high = setting.min, setting.max
    values = (int(low), 1, int(high)) if setting.is_whole else (low, max(low, 1e-38), high)
    return [(a, b) for a in values for b in values] if setting.size else values


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("others", [{}, {"fit": False, "solid": True, "max_error": 5}], ids=str)
@pytest.mark.parametrize("content", [HOLED, png(HEIGHTS), 0 * HEIGHTS], ids=["asc", "png", "flat"])
def test_every_extreme_gives_a_mesh_or_a_message(add, content, others):
    for name, setting in api.Terrain.settings().items():
        for value in extremes(setting) if setting.section not in ("Look", "Finishing") else ():
            try:
                obj = add(content, **others | {name: value})
            except api.GridformError:
                continue
            assert np.isfinite(positions(obj)).all(), (name, value)


def test_assumed_heights_beyond_everest_get_a_warning(add):
    with pytest.warns(match="14,505 m is higher than any ground on Earth"):
        obj = add(np.array([[0, 100], [200, 14505]]))
    for stated in "FEET", "METERS":
        api.update(obj, height_units=stated)
        assert obj.data.gridform.warnings == ""
