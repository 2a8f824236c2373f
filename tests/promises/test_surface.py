"""Names, parameters, flags, options and JSON keys are only ever added."""

import importlib
import json
import re
from pathlib import Path

import pytest

from promises.surface import MODULES, RECORD, breaks, command_line_surface, python_surface, renewed


def test_nothing_is_lost_and_all_is_recorded():
    recorded, python, command_line = json.loads(RECORD.read_text("utf-8")), python_surface(), command_line_surface()
    assert list(breaks(recorded, python | command_line)) == []
    assert renewed(recorded, python, command_line) == recorded, "to keep the additions, run tests/promises/surface.py"


@pytest.mark.parametrize("module", MODULES)
def test_the_manual_names_all_that_is_exported(module):
    manual = "".join(page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))))
    assert set(importlib.import_module(module).__all__) - shown == set()


@pytest.mark.parametrize(
    ("now", "is_broken"),
    [
        ("a b=1 c=2 .d=3", False),
        ("a b=1 *more", False),
        ("a", True),
        ("a b=2", True),
        ("a c=2 b=1", True),
        ("a b=1 .c", True),
    ],
)
def test_what_counts_as_a_break(now, is_broken):
    assert any(breaks({"f()": "a b=1"}, {"f()": now})) == is_broken
