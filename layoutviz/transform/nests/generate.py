"""Writes the blocks that take a band's place: the checks, and then a nest for each piece."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import reduce
from typing import Any

from layoutviz.analysis.counted_loops import entering_block
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.dependences import ByteSpan
from layoutviz.analysis.nests.scanning import Range
from layoutviz.analysis.nests.steps import BandStep
from layoutviz.analysis.nests.symbols import NestParameter, is_address, sides
from layoutviz.analysis.nests.terms import SymbolicValue
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I1, I8, PTR, VOID, IntType
from layoutviz.ir.values import Constant, ConstantInt, Value, poison
from layoutviz.transform.nests.band import Band
from layoutviz.transform.nests.checks import RuntimeChecks
from layoutviz.transform.nests.pieces import Distribution, NestPiece
from layoutviz.transform.nests.writer import Writer

FALLBACK = "nest.fallback"
_SCOPED = ("alias.scope", "noalias", "llvm.access.group")  # promises that may hold for the old order only
Values = dict[Value, Value]


class NestGenerator:
    """The new blocks refer to the routine's values. Failed checks lead to `fallback`, which is left empty."""

    def __init__(self, band: Band, distribution: Distribution, checks: RuntimeChecks) -> None:
        self._band, self._space, self._distribution = band, band.space, distribution
        self._hoisted: Values = {}
        self._unflagged = {update for _, updates in band.sums for update in updates}
        self.writer = Writer("nest.check" if checks.are_needed else "nest", self._first_value)
        self.writer.source = band.loops[0].latches[0].terminator
        self.fallback = Block(FALLBACK)
        self.slots = [
            Instruction("alloca", PTR, name=own.phis[0].name, element_type=own.phis[0].type) for own, _ in band.sums
        ]
        self._check(checks)

    def write(self, nests: Sequence[tuple[NestPiece, list[Range]]]) -> Values:
        """Returns what stands for each value that is used after the band."""
        writer, sums = self.writer, [(own, slot) for (own, _), slot in zip(self._band.sums, self.slots, strict=True)]
        for found, slot in sums:
            writer.put(Instruction("store", VOID, [found.initial, slot]))
        for piece, ranges in nests:
            with ExitStack() as loops:
                for bounds in ranges:
                    writer.source = self._space.flow.innermost_loop[bounds.index.header].latches[0].terminator
                    loops.enter_context(writer.loop(bounds))
                own_sums = sums * (piece.level == len(self._band.loops))
                known: Values = {found.phis[-1]: self._read(slot) for found, slot in own_sums}
                for step in piece.sunk + piece.steps:
                    if step.region:
                        self._region(piece, step, known)
                    elif step.instructions[0] in piece.needed:
                        self._value(piece, step.instructions[0], known)
                for found, slot in own_sums:
                    writer.put(Instruction("store", VOID, [self._value(piece, found.following, known), slot]))
        known = {result: self._read(slot) for found, slot in sums for result in found.results}
        return {own: self._value(self._distribution.after, own, known) for own in self._distribution.wanted_after}

    def _read(self, slot: Instruction) -> Instruction:
        assert slot.element_type
        return self.writer.put(Instruction("load", slot.element_type, [slot]))

    def _check(self, checks: RuntimeChecks) -> None:
        writer = self.writer
        for load, way in checks.loads.items():
            for condition, holds in way:
                value = self._first_value(condition)
                self._go_on_if(value if holds else writer.binary("xor", value, ConstantInt(I1, 1)), "nest.check")
            self._hoisted[load] = writer.put(self._twin(load, self._first_value))
        tests: list[Value] = [
            writer.compare("sge", *map(writer.expand, sides(own))) for own in checks.limits + checks.conditions
        ]
        for first, second in checks.apart:
            (start, end), (other_start, other_end) = self._ends(first), self._ends(second)
            tests.append(
                writer.binary("or", writer.compare("ule", end, other_start), writer.compare("ule", other_end, start))
            )
            tests += [writer.compare("ule", start, end), writer.compare("ule", other_start, other_end)]
        if tests:
            self._go_on_if(reduce(lambda a, b: writer.binary("and", a, b), dict.fromkeys(tests)), "nest")

    def _go_on_if(self, condition: Value, name: str) -> None:
        self.writer.branch(following := Block(name), self.fallback, condition=condition)
        self.writer.start(following)

    def _ends(self, span: ByteSpan) -> tuple[Value, Value]:
        return self._address(span.base, span.start), self._address(span.base, span.end)

    def _address(self, base: NestParameter, offset: Polynomial) -> Value:
        writer, pointer = self.writer, self._first_value(base.value)
        if not offset:
            return pointer
        index = writer.resized(writer.expand(offset), self._space.layout.index_type(pointer.type))
        return writer.place(
            writer.sourced(Instruction("getelementptr", pointer.type, [pointer, index], element_type=I8))
        )

    def _first_value(self, value: Value) -> Value:
        """As in the band's first iteration, which for an invariant is as in any."""
        if not isinstance(value, Instruction) or not self._space.is_inside(value):
            return value
        if value not in self._hoisted:
            if value.opcode == "phi":
                before = entering_block(self._space.flow, self._space.flow.innermost_loop[value.block])
                assert before
                return self._first_value(value.incoming(before))
            self._hoisted[value] = self.writer.place(self._twin(value, self._first_value))
        return self._hoisted[value]

    def _twin(self, instruction: Instruction, operand: Callable[[Value], Value]) -> Instruction:
        """It keeps its access ID."""
        twin = instruction.copy()
        twin.operands, twin.debug_records = list(map(operand, instruction.operands)), []
        twin.name = "" if twin.name.isdigit() else twin.name
        twin.flags = () if instruction in self._unflagged else twin.flags  # a partial sum in another order may overflow
        twin.metadata = {
            kind: node for kind, node in twin.metadata.items() if kind not in (*_SCOPED, "llvm.loop", "DIAssignID")
        }
        return twin

    def _value(self, piece: NestPiece, wanted: Value, known: Values) -> Value:
        """Computes it, after whatever it needs."""
        pending = [wanted]
        while pending:
            value = pending[-1]
            if value in known:
                pending.pop()
            elif not isinstance(value, Instruction) or not (value in piece.needed or value in piece.same_as):
                known[value] = self._hoisted.get(value, value)
            elif value in piece.closed_forms:
                known[value] = self._closed_form(value, piece.closed_forms[value])
            else:
                sources = [piece.same_as[value]] if value in piece.same_as else value.operands
                if missing := [own for own in sources if own not in known]:
                    pending += reversed(missing)
                elif value in piece.same_as:
                    known[value] = known[sources[0]]
                else:
                    known[value] = self.writer.place(self._twin(value, known.__getitem__))
        return known[wanted]

    def _closed_form(self, phi: Instruction, term: SymbolicValue) -> Value:
        if isinstance(phi.type, IntType):
            return self.writer.resized(self.writer.expand(term.polynomial), phi.type, ("nsw",) * term.is_exact)
        base = next(own for own in term.polynomial.symbols if is_address(own))
        assert isinstance(base, NestParameter)
        return self._address(base, term.polynomial - Polynomial.symbol(base))

    def _region(self, piece: NestPiece, step: BandStep, known: Values) -> None:
        """Copies it as it is."""
        kept, writer = [own for own in step.instructions if own in piece.needed], self.writer
        inside = set[Value](kept)
        for operand in (operand for own in kept for operand in own.operands if operand not in inside):
            self._value(piece, operand, known)
        assert step.join
        blocks = {own: Block("" if own.name.isdigit() else own.name) for own in (*step.region, step.join)}
        sources = {**blocks, step.block: writer.block}
        twins = {own: self._twin(own, lambda operand: operand) for own in kept}
        known.update(twins.items())
        for block in (step.block, *blocks):
            if block in blocks:
                writer.start(blocks[block])
            for own in (each for each in kept if each.block is block):
                twin = writer.put(twins[own])
                twin.operands = [known[operand] for operand in own.operands]
                twin.targets = [(sources if own.opcode == "phi" else blocks)[target] for target in own.targets]


def splice(
    function: Function, twins: Mapping[Any, Any], loop: Loop[Block], new: NestGenerator, results: Values
) -> None:
    """`twins` leads from the analysed copy to `function`. Old blocks that nothing reaches are left for the caller."""
    blocks, done = new.writer.blocks, Block("nest.done")
    new.writer.branch(done)
    for instruction in (own for block in blocks for own in block.instructions):
        instruction.operands = [twins.get(operand, operand) for operand in instruction.operands]
    old, header = {twins[block] for block in loop.blocks}, twins[loop.header]
    before = next(block for block in function.blocks if block not in old and header in block.successors)
    last, after = next((block, own) for block in old for own in block.successors if own not in old)
    _redirect(before, header, blocks[0], new.fallback)
    _redirect(last, after, done, done)
    Builder(new.fallback).jump(header)
    Builder(done).jump(after)

    joined: Values = {}
    for value, result in results.items():
        incoming = [(twins.get(result, result), new.writer.block), (twins[value], last)]
        joined[twins[value]] = Builder(done).phi(value.type, incoming)
    for user in (own for block in function.blocks if block not in old for own in block.instructions):
        user.operands = [_seen_after(operand, old, joined) for operand in user.operands]
        for record in user.debug_records:
            record.operands = [_seen_after(operand, old, joined) for operand in record.operands]
    at = min(map(function.blocks.index, old))
    function.blocks[at:at] = [*blocks, new.fallback]
    function.blocks.insert(max(map(function.blocks.index, old)) + 1, done)
    for slot in new.slots:
        function.blocks[0].insert(0, slot)


def _redirect(source: Block, old: Block, new: Block, new_source: Block) -> None:
    source.terminator.targets = [new if target is old else target for target in source.successors]
    for phi in old.phis:
        phi.targets = [new_source if own is source else own for own in phi.targets]


def _seen_after(value: Any, old: set[Block], joined: Values) -> Any | Constant:
    """Only dead code uses a value of the band that was not joined."""
    if isinstance(value, Instruction) and value.block in old:
        return joined.get(value) or poison(value.type)
    return value
