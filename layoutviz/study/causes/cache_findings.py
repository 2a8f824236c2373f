"""Causes that lie in the caches, the TLB and the store queue."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from layoutviz.engine.machine.cache.classify import CAPACITY, COMPULSORY, CONFLICT
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.observers.hazards import Walk
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, selections_by_label
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.causes.finding import Finding
from layoutviz.targets.model import CacheLevel
from layoutviz.units import counted, format_size, listed

Key = TypeVar("Key", int, tuple[int, int])
_MOST_OBJECTS = 8
_NEARLY_AS_MANY = 0.87  # no simple ratio, since counts often stand in those
_MOSTLY_UNUSED = 0.4
# Weights for ranking, in cycles.
_STRADDLE_PENALTY = 4
_TLB_PENALTY = 7


def leader(counts: Counter[Key]) -> Key:
    """Returns the key with the highest count, or the first in the code of several with nearly as many.

    A few misses more or less then do not change whom a finding names.
    """
    least = _NEARLY_AS_MANY * max(counts.values())
    return min(key for key, count in counts.items() if count >= least)


def _misses(counts: LevelCounts, *classes: int) -> Counter[tuple[int, int]]:
    """By site and object."""
    found: Counter[tuple[int, int]] = Counter()
    for (site, owner, class_), count in counts.by_cause.items():
        if class_ in classes:
            found[site, owner] += count
    return found


def _by_object(misses: Counter[tuple[int, int]]) -> Counter[int]:
    found: Counter[int] = Counter()
    for (_, owner), count in misses.items():
        found[owner] += count
    return found


class CacheCauses:
    def __init__(self, stage: Stage, labels: dict[int, SiteLabel]) -> None:
        self.stage, self.labels, self.target, self.hazards = stage, labels, stage.target, stage.hazards
        self.names = [*(placed.name for placed in stage.accesses.objects), "other memory"]
        self.levels = list(zip(self.target.caches, stage.counts(), self.target.miss_penalties(), strict=True))
        self.selections = selections_by_label(stage, labels)
        self.strided: set[int] = set()  # objects whose misses a stride explains

    def all(self, with_tlb: bool) -> Iterator[Finding]:
        for level, counts, penalty in self.levels:
            yield from self._of_level(level, counts, penalty)
        if self.target.gpu:  # its first level sees lines, not accesses
            return
        yield from self._unused(self.levels[0][1])
        yield from self._aliasing()
        yield from self._straddling()
        if with_tlb and self.target.tlb:
            yield from self._tlb(self.target.tlb, self.stage.counts(tlb=True)[0])

    def with_counts(self, counts: LevelCounts) -> list[Finding]:
        """Returns the findings that one level, or the TLB, would have with other counts."""
        if self.target.tlb and counts.name == self.target.tlb.name:
            return list(self._tlb(self.target.tlb, counts))
        self.strided = set()
        found: list[Finding] = []
        for level, known, penalty in self.levels:
            if level.name == counts.name:
                found += self._of_level(level, counts, penalty)
            elif counts.name == self.levels[0][0].name:  # for the objects whose misses a stride explains
                list(self._strides(level, _misses(known, CONFLICT), _misses(known, CAPACITY), penalty))
        if counts.name == self.levels[0][0].name:
            found += self._unused(counts)
        return found

    def _of_level(self, level: CacheLevel, counts: LevelCounts, penalty: int) -> Iterator[Finding]:
        conflicts, capacity = _misses(counts, CONFLICT), _misses(counts, CAPACITY)
        yield from self._strides(level, conflicts, capacity, penalty)
        yield from self._evictions(level, counts, conflicts, penalty)
        yield from self._capacity(level, capacity, penalty)

    def _counted(self, count: int, noun: str) -> str:
        whole = self.stage.scaled(count)
        is_estimate = self.stage.is_estimated or whole != count
        return f"about {counted(whole, noun)}" if is_estimate else counted(whole, noun)

    def _named(self, site: int) -> str:
        label = self.labels.get(site, SiteLabel("", False))
        return (
            f"`{label.text}`" if label.text else f"the stream of {'store' if label.is_store else 'load'}s"
        ) + f" (line {label.line})" * bool(label.line)

    def _selection(self, sites: Iterable[int]) -> Selection:
        return NOTHING.union(*(self.selections[self.labels[site]] for site in sites if site in self.labels))

    def _finding(
        self, kind: str, message: str, level: CacheLevel | None, cost: float, site: int, owners: list[int]
    ) -> Finding:
        label = self.labels.get(site, SiteLabel("", False))
        message = message[0].upper() + message[1:] if message.startswith("the ") else message
        return Finding(
            kind,
            message,
            level.name if level else None,
            int(cost),
            [self.names[owner] for owner in owners],
            label.file,
            label.line,
            self._selection([site]),
        )

    def _strides(
        self, level: CacheLevel, conflicts: Counter[tuple[int, int]], capacity: Counter[tuple[int, int]], penalty: int
    ) -> Iterator[Finding]:
        """Takes the misses that it explains out of the two counters."""
        for site, owner in list(conflicts + capacity):
            walk = self.hazards.walks.get(site)
            if walk is None or abs(walk.stride) <= level.line:
                continue
            reached = len(np.unique(np.arange(walk.length) * abs(walk.stride) // level.line % level.sets))
            fits = walk.length <= level.lines
            if walk.length > reached * level.ways and 2 * reached <= level.sets and (fits or conflicts[site, owner]):
                count = conflicts.pop((site, owner), 0) + (capacity.pop((site, owner), 0) if fits else 0)
                self.strided.add(owner)
                message = (
                    f"{self._named(site)} steps {abs(walk.stride)} B, so its {walk.length:,} lines share "
                    f"{reached:,} of "
                    f"{level.sets:,} sets of {counted(level.ways, 'way')} in {level.name}."
                )
                yield self._finding("stride", message, level, count * penalty, site, [owner])

    def _evictions(
        self, level: CacheLevel, counts: LevelCounts, conflicts: Counter[tuple[int, int]], penalty: int
    ) -> Iterator[Finding]:
        if not conflicts:
            return
        (site, _), total = leader(conflicts), conflicts.total()
        suffering = [owner for owner, count in _by_object(conflicts).most_common() if count * 50 >= total] or [-1]
        culprits = {
            owner
            for (_, owner, victim), count in counts.evictions.items()
            if victim in suffering and count * 4 >= total
        }
        owners = sorted({*suffering, *culprits})
        who = (
            listed([self.names[owner] for owner in owners]) if len(owners) > 1 else f"Parts of {self.names[owners[0]]}"
        )
        message = (
            f"{who} evict each other in {level.name}: addresses {format_size(level.sets * level.line)} "
            "apart share a set of "
            f"{counted(level.ways, 'way')}, and more are in use at once ({self._counted(total, 'conflict miss')})."
        )
        sites = {own for own, owner in conflicts if owner in suffering}
        sites |= {own for own, owner, victim in counts.evictions if owner in culprits and victim in suffering}
        finding = self._finding("evictions", message, level, total * penalty, site, owners)
        yield replace(finding, selection=self._selection({site, *sites}))

    def _capacity(self, level: CacheLevel, capacity: Counter[tuple[int, int]], penalty: int) -> Iterator[Finding]:
        if capacity:
            site, owner = leader(capacity)
            message = (
                f"{self._named(site)} comes back to its lines only after more than {level.name}'s "
                f"{format_size(level.size)} has been "
                f"touched ({self._counted(capacity.total(), 'capacity miss')}); the working set must shrink, as "
                "by tiling or interchange."
            )
            yield self._finding("capacity", message, level, capacity.total() * penalty, site, [owner])

    def _unused(self, counts: LevelCounts) -> Iterator[Finding]:
        """Bytes accessed over bytes fetched bounds the share of a line that is used."""
        level = self.levels[0][0]
        fetched, every = _misses(counts, COMPULSORY, CAPACITY), (COMPULSORY, CAPACITY, CONFLICT)
        sites_of: dict[int, Counter[int]] = {}
        for (site, owner), count in fetched.items():
            sites_of.setdefault(owner, Counter())[site] = count
        cost: Counter[int] = Counter()
        for _, each, penalty in self.levels:
            cost.update({owner: count * penalty for owner, count in _by_object(_misses(each, *every)).items()})
        users: dict[str, list[int]] = {}
        for site, names in self.stage.trace.site_objects.items() if self.stage.kernel else ():
            for name in names:
                users.setdefault(name, []).append(site)
        refetched = _by_object(_misses(counts, CAPACITY))
        for owner, sites in sites_of.items():
            used = sum(self.hazards.bytes[site] for site in users.get(self.names[owner], (0, 1))) / sites.total()
            site = leader(sites)
            walk = self.hazards.walks.get(site, Walk(0, 0))
            comes_back = abs(walk.stride) > level.line and 2 * refetched[owner] > sites.total()
            if (
                used <= _MOSTLY_UNUSED * level.line
                and owner not in self.strided
                and not comes_back
                and sites.total() > 8
            ):
                message = (
                    f"{self._named(site)} uses at most {used:.0f} of the {level.line} B in each line of "
                    f"{self.names[owner]} that is fetched."
                )
                yield self._finding("unused", message, level, cost[owner] * (1 - used / level.line), site, [owner])

    def _aliasing(self) -> Iterator[Finding]:
        if aliased := self.hazards.aliased:
            load, store = leader(aliased)
            has_code = self.stage.kernel is not None
            message = (
                f"{self._named(load) if has_code else 'A load'} has the same low 12 address bits as the store "
                f"{f'to {self._named(store)} ' * has_code}just before it, "
                f"and waits for it: 4K aliasing, which is no miss ({self._counted(aliased.total(), 'load')} in all)."
            )
            finding = self._finding("aliasing", message, None, aliased.total() * self.target.aliasing_penalty, load, [])
            reached = self.stage.trace.site_objects if self.stage.kernel else {}
            objects = sorted({*reached.get(load, ()), *reached.get(store, ())})[:_MOST_OBJECTS]
            yield replace(finding, objects=objects, selection=self._selection([load, store]))

    def _straddling(self) -> Iterator[Finding]:
        level = self.levels[0][0]
        for site, count in self.hazards.straddles.items():
            share = count / self.hazards.executions[site]
            message = (
                f"{share:.0%} of the accesses by {self._named(site)} straddle two {level.line} B lines; they "
                "are not aligned."
            )
            yield self._finding("straddling", message, level, count * _STRADDLE_PENALTY, site, [])

    def _tlb(self, tlb: CacheLevel, counts: LevelCounts) -> Iterator[Finding]:
        if misses := _misses(counts, CAPACITY, CONFLICT):
            site, owner = leader(misses)
            message = (
                f"{self._named(site)} uses more pages at once than the TLB keeps: its {tlb.lines} entries reach "
                f"{format_size(tlb.size)} ({self._counted(misses.total(), 'repeated miss')})."
            )
            yield self._finding("tlb", message, tlb, misses.total() * _TLB_PENALTY, site, [owner])
