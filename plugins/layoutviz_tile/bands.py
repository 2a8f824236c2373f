"""Which loops of a nest to tile, and whether that could help."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from layoutviz.plugin import Context
from layoutviz.plugin.nests import Nest, Plan, Refusal

_FEW_TRIPS = 4


@dataclass(frozen=True)
class Band:
    """Loops that may be tiled together."""

    nest: Nest
    loops: tuple[str, ...]

    def plan(self, size: int) -> Plan:
        return self.nest.plan(self.loops, dict.fromkeys(self.cut_by(size), size))

    def cut_by(self, size: int) -> list[str]:
        """A loop that fits in one tile needs no loop over tiles."""
        return [loop for loop in self.loops if (self.nest.most_trips(loop) or size + 1) > size]

    def changes_with(self, size: int) -> bool:
        """Tiles of the outermost loop alone leave the order as it is."""
        return any(loop != self.loops[0] for loop in self.cut_by(size))


def worthwhile_loops(nest: Nest) -> tuple[str, ...]:
    """Without the outer loops that only repeat the rest, and without inner ones over a few neighbours."""
    strides = [nest.strides(access) for access in nest.accesses]
    loops = list(nest.loops)
    while loops and (nest.most_trips(loops[0]) in (0, 1) or all(own[loops[0]] == 0 for own in strides)):
        loops.pop(0)
    while len(loops) > 2 and (nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
        loops.pop()
    return tuple(loops)


def widest_band(nest: Nest, loops: tuple[str, ...]) -> tuple[Band | None, Refusal | None]:
    """The longest run of `loops` that may be tiled, by preference an inner one; and why all of them may not."""
    first = None
    for run in _runs(loops):
        try:
            nest.plan(run, dict.fromkeys(run, 2))
        except Refusal as refusal:
            first = first or refusal
        else:
            return Band(nest, run), first
    return None, first


def _runs(loops: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for length in range(len(loops), 1, -1):
        yield from (loops[start : start + length] for start in reversed(range(len(loops) - length + 1)))


def has_distant_reuse(context: Context, nest: Nest) -> bool:
    """Some line is used again by an outer loop, after a whole run of the inner ones."""
    loops, first_level = worthwhile_loops(nest), context.target.caches[0]
    for access in nest.accesses if loops[1:] else ():
        strides = nest.strides(access)
        *outer, inner = (first_level.line if (step := strides[loop]) is None else abs(step) for loop in loops)
        if inner and any(step < first_level.line for step in outer):
            return True
    for array in context.arrays.values() if loops[1:] else ():  # a stencil, whose next row or plane uses this one
        rows = {own.subscripts[0] for own in array.accesses if own.subscripts and own.instruction in nest.accesses}
        extents = array.layout.extents
        if len(rows) > 1 and extents[1:] and array.layout.bytes * (len(rows) + 1) > extents[0] * first_level.size:
            return True
    return False
