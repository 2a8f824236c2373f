"""Computes what follows from settings, and keeps whatever the next settings may leave unchanged."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property, partial

from layoutviz.engine.progress import begin, in_turn
from layoutviz.engine.trace.trace import Checkpoint, no_checkpoint
from layoutviz.errors import InputError, UsageError, unknown
from layoutviz.files import TomlFile
from layoutviz.pipeline.context import Remark
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.pipeline.run import PassRun, check_pass, run_pass
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Memory, version
from layoutviz.plugin.discovery import Failure, Registry
from layoutviz.readers.detect import Opened, open_file, path_of
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import Recording
from layoutviz.readers.spec.reader import read_spec
from layoutviz.study.causes.idle_loops import idle_loops
from layoutviz.study.inputs.binding import Binding, Parameter
from layoutviz.study.inputs.default_target import default_target, target_for_source
from layoutviz.study.inputs.functions import FunctionInfo, choose_function, survey_functions
from layoutviz.study.inputs.plugin_inputs import naming_broken_readers, open_with, reader_for
from layoutviz.study.inputs.recorded import RecordedTrace
from layoutviz.study.projects.enclosing import notes_on_copies
from layoutviz.study.reports.plugin_results import plugin_views, with_plugin_findings
from layoutviz.study.reports.report import PassExhibit, Report, StageReport, stage_report
from layoutviz.study.reports.sampling import sampling_assumptions, work_ahead
from layoutviz.study.settings import Settings
from layoutviz.study.views.sets.set_occupancy import SetOccupancy as SetOccupancy
from layoutviz.study.views.sets.set_occupancy import set_occupancy
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target
from layoutviz.targets.model import CacheLevel, Target, parse_caches
from layoutviz.transform.layouts.exposure import why_wrong_for_callers

_WARP_ORDER = (
    "Work-groups reach the caches one after another, as if on one compute unit, and a group's warps take turns at each "
    "access. Local and private memory bypass the caches."
)


class Session(Memory):
    def __init__(self, checkpoint: Checkpoint = no_checkpoint, exact: Session | None = None) -> None:
        """A session for estimates has its `exact` one: it shares that one's files, and shows what that has finished."""
        super().__init__()
        self.checkpoint, self.exact = checkpoint, exact or self
        self.in_memory: dict[str, Opened] = {}  # inputs that are no files
        self.plugins: Registry = exact.plugins if exact else Registry()

    @cached_property
    def quick(self) -> Session:
        """Its results push none of this one's out."""
        return Session(self.checkpoint, self)

    def evaluate(self, settings: Settings) -> Evaluation:
        return Evaluation(self, settings)


class Evaluation:
    """Each property does only the work that it needs."""

    def __init__(self, session: Session, settings: Settings) -> None:
        self.session, self.settings = session, settings
        for text in settings.passes:
            check_pass(text, session.plugins)
        source_target = target_for_source(settings.file, settings.text)
        named = source_target if settings.target == DEFAULT_TARGET else settings.target
        self._named_target = None if named is None else find_target(named)
        self._compiled_for = self._named_target if source_target else None
        contents = version(path_of(settings.file)) if settings.text is None else settings.text
        headers = tuple(version(header) for header in settings.headers())
        self._file_key = settings.file, contents, headers, settings.compiler_flags, self._compiled_for
        if settings.caches:
            parse_caches(settings.caches)  # so that bad ones fail before the file is read

    @cached_property
    def target(self) -> Target:
        return (self._named_target or find_target(default_target(self.opened))).with_caches(self.settings.caches)

    @cached_property
    def _code_key(self) -> Hashable:
        """All that decides the first stage's accesses."""
        data = tuple((name, version(source)) for name, source in self.settings.data.items())
        given, gpu = replace(self.settings, passes=(), data={}, target="", caches=(), text=None), self.target.gpu
        return self._file_key, repr(given), data, self.program and self.program.module, gpu and gpu.lanes

    @property
    def _input_key(self) -> Hashable:
        return self._code_key, self.target

    @cached_property
    def opened(self) -> Opened:
        file, flags, text = self.settings.file, self.settings.compiler_flags, self.settings.text

        def read() -> Opened:
            if reader := reader_for(file, self.session.plugins):
                return open_with(reader, file, text)
            with naming_broken_readers(file, self.session.plugins):
                return open_file(file, flags, self._compiled_for, text)

        return self.session.in_memory.get(file) or self.session.exact.kept(self._file_key, read)

    @cached_property
    def program(self) -> Program | None:
        opened, args = self.opened, self.settings.args
        if isinstance(opened, TomlFile):
            key = self._file_key, repr(args), self.target.triple
            return self.session.exact.kept(key, lambda: read_spec(opened, args, self.target.triple))
        return None if isinstance(opened, Recording) else opened

    @cached_property
    def functions(self) -> list[FunctionInfo]:
        program = self.program
        return (
            self.session.kept((program.module, "functions"), lambda: survey_functions(program.module))
            if program
            else []
        )

    @cached_property
    def binding(self) -> Binding | None:
        settings, program = self.settings, self.program
        if program is None:
            if settings.function or settings.args or settings.place or settings.data:
                raise UsageError("a recorded trace has no function, arguments or objects to set", settings.file)
            return None
        chosen = choose_function(self.functions, settings.function, settings.file)
        make = partial(Binding, program, chosen, settings, self.target, self.session.checkpoint)
        first = self.session.kept(self._code_key, make)
        return self.session.kept(self._input_key, lambda: first.on(self.target))

    @cached_property
    def before(self) -> Stage:
        begin(self.session.checkpoint, "tracing")
        if self.binding:
            return self.binding.stage
        recording, checkpoint = self.opened, self.session.checkpoint
        assert isinstance(recording, Recording)
        trace = self.session.kept((self._file_key, "trace"), lambda: RecordedTrace(recording, checkpoint))
        return self.session.kept(self._input_key, lambda: Stage(None, self.target, checkpoint, recorded=trace))

    def run(self, text: str, stage: Stage, *, apply: bool = True) -> PassRun:
        begin(self.session.checkpoint, f"running {parse_pass_text(text)[0]}")
        if apply:
            return self.session.kept((stage, text), lambda: run_pass(text, stage, self.session.plugins))
        forms = self.session.kept((stage, "forms", None), dict[str, PassRun])  # one place, however many plugins
        if text not in forms:
            forms[text] = run_pass(text, stage, self.session.plugins, apply=False)
        return forms[text]

    @cached_property
    def runs(self) -> list[PassRun]:
        runs: list[PassRun] = []
        for text in self.settings.passes:
            runs.append(self.run(text, runs[-1].stage if runs else self.before))
        return runs

    @property
    def after(self) -> Stage:
        return self.runs[-1].stage if self.runs else self.before

    @cached_property
    def _exact(self) -> Evaluation:
        return self.session.exact.evaluate(replace(self.settings, budget=None))

    @cached_property
    def exact_stages(self) -> tuple[Stage | None, Stage | None]:
        """Before and after, as far as the session's exact one has come. It starts no work."""
        exact = self.session.exact
        binding = exact.peek(self._exact._input_key) if self.program and exact is not self.session else None
        before = after = binding.stage if binding and binding.is_traced else None
        for text in self.settings.passes:
            after = (run := exact.peek((after, text))) and run.stage
        return before, after

    @property
    def is_sampled(self) -> bool:
        """Whether the budget may have changed a figure."""
        launch = self.before.kernel.launch if self.before.kernel and self.settings.budget else None
        return any(own.is_estimated for own in (self.before, *(run.stage for run in self.runs))) or bool(
            launch and launch.sampled
        )

    @property
    def remarks(self) -> list[Remark]:
        return [remark for run in self.runs for remark in run.remarks]

    @property
    def parameters(self) -> list[Parameter]:
        return self.binding.parameters(self.before) if self.binding else []

    def check_right_for_callers(self) -> None:
        """Raises if the code after the passes would break code outside the module, unless that was asked for."""
        for run in self.runs:
            if reason := why_wrong_for_callers(run):
                raise InputError(
                    f"{reason}, so the new code would be wrong for the code that uses it now. To print it anyway, "
                    "and change that code yourself, give the pass scope=what-if; scope=legal leaves such objects alone",
                    self.settings.file,
                )

    def emit(self) -> str:
        if self.binding is None:
            raise InputError("a recorded trace has no code to print", self.settings.file)
        self.check_right_for_callers()
        return self.after.text if self.settings.passes else self.binding.untraced.text

    @property
    def assumptions(self) -> list[str]:
        return [*sampling_assumptions(self.before, self.after), *self._assumed_inputs]

    @property
    def _assumed_inputs(self) -> list[str]:
        if self.binding is None:
            return []
        return list(
            dict.fromkeys([*self.binding.assumptions, *self.before.trace.assumptions, *self.after.trace.assumptions])
        )

    def figures(self, stage: Stage, *, classify: bool = True, with_tlb: bool = True) -> StageReport:
        key, exact = (stage, classify, with_tlb), self.exact_stages[stage is not self.before]
        known: StageReport | None = self.session.exact.peek((exact, *key[1:])) if stage.is_estimated else None
        make = partial(stage_report, stage, classify=classify, with_tlb=with_tlb and classify)
        return known or self.session.kept(key, lambda: with_plugin_findings(stage, make(), self.session.plugins))

    def report(self, *, classify: bool = True, with_tlb: bool = True) -> Report:
        if all(stage and self.session.exact.peek((stage, classify, with_tlb)) for stage in self.exact_stages):
            return self._exact.report(classify=classify, with_tlb=with_tlb)
        in_turn(self.session.checkpoint, work_ahead(self.before, self.after, classify=classify, with_tlb=with_tlb))
        before, after = (self.figures(own, classify=classify, with_tlb=with_tlb) for own in (self.before, self.after))
        sampled = [own for own, shown in ((self.before, before), (self.after, after)) if shown.is_estimated]
        notes = (
            [*self.program.notes, *self.binding.notes, *self.before.trace.notes]
            if self.program and self.binding
            else []
        )
        notes += notes_on_copies(self.settings.file)
        notes += [
            f"{level.name}: {'; '.join(found)}"
            for level in self.target.caches
            if (found := self.target.approximations(level))
        ]
        caveat = before.placement_caveat or after.placement_caveat
        return Report(
            self.binding.chosen.name if self.binding else None,
            self.target.name,
            {parameter.name: parameter.value for parameter in self.parameters},
            [*sampling_assumptions(*sampled), *filter(None, [caveat]), *self._assumed_inputs],
            [*notes, *self.target.notes, *[_WARP_ORDER] * bool(self.target.gpu)],
            before,
            after,
            self.remarks,
            [PassExhibit(parse_pass_text(run.text)[0], exhibit) for run in self.runs for exhibit in run.exhibits],
            list(dict.fromkeys([*self.session.plugins.failures("finder"), *before.failures, *after.failures])),
            idle_loops(self.before),
        )

    def with_views(self, report: Report) -> Report:
        """Plugins' views cost time, so only those who show them ask."""
        plugins, exhibits = self.session.plugins, list(report.exhibits)
        errors = [*report.plugin_errors, *plugins.failures("view")]
        sides = {"before": (self.before, report.before), "after": (self.after, report.after)}
        for side, (stage, figures) in list(sides.items())[: 1 + (self.before is not self.after)]:
            key = stage, plugin_views, figures.findings is None
            for name, shown in self.session.kept(key, partial(plugin_views, stage, figures, plugins)).items():
                if isinstance(shown, Failure):
                    errors.append(shown)
                else:
                    exhibits.append(PassExhibit(name, shown, None if self.before is self.after else side))
        return replace(report, exhibits=exhibits, plugin_errors=list(dict.fromkeys(errors)))

    def level(self, name: str | None) -> CacheLevel:
        """By default the one with the most conflict misses."""
        if name is None:
            exact = self.exact_stages[0]
            begin(self.session.checkpoint, "before: simulating the caches", 1)
            conflicts = [own.conflict or 0 for own in (exact if exact and exact.has_counts() else self.before).counts()]
            return self.target.caches[conflicts.index(max(conflicts))]
        by_name = {level.name: level for level in self.target.levels_and_tlb}
        if name.upper() not in by_name:
            raise UsageError(unknown("level", name, by_name))
        return by_name[name.upper()]

    def set_occupancy(
        self, level_name: str | None = None, window: int | None = None, first_window: int = 0
    ) -> SetOccupancy:
        return set_occupancy(self, level_name, window, first_window)
