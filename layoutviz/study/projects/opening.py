"""What a name on the command line stands for: a project, a lesson, or a plain input."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.study.settings import Settings

if TYPE_CHECKING:
    from layoutviz.study.projects.storing import Project


def is_project(name: str) -> bool:
    return name.lower().endswith(".layoutviz")


def is_stored(name: str) -> bool:
    return is_project(name) or name.startswith("lesson:") or name.lower().endswith(".lesson.toml")


def stored(given: Settings) -> Project | None:
    """With whatever else `given` sets in place of what is stored. None for a plain input, which needs no imports."""
    if not is_stored(given.file):
        return None
    from layoutviz.study.projects.storing import Project, read_project
    from layoutviz.study.teaching.lessons import read_lesson

    if is_project(given.file):
        project = read_project(Path(given.file))
    else:
        lesson = read_lesson(given.file)
        project = Project.of(lesson.settings, lesson.view, lesson.viewpoint)
    return replace(project, settings=project.settings.overridden_by(given), rows=project.rows + Project.of(given).rows)


def resolved(given: Settings) -> Settings:
    return project.settings if (project := stored(given)) else given


def opening_state(given: Settings, view: str | None, viewpoint: Mapping[str, Any]) -> tuple[Project, bool]:
    """For the window, and whether it was stored. An example with no passes gets its own. The view may be empty."""
    from layoutviz.study.projects.storing import Project

    project = found = stored(given)
    if project is None:
        example = find_example(given.file) if given.file.startswith(EXAMPLE_PREFIX) else None
        passes = given.passes or (example.passes if example else ())
        project = Project.of(replace(given, passes=passes), example.view if example else "")
    return replace(project, view=view or project.view, viewpoint={**project.viewpoint, **viewpoint}), found is not None
