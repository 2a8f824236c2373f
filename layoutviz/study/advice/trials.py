"""The record of passes that were tried, and their ranking. A trial holds no code, so another process can send it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from layoutviz.pipeline.context import Change, Remark
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.pipeline.run import PassRun
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.study.advice.suggestions import Suggestion
from layoutviz.study.inputs.launches import sampled_groups_assumptions
from layoutviz.study.patches.patch import Patch
from layoutviz.study.reports.gpu_report import GPU_FIGURES, gpu_report
from layoutviz.study.reports.sampling import sampling_assumptions
from layoutviz.targets.words import GpuWords

LEAST_GAIN = 0.005  # on a GPU, whose requests are counted
_LEAST_GAIN_IN_TIME = 0.13  # a speed-up of 1.15; the model of time may be off by as much
_LEAST_GAIN_AT_MEMORY = 0.33  # a speed-up of 1.5, for another order of the same lines from memory
_MOSTLY_WAITING = 0.7  # the core's share of the time
_LEAST_ESTIMATED_GAIN = 0.02  # two samples of equally good code differ by up to about this
_MODELS_WORST_ERROR = 2  # as a factor, between two cures of the same code
_MOST_REMARKS = 3
_SHORTENED_LOOPS = "of each long loop only the first iterations and the last are traced, and the counts scaled up"
_BY_PATCH = "The pass cannot do all of that by itself, so these figures come from the patched source."
_OTHER_FIGURES = "The guessed addresses would overstate its gain, so these figures are for other likely ones."


@dataclass(frozen=True)
class Figures:
    """What advice compares of a stage."""

    cost: float  # cycles, by the model of time
    core_share: float  # of those: what would be left if every access hit L1
    misses: dict[str, int]  # by level
    gpu: dict[str, int]
    bytes: int
    accesses: int
    coverage: Coverage
    assumptions: tuple[str, ...]  # how it was sampled
    words: GpuWords
    overflows_caches: bool = False

    @staticmethod
    def of(stage: Stage) -> Figures:
        """Simulates the stage, unless that has been done."""
        assert stage.kernel
        time, levels = stage.time, stage.counts(classify=False)
        report = gpu_report(stage, None) if stage.target.gpu else None
        scale = stage.kernel.launch.scale if stage.kernel.launch else 1
        assumptions = sampling_assumptions(stage) + sampled_groups_assumptions(stage.kernel.launch)
        if stage.trace.site_weights:
            assumptions.append(_SHORTENED_LOOPS)
        return Figures(
            cost=time.cycles * scale,
            core_share=time.core / max(time.cycles, 1),
            misses={level.name: stage.scaled(level.misses) for level in levels},
            gpu={name: getattr(report, name) for name in GPU_FIGURES} if report else {},
            bytes=sum(placed.bytes + stage.kernel.setup(placed.name).gap for placed in stage.trace.objects),
            accesses=stage.trace.length,
            coverage=stage.coverage,
            assumptions=tuple(assumptions),
            words=stage.target.words,
            overflows_caches=sum(placed.bytes for placed in stage.trace.objects if placed.touched)
            > stage.target.caches[-1].size,
        )

    def comparable_to(self, other: Figures) -> Figures:
        """Returns these figures for as many accesses as `other` has, if either run was cut short."""
        if Coverage.CUT_SHORT not in (self.coverage, other.coverage):
            return self
        factor = other.accesses / max(self.accesses, 1)
        return replace(
            self,
            cost=self.cost * factor,
            misses={level: round(count * factor) for level, count in self.misses.items()},
        )


@dataclass(frozen=True)
class Trial:
    """Some passes that have run, with the figures before and after them. The trial of no passes starts the others."""

    before: Figures
    after: Figures
    texts: tuple[str, ...] = ()  # as they were suggested
    passes: tuple[str, ...] = ()  # with what each pass chose written out
    remarks: tuple[Remark, ...] = ()
    changes: tuple[Change, ...] = ()
    is_placed_otherwise: bool = False  # the figures are not for the guessed addresses
    rivals: tuple[str, ...] = ()  # what the last pass's search priced, the fastest first
    is_inlined: bool = False  # a pass inlined calls. A patch does not, so `before` has them inlined too
    patch: Patch | None = None  # if the figures are those of the patched source, since the IR lacks a change

    def followed_by(self, run: PassRun) -> Trial:
        return replace(
            self.with_figures(self.before, Figures.of(run.stage)),
            texts=(*self.texts, run.text),
            passes=(*self.passes, run.settled_text),
            remarks=self.remarks + run.remarks,
            changes=self.changes + run.changes,
            rivals=run.priced,
            patch=None,
        )

    def with_figures(self, before: Figures, after: Figures) -> Trial:
        return replace(self, before=before, after=after.comparable_to(before))

    @property
    def needs_source(self) -> bool:
        """Whether a pass has left one of its changes to the source."""
        return any(change.is_for_source_only for change in self.changes)

    @property
    def tried(self) -> str:
        return ", then ".join(self.texts)

    @property
    def changes_in_words(self) -> tuple[str, ...]:
        return tuple(change.words or change.c for change in self.changes)

    @property
    def pass_names(self) -> list[str]:
        return [parse_pass_text(text)[0] for text in self.texts]

    @property
    def gain(self) -> float:
        return 1 - self.after.cost / self.before.cost if self.before.cost else 0

    @property
    def helps(self) -> bool:
        if not self.before.gpu:
            return self.gain >= (_LEAST_GAIN_AT_MEMORY if self._only_reorders_memory else _LEAST_GAIN_IN_TIME)
        return self.gain >= (_LEAST_ESTIMATED_GAIN if self.is_estimate else LEAST_GAIN)

    @property
    def _only_reorders_memory(self) -> bool:
        """Whether the code still waits for memory, and for as many lines. How their order pays is hard to foresee."""
        before, after = (list(figures.misses.values()) for figures in (self.before, self.after))
        is_waiting = self.after.overflows_caches and self.after.core_share < _MOSTLY_WAITING
        return is_waiting and before != after and after[-1] > before[-1] * (1 - _LEAST_GAIN_IN_TIME)

    @property
    def least_lead(self) -> float:
        """How much more of the time another trial must save to count as better."""
        return LEAST_GAIN if self.before.gpu else _LEAST_GAIN_IN_TIME * (1 - self.gain)

    @property
    def is_estimate(self) -> bool:
        return {self.before.coverage, self.after.coverage} != {Coverage.WHOLE}

    def suggestion(self) -> Suggestion:
        before, after, summary = self.before, self.after, _summary(self.remarks)
        if self.patch:
            summary = f"{' '.join(dict.fromkeys(change.words for change in self.changes))} {_BY_PATCH}".strip()
        return Suggestion(
            passes=list(self.passes),
            tried=self.tried,
            summary=f"{summary} {_OTHER_FIGURES}" if self.is_placed_otherwise else summary,
            gain=self.gain,
            extra_bytes=after.bytes - before.bytes,
            misses={level: [count, after.misses[level]] for level, count in before.misses.items()},
            changes=list(self.changes),
            gpu={name: [count, after.gpu[name]] for name, count in before.gpu.items()},
            is_estimate=self.is_estimate,
            words=before.words,
        )


def ranked(trials: Sequence[Trial]) -> list[Trial]:
    """Puts the best first. Of nearly equal gains, the pass that was asked first leads, and then the smaller memory."""
    order_asked = [trial.pass_names for trial in trials]
    waiting = sorted(trials, key=lambda trial: (order_asked.index(trial.pass_names), trial.after.bytes))
    best_first = []
    while waiting:
        best_gain = max(trial.gain for trial in waiting)
        best_first.append(next(trial for trial in waiting if trial.gain + trial.least_lead >= best_gain))
        waiting.remove(best_first[-1])
    return best_first


def worth_measuring(trials: Sequence[Trial], advised: Sequence[Trial]) -> list[Trial]:
    """Returns the trials that may beat the advised ones on the clock. Each choice of passes gets its turn."""
    best_gain = max((trial.gain for trial in advised), default=0)
    known = {trial.changes_in_words for trial in advised} | {()}
    by_passes: dict[tuple[str, ...], list[Trial]] = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: (len(trial.passes), -trial.gain)):
        if trial.changes_in_words not in known and 1 - trial.gain <= (1 - best_gain) * _MODELS_WORST_ERROR:
            known.add(trial.changes_in_words)
            by_passes[tuple(trial.pass_names)].append(trial)
    return [trial for turn in zip_longest(*by_passes.values()) for trial in turn if trial]


def left_to_compiler(run: PassRun) -> Suggestion:
    """Says what a pass did that the user's compiler would do anyway."""
    summary = _summary(run.remarks)
    if any(remark.kind == "applied" for remark in run.remarks):
        summary = f"Your compiler does this by itself, so it is not advised. {summary}"
    return Suggestion.declined(run.text, summary)


def _summary(remarks: Sequence[Remark]) -> str:
    """Says what the passes did, or why they did nothing."""
    shown = [remark for remark in remarks if remark.kind == "applied"] or remarks
    summary = " ".join(remark.message for remark in shown[:_MOST_REMARKS])
    return f"{summary} And {len(shown) - _MOST_REMARKS} more." if len(shown) > _MOST_REMARKS else summary
