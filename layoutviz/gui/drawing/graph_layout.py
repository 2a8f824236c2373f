"""Places a directed graph's nodes in layers, with its edges running from earlier layers to later ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import networkx as nx

Point = tuple[float, float]
_SWEEPS = 4


@dataclass(frozen=True)
class GraphPlacement:
    """Says where a graph's nodes and edges go, in pixels from its top left corner."""

    centres: list[Point]
    routes: dict[tuple[int, int], list[Point]]  # from the source's border to the target's
    size: Point
    downwards: bool


def place(sizes: Sequence[Point], edges: Iterable[tuple[int, int]], *, downwards: bool) -> GraphPlacement:
    """Lays out nodes of these widths and heights. Layers follow each other downwards, or else to the right."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(sizes)))
    graph.add_edges_from(edge for edge in edges if edge[0] in graph and edge[1] in graph)
    while not nx.is_directed_acyclic_graph(graph):
        graph.remove_edge(*nx.find_cycle(graph)[-1][:2])
    # Counting from the sinks keeps each leaf beside its user.
    layers = [sorted(layer) for layer in nx.topological_generations(graph.reverse())][::-1]
    if len(layers) > 1:  # a node with no edges stands with the sources
        layers[0] += nx.isolates(graph)
        layers[-1] = [node for node in layers[-1] if graph.degree(node)]
    extents = [size if downwards else size[::-1] for size in sizes]  # across a layer, and along the edges
    paths = _through_every_layer(graph, layers, extents)
    across = _spread(layers, paths.values(), extents, 12 if downwards else 3)
    breadth = max((centre + extents[node][0] / 2 for node, centre in across.items()), default=0)
    gap = max(14, min(breadth / 3, 240 / max(len(layers) - 1, 1) ** 2)) + (0 if downwards else 8)
    along, depths = dict[int, float](), dict[int, float]()
    length = 0.0
    for layer in layers:
        depth = max(extents[node][1] for node in layer)
        along |= dict.fromkeys(layer, length + depth / 2)
        depths |= dict.fromkeys(layer, depth)
        length += depth + gap

    def point(node: int, side: int = 0) -> Point:
        position = across[node], along[node] + side * (extents[node][1] or depths[node]) / 2
        return position if downwards else position[::-1]

    routes = {
        edge: [end for first, second in pairwise(path) for end in (point(first, 1), point(second, -1))]
        for edge, path in paths.items()
    }
    size = breadth, max(length - gap, 0)
    return GraphPlacement(
        [point(node) for node in range(len(sizes))], routes, size if downwards else size[::-1], downwards
    )


def _through_every_layer(
    graph: nx.DiGraph[int], layers: list[list[int]], extents: list[Point]
) -> dict[tuple[int, int], list[int]]:
    """Adds a node of no size wherever an edge crosses a layer, so that it passes between the real ones."""
    number = {node: number for number, layer in enumerate(layers) for node in layer}
    paths = {}
    for source, target in graph.edges:
        crossed = layers[number[source] + 1 : number[target]]
        paths[source, target] = [source, *range(len(extents), len(extents) + len(crossed)), target]
        for layer in crossed:
            layer.append(len(extents))
            extents.append((0, 0))
    return paths


def _spread(layers: list[list[int]], paths: Iterable[list[int]], extents: list[Point], gap: float) -> dict[int, float]:
    """Moves each node towards the mean of its neighbours in the layer just placed, sweeping to and fro."""
    links: nx.DiGraph[int] = nx.DiGraph()
    links.add_nodes_from(range(len(extents)))
    links.add_edges_from(pair for path in paths for pair in pairwise(path))
    positions: dict[int, float] = {}
    for sweep in range(2 * _SWEEPS + 1):
        neighbours, order = (links.pred, layers) if sweep % 2 else (links.succ, layers[::-1])
        for layer in order:
            wished = {
                node: fmean([positions[other] for other in neighbours[node]] or [positions.get(node, 0)])
                for node in layer
            }
            layer.sort(key=wished.__getitem__)
            positions |= _without_overlap(layer, wished, extents, gap)
    low = min((centre - extents[node][0] / 2 for node, centre in positions.items()), default=0)
    return {node: centre - low for node, centre in positions.items()}


def _without_overlap(layer: list[int], wished: dict[int, float], extents: list[Point], gap: float) -> dict[int, float]:
    """Returns the positions nearest to the wished ones that keep the order. Nodes that would collide move as one."""
    packed, end = [], 0.0
    for node in layer:
        packed.append(end + extents[node][0] / 2)
        end += extents[node][0] + gap
    runs: list[list[float]] = []
    for node, position in zip(layer, packed, strict=True):
        runs.append([wished[node] - position])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    shifts = [shift for run in runs for shift in [fmean(run)] * len(run)]
    return {node: position + shift for node, position, shift in zip(layer, packed, shifts, strict=True)}
