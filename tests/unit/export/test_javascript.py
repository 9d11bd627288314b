"""The JavaScript module, as Node reads it and as Chromium draws it."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import threading

import numpy as np
import pytest
from gridform.core.bezier import shapes
from gridform.core.bezier.network import weld
from gridform.core.bezier.surface import surface_mesh
from gridform.formats.javascript import write_module
from PIL import Image, ImageDraw
from support.drawables import CUBE_POINTS, cube, drawable, packed
from support.geometry import Shape
from support.paths import ROOT
from support.programs import require, run

READER = """
import * as mesh from "./a.mjs";
const view = new DataView(mesh.vertices.buffer), { offset, stride } = mesh.attributes.position;
const at = (i) => [0, 4, 8].map((byte) => view.getFloat32(offset + i * stride + byte, true));
const [corners, ends] = [mesh.indices, mesh.wireframeIndices].map((each) => Array.from(each, at));
console.log(JSON.stringify({ name: mesh.name, corners, ends, matrix: [...mesh.modelMatrix] }));
"""
CHROMIUM_FLAGS = """
    --headless --disable-gpu --enable-unsafe-swiftshader --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars
    --window-size=800,700
"""


@pytest.mark.parametrize(("interleaved", "index_bits"), [(True, 8), (False, 32)])
def test_node_reads_it_back(tmp_path, interleaved, index_bits):
    matrix = np.eye(4)
    matrix[:3, 3] = 1, 2, 3
    mesh = cube(name='Théière "1"\n`${x}` \\', matrix=matrix)
    options = {"interleaved": interleaved, "index_bits": index_bits, "wireframe": True}
    buffers = packed(mesh, "normal:snorm8x3,position:float32x3", y_up=False, **options)
    write_module(tmp_path / "a.mjs", buffers)
    (tmp_path / "read.mjs").write_text(READER)
    found = json.loads(run("node", tmp_path / "read.mjs"))
    assert found["name"] == mesh.name
    assert found["corners"] == CUBE_POINTS[mesh.corner_verts[mesh.triangles.ravel()]].tolist()
    assert found["ends"] == CUBE_POINTS[mesh.corner_verts[mesh.lines.ravel()]].tolist()
    assert found["matrix"][12:] == [1, 2, 3, 1]


def screenshot(folder):
    require(shutil.which("chromium"), "needs chromium")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    flags = [*CHROMIUM_FLAGS.split(), f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # it will not start as root otherwise
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = f"http://127.0.0.1:{server.server_port}/webgl.html"
        try:
            command = ["chromium", *flags, f"--screenshot={folder / 'page.png'}", page]
            subprocess.run(command, check=True, capture_output=True, timeout=120)
        finally:
            server.shutdown()
    return np.array(Image.open(folder / "page.png").convert("RGB"), int)[:400, :640]


def test_the_example_draws_the_teapot(tmp_path):
    network = weld(shapes.teapot())
    mesh = surface_mesh(network, network.rest, 8)
    faces = Shape.of(mesh).faces
    triangles = [(f[0], f[i], f[i + 1]) for f in faces for i in range(1, len(f) - 1)]
    teapot = drawable(
        mesh.positions, triangles, {"normal": mesh.normals}, base_color=(0, 0.2, 0.8, 1)
    )
    write_module(tmp_path / "teapot.js", packed(teapot, "position:float32x3,normal:snorm8x3"))
    shutil.copy(ROOT / "examples/webgl.html", tmp_path)
    page = screenshot(tmp_path)

    outline = Image.new("1", (640, 400))
    for corners in (mesh.positions[:, ::2] * (80, -80) + (320, 320))[np.array(triangles)]:
        ImageDraw.Draw(outline).polygon(corners.ravel().tolist(), fill=1)
    wanted, drawn = np.array(outline), page[..., 0] < 128
    assert (wanted & drawn).sum() > 0.97 * (wanted | drawn).sum()
    assert page[190, 250, 2] > page[280, 430, 2] + 50  # lit from the upper left
