"""What an edit does to a request, and what the Undo menu calls it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from layoutviz.readers.detect import path_of
from layoutviz.study.live.snapshot import PassRow, Request
from layoutviz.study.projects.storing import Project
from layoutviz.study.settings import Settings, parse_address, parse_number
from layoutviz.study.views.requests.request_views import Pick
from layoutviz.targets.catalogue import DEFAULT_TARGET
from layoutviz.targets.model import Target

FROM_THE_START: dict[str, Any] = {
    "first_window": 0, "sets_start": None, "sets_region": None, "merge_start": None, "access": None, "request": None,
    "local_pick": Pick(), "global_pick": Pick(),
}  # fmt: skip
_ENTAILED: dict[str, dict[str, Any]] = {
    "level": {"window": None, "first_window": 0, "sets_start": None, "sets_region": None},
    "sets_region": {"first_window": 0, "sets_start": None},
}


def request_for(project: Project) -> Request:
    viewpoint = dict(project.viewpoint)
    if field := {"banks": "local_pick", "sectors": "global_pick"}.get(project.view):
        viewpoint[field] = Pick(viewpoint.get("access"), viewpoint.get("request"))
    return Request(replace(project.settings, passes=()), project.rows, **viewpoint)


def of_view(field: str, value: object) -> dict[str, Any]:
    return {field: value, **_ENTAILED.get(field, {})}


def about_view(field: str) -> str:
    return "turning the page" if field == "picture" else f"the view's {field.replace('_', ' ')}"


def of_number(settings: Settings, field: str, name: str, text: str) -> dict[str, Any]:
    """For an argument or an address. An empty text takes it out."""
    others = {key: value for key, value in getattr(settings, field).items() if key != name}
    return {field: others | ({name: (parse_number if field == "args" else parse_address)(name, text)} if text else {})}


def rows_with(passes: Sequence[str], listed: Sequence[PassRow]) -> tuple[PassRow, ...]:
    """These passes ticked, and the others that are listed not."""
    ticked = Project.of(Settings("", passes=tuple(passes))).rows
    return (*ticked, *(replace(row, enabled=False) for row in listed if all(row.name != own.name for own in ticked)))


def about_rows(old: Sequence[PassRow], new: Sequence[PassRow]) -> str:
    for before, after in zip(old, new, strict=False):
        if before.name != after.name:
            return "reordering the passes"
        if changed := [key for key, value in after.settings.items() if before.settings.get(key) != value]:
            return f"{after.name}'s {changed[-1]}"
        if before != after:
            return f"{'ticking' if after.enabled else 'unticking'} {after.name}"
    return "the passes"


def is_the_input(file: str | None, settings: Settings) -> bool:
    return file is not None and (
        file == settings.file or os.path.abspath(file) == os.path.abspath(path_of(settings.file))
    )


def target_name(settings: Settings, target: Target) -> str:
    return target.name if settings.target == DEFAULT_TARGET else settings.target
