"""Works out what a name on the command line stands for: a project, a lesson, or a plain input."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.study.projects.format import is_lesson, is_project, is_stored
from layoutviz.study.projects.storing import Project, read_project
from layoutviz.study.settings import Settings


def stored(given: Settings, *, is_for_window: bool = False) -> Project | None:
    """Returns the project or lesson that `given` names, overridden by whatever else it sets; None for a plain input.

    The window opens a lesson even with errors, as long as its opening state has none, and lists them beside it.
    """
    if is_project(given.file):
        project = read_project(Path(given.file))
    elif is_lesson(given.file):
        from layoutviz.study.teaching.lessons import read_lesson, read_usable_lesson  # only a lesson waits for this

        start = (read_usable_lesson if is_for_window else read_lesson)(given.file).start
        project = Project.of(start.settings, start.view, start.viewpoint)
    else:
        return None
    return replace(project, settings=project.settings.overridden_by(given), rows=project.rows + Project.of(given).rows)


def resolved(given: Settings) -> Settings:
    """Returns the settings to evaluate, which are `given` itself for a plain input."""
    project = stored(given)
    return project.settings if project else given


def opening_state(given: Settings, view: str | None, viewpoint: Mapping[str, Any]) -> tuple[Project, bool]:
    """Returns what the window opens with, and whether that was stored. The view is empty if nothing chooses one."""
    project = stored(given, is_for_window=True)
    if project is None:
        example = find_example(given.file) if given.file.startswith(EXAMPLE_PREFIX) else None
        if example:
            project = Project.of(replace(given, passes=given.passes or example.passes), example.view)
        else:
            project = Project.of(given, "")
    project = replace(project, view=view or project.view, viewpoint={**project.viewpoint, **viewpoint})
    return project, is_stored(given.file)
