"""Turns a loop's exit test, and the branches on the way to a block, into linear constraints."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from layoutviz.analysis.counted_loops import (
    Comparison,
    comparisons,
    comparisons_on_edge,
    constant_step,
    entering_block,
    never_wraps,
)
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.assumptions import Unprovable, asks_only_for_room
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.symbols import (
    Domain,
    LoopIndex,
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
from layoutviz.analysis.nests.terms import SymbolicValue, ValueReader, range_needs
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import IntType, PointerType


@dataclass(frozen=True)
class LoopBounds:
    """Says that a loop's body runs for exactly those values of its index that meet `lower` and `upper`.

    That is true as long as no counter wraps, which the `needs` ensure: each must be at least zero where its name says.
    """

    index: LoopIndex
    lower: Domain
    upper: Domain
    tests_last: bool  # the exit test follows the body, as in `do … while`
    last: SymbolicValue | None  # the index when the test fails
    needs_on_entry: tuple[Polynomial, ...]
    needs_in_body: tuple[Polynomial, ...]


def loop_bounds(reader: ValueReader, loop: Loop[Block], index: LoopIndex, first: SymbolicValue) -> LoopBounds:
    """Returns the bounds of an index that starts at `first`. It raises a `Refusal` if they are not linear."""
    subject = f"the loop over {index.name.removesuffix('_count')}"
    branch = _exit_branch(reader.flow, loop, subject)
    uncounted = Refusal(
        f"{subject}{on_line(branch)} does not count by a constant step to a bound that is linear in the outer indices",
        branch,
    )
    tests = list(comparisons(branch.operands[0], branch.targets[0] in loop.blocks))
    stays: list[Polynomial] = []  # the loop goes on while these hold
    needs: list[Polynomial] = []  # these must hold at each test
    on_entry = list(first.needs)
    for test in tests:
        if not test or test.predicate == "eq" or (test.predicate == "ne" and len(tests) > 1):
            raise uncounted
        if not (gap := _gap(reader, test, branch.block)):
            raise uncounted
        needs += gap.needs
        if test.predicate == "ne":  # the counter must hit the bound exactly, and before it has wrapped past its start
            step = -rate(gap.polynomial, index)
            if not step or (trips_left := exact_quotient(gap.polynomial, step)) is None:
                raise uncounted
            distance = replaced(trips_left, index, first.polynomial) * abs(step)
            on_entry += range_needs(distance, reader.layout.bits(test.left.type), signed=False)
            stays += conjuncts(trips_left - 1)
        else:
            stays += conjuncts(gap.polynomial)

    current = Polynomial.symbol(index)
    lower = tuple(conjuncts(current - first.polynomial))
    is_linear = all(map(is_affine, (*lower, *stays))) and all(map(is_known, needs + on_entry))
    if not is_linear or any(rate(constraint, index) >= 0 for constraint in stays):
        raise uncounted

    tests_last = branch.block in loop.latches
    tested = current - 1 if tests_last else current  # the index at the test that let this iteration run
    upper = tuple(replaced(constraint, index, tested) for constraint in stays)
    is_entered = tuple(replaced(constraint, index, first.polynomial) for constraint in upper)
    has_one_end = len(upper) == 1 and rate(upper[0], index) == -1
    if tests_last:
        last = SymbolicValue(upper[0] + current) if has_one_end else None
        return LoopBounds(index, lower, upper, True, last, (*on_entry, *is_entered), tuple(needs))
    last = SymbolicValue(upper[0] + current + 1, (is_entered[0] + 1,)) if has_one_end else None
    on_entry += (replaced(need, index, first.polynomial) for need in needs)
    in_body = tuple(replaced(need, index, current + 1) for need in needs)
    return LoopBounds(index, lower, upper, False, last, tuple(on_entry), in_body)


def _exit_branch(flow: ControlFlow[Block], loop: Loop[Block], subject: str) -> Instruction:
    """Returns the one branch that leaves the loop, from its header or its latch. Otherwise it raises a `Refusal`."""
    exiting = [block for block, _ in flow.exits(loop)]
    ends = loop.header, *loop.latches
    if len(exiting) > 1:
        early = next((block for block in exiting if block not in ends), exiting[0])
        raise Refusal(f"{subject} can be left early{on_line(early.terminator)}", early.terminator)
    branch = (exiting[0] if exiting else loop.header).terminator
    if not (exiting and entering_block(flow, loop) and branch.opcode == "br" and branch.block in ends):
        raise Refusal(f"{subject}{on_line(branch)} does not have one test, at its top or its bottom", branch)
    return branch


def _gap(reader: ValueReader, test: Comparison, at: Block, *, modular: bool = True) -> SymbolicValue | None:
    """Returns what is at least zero exactly when an ordering holds; for `eq` and `ne`, the operands' difference.

    With `modular`, that difference need only be right modulo 2^width.
    """
    type_, operands = test.left.type, (test.left, test.right)
    if not isinstance(type_, IntType | PointerType) or not 1 < reader.layout.bits(type_) <= 64:
        return None
    if isinstance(type_, PointerType) or (modular and test.predicate in ("eq", "ne")):
        left, right = (reader.term(operand, at) for operand in operands)
    else:
        left, right = (reader.number(operand, at, signed=not test.is_unsigned) for operand in operands)
    gap = right.polynomial - left.polynomial
    if test.relation in ("gt", "ge"):
        gap *= -1
    if test.relation in ("gt", "lt"):
        gap -= 1
    if any(map(is_address, leaves(gap))):
        return None
    needs = left.needs + right.needs
    if isinstance(type_, PointerType):
        needs += range_needs(gap, reader.layout.bits(type_), signed=True)
    return SymbolicValue(gap, needs)


def _constraints(reader: ValueReader, test: Comparison, at: Block, domain: Domain) -> tuple[Domain, Domain] | None:
    """Returns the comparison's constraints, and what must hold for them to mean the same as it does."""
    if not (difference := _gap(reader, test, at, modular=False)):
        return None
    gap, needs, _ = difference
    if test.predicate == "eq":
        parts = conjuncts(gap) + conjuncts(gap * -1)
    elif test.predicate == "ne":  # `x != 0` is linear only as `x >= 1`, so the sign of x must be known
        above = next((side for side in (gap, gap * -1) if reader.assumptions.proves(side, domain)), None)
        if above is None and is_fixed(gap) and len(gap.terms) == 1 and not gap.is_constant:
            above = gap * (1 if sum(gap.terms.values()) > 0 else -1)  # a size that is compared with zero
            needs += (above,)
        if above is None:
            return None
        parts = conjuncts(above - 1)
    else:
        parts = conjuncts(gap)
    return (tuple(parts), needs) if all(map(is_affine, parts)) and all(map(is_known, needs)) else None


def constraints_on_edge(reader: ValueReader, source: Block, target: Block, domain: Domain) -> Domain | None:
    """Returns the constraints that hold exactly when `source` branches to `target`, or None if it is not linear."""
    constraints, assumptions = list[Polynomial](), reader.assumptions
    try:
        with assumptions.all_or_nothing():
            for test in comparisons_on_edge(source, target):
                if not test or not (linear := _constraints(reader, test, source, domain)):
                    raise Unprovable
                parts, needs = linear
                for need in needs:
                    if not (is_fixed(need) or asks_only_for_room(need) or assumptions.proves(need, domain)):
                        raise Unprovable
                    assumptions.require(need, domain)
                constraints += parts
    except Unprovable:
        return None
    return tuple(constraints)


def add_outer_facts(reader: ValueReader) -> None:
    """Adds to the assumptions what the branches and the loops round the nest tell about its parameters."""
    flow, assumptions = reader.flow, reader.assumptions
    dominators = [reader.root.header]
    while dominators[-1] in flow.immediate_dominator:
        dominators.append(flow.immediate_dominator[dominators[-1]])
    for above, block in pairwise(reversed(dominators)):
        for test in filter(None, _known_at(reader, above, block)):
            if linear := _constraints(reader, test, block, ()):
                parts, needs = linear
                if all(map(assumptions.proves, needs)):
                    assumptions.facts += parts


def _known_at(reader: ValueReader, above: Block, block: Block) -> list[Comparison | None]:
    """Returns the comparisons that hold in `block`, on the way to the nest from its immediate dominator `above`."""
    flow, root = reader.flow, reader.root
    if not has_one_way_in(flow, block):
        return []
    tests: list[Comparison | None] = []
    earlier_loop = flow.innermost_loop.get(above)
    if earlier_loop is None or root.header in earlier_loop.blocks:  # a finished loop's exit test is of no use
        tests += comparisons_on_edge(above, block)
    loop = flow.loop_headed_by.get(block)
    if loop and loop is not root and root.header in loop.blocks:
        for phi in block.phis:
            if never_wraps(phi, loop):  # it stays on one side of its first value
                tests.append(Comparison("sge" if constant_step(phi, loop) > 0 else "sle", phi, phi.incoming(above)))
    return tests


def has_one_way_in(flow: ControlFlow[Block], block: Block) -> bool:
    """Whether a single edge leads to the block, apart from the one back edge of a loop that it heads."""
    if loop := flow.loop_headed_by.get(block):
        return entering_block(flow, loop) is not None
    return len(flow.graph.pred[block]) == 1
