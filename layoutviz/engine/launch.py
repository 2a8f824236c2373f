"""A GPU launch, and what a work-item's built-in functions return."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import prod

Triple = tuple[int, int, int]
MOST_WORK_ITEMS = 1 << 14  # they are traced one at a time

_QUERIES = {
    "local_id": "local_id|tid|workitem.id", "group_id": "group_id|ctaid|workgroup.id", "local_size": "local_size|ntid",
    "num_groups": "num_groups|nctaid", "global_id": "global_id", "global_size": "global_size",
}  # fmt: skip
_BARRIER = re.compile(r"_Z7barrierj|llvm\.nvvm\.barrier.*|llvm\.amdgcn\.s\.barrier")


@lru_cache(maxsize=4096)
def work_item_query(function: str) -> str | None:
    """What an OpenCL, CUDA or HIP built-in asks for; "" for a barrier, None for any other function."""
    for query, spellings in _QUERIES.items():
        if re.fullmatch(
            rf"_Z\d+get_({spellings})j|llvm\.(nvvm\.read\.ptx\.sreg|amdgcn)\.({spellings})\.[xyz]", function
        ):
            return query
    return "" if _BARRIER.fullmatch(function) else None


def _point(number: int, extents: Triple) -> Triple:
    return number % extents[0], number // extents[0] % extents[1], number // (extents[0] * extents[1])


@dataclass(frozen=True)
class Launch:
    grid: Triple = (1, 1, 1)  # work-groups
    block: Triple = (1, 1, 1)  # work-items in each

    @property
    def size(self) -> int:
        return prod(self.grid) * prod(self.block)

    def work_items(self) -> Iterator[WorkItem]:
        """Group by group, x fastest."""
        for number in range(min(self.size, MOST_WORK_ITEMS)):
            group, lane = divmod(number, prod(self.block))
            yield WorkItem(self, _point(group, self.grid), _point(lane, self.block))

    @property
    def assumption(self) -> str:
        if self.size == 1:
            return "this is a GPU kernel, traced as a single work-item; give its launch with --grid and --block"
        which = f"the first {MOST_WORK_ITEMS:,} of the" if self.size > MOST_WORK_ITEMS else "the"
        return f"{which} {self.size:,} work-items are traced one after another, ignoring warps and barriers"


@dataclass(frozen=True)
class WorkItem:
    launch: Launch
    group: Triple
    lane: Triple

    def answer(self, query: str, axis: int) -> int:
        """Axes beyond the third have one point."""
        parts = (self.launch.grid, self.launch.block, self.group, self.lane)
        groups, lanes, group, lane = (part[axis] for part in parts) if axis < 3 else (1, 1, 0, 0)
        return {
            "local_id": lane, "group_id": group, "local_size": lanes, "num_groups": groups,
            "global_id": group * lanes + lane, "global_size": groups * lanes,
        }[query]  # fmt: skip
