"""The pass itself: its options, and the choice of a pattern for each tile."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from layoutviz.plugin import Array, Context, Pass, Row, Table, option
from layoutviz.plugin.layouts import Uses, bank_conflicts, remap, with_calls_inlined
from layoutviz_swizzle.patterns import Pattern, Tile, is_banked

_MOST_ARRAYS = 8
_LEAST_GAIN = 0.01  # in caches; in banks any gain counts
_MERGING = "load-merging"  # a GPU's compiler does as much, so a pattern must not stand in its way
Plan = Mapping[str, Pattern]


@dataclass(frozen=True)
class Swizzle(Pass):
    """XORs a tile's columns with its rows, so that a column spreads over banks or cache sets with no more memory."""

    position = 40

    scope: Literal["legal", "what-if"] = option("legal", "what-if also changes the arrays that other code could see.")
    array: str = option("", "The one array to swizzle; by default each that gains.")
    granule: int = option(
        0, "Elements that stay side by side, a power of two; 0: the widest access.", maximum=1 << 16, slider_end=16
    )
    bits: int = option(0, "How many bits are XORed; 0: enough to reach every bank or set.", maximum=24, slider_end=8)
    shift: int = option(
        -1, "The row's low bits that are skipped; -1: the best, by simulation.", minimum=-1, maximum=24, slider_end=8
    )

    @classmethod
    def suggest(cls, context: Context) -> Iterator[Mapping[str, str]]:
        tiles = [own for own in context.arrays.values() if own.layout.is_plain and bank_conflicts(context, own)]
        if tiles:
            is_legal = context.whole_program or not any(Uses(context, own).visibility() for own in tiles)
            yield {} if is_legal else {"scope": "what-if"}

    def apply(self, context: Context) -> None:
        if self.granule.bit_count() > 1:
            context.missed(f"Nothing is swizzled: the granule must be a power of two, not {self.granule}.")
            return
        working, plan = with_calls_inlined(context), dict[str, Pattern]()
        for array in self._wanted(context, working):
            if pattern := self._choice(context, working, Tile.of(working, array), plan):
                plan[array.name] = pattern
        if plan and working is not context:
            context.continue_from(working)
            context.note("Calls were inlined, so that the addresses could be followed through them.")
        self._carry_out(context, plan)
        for name in plan:
            if left := bank_conflicts(context, context.arrays[name]):
                context.note(f"Conflicts in {name} still cost {left:,} wavefronts, with the accesses as they are.")

    def _wanted(self, told: Context, working: Context) -> list[Array]:
        if self.array:
            if self.array not in working.arrays:
                told.missed(
                    f"The kernel touches no array {self.array}, only {', '.join(working.arrays) or 'registers'}."
                )
            return [own for own in working.arrays.values() if own.name == self.array]
        found = [
            own
            for own in working.arrays.values()
            if own.name == own.group[0]
            and (is_banked(working, own) if working.target.gpu else len(own.layout.extents) > 1)
        ]
        if not found:
            told.missed(
                f"The kernel has no array {'in local memory' if working.target.gpu else 'with rows and columns'}."
            )
        return found[:_MOST_ARRAYS]

    def _swizzle(self, context: Context, tile: Tile, pattern: Pattern) -> bool:
        rows = f" in rows of {tile.columns}" * (len(tile.array.layout.extents) == 1)
        how = f"swizzled{rows}, each element at {pattern.text()}"
        return remap(context, tile.array, lambda *at: tile.mapping(pattern, at), scope=self.scope, how=how)

    def _carry_out(self, context: Context, plan: Plan) -> bool:
        return all(self._swizzle(context, Tile.of(context, context.arrays[name]), own) for name, own in plan.items())

    def _tried(self, working: Context, plan: Plan) -> Context | None:
        trial = working.fork()
        return trial if self._carry_out(trial, plan) else None

    def _choice(self, told: Context, working: Context, tile: Tile, others: Plan) -> Pattern | None:
        """Given what has been chosen for the `others`."""
        name, is_given = tile.array.name, bool(self.bits) and self.shift >= 0
        granule = self.granule or tile.granule_for(_widest_access(working, tile.array))
        if reason := self._hopeless(working, tile, granule, is_given):
            told.missed(f"{name} stays as it is: {reason}.")
            return None
        granules = [granule] if self.granule or is_given else _granules_for_merging(working, tile, granule)
        offered = [
            pattern
            for own in granules
            if self.bits <= tile.most_bits(own)
            for pattern in tile.patterns(own, self.bits or None, self.shift if self.shift >= 0 else None)
        ]
        trials = {own: trial for own in offered if (trial := self._tried(working, {**others, name: own}))}
        if not trials:  # the same call on the real context says why not
            self._swizzle(told, tile, offered[0])
            return None
        if is_given:
            return offered[0]
        after = _MERGING * (len(granules) > 1)
        costs = _costs(self._tried(working, others) or working, trials, tile.array, after)
        best = min(costs, key=costs.__getitem__)
        if not is_banked(working, tile.array) and costs[best] > costs[None] * (1 - _LEAST_GAIN):
            best = None
        told.show(_comparison(name, costs, best, after))
        if best is None:
            told.missed(f"{name} stays as it is: no swizzle that was tried lowers the cost.")
        elif best.granule > granule:
            told.note(
                f"Runs of {best.granule} elements of {name} stay whole, so that a compiler can still merge the "
                f"accesses to them. Add {_MERGING} to see the result, or give granule={granule}."
            )
        return best

    def _hopeless(self, working: Context, tile: Tile, granule: int, is_given: bool) -> str:
        array, most = tile.array, tile.most_bits(granule)
        if array.obstacle or any(array.layout.pads):
            return array.obstacle or "its rows are padded already"
        if is_banked(working, array) and not is_given and not bank_conflicts(working, array):
            return "it has no bank conflicts"
        if most < max(self.bits, 1):
            needed = granule << max(self.bits, 1)
            return (
                f"XOR keeps a column inside its row only if the row's length, {tile.columns}, is a multiple of {needed}"
            )
        if tile.rows < 2 or not tile.patterns(granule, self.bits or None, None):
            return "it has one row" if tile.rows < 2 else "one granule already reaches every bank or set"
        return ""


def _widest_access(context: Context, array: Array) -> int:
    """In bytes."""
    layout, references = context.module.data_layout, Uses(context, array).references()
    return max((layout.store_size(own.type) for _, _, own in references if own.type), default=1)


def _granules_for_merging(context: Context, tile: Tile, least: int) -> list[int]:
    """Larger ones count only where there are accesses to merge."""
    most = tile.granule_for(context.target.vectors("local").load_bits // 8)
    if not is_banked(context, tile.array) or most <= least or context.cost(_MERGING) == context.cost():
        return [least]
    return [1 << power for power in range(most.bit_length()) if 1 << power >= least]


def _costs(
    unchanged: Context, trials: Mapping[Pattern, Context], array: Array, after: str
) -> dict[Pattern | None, int]:
    """Of the code as it is, and of the patterns that were worth simulating."""
    costs: dict[Pattern | None, int] = {None: unchanged.cost(after).total}
    if not is_banked(unchanged, array):  # a CPU's traces are long, so only the best by prediction is
        predicted = {own: trial.predicted_cost().total for own, trial in trials.items()}
        best = min(predicted, key=predicted.__getitem__)
        trials = {best: trials[best]} if predicted[best] < unchanged.predicted_cost().total else {}
    for pattern, trial in trials.items():
        costs[pattern] = trial.cost(after).total
        if not after and not bank_conflicts(trial, array):
            break
    return costs


def _comparison(name: str, costs: Mapping[Pattern | None, int], best: Pattern | None, after: str) -> Table:
    rows = (
        Row(
            (own.text(), own.granule, own.bits, own.shift, cost) if own else ("as it is", None, None, None, cost),
            "strong" if own == best else "plain",
        )
        for own, cost in costs.items()
    )
    caption = (
        "The whole kernel, simulated" + " with neighbouring accesses merged, as a compiler would" * bool(after) + "."
    )
    return Table(f"Swizzles of {name}", ("column", "granule", "bits", "shift", "cost"), tuple(rows), caption)
