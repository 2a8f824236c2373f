"""What a survey finds: the counts, the size and alignment of each object, and the assumptions that were made."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from layoutviz.engine.kernel.kernel import PAGE_ALIGNMENT, Kernel
from layoutviz.engine.kernel.placement import AddressMap, Extent
from layoutviz.engine.numpy_helpers import Ints, run_heads, stable_order
from layoutviz.engine.trace.plan.library_calls import kind_of
from layoutviz.engine.trace.plan.plan import Op, error_at
from layoutviz.engine.trace.state.captured import CapturedMemory
from layoutviz.engine.trace.state.externals import NEW_OBJECT
from layoutviz.engine.trace.state.memory import outside_every_object
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.survey.like_objects import like_names
from layoutviz.engine.trace.tiers.compiled.reach import FurthestAccesses
from layoutviz.engine.trace.tiers.events import AccessLog, Event, EventTree, SeriesEnds, ThreadedPiece, TracePiece
from layoutviz.engine.trace.tiers.threads.posix import TURNS_OF_A_SLEEP
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.mangling import without_symbols
from layoutviz.ir.module import Function, reachable
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import ConstantInt
from layoutviz.units import format_size, listed

TAKING_TURNS = "threads take turns"  # in the assumption that every threaded run has
LEFT_OUT = "the figures leave out"  # begins the assumption on memory instructions that are not modelled
_MAX_ACCESS_BYTES = 1 << 30  # the caches need about 100 bytes of memory for each line that a run touches
# Allocations come before the targets of pointers, so that the survey knows the low bits of their addresses.
_KIND_ORDER = {"global": 0, "argument": 1, "pointee": 3}
_OTHER_KINDS = 2
_KEEPS_LOW_BITS = ("add", "sub", "or", "xor", "trunc", "zext", "freeze", "lshr", "ashr")
_USUAL_TESTED_ALIGNMENT = 64


@dataclass(frozen=True)
class SurveyMap:
    """Where the objects lay during a survey."""

    windows: AddressMap = field(default_factory=AddressMap)
    homes: list[tuple[str, int]] = field(default_factory=list)  # each object's name and address, by its number

    def placer(self, addresses: Mapping[str, int]) -> Callable[[Ints], Ints]:
        """Returns a function from addresses in the survey to those with the named objects at `addresses`."""
        moves = [addresses.get(name, home) - home for name, home in self.homes]
        by_owner = np.array([*moves, 0], np.int64)  # the last is for no object
        return lambda seen: seen + by_owner[self.windows.owners(seen)]


class Survey:
    """Adds up the pieces of one run, and checks that every access and index stays in range.

    It also keeps the `pieces` themselves, unless they come to more than `kept_rows` rows.
    """

    def __init__(self, state: RunState, kept_rows: int = 0) -> None:
        self.state, self._kept_rows = state, kept_rows
        self.objects, self.sites = state.memory.objects, state.planner.sites
        self.counts = np.zeros(len(self.sites), np.int64)  # of each site's accesses
        self.touched: dict[int, set[int]] = defaultdict(set)  # site: object numbers
        self.reach: dict[int, tuple[int, int]] = {}  # object number: lowest offset, end of the highest access
        self.ranges: dict[Instruction, tuple[int, int]] = {}  # the least and greatest value of each checked index
        self.rows = 0  # of the trace as `Runs`
        self.folded_away = 0  # of those, the rows that later copies in a series would add
        self.piece_count = 0
        self.overruns: dict[str, None] = {}  # the objects that the code reached outside of, with synthetic data
        self.is_cut_short = False  # a sampled survey gave up, and all figures are of the part that it ran
        self._furthest = FurthestAccesses(state)
        self.pieces: list[TracePiece] | None = [] if kept_rows else None

    def take(self, piece: TracePiece) -> None:
        self.piece_count += 1
        if isinstance(piece, ThreadedPiece):
            piece, self.pieces = piece.piece, None
        if isinstance(piece, SeriesEnds):
            self._take_series(piece)
        elif isinstance(piece, AccessLog):
            self._take_log(piece)
        else:
            self._take_events(piece)
        if self.pieces is not None and self.rows - self.folded_away <= self._kept_rows:
            self.pieces.append(piece)
        else:
            self.pieces = None

    def _take_log(self, log: AccessLog) -> None:
        indices = defaultdict(list)
        for op, index in log.checks:
            indices[op].append(index)
        for op, values in indices.items():
            self._check(op, np.array(values))
        chosen, counts = self._furthest.of(log, needs_whole_logs=self.pieces is not None)
        self.rows += int(counts.sum())
        addresses = log.address[chosen]
        self._scattered(addresses, addresses + log.size[chosen], log.site[chosen])
        self.counts += counts

    def _take_events(self, events: EventTree) -> None:
        for event in events.leaves():  # first, since an index out of range is the better message
            if event.op.kind == "check":
                self._check(event.op, event.address)
        for event in events.accesses():
            self._access(event)

    def _take_series(self, series: SeriesEnds) -> None:
        """Takes its first copy and its last, which reach furthest, and counts the others."""
        self._take_events(series.first)
        counts, rows = self.counts.copy(), self.rows
        self._take_events(series.last)
        self.counts += (self.counts - counts) * (series.count - 2)
        self.folded_away += (self.rows - rows) * (series.count - 1)
        self.rows += (self.rows - rows) * (series.count - 2)

    def _access(self, event: Event) -> None:
        """Takes one site's accesses. That is quick if all lie in one object."""
        site = event.op.detail
        addresses, size = event.address, event.size
        self.rows += len(addresses)
        if not isinstance(event.trips, int):  # a run reaches furthest at its two ends
            lasts = addresses + event.travel
            self.counts[site] += int(event.trips.sum()) - 2 * len(addresses)
            addresses, size = np.concatenate([addresses, lasts]), size if isinstance(size, int) else np.tile(size, 2)
        self._check_size(site, size if isinstance(size, int) else int(size.max()))
        start = int(addresses.min())
        end = int(addresses.max()) + size if isinstance(size, int) else int((addresses + size).max())
        if (owner := self.objects.map.sole_owner(start, end - 1)) is not None and np.min(size) > 0:
            self.counts[site] += len(addresses)
            self._extend(site, owner, start, end)
        else:
            self._scattered(addresses, addresses + size, np.full(len(addresses), site))
            self.counts[site] += len(addresses)

    def block_counts(self) -> Counter[Block]:
        counts: Counter[Block] = Counter()
        for node, runs in self.state.node_runs.items():
            if node.counts_for:
                counts[node.counts_for] += runs
        return counts

    def address_map(self) -> SurveyMap:
        return SurveyMap(self.objects.map, [(surveyed.name, surveyed.address) for surveyed in self.objects.all])

    def _check(self, op: Op, indices: Ints) -> None:
        """Widens the range of a checked index. A pointer is checked as its offset in its object."""
        check = op.detail
        if isinstance(op.origin.operands[check.operand].type, PointerType):
            owners, inverse = np.unique(self.objects.map.owners(indices), return_inverse=True)
            indices = indices - np.array([self.objects.all[n].address if n >= 0 else 0 for n in owners])[inverse]
        lowest, highest = int(indices.min()), int(indices.max())
        if check.extent and (lowest < 0 or highest >= check.extent):
            first = indices[(indices < 0) | (indices >= check.extent)][0]
            cause, where = f"{check.subject} is {first}, outside 0 to {check.extent - 1}", op.origin.location
            if invented := self.state.memory.unknowns.filled_objects:
                cause += f", with made-up data in {', '.join(invented)}; give it with --data"
            raise InputError(cause, where.file, where.line) if where else InputError(cause)
        old = self.ranges.get(op.origin, (lowest, highest))
        self.ranges[op.origin] = min(old[0], lowest), max(old[1], highest)

    def _error(self, site: int, cause: str) -> InputError:
        return error_at(self.sites[site].instruction, self.sites[site].function, cause)

    def _check_size(self, site: int, size: int) -> None:
        if size > _MAX_ACCESS_BYTES:
            cause = f"an access of {size:,} bytes is past the limit of {format_size(_MAX_ACCESS_BYTES)}"
            raise self._error(site, f"{cause}; are the arguments right?")

    def _scattered(self, starts: Ints, ends: Ints, sites: Ints) -> None:
        """Checks accesses of any sites and objects, and notes how far they reach. It does not count them."""
        if not len(starts):
            return
        while ((owners := self.objects.map.owners(starts)) < 0).any():
            stray = int(np.argmax(owners < 0))
            if not self.objects.adopt(int(starts[stray])):
                raise self._error(int(sites[stray]), outside_every_object(int(starts[stray])))
        if (wild := (ends <= starts) | (self.objects.map.owners(ends - 1) != owners)).any():
            at = int(np.argmax(wild))
            raise self._error(int(sites[at]), f"an access of {(ends - starts)[at]:,} bytes; are the arguments right?")
        largest = int(np.argmax(ends - starts))
        self._check_size(int(sites[largest]), int(ends[largest] - starts[largest]))
        pairs = owners * len(self.sites) + sites
        order = stable_order(pairs)
        heads = np.flatnonzero(run_heads(pairs[order]))
        lows, highs = np.minimum.reduceat(starts[order], heads), np.maximum.reduceat(ends[order], heads)
        for first, low, high in zip(order[heads].tolist(), lows.tolist(), highs.tolist(), strict=True):
            self._extend(int(sites[first]), int(owners[first]), low, high)

    def _extend(self, site: int, number: int, start: int, end: int) -> None:
        """Notes that a site touches these addresses of the object with this number."""
        target = self.objects.all[number]
        low, high = start - target.address, end - target.address
        if target.size is not None and (low < 0 or high > target.size):
            if not self.state.memory.unknowns.data:
                byte = low if low < 0 else high - 1
                cause = f"the code reaches byte {byte:,} of {target.name}, which has {target.size:,}"
                raise self._error(site, f"{cause}; are the arguments right?")
            self.overruns[target.name] = None
        old = self.reach.get(number, (low, high))
        self.reach[number] = min(old[0], low), max(old[1], high)
        self.touched[site].add(number)


def not_given(name: str, value: float) -> str:
    return f"{name} was not given, so it is {value:,}; set it with --arg"


def guessed_inputs(survey: Survey) -> list[str]:
    """Names each number or content that was made up and that the trace depends on. Addresses are not among them."""
    state = survey.state
    kernel, unknowns = state.kernel, state.memory.unknowns
    needed = kernel.guessed_arguments.intersection(state.root.routine.parameters)
    names = [kernel.argument_name(position) for position in sorted(needed)]
    names += [name for name in unknowns.sizes if name not in kernel.fields]
    names += unknowns.filled_objects
    names += [
        f"the result of {name}" for name, result in state.externals.assumed.items() if result and result != NEW_OBJECT
    ]
    names += [f"the result of {name}" for name in state.externals.clocks]
    if kernel.launch and kernel.launch.is_guessed:
        names.append("the launch")
    if state.has_asked_for_cores and not kernel.threads:
        names.append("the number of threads")
    return list(dict.fromkeys(names))


def made_up_inputs(survey: Survey) -> set[object]:
    """Returns the `guessed_inputs` and the loads that made up pointers, without random numbers, which are no guess."""
    state = survey.state
    drawn = {f"the result of {name}" for name in state.externals.assumed if kind_of(name) == "random"}
    return {*guessed_inputs(survey), *state.memory.unknowns.pointer_readers} - drawn


def _left_out(state: RunState) -> list[str]:
    names = dict.fromkeys(f"`{name}` ({call.where})" for call, name in state.externals.unmodelled.items())
    return [f"{LEFT_OUT} {listed(list(names))}: such memory instructions are not modelled"] if names else []


def assumptions_of(survey: Survey) -> list[str]:
    """Returns a sentence for each thing that the trace rests on, but that the user did not give."""
    kernel, unknowns = survey.state.kernel, survey.state.memory.unknowns
    sentences = _left_out(survey.state)
    sentences += [
        f"addresses or branches depend on {name}, which holds made-up data ({filling}); give it with --data"
        for name, filling in unknowns.data.values()
    ]
    sentences += [not_given(name, value) for name, value in unknowns.sizes.items() if name not in kernel.fields]
    likes = like_names(kernel, survey.objects.all)
    pointees = [
        like or target.name
        for number, (target, like) in enumerate(zip(survey.objects.all, likes, strict=True))
        if target.kind == "pointee"
        and target.slot
        and number in survey.reach
        and kernel.setup(target.name).address is None
    ]
    if pointees:
        sentences.append(
            f"each pointer that the code loads from memory is assumed to point to a separate object: "
            f"{listed(list(dict.fromkeys(pointees)))}"
        )
    sentences += _assumptions_on_threads(survey.state)
    if survey.state.externals.orders_atomics:
        sentences.append("addresses or branches depend on the order of atomic updates, taken here in the lanes' order")
    if clocks := list(survey.state.externals.clocks):
        sentences.append(
            f"addresses or branches depend on the time from {listed(clocks)}, which is made up: it moves on by 1 ms, "
            "and by twice as much at each further reading"
        )
    if isinstance(memory := survey.state.memory, CapturedMemory):
        sentences += memory.captured.doubts
        if memory.not_held:
            sentences.append(
                f"the code reads bytes of {listed(list(memory.not_held))} that the capture does not hold; they are 0"
            )
    if survey.overruns:
        sentences.append(f"with the made-up data, the code reaches outside {listed(list(survey.overruns))}")
    sentences += [
        f"{name} has no body here, so its own accesses are left out"
        + (f", and its result is {result}" if result else "")
        for name, result in survey.state.externals.assumed.items()
    ]
    return list(dict.fromkeys(map(without_symbols, sentences)))


def _assumptions_on_threads(state: RunState) -> list[str]:
    sentences = []
    if state.has_asked_for_cores and not state.kernel.threads:
        sentences.append(f"the number of threads was not given, so it is {state.kernel.cores}; set it with --threads")
    if len(state.threads) > 1:
        sentences.append(
            f"the {len(state.threads)} {TAKING_TURNS}, one access each; in a real run their order varies, "
            "and so does how often a cache line passes between them"
        )
    if state.has_slept:
        sentences.append(f"a thread that sleeps lets the others make {TURNS_OF_A_SLEEP:,} accesses each")
    return sentences


def extents_of(kernel: Kernel, survey: Survey) -> dict[int, Extent]:
    """Returns each object's extent by its number in the survey, in the order in which they are to be placed."""
    objects = survey.objects.all
    numbers = [number for number, surveyed in enumerate(objects) if surveyed.kind != "copies"]
    if not kernel.captured:  # whose objects are in the order of their addresses
        numbers.sort(key=lambda number: _KIND_ORDER.get(objects[number].kind, _OTHER_KINDS))

    # The survey showed the code aligned pointers. If it looked at their low bits, it must see the same again.
    functions = {survey.sites[site].function for site in survey.touched} | {kernel.function}
    tested = max(map(_tested_alignment, functions))
    needed: dict[int, int] = defaultdict(lambda: tested)
    for site, touched in survey.touched.items():
        claimed = survey.sites[site].instruction.align or 1
        for number in touched:
            needed[number] = max(needed[number], claimed)
    extents = {}
    for number in numbers:
        reach = survey.reach.get(number, (0, 0))
        extent = _extent(kernel, objects[number], reach, needed[number])
        if pool := survey.state.externals.pools.by_holder.get(objects[number]):
            extent = pool.described(extent, reach[1])
        extents[number] = extent
    return extents


def _extent(kernel: Kernel, surveyed: MemoryObject, reach: tuple[int, int], needed_align: int) -> Extent:
    setup, (low, high) = kernel.setup(surveyed.name), reach
    if surveyed.kind == "absolute":
        return Extent(surveyed.name, surveyed.kind, low, high, 1, surveyed.address)
    stated_bytes = 0
    if setup.layout:
        stated_bytes = setup.layout.bytes
    elif setup.data is not None:
        stated_bytes = len(setup.data)
    needed_align = max(needed_align, _stated_alignment(kernel, surveyed))
    align = max(surveyed.align, needed_align) if surveyed.kind == "pointee" else surveyed.align
    high = max(high, surveyed.size or stated_bytes)
    if kernel.uses_threads and _may_share_a_line(surveyed) and surveyed.align == PAGE_ALIGNMENT:
        align = needed_align
    extent = Extent(surveyed.name, surveyed.kind, min(low, 0), high, align, setup.address, needed_align)
    return replace(extent, thread=surveyed.thread)


def _may_share_a_line(surveyed: MemoryObject) -> bool:
    """Tells whether it is a small variable. A linker packs those, which matters once threads write them."""
    variable = surveyed.variable
    is_writable = variable and not (variable.constant or variable.is_thread_local)
    return bool(is_writable) and (surveyed.size or 0) < _USUAL_TESTED_ALIGNMENT


def _stated_alignment(kernel: Kernel, surveyed: MemoryObject) -> int:
    """Returns the alignment in the declaration of a global or of a pointer argument."""
    if surveyed.variable:
        return surveyed.variable.alignment
    text = ""
    if surveyed.slot and surveyed.slot[0] == "arguments":
        text = kernel.function.arguments[surveyed.slot[1]].attributes
    stated = re.search(r"\balign (\d+)", text)
    return int(stated[1]) if stated else 1


def _tested_alignment(function: Function) -> int:
    """Returns the largest alignment that the function assumes of some pointer, tests it for, or rounds it to."""
    largest = 1
    addresses = []
    for instruction in function.instructions():
        if instruction.opcode in ("ptrtoint", "ptrtoaddr"):
            addresses.append(instruction)
        elif (instruction.callee or "").startswith("llvm.ptrmask"):
            largest = max(largest, _modulus(instruction))
        elif instruction.callee == "llvm.assume" and '"align"' in (instruction.syntax or ""):
            largest = max(largest, _assumed_alignment(instruction))
    users = function.users() if addresses else {}
    carriers = reachable(addresses, lambda address: filter(_keeps_low_bits, users[address]))
    tests = (user for carrier in carriers for user in users[carrier] if user.opcode in ("and", "urem", "srem"))
    return min(max([largest, *map(_modulus, tests)]), PAGE_ALIGNMENT)


def _keeps_low_bits(user: Instruction) -> bool:
    is_distance = user.opcode == "sub" and not any(isinstance(operand, ConstantInt) for operand in user.operands)
    return user.opcode in _KEEPS_LOW_BITS and not is_distance


def _assumed_alignment(assume: Instruction) -> int:
    numbers = [operand.value for operand in assume.operands if isinstance(operand, ConstantInt)]
    return max((number for number in numbers if number > 0 and number.bit_count() == 1), default=1)


def _modulus(instruction: Instruction) -> int:
    """Returns the power of two that a remainder or a mask works with: both 63 and ~63 give 64."""
    operand = instruction.operands[-1]
    if not isinstance(operand, ConstantInt):
        return _USUAL_TESTED_ALIGNMENT
    if instruction.opcode in ("urem", "srem"):
        return max(operand.value & -operand.value, 1)
    low_bits = operand.value % PAGE_ALIGNMENT
    if not 0 <= operand.value < PAGE_ALIGNMENT:
        low_bits = PAGE_ALIGNMENT - 1 - low_bits
    return 1 << low_bits.bit_length()
