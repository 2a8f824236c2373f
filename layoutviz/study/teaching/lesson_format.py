"""The keys of a lesson's file."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

VIEWS = (
    "banks", "sectors", "requests", "sets", "arrays", "bytes", "evictions", "step", "merge-groups", "graph", "details",
)  # fmt: skip
_Text = Annotated[str, msgspec.Meta(min_length=1)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=(1 << 63) - 1)]
_Extents = Annotated[list[Annotated[int, msgspec.Meta(gt=0, lt=1 << 32)]], msgspec.Meta(min_length=1, max_length=3)]


class ViewpointTable(msgspec.Struct):
    level: str | None = None
    window: Annotated[int, msgspec.Meta(gt=0, le=(1 << 63) - 1)] | None = None
    array: str | None = None
    colouring: str | None = None
    access: _Count | None = None
    request: _Count | None = None
    step: _Count | None = None
    step_side: str | None = None


class SetupTable(msgspec.Struct, kw_only=True):
    """There are no compiler flags, because some of those run code."""

    spec: _Text | None = None
    function: str | None = None
    args: dict[str, int | float] = {}
    place: dict[str, _Count] = {}
    target: _Text | None = None
    caches: list[str] | None = None
    grid: _Extents | None = None
    block: _Extents | None = None
    passes: list[str] | None = None
    view: str | None = None
    viewpoint: dict[str, Any] = {}


class TryTable(SetupTable, kw_only=True):
    text: _Text
    button: str = ""
    name: str = ""


class LessonTable(SetupTable, kw_only=True):
    title: _Text
    question: _Text
    answer: _Text
    version: int = 1
    file: _Text | None = None
    summary: str = ""
    source: str = ""
    order: int | float = 0
