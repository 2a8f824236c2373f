"""What the tracer can tell about a routine's loops before running them.

These facts only guide guesses: every batch checks its recurrences and exits against what the code computes.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import networkx as nx

from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.engine.trace.plan.operations import COMPARISONS, PURE_KINDS
from layoutviz.engine.trace.plan.plan import Node, Op, Register, Routine
from layoutviz.engine.trace.tiers.affine import moving_operations

_LONGEST_CHAIN = 200  # expressions deeper than this are not looked into


@dataclass(frozen=True)
class ExitTest:
    """The loop ends once `comparison`, whose operands move by fixed steps, gives `result`."""

    comparison: Op
    result: bool


@dataclass(eq=False)
class LoopFacts:
    loop: Loop[Node]
    order: list[Node]  # its own nodes, and the headers of the loops directly inside it
    definitions: dict[Register, Op]  # of the registers that its own nodes set
    live_out: list[Register]
    stepping: dict[Register, Register] = field(default_factory=dict)  # phi: its next value, a fixed step on
    fed: dict[Register, Register] = field(default_factory=dict)  # phi: its next value, made from stepping phis
    summing: list[Register] = field(default_factory=list)  # phis that grow by an amount which varies
    tests: list[ExitTest] = field(default_factory=list)
    fully_predicted: bool = False  # no exit but `tests`
    comparisons: list[Op] = field(default_factory=list)  # all that can end it

    @property
    def expandable(self) -> bool:
        """Its phis can be guessed for many iterations at once."""
        return len(self.stepping) + len(self.fed) + len(self.summing) == len(self.loop.header.phis)


class RoutineFacts:
    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.flow = ControlFlow(routine.nodes[0], lambda node: [edge.target for edge in node.edges])
        self.loop_at = {loop.header: loop for loop in self.flow.loops}
        self.batchable = not self.flow.irreducible
        self._facts: dict[Node, LoopFacts] = {}
        self._moving: dict[LoopFacts, list[Op] | None] = {}

    @cached_property
    def order(self) -> list[Node]:
        return self._region_order(None)

    @cached_property
    def users(self) -> dict[Register, list[Node]]:
        """Where each register is read. A phi's source counts at both ends of its edge."""
        found: dict[Register, list[Node]] = {}
        for node in self.flow.order:
            selector = () if node.selector is None else (node.selector,)
            for register in (*node.results, *selector, *(arg for op in _ops(node) for arg in op.args)):
                found.setdefault(register, []).append(node)
            for edge in node.edges:
                for register in edge.sources:
                    found.setdefault(register, []).extend((node, edge.target))
        return found

    def _region_order(self, region: Loop[Node] | None) -> list[Node]:
        """Each node after its predecessors, an inner loop counting as one node."""

        def stand_in(node: Node) -> Node:
            loop = self.flow.innermost_loop.get(node)
            while loop is not None and loop is not region:
                node, loop = loop.header, loop.parent
            return node

        nodes = sorted(region.blocks, key=self.flow.rank.__getitem__) if region else self.flow.order
        graph: nx.DiGraph[Node] = nx.DiGraph()
        graph.add_node(nodes[0])
        for node in nodes:
            for edge in node.edges:
                inside = region is None or edge.target in region.blocks
                if inside and edge.target is not nodes[0] and stand_in(node) is not stand_in(edge.target):
                    graph.add_edge(stand_in(node), edge.target)
        return list(nx.topological_sort(graph)) if self.batchable else []

    def moving(self, facts: LoopFacts) -> list[Op] | None:
        if facts not in self._moving:
            self._moving[facts] = moving_operations(facts)
        return self._moving[facts]

    def of(self, loop: Loop[Node]) -> LoopFacts:
        if loop.header not in self._facts:
            self._facts[loop.header] = _LoopStudy(self, loop, self._region_order(loop)).facts
        return self._facts[loop.header]


def _ops(node: Node) -> list[Op]:
    return [*node.ops, node.call] if node.call else node.ops


class _LoopStudy:
    def __init__(self, routine: RoutineFacts, loop: Loop[Node], order: list[Node]) -> None:
        self.flow, self.loop, self.phis = routine.flow, loop, loop.header.phis
        self.ops = {out: op for node in loop.blocks for op in _ops(node) for out in op.outs}
        self.merges: dict[Register, list[Register]] = {phi: [] for node in loop.blocks for phi in node.phis}
        for node in loop.blocks:
            for edge in node.edges:
                if edge.target in loop.blocks:
                    for phi, source in zip(edge.target.phis, edge.sources, strict=True):
                        self.merges[phi].append(source)
        own = [node for node in loop.blocks if self.flow.innermost_loop[node] is loop]
        definitions = {out: op for node in own for op in node.ops for out in op.outs}
        self.facts = LoopFacts(loop, order, definitions, [])
        self._degrees: dict[Register, int | None] = {}
        self._classify_phis()
        self._study_exits()
        compared = {register for op in self.facts.comparisons for register in op.args}
        self.facts.live_out = [
            register
            for register in (*self.ops, *self.merges)
            if register in compared or not loop.blocks.issuperset(routine.users.get(register, ()))
        ]

    def _degree(self, register: Register, depth: int = 0) -> int | None:
        """0: the same in each iteration; 1: moves by a fixed step; 2: some function of such; None: anything else."""
        if register in self.facts.stepping:
            return 1
        if register not in self.ops and register not in self.merges:
            return 0
        if register not in self._degrees:
            op = self.facts.definitions.get(register)
            computable = op is not None and depth < _LONGEST_CHAIN and (op.kind in PURE_KINDS or op.kind == "read")
            degrees = [self._degree(arg, depth + 1) for arg in op.args] if op and computable else [None]
            known = [degree for degree in degrees if degree is not None]
            if op is None or len(known) < len(degrees):
                self._degrees[register] = None
            elif op.kind in ("add", "sub", "resize", "sext") or (op.kind == "shl" and not known[1]):
                self._degrees[register] = max(known)
            else:
                self._degrees[register] = min(sum(known) * (1 if op.kind == "mul" else 2), 2)
        return self._degrees[register]

    def _steps_from(self, register: Register, phi: Register) -> bool:
        for _ in range(_LONGEST_CHAIN):
            op = self.facts.definitions.get(register)
            if register == phi or op is None or op.kind not in ("add", "sub", "resize", "sext"):
                break
            moving = [arg for arg in op.args if self._degree(arg) != 0]
            if len(moving) != 1 or (op.kind == "sub" and moving[0] != op.args[0]):
                break
            register = moving[0]
        return register == phi

    def _sums_from(self, register: Register, phi: Register) -> bool:
        """Along every path, `register` is `phi` plus something."""
        carriers = self.ops.keys() | self.merges.keys() - {other for other in self.phis if other != phi}
        reaching, changed = {phi}, True
        while changed:
            before = len(reaching)
            reaching.update(r for r in carriers - reaching if not reaching.isdisjoint(self._summands(r)))
            changed = len(reaching) > before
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

    def _study_exits(self) -> None:
        self.facts.fully_predicted = True
        for node in dict.fromkeys(node for node, _ in self.flow.exits(self.loop)):
            regular = node.cases == (0,) and all(self.flow.dominates(node, latch) for latch in self.loop.latches)
            if node.selector is not None:
                self._study_test(node.selector, node.edges[0].target not in self.loop.blocks, regular)

    def _study_test(self, condition: Register, ends_if: bool, decisive: bool, depth: int = 0) -> None:
        """`decisive`: the loop tests `condition` in each iteration, and ends whenever it is `ends_if`."""
        op = self.ops.get(condition)
        if op and op.kind in ("and", "or", "select") and op.result_bits == 1 and depth < 8:
            parts = [arg for arg in op.args if arg in self.ops]
            # `select a, b, false` is a logical and; `select a, true, b` a logical or.
            is_or = op.kind == "or" or (op.kind == "select" and op.args[1] not in self.ops)
            for part in parts:
                self._study_test(part, ends_if, decisive and is_or == ends_if, depth + 1)
            return
        if op and (op.kind in COMPARISONS or op.kind in ("flt", "fle")):
            self.facts.comparisons.append(op)
        if op and decisive and op.kind in COMPARISONS and all(self._degree(arg) in (0, 1) for arg in op.args):
            self.facts.tests.append(ExitTest(op, ends_if))
        else:
            self.facts.fully_predicted = False


def trading_phis(facts: LoopFacts) -> dict[Register, Register]:
    """The phis that only take each other's values, as buffers do between time steps; each with its source."""
    header = facts.loop.header
    edges = [edge for latch in facts.loop.latches for edge in latch.edges if edge.target is header]
    if len(edges) != 1:
        return {}
    nexts = dict(zip(header.phis, edges[0].sources, strict=True))
    found = {phi: own for phi, own in nexts.items() if phi not in facts.stepping and phi not in facts.fed}
    return found if found.keys() >= set(found.values()) else {}
