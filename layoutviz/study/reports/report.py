"""A study's figures as plain objects, and as JSON."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from math import ceil
from typing import Any, TypeVar

import numpy as np

from layoutviz.engine.machine.events import MISS_CLASSES
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.trace.trace import as_shown
from layoutviz.pipeline.context import Remark
from layoutviz.pipeline.exhibits import Exhibit, Heatmap
from layoutviz.pipeline.sharing import threads_in
from layoutviz.pipeline.sketch import SketchedStage
from layoutviz.pipeline.stage import Stage
from layoutviz.plugin.discovery import Failure
from layoutviz.study.accesses.labels import SiteLabel, site_labels
from layoutviz.study.causes.finding import Finding
from layoutviz.study.causes.guessed_placement import confirm
from layoutviz.study.causes.idle_loops import IdleLoops, idle_loops
from layoutviz.study.causes.ranking import find_causes
from layoutviz.study.causes.recorded_sharing import handovers_by_region
from layoutviz.study.reports.access_report import (
    AccessReport,
    ClassTotal,
    TargetWarning,
    access_reports,
    class_totals,
    target_warnings,
)
from layoutviz.study.reports.addressing import AddressingReport, addressing_report
from layoutviz.study.reports.gpu_report import GpuReport, gpu_report
from layoutviz.study.reports.sampling import left_out_warning
from layoutviz.study.reports.site_figures import SiteFigures, site_figures
from layoutviz.targets.model import CacheLevel
from layoutviz.targets.words import OPENCL_WORDS, GpuWords
from layoutviz.units import in_brackets

SCHEMA = 1
# The figures of a cache level: those that every report has, and with them those that need the miss classes.
COUNTED_FIGURES = ("accesses", "misses")
LEVEL_FIGURES = (*COUNTED_FIGURES, *MISS_CLASSES, "writebacks")
_NOT_IN_JSON = (
    "selection",
    "misses_explained",
    "sites",
    "failures",
    "placement_caveat",
    "file_label",
    "is_fortran",
    "is_predicted",
)
_NO_OBJECT = "(none)"
PREDICTED = "the addresses were moved to the new layout; the rewritten code is yet to be traced"
PREDICTED_MARK = "±?"  # as short as the error that follows it a moment later


@dataclass(frozen=True)
class ObjectReport:
    """Where one object lies. For `count` like objects it has the lowest address, all bytes, and the largest's shape."""

    name: str
    address: int
    bytes: int
    shape: list[int]
    count: int | None = None
    is_fortran: bool = False

    @property
    def written_shape(self) -> str:
        """The shape as the source would declare it, after the number of like objects: `2,048 × [16]`."""
        shape = in_brackets(self.shape, self.is_fortran)
        return f"{self.count:,} × {shape}" if self.count else shape


@dataclass(frozen=True)
class Blame:
    """The misses of one access in one object."""

    access: str
    kind: str  # load or store
    file: str | None
    line: int | None
    object: str
    misses: int
    compulsory: int
    capacity: int
    conflict: int
    victims: dict[str, int]  # the lines that these misses evicted, by object
    file_label: str = ""
    coherence: int = 0


@dataclass(frozen=True)
class LevelReport:
    """The counts of one level. The fields after `misses` are None in a report that only counts misses."""

    name: str
    accesses: int
    misses: int
    compulsory: int | None = None
    capacity: int | None = None
    conflict: int | None = None
    writebacks: int | None = None
    by_access: list[Blame] | None = None  # most misses first
    misses_error: int | None = None  # of an estimate from sampled windows, either way
    no_error_reason: str | None = None  # why such an estimate has no `misses_error`
    coherence: int | None = None

    @staticmethod
    def of(counts: LevelCounts) -> LevelReport:
        """Returns the totals of the engine's counts, without saying which access is to blame."""
        by_class = counts.compulsory, counts.capacity, counts.conflict
        return LevelReport(
            counts.name, counts.accesses, counts.misses, *by_class, counts.writebacks, coherence=counts.coherence
        )

    @property
    def is_estimated(self) -> bool:
        """Whether its counts come from samples of a long run."""
        return self.misses_error is not None or self.no_error_reason is not None


@dataclass(frozen=True)
class SharingReport:
    """The first level's coherence misses in one object."""

    object: str
    false_sharing: int
    true_sharing: int
    threads: list[int]  # those that miss, and those that take the lines


Counts = TypeVar("Counts", Blame, LevelReport)


@dataclass(frozen=True)
class StageReport:
    """The figures of one side: before the passes, or after them. A report of misses alone leaves most of them None."""

    loads: int
    stores: int
    objects: list[ObjectReport]
    levels: list[LevelReport]
    tlb: LevelReport | None
    cost: int | None
    findings: list[Finding] | None  # the costliest first
    cycles: int | None = None  # by the model of time, for code on a CPU
    addressing: AddressingReport | None = None
    gpu: GpuReport | None = None
    accesses: list[AccessReport] | None = None
    classes: list[ClassTotal] | None = None
    warnings: list[TargetWarning] | None = None
    sites: list[SiteFigures] = field(default_factory=list, repr=False, compare=False)
    failures: tuple[Failure, ...] = field(default=(), repr=False)  # of plugins' finders
    placement_caveat: str | None = field(default=None, repr=False)  # for the report's assumptions
    is_predicted: bool = field(default=False, repr=False)  # only in the window's sketches
    threads: int = 1
    sharing: list[SharingReport] | None = None  # for a run with several threads; the most misses first

    @property
    def levels_and_tlb(self) -> list[LevelReport]:
        """The counts of the caches, and then of the TLB if it was simulated."""
        return [*self.levels, *filter(None, [self.tlb])]

    @property
    def is_estimated(self) -> bool:
        """Whether its counts come from samples of a long run."""
        return self.levels[0].is_estimated

    def level(self, name: str) -> LevelReport:
        """Returns the counts of the level with that name, such as `L1` or `TLB`."""
        return next(level for level in self.levels_and_tlb if level.name == name)

    def to_json(self) -> dict[str, Any]:
        """Returns this side as it stands in the JSON of a report."""

        def without_empty_fields(items: list[tuple[str, Any]]) -> dict[str, Any]:
            return {key: value for key, value in items if value is not None and key not in _NOT_IN_JSON}

        data = asdict(replace(self, sites=[]), dict_factory=without_empty_fields)
        return data | ({"addressing": asdict(self.addressing)} if self.addressing else {})


@dataclass(frozen=True)
class PassExhibit:
    """A table or picture from a pass, or from a plugin's view."""

    pass_name: str
    exhibit: Exhibit
    side: str | None = None  # of a view's, where the passes changed something: before or after

    def to_json(self) -> dict[str, Any]:
        data = {"pass": self.pass_name, "kind": type(self.exhibit).__name__.lower(), **asdict(self.exhibit)}
        if isinstance(self.exhibit, Heatmap):
            cells = np.asarray(self.exhibit.values, float)
            data["values"] = np.where(np.isnan(cells), np.array(None), cells).tolist()
        return data | ({"side": self.side} if self.side else {})


@dataclass(frozen=True)
class Report:
    """All that `layoutviz report` says."""

    function: str | None
    target: str
    arguments: dict[str, int | float]
    assumptions: list[str]  # what the figures rest on that the user did not give
    notes: list[str]  # where the model departs from the machine
    before: StageReport
    after: StageReport
    remarks: list[Remark]
    exhibits: list[PassExhibit] = field(default_factory=list)
    plugin_errors: list[Failure] = field(default_factory=list)  # of plugins that were left out
    idle_loops: IdleLoops | None = None  # if the loops never ran; whoever shows the report says this first
    words: GpuWords = OPENCL_WORDS

    @property
    def exact(self) -> bool:
        """Whether no figure rests on a guess or on a sample."""
        return not self.assumptions

    @property
    def left_out(self) -> str:
        """A sentence on the memory instructions that are not counted, if any. It is said before all else."""
        return left_out_warning(self.assumptions)

    @property
    def has_threads(self) -> bool:
        """Whether several threads ran, before or after the passes."""
        return self.before.threads > 1 or self.after.threads > 1

    @property
    def level_figures(self) -> list[str]:
        """The figures of a level that are worth a column. One thread has no coherence misses."""
        return [figure for figure in LEVEL_FIGURES if figure != "coherence" or self.has_threads]

    @property
    def warnings(self) -> list[str]:
        """The warnings of both stages. One that only one stage has says which."""
        before, after = ([warning.message for warning in side.warnings or ()] for side in (self.before, self.after))
        return [
            *(text if text in after else f"before the passes, {text}" for text in before),
            *(f"after the passes, {text}" for text in after if text not in before),
        ]

    def to_json(self) -> dict[str, Any]:
        """Returns what `layoutviz report --json` prints, as dictionaries and lists."""
        stages = {"before": self.before.to_json(), "after": self.after.to_json()}
        remarks = [
            {
                "pass": remark.pass_name,
                "kind": remark.kind,
                "message": remark.message,
                "file": remark.file,
                "line": remark.line,
            }
            for remark in self.remarks
        ]
        return {
            "schema": SCHEMA,
            "idle_loops": asdict(self.idle_loops) if self.idle_loops else None,
            "function": self.function,
            "target": self.target,
            "arguments": self.arguments,
            "exact": self.exact,
            "assumptions": self.assumptions,
            "notes": self.notes,
            "findings": stages["before"].get("findings", []),
            **stages,
            "remarks": remarks,
            "exhibits": [exhibit.to_json() for exhibit in self.exhibits],
            "plugin_errors": [asdict(failure) for failure in self.plugin_errors],
        }


def stage_report(stage: Stage, *, classify: bool, with_tlb: bool) -> StageReport:
    """Works out the figures of one side. Without `classify` it only counts accesses and misses."""
    loads = stage.scaled(stage.accesses.length - stage.accesses.stores)
    stores = stage.scaled(stage.accesses.stores)
    if not classify:
        totals = [LevelReport(level.name, level.accesses, level.misses) for level in stage.counts(classify=False)]
        levels = _for_whole_run(stage, totals, tlb=False)
        gpu = gpu_report(stage, None)
        return StageReport(loads, stores, _objects(stage), levels, None, None, None, gpu=gpu, threads=stage.threads)
    labels = site_labels(stage)
    object_names = [*(placed.shown_name for placed in stage.accesses.objects), _NO_OBJECT]
    caches, tlb = stage.counts(), stage.counts(tlb=True) if with_tlb else []
    levels = _for_whole_run(stage, [level_report(counts, labels, object_names) for counts in caches], tlb=False)
    tlb_levels = _for_whole_run(stage, [level_report(counts, labels, object_names) for counts in tlb], tlb=True)
    findings, caveat = confirm(stage, [] if idle_loops(stage) else find_causes(stage, labels, with_tlb=with_tlb))
    accesses = access_reports(stage, labels, caches + tlb)
    return StageReport(
        loads=loads,
        stores=stores,
        objects=_objects(stage),
        levels=levels,
        tlb=tlb_levels[0] if tlb_levels else None,
        cost=stage.scaled(stage.cost.total),
        cycles=round(stage.time.cycles) if stage.kernel and not stage.target.gpu else None,
        findings=findings,
        addressing=addressing_report(stage),
        gpu=gpu_report(stage, labels),
        accesses=accesses,
        classes=class_totals(accesses),
        warnings=target_warnings(stage, labels),
        sites=site_figures(stage, labels, caches + tlb),
        placement_caveat=caveat,
        threads=stage.threads,
        sharing=_sharing(stage),
    )


def _sharing(stage: Stage) -> list[SharingReport] | None:
    if stage.threads == 1:
        return None
    if not stage.kernel:
        return _recorded_sharing(stage)
    return [
        SharingReport(name, sharing.false_misses, sharing.true_misses, threads_in(sharing.handovers))
        for name, sharing in stage.sharing.items()
    ]


def _recorded_sharing(stage: Stage) -> list[SharingReport]:
    reports = []
    for name, handovers in handovers_by_region(stage).items():
        true = sum(seen.misses for key, seen in handovers.items() if key.is_true)
        false = sum(seen.misses for key, seen in handovers.items() if not key.is_true)
        threads = {thread for key in handovers for thread in (key.thread, key.by_thread)}
        reports.append(SharingReport(name, false, true, sorted(threads)))
    return reports


def sketched_report(stage: SketchedStage, level: CacheLevel) -> StageReport:
    """Works out only the objects, and the totals of one level or of a GPU's requests."""
    levels = []
    if not stage.target.gpu:
        totals = [LevelReport.of(counts) for counts in stage.counts(tlb=level.is_tlb)]
        shown = _for_whole_run(stage, totals, tlb=level.is_tlb)[-1]
        levels = [replace(shown, misses_error=None, no_error_reason=PREDICTED) if stage.is_predicted else shown]
    loads, stores = stage.scaled(stage.accesses.length - stage.accesses.stores), stage.scaled(stage.accesses.stores)
    figures = StageReport(loads, stores, _objects(stage), levels, None, None, None, gpu=gpu_report(stage, None))
    return replace(figures, is_predicted=stage.is_predicted, threads=stage.threads)


def _for_whole_run(stage: Stage, levels: list[LevelReport], *, tlb: bool) -> list[LevelReport]:
    """Scales the counts of sampled work-groups up, and gives estimated counts their errors."""
    if not (levels and stage.is_estimated):
        return [_scaled(level, stage) for level in levels]
    return [
        replace(level, misses_error=estimate.error, no_error_reason=estimate.why_no_error)
        for level, estimate in zip(levels, stage.estimates(tlb=tlb), strict=True)
    ]


def _scaled(counts: Counts, stage: Stage) -> Counts:
    """Scales counts up to the whole launch, in such a way that the misses stay the sum of their classes."""
    figures: dict[str, Any] = {
        name: stage.scaled(count) for name in LEVEL_FIGURES if (count := getattr(counts, name, None)) is not None
    }
    if counts.conflict is not None:
        figures["misses"] = sum(figures[name] for name in MISS_CLASSES)
    if isinstance(counts, Blame):
        figures["victims"] = {name: stage.scaled(count) for name, count in counts.victims.items()}
    elif counts.by_access:
        figures["by_access"] = [_scaled(blame, stage) for blame in counts.by_access]
    return replace(counts, **figures)


def _objects(stage: Stage) -> list[ObjectReport]:
    variables = stage.kernel.module.globals if stage.kernel and stage.whole_program else {}
    declared = {name for name, variable in variables.items() if not variable.constant}  # a spec's arrays
    listed = (
        placed
        for placed in stage.accesses.objects
        if placed.touched or placed.extent.kind == "argument" or placed.name in declared
    )
    setups = stage.kernel.setups if stage.kernel else {}
    objects = []
    for name, like in as_shown(listed).items():
        largest = max(like, key=lambda placed: (placed.extent.blocks == 1, placed.bytes))
        count = sum(placed.extent.blocks for placed in like)
        layout = setups[largest.name].layout if largest.name in setups else None
        if layout is None and (array := stage.shapes_from.shown_arrays.get(largest.name)):
            layout = array.layout
        gaps = sum(setups[placed.name].gap for placed in like if placed.name in setups)
        objects.append(
            ObjectReport(
                name,
                address=min(placed.address for placed in like),
                bytes=sum(placed.bytes for placed in like) + gaps,
                shape=list(layout.shape) if layout else [largest.bytes],
                count=count if count > 1 else None,
                is_fortran=bool(layout and layout.is_fortran),
            )
        )
    return objects


def level_report(counts: LevelCounts, labels: dict[int, SiteLabel], names: list[str]) -> LevelReport:
    """Blames a level's misses on accesses and objects. Unrolled copies of one access share a row."""
    classes: dict[tuple[SiteLabel, str], list[int]] = {}
    victims: dict[tuple[SiteLabel, str], Counter[str]] = {}
    unlabelled = SiteLabel("", False)
    for (site, owner, class_), count in counts.by_cause.items():
        classes.setdefault((labels.get(site, unlabelled), names[owner]), [0] * len(MISS_CLASSES))[class_] += count
    for (site, owner, victim), count in counts.evictions.items():
        victims.setdefault((labels.get(site, unlabelled), names[owner]), Counter())[names[victim]] += count
    rows = []
    for (label, name), (compulsory, capacity, conflict, coherence) in classes.items():
        evicted = dict(victims.get((label, name), Counter()).most_common())
        figures = compulsory + capacity + conflict + coherence, compulsory, capacity, conflict
        where = label.text, label.kind, label.file, label.line, name
        rows.append(Blame(*where, *figures, evicted, label.file_label, coherence))
    return replace(LevelReport.of(counts), by_access=sorted(rows, key=lambda row: -row.misses))


def plus_or_minus(*levels: LevelReport) -> str:
    """Returns the largest relative error among estimates, such as `±3%`, or nothing if the counts are exact."""
    if any(level.no_error_reason == PREDICTED for level in levels):
        return PREDICTED_MARK
    if any(level.no_error_reason for level in levels):
        return "(error unknown)"
    shares = [level.misses_error / max(level.misses, 1) for level in levels if level.misses_error is not None]
    return f"±{ceil(round(100 * max(shares), 1)):,}%" if shares else ""


def change(before: int, after: int) -> str:
    """Words a change of a count, such as `73,728 → 16,384 (−78%)`."""
    if before == after:
        return f"{before:,}"
    ratio = abs(after / before - 1) if before else 0
    percent = f"{ratio:.1%}" if ratio < 0.0995 or (0.995 <= ratio < 1) else f"{ratio:,.0%}"
    return f"{before:,} → {after:,}" + (f" ({'−' if after < before else '+'}{percent})" if ratio >= 0.0005 else "")
