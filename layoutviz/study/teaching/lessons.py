"""Reads lessons. It runs nothing: `lesson_check` compares their figures with the engine's."""

from __future__ import annotations

import keyword
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import msgspec

from layoutviz import folders
from layoutviz.engine.kernel.kernel import MOST_THREADS
from layoutviz.errors import InputError, LayoutvizError, unknown
from layoutviz.files import TomlFile, decode, read_bytes
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.schema import check_version, convert
from layoutviz.study.projects.format import LESSON_PREFIX, LESSON_SUFFIX, is_lesson
from layoutviz.study.settings import Settings, parse_extents
from layoutviz.study.teaching.lesson_prose import Prose
from layoutviz.targets.model import parse_caches

VIEWS = (
    "banks", "sectors", "requests", "sets", "arrays", "bytes", "evictions", "step", "merge-groups", "graph", "details",
    "sharing",
)  # fmt: skip
TABS = ("source", "ir", "assembly", "findings", "counts", "accesses", "remarks", "target")  # under the picture
_Text = Annotated[str, msgspec.Meta(min_length=1)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=(1 << 63) - 1)]
_Extents = Annotated[list[Annotated[int, msgspec.Meta(gt=0, lt=1 << 32)]], msgspec.Meta(min_length=1, max_length=3)]


SIDES = ("before", "after")
_BUNDLED = Path(str(files("layoutviz_data") / "lessons"))
_SETTING_KEYS = "file", "spec", "function", "args", "place", "target", "caches", "threads", "grid", "block", "passes"
_Keys = tuple[str | int, ...]


class ViewpointTable(msgspec.Struct):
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


class SetupTable(msgspec.Struct, kw_only=True):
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
    points_to: str | None = None
    viewpoint: dict[str, Any] = {}


class TryTable(SetupTable, kw_only=True):
    """The keys of a `[[try]]`."""

    text: _Text
    button: str = ""
    name: str = ""


class LessonTable(SetupTable, kw_only=True):
    """The keys at the top of a lesson's file."""

    title: _Text
    question: _Text
    answer: _Text
    version: int = 1
    file: _Text | None = None
    summary: str = ""
    source: str = ""
    order: int | float = 0


@dataclass(frozen=True)
class State:
    """What the window is to show."""

    settings: Settings
    view: str = "sets"
    viewpoint: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[str, int | None] = field(default_factory=dict, compare=False)  # of the keys that set it
    points_to: str = ""  # one of `TABS`, or empty


@dataclass(frozen=True)
class Try:
    """One thing for the reader to try, and the state that its button leads to."""

    text: Prose
    button: Prose  # empty if it only has text
    name: str  # by which figures refer to it
    state: State


@dataclass(frozen=True)
class Lesson:
    """A question about one input, some things to try on it, and the answer."""

    name: str  # what opens it: `lesson:NAME`, or its path
    path: Path
    order: float
    title: Prose
    summary: Prose
    question: Prose
    tries: tuple[Try, ...]
    answer: Prose
    source: str
    start: State

    @property
    def settings(self) -> Settings:
        return self.start.settings

    @property
    def is_bundled(self) -> bool:
        return self.name.startswith(LESSON_PREFIX)

    @property
    def prose(self) -> list[Prose]:
        """Returns all of the lesson's texts, in the order in which they are read."""
        tried = (text for try_ in self.tries for text in (try_.text, try_.button))
        return [self.title, self.summary, self.question, *tried, self.answer]


@dataclass(frozen=True)
class BrokenLesson:
    """A lesson that cannot be read, which lists show with its error."""

    name: str
    error: str


def user_folder() -> Path:
    return folders.user_folder("lessons")


def lessons() -> list[Lesson | BrokenLesson]:
    """Returns the bundled lessons, and then the user's."""
    return [*bundled_lessons(), *_lessons_in(user_folder())]


@cache
def bundled_lessons() -> tuple[Lesson | BrokenLesson, ...]:
    return tuple(_listed([LESSON_PREFIX + name for name in _bundled_names()]))


def course_of(lesson: Lesson) -> list[Lesson]:
    """Returns the lessons among which it has its place: the gallery's, or else those of its own folder."""
    listed = lessons() if lesson.is_bundled or lesson.path.parent == user_folder() else _lessons_in(lesson.path.parent)
    course = [other for other in listed if isinstance(other, Lesson)]
    return course if any(other.name == lesson.name for other in course) else [lesson]


@cache
def _bundled_names() -> list[str]:
    return sorted(path.name.removesuffix(LESSON_SUFFIX) for path in _BUNDLED.glob(f"*{LESSON_SUFFIX}"))


def _lessons_in(folder: Path) -> list[Lesson | BrokenLesson]:
    try:
        return _listed(sorted(str(path) for path in folder.iterdir() if is_lesson(str(path)) and path.is_file()))
    except OSError:
        return []


def _listed(names: list[str]) -> list[Lesson | BrokenLesson]:
    """Reads the lessons, and returns them in their stated order with the broken ones last."""
    read, broken = [], []
    for name in names:
        try:
            read.append(read_lesson(name))
        except LayoutvizError as error:
            broken.append(BrokenLesson(name, str(error)))
    return [*sorted(read, key=lambda lesson: lesson.order), *broken]


def read_lesson(path: str | Path) -> Lesson:
    """Reads a lesson from a file, or a bundled one as `lesson:NAME`. Raises `InputError`."""
    name, location = str(path), Path(path).absolute()
    if not name.startswith(LESSON_PREFIX):
        name = str(location)
    elif (bare := name.removeprefix(LESSON_PREFIX)) in _bundled_names():
        location = _BUNDLED / (bare + LESSON_SUFFIX)
    else:
        raise InputError(unknown("lesson", bare, _bundled_names()))
    return _LessonReader(TomlFile(decode(read_bytes(location)), name), location).lesson()


class _LessonReader:
    """Makes a `Lesson` from a file's tables, and gives each error its line. `at` is the path of keys to a table."""

    def __init__(self, file: TomlFile, path: Path) -> None:
        self.file, self.path = file, path

    def lesson(self) -> Lesson:
        file = self.file
        check_version(file)
        if not isinstance(listed := file.table.get("try", []), list):
            raise file.error("write each thing to try under a header [[try]]", "try")
        table = convert(file, {key: value for key, value in file.table.items() if key != "try"}, LessonTable)
        if table.file and table.spec:
            raise file.error("give a 'file' or a 'spec', not both", "spec")
        if not (table.file or table.spec):
            raise file.error("the lesson has no input: give it a 'file' or a 'spec'")
        start = self._state(table, State(Settings("", origins=(str(self.path),))), ())
        tries: list[Try] = []
        for number, entry in enumerate(listed):
            tries.append(self._try(entry, start, ("try", number), [earlier.name for earlier in tries]))
        title, summary, question, answer = (
            self._prose(getattr(table, key), key) for key in ("title", "summary", "question", "answer")
        )
        return Lesson(
            file.name, self.path, table.order, title, summary, question, tuple(tries), answer, table.source, start
        )

    def _try(self, entry: Any, start: State, at: _Keys, taken: list[str]) -> Try:
        table = convert(self.file, entry, TryTable, *at)
        if name := table.name:
            if not name.isidentifier() or keyword.iskeyword(name) or name in SIDES:
                cause = f"'{name}' cannot name a try: use letters, digits and _, and no reserved word"
                raise self.file.error(cause, *at, "name")
            if name in taken:
                raise self.file.error(f"two tries are named '{name}'", *at, "name")
        if table.spec and start.settings.text is None:
            raise self.file.error("a try can give a 'spec' only where the lesson has one", *at, "spec")
        state = self._state(table, start, at)
        usual_button = "Try it" if state != start else ""
        button = self._prose(table.button or usual_button, *at, "button")
        return Try(self._prose(table.text, *at, "text"), button, name, state)

    def _prose(self, text: str, *keys: str | int) -> Prose:
        return Prose(text, self._first_line(*keys) if text else None)

    def _first_line(self, *keys: str | int) -> int | None:
        """Returns the line where a value's text begins. TOML drops a newline that follows the opening quotes."""
        if (offset := self.file.offset_of(*keys)) is None:
            return None
        starts_below = re.compile(r"""\s*("{3}|'{3})\n""").match(self.file.text, offset)
        return self.file.text.count("\n", 0, starts_below.end() if starts_below else offset) + 1

    def _state(self, table: SetupTable, base: State, at: _Keys) -> State:
        """Returns `base`, changed as the table says.

        Arguments and places add to those of `base` while the spec is the same. Every other key replaces.
        """
        settings, lines = base.settings, {**base.lines, "": self.file.line_of(*at)}
        if table.spec:
            settings = replace(settings, function=None, args={}, place={})
        for key in _SETTING_KEYS:
            if (value := getattr(table, key, None)) not in (None, {}):
                lines[key] = self._first_line(*at, key)
                try:
                    settings = replace(settings, **self._changes(key, value, settings))
                except LayoutvizError as error:
                    raise self.file.error(str(error), *at, key) from None
        if table.view is not None and table.view not in VIEWS:
            raise self.file.error(unknown("view", table.view, VIEWS), *at, "view")
        if table.points_to and table.points_to not in TABS:
            raise self.file.error(unknown("tab", table.points_to, TABS), *at, "points_to")
        given = msgspec.structs.asdict(convert(self.file, table.viewpoint, ViewpointTable, *at, "viewpoint"))
        if table.viewpoint:
            lines["viewpoint"] = self.file.line_of(*at, "viewpoint")
        viewpoint = {**base.viewpoint, **{key: given[key] for key in table.viewpoint}}
        points_to = base.points_to if table.points_to is None else table.points_to
        return State(settings, table.view or base.view, viewpoint, lines, points_to)

    def _changes(self, key: str, value: Any, settings: Settings) -> dict[str, Any]:
        """Checks one key's value, and returns the fields of the settings that it changes."""
        if key == "spec":
            return {"file": re.sub(r"(\.lesson)?\.toml$", "", self.path.name, flags=re.I) + ".toml", "text": value}
        if key == "file":
            is_example = value.startswith(EXAMPLE_PREFIX) and find_example(value)
            return {"file": value if is_example else self._beside(value)}
        if key == "target":  # its caches come with it
            return {"target": self._beside(value) if value.lower().endswith(".toml") else value, "caches": ()}
        if key in ("args", "place"):
            return {key: {**getattr(settings, key), **value}}
        if key in ("grid", "block"):
            return {key: parse_extents(key, ",".join(map(str, value)))}
        if key == "caches" and value:
            parse_caches(value)
        if key == "passes":
            for text in value:
                parse_pass_text(text)
        return {key: tuple(value) if isinstance(value, list) else value}

    def _beside(self, name: str) -> str:
        path = self.path.parent / name
        if not os.path.isfile(path):
            raise InputError(f"there is no file '{name}' beside the lesson")
        return str(path)
