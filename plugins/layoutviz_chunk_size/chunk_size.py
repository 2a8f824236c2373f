"""Deals a parallel loop's iterations out in larger chunks, so that each thread writes whole lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Context, Function, Instruction, Pass, option, types, values
from layoutviz.plugin.layouts import SetChunkSize, false_meetings

_STATIC_START = re.compile(r"__kmpc_for_static_init_[48]u?")
_DYNAMIC_START = re.compile(r"__kmpc_dispatch_init_[48]u?")
_SCHEDULE = 3  # the operand that names it, in both calls; the chunk size is the last
_WITH_CHUNKS = {33: "static", 35: "dynamic", 36: "guided"}
_SIZES = (1024, 512, 256, 128, 64, 32, 16, 8, 4, 2)
_CHUNKS_FOR_EACH_THREAD = 8  # so that work which is uneven is still shared out evenly
_WORTHWHILE = 0.99


@dataclass(frozen=True)
class _ChunkedLoop:
    """A parallel loop whose schedule has a chunk size."""

    function: Function
    start: Instruction  # the call that tells OpenMP's runtime of it
    kind: str

    @property
    def size(self) -> int | None:
        size = self.start.operands[-1]
        return size.value if isinstance(size, values.ConstantInt) else None

    @property
    def last_iteration(self) -> values.Value | None:
        """Iterations count from 0. For a static schedule the number is passed in memory."""
        if self.kind != "static":
            return self.start.operands[5]
        earlier = self.start.block.instructions[: self.start.block.instructions.index(self.start)]
        stores = [store for store in earlier if store.opcode == "store" and store.pointer is self.start.operands[6]]
        return stores[-1].operands[0] if stores else None


@dataclass(frozen=True)
class ChunkSize(Pass):
    """Deals a parallel loop's iterations out in larger chunks, so that threads do not write to the same cache lines."""

    position = 25

    size: int = option(
        0,
        "The iterations in a chunk. With 0, loops with false sharing get the most that keeps the threads evenly busy.",
        maximum=1 << 20,
        slider_end=128,
    )

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, str]]:
        return [{}] if context.kernel.uses_threads and _chunked_loops(context) and false_meetings(context) else []

    def apply(self, context: Context) -> None:
        loops = _chunked_loops(context)
        if not loops:
            context.missed("No parallel loop has a schedule with chunks, such as schedule(static, 1) or dynamic.")
            return
        sizes = dict.fromkeys(range(len(loops)), self.size) if self.size else _searched(context, loops)
        for number, size in sizes.items():
            loop = loops[number]
            if reason := _obstacle(context, loop, [loops[other] for other in sizes if sizes[other] == size]):
                context.missed(f"The loop keeps its schedule: {reason}.", loop.start)
            elif size != loop.size:
                _tell(context, loop, size)
                _set(loop, size)


def _chunked_loops(context: Context) -> list[_ChunkedLoop]:
    loops = []
    for function in context.module.reachable_from(context.function):
        for call in function.instructions():
            if _STATIC_START.fullmatch(call.callee or "") or _DYNAMIC_START.fullmatch(call.callee or ""):
                schedule = call.operands[_SCHEDULE]
                if isinstance(schedule, values.ConstantInt) and (kind := _WITH_CHUNKS.get(schedule.value & 0xFF)):
                    is_dealt_at_once = bool(_STATIC_START.fullmatch(call.callee or ""))
                    if is_dealt_at_once == (kind == "static"):
                        loops.append(_ChunkedLoop(function, call, kind))
    return loops


def _obstacle(context: Context, loop: _ChunkedLoop, alike: list[_ChunkedLoop]) -> str:
    """A static schedule promises which thread runs each iteration. `alike` are the loops that get the same size."""
    if loop.kind != "static":
        return ""
    reached = context.module.reachable_from(loop.function)
    calls = [call for function in reached for call in function.instructions() if call.callee]
    if any(map(_uses_thread_number, reached)):
        return "its code asks for the thread's number, and may rely on which iterations each thread gets"
    starts = [call for call in calls if _STATIC_START.fullmatch(call.callee or "")]
    partners = [call for call in starts if call.operands[_SCHEDULE] == loop.start.operands[_SCHEDULE]]
    changed = {other.start for other in alike}
    if not changed.issuperset(partners):
        return "another loop of its region may rely on each thread getting the same iterations in both"
    return ""


def _uses_thread_number(function: Function) -> bool:
    """A spec's region asks for the number and widens it, whether or not its code has `thread`."""
    users = function.users()
    asking = (call for call in function.instructions() if call.callee == "omp_get_thread_num")
    return any(user.opcode != "sext" or users[user] for call in asking for user in users[call])


def _searched(context: Context, loops: list[_ChunkedLoop]) -> dict[int, int]:
    """Returns a size for each loop with false sharing, by its position, if those sizes save time."""
    handovers = (handover for sharing in context.sharing.values() for handover in sharing.handovers)
    writes = {handover.taking.access for handover in handovers if not handover.is_true}
    sizes = {}
    for number, (loop, trips) in enumerate(zip(loops, _most_trips(context, loops), strict=True)):
        functions = context.module.reachable_from(loop.function)
        if trips and any(not writes.isdisjoint(function.instructions()) for function in functions):
            if size := _size_for(context, loop, trips):
                sizes[number] = size
            else:
                context.missed(f"The loop has only {trips:,} iterations, too few for larger chunks.", loop.start)
    if not sizes:
        context.missed("No loop with chunks has false sharing that larger ones would cure.")
        return {}
    trial = context.fork()
    for number, loop in enumerate(_chunked_loops(trial)):
        if number in sizes:
            _set(loop, sizes[number])
    if trial.time() >= context.time() * _WORTHWHILE:
        context.missed("Larger chunks would save no time.")
        return {}
    if len(sizes) == len(loops) and len(set(sizes.values())) == 1:
        context.chose("size", sizes[0])
    return sizes


def _most_trips(context: Context, loops: list[_ChunkedLoop]) -> list[int]:
    """Returns each loop's greatest number of iterations in this run, or 0 if it does not run."""
    trips = {loop: last.value + 1 for loop in loops if isinstance(last := loop.last_iteration, values.ConstantInt)}
    watched = {loop: last for loop in loops if loop not in trips and (last := loop.last_iteration)}
    ranges = context.observed_ranges(context.module, [(last, loop.start) for loop, last in watched.items()])
    trips |= {loop: seen[1] + 1 for loop, seen in zip(watched, ranges, strict=True) if seen}
    return [trips.get(loop, 0) for loop in loops]


def _size_for(context: Context, loop: _ChunkedLoop, trips: int) -> int:
    """Returns the largest size that leaves each thread several chunks, or in a short loop at least one."""
    share = trips // context.kernel.cores
    most = max(share // _CHUNKS_FOR_EACH_THREAD, min(share, context.target.caches[0].line))
    return next((size for size in _SIZES if (loop.size or 1) < size <= most), 0)


def _set(loop: _ChunkedLoop, size: int) -> None:
    type_ = loop.start.operands[-1].type
    assert isinstance(type_, types.IntType)
    loop.start.operands[-1] = values.ConstantInt(type_, size)


def _tell(context: Context, loop: _ChunkedLoop, size: int) -> None:
    place, start = loop.start.location, loop.start
    subject = f"The loop at {place}" if place else "A parallel loop"
    old = f", in place of {loop.size:,}" if loop.size else ""
    context.applied(f"{subject} now gives each thread {size:,} iterations at a time{old}.", start)
    if any((call.callee or "").startswith("__kmpc_reduce") for call in loop.function.instructions()):
        context.note("Each thread now adds up other iterations, so a floating-point sum may round differently.", start)
    clause = f"chunk={size}" if context.whole_program else f"schedule({loop.kind}, {size})"
    edit = SetChunkSize(place, size) if place else None
    context.change("the schedule", words=f"Give {subject[0].lower()}{subject[1:]} {clause}.", edit=edit)
