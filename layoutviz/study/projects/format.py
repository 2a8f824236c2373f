"""The project file's tables, which docs/projects.md describes, and the names that stand for a stored study."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT, MOST_THREADS
from layoutviz.targets.catalogue import DEFAULT_TARGET

SUFFIX = ".layoutviz"
LESSON_PREFIX, LESSON_SUFFIX = "lesson:", ".lesson.toml"
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 62)]
Extent = Annotated[int, msgspec.Meta(gt=0, lt=1 << 32)]


def is_project(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def is_lesson(name: str) -> bool:
    return name.startswith(LESSON_PREFIX) or name.lower().endswith(LESSON_SUFFIX)


def is_stored(name: str) -> bool:
    """Tells whether the name is that of a project or a lesson, and not of a plain input."""
    return is_project(name) or is_lesson(name)


class Enclosure(msgspec.Struct, omit_defaults=True):
    """A file that the study reads. One that is too large has neither `text` nor `base64`."""

    name: str  # by which the other tables refer to it
    path: str = ""  # where it was, from the project's folder
    text: str | None = None
    base64: str | None = None


class ProjectInput(msgspec.Struct, omit_defaults=True):
    """The `[input]` table."""

    file: str
    more_files: list[str] = []
    function: str | None = None
    compiler_flags: list[str] = []
    include_folders: list[str] = []  # among the enclosures
    include_flags: list[str] = []  # `-isystem`, `-include` and their like, with paths among the enclosures
    grid: tuple[Extent, Extent, Extent] | None = None
    block: tuple[Extent, Extent, Extent] | None = None
    all_groups: bool = False
    loop_limit: Annotated[int, msgspec.Meta(gt=0)] = DEFAULT_LOOP_LIMIT
    threads: Annotated[int, msgspec.Meta(gt=0, le=MOST_THREADS)] | None = None


class ProjectTarget(msgspec.Struct, omit_defaults=True):
    """The `[target]` table."""

    name: str = DEFAULT_TARGET  # or an enclosure's
    caches: list[str] = []


class ProjectPass(msgspec.Struct, omit_defaults=True):
    """One of the `[[passes]]`."""

    name: str
    enabled: bool = True
    options: dict[str, str] = {}


class ProjectView(msgspec.Struct, omit_defaults=True):
    """The `[view]` table. All but `name` are fields of the viewpoint."""

    name: str = "sets"
    level: str | None = None
    window: Annotated[int, msgspec.Meta(gt=0, le=1 << 62)] | None = None
    first_window: Count = 0
    sets_start: Count | None = None
    sets_region: tuple[Count, Count, Count, Count] | None = None
    sets_colouring: str | None = None
    merge_start: Count | None = None
    access: Count | None = None
    request: Count | None = None
    access_class: str | None = None
    thread: Count | None = None
    array: str | None = None
    array_slice: tuple[Count, ...] | None = None
    array_region: tuple[Count, Count, Count, Count] | None = None
    colouring: str | None = None
    evictions_by: str | None = None
    step: Count | None = None
    step_side: str | None = None
    exhibit: str | None = None
    diff_stage: Count | None = None


class ProjectRecovery(msgspec.Struct, omit_defaults=True):
    """The `[recovery]` table, which is only in the copy that is kept against a crash."""

    project: str | None = None
    draft: str | None = None
    originals: dict[str, str] = {}  # as in `Settings`


class ProjectFile(msgspec.Struct, omit_defaults=True):
    """The top level. Its tables are `Any`, since each is checked on its own so that errors name their lines."""

    version: int
    input: Any
    arguments: dict[str, int | float] = {}
    addresses: dict[str, str] = {}
    data: dict[str, str] = {}
    target: Any = None
    passes: list[Any] = []
    view: Any = None
    recovery: Any = None
    files: list[Any] = []


VIEW_FIELDS = ProjectView.__struct_fields__[1:]
