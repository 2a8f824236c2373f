"""Corrects the misses of a sampled GPU launch for the data that its work-groups share.

Counts are scaled up from the traced groups to all of them. That would multiply the first touches too, although no
object has more first touches than lines. The surplus stands for lines that other groups have already fetched.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from layoutviz.engine.machine.events import CAPACITY, COMPULSORY, CONFLICT
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.targets.model import CacheLevel


def weighed(levels: Sequence[LevelCounts], weights: Mapping[int, float]) -> Sequence[LevelCounts]:
    """Returns the counts of a run whose loops were shortened, with each site's misses multiplied by its weight."""
    if not weights:
        return levels
    result: list[LevelCounts] = []
    for counts in levels:
        by_cause = Counter({cause: round(count * weights.get(cause[0], 1)) for cause, count in counts.by_cause.items()})
        scaled = counts.with_causes(by_cause)
        # Touches are not counted by site, so they grow as the misses do.
        accesses = round(counts.accesses * scaled.misses / max(counts.misses, 1))
        result.append(replace(scaled, accesses=result[-1].misses if result else accesses))
    return result


def with_shared_lines(
    sampled: Sequence[LevelCounts], levels: Sequence[CacheLevel], trace: Trace, scale: float
) -> list[LevelCounts]:
    """Returns counts that come out right for the whole launch once they are multiplied by `scale`."""
    corrected: list[LevelCounts] = []
    staying: set[int] = set()  # objects whose shared lines hit at this level, or at one above
    accesses_saved = 0
    for counts, level in zip(sampled, levels, strict=True):
        lines = Counter[int]()
        for owner, placed in zip(trace.blamed, trace.objects, strict=True):
            lines[owner] += _lines_of(placed, level)
        firsts = _by_object(counts, COMPULSORY)
        shared = [owner for owner, count in firsts.items() if count * scale > lines.get(owner, count * scale)]
        staying |= {owner for owner in shared if _stays(owner, counts, lines, level)}

        by_cause = Counter(counts.by_cause)
        for (site, owner, miss_class), count in counts.by_cause.items():
            if miss_class == COMPULSORY and owner in shared:
                by_cause[site, owner, COMPULSORY] = round(count / firsts[owner] * lines[owner] / scale)
                if owner not in staying:
                    by_cause[site, owner, CAPACITY] += count - by_cause[site, owner, COMPULSORY]
        corrected.append(replace(counts.with_causes(+by_cause), accesses=counts.accesses - accesses_saved))
        accesses_saved = counts.misses - corrected[-1].misses
    return corrected


def _lines_of(placed: PlacedObject, level: CacheLevel) -> int:
    first, last = placed.address + placed.extent.low, placed.address + placed.extent.high - 1
    return last // level.line - first // level.line + 1


def _by_object(counts: LevelCounts, wanted_class: int) -> Counter[int]:
    misses = Counter[int]()
    for (_, owner, miss_class), count in counts.by_cause.items():
        if miss_class == wanted_class:
            misses[owner] += count
    return misses


def _stays(owner: int, counts: LevelCounts, lines: dict[int, int], level: CacheLevel) -> bool:
    """Tells whether a line of the object is likely to be still in the level when another group comes to it."""
    firsts = _by_object(counts, COMPULSORY)
    was_lost = _by_object(counts, CAPACITY)[owner] or _by_object(counts, CONFLICT)[owner]
    if firsts[owner] >= lines[owner]:  # the sample went through all of it
        return not was_lost
    samples_per_sweep = lines[owner] / firsts[owner]
    touched_meanwhile = sum(min(count * samples_per_sweep, lines.get(other, count)) for other, count in firsts.items())
    return touched_meanwhile <= level.lines
