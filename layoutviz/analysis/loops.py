"""Control flow: dominators and natural loops."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from layoutviz.analysis.graphs import Graph
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, reachable

Node = TypeVar("Node", bound=Hashable)


@dataclass(eq=False, repr=False)
class Loop(Generic[Node]):
    """A natural loop: `header` dominates all its blocks, and each of `latches` branches back to it."""

    header: Node
    latches: list[Node]
    blocks: set[Node]  # those of inner loops too
    parent: Loop[Node] | None = None
    children: list[Loop[Node]] = field(default_factory=list)
    depth: int = 1  # 1 for an outermost loop

    def __repr__(self) -> str:
        return f"<loop at {self.header}>"


class ControlFlow(Generic[Node]):
    """Answers questions about the part of a graph that `entry` reaches. Its nodes are usually a function's blocks."""

    def __init__(self, entry: Node, successors: Callable[[Node], Iterable[Node]]) -> None:
        self.entry = entry
        self.graph: Graph[Node] = Graph()
        self.graph.add_node(entry)
        pending = [entry]
        while pending:
            node = pending.pop()
            for successor in reversed(list(successors(node))):
                if successor not in self.graph:
                    pending.append(successor)
                self.graph.add_edge(node, successor)

    @cached_property
    def order(self) -> list[Node]:
        """The nodes in reverse postorder: each comes before its successors, back edges aside."""
        return self.graph.postorder([self.entry])[::-1]

    @cached_property
    def rank(self) -> dict[Node, int]:
        """Each node's position in `order`."""
        return {node: rank for rank, node in enumerate(self.order)}

    @cached_property
    def immediate_dominator(self) -> dict[Node, Node]:
        """For each node, the last other node that every path from the entry to it goes through."""
        return self.graph.immediate_dominators(self.entry)

    def dominates(self, first: Node, second: Node) -> bool:
        """Whether every path from the entry to `second` goes through `first`."""
        while self.rank[second] > self.rank[first]:
            second = self.immediate_dominator[second]
        return first == second

    @cached_property
    def loops(self) -> list[Loop[Node]]:
        """All the natural loops. Outer loops come before the loops inside them."""
        loops: list[Loop[Node]] = []
        enclosing: dict[Node, Loop[Node]] = {}
        for header in self.order:
            latches = [node for node in self.graph.pred[header] if self.dominates(header, node)]
            if latches:
                loop = Loop(header, latches, self._body(header, latches), parent=enclosing.get(header))
                if loop.parent:
                    loop.depth = loop.parent.depth + 1
                    loop.parent.children.append(loop)
                enclosing.update(dict.fromkeys(loop.blocks, loop))
                loops.append(loop)
        return loops

    def _body(self, header: Node, latches: list[Node]) -> set[Node]:
        return {header, *reachable(latches, lambda node: () if node == header else self.graph.pred[node])}

    @cached_property
    def innermost_loop(self) -> dict[Node, Loop[Node]]:
        """The innermost loop round each node. A node that is in no loop has no entry."""
        return {block: loop for loop in self.loops for block in loop.blocks}

    @cached_property
    def loop_headed_by(self) -> dict[Node, Loop[Node]]:
        """Each loop, by its header."""
        return {loop.header: loop for loop in self.loops}

    def blocks_in(self, loop: Loop[Node]) -> list[Node]:
        """Returns the blocks of the loop and of those inside it, in program order."""
        return sorted(loop.blocks, key=self.rank.__getitem__)

    def exits(self, loop: Loop[Node]) -> list[tuple[Node, Node]]:
        """Returns the edges that leave the loop, as pairs of a block inside and one outside, in program order."""
        edges = ((block, target) for block in self.blocks_in(loop) for target in self.graph.succ[block])
        return [(block, target) for block, target in edges if target not in loop.blocks]

    def instructions_in(self: ControlFlow[Block], loop: Loop[Block]) -> list[Instruction]:
        """Returns the instructions of the loop and of those inside it, in program order."""
        return [instruction for block in self.blocks_in(loop) for instruction in block.instructions]

    @cached_property
    def irreducible(self) -> set[Node]:
        """The blocks that close a cycle which has several entries."""
        return {a for a, b in self.graph.edges if self.rank[b] <= self.rank[a] and not self.dominates(b, a)}


def control_flow(function: Function) -> ControlFlow[Block]:
    """Returns the control flow of a function as it is now. Later edits do not update it."""
    return ControlFlow(function.blocks[0], lambda block: block.successors)
