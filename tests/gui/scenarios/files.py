"""Importing and exporting through Blender's dialogs."""

from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.ui.export import printing
from driver import active, file_browser, inside, window
from support.samples import write_hill


def stl_width(path):
    triangles = np.fromfile(path, "3f4, (3, 3)f4, u2", offset=84)["f1"]
    return np.ptp(triangles[..., 0])


def printing_a_mountain_and_then_a_plate(user, folder):
    write_hill(folder / "hill.asc")
    yield from user.open_dialog("Gridform Terrain")
    yield from user.choose_file(folder / "hill.asc")
    assert active().name == "hill"
    active().gridform.terrain.solid = True
    yield from user.open_dialog("Export for Print")
    yield from user.fill_in_first_option("120")
    yield from user.choose_file(folder / "mountain")
    assert np.isclose(stl_width(folder / "mountain.stl"), 120)

    yield from user.open_dialog("Export for Print")  # the same object keeps its width
    yield from user.choose_file(folder / "again")
    assert np.isclose(stl_width(folder / "again.stl"), 120)

    active().gridform.terrain.print_width = 150
    yield from user.open_dialog("Export for Print")
    yield from user.choose_file(folder / "own")
    assert np.isclose(stl_width(folder / "own.stl"), 150)

    yield from user.open_dialog("Export for Print")
    yield from user.fill_in_first_option("90")
    yield from user.choose_file(folder / "smaller")
    bpy.data.objects.remove(active())
    window().view_layer.objects.active = api.add_voxel_text(plate="RAISED", width=0.06, name="hill")
    yield from user.open_dialog("Export for Print")
    yield from user.choose_file(folder / "plate")
    assert np.isclose(stl_width(folder / "plate.stl"), 60)


def printing_a_sign_in_two_colors(user, folder):
    window().view_layer.objects.active = api.add_voxel_text(plate="RAISED", dark_plate=True)
    with mock.patch.object(printing, "draw_text", wraps=printing.draw_text) as draw_text:
        yield from user.open_dialog("Export for Print")
        yield from user.fill_in_first_option("150")
        assert "150 x " in draw_text.call_args.args[1]
        yield from user.choose_file(folder / "sign.3mf")
        assert "Parts: Plate, Letters" in draw_text.call_args.args[1]
        yield from user.open_dialog("Export for Print")  # the format is kept
        yield from user.choose_file(folder / "again")
    assert sorted(path.name for path in folder.glob("*.3mf")) == ["again.3mf", "sign.3mf"]


def printing_pieces_over_earlier_ones(user, folder):
    bpy.ops.mesh.primitive_cube_add(size=0.15)
    (piece := folder / "block_2.stl").write_text("earlier")
    options = {"filepath": str(folder / "block.stl"), "bed_mm": (100, 200)}
    with mock.patch.object(printing, "draw_text", wraps=printing.draw_text) as draw_text:
        for is_ticked in False, True:
            with bpy.context.temp_override(window=window()):
                bpy.ops.gridform.export_for_print(
                    "INVOKE_DEFAULT", **options, replace_pieces=is_ticked
                )
            yield from user.wait(file_browser)
            yield from user.wait()
            assert "block_2.stl exists already" in [c.args[1] for c in draw_text.call_args_list]
            yield from user.choose_file(folder / "block.stl")
            assert (piece.read_bytes() != b"earlier") == is_ticked
            assert (folder / "block_1.stl").exists() == is_ticked
            yield from user.press("ESC")  # the error


def printing_a_horn_torus(user, folder):
    formulas = {"x_formula": "(1 + cos(v)) cos(u)", "y_formula": "(1 + cos(v)) sin(u)"}
    whole_turns = {"u_range": (0, 2 * np.pi), "v_range": (0, 2 * np.pi)}
    torus = api.add_parametric(**formulas, z_formula="sin(v)", **whole_turns)
    window().view_layer.objects.active = torus
    with mock.patch.object(printing, "draw_text", wraps=printing.draw_text) as draw_text:
        yield from user.open_dialog("Export for Print")
        yield from user.fill_in_first_option("50")
        assert "is not manifold" in draw_text.call_args.args[1]
    yield from user.choose_file(folder / "torus")
    assert np.isclose(stl_width(folder / "torus.stl"), 50)


def exporting_buffers_and_patches(user, folder):
    window().view_layer.objects.active = api.add_bezier(shape="SPHERE", name="Ball")
    yield from user.open_dialog("Export Buffers")
    assert file_browser().spaces.active.params.filename == "Ball.glb"
    yield from user.choose_file(folder / "ball.h")
    assert "ball_vertices" in (folder / "ball.h").read_text()

    yield from user.search("Edit Cage")
    yield from user.open_dialog("Export Bezier Patches")
    yield from user.choose_file(folder / "ball")
    assert (folder / "ball.bpt").read_text().startswith("8\n3 3\n")
    yield from user.open_dialog("Export for Print")  # of the surface, though the cage is active
    yield from user.fill_in_first_option("50")
    yield from user.choose_file(folder / "ball")
    assert np.isclose(stl_width(folder / "ball.stl"), 50)


def dropping_a_file(user, folder):
    write_hill(folder / "hill.asc")
    with inside("WINDOW"):
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "project.blend"))
        files = [{"name": "hill.asc"}]
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=f"{folder}/", files=files)
    yield from user.wait(active)
    assert (active().gridform.kind, len(active().data.vertices)) == ("terrain", 24 * 24)
    assert active().gridform.terrain.filepath == "//hill.asc"


def write_tiles(folder):
    for name, west in ("a.asc", 500_000), ("b.asc", 500_060), ("other.asc", 500_120):
        header = f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 30\n"
        (folder / name).write_text(f"{header}1 2\n3 4\n")


def dropping_several_files(user, folder):
    write_tiles(folder)
    with inside("WINDOW"):
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "project.blend"))
        files = [{"name": "a.asc"}, {"name": "b.asc"}]
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=f"{folder}/", files=files)
    yield from user.wait(active)
    api.rebuild(active())
    assert (active().name, len(active().data.vertices)) == (folder.name, 4 * 2)


def selecting_several_files_and_then_one(user, folder):
    write_tiles(folder)
    yield from user.open_dialog("Import Terrain")
    file_browser().spaces.active.params.directory = bytes(folder)
    yield from user.wait()
    yield from user.point_at_viewport()
    yield from user.wait()
    yield from user.press("A")
    yield from user.press("RET")
    yield from user.wait(lambda: active() and not file_browser())
    assert active().gridform.terrain.file_names == "a.asc | b.asc | other.asc"
    assert len(active().data.vertices) == 6 * 2
    yield from user.open_dialog("Import Terrain")
    yield from user.choose_file(folder / "b.asc")
    yield from user.wait(lambda: active().name == "b")
    assert (active().gridform.terrain.file_names, len(active().data.vertices)) == ("", 2 * 2)
