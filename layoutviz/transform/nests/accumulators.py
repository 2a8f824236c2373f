"""Scalars that a band's loops carry from one iteration to the next.

One that ends in an array element is kept in that element instead, where the dependence test can see it. An integer
sum over the whole band may be taken in any order. No floating-point operation is ever reassociated.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from layoutviz.analysis.counted_loops import first_value
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import Value

_COMMUTING = ("add", "mul", "and", "or", "xor", "llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax")
Users = Mapping[Value, Sequence[Instruction]]


@dataclass(frozen=True)
class Accumulator:
    """One variable, with a phi in each loop from `level` to the band's innermost."""

    level: int
    phis: tuple[Instruction, ...]
    initial: Value
    following: Value  # what one run of the body makes of the innermost phi
    results: frozenset[Value]  # what stands for it after the loop at `level`


def accumulator(
    space: IterationSpace, loops: Sequence[Loop[Block]], level: int, phi: Instruction, users: Users
) -> Accumulator | None:
    """Returns the variable that starts with that phi at `level`, or None unless the loops inside only hand it on."""
    phis = [phi]
    for inner in loops[level:]:
        handed = [candidate for candidate in inner.header.phis if first_value(space.flow, candidate) is phis[-1]]
        if len(handed) != 1:
            return None
        phis.append(handed[0])
    results = set[Value]()
    for link, loop in reversed(list(zip(phis, loops[level - 1 :], strict=True))):
        following = link.incoming(loop.latches[0])
        if results and following not in results:
            return None
        results = _after(space, loop, following if space.counted(loop).tests_last else link, link, users)
    following = phis[-1].incoming(loops[-1].latches[0])
    return Accumulator(level, tuple(phis), first_value(space.flow, phi), following, frozenset(results))


def _after(space: IterationSpace, loop: Loop[Block], last: Value, phi: Instruction, users: Users) -> set[Value]:
    """Returns `last`, and the phis that take it after the loop, or take the initial value where the loop is skipped."""
    results, flow = [last], space.flow
    for value in results:
        for user in users[value]:
            is_next = flow.innermost_loop.get(user.block) is loop.parent and loop is not space.root
            if user.opcode == "phi" and is_next and user not in results and user.block not in flow.loop_headed_by:
                has_run = [flow.dominates(loop.header, source) for source in user.targets]
                wanted = [value if ran else first_value(space.flow, phi) for ran in has_run]
                if user.operands == wanted and any(has_run):
                    results.append(user)
    return set(results)


def commuting_updates(total: Accumulator, body: Loop[Block], users: Users) -> set[Instruction] | None:
    """Returns the instructions that update it, if their order cannot matter and nothing sees it in between."""
    chain = reachable([total.phis[-1]], lambda value: [user for user in users[value] if user.block in body.blocks])
    updates = chain - {total.phis[-1]}
    kinds = {_kind(update, [operand in chain for operand in update.operands], users) for update in updates} - {""}
    is_sum = isinstance(total.phis[0].type, IntType) and total.following in chain
    return updates if is_sum and None not in kinds and len(kinds) <= 1 else None


def _kind(update: Instruction, is_carried: list[bool], users: Users) -> str | None:
    """Returns the operation by which it updates the accumulator; "" if it only hands it on, and None for any other use.

    `is_carried` says which of its operands hold the accumulator.
    """
    opcode = (update.callee or "").rpartition(".")[0] or update.opcode
    if (opcode == "phi" and all(is_carried)) or (opcode == "select" and is_carried == [False, True, True]):
        return ""
    if opcode == "icmp":  # it may only choose between its own operands
        only_chooses = all(_extreme(user) and user.operands[0] is update for user in users[update])
        return "" if sum(is_carried) == 1 and only_chooses else None
    if opcode == "select":
        return _extreme(update) if is_carried[0] else None
    opcode = "add" if opcode == "sub" and is_carried[0] else opcode
    return opcode if opcode in _COMMUTING and sum(is_carried) == 1 else None


def _extreme(choice: Instruction) -> str | None:
    """Returns the intrinsic that a `select` amounts to, such as `llvm.smax`, if it picks the greater or the lesser."""
    test, *options = choice.operands
    if choice.opcode != "select" or not isinstance(test, Instruction) or test.operands not in (options, options[::-1]):
        return None
    if test.opcode != "icmp" or test.predicate in ("eq", "ne"):
        return None
    takes_left, left_is_greater = test.operands == options, test.predicate[1] == "g"
    return f"llvm.{test.predicate[0]}{'max' if takes_left == left_is_greater else 'min'}"


def carried_refusal(space: IterationSpace, phi: Instruction, detail: str = "") -> Refusal:
    """Returns the refusal for a phi that ties each iteration to the one before. It points to the nearest update."""
    loop, made_from = space.flow.innermost_loop[phi.block], [phi]
    for value in made_from:  # breadth first, through phis
        if value.opcode == "phi":
            inside = (
                source for source in value.operands if isinstance(source, Instruction) and source.block in loop.blocks
            )
            made_from += [source for source in inside if source not in made_from]
    at = next((value for value in made_from if value.opcode != "phi" and on_line(value)), loop.latches[0].terminator)
    if not detail and not isinstance(phi.type, IntType | PointerType):
        detail = ", and floating-point operations in another order would round differently"
    over, scalar = space.counted(loop).index.name, scalar_in_words(space, phi)
    return Refusal(f"each iteration of {over} needs {scalar}{on_line(at)} from the one before{detail}", at)


def scalar_in_words(space: IterationSpace, phi: Instruction) -> str:
    return f"the variable {space.name_of(phi)}" if space.name_of(phi) != "%" else "a variable"
