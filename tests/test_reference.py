"""The reference pages are what the docstrings say, and no public name lacks one."""

import importlib.util
import sys
from pathlib import Path

import pytest

from promises.surface import MODULES

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture(scope="module")
def reference():
    spec = importlib.util.spec_from_file_location("reference", DOCS / "reference.py")
    module = sys.modules["reference"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_pages_are_up_to_date(reference):
    pages = reference.PAGES.items()
    stale = [name for name, page in pages if (DOCS / name).read_text("utf-8") != reference.page_text(page)]
    assert not stale, f"a public signature or docstring has changed; run `{reference.COMMAND}`"


def test_every_public_name_has_a_docstring(reference):
    assert reference.undocumented() == [], f"write their docstrings, and run `{reference.COMMAND}`"


def test_every_exported_name_and_method_is_there(reference):
    text = "".join((DOCS / name).read_text("utf-8") for name in reference.PAGES)
    for module in map(importlib.import_module, MODULES):
        for name in set(module.__all__) - {"types", "values"}:
            assert f"\n### {name}\n" in text
            section = text.partition(f"\n### {name}\n")[2].partition("\n### ")[0]
            members = vars(getattr(module, name)).items() if isinstance(getattr(module, name), type) else ()
            methods = [key for key, member in members if callable(member) and not key.startswith("_")]
            assert [method for method in set(methods) - reference.LEFT_OUT if f"{method}(" not in section] == []
