"""The few algorithms on directed graphs that every command needs.

NetworkX has them all, and tests hold these equal to it. But importing it takes longer than a small report.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from layoutviz.ir.module import reachable

Node = TypeVar("Node", bound=Hashable)


class Graph(Generic[Node]):
    """Each node's successors and predecessors, in the order in which the edges were added."""

    def __init__(self, edges: Iterable[tuple[Node, Node]] = ()) -> None:
        self.succ: dict[Node, dict[Node, None]] = {}
        self.pred: dict[Node, dict[Node, None]] = {}
        self.add_edges(edges)

    def __contains__(self, node: Node) -> bool:
        return node in self.succ

    def add_node(self, node: Node) -> None:
        if node not in self.succ:
            self.succ[node], self.pred[node] = {}, {}

    def add_edge(self, source: Node, target: Node) -> None:
        self.add_node(source)
        self.add_node(target)
        self.succ[source][target] = self.pred[target][source] = None

    def add_edges(self, edges: Iterable[tuple[Node, Node]]) -> None:
        for source, target in edges:
            self.add_edge(source, target)

    @property
    def edges(self) -> list[tuple[Node, Node]]:
        return [(source, target) for source, targets in self.succ.items() for target in targets]

    def postorder(self, roots: Iterable[Node]) -> list[Node]:
        """Returns the nodes that `roots` reach, in the order in which a depth-first search finishes with them."""
        finished, seen = [], set()
        for root in roots:
            if root in seen:
                continue
            seen.add(root)
            path = [(root, iter(self.succ[root]))]
            while path:
                for successor in path[-1][1]:
                    if successor not in seen:
                        seen.add(successor)
                        path.append((successor, iter(self.succ[successor])))
                        break
                else:
                    finished.append(path.pop()[0])
        return finished

    def immediate_dominators(self, entry: Node) -> dict[Node, Node]:
        """Returns that of each other node that `entry` reaches, by the method of Cooper, Harvey and Kennedy."""
        order = self.postorder([entry])[::-1]
        rank = {node: number for number, node in enumerate(order)}
        dominators = {entry: entry}

        def nearest_common(first: Node, second: Node) -> Node:
            while first != second:
                if rank[first] > rank[second]:
                    first = dominators[first]
                else:
                    second = dominators[second]
            return first

        has_changed = True
        while has_changed:
            has_changed = False
            for node in order[1:]:
                nearest, *others = (earlier for earlier in self.pred[node] if earlier in dominators)
                for other in others:
                    nearest = nearest_common(nearest, other)
                if dominators.get(node) != nearest:
                    dominators[node], has_changed = nearest, True
        del dominators[entry]
        return dominators

    def dominance_frontiers(self, entry: Node, dominators: dict[Node, Node]) -> dict[Node, set[Node]]:
        """Returns the nodes at which each node's dominance ends. `dominators` are the immediate ones."""
        frontiers: dict[Node, set[Node]] = {node: set() for node in (entry, *dominators)}
        for node in frontiers:
            for earlier in filter(frontiers.__contains__, self.pred[node]):
                above: Node | None = earlier
                while above is not None and above != dominators.get(node):
                    frontiers[above].add(node)
                    above = dominators.get(above)
        return frontiers

    def cycles(self) -> list[set[Node]]:
        """Returns the strongly connected components: the largest sets of nodes that all reach each other."""
        left = set(self.succ)
        components = []
        for node in reversed(self.postorder(self.succ)):
            if node in left:
                components.append(reachable([node], lambda later: filter(left.__contains__, self.pred[later])))
                left.difference_update(components[-1])
        return components

    def connected_parts(self) -> list[set[Node]]:
        """Returns the sets of nodes that edges join, whatever their direction."""
        seen: set[Node] = set()
        parts = []
        for node in self.succ:
            if node not in seen:
                parts.append(reachable([node], lambda other: (*self.succ[other], *self.pred[other])))
                seen |= parts[-1]
        return parts
