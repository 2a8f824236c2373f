"""What the tracer can tell about a routine's loops before running them: induction variables, exits and linearity.

These facts only guide guesses: every batch checks its recurrences and exits against what the code computes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter

from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.engine.trace.plan.operations import COMPARISONS, PURE_KINDS
from layoutviz.engine.trace.plan.plan import Op, PlanNode, PlanRoutine, Register
from layoutviz.ir.module import reachable

_LONGEST_CHAIN = 200  # expressions deeper than this are not looked into
_LINEAR = frozenset(("add", "sub", "resize", "sext"))
_LINEAR_IN_ONE = frozenset(("mul", "and", "or"))
_LINEAR_IN_FIRST = frozenset(("shl", "lshr", "ashr"))


@dataclass(frozen=True)
class CountedExit:
    """The loop ends once `comparison`, whose operands move by fixed steps, gives `result`."""

    comparison: Op
    result: bool


@dataclass(eq=False)
class LoopFacts:
    """How the phis of one loop change from one iteration to the next, and what ends it."""

    loop: Loop[PlanNode]
    order: list[PlanNode]  # its own nodes, and the headers of the loops directly inside it
    definitions: dict[Register, Op]  # of the registers that its own nodes set
    live_out: list[Register] = field(default_factory=list)  # what is used after the loop, or compared to end it
    # Each of these maps a phi to the register with its next value.
    stepping: dict[Register, Register] = field(default_factory=dict)  # it moves by a fixed step, as in `i += 2`
    fed: dict[Register, Register] = field(default_factory=dict)  # it follows from those, as in `previous = i * i`
    summing: list[Register] = field(default_factory=list)  # phis that grow by an amount which varies
    tests: list[CountedExit] = field(default_factory=list)
    fully_predicted: bool = True  # it has no exit but `tests`
    comparisons: list[Op] = field(default_factory=list)  # all that can end it
    exits_early: bool = False  # some exit lies before the end of the body, as in a `while` loop

    @property
    def expandable(self) -> bool:
        """Whether its phis can be guessed for many iterations at once."""
        return len(self.stepping) + len(self.fed) + len(self.summing) == len(self.loop.header.phis)

    @property
    def is_counted(self) -> bool:
        """Whether its trip count can be worked out when it begins."""
        return self.fully_predicted and bool(self.tests)

    @cached_property
    def swapping(self) -> dict[Register, Register]:
        """The phis that only take each other's values, as buffers do between time steps, each with its source."""
        header = self.loop.header
        edges = [edge for latch in self.loop.latches for edge in latch.edges if edge.target is header]
        if len(edges) != 1:
            return {}
        sources = {
            phi: source
            for phi, source in zip(header.phis, edges[0].sources, strict=True)
            if phi not in self.stepping and phi not in self.fed
        }
        return sources if sources.keys() >= set(sources.values()) else {}

    @cached_property
    def varying(self) -> set[Register]:
        """The registers whose values depend on the iteration."""
        return self._dependents(self.loop.header.phis, ())

    @cached_property
    def moving(self) -> set[Register]:
        """The registers that follow from the stepping phis, as long as every comparison keeps its result."""
        return self._dependents(self.stepping, COMPARISONS)

    def _dependents(self, sources: Iterable[Register], but_not_through: Container[str]) -> set[Register]:
        """Returns `sources`, and the registers that the loop makes from them, except by operations of some kinds."""
        results: dict[Register, list[Register]] = defaultdict(list)
        for node in self.loop.blocks:
            for op in node.ops_and_call:
                if op.kind not in but_not_through:
                    for arg in op.args:
                        results[arg] += op.outs
            for phi, source in (move for edge in node.edges for move in edge.moves):
                results[source].append(phi)
        return set(reachable(sources, results.__getitem__))

    @cached_property
    def moving_ops(self) -> list[Op] | None:
        """The operations whose results change with the iteration, if the loop may be kept as a run; else None.

        It must be an innermost counted loop without branches or calls, in which all that changes is linear.
        """
        loop, moving = self.loop, set(self.stepping)
        if loop.children or not self.is_counted or len(moving) < len(loop.header.phis):
            return None
        tests = {test.comparison for test in self.tests}
        moving_ops = []
        for node in self.order:
            if node.call or (node.phis and node is not loop.header) or self.branches_inside(node):
                return None
            for op in node.ops:
                moves = [arg in moving for arg in op.args]
                if op.kind in ("access", "check", "relate"):
                    is_fit = op.kind == "relate" or not any(moves[1:])
                elif not any(moves):
                    is_fit = op.kind in PURE_KINDS or op.kind == "read"
                else:
                    is_fit = op.fits_a_word and (op in tests or is_linear(op, moves))
                    if op not in tests:  # a test's result stays the same while the loop goes round
                        moving.update(op.outs)
                    moving_ops.append(op)
                if not is_fit:
                    return None
        return moving_ops

    def branches_inside(self, node: PlanNode) -> bool:
        """Returns whether more than one of the node's edges stays in the loop."""
        return sum(edge.target in self.loop.blocks for edge in node.edges) > 1


def is_linear(op: Op, moves: list[bool]) -> bool:
    """Returns whether the result can move by a fixed step when the operands that are marked in `moves` do."""
    return (
        op.kind in _LINEAR
        or (op.kind in _LINEAR_IN_ONE and sum(moves) == 1)
        or (op.kind in _LINEAR_IN_FIRST and not moves[1])
    )


class RoutineFacts:
    """A routine's control flow, and the facts about each of its loops."""

    def __init__(self, routine: PlanRoutine) -> None:
        self.routine = routine
        self.flow = ControlFlow(routine.nodes[0], lambda node: [edge.target for edge in node.edges])
        self.loop_at = {loop.header: loop for loop in self.flow.loops}
        self.batchable = not self.flow.irreducible
        self._loops: dict[PlanNode, LoopFacts] = {}

    @cached_property
    def order(self) -> list[PlanNode]:
        return self._region_order(None)

    @cached_property
    def users(self) -> dict[Register, list[PlanNode]]:
        """The nodes that read each register. A phi's source counts at both ends of its edge."""
        users = defaultdict(list)
        for node in self.flow.order:
            for register in (*node.results, *(arg for op in node.ops_and_call for arg in op.args)):
                users[register].append(node)
            if node.selector is not None:
                users[node.selector].append(node)
            for edge in node.edges:
                for register in edge.sources:
                    users[register] += [node, edge.target]
        return users

    def _region_order(self, region: Loop[PlanNode] | None) -> list[PlanNode]:
        """Returns the nodes of a loop, or of the routine, each after its predecessors. An inner loop is one node."""

        def stand_in(node: PlanNode) -> PlanNode:
            loop = self.flow.innermost_loop.get(node)
            while loop is not None and loop is not region:
                node, loop = loop.header, loop.parent
            return node

        nodes = sorted(region.blocks, key=self.flow.rank.__getitem__) if region else self.flow.order
        graph: TopologicalSorter[PlanNode] = TopologicalSorter({nodes[0]: ()})
        for node in nodes:
            for edge in node.edges:
                inside = region is None or edge.target in region.blocks
                if inside and edge.target is not nodes[0] and stand_in(node) is not stand_in(edge.target):
                    graph.add(edge.target, stand_in(node))
        return list(graph.static_order()) if self.batchable else []

    def of(self, header: PlanNode) -> LoopFacts:
        """Returns the facts about the loop with this header."""
        if header not in self._loops:
            loop = self.loop_at[header]
            self._loops[header] = _LoopAnalysis(self, loop, self._region_order(loop)).facts
        return self._loops[header]


class _LoopAnalysis:
    """Works out the `facts` of one loop."""

    def __init__(self, routine: RoutineFacts, loop: Loop[PlanNode], order: list[PlanNode]) -> None:
        self.flow, self.loop = routine.flow, loop
        self.phis = loop.header.phis
        self.ops = {out: op for node in loop.blocks for op in node.ops_and_call for out in op.outs}
        # Each phi in the loop, with the values that it takes from inside the loop.
        self.merges: dict[Register, list[Register]] = {phi: [] for node in loop.blocks for phi in node.phis}
        for node in loop.blocks:
            for edge in node.edges:
                if edge.target in loop.blocks:
                    for phi, source in edge.moves:
                        self.merges[phi].append(source)
        direct_nodes = [node for node in loop.blocks if self.flow.innermost_loop[node] is loop]
        self.facts = LoopFacts(loop, order, {out: op for node in direct_nodes for op in node.ops for out in op.outs})
        self._degrees: dict[Register, int | None] = {}
        self._classify_phis()
        self._classify_exits()
        compared = {register for op in self.facts.comparisons for register in op.args}
        self.facts.live_out = [
            register
            for register in (*self.ops, *self.merges)
            if register in compared or not loop.blocks.issuperset(routine.users.get(register, ()))
        ]

    def _degree(self, register: Register, depth: int = 0) -> int | None:
        """Returns how a register changes with the iteration.

        0: not at all. 1: by a fixed step. 2: as some function of such registers. None: in any other way.
        """
        if register in self.facts.stepping:
            return 1
        if register not in self.ops and register not in self.merges:
            return 0
        if register not in self._degrees:
            self._degrees[register] = self._degree_of_result(self.facts.definitions.get(register), depth)
        return self._degrees[register]

    def _degree_of_result(self, op: Op | None, depth: int) -> int | None:
        if op is None or depth >= _LONGEST_CHAIN or not (op.kind in PURE_KINDS or op.kind == "read"):
            return None
        degrees = [degree for arg in op.args if (degree := self._degree(arg, depth + 1)) is not None]
        if len(degrees) < len(op.args):
            return None
        if op.kind in _LINEAR or (op.kind == "shl" and not degrees[1]):
            return max(degrees)
        if op.kind == "mul":
            return min(sum(degrees), 2)
        return 2 if any(degrees) else 0

    def _steps_from(self, register: Register, phi: Register) -> bool:
        """Returns whether `register` is `phi` plus an amount that is the same in each iteration."""
        for _ in range(_LONGEST_CHAIN):
            op = self.facts.definitions.get(register)
            if register == phi or op is None or op.kind not in _LINEAR:
                break
            moving = [arg for arg in op.args if self._degree(arg) != 0]
            if len(moving) != 1 or (op.kind == "sub" and moving[0] != op.args[0]):
                break
            register = moving[0]
        return register == phi

    def _sums_from(self, register: Register, phi: Register) -> bool:
        """Returns whether, along every path, `register` is `phi` plus something."""
        carriers = self.ops.keys() | self.merges.keys() - {other for other in self.phis if other != phi}
        reaching = {phi}
        while further := {other for other in carriers - reaching if not reaching.isdisjoint(self._summands(other))}:
            reaching |= further
        seen, pending = {phi}, [register]
        while pending:
            if (current := pending.pop()) not in seen:
                seen.add(current)
                if current not in reaching:
                    return False
                summands = self._summands(current)
                is_choice = current in self.merges or self.ops[current].kind == "select"
                carried = summands if is_choice else [arg for arg in summands if arg in reaching]
                if len(carried) > 1 and not is_choice:
                    return False
                pending += carried
        return True

    def _summands(self, register: Register) -> list[Register]:
        if register in self.merges:
            return self.merges[register]
        op = self.ops[register]
        kept = {"add": op.args, "sub": op.args[:1], "resize": op.args, "sext": op.args, "select": op.args[1:]}
        return list(kept.get(op.kind, ()))

    def _classify_phis(self) -> None:
        facts, nexts = self.facts, {phi: set(self.merges[phi]) for phi in self.phis}
        sole = {phi: next(iter(values)) for phi, values in nexts.items() if len(values) == 1}
        facts.stepping = {phi: following for phi, following in sole.items() if self._steps_from(following, phi)}
        self._degrees.clear()
        for phi in self.phis:
            if phi in facts.stepping:
                continue
            if phi in sole and self._degree(sole[phi]) is not None:
                facts.fed[phi] = sole[phi]
            elif all(self._sums_from(following, phi) for following in nexts[phi]):
                facts.summing.append(phi)

    def _classify_exits(self) -> None:
        exiting = dict.fromkeys(node for node, _ in self.flow.exits(self.loop))
        self.facts.exits_early = any(node not in self.loop.latches for node in exiting)
        for node in exiting:
            regular = node.cases == (0,) and all(self.flow.dominates(node, latch) for latch in self.loop.latches)
            if node.selector is not None:
                self._classify_test(node.selector, node.edges[0].target not in self.loop.blocks, regular)

    def _classify_test(self, condition: Register, ends_if: bool, decisive: bool, depth: int = 0) -> None:
        """Adds an exit's condition to the facts, taking `and` and `or` apart.

        It is `decisive` if the loop tests it in each iteration, and ends whenever it is `ends_if`.
        """
        op = self.ops.get(condition)
        if op and op.kind in ("and", "or", "select") and op.result_bits == 1 and depth < 8:
            parts = [arg for arg in op.args if arg in self.ops]
            # `select a, b, false` is a logical and; `select a, true, b` a logical or.
            is_or = op.kind == "or" or (op.kind == "select" and op.args[1] not in self.ops)
            for part in parts:
                self._classify_test(part, ends_if, decisive and is_or == ends_if, depth + 1)
            return
        if op and (op.kind in COMPARISONS or op.kind in ("flt", "fle")):
            self.facts.comparisons.append(op)
        if op and decisive and op.kind in COMPARISONS and all(self._degree(arg) in (0, 1) for arg in op.args):
            self.facts.tests.append(CountedExit(op, ends_if))
        else:
            self.facts.fully_predicted = False
