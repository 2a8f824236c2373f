"""The project file's tables; docs/projects.md describes them."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT
from layoutviz.targets.catalogue import DEFAULT_TARGET

SUFFIX = ".layoutviz"
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 62)]
Extent = Annotated[int, msgspec.Meta(gt=0, lt=1 << 32)]


class Enclosure(msgspec.Struct, omit_defaults=True):
    """A file that the study reads. One that is too large has neither `text` nor `base64`."""

    name: str  # by which the other tables refer to it
    path: str = ""  # where it was, from the project's folder
    text: str | None = None
    base64: str | None = None


class Input(msgspec.Struct, omit_defaults=True):
    file: str
    function: str | None = None
    compiler_flags: list[str] = []
    include_folders: list[str] = []  # among the enclosures
    grid: tuple[Extent, Extent, Extent] | None = None
    block: tuple[Extent, Extent, Extent] | None = None
    all_groups: bool = False
    loop_limit: Annotated[int, msgspec.Meta(gt=0)] = DEFAULT_LOOP_LIMIT


class Machine(msgspec.Struct, omit_defaults=True):
    name: str = DEFAULT_TARGET  # or an enclosure's
    caches: list[str] = []


class Pass(msgspec.Struct, omit_defaults=True):
    name: str
    enabled: bool = True
    options: dict[str, str] = {}


class View(msgspec.Struct, omit_defaults=True):
    """All but `name` are fields of the viewpoint."""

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
    array: str | None = None
    array_slice: tuple[Count, ...] | None = None
    array_region: tuple[Count, Count, Count, Count] | None = None
    colouring: str | None = None
    evictions_by: str | None = None
    step: Count | None = None
    step_side: str | None = None
    exhibit: str | None = None
    diff_stage: Count | None = None


class Recovery(msgspec.Struct, omit_defaults=True):
    """Only in the copy that is kept against a crash."""

    project: str | None = None
    draft: str | None = None


class Tables(msgspec.Struct, omit_defaults=True):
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


VIEW_FIELDS = View.__struct_fields__[1:]
