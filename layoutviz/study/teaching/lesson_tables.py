"""The keys that a lesson's file may have, and the check of their types."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import msgspec

from layoutviz.engine.kernel.kernel import MOST_THREADS
from layoutviz.errors import InputError
from layoutviz.files import TomlFile
from layoutviz.schema import convert

VIEWS = (
    "banks", "sectors", "requests", "sets", "arrays", "bytes", "evictions", "step", "merge-groups", "graph", "details",
    "sharing",
)  # fmt: skip
TABS = ("source", "ir", "assembly", "findings", "counts", "accesses", "remarks", "target")  # under the picture
SETTING_KEYS = "file", "spec", "function", "args", "place", "target", "caches", "threads", "grid", "block", "passes"

Keys = tuple[str | int, ...]  # the path to a table or a value in the file
_Text = Annotated[str, msgspec.Meta(min_length=1)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=(1 << 63) - 1)]
_Extents = Annotated[list[Annotated[int, msgspec.Meta(gt=0, lt=1 << 32)]], msgspec.Meta(min_length=1, max_length=3)]


class Table(msgspec.Struct, kw_only=True):
    """A table of the file. Even a required key has a default, so that the rest can be read without it."""

    required: ClassVar[tuple[str, ...]] = ()


class ViewpointTable(Table):
    """The keys of a `viewpoint` table."""

    level: str | None = None
    window: Annotated[int, msgspec.Meta(gt=0, le=(1 << 63) - 1)] | None = None
    array: str | None = None
    colouring: str | None = None
    access: _Count | None = None
    request: _Count | None = None
    step: _Count | None = None
    step_side: str | None = None
    thread: _Count | None = None


class SetupTable(Table):
    """The keys that a lesson and its tries share. There are no compiler flags, since some of those run code."""

    spec: _Text | None = None
    function: str | None = None
    args: dict[str, int | float] = {}
    place: dict[str, _Count] = {}
    target: _Text | None = None
    caches: list[str] | None = None
    threads: Annotated[int, msgspec.Meta(gt=0, le=MOST_THREADS)] | None = None
    grid: _Extents | None = None
    block: _Extents | None = None
    passes: list[str] | None = None
    view: str | None = None
    viewpoint: dict[str, Any] = {}
    points_to: str | None = None


class TryTable(SetupTable):
    """The keys of a `[[try]]`."""

    required = ("text",)
    text: _Text = ""
    button: str = ""
    name: str = ""


class PredictionTable(Table):
    """The keys of `[prediction]`."""

    required = ("question", "truth")
    question: _Text = ""
    choices: Annotated[list[_Text], msgspec.Meta(min_length=2)] = []
    truth: _Text = ""


class LessonTable(SetupTable):
    """The keys at the top of a lesson's file, but for `try`."""

    required = ("title", "question", "answer")
    title: _Text = ""
    question: _Text = ""
    answer: _Text = ""
    version: int = 1
    file: _Text | None = None
    summary: str = ""
    source: str = ""
    order: int | float = 0
    prediction: dict[str, Any] | None = None


Model = TypeVar("Model", bound=Table)


class CheckedTable(Generic[Model]):
    """A table of which each key has been checked by itself: `values` has the good ones, and `errors` the others."""

    def __init__(self, file: TomlFile, table: Mapping[str, Any], model: type[Model], at: Keys) -> None:
        self.errors: list[InputError] = []
        self._bad_keys: list[str] = []
        self._model = model
        for key, value in table.items():
            try:
                self._check_place(file, key, at)
                convert(file, {key: value}, model, *at)
            except InputError as error:
                self.errors.append(error)
                self._bad_keys.append(key)
        for key in model.required:
            if key not in table and not self.has_lost(key):
                where = f"{at[0]}: " if at else ""
                self.errors.append(file.error(f"{where}missing key '{key}'", *at))
        good = {key: value for key, value in table.items() if key not in self._bad_keys}
        self.values: Model = msgspec.convert(good, model)

    def _check_place(self, file: TomlFile, key: str, at: Keys) -> None:
        """Explains a usual slip: in TOML, a key belongs to the last header above it."""
        is_misplaced = key in LessonTable.__struct_fields__ and key not in self._model.__struct_fields__
        if is_misplaced and self._model in (TryTable, PredictionTable):
            header = "[[try]]" if self._model is TryTable else "[prediction]"
            raise file.error(f"'{key}' is a key of the whole lesson, so it must stand above {header}", *at, key)

    def has_lost(self, *keys: str) -> bool:
        """Tells whether one of these keys was left out for an error, or seems to be misspelt."""
        meant = [get_close_matches(key, self._model.__struct_fields__, n=1) for key in self._bad_keys]
        return any([key] in meant for key in keys)
