import io
from pathlib import Path

import numpy as np
import pytest
from gridform.core.bezier import shapes
from gridform.core.bezier.patches import Patches
from gridform.formats.c_header import write_c_header, write_patch_header
from PIL import Image
from support.drawables import cube, drawable, packed
from support.paths import ROOT
from support.programs import require, run

STRICT = ("-Wall", "-Wextra", "-Wconversion", "-Wunused-const-variable", "-pedantic", "-Werror")
MIXED = "heat:uint8,position:float32x3,normal:snorm8x3,color:unorm16x3,uv:sint16x2"
NAMES = [
    *("Cube.001", "3D plot", "int", "GL", "_X__y", "Größe", "立方体", "球", "", "🙂"),
    *('*/ #error "', "a\\\nb", "what??/", "%s {name}"),
]


@pytest.mark.parametrize(
    ("compiler", "standard"), [("gcc", "c89"), ("gcc", "c11"), ("g++", "c++11"), ("g++", "c++20")]
)
def test_headers_compile_without_warnings_whatever_the_names(tmp_path, compiler, standard):
    odd = {name: ("POINT", [1, 2, 3]) for name in ("class", "index", "*/", "2 é")}
    layout = ",".join(f"{name}:float32" for name in odd)
    for number, name in enumerate(NAMES):
        mesh = drawable(np.eye(3), [(0, 1, 2)], odd, name) if number % 3 else cube(name=name)
        options = {"interleaved": number % 2, "wireframe": True}
        buffers = packed(mesh, layout if number % 3 else MIXED, **options)
        write_c_header(tmp_path / f"{number}.h", buffers)
    includes = "".join(f'#include "{number}.h"\n' * 2 for number in range(len(NAMES)))
    uses = "CUBE_001_INDEX_COUNT + MESH_3D_PLOT_ATTR_INDEX_OFFSET + u7403_indices[0]"
    (tmp_path / "main.c").write_text(f"{includes}int main(void) {{ return {uses}; }}\n")
    run(compiler, f"-std={standard}", *STRICT, "-c", "main.c", cwd=tmp_path)


@pytest.mark.parametrize("interleaved", [True, False])
def test_the_compiled_arrays_are_the_buffers_to_the_bit(tmp_path, interleaved):
    generator = np.random.default_rng(0)
    points = generator.normal(size=(300, 3)) * 10.0 ** generator.integers(-42, 37, (300, 3))
    attributes = {"heat": ("POINT", generator.integers(-128, 128, (300, 3)))}
    mesh = drawable(points, np.arange(300).reshape(-1, 3), attributes)
    buffers = packed(mesh, "heat:sint8x3,position:float32x3", interleaved=interleaved)
    write_c_header(tmp_path / "thing.h", buffers)
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "thing.h"
        int main(void) {
            fwrite(thing_vertices, sizeof thing_vertices, 1, stdout);
            fwrite(thing_indices, sizeof thing_indices, 1, stdout);
            return 0;
        }
    """)
    run("gcc", *STRICT, "main.c", "-o", "main", cwd=tmp_path)
    assert run(tmp_path / "main") == buffers.vertex_data().tobytes() + buffers.indices.tobytes()


@pytest.mark.parametrize(
    ("layout", "options"),
    [
        ("colored", {}),
        (MIXED, {"index_bits": 8}),
        ("normal:float32x3,color:float32x4,position:snorm16x3", {"interleaved": False}),
    ],
)
def test_the_opengl_example_draws_the_front_of_a_cube(tmp_path, layout, options):
    require(Path("/usr/include/GLES2").is_dir(), "needs libegl-dev, libgles-dev and Mesa")
    half_size = np.diag([0.5, 0.5, 0.5, 1]) + np.eye(4, k=3) / 2  # and moved right
    write_c_header(
        tmp_path / "grid.h", packed(cube(name="grid", matrix=half_size), layout, **options)
    )
    source = ROOT / "examples" / "draw_grid.c"
    run("gcc", *STRICT[:2], "-I.", source, "-lEGL", "-lGLESv2", "-o", "draw", cwd=tmp_path)
    picture = (np.array(Image.open(io.BytesIO(run(tmp_path / "draw")))) / 255) ** 2.2

    # From the front, red rises with x, blue with height, and green is that of y = -1.
    steps = (np.arange(256) + 0.5 - 128) / 128 / 0.9
    red, blue = np.meshgrid(steps, 0.5 - steps)
    inside = (abs(red - 0.5) < 0.5) & (abs(blue - 0.5) < 0.5)
    expected = np.dstack([red, 0 * red, blue]) * inside[..., None]
    assert np.abs(picture - expected).max() < 0.02


@pytest.mark.parametrize(("compiler", "standard"), [("gcc", "c89"), ("g++", "c++20")])
@pytest.mark.parametrize("is_rational", [False, True])
def test_control_points_compile_to_the_same_floats(tmp_path, compiler, standard, is_rational):
    mixed = shapes.exact_sphere().nets() + shapes.exact_cylinder().nets()
    nets = mixed if is_rational else shapes.teapot().nets()
    write_patch_header(tmp_path / "a.h", "*/ Pot", Patches.of(nets))
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "a.h"
        int main(void) {
            int i;
            for (i = 0; i < POT_PATCH_COUNT; i++) {
                size_t count = (size_t)(pot_patches[i][1] * pot_patches[i][2] * POT_POINT_SIZE);
                fwrite(pot_points + pot_patches[i][0], sizeof(float), count, stdout);
            }
            return 0;
        }
    """)
    run(compiler, f"-std={standard}", *STRICT, "main.c", "-o", "main", cwd=tmp_path)
    found = np.frombuffer(run(tmp_path / "main"), "f4")
    assert np.array_equal(found, np.concatenate(nets, axis=None).astype("f4"))
