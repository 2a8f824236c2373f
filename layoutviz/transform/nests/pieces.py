"""Distributes a band: the steps before and after each inner loop become nests of their own.

A piece computes again whatever arithmetic it needs from elsewhere, and loads again what has not been overwritten since.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby

from layoutviz.analysis.accesses import references
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.footprints import NestAccess
from layoutviz.analysis.nests.refusal import Refusal, described, on_line
from layoutviz.analysis.nests.scanning import conditions_for_any_point
from layoutviz.analysis.nests.steps import BandStep, has_effect, is_hint
from layoutviz.analysis.nests.symbols import Domain, is_fixed
from layoutviz.analysis.nests.terms import SymbolicValue
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.values import Value
from layoutviz.transform.nests.accumulators import carried_refusal, scalar_in_words
from layoutviz.transform.nests.band import Band


@dataclass(eq=False)
class NestPiece:
    """A run of steps with one level and one domain, which gets a nest of its own."""

    level: int
    block: Block
    domain: Domain
    steps: list[BandStep]
    needed: set[Instruction] = field(default_factory=set)  # all that its new body holds
    sunk: list[BandStep] = field(default_factory=list)  # the loads of earlier pieces that it repeats
    same_as: dict[Value, Value] = field(default_factory=dict)  # values for which others stand in
    closed_forms: dict[Value, SymbolicValue] = field(default_factory=dict)  # of the phis that it does not hold

    @property
    def where(self) -> str:
        """Its place in words, for a refusal."""
        return "in another of these loops" if self.level else "after these loops"


class Distribution:
    """Cuts a band into `pieces`, and finds what each needs. `after` stands for the code that follows the band."""

    def __init__(self, band: Band) -> None:
        self._band, self._space = band, band.space
        self._step_of = {instruction: step for step in band.steps for instruction in step.instructions}
        self._position = {step: number for number, step in enumerate(band.steps)}
        self._optional = set(band.optional)
        self.pieces: list[NestPiece] = []
        self.after = self._results()
        runs = groupby(band.steps, lambda step: (step.level, band.space.domain(step.block)))
        for (level, domain), steps in reversed([(key, list(run)) for key, run in runs]):
            piece = NestPiece(level, steps[0].block, domain, steps)
            if roots := self._roots(piece):
                self._gather(piece, roots)
                self.pieces.insert(0, piece)
        if not any(piece.level == len(band.loops) for piece in self.pieces):
            raise Refusal("the innermost loop has no load or store", band.loops[-1].latches[0].terminator)

    def _roots(self, piece: NestPiece) -> list[Value]:
        """Returns what the piece must compute for its own sake, and gives it its stand-ins."""
        band, spared = self._band, self._optional.union(self._space.hoisted_loads())
        instructions = [instruction for step in piece.steps for instruction in step.instructions]
        roots: list[Value] = [
            root for root in instructions if has_effect(band.analysed.module, root) and root not in spared
        ]
        is_body = piece.level == len(band.loops) and piece.domain == self._space.domain(band.loops[-1].latches[0])
        piece.same_as.update(band.stand_ins if is_body else band.results)
        if is_body:
            roots += [total.following for total, _ in band.sums]
        if not roots:
            return []
        if not is_body and self._is_in_test(piece):
            raise Refusal(f"{described(instructions[0])} is part of a loop's test", instructions[0])
        return roots + [branch for branch in instructions if branch.opcode in ("br", "switch")]

    def _is_in_test(self, piece: NestPiece) -> bool:
        loop = self._band.loops[piece.level - 1]
        return piece.block is loop.header and not self._space.counted(loop).tests_last

    def _results(self) -> NestPiece:
        """Returns a piece with no steps, which computes what the code after the band takes from it."""
        band, analysed = self._band, self._band.analysed
        piece = NestPiece(0, analysed.flow.exits(band.loops[0])[0][1], (), [])
        inside = analysed.flow.instructions_in(band.loops[0])
        self.wanted_after = [value for value in inside if not all(map(self._space.is_inside, analysed.users[value]))]
        sums = {result for total, _ in band.sums for result in total.results}
        self._gather(piece, [value for value in self.wanted_after if value not in sums])
        return piece

    def _gather(self, piece: NestPiece, roots: list[Value]) -> None:
        """Adds to the piece all that `roots` are computed from, or raises a `Refusal` for what cannot be repeated."""
        pending, its_steps = roots.copy(), set(piece.steps)
        is_body = piece.level == len(self._band.loops)
        summed = {total.phis[-1] for total, _ in self._band.sums if is_body}
        while pending:
            value = pending.pop()
            if not isinstance(value, Instruction) or not self._space.is_inside(value) or value in piece.needed:
                continue
            if value in summed or value in self._space.hoisted_loads() or is_hint(value):
                continue
            step = self._step_of.get(value)
            if value.opcode == "phi" and step not in its_steps and len(set(value.operands)) == 1:
                piece.same_as.setdefault(value, value.operands[0])
            if value in piece.same_as:
                pending.append(piece.same_as[value])
                continue
            piece.needed.add(value)
            if value.opcode == "phi" and step not in its_steps:
                piece.closed_forms[value] = self._closed_form(piece, value)
                continue
            if step and step not in its_steps and references(value):
                self._sink(piece, step, value)
            elif value.opcode == "freeze" and step not in its_steps and not is_body:
                raise Refusal(f"{described(value)} may give another value if it is repeated", value)
            pending += value.operands
        piece.sunk.sort(key=self._position.__getitem__)

    def _closed_form(self, piece: NestPiece, phi: Instruction) -> SymbolicValue:
        """Returns a formula for a phi that lies outside the piece, or raises a `Refusal`."""
        space = self._space
        term = space.term(phi, piece.block)
        with suppress(Unprovable):
            if term.is_known:
                for need in term.needs:
                    space.assumptions.require(need, piece.domain)
                return term
        if any(phi.block is loop.header for loop in self._band.loops):
            raise carried_refusal(space, phi)
        at = phi.block.terminator
        raise Refusal(f"{scalar_in_words(space, phi)}{on_line(at)} is needed {piece.where}", at)

    def _sink(self, piece: NestPiece, step: BandStep, load: Instruction) -> None:
        """Makes the piece repeat an earlier piece's load, or raises a `Refusal` if that could give another value."""
        band, position = self._band, self._position
        is_earlier = bool(piece.steps) and position[step] < position[piece.steps[0]]
        runs_there = step.level <= piece.level and set(self._space.domain(step.block)) <= set(piece.domain)
        if step.region or not is_earlier or not runs_there:
            raise Refusal(f"the value of {described(load)} is needed {piece.where}", load)
        access = next(access for access in band.accesses if access.instruction is load)
        for store in band.accesses:
            is_between = (
                position[store.step] < position[piece.steps[0]] or min(store.step.level, piece.level) > step.level
            )
            if position[store.step] > position[step] and is_between and band.meet(access, store, step.level):
                raise Refusal(f"{access} cannot move into the inner loop, because {store} may overwrite it", load)
        piece.sunk.append(step)
        self._optional.add(load)

    def accesses(self, piece: NestPiece) -> list[NestAccess]:
        """Returns the piece's accesses, with the loads that it repeats as they are in their new place."""
        here = BandStep(piece.level, piece.block, ())
        needed = (access for access in self._band.accesses if access.instruction in piece.needed)
        return [
            replace(access, step=here, domain=piece.domain) if access.step in piece.sunk else access
            for access in needed
        ]


def require_some_work(band: Band, piece: NestPiece) -> None:
    """Requires that the piece runs at all, or raises a `Refusal` if it never does.

    With an empty loop moved inwards, the loops round it would spin where the old nest ended at once.
    """
    assumptions = band.space.assumptions
    try:
        if not assumptions.allows(piece.domain):
            raise Unprovable
        for condition in conditions_for_any_point(piece.domain, band.indices[: piece.level], assumptions):
            if is_fixed(condition):
                assumptions.require(condition)
    except Unprovable:
        raise Refusal("the inner loop never runs", band.loops[-1].latches[0].terminator) from None
