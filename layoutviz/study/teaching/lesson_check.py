"""Compares every number in a lesson with what the engine gives."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

from layoutviz.engine.trace.survey.survey import TAKING_TURNS
from layoutviz.errors import InputError, LayoutvizError, unknown
from layoutviz.files import TomlFile
from layoutviz.readers.spec.declarations import evaluate, parse_python
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.teaching.lesson_prose import CitedFigure, Prose
from layoutviz.study.teaching.lessons import SIDES, Lesson, State

Json = dict[str, Any]
_EXAMPLE = "before.levels.L1.misses"


@dataclass(frozen=True)
class LessonCheck:
    """A job for a worker. Its answer is the first mistake, or empty."""

    lesson: Lesson

    def run(self, session: Session) -> str:
        return next((str(mistake) for mistake in mistakes(self.lesson, session)), "")

    def failed(self, message: str) -> str:
        return message


def mistakes(lesson: Lesson, session: Session | None = None) -> Iterator[InputError]:
    """Yields an error for each wrong number, or for the first set-up that fails. It runs each set-up exactly."""
    session = session or Session()
    reports: dict[str, Json] = {}
    givens: set[float] = {0}
    # The start's report is kept under "", and that of a try without a name is not kept.
    set_ups = [("", lesson.start), *((try_.name or None, try_.state) for try_ in lesson.tries)]
    for name, state in set_ups:
        try:
            evaluation = session.evaluate(state.settings)
            report = evaluation.report().to_json()
            if "level" in state.viewpoint:
                evaluation.level(state.viewpoint["level"])
        except LayoutvizError as error:
            yield _placed(error, lesson, state)
            return
        givens.update(_givens(evaluation, report))
        if name is not None:
            reports[name] = report
    for prose in lesson.prose:
        for cause, offset in _wrong_numbers(prose, reports, givens):
            yield InputError(cause, lesson.name, prose.line_at(offset))


def _placed(error: LayoutvizError, lesson: Lesson, state: State) -> InputError:
    """Returns the error at its line of an inline spec, or else at the key that it seems to be about."""
    is_inline = state.settings.text is not None and error.file == state.settings.file
    if is_inline and error.line and (first := state.lines.get("spec")):
        return InputError(error.cause, lesson.name, first + error.line - 1)
    about = {"pass": "passes", "option": "passes", "target": "target", "level": "viewpoint", "function": "function"}
    about |= {"parameter": "args", "argument": "args", "object": "place"}
    key = next((key for word, key in about.items() if word in error.cause and key in state.lines), "")
    line = state.lines[key] or state.lines.get("spec" if is_inline else "file")
    return InputError(error.cause if is_inline else str(error), lesson.name, line)


def _wrong_numbers(prose: Prose, reports: Mapping[str, Json], givens: set[float]) -> Iterator[tuple[str, int]]:
    """Yields the cause of each mistake, with its offset in the text."""
    for claim in prose.claims:
        try:
            if (actual := _value(claim, reports)) != claim.stated:
                yield f"the lesson says {claim.stated}, but {claim.origin} is {actual}", claim.offset
        except InputError as error:
            yield f"the figure {claim.stated}: {error.cause}", claim.offset
    for number in prose.bare_numbers():
        if number.is_measured or number.value not in givens:
            stated = number.stated
            cures = f"give its origin, as in {{{stated} = {_EXAMPLE}}}, or write {{{stated}}} to quote it"
            yield f"{stated} is not part of the set-up: {cures}", number.offset


def _value(claim: CitedFigure, reports: Mapping[str, Json]) -> str:
    try:
        value = evaluate(_Paths(reports).visit(parse_python(claim.origin, "eval")), {})
    except RecursionError:
        raise InputError("its origin is nested too deeply") from None
    return claim.spelt_alike(value)


class _Paths(ast.NodeTransformer):
    """Replaces each path with the number that it leads to, which leaves arithmetic."""

    def __init__(self, reports: Mapping[str, Json]) -> None:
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


def _givens(evaluation: Evaluation, report: Json) -> Iterator[float]:
    """Yields the numbers that need no origin: what the lesson's author chose, and the target's geometry."""
    settings, opened = evaluation.settings, evaluation.opened
    yield from (
        *report["arguments"].values(),
        *settings.place.values(),
        settings.threads or 0,
        *(settings.grid or ()),
        *(settings.block or ()),
    )
    spec = re.sub(r"(?m)#.*|^version\b.*", "", opened.text) if isinstance(opened, TomlFile) else ""
    yield from map(float, re.findall(r"(?<![\w.])\d+(?:\.\d+)?", " ".join([spec, *settings.passes])))
    yield from (int(bits) // 8 for bits in re.findall(r"""["'][iufc](\d+)["']""", spec))
    sizes = []
    for placed in report["before"]["objects"]:
        yield from placed["shape"]
        element = placed["bytes"] // max(prod(placed["shape"]), 1)
        sizes += [placed["bytes"], element, element * prod(placed["shape"][-1:])]
    for level in evaluation.target.caches:
        yield from (level.ways, level.line, level.sets, level.lines)
        sizes.append(level.size)
    yield from (size >> shift for size in sizes for shift in (0, 10, 20) if not size % (1 << shift))
    if gpu := evaluation.target.gpu:
        yield from filter(None, (gpu.lanes, gpu.sector, gpu.banks.count))
