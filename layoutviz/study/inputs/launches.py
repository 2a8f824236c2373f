"""Decides a GPU kernel's launch, and how much of it to trace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.launch import DEFAULT_LANES, MOST_GROUP_SIZE, Launch
from layoutviz.engine.kernel.work_items import WARP_QUERIES, built_ins
from layoutviz.engine.trace.trace import Checkpoint, Trace
from layoutviz.errors import UsageError
from layoutviz.readers.program import Program
from layoutviz.study.inputs.functions import is_kernel
from layoutviz.study.inputs.launch_hints import axes_asked, bounding_arguments, likely_blocks, required_block
from layoutviz.study.settings import Settings
from layoutviz.targets.model import Target

MOST_EXACT_ACCESSES = 1 << 22
_SAMPLED_ACCESSES = 1 << 20
_MOST_WORK_ITEMS = 1 << 48
_PROBED_GROUPS = 4


class Launches:
    """What was given of a launch, and guesses for the rest."""

    def __init__(self, kernel: Kernel, program: Program, settings: Settings, target: Target) -> None:
        self._kernel, self._target = kernel, target
        self.grid, self.block = settings.grid or program.grid, settings.block or program.block
        self._queries = set(built_ins(kernel.module, kernel.function).values())
        self.is_kernel = bool(self.grid or self.block or self._queries or is_kernel(kernel.module, kernel.function))
        self.is_guessed = self.is_kernel and not (self.grid and self.block)
        stated = (axis + 1 for given in (self.grid, self.block) if given for axis in range(3) if given[axis] > 1)
        self.axes = max([axes_asked(kernel), *stated]) if self.is_kernel else 0
        self.bounds = bounding_arguments(kernel) if self.is_kernel else {}

    def candidates(self, extents: Sequence[int]) -> Iterator[Launch | None]:
        """The likeliest first, each with a work-item for every element of `extents`. None for code for a CPU."""
        if not self.is_kernel:
            yield None
            return
        is_guessed = not (self.grid and (self.block or required_block(self._kernel)))
        for block in [self.block] if self.block else likely_blocks(self._kernel, self.axes, extents):
            x, y, z = (max(-(-extents[axis] // block[axis]), 1) if axis < self.axes else 1 for axis in range(3))
            gpu = self._target.gpu
            lanes = gpu.lanes if gpu else DEFAULT_LANES
            launch = Launch(self.grid or (x, y, z), block, lanes=lanes, is_guessed=is_guessed)
            if launch.group_size > MOST_GROUP_SIZE or launch.groups * launch.group_size > _MOST_WORK_ITEMS:
                raise UsageError(f"a launch can have {MOST_GROUP_SIZE:,} work-items in a group, and 2^48 in all")
            yield launch

    def assumptions(self, launch: Launch | None) -> list[str]:
        if launch is None:
            return []
        parts = [("grid", "work-groups", self.grid, launch.grid)]
        if not required_block(self._kernel):
            parts.append(("block", "work-items", self.block, launch.block))
        found = [
            f"the {flag} was not given, so it is {'×'.join(map(str, used[: self.axes]))} {what}; set it with --{flag}"
            for flag, what, given, used in parts
            if not given
        ]
        if not self._target.gpu and self._queries & WARP_QUERIES:
            found.append(
                f"the code asks about its warp, which is taken to have {launch.lanes} lanes; choose a GPU target"
            )
        if launch.sampled:
            found.append(
                f"{launch.sampled:,} of the {launch.groups:,} work-groups are sampled, and the counts scaled up; "
                "no error is stated, since the other groups may differ; --all-groups traces every one"
            )
        return found


def sampled(kernel: Kernel, checkpoint: Checkpoint) -> Kernel:
    """With a sample of its groups, if a few of them show that all would make too many accesses."""
    launch = kernel.launch
    if launch is None or launch.groups <= 2 * _PROBED_GROUPS:
        return kernel
    probe = Trace(replace(kernel, launch=replace(launch, sampled=_PROBED_GROUPS)), checkpoint)
    per_group = max(probe.length // _PROBED_GROUPS, launch.group_size)  # idle work-items take time too
    most = min(MOST_EXACT_ACCESSES, kernel.sample or MOST_EXACT_ACCESSES)
    if per_group * launch.groups <= most:
        return kernel
    return replace(kernel, launch=replace(launch, sampled=max(min(_SAMPLED_ACCESSES, most // 2) // per_group, 2)))
