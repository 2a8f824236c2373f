"""Finds loops that follow each other, and makes a copy of them with nothing in between.

The copy lies in a loop of its own, the *frame*, because the analysis of nests reads one loop with all that is in it.
The frame has no meaning: the fused loops take its place.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from layoutviz.analysis.accesses import references
from layoutviz.analysis.aliasing import Aliasing, Promises, promised_apart
from layoutviz.analysis.counted_loops import entering_block
from layoutviz.analysis.effects import is_volatile
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.nests.refusal import Refusal, described, on_line
from layoutviz.analysis.nests.space import FRAME
from layoutviz.analysis.nests.steps import has_effect, is_hint, refuse_fixed_order
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module, copy_blocks
from layoutviz.ir.types import I1, PTR
from layoutviz.ir.values import Value, poison
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.transform.nests.generate import FALLBACK, redirect


def way_to_next(flow: ControlFlow[Block], loop: Loop[Block]) -> list[Block]:
    """Returns the blocks from the loop's exit up to the header of the next loop beside it, or none if there is none."""
    exits = flow.exits(loop)
    ways = [[exits[-1][1]]] if exits else []
    seen, arrived = set[Block](), []
    for way in ways:  # breadth first
        block = way[-1]
        if block in seen or flow.rank[block] <= flow.rank[loop.header]:
            continue
        seen.add(block)
        if block in flow.loop_headed_by and flow.loop_headed_by[block].parent is loop.parent:
            arrived.append(way)
        elif flow.innermost_loop.get(block) is loop.parent and block.terminator.opcode == "br":
            ways += [[*way, following] for following in block.successors]
    return min(arrived, key=lambda way: flow.rank[way[-1]], default=[])


class Frame(NamedTuple):
    """The header of the loop round the copies, and the block that leads to the originals."""

    header: Block
    fallback: Block
    entry: Instruction  # a branch to either, which keeps the originals in reach until the fused loops' tests do


def put_in_frame(module: Module, function: Function, headers: Sequence[Block]) -> Frame:
    """Copies the loops with these headers into a frame. A `Refusal` may leave the function half changed.

    What stood between the loops runs before the frame, or after it. Its branches become tests that lead to the
    originals wherever those would not have gone straight from each loop to the next.
    """
    return _Framer(module, function, headers).frame()


class _Framer:
    """Does the work of `put_in_frame`."""

    def __init__(self, module: Module, function: Function, headers: Sequence[Block]) -> None:
        self._module, self._function = module, function
        self._flow = flow = control_flow(function)
        self._aliasing = Aliasing(module, Evolution(function, module.data_layout, flow=flow))
        self._loops = [flow.loop_headed_by[header] for header in headers]
        for loop in self._loops:
            if len(flow.exits(loop)) != 1 or not entering_block(flow, loop):
                branch = loop.latches[0].terminator
                raise Refusal(f"the loop{on_line(branch)} can be left early, or entered in several ways", branch)
            refuse_fixed_order(self._aliasing, flow.instructions_in(loop))
        self._ways = [way_to_next(flow, loop) for loop in self._loops[:-1]]
        if [way[-1:] for way in self._ways] != [[header] for header in headers[1:]]:
            raise Refusal("they do not follow each other")
        in_loops = [block for loop in self._loops for block in flow.blocks_in(loop)]
        self._blocks = in_loops + [block for way in self._ways for block in way[:-1]]
        copies, self._twins = copy_blocks(self._blocks, {})
        self._copies = dict(zip(self._blocks, copies, strict=True))
        self._same_as: dict[Value, Value] = {}  # the copies of phis between the loops, and what they are on the way
        self._results = set[Value]()  # what is known only once an earlier loop has ended
        self._tests, self._after = [Block("fuse.check")], Block("fuse.end")
        self._fallback = Block(FALLBACK)

    def frame(self) -> Frame:
        for number, loop in enumerate(self._loops):
            for instruction in self._flow.instructions_in(loop):
                self._refuse_if_it_needs_a_result(instruction)
            self._results.update(self._flow.instructions_in(loop))
            if number < len(self._ways):
                self._clear_way(number)
        header = Block(FRAME)
        entry = Builder(self._tests[-1]).branch(poison(I1), header, self._fallback)
        blocks = [*self._tests, *self._link(header), self._after]
        self._join(blocks)
        return Frame(header, self._fallback, entry)

    def _refuse_if_it_needs_a_result(self, instruction: Instruction) -> None:
        if not self._results.isdisjoint(instruction.operands):
            where = on_line(instruction) or on_line(instruction.block.terminator)
            raise Refusal(f"a later loop{where} needs a value that is known only once an earlier one ends", instruction)

    def _clear_way(self, number: int) -> None:
        """Moves the copies of what stands after that loop to the tests, or to the block after the frame."""
        way = [self._flow.exits(self._loops[number])[0][0], *self._ways[number]]
        for previous, block, following in zip(way, way[1:], way[2:], strict=False):
            for instruction in block.instructions[:-1]:
                twin = self._twins[instruction]
                assert isinstance(twin, Instruction)
                sources = instruction.operands
                if instruction.opcode == "phi":
                    sources = [instruction.incoming(previous)]
                    self._same_as[twin] = self._twins.get(sources[0], sources[0])
                is_late = instruction.opcode == "store" or not self._results.isdisjoint(sources)
                if is_late:
                    self._results.add(instruction)
                if instruction.opcode != "phi" and not is_hint(instruction):
                    self._refuse_if_stuck(instruction, number, is_late=is_late)
                    (self._after if is_late else self._tests[-1]).append(twin)
            branch = block.terminator
            if len(set(branch.targets)) > 1:
                self._refuse_if_it_needs_a_result(branch)
                condition, passed = self._twins.get(branch.operands[0], branch.operands[0]), Block("fuse.check")
                arms = (passed, self._fallback) if branch.targets[0] is following else (self._fallback, passed)
                Builder(self._tests[-1]).branch(condition, *arms)
                self._tests.append(passed)

    def _refuse_if_stuck(self, instruction: Instruction, number: int, *, is_late: bool) -> None:
        """Raises a `Refusal` unless what follows that loop may run after all the loops, or else before them."""
        if not has_effect(self._module, instruction):
            return
        refusal = Refusal(f"{described(instruction)} stands between them", instruction)
        if instruction.opcode not in ("load", "store") or is_volatile(instruction) or instruction.predicate:
            raise refusal
        passed = self._loops[number + 1 :] if is_late else self._loops[: number + 1]
        others = [other for loop in passed for other in self._flow.instructions_in(loop)]
        if not is_late:
            others += [other for other in self._results if isinstance(other, Instruction) and other.opcode == "store"]
        if "atomic" in instruction.flags or any(self._may_conflict(instruction, other) for other in others):
            raise refusal

    def _may_conflict(self, access: Instruction, other: Instruction) -> bool:
        if other.opcode == "call" and has_effect(self._module, other) and not references(other):
            return self._aliasing.may_be_errno(access.pointer)
        types = (Promises(instruction.metadata.get("tbaa", "")) for instruction in (access, other))
        return not promised_apart(self._module, *types) and any(
            (reference.is_store or access.opcode == "store")
            and self._aliasing.may_overlap(access.pointer, None, other.operands[reference.pointer], None)
            for reference in references(other)
        )

    def _link(self, header: Block) -> list[Block]:
        """Leads from the frame's header through the copies of the loops, and returns all the frame's blocks."""
        blocks = [header]
        for loop in self._loops:
            copy = self._copies[loop.header]
            inside = [self._copies[block] for block in self._flow.blocks_in(loop)]
            for phi in copy.phis:
                phi.targets = [source if source in inside else blocks[-1] for source in phi.targets]
            Builder(blocks[-1]).jump(copy)
            branch, following = self._copies[self._flow.exits(loop)[0][0]].terminator, Block("fuse.next")
            branch.targets = [target if target in inside else following for target in branch.targets]
            blocks += [*inside, following]
        Builder(blocks[-1]).branch(poison(I1), self._after, header)
        return blocks

    def _join(self, blocks: list[Block]) -> None:
        """Puts the new blocks into the function. Later code gets its values from whichever version has run."""
        function, flow, done = self._function, self._flow, Block("fuse.done")
        entries = [(entering_block(flow, loop), loop.header) for loop in self._loops]
        (last, after), originals = flow.exits(self._loops[-1])[0], set(self._blocks)
        redirect(last, after, done, done)
        Builder(done).jump(after)
        Builder(self._after).jump(done)
        spares = [self._fallback, *(Block(FALLBACK) for _ in entries[1:])]  # by this name, later passes leave them be
        for (before, header), spare in zip(entries, spares, strict=True):
            assert before
            redirect(before, header, blocks[0] if spare is self._fallback else spare, spare)
            Builder(spare).jump(header)
            function.blocks.insert(function.blocks.index(header), spare)
        function.blocks.insert(function.blocks.index(last) + 1, done)
        self._pass_through_slots([block for block in function.blocks if block not in originals], originals)
        position = function.blocks.index(self._fallback)
        function.blocks[position:position] = blocks
        function.replace_uses(self._same_as)
        promote_slots(function)

    def _pass_through_slots(self, elsewhere: list[Block], originals: set[Block]) -> None:
        """Has both versions store each value that is used elsewhere in a stack slot, and its users load it."""
        slots: dict[Instruction, Instruction] = {}
        for user in [instruction for block in elsewhere for instruction in block.instructions]:
            for position, value in enumerate(user.operands):
                if isinstance(value, Instruction) and value.block in originals:
                    slot = slots.setdefault(value, Instruction("alloca", PTR, name=value.name, element_type=value.type))
                    at = user.targets[position].terminator if user.opcode == "phi" else user
                    user.operands[position] = Builder.before(at).load(value.type, slot, 1)
        for value, slot in slots.items():
            self._function.blocks[0].insert(0, slot)
            following = next(b for a, b in pairwise(value.block.instructions) if a is value)
            if following.opcode == "phi":
                following = value.block.instructions[len(value.block.phis)]
            Builder.before(following).store(value, slot, 1)
            Builder.before(self._after.terminator).store(self._twins[value], slot, 1)
