"""Computes what follows from settings, and keeps whatever the next settings may leave unchanged."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Generic

from layoutviz.engine.kernel.kernel import DEFAULT_THREADS
from layoutviz.engine.progress import Checkpoint, begin, in_turn, no_checkpoint
from layoutviz.errors import InputError, LayoutvizError, UsageError, unknown
from layoutviz.files import TomlFile, file_version
from layoutviz.pipeline.context import Remark
from layoutviz.pipeline.exhibits import Exhibit
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.pipeline.run import PassRun, check_pass, run_pass
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.pipeline.store import Key, Result, Store
from layoutviz.plugin.cache_levels import runnable_levels, runnable_target
from layoutviz.plugin.discovery import Failure, Registry
from layoutviz.readers.detect import Opened, kind_of, open_file, path_of
from layoutviz.readers.languages import LANGUAGES
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import Recording
from layoutviz.study.causes.idle_loops import idle_loops
from layoutviz.study.inputs.binding import Binding, KernelParameter
from layoutviz.study.inputs.functions import FunctionInfo, choose_function, survey_functions
from layoutviz.study.inputs.input_files import (
    default_target,
    naming_broken_readers,
    open_with,
    reader_for,
    target_for_source,
)
from layoutviz.study.inputs.recorded import RecordedTrace
from layoutviz.study.inputs.sources import source_program
from layoutviz.study.projects.enclosing import notes_on_copies
from layoutviz.study.reports.explanations import notes_on_model
from layoutviz.study.reports.plugin_results import plugin_views, with_plugin_findings
from layoutviz.study.reports.report import PassExhibit, Report, StageReport, stage_report
from layoutviz.study.reports.sampling import left_out_first, sampling_assumptions, work_ahead
from layoutviz.study.settings import Reading, Settings
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target
from layoutviz.targets.model import CacheLevel, Target, parse_caches
from layoutviz.targets.words import CUDA_WORDS

_KEPT_RESULTS = 40
_KEPT_READINGS = 6

_OPENED = Key[Opened]("opened file")
_PROGRAM = Key[Program]("program of a spec")
_FUNCTIONS = Key[list[FunctionInfo]]("functions")
_BINDING = Key[Binding]("binding")
_RECORDING = Key[RecordedTrace]("recorded trace")
_RECORDED_STAGE = Key[Stage]("stage of a recorded trace")
_PASS_RUN = Key[PassRun]("pass run")
_PASS_FORMS = Key[dict[str, PassRun]]("options of passes")
_FIGURES = Key[StageReport]("figures")
_PLUGIN_VIEWS = Key[dict[str, Exhibit | Failure]]("views of plugins")


class Session:
    """What outlasts one choice of settings: the plugins, and the latest results."""

    def __init__(self, checkpoint: Checkpoint = no_checkpoint) -> None:
        self.checkpoint = checkpoint
        self.plugins = Registry()
        self.results = Store(_KEPT_RESULTS)
        self.readings = Store(_KEPT_READINGS)  # for comparing with; see `study/live/comparison.py`
        self.in_memory: dict[str, Opened] = {}  # inputs that are no files
        self.show_early: Callable[[Any], None] = lambda _: None  # gets a first answer, while long work goes on

    def evaluate(self, settings: Settings, *, is_preview: bool = False) -> Evaluation:
        """A preview is an estimate that the exact run will follow. It shows whatever that run has finished already."""
        return Evaluation(self, settings, is_preview)


class Evaluation:
    """All that follows from one choice of settings. Each property does only the work that it needs."""

    def __init__(self, session: Session, settings: Settings, is_preview: bool) -> None:
        self.session = session
        self.settings = settings
        self.is_preview = is_preview
        for text in settings.passes:
            check_pass(text, session.plugins)
        source_target = target_for_source(settings.file, settings.text)
        if reading := settings.reading:
            self._named_target, self._sources_version = reading.target, reading.sources_version
        else:
            target_name = source_target if settings.target == DEFAULT_TARGET else settings.target
            self._named_target = None if target_name is None else find_target(target_name)
            self._sources_version = _version_of_sources(settings)
        self._compiled_for = self._named_target if source_target else None
        self._file_version = self._sources_version, settings.compiler_flags, self._compiled_for
        if settings.caches:
            runnable_levels(parse_caches(settings.caches), session.plugins)  # bad ones fail before the file is read

    def with_passes(self, passes: Sequence[str]) -> Evaluation:
        return Evaluation(self.session, replace(self.settings, passes=tuple(passes)), self.is_preview)

    # The store

    def result(self, key: Key[Result], work_out: Callable[[], Result]) -> Result:
        """Returns a result that the session keeps for later evaluations. The key must name all that it depends on."""
        return self.session.results.get(key, work_out, is_estimate=self.settings.budget is not None)

    def best_result(self, key: Key[Result], work_out: Callable[[], Result]) -> Result:
        """Like `result`, but a preview gets the exact run's result for the same stages, if there is one already."""
        if self._may_borrow:
            stages = self.before, self.after
            details = (
                self.exact_stage(part) if isinstance(part, Stage) and part in stages else part for part in key.details
            )
            if exact := self.session.results.peek(key.of(*details)):
                return exact
        return self.result(key, work_out)

    @property
    def _may_borrow(self) -> bool:
        """Whether it may show the exact run's results. A whole run must not stand beside the beginning of one."""
        if not self.is_preview or self.before.coverage is not Coverage.CUT_SHORT:
            return self.is_preview
        exact = self.exact_stage(self.after)
        return bool(exact and exact.has_counts())

    @cached_property
    def exact(self) -> Evaluation:
        """The same settings without their budget."""
        return self.session.evaluate(replace(self.settings, budget=None))

    def exact_stage(self, stage: Stage) -> Stage | None:
        """For a preview's `before` or `after`, returns the exact run's if that has come so far. It starts no work."""
        if not (self.is_preview and self.program):
            return None
        binding = self.session.results.peek(self.exact._binding_key)
        if not (binding and binding.is_traced):
            return None
        exact = binding.stage
        if stage is not self.before:
            for text in self.settings.passes:
                if not (run := self.session.results.peek(_PASS_RUN.of(exact, text))):
                    return None
                exact = run.stage
        return exact

    def best_counted(self, stage: Stage, *, tlb: bool = False) -> Stage:
        """Returns the exact run's stage in place of a preview's, if its counts are ready; otherwise `stage` itself."""
        exact = self.exact_stage(stage) if self._may_borrow else None
        return exact if exact and exact.has_counts(tlb=tlb) else stage

    # From the file to the first stage

    @cached_property
    def opened(self) -> Opened:
        file, text = self.settings.file, self.settings.text
        plugins = self.session.plugins

        def read() -> Opened:
            if reader := reader_for(file, plugins):
                return open_with(reader, file, text)
            with naming_broken_readers(file, plugins):
                return open_file(file, text)

        if self.settings.reading:
            return self.settings.reading.opened
        if file in self.session.in_memory:
            return self.session.in_memory[file]
        store = self.session.results
        is_source = kind_of(file, text) in LANGUAGES.values()
        if self.settings.has_several_files or (is_source and not reader_for(file, plugins)):
            return source_program(self.settings, self._file_version, self._compiled_for, store, self.session.checkpoint)
        return store.get(_OPENED.of(self._file_version), read)

    @property
    def reading(self) -> Reading:
        return Reading(self.opened, self._sources_version, self._named_target)

    @cached_property
    def target(self) -> Target:
        target = (self._named_target or find_target(default_target(self.opened))).with_caches(self.settings.caches)
        target = runnable_target(target, self.session.plugins)
        is_cuda = kind_of(self.settings.file, self.settings.text) in ("cuda", "hip")
        return replace(target, words=CUDA_WORDS) if is_cuda else target

    @cached_property
    def program(self) -> Program | None:
        """The input as IR; None for a recorded trace."""
        opened, args = self.opened, self.settings.args
        if isinstance(opened, TomlFile):
            from layoutviz.readers.spec.reader import read_spec  # only a spec should wait for this

            triple, threads = self.target.triple, self.settings.threads or DEFAULT_THREADS
            key = _PROGRAM.of(self._file_version, repr(args), triple, threads)
            return self.session.results.get(key, lambda: read_spec(opened, args, triple, threads))
        return None if isinstance(opened, Recording) else opened

    @cached_property
    def functions(self) -> list[FunctionInfo]:
        if self.program is None:
            return []
        module = self.program.module
        return self.result(_FUNCTIONS.of(module), lambda: survey_functions(module))

    @cached_property
    def _trace_inputs(self) -> Hashable:
        """All that decides the accesses of the first stage."""
        data = tuple((name, file_version(source)) for name, source in self.settings.data.items())
        other_settings = replace(self.settings, passes=(), data={}, target="", caches=(), text=None)
        lanes = self.target.gpu and self.target.gpu.lanes
        return self._file_version, repr(other_settings), data, self.program and self.program.module, lanes

    @property
    def _binding_key(self) -> Key[Binding]:
        return _BINDING.of(self._trace_inputs, self.target)

    @cached_property
    def binding(self) -> Binding | None:
        """The chosen function with its arguments and data; None for a recorded trace."""
        settings, program = self.settings, self.program
        if program is None:
            if settings.function or settings.args or settings.place or settings.data:
                raise UsageError("a recorded trace has no function, arguments or objects to set", settings.file)
            return None
        function = choose_function(self.functions, program.chosen_symbol or settings.function, settings.file)
        bind = partial(Binding, program, function, settings, self.target, self.session.checkpoint)
        on_first_target = self.result(_BINDING.of(self._trace_inputs), bind)  # other targets share its trace
        return self.result(self._binding_key, lambda: on_first_target.on(self.target))

    @property
    def parameters(self) -> list[KernelParameter]:
        return self.binding.parameters(self.before) if self.binding else []

    @cached_property
    def before(self) -> Stage:
        checkpoint = self.session.checkpoint
        begin(checkpoint, "tracing")
        if self.binding:
            return self.binding.stage
        recording = self.opened
        assert isinstance(recording, Recording)
        trace = self.result(_RECORDING.of(self._file_version), lambda: RecordedTrace(recording, checkpoint))
        key = _RECORDED_STAGE.of(self._trace_inputs, self.target)
        return self.result(key, lambda: Stage(None, self.target, checkpoint, recorded=trace))

    @property
    def threads(self) -> int:
        """How many threads ran before the passes, or 0 if the input is not code that starts any."""
        return self.before.trace.threads if self.binding and self.binding.uses_threads else 0

    # The passes

    def run(
        self, text: str, stage: Stage, *, apply: bool = True, on_priced: Callable[[str, int], None] | None = None
    ) -> PassRun:
        """Does `run_pass`, unless its result is known."""
        begin(self.session.checkpoint, f"running {parse_pass_text(text)[0]}")
        if apply:
            run = partial(run_pass, text, stage, self.session.plugins, on_priced=on_priced)
            return self.result(_PASS_RUN.of(stage, text), run)
        forms = self.result(_PASS_FORMS.of(stage), dict)  # one place in the store, however many plugins there are
        if text not in forms:
            forms[text] = run_pass(text, stage, self.session.plugins, apply=False)
        return forms[text]

    def run_in_turn(self, texts: Sequence[str], stage: Stage) -> list[PassRun]:
        runs = []
        for text in texts:
            runs.append(self.run(text, stage))
            stage = runs[-1].stage
        return runs

    @cached_property
    def runs(self) -> list[PassRun]:
        if not self.settings.passes:
            return []  # without asking for `before`, which traces
        return self.run_in_turn(self.settings.passes, self.before)

    @property
    def after(self) -> Stage:
        return self.runs[-1].stage if self.runs else self.before

    @property
    def remarks(self) -> list[Remark]:
        return [remark for run in self.runs for remark in run.remarks]

    def check_right_for_callers(self) -> None:
        """Raises if the code after the passes would break code outside the module, unless that was asked for."""
        from layoutviz.study.exposure import why_wrong_for_callers  # a plain report should not wait for this

        for run in self.runs:
            if reason := why_wrong_for_callers(run):
                raise InputError(
                    f"{reason}, so the new code would be wrong for the code that uses it now. To print it anyway, "
                    "and change that code yourself, give the pass scope=what-if; scope=legal leaves such objects alone",
                    self.settings.file,
                )

    def check_code_is_kept(self) -> None:
        """Raises if the module has only stand-ins for some of the user's instructions."""
        if self.program and self.program.replaced_ptx:
            raise InputError(
                f"{self.program.replaced_ptx[0]} is read as plain loads and stores, which make the same requests but "
                "are other code, so the module cannot be printed. `advise --patch` changes the source instead",
                self.settings.file,
            )

    def of_whole_files(self) -> Evaluation:
        """Returns the evaluation whose code can take the place of the user's files, as a part of them could not."""
        if self.program and self.program.module.is_cut_down:
            return self.session.evaluate(replace(self.settings, whole_files=True))
        return self

    def emit(self) -> str:
        if self.binding is None:
            raise InputError("a recorded trace has no code to print", self.settings.file)
        self.check_code_is_kept()
        self.check_right_for_callers()
        return self.after.text if self.settings.passes else self.binding.untraced.text

    # The report

    @property
    def is_sampled(self) -> bool:
        """Whether the budget may have changed a figure."""
        if self.settings.budget is None:
            return False
        stages = self.before, *(run.stage for run in self.runs)
        return any(stage.coverage is not Coverage.WHOLE for stage in stages)

    @property
    def assumptions(self) -> list[str]:
        return [*sampling_assumptions(self.before, self.after), *self.assumed_inputs]

    @property
    def assumed_inputs(self) -> list[str]:
        if self.binding is None:
            return []
        assumptions = [*self.binding.assumptions, *self.before.trace.assumptions, *self.after.trace.assumptions]
        return list(dict.fromkeys(assumptions))

    def figures(self, stage: Stage, *, classify: bool = True, with_tlb: bool = True) -> StageReport:
        """Returns one side of the report. `stage` is `before` or `after`."""

        def work_out() -> StageReport:
            report = stage_report(stage, classify=classify, with_tlb=with_tlb and classify)
            return with_plugin_findings(stage, report, self.session.plugins)

        key = _FIGURES.of(stage, classify, with_tlb)
        return self.best_result(key, work_out) if stage.is_estimated else self.result(key, work_out)

    @property
    def has_figures(self) -> bool:
        """Whether the passes have run, and the full figures after them are known. It starts none of that work."""
        stage = self.before
        for text in self.settings.passes:
            if not (run := self.session.results.peek(_PASS_RUN.of(stage, text))):
                return False
            stage = run.stage
        return any(_FIGURES.of(known, True, True) in self.session.results for known in (stage, self.exact_stage(stage)))

    def report(self, *, classify: bool = True, with_tlb: bool = True) -> Report:
        if self.is_preview:
            exact_stages = self.exact_stage(self.before), self.exact_stage(self.after)
            if all(_FIGURES.of(stage, classify, with_tlb) in self.session.results for stage in exact_stages):
                return self.exact.report(classify=classify, with_tlb=with_tlb)
        in_turn(self.session.checkpoint, work_ahead(self.before, self.after, classify=classify, with_tlb=with_tlb))
        before = self.figures(self.before, classify=classify, with_tlb=with_tlb)
        after = self.figures(self.after, classify=classify, with_tlb=with_tlb)
        estimated = [stage for stage, figures in ((self.before, before), (self.after, after)) if figures.is_estimated]
        assumptions = sampling_assumptions(*estimated)
        if caveat := before.placement_caveat or after.placement_caveat:
            assumptions.append(caveat)
        failures = [*self.session.plugins.failures("finder"), *before.failures, *after.failures]
        return Report(
            function=self.binding.chosen.name if self.binding else None,
            target=self.target.name,
            arguments={parameter.name: parameter.value for parameter in self.parameters},
            assumptions=left_out_first(assumptions + self.assumed_inputs),
            notes=self._notes(),
            before=before,
            after=after,
            remarks=self.remarks,
            exhibits=[PassExhibit(run.name, exhibit) for run in self.runs for exhibit in run.exhibits],
            plugin_errors=list(dict.fromkeys(failures)),
            idle_loops=idle_loops(self.before),
            words=self.target.words,
        )

    def _notes(self) -> list[str]:
        """Says how the input was read, and where the model departs from the machine."""
        notes = []
        if self.program and self.binding:
            notes += [*self.program.notes, *self.binding.notes, *self.before.trace.notes]
        notes += notes_on_copies(self.settings.file)
        return notes + notes_on_model(self.target)

    def with_views(self, report: Report) -> Report:
        """Adds the views of plugins to a report. They cost time, so only those who show them ask."""
        plugins = self.session.plugins
        exhibits = list(report.exhibits)
        failures = [*report.plugin_errors, *plugins.failures("view")]
        sides: list[tuple[str | None, Stage, StageReport]] = [(None, self.before, report.before)]
        if self.after is not self.before:
            sides = [("before", self.before, report.before), ("after", self.after, report.after)]
        for side, stage, figures in sides:
            key = _PLUGIN_VIEWS.of(stage, figures.findings is None)
            for name, shown in self.result(key, partial(plugin_views, stage, figures, plugins)).items():
                if isinstance(shown, Failure):
                    failures.append(shown)
                else:
                    exhibits.append(PassExhibit(name, shown, side))
        return replace(report, exhibits=exhibits, plugin_errors=list(dict.fromkeys(failures)))

    def level(self, name: str | None, more_conflicts: Mapping[str, int] | None = None) -> CacheLevel:
        """Returns the level of that name, or by default the one with the most conflict misses.

        `more_conflicts` are those of a run that this one is compared with, by level.
        """
        if name is None:
            exact = self.exact_stage(self.before)
            stage = exact if exact and exact.has_counts() else self.before
            begin(self.session.checkpoint, "before: simulating the caches", 1)
            conflicts = [
                (counts.conflict or 0) + (more_conflicts or {}).get(counts.name, 0) for counts in stage.counts()
            ]
            return self.target.caches[conflicts.index(max(conflicts))]
        by_name = {level.name: level for level in self.target.levels_and_tlb}
        if name.upper() not in by_name:
            raise UsageError(unknown("level", name, by_name))
        return by_name[name.upper()]


@dataclass(frozen=True)
class EvaluationJob(Generic[Result]):
    """A job for a worker. It answers with what `work` returns, or with the message of what stopped it."""

    settings: Settings
    work: Callable[[Evaluation], Result]

    def run(self, session: Session) -> Result | str:
        try:
            return self.work(session.evaluate(self.settings))
        except LayoutvizError as error:
            return str(error)

    def failed(self, message: str) -> str:
        return message


def _version_of_sources(settings: Settings) -> Hashable:
    contents = file_version(path_of(settings.file)) if settings.text is None else settings.text
    # The program of several files keeps track of those itself.
    headers = () if settings.has_several_files else tuple(map(file_version, settings.included_files()))
    return settings.files, contents, headers, settings.drafts
