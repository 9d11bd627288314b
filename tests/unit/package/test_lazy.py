"""What a feature says when its library is missing or broken."""

import sys

import pytest
from gridform import core
from gridform.core.errors import GridformError


@pytest.fixture
def feature(tmp_path, monkeypatch):
    """Makes `core.feature` from its source, and a library `atlas` from its own, if given."""
    (tmp_path / "core").mkdir()
    monkeypatch.setattr(core, "__path__", [*core.__path__, str(tmp_path / "core")])

    def feature(source, library=None):
        (tmp_path / "core" / "feature.py").write_text(source)
        if library:
            (tmp_path / "atlas.py").write_text(library)
        monkeypatch.syspath_prepend(tmp_path)
        return core.feature

    yield feature
    vars(core).pop("feature", None)
    for name in "atlas", "gridform.core.feature":
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("library", "cause"),
    [
        (None, "No module named 'atlas'"),
        ("import its_dependency", "No module named 'its_dependency'"),
        ("raise ImportError('DLL load failed\\n\\nAdvice', name='_base')", "DLL load failed"),
        ("raise ValueError('numpy.dtype size changed')", "numpy.dtype size changed"),
        ("other_version = True", "cannot import name 'page'"),
    ],
)
def test_a_library_that_does_not_load_gets_one_line(feature, library, cause):
    module = feature("from atlas import page", library)
    with pytest.raises(
        GridformError, match=f"needs the atlas library: install .*{cause}"
    ) as raised:
        _ = module.page
    assert "\n" not in str(raised.value)
    assert core.errors.GridformError is GridformError


def test_a_library_is_imported_at_first_use(feature):
    module = feature("from atlas import page", "page = 7")
    assert "atlas" not in sys.modules
    assert module.page == 7


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("from .misspelt import page", ModuleNotFoundError),
        ("from .errors import page", ImportError),
        ("import json; page = json.loads(None)", TypeError),
    ],
)
def test_a_fault_of_our_own_is_not_blamed_on_a_library(feature, source, error):
    with pytest.raises(error):
        _ = feature(source).page
