"""Directed graphs of any hashable nodes, for the algorithms of rustworkx.

Every command needs these, and importing NetworkX takes longer than a small report.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import rustworkx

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

    def _numbered(self, nodes: list[Node]) -> rustworkx.PyDiGraph[Node, None]:
        """Returns the graph of those nodes, numbered by their positions. They must include their successors."""
        graph: rustworkx.PyDiGraph[Node, None] = rustworkx.PyDiGraph()
        numbers = dict(zip(nodes, graph.add_nodes_from(nodes), strict=True))
        graph.add_edges_from_no_data([(numbers[node], numbers[later]) for node in nodes for later in self.succ[node]])
        return graph

    def immediate_dominators(self, entry: Node) -> dict[Node, Node]:
        """Returns that of each other node that `entry` reaches."""
        nodes = self.postorder([entry])[::-1]
        dominators = rustworkx.immediate_dominators(self._numbered(nodes), 0)
        return {nodes[number]: nodes[dominators[number]] for number in range(1, len(nodes))}

    def dominance_frontiers(self, entry: Node) -> dict[Node, set[Node]]:
        """Returns the nodes at which the dominance of each node that `entry` reaches ends."""
        nodes = self.postorder([entry])[::-1]
        graph = self._numbered(nodes)
        before_the_entry = graph.add_parent(0, entry, None)  # or the entry would be in no frontier
        frontiers = rustworkx.dominance_frontiers(graph, before_the_entry)
        return {node: {nodes[other] for other in frontiers[number]} for number, node in enumerate(nodes)}

    def cycles(self) -> list[set[Node]]:
        """Returns the strongly connected components: the largest sets of nodes that all reach each other."""
        nodes = list(self.succ)
        parts = rustworkx.strongly_connected_components(self._numbered(nodes))
        return [{nodes[number] for number in part} for part in parts]

    def connected_parts(self) -> list[set[Node]]:
        """Returns the sets of nodes that edges join, whatever their direction, in the order of their first nodes."""
        nodes = list(self.succ)
        parts = sorted(rustworkx.weakly_connected_components(self._numbered(nodes)), key=min)
        return [{nodes[number] for number in part} for part in parts]
