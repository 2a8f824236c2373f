"""Puts the core's time and that of the misses together, loop by loop."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from layoutviz.engine.machine.events import COHERENCE
from layoutviz.engine.machine.hazards import Hazards
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.machine.prefetching import Unforeseen
from layoutviz.engine.timing.core import core_times
from layoutviz.engine.timing.loop_time import CoreTime
from layoutviz.engine.timing.threads import HandoverPricer, atomic_cycles, shares_of_time
from layoutviz.engine.timing.transfers import Habits, Prices
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import Block
from layoutviz.targets.model import Target

_SHARPNESS = 4  # with 1 the core and the transfers would never overlap, and with infinity they would wholly
_STRADDLE_CYCLES, _USUAL_TLB_MISS = 1, 7

Price = dict[tuple[int, int, int], float]  # by the level's depth, the site and the class of miss


@dataclass(frozen=True)
class RunTime:
    """The modelled time of a run, and how much of it each cause adds. Every figure is in cycles.

    Where there is no code to time, all misses of a level cost its `mean_miss`, and waits cost what they usually do.
    """

    cycles: float
    core: float  # if every access hit L1
    mean_miss: Sequence[float]  # by level
    misses: Price | None = None  # for each one
    pages: Mapping[int, float] | None = None  # by site, for all its misses in the TLBs
    aliased: Mapping[int, float] = field(default_factory=dict)  # by site, for each load that waits
    exposure: Mapping[int, float] = field(default_factory=dict)  # by site: the share that no other work hides

    def of_miss(self, depth: int, site: int, miss_class: int) -> float:
        return self.mean_miss[depth] if self.misses is None else self.misses.get((depth, site, miss_class), 0)

    def of_tlb_misses(self, by_site: Counter[int]) -> float:
        if self.pages is None:
            return by_site.total() * _USUAL_TLB_MISS
        return sum(self.pages.get(site, 0) for site in by_site)

    def of_aliased(self, site: int, target: Target) -> float:
        """Returns the cycles for one load that waits."""
        return self.aliased.get(site, target.aliasing_penalty)

    def of_straddle(self, site: int) -> float:
        return _STRADDLE_CYCLES * self.exposure.get(site, 1)


def run_time(trace: Trace, target: Target, levels: Sequence[LevelCounts], hazards: Hazards) -> RunTime:
    """Returns the time of a run on a CPU. The counts must have the misses' causes."""
    parts = list(core_times(trace.kernel.module, trace.block_counts, target))
    part_of = {block: number for number, part in enumerate(parts) for block in part.blocks}
    sites_in: dict[int, list[int]] = defaultdict(list)
    for site in trace.site_counts.nonzero()[0].tolist():
        sites_in[part_of.get(trace.sites[site].instruction.block, 0)].append(site)
    for number, sites in sites_in.items():
        parts[number] = replace(parts[number], cycles=parts[number].cycles + atomic_cycles(trace, target, sites))
    pricer = _SitePricer(trace, target, levels, hazards)
    cycles, misses, pages, aliased, exposure = 0.0, Price(), {}, {}, {}
    by_part = [{site: pricer.time_of(site, part) for site in sites_in[number]} for number, part in enumerate(parts)]
    waits = [sum(of_site.cycles for of_site in times.values()) for times in by_part]
    work = [
        (part.cycles**_SHARPNESS + wait**_SHARPNESS) ** (1 / _SHARPNESS)
        for part, wait in zip(parts, waits, strict=True)
    ]
    shares = shares_of_time(trace, hazards, parts, work)
    handovers = HandoverPricer(trace, target, levels)
    for part, times, transfers, together, share in zip(parts, by_part, waits, work, shares, strict=True):
        handover_cycles, handover_prices = handovers.of_part(list(times), together, share)
        misses.update(handover_prices)
        cycles += together * share + handover_cycles
        exposed = share * max(together - part.cycles, 0) / transfers if transfers else 0
        for site, of_site in times.items():
            misses.update({key: price * exposed for key, price in of_site.miss.items()})
            pages[site], aliased[site], exposure[site] = of_site.pages * exposed, of_site.aliased * exposed, exposed
    core = sum(part.cycles * share for part, share in zip(parts, shares, strict=True))
    time = RunTime(cycles, core, [], misses, pages, aliased, exposure)
    mean_miss = [
        sum(count * time.of_miss(depth, site, kind) for (site, _, kind), count in level.by_cause.items())
        / max(level.misses, 1)
        for depth, level in enumerate(levels)
    ]
    return replace(time, mean_miss=mean_miss)


@dataclass(frozen=True)
class _SiteTime:
    """What one site's misses and waits would take if nothing hid them."""

    cycles: float
    miss: Price
    pages: float
    aliased: float  # for each load that waits


class _SitePricer:
    """Prices the misses of each site of one run."""

    def __init__(self, trace: Trace, target: Target, levels: Sequence[LevelCounts], hazards: Hazards) -> None:
        self._trace, self._target, self._hazards = trace, target, hazards
        self._bytes = {placed.name: placed.bytes for placed in trace.objects}
        # Each copy of a level has first touches of its own, so the level with the fewest copies tells the footprint.
        depth = min(range(len(levels)), key=lambda depth: target.caches[depth].copies)
        self._prices = Prices(target, (levels[depth].compulsory or 0) * target.caches[depth].line)
        self._misses: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)  # by site; by depth and class
        for depth, level in enumerate(levels):
            for (site, _, miss_class), count in level.by_cause.items():
                if miss_class != COHERENCE:  # those are priced apart
                    self._misses[site][depth, miss_class] += count
        self._sites_in: dict[Block, list[int]] = defaultdict(list)
        for site in trace.site_counts.nonzero()[0].tolist():
            self._sites_in[trace.sites[site].instruction.block].append(site)
        self._aliased = Counter[int]()
        for (load, _), count in hazards.aliased.items():
            self._aliased[load] += count

    def time_of(self, site: int, part: CoreTime) -> _SiteTime:
        runs, misses, habits = int(self._trace.site_counts[site]), self._misses[site], self._habits(site, part)
        at_depth = Counter[int]()
        for (depth, _), count in misses.items():
            at_depth[depth] += count
        miss = {
            (depth, site, miss_class): self._prices.of_miss(habits, depth, miss_class, min(at_depth[depth] / runs, 1))
            for depth, miss_class in misses
        }
        pages = self._prices.of_pages(habits, runs, at_depth[0])
        if habits.walk and abs(habits.walk.stride) >= self._target.caches[0].line:  # its fellows use the same pages
            pages /= len(self._fellows(site))
        aliased = self._target.speeds.aliasing_share * self._target.aliasing_penalty / habits.lanes
        if habits.lanes == 1:  # a load that misses waits anyway
            aliased *= max(1 - at_depth[0] / runs, 0)
        waits = self._aliased[site] * aliased + self._hazards.straddles[site] * _STRADDLE_CYCLES
        waits += self._prices.of_hit(habits) * max(runs - at_depth[0], 0)
        cycles = sum(price * misses[depth, miss_class] for (depth, _, miss_class), price in miss.items())
        return _SiteTime(cycles + pages + waits, miss, pages, aliased)

    def _going_alike(self, site: int) -> list[int]:
        """Returns the sites of its block that move as it does, itself among them."""
        beside, walk_of = self._sites_in[self._trace.sites[site].instruction.block], self._hazards.walk_of
        return [other for other in beside if walk_of(other) == walk_of(site)]

    def _fellows(self, site: int) -> list[int]:
        """Returns those of them that also go through the same objects, as the load and the store of `a[i] += x` do."""
        objects = self._trace.site_objects
        return [other for other in self._going_alike(site) if objects.get(other) == objects.get(site)]

    def _habits(self, site: int, part: CoreTime) -> Habits:
        trace, access = self._trace, self._trace.sites[site]
        names = trace.site_objects.get(site, set())
        walk = self._hazards.walk_of(site)
        if walk and walk.with_outer_loop:
            walk = walk.with_outer_loop
        return Habits(
            walk=walk,
            unforeseen=self._hazards.unforeseen.get(site, Unforeseen()),
            is_store=any(trace.sites[fellow].is_store for fellow in self._fellows(site)),
            object_bytes=sum(self._bytes.get(name, 0) for name in names),
            is_chased=access.instruction in part.chased,
            lanes=part.lanes.get(access.instruction, 1),
            operations=max(part.operations / int(trace.site_counts[site]), 0.1),
            has_huge_pages=any(trace.kernel.setup(name).huge_pages for name in names),
            is_beside_its_load=not all(trace.sites[other].is_store for other in self._going_alike(site)),
            is_in_vector_loop=bool(part.lanes),
            columns=part.columns.get(access.instruction, 1),
        )
