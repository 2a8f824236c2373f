"""Keeps a second copy of a loop nest, which runs where a test before the nest fails."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from layoutviz.analysis.counted_loops import entering_block
from layoutviz.analysis.effects import why_not_copyable
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.symbols import sides
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module, copy_blocks
from layoutviz.ir.types import VOID, OpaqueType
from layoutviz.ir.values import Value, poison
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.transform.nests.generate import FALLBACK, redirect
from layoutviz.transform.nests.writer import Writer

_MOST_INSTRUCTIONS = 5000
_UNCOPIED = frozenset(("alloca", "indirectbr", "callbr", "invoke", "landingpad"))


def can_be_copied(module: Module, flow: ControlFlow[Block], nest: Loop[Block]) -> bool:
    def is_copyable(instruction: Instruction) -> bool:
        is_opaque = isinstance(instruction.type, OpaqueType) and instruction.type != VOID
        return not (is_opaque or instruction.opcode in _UNCOPIED or why_not_copyable(instruction, module))

    instructions = [instruction for block in nest.blocks for instruction in block.instructions]
    is_small = len(instructions) <= _MOST_INSTRUCTIONS
    return entering_block(flow, nest) is not None and is_small and all(map(is_copyable, instructions))


def write_test(nest: Loop[Block], tests: Sequence[Polynomial]) -> Block:
    """Returns a block that finds out whether all `tests` are at least zero. `add_copies` puts it before the nest."""
    computed: dict[Value, Value] = {}

    def before_the_nest(value: Value) -> Value:
        if not isinstance(value, Instruction) or value.block not in nest.blocks:
            return value
        if value not in computed:
            twin = value.copy()  # it loses `nsw` and the like, which held only where it stood
            twin.operands = [before_the_nest(operand) for operand in value.operands]
            twin.name, twin.flags = "", ()
            twin.debug_records, twin.metadata = [], {}
            computed[value] = writer.place(writer.sourced(twin))
        return computed[value]

    writer = Writer("rows.check", before_the_nest)
    writer.source = nest.latches[0].terminator
    results: list[Value] = [writer.compare("sge", *map(writer.expand, sides(test))) for test in tests]
    passed = reduce(lambda first, second: writer.binary("and", first, second), dict.fromkeys(results))
    writer.branch(nest.header, nest.header, condition=passed)
    return writer.block


def add_copies(function: Function, tests: dict[Loop[Block], Block]) -> dict[Value, Value]:
    """Makes a failed test lead to a copy of its nest. Returns the copy of each of the nests' instructions."""
    for nest, test in tests.items():
        _insert_test(function, nest, test)
    for nest in tests:
        _pass_results_through_memory(function, nest)
    twins: dict[Value, Value] = {}
    for nest, test in tests.items():
        twins |= _copy(function, nest, test)
    promote_slots(function)
    return twins


def _insert_test(function: Function, nest: Loop[Block], test: Block) -> None:
    header = nest.header
    before = next(block for block in function.blocks if block not in nest.blocks and header in block.successors)
    fast, slow = Block("rows.fit"), Block(FALLBACK)
    redirect(before, header, test, fast)
    Builder(fast).jump(header)
    Builder(slow).jump(header)
    test.terminator.targets = [fast, slow]
    for phi in header.phis:
        pairs = list(dict.fromkeys(_incoming(phi)))  # both arms of the branch before it may have led here
        phi.operands, phi.targets = [value for value, _ in pairs], [source for _, source in pairs]
    position = function.blocks.index(header)
    function.blocks[position:position] = [test, fast]


def _incoming(phi: Instruction) -> list[tuple[Value, Block]]:
    return list(zip(phi.operands, phi.targets, strict=True))


def _pass_results_through_memory(function: Function, nest: Loop[Block]) -> None:
    """Lets code after the nest get its values from whichever copy ran. `promote_slots` adds the phis."""
    slots: dict[Value, Instruction] = {}

    def is_inside(value: Value) -> bool:
        return isinstance(value, Instruction) and value.block in nest.blocks

    for user in [instruction for instruction in function.instructions() if not is_inside(instruction)]:
        for record in user.debug_records:
            record.operands = [poison(value.type) if is_inside(value) else value for value in record.operands]
        reloaded: dict[tuple[Value, Instruction], Instruction] = {}
        for position, value in enumerate(user.operands):
            reader = user.targets[position].terminator if user.opcode == "phi" else user
            if not isinstance(value, Instruction) or not is_inside(value) or reader.block in nest.blocks:
                continue
            if value not in slots:
                slots[value] = Builder.before(function.blocks[0].instructions[0]).alloca(value.type)
                following = max(value.block.instructions.index(value) + 1, len(value.block.phis))
                Builder.before(value.block.instructions[following]).store(value, slots[value], 1)
            if (value, reader) not in reloaded:
                reloaded[value, reader] = Builder.before(reader).load(value.type, slots[value], 1)
            user.operands[position] = reloaded[value, reader]


def _copy(function: Function, nest: Loop[Block], test: Block) -> dict[Value, Value]:
    fast, slow = test.successors
    originals = [block for block in function.blocks if block in nest.blocks]
    copies, twins = copy_blocks(originals, {})
    copy_of = dict(zip(originals, copies, strict=True))
    slow.terminator.targets = [copy_of[nest.header]]
    for phi in copy_of[nest.header].phis:
        phi.targets = [slow if source is fast else source for source in phi.targets]
    exits = dict.fromkeys(target for block in originals for target in block.successors if target not in nest.blocks)
    for phi in (phi for block in exits for phi in block.phis):
        for value, source in _incoming(phi):
            if source in nest.blocks:
                phi.operands.append(twins.get(value, value))
                phi.targets.append(copy_of[source])
    for block in copies:
        block.name = "" if block.name.isdigit() else block.name
        for instruction in block.instructions:
            instruction.name = "" if instruction.name.isdigit() else instruction.name
    function.blocks += [slow, *copies]
    return twins
