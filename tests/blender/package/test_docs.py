"""The manual's snippets and the example scripts run, and its links and reference are current."""

import re
import runpy
import sys

import bpy
import pytest
from bl_ext.user_default.gridform import api
from support.paths import ROOT
from support.scenes import inventory

from tools import reference

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def name(path):
    return path.name


@pytest.mark.parametrize("page", list(filter(snippets, PAGES)), ids=name)
def test_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (script := tmp_path / "page.py").write_text("\n".join(snippets(page)), "utf-8")
    runpy.run_path(str(script), {"bpy": bpy, "api": api})
    assert inventory()["objects"]


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=name)
def test_examples_write_their_results(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--count", "3"] if script.name == "variants.py" else []
    monkeypatch.setattr(sys, "argv", [str(script), *options, str(output := tmp_path / "output")])
    output.mkdir()
    runpy.run_path(str(script), run_name="__main__")
    assert any(path.stat().st_size for path in output.iterdir())


def links(page):
    """Each as the file and the heading that it leads to."""
    found = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8"))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links(page)}
    assert {path.resolve() for path in (ROOT / "docs").rglob("*.*")} - linked == set()


def test_the_settings_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.text(), "run `make docs`"
