"""Scalars that a band's loops carry from one iteration to the next.

One that ends in an array element is kept in that element instead, where the dependence test can see it. An integer
sum over the whole band may be taken in any order. No floating-point operation is ever reassociated.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from layoutviz.analysis.counted_loops import entering_block
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.ir.instructions import Block, Instruction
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
    """None unless the loops in between only hand it on."""
    phis = [phi]
    for inner in loops[level:]:
        handed = [own for own in inner.header.phis if _initial(space, own) is phis[-1]]
        if len(handed) != 1:
            return None
        phis.append(handed[0])
    results = set[Value]()
    for own, loop in reversed(list(zip(phis, loops[level - 1 :], strict=True))):
        following = own.incoming(loop.latches[0])
        if results and following not in results:
            return None
        results = _after(space, loop, following if space.counted(loop).tests_last else own, own, users)
    following = phis[-1].incoming(loops[-1].latches[0])
    return Accumulator(level, tuple(phis), _initial(space, phi), following, frozenset(results))


def _initial(space: IterationSpace, phi: Instruction) -> Value:
    before = entering_block(space.flow, space.flow.innermost_loop[phi.block])
    assert before
    return phi.incoming(before)


def _after(space: IterationSpace, loop: Loop[Block], last: Value, phi: Instruction, users: Users) -> set[Value]:
    """`last`, and the phis that take it after the loop, or take the initial value where the loop is skipped."""
    found, flow = [last], space.flow
    for value in found:
        for user in users[value]:
            is_next = flow.innermost_loop.get(user.block) is loop.parent and loop is not space.root
            if user.opcode == "phi" and is_next and user not in found and not _is_header(space, user.block):
                has_run = [flow.dominates(loop.header, source) for source in user.targets]
                wanted = [value if own else _initial(space, phi) for own in has_run]
                found += [user] * (user.operands == wanted and any(has_run))
    return set(found)


def _is_header(space: IterationSpace, block: Block) -> bool:
    return space.flow.innermost_loop[block].header is block


def commuting_updates(found: Accumulator, body: Loop[Block], users: Users) -> set[Instruction] | None:
    """The instructions that update it, if the order of the updates cannot matter and nothing sees it in between."""
    chain = [found.phis[-1]]
    for value in chain:
        chain += dict.fromkeys(own for own in users[value] if own.block in body.blocks and own not in chain)
    kinds = set[str]()
    for update in chain[1:]:
        kind = _kind(update, [operand in chain for operand in update.operands], users)
        if kind is None:
            return None
        kinds |= {kind} - {""}
    is_sum = isinstance(found.phis[0].type, IntType) and found.following in chain and len(kinds) <= 1
    return set(chain[1:]) if is_sum else None


def _kind(update: Instruction, is_carried: list[bool], users: Users) -> str | None:
    """The operation by which it updates the accumulator; empty if it only hands it on, and None for any other use."""
    opcode = (update.callee or "").rpartition(".")[0] or update.opcode
    if (opcode == "phi" and all(is_carried)) or (opcode == "select" and is_carried == [False, True, True]):
        return ""
    if opcode == "icmp":  # it may only choose between its own operands
        return (
            ""
            if sum(is_carried) == 1 and all(_extreme(own) and own.operands[0] is update for own in users[update])
            else None
        )
    if opcode == "select":
        return _extreme(update) if is_carried[0] else None
    opcode = "add" if opcode == "sub" and is_carried[0] else opcode
    return opcode if opcode in _COMMUTING and sum(is_carried) == 1 else None


def _extreme(choice: Instruction) -> str | None:
    test, *options = choice.operands
    if choice.opcode != "select" or not isinstance(test, Instruction) or test.operands not in (options, options[::-1]):
        return None
    if test.opcode != "icmp" or test.predicate in ("eq", "ne"):
        return None
    return f"llvm.{test.predicate[0]}{'max' if (test.predicate[1] == 'g') == (test.operands == options) else 'min'}"


def carried(space: IterationSpace, phi: Instruction, detail: str = "") -> Refusal:
    loop, made_from = space.flow.innermost_loop[phi.block], [phi]
    for own in (each for each in made_from if each.opcode == "phi"):
        inside = (each for each in own.operands if isinstance(each, Instruction) and each.block in loop.blocks)
        made_from += [each for each in inside if each not in made_from]
    at = next((own for own in made_from if own.opcode != "phi" and on_line(own)), loop.latches[0].terminator)
    if not detail and not isinstance(phi.type, IntType | PointerType):
        detail = ", and floating-point operations in another order would round differently"
    over = space.counted(loop).index.name
    return Refusal(f"each iteration of {over} takes {scalar(space, phi)}{on_line(at)} from the one before{detail}", at)


def scalar(space: IterationSpace, phi: Instruction) -> str:
    return f"the scalar {space.name_of(phi)}" if space.name_of(phi) != "%" else "a scalar"
