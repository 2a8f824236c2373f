"""One cause of slowness."""

from __future__ import annotations

from dataclasses import dataclass, field

from layoutviz.study.accesses.selection import NOTHING, Selection


@dataclass(frozen=True)
class Finding:
    kind: str  # stride, evictions, capacity, unused, aliasing, straddling, tlb, banks or coalescing
    message: str
    level: str | None
    cost: int  # the cycles that it accounts for, roughly
    objects: list[str]
    file: str | None = None
    line: int | None = None
    selection: Selection = field(default=NOTHING, repr=False, compare=False)
