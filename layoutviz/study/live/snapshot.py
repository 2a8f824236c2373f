"""Everything that the window shows, as plain data that can cross a process boundary."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from layoutviz.engine.kernel.launch import Launch
from layoutviz.errors import LayoutvizError, PluginError
from layoutviz.pipeline.options import Option, OptionValue, format_pass_text
from layoutviz.pipeline.stage import Stage
from layoutviz.plugin.discovery import Failure, PluginInfo
from layoutviz.study.inputs.binding import Parameter
from layoutviz.study.inputs.functions import FunctionInfo
from layoutviz.study.inputs.plugin_inputs import reader_for
from layoutviz.study.reports.report import Report, StageReport
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.code.diff import IrDiff, ir_diff
from layoutviz.study.views.code.source import SourcePart, source_parts
from layoutviz.study.views.pictures import PictureSource, Scene, details, sets
from layoutviz.study.views.requests.request_views import GPU_SOURCES, PickedViewpoint, telling_source
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target
from layoutviz.targets.model import Target

QUICK_BUDGET = 0.01  # seconds of simulation; tracing, the passes and painting need the rest of a tenth


@dataclass(frozen=True)
class PassRow:
    name: str
    enabled: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return format_pass_text(self.name, self.settings)


@dataclass(frozen=True)
class Request(PickedViewpoint):
    """`rows` stands in for the settings' passes, and also holds those that are not ticked."""

    settings: Settings
    rows: tuple[PassRow, ...] = ()
    picture: PictureSource = sets
    may_land: bool = False  # a GPU kernel may answer with the picture that tells its story instead
    carried: Settings | None = None  # of the file before, whose target stays if it is of this input's kind
    budget: float | None = None  # for an answer that is quick, and may be an estimate

    def run(self, session: Session) -> Snapshot:
        snapshot, failures = Snapshot(self), []
        try:
            snapshot.plugins = session.plugins.describe()
            snapshot.request = _with_carried_target(session, self)
            _fill(snapshot, session.quick if self.budget else session, snapshot.request)
        except LayoutvizError as error:
            snapshot.error, snapshot.error_at = str(error), (error.file, error.line)
            if isinstance(error, PluginError) and (reader := reader_for(self.settings.file, session.plugins)):
                failures.append(Failure.of(reader.name, error))
        snapshot.plugins = _with_failures(snapshot, failures)
        return snapshot

    def failed(self, message: str) -> Snapshot:
        return Snapshot(self, message)


class PluginsJob:
    def run(self, session: Session) -> list[PluginInfo]:
        return session.plugins.describe()

    def failed(self, message: str) -> list[PluginInfo]:
        return []


@dataclass(frozen=True)
class PassForm:
    row: PassRow
    summary: str
    options: tuple[Option, ...] = ()
    values: Mapping[str, OptionValue] = field(default_factory=dict)
    failure: Failure | None = None

    @property
    def error(self) -> str:
        return self.failure.message if self.failure else ""


@dataclass(frozen=True)
class StageChange:
    """What the IR diff shows."""

    code: IrDiff
    figures: tuple[StageReport, StageReport]
    stage: int | None  # the pass's place among those that run, from 0; None for all together


@dataclass(frozen=True)
class Results:
    report: Report
    scene: Scene
    diff: StageChange
    sources: list[SourcePart]
    settings: Settings  # with the ticked passes, and no budget
    is_launch_sampled: bool = False


@dataclass
class Snapshot:
    """Filled as far as the work got; `error` says what stopped it, or which pass was left out."""

    request: Request
    error: str = ""
    error_at: tuple[str | None, int | None] = (None, None)  # file and line
    plugins: list[PluginInfo] = field(default_factory=list)
    is_readable: bool = False
    target: Target | None = None
    functions: list[FunctionInfo] = field(default_factory=list)
    function: str | None = None
    parameters: list[Parameter] | None = None
    launch: Launch | None = None
    forms: list[PassForm] | None = None
    results: Results | None = None
    is_provisional: bool = False  # without the budget it would differ


def _with_failures(snapshot: Snapshot, of_reader: list[Failure]) -> list[PluginInfo]:
    """Those of this run count too."""
    of_passes = [form.failure for form in snapshot.forms or () if form.failure]
    of_others = snapshot.results.report.plugin_errors if snapshot.results else []
    known = {own.plugin: own for own in (*of_reader, *of_passes, *of_others)}
    return [replace(own, failure=own.failure or known.get(own.name)) for own in snapshot.plugins]


def _with_carried_target(session: Session, request: Request) -> Request:
    settings, old = request.settings, request.carried
    if (
        old
        and old.target != DEFAULT_TARGET
        and bool(find_target(old.target).gpu) == bool(session.evaluate(settings).target.gpu)
    ):
        settings = replace(settings, target=old.target, caches=old.caches)
    return replace(request, settings=settings, carried=None)


def _picture(request: Request, report: Report, launch: Launch | None) -> PictureSource:
    if not report.before.gpu:
        return sets if request.picture in GPU_SOURCES else request.picture
    return telling_source(report) if request.may_land and launch else request.picture


def _fill(snapshot: Snapshot, session: Session, request: Request) -> None:
    evaluation = session.evaluate(replace(request.settings, passes=(), budget=request.budget))
    snapshot.target, snapshot.functions = evaluation.target, evaluation.functions
    if binding := evaluation.binding:
        snapshot.is_readable, snapshot.function = True, binding.chosen.symbol
        snapshot.parameters = binding.parameters(None)
    snapshot.parameters, snapshot.is_readable = evaluation.parameters, True
    snapshot.is_provisional = evaluation.is_sampled  # so would an error from here on be
    snapshot.launch = evaluation.before.kernel.launch if evaluation.before.kernel else None
    installed: dict[str, PluginInfo] = {}
    for plugin in (own for own in snapshot.plugins if own.kind == "pass"):
        installed.setdefault(plugin.name, plugin)
    listed = {row.name for row in request.rows}
    snapshot.forms = []
    for row in (*request.rows, *(PassRow(name) for name in installed if name not in listed)):
        form = _form(evaluation, row, installed.get(row.name) or PluginInfo(row.name))
        snapshot.forms.append(form)
        if row.enabled and not form.error:
            evaluation = session.evaluate(
                replace(evaluation.settings, passes=(*evaluation.settings.passes, form.row.text))
            )
    if failed := next((form for form in snapshot.forms if form.row.enabled and form.error), None):
        snapshot.error = f"{failed.error}. The figures are without this pass."
    level = evaluation.level(
        request.level if request.level in [level.name for level in evaluation.target.levels_and_tlb] else None
    )
    report = evaluation.report()
    view, picture = replace(request, level=level.name), _picture(request, report, snapshot.launch)
    report = evaluation.with_views(report) if picture is details else report
    if left_out := next((own for own in report.plugin_errors if own.plugin not in installed), None):
        snapshot.error = snapshot.error or f"{left_out.message}. It is left out."
    snapshot.results = Results(
        report,
        Scene(report, evaluation.target, level, view, picture, picture(evaluation, view)),
        _stage_change(evaluation, report, request.diff_stage),
        source_parts(evaluation.program, report, level.name) if evaluation.program else [],
        replace(evaluation.settings, budget=None),
        bool(snapshot.launch and snapshot.launch.sampled),
    )
    snapshot.is_provisional = evaluation.is_sampled


def _stage_change(evaluation: Evaluation, report: Report, stage: int | None) -> StageChange:
    session, passes = evaluation.session, evaluation.settings.passes
    stage = stage if len(passes) > 1 and stage in range(len(passes)) else None

    def side(count: int) -> tuple[Stage, StageReport]:
        """After so many passes."""
        if count in (0, len(passes)):
            return (evaluation.after, report.after) if count else (evaluation.before, report.before)
        partial = session.evaluate(replace(evaluation.settings, passes=passes[:count]))
        return partial.after, partial.figures(partial.after)

    (old, old_figures), (new, new_figures) = map(side, (0, len(passes)) if stage is None else (stage, stage + 1))
    code = session.kept((old, new, ir_diff), lambda: ir_diff(old.kernel, new.kernel))
    return StageChange(code, (old_figures, new_figures), stage)


def _form(evaluation: Evaluation, row: PassRow, plugin: PluginInfo) -> PassForm:
    """Settings for an array that the input no longer has are left out, not refused."""
    options = plugin.options
    fixed = replace(row, settings={key: value for key, value in row.settings.items() if "." not in key})
    # A row that is not ticked keeps one form while other passes' sliders move, so that it costs them nothing.
    stage = evaluation.after if row.enabled or fixed != row else evaluation.before
    try:
        if fixed != row:
            names = {option.name for option in evaluation.run(fixed.text, stage, apply=False).options}
            row = replace(
                row, settings={key: own for key, own in row.settings.items() if key in names or "." not in key}
            )
        run = evaluation.run(row.text, stage, apply=row.enabled)
        _ = run.stage.accesses  # valid IR may still not run
    except LayoutvizError as error:
        with suppress(LayoutvizError):
            options = evaluation.run(fixed.text, stage, apply=False).options
        return PassForm(row, plugin.summary, options, failure=Failure.of(row.name, error))
    return PassForm(row, plugin.summary, run.options, run.values)
