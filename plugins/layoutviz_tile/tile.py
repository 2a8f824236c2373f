"""Chooses which loops of each nest to tile, and by what sizes, and has them rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Context, Pass, option
from layoutviz.plugin.nests import (
    Nest,
    Plan,
    Refusal,
    busy_nests,
    by_nest,
    cost_with,
    dependence_table,
    find_nests,
    for_nests,
    nests_kept_by_openmp,
    rewrite,
)
from layoutviz_tile.bands import Tiling, has_distant_reuse, updating_loops, widest_band, worthwhile_loops
from layoutviz_tile.search import TileSearch

Bands = dict[Nest, tuple[str, ...]]  # the loops to tile in each nest
_MANY_UPDATES = 1_000_000
_LARGEST = 1 << 20
_MOST_PRICED, _LEAST_PRICED = 12, 3  # tilings: of all nests together, and of each
_SIZED_LOOP = re.compile(r"\s*(\w+)\s*(?::\s*(\d{1,9})\s*)?")


@dataclass(frozen=True)
class Tile(Pass):
    """Runs nested loops one small block at a time, so that cache lines are used again before they are evicted."""

    position = 35

    size: int = option(0, "Iterations of each loop in a tile. 0: as `sizes` says.", maximum=_LARGEST, slider_end=128)
    loops: str = option("", "The loop variables to tile, such as i/j. Empty: as many as is legal.")
    sizes: str = option(
        "",
        "Loops in their order inside a tile, and the size of each that is cut, such as i/k:32/j:256. "
        "Empty: the fastest.",
    )

    def apply(self, context: Context) -> None:
        nests, kept = find_nests(context), nests_kept_by_openmp(context)
        for refusal in kept:
            context.missed(f"{refusal}.", refusal.at)
        if not (nests or kept):
            context.missed("The code has no nested loops with a load or store in the innermost one.")
        if not nests:
            return
        if self.size:
            bands = self._bands(context, nests)
            tilings = [Tiling.of(nest, dict.fromkeys(bands[nest], self.size)) for nest in bands]
            plans = _planned(context, tilings, f"one tile of {self.size}")
        elif self.sizes:
            plans = _planned(context, _as_sized(context, nests, self.sizes))
        else:
            bands = self._bands(context, nests if self.loops else busy_nests(context, nests))
            if plans := _fastest(context, nests, bands):
                _settle(context, list(plans), nests, bands)
        for tiling in plans:
            context.applied(f"Cut {tiling.in_words()}.", tiling.nest.accesses[0])
        context.checkpoint()
        rewrite(context, list(plans.values()))

    def _bands(self, context: Context, nests: list[Nest]) -> Bands:
        return _named_bands(context, nests, re.findall(r"\w+", self.loops)) if self.loops else _bands(context, nests)

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, int]]:
        if context.target.gpu:
            return []
        nests = [nest for nest in busy_nests(context, find_nests(context)) if context.executions(nest.accesses[0])]
        nests = [nest for nest in nests if not nest.is_tiled]
        if any(updating_loops(nest) and context.executions(nest.accesses[0]) > _MANY_UPDATES for nest in nests):
            return [{}]  # tiles may keep them in registers, however small the arrays
        if not nests or sum(array.layout.bytes for array in context.arrays.values()) <= context.target.caches[0].size:
            return []
        return [{}] if any(has_distant_reuse(context, nest) for nest in nests) else []


def _bands(context: Context, nests: list[Nest]) -> Bands:
    """Returns the widest legal band of each nest. Where some nests stand to gain, the others are left alone."""
    bands, hopeful = {}, [nest for nest in nests if has_distant_reuse(context, nest)] or nests
    for nest in nests:
        loops, at = worthwhile_loops(nest), nest.accesses[0]
        if len(loops) < 2 or nest not in hopeful:
            why = (
                "only one of them moves through memory"
                if len(loops) < 2
                else "tiles would not let them reuse more data"
            )
            context.missed(f"Kept {nest}: {why}. The option `loops` tiles them all the same.", at)
            continue
        context.checkpoint()
        band, refusal = widest_band(nest, loops)
        context.checkpoint()
        if refusal:
            context.missed(f"Cannot tile {', '.join(loops)} in {nest}: {refusal}.", refusal.at or at)
        context.show(dependence_table(nest, band or loops))
        if band:
            bands[nest] = band
    return bands


def _named_bands(context: Context, nests: list[Nest], names: list[str]) -> Bands:
    """Returns the loops that the user named, in each nest where they may be tiled."""
    bands = {}
    for nest in _with_loops(context, nests, names, "loops"):
        loops = tuple(loop for loop in nest.loops if loop in names)
        try:
            nest.plan(loops, dict.fromkeys(loops, 2))
            bands[nest] = loops
        except Refusal as refusal:
            context.missed(f"Cannot tile {', '.join(loops)} in {nest}: {refusal}.", refusal.at or nest.accesses[0])
        context.show(dependence_table(nest, loops))
    return bands


def _with_loops(context: Context, nests: list[Nest], names: list[str], option_name: str) -> list[Nest]:
    """Returns the nests that have all those loops, or says what is wrong with the option."""
    matching = [nest for nest in nests if set(names) <= set(nest.loops)]
    if not nests:
        context.missed("No nested loops have that number. They count from 1, in the order of the code.")
    elif len(set(names)) < 2 or not matching:
        listed = "; ".join(dict.fromkeys(", ".join(nest.loops) for nest in nests))
        context.missed(f"`{option_name}` must name two or more nested loops. The code has loops over {listed}.")
        return []
    return matching


def _as_sized(context: Context, nests: list[Nest], text: str) -> list[Tiling]:
    """Returns the tilings that the option `sizes` asks for."""
    tilings = []
    for setting, its_nests in by_nest(text, nests):
        parts = [_SIZED_LOOP.fullmatch(part) for part in setting.split("/")]
        sizes = {part[1]: int(part[2] or 0) for part in parts if part}
        if len(sizes) < len(parts) or not 0 < max(sizes.values()) <= _LARGEST:
            context.missed(f"`sizes` names each loop once, and some with a size up to {_LARGEST:,}: i/k:32/j:256.")
            continue
        for nest in _with_loops(context, its_nests, list(sizes), "sizes"):
            tilings.append(Tiling.of(nest, sizes))
            context.show(dependence_table(nest, list(sizes)))
    return tilings


def _planned(context: Context, tilings: list[Tiling], one_tile: str = "one tile") -> dict[Tiling, Plan]:
    """Plans each tiling that changes something and shares no loop with an earlier one, and says why not the others."""
    plans: dict[Tiling, Plan] = {}
    for tiling in tilings:
        nest, at = tiling.nest, tiling.nest.accesses[0]
        if not tiling.cut or (tiling.keeps_order and not tiling.makes_tiles):
            context.missed(f"Kept {nest}: the inner ones fit in {one_tile}.", at)
            continue
        try:
            plan = tiling.plan()
        except Refusal as refusal:
            context.missed(f"Cannot cut {tiling.in_words()}: {refusal}.", refusal.at or at)
            continue
        if any(map(plan.overlaps, plans.values())):
            context.missed(f"Kept {nest}: they share a loop with busier ones that were tiled.", at)
        else:
            plans[tiling] = plan
    return plans


def _settle(context: Context, tilings: list[Tiling], nests: list[Nest], bands: Bands) -> None:
    """States the choice: as one `size` where that would do the same, since it has a slider, and else as `sizes`."""
    size = max(tilings[0].sizes)
    if len(nests) == 1 and tilings == [Tiling.of(nests[0], dict.fromkeys(bands[nests[0]], size))]:
        context.chose("size", size)
    else:
        context.chose("sizes", for_nests({tiling.nest: str(tiling) for tiling in tilings}, nests))


def _fastest(context: Context, nests: list[Nest], bands: Bands) -> dict[Tiling, Plan]:
    """Searches each nest on its own, and keeps the tiles if together they also speed up the whole run."""
    if not bands:
        return {}
    present = cost_with(context, [], for_ranking=True)
    most_priced = max(_MOST_PRICED // len(bands), _LEAST_PRICED)
    searches = [TileSearch(context, nests, nest, band, present, most_priced) for nest, band in bands.items()]
    for search in searches:
        context.show(search.table())
    searches.sort(key=lambda search: search.cost)
    plans = _planned(context, [search.best for search in searches if search.best])
    # The ranking may have used samples, so the winners must also win on the whole run.
    if plans and cost_with(context, list(plans.values())) >= cost_with(context, []):
        plans = {}
    for nest in bands:
        if not any(tiling.nest is nest for tiling in plans):
            context.missed(f"Kept {nest}: no tile size that was tried is faster.", nest.accesses[0])
    return plans
