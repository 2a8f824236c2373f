"""What threads do to the time of a run: they work side by side, and wait for lines that they take from each other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt

from layoutviz.analysis.threads import thread_call_of
from layoutviz.engine.machine.events import COHERENCE
from layoutviz.engine.machine.hazards import Hazards
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.timing.loop_time import CoreTime
from layoutviz.engine.trace.trace import Trace
from layoutviz.targets.model import Target

# The model hands a line over at each turn. A real core keeps it for a while, and makes several accesses with it. These
# figures fit two threads on a Zen 4, with 3 to 256 cycles of work between their updates.
_BATCHING = 0.4  # times the geometric mean of a transfer and the work between two misses
_LEAST_FOR_AN_ATOMIC = 0.125  # of a transfer
_BLIND_STORE = 0.25  # of the price: a store that no load precedes can wait in the queue


def shares_of_time(trace: Trace, hazards: Hazards, parts: Sequence[CoreTime], work: Sequence[float]) -> list[float]:
    """Returns the share of each part's `work`, in cycles, that adds to the time of the run.

    What only the first thread runs counts in full. All the rest takes as long as its busiest thread does.
    """
    if trace.threads == 1:
        return [1] * len(parts)
    accesses = _accesses_by_thread(trace, hazards, parts)
    is_parallel = [any(by_thread.keys() - {0}) for by_thread in accesses]
    busy: dict[int, float] = defaultdict(float)
    for by_thread, cycles, counts in zip(accesses, work, is_parallel, strict=True):
        if counts:
            for thread, count in by_thread.items():
                busy[thread] += cycles * count / by_thread.total()
    share = max(busy.values()) / sum(busy.values()) if any(busy.values()) else 1
    return [share if counts else 1 for counts in is_parallel]


def _accesses_by_thread(trace: Trace, hazards: Hazards, parts: Sequence[CoreTime]) -> list[Counter[int]]:
    """Returns each thread's accesses in each part. A part with none gets those of its function, or else of the run."""
    in_block: dict[object, Counter[int]] = defaultdict(Counter)
    for (site, thread), count in hazards.by_thread.items():
        in_block[trace.sites[site].instruction.block][thread] += count
    nothing = Counter[int]()
    in_run = sum(in_block.values(), nothing)
    in_function: dict[object, Counter[int]] = {}
    for function in {site.function for site in trace.sites}:
        total = sum((in_block.get(block, nothing) for block in function.blocks), nothing)
        in_function.update(dict.fromkeys(function.blocks, total))
    accesses = []
    for part in parts:
        in_part = sum((in_block.get(block, nothing) for block in part.blocks), nothing)
        accesses.append(in_part or in_function.get(next(iter(part.blocks), None)) or in_run)
    return accesses


def atomic_cycles(trace: Trace, target: Target, sites: list[int]) -> float:
    """Returns the cycles of those sites' atomic updates and locks, where no other core wants their lines."""
    updates = (site for site in sites if trace.site_stores[site] and _is_atomic(trace, site))
    return target.speeds.atomic * sum(int(trace.site_counts[site]) for site in updates)


def _is_lock(trace: Trace, site: int) -> bool:
    return trace.kernel.uses_threads and thread_call_of(trace.kernel.module, trace.sites[site].instruction) is not None


def _is_atomic(trace: Trace, site: int) -> bool:
    """Tells whether the core must have the line to itself before it goes on."""
    instruction = trace.sites[site].instruction
    is_fenced_store = instruction.opcode == "store" and "seq_cst" in (instruction.predicate or "")
    return instruction.opcode in ("atomicrmw", "cmpxchg") or is_fenced_store or _is_lock(trace, site)


class HandoverPricer:
    """Prices the coherence misses of a run. Those of one line come one after another, whoever has them."""

    def __init__(self, trace: Trace, target: Target, levels: Sequence[LevelCounts]) -> None:
        self._trace, self._target = trace, target
        self._misses: dict[int, list[int]] = defaultdict(lambda: [0] * len(levels))  # by site, and then by depth
        for depth, level in enumerate(levels):
            for (site, _, miss_class), count in level.by_cause.items():
                if miss_class == COHERENCE:
                    self._misses[site][depth] += count
        line = target.caches[0].line
        self._lines: dict[int, set[int]] = defaultdict(set)  # by site: some of the lines that it misses
        for key, seen in levels[0].sharing.items():
            first, last = seen.low // line, seen.high // line
            self._lines[key.site].update(range(first, min(last, first + trace.threads) + 1))

    def of_part(self, sites: list[int], work: float, share: float) -> tuple[float, dict[tuple[int, int, int], float]]:
        """Returns the cycles that a part's coherence misses add, and the price of each by depth, site and class.

        Without them the part takes `work` cycles in all threads together, of which `share` counts.
        """
        missing = {site: self._misses[site] for site in sites if site in self._misses}
        between_misses = work / max(sum(map(max, missing.values())), 1)
        speeds, caches = self._target.speeds, self._target.caches
        is_far_at_last = caches[-1].cores != caches[0].cores
        cycles, prices = 0.0, {}
        for site, by_depth in missing.items():
            overlapping = min(len(self._lines[site]) or self._trace.threads, 1 / share)
            near, far = (
                self._price(site, transfer, between_misses) / overlapping
                for transfer in (speeds.transfer, speeds.far_transfer)
            )
            # One transfer is a miss at several levels. It is priced at the level that sees the most of them.
            depth = by_depth.index(max(by_depth))
            paid = {depth: near}
            if is_far_at_last:
                paid[len(caches) - 1] = paid.get(len(caches) - 1, 0) + max(far - near, 0)
            for depth, price in paid.items():
                prices[depth, site, COHERENCE] = price
                cycles += price * by_depth[depth]
        return cycles, prices

    def _price(self, site: int, transfer: float, between_misses: float) -> float:
        """Returns the cycles for one miss of a site."""
        if _is_lock(self._trace, site):
            return transfer
        price = min(_BATCHING * sqrt(transfer * between_misses), transfer)
        if _is_atomic(self._trace, site):
            return max(price, _LEAST_FOR_AN_ATOMIC * transfer)
        access = self._trace.sites[site].instruction
        loads = (other for other in access.block.instructions if other.opcode == "load")
        is_blind = access.opcode == "store" and all(load.pointer is not access.pointer for load in loads)
        return _BLIND_STORE * price if is_blind else price
