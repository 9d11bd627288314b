"""What is measured of a print, against trimesh and against sizes that are known."""

import numpy as np
import pytest
import trimesh
from gridform.core.connectivity import components
from gridform.core.printing import thickness
from gridform.core.printing.model import PrintModel, Subject
from gridform.core.printing.shapes import Shape
from gridform.formats.stl import write_stl
from trimesh.transformations import random_rotation_matrix


def shape_of(mesh):
    return Shape(np.array(mesh.vertices), np.array(mesh.faces))


@pytest.mark.parametrize("is_measured", [False, True])
def test_an_stl_of_several_blocks_has_trimeshs_corners_and_normals(tmp_path, is_measured):
    ring = trimesh.creation.torus(30, 9, 190, 101).apply_translation((1, 2, 9))
    shape = shape_of(ring)
    if is_measured:
        assert shape.facets.volume() > 0
    write_stl(tmp_path / "a.stl", shape)
    records = np.fromfile(tmp_path / "a.stl", "(3,)<f4, (3,3)<f4, <u2", offset=84)
    assert np.array_equal(records["f1"], ring.triangles.astype(np.float32))
    assert abs(records["f0"] - ring.face_normals).max() < 1e-4
    assert not records["f2"].any()
    assert shape.facets.volume() == pytest.approx(ring.volume, rel=1e-4)
    assert shape.facets.lows == pytest.approx(ring.triangles[..., 2].min(axis=1), abs=1e-5)


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("count", [0, 30, 40_000])
def test_components_are_those_of_a_search(count, width):
    links = np.random.default_rng(1).integers(0, total := width * count + 1, (count, width))
    pairs = np.vstack([links[:, :2], links[:, -2:]])
    wanted = np.arange(total)
    for group in trimesh.graph.connected_components(pairs):
        wanted[group] = min(group)
    assert np.array_equal(components(links, total), wanted)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("wall", "is_thin"), [(0.1, True), (0.37, True), (0.5, False)])
def test_the_wall_of_a_tube_is_measured_however_it_is_turned(seed, wall, is_thin):
    random = np.random.default_rng(seed)
    radius = random.uniform(5, 40)
    tube = trimesh.creation.annulus(radius - wall, radius, 30, sections=(60, 3000)[seed % 2])
    tube.apply_transform(random_rotation_matrix(random.random(3)))
    found = thickness.find_thin_wall(shape_of(tube), 0.4)
    assert (found and found.thickness) == (pytest.approx(wall, rel=0.03) if is_thin else None)


def test_leaving_faces_out_of_the_first_cast_changes_no_finding(monkeypatch):
    random, shapes = np.random.default_rng(0), []
    for _ in range(40):
        ball = trimesh.creation.icosphere(int(random.integers(2, 6)))
        waves = np.sin(ball.vertices @ random.normal(0, 6, (3, 3))).prod(axis=1, keepdims=True)
        ball.vertices *= (1 + random.uniform(0, 0.9) * waves) * 10 ** random.uniform(-0.7, 1.3, 3)
        shapes.append(shape_of(ball))

    def findings():
        walls = (thickness.find_thin_wall(shape, 0.4) for shape in shapes)
        return [wall and wall.thickness for wall in walls]

    found = findings()
    monkeypatch.setattr(thickness._Rays, "may_meet_walls", lambda _: True)
    assert found == findings()
    assert 5 < found.count(None) < 35


def test_a_model_that_is_held_stands_in_only_for_an_equal_one():
    def model(height=3, width=20, color=(1, 0, 0)):
        box = trimesh.creation.box((1, 2, height))
        return PrintModel.of(
            [Subject("Box", [Shape(box.vertices, box.faces, "", color)])], width, 0
        )

    held = model()
    assert model() is held
    assert held not in (model(height=4), model(width=30), model(color=(0, 1, 0)))
