"""Fuses loops that follow each other and run over the same iterations.

Each loop keeps the order of its own iterations, so running sums of any type stay as they are. What changes is that an
iteration of a later loop now runs before the remaining iterations of the earlier ones.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.dependences import runs_backwards
from layoutviz.analysis.nests.footprints import NestAccess
from layoutviz.analysis.nests.refusal import Refusal, described, on_line
from layoutviz.analysis.nests.scanning import scan
from layoutviz.analysis.nests.symbols import is_known, replaced
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Value
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.transform.nests.accumulators import accumulator, carried_refusal
from layoutviz.transform.nests.band import Band
from layoutviz.transform.nests.checks import checks_for
from layoutviz.transform.nests.function_copy import FunctionCopy, drop_dead_branches
from layoutviz.transform.nests.generate import NestGenerator, Values, splice
from layoutviz.transform.nests.neighbours import put_in_frame
from layoutviz.transform.nests.pieces import Distribution, NestPiece, require_some_work
from layoutviz.transform.nests.temporaries import always_takes_one_way, unread_object


class SideBySide(Band):
    """The bands of all the loops in a frame, read together so that they share their parameters and conditions."""

    def __init__(self, analysed: FunctionCopy, frame: Loop[Block], depth: int) -> None:
        self.chains = [_chain(loop, depth) for loop in frame.children]
        self._read(analysed, frame, self.chains)

    def members(self) -> list[Band]:
        """Returns a band for each of the frame's loops. It keeps its running values in `sums`."""
        members: list[Band] = []
        for chain in self.chains:
            member = copy.copy(self)
            member.loops, member.sums = chain, []
            member.indices = [self.space.counted(loop).index for loop in chain]
            member.steps = [step for step in self.steps if step.block in chain[0].blocks]
            member.accesses = [access for access in self.accesses if access.step in member.steps]
            member._keep_running_values()
            self.sums += member.sums
            members.append(member)
        return members

    def _keep_running_values(self) -> None:
        seen = set[Instruction]()
        for level, loop in enumerate(self.loops, 1):
            for phi in loop.header.phis:
                if phi not in self.analysed.live or phi in seen or is_known(self.space.term(phi, phi.block).polynomial):
                    continue
                variable = accumulator(self.space, self.loops, level, phi, self.analysed.users)
                if not variable or level > 1:
                    raise carried_refusal(self.space, phi, ", and it changes outside the inner loop")
                seen.update(variable.phis)
                self.sums.append((variable, set()))


def _chain(loop: Loop[Block], depth: int) -> list[Loop[Block]]:
    chain = [loop]
    while len(chain) < depth:
        if len(chain[-1].children) != 1:
            branch = chain[-1].latches[0].terminator
            raise Refusal(f"the loop{on_line(branch)} does not hold exactly one loop", branch)
        chain.append(chain[-1].children[0])
    return chain


class _Member(NamedTuple):
    """One of the loops, with its body. Its accesses are in terms of the first loop's indices."""

    band: Band
    distribution: Distribution
    body: NestPiece
    accesses: list[NestAccess]


class FusionAnalysis:
    """Shows that the loops with these headers may be fused `depth` loops deep, or raises a `Refusal`.

    It works on a copy of the function. Without `requires_work`, the conditions allow for loops that never run.
    """

    def __init__(
        self, module: Module, function: Function, headers: Sequence[Block], depth: int, *, requires_work: bool = True
    ) -> None:
        self._module, self._function, self._headers = module, function, headers
        framed = function.copy()
        twins = [framed.blocks[function.blocks.index(header)] for header in headers]
        drop_dead_branches(framed)
        frame = put_in_frame(module, framed, twins)
        self._analysed = analysed = FunctionCopy(module, framed)
        frames = [loop for loop in analysed.flow.loops if analysed.originals[loop.header] is frame.header]
        if not frames:
            raise Refusal("they never run one after the other")
        self._frame = frames[0]
        old_loops = (loop for loop in analysed.flow.loops if analysed.originals[loop.header] in twins)
        self._originals = {block for loop in old_loops for block in loop.blocks}
        self.band = SideBySide(analysed, self._frame, depth)
        bands = self.band.members()
        self._indices = bands[0].indices
        self._members = [self._member(band) for band in bands]
        first = self._members[0]
        if requires_work:
            require_some_work(first.band, first.body)
        for later in self._members[1:]:
            self._refuse_other_bounds(first, later)
        for earlier, later in combinations(self._members, 2):
            self._refuse_if_overtaking(earlier, later)
        self._ranges = scan(first.body.domain, self._indices, {}, self.band.space.assumptions)
        if not all(bounds.lower and bounds.upper for bounds in self._ranges):
            raise Refusal("no bounds can be found for the new loops", bands[0].loops[0].latches[0].terminator)
        accesses = [access for member in self._members for access in member.distribution.accesses(member.body)]
        self.checks = checks_for(self.band, accesses, self._ranges)

    @property
    def members(self) -> list[tuple[Band, Distribution]]:
        """Each of the loops, and what it computes."""
        return [(member.band, member.distribution) for member in self._members]

    def _member(self, band: Band) -> _Member:
        distribution = Distribution(band)
        if len(distribution.pieces) > 1:
            outside = min(distribution.pieces, key=lambda piece: piece.level).steps[0].instructions[0]
            raise Refusal(f"{described(outside)} lies outside the inner loop", outside)
        (body,) = distribution.pieces
        accesses = [
            replace(
                access,
                domain=self._renamed(band, access.domain),
                rows=self._renamed(band, access.rows),
                offset=self._renamed(band, [access.offset])[0],
                column=self._renamed(band, [access.column])[0],
                size=self._renamed(band, [access.size])[0],
            )
            for access in distribution.accesses(body)
        ]
        accesses.sort(key=self._position)
        return _Member(band, distribution, body, accesses)

    def _renamed(self, band: Band, polynomials: Sequence[Polynomial]) -> tuple[Polynomial, ...]:
        """Returns the polynomials with the first loop's indices in place of the band's."""
        for old, new in zip(band.indices, self._indices, strict=True):
            polynomials = [replaced(polynomial, old, Polynomial.symbol(new)) for polynomial in polynomials]
        return tuple(polynomials)

    def _refuse_other_bounds(self, first: _Member, later: _Member) -> None:
        proves = self.band.space.assumptions.proves
        domains = first.body.domain, self._renamed(later.band, later.body.domain)
        are_equal = all(proves(bound, other) for one, other in (domains, domains[::-1]) for bound in one)
        if not are_equal or [index.scale for index in later.band.indices] != [index.scale for index in self._indices]:
            branch = later.band.loops[0].latches[0].terminator
            raise Refusal(f"the loop{on_line(branch)} has other bounds or steps than the first", branch)

    def _refuse_if_overtaking(self, earlier: _Member, later: _Member) -> None:
        """Raises a `Refusal` if the later loop meets, in some iteration, what the earlier one does in a later one."""
        cleared = set[object]()  # pairs with the same addresses share the work
        for source, sink in product(earlier.accesses, later.accesses):
            key = tuple((end.base, end.offset, end.size, end.domain) for end in (source, sink))
            if key in cleared or not (meeting := self.band.conflicts.meeting(source, sink)):
                continue
            cleared.add(key)
            for vector in filter(runs_backwards, meeting.directions(self._indices)):
                dependence = meeting.dependence(self._indices, vector)
                unknown = next((access for access in (source, sink) if not access.base), None)
                raise Refusal(dependence.why_not("that", str(unknown or "")), sink.instruction)

    @cached_property
    def temporaries(self) -> dict[Instruction, list[NestAccess]]:
        """The allocations that only carry values from one body to a later one, each with its accesses in order."""
        analysed, accesses = self._analysed, [access for member in self._members for access in member.accesses]
        if not always_takes_one_way(analysed.flow, self._frame, self.checks.tested):
            return {}
        temporaries = {}
        for store in accesses:
            if store.instruction.opcode != "store" or store.step.region:
                continue
            made = unread_object(analysed, store.instruction, self._known_loads, self._originals)
            its_accesses = [access for access in accesses if made in origins(access.pointer)]
            if made and its_accesses[0].is_store and all(_is_same_element(access, store) for access in its_accesses):
                temporaries[made] = its_accesses
        return temporaries

    @cached_property
    def _known_loads(self) -> dict[Instruction, Value]:
        """The loads of what an earlier body has just stored or loaded, each with that value.

        Any compiler drops them, and so the model should not count them.
        """
        known: dict[Instruction, Value] = {}
        earlier: list[NestAccess] = []
        for member in self._members:
            for number, load in enumerate(member.accesses):
                if load.instruction.opcode != "load" or load.step.region or not load.base or not is_known(load.offset):
                    continue
                if any(self._meet(other, load) for other in member.accesses[:number]):
                    continue
                for other in reversed(earlier):
                    if _is_same_element(other, load):
                        source = other.instruction
                        known[load.instruction] = source.operands[0] if other.is_store else source
                    if load.instruction in known or self._meet(other, load):
                        break
            earlier += member.accesses
        return known

    def _position(self, access: NestAccess) -> tuple[int, int]:
        block = access.instruction.block
        return self.band.space.flow.rank[block], block.instructions.index(access.instruction)

    def _meet(self, first: NestAccess, second: NestAccess) -> bool:
        meeting = self.band.conflicts.meeting(first, second)
        return meeting is not None and meeting.happens_within(self._indices)

    def carry_out(self) -> None:
        """Fuses the loops in the function, which must be as it was."""
        function = self._function
        drop_dead_branches(function)
        frame = put_in_frame(self._module, function, self._headers)
        twins = self._analysed.twins_in(function)
        new = NestGenerator(self.band, self.checks)
        splice(function, twins, self._frame, new, self._write(new))
        new.fallback.terminator.targets = [frame.fallback]
        frame.entry.operands, frame.entry.targets = [], frame.entry.targets[:1]
        drop_dead_branches(function)
        promote_slots(function)

    def _write(self, new: NestGenerator) -> Values:
        known, written = self._known_loads, Values()
        unread = {
            access.instruction for accesses in self.temporaries.values() for access in accesses if access.is_store
        }
        new.start_sums()
        with ExitStack() as loops:
            new.open_loops(loops, self._ranges)
            for band, _, body, _ in self._members:
                for index, first in zip(band.indices, self._indices, strict=True):
                    new.writer.share_variable(index, first)
                loads = {load: written[value] for load, value in known.items() if value in written}
                written |= new.write_body(body, [total for total, _ in band.sums], Values(loads.items()))
            new.writer.remove({written[store] for store in unread if store in written})
        return {old: result for member in self._members for old, result in new.results(member.distribution).items()}


def _is_same_element(first: NestAccess, second: NestAccess) -> bool:
    """Whether the first is a plain load or store, in every iteration, of just what the second accesses."""
    return (
        first.instruction.opcode in ("load", "store")
        and not first.step.region
        and first.base is not None
        and (first.base, first.offset) == (second.base, second.offset)
        and first.instruction.accessed_type == second.instruction.accessed_type
    )
