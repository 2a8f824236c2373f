"""Tables, heatmaps and graphs as plain data. Passes and views make them, and the window draws them."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

Emphasis = Literal["plain", "strong", "faint", "warning"]  # how a row or a node is drawn
_MOST_CELLS = 1 << 20


@dataclass(frozen=True)
class Row:
    """One row of a `Table`."""

    cells: tuple[str | int | None, ...]
    emphasis: Emphasis = "plain"


@dataclass(frozen=True)
class Table:
    """Rows of text and whole numbers under headings."""

    title: str
    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    caption: str = ""


@dataclass(frozen=True)
class Node:
    """One box of a `Graph`."""

    label: str
    emphasis: Emphasis = "plain"
    detail: str = ""  # shown on hover


@dataclass(frozen=True)
class Graph:
    """A directed graph without cycles. An edge is a pair of positions in `nodes`."""

    title: str
    nodes: tuple[Node, ...]
    edges: tuple[tuple[int, int], ...]
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Heatmap:
    """A grid of coloured cells. `values` are rows of numbers, the first row on top; NaN leaves a cell empty."""

    title: str
    values: ArrayLike
    rows: str  # what the rows are, such as "cache set"
    columns: str
    unit: str  # of the values, such as "misses"
    caption: str = ""


Exhibit = Table | Graph | Heatmap


def plain(exhibit: object) -> Exhibit:
    """Returns a checked copy that holds none of the plugin's own types, which the window would have to import."""
    if isinstance(exhibit, Table):
        rows = (row if isinstance(row, Row) else Row(tuple(row)) for row in exhibit.rows)
        checked = tuple(Row(tuple(map(_cell, row.cells)), _emphasis(row.emphasis)) for row in rows)
        return Table(f"{exhibit.title}", tuple(map(str, exhibit.headings)), checked, f"{exhibit.caption}")
    if isinstance(exhibit, Graph):
        nodes = tuple(Node(f"{node.label}", _emphasis(node.emphasis), f"{node.detail}") for node in exhibit.nodes)
        edges = tuple((int(start), int(end)) for start, end in exhibit.edges)
        if not all(0 <= end < len(nodes) for edge in edges for end in edge):
            raise ValueError("a graph's edge names a node that is not there")
        if _has_cycle(edges):
            raise ValueError("a graph has a cycle")
        return Graph(f"{exhibit.title}", nodes, edges, f"{exhibit.caption}")
    if isinstance(exhibit, Heatmap):
        values = np.array(exhibit.values, float)
        if values.ndim != 2 or not 0 < values.size <= _MOST_CELLS:
            raise ValueError(f"a heatmap needs two axes and 1 to {_MOST_CELLS:,} cells, not the shape {values.shape}")
        values[~np.isfinite(values)] = np.nan
        texts = (f"{text}" for text in (exhibit.rows, exhibit.columns, exhibit.unit, exhibit.caption))
        return Heatmap(f"{exhibit.title}", values, *texts)
    raise TypeError(f"a Table, Heatmap or Graph is needed, not {type(exhibit).__name__}")


def _cell(value: object) -> str | int | None:
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return f"{float(value):.4g}"
    return None if value is None else f"{value}"


def _emphasis(value: Emphasis) -> Emphasis:
    if value not in get_args(Emphasis):
        raise ValueError(f"an emphasis is one of {', '.join(get_args(Emphasis))}, not {value!r}")
    return value


def _has_cycle(edges: tuple[tuple[int, int], ...]) -> bool:
    import networkx as nx  # slow to load, and most commands draw no graph

    return not nx.is_directed_acyclic_graph(nx.DiGraph(edges))
