"""Finds which loops of a nest may be tiled together, and whether that could pay."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from layoutviz.plugin import Context
from layoutviz.plugin.nests import Nest, Plan, Refusal

_FEW_TRIPS = 4  # a compiler unrolls an inner loop this short


@dataclass(frozen=True)
class Tiling:
    """Loops of one nest in their order inside a tile, each with its iterations there. 0: it is not cut."""

    nest: Nest
    loops: tuple[str, ...]
    sizes: tuple[int, ...]

    @staticmethod
    def of(nest: Nest, sizes: dict[str, int]) -> Tiling:
        """Returns the tiling with the loops in that order. One that fits in a single tile is not cut."""
        needed = (size if size < (nest.most_trips(loop) or size + 1) else 0 for loop, size in sizes.items())
        return Tiling(nest, tuple(sizes), tuple(needed))

    def __str__(self) -> str:
        """As the option `sizes` takes it."""
        return "/".join(f"{loop}:{size}" if size else loop for loop, size in self.by_loop.items())

    @property
    def by_loop(self) -> dict[str, int]:
        return dict(zip(self.loops, self.sizes, strict=True))

    @property
    def cut(self) -> dict[str, int]:
        return {loop: size for loop, size in self.by_loop.items() if size}

    @property
    def keeps_order(self) -> bool:
        return self.loops == tuple(loop for loop in self.nest.loops if loop in self.loops)

    @property
    def makes_tiles(self) -> bool:
        """Whether it does more than an interchange. Cutting the outermost loop alone changes nothing."""
        return any(self.sizes[1:])

    def plan(self) -> Plan:
        return self.nest.plan(self.loops, self.cut)

    def in_words(self) -> str:
        """Returns words such as "the loops over i and j (line 4) into tiles of 32 values of i by 16 values of j"."""
        sizes = " by ".join(f"{size} values of {loop}" for loop, size in self.cut.items())
        order = "" if self.keeps_order else f", with the order {', '.join(self.loops)} inside a tile"
        return f"{self.nest} into tiles of {sizes}{order}"


def worthwhile_loops(nest: Nest) -> tuple[str, ...]:
    """Returns the nest's loops, without outer ones that only repeat the rest, and without very short inner ones."""
    strides = [nest.strides(access) for access in nest.accesses]
    loops = list(nest.loops)
    while loops and (nest.most_trips(loops[0]) in (0, 1) or all(by_loop[loops[0]] == 0 for by_loop in strides)):
        loops.pop(0)
    while len(loops) > 2 and (nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
        loops.pop()
    return tuple(loops)


def widest_band(nest: Nest, loops: tuple[str, ...]) -> tuple[tuple[str, ...], Refusal | None]:
    """Returns the longest run of `loops` that may be tiled, by preference an inner one, and why all of them may not."""
    first_refusal = None
    for run in _runs(loops):
        try:
            nest.plan(run, dict.fromkeys(run, 2))
        except Refusal as refusal:
            first_refusal = first_refusal or refusal
        else:
            return run, first_refusal
    return (), first_refusal


def _runs(loops: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for length in range(len(loops), 1, -1):
        yield from (loops[start : start + length] for start in reversed(range(len(loops) - length + 1)))


def updating_loops(nest: Nest) -> list[str]:
    """Returns the loops that read on, and store to the same elements in each iteration, as a sum's loop does."""
    stores = [nest.strides(access) for access in nest.accesses if access.opcode == "store"]
    loops = worthwhile_loops(nest)
    if not stores:  # the compiler has moved the store out of the inner loop
        return list(loops[-1:])
    return [loop for loop in loops if all(strides[loop] == 0 for strides in stores)]


def has_distant_reuse(context: Context, nest: Nest) -> bool:
    """Whether an outer loop uses some line again, after a whole run of the inner ones."""
    loops, first_level = worthwhile_loops(nest), context.target.caches[0]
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
