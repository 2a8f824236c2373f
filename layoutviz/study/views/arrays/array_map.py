"""An array's elements as a grid, before and after, coloured by one of their properties."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.machine.cache.classify import CONFLICT
from layoutviz.engine.numpy_helpers import Array
from layoutviz.errors import UsageError, unknown
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import SiteBits
from layoutviz.study.accesses.site_classes import HIDDEN, ClassKey, class_key
from layoutviz.study.views.arrays.array_colours import Colours, by_bank, by_class, by_line, by_merge_group, by_set
from layoutviz.study.views.arrays.array_grid import MOST_CELLS, Grid, Region, fits, fitted, in_other_order
from layoutviz.study.views.arrays.element_log import misses_of, who_touches
from layoutviz.targets.model import CacheLevel

SET, MISSES, LINE, BANK, MERGES, CLASS = COLOURINGS = "cache set", "misses", "line", "bank", "merge group", "class"
_CORNER_ROWS, _CORNER_COLUMNS, _MOST_PAD_COLUMNS = 32, 64, 32
_LARGEST_REGION = 1 << 48  # bytes of a recorded trace's
_usual_sizes: WeakKeyDictionary[Stage, int] = WeakKeyDictionary()  # to find one, the file must be read


@dataclass(frozen=True)
class ArraySide:
    grid: Grid
    colours: Colours
    bits: SiteBits
    words: Array  # for each cell, who touches it; only those of the chosen class count
    caveat: str  # if the colours are from part of the run
    touch_caveat: str  # if the words are


@dataclass(frozen=True)
class ArrayMap:
    name: str
    names: list[str]  # the arrays that could be shown
    colouring: str
    before: ArraySide
    after: ArraySide
    key: ClassKey
    size: tuple[int, int]  # rows and columns, enough for both sides
    region: Region
    absence: str  # why the colouring does not apply


@dataclass(frozen=True)
class _Placed:
    layout: ArrayLayout
    address: int
    space: str = "global"


def _arrays(stage: Stage) -> dict[str, _Placed]:
    """A recorded trace has stretches of memory in their place, with elements of its usual size of access."""
    if stage.kernel:
        return {
            name: _Placed(stage.kernel.setup(name).layout or own.layout, own.address, own.space)
            for name, own in stage.arrays.items()
            if own.layout.bytes
        }
    if stage not in _usual_sizes:
        sizes, counts = np.unique(next(stage.accesses.chunks()).size, return_counts=True)
        _usual_sizes[stage] = int(sizes[counts.argmax()])
    size = _usual_sizes[stage]
    return {
        own.name: _Placed(ArrayLayout(size, (-(-min(own.bytes, _LARGEST_REGION) // size),)), own.address)
        for own in stage.accesses.objects
    }


def _merged(stage: Stage) -> set[str]:
    objects = stage.trace.site_objects if stage.kernel else {}
    return {each for site, own in objects.items() if stage.trace.sites[site].instruction.merged_from for each in own}


def _conflicts(stage: Stage, level: CacheLevel) -> Counter[str]:
    """By object, if they have been counted. A recorded trace opens on its misses, so there all of them."""
    found, is_tlb, objects = Counter[str](), level not in stage.target.caches, stage.accesses.objects
    if stage.has_counts(tlb=is_tlb):
        counts = stage.counts(tlb=is_tlb)[0 if is_tlb else stage.target.caches.index(level)]
        for (_, owner, kind), count in counts.by_cause.items():
            if owner >= 0 and (kind == CONFLICT or not stage.kernel):
                found[objects[owner].name] += count
    return found


def _absence(stage: Stage, name: str, space: str, colouring: str, level: CacheLevel) -> str:
    is_local = space in ("local", "region")
    if colouring == BANK and not stage.target.gpu:
        return "Banks are those of a GPU's local memory, and this target is a CPU. Colour by cache set."
    if colouring == BANK and not is_local:
        return f"{name} is not in local memory, and only that has banks."
    if colouring in (SET, MISSES, LINE) and stage.target.gpu and (is_local or space == "private"):
        return f"{name} is in {space} memory, which bypasses the caches." + " Colour by bank." * is_local
    if colouring == SET and level.sets == 1:
        return f"{level.name} has one set, which every element shares. Colour by line or misses."
    if colouring == MERGES and not stage.kernel:
        return "A recorded trace has no code, so nothing is merged."
    return ""


def _opening(colouring: str, size: tuple[int, int], used_columns: int) -> Region:
    """All of it, unless the colours need single elements. Then a corner: where the rows end, for the pad's sake."""
    if colouring in (MISSES, CLASS):
        return 0, size[0], 0, size[1]
    if colouring in (SET, BANK) and size[1] <= MOST_CELLS:
        return 0, min(size[0], 2 * _CORNER_ROWS), 0, size[1]
    if colouring == MERGES:
        return 0, min(size[0], _CORNER_ROWS), 0, min(size[1], _CORNER_COLUMNS + _MOST_PAD_COLUMNS)
    first = max(used_columns - _CORNER_COLUMNS, 0)
    return 0, min(size[0], _CORNER_ROWS), first, min(size[1] - first, _CORNER_COLUMNS + _MOST_PAD_COLUMNS)


def _caveat(stage: Stage, seen: int | None) -> str:
    if seen is not None and seen < stage.accesses.length:
        return f"first {seen:,} accesses"
    launch = stage.kernel.launch if stage.kernel else None
    return "sampled groups" if seen is not None and launch and launch.sampled else ""


def _side(stage: Stage, grid: Grid, colouring: str, level: CacheLevel, key: ClassKey, may_scan: bool) -> ArraySide:
    target, shown_sites = stage.target, key.colours(stage) != HIDDEN
    bits, touched = who_touches(stage, grid, shown_sites, may_scan=may_scan)
    if colouring == MISSES:
        chain = target.caches[: target.caches.index(level) + 1] if level in target.caches else (level,)
        log, unit = misses_of(stage, grid, shown_sites, chain, may_scan=may_scan), f"{level.name} misses"
        colours = Colours("counts", log.values, {unit: log.values}, unit=unit, seen=log.seen)
    elif colouring == CLASS:
        colours = by_class(stage, grid, key)
    elif colouring == MERGES:
        colours = by_merge_group(stage, grid)
    elif colouring == BANK and target.gpu:
        colours = by_bank(grid, target.gpu.banks.word, target.gpu.banks.count)
    else:
        colours = (by_line if colouring == LINE else by_set)(grid, level)
    return ArraySide(grid, colours, bits, touched.values, _caveat(stage, colours.seen), _caveat(stage, touched.seen))


def array_map(
    before: Stage,
    after: Stage,
    name: str | None = None,
    colouring: str | None = None,
    level: CacheLevel | None = None,
    only: str | None = None,
    held: tuple[int, ...] | None = None,
    region: tuple[int, ...] | None = None,
    *,
    may_scan: bool = True,
) -> ArrayMap | None:
    """None where there are no arrays. By default, and for a name that is gone, what the passes changed or conflicts."""
    old, level, merged = _arrays(before), level or before.target.caches[0], _merged(after)
    new = old if after is before else _arrays(after)
    names = [each for each in old if each in new]
    for each in (each for each in names if new[each].layout.moves and not old[each].layout.moves):
        old[each] = replace(old[each], layout=replace(new[each].layout, moves=None))  # as the pass saw its elements
    if colouring is not None and colouring not in COLOURINGS:
        raise UsageError(unknown("colouring", colouring, COLOURINGS))
    if not names:
        return None

    def absence(each: str, wanted: str) -> str:
        return _absence(before, each, old[each].space, wanted, level)

    def interest(each: str) -> tuple[int, ...]:
        layout = new[each].layout
        applies = not (colouring and absence(each, colouring))
        return applies, each in merged, not layout.is_plain, new[each].space == "local", conflicts[each], layout.bytes

    conflicts = _conflicts(before, level)
    chosen = name if name and name in names else max(names, key=interest)
    usual = [MERGES] * (chosen in merged) + [SET] * bool(before.kernel) + [MISSES, BANK, CLASS]
    colouring = colouring or next(own for own in usual if not absence(chosen, own))
    held = in_other_order(tuple(held or ()), old[chosen].layout)
    held = held if fits(held, old[chosen].layout) else ()
    planes = [Grid.of(own[chosen].layout, own[chosen].address, held) for own in (old, new)]
    size = max(own.size[0] for own in planes), max(own.size[1] for own in planes)
    shown, key = fitted(region, size) or _opening(colouring, size, planes[0].used[1]), class_key(before, after, only)
    drawn = LINE if absence(chosen, colouring) else colouring  # nothing is, so it may be the cheapest
    first = _side(before, planes[0].cut_to(shown), drawn, level, key, may_scan)
    second = first if after is before else _side(after, planes[1].cut_to(shown), drawn, level, key, may_scan)
    return ArrayMap(chosen, names, colouring, first, second, key, size, shown, absence(chosen, colouring))
