"""Who evicts whom at one level, before and after."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, site_selections
from layoutviz.study.session import Evaluation
from layoutviz.study.views.evictions.victims import UNSEEN, by_victims_site
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.stretches import chain_to, family
from layoutviz.targets.model import CacheLevel

EVICTIONS_BY = ("array", "access", "access-pair")
MOST_SHOWN = 10  # rows, and columns
_NO_OBJECT = "(none)"


@dataclass(frozen=True)
class Cell:
    count: int
    selection: Selection  # the accesses that evict


@dataclass(frozen=True)
class EvictionSide:
    cells: dict[tuple[str, str], Cell]  # by evictor and victim; none has a count of 0
    fetchers: dict[str, Selection]  # for each victim, the accesses that bring its lines in
    basis: str  # what makes the counts estimates

    @property
    def total(self) -> int:
        return sum(cell.count for cell in self.cells.values())

    def joined(self, rows: Heading, columns: Heading) -> Cell:
        own = [cell for (row, column), cell in self.cells.items() if row in rows.names and column in columns.names]
        return Cell(sum(cell.count for cell in own), NOTHING.union(*(cell.selection for cell in own)))


@dataclass(frozen=True)
class Heading:
    text: str
    names: frozenset[str]  # one, or all the rare ones


@dataclass(frozen=True)
class Matrix:
    side: EvictionSide
    grid: list[list[Cell]]  # by row and column
    fetchers: list[Selection]  # by column


@dataclass(frozen=True)
class Evictions:
    by: str
    unit: str  # line or page
    level: str
    rows: list[Heading]  # of both sides, the largest first
    columns: list[Heading]
    before: Matrix
    after: Matrix


def evictions(evaluation: Evaluation, view: Viewpoint) -> Evictions:
    level, session = evaluation.level(view.level), evaluation.session
    by, is_tlb = view.evictions_by if view.evictions_by in EVICTIONS_BY else "array", level is evaluation.target.tlb

    def side(stage: Stage, exact: Stage | None) -> EvictionSide:
        if by != "access-pair" and exact and exact.has_counts(tlb=is_tlb):  # as the report does
            stage = exact
        known: EvictionSide | None = session.exact.peek((evictions, exact, level, by))
        return known or session.kept((evictions, stage, level, by), lambda: _side(stage, level, str(by)))

    sides = list(map(side, (evaluation.before, evaluation.after), evaluation.exact_stages))
    rows, columns = _headings(sides, by == "array")
    before, after = (
        Matrix(
            own,
            [[own.joined(row, column) for column in columns] for row in rows],
            [NOTHING.union(*(own.fetchers.get(name, NOTHING) for name in column.names)) for column in columns],
        )
        for own in sides
    )
    return Evictions(str(by), "page" if is_tlb else "line", level.name, rows, columns, before, after)


def _side(stage: Stage, level: CacheLevel, by: str) -> EvictionSide:
    chain = chain_to(stage.target, level)
    counts = stage.counts(tlb=level is stage.target.tlb)[len(chain) - 1]
    names = [*(family(placed.name) for placed in stage.accesses.objects), _NO_OBJECT]
    selections, labels = site_selections(stage), site_labels(stage) if by != "array" else {}
    is_sampled = bool(stage.kernel and stage.kernel.launch and stage.kernel.launch.sampled)
    basis = "sampled windows" if stage.is_estimated else "sampled work-groups" * is_sampled

    def access(site: int, owner: int) -> str:
        """A recorded trace has only loads and stores, so its regions tell them apart."""
        if site == UNSEEN:
            return f"any access to {names[owner]}"
        return str(labels.get(site, "access")) + f" in {names[owner]}" * (not stage.kernel)

    fetchers: dict[str, Selection] = defaultdict(frozenset)
    for site, owner, _ in counts.by_cause:
        for name in (access(site, owner), access(UNSEEN, owner)) if by == "access-pair" else (names[owner],):
            fetchers[name] |= selections[site]
    if by == "access-pair":
        split, part = by_victims_site(stage, chain, counts)
        found = [(site, owner, access(other, victim), count) for (site, owner, other, victim), count in split.items()]
        basis = basis or part
    else:
        found = [(site, owner, names[victim], count) for (site, owner, victim), count in counts.evictions.items()]
    totals, evictors = Counter[tuple[str, str]](), defaultdict[tuple[str, str], Selection](frozenset)
    for site, owner, victim, count in found:
        key = names[owner] if by == "array" else access(site, owner), victim
        totals[key] += count
        evictors[key] |= selections[site]
    cells = {key: Cell(stage.scaled(count), evictors[key]) for key, count in totals.most_common() if count}
    return EvictionSide(cells, dict(fetchers), basis)


def _headings(sides: list[EvictionSide], is_square: bool) -> tuple[list[Heading], list[Heading]]:
    """Where both are arrays they have one order, so that an array's evictions of itself lie on the diagonal."""
    rows, columns = Counter[str](), Counter[str]()
    for side in sides:
        for (row, column), cell in side.cells.items():
            rows[row] += cell.count
            columns[column] += cell.count
    return _largest(rows + columns if is_square else rows), _largest(rows + columns if is_square else columns)


def _largest(totals: Counter[str]) -> list[Heading]:
    """In order of their names, which stays as a slider moves."""
    ranked = [name for name, _ in totals.most_common()]
    kept = len(ranked) if len(ranked) <= MOST_SHOWN else MOST_SHOWN - 1
    rest = [Heading(f"{len(ranked) - kept:,} more", frozenset(ranked[kept:]))] * (kept < len(ranked))
    return [*(Heading(name, frozenset([name])) for name in sorted(ranked[:kept])), *rest]
