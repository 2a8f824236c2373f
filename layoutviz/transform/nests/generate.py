"""Writes the blocks that take a band's place (the checks, then a nest for each piece) and puts them in the function."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import reduce
from typing import Any

from layoutviz.analysis.counted_loops import first_value
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.scanning import Range
from layoutviz.analysis.nests.steps import BandStep
from layoutviz.analysis.nests.symbols import NestParameter, is_address, sides
from layoutviz.analysis.nests.terms import SymbolicValue
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I1, I8, PTR, VOID, IntType
from layoutviz.ir.values import ConstantInt, Value, poison
from layoutviz.transform.nests.accumulators import Accumulator
from layoutviz.transform.nests.band import Band
from layoutviz.transform.nests.checks import RuntimeChecks
from layoutviz.transform.nests.pieces import Distribution, NestPiece
from layoutviz.transform.nests.writer import Writer

FALLBACK = "nest.fallback"
_SCOPED = ("alias.scope", "noalias", "llvm.access.group")  # promises that may hold for the old order only
Values = dict[Value, Value]


def is_spare(flow: ControlFlow[Block], loop: Loop[Block]) -> bool:
    """Whether the loop is, or lies in, an original that an earlier rewrite keeps for when its tests fail."""
    if any(block.name.startswith(FALLBACK) for block in flow.graph.pred[loop.header]):
        return True
    return loop.parent is not None and is_spare(flow, loop.parent)


class NestGenerator:
    """Writes a band's new blocks, which refer to the values of the `FunctionCopy`.

    Failed checks lead to `fallback`, which is left empty. Each sum is kept in one of `slots`, for the caller to
    promote.
    """

    def __init__(self, band: Band, checks: RuntimeChecks) -> None:
        self._band, self._space = band, band.space
        self._hoisted: Values = {}
        self._unflagged = {update for _, updates in band.sums for update in updates}
        self.writer = Writer("nest.check" if checks.are_needed else "nest", self._first_value)
        self.writer.source = band.loops[0].latches[0].terminator
        self.fallback = Block(FALLBACK)
        self.slots = {
            total: Instruction("alloca", PTR, name=total.phis[0].name, element_type=total.phis[0].type)
            for total, _ in band.sums
        }
        self._check(checks)

    def write(self, distribution: Distribution, nests: Sequence[tuple[NestPiece, list[Range]]]) -> Values:
        """Writes a nest for each piece, and returns their `results`."""
        self.start_sums()
        for piece, ranges in nests:
            with ExitStack() as loops:
                self.open_loops(loops, ranges)
                self.write_body(piece, list(self.slots) if piece.level == len(self._band.loops) else [], {})
        return self.results(distribution)

    def start_sums(self) -> None:
        for total, slot in self.slots.items():
            self.writer.put(Instruction("store", VOID, [total.initial, slot]))

    def open_loops(self, loops: ExitStack, ranges: Sequence[Range]) -> None:
        """Starts the loops, each inside the one before. They end when `loops` is closed."""
        for bounds in ranges:
            self.writer.source = self._space.flow.innermost_loop[bounds.index.header].latches[0].terminator
            loops.enter_context(self.writer.loop(bounds))

    def write_body(self, piece: NestPiece, sums: Sequence[Accumulator], known: Values) -> Values:
        """Writes the piece, less the `known` values, and updates the sums. Returns each old value's new one."""
        written: Values = {**known, **{total.phis[-1]: self._read(self.slots[total]) for total in sums}}
        for step in piece.sunk + piece.steps:
            if step.region:
                self._region(piece, step, written)
            elif step.instructions[0] in piece.needed:
                self._value(piece, step.instructions[0], written)
        for total in sums:
            following = self._value(piece, total.following, written)
            self.writer.put(Instruction("store", VOID, [following, self.slots[total]]))
        return written

    def results(self, distribution: Distribution) -> Values:
        """Returns what stands, after the new loops, for each value that is used after the band."""
        written: Values = {result: self._read(slot) for total, slot in self.slots.items() for result in total.results}
        return {value: self._value(distribution.after, value, written) for value in distribution.wanted_after}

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
            writer.compare("sge", *map(writer.expand, sides(test))) for test in checks.limits + checks.conditions
        ]
        for pair in checks.apart:
            start, end, other_start, other_end = (
                self._address(span.base, offset) for span in pair for offset in (span.start, span.end)
            )
            tests.append(
                writer.binary("or", writer.compare("ule", end, other_start), writer.compare("ule", other_end, start))
            )
            tests += [writer.compare("ule", start, end), writer.compare("ule", other_start, other_end)]
        if tests:
            self._go_on_if(reduce(lambda a, b: writer.binary("and", a, b), dict.fromkeys(tests)), "nest")

    def _go_on_if(self, condition: Value, name: str) -> None:
        self.writer.branch(following := Block(name), self.fallback, condition=condition)
        self.writer.start(following)

    def _address(self, base: NestParameter, offset: Polynomial) -> Value:
        writer, pointer = self.writer, self._first_value(base.value)
        if not offset:
            return pointer
        index = writer.resized(writer.expand(offset), self._space.layout.index_type(pointer.type))
        return writer.place(
            writer.sourced(Instruction("getelementptr", pointer.type, [pointer, index], element_type=I8))
        )

    def _first_value(self, value: Value) -> Value:
        """Returns the value as it is in the band's first iteration, computed before the new loops."""
        if not isinstance(value, Instruction) or not self._space.is_inside(value):
            return value
        if value not in self._hoisted:
            if value.opcode == "phi":
                return self._first_value(first_value(self._space.flow, value))
            self._hoisted[value] = self.writer.place(self._twin(value, self._first_value))
        return self._hoisted[value]

    def _twin(self, instruction: Instruction, operand: Callable[[Value], Value]) -> Instruction:
        """Returns a copy with the same access ID, whose operands have gone through `operand`."""
        twin = instruction.copy()
        twin.operands, twin.debug_records = list(map(operand, instruction.operands)), []
        twin.name = "" if twin.name.isdigit() else twin.name
        twin.flags = () if instruction in self._unflagged else twin.flags  # a partial sum in another order may overflow
        twin.metadata = {
            kind: node for kind, node in twin.metadata.items() if kind not in (*_SCOPED, "llvm.loop", "DIAssignID")
        }
        return twin

    def _value(self, piece: NestPiece, wanted: Value, written: Values) -> Value:
        """Writes `wanted` after whatever it needs. `written` maps each old value to the new one so far."""
        pending = [wanted]
        while pending:
            value = pending[-1]
            if value in written:
                pending.pop()
            elif not isinstance(value, Instruction) or not (value in piece.needed or value in piece.same_as):
                written[value] = self._hoisted.get(value, value)
            elif value in piece.closed_forms:
                written[value] = self._closed_form(value, piece.closed_forms[value])
            else:
                sources = [piece.same_as[value]] if value in piece.same_as else value.operands
                if missing := [source for source in sources if source not in written]:
                    pending += reversed(missing)
                elif value in piece.same_as:
                    written[value] = written[sources[0]]
                else:
                    written[value] = self.writer.place(self._twin(value, written.__getitem__))
        return written[wanted]

    def _closed_form(self, phi: Instruction, term: SymbolicValue) -> Value:
        if isinstance(phi.type, IntType):
            return self.writer.resized(self.writer.expand(term.polynomial), phi.type, ("nsw",) if term.is_exact else ())
        base = next(symbol for symbol in term.polynomial.symbols if is_address(symbol))
        assert isinstance(base, NestParameter)
        return self._address(base, term.polynomial - Polynomial.symbol(base))

    def _region(self, piece: NestPiece, step: BandStep, written: Values) -> None:
        """Copies a step with branches or loops of its own, block by block."""
        writer, kept = self.writer, [old for old in step.instructions if old in piece.needed]
        inside = set[Value](kept)
        for operand in (operand for old in kept for operand in old.operands if operand not in inside):
            self._value(piece, operand, written)
        assert step.join
        blocks = {block: Block("" if block.name.isdigit() else block.name) for block in (*step.region, step.join)}
        sources = {**blocks, step.block: writer.block}
        twins = {old: self._twin(old, lambda operand: operand) for old in kept}
        written.update(twins.items())
        for block in (step.block, *blocks):
            if block in blocks:
                writer.start(blocks[block])
            for old in (old for old in kept if old.block is block):
                twin = writer.put(twins[old])
                twin.operands = [written[operand] for operand in old.operands]
                twin.targets = [(sources if old.opcode == "phi" else blocks)[target] for target in old.targets]


def splice(
    function: Function, twins: Mapping[Any, Any], loop: Loop[Block], new: NestGenerator, results: Values
) -> None:
    """Puts the new blocks into `function`, and joins their `results` with the old loops' after both.

    `twins` leads from the analysed copy to `function`. Old blocks that nothing reaches are left for the caller.
    """
    blocks, done = new.writer.blocks, Block("nest.done")
    new.writer.branch(done)
    for instruction in (instruction for block in blocks for instruction in block.instructions):
        instruction.operands = [twins.get(operand, operand) for operand in instruction.operands]
    old, header = {twins[block] for block in loop.blocks}, twins[loop.header]
    before = next(block for block in function.blocks if block not in old and header in block.successors)
    last, after = next((block, target) for block in old for target in block.successors if target not in old)
    redirect(before, header, blocks[0], new.fallback)
    redirect(last, after, done, done)
    Builder(new.fallback).jump(header)
    Builder(done).jump(after)

    joined: Values = {}
    for value, result in results.items():
        incoming = [(twins.get(result, result), new.writer.block), (twins[value], last)]
        joined[twins[value]] = Builder(done).phi(value.type, incoming)
    for user in (instruction for block in function.blocks if block not in old for instruction in block.instructions):
        user.operands = [_seen_after(operand, old, joined) for operand in user.operands]
        for record in user.debug_records:
            record.operands = [_seen_after(operand, old, joined) for operand in record.operands]
    at = min(map(function.blocks.index, old))
    function.blocks[at:at] = [*blocks, new.fallback]
    function.blocks.insert(max(map(function.blocks.index, old)) + 1, done)
    for slot in new.slots.values():
        function.blocks[0].insert(0, slot)


def redirect(source: Block, old: Block, new: Block, new_source: Block) -> None:
    """Makes `source` branch to `new` in place of `old`, whose phis now expect `new_source`."""
    source.terminator.targets = [new if target is old else target for target in source.successors]
    for phi in old.phis:
        phi.targets = [new_source if block is source else block for block in phi.targets]


def _seen_after(value: Value, old: set[Block], joined: Values) -> Value:
    """Returns what later code uses in place of a value of the band. Only dead code uses one that was not joined."""
    if isinstance(value, Instruction) and value.block in old:
        return joined.get(value) or poison(value.type)
    return value
