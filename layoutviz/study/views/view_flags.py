"""Translates between the command line's options for a view and the fields of the viewpoint."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from layoutviz.errors import UsageError
from layoutviz.study.views.viewpoint import Viewpoint

_EVERYWHERE = {"level": "level"}
_OF_AN_ACCESS = {"access": "access", "request": "request"}
_OF_A_THREAD = {"only-thread": "thread"}
_FIELDS: dict[str, dict[str, str]] = {  # by view: option, and the field that it sets
    "sets": {
        "window": "window", "start": "sets_start", "region": "sets_region", "class": "access_class",
        "colour-by": "sets_colouring", **_OF_A_THREAD,
    },
    "arrays": {
        "array": "array", "slice": "array_slice", "region": "array_region", "class": "access_class",
        "colour-by": "colouring", **_OF_A_THREAD,
    },
    "bytes": {"array": "array", **_OF_A_THREAD},
    "evictions": {"by": "evictions_by", **_OF_A_THREAD},
    "step": {"start": "step", "side": "step_side", **_OF_A_THREAD},
    "merge-groups": {"start": "merge_start"},
    "graph": {"access": "access"},
    "details": {"show": "exhibit"},
    "banks": _OF_AN_ACCESS,
    "sectors": _OF_AN_ACCESS,
}  # fmt: skip
OPTIONS = tuple(dict.fromkeys(option for fields in (_EVERYWHERE, *_FIELDS.values()) for option in fields))


def fields_of(view: str) -> dict[str, str]:
    """Maps each option that the view takes to the field that it sets."""
    return _EVERYWHERE | _FIELDS.get(view, {})


def viewpoint_from(view: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the viewpoint's fields that the parsed options set. An option for another view is an error."""
    given = {option: options[option.replace("-", "_")] for option in OPTIONS}
    for option, value in given.items():
        if value is not None and option not in fields_of(view):
            views = [other for other, fields in _FIELDS.items() if option in fields]
            raise UsageError(f"--{option} goes with --view {' or '.join(views)}")
    return {field: given[option] for option, field in fields_of(view).items() if given[option] is not None}


def view_words(view: str, viewpoint: Viewpoint) -> list[str]:
    """Returns the command-line arguments that reproduce a view."""
    words = ["--view", view]
    for option, field in fields_of(view).items():
        if (value := getattr(viewpoint, field)) is not None:
            words += [f"--{option}", ",".join(map(str, value)) if isinstance(value, tuple) else str(value)]
    return words
