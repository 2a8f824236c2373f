"""Control flow for many lanes at once: branches become masks, and phis choices between lanes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from layoutviz.analysis.loops import Loop
from layoutviz.engine.numpy_helpers import Bools
from layoutviz.engine.trace.plan.plan import Edge, Node, Register
from layoutviz.engine.trace.tiers.lanes import Lanes, Mask, Value, spread


class Outcome:
    """How each lane left a region. A lane is in exactly one mask."""

    def __init__(self) -> None:
        self.repeats: list[tuple[Edge, Mask]] = []
        self.exits: list[tuple[Edge, Mask]] = []
        self.returns: list[tuple[Node, Mask]] = []
        self._waiting: dict[Node, list[tuple[Edge, Mask]]] = defaultdict(list)

    def arrivals(self, order: list[Node], lanes: Lanes) -> Iterator[tuple[Node, Mask]]:
        """Each node of the region that some lane reaches, with its phis set. `route` those that leave it."""
        yield order[0], None
        for node in order[1:]:
            if arrived := self._waiting.get(node):
                values = merged(lanes, [(edge.sources, mask) for edge, mask in arrived])
                lanes.update(zip(node.phis, values, strict=True))
                yield node, union([mask for _, mask in arrived])

    def route(self, node: Node, mask: Mask, leaving: list[tuple[Edge, Mask]], loop: Loop[Node] | None) -> None:
        self.returns += [(node, mask)] * (not node.edges)
        for edge, taking in leaving:
            if loop and edge.target is loop.header:
                self.repeats.append((edge, taking))
            elif loop and edge.target not in loop.blocks:
                self.exits.append((edge, taking))
            else:
                self._waiting[edge.target].append((edge, taking))


def merged(lanes: Lanes, choices: list[tuple[tuple[Register, ...], Mask]]) -> list[Value]:
    """For each position, the value of the register that each lane's mask chooses."""
    values = [lanes[register] for register in choices[0][0]] if choices else []
    for registers, mask in choices[1:]:
        for position, register in enumerate(registers):
            if lanes[register] is not values[position]:
                options = [spread(value, lanes.width) for value in (lanes[register], values[position])]
                values[position] = options[0] if mask is None else np.where(mask, *options)
    return values


def union(masks: list[Mask]) -> Mask:
    arrays = [mask for mask in masks if mask is not None]
    if len(arrays) < len(masks):
        return None
    joined: Bools = np.logical_or.reduce(arrays) if len(arrays) > 1 else arrays[0]
    return None if joined.all() else joined


def branch(node: Node, lanes: Lanes, mask: Mask) -> list[tuple[Edge, Mask]]:
    if node.selector is None:
        return [(edge, mask) for edge in node.edges]
    selector = lanes[node.selector]
    if isinstance(selector, int):
        return [(node.edges[node.cases.index(selector) + 1 if selector in node.cases else 0], mask)]
    rest = np.ones(lanes.width, bool) if mask is None else mask
    taken = []
    for case, edge in zip(node.cases, node.edges[1:], strict=True):
        matching = rest & (selector == np.uint64(case))
        rest = rest ^ matching
        taken.append((edge, matching))
    return [
        (edge, union([lanes_taking])) for edge, lanes_taking in (*taken, (node.edges[0], rest)) if lanes_taking.any()
    ]
