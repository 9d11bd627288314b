"""Long jobs put a rising percentage on the pointer, and take it off again."""

from functools import partial
from types import SimpleNamespace

import bpy
import pytest
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender import progress
from bl_ext.user_default.gridform.gallery.examples import picture


@pytest.fixture
def shown(monkeypatch):
    """What the window manager is told, when every job counts as long."""
    calls = []
    manager = SimpleNamespace(
        progress_begin=lambda *_: calls.append("begin"),
        progress_update=calls.append,
        progress_end=lambda: calls.append("end"),
    )
    context = SimpleNamespace(window_manager=manager)
    monkeypatch.setattr(progress, "bpy", SimpleNamespace(app=bpy.app, context=context))
    monkeypatch.setattr(progress, "_PATIENCE", -1)
    return calls


@pytest.mark.parametrize(
    ("export", "name"),
    [(partial(api.export_for_print, width_mm=80), "a.stl"), (api.export_buffers, "a.glb")],
)
def test_an_export_reports_its_steps(export, name, shown, tmp_path):
    export(api.add_height_field(solid=True, resolution=(9, 9)), tmp_path / name)
    first, *fractions, last = shown
    assert (first, last) == ("begin", "end")
    assert len(fractions) > 2
    assert fractions == sorted(set(fractions))


def test_a_movie_reports_each_frame(shown, tmp_path):
    figure = api.make_figure(api.add_height_field(formula="x y", resolution=(5, 5)))
    bpy.context.scene.frame_end, handlers = 2, bpy.app.handlers.render_write[:]
    api.save_figure(figure, tmp_path / "a.mp4", width_mm=40, dpi=50)
    assert shown[-5:] == ["begin", 0, 0.5, 1, "end"]
    assert bpy.app.handlers.render_write == handlers


def test_reading_a_photo_shows(shown):
    api.add_lithophane(image_path=str(picture("KNOT")), pixel_size=5)
    assert shown == ["begin", 0, "end"]
