"""Which access had fetched the lines that are evicted. The engine knows only their objects."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from layoutviz.engine.machine.cache.hierarchy import make_levels
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.cache.policies import EMPTY
from layoutviz.engine.machine.cache.traffic import joined, traffic_of
from layoutviz.engine.numpy_helpers import Ints, stable_order, tallied
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.stretches import Stretch, stretches_of
from layoutviz.targets.model import CacheLevel

UNSEEN = -1
Pair = tuple[int, int, int, int]  # site, object; the victim's site, its object


def by_victims_site(stage: Stage, chain: Sequence[CacheLevel], counts: LevelCounts) -> tuple[Counter[Pair], str]:
    """Divides each of the engine's counts as a part of the trace does. Also which part, if that makes an estimate."""
    fetchers = defaultdict[int, set[int]](set)
    for site, owner, _ in counts.by_cause:
        fetchers[owner].add(site)
    seen, basis = defaultdict[tuple[int, int, int], Counter[int]](Counter), ""
    if any(len(fetchers[victim]) != 1 for _, _, victim in counts.evictions):
        begin(stage.checkpoint, "following the lines")
        stretches, basis = stretches_of(stage)
        for stretch in (own for own in stretches if len(own.cached)):
            for (site, owner, other, victim), count in _pairs(stage, chain, stretch):
                seen[site, owner, victim][other] += count * (other in fetchers[victim])
    split = Counter[Pair]()
    for (site, owner, victim), count in counts.evictions.items():
        shares = +seen[site, owner, victim] or Counter(fetchers[victim] if len(fetchers[victim]) == 1 else [UNSEEN])
        passed = given = 0
        for other, share in shares.items():  # rounding the running sum keeps the total
            passed += share
            split[site, owner, other, victim] = count * passed // shares.total() - given
            given += split[site, owner, other, victim]
    return split, basis


def _pairs(stage: Stage, chain: Sequence[CacheLevel], stretch: Stretch) -> Iterator[tuple[Pair, int]]:
    accesses, owners = stretch.cached, stage.accesses.address_map.owners
    chunks = (accesses[at : at + CHUNK_ACCESSES] for at in range(0, len(accesses), CHUNK_ACCESSES))
    traffic, (*above, last) = traffic_of(chunks, chain[0].line, as_loads=True), make_levels(chain, owners)
    for level in above:
        traffic = joined(step.below for step in level.feed(traffic))
    columns: list[tuple[Ints, Ints, Ints, Ints]] = []
    for step in last.feed(traffic):
        stage.checkpoint()
        columns.append((step.below.lines, step.victims, step.below.site, owners(step.below.address)))
    lines, victims, sites, objects = (np.concatenate(own).astype(np.int64) for own in zip(*columns, strict=True))
    evicting = np.flatnonzero(victims != EMPTY)
    distinct, ranks = np.unique(lines, return_inverse=True)
    order = stable_order(ranks)
    wanted = np.searchsorted(distinct, victims[evicting]) * len(lines) + evicting
    fetching = order[np.searchsorted(ranks[order] * len(lines) + order, wanted) - 1]  # the victim's latest miss
    width = int(objects.max()) + 2
    kinds, kind = np.unique(sites * width + objects + 1, return_inverse=True)
    for key, count in zip(
        *(own.tolist() for own in tallied(kind[evicting] * len(kinds) + kind[fetching])), strict=True
    ):
        (site, owner), (other, victim) = (divmod(int(kinds[own]), width) for own in divmod(key, len(kinds)))
        yield (site, owner - 1, other, victim - 1), count
