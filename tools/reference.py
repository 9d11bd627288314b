"""Runs in Blender: write docs/settings.md from the declarations of the settings."""

from bl_ext.user_default.gridform.figure.settings import Figure
from bl_ext.user_default.gridform.generators import GENERATORS, Generator
from bl_ext.user_default.gridform.settings.kinds import Choice, Setting

from .manifest import ROOT

PAGE = ROOT / "docs" / "settings.md"
INTRODUCTION = """\
# Settings

`make docs` writes this page from the code. A setting has the same name as a keyword of
`bpy.ops.gridform.add_<kind>` and `api.add_<kind>`, as a property of `obj.gridform.<kind>`, and,
with hyphens, as a flag on the command line.
"""


def _row(name: str, setting: Setting) -> str:
    meaning = f"{setting.description}."
    if isinstance(setting, Choice):
        meaning += "".join(f"<br>`{key}`: {tip}" for key, (_, tip) in setting.options.items())
    default = "" if setting.default in (None, "", {}) else f"`{setting.default}`"
    place = " > ".join(filter(None, (setting.section, setting.label)))
    cells = (f"`{name}`", place, default, meaning)
    return "| {} |\n".format(" | ".join(cell.replace("|", r"\|") for cell in cells))


def _table(title: str, settings: dict[str, Setting]) -> str:
    header = f"\n## {title}\n\n| Setting | In the panel | Default | Meaning |\n|---|---|---|---|\n"
    return header + "".join(_row(name, setting) for name, setting in settings.items())


def text() -> str:
    common, tables = Generator.settings(), []
    for kind, generator in GENERATORS.items():
        own = {name: each for name, each in generator.settings().items() if name not in common}
        tables.append(_table(f"{generator.display_name} (`{kind}`)", own))
    tables += _table("Every kind", common), _table("Figure (`figure`)", Figure.settings())
    return "".join([INTRODUCTION, *tables])


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
