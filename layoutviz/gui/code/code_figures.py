"""Turns the figures of each access into a gutter's columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from layoutviz.gui.code.code_gutter import Column
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.code.site_figures import EXCESSES, SiteFigures

SourceLine = tuple[str | None, int | None]
PlacedSites = Sequence[tuple[int, SiteFigures]]  # each with its row


def source_line(site: SiteFigures) -> SourceLine:
    return site.label.file, site.label.line


def placed(sites: Iterable[SiteFigures], row_of: Callable[[SiteFigures], int | None]) -> PlacedSites:
    return [(row, site) for site in sites if (row := row_of(site)) is not None]


def accesses_by_line(sites: Iterable[SiteFigures]) -> dict[SourceLine, Selection]:
    found: dict[SourceLine, Selection] = {}
    for site in sites:
        if site.label.line:
            found[source_line(site)] = found.get(source_line(site), NOTHING) | site.selection
    return found


def _sums(sites: PlacedSites, name: str) -> dict[int, int]:
    sums: Counter[int] = Counter()
    for row, site in sites:
        if name in site.counts:
            sums[row] += site.counts[name]
    return dict(sums)


def columns(before: PlacedSites, after: PlacedSites, level_name: str, *, is_estimate: bool) -> list[Column]:
    """A GPU's excesses come first, where there are any. A column has one side if the passes change nothing in it."""
    found = []
    for name, heading in (*((name, name) for name in EXCESSES.values()), (level_name, f"{level_name} misses")):
        old, new = _sums(before, name), _sums(after, name)
        most = max([*old.values(), *new.values()], default=0)
        if most or (name == level_name and (old or new)):
            found.append(Column("~" * is_estimate + heading, (old,) if old == new else (old, new), most))
    return found


def hottest(shown: Sequence[Column]) -> list[int]:
    """The row with the highest figure in the first column, if there is one."""
    counts = shown[0].sides[0] if shown else {}
    return [max(counts, key=counts.__getitem__)] if counts else []
