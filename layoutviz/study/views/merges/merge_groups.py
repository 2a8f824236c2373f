"""Lays out a stretch of the trace, before and after, for the merge-group heatmap."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import gcd

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.pipeline.context import Remark
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import Selection, site_selections
from layoutviz.study.views.merges.merge_matching import Access, Executions, listed, successors
from layoutviz.study.views.merges.merge_reasons import Explanations, ScalarReason
from layoutviz.study.views.places import Span, element_name, moved_address, span_of

SHOWN_ACCESSES = 40
SCALAR = -1
_TALLEST_ACCESS = 64  # rows; a longer one, such as a `memset`, is cut short


@dataclass(frozen=True)
class MergeSide:
    """Parallel arrays, one entry per access in program order."""

    first: int  # the number of the first access in its trace
    address: Ints
    size: Ints
    is_store: Array
    row: Ints  # of its lowest byte
    height: Ints  # in rows
    group: Ints  # the vector access that it joins or is, numbered from 0; -1 for none
    labels: list[str]
    reason: Ints  # why it is not merged: an index into `reasons`, or -1
    blocker: Array  # the column of what is in its way; a call lies halfway between two; NaN if none is shown
    selections: list[Selection]


@dataclass(frozen=True)
class Group:
    """One execution of a vector access."""

    label: str
    members: int
    bits: int


@dataclass(frozen=True)
class MergeGroups:
    """Rows are the bytes touched, by object and address; stretches that nothing touches are left out."""

    before: MergeSide
    after: MergeSide
    row_labels: dict[int, str]  # for each row that does not continue the one below it
    bands: list[tuple[str, int, int]]  # object, first row, end row
    row_bytes: int
    total: int  # accesses in the whole "before" trace
    groups: list[Group]
    reasons: list[ScalarReason]  # the commonest first


def merge_groups(
    before: Stage, after: Stage, start: int | None, count: int = SHOWN_ACCESSES, remarks: Iterable[Remark] = ()
) -> MergeGroups:
    """With no `start`, the stretch begins at the first access of the busiest merged group. `remarks` give reasons."""
    old, new, total = Executions(before), Executions(after), before.accesses.length
    start = max(min(_busiest_start(old, new, count) if start is None else start, total - count), 0)
    chunk, runs = old.window(start, count)
    shown = listed(chunk, start)
    twins: list[Access | None] = list(shown)
    if after is not before:
        twins = successors(old, new, shown, runs, [moved_address(before, after, access) for access in shown])
    answering = sorted(set(filter(None, twins)), key=lambda access: access.number)
    if not answering:  # a pass made new accesses, so only the position can match
        answering = listed(new.window(start, count)[0], start)
    merged = [access for access in answering if new.is_merged(access.site)]
    numbers: dict[Access | None, int] = {access: number for number, access in enumerate(merged)}
    names = site_labels(after)
    explained = Explanations(after, remarks, twins, names)
    rows = _Rows(
        before, [[span_of(stage, each) for each in side] for stage, side in ((before, shown), (after, answering))]
    )

    def side(stage: Stage, own: list[Access], fates: list[Access | None], spans: list[Span]) -> MergeSide:
        labels = names if stage is after else site_labels(stage)
        table = np.array([
            (
                access.address, access.size, access.is_store, rows.row[name, offset], rows.height(size),
                numbers.get(fate, SCALAR), explained.number(fate),
            )
            for access, fate, (name, offset, size) in zip(own, fates, spans, strict=True)
        ], np.int64).reshape(-1, 7).T  # fmt: skip
        texts = [
            f"{labels.get(access.site, 'access')}: {element_name(before, *span[:2])}"
            for access, span in zip(own, spans, strict=True)
        ]
        blockers = explained.blockers(old if stage is before else new, own, fates)
        selections = site_selections(stage)
        return MergeSide(
            own[0].number if own else 0, table[0], table[1], table[2] > 0, table[3], table[4], table[5], texts,
            table[6], blockers, [selections[access.site] for access in own],
        )  # fmt: skip

    return MergeGroups(
        side(before, shown, twins, rows.spans[0]),
        side(after, answering, list(answering), rows.spans[1]),
        rows.labels,
        [(name, *band) for name, band in rows.bands.items()],
        rows.unit,
        total,
        [Group(str(names.get(each.site, "access")), len(new.keys[each.site]), 8 * each.size) for each in merged],
        explained.reasons,
    )


def _busiest_start(old: Executions, new: Executions, count: int) -> int:
    counts = new.stage.trace.site_counts.tolist() if new.stage.kernel else []
    merged = {site: runs for site, runs in enumerate(counts) if runs and new.is_merged(site)}
    most = max(merged.values(), default=0)
    busiest = [key for site, runs in merged.items() if runs == most for key in new.keys[site]]
    start = old.position_of(dict.fromkeys(busiest[:count], 0)) or 0
    return start * (start > count // 4)  # a few accesses before the first group are context worth showing


class _Rows:
    """One row for each unit of bytes that either side touches."""

    def __init__(self, before: Stage, spans: list[list[Span]]) -> None:
        self.spans = spans
        self.unit = gcd(*(number for side in spans for _, offset, size in side for number in (offset, size))) or 1
        order = {placed.name: number for number, placed in enumerate(before.accesses.objects)}
        cells = {
            (order.get(name, -1), name, offset + step * self.unit)
            for side in spans
            for name, offset, size in side
            for step in range(self.height(size))
        }
        self.row: dict[tuple[str, int], int] = {}
        self.labels: dict[int, str] = {}
        self.bands: dict[str, tuple[int, int]] = {}
        row = -1
        for _, name, offset in sorted(cells):
            row += 1 + (bool(self.row) and name not in self.bands)
            if (name, offset - self.unit) not in self.row:
                self.labels[row] = element_name(before, name, offset)
            self.row[name, offset] = row
            self.bands[name] = self.bands.get(name, (row, row))[0], row + 1

    def height(self, size: int) -> int:
        return min(size // self.unit, _TALLEST_ACCESS)
