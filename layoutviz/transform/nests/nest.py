"""Loop nests as a pass sees them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from layoutviz.analysis.accesses import references
from layoutviz.analysis.counted_loops import loop_name
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.dependences import Dependence, runs_backwards
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.scanning import Bound, Range, conditions_for_any_point, scan
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.symbols import (
    Extreme,
    LoopIndex,
    Unknown,
    as_c,
    indices,
    is_fixed,
    leaves,
    nested_call,
    slope,
)
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.transform.nests.band import Band, Link
from layoutviz.transform.nests.checks import checks_for
from layoutviz.transform.nests.function_copy import FunctionCopy, drop_dead_branches
from layoutviz.transform.nests.generate import FALLBACK, NestGenerator, splice
from layoutviz.transform.nests.pieces import Distribution, NestPiece


class Nest:
    """An innermost loop with the loops round it. Two nests may share their outer loops."""

    def __init__(self, routine: FunctionCopy, loops: Sequence[Loop[Block]]) -> None:
        self._routine, self._loops = routine, loops
        self._analyses: dict[tuple[int, int], BandAnalysis | Refusal] = {}
        names = [loop_name(routine.flow, loop, routine.name_of) for loop in loops]
        self.loops = tuple(name + f"_{n + 1}" * (name in names[:n]) for n, name in enumerate(names))
        """The names of their variables, the outermost first."""
        blocks = sorted(loops[-1].blocks, key=routine.flow.rank.__getitem__)
        self._accesses = [own for block in blocks for own in block.instructions if references(own)]
        self.accesses: tuple[Instruction, ...] = tuple(routine.originals[own] for own in self._accesses)
        """Those of the innermost loop."""

    def __str__(self) -> str:
        return f"the nest over {', '.join(self.loops)}{on_line(self._accesses[0])}"

    @cached_property
    def _space(self) -> IterationSpace:
        routine, root = self._routine, self._loops[0]
        loads = {own for block in root.blocks for own in block.instructions if own.opcode == "load"}
        return IterationSpace(routine.module.data_layout, routine.flow, root, routine.name_of, loads)

    def strides(self, access: Instruction) -> dict[str, int | None]:
        """The bytes by which each loop's variable moves one of `accesses` in a step; None where that is no constant."""
        own = self._accesses[self.accesses.index(access)]
        address = self._space.term(own.operands[references(own)[-1].pointer], own.block).polynomial
        data = [each.value for each in leaves(address) if isinstance(each, Unknown)]
        clamped = {
            index for each in address.symbols if isinstance(each, Extreme) for index in indices(Polynomial.symbol(each))
        }
        found: dict[str, int | None] = {}
        for name, loop in zip(self.loops, self._loops, strict=True):
            index = self._space.start(loop)[0]
            stride = slope(address, index)
            is_data = any(isinstance(each, Instruction) and each.block in loop.blocks for each in data)
            found[name] = stride.constant_term if stride.is_constant and not is_data and index not in clamped else None
        return found

    def most_trips(self, loop: str) -> int | None:
        """How many iterations one run of the loop has at most, if its bounds tell."""
        if not (counted := self._space.counted_or_none(self._loops[self.loops.index(loop)])):
            return None
        spans = [low + high for low in counted.lower for high in counted.upper]
        domain = self._space.domain(counted.index.header)
        found = []
        for span in (own for own in spans if counted.index not in own.symbols or len(spans) == 1):
            try:
                found.append(self._space.assumptions.highest(span, domain + counted.upper))
            except Unprovable:
                continue
        return min((max(own.constant_term + 1, 0) for own in found if own.is_constant), default=None)

    def dependences(self, loops: Sequence[str] = ()) -> list[Dependence]:
        """Those that the named loops or the ones between them carry; by default any loop. It may raise a `Refusal`.

        They are those of the code as a plan would leave it, and hold under that plan's conditions.
        """
        levels = self._levels(loops or self.loops)
        analysis = self._analysis(min(levels), max(levels))
        return [analysis.band.explained(link) for link in analysis.links]

    def plan(self, order: Sequence[str] = (), tiles: Mapping[str, int] | None = None) -> Plan:
        """The loops in `order` trade places so as to come in that order. Those in `tiles` get a loop over tiles of
        that many iterations, outside all loops that are named. It raises a `Refusal` unless that is legal.
        """
        levels, tiled = self._levels(order), self._levels(list(tiles or ()))
        if not levels + tiled or any(size < 1 for size in (tiles or {}).values()):
            raise ValueError("a plan needs an order, or tiles of at least one iteration")
        moved = dict(zip(sorted(levels), levels, strict=True))
        named = [*levels, *tiled] if tiled else [level for level in levels if moved[level] != level] or levels
        first, last = min(named), max(named)

        def starting_at(top: int) -> Plan:
            sizes = {level - top: size for level, size in zip(tiled, (tiles or {}).values(), strict=True)}
            return Plan(self, self._analysis(top, last), [moved.get(n, n) - top for n in range(top, last + 1)], sizes)

        plan = starting_at(first)
        # Tests between two loops would run many times, and keep a later pass from tiling across them.
        with suppress(Refusal):
            while plan.conditions and not tiled and first and self._only_steps_through(first - 1):
                first -= 1
                plan = starting_at(first)
        return plan

    def _only_steps_through(self, level: int) -> bool:
        """That loop holds nothing but the next one, and does not merely repeat it."""
        loop, inner = self._loops[level : level + 2]
        own = (instruction for block in loop.blocks - inner.blocks for instruction in block.instructions)
        moves = any(self.strides(access)[self.loops[level]] != 0 for access in self.accesses)
        return moves and len(loop.children) == 1 and not any(map(references, own))

    def _levels(self, names: Sequence[str]) -> list[int]:
        if len(set(names)) < len(names) or not set(names) <= set(self.loops):
            raise ValueError(f"{', '.join(names)} are not different loops of {self}")
        return [self.loops.index(name) for name in names]

    def _analysis(self, first: int, last: int) -> BandAnalysis:
        if (first, last) not in self._analyses:
            try:
                self._analyses[first, last] = BandAnalysis(Band(self._routine, self._loops[first : last + 1]))
            except Refusal as refusal:
                self._analyses[first, last] = refusal
        if isinstance(found := self._analyses[first, last], Refusal):
            raise found
        return found


def nests_of(module: Module, function: Function) -> list[Nest]:
    """Of two loops or more and with an access in the innermost, in the function and in those that it calls.

    The originals that an earlier rewrite keeps for when its tests fail are left out.
    """
    found = []
    for routine in (FunctionCopy(module, own) for own in module.reachable_from(function)):
        flow = routine.flow
        for innermost in (loop for loop in flow.loops if loop.parent and not loop.children):
            loops = [innermost]
            while loops[0].parent:
                loops.insert(0, loops[0].parent)
            is_spare = any(own.name.startswith(FALLBACK) for loop in loops for own in flow.graph.pred[loop.header])
            if not is_spare and (nest := Nest(routine, loops)).accesses:
                found.append(nest)
    return found


class BandAnalysis:
    """All that the plans for one band share."""

    def __init__(self, band: Band) -> None:
        self.band, self.distribution = band, Distribution(band)
        self.piece_of = {own: piece for piece in self.distribution.pieces for own in self.distribution.accesses(piece)}
        try:
            for piece in self.distribution.pieces:
                self._require_some_work(piece)
        except Unprovable:
            raise Refusal("its inner loop never runs", band.loops[-1].latches[0].terminator) from None
        self.links = band.links(list(self.piece_of))

    def _require_some_work(self, piece: NestPiece) -> None:
        """With an empty loop moved inwards, the loops round it would spin where the old nest ended at once."""
        assumptions = self.band.space.assumptions
        if not assumptions.allows(piece.domain):
            raise Unprovable
        for condition in conditions_for_any_point(piece.domain, self.band.indices[: piece.level], assumptions):
            if is_fixed(condition):
                assumptions.require(condition)


class Plan:
    """A rewrite that is known to be legal. `Nest.plan` makes one, and `rewrite` carries it out."""

    def __init__(self, nest: Nest, analysis: BandAnalysis, order: Sequence[int], tiles: Mapping[int, int]) -> None:
        self.nest, self._analysis, self._band = nest, analysis, analysis.band
        band, pieces = analysis.band, analysis.distribution.pieces
        for link in analysis.links:
            if pieces.index(analysis.piece_of[link.source]) > pieces.index(analysis.piece_of[link.sink]):
                raise band.broken(link, "giving the statements outside the inner loop a nest of their own")
        self._nests = [(piece, self._ranges(piece, order, tiles)) for piece in pieces]
        self._checks = checks_for(band, list(analysis.piece_of), (own for _, ranges in self._nests for own in ranges))

    def _ranges(self, piece: NestPiece, order: Sequence[int], tiles: Mapping[int, int]) -> list[Range]:
        """A piece outside the innermost loop follows the new order where that is legal, and is not tiled."""
        band, piece_of = self._band, self._analysis.piece_of
        links = [link for link in self._analysis.links if piece_of[link.source] is piece is piece_of[link.sink]]
        is_body, own_order = piece.level == len(band.loops), [level for level in order if level < piece.level]
        if broken := next((link for link in links if _is_reversed(link, own_order, tiles if is_body else {})), None):
            if is_body:
                raise band.broken(broken, "tiling" if tiles else "that order")
            own_order.sort()
        sizes: dict[LoopIndex, int] = {band.indices[level]: size for level, size in tiles.items() if is_body}
        ranges = scan(piece.domain, [band.indices[level] for level in own_order], sizes, band.space.assumptions)
        if not all(bounds.lower and bounds.upper for bounds in ranges):
            raise Refusal("no bounds can be found for the new loops", band.loops[-1].latches[0].terminator)
        return ranges

    @property
    def conditions(self) -> tuple[str, ...]:
        """What is tested at run time, in words. Where a test fails, the original loops run."""
        return tuple(self._checks.in_words())

    @property
    def nest_count(self) -> int:
        """More than one where statements outside the innermost loop get loops of their own."""
        return len(self._nests)

    @property
    def c(self) -> str:
        """The new loops, as C."""
        return nests_as_c(self._nests, self.conditions)

    def overlaps(self, other: Plan) -> bool:
        """Two plans that share a loop cannot both be carried out."""
        return not self._band.loops[0].blocks.isdisjoint(other._band.loops[0].blocks)


def _is_reversed(link: Link, order: Sequence[int], tiles: Mapping[int, int]) -> bool:
    """Two iterations may share a tile, so a step forward in a tiled loop makes up for no step back in another."""
    directions = link.directions
    return any(directions[level] == ">" for level in tiles) or runs_backwards([directions[level] for level in order])


def apply_plans(module: Module, plans: Iterable[Plan]) -> None:
    """Carries the plans out in the module where their nests were found, or in an unchanged copy such as a fork's."""
    plans = list(plans)
    if any(plan.overlaps(other) for number, plan in enumerate(plans) for other in plans[:number]):
        raise ValueError("two plans share a loop")
    for routine in dict.fromkeys(plan._band.routine for plan in plans):
        function, own = module.functions[routine.function.name], [p for p in plans if p._band.routine is routine]
        twins = routine.twins_in(function)
        drop_dead_branches(function)
        for plan in sorted(own, key=lambda plan: -routine.flow.rank[plan._band.loops[0].header]):
            new = NestGenerator(plan._band, plan._analysis.distribution, plan._checks)  # later ones may use its results
            splice(function, twins, plan._band.loops[0], new, new.write(plan._nests))
        drop_dead_branches(function)
        if any(plan._band.sums for plan in own):
            promote_slots(function)


def nests_as_c(nests: Sequence[tuple[NestPiece, list[Range]]], conditions: Sequence[str]) -> str:
    lines = [f"/* provided that {', '.join(conditions)} */"] * bool(conditions)
    for piece, ranges in nests:
        lines += ["  " * depth + _header(own) for depth, own in enumerate(ranges)]
        lines.append("  " * len(ranges) + f"{{ /* {_body(piece)} */ }}")
    return "\n".join(lines)


def _body(piece: NestPiece) -> str:
    accesses = [own for own in piece.needed if references(own)]
    lines = sorted({own.location.line for own in accesses if own.location and own.location.line})
    place = (
        "the statements" if not lines else f"line {lines[0]}" if not lines[1:] else f"lines {lines[0]} to {lines[-1]}"
    )
    is_held = any(own.name == "held" for own in accesses)
    return place + ", with the running value kept in its array element" * is_held


def _header(bounds: Range) -> str:
    name, scale = bounds.index.name, bounds.index.scale
    first = nested_call("max" if scale > 0 else "min", [_end(own, scale, "ceild", 0) for own in bounds.lower])
    beyond, relation = (1, "<") if scale > 0 else (-1, ">")
    stop = nested_call("min" if scale > 0 else "max", [_end(own, scale, "floord", beyond) for own in bounds.upper])
    step = {1: "++", -1: "--"}.get(scale, f" {'+' if scale > 0 else '-'}= {abs(scale)}")
    return f"for (long {name} = {first}; {name} {relation} {stop}; {name}{step})"


def _end(bound: Bound, scale: int, rounding: str, beyond: int) -> str:
    if beyond and bound.times == 1 and bound.limit.is_constant:
        return as_c((bound.limit + 1) * scale)
    if bound.times == 1 or (beyond and not scale % bound.times):
        return as_c(bound.limit * (scale // bound.times) + beyond)
    quotient = f"{rounding}({as_c(bound.limit)}, {bound.times})"
    return f"{scale}*" * (scale != 1) + quotient + {0: "", 1: " + 1", -1: " - 1"}[beyond]
