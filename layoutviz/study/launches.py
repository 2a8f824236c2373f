"""Decides a GPU kernel's launch, and how much of it to trace."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.engine.kernel import Kernel
from layoutviz.engine.launch import MOST_GROUP_SIZE, Launch
from layoutviz.engine.trace import Checkpoint, Trace
from layoutviz.engine.work_items import built_ins
from layoutviz.errors import UsageError
from layoutviz.study.settings import Settings

MOST_EXACT_ACCESSES = 1 << 22
_SAMPLED_ACCESSES = 1 << 20
_MOST_WORK_ITEMS = 1 << 48
_PROBED_GROUPS = 4


def launch_for(kernel: Kernel, settings: Settings) -> Launch | None:
    """None for code that is no GPU kernel."""
    if not (settings.grid or settings.block or built_ins(kernel.module, kernel.function)):
        return None
    launch = Launch(settings.grid or (1, 1, 1), settings.block or (1, 1, 1))
    if launch.group_size > MOST_GROUP_SIZE or launch.groups * launch.group_size > _MOST_WORK_ITEMS:
        raise UsageError(f"a launch can have {MOST_GROUP_SIZE:,} work-items in a group, and 2^48 in all")
    return launch


def sampled(kernel: Kernel, checkpoint: Checkpoint) -> Kernel:
    """With a sample of its groups, if a few of them show that all would make too many accesses."""
    launch = kernel.launch
    if launch is None or launch.groups <= 2 * _PROBED_GROUPS:
        return kernel
    probe = Trace(replace(kernel, launch=replace(launch, sampled=_PROBED_GROUPS)), checkpoint)
    per_group = max(probe.length // _PROBED_GROUPS, launch.group_size)  # idle work-items take time too
    if per_group * launch.groups <= MOST_EXACT_ACCESSES:
        return kernel
    return replace(kernel, launch=replace(launch, sampled=max(_SAMPLED_ACCESSES // per_group, 2)))


def launch_assumptions(launch: Launch | None, settings: Settings) -> list[str]:
    if launch is None:
        return []
    found = []
    if not (settings.grid or settings.block):
        found.append("this is a GPU kernel, traced as a single work-item; give its launch with --grid and --block")
    if launch.sampled:
        found.append(
            f"{launch.sampled:,} of the {launch.groups:,} work-groups are sampled, and the counts scaled up; "
            "--all-groups traces every one"
        )
    return found
