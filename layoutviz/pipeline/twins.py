"""Tells when a pass has left every access as it was, so that the earlier stage's results hold."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.observers.hazards import Hazards
from layoutviz.engine.trace.trace import Trace


def matching_sites(old: Trace, new: Trace) -> list[int] | None:
    """For each old site its new number, if the same accesses run as often on the same objects. Cheap, and no proof."""
    if old.objects != new.objects or old.length != new.length:
        return None
    before, after = (
        {(trace.sites[site].instruction.access_id, trace.sites[site].is_store): site for site in running}
        for trace, running in ((trace, np.flatnonzero(trace.site_counts).tolist()) for trace in (old, new))
    )
    if before.keys() != after.keys() or len(before) != np.count_nonzero(old.site_counts):
        return None
    sites = [-1] * len(old.sites)
    for key, site in before.items():
        sites[site] = after[key]
    return sites if all(old.site_counts[site] == new.site_counts[sites[site]] for site in before.values()) else None


def renumbered_counts(counts: LevelCounts, sites: list[int]) -> LevelCounts:
    by_cause, evictions = (
        Counter({(sites[site], owner, third): count for (site, owner, third), count in own.items()})
        for own in (counts.by_cause, counts.evictions)
    )
    return replace(counts, by_cause=by_cause, evictions=evictions)


def renumbered_hazards(found: Hazards, sites: list[int]) -> Hazards:
    straddles, executions, sizes = (
        Counter({sites[site]: count for site, count in own.items()})
        for own in (found.straddles, found.executions, found.bytes)
    )
    aliased = Counter({(sites[load], sites[store]): count for (load, store), count in found.aliased.items()})
    return Hazards(aliased, straddles, executions, sizes, {sites[site]: walk for site, walk in found.walks.items()})
