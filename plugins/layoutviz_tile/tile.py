"""Chooses which loops of each nest to tile, and by what size, and has them rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Context, Pass, Row, Table, option
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with, dependence_table, find_nests, rewrite

_FIRST_SIZES = (8, 16, 32, 64)
_SMALLEST, _LARGEST = 2, 1024
_LEAST_GAIN = 0.002
_FEW_TRIPS = 4


@dataclass(frozen=True)
class Tile(Pass):
    """Runs a loop nest one small block at a time, so that lines are used again before they are evicted."""

    position = 35

    size: int = option(
        0, "Iterations of each loop in a tile. 0: the size that costs least.", maximum=1 << 20, slider_end=128
    )
    loops: str = option("", "The loop variables to tile, such as i/j. Empty: as many as is legal.")

    def apply(self, context: Context) -> None:
        nests = find_nests(context)
        if not nests:
            context.missed("The code has no nest of two loops or more with an access in the innermost.")
            return
        bands = _named_bands(context, nests, re.findall(r"\w+", self.loops)) if self.loops else _bands(context, nests)
        size = self.size or _cheapest_size(context, bands)
        if not size:
            return
        context.chose("size", size)
        plans, refusals = _plans(bands, size)
        for band in bands:
            nest, at = band.nest, band.nest.accesses[0]
            if band in plans:
                context.applied(f"Tiled {', '.join(band.cut_by(size))} by {size} in {nest}.", at)
            elif refusal := refusals.get(band):
                context.missed(f"Cannot tile {nest} by {size}: {refusal}.", refusal.at or at)
            elif not band.changes_with(size):
                context.missed(f"Kept {nest}: its inner loops fit in one tile of {size}.", at)
            else:
                context.missed(f"Kept {nest}: it shares a loop with a busier nest that was tiled.", at)
        context.checkpoint()
        rewrite(context, list(plans.values()))

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, int]]:
        if context.target.gpu:
            return []
        nests = [nest for nest in find_nests(context) if context.executions(nest.accesses[0])]
        if not nests or sum(array.layout.bytes for array in context.arrays.values()) <= context.target.caches[0].size:
            return []
        return [{}] if any(_has_distant_reuse(context, nest) for nest in nests) else []


def _bands(context: Context, nests: list[Nest]) -> list[TileableLoops]:
    """Returns the widest legal band of each nest. Where some nests stand to gain, the others are left alone."""
    bands, hopeful = [], [nest for nest in nests if _has_distant_reuse(context, nest)] or nests
    for nest in nests:
        loops, at = _worthwhile_loops(nest), nest.accesses[0]
        if len(loops) < 2 or nest not in hopeful:
            why = "only one of its loops moves through memory" if len(loops) < 2 else "it has no reuse to gain"
            context.missed(f"Kept {nest}: {why}. The option `loops` tiles it all the same.", at)
            continue
        context.checkpoint()
        band, refusal = _widest_band(nest, loops)
        context.checkpoint()
        if refusal:
            context.missed(f"Cannot tile {', '.join(loops)} in {nest}: {refusal}.", refusal.at or at)
        context.show(dependence_table(nest, band.loops if band else loops))
        if band:
            bands.append(band)
    return bands


def _named_bands(context: Context, nests: list[Nest], names: list[str]) -> list[TileableLoops]:
    """Returns the loops that the user named, in each nest where they may be tiled."""
    bands, matching = [], [nest for nest in nests if set(names) <= set(nest.loops)]
    if len(set(names)) < 2 or not matching:
        listed = "; ".join(dict.fromkeys(", ".join(nest.loops) for nest in nests))
        context.missed(f"`loops` must name two or more loops of one nest. The nests are over {listed}.")
        return []
    for nest in matching:
        loops = tuple(loop for loop in nest.loops if loop in names)
        try:
            nest.plan(loops, dict.fromkeys(loops, 2))
            bands.append(TileableLoops(nest, loops))
        except Refusal as refusal:
            context.missed(f"Cannot tile {', '.join(loops)} in {nest}: {refusal}.", refusal.at or nest.accesses[0])
        context.show(dependence_table(nest, loops))
    return bands


def _plans(bands: list[TileableLoops], size: int) -> tuple[dict[TileableLoops, Plan], dict[TileableLoops, Refusal]]:
    """Plans each band that the size changes, unless it shares a loop with an earlier one.

    A band that can be tiled may still be refused for one size, as when its bounds would overflow.
    """
    plans: dict[TileableLoops, Plan] = {}
    refusals: dict[TileableLoops, Refusal] = {}
    for band in (band for band in bands if band.changes_with(size)):
        try:
            plan = band.plan(size)
        except Refusal as refusal:
            refusals[band] = refusal
            continue
        if not any(map(plan.overlaps, plans.values())):
            plans[band] = plan
    return plans, refusals


def _cost(context: Context, bands: list[TileableLoops], size: int, *, for_ranking: bool = False) -> int:
    plans, _ = _plans(bands, size)
    return cost_with(context, list(plans.values()), for_ranking=for_ranking)


def _cheapest_size(context: Context, bands: list[TileableLoops]) -> int:
    """Returns the size that costs least, or 0 if none helps.

    It tries powers of two, on past either end while that pays.
    """
    if not bands:
        return 0
    present, costs = cost_with(context, [], for_ranking=True), dict[int, int]()
    pending = list(_FIRST_SIZES)
    while pending:
        for size in pending:
            costs[size] = _cost(context, bands, size, for_ranking=True)
        near = min(costs.values()) * (1 + _LEAST_GAIN)
        best = max((size for size in costs if costs[size] <= near), key=lambda size: (costs[size] < present, size))
        beside = (best // 2, best * 2) if costs[best] < present else (_FIRST_SIZES[0] // 2,)
        pending = [size for size in beside if size not in costs and _SMALLEST <= size <= _LARGEST]
    # The ranking may have used samples, so the winner must also win on the whole run.
    helps = costs[best] < present * (1 - _LEAST_GAIN) and _cost(context, bands, best) < cost_with(context, [])
    rows = [Row((size, costs[size]), "strong" if helps and size == best else "plain") for size in sorted(costs)]
    rows.append(Row(("no tiles", present), "plain" if helps else "strong"))
    caption = "Of sizes that cost the same, the largest wins. For a long trace these costs come from samples."
    context.show(Table("Tile sizes", ("size", "cost"), tuple(rows), caption))
    if not helps:
        context.missed(f"No tile size from {min(costs)} to {max(costs)} lowers the cost.", bands[0].nest.accesses[0])
    return best if helps else 0


@dataclass(frozen=True)
class TileableLoops:
    """A band: neighbouring loops of a nest that may be tiled together."""

    nest: Nest
    loops: tuple[str, ...]

    def plan(self, size: int) -> Plan:
        return self.nest.plan(self.loops, dict.fromkeys(self.cut_by(size), size))

    def cut_by(self, size: int) -> list[str]:
        """Returns the loops that get a loop over tiles. One that fits in a single tile needs none."""
        return [loop for loop in self.loops if (self.nest.most_trips(loop) or size + 1) > size]

    def changes_with(self, size: int) -> bool:
        """Whether that size changes the order of the iterations, which tiles of the outermost loop alone do not."""
        return any(loop != self.loops[0] for loop in self.cut_by(size))


def _worthwhile_loops(nest: Nest) -> tuple[str, ...]:
    """Returns the nest's loops, without outer ones that only repeat the rest, and without very short inner ones."""
    strides = [nest.strides(access) for access in nest.accesses]
    loops = list(nest.loops)
    while loops and (nest.most_trips(loops[0]) in (0, 1) or all(by_loop[loops[0]] == 0 for by_loop in strides)):
        loops.pop(0)
    while len(loops) > 2 and (nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
        loops.pop()
    return tuple(loops)


def _widest_band(nest: Nest, loops: tuple[str, ...]) -> tuple[TileableLoops | None, Refusal | None]:
    """Returns the longest run of `loops` that may be tiled, by preference an inner one, and why all of them may not."""
    first_refusal = None
    for run in _runs(loops):
        try:
            nest.plan(run, dict.fromkeys(run, 2))
        except Refusal as refusal:
            first_refusal = first_refusal or refusal
        else:
            return TileableLoops(nest, run), first_refusal
    return None, first_refusal


def _runs(loops: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for length in range(len(loops), 1, -1):
        yield from (loops[start : start + length] for start in reversed(range(len(loops) - length + 1)))


def _has_distant_reuse(context: Context, nest: Nest) -> bool:
    """Whether an outer loop uses some line again, after a whole run of the inner ones."""
    loops, first_level = _worthwhile_loops(nest), context.target.caches[0]
    if len(loops) < 2:
        return False
    for strides in map(nest.strides, nest.accesses):
        *outer, inner = (first_level.line if (step := strides[loop]) is None else abs(step) for loop in loops)
        if inner and any(step < first_level.line for step in outer):
            return True
    for array in context.arrays.values():  # a stencil, whose next row or plane uses this one
        rows = {use.subscripts[0] for use in array.accesses if use.subscripts and use.instruction in nest.accesses}
        extents = array.layout.extents
        if len(rows) > 1 and len(extents) > 1 and array.layout.bytes * (len(rows) + 1) > extents[0] * first_level.size:
            return True
    return False
