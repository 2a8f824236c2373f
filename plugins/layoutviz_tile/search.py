"""Searches for the fastest tiles of one nest, with few simulations.

It starts from the tiles that an expert would try: for each likely inner loop, those that half fill a cache level.
From the best of them it doubles or halves one size at a time, for as long as that pays.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from layoutviz.plugin import Context, Row, Table, sets_reached
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with, for_nests
from layoutviz_tile.bands import Tiling, updating_loops

_SMALLEST, _LARGEST = 2, 1024
_LONG_ROW = 2048  # bytes: a vector loop of this length spends little on its start and its end
_SHORTEST_ROW = 256  # bytes, below which the compiler's unrolled vector loop would hardly run
_VECTORS_IN_REGISTERS, _UPDATES_IN_REGISTERS = 8, 32
_ROWS_IN_REGISTERS = 4
_JAMMED = 8  # updates of one element that are made at once
_NARROWEST = 8  # compilers unroll a narrower tile wholly, and may then vectorise across the tiles
_LEAST_GAIN = 0.005
_CLEAR_GAIN = 0.03  # the model cannot tell closer tilings apart
_MOST_INNER_LOOPS = 2


class TileSearch:
    """Prices at most `most_priced` tilings of the loops in `band`, and keeps a record of them."""

    def __init__(
        self, context: Context, nests: list[Nest], nest: Nest, band: tuple[str, ...], present: int, most_priced: int
    ) -> None:
        self._context, self._nests, self._nest, self._band = context, nests, nest, band
        self._present, self._most_priced = present, most_priced
        self._line = context.target.caches[0].line
        # The bytes by which each loop moves an access. Accesses that move alike count once; unknown steps as a line.
        steps = {
            tuple(self._line if (step := strides[loop]) is None else abs(step) for loop in band)
            for strides in map(nest.strides, nest.accesses)
        }
        self._steps = [dict(zip(band, by_loop, strict=True)) for by_loop in sorted(steps)]
        self._memory_order = nest.memory_order(band)
        self._costs: dict[Tiling, int] = {}
        self.plans: dict[Tiling, Plan] = {}
        for seeds in zip(*(self._seeds(order) for order in self._orders()), strict=False):
            for seed in seeds:
                self._price(seed)
        for seed in self._seeds_for_registers():
            self._price(seed)
        self._climb()

    # Where to start

    def _new_lines(self, loop: str) -> float:
        return sum(min(steps[loop] / self._line, 1) for steps in self._steps)

    def _jumps(self, loop: str) -> bool:
        return any(steps[loop] >= self._line for steps in self._steps)

    def _orders(self) -> list[tuple[str, ...]]:
        """Returns an order for each likely inner loop. A loop that walks along all its rows has no rival that jumps."""
        if self._memory_order:
            return [self._memory_order]
        inner_loops = list(reversed(self._band))  # of equals, the one that is already further in comes first
        inner_loops.sort(key=lambda loop: (self._jumps(loop), self._new_lines(loop)))
        inner_loops = [loop for loop in inner_loops if self._jumps(loop) == self._jumps(inner_loops[0])]
        return [(*(loop for loop in self._band if loop != inner), inner) for inner in inner_loops[:_MOST_INNER_LOOPS]]

    def _seeds(self, order: tuple[str, ...]) -> Iterator[Tiling]:
        """Yields square tiles if the inner loop jumps, and otherwise tiles with rows long enough for vectors."""
        first_level, *others = self._context.target.caches
        inner = order[-1]
        if self._jumps(inner):
            side = self._fitting(order, {}, first_level.size)
            narrow = max(self._line // self._element(), _SMALLEST)  # it uses whole lines, and reaches the fewest sets
            roomy = {loop: max(min(narrow, self._room_in_sets(loop) // 2), self._narrowest) for loop in order}
            yield Tiling.of(self._nest, roomy)
            yield Tiling.of(self._nest, dict.fromkeys(order, max(side, 2 * narrow)))
            return
        row = min(_LONG_ROW, first_level.size // 8) // self._element()
        for level in [first_level, *others[:1]]:
            size = self._fitting(order, {inner: row}, level.size)
            yield Tiling.of(self._nest, {**dict.fromkeys(order, size), order[0]: 0, inner: row})
            row *= 4

    def _room_in_sets(self, loop: str) -> int:
        """Returns how many of the loop's steps fit in the sets of L1 that they reach."""
        level = self._context.target.caches[0]
        sets = (sets_reached(level, steps[loop]) for steps in self._steps if steps[loop] > level.line)
        return min([level.sets, *sets]) * level.ways

    def _seeds_for_registers(self) -> Iterator[Tiling]:
        """Where a loop updates the same elements again and again, yields tiles that keep those in registers.

        A compiler does that only for a short loop whose length it knows, so the sizes must divide the loops'.
        """
        *outer, inner = self._orders()[0]
        updating = [loop for loop in outer if loop in updating_loops(self._nest)]
        if self._jumps(inner) or not updating:
            return
        others = dict.fromkeys((loop for loop in outer if loop != updating[-1]), 0)
        vector = self._context.target.vector_bits // 8 // self._element()
        if row := self._dividing(inner, _VECTORS_IN_REGISTERS * vector):
            yield Tiling.of(self._nest, {**others, updating[-1]: _UPDATES_IN_REGISTERS, inner: row})
        if others:  # a block of several rows, which share each vector that is loaded
            *_, across = others
            rows, row = self._dividing(across, _ROWS_IN_REGISTERS), self._dividing(inner, vector * self._block_width)
            if rows and row:
                further_out = {loop: 0 for loop in others if loop != across}
                yield Tiling.of(self._nest, {**further_out, updating[-1]: 0, across: rows, inner: row})
        if jammed := self._dividing(updating[-1], _JAMMED):
            yield Tiling.of(self._nest, {**others, inner: 0, updating[-1]: jammed})

    @property
    def _block_width(self) -> int:
        """The vectors in a row of a block that takes half of the registers. With AVX-512 there are 32, not 16."""
        return 4 if self._context.target.vector_bits >= 512 else 2

    def _dividing(self, loop: str, size: int) -> int:
        """Returns that size or half of it, whichever divides the loop's iterations, or else 0."""
        trips = self._nest.most_trips(loop)
        return next((part for part in (size, size // 2) if trips and part and trips % part == 0), 0)

    @property
    def _narrowest(self) -> int:
        return min(_NARROWEST, max(self._line // self._element(), _SMALLEST))

    def _element(self) -> int:
        """Returns the shortest step of any access, rounded down to a power of two."""
        shortest = min((step for steps in self._steps for step in steps.values() if step), default=self._line)
        return 1 << min(shortest, self._line).bit_length() - 1

    def _fitting(self, order: tuple[str, ...], fixed: dict[str, int], capacity: int) -> int:
        """Returns the largest power of two, for the sizes that are not `fixed`, at which the reused data fit."""
        size = _SMALLEST
        while size < _LARGEST and self._reused_bytes({**dict.fromkeys(order, 2 * size), **fixed}) <= capacity * 0.6:
            size *= 2
        return size

    def _reused_bytes(self, sizes: dict[str, int]) -> int:
        """Returns the bytes of the lines that one step of a tile's outermost loop touches, or two loops' whole tile."""
        loops = list(sizes)[1:] if len(sizes) > 2 else list(sizes)
        total = 0
        for steps in self._steps:
            moving = [loop for loop in loops if steps[loop]]
            elements = prod(min(sizes[loop], self._nest.most_trips(loop) or _LARGEST) for loop in moving)
            total += elements * min([self._line, *(steps[loop] for loop in moving)])
        return total

    # Improving

    def _price(self, tiling: Tiling) -> None:
        if tiling in self._costs or not tiling.makes_tiles or len(self._costs) >= self._most_priced:
            return
        self._context.checkpoint()
        try:
            self.plans[tiling] = tiling.plan()
        except Refusal:  # a band that can be tiled may still be refused for one size, as when a bound would overflow
            return
        self._costs[tiling] = cost_with(self._context, [self.plans[tiling]], for_ranking=True)
        self._context.priced({"sizes": for_nests({self._nest: str(tiling)}, self._nests)}, self._costs[tiling])

    def _climb(self) -> None:
        if not self._costs:  # every seed was as large as the whole nest
            for order in self._orders():
                self._price(Tiling.of(self._nest, {loop: self._halved(loop, 0) for loop in order}))
        tried_from = set[Tiling]()
        while self._costs and (start := self._cheapest()) not in tried_from:
            tried_from.add(start)
            for neighbour in self._neighbours(start):
                self._price(neighbour)
                if self._cheapest() != start:
                    break

    def _cheapest(self) -> Tiling:
        """Returns the first that was priced of those that cost nearly the least."""
        near = min(self._costs.values()) * (1 + _CLEAR_GAIN)
        return next(tiling for tiling, cost in self._costs.items() if cost <= near)

    def _neighbours(self, tiling: Tiling) -> Iterator[Tiling]:
        """Yields tilings a step away, the likeliest gains first."""
        sizes, inner = tiling.by_loop, tiling.loops[-1]
        changes: list[dict[str, int]] = []
        if self._jumps(inner):
            changes += [{loop: self._doubled(size) for loop, size in sizes.items()}]
            changes += [{loop: self._halved(loop, size) for loop, size in sizes.items()}]
        for loop, size in reversed(sizes.items()):
            changes += [{loop: self._doubled(size)}, {loop: self._halved(loop, size)}]
        shortest = 0 if self._jumps(inner) else min(_SHORTEST_ROW, self._context.target.caches[0].size // 32)
        for change in changes:
            if self._jumps(inner) and any(0 < size < self._narrowest for size in change.values()):
                continue
            if not 0 < change.get(inner, 0) * self._element() < shortest:
                yield Tiling.of(self._nest, sizes | change)
        if len(sizes) > 2 and not self._memory_order:
            *outer, second, third, _ = tiling.loops
            yield Tiling.of(self._nest, {loop: sizes[loop] for loop in (*outer, third, second, inner)})

    def _doubled(self, size: int) -> int:
        return 2 * size if size < _LARGEST else 0

    def _halved(self, loop: str, size: int) -> int:
        """Returns the next smaller size. For a loop that is not cut, it is one that makes several tiles."""
        if not size:
            size = min(1 << (self._nest.most_trips(loop) or _LARGEST).bit_length() - 1, 128)
        return max(size // 2, _SMALLEST)

    # The result

    @property
    def best(self) -> Tiling | None:
        """The cheapest tiling, if it beats the nest as it is."""
        if self._costs and self._costs[self._cheapest()] < self._present * (1 - _LEAST_GAIN):
            return self._cheapest()
        return None

    @property
    def cost(self) -> int:
        return self._costs[self.best] if self.best else self._present

    def table(self) -> Table:
        best = self.best
        rows = [
            Row((str(tiling), cost), "strong" if tiling == best else "plain") for tiling, cost in self._costs.items()
        ]
        rows.append(Row(("no tiles", self._present), "plain" if best else "strong"))
        caption = "In the order in which they were tried. For a long trace the model's cycles come from samples."
        return Table(f"Tiles of {self._nest}", ("sizes", "cycles"), tuple(rows), caption)
