"""One ground from many files, and an area chosen by its place."""

import gzip

import bpy
import numpy as np
import pytest
import rasterio
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.formats.elevation import rasters
from rasterio.transform import Affine
from support.elevations import esri, hills
from support.height_maps import heights_of
from support.paths import DATA, needs_data
from support.rasters import cells_at, metres_from, slope, write_ground, write_raster, zipped
from support.scenes import positions

PLACE, CENTER, UTM = (44.27, -71.3), "44.27, -71.3", "EPSG:32619"
SECOND = 1 / 3600


def add(path, center=CENTER, extent=(2, 1.5), **settings):
    return api.add_terrain(filepath=path, center=center, extent=extent, fit=False, **settings)


def assert_is_the_slope(obj, extent=(2, 1.5), tolerance=0.1):
    x, y, z = positions(obj).T.astype(float)
    assert len(z) == len(np.unique(x)) * len(np.unique(y))
    half = 500 * np.array(extent)
    np.testing.assert_allclose([[x.min(), y.min()], [x.max(), y.max()]], [-half, half], rtol=1e-6)
    np.testing.assert_allclose(z, slope(x, y), atol=tolerance)


def four_tiles(folder, place=PLACE, crs="EPSG:4326", cell=SECOND, shared=0):
    size = 60 + shared, 40 + shared
    return [
        write_ground(folder / f"{c}_{r}.tif", place, crs, cells_at(place, crs, cell, c, r), size)
        for c in (60, 0)
        for r in (40, 0)
    ]


@pytest.mark.parametrize(
    ("crs", "cell"),
    [("EPSG:4326", SECOND), (UTM, 30), ("EPSG:3857", 40), ("EPSG:5070", 30), ("EPSG:3413", 40)],
)
@pytest.mark.parametrize("shared", [0, 1])
def test_an_area_across_four_tiles_is_true_in_scale_and_north(tmp_path, crs, cell, shared):
    four_tiles(tmp_path, crs=crs, cell=cell, shared=shared)
    assert_is_the_slope(add(tmp_path, extent=(1.6, 1.2)), (1.6, 1.2))


@pytest.mark.parametrize("packing", ["one zip", "a zip each", "gz", "subfolders"])
def test_tiles_are_read_as_they_were_downloaded(tmp_path, packing):
    tiles, source = four_tiles(tmp_path), tmp_path
    (tmp_path / "readme.txt").write_text("Thank you for your order")
    write_raster(tmp_path / "0_0_num.tif", np.ones((9, 9), "u1"), UTM, cells_at(PLACE, UTM, 5))
    if packing == "one zip":
        source = zipped(tmp_path / "all.zip", *tmp_path.iterdir())
    for tile in tiles:
        if packing == "a zip each":
            zipped(tile.with_suffix(".zip"), tile)
        elif packing == "gz":
            tile.with_suffix(".tif.gz").write_bytes(gzip.compress(tile.read_bytes()))
            tile.unlink()
        elif packing == "subfolders":
            tile.with_suffix("").mkdir()
            tile.rename(tile.with_suffix("") / "dem.tif")
    before = sorted(tmp_path.rglob("*"))
    assert_is_the_slope(obj := add(source))
    assert "4 tiles" in obj.data.gridform.notes
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("shared", [0, 1])
@pytest.mark.parametrize("kind", ["tif", "asc"])
def test_without_a_center_tiles_keep_every_sample_once(tmp_path, shared, kind):
    heights = hills(12, 9)
    for column in (0, 6):
        part = heights[:, column : column + 6 + shared]
        if kind == "asc":
            (tmp_path / f"{column}.asc").write_text(esri(part, x=500_000 + 30 * column))
        else:
            write_raster(tmp_path / f"{column}.tif", part, UTM, cells_at(PLACE, UTM, 30, -column))
    obj = api.add_terrain(filepath=tmp_path, fit=False)
    np.testing.assert_array_equal(heights_of(obj, heights.shape), heights)
    assert np.ptp(positions(obj), 0)[:2].tolist() == [330, 240]


def test_abutting_tiles_of_other_cells_leave_no_step(tmp_path):
    write_ground(tmp_path / "w.tif", PLACE, UTM, cells_at(PLACE, UTM, 90, 14, 14), (14, 28))
    write_ground(tmp_path / "e.tif", PLACE, UTM, cells_at(PLACE, UTM, 20, 0, 63), (63, 126))
    assert_is_the_slope(add(tmp_path))
    joined = positions(api.add_terrain(filepath=tmp_path, fit=False))[:, 2].reshape(126, 126)
    assert abs(np.diff(joined, 2, axis=1)).max() < 0.05


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_the_finer_file_wins_and_the_coarser_fills_its_gaps(tmp_path, names):
    coarse, fine = (tmp_path / f"{name}.tif" for name in names)
    write_ground(
        coarse, PLACE, "EPSG:4326", cells_at(PLACE, "EPSG:4326", 3 * SECOND, 30, 30), (60, 60)
    )

    def with_a_knoll(east, north):
        knoll = 9 * (np.hypot(east, north) < 100)
        return np.where(np.hypot(east - 200, north) < 40, np.nan, slope(east, north) + knoll)

    write_ground(fine, PLACE, UTM, cells_at(PLACE, UTM, 10, 40, 40), (80, 80), with_a_knoll)
    x, y, z = positions(add(tmp_path)).T
    assert len(z) == 201 * 151
    away, error = np.hypot(x, y), z - slope(x, y)
    np.testing.assert_allclose(error[away < 80], 9, atol=0.1)
    assert abs(error[away > 120]).max() < 1.5  # half a cell's rise, on the rim of the hole
    assert abs(error[away > 300]).max() < 0.1


@pytest.mark.parametrize(
    ("crs", "cell"), [("EPSG:4326", SECOND), ("EPSG:3857", 30), ("EPSG:3395", 30)]
)
@pytest.mark.parametrize("longitude", [180, -179.999, 179.999])
def test_an_area_across_the_180th_meridian(tmp_path, crs, cell, longitude):
    for side, column in (180, 60), (-180, 0):
        cells = cells_at((-16.8, side), crs, cell, column, 40)
        write_ground(tmp_path / f"{side}.tif", (-16.8, longitude), crs, cells, (60, 80))
    assert_is_the_slope(add(tmp_path, f"-16.8, {longitude}"))
    if crs == "EPSG:4326":
        assert len(api.add_terrain(filepath=tmp_path).data.vertices) == 120 * 80


def test_an_area_around_the_pole(tmp_path):
    cells = Affine(1, 0, -180, 0, -0.001, 90)
    path = write_ground(tmp_path / "a.tif", (90, 0), "EPSG:4326", cells, (360, 30))
    assert_is_the_slope(add(path, "90, 0"), tolerance=12)  # the first row is 56 m from the pole


def test_a_place_outside_the_files_is_refused_with_what_they_cover(tmp_path):
    write_raster(tmp_path / "a.tif", hills(10, 10), "EPSG:4326", Affine(0.1, 0, -72, 0, -0.1, 45))
    covered = "44.0000° N, 72.0000° W to 45.0000° N, 71.0000° W"
    for center in "44.27, 71.3", "45.001, -71.3":
        with pytest.raises(api.GridformError, match=f"outside the files, which cover {covered}"):
            add(tmp_path, center)


def test_unrelated_files_are_refused_without_a_center(tmp_path):
    for name, place in ("a.tif", PLACE), ("b.tif", (-33, 151)):
        write_raster(tmp_path / name, hills(), "EPSG:4326", cells_at(place, "EPSG:4326", SECOND))
    with pytest.raises(api.GridformError, match="too far apart"):
        api.add_terrain(filepath=tmp_path)


def test_far_tiles_cost_no_more_than_their_samples(tmp_path):
    for name, place in ("a.tif", (40, 0)), ("b.tif", (0, 40)):
        samples = np.full((2000, 2000), 100 + place[0], "i2")
        write_raster(tmp_path / name, samples, "EPSG:4326", cells_at(place, "EPSG:4326", SECOND))
    context = api.objects.context_for()
    small = type(context)(context.scene, context.depsgraph, max_vertices=100_000)
    z = api.Terrain(filepath=tmp_path, fit=False).build(small).mesh.positions[:, 2]
    assert set(z.round(2)) == {100, 140}


def test_too_many_samples_are_averaged_and_few_are_upsampled(tmp_path):
    def rough(east, north):
        return slope(east, north) + 20 * (-1) ** np.indices(east.shape).sum(axis=0)

    cells = cells_at(PLACE, UTM, 5, 260, 260)
    path = write_ground(tmp_path / "a.tif", PLACE, UTM, cells, (520, 520), rough)
    assert_is_the_slope(add(path, resolution=41), tolerance=0.5)
    context = api.objects.context_for()
    small = type(context)(context.scene, context.depsgraph, max_vertices=2000)
    assert (
        1800
        < len(api.Terrain(filepath=path, center=CENTER, extent=(2, 2)).build(small).mesh.positions)
        <= 2000
    )

    def bowl(east, north):
        return 1000 + (east**2 + north**2) / 1000

    path = write_ground(
        tmp_path / "b.tif", PLACE, UTM, cells_at(PLACE, UTM, 90, 9, 9), (18, 18), bowl
    )
    x, y, z = positions(add(path, extent=(0.5, 0.5), resolution=101)).T
    assert len(z) == 101**2
    np.testing.assert_allclose(z, bowl(x, y), atol=0.1)  # straight lines would be 4 m off


def test_terrains_that_share_a_center_line_up(tmp_path):
    north_west, *_ = four_tiles(tmp_path)
    for fit in True, False:
        whole, part = (
            positions(api.add_terrain(filepath=path, center=CENTER, extent=(2, 2), fit=fit))
            for path in (tmp_path, north_west)
        )
        assert {*map(tuple, part[:, :2])} < {*map(tuple, whole[:, :2])}
        assert part[:, 0].max() <= 0 <= part[:, 1].min()


def test_a_slider_reads_nothing_again_but_a_new_tile_is_noticed(tmp_path, monkeypatch):
    last = four_tiles(tmp_path)[-1]
    data = last.read_bytes()
    last.unlink()
    count = len((obj := add(tmp_path)).data.vertices)
    with monkeypatch.context() as patch:
        patch.setattr(rasters, "_open", None)
        api.update(obj, exaggeration=2, max_error=1)
    last.write_bytes(data)
    api.update(obj, exaggeration=1, max_error=0)
    assert len(obj.data.vertices) > 1.3 * count


def test_tiles_in_feet_and_metres_join(tmp_path):
    write_ground(tmp_path / "m.tif", PLACE, UTM, cells_at(PLACE, UTM, 30, 40, 40), (45, 80))
    feet = "EPSG:3437"
    cells = cells_at(PLACE, feet, 100, 5, 40)
    write_ground(
        tmp_path / "ft.tif", PLACE, feet, cells, (45, 80), lambda *at: slope(*at) * 3937 / 1200
    )
    assert_is_the_slope(add(tmp_path))


def test_a_grid_that_names_no_system_can_be_given_one(tmp_path):
    cells = cells_at(PLACE, UTM, 30, 40, 40)
    path = write_ground(tmp_path / "a.asc", PLACE, UTM, cells, (80, 80), driver="AAIGrid")
    assert_is_the_slope(add(path))
    for beside in set(tmp_path.iterdir()) - {path}:
        beside.unlink()
    with pytest.raises(api.GridformError, match="Set Coordinate System"):
        add(path)
    assert_is_the_slope(add(path, crs="32619"))
    for code in "+proj=merc", "99999":
        with pytest.raises(api.GridformError, match="must be an EPSG code"):
            add(path, crs=code)


def test_an_outline_too_small_to_cut_is_refused(tmp_path):
    path = write_ground(
        tmp_path / "a.tif", PLACE, UTM, cells_at(PLACE, UTM, 2000, 20, 20), (40, 40)
    )
    with pytest.raises(api.GridformError, match="too narrow"):
        add(path, extent=(0.001, 20000), outline="CIRCLE", sea=True, resolution=2000)


def test_gdals_reason_stays_on_one_line(tmp_path):
    cells = cells_at(PLACE, UTM, 30, 20, 20)
    path = write_ground(tmp_path / "a.grd", PLACE, UTM, cells, (40, 40), driver="GS7BG")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(api.GridformError, match=r"cut off or damaged \(.*\)$"):
        api.add_terrain(filepath=path)


@pytest.mark.parametrize("word", ["NA", "*", "null"])
def test_a_word_in_a_text_tile_is_never_a_height(tmp_path, word):
    def write(name, west, middle):
        header = f"ncols 3\nnrows 3\nxllcorner {west}\nyllcorner 4900000\ncellsize 30\n"
        (tmp_path / name).write_text(f"{header}7 8 9\n7 {middle} 9\n7 8 9\n")

    write("west.asc", 300000, 8)
    write("east.asc", 300090, word)
    assert set(positions(api.add_terrain(filepath=tmp_path, fit=False))[:, 2]) == {7, 8, 9}
    write("east.asc", 300090, "eight")
    with pytest.raises(api.GridformError, match=r"east\.asc.*eight"):
        api.add_terrain(filepath=tmp_path)


@pytest.mark.parametrize("crs", ["EPSG:3395", "EPSG:3857", "EPSG:3994"])
def test_any_mercator_has_its_true_ground_scale(tmp_path, crs):
    place = 56, 150
    path = write_ground(tmp_path / "a.tif", place, crs, cells_at(place, crs, 50, 10, 10), (20, 20))
    x, y, z = positions(api.add_terrain(filepath=path, fit=False)).T
    np.testing.assert_allclose(z, slope(x, y), atol=0.05)


def test_a_rotated_tile_comes_out_with_north_up(tmp_path):
    cells = cells_at(PLACE, UTM, 30) @ Affine.rotation(25) @ Affine.translation(-60, -60)
    path = write_ground(tmp_path / "a.tif", PLACE, UTM, cells, (120, 120))
    assert_is_the_slope(add(path))
    x, y, z = positions(api.add_terrain(filepath=path, fit=False)).T
    (east, north, _), *_ = np.linalg.lstsq(np.stack([x, y, x * 0 + 1], 1), z, rcond=None)
    assert (east, north) == pytest.approx((0.2, 0.1), abs=0.007)  # grid north is 1.6° off here


@pytest.mark.parametrize("center", ["", CENTER])
@pytest.mark.parametrize("max_error", [0, 1])
def test_locate_gives_the_point_on_the_ground(tmp_path, center, max_error):
    four_tiles(tmp_path)
    obj = add(tmp_path, center, max_error=max_error, exaggeration=2, solid=True)
    east, north = metres_from(PLACE, -71.295, 44.273)
    wanted = np.array([east, north, 2 * slope(east, north)])
    np.testing.assert_allclose(api.locate(obj, 44.273, -71.295), wanted, atol=0.3)
    with pytest.raises(api.GridformError, match=r"no ground at 45\.0000° N"):
        api.locate(obj, 45, -71.3)


def test_several_selected_files_make_one_terrain(tmp_path):
    tiles = four_tiles(tmp_path)
    files = [{"name": tile.name} for tile in tiles[:2]]
    bpy.ops.gridform.add_terrain(filepath=str(tiles[1]), directory=str(tmp_path), files=files)
    (obj,) = bpy.data.objects
    assert len(obj.data.vertices) == 60 * 80
    tiles[0].unlink()
    with pytest.raises(api.GridformError, match=f"File not found: .*{tiles[0].name}"):
        api.rebuild(obj)


def test_a_cut_off_tile_is_named(tmp_path):
    tile = four_tiles(tmp_path)[1]
    tile.write_bytes(tile.read_bytes()[:5000])
    with pytest.raises(api.GridformError, match=f"^{tile.name}: it is cut off"):
        add(tmp_path)


@needs_data
def test_the_files_that_users_of_other_tools_reported():
    def z(name, **settings):
        return positions(api.add_terrain(filepath=DATA / "reports" / name, fit=False, **settings))[
            :, 2
        ]

    for name, extremes in {
        "vertical_scale.tif": (-40, -18),
        "warp_zero_collar.tif": (2690, 3002),
        "srtm.bil": (190, 803),
    }.items():
        assert (z(name).min(), z(name).max()) == pytest.approx(extremes, abs=1)
    assert z("negative_y_scale.tif")[[-30, 0]].tolist() == [100, 233]
    assert len(z("", file_names="tile_w.tif | tile_e.tif")) == 40 * 30


@needs_data
def test_mount_washington_is_where_the_map_has_it():
    obj = add(DATA / "elevation/hgt/N44W072.hgt", "44°16′14″N 71°18′12″W", (8, 8))
    points = positions(obj)
    x, y, z = points[points[:, 2].argmax()]
    assert np.hypot(x, y) < 120
    assert z == pytest.approx(1908, abs=10)


@pytest.mark.parametrize(("no_data", "is_used"), [(-9999, True), (None, False)])
def test_a_large_area_is_averaged_from_overviews(tmp_path, no_data, is_used):
    place = 46.5, 8.0
    cells = cells_at(place, "EPSG:32632", 5, 300, 300)
    path = write_ground(tmp_path / "a.tif", place, "EPSG:32632", cells, (603, 601), nodata=no_data)
    with rasterio.open(path, "r+") as dataset:
        dataset.build_overviews([2, 4], rasterio.enums.Resampling.average)
    with rasterio.open(path, "r+") as dataset:  # so that the two can be told apart
        dataset.write(dataset.read() + 100)
    obj = api.add_terrain(filepath=path, center="46.5, 8", extent=(2, 2), resolution=21, fit=False)
    x, y, z = positions(obj).T
    np.testing.assert_allclose(z, slope(x, y) + 100 * (not is_used), atol=2)
