import itertools

import numpy as np
import pytest
from gridform.core.buffers.vertex_layout import COMPONENTS, PRESETS, parse_layout
from gridform.core.errors import GridformError
from gridform.formats.gltf import check_layout, write_gltf
from scipy.spatial.transform import Rotation
from support.buffers import Gltf
from support.drawables import CUBE_POINTS, cube, drawable, packed
from support.programs import gltf_problems

FULL = "position:float32x3,normal:snorm8x3,color:unorm8x4,uv:unorm16x2"
TURN = Rotation.from_euler("xyz", (0.3, -2, 1.1)).as_matrix()
LINEAR_PARTS = {
    "plain": np.eye(3),
    "half turn": np.diag([-1, -1, 1]),
    "large": TURN * (1000, 2, 3),
    "mirrored": TURN * (1, -2, 3),
    "sheared": np.diag([1, 3, -1]) @ TURN,
    "flattened": TURN * (1, 1, 0),
}


def written(path, mesh, layout, **options):
    write_gltf(path, packed(mesh, layout, flip_v=True, **options))
    return path


def test_every_option_passes_the_validator(tmp_path):
    layouts = [*PRESETS, FULL, "heat:uint8,position:snorm16x3,color:unorm16x3"]
    cases = itertools.product(layouts, (".glb", ".gltf"), (True, False), (8, None, 32))
    paths = [
        written(
            tmp_path / f"é #{number}%{extension}",
            cube(name='"*/\n', base_color=(2, 0.5, 0, 0.5)),
            layout,
            interleaved=interleaved,
            index_bits=bits,
            wireframe=number % 2,
        )
        for number, (layout, extension, interleaved, bits) in enumerate(cases)
    ]
    assert gltf_problems(*paths) == []


def test_a_layout_is_refused_exactly_when_the_validator_would_refuse_it(tmp_path, monkeypatch):
    values = {"normal": (1, 0, 0), "color": (1, 0, 0, 1), "uv": (0, 1), "heat": (1, 0)}
    attributes = {name: ("POINT", [value] * 3) for name, value in values.items()}
    mesh = drawable([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [(0, 1, 2)], attributes)
    monkeypatch.setattr("gridform.formats.gltf.check_layout", lambda fields: None)
    paths, refused = [], set()
    for name, kind, width in itertools.product(["position", *values], COMPONENTS, (2, 3, 4)):
        layout = f"{name}:{kind}x{width}" + ",position:float32x3" * (name != "position")
        paths.append(written(tmp_path / f"{name}-{kind}x{width}.glb", mesh, layout))
        try:
            check_layout(parse_layout(layout))
        except GridformError:
            refused.add(paths[-1].name)
    assert {problem.split()[0] for problem in gltf_problems(*paths)} == refused


def test_eight_bit_normals_count_as_unit_vectors(tmp_path):
    normals = np.random.default_rng(0).normal(size=(300_000, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    faces = np.arange(len(normals)).reshape(-1, 3)
    mesh = drawable(normals, faces, {"normal": ("POINT", normals)})
    path = written(tmp_path / "a.glb", mesh, "position:snorm16x3,normal:snorm8x3")
    assert gltf_problems(path) == []


@pytest.mark.parametrize("y_up", [True, False])
def test_nodes_put_any_object_in_its_place_in_a_y_up_world(tmp_path, y_up):
    for name, linear in LINEAR_PARTS.items():
        matrix = np.block([[linear, np.array([[4], [5], [6]])], [0, 0, 0, 1]])
        path = written(tmp_path / f"{name}.glb", cube(matrix=matrix), "position", y_up=y_up)
        x, y, z = (CUBE_POINTS @ linear.T + (4, 5, 6)).T
        assert Gltf(path).world_positions() == pytest.approx(np.column_stack([x, z, -y]))
    assert gltf_problems(*tmp_path.iterdir()) == []


def test_the_bin_starts_with_the_vertex_buffer(tmp_path):
    gltf = Gltf(written(tmp_path / "a.gltf", cube(), FULL))
    places = {name: gltf.locate(at)[1:] for name, at in gltf.primitive()["attributes"].items()}
    offsets = {"POSITION": 0, "NORMAL": 12, "COLOR_0": 16, "TEXCOORD_0": 20}
    assert places == {name: (offset, 24) for name, offset in offsets.items()}
    assert (tmp_path / "a.bin").stat().st_size == 24 * 24 + 36 * 2
    assert gltf.attribute("TEXCOORD_0")[gltf.indices()[0]].tolist() == [[0, 1], [1, 1], [1, 0]]


@pytest.mark.parametrize(("layout", "needed"), [(FULL, True), ("webgpu", False)])
def test_quantization_is_required_only_where_needed(tmp_path, layout, needed):
    document = Gltf(written(tmp_path / "a.glb", cube(), layout)).json
    assert document.get("extensionsRequired", []) == ["KHR_mesh_quantization"] * needed


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("normal:float32x3", "needs a position"),
        ("position:float32x4", "cannot hold position:float32x4, and needs 3 components"),
        ("position:float32x3,color:snorm8x4", "one of float32, unorm8, unorm16"),
    ],
)
def test_a_refusal_says_what_gltf_needs(layout, message):
    with pytest.raises(GridformError, match=message):
        check_layout(parse_layout(layout))


def test_colors_beyond_white_are_refused(tmp_path):
    mesh = drawable(np.eye(3), [(0, 1, 2)], {"color": ("FACE", [(3, 0, 0, 1)])})
    with pytest.raises(GridformError, match="color runs from 0 to 3, but glTF holds"):
        written(tmp_path / "a.glb", mesh, "position:float32x3,color:float32x4")


def test_tangents_pass_the_validator(tmp_path):
    attributes = {"normal": ("FACE", [(0, 0, 1)]), "tangent": ("CORNER", [(0.6, 0.8, 0, -1)] * 3)}
    mesh = drawable([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)], attributes)
    paths = [tmp_path / f"{kind}.glb" for kind in ("float32", "snorm8", "snorm16")]
    for path in paths:
        write_gltf(path, packed(mesh, f"position:float32x3,normal:float32x3,tangent:{path.stem}x4"))
        assert Gltf(path).attribute("TANGENT")[0] == pytest.approx((0.6, 0, -0.8, -1), abs=0.01)
    assert gltf_problems(*paths) == []
