"""Unrolls innermost loops. A new loop does `factor` iterations in one block; the old one stays, for the remainder."""

from __future__ import annotations

from dataclasses import dataclass, field

from layoutviz.plugin import (
    Block,
    Builder,
    ControlFlow,
    Evolution,
    Function,
    Instruction,
    Loop,
    Module,
    always_continues,
    can_speculate,
    exit_tests,
    references,
    types,
    values,
    why_not_copyable,
)

_MOST_INSTRUCTIONS = 8192  # in an unrolled body
Values = dict[values.Value, values.Value]


class CannotUnroll(Exception):
    """Raised for a loop that must stay rolled. Its text says why."""


@dataclass(frozen=True)
class UnrollableLoop:
    """A loop with a straight body that goes on while `counter` `predicate` `bound` holds, as in `i slt n`."""

    blocks: list[Block]  # in the order in which they run
    exiting: Block
    counter: values.Value
    predicate: str
    bound: values.Value
    step: int
    test: list[Instruction]  # what computes the counter and the bound from the header's phis

    @property
    def tests_last(self) -> bool:
        return self.exiting is self.blocks[-1]

    @property
    def instructions(self) -> list[Instruction]:
        return [instruction for block in self.blocks for instruction in block.instructions]


def unrollable_loop(module: Module, loop: Loop[Block], evolution: Evolution) -> UnrollableLoop:
    """Describes an innermost loop for the unroller, or raises `CannotUnroll`."""
    blocks = _straight_body(loop, evolution.flow)
    instructions = evolution.flow.instructions_in(loop)
    calls = [instruction for instruction in instructions if instruction.opcode == "call"]
    for call in calls:
        if reason := why_not_copyable(call, module):
            raise CannotUnroll(f"the call to {call.callee or 'a function'} {reason}")
    if not (tests := exit_tests(evolution.flow, loop)):
        raise CannotUnroll("its exit test is not one comparison of integers or pointers")
    test, inputs = tests[0], tests[0].inputs()
    may_stop = not all(always_continues(call, module) for call in calls)
    for source in inputs:  # they will run ahead of the body
        if references(source) or source.syntax or source.opcode in ("phi", "alloca", "freeze"):
            raise CannotUnroll("its exit test depends on memory or on a call, which each iteration may change")
        if may_stop and not can_speculate(source):
            raise CannotUnroll("its exit test divides, which must not happen before a call that may not return")
    condition = test.counter_against_bound()
    if not condition or not (step := evolution.step_of(condition.left, loop)):
        raise CannotUnroll("its exit test does not compare a counter of constant step with a fixed bound")
    if condition.relation not in (("ne", "lt", "le") if step > 0 else ("ne", "gt", "ge")):
        raise CannotUnroll("its counter does not move towards its bound")
    in_order = [instruction for instruction in instructions if instruction in inputs]
    return UnrollableLoop(blocks, test.block, condition.left, condition.predicate, condition.right, step, in_order)


def _straight_body(loop: Loop[Block], flow: ControlFlow[Block]) -> list[Block]:
    """Returns the loop's blocks in the order in which they run, if only its one exit test branches."""
    exits = flow.exits(loop)
    if len(exits) != 1:
        raise CannotUnroll(f"it has {len(exits) or 'no'} exits")
    exiting, _ = exits[0]
    blocks = flow.blocks_in(loop)
    if any(block.terminator.opcode != "br" or (len(block.successors) > 1 and block is not exiting) for block in blocks):
        raise CannotUnroll("its body branches, so its iterations would not share a basic block")
    entries = {source for phi in loop.header.phis for source in phi.targets}
    if any(source.terminator.opcode in ("indirectbr", "callbr") for source in entries):
        raise CannotUnroll("a computed jump leads to it")
    if not any(map(references, flow.instructions_in(loop))):
        raise CannotUnroll("it makes no access of its own")
    return blocks


@dataclass
class Unrolled:
    """What became of the loops of all the functions so far."""

    remainders: set[Block] = field(default_factory=set)  # the blocks of the old loops
    loops: list[Block] = field(default_factory=list)  # the old headers
    declined: dict[Block, str] = field(default_factory=dict)  # header: why


def unroll_loops(module: Module, function: Function, factor: int, result: Unrolled) -> None:
    """Unrolls each of the function's innermost loops that it can, and adds the outcome to `result`."""
    evolution, counted = Evolution(function, module.data_layout), []
    for loop in evolution.flow.loops:
        try:
            if not loop.children:
                counted.append(_checked(module, unrollable_loop(module, loop, evolution), factor))
        except CannotUnroll as why:
            result.declined[loop.header] = str(why)
    unrollers = [_Unroller(module, function, loop, factor) for loop in counted]
    for unroller in unrollers:
        unroller.run()
        result.loops.append(unroller.header)
        result.remainders.update(unroller.loop.blocks)
    _use_joined_values(function, [unroller for unroller in unrollers if unroller.loop.tests_last])
    function.erase_if_dead(copy for unroller in unrollers for copy in unroller.body.instructions)


def _checked(module: Module, loop: UnrollableLoop, factor: int) -> UnrollableLoop:
    if len(loop.instructions) * factor > _MOST_INSTRUCTIONS:
        raise CannotUnroll(f"its body would have more than {_MOST_INSTRUCTIONS:,} instructions")
    if abs(loop.step) * factor >= 1 << module.data_layout.bits(loop.counter.type) - 1:
        raise CannotUnroll(f"its {loop.counter.type} counter is too narrow for {factor} steps at once")
    return loop


def _name(value: Instruction | Block, suffix: object) -> str:
    is_named = value.name and not value.name.isdigit()
    return f"{value.name}.{suffix}" if is_named else f"v{value.name}.{suffix}"


class _Unroller:
    """Unrolls one loop.

    A new block `head` tests whether `factor` more iterations will run. If so it goes to `body`, which holds that many
    copies, and otherwise to the old loop. Where the loop tests last, either may end it, and they meet in `join`.
    """

    def __init__(self, module: Module, function: Function, loop: UnrollableLoop, factor: int) -> None:
        self.module, self.function = module, function
        self.loop, self.factor = loop, factor
        self.header, self.latch = loop.blocks[0], loop.blocks[-1]
        self.head, self.body, self.join = (Block(_name(self.header, part)) for part in ("head", "unrolled", "done"))
        self.last: Values = {}  # each value of the loop, in the last copy
        # Such a declaration makes its scopes hold within one iteration only.
        self._has_scopes = any("noalias.scope.decl" in (call.callee or "") for call in loop.instructions)

    def run(self) -> None:
        loop, phis = self.loop, self.header.phis
        first = self._enter()
        self._test_room(first)
        state = first
        for number in range(self.factor):
            self.last = self._copy_iteration(state, first, number)
            state = {phi: self.last.get(phi.incoming(self.latch), phi.incoming(self.latch)) for phi in phis}
        for phi, twin in zip(phis, self.head.phis, strict=True):
            twin.operands.append(state[phi])
            twin.targets.append(self.body)
        ending = loop.exiting.terminator
        if loop.tests_last:  # the last copy keeps its test, so that a whole number of rounds leaves no remainder
            self._join_exits()
            branch = self._copy(ending, self.last, self.body, 0)
            branch.targets = [self.head if target is self.header else target for target in ending.targets]
            branch.metadata.pop("llvm.loop", None)
            self.function.blocks.insert(self.function.blocks.index(self.latch) + 1, self.join)
        else:
            self._builder(self.body).jump(self.head)
        at = self.function.blocks.index(self.header)
        self.function.blocks[at:at] = [self.head, self.body]

    def _builder(self, block: Block) -> Builder:
        builder = Builder(block)
        builder.location = self.loop.exiting.terminator.location
        return builder

    def _enter(self) -> Values:
        """Leads the loop's entries to the new head, which hands its state on to the remainder."""
        first: Values = {}
        for phi in self.header.phis:
            entries = [pair for pair in zip(phi.operands, phi.targets, strict=True) if pair[1] is not self.latch]
            twin = first[phi] = self.head.append(phi.copy())
            twin.name, twin.debug_records = _name(phi, 0), []
            twin.operands, twin.targets = [value for value, _ in entries], [source for _, source in entries]
            phi.operands, phi.targets = [twin, phi.incoming(self.latch)], [self.head, self.latch]
            for _, source in entries:
                source.terminator.targets = [self.head if to is self.header else to for to in source.successors]
        return first

    def _test_room(self, first: Values) -> None:
        """Enters the unrolled body only if every exit test that it leaves out would have gone on."""
        loop, builder = self.loop, self._builder(self.head)
        copies = dict(first)
        for instruction in loop.test:
            copy = copies[instruction] = self._copy(instruction, copies, self.head, "ahead")
            copy.flags = copy.index_checks = ()
            copy.debug_records = []
        counter, bound = copies[loop.counter], copies.get(loop.bound, loop.bound)
        left_out = self.factor - 1 if loop.tests_last else self.factor
        reach = (left_out - 1) * loop.step  # from the first test that is left out to the last
        if not reach:
            room = builder.compare(loop.predicate, counter, bound, "room")
        elif limit := _nearer(bound, reach, loop.predicate):
            room = builder.compare(loop.predicate, counter, limit, "room")
        else:
            # The distance is exact where the counter has not passed the bound; `counter + reach` might wrap.
            integer = types.IntType(self.module.data_layout.bits(counter.type))
            ends = (counter, bound) if reach > 0 else (bound, counter)
            low, high = (builder.cast("ptrtoint", end, integer) for end in ends)
            left = builder.binary("sub", high, low, "left")
            relation = "uge" if loop.predicate[1:] in ("le", "ge") else "ugt"
            room = builder.compare(relation, left, values.ConstantInt(integer, abs(reach)), "room")
            if loop.predicate != "ne":
                more = builder.compare(loop.predicate, counter, bound, "more")
                room = builder.insert(Instruction("and", types.I1, [more, room], "go"))
        builder.branch(room, self.body, self.header)

    def _copy_iteration(self, state: Values, first: Values, number: int) -> Values:
        """Appends one iteration, whose phis have the values in `state`. It returns the copy of each value."""
        copies = dict(state)
        for block in self.loop.blocks:
            for instruction in block.instructions[:-1]:
                if instruction.opcode != "phi":
                    copy = copies[instruction] = self._copy(instruction, copies, self.body, number)
                    self._step_from_first(instruction, copy, first, number + 1)
                elif block is not self.header:
                    source = instruction.incoming(self.loop.blocks[self.loop.blocks.index(block) - 1])
                    copies[instruction] = copies.get(source, source)
        return copies

    def _copy(self, instruction: Instruction, copies: Values, block: Block, suffix: object) -> Instruction:
        """Appends a copy to `block`. It keeps the access ID, so the copies of an access share out its executions."""
        copy = block.append(instruction.copy())
        copy.name = _name(instruction, suffix)
        copy.operands = [copies.get(operand, operand) for operand in copy.operands]
        for record in copy.debug_records:
            record.operands = [copies.get(operand, operand) for operand in record.operands]
        if self._has_scopes:
            copy.metadata.pop("alias.scope", None)
            copy.metadata.pop("noalias", None)
        return copy

    def _step_from_first(self, step: Instruction, copy: Instruction, first: Values, times: int) -> None:
        """Writes a counter as `i + 3` and not as `i + 1 + 1 + 1`."""
        if step.opcode in ("add", "getelementptr") and len(step.operands) == 2:
            phi, by = step.operands
            is_counter = isinstance(phi, Instruction) and phi in first and phi.incoming(self.latch) is step
            if is_counter and isinstance(by, values.ConstantInt) and abs(by.value) * times < 1 << by.type.bits - 1:
                copy.operands = [first[phi], values.ConstantInt(by.type, by.value * times)]

    def _join_exits(self) -> None:
        ending = self.latch.terminator
        after = next(target for target in ending.targets if target is not self.header)
        ending.targets = [self.join if target is after else target for target in ending.targets]
        self._builder(self.join).jump(after)
        for phi in after.phis:
            phi.targets = [self.join if source is self.latch else source for source in phi.targets]


def _nearer(bound: values.Value, by: int, predicate: str) -> values.Value | None:
    """Returns a constant bound moved towards the counter, or None if it is no constant or would wrap."""
    if not isinstance(bound, values.ConstantInt) or predicate == "ne":
        return None
    size = 1 << bound.type.bits
    moved = (bound.value + size // 2 if predicate[0] == "s" else bound.value % size) - by
    return values.ConstantInt(bound.type, bound.value - by) if 0 <= moved < size else None


def _use_joined_values(function: Function, unrollers: list[_Unroller]) -> None:
    """Makes code after a loop that can now end in two places take the loop's values from where the two meet."""
    owner = {block: unroller for unroller in unrollers for block in unroller.loop.blocks}
    joined: Values = {}

    def seen_from(block: Block, value: values.Value) -> values.Value:
        unroller = owner.get(value.block) if isinstance(value, Instruction) else None
        if not isinstance(value, Instruction) or unroller is None or owner.get(block) is unroller:
            return value
        if value not in joined:
            last = seen_from(unroller.body, unroller.last[value])
            incoming = [(value, unroller.latch), (last, unroller.body)]
            joined[value] = Builder(unroller.join).phi(value.type, incoming, _name(value, "last"))
        return joined[value]

    for user in list(function.instructions()):  # not the phis that this adds
        user.operands = [seen_from(user.block, operand) for operand in user.operands]
        for record in user.debug_records:
            record.operands = [seen_from(user.block, operand) for operand in record.operands]
