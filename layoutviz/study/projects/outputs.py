"""Writes what a study produces, but never over a file that the study reads."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from layoutviz.errors import UsageError
from layoutviz.files import write_atomically
from layoutviz.hosting.places import plugin_files
from layoutviz.readers.detect import path_of
from layoutviz.readers.languages import language_by_suffix
from layoutviz.study.projects.format import is_project, is_stored
from layoutviz.study.settings import Settings
from layoutviz.targets.catalogue import is_a_file

Role = Literal["input", "source", "header", "data", "target", "plugin", "project", "lesson"]


def write_output(path: Path, data: bytes, settings: Settings, *, saves: Role | None = None) -> None:
    """Writes `data` atomically, unless `check_output` refuses the path."""
    check_output(path, settings, saves=saves)
    write_atomically(path, data)


def check_output(path: Path, settings: Settings, *, saves: Role | None = None) -> None:
    """Raises `UsageError` if `path` leads to a file that the study reads, by any spelling or link.

    Saving a project, the input's text or a target is meant to replace the file of that role, which `saves` names.
    """
    if not os.path.exists(path):
        return
    for role, file in _files_read(settings):
        if role != saves and _is_same_file(path, file):
            raise UsageError(f"writing here would replace this study's {role} file; choose another name", str(path))


def _files_read(settings: Settings) -> Iterator[tuple[Role, Path]]:
    yield "input", path_of(settings.file)
    for origin in settings.origins:
        if is_stored(origin):
            yield "project" if is_project(origin) else "lesson", Path(origin)
        else:
            yield "input", Path(origin)
    for source in settings.data.values():
        if isinstance(source, str | Path):
            yield "data", Path(source)
    if is_a_file(settings.target):
        yield "target", Path(settings.target)
    for plugin in plugin_files():
        yield "plugin", plugin
    for path in settings.included_files():
        yield "source" if language_by_suffix(path) else "header", path


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False
