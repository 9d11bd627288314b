"""Voxel text beside Text, Extrude and Remesh Blocks, at the same voxel size and depth."""

import contextlib
import functools
import io
import shutil
import struct
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.preferences import user_folder
from bl_ext.user_default.gridform.cli import command

from .timing import FRAME, Comparison, Job, best_time, clear_scene

HELLO, DEPTH, REMESH_SCALE = "Hello, World", 3, 0.9
OTHER_ROWS = 70
SENTENCE = "Pack my box with five dozen liquor jugs, and judge my vow, Sphinx of black quartz. "
NAMES = (  # noqa: SIM905
    "Olivia Noah Amelia Mohammed Isla Theodore Ava Leo Zoë Arthur Freya Oscar Priya Henry Sophia "
    "Jack Maximiliana Luca Willow Finley Chloé Ibrahim Evie Sebastian Mia Wyatt Yuki Jo Grace Kyle"
).split()


def add_text(body: str) -> bpy.types.Object:
    bpy.ops.object.text_add()
    bpy.context.object.data.body = body
    return bpy.context.object


def remesh_voxel_size(body: str, octree_depth: int) -> float:
    """Remesh has no such setting: it divides the longest side."""
    text = add_text(body)
    bpy.context.view_layer.update()
    return max(text.dimensions) / REMESH_SCALE / 2**octree_depth


def add_remeshed(body: str, octree_depth: int, voxel_size: float) -> None:
    text = add_text(body)
    text.data.extrude = DEPTH * voxel_size / 2
    remesh = text.modifiers.new("Remesh", "REMESH")
    remesh.mode, remesh.octree_depth, remesh.scale = "BLOCKS", octree_depth, REMESH_SCALE
    remesh.use_remove_disconnected = False  # or all but one letter is dropped


def start_with_outlines() -> None:
    """Blender keeps an open font's outlines. No letter has been fitted or filled at this size."""
    clear_scene()
    api.build(api.VoxelText(text=HELLO, rows=OTHER_ROWS))


def our_time(repeats: int, before: Job = clear_scene, **settings: object) -> float:
    add = bpy.ops.gridform.add_voxel_text
    return best_time(lambda: add(**settings), before=before, repeats=repeats)


def beside_remesh(
    job: str, body: str, octree_depth: int, goal: float | None, repeats: int = 15
) -> Iterator[Comparison]:
    """The peer keeps its font open from one run to the next."""
    size = remesh_voxel_size(body, octree_depth)
    settings = {"text": body, "rows": round(1 / size), "depth": DEPTH, "voxel_size": size}
    theirs = best_time(lambda: add_remeshed(body, octree_depth, size), repeats=repeats)
    peer = f"Text and Remesh Blocks, depth {octree_depth}"
    for style in ("SHELL", "MERGED"):
        if body == HELLO:
            ours = our_time(repeats, start_with_outlines, style=style, **settings)
            name = f"{job}, {settings['rows']} rows, {style}, with the font open as the peer has it"
            yield Comparison(name, ours, peer, theirs, goal)
        ours = our_time(repeats, style=style, **settings)
        yield Comparison(f"{job}, {settings['rows']} rows, {style}", ours, peer, theirs, goal)


def retyping() -> Iterator[Comparison]:
    """Each text is new, and has a letter that has not been drawn yet."""
    for start, letters in ((HELLO, "abcfghk"), ("किरण ", "गजतनपबम")):
        clear_scene()
        settings = api.add_voxel_text(text=start).gridform.voxel_text
        texts = (start + letter for letter in letters)
        seconds = best_time(
            lambda s=settings, t=texts: setattr(s, "text", next(t)),
            before=lambda: None,
            repeats=len(letters),
        )
        yield Comparison(f'Typing a new letter after "{start.strip()}"', seconds, "5 ms", 0.005, 1)


def unpacking() -> Iterator[Comparison]:
    def forget_fonts() -> None:
        clear_scene()
        shutil.rmtree(user_folder() / "fonts")

    later, first = our_time(3), our_time(2, forget_fonts)
    yield Comparison("Text with its font read from disk", later, "Unpacking the font too", first)


def plates(folder: Path) -> Iterator[Comparison]:
    """Two colors, round corners and a hole, from a cold start of the add-on's caches."""
    (table := folder / "names.csv").write_text("\n".join(["text", *NAMES]), "utf-8")
    flags = "--plate raised --plate-size-mm 70 20 --corner-radius-mm 3 --holes ring --dark-plate"

    def write(extension: str) -> None:
        output = str(folder / f"{{text}}.{extension}")
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            code = command.main(["voxel-text", *flags.split(), "--each", str(table), "-o", output])
        assert code == 0

    for extension in "3mf", "stl":
        seconds = best_time(functools.partial(write, extension), repeats=3)
        yield Comparison(f"Thirty plates from --each, as .{extension}", seconds, "1 s", 1, 1)

    def lay_out() -> None:
        settings = {"corner_radius_mm": 3, "holes": "RING", "dark_plate": True}
        model = api.add_voxel_text(plate="RAISED", plate_size_mm=(70, 20), **settings)
        api.lay_out_names(model, NAMES)

    yield Comparison("Thirty plates laid out on a bed", best_time(lay_out, repeats=3), "1 s", 1, 1)


def paragraph(characters: int) -> str:
    return textwrap.fill((SENTENCE * characters)[:characters], 60)


def dissolving() -> Iterator[Comparison]:
    settings = {"style": "SHELL", "plate": "RAISED", "dissolve_flat": True}
    short, long = (our_time(2, text=(SENTENCE * 5)[:count], **settings) for count in (100, 400))
    job = "Dissolve Flat, 400 characters on a plate, SHELL"
    yield Comparison(job, long, "Four times 100 characters", 4 * short, 0.8)


def write_logo(path: Path, side: int) -> None:
    """A red disc on white."""
    axis = np.linspace(-1, 1, side, dtype=np.float32)
    rgba = np.ones((side, side, 4), np.float32)
    rgba[np.hypot(axis, axis[:, None]) < 0.9] = 1, 0, 0, 1
    image = bpy.data.images.new("Logo", side, side)
    image.pixels.foreach_set(rgba.ravel())
    image.save(filepath=str(path))


def read_pixels(path: Path) -> None:
    image = bpy.data.images.load(str(path))
    image.pixels.foreach_get(np.empty(4 * image.size[0] * image.size[1], np.float32))


def large_images(path: Path) -> Iterator[Comparison]:
    write_logo(path, 8192)
    ours = our_time(2, image_path=str(path))
    theirs = best_time(lambda: read_pixels(path), repeats=2)
    yield Comparison("An 8192² logo", ours, "Only loading it and reading its pixels", theirs)

    def refuse() -> None:
        with contextlib.suppress(api.GridformError):
            api.add_voxel_text(image_path=path)

    png = path.read_bytes()
    path.write_bytes(png[:16] + struct.pack(">II", 30000, 30000) + png[24:])
    yield Comparison("Refusing a 30000² image", best_time(refuse), *FRAME)


def run() -> Iterator[Comparison]:
    yield from beside_remesh('"Hello, World"', HELLO, 9, 8)
    yield from beside_remesh('"Hello, World"', HELLO, 7, 2)
    yield from retyping()
    yield from unpacking()
    yield from beside_remesh("2,000 characters", paragraph(2000), 9, 2, repeats=3)

    short, long = (our_time(3, text=paragraph(count)) for count in (500, 2000))
    yield Comparison("2,000 characters, 20 rows", long, "Four times 500 characters", 4 * short, 0.8)
    yield from dissolving()
    with tempfile.TemporaryDirectory() as folder:
        yield from large_images(Path(folder, "logo.png"))
        yield from plates(Path(folder))
