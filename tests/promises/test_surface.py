"""Names, parameters, flags, options and JSON keys are only ever added."""

import json

import pytest

from promises.surface import RECORD, breaks, current


def test_nothing_is_lost_and_all_is_recorded():
    recorded, now = json.loads(RECORD.read_text(encoding="utf-8")), current()
    assert list(breaks(recorded, now)) == []
    assert now == recorded, "if the additions are meant to stay, run tests/promises/surface.py"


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
