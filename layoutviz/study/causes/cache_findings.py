"""Finds the causes that lie in the caches, the TLB and the store queue."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from layoutviz.engine.machine.events import CAPACITY, COHERENCE, COMPULSORY, CONFLICT
from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.numpy_helpers import distinct
from layoutviz.ir.types import StructType
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, selections_by_label
from layoutviz.study.accesses.selection import NOTHING
from layoutviz.study.causes import cures
from layoutviz.study.causes.finding import Finding, named_access
from layoutviz.targets.model import CacheLevel
from layoutviz.units import counted, format_size, listed

Key = TypeVar("Key", int, tuple[int, int])
_Misses = Counter[tuple[int, int]]  # by site, and by the number of the object that owns the line

_UNLABELLED = SiteLabel("", False)
_MOST_OBJECTS = 8
_NEARLY_AS_MANY = 0.87  # no simple ratio, since counts often stand in those
_MOSTLY_UNUSED = 0.4  # the share of a line that may be used
_FEW_FETCHES = 8
_WIDEST_NUMBER = 8  # bytes


def leader(counts: Counter[Key]) -> Key:
    """Returns the key with the highest count, or the first in the code of several with nearly as many.

    A few misses more or less then do not change whom a finding names.
    """
    least = _NEARLY_AS_MANY * max(counts.values())
    return min(key for key, count in counts.items() if count >= least)


def _misses(counts: LevelCounts, *classes: int) -> _Misses:
    misses: _Misses = Counter()
    for (site, owner, class_), count in counts.by_cause.items():
        if class_ in classes:
            misses[site, owner] += count
    return misses


def _by_object(misses: _Misses) -> Counter[int]:
    totals: Counter[int] = Counter()
    for (_, owner), count in misses.items():
        totals[owner] += count
    return totals


class CacheCauses:
    """Turns a stage's counts into findings. There is one method for each kind of finding."""

    def __init__(self, stage: Stage, labels: dict[int, SiteLabel]) -> None:
        objects = stage.accesses.objects
        self.names = [*(placed.shown_name for placed in objects), "other memory"]  # by object number, or -1
        self._like_counts = Counter[str]()
        for placed in objects:
            if placed.touched:
                self._like_counts[placed.extent.like] += placed.extent.blocks
        self._stage, self._labels = stage, labels
        self._target, self._hazards, self._time = stage.target, stage.hazards, stage.time
        self._levels = list(zip(stage.target.caches, stage.counts(), strict=True))
        self._selections = selections_by_label(stage, labels)
        self._site_objects = stage.trace.site_shown_objects if stage.kernel else {}
        self._strided: set[int] = set()  # objects whose misses a stride explains
        self._struct_uses: dict[str, cures.StructUse | None] = {}

    def all(self, with_tlb: bool) -> Iterator[Finding]:
        """Yields every finding, however small."""
        for level, counts in self._levels:
            yield from self._of_level(level, counts)
        if self._target.gpu:  # its first level sees lines, not accesses
            return
        yield from self._unused(self._stage.counts()[0])
        yield from self._aliasing()
        yield from self._straddling()
        if with_tlb and self._target.tlb:
            yield from self._tlb(self._target.tlb, self._stage.counts(tlb=True)[0])

    def with_counts(self, counts: LevelCounts) -> list[Finding]:
        """Returns the findings that one level, or the TLB, would have with other counts."""
        if self._target.tlb and counts.name == self._target.tlb.name:
            return list(self._tlb(self._target.tlb, counts))
        self._strided = set()
        is_first_level = counts.name == self._target.caches[0].name
        findings: list[Finding] = []
        for level, simulated in self._levels:
            if level.name == counts.name:
                findings += self._of_level(level, counts)
            elif is_first_level:  # `_unused` must know which objects a stride explains at any level
                self._strides(level, _misses(simulated, CONFLICT), _misses(simulated, CAPACITY))
        if is_first_level:
            findings += self._unused(counts)
        return findings

    def _of_level(self, level: CacheLevel, counts: LevelCounts) -> Iterator[Finding]:
        conflicts, capacity = _misses(counts, CONFLICT), _misses(counts, CAPACITY)
        yield from self._strides(level, conflicts, capacity)
        if conflicts:
            yield self._evictions(level, counts, conflicts)
        # What fills the level with a sparse struct is its unused bytes, which have a finding of their own.
        if dense := Counter({key: count for key, count in capacity.items() if not self._sparse_use(key[1])}):
            yield self._capacity(level, dense)

    def _cycles(self, level: CacheLevel, misses: _Misses, miss_class: int) -> float:
        depth = self._target.caches.index(level)
        return sum(count * self._time.of_miss(depth, site, miss_class) for (site, _), count in misses.items())

    def _sparse_use(self, owner: int) -> cures.StructUse | None:
        kernel, name = self._stage.kernel, self.names[owner]
        if kernel and not self._target.gpu and name not in self._struct_uses:
            seen = self._stage.shapes_from.shown_arrays.get(name)
            if not (seen and (seen.layout.element_bytes > _WIDEST_NUMBER or isinstance(seen.element, StructType))):
                return None  # which spares a long irregular run the closer look at its shapes
            arrays = self._stage.shapes_from.arrays
            is_as_described = self._stage.shapes_from is self._stage or not kernel.setup(name).layout
            array = arrays.get(name) if is_as_described else None
            self._struct_uses[name] = cures.sparse_struct_use(array, kernel.module.data_layout)
        return self._struct_uses.get(name)

    def _counted(self, count: int, noun: str) -> str:
        whole = self._stage.scaled(count)
        is_estimate = self._stage.is_estimated or whole != count
        return f"about {counted(whole, noun)}" if is_estimate else counted(whole, noun)

    def _named(self, site: int) -> str:
        label = self._labels.get(site, _UNLABELLED)
        return named_access(label, "the stream of stores" if label.is_store else "the stream of loads")

    def _with_count(self, owner: int) -> str:
        """Returns an object's name. That of like objects comes with their number: `rows[*] (2,048 objects)`."""
        name, count = self.names[owner], self._like_counts[self.names[owner]]
        return f"{name} ({count:,} objects)" if count > 1 else name

    def _finding(
        self,
        kind: str,
        message: str,
        level: CacheLevel | None,
        cost: float,
        site: int,
        owners: list[int],
        other_sites: Iterable[int] = (),
    ) -> Finding:
        """Returns a finding at the source line of `site`. Picking it selects that site and `other_sites`."""
        label = self._labels.get(site, _UNLABELLED)
        if message.startswith("the "):
            message = "T" + message[1:]
        objects = [self.names[owner] for owner in owners]
        labelled = self._labels.keys() & {site, *other_sites}
        selection = NOTHING.union(*(self._selections[self._labels[number]] for number in labelled))
        return Finding(
            kind, message, level.name if level else None, int(cost), objects, label.file, label.line, selection
        )

    def _strides(self, level: CacheLevel, conflicts: _Misses, capacity: _Misses) -> list[Finding]:
        """Finds strides that reach few sets. It takes the misses that they explain out of the two counters."""
        if not level.is_modular:  # which sets a walk reaches then depends on where it starts
            return []
        findings = []
        for site, owner in conflicts + capacity:
            walk = self._hazards.walk_of(site)
            if walk is None or abs(walk.stride) <= level.line:
                continue
            reached = len(distinct(set_of(np.arange(walk.length) * abs(walk.stride) // level.line, level)))
            crowds_few_sets = walk.length > reached * level.ways and 2 * reached <= level.sets
            # Misses in so few sets of L1 queue up, so the stride is to blame even for those that it does not cause.
            is_queued = level is self._target.caches[0] and not self._target.gpu and 8 * reached <= level.sets
            explains_all = walk.length <= level.lines or is_queued
            if crowds_few_sets and (explains_all or conflicts[site, owner]):
                explained = {CONFLICT: conflicts.pop((site, owner), 0)}
                if explains_all:
                    explained[CAPACITY] = capacity.pop((site, owner), 0)
                depth = self._target.caches.index(level)
                cycles = sum(count * self._time.of_miss(depth, site, kind) for kind, count in explained.items())
                self._strided.add(owner)
                sparse = self._sparse_use(owner)
                message = (
                    f"{self._named(site)} jumps {abs(walk.stride):,} bytes at each step, so it uses only {reached:,} "
                    f"of {level.name}'s {level.sets:,} sets at a time. {'They hold' if reached > 1 else 'That holds'} "
                    f"{counted(reached * level.ways, 'cache line')} and it needs {walk.length:,}, so lines are evicted "
                    f"before their next use. {cures.for_sparse_struct(sparse) if sparse else cures.FOR_STRIDES}"
                )
                finding = self._finding("stride", message, level, cycles, site, [owner])
                findings.append(replace(finding, misses_explained=sum(explained.values())))
        return findings

    def _evictions(self, level: CacheLevel, counts: LevelCounts, conflicts: _Misses) -> Finding:
        """Names the objects that have 2% of the conflict misses or more, and those that often evict them."""
        total = conflicts.total()
        suffering = {owner for owner, count in _by_object(conflicts).items() if count * 50 >= total} or {-1}
        culprits = {
            owner
            for (_, owner, victim), count in counts.evictions.items()
            if victim in suffering and count * 4 >= total
        }
        owners = sorted(suffering | culprits)
        who = listed([self._with_count(owner) for owner in owners])
        if len(owners) == 1 and who == self.names[owners[0]]:
            subject, cure = f"Parts of {who}", cures.FOR_EVICTIONS_WITHIN_AN_OBJECT
        else:
            subject, cure = f"The cache lines of {who}", cures.FOR_EVICTIONS_BETWEEN_OBJECTS
        message = (
            f"{subject} evict each other from {level.name} ({self._counted(total, 'conflict miss')}). Addresses "
            f"{format_size(level.sets * level.line)} apart share a set, which holds only "
            f"{counted(level.ways, 'line')}, and the code needs more than that at once. {cure}"
        )
        sites = {site for site, owner in conflicts if owner in suffering}
        sites |= {site for site, owner, victim in counts.evictions if owner in culprits and victim in suffering}
        worst_site, _ = leader(conflicts)
        if level.policy != "lru" or not level.is_modular:
            message = self._evictions_by_other_rules(level, who, total, cure)
        cycles = self._cycles(level, conflicts, CONFLICT)
        finding = self._finding("evictions", message, level, cycles, worst_site, owners, sites)
        return replace(finding, misses_explained=total)

    def _evictions_by_other_rules(self, level: CacheLevel, who: str, total: int, cure: str) -> str:
        """Words conflict misses that a distance between addresses may not explain."""
        opening = f"Cache lines of {who} are evicted from {level.name} early ({self._counted(total, 'conflict miss')})."
        by_policy = f"{level.policy} replacement drops lines that LRU would keep"
        if level.sets == 1:
            return f"{opening} They would fit, but {by_policy}."
        crowding = f"more of them share a set than the {level.ways:,} that it holds"
        if not level.is_modular:
            crowding = f"the set index {level.set_index} puts more of them in a set than the {level.ways:,} it holds"
        if level.policy == "lru":
            return f"{opening} They would fit, but {crowding}. {cure}"
        return f"{opening} Either {by_policy}, or {crowding}. {cure}"

    def _capacity(self, level: CacheLevel, capacity: _Misses) -> Finding:
        site, owner = leader(capacity)
        message = (
            f"{self._named(site)} comes back to its data too late: by then the code has touched more than "
            f"{level.name}'s {format_size(level.size)}, so the data must be fetched again "
            f"({self._counted(capacity.total(), 'capacity miss')} in all). "
            f"{cures.for_capacity(site, self._hazards, level.line)}"
        )
        return self._finding("capacity", message, level, self._cycles(level, capacity, CAPACITY), site, [owner])

    def _unused(self, counts: LevelCounts) -> Iterator[Finding]:
        """Finds objects whose lines are mostly unused. Bytes accessed over lines fetched bounds the use of a line."""
        level = self._target.caches[0]
        fetches_of: dict[int, Counter[int]] = defaultdict(Counter)  # by object, then by site
        for (site, owner), count in _misses(counts, COMPULSORY, CAPACITY).items():
            fetches_of[owner][site] = count
        cycles: dict[int, float] = defaultdict(float)
        for depth, (_, simulated) in enumerate(self._levels):
            for (site, owner, miss_class), count in simulated.by_cause.items():
                if miss_class != COHERENCE:
                    cycles[owner] += count * self._time.of_miss(depth, site, miss_class)
        sites_of: dict[str, list[int]] = {}
        for site, names in self._site_objects.items():
            for name in names:
                sites_of.setdefault(name, []).append(site)
        refetched = _by_object(_misses(counts, CAPACITY))
        for owner, fetches in fetches_of.items():
            sites = sites_of.get(self.names[owner], (0, 1))  # a recorded trace has only these two
            used = sum(self._hazards.bytes[site] for site in sites) / fetches.total()
            if owner in self._strided or fetches.total() <= _FEW_FETCHES:
                continue
            site, sparse = leader(fetches), self._sparse_use(owner)
            if used > _MOSTLY_UNUSED * level.line and not (sparse and used < level.line):
                continue
            if not sparse and self._uses_the_rest(site, refetched[owner] / fetches.total()):
                continue
            cure = cures.for_sparse_struct(sparse) if sparse else cures.FOR_UNUSED_BYTES
            message = (
                f"{self._named(site)} uses at most {used:.0f} of the {level.line} bytes in each cache line that it "
                f"fetches from {self._with_count(owner)}, so the rest is fetched for nothing. {cure}"
            )
            yield self._finding("unused", message, level, cycles[owner] * (1 - used / level.line), site, [owner])

    def _uses_the_rest(self, site: int, refetched_share: float) -> bool:
        """Tells whether the access comes back for the rest of each line, which is a matter of capacity."""
        walk = self._hazards.walk_of(site)
        if walk is None:
            return bool(self._stage.kernel) and cures.has_no_pattern(site, self._hazards)
        return abs(walk.stride) > self._target.caches[0].line and refetched_share > 0.5

    def _aliasing(self) -> Iterator[Finding]:
        aliased = self._hazards.aliased
        if not aliased:
            return
        load, store = leader(aliased)
        if self._stage.kernel:
            the_load, the_store = self._named(load), f"the store to {self._named(store)}"
        else:
            the_load, the_store = "A load", "the store"
        message = (
            f"{the_load} waits for {the_store} just before it: their addresses end in the same 12 bits, so at first "
            f"the processor cannot tell them apart. This is 4K aliasing, not a miss "
            f"({self._counted(aliased.total(), 'load')} in all). {cures.FOR_ALIASING}"
        )
        cost = sum(count * self._time.of_aliased(site, self._target) for (site, _), count in aliased.items())
        objects = sorted({*self._site_objects.get(load, ()), *self._site_objects.get(store, ())})
        yield replace(
            self._finding("aliasing", message, None, cost, load, [], [store]), objects=objects[:_MOST_OBJECTS]
        )

    def _straddling(self) -> Iterator[Finding]:
        level = self._target.caches[0]
        for site, count in self._hazards.straddles.items():
            share = count / self._hazards.executions[site]
            message = (
                f"{share:.0%} of the accesses by {self._named(site)} straddle two cache lines of {level.line} bytes, "
                f"so they do the work of two accesses. {cures.FOR_STRADDLING}"
            )
            yield self._finding("straddling", message, level, count * self._time.of_straddle(site), site, [])

    def _tlb(self, tlb: CacheLevel, counts: LevelCounts) -> Iterator[Finding]:
        if misses := _misses(counts, CAPACITY, CONFLICT):
            (site, owner), line_bytes = leader(misses), self._target.caches[0].line
            message = (
                f"{self._named(site)} uses more pages at once than the TLB can remember. Its {tlb.lines:,} entries "
                f"cover {format_size(tlb.size)}, so the same pages are looked up again and again "
                f"({self._counted(misses.total(), 'repeated miss')} in all). "
                f"{cures.FOR_PAGES if self._sparse_use(owner) else cures.for_pages(site, self._hazards, line_bytes)}"
            )
            by_site = Counter[int]()
            for (missing, _), count in misses.items():
                by_site[missing] += count
            yield self._finding("tlb", message, tlb, self._time.of_tlb_misses(by_site), site, [owner])
