"""Checks a lesson, draws each of its states, and writes them as a handout. It needs no display."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from layoutviz.errors import InputError, LayoutvizError, UsageError
from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.export import drawn, figure_bytes, scene_for
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.study.projects.outputs import check_output, write_output
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.teaching.handout import Handout, Result
from layoutviz.study.teaching.handout_sheets import Sheet, code_sheet, details_sheets, steps_sheet, tab_sheet
from layoutviz.study.teaching.lesson_check import mistakes
from layoutviz.study.teaching.lessons import Lesson, LessonErrors, State, Try, read_draft
from layoutviz.study.views.choosing import can_draw
from layoutviz.study.views.viewpoint import Scene, Side, Viewpoint

_SIZE = 600, 420  # two fit a laptop's screen, and one can be read on a phone
_STEP_SIZE = 600, 320  # a cache for teaching has few sets
_OPENING = "At the start"


@dataclass(frozen=True)
class _Subject:
    """One side of one state, before it is drawn."""

    title: str
    evaluation: Evaluation
    view: str
    side: Side
    scene: Scene
    points_to: str


def _has_view(evaluation: Evaluation, view: str) -> bool:
    return can_draw(PICTURES[view].source, is_gpu=bool(evaluation.target.gpu), threads=evaluation.threads)


def _subject(title: str, evaluation: Evaluation, state: State, side: Side, level: str) -> _Subject:
    """Shows the evaluation as `state` says. Like the window, it falls back where the input lacks a view or a level."""
    view = state.view if _has_view(evaluation, state.view) else "sets"
    viewpoint = Viewpoint(**{"level": level, **state.viewpoint, "step_side": side})
    if str(viewpoint.level).upper() not in [known.name for known in evaluation.target.levels_and_tlb]:
        viewpoint = replace(viewpoint, level=None)
    if not evaluation.settings.passes:
        side = "before"
    try:
        scene = replace(scene_for(evaluation, view, viewpoint), side=side)
    except UsageError as error:  # the viewpoint names something that is not there
        raise InputError(error.cause, state.settings.origins[0], state.lines.get("viewpoint")) from None
    return _Subject(title, evaluation, view, side, scene, state.points_to)


def _pictures(subjects: Sequence[_Subject], *, hides_figures: bool = False) -> list[bytes | None]:
    """Returns a PNG of each. Two of one view share their scale."""
    with ExitStack() as stack:
        pages = []
        for subject in subjects:
            scene = replace(subject.scene, hides_figures=hides_figures)
            size = _STEP_SIZE if subject.view == "step" else _SIZE
            pages.append(stack.enter_context(drawn(subject.view, scene, size)))
        if len(subjects) == 2 and subjects[0].view == subjects[1].view:
            pages[0].share_scale(pages[1])
        return [_png(page.figure) for page in pages]


def _png(figure: Figure) -> bytes | None:
    """Returns None for the figure of the Details view where tables have taken its room. Those become sheets."""
    has_room = figure.isVisible() and figure.width() > _SIZE[0] / 2
    return figure_bytes(figure, [], as_svg=False) if has_room else None


def _set_up(subject: _Subject) -> str:
    """Returns the sentences that say what was run, and on what."""
    settings, report = subject.evaluation.settings, subject.scene.report
    sentences = []
    if settings.args:
        sentences.append("With " + ", ".join(f"{name} = {value}" for name, value in settings.args.items()))
    if subject.side == "after":
        sentences.append("After " + ", then ".join(settings.passes))
    sentences.append(PICTURES[subject.view].rests_on(subject.scene))
    if not report.exact:
        sentences.append("Assumed: " + "; ".join(report.assumptions))
    return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences)


def _result(subject: _Subject, png: bytes | None, opening_code: Sheet | None) -> Result:
    scene, picture = subject.scene, PICTURES[subject.view]
    sheets = [tab_sheet(subject.points_to, subject.evaluation, subject.side)]
    if (code := code_sheet(subject.evaluation)) != opening_code:
        sheets.append(code)
    if subject.view == "step":
        sheets.append(steps_sheet(scene.data))
    report = scene.report
    if subject.view == "details":  # they tell what the passes did, so the headline has both sides
        sheets += details_sheets(report)
    else:
        figures = getattr(report, subject.side)
        report = replace(report, before=figures, after=figures)
    headline, cause = picture.verdict(report, scene.level.name)
    return Result(subject.title, picture.title, png, headline, cause, _set_up(subject), list(filter(None, sheets)))


class _Maker:
    """Works out the results of one lesson's states."""

    def __init__(self, lesson: Lesson, session: Session) -> None:
        self._lesson, self._session = lesson, session
        self._start = session.evaluate(lesson.settings)
        self._level = self._start.level(lesson.start.viewpoint.get("level")).name
        self._code = code_sheet(self._start)

    def handout(self) -> Handout:
        opening, concealed = self._opening(), []
        if self._lesson.prediction:
            for subject, png in zip(opening, _pictures(opening, hides_figures=True), strict=True):
                concealed.append(Result(subject.title, PICTURES[subject.view].title, png))
        tries = [self._results(self._comparison(try_)) if try_.button else [] for try_ in self._lesson.tries]
        return Handout(self._lesson, self._code, concealed, self._results(opening), tries)

    def _opening(self) -> list[_Subject]:
        state = self._lesson.start
        if not state.settings.passes or state.view == "details":
            return [_subject(_OPENING, self._start, state, "after", self._level)]
        return [
            _subject("Before the passes", self._start, state, "before", self._level),
            _subject("After the passes", self._start, state, "after", self._level),
        ]

    def _comparison(self, try_: Try) -> list[_Subject]:
        """Returns the try, after the opening state in the try's view. Both are shown after their passes."""
        evaluation = self._session.evaluate(try_.state.settings)
        tried = _subject(try_.button.plain, evaluation, try_.state, "after", self._level)
        has_no_counterpart = tried.view == "details" and not self._lesson.settings.passes
        if has_no_counterpart or try_.state.settings == self._lesson.settings:
            return [tried]
        if _has_view(self._start, tried.view):
            with suppress(InputError):  # the opening state may lack the access that the try looks at
                return [_subject(_OPENING, self._start, try_.state, "after", self._level), tried]
        return [_subject(_OPENING, self._start, self._lesson.start, "after", self._level), tried]

    def _results(self, subjects: Sequence[_Subject]) -> list[Result]:
        return [_result(subject, png, self._code) for subject, png in zip(subjects, _pictures(subjects), strict=True)]


def write_handout(name: str, path: Path, session: Session) -> None:
    """Writes the handout of the lesson that `name` opens. If the lesson has mistakes, it raises them all instead."""
    lesson = read_draft(name)
    states = [lesson.start, *(try_.state for try_ in lesson.tries)]
    for state in states:
        if not state.is_faulty:
            check_output(path, state.settings)  # before the work, which may be long
    if errors := list(mistakes(lesson, session)):
        raise LessonErrors(errors)
    page = _Maker(lesson, session).handout().html()
    write_output(path, page.encode(errors="replace"), lesson.settings)


@dataclass(frozen=True)
class HandoutJob:
    """Writes a handout in a worker. Its answer is the error, which is empty if there was none."""

    name: str
    path: Path

    def run(self, session: Session) -> str:
        try:
            write_handout(self.name, self.path, session)
        except LayoutvizError as error:
            return str(error)
        return ""

    def failed(self, message: str) -> str:
        return message
