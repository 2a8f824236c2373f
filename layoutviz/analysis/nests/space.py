"""The iterations of a loop and of those inside it: an index for each loop, and the constraints at each block."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from layoutviz.analysis.counted_loops import (
    constant_step,
    entering_block,
    loop_name,
    main_counter,
    never_wraps,
    runs_once,
)
from layoutviz.analysis.effects import can_speculate, is_plain_arithmetic
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.constraints import (
    LoopBounds,
    add_outer_facts,
    constraints_on_edge,
    has_one_way_in,
    loop_bounds,
)
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.symbols import (
    Domain,
    LoopIndex,
    Unknown,
    exact_quotient,
    indices,
    is_fixed,
    is_known,
    leaves,
    limits_of,
    replaced,
    varies,
)
from layoutviz.analysis.nests.terms import SymbolicValue, ValueReader
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import Value

FRAME = "fuse.frame"  # the header of a loop that only holds together those that are to be fused


def can_run_early(instruction: Instruction) -> bool:
    """Whether it gives the same result for the same operands, and is harmless wherever it runs."""
    if instruction.opcode == "call":  # `Writer.place` drops any `noundef`
        return is_plain_arithmetic(instruction)
    return can_speculate(instruction) and instruction.opcode not in ("phi", "freeze") and not instruction.index_checks


class IterationSpace(ValueReader):
    """Describes the nest at `root`: each value as a polynomial, and each block's iterations as constraints."""

    def __init__(
        self,
        layout: DataLayout,
        flow: ControlFlow[Block],
        root: Loop[Block],
        name_of: Callable[[Value], str],
        steady_loads: Collection[Instruction] = (),
    ) -> None:
        """Those of `steady_loads` whose address is invariant count as parameters; the caller must justify that."""
        super().__init__(layout, flow, root, name_of)
        self._steady: list[Instruction] = []
        self._read_loads: set[Value] = set()
        self._invariant: set[Value] = set()  # of those inside the nest
        self._indices: dict[Loop[Block], LoopIndex] = {}
        self._counted: dict[Loop[Block], LoopBounds | Refusal] = {}
        self._domains: dict[Block, Domain] = {}
        for instruction in flow.instructions_in(root):  # in order, so that a long chain is never a deep one
            is_steady = can_run_early(instruction) or instruction in steady_loads
            if is_steady and all(map(self.is_invariant, instruction.operands)):
                self._invariant.add(instruction)
                if instruction in steady_loads:
                    self._steady.append(instruction)
        add_outer_facts(self)
        self.loops = [loop for loop in flow.loops if loop.header in root.blocks]
        for loop in self.loops:  # outer ones first, because an inner loop's bounds are made from their phis
            for phi in loop.header.phis:
                if isinstance(phi.type, PointerType) or constant_step(phi, loop):
                    self.term(phi, phi.block)

    def is_inside(self, value: Value) -> bool:
        """Whether the value is computed in the nest."""
        return isinstance(value, Instruction) and value.block in self.root.blocks

    def is_invariant(self, value: Value) -> bool:
        return not self.is_inside(value) or value in self._invariant

    def hoisted_loads(self) -> list[Instruction]:
        """Returns the steady loads that some parameter is, or is made from, in the order of the code."""

        def sources(value: Value) -> list[Value]:
            return value.operands if isinstance(value, Instruction) and self.is_inside(value) else []

        used = reachable([*self.parameters, *self._read_loads], sources)
        return [load for load in self._steady if load in used]

    def is_bounded(self, polynomial: Polynomial) -> bool:
        """Whether each of its symbols stays within limits that follow from the parameters."""
        return all(
            self.counted_or_none(self.flow.innermost_loop[symbol.header])
            if isinstance(symbol, LoopIndex)
            else limits_of(symbol)
            for symbol in leaves(polynomial)
        )

    def term(self, value: Value, at: Block) -> SymbolicValue:
        """Returns the value as it is seen from the block `at`. After a loop, its index is that of its last test."""
        home = self.flow.innermost_loop.get(value.block) if isinstance(value, Instruction) else None
        if home and not self.is_inside(value) and self.root.header not in home.blocks:
            return self._whole(value)  # that loop may be rewritten too, and then only its results remain
        term = self._where_defined(self._first_load(value), at)
        while ended := self._ended(term, at):
            bounds = self.counted_or_none(self.flow.innermost_loop[ended.header])
            if not bounds or not bounds.last:
                return SymbolicValue(Polynomial.symbol(Unknown(value)))
            polynomial, *needs = (
                replaced(part, ended, bounds.last.polynomial) for part in (term.polynomial, *term.needs)
            )
            term = SymbolicValue(polynomial, (*needs, *bounds.last.needs), term.is_exact)
        return term

    def _first_load(self, value: Value) -> Value:
        """Returns the first steady load of the same address and type, so that all such give one parameter."""
        if not isinstance(value, Instruction) or value not in self._steady:
            return value
        self._read_loads.add(value)
        address = self.term(value.pointer, value.block)
        for load in self._steady[: self._steady.index(value)]:
            is_alike = load.type == value.type and load.metadata.get("tbaa") == value.metadata.get("tbaa")
            may_serve = is_alike and not address.needs and self._runs_before(load.block, value.block)
            if may_serve and self.term(load.pointer, load.block) == address:
                return load
        return value

    def _runs_before(self, first: Block, second: Block) -> bool:
        """Whether the first block always runs before the second, or lies in an earlier one of loops to be fused."""
        if self.flow.dominates(first, second):
            return True
        is_frame = self.root.header.name == FRAME
        return is_frame and not any({first, second} <= loop.blocks for loop in self.root.children)

    def _ended(self, term: SymbolicValue, at: Block) -> LoopIndex | None:
        """Returns the term's innermost index whose loop does not enclose the block `at`."""
        used = {index for part in (term.polynomial, *term.needs) for index in indices(part)}
        ended = (index for index in used if not self._encloses(index, at))
        return max(ended, key=lambda index: (index.depth, index.name), default=None)

    def _encloses(self, index: LoopIndex, block: Block) -> bool:
        return block in self.flow.innermost_loop[index.header].blocks

    def start(self, loop: Loop[Block]) -> tuple[LoopIndex, SymbolicValue]:
        """Returns the loop's index and its first value.

        Where it can, the index follows the source's variable: for `i = 8; …; i += 4` it starts at 2, with a scale of 4.
        Otherwise it counts iterations from zero.
        """
        before, counter = entering_block(self.flow, loop), main_counter(self.flow, loop)
        name = loop_name(self.flow, loop, self.name_of)
        index, first = LoopIndex(f"{name}_count", loop.header, 2 * loop.depth), SymbolicValue(Polynomial())
        if before and counter:
            start, step = self.term(counter.incoming(before), loop.header), constant_step(counter, loop)
            if (whole := exact_quotient(start.polynomial, step)) is not None and is_known(whole):
                index, first = replace(index, name=name, scale=step), SymbolicValue(whole, start.needs)
        if loop not in self._indices or self._indices[loop].name != index.name:
            self._indices[loop] = index
        return self._indices[loop], first

    def counted(self, loop: Loop[Block]) -> LoopBounds:
        """Returns the loop's bounds, or raises a `Refusal` that says why they are not linear."""
        if loop not in self._counted:
            self._counted[loop] = Refusal("a loop's bound depends on the loop itself", loop.header.terminator)
            try:
                self._counted[loop] = loop_bounds(self, loop, *self.start(loop))
            except Refusal as refusal:
                self._counted[loop] = refusal
        if isinstance(bounds := self._counted[loop], Refusal):
            raise bounds
        return bounds

    def counted_or_none(self, loop: Loop[Block]) -> LoopBounds | None:
        with suppress(Refusal):
            return self.counted(loop)
        return None

    def _merged(self, phi: Instruction) -> SymbolicValue | None:
        if len(set(phi.operands)) == 1:
            return self.term(phi.operands[0], phi.block)
        if not (loop := self.flow.loop_headed_by.get(phi.block)):
            return self._after_guarded_loop(phi) if self.is_inside(phi) else None
        if not (before := entering_block(self.flow, loop)):
            return None
        return self._induction(phi, loop, before) if self.is_inside(phi) else self._outer_counter(phi, loop, before)

    def _induction(self, phi: Instruction, loop: Loop[Block], before: Block) -> SymbolicValue | None:
        """Returns start + step × iterations for a phi of one of the nest's loops, if it moves so."""
        by = constant_step(phi, loop)
        step = SymbolicValue(Polynomial.of(by)) if by else self._step(phi, loop)
        if not step:
            return None
        index, first = self.start(loop)
        start = self.term(phi.incoming(before), phi.block)
        value = start.polynomial + step.polynomial * (Polynomial.symbol(index) - first.polynomial)
        return SymbolicValue(value, start.needs + step.needs + first.needs, start.is_exact and never_wraps(phi, loop))

    def _step(self, phi: Instruction, loop: Loop[Block]) -> SymbolicValue | None:
        """Returns what each iteration adds to the phi, if that stays the same while its loop runs."""
        # Meanwhile the phi counts as an unknown, so nothing that is worked out here may be kept.
        kept = self._terms.copy(), self._counted.copy()
        following = self.term(phi.incoming(loop.latches[0]), phi.block)
        step = following.polynomial - self._terms[phi].polynomial
        self._terms, self._counted = kept
        moving = (symbol for part in (step, *following.needs) for symbol in leaves(part) if varies(symbol))
        is_steady = all(isinstance(symbol, LoopIndex) and symbol.depth < 2 * loop.depth for symbol in moving)
        return SymbolicValue(step, following.needs) if is_steady else None

    def _outer_counter(self, phi: Instruction, loop: Loop[Block], before: Block) -> SymbolicValue | None:
        """Writes a counter of a loop round the nest in terms of that loop's main one, which keeps the two related."""
        main = main_counter(self.flow, loop)
        if main is phi and runs_once(loop, phi, phi.incoming(before)):
            return self.term(phi.incoming(before), phi.block)
        if not main or main is phi or abs(constant_step(main, loop)) != 1 or not constant_step(phi, loop):
            return None
        origin, start = (self.term(counter.incoming(before), phi.block) for counter in (main, phi))
        if not (origin.is_exact and never_wraps(main, loop)):
            return None
        trips = (self.term(main, phi.block).polynomial - origin.polynomial) * constant_step(main, loop)
        value = start.polynomial + trips * constant_step(phi, loop)
        return SymbolicValue(value, start.needs + origin.needs, start.is_exact and never_wraps(phi, loop))

    def _after_guarded_loop(self, phi: Instruction) -> SymbolicValue | None:
        """Returns what a loop leaves in a phi after it, on condition that its guard lets it run."""
        guard = self.flow.immediate_dominator[phi.block]
        if len(phi.targets) != 2 or guard not in phi.targets or len(guard.successors) != 2:
            return None
        inside = next(block for block in guard.successors if block is not phi.block)
        source = next(block for block in phi.targets if block is not guard)
        outer = self.flow.innermost_loop[phi.block]
        between = (loop for loop in outer.children if self.flow.dominates(loop.header, source))
        if not any(self.flow.dominates(inside, loop.header) for loop in between):
            return None
        condition = constraints_on_edge(self, guard, inside, ())
        if condition is None or not all(map(is_fixed, condition)):
            return None
        term = self.term(phi.incoming(source), phi.block)
        return term._replace(needs=term.needs + condition)

    def domain(self, block: Block) -> Domain:
        """Returns the constraints that hold wherever the block runs.

        Conditions that are not affine are left out, so it may hold more than the iterations that reach the block.
        """
        if block not in self.root.blocks:
            return ()
        for earlier in self.flow.order[self.flow.rank[self.root.header] : self.flow.rank[block] + 1]:
            if earlier in self.root.blocks and earlier not in self._domains:
                self._domains[earlier] = self._domain(earlier)
        return self._domains[block]

    def _domain(self, block: Block) -> Domain:
        loop, above = self.flow.innermost_loop[block], self.flow.immediate_dominator[block]
        domain = self.domain_on_edge(above, block) if has_one_way_in(self.flow, block) else self._domains.get(above, ())
        if loop.header is block and (bounds := self.counted_or_none(loop)):
            domain += bounds.lower
            if bounds.tests_last:
                domain += bounds.upper
        return tuple(
            constraint for constraint in domain if all(self._encloses(index, block) for index in indices(constraint))
        )

    def domain_on_edge(self, source: Block, target: Block) -> Domain:
        """Returns the constraints that hold wherever `source` branches to `target`."""
        if source not in self.root.blocks:
            return ()
        loop, domain = self.flow.innermost_loop[source], self._domains[source]
        if all(block in loop.blocks for block in source.successors):
            return domain + (constraints_on_edge(self, source, target, domain) or ())
        bounds = self.counted_or_none(loop)
        return domain + bounds.upper if bounds and target in loop.blocks else domain


def require_count(space: IterationSpace, loop: Loop[Block]) -> None:
    """Proves that the loop runs as its bounds say, or has that tested at run time. Otherwise it raises a `Refusal`."""
    bounds, before = space.counted(loop), entering_block(space.flow, loop)
    assert before
    in_body, on_entry = space.domain(loop.header) + bounds.upper, space.domain_on_edge(before, loop.header)
    try:
        for need in bounds.needs_on_entry:
            space.assumptions.require(need, on_entry)
        for need in bounds.needs_in_body:
            space.assumptions.require(need, in_body)
    except Unprovable:
        branch = loop.latches[0].terminator
        cause = f"the counter of the loop over {bounds.index.name}{on_line(branch)} may wrap round or pass its bound"
        raise Refusal(cause, branch) from None
