"""Turns a loop's exit test, and the branches on the way to a block, into constraints."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable, asks_only_for_room
from layoutviz.analysis.nests.counters import Comparison, comparisons, constant_step, entering
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.symbols import (
    Domain,
    Index,
    conjuncts,
    exact_quotient,
    is_address,
    is_affine,
    is_fixed,
    is_known,
    leaves,
    rate,
    replaced,
)
from layoutviz.analysis.nests.terms import Term, range_needs
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import IntType, PointerType

if TYPE_CHECKING:
    from layoutviz.analysis.nests.space import IterationSpace


@dataclass(frozen=True)
class Counted:
    """A loop whose body runs for just those values of its index that meet `lower` and `upper`."""

    index: Index
    lower: Domain
    upper: Domain
    tests_last: bool
    last: Term | None  # the index when the test fails
    needs_on_entry: tuple[Polynomial, ...]
    needs_in_body: tuple[Polynomial, ...]


def count(space: IterationSpace, loop: Loop[Block]) -> Counted:
    (index, first), exits = space.start(loop), space.flow.exits(loop)
    branch = exits[0][0].terminator if exits else loop.header.terminator
    subject = f"the loop over {index.name.removesuffix('_count')}"
    if len(exits) > 1:
        early = next((own for own, _ in exits if own is not loop.header and own not in loop.latches), exits[0][0])
        raise Refusal(f"{subject} can be left early{on_line(early.terminator)}", early.terminator)
    is_plain = exits and entering(space.flow, loop) and branch.opcode == "br"
    if not is_plain or branch.block not in (loop.header, *loop.latches):
        raise Refusal(f"{subject}{on_line(branch)} does not have one test, at its top or its bottom", branch)
    tests_last, own = branch.block in loop.latches, Polynomial.symbol(index)
    uncounted = Refusal(
        f"{subject}{on_line(branch)} does not count by a constant step to a bound that is linear in the outer indices",
        branch,
    )
    tests = list(comparisons(branch.operands[0], branch.targets[0] in loop.blocks))
    stays, needs, on_entry = list[Polynomial](), list[Polynomial](), list(first.needs)
    for test in tests:
        if (
            not test
            or test[0] == "eq"
            or (test[0] == "ne" and tests[1:])
            or not (gap := _gap(space, test, branch.block))
        ):
            raise uncounted
        needs += gap.needs
        if test[0] == "ne":  # it must arrive exactly, and before it has gone all the way round
            step = -rate(gap.polynomial, index)
            if not step or (left := exact_quotient(gap.polynomial, step)) is None:
                raise uncounted
            way = replaced(left, index, first.polynomial) * abs(step)
            on_entry += range_needs(way, space.layout.bits(test[1].type), signed=False)
            stays += conjuncts(left - 1)
        else:
            stays += conjuncts(gap.polynomial)
    lower = tuple(conjuncts(own - first.polynomial))
    if not all(map(is_affine, (*lower, *stays))) or any(rate(each, index) >= 0 for each in stays):
        raise uncounted
    if not all(map(is_known, needs + on_entry)):
        raise uncounted
    upper = tuple(replaced(each, index, own - tests_last) for each in stays)
    is_entered = tuple(replaced(each, index, first.polynomial) for each in upper)
    last = None
    if len(upper) == 1 and rate(upper[0], index) == -1:
        last = Term(upper[0] + own + (not tests_last), () if tests_last else (is_entered[0] + 1,))
    if tests_last:
        return Counted(index, lower, upper, True, last, (*on_entry, *is_entered), tuple(needs))
    on_entry += (replaced(need, index, first.polynomial) for need in needs)
    in_body = tuple(replaced(need, index, own + 1) for need in needs)
    return Counted(index, lower, upper, False, last, tuple(on_entry), in_body)


def require_count(space: IterationSpace, loop: Loop[Block]) -> None:
    """Makes sure that the loop runs as it was counted."""
    counted, before = space.counted(loop), entering(space.flow, loop)
    assert before
    in_body, on_entry = space.domain(loop.header) + counted.upper, space.domain_on_edge(before, loop.header)
    try:
        for needs, domain in ((counted.needs_on_entry, on_entry), (counted.needs_in_body, in_body)):
            for need in needs:
                space.assumptions.require(need, domain)
    except Unprovable:
        branch = loop.latches[0].terminator
        cause = f"the counter of the loop over {counted.index.name}{on_line(branch)} may wrap round or pass its bound"
        raise Refusal(cause, branch) from None


def _gap(space: IterationSpace, test: Comparison, at: Block, *, modular: bool = True) -> Term | None:
    """For an ordering, what is at least zero just when it holds; for `eq` and `ne`, the difference."""
    predicate, *operands = test
    type_, is_equality = operands[0].type, predicate in ("eq", "ne")
    if not isinstance(type_, IntType | PointerType) or not 1 < space.layout.bits(type_) <= 64:
        return None
    if isinstance(type_, PointerType) or (is_equality and modular):
        left, right = (space.term(operand, at) for operand in operands)
    else:
        left, right = (space.number(operand, at, signed=predicate[0] != "u") for operand in operands)
    gap = (right.polynomial - left.polynomial) * (-1 if predicate[1] == "g" else 1) - (predicate[-1] == "t")
    if any(map(is_address, leaves(gap))):
        return None
    is_pointer = isinstance(type_, PointerType)
    return Term(gap, left.needs + right.needs + range_needs(gap, space.layout.bits(type_), signed=True) * is_pointer)


def _constraints(space: IterationSpace, test: Comparison, at: Block, domain: Domain) -> tuple[Domain, Domain] | None:
    """The comparison's constraints, and what must hold for them to mean the same."""
    if not (found := _gap(space, test, at, modular=False)):
        return None
    gap, needs = found.polynomial, found.needs
    parts = conjuncts(gap) + (conjuncts(gap * -1) if test[0] == "eq" else [])
    if test[0] == "ne":
        above = next((side for side in (gap, gap * -1) if space.assumptions.proves(side, domain)), None)
        if above is None and is_fixed(gap) and len(gap.terms) == 1 and not gap.is_constant:
            above = gap * (1 if sum(gap.terms.values()) > 0 else -1)  # a size that is compared with zero
            needs += (above,)
        if above is None:
            return None
        parts = conjuncts(above - 1)
    return (tuple(parts), needs) if all(map(is_affine, parts)) and all(map(is_known, needs)) else None


def _tests_on_edge(source: Block, target: Block) -> list[Comparison | None]:
    branch = source.terminator
    if len(set(branch.targets)) == 1:
        return []
    return list(comparisons(branch.operands[0], branch.targets[0] is target)) if branch.opcode == "br" else [None]


def constraints_on_edge(space: IterationSpace, source: Block, target: Block, domain: Domain) -> Domain | None:
    """They hold just when the branch goes that way. None if it cannot be said so."""
    found, assumptions = list[Polynomial](), space.assumptions
    try:
        with assumptions.all_or_nothing():
            for test in _tests_on_edge(source, target):
                if not test or not (read := _constraints(space, test, source, domain)):
                    raise Unprovable
                for need in read[1]:
                    if not (is_fixed(need) or asks_only_for_room(need) or assumptions.proves(need, domain)):
                        raise Unprovable
                    assumptions.require(need, domain)
                found += read[0]
    except Unprovable:
        return None
    return tuple(found)


def outer_facts(space: IterationSpace) -> None:
    """What the branches and the loops round the nest tell about its parameters."""
    flow, assumptions, path = space.flow, space.assumptions, [space.root.header]
    while path[-1] in flow.immediate_dominator:
        path.append(flow.immediate_dominator[path[-1]])
    for above, block in zip(path[:0:-1], path[-2::-1], strict=True):
        loop = flow.innermost_loop.get(block)
        is_header = loop is not None and loop.header is block
        tests: list[Comparison | None] = []
        if (entering(flow, loop) if loop and is_header else len(flow.graph.pred[block]) == 1) and _is_near(
            space, above
        ):
            tests += _tests_on_edge(above, block)
        if loop and is_header and loop is not space.root and space.root.header in loop.blocks and entering(flow, loop):
            for phi in block.phis:
                step, following = constant_step(phi, loop), phi.incoming(loop.latches[0])
                if step and isinstance(following, Instruction) and "nsw" in following.flags:
                    tests.append(("sge" if step > 0 else "sle", phi, phi.incoming(above)))
        for test in filter(None, tests):
            if (read := _constraints(space, test, block, ())) and all(map(assumptions.proves, read[1])):
                assumptions.facts += read[0]


def _is_near(space: IterationSpace, block: Block) -> bool:
    """Not in an earlier loop, whose exit test would add facts of no use."""
    loop = space.flow.innermost_loop.get(block)
    return loop is None or space.root.header in loop.blocks
