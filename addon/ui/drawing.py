"""Draws settings and messages, the same way in the sidebar, the redo panel and file dialogs."""

import textwrap
from collections.abc import Callable, Collection
from typing import Any

import bpy

from ..settings.declared import Declared
from ..settings.kinds import Holder, Setting, Text

_CHARACTER_WIDTH, _MARGINS, _ICON_WIDTH = 6.2, 58, 22  # pixels at a resolution scale of 1


def draw_settings(
    layout: Any,
    declared: type[Declared],
    holder: Holder,
    hidden: Collection[str] = (),
    draw_problems: Callable[[Any], None] | None = None,
) -> None:
    """The settings that apply, each in the sub-panel of its section.

    `draw_problems` comes below the text fields, which then stay in place to be corrected.
    """
    layout.use_property_split = True
    sections: dict[str, dict[str, Setting]] = {"": {}}
    for name, setting in declared.settings().items():
        section = sections.setdefault(setting.section, {})  # in its place, whatever is hidden
        if name not in hidden and (setting.when is None or setting.when(holder)):
            section[name] = setting
    texts = [name for name, setting in sections[""].items() if isinstance(setting, Text)]
    last_text = (texts or ["", *sections[""]])[-1]
    for title, settings in sections.items():
        if not settings:
            continue
        body = layout.column() if not title else sub_panel(layout, declared.__name__, title)
        for name, setting in settings.items() if body else ():
            setting.draw(body, holder, name)
            if setting.caption and (caption := setting.caption(holder)):
                draw_text(body, caption)
            if draw_problems and name == last_text:
                draw_problems(body)
            if setting.after:
                setting.after(body, holder)


def sub_panel(layout: Any, owner: str, title: str, *, closed: bool = True) -> Any:
    """The body of a collapsible section, or None while it is collapsed."""
    header, body = layout.panel(f"gridform_{owner}_{title}", default_closed=closed)
    header.label(text=title)
    if body:
        body.enabled = layout.enabled
    return body and body.column()


def draw_error(layout: Any, text: str) -> None:
    box = layout.box()
    box.alert = True
    draw_text(box, text, "ERROR")


def draw_text(layout: Any, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap, so cut `text` to the width of the region."""
    pixels = bpy.context.region.width / bpy.context.preferences.system.ui_scale - _MARGINS
    if icon != "NONE":
        pixels -= _ICON_WIDTH
    column = layout.column(align=True)
    column.scale_y = 0.8
    for paragraph in text.splitlines():
        for line in textwrap.wrap(paragraph, max(int(pixels / _CHARACTER_WIDTH), 12)):
            column.label(text=line, icon=icon, translate=False)
            icon = "NONE" if icon == "NONE" else "BLANK1"
