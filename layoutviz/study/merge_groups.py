"""Lays out a stretch of the trace, before and after, for the merge-group heatmap."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import gcd

import numpy as np

from layoutviz.engine.arrays import Array, Ints
from layoutviz.engine.chunk import stretch
from layoutviz.plugin.stage import Stage
from layoutviz.study.labels import site_labels

SHOWN_ACCESSES = 40
SCALAR = -1
_TALLEST_ACCESS = 64  # rows; a longer one, such as a `memset`, is cut short
_SEARCH_MARGIN = 4096  # how far past the stretch a pass may have moved one of its accesses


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


@dataclass(frozen=True)
class MergeGroups:
    """Rows are the bytes touched, by object and address; stretches that nothing touches are left out."""

    before: MergeSide
    after: MergeSide
    row_labels: dict[int, str]  # for each row that does not continue the one below it
    bands: list[tuple[str, int, int]]  # object, first row, end row
    row_bytes: int
    total: int  # accesses in the whole "before" trace


@dataclass(frozen=True)
class _Access:
    number: int
    address: int
    size: int
    is_store: bool
    site: int
    key: Hashable  # the access ID and direction, which survive passes
    execution: int  # how often that key has run before


def _keys(stage: Stage) -> list[Hashable]:
    if stage.kernel is None:
        return [0, 1]
    return [(site.instruction.access_id, site.is_store) for site in stage.trace.sites]


def _accesses(stage: Stage, start: int) -> Iterator[_Access]:
    keys, skipped, number = _keys(stage), start, start
    runs: Counter[Hashable] = Counter()
    for chunk in stage.accesses.chunks():
        for site, count in enumerate(np.bincount(chunk.site[:skipped]).tolist()):
            runs[keys[site]] += count
        rest, skipped = chunk[skipped:], max(skipped - len(chunk), 0)
        for at in range(len(rest)):
            site = int(rest.site[at])
            yield _Access(
                number,
                int(rest.address[at]),
                int(rest.size[at]),
                bool(rest.is_store[at]),
                site,
                keys[site],
                runs[keys[site]],
            )
            runs[keys[site]] += 1
            number += 1


def _position_of(stage: Stage, wanted: dict[Hashable, int]) -> int | None:
    """The number of the first access whose key has run `wanted[key]` times before."""
    keys, passed = _keys(stage), 0
    sites = {key: [site for site, own in enumerate(keys) if own == key] for key in wanted}
    left = dict(wanted)
    for chunk in stretch(stage.accesses.chunks(), 0, None) if wanted else ():
        found = []
        for key in wanted:
            positions = np.flatnonzero(np.isin(chunk.site, sites[key]))
            found += positions[left[key] : left[key] + 1].tolist()
            left[key] -= len(positions)
        if found:
            return passed + int(min(found))
        passed += len(chunk)
    return None


def merge_groups(before: Stage, after: Stage, start: int | None, count: int = SHOWN_ACCESSES) -> MergeGroups:
    """With no `start`, the stretch begins at the first access of the busiest merged group."""
    joins: dict[Hashable, Hashable] = {}
    busiest: dict[Hashable, int] = {}
    if after.kernel:
        merged = [
            (int(runs), site)
            for site, runs in zip(after.trace.sites, after.trace.site_counts, strict=True)
            if site.instruction.merged_from
        ]
        most = max((runs for runs, _ in merged), default=0)
        for runs, site in merged:
            members = [(member, site.is_store) for member in site.instruction.merged_from]
            joins.update(dict.fromkeys(members, (site.instruction.access_id, site.is_store)))
            busiest.update(dict.fromkeys(members if runs == most > 0 else (), 0))
    total = before.accesses.length
    if start is None:
        start = _position_of(before, busiest) or 0
        start *= start > count // 4  # a few accesses before the first group are context worth showing
    start = max(min(start, total - count), 0)
    shown = list(islice(_accesses(before, start), count))
    twins = {(joins.get(access.key, access.key), access.execution): None for access in shown}
    first = _position_of(after, dict(reversed(twins.keys()))) if after is not before else start
    if first is None:  # a pass made new accesses, so only the position can match
        answering = list(islice(_accesses(after, start), count))
    else:
        nearby = islice(_accesses(after, first), count + _SEARCH_MARGIN)
        answering = list(islice((access for access in nearby if (access.key, access.execution) in twins), len(twins)))
    merged_keys = set(joins.values())
    groups = {twin: number for number, twin in enumerate(twin for twin in twins if twin[0] in merged_keys)}
    return _laid_out((before, shown), (after, answering), joins, groups, total)


def _cell(stage: Stage, access: _Access) -> tuple[str, int]:
    """The object, and the offset that the access would have without padding."""
    number = stage.accesses.address_map.owner(access.address)
    if number < 0:
        return "", access.address
    placed = stage.accesses.objects[number]
    layout = stage.kernel.setup(placed.name).layout if stage.kernel else None
    offset = access.address - placed.address
    return placed.name, layout.unpadded_offset(offset) if layout else offset


def _element_name(stage: Stage, name: str, offset: int) -> str:
    if name not in stage.arrays:
        return f"{name}+{offset}"
    layout = stage.arrays[name].layout
    index, within = divmod(offset, layout.element_bytes)
    indices = []
    for extent in layout.extents[:0:-1]:
        index, column = divmod(index, extent)
        indices.append(column)
    ordered = [*indices, index] if layout.column_major else [index, *indices[::-1]]
    return name + "".join(f"[{each}]" for each in ordered) + f"+{within}" * bool(within)


def _laid_out(
    first: tuple[Stage, list[_Access]], second: tuple[Stage, list[_Access]], joins: dict[Hashable, Hashable],
    groups: dict[tuple[Hashable, int], int], total: int,
) -> MergeGroups:  # fmt: skip
    spans = [[(*_cell(stage, access), access.size) for access in shown] for stage, shown in (first, second)]
    unit = gcd(*(number for side in spans for _, offset, size in side for number in (offset, size))) or 1
    order = {placed.name: number for number, placed in enumerate(first[0].accesses.objects)}
    cells = {
        (order.get(name, -1), name, offset + step * unit)
        for side in spans
        for name, offset, size in side
        for step in range(min(size // unit, _TALLEST_ACCESS))
    }
    rows: dict[tuple[str, int], int] = {}
    labels, bands, row = {}, dict[str, tuple[int, int]](), -1
    for _, name, offset in sorted(cells):
        row += 1 + (bool(rows) and name not in bands)
        if (name, offset - unit) not in rows:
            labels[row] = _element_name(first[0], name, offset)
        rows[name, offset] = row
        bands[name] = bands.get(name, (row, row))[0], row + 1

    def side(stage: Stage, shown: list[_Access], own: list[tuple[str, int, int]]) -> MergeSide:
        names = site_labels(stage)
        table = np.array([
            (
                access.address, access.size, access.is_store, rows[name, offset], min(size // unit, _TALLEST_ACCESS),
                groups.get((joins.get(access.key, access.key), access.execution), SCALAR),
            )
            for access, (name, offset, size) in zip(shown, own, strict=True)
        ], np.int64).reshape(-1, 6).T  # fmt: skip
        texts = [
            f"{names.get(access.site, 'access')}: {_element_name(first[0], *span[:2])}"
            for access, span in zip(shown, own, strict=True)
        ]
        return MergeSide(
            shown[0].number if shown else 0, table[0], table[1], table[2] > 0, table[3], table[4], table[5], texts
        )

    return MergeGroups(
        side(*first, spans[0]),
        side(*second, spans[1]),
        labels,
        [(name, *span) for name, span in bands.items()],
        unit,
        total,
    )
