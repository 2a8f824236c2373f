"""Loop nests as a pass sees them, and the plans that reorder or tile them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations

from layoutviz.analysis.accesses import references
from layoutviz.analysis.counted_loops import loop_name
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.dependences import Dependence, runs_backwards
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.scanning import Bound, Range, scan
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.symbols import Extreme, Unknown, as_c, indices, leaves, nested_call, slope
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.pipeline.edits import ReorderLoops
from layoutviz.transform.nests.band import Band, Link
from layoutviz.transform.nests.checks import checks_for
from layoutviz.transform.nests.function_copy import FunctionCopy, drop_dead_branches
from layoutviz.transform.nests.generate import NestGenerator, is_spare, splice
from layoutviz.transform.nests.pieces import Distribution, NestPiece, require_some_work
from layoutviz.units import listed


class Nest:
    """An innermost loop with the loops round it. Two nests may share their outer loops."""

    def __init__(self, analysed: FunctionCopy, loops: Sequence[Loop[Block]], number: int = 1) -> None:
        self._analysed, self._loops = analysed, loops
        self.number = number
        """Its place among the nests in the order of the code, from 1."""
        self._analyses: dict[tuple[int, int], BandAnalysis | Refusal] = {}
        names = [loop_name(analysed.flow, loop, analysed.name_of) for loop in loops]
        self.loops = tuple(f"{name}_{level + 1}" if name in names[:level] else name for level, name in enumerate(names))
        """The names of the loops' variables, the outermost first."""
        self._accesses = list(filter(references, analysed.flow.instructions_in(loops[-1])))
        self.accesses: tuple[Instruction, ...] = tuple(analysed.originals[access] for access in self._accesses)
        """The accesses of the innermost loop."""

    def __str__(self) -> str:
        return f"the loops over {listed(self.loops, len(self.loops))}{on_line(self._accesses[0])}"

    @cached_property
    def _space(self) -> IterationSpace:
        root = self._loops[0]
        return self._analysed.iteration_space(root, self._analysed.flow.instructions_in(root))

    def strides(self, access: Instruction) -> dict[str, int | None]:
        """Returns the bytes by which a step of each loop moves one of `accesses`; None where that is no constant."""
        copy = self._accesses[self.accesses.index(access)]
        address = self._space.term(copy.operands[references(copy)[-1].pointer], copy.block).polynomial
        data = [symbol.value for symbol in leaves(address) if isinstance(symbol, Unknown)]
        clamped = {
            index
            for symbol in address.symbols
            if isinstance(symbol, Extreme)
            for index in indices(Polynomial.symbol(symbol))
        }
        strides: dict[str, int | None] = {}
        for name, loop in zip(self.loops, self._loops, strict=True):
            index = self._space.start(loop)[0]
            stride = slope(address, index)
            is_data = any(isinstance(value, Instruction) and value.block in loop.blocks for value in data)
            strides[name] = (
                stride.constant_term if stride.is_constant and not is_data and index not in clamped else None
            )
        return strides

    def memory_order(self, loops: Sequence[str]) -> tuple[str, ...]:
        """Returns the order of these loops in which every access goes through its array from end to end, if any."""
        orders = set()
        for strides in map(self.strides, self.accesses):
            steps = {abs(strides[loop] or 0): loop for loop in loops}
            if 0 in steps or len(steps) < len(loops):
                return ()
            orders.add(tuple(steps[step] for step in sorted(steps, reverse=True)))
        return orders.pop() if len(orders) == 1 else ()

    @property
    def is_tiled(self) -> bool:
        """Whether a pass has tiled it."""
        return any(f"{loop}_tile" in self.loops for loop in self.loops)

    def most_trips(self, loop: str) -> int | None:
        """Returns how many iterations one run of the loop has at most, if its bounds tell."""
        if not (bounds := self._space.counted_or_none(self._loops[self.loops.index(loop)])):
            return None
        spans = [low + high for low in bounds.lower for high in bounds.upper]
        domain = self._space.domain(bounds.index.header) + bounds.upper
        longest = []
        for span in spans:
            if bounds.index not in span.symbols or len(spans) == 1:
                with suppress(Unprovable):
                    longest.append(self._space.assumptions.highest(span, domain))
        return min((max(span.constant_term + 1, 0) for span in longest if span.is_constant), default=None)

    def dependences(self, loops: Sequence[str] = ()) -> list[Dependence]:
        """Returns the dependences that the named loops, or the ones between them, carry; by default any loop.

        They are those of the code as a plan would leave it, and hold under that plan's conditions. It may raise a
        `Refusal`.
        """
        levels = self._levels(loops or self.loops)
        analysis = self._analysis(min(levels), max(levels))
        return [analysis.band.explained(link) for link in analysis.links]

    def plan(self, order: Sequence[str] = (), tiles: Mapping[str, int] | None = None) -> Plan:
        """Returns a plan to reorder or tile the loops, or raises a `Refusal` unless that is legal.

        The loops in `order` trade places so as to come in that order. Those in `tiles` get a loop over tiles of that
        many iterations, outside all loops that are named.
        """
        tiles = tiles or {}
        levels = self._levels(order)
        sizes = dict(zip(self._levels(list(tiles)), tiles.values(), strict=True))
        if not (levels or sizes) or any(size < 1 for size in sizes.values()):
            raise ValueError("a plan needs an order, or tiles of at least one iteration")
        moved = dict(zip(sorted(levels), levels, strict=True))  # each place, and the loop that comes to it
        changing = [level for level in levels if moved[level] != level]
        in_band = changing if changing and not sizes else [*levels, *sizes]
        first, last = min(in_band), max(in_band)

        def starting_at(top: int) -> Plan:
            band_order = [moved.get(level, level) - top for level in range(top, last + 1)]
            return Plan(self, self._analysis(top, last), band_order, {level - top: sizes[level] for level in sizes})

        plan = starting_at(first)
        # Tests between two loops would run many times, and keep a later pass from tiling across them.
        with suppress(Refusal):
            while plan.conditions and not sizes and first and self._only_steps_through(first - 1):
                first -= 1
                plan = starting_at(first)
        return plan

    def _only_steps_through(self, level: int) -> bool:
        """Whether that loop holds nothing but the next one, and does not merely repeat it."""
        loop, inner = self._loops[level : level + 2]
        around = (instruction for block in loop.blocks - inner.blocks for instruction in block.instructions)
        moves = any(self.strides(access)[self.loops[level]] != 0 for access in self.accesses)
        return moves and len(loop.children) == 1 and not any(map(references, around))

    def _levels(self, names: Sequence[str]) -> list[int]:
        if len(set(names)) < len(names) or not set(names) <= set(self.loops):
            raise ValueError(f"{', '.join(names)} are not different loops of {self}")
        return [self.loops.index(name) for name in names]

    def _analysis(self, first: int, last: int) -> BandAnalysis:
        if (first, last) not in self._analyses:
            try:
                self._analyses[first, last] = BandAnalysis(Band(self._analysed, self._loops[first : last + 1]))
            except Refusal as refusal:
                self._analyses[first, last] = refusal
        if isinstance(analysis := self._analyses[first, last], Refusal):
            raise analysis
        return analysis


def nests_of(module: Module, function: Function) -> list[Nest]:
    """Returns the nests of two loops or more with an access in the innermost, in the function and in those it calls.

    The originals that an earlier rewrite keeps for when its tests fail are left out.
    """
    nests: list[Nest] = []
    for analysed in (FunctionCopy(module, reached) for reached in module.reachable_from(function)):
        flow = analysed.flow
        for innermost in (loop for loop in flow.loops if loop.parent and not loop.children):
            loops = [loop for loop in flow.loops if innermost.header in loop.blocks]
            if not is_spare(flow, innermost) and (nest := Nest(analysed, loops, len(nests) + 1)).accesses:
                nests.append(nest)
    return nests


class BandAnalysis:
    """Holds what all the plans for one band share: its pieces, and the dependences between their accesses.

    Without `requires_work` the conditions allow for loops that never run, which the new IR's bounds do not.
    """

    def __init__(self, band: Band, *, requires_work: bool = True) -> None:
        self.band, self.distribution = band, Distribution(band)
        self.piece_of = {
            access: piece for piece in self.distribution.pieces for access in self.distribution.accesses(piece)
        }
        if requires_work:
            for piece in self.distribution.pieces:
                require_some_work(band, piece)
        self.links = band.links(list(self.piece_of))


class Plan:
    """A rewrite that is known to be legal. `Nest.plan` makes one, and `rewrite` carries it out."""

    def __init__(self, nest: Nest, analysis: BandAnalysis, order: Sequence[int], tiles: Mapping[int, int]) -> None:
        self.nest = nest
        self._order, self._tiles = tuple(order), tiles
        self._analysis, self.band = analysis, analysis.band
        self.distribution = analysis.distribution
        band, pieces = analysis.band, analysis.distribution.pieces
        for link in analysis.links:
            if pieces.index(analysis.piece_of[link.source]) > pieces.index(analysis.piece_of[link.sink]):
                raise band.broken(link, "giving the statements outside the inner loop their own loops")
        self._nests = [(piece, self._ranges(piece, order, tiles)) for piece in pieces]
        self.checks = checks_for(band, list(analysis.piece_of), [loop for _, ranges in self._nests for loop in ranges])

    def _ranges(self, piece: NestPiece, order: Sequence[int], tiles: Mapping[int, int]) -> list[Range]:
        """Returns the piece's new loops. Outside the innermost loop it is not tiled, and is reordered only if legal."""
        band, piece_of = self.band, self._analysis.piece_of
        links = [link for link in self._analysis.links if piece_of[link.source] is piece is piece_of[link.sink]]
        is_body = piece.level == len(band.loops)
        order = [level for level in order if level < piece.level]
        tiles = tiles if is_body else {}
        if broken := next((link for link in links if _is_reversed(link, order, tiles)), None):
            if is_body:
                raise band.broken(broken, "tiling" if tiles else "that order")
            order = sorted(order)
        sizes = {band.indices[level]: size for level, size in tiles.items()}
        ranges = scan(piece.domain, [band.indices[level] for level in order], sizes, band.space.assumptions)
        if not all(bounds.lower and bounds.upper for bounds in ranges):
            raise Refusal("no bounds can be found for the new loops", band.loops[-1].latches[0].terminator)
        return ranges

    def order_of(self, level: int, *, is_after: bool) -> list[int] | None:
        """Returns the new order of the loops round what stood inside `level` loops, before the inner one or after it.

        It is None unless exactly one nest is made of that.
        """
        body = max(number for number, (piece, _) in enumerate(self._nests) if piece.level == len(self.band.loops))
        nests = self._nests[body + 1 :] if is_after else self._nests[: body + 1]
        found = [ranges for piece, ranges in nests if piece.level == level]
        if len(found) != 1:
            return None
        return [self.band.indices.index(bounds.index) for bounds in found[0] if bounds.index in self.band.indices]

    @property
    def conditions(self) -> tuple[str, ...]:
        """What is tested at run time, in words. Where a test fails, the original loops run."""
        return tuple(self.checks.in_words())

    @property
    def nest_count(self) -> int:
        """The number of new nests: more than one where statements outside the innermost loop get loops of their own."""
        return len(self._nests)

    @property
    def c(self) -> str:
        """The headers of the new loops, as C."""
        headers = ((depth, bounds) for _, ranges in self._nests for depth, bounds in enumerate(ranges))
        return "\n".join("  " * depth + _header_as_c(bounds) for depth, bounds in headers)

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(self.nest.loops[loop.depth - 1] for loop in self.band.loops)

    @property
    def words(self) -> str:
        """What to change, for those who do it by hand."""
        names = self._names
        order = ", ".join(names[level] for level in self._order)
        tiles = [f"{self._tiles[level]} values of {names[level]}" for level in self._order if level in self._tiles]
        if tiles:
            sentences = [f"Cut {self.nest} into tiles of {' by '.join(tiles)}."]
            sentences.append(f"Inside a tile, run the loops in the order {order}, outermost first.")
        else:
            sentences = [f"Put {self.nest} in the order {order}, outermost first."]
        if self.nest_count > 1:
            sentences.append("Move the statements outside the inner loop into loops of their own.")
        if self.band.kept:
            sentences.append("Keep the running value in the array element that it ends in.")
        if self.conditions:
            sentences.append(f"That is only correct if {' and '.join(self.conditions)}.")
        return " ".join(sentences)

    @property
    def edit(self) -> ReorderLoops | None:
        """The change as data for a patch, or None if the loops have no place in a source."""
        if self.nest.is_tiled and self.band.loops[0].header.name.endswith(".loop"):
            return None  # a loop over tiles has the same place as the loop that it cuts
        if not (starts := self.band.analysed.starts_of(self.band.loops)):
            return None
        tiles = tuple(self._tiles.get(level, 0) for level in range(len(starts)))
        return ReorderLoops(starts, self._order, tiles, self._names)

    def overlaps(self, other: Plan) -> bool:
        """Whether the two plans share a loop, so that they cannot both be carried out."""
        return not self.band.loops[0].blocks.isdisjoint(other.band.loops[0].blocks)


def _is_reversed(link: Link, order: Sequence[int], tiles: Mapping[int, int]) -> bool:
    """Whether the new loops could run the link's sink before its source.

    Two iterations may share a tile, so a step forward in a tiled loop makes up for no step back in another.
    """
    directions = link.directions
    return any(directions[level] == ">" for level in tiles) or runs_backwards([directions[level] for level in order])


def apply_plans(module: Module, plans: Iterable[Plan]) -> None:
    """Carries the plans out in the module where their nests were found, or in an unchanged copy such as a fork's."""
    plans = list(plans)
    if any(first.overlaps(second) for first, second in combinations(plans, 2)):
        raise ValueError("two plans share a loop")
    for analysed in dict.fromkeys(plan.band.analysed for plan in plans):
        function = module.functions[analysed.function.name]
        its_plans = [plan for plan in plans if plan.band.analysed is analysed]
        twins = analysed.twins_in(function)
        drop_dead_branches(function)
        # The last nest goes first, because it may use the results of earlier ones.
        for plan in sorted(its_plans, key=lambda plan: -analysed.flow.rank[plan.band.loops[0].header]):
            new = NestGenerator(plan.band, plan.checks)
            splice(function, twins, plan.band.loops[0], new, new.write(plan.distribution, plan._nests))
        drop_dead_branches(function)
        if any(plan.band.sums for plan in its_plans):
            promote_slots(function)


def _header_as_c(bounds: Range) -> str:
    name, scale = bounds.index.name, bounds.index.scale
    beyond, relation = (1, "<") if scale > 0 else (-1, ">")
    first = nested_call("max" if scale > 0 else "min", [_end_as_c(end, scale, "ceild", 0) for end in bounds.lower])
    stop = nested_call("min" if scale > 0 else "max", [_end_as_c(end, scale, "floord", beyond) for end in bounds.upper])
    step = {1: "++", -1: "--"}.get(scale, f" {'+' if scale > 0 else '-'}= {abs(scale)}")
    return f"for (long {name} = {first}; {name} {relation} {stop}; {name}{step})"


def _end_as_c(bound: Bound, scale: int, rounding: str, beyond: int) -> str:
    """Returns the loop variable's value at that bound, plus `beyond`, which makes an upper bound exclusive."""
    if beyond and bound.times == 1 and bound.limit.is_constant:
        return as_c((bound.limit + 1) * scale)
    if bound.times == 1 or (beyond and not scale % bound.times):
        return as_c(bound.limit * (scale // bound.times) + beyond)
    end = f"{rounding}({as_c(bound.limit)}, {bound.times})" + {0: "", 1: " + 1", -1: " - 1"}[beyond]
    return end if scale == 1 else f"{scale}*{end}"
