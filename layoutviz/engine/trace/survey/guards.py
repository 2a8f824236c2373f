"""Finds the branches in a loop that go one way in some iterations and another way in others."""

from __future__ import annotations

from collections.abc import Collection

from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts
from layoutviz.engine.trace.plan.operations import COMPARISONS, PURE_KINDS
from layoutviz.engine.trace.plan.plan import Node, Op, Register
from layoutviz.engine.trace.tiers.affine import is_linear


class Guards:
    """What depends on the iteration of one loop, in its own blocks and in those of its inner loops."""

    def __init__(self, routine: RoutineFacts, facts: LoopFacts) -> None:
        self._routine, self._loop = routine, facts.loop
        self._varying = varying_registers(facts)
        # Comparisons such as `t >= 90`, whose result changes at an iteration that can be worked out.
        self.thresholds: list[Op] = []
        # Other conditions that follow from the iteration's number alone, such as `t % 100 == 0`.
        self.conditions: list[Register] = []
        self.definitions: dict[Register, Op] = dict(facts.definitions)  # enough to evaluate all of these
        self._find(facts)

    def _find(self, facts: LoopFacts) -> None:
        nodes = sorted(self._loop.blocks, key=self._routine.flow.rank.__getitem__)
        exit_tests = {test.comparison for test in facts.tests}
        moving = set(facts.stepping)
        irregular = set[Register]()  # they follow from the iteration's number, but not by fixed steps
        unknown = {phi for node in nodes for phi in node.phis} - moving
        for node in nodes:
            for op in node.ops:
                if op.kind not in PURE_KINDS or not unknown.isdisjoint(op.args) or max(op.bits, op.result_bits) > 64:
                    unknown.update(op.outs)
                    continue
                self.definitions[op.outs[0]] = op
                moves, is_steady = [arg in moving for arg in op.args], irregular.isdisjoint(op.args)
                if is_steady and not any(moves):
                    continue
                (moving if is_steady and is_linear(op, moves) else irregular).update(op.outs)
                if is_steady and op.kind in COMPARISONS and op not in exit_tests:
                    self.thresholds.append(op)
            if node.call:
                unknown.update(node.call.outs)
        simple = {op.outs[0] for op in (*self.thresholds, *exit_tests)}
        selectors = (node.selector for node in nodes if node.selector is not None)
        self.conditions = list(dict.fromkeys(each for each in selectors if each in (moving | irregular) - simple))

    def may_hide_accesses(self, reached: Collection[Node], scanned: Collection[Register]) -> bool:
        """Whether an iteration that was not looked at may make accesses in a block that is not among `reached`.

        Each change of the `scanned` conditions was looked at.
        """
        solved = {*scanned, *(op.outs[0] for op in self.thresholds)}
        for node in self._loop.blocks:
            if node in reached and node.selector in self._varying and node.selector not in solved:
                untaken = (edge.target for edge in node.edges if edge.target not in reached)
                if any(self._leads_to_accesses(arm) for arm in untaken):
                    return True
        return False

    def _leads_to_accesses(self, arm: Node) -> bool:
        return any(
            self._routine.flow.dominates(arm, node) and (node.call or any(op.kind == "access" for op in node.ops))
            for node in self._loop.blocks
        )


def varying_registers(facts: LoopFacts) -> set[Register]:
    """Returns the registers whose values depend on the loop's iteration."""
    loop, varying, known = facts.loop, set(facts.loop.header.phis), 0
    while len(varying) > known:
        known = len(varying)
        for node in loop.blocks:
            ops = [*node.ops, node.call] if node.call else node.ops
            varying.update(out for op in ops if not varying.isdisjoint(op.args) for out in op.outs)
            for edge in node.edges:
                pairs = zip(edge.target.phis, edge.sources, strict=True)
                varying.update(phi for phi, source in pairs if source in varying)
    return varying
