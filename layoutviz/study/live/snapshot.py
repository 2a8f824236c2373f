"""What the window asks of its worker, and the answer: all that it shows, as data that can be sent between processes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from layoutviz.engine.kernel.kernel import DEFAULT_THREADS
from layoutviz.engine.kernel.launch import Launch
from layoutviz.errors import LayoutvizError, PluginError
from layoutviz.pipeline.options import Option, OptionValue
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.plugin.discovery import Failure, PluginInfo
from layoutviz.readers.compiler_runs import MissingHeaderError, folder_near
from layoutviz.readers.program import Program
from layoutviz.readers.project.units import is_collection, units_of
from layoutviz.study.inputs.binding import KernelParameter
from layoutviz.study.inputs.functions import FunctionInfo
from layoutviz.study.inputs.input_files import reader_for
from layoutviz.study.live.comparison import Baseline, Comparison, InputVersion, compare, keep_reading
from layoutviz.study.live.hottest import with_existing_function, with_hottest_function
from layoutviz.study.live.sketch import Sketch, sketch
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.reports.report import Report, StageReport
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.study.sweep import can_vary_threads
from layoutviz.study.views.choosing import can_draw, opening_picture
from layoutviz.study.views.code.diff import IrDiff, ir_diff
from layoutviz.study.views.code.source import SourcePart, source_parts
from layoutviz.study.views.details import details
from layoutviz.study.views.requests.picture import PickedViewpoint
from layoutviz.study.views.same_subject import with_subject_of
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.viewpoint import PictureSource, Scene
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target
from layoutviz.targets.model import CacheLevel, Target

QUICK_BUDGET = 0.01  # seconds of simulation, for the sketch and the first answer
_MOST_WATCHED = 300  # files of a project; the window looks at each several times a second


@dataclass(frozen=True)
class Request(PickedViewpoint):
    """The whole state of the window's work. The worker answers it with a `Snapshot`, and never changes it."""

    settings: Settings  # their passes are ignored
    rows: tuple[PassRow, ...] = ()  # the passes, with those that are not ticked
    picture: PictureSource = sets
    may_choose_picture: bool = False  # then a GPU kernel or shared lines get the picture of that finding instead
    may_choose_function: bool = False  # then the slowest of those that could be the default is named in the settings
    hottest_function: str | None = None  # the one that was named so. If an edit removes it, the worker chooses again
    own_flags: tuple[str, ...] | None = None  # the user's compiler flags, while a preview of advice adds to them
    previous_settings: Settings | None = None  # of the file before, whose target stays if it suits this input
    baseline: Baseline | None = None
    budget: float | None = None  # seconds, for an answer that is quick and may be an estimate

    def run(self, session: Session) -> Snapshot:
        snapshot, failures = Snapshot(self), []
        try:
            snapshot.plugins = session.plugins.describe()
            snapshot.settings = _with_previous_target(session, self)
            if self.may_choose_function:
                snapshot.settings = with_hottest_function(session, snapshot.settings, QUICK_BUDGET)
            elif self.hottest_function and self.hottest_function == self.settings.function:
                snapshot.settings = with_existing_function(session, snapshot.settings, QUICK_BUDGET)
            _fill(snapshot, session, snapshot.settings)
        except LayoutvizError as error:
            snapshot.error, snapshot.error_at = str(error), (error.file, error.line)
            _note_source_error(snapshot, error)
            if isinstance(error, PluginError) and (reader := reader_for(self.settings.file, session.plugins)):
                failures.append(Failure.of(error.plugin or reader.name, error))
            elif isinstance(error, PluginError) and error.plugin:
                failures.append(Failure.of(error.plugin, error))
        snapshot.plugins = _plugins_with_failures(snapshot, failures)
        return snapshot

    def failed(self, message: str) -> Snapshot:
        return Snapshot(self, message)


@dataclass(frozen=True)
class PassForm:
    """What the window needs to show one pass's controls."""

    row: PassRow  # without settings for arrays that the input no longer has
    summary: str
    options: tuple[Option, ...] = ()
    values: Mapping[str, OptionValue] = field(default_factory=dict)  # as given, or as the pass chose them
    failure: Failure | None = None

    @property
    def all_values(self) -> dict[str, OptionValue]:
        """The value of every option, which is its default where `values` has none."""
        return {option.name: self.values.get(option.name, option.default) for option in self.options}


@dataclass(frozen=True)
class StageChange:
    """What the IR diff shows."""

    code: IrDiff
    figures: tuple[StageReport, StageReport]
    stage: int | None  # the pass's place among those that run, from 0; None for all together


@dataclass(frozen=True)
class Results:
    """The figures, the picture and the code, for a request that could be worked through to its end."""

    report: Report
    scene: Scene  # it names the level and the picture that the worker settled on
    diff: StageChange
    sources: list[SourcePart]
    settings: Settings  # with the ticked passes, and no budget
    version: InputVersion
    comparison: Comparison | None = None  # with the request's baseline, if that differs
    is_launch_sampled: bool = False
    can_vary_threads: bool = False  # in a sweep

    @property
    def as_baseline(self) -> Baseline:
        conflicts = {level.name: level.conflict or 0 for level in self.report.before.levels}
        return Baseline(self.settings, self.version, conflicts)

    @property
    def sides(self) -> dict[str, StageReport]:
        """The figures of every side that there is, by its name. The only side has an empty name."""
        if not self.comparison:
            has_passes = bool(self.settings.passes)
            return (
                {"before": self.report.before, "after": self.report.after} if has_passes else {"": self.report.before}
            )
        sides = {}
        for name, report in zip(self.comparison.names, (self.comparison.report, self.report), strict=True):
            if report.after == report.before:
                sides[name.lower()] = report.before
            else:
                sides |= {f"{name.lower()}, no passes": report.before, f"{name.lower()}, with passes": report.after}
        return sides

    def compared_report(self, *, with_passes: bool) -> Report:
        """Returns the report whose two sides the picture shows: those of the passes, or a baseline and the present."""
        if not (self.comparison and self.comparison.scene):
            return self.report
        old, new = (report.after if with_passes else report.before for report in (self.comparison.report, self.report))
        assumptions = list(dict.fromkeys([*self.report.assumptions, *self.comparison.report.assumptions]))
        return replace(self.report, before=old, after=new, assumptions=assumptions)


@dataclass(frozen=True)
class MissingHeader:
    """A header that the compiler did not find."""

    name: str  # as the source writes it
    likely_folder: Path | None  # one nearby that has it


@dataclass
class Snapshot:
    """The answer to a request, filled as far as the work got. `Document.take_over` keeps some of it."""

    request: Request  # exactly as it was sent
    error: str = ""  # what stopped the work, or which pass was left out
    error_at: tuple[str | None, int | None] = (None, None)  # file and line
    missing_header: MissingHeader | None = None  # if that is the error
    project_files: list[str] = field(default_factory=list)  # of an input of several files: those to watch for changes
    capture_note: str = ""  # only of a capture: which call it is, and what it holds
    plugins: list[PluginInfo] = field(default_factory=list)
    settings: Settings | None = None  # the request's, with the previous file's target and the function that it chose
    is_readable: bool = False
    target: Target | None = None
    functions: list[FunctionInfo] = field(default_factory=list)
    function: str | None = None  # the symbol of the one that was chosen
    parameters: list[KernelParameter] | None = None
    threads: int | None = None  # the number that is set, or the default; None if the code starts no threads
    launch: Launch | None = None
    forms: list[PassForm] | None = None  # for the request's rows, and then for every other installed pass
    results: Results | None = None
    sketch: Sketch | None = None  # a snapshot with one has nothing else, and comes ahead of the answer
    is_provisional: bool = False  # whether it could differ without the budget
    has_lost_baseline: bool = False  # one that is not pinned, and cannot be evaluated any more


def _with_previous_target(session: Session, request: Request) -> Settings:
    """Returns the settings, with the target that was chosen for the previous file if both are CPUs or both GPUs."""
    settings, previous = request.settings, request.previous_settings
    if not previous or previous.target == DEFAULT_TARGET:
        return settings
    if bool(find_target(previous.target).gpu) != bool(session.evaluate(settings).target.gpu):
        return settings
    return replace(settings, target=previous.target, caches=previous.caches)


def _note_source_error(snapshot: Snapshot, error: LayoutvizError) -> None:
    """Adds what the window needs to offer a way out of an error in source code."""
    settings = snapshot.request.settings
    if isinstance(error, MissingHeaderError) and error.file:
        folder = None if error.package else folder_near(Path(error.file), error.header)
        snapshot.missing_header = MissingHeader(error.header, folder)
    if settings.has_several_files and error.file:
        snapshot.project_files.append(error.file)
    if not snapshot.is_readable and any(map(is_collection, settings.files)):
        with suppress(LayoutvizError):  # it opens although this function does not, since another may
            snapshot.is_readable = bool(units_of(settings.files))


def _note_program(snapshot: Snapshot, program: Program) -> None:
    snapshot.capture_note = " ".join(program.notes) if program.captured else ""
    files = list(program.file_stamps)
    if len(files) > _MOST_WATCHED:  # the first is the database, and the last are the headers that were needed
        functions = program.module.functions.values()
        places = (instruction.location for function in functions for instruction in function.instructions())
        in_use = [place.file for place in places if place and place.file in program.file_stamps]
        files = list(dict.fromkeys([files[0], *in_use, *reversed(files)]))[:_MOST_WATCHED]
    # A folder changes with each file that a build or a run writes there.
    snapshot.project_files = [file for file in files if not os.path.isdir(file)]


def _fill(snapshot: Snapshot, session: Session, settings: Settings) -> None:
    """Stores each part as soon as it is known, so that the controls can be shown even if a later step fails."""
    request = snapshot.request
    evaluation = session.evaluate(replace(settings, passes=(), budget=request.budget), is_preview=bool(request.budget))
    snapshot.target, snapshot.functions = evaluation.target, evaluation.functions
    if evaluation.program:
        _note_program(snapshot, evaluation.program)
    if binding := evaluation.binding:
        snapshot.is_readable, snapshot.function = True, binding.chosen.symbol
        snapshot.parameters = binding.parameters(None)  # those that are known without tracing
        snapshot.threads = (settings.threads or DEFAULT_THREADS) if binding.uses_threads else None
    snapshot.parameters, snapshot.is_readable = evaluation.parameters, True
    snapshot.is_provisional = evaluation.is_sampled  # an error from here on may be due to the sampling
    snapshot.launch = evaluation.before.kernel.launch if evaluation.before.kernel else None

    _send_sketch(evaluation, request)

    installed: dict[str, PluginInfo] = {}
    for plugin in snapshot.plugins:
        if plugin.kind == "pass":
            installed.setdefault(plugin.name, plugin)
    listed = {row.name for row in request.rows}
    snapshot.forms = []
    for row in (*request.rows, *(PassRow(name) for name in installed if name not in listed)):
        form = _form(evaluation, row, installed.get(row.name) or PluginInfo(row.name))
        snapshot.forms.append(form)
        if row.enabled and not form.failure:
            passes = (*evaluation.settings.passes, form.row.text)
            evaluation = evaluation.with_passes(passes)
    if failure := next((form.failure for form in snapshot.forms if form.row.enabled and form.failure), None):
        snapshot.error = f"{failure.message}. The figures are without this pass."

    snapshot.results = _results(evaluation, request, snapshot.launch)
    left_out = [failure for failure in snapshot.results.report.plugin_errors if failure.plugin not in installed]
    if left_out and not snapshot.error:
        snapshot.error = f"{left_out[0].message}. It is left out."
    snapshot.is_provisional = evaluation.is_sampled
    if request.baseline:
        _add_comparison(snapshot, snapshot.results, request.baseline, evaluation)


def _add_comparison(snapshot: Snapshot, results: Results, baseline: Baseline, evaluation: Evaluation) -> None:
    try:
        comparison = compare(baseline, evaluation, results.scene)
    except LayoutvizError as error:
        snapshot.error = snapshot.error or f"The earlier state cannot be compared: {error}."
        snapshot.has_lost_baseline = not baseline.is_pinned
    else:
        scene = results.scene
        if comparison and comparison.scene:
            scene = with_subject_of(comparison.scene, scene, evaluation)
        snapshot.results = replace(results, scene=scene, comparison=comparison)
        snapshot.is_provisional |= bool(comparison and comparison.is_sampled)


def _send_sketch(evaluation: Evaluation, request: Request) -> None:
    """Sends the picture ahead of the first answer's other parts, if only the passes are new."""
    if request.budget != QUICK_BUDGET or request.baseline or not evaluation.has_figures:
        return
    passes = [row.text for row in request.rows if row.enabled]
    with suppress(LayoutvizError):  # the answer itself will say what is wrong
        if sketched := sketch(evaluation, passes, request.picture, _level(evaluation, request), request):
            evaluation.session.show_early(Snapshot(request, sketch=sketched))


def _level(evaluation: Evaluation, request: Request) -> CacheLevel:
    has_level = any(level.name == request.level for level in evaluation.target.levels_and_tlb)
    return evaluation.level(
        request.level if has_level else None, request.baseline.conflicts if request.baseline else None
    )


def _form(evaluation: Evaluation, row: PassRow, plugin: PluginInfo) -> PassForm:
    """Runs a ticked pass after those of the evaluation. One that is not ticked is only asked for its options."""
    options = plugin.options
    general = replace(row, settings={name: value for name, value in row.settings.items() if "." not in name})
    has_array_settings = general != row  # such as `pad.A`
    # A row that is not ticked keeps one form while other passes' sliders move, so that it costs them nothing.
    stage = evaluation.after if row.enabled or has_array_settings else evaluation.before
    try:
        if has_array_settings:  # those for an array that the input no longer has are dropped, not refused
            valid = {option.name for option in evaluation.run(general.text, stage, apply=False).options}
            kept = {name: value for name, value in row.settings.items() if name in valid or "." not in name}
            row = replace(row, settings=kept)
        run = evaluation.run(row.text, stage, apply=row.enabled)
        _ = run.stage.accesses  # valid IR may still not run
    except LayoutvizError as error:
        with suppress(LayoutvizError):
            options = evaluation.run(general.text, stage, apply=False).options
        return PassForm(row, plugin.summary, options, failure=Failure.of(row.name, error))
    return PassForm(row, plugin.summary, run.options, run.values)


def _results(evaluation: Evaluation, request: Request, launch: Launch | None) -> Results:
    """A level or a picture that this input or target does not have gives way to the default one."""
    level = _level(evaluation, request)
    report = evaluation.report()
    picture = request.picture
    if request.may_choose_picture:
        picture = opening_picture(report, is_launched=launch is not None) or picture
    if not can_draw(picture, is_gpu=bool(report.before.gpu), threads=evaluation.threads):
        picture = sets
    if picture is details:
        report = evaluation.with_views(report)
    viewpoint = replace(request, level=level.name)
    data, has_passes = picture(evaluation, viewpoint), bool(evaluation.settings.passes)
    return Results(
        report,
        Scene(report, evaluation.target, level, viewpoint, picture, data, evaluation.threads, has_passes),
        _stage_change(evaluation, report, request.diff_stage),
        source_parts(evaluation.program, report, level.name) if evaluation.program else [],
        replace(evaluation.settings, budget=None),
        keep_reading(evaluation, report),
        is_launch_sampled=bool(launch and launch.sampled),
        can_vary_threads=can_vary_threads(evaluation),
    )


_IR_DIFF = Key[IrDiff]("IR diff")


def _stage_change(evaluation: Evaluation, report: Report, stage: int | None) -> StageChange:
    """Returns what one pass changed, or what all of them did if `stage` does not name one of several."""
    passes = evaluation.settings.passes

    def after_passes(count: int) -> tuple[Stage, StageReport]:
        if count == 0:
            return evaluation.before, report.before
        if count == len(passes):
            return evaluation.after, report.after
        shorter = evaluation.with_passes(passes[:count])
        return shorter.after, shorter.figures(shorter.after)

    if len(passes) < 2 or stage not in range(len(passes)):
        stage = None
    old, old_figures = after_passes(stage or 0)
    new, new_figures = after_passes(len(passes) if stage is None else stage + 1)
    code = evaluation.result(_IR_DIFF.of(old, new), lambda: ir_diff(old.kernel, new.kernel))
    return StageChange(code, (old_figures, new_figures), stage)


def _plugins_with_failures(snapshot: Snapshot, of_reader: list[Failure]) -> list[PluginInfo]:
    """Returns the snapshot's plugins, with those that failed during this request marked as well."""
    of_passes = [form.failure for form in snapshot.forms or () if form.failure]
    of_others = snapshot.results.report.plugin_errors if snapshot.results else []
    failures = {failure.plugin: failure for failure in (*of_reader, *of_passes, *of_others)}
    return [replace(plugin, failure=plugin.failure or failures.get(plugin.name)) for plugin in snapshot.plugins]


class PluginsJob:
    """Lists the plugins, for when no file is open whose snapshots would bring the list along."""

    def run(self, session: Session) -> list[PluginInfo]:
        return session.plugins.describe()

    def failed(self, message: str) -> list[PluginInfo]:
        return []
