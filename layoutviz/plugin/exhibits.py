"""Tables and graphs as plain data. A pass hands them to `Context.show`, and the window draws them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Emphasis = Literal["plain", "strong", "faint", "warning"]


@dataclass(frozen=True)
class Row:
    cells: tuple[str | int | None, ...]
    emphasis: Emphasis = "plain"


@dataclass(frozen=True)
class Table:
    title: str
    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    caption: str = ""


@dataclass(frozen=True)
class Node:
    label: str
    emphasis: Emphasis = "plain"
    detail: str = ""  # shown on hover


@dataclass(frozen=True)
class Graph:
    """Directed, without cycles. An edge is a pair of positions in `nodes`."""

    title: str
    nodes: tuple[Node, ...]
    edges: tuple[tuple[int, int], ...]
    caption: str = ""


Exhibit = Table | Graph
