"""Every access that runs, with its class; and what the target lacks for them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from layoutviz.analysis.access_classes import OUTSIDE_THE_CLASSES, TRUNCATING, AccessClass
from layoutviz.engine.machine.cache.classify import MISS_CLASSES
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.gpu.warps import space_of_object
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.accesses.selection import NOTHING, Selection, selection_of, site_selections
from layoutviz.study.accesses.site_classes import site_classes, site_counts
from layoutviz.targets.model import Target
from layoutviz.units import counted, listed

_CONFLICT = MISS_CLASSES.index("conflict")


@dataclass(frozen=True)
class AccessReport:
    """Unrolled copies of one access share a row, as long as they share a class."""

    access: str
    kind: str  # load or store
    file: str | None
    line: int | None
    access_class: str
    space: str
    operation: str
    memory_type: str | None
    address_bits: int | None
    address_pattern: str | None
    volatile: bool
    atomic: bool
    by_register_width: bool
    executions: int
    misses: dict[str, int]  # by level
    conflict: dict[str, int]
    selection: Selection = field(default=NOTHING, repr=False, compare=False)


@dataclass(frozen=True)
class ClassTotal:
    access_class: str
    space: str
    operation: str
    memory_types: list[str]
    address_bits: list[int]
    by_register_width: bool  # for some of its accesses
    accesses: int  # rows
    executions: int

    @property
    def is_a_class(self) -> bool:
        return self.operation not in OUTSIDE_THE_CLASSES


@dataclass(frozen=True)
class TargetWarning:
    """Something that the target cannot do as written. The figures count it all the same."""

    kind: str
    message: str
    access: str | None = None
    file: str | None = None
    line: int | None = None
    selection: Selection = field(default=NOTHING, repr=False, compare=False)


Sites = dict[tuple[SiteLabel, AccessClass], list[int]]


def _sites(stage: Stage, labels: dict[int, SiteLabel]) -> Sites:
    sites: Sites = {}
    for site, found in site_classes(stage).items():
        sites.setdefault((labels.get(site, SiteLabel("", found.is_store)), found), []).append(site)
    return sites


def access_reports(stage: Stage, labels: dict[int, SiteLabel], levels: Sequence[LevelCounts]) -> list[AccessReport]:
    """In the order of the code."""
    executions, selections = site_counts(stage), site_selections(stage)
    misses: Counter[tuple[str, int]] = Counter()
    conflicts: Counter[tuple[str, int]] = Counter()
    for level in levels:
        for (site, _, miss_class), count in level.by_cause.items():
            misses[level.name, site] += count
            conflicts[level.name, site] += count * (miss_class == _CONFLICT)

    def by_level(counts: Counter[tuple[str, int]], sites: list[int]) -> dict[str, int]:
        return {level.name: stage.scaled(sum(counts[level.name, site] for site in sites)) for level in levels}

    return [
        AccessReport(
            label.text, "store" if found.is_store else "load", label.file, label.line, found.name, found.space,
            found.operation, found.memory_type, found.address_bits, found.address_pattern, found.volatile,
            found.atomic, found.by_register_width, stage.scaled(sum(executions[site] for site in sites)),
            by_level(misses, sites), by_level(conflicts, sites), NOTHING.union(*(selections[site] for site in sites)),
        )
        for (label, found), sites in _sites(stage, labels).items()
    ]  # fmt: skip


def class_totals(accesses: Sequence[AccessReport]) -> list[ClassTotal]:
    """The most executed first."""
    by_class: dict[str, list[AccessReport]] = {}
    for access in accesses:
        by_class.setdefault(access.access_class, []).append(access)
    totals = [
        ClassTotal(
            name,
            own[0].space,
            own[0].operation,
            sorted({each.memory_type for each in own if each.memory_type}),
            sorted({each.address_bits for each in own if each.address_bits}),
            any(each.by_register_width for each in own),
            len(own),
            sum(each.executions for each in own),
        )
        for name, own in by_class.items()
    ]
    return sorted(totals, key=lambda total: -total.executions)


def target_warnings(stage: Stage, labels: dict[int, SiteLabel]) -> list[TargetWarning]:
    """One for each cause, at the first access that has it."""
    by_cause: dict[tuple[str, str], dict[SiteLabel, list[int]]] = {}
    for (label, found), sites in _sites(stage, labels).items():
        for cause in _lacking(stage.target, found):
            by_cause.setdefault(cause, {}).setdefault(label, []).extend(sites)
    warnings = []
    for (kind, text), by_label in by_cause.items():
        first, *others = by_label
        picked = selection_of(stage, (site for sites in by_label.values() for site in sites))
        named = ", ".join(map(str, [first, *others[:2]]))
        rest = f" and {counted(len(others) - 2, 'other access')}" * (len(others) > 2)
        warnings.append(TargetWarning(kind, f"{named}{rest}: {text}", first.text, first.file, first.line, picked))
    return [*warnings, *_local_memory(stage)]


def _lacking(target: Target, found: AccessClass) -> Iterator[tuple[str, str]]:
    space = "constant" if found.space == "constant pool" else found.space
    if found.is_store and space == "constant":
        where = "constant memory" if found.space == space else "the constant pool"
        yield "read-only", f"a store to {where}, which is read-only"
    if (gpu := target.gpu) is None:
        return
    if space != "unknown" and space not in gpu.spaces:
        yield "missing-space", f"{target.name} has no {space} address space"
    types = dict(gpu.truncating_stores).get(space)
    if found.operation == TRUNCATING and types is not None and found.memory_type not in types:
        yield "truncating-store", f"{target.name} has no truncating store of {found.memory_type} to {space} memory"
    if (found.address_bits or 0) > gpu.address_bits:
        yield "address-width", f"{found.address_bits}-bit addressing, but {target.name} has {gpu.address_bits}-bit only"


def _local_memory(stage: Stage) -> Iterator[TargetWarning]:
    if not (stage.kernel and stage.target.gpu and (room := stage.target.gpu.banks.size)):
        return
    own = [each for each in stage.trace.objects if each.touched and space_of_object(stage.trace, each) == "local"]
    used = sum(each.bytes + stage.kernel.setup(each.name).gap for each in own)
    if used > room:
        yield TargetWarning(
            "local-memory",
            f"a work-group needs {used:,} bytes of local memory for {listed([each.name for each in own])}, "
            f"but {stage.target.name} gives it {room:,}",
        )
