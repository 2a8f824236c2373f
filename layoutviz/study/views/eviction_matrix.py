"""Who evicts whom at one level, before and after."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.events import Detail
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.machine.observers.logs import MissLog
from layoutviz.engine.numpy_helpers import tallied
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, site_selections
from layoutviz.study.session import Evaluation
from layoutviz.study.views.places import line_name
from layoutviz.study.views.stretches import chain_to, copies_used, counts_at, launch_coverage, stretches_of
from layoutviz.study.views.viewpoint import Viewpoint, shown_thread
from layoutviz.targets.model import CacheLevel

EVICTIONS_BY = ("array", "access", "access-pair")
MOST_SHOWN = 10  # rows, and columns
_NO_OBJECT = "(none)"
_ANY_SITE = -1  # in place of the site that fetched a victim, if that was not seen
_Pair = tuple[int, int, int, int]  # the evicting site and object; the victim's site and object


@dataclass(frozen=True)
class EvictionCell:
    """The evictions of one victim by one evictor."""

    count: int
    selection: Selection  # the accesses that evict


@dataclass(frozen=True)
class Heading:
    """A row or a column of the matrix."""

    text: str
    names: frozenset[str]  # one, or all the rare ones


@dataclass(frozen=True)
class EvictionSide:
    """All the evictions of one stage."""

    cells: dict[tuple[str, str], EvictionCell]  # by evictor and victim; none has a count of 0
    fetchers: dict[str, Selection]  # for each victim, the accesses that bring its lines in
    basis: str  # what makes the counts estimates

    @property
    def total(self) -> int:
        return sum(cell.count for cell in self.cells.values())

    def joined(self, rows: Heading, columns: Heading) -> EvictionCell:
        cells = [cell for (row, column), cell in self.cells.items() if row in rows.names and column in columns.names]
        return EvictionCell(sum(cell.count for cell in cells), NOTHING.union(*(cell.selection for cell in cells)))


@dataclass(frozen=True)
class Matrix:
    """One side, under the headings that both share."""

    side: EvictionSide
    grid: list[list[EvictionCell]]  # by row and column
    fetchers: list[Selection]  # by column

    @staticmethod
    def of(side: EvictionSide, rows: list[Heading], columns: list[Heading]) -> Matrix:
        grid = [[side.joined(row, column) for column in columns] for row in rows]
        fetchers = [NOTHING.union(*(side.fetchers.get(name, NOTHING) for name in column.names)) for column in columns]
        return Matrix(side, grid, fetchers)


@dataclass(frozen=True)
class Evictions:
    """What the evictions view is drawn from. Rows evict, and columns are evicted."""

    by: str
    unit: str  # line or page
    level: str
    rows: list[Heading]
    columns: list[Heading]
    before: Matrix
    after: Matrix
    thread: int | None  # whose misses alone are counted


_EVICTIONS = Key[EvictionSide]("evictions")


def evictions(evaluation: Evaluation, view: Viewpoint) -> Evictions:
    level, thread = evaluation.level(view.level), shown_thread(evaluation, view)
    by = view.evictions_by if view.evictions_by and view.evictions_by in EVICTIONS_BY else "array"

    def side(stage: Stage) -> EvictionSide:
        # Pairs of accesses, and one thread's evictions, need a run of their own; the other forms come with the counts.
        needs_run = by == "access-pair" or thread is not None
        counted = stage if needs_run else evaluation.best_counted(stage, tlb=level.is_tlb)
        return evaluation.best_result(
            _EVICTIONS.of(counted, level, by, thread), lambda: _side(counted, level, by, thread)
        )

    sides = [side(evaluation.before), side(evaluation.after)]
    rows, columns = _headings(sides, by == "array")
    before, after = (Matrix.of(side, rows, columns) for side in sides)
    return Evictions(by, line_name(level), level.name, rows, columns, before, after, thread)


def _side(stage: Stage, level: CacheLevel, by: str, thread: int | None) -> EvictionSide:
    counts, chain = counts_at(stage, level), chain_to(stage.target, level)
    names = [*(placed.shown_name for placed in stage.accesses.objects), _NO_OBJECT]
    selections = site_selections(stage)
    labels = {} if by == "array" else site_labels(stage)
    basis = "sampled windows" if stage.is_estimated else launch_coverage(stage)
    if thread is not None:
        counts, coverage = _of_one_thread(stage, chain, counts, thread)
        basis = basis or coverage

    def access(site: int, owner: int) -> str:
        if site == _ANY_SITE:
            return f"any access to {names[owner]}"
        label = str(labels.get(site, "access"))
        # A recorded trace has only loads and stores, so its regions tell them apart.
        return label if stage.kernel else f"{label} in {names[owner]}"

    fetchers: dict[str, Selection] = defaultdict(frozenset)
    for site, owner, _ in counts.by_cause:
        victim_names = [access(site, owner), access(_ANY_SITE, owner)] if by == "access-pair" else [names[owner]]
        for name in victim_names:
            fetchers[name] |= selections[site]
    if by == "access-pair":
        pairs, coverage = _by_victims_site(stage, chain, counts, thread)
        named = [(site, owner, access(other, victim), count) for (site, owner, other, victim), count in pairs.items()]
        basis = basis or coverage
    else:
        named = [(site, owner, names[victim], count) for (site, owner, victim), count in counts.evictions.items()]
    totals, evictors = Counter[tuple[str, str]](), defaultdict[tuple[str, str], Selection](frozenset)
    for site, owner, victim, count in named:
        evictor = names[owner] if by == "array" else access(site, owner)
        totals[evictor, victim] += count
        evictors[evictor, victim] |= selections[site]
    cells = {key: EvictionCell(stage.scaled(count), evictors[key]) for key, count in totals.most_common() if count}
    return EvictionSide(cells, dict(fetchers), basis)


def _headings(sides: list[EvictionSide], is_square: bool) -> tuple[list[Heading], list[Heading]]:
    """Returns the rows and the columns. In a square, an array's evictions of itself lie on the diagonal."""
    rows, columns = Counter[str](), Counter[str]()
    for side in sides:
        for (row, column), cell in side.cells.items():
            rows[row] += cell.count
            columns[column] += cell.count
    if is_square:
        rows = columns = rows + columns
    return _largest(rows), _largest(columns)


def _largest(totals: Counter[str]) -> list[Heading]:
    """Returns the largest in order of their names, which stays as a slider moves, and one heading for the rest."""
    ranked = [name for name, _ in totals.most_common()]
    kept = len(ranked) if len(ranked) <= MOST_SHOWN else MOST_SHOWN - 1
    headings = [Heading(name, frozenset([name])) for name in sorted(ranked[:kept])]
    if kept < len(ranked):
        headings.append(Heading(f"{len(ranked) - kept:,} more", frozenset(ranked[kept:])))
    return headings


def _of_one_thread(
    stage: Stage, chain: Sequence[CacheLevel], counts: LevelCounts, thread: int
) -> tuple[LevelCounts, str]:
    """Reduces each count of evictions to the thread's share in a part of the trace, and says which part that is."""
    by_all, own = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
    followed, coverage = _followed(stage, chain)
    for (site, owner, _, victim), evicting_thread, count in followed:
        by_all[site, owner, victim] += count
        if evicting_thread == thread:
            own[site, owner, victim] += count
    shares = Counter({key: counts.evictions[key] * count // by_all[key] for key, count in own.items()})
    return replace(counts, evictions=+shares), coverage


def _by_victims_site(
    stage: Stage, chain: Sequence[CacheLevel], counts: LevelCounts, thread: int | None
) -> tuple[Counter[_Pair], str]:
    """Divides each count of evictions among the sites that had fetched the victims, as a part of the trace does.

    It also returns which part that is, if that makes the result an estimate.
    """
    fetchers = defaultdict[int, set[int]](set)
    for site, owner, _ in counts.by_cause:
        fetchers[owner].add(site)
    seen, coverage = defaultdict[tuple[int, int, int], Counter[int]](Counter), ""
    if any(len(fetchers[victim]) != 1 for _, _, victim in counts.evictions):
        followed, coverage = _followed(stage, chain)
        for (site, owner, other, victim), evicting_thread, count in followed:
            if other in fetchers[victim] and thread in (None, evicting_thread):
                seen[site, owner, victim][other] += count
    pairs = Counter[_Pair]()
    for (site, owner, victim), count in counts.evictions.items():
        shares = seen[site, owner, victim] or Counter(fetchers[victim] if len(fetchers[victim]) == 1 else [_ANY_SITE])
        passed = given = 0
        for other, share in shares.items():  # rounding the running sum keeps the total
            passed += share
            pairs[site, owner, other, victim] = count * passed // shares.total() - given
            given += pairs[site, owner, other, victim]
    return pairs, coverage


def _followed(stage: Stage, chain: Sequence[CacheLevel]) -> tuple[list[tuple[_Pair, int, int]], str]:
    """Returns the `_pairs` in a bounded part of the trace, and which part that is."""
    begin(stage.checkpoint, "following the lines")
    stretches, coverage = stretches_of(stage)
    parts = filter(len, (stretch.cached for stretch in stretches))
    return [pair for accesses in parts for pair in _pairs(stage, chain, accesses)], coverage


def _pairs(stage: Stage, chain: Sequence[CacheLevel], accesses: Chunk) -> Iterator[tuple[_Pair, int, int]]:
    """Runs the accesses through empty caches. Yields the last level's evictions, with their thread and count."""
    machine, log = Machine(chain), MissLog(Detail.SOURCES | Detail.IDENTITY)
    for chunk in accesses.pieces():
        stage.checkpoint()
        machine.run([chunk], [log])
    misses, threads = log.misses(), chain[-1].threads
    evicting, fetching = log.evictions(copies_used(chain[-1], misses.thread))
    objects = stage.accesses.blame_map.owners(misses.address).astype(np.int64) + 1  # so that "none" is 0
    width = int(objects.max()) + 1
    causes, cause_of_miss = np.unique(misses.site * width + objects, return_inverse=True)
    pairs = cause_of_miss[evicting] * len(causes) + cause_of_miss[fetching]
    keys, counts = tallied(pairs * threads + misses.thread[evicting])
    for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
        pair, thread = divmod(key, threads)
        (site, owner), (other, victim) = (divmod(int(causes[cause]), width) for cause in divmod(pair, len(causes)))
        yield (site, owner - 1, other, victim - 1), thread, count
