"""One run of the command: read the flags, build the object, write the output."""

import argparse
import importlib.metadata
import os
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..core.errors import GridformError, within_memory
from ..figure import making
from ..generators import GENERATORS, Generator
from ..generators.groups.formulas import unused_sliders
from ..live import objects
from ..live.storage import LiveObject
from ..settings.declared import Declared
from ..settings.kinds import Number, Text, declare
from .batches import write_each
from .console import quiet
from .figure import add_figure_flags, figure_from, figure_settings, split_objects
from .flags import Parser, add_flags, dashed, flag_for, from_flags
from .frames import LAST_FRAME, numbered, parse_frames
from .interruption import interruptible
from .outputs import exporter_for, outputs_of
from .preview import Preview, show_frame

_DEFAULT_TIMELINE = range(1, 251)
_EXAMPLE = 'height-field --formula "sin(9r)/(9r)" --solid --width-mm 80 -o wave.stl'


@dataclass(frozen=True, kw_only=True)
class Job(Declared):
    name: str = declare(Text("Name", "Name of the object, which a C header's names start with", ""))
    frame: int = declare(Number("Frame", "The one frame to write", 1, min=0, max=LAST_FRAME))
    frames: str = declare(
        Text("Frames", "FIRST-LAST: write a numbered file for each frame, or one .mp4", "")
    )
    timeline: str = declare(
        Text(
            "Timeline",
            "FIRST-LAST of the whole animation, which --loop spans and the camera keeps in view. "
            "By default 1-250, or the frames of an .mp4",
            "",
        )
    )
    fps: int = declare(Number("Rate", "Frames a second: t is frame / fps", 24, min=1, max=1000))


def main(arguments: list[str]) -> int:
    """Returns the exit code. It replaces whatever .blend is open with an empty one."""
    try:
        with interruptible(), within_memory():
            _run(arguments)
    except KeyboardInterrupt:
        print("gridform: interrupted", file=sys.stderr)
        return 130  # as a shell reports Ctrl-C
    except GridformError as error:
        print("gridform: error:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except SystemExit:  # argparse has printed the help
        pass
    return 0


def _run(arguments: list[str]) -> None:
    if not arguments:
        raise GridformError(f"Name a KIND ({', '.join(map(dashed, GENERATORS))}), or give --help")
    each = list(
        map(_parser(needs_output="--figure" not in arguments).read, split_objects(arguments))
    )
    if "output" not in (given := _merged(each)):
        raise GridformError("the following arguments are required: -o/--output")
    if "each" not in given:
        _write(each)
        return
    kind = given["kind"].replace("-", "_")
    groups: list[type[Declared]] = [Job, *outputs_of(kind), GENERATORS[kind]]
    settings = {name: setting for group in groups for name, setting in group.settings().items()}
    settings = (figure_settings() if "figure" in given else {}) | settings
    first = each[0] | {"each": given["each"], "output": given["output"]}
    with quiet():
        _open_empty_file()
    write_each(first, settings, lambda row, place: _write([row, *each[1:]], place))


def _merged(each: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: value for flags in reversed(each) for name, value in flags.items()}


def _write(each: list[dict[str, Any]], place: str = "") -> None:
    """From the flags of each object. `place` says which row of a batch a message is about."""
    given = _merged(each)
    kind, path = given["kind"].replace("-", "_"), Path(os.path.expanduser(given["output"]))
    figure = figure_from(given)
    job, exporter = from_flags(Job, given), exporter_for(kind, path, given)
    is_movie = path.suffix.lower() == ".mp4"
    frames, timeline = _frames(job, given, is_movie=is_movie)

    with quiet():
        if place and not (isinstance(exporter, Preview) or path.suffix.lower() == ".blend"):
            _remove_last_row()  # quicker, and enough for a file that holds only the object
        else:
            _open_empty_file()
        scene = _timed_scene(job.fps, timeline)
        scene.frame_set(frames[0])
        made = [_create(flags, scene) for flags in each]
        obj = made[0][0]
        if figure:
            making.make_figure([member for member, _ in made], figure.changed_values)
        obj.select_set(True)
        bpy.context.view_layer.objects.active = obj
        if isinstance(exporter, Preview):
            exporter.stage(obj, timeline if job.frames or is_movie else frames)
        if is_movie:
            scene.frame_start, scene.frame_end = frames[0], frames[-1]

    told: set[str] = set()
    for frame in frames[:1] if is_movie else frames:
        target = numbered(path, frame) if job.frames and not is_movie else path
        with quiet():
            show_frame(obj, frame)
        if not len(obj.data.vertices):
            if not (job.frames or is_movie or path.suffix.lower() == ".blend"):
                raise GridformError(f"Frame {frame}: {obj.data.gridform.warnings}")
            if job.frames and exporter.needs_geometry:
                print(f"Skipped {target}: the frame is empty", flush=True)
                continue
        with quiet():
            exported = exporter.export(obj, target)
        print(exported.report(target), flush=True)
        assumed = (n for n in obj.data.gridform.notes.splitlines() if "assumed" in n.lower())
        doubts = *(line for pair in made for line in _warnings(*pair)), *exported.warnings
        for line in (
            *(f"note: {place}{n}" for n in assumed),
            *(f"warning: {place}{d}" for d in doubts),
        ):
            if line not in told:
                told.add(line)
                print("gridform:", line, file=sys.stderr)


def _create(given: dict[str, Any], scene: Any) -> tuple[LiveObject, Generator]:
    settings = from_flags(GENERATORS[given["kind"].replace("-", "_")], given)
    if settings.needs_file and "filepath" not in given:
        raise GridformError(f"{given['kind']} needs --filepath FILE")
    name = from_flags(Job, given).name or settings.display_name
    obj, _ = objects.create(settings, objects.linker(name, scene.collection))
    for letter in unused_sliders(settings):
        raise GridformError(f"--set: the formula has no slider {letter}")
    return obj, settings


def _parser(*, needs_output: bool = True) -> Parser:
    program = "blender -c gridform" if bpy.app.binary_path else "gridform"
    parser = Parser(
        prog=program,
        description="Build one object and write it to a file. KIND --help lists a kind's flags.",
        epilog=f"example: {program} {_EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Gridform {_version()}")
    kinds = parser.add_subparsers(dest="kind", metavar="KIND", required=True)
    for kind, generator in GENERATORS.items():
        about = generator.description().removeprefix("Add ")
        command = kinds.add_parser(
            dashed(kind),
            help=about,
            usage=f"{program} {dashed(kind)} [FLAG ...] -o FILE",
            description=f"Build {about}. Numbers may be formulas, such as -2*pi. "
            "Defaults are in square brackets.",
        )
        outputs = outputs_of(kind)
        extensions = ", ".join(extension for output in outputs for extension in output.extensions)
        command.add_argument(
            "-o",
            "--output",
            required=needs_output,
            metavar="FILE",
            help=f"ends in one of {extensions}",
        )
        command.add_argument(
            "--each",
            metavar="CSV",
            help="write a file for each row, whose columns are named after flags. "
            'Put one in the name, as in -o "{text}.3mf"',
        )
        add_flags(command, generator, generator.display_name)
        add_flags(command, Job, "Scene")
        add_figure_flags(command)
        for output in outputs:
            add_flags(command, output, f"For {', '.join(output.extensions)}")
    return parser


def _frames(job: Job, given: dict[str, Any], *, is_movie: bool) -> tuple[range, range]:
    """The frames to write, and those of the scene."""
    if "frame" in given and (job.frames or is_movie):
        raise GridformError("--frame goes with neither --frames nor an .mp4")
    timeline = parse_frames("--timeline", job.timeline) if job.timeline else None
    frames = parse_frames("--frames", job.frames) if job.frames else None
    if is_movie:
        return frames or timeline or _DEFAULT_TIMELINE, timeline or frames or _DEFAULT_TIMELINE
    # The timeline does not follow the frames, so that the parts of a split range match.
    return frames or range(job.frame, job.frame + 1), timeline or _DEFAULT_TIMELINE


def _open_empty_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def _remove_last_row() -> None:
    data: Any = bpy.data
    data.batch_remove([*data.objects, *data.texts])
    data.orphans_purge(do_recursive=True)


def _timed_scene(fps: int, timeline: range) -> bpy.types.Scene:
    scene: Any = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = fps, timeline[0], timeline[-1]
    return scene


def _warnings(obj: LiveObject, settings: Generator) -> Iterator[str]:
    yield from obj.data.gridform.warnings.splitlines()
    for name in settings.changed_values:
        setting = settings.settings()[name]
        if setting.when and not setting.when(settings):
            yield f"{flag_for(name, setting)} has no effect with these settings"


def _version() -> str:
    manifest = Path(__file__).parents[2] / "blender_manifest.toml"
    if not manifest.exists():  # installed with pip
        return importlib.metadata.version("gridform")
    return tomllib.loads(manifest.read_text("utf-8"))["version"]
