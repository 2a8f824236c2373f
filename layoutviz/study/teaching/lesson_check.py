"""Runs a lesson's set-ups, and compares the figures in its text with what the engine gives."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from layoutviz.engine.trace.survey.survey import TAKING_TURNS
from layoutviz.errors import InputError, LayoutvizError, unknown
from layoutviz.readers.spec.declarations import evaluate, parse_python
from layoutviz.study.session import Session
from layoutviz.study.teaching.lesson_prose import CitedFigure, Prose
from layoutviz.study.teaching.lessons import SIDES, Lesson, State

Json = dict[str, Any]
Reports = Mapping[str, Json | None]  # by the try's name, with the start's under ""; None if the set-up has an error
_EXAMPLE = "before.levels.L1.misses"


class _NoReport(Exception):
    """A figure cannot be checked, since its set-up has an error, which is reported by itself."""


@dataclass(frozen=True)
class LessonCheck:
    """A job for a worker. Its answer is the list of mistakes."""

    lesson: Lesson

    def run(self, session: Session) -> list[InputError]:
        return list(mistakes(self.lesson, session))

    def failed(self, message: str) -> list[InputError]:
        return [*self.lesson.errors, InputError(message, self.lesson.name)]


def mistakes(lesson: Lesson, session: Session | None = None) -> Iterator[InputError]:
    """Yields the errors of a draft, of each set-up that fails and of each wrong figure. It runs each set-up exactly."""
    session = session or Session()
    yield from lesson.errors
    reports: dict[str, Json | None] = {}
    inherited = None  # the start's error, which most tries then have too
    for name, state in [("", lesson.start), *((try_.name or None, try_.state) for try_ in lesson.tries)]:
        report = None
        try:
            report = None if state.is_faulty else _report(state, session)
        except LayoutvizError as error:
            if error.cause != inherited:
                yield _placed(error, lesson, state)
            if state is lesson.start:
                inherited = error.cause
        if name is not None:
            reports[name] = report
    for prose in lesson.prose:
        is_truth = lesson.prediction is not None and prose is lesson.prediction.truth
        for cause, offset in [*_wrong_figures(prose, reports), *_figures_without_origin(prose, is_truth=is_truth)]:
            yield InputError(cause, lesson.name, prose.line_at(offset))


def _report(state: State, session: Session) -> Json:
    evaluation = session.evaluate(state.settings)
    report = evaluation.report().to_json()
    if "level" in state.viewpoint:
        evaluation.level(state.viewpoint["level"])
    return report


def _placed(error: LayoutvizError, lesson: Lesson, state: State) -> InputError:
    """Returns the error at its line of an inline spec, or else at the key that it seems to be about."""
    is_inline = state.settings.text is not None and error.file == state.settings.file
    if is_inline and error.line and (first := state.lines.get("in spec")):
        return InputError(error.cause, lesson.name, first + error.line - 1)
    about = {"pass": "passes", "option": "passes", "target": "target", "level": "viewpoint", "function": "function"}
    about |= {"parameter": "args", "argument": "args", "object": "place"}
    key = next((key for word, key in about.items() if word in error.cause and key in state.lines), "")
    line = state.lines[key] or state.lines.get("spec" if is_inline else "file")
    return InputError(error.cause if is_inline else str(error), lesson.name, line)


def _wrong_figures(prose: Prose, reports: Reports) -> Iterator[tuple[str, int]]:
    """Yields the cause of each mistake, with its offset in the text."""
    for claim in prose.claims:
        try:
            if (actual := _value(claim, reports)) != claim.stated:
                yield f"the lesson says {claim.stated}, but {claim.origin} is {actual}", claim.offset
        except InputError as error:
            yield f"the figure {claim.stated}: {error.cause}", claim.offset
        except _NoReport:
            continue


def _figures_without_origin(prose: Prose, *, is_truth: bool) -> Iterator[tuple[str, int]]:
    """Yields the same for numbers that read as results. So does a prediction's truth that is only a number."""
    for number in prose.bare_numbers():
        stated = number.stated
        if number.claims_a_result or (is_truth and prose.plain.rstrip("%") == stated):
            cures = f"give its origin, as in {{{stated} = {_EXAMPLE}}}, or write {{{stated}}} to leave it unchecked"
            yield f"{stated} reads as a result: {cures}", number.offset


def _value(claim: CitedFigure, reports: Reports) -> str:
    try:
        value = evaluate(_Paths(reports).visit(parse_python(claim.origin, "eval")), {})
    except RecursionError:
        raise InputError("its origin is nested too deeply") from None
    return claim.spelt_alike(value)


class _Paths(ast.NodeTransformer):
    """Replaces each path with the number that it leads to, which leaves arithmetic."""

    def __init__(self, reports: Reports) -> None:
        self._reports = reports

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Call):  # its name is no path
            node.args = [self.visit(argument) for argument in node.args]
            return node
        if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            return self.generic_visit(node)
        number = self._follow(node)
        if not isinstance(number, int | float):
            raise InputError(f"{ast.unparse(node)} is not a number")
        return ast.Constant(number)

    def _follow(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Name):
            choices = [*SIDES, *filter(None, self._reports)]
            if node.id not in choices:
                raise InputError(unknown("side or try", node.id, choices))
            report = self._reports["" if node.id in SIDES else node.id]
            if report is None:
                raise _NoReport
            # Threads always take their turns alike, so that assumption leaves a figure the same on every run.
            if guess := next((text for text in report["assumptions"] if TAKING_TURNS not in text), None):
                raise InputError(f"it would be an estimate: {guess}")
            return report[node.id] if node.id in SIDES else report
        if isinstance(node, ast.Attribute):
            return _member(self._follow(node.value), node.attr, node.value)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            return _member(self._follow(node.value), node.slice.value, node.value)
        raise InputError(f"`{ast.unparse(node)}` is no path into a report, such as {_EXAMPLE}")


def _member(holder: Any, key: object, path: ast.expr) -> Any:
    """Returns `holder[key]`. An entry of a list can be asked for by its index or by its name."""
    if isinstance(holder, list):
        if isinstance(key, int):
            if key >= len(holder):
                raise InputError(f"{ast.unparse(path)} has no entry {key}")
            return holder[key]
        holder = {
            entry.get("name", entry.get("access")): entry for entry in reversed(holder) if isinstance(entry, dict)
        }
    members = holder if isinstance(holder, dict) else {}
    if key not in members:
        raise InputError(f"in {ast.unparse(path)}: {unknown('key', str(key), filter(None, members))}")
    return members[key]
