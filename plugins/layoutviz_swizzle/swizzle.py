"""The pass itself: which bits of an element's row are XORed into which bits of its column, and how it chooses them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple, dataclass
from math import gcd, prod
from typing import Literal

from layoutviz.plugin import Array, Context, Pass, Row, Table, option
from layoutviz.plugin.gpu import widest_request
from layoutviz.plugin.layouts import Index, SwizzleRows, Uses, bank_conflicts, remap, with_calls_inlined

_MOST_SHIFTS = 8

_MOST_ARRAYS = 8
_LEAST_GAIN = 0.01  # in caches; in banks any gain counts
_MERGING = "load-merging"  # IR is counted as written, but a pattern must not stand in its compiler's way


def _is_banked(context: Context, array: Array) -> bool:
    return bool(context.target.gpu) and array.space in ("local", "region")


def _log2(number: int) -> int:
    return max(number.bit_length() - 1, 0)


@dataclass(frozen=True)
class Pattern:
    """The column becomes `column ^ (row >> shift) % 2**bits * granule`."""

    granule: int  # elements that stay side by side
    bits: int
    shift: int

    def column(self, row: Index, column: Index) -> Index:
        mask = (row >> self.shift) & ((1 << self.bits) - 1)
        if self.granule == 1:
            return column ^ mask
        # nvcc merges the accesses within a granule only if their place in it is added last.
        return ((column >> _log2(self.granule)) ^ mask) * self.granule + (column & (self.granule - 1))

    def text(self) -> str:
        row = f"(row >> {self.shift})" if self.shift else "row"
        mask = f"({row} & {(1 << self.bits) - 1})"
        return f"column ^ {mask} * {self.granule}" if self.granule > 1 else f"column ^ {mask}"


@dataclass(frozen=True)
class SwizzledTile:
    """An array as rows, and the banks or cache sets that they should spread over."""

    array: Array
    unit: int  # bytes: a bank's word, or a line
    turn: int  # bytes after which the banks or sets repeat

    @staticmethod
    def of(context: Context, array: Array) -> SwizzledTile:
        gpu, cache = context.target.gpu, context.target.caches[0]
        if gpu and _is_banked(context, array):
            return SwizzledTile(array, gpu.banks.word, gpu.banks.word * gpu.banks.count)
        return SwizzledTile(array, cache.line, cache.line * cache.sets)

    @property
    def columns(self) -> int:
        """The length of a row. An array with one axis is taken as rows that go once round the banks."""
        layout = self.array.layout
        if len(layout.extents) > 1:
            return layout.extents[-1]
        return min(1 << _log2(self.turn // layout.element_bytes), layout.extents[0] & -layout.extents[0])

    @property
    def rows(self) -> int:
        return prod(self.array.layout.extents) // self.columns

    def granule_for(self, width: int) -> int:
        """Returns the fewest elements, a power of two, that hold `width` bytes and fill a word or a line."""
        return 1 << (-(-max(width, self.unit) // self.array.layout.element_bytes) - 1).bit_length()

    def most_bits(self, granule: int) -> int:
        """Returns how many bits can be XORed without carrying a column out of its row."""
        return _log2((self.columns & -self.columns) // granule)

    def patterns(self, granule: int, bits: int, shift: int) -> list[Pattern]:
        """Returns the patterns worth trying, the likeliest first. It chooses `bits` if that is 0, and `shift` if -1."""
        size = self.array.layout.element_bytes
        bits = bits or min(self.most_bits(granule), _log2(self.turn // (granule * (size & -size))))
        if not bits:
            return []
        if shift >= 0:
            return [Pattern(granule, bits, shift)]
        # Short rows already start in different banks, until they have been once round.
        usual = _log2(self.turn // gcd(self.columns * size, self.turn))
        shifts = sorted(range(_log2(self.rows - 1) + 1), key=lambda shift: abs(shift - usual))
        return [Pattern(granule, bits, shift) for shift in shifts[:_MOST_SHIFTS]]

    def mapping(self, pattern: Pattern, subscripts: tuple[Index, ...]) -> list[Index]:
        layout, order = self.array.layout, -1 if self.array.layout.column_major else 1
        *outer, column = subscripts[::order]
        row = outer[0] if outer else column // self.columns
        for index, extent in zip(outer[1:], layout.extents[1:], strict=False):
            row = row * extent + index
        return [*outer, pattern.column(row, column)][::order]


_Patterns = Mapping[str, Pattern]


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
        tiles = [array for array in context.arrays.values() if array.layout.is_plain and bank_conflicts(context, array)]
        if tiles:
            is_legal = context.whole_program or not any(Uses(context, array).visibility() for array in tiles)
            yield {} if is_legal else {"scope": "what-if"}

    def apply(self, context: Context) -> None:
        if self.granule.bit_count() > 1:
            context.missed(f"Nothing is swizzled: the granule must be a power of two, not {self.granule}.")
            return
        working, plan = with_calls_inlined(context), dict[str, Pattern]()
        for array in self._wanted(context, working):
            if pattern := self._choice(context, working, SwizzledTile.of(working, array), plan):
                plan[array.name] = pattern
        if plan and working is not context:
            context.continue_from(working)
            context.note("Calls were inlined, so that the addresses could be followed through them.")
        self._carry_out(context, plan)
        if len(plan) == 1 and context.target.gpu:  # the options can say it all, so the search need not be repeated
            ((name, pattern),) = plan.items()
            for option_name, value in {"array": name, **asdict(pattern)}.items():
                context.chose(option_name, value)
        for name in plan:
            if left := bank_conflicts(context, context.arrays[name]):
                context.note(
                    f"Bank conflicts in {name} still cost {left:,} extra wavefronts, with the accesses as they are."
                )

    def _wanted(self, told: Context, working: Context) -> list[Array]:
        """Returns the arrays to consider. If there are none, a remark to `told` says so."""
        if self.array in working.arrays:
            return [working.arrays[self.array]]
        if self.array:
            names = dict.fromkeys(array.shown_name for array in working.arrays.values())
            told.missed(f"The kernel touches no array {self.array}, only {', '.join(names) or 'registers'}.")
            return []
        firsts = [array for array in working.arrays.values() if array.name == array.group[0]]
        if working.target.gpu:
            kind = f"in {working.target.words.local} memory"
            tiles = [array for array in firsts if _is_banked(working, array)]
        else:
            kind, tiles = "with rows and columns", [array for array in firsts if len(array.layout.extents) > 1]
        if not tiles:
            told.missed(f"The kernel has no array {kind}.")
        return tiles[:_MOST_ARRAYS]

    def _swizzle(self, context: Context, tile: SwizzledTile, pattern: Pattern) -> bool:
        rows = f" in rows of {tile.columns}" if len(tile.array.layout.extents) == 1 else ""
        how = f"swizzled{rows}, each element in its row at {pattern.text()}"
        edit = SwizzleRows(tile.array.name, tile.columns, pattern.shift, pattern.bits, pattern.granule)
        return remap(context, tile.array, lambda *at: tile.mapping(pattern, at), scope=self.scope, how=how, edit=edit)

    def _carry_out(self, context: Context, plan: _Patterns) -> bool:
        return all(
            self._swizzle(context, SwizzledTile.of(context, context.arrays[name]), pattern)
            for name, pattern in plan.items()
        )

    def _tried(self, working: Context, plan: _Patterns) -> Context | None:
        trial = working.fork()
        return trial if self._carry_out(trial, plan) else None

    def _choice(self, told: Context, working: Context, tile: SwizzledTile, others: _Patterns) -> Pattern | None:
        """Picks a tile's pattern, given those of the `others`. It tries on `working`; remarks go to `told`."""
        name, is_given = tile.array.name, bool(self.bits) and self.shift >= 0
        granule = self.granule or tile.granule_for(_widest_access(working, tile.array))
        if reason := self._hopeless(working, tile, granule, is_given):
            told.missed(f"{name} stays as it is: {reason}.")
            return None
        granules = [granule] if self.granule or is_given else _granules_for_merging(working, tile, granule)
        offered = [
            pattern
            for elements in granules
            if self.bits <= tile.most_bits(elements)
            for pattern in tile.patterns(elements, self.bits, self.shift)
        ]
        trials = {pattern: trial for pattern in offered if (trial := self._tried(working, {**others, name: pattern}))}
        if not trials:  # the same call on the real context says why not
            self._swizzle(told, tile, offered[0])
            return None
        if is_given:
            return offered[0]
        after = _MERGING if len(granules) > 1 else ""
        costs = _costs(self._tried(working, others) or working, trials, tile.array, after)
        best = min(costs, key=costs.__getitem__)
        if not _is_banked(working, tile.array) and costs[best] > costs[None] * (1 - _LEAST_GAIN):
            best = None
        told.show(_comparison(name, costs, best, after))
        if best is None:
            told.missed(f"{name} stays as it is: no swizzle that was tried makes it faster.")
        elif best.granule > granule:
            told.note(
                f"Runs of {best.granule} elements of {name} stay whole, so that a compiler can still merge the "
                f"accesses to them. Add {_MERGING} to see the result, or give granule={granule}."
            )
        return best

    def _hopeless(self, working: Context, tile: SwizzledTile, granule: int, is_given: bool) -> str:
        """Returns why no pattern is worth trying, or ""."""
        array, most = tile.array, tile.most_bits(granule)
        if array.obstacle or any(array.layout.pads):
            return array.obstacle or "its rows are padded already"
        if _is_banked(working, array) and not is_given and not bank_conflicts(working, array):
            return "it has no bank conflicts"
        if most < max(self.bits, 1):
            needed = granule << max(self.bits, 1)
            return (
                f"XOR keeps a column inside its row only if the row's length, {tile.columns}, is a multiple of {needed}"
            )
        if tile.rows < 2:
            return "it has one row"
        return "" if tile.patterns(granule, self.bits, self.shift) else "one granule already reaches every bank or set"


def _widest_access(context: Context, array: Array) -> int:
    """Returns the bytes of the array's widest load or store. In GPU source, that is after the compiler's merging."""
    layout, references = context.module.data_layout, Uses(context, array).references()
    written = max((layout.store_size(reference.type) for _, _, reference in references if reference.type), default=1)
    is_merged = context.kernel.is_gpu_source and _is_banked(context, array)
    return max(written, widest_request(context, array)) if is_merged else written


def _granules_for_merging(context: Context, tile: SwizzledTile, least: int) -> list[int]:
    """Returns the granules to try. Those above `least` count only where there are accesses yet to merge."""
    if not _is_banked(context, tile.array) or context.kernel.is_gpu_source:
        return [least]
    most = tile.granule_for(context.target.vectors("local").load_bits // 8)
    if most <= least or context.cost(_MERGING) == context.cost():
        return [least]
    return [1 << power for power in range(most.bit_length()) if 1 << power >= least]


def _costs(
    unchanged: Context, trials: Mapping[Pattern, Context], array: Array, after: str
) -> dict[Pattern | None, int]:
    """Returns the cost of the code as it is, under None, and of each pattern that was worth simulating."""
    costs: dict[Pattern | None, int] = {None: unchanged.cost(after).total}
    if not _is_banked(unchanged, array):  # a CPU's traces are long, so only the best by prediction is
        predicted = {pattern: trial.predicted_cost().total for pattern, trial in trials.items()}
        best = min(predicted, key=predicted.__getitem__)
        trials = {best: trials[best]} if predicted[best] < unchanged.predicted_cost().total else {}
    for pattern, trial in trials.items():
        costs[pattern] = trial.cost(after).total
        if not after and not bank_conflicts(trial, array):
            break
    return costs


def _comparison(name: str, costs: Mapping[Pattern | None, int], best: Pattern | None, after: str) -> Table:
    rows = []
    for pattern, cost in costs.items():
        cells = (pattern.text(), *astuple(pattern)) if pattern else ("as it is", None, None, None)
        rows.append(Row((*cells, cost), "strong" if pattern == best else "plain"))
    merged = " with neighbouring accesses merged, as a compiler would" if after else ""
    headings = "column", "granule", "bits", "shift", "cost"
    return Table(f"Swizzles of {name}", headings, tuple(rows), f"The whole kernel, simulated{merged}.")
