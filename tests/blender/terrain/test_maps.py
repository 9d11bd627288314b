"""Outlines, tracks, drapes and the sea, on an island whose shape is known."""

import zipfile

import bpy
import numpy as np
import pytest
import rasterio
from bl_ext.user_default.gridform import api
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from rasterio import warp
from rasterio.transform import Affine
from support.geometry import Shape
from support.maps import cone, degrees, geojson, gpx, write_ground, write_raster
from support.scenes import inventory, positions

RED = 0.8, 0.02, 0.01
DETAILS = pytest.mark.parametrize("detail", [{}, {"max_error": 8}], ids=["quads", "adaptive"])


@pytest.fixture
def add(tmp_path):
    island = write_ground(tmp_path / "island.tif")
    return lambda **settings: api.add_terrain(**{"filepath": island} | settings)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def colors(obj):
    return np.array([each.color[:3] for each in obj.data.color_attributes["Color"].data])


def is_blue(obj):
    return colors(obj).argmax(axis=1) == 2


def on_track(obj):
    return positions(obj)[np.isclose(colors(obj), RED).all(axis=1)]


def base_area(obj):
    return -np.minimum(Shape.of(obj.data).face_normals()[:, 2], 0).sum()


@DETAILS
@pytest.mark.parametrize(("outline", "area"), [("CIRCLE", np.pi), ("HEXAGON", 1.5 * 3**0.5)])
def test_an_outline_has_the_size_and_stands_on_zero(add, detail, outline, area):
    obj = add(outline=outline, **detail)
    assert np.ptp(positions(obj)[:, 0]) == pytest.approx(2, rel=1e-4)
    assert positions(obj)[:, 2].min() == 0
    api.update(obj, solid=True, print_width=100)
    assert base_area(obj) == pytest.approx(area * 0.05**2, rel=1e-3)
    assert Shape.of(obj.data).welded().is_closed_manifold()


@pytest.mark.parametrize("look", ["GRID", "WIRE", "HIDDEN_LINE"])
def test_every_look_goes_with_everything_on_it(add, write, look):
    track = write("walk.gpx", gpx(degrees([(-1000, 0), (1000, 500)])))
    obj = add(outline="CIRCLE", solid=True, sea=True, contours=True, look=look, track_path=track)
    assert Shape.of(obj.data).is_closed_manifold()
    assert len(on_track(obj))


@pytest.fixture
def archipelago(tmp_path):
    """Low islands in a deep sea, with a long coast."""
    y, x = np.indices((129, 129))
    heights = 300 * np.sin(x / 3.1) * np.sin(y / 2.3) + 200 * np.sin(x / 17 + y / 11)
    header = "ncols 129\nnrows 129\nxllcenter 0\nyllcenter 0\ncellsize 100"
    heights = np.where(heights > 0, heights, 10 * heights)
    np.savetxt(path := tmp_path / "islands.asc", heights, "%.2f", header=header, comments="")
    return path


@pytest.mark.parametrize("budget", [300, 3000, 20_000])
def test_a_long_coast_leaves_most_of_a_budget_in_use(archipelago, budget):
    obj = api.add_terrain(filepath=archipelago, sea=True, max_triangles=budget)
    assert 0.7 * budget < len(obj.data.polygons) <= budget


def test_the_error_holds_at_the_coast(archipelago):
    settings = {"filepath": archipelago, "fit": False}
    samples = positions(api.add_terrain(**settings))[:, :2].reshape(129, 129, 2)[1:-1, 1:-1]

    def heights(obj):
        points, faces = positions(obj).tolist(), [face.vertices for face in obj.data.polygons]
        tree = BVHTree.FromPolygons(points, faces)
        starts = np.add(samples.reshape(-1, 2), (0.01, 0.02)).tolist()  # clear of the edges
        return np.array([tree.ray_cast((*at, 1000), (0, 0, -1))[0].z for at in starts])

    full, light = (api.add_terrain(**settings, sea=True, max_error=error) for error in (0, 40))
    assert len(light.data.vertices) < 0.8 * len(full.data.vertices)
    assert abs(heights(light) - heights(full)).max() < 41


def test_a_budget_counts_the_rim(add):
    assert 1200 < len(add(outline="CIRCLE", max_triangles=1500).data.polygons) <= 1500


@DETAILS
def test_a_polygon_with_a_hole_keeps_its_true_area(add, write, detail):
    outer = [(-1000, -1000), (1000, -1000), (1000, 0), (0, 0), (0, 1000), (-1000, 1000)]
    hole = [(-700, -700), (-300, -700), (-300, -200), (-700, -200)]
    path = write("park.json", geojson("Polygon", [degrees(outer), degrees(hole)]))
    obj = add(outline="FILE", outline_path=path, fit=False, solid=True, **detail)
    assert base_area(obj) == pytest.approx(3e6 - 2e5, rel=2e-3)
    assert Shape.of(obj.data).welded().is_closed_manifold()


def test_a_new_size_keeps_the_faces_of_an_outline(add):
    obj = add(outline="CIRCLE")
    layout, before = obj.data.gridform.layout, positions(obj)
    obj.gridform.terrain.size = 3
    assert layout
    assert obj.data.gridform.layout == layout
    np.testing.assert_allclose(positions(obj), 1.5 * before, atol=1e-6)


@DETAILS
def test_a_track_lies_on_the_ground_at_its_width(add, write, detail):
    track = write("walk.gpx", gpx(degrees([(400, -1000), (400, 1000)])))
    obj = add(track_path=track, center="45, 7", extent=(4, 3), fit=False, **detail)
    x, y, z = on_track(obj).T
    assert [x.min(), x.max(), y.min(), y.max()] == pytest.approx([380, 420, -1020, 1020], abs=1)
    np.testing.assert_allclose(abs(z - cone(x, y)), 20, atol=3 + detail.get("max_error", 0))
    obj.gridform.terrain.track_width = 2
    assert np.ptp(on_track(obj)[:, 0]) == pytest.approx(80, abs=1)


@pytest.mark.parametrize("outline", ["RECTANGLE", "CIRCLE", "HEXAGON"])
def test_with_no_center_the_area_frames_the_track(add, write, outline):
    track = write("walk.gpx", gpx(degrees([(200, 100), (1200, 100), (1200, 700)])))
    obj = add(track_path=track, outline=outline, fit=False, track_width=0.1)
    assert np.ptp(on_track(obj), axis=0)[:2] == pytest.approx([1000, 600], abs=4)
    assert api.locate(obj, *degrees((700, 400))[::-1])[:2] == pytest.approx([0, 0], abs=1)
    assert 1200 < obj.dimensions.x < 1800


def test_four_zipped_tiles_and_a_track_make_a_round_solid(tmp_path, write):
    (folder := tmp_path / "tiles").mkdir()
    for n, columns in enumerate([range(-36, 1), range(37)] * 2):
        rows = range(24, -1, -1) if n < 2 else range(0, -25, -1)
        with zipfile.ZipFile(folder / f"{n}.zip", "w") as archive:
            archive.write(write_ground(tmp_path / "tile.tif", cone, columns, rows), f"{n}.tif")
    track = write("walk.gpx", gpx(degrees([(-900, -900), (0, 0), (900, 900), (0, 0)])))
    obj = api.add_terrain(filepath=folder, track_path=track, outline="CIRCLE", solid=True)
    assert Shape.of(obj.data).welded().is_closed_manifold()
    assert obj.dimensions[:2] == pytest.approx([2, 2], rel=1e-3)
    assert len(on_track(obj))


def test_a_track_elsewhere_is_named(add, write):
    track = write("far.gpx", gpx([(100, 10), (100.1, 10)]))
    with pytest.warns(UserWarning, match="far.gpx: the track lies outside"):
        add(track_path=track, center="45, 7", extent=(2, 2))


def test_bad_outlines_add_nothing(add, write):
    far = write("far.json", geojson("Polygon", [degrees([(9e3, 0), (1e4, 0), (1e4, 900)])]))
    before = inventory()
    for path, message in ("", "Choose a file"), (far, "far.json: the outline lies outside"):
        with pytest.raises(api.GridformError, match=message):
            add(outline="FILE", outline_path=path, center="45, 7", extent=(2, 2))
    assert inventory() == before


@DETAILS
def test_the_sea_is_flat_and_blue_with_a_step(add, detail):
    obj = add(sea=True, sea_level=100, coast_step=5, fit=False, **detail)
    x, y, z = positions(obj).T
    is_sea = z == 100
    assert np.hypot(x, y)[is_sea].min() > 1210
    assert np.hypot(x, y)[~is_sea].max() < 1255
    assert [z[~is_sea].min(), z.max()] == pytest.approx([105, 600])
    np.testing.assert_array_equal(is_blue(obj)[z < 500], is_sea[z < 500])


def test_no_data_is_sea(tmp_path):
    path = write_ground(
        tmp_path / "land.tif", lambda x, y: np.where(cone(x, y) > 0, cone(x, y), np.nan)
    )
    obj = api.add_terrain(filepath=path, sea=True)
    assert obj.dimensions.x == pytest.approx(2)
    assert Shape.of(obj.data).face_normals()[:, 2].sum() == pytest.approx(4 * 4445 / 4731, rel=1e-3)


def test_colors_change_at_zero_by_default(add, tmp_path):
    obj = add(fit=False)
    z = positions(obj)[:, 2]
    np.testing.assert_array_equal(is_blue(obj)[z < 500], z[z < 500] < 0)
    assert (colors(obj)[(z > 0) & (z < 60)].argmax(axis=1) == 1).all()
    assert not is_blue(add(colormap="TERRAIN"))[z < 0].any()
    high = write_ground(tmp_path / "high.tif", lambda x, y: cone(x, y) + 2000)
    np.testing.assert_array_equal(
        colors(add(filepath=high)), colors(add(filepath=high, colormap="TERRAIN"))
    )


@pytest.fixture
def photo(tmp_path):
    """In UTM, so turned against the terrain: red east of 7° E, and green north of 45° N."""
    (east,), (north,) = warp.transform("EPSG:4326", "EPSG:32632", [7], [45])
    transform = Affine(20, 0, east - 3000, 0, -20, north + 3000)
    x, y = transform @ np.meshgrid(np.arange(300) + 0.5, np.arange(300) + 0.5)
    lon, lat = np.reshape(
        warp.transform("EPSG:32632", "EPSG:4326", x.ravel(), y.ravel()), (2, 300, 300)
    )
    bands = 255 * np.uint8([lon > 7, lat > 45, 0 * lon])
    return write_raster(tmp_path / "photo.tif", bands, transform, "EPSG:32632")


def draped_colors(obj):
    """What the material shows at each corner, and where that is."""
    (link,) = obj.data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Base Color"].links
    image = link.from_node.image
    pixels = np.reshape(image.pixels[:], (*image.size[:][::-1], 4))
    uvs = np.array([each.vector[:] for each in obj.data.uv_layers[0].uv])
    column, row = np.minimum(uvs * image.size, np.subtract(image.size, 1)).astype(int).T
    return pixels[row, column], positions(obj)[[loop.vertex_index for loop in obj.data.loops]]


@pytest.mark.parametrize("area", [{}, {"center": "45, 7", "extent": (3, 2), "outline": "CIRCLE"}])
def test_a_drape_is_placed_by_its_own_georeferencing(add, photo, area):
    obj = add(drape_path=photo, fit=False, **area)
    for shown, points in draped_colors(obj), (colors(obj), positions(obj)):
        is_clear = abs(points[:, :2]) > 35
        np.testing.assert_allclose(shown[:, :2][is_clear], points[:, :2][is_clear] > 0, atol=0.01)


def test_a_drape_follows_the_area_and_keeps_the_users_work(add, photo, tmp_path):
    obj = add(drape_path=photo, center="45, 7", extent=(2, 2), fit=False)
    obj.data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    for center in "45.005, 7", "45.012, 7.016":
        obj.gridform.terrain.center = center
    assert len(bpy.data.images) == 1
    name = obj.name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    obj = bpy.data.objects[name]
    assert draped_colors(obj)[0][:, :2].min() == 1
    assert obj.data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value


def test_water_and_walls_are_not_draped(add, photo):
    obj = add(drape_path=photo, sea=True, solid=True, fit=False)
    for face in obj.data.polygons:
        assert (face.material_index == 0) == (face.normal.z > 0.01 and face.center.z > 0)


def test_a_scanned_map_with_a_palette_and_a_world_file(add, tmp_path):
    transform = Affine(0.05, 0, 6.95, 0, -0.1, 45.05)
    path = write_raster(
        tmp_path / "map.tif",
        np.uint8([[[0] * 50 + [1] * 50]]),
        transform @ Affine.scale(0.02, 1),
        None,
    )
    with rasterio.open(path, "r+") as file:
        file.write_colormap(1, {0: (255, 0, 0, 255), 1: (0, 0, 255, 255)})
    shown, points = draped_colors(add(drape_path=path, fit=False))
    assert shown[points[:, 0] < -200, 0].min() == shown[points[:, 0] > 200, 2].min() == 1


def test_a_drape_elsewhere_is_refused(add, tmp_path):
    path = write_raster(tmp_path / "far.tif", np.ones((3, 4, 4), "u1"), Affine(1, 0, 99, 0, -1, 9))
    with pytest.raises(api.GridformError, match=r"far\.tif: it does not cover"):
        add(drape_path=path)


def test_info_gives_the_scale_of_a_print(add):
    obj = add(center="45, 7", extent=(4, 4), print_width=160, exaggeration=2, outline="CIRCLE")
    scales = [
        int(n.split(":")[1].replace(",", "")) for n in obj.data.gridform.notes.split("\n")[:2]
    ]
    assert scales == pytest.approx([25_000, 12_500], abs=1)


def test_a_fixed_floor_gives_neighbours_the_same_height_where_they_meet(add):
    options = {"solid": True, "print_width": 100, "base_thickness": 3, "crop_size": (19, 0)}
    edges = []
    for first, side in (0, 0.05), (18, -0.05):
        points = positions(
            add(crop_start=(first, 0), fixed_floor=True, floor_elevation=-800, **options)
        )
        assert points[:, 2].min() == pytest.approx(-0.003)
        edges.append(np.sort(points[np.isclose(points[:, 0], side), 2]))
    np.testing.assert_allclose(*edges, atol=1e-7)
    with pytest.raises(api.GridformError, match="Set it to -699 or less"):
        add(fixed_floor=True)


def test_shaded_relief_looks_straight_down_with_the_sun_in_the_north_west(add):
    obj, scene = add(location=(5, 1, 0)), bpy.context.scene
    bpy.context.view_layer.objects.active = obj
    api.set_up_shaded_relief(obj)
    bpy.ops.gridform.set_up_shaded_relief()
    bpy.context.view_layer.update()
    assert sorted(each.type for each in scene.objects) == ["CAMERA", "LIGHT", "MESH"]
    assert (scene.render.resolution_x, scene.render.resolution_y) == (73, 49)
    corners = [obj.matrix_world @ obj.data.vertices[n].co for n in (0, -1)]
    seen = [world_to_camera_view(scene, scene.camera, corner)[:2] for corner in corners]
    np.testing.assert_allclose(seen, [(0, 0), (1, 1)], atol=1e-4)
    towards_sun = scene.objects["Sun"].matrix_world.to_3x3() @ Vector((0, 0, 1))
    assert towards_sun[:] == pytest.approx((-0.5, 0.5, 0.5**0.5), abs=1e-6)


def test_a_picture_with_a_world_file_and_a_prj_is_placed(add, photo):
    with rasterio.open(photo) as file:
        path = photo.with_suffix(".png")
        write_raster(path, file.read(), file.transform, None, "PNG", worldfile=True)
        path.with_suffix(".png.aux.xml").unlink(missing_ok=True)
        path.with_suffix(".prj").write_text(file.crs.to_wkt(version="WKT1_ESRI"))
    shown, points = draped_colors(add(drape_path=path, center="45, 7", extent=(2, 2), fit=False))
    is_clear = abs(points[:, :2]) > 35
    np.testing.assert_allclose(shown[:, :2][is_clear], points[:, :2][is_clear] > 0, atol=0.01)


def test_a_picture_with_no_place_is_stretched_over_the_area(add, tmp_path):
    image = bpy.data.images.new("Halves", 1, 2)
    image.pixels = (1, 0, 0, 1, 0, 1, 0, 1)
    image.save(filepath=str(tmp_path / "halves.png"))
    with pytest.warns(UserWarning, match="no georeferencing"):
        shown, points = draped_colors(add(drape_path=tmp_path / "halves.png", fit=False))
    assert shown[points[:, 1] < -50, 0].min() == shown[points[:, 1] > 50, 1].min() == 1
