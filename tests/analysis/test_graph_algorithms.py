"""`Graph` gives what NetworkX gives."""

import random

import networkx as nx
import pytest

from layoutviz.analysis.graphs import Graph


@pytest.mark.parametrize("nodes", [1, 3, 8, 25])
def test_random_graphs(nodes):
    draw = random.Random(nodes)
    for _ in range(40):
        edges = [(0, draw.randrange(nodes))]
        edges += [(draw.randrange(nodes), draw.randrange(nodes)) for _ in range(draw.randrange(3 * nodes))]
        ours, theirs = Graph(edges), nx.DiGraph(edges)
        assert ours.edges == list(theirs.edges)
        assert ours.postorder([0]) == list(nx.dfs_postorder_nodes(theirs, 0))
        dominators = ours.immediate_dominators(0)
        assert dominators == {node: above for node, above in nx.immediate_dominators(theirs, 0).items() if node}
        assert sorted(map(sorted, ours.cycles())) == sorted(map(sorted, nx.strongly_connected_components(theirs)))
        assert ours.connected_parts() == list(nx.weakly_connected_components(theirs))
        frontiers = ours.dominance_frontiers(0)
        theirs.add_edge("before", 0)  # some releases of NetworkX leave the entry out of all frontiers
        assert frontiers | {"before": set()} == nx.dominance_frontiers(theirs, "before")
