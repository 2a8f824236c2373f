"""Finds false and true sharing in a recorded trace with threads. It has no code, so only addresses can be named."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from layoutviz.engine.machine.events import COHERENCE
from layoutviz.engine.machine.observers.sharing import Handovers, SharingKey
from layoutviz.pipeline.sharing import NO_OBJECT
from layoutviz.pipeline.stage import Stage
from layoutviz.study.causes import cures
from layoutviz.study.causes.finding import Finding
from layoutviz.units import counted


def handovers_by_region(stage: Stage) -> dict[str, dict[SharingKey, Handovers]]:
    """Returns the first level's coherence misses, by the name of the stretch of memory in which they lie."""
    by_region: dict[str, dict[SharingKey, Handovers]] = defaultdict(dict)
    for key, seen in stage.counts()[0].sharing.items():
        name = stage.accesses.objects[key.owner].shown_name if key.owner >= 0 else NO_OBJECT
        by_region[name][key] = seen
    return by_region


def recorded_sharing_causes(stage: Stage) -> Iterator[Finding]:
    """Yields a finding for each kind of sharing in each stretch of memory."""
    level = stage.target.caches[0]
    for name, handovers in handovers_by_region(stage).items():
        for is_true in (False, True):
            alike = {key: seen for key, seen in handovers.items() if key.is_true == is_true}
            if not alike:
                continue
            misses = sum(seen.misses for seen in alike.values())
            key, example = max(alike.items(), key=lambda item: item[1].misses)
            message = (
                f"{'True' if is_true else 'False'} sharing: threads keep taking cache lines from each other "
                f"({counted(misses, 'coherence miss')}). Thread {key.by_thread} writes {example.by_address:#x}, and "
                f"then thread {key.thread} misses at {example.address:#x}. "
                f"{cures.FOR_TRUE_SHARING if is_true else cures.FOR_SHARED_FIELDS}"
            )
            cost = int(misses * stage.time.of_miss(0, key.site, COHERENCE))
            kind = "true-sharing" if is_true else "false-sharing"
            yield Finding(kind, message, level.name, cost, [name], misses_explained=misses)
