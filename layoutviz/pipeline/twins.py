"""Tells when a pass has left every access as it was, so that the earlier stage's results still hold."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from layoutviz.engine.machine.hazards import Hazards
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.streams.runs import same_accesses
from layoutviz.engine.trace.trace import Trace


def sites_with_same_accesses(old: Trace, new: Trace) -> list[int] | None:
    """Returns the new number of each old site, if the two traces make the same accesses in the same order."""
    if old.objects != new.objects or old.length != new.length:
        return None
    before, after = _running_sites(old), _running_sites(new)
    if before.keys() != after.keys() or len(before) != np.count_nonzero(old.site_counts):
        return None
    new_numbers = [-1] * len(old.sites)
    for access, site in before.items():
        new_numbers[site] = after[access]
        if old.site_counts[site] != new.site_counts[after[access]]:
            return None
    return new_numbers if same_accesses(old.runs(), new.runs(), np.array(new_numbers)) else None


def _running_sites(trace: Trace) -> dict[tuple[int | None, bool], int]:
    """Returns the numbers of the sites that run, by their access ID and whether they store."""
    numbers = np.flatnonzero(trace.site_counts).tolist()
    return {(trace.sites[number].instruction.access_id, trace.sites[number].is_store): number for number in numbers}


def renumbered_counts(counts: LevelCounts, new_numbers: list[int]) -> LevelCounts:
    def renumbered(by_site: Counter[tuple[int, int, int]]) -> Counter[tuple[int, int, int]]:
        return Counter({(new_numbers[site], owner, detail): count for (site, owner, detail), count in by_site.items()})

    sharing = {
        key._replace(site=new_numbers[key.site], by_site=new_numbers[key.by_site]): handovers
        for key, handovers in counts.sharing.items()
    }
    return replace(
        counts, by_cause=renumbered(counts.by_cause), evictions=renumbered(counts.evictions), sharing=sharing
    )


def renumbered_hazards(hazards: Hazards, new_numbers: list[int]) -> Hazards:
    def renumbered(by_site: Counter[int]) -> Counter[int]:
        return Counter({new_numbers[site]: count for site, count in by_site.items()})

    return Hazards(
        Counter({(new_numbers[load], new_numbers[store]): count for (load, store), count in hazards.aliased.items()}),
        renumbered(hazards.straddles),
        renumbered(hazards.executions),
        renumbered(hazards.bytes),
        {new_numbers[site]: walk for site, walk in hazards.walks.items()},
        {new_numbers[site]: share for site, share in hazards.unforeseen.items()},
        Counter({(new_numbers[site], thread): count for (site, thread), count in hazards.by_thread.items()}),
    )
