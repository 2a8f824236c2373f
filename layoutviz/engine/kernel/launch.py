"""A GPU launch."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import prod

Triple = tuple[int, int, int]
MOST_GROUP_SIZE = 1 << 14
DEFAULT_LANES = 32
_SAMPLED_STRETCHES = 4


@dataclass(frozen=True)
class Launch:
    """Groups, and the work-items of a group, are numbered with x varying fastest."""

    grid: Triple = (1, 1, 1)  # work-groups
    block: Triple = (1, 1, 1)  # work-items in each
    sampled: int | None = None  # how many groups are traced, if not all
    lanes: int = DEFAULT_LANES  # in a warp, for code that asks
    is_guessed: bool = field(default=False, compare=False)  # nobody gave its grid, or nobody its block

    @property
    def groups(self) -> int:
        return prod(self.grid)

    @property
    def group_size(self) -> int:
        return prod(self.block)

    @property
    def scale(self) -> float:
        """From the traced groups' figures to the whole launch's."""
        return self.groups / self.sampled if self.sampled else 1

    def traced_groups(self) -> list[range]:
        """A sample is a few stretches, spread evenly. It has the first group and the last, which reach furthest."""
        if not self.sampled:
            return [range(self.groups)]
        count, left_out = min(self.sampled, _SAMPLED_STRETCHES), self.groups - self.sampled
        ends = [self.sampled * number // count for number in range(count + 1)]
        gaps = [left_out * number // max(count - 1, 1) for number in range(count)]
        return [range(ends[number] + gap, ends[number + 1] + gap) for number, gap in enumerate(gaps)]
