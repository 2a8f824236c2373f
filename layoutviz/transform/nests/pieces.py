"""Distributes a band: the steps before and after each inner loop become nests of their own.

A piece computes again whatever arithmetic it needs from elsewhere, and loads again what has not been overwritten since.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby

from layoutviz.analysis.accesses import references
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.footprints import NestAccess
from layoutviz.analysis.nests.refusal import Refusal, described, on_line
from layoutviz.analysis.nests.steps import BandStep, has_effect, is_hint
from layoutviz.analysis.nests.symbols import Domain, is_known
from layoutviz.analysis.nests.terms import SymbolicValue
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.values import Value
from layoutviz.transform.nests.accumulators import carried, scalar
from layoutviz.transform.nests.band import Band


@dataclass(eq=False)
class NestPiece:
    level: int
    block: Block
    domain: Domain
    steps: list[BandStep]
    needed: set[Instruction] = field(default_factory=set)
    sunk: list[BandStep] = field(default_factory=list)  # the loads of earlier pieces that it repeats
    same_as: dict[Value, Value] = field(default_factory=dict)
    closed_forms: dict[Value, SymbolicValue] = field(default_factory=dict)  # of the phis that it does not hold


class Distribution:
    def __init__(self, band: Band) -> None:
        self._band, self._space = band, band.space
        self._step_of = {own: step for step in band.steps for own in step.instructions}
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
            raise Refusal("the innermost loop makes no access", band.loops[-1].latches[0].terminator)

    def _roots(self, piece: NestPiece) -> list[Value]:
        band, hoisted = self._band, self._space.hoisted_loads()
        own = [each for step in piece.steps for each in step.instructions]
        roots: list[Value] = [
            each
            for each in own
            if has_effect(band.routine.module, each) and each not in self._optional and each not in hoisted
        ]
        is_body = piece.level == len(band.loops) and piece.domain == self._space.domain(band.loops[-1].latches[0])
        if is_body:
            roots += [found.following for found, _ in band.sums]
            piece.same_as = dict(band.stand_ins.items())
        else:
            piece.same_as = dict(band.results.items())
        if roots and not is_body and self._is_in_test(piece):
            raise Refusal(f"{described(own[0])} is part of a loop's test", own[0])
        return roots + [each for each in own if roots and each.opcode in ("br", "switch")]

    def _is_in_test(self, piece: NestPiece) -> bool:
        loop = self._band.loops[piece.level - 1]
        return piece.block is loop.header and not self._space.counted(loop).tests_last

    def _results(self) -> NestPiece:
        """What the code after the band takes from it."""
        band, routine = self._band, self._band.routine
        piece = NestPiece(0, routine.flow.exits(band.loops[0])[0][1], (), [])
        inside = [own for block in routine.flow.order if block in band.loops[0].blocks for own in block.instructions]
        self.wanted_after = [own for own in inside if not all(map(self._space.is_inside, routine.users[own]))]
        sums = {result for found, _ in band.sums for result in found.results}
        self._gather(piece, [own for own in self.wanted_after if own not in sums])
        return piece

    def _gather(self, piece: NestPiece, roots: list[Value]) -> None:
        pending, own_steps = roots.copy(), set(piece.steps)
        is_body = piece.level == len(self._band.loops)
        summed = {found.phis[-1] for found, _ in self._band.sums if is_body}
        while pending:
            value = pending.pop()
            if not isinstance(value, Instruction) or not self._space.is_inside(value) or value in piece.needed:
                continue
            if value in summed or value in self._space.hoisted_loads() or is_hint(value):
                continue
            step = self._step_of.get(value)
            if value.opcode == "phi" and step not in own_steps and len(set(value.operands)) == 1:
                piece.same_as.setdefault(value, value.operands[0])
            if value in piece.same_as:
                pending.append(piece.same_as[value])
                continue
            piece.needed.add(value)
            if value.opcode == "phi" and step not in own_steps:
                piece.closed_forms[value] = self._closed_form(piece, value)
                continue
            if step and step not in own_steps and references(value):
                self._sink(piece, step, value)
            elif value.opcode == "freeze" and step not in own_steps and not is_body:
                raise Refusal(f"{described(value)} may give another value if it is repeated", value)
            pending += value.operands
        piece.sunk.sort(key=self._position.__getitem__)

    def _closed_form(self, piece: NestPiece, phi: Instruction) -> SymbolicValue:
        space = self._space
        found = space.term(phi, piece.block)
        try:
            if not all(map(is_known, (found.polynomial, *found.needs))):
                raise Unprovable
            for need in found.needs:
                space.assumptions.require(need, piece.domain)
        except Unprovable:
            if any(phi.block is loop.header for loop in self._band.loops):
                raise carried(space, phi) from None
            at = phi.block.terminator
            where = "in another loop of the nest" if piece.level else "after the nest"
            raise Refusal(f"{scalar(space, phi)}{on_line(at)} is needed {where}", at) from None
        return found

    def _sink(self, piece: NestPiece, step: BandStep, load: Instruction) -> None:
        band, position = self._band, self._position
        is_earlier = bool(piece.steps) and position[step] < position[piece.steps[0]]
        runs_there = step.level <= piece.level and set(self._space.domain(step.block)) <= set(piece.domain)
        if step.region or not is_earlier or not runs_there:
            where = "in another loop of the nest" if piece.level else "after the nest"
            raise Refusal(f"the value of {described(load)} is needed {where}", load)
        access = next(own for own in band.accesses if own.instruction is load)
        for store in band.accesses:
            is_between = (
                position[store.step] < position[piece.steps[0]] or min(store.step.level, piece.level) > step.level
            )
            if position[store.step] > position[step] and is_between and band.meet(access, store, step.level):
                raise Refusal(f"{access} cannot move into the inner loop, because {store} may overwrite it", load)
        piece.sunk.append(step)
        self._optional.add(load)

    def accesses(self, piece: NestPiece) -> list[NestAccess]:
        """Those of the piece, the loads that it repeats included."""
        here = BandStep(piece.level, piece.block, ())
        found = [own for own in self._band.accesses if own.instruction in piece.needed]
        return [own.moved(here, piece.domain) if own.step in piece.sunk else own for own in found]
