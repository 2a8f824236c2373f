"""Reads lessons. It runs nothing: `lesson_check` compares their figures with the engine's."""

from __future__ import annotations

import keyword
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from layoutviz import folders
from layoutviz.errors import InputError, LayoutvizError, unknown
from layoutviz.files import TomlFile, decode, read_bytes
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.schema import check_version
from layoutviz.study.projects.format import LESSON_PREFIX, LESSON_SUFFIX, is_lesson
from layoutviz.study.settings import Settings, parse_extents
from layoutviz.study.teaching.lesson_prose import Prose
from layoutviz.study.teaching.lesson_tables import (
    SETTING_KEYS,
    TABS,
    VIEWS,
    CheckedTable,
    Keys,
    LessonTable,
    Model,
    PredictionTable,
    SetupTable,
    TryTable,
    ViewpointTable,
)
from layoutviz.study.teaching.prediction import Prediction
from layoutviz.targets.model import parse_caches

SIDES = ("before", "after")
_BUNDLED = Path(str(files("layoutviz_data") / "lessons"))


class LessonErrors(InputError):
    """All of a lesson's mistakes. `str()` gives one in each line, in the order of the file."""

    def __init__(self, errors: Iterable[InputError]) -> None:
        self.errors = sorted(errors, key=lambda error: error.line or 0)
        first = self.errors[0]
        super().__init__(first.cause, first.file, first.line)

    def __str__(self) -> str:
        heading = [f"the lesson has {len(self.errors)} errors:"] if len(self.errors) > 1 else []
        return "\n".join([*heading, *map(str, self.errors)])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.errors,)


@dataclass(frozen=True)
class State:
    """What the window is to show."""

    settings: Settings
    view: str = "sets"
    viewpoint: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[str, int | None] = field(default_factory=dict, compare=False)  # of the keys that set it
    points_to: str = ""  # one of `TABS`, or empty
    is_faulty: bool = False  # a setting was left out for an error, so this is not the state that the author means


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
    prediction: Prediction | None = None
    errors: tuple[InputError, ...] = field(default=(), compare=False)  # only a draft has any

    @property
    def settings(self) -> Settings:
        return self.start.settings

    @property
    def is_bundled(self) -> bool:
        return self.name.startswith(LESSON_PREFIX)

    @property
    def prose(self) -> list[Prose]:
        """Returns the texts in reading order, without the choices, most of which are meant to be wrong."""
        predicted = [self.prediction.question, self.prediction.truth] if self.prediction else []
        tried = (text for try_ in self.tries for text in (try_.text, try_.button))
        return [self.title, self.summary, self.question, *predicted, *tried, self.answer]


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
    """Reads a lesson from a file, or a bundled one as `lesson:NAME`. Raises `InputError`, with all that is wrong."""
    lesson = read_draft(path)
    if lesson.errors:
        raise LessonErrors(lesson.errors)
    return lesson


def read_usable_lesson(path: str | Path) -> Lesson:
    """Reads a lesson for the window, which lists the errors beside it. Its opening state must have none."""
    lesson = read_draft(path)
    if lesson.start.is_faulty:
        raise LessonErrors(InputError(error.cause, lesson.path.name, error.line) for error in lesson.errors)
    return lesson


def read_draft(path: str | Path) -> Lesson:
    """Reads as much of a lesson as is right, and puts the rest in its `errors`. It raises only if that is nothing."""
    name, location = str(path), Path(path).absolute()
    if not name.startswith(LESSON_PREFIX):
        name = str(location)
    elif (bare := name.removeprefix(LESSON_PREFIX)) in _bundled_names():
        location = _BUNDLED / (bare + LESSON_SUFFIX)
    else:
        raise InputError(unknown("lesson", bare, _bundled_names()))
    return _LessonReader(TomlFile(decode(read_bytes(location)), name), location).lesson()


class _LessonReader:
    """Makes a `Lesson` from a file's tables, and notes each error with its line. `at` is the path to a table."""

    def __init__(self, file: TomlFile, path: Path) -> None:
        self.file, self.path = file, path
        self.errors: list[InputError] = []

    def _note(self, cause: str, *keys: str | int) -> None:
        self.errors.append(self.file.error(cause, *keys))

    def _checked(self, table: Mapping[str, Any], model: type[Model], *at: str | int) -> CheckedTable[Model]:
        checked = CheckedTable(self.file, table, model, at)
        self.errors += checked.errors
        return checked

    def lesson(self) -> Lesson:
        check_version(self.file)
        checked = self._checked({key: value for key, value in self.file.table.items() if key != "try"}, LessonTable)
        table = checked.values
        if table.file and table.spec:
            self._note("give a 'file' or a 'spec', not both", "spec")
        if not (table.file or table.spec or checked.has_lost("file", "spec")):
            self._note("the lesson has no input: give it a 'file' or a 'spec'")
        is_faulty = bool(table.file) == bool(table.spec) or checked.has_lost(*SETTING_KEYS)
        start = self._state(table, State(Settings("", origins=(str(self.path),)), is_faulty=is_faulty), ())
        prediction = None if table.prediction is None else self._prediction(table.prediction)
        tries = self._tries(start)
        return Lesson(
            name=self.file.name,
            path=self.path,
            order=table.order,
            title=self._prose(table.title, "title"),
            summary=self._prose(table.summary, "summary"),
            question=self._prose(table.question, "question"),
            tries=tries,
            answer=self._prose(table.answer, "answer"),
            source=table.source,
            start=start,
            prediction=prediction,
            errors=tuple(self.errors),
        )

    def _prediction(self, entry: Mapping[str, Any]) -> Prediction:
        table = self._checked(entry, PredictionTable, "prediction").values
        question = self._prose(table.question, "prediction", "question")
        truth = self._prose(table.truth, "prediction", "truth")
        choices = tuple(Prose(choice).plain for choice in table.choices)
        if len(set(choices)) < len(choices):
            self._note("two of the choices are the same", "prediction", "choices")
        if choices and truth and truth.plain not in choices:
            self._note(f"the truth must be one of the choices, but '{truth.plain}' is not", "prediction", "truth")
        return Prediction(question, choices, truth)

    def _tries(self, start: State) -> tuple[Try, ...]:
        entries = self.file.table.get("try", [])
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            self._note("write each thing to try under a header [[try]]", "try")
            return ()
        tries: list[Try] = []
        for number, entry in enumerate(entries):
            tries.append(self._try(entry, start, ("try", number), [earlier.name for earlier in tries]))
        return tuple(tries)

    def _try(self, entry: Mapping[str, Any], start: State, at: Keys, taken: list[str]) -> Try:
        checked = self._checked(entry, TryTable, *at)
        table, name = checked.values, checked.values.name
        if name and (not name.isidentifier() or keyword.iskeyword(name) or name in SIDES):
            self._note(f"'{name}' cannot name a try: use letters, digits and _, and no reserved word", *at, "name")
        elif name and name in taken:
            self._note(f"two tries are named '{name}'", *at, "name")
            name = ""
        is_faulty = start.is_faulty or checked.has_lost(*SETTING_KEYS)
        if table.spec and start.settings.text is None and not start.is_faulty:
            self._note("a try can give a 'spec' only where the lesson has one", *at, "spec")
            is_faulty = True
        state = self._state(table, replace(start, is_faulty=is_faulty), at)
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

    def _has_real_lines(self, *keys: str | int) -> bool:
        """Tells whether a value stands in triple quotes, so that its lines are lines of the file."""
        return self.file.text[self.file.offset_of(*keys) :].lstrip().startswith(("'''", '"""'))

    def _state(self, table: SetupTable, base: State, at: Keys) -> State:
        """Returns `base`, changed as the table says.

        Arguments and places add to those of `base` while the spec is the same. Every other key replaces.
        """
        settings, is_faulty = base.settings, base.is_faulty
        lines = {**base.lines, "": self.file.line_of(*at)}
        if table.spec:
            settings = replace(settings, function=None, args={}, place={})
            lines["in spec"] = self._first_line(*at, "spec") if self._has_real_lines(*at, "spec") else None
        for key in SETTING_KEYS:
            if (value := getattr(table, key, None)) not in (None, {}):
                lines[key] = self._first_line(*at, key)
                try:
                    settings = replace(settings, **self._changes(key, value, settings))
                except LayoutvizError as error:
                    self._note(str(error), *at, key)
                    is_faulty = True
        viewpoint = dict(base.viewpoint)
        if table.viewpoint:
            lines["viewpoint"] = self.file.line_of(*at, "viewpoint")
            given = self._checked(table.viewpoint, ViewpointTable, *at, "viewpoint").values
            viewpoint |= {key: value for key in table.viewpoint if (value := getattr(given, key, None)) is not None}
        view, points_to = base.view, base.points_to
        if table.view in VIEWS:
            view = table.view
        elif table.view is not None:
            self._note(unknown("view", table.view, VIEWS), *at, "view")
        if table.points_to in (*TABS, ""):
            points_to = table.points_to
        elif table.points_to is not None:
            self._note(unknown("tab", table.points_to, TABS), *at, "points_to")
        return State(settings, view, viewpoint, lines, points_to, is_faulty)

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
