import random
import struct

import numpy as np
import pytest
from gridform.core.buffers.vertex_layout import PRESETS, parse_layout
from gridform.core.buffers.vertex_split import CornerValues, split_vertices
from gridform.core.errors import GridformError
from support.drawables import cube, drawable, packed

FULL = "position:float32x3,normal:snorm8x3,color:unorm8x4,uv:unorm16x2"
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]


def with_value(value):
    return drawable(*TRIANGLE, {"heat": ("POINT", [0, value, 0])})


def strip(vertex_count):
    faces = np.arange(vertex_count - 2)[:, None] + (0, 1, 2)
    return drawable(np.zeros((vertex_count, 3)), faces)


@pytest.mark.parametrize(
    ("layout", "vertices"), [("lit", 24), ("position", 8), ("colored", 8), (FULL, 24)]
)
def test_a_flat_cube_is_split_only_for_what_is_exported(layout, vertices):
    buffers = packed(cube(), layout)
    assert (buffers.vertex_count, buffers.indices.size) == (vertices, 36)


def test_interleaved_bytes_are_those_of_a_c_struct():
    attributes = {
        "normal": ("FACE", [(0, 0, 1)]),
        "color": ("POINT", [(1, 0.5, 0, 1)] * 3),
        "uv": ("CORNER", [(0, 0), (1, 0.25), (0, 1)]),
    }
    buffers = packed(drawable(*TRIANGLE, attributes), FULL)
    assert [(a.offset, a.stride) for a in buffers.attributes] == [(o, 24) for o in (0, 12, 16, 20)]
    rows = [(0, 0, 0, 0, 0), (1, 0, 0, 65535, 16384), (0, 0, -1, 0, 65535)]
    vertices = (
        struct.pack("<3f3bx4B2H", *r[:3], 0, 127, 0, 255, 128, 0, 255, *r[3:]) for r in rows
    )
    assert buffers.vertex_data().tobytes() == b"".join(vertices)


def test_blocks_follow_one_another():
    layout = "heat:uint8,position:sint16x3"
    buffers = packed(with_value(7), layout, interleaved=False, y_up=False)
    assert [(a.offset, a.stride) for a in buffers.attributes] == [(0, 4), (12, 8)]
    expected = struct.pack("<" + "B3x" * 3 + "3h2x" * 3, 0, 7, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0)
    assert buffers.vertex_data().tobytes() == expected


@pytest.mark.parametrize("y_up", [True, False])
def test_triangles_wind_anticlockwise_around_their_normals(y_up):
    buffers = packed(cube(), "lit", y_up=y_up)
    points, normals = (attribute.values[buffers.indices] for attribute in buffers.attributes)
    winding = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    assert np.array_equal(winding / 4, normals[:, 0])


def test_a_fourth_component_makes_a_point_and_a_direction():
    position, normal = packed(cube(), "position:float32x4,normal:snorm8x4").attributes
    assert set(position.values[:, 3]) == {1}
    assert set(normal.values[:, 3]) == {0}


def test_only_empty_components_and_alpha_can_be_dropped():
    assert packed(with_value(0), "position:float32x2", y_up=False).attributes[0].stride == 8
    assert packed(cube(), "color:float32x3").attributes[0].stride == 12
    with pytest.raises(GridformError, match="position has 3 components, too many for float32x2"):
        packed(cube(), "position:float32x2")


@pytest.mark.parametrize("seed", range(20))
def test_splitting_matches_a_set_of_tuples(seed):
    generator = np.random.default_rng(seed)
    verts = generator.integers(0, generator.integers(1, 60), 400) * 2
    wide = generator.integers(0, generator.integers(1, 4), (400, 3)).astype(np.float32)
    narrow = generator.integers(0, 2, (400, 4), np.uint8) * np.uint8(seed % 2)
    split = split_vertices(verts, [CornerValues(wide), CornerValues(narrow)])
    rows = np.column_stack([verts, wide, narrow])
    assert np.array_equal(np.column_stack([split.verts, *split.values])[split.of_corners], rows)
    assert len(split.verts) == len(set(map(tuple, rows.tolist())))
    assert (np.diff(split.verts) >= 0).all()


def test_the_tip_of_a_huge_cone_is_split_in_good_time():
    count = 200_000  # one round for each would take minutes
    values = CornerValues(np.arange(count, dtype=np.float32)[:, None])
    assert len(split_vertices(np.zeros(count, int), [values])[0]) == count


def test_differences_that_the_file_would_not_show_split_nothing():
    attributes = {
        "normal": ("FACE", [(0.6, 0, 0.8), (0.6000001, -0.0, 0.8)]),
        "heat": ("FACE", [0.5, 0.501]),
        "zero": ("FACE", [(0.0, 1), (-0.0, 1)]),
    }
    mesh = drawable(np.zeros((4, 3)), [(0, 1, 2), (0, 2, 3)], attributes)
    assert packed(mesh, "normal:float32x3,heat:unorm8,zero:float32x2").vertex_count == 4
    assert packed(mesh, "heat:unorm16").vertex_count == 6


@pytest.mark.parametrize(
    ("count", "bits", "size"), [(65535, None, 2), (65536, None, 4), (255, 8, 1), (3, 32, 4)]
)
def test_indices_never_use_the_top_value(count, bits, size):
    indices = packed(strip(count), "position", index_bits=bits).indices
    assert (indices.itemsize, indices.max()) == (size, count - 1)


@pytest.mark.parametrize("bits", [8, 16])
def test_indices_that_are_too_narrow_are_refused(bits):
    with pytest.raises(GridformError, match=f"too many for {bits}-bit indices"):
        packed(strip(2**bits), "position", index_bits=bits)


@pytest.mark.parametrize(
    ("kind", "value", "stored"),
    [
        ("snorm8", -1, -127),
        ("snorm16", 1, 32767),
        ("unorm8", 1.0000001, 255),
        ("unorm16", -1e-9, 0),
        ("sint8", -128, -128),
        ("uint8", 255, 255),
        ("sint16", 2.9999999, 3),
        ("uint16", 65535, 65535),
    ],
)
def test_values_at_the_limits_fit(kind, value, stored):
    assert packed(with_value(value), f"heat:{kind}").attributes[0].values[1, 0] == stored


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("snorm8", -1.006, "reaches -1.006, but snorm8 holds -1 to 1"),
        ("unorm8", -0.25, "reaches -0.25, but unorm8 holds 0 to 1"),
        ("unorm16", 2, "reaches 2, but unorm16 holds 0 to 1"),
        ("sint8", 128, "reaches 128, but sint8 holds -128 to 127"),
        ("uint8", -1, "reaches -1, but uint8 holds 0 to 255"),
        ("uint16", 3e38, "uint16 holds 0 to 65535"),
        ("sint16", 0.5, "has the value 0.5, but sint16 holds whole numbers"),
        ("float32", np.nan, "not a finite number"),
        ("uint8", np.inf, "not a finite number"),
    ],
)
def test_values_that_do_not_fit_are_refused(kind, value, message):
    with pytest.raises(GridformError, match=message):
        packed(with_value(value), f"heat:{kind}")


def test_a_layout_may_be_typed_loosely():
    loose = parse_layout(" Position : FLOAT32X3 ,\n Colour:Unorm8x4, my: heat:int16 ,")
    assert [(field.symbol, field.format) for field in loose] == [
        ("position", "float32x3"),
        ("color", "unorm8x4"),
        ("my_heat", "sint16"),
    ]


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("positions", "neither name:type.*webgpu"),
        ("position:float64x3", "Unknown type in 'position:float64x3'"),
        ("position:float32", "2 to 4 components"),
        ("position:float32x1", "2 to 4 components"),
        ("heat:float32x5", "2 to 4 components"),
        ("uv:float32x2,uv:unorm8x2", "'uv' twice"),
        ("a b:uint8,a.b:uint8", "would both be called 'a_b'"),
        (",", "1 to 16 attributes"),
    ],
)
def test_a_bad_layout_says_why(layout, message):
    with pytest.raises(GridformError, match=message):
        parse_layout(layout)


def test_scrambled_layouts_are_read_or_refused():
    chooser, outcomes = random.Random(0), set()
    for _ in range(2000):
        letters = list(FULL)
        letters[chooser.randrange(len(letters))] = chooser.choice(["", *":,x?09 é²"])
        try:
            outcomes.add(bool(parse_layout("".join(letters[: chooser.randint(1, 80)]))))
        except GridformError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_platform_presets_keep_to_their_platforms():
    for field in parse_layout("WebGPU"):
        assert field.component.size == 4 or field.width in (2, 4)
    formats = {field.name: field.format for field in parse_layout("gles1")}
    assert (formats["color"], formats["uv"]) == ("unorm8x4", "float32x2")
    assert PRESETS["gles1"].index_bits == 16
