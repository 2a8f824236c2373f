"""Runs a GPU kernel's work-items on this machine, in turn, each up to its next barrier."""

from __future__ import annotations

import ctypes
import mmap
import platform
from dataclasses import dataclass
from itertools import product
from math import prod

from layoutviz.llvm.child import Reporter

Triple = tuple[int, int, int]
QUERIES = ("local_id", "group_id", "local_size", "num_groups", "global_id", "global_size")
_STACK_BYTES = 1 << 19
_CONTEXT_BYTES = 8192  # more than any `ucontext_t`


@dataclass(frozen=True)
class WorkGroups:
    grid: Triple
    block: Triple
    count: int  # the groups to run, from the first
    local: list[tuple[int, int]]  # the offset and size of the memory that each group has for itself


def _answers(launch: WorkGroups, group: Triple, lane: Triple) -> list[int]:
    """In the order of `QUERIES`, each for three axes and for any beyond."""
    ids = [g * size + own for g, size, own in zip(group, launch.block, lane, strict=True)]
    sizes = [groups * size for groups, size in zip(launch.grid, launch.block, strict=True)]
    return [*lane, 0, *group, 0, *launch.block, 1, *launch.grid, 1, *ids, 0, *sizes, 1]


def run_work_groups(
    launch: WorkGroups, entry: int, base: int, work_item: int, waiting: int | None, reporter: Reporter
) -> None:
    """`work_item` and `waiting` are addresses of the harness's variables. Only barriers need `waiting`."""
    if waiting and platform.libc_ver()[0] != "glibc":
        reporter.fail("has barriers, which can be run only on Linux with the GNU C library")
    current = (ctypes.c_int64 * (4 * len(QUERIES))).from_address(work_item)
    fresh = [(base + offset, ctypes.string_at(base + offset, size), size) for offset, size in launch.local]
    lanes = [(x, y, z) for z, y, x in product(*map(range, reversed(launch.block)))]
    call, (width, height, _) = ctypes.CFUNCTYPE(None)(entry), launch.grid
    fibres = _Fibres(prod(launch.block), entry, waiting) if waiting else None
    for number in range(launch.count):
        for copy in fresh:
            ctypes.memmove(*copy)
        group = number % width, number // width % height, number // (width * height)
        running = [(index, _answers(launch, group, lane)) for index, lane in enumerate(lanes)]
        if fibres:
            fibres.restart()
        while running:
            stopped = []
            for index, answers in running:
                current[:] = [*answers]
                if fibres.resume(index) if fibres else call():
                    stopped.append((index, answers))
            running = stopped


class _Fibres:
    """A stack and a `ucontext_t` for each work-item of a group."""

    def __init__(self, count: int, entry: int, waiting: int) -> None:
        self._libc, self._entry = ctypes.CDLL(None), ctypes.c_void_p(entry)
        self._stacks = mmap.mmap(-1, count * _STACK_BYTES)
        self._lowest = ctypes.addressof(ctypes.c_char.from_buffer(self._stacks))
        self._scheduler, *self._contexts = ((ctypes.c_uint64 * (_CONTEXT_BYTES // 8))() for _ in range(count + 1))
        self._waiting = (ctypes.c_uint64 * 3).from_address(waiting)
        for index in range(count):  # a guard page below each stack
            self._libc.mprotect(ctypes.c_void_p(self._lowest + index * _STACK_BYTES), mmap.PAGESIZE, 0)

    def restart(self) -> None:
        for index, context in enumerate(self._contexts):
            self._libc.getcontext(context)
            # uc_link, then uc_stack: its start, flags and size
            context[1:5] = [ctypes.addressof(self._scheduler), self._lowest + index * _STACK_BYTES, 0, _STACK_BYTES]
            self._libc.makecontext(context, self._entry, 0)

    def resume(self, index: int) -> bool:
        """Whether the work-item stopped at a barrier, as opposed to ending."""
        self._waiting[:] = [ctypes.addressof(self._contexts[index]), ctypes.addressof(self._scheduler), 0]
        self._libc.swapcontext(self._scheduler, self._contexts[index])
        return bool(self._waiting[2])
