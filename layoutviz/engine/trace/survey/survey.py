"""Collects, from a first run, which objects there are and how far each one reaches."""

from __future__ import annotations

from collections import Counter, defaultdict

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, run_heads, stable_order
from layoutviz.engine.trace.plan.plan import Op, error_at
from layoutviz.engine.trace.state.memory import outside_every_object
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.tiers.affine_nest import Copies
from layoutviz.engine.trace.tiers.events import Event
from layoutviz.engine.trace.tiers.interpreter import Log, Piece
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import PointerType
from layoutviz.units import format_size

_MAX_ACCESS_BYTES = 1 << 30  # the caches need about 100 bytes of memory for each line that a run touches


class Surveyor:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.objects, self.sites = machine, machine.memory.objects, machine.planner.sites
        self.counts = np.zeros(len(self.sites), np.int64)
        self.touched: dict[int, set[int]] = defaultdict(set)  # site: object numbers
        self.reach: dict[int, tuple[int, int]] = {}  # object number: lowest offset, end of the highest access
        self.ranges: dict[Instruction, tuple[int, int]] = {}  # the least and greatest value of each watched index
        self.rows = 0  # of the trace as `Runs`
        self.folded_away = 0  # of those, the rows that later copies in a series would add
        self.overruns: dict[str, None] = {}

    def take(self, piece: Piece) -> None:
        if isinstance(piece, Copies):
            self._copies(piece)
            return
        if isinstance(piece, Log):
            indices = defaultdict(list)
            for op, index in piece.checks:
                indices[op].append(index)
            for op, values in indices.items():
                self._check(op, np.array(values))
            self.rows += len(piece.address)
            self._scattered(piece.address, piece.address + piece.size, piece.site)
            return
        events = list(piece.leaves())
        for event in events:
            if event.op.kind == "check":
                self._check(event.op, event.address)
        for event in events:
            if event.op.kind == "access":
                self._access(event)

    def _copies(self, copies: Copies) -> None:
        """A series reaches furthest at its two ends."""
        self.take(copies.first)
        counts, rows = self.counts.copy(), self.rows
        self.take(copies.last)
        self.counts += (self.counts - counts) * (copies.count - 2)
        self.folded_away += (self.rows - rows) * (copies.count - 1)
        self.rows += (self.rows - rows) * (copies.count - 2)

    def _access(self, event: Event) -> None:
        site, addresses, size = event.op.detail, event.address, event.size
        self.rows += len(addresses)
        if not isinstance(event.trips, int):  # a run reaches furthest at its two ends
            lasts = addresses + (event.trips - 1) * event.stride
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

    def block_counts(self) -> Counter[Block]:
        counts: Counter[Block] = Counter()
        for node, runs in self.machine.node_runs.items():
            if node.counts_for:
                counts[node.counts_for] += runs
        return counts

    def _check(self, op: Op, indices: Ints) -> None:
        check = op.detail
        if isinstance(op.origin.operands[check.operand].type, PointerType):
            owners, inverse = np.unique(self.objects.map.owners(indices), return_inverse=True)
            indices = indices - np.array([self.objects.all[n].address if n >= 0 else 0 for n in owners])[inverse]
        lowest, highest = int(indices.min()), int(indices.max())
        if check.extent and (lowest < 0 or highest >= check.extent):
            first = indices[(indices < 0) | (indices >= check.extent)][0]
            cause, where = f"{check.subject} is {first}, outside 0 to {check.extent - 1}", op.origin.location
            if invented := [name for name, _ in self.machine.memory.unknowns.data.values()]:
                cause += f", with synthetic data in {', '.join(invented)}; give it with --data"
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
        self.counts += np.bincount(sites, minlength=len(self.sites))
        pairs = owners * len(self.sites) + sites
        order = stable_order(pairs)
        heads = np.flatnonzero(run_heads(pairs[order]))
        lows, highs = np.minimum.reduceat(starts[order], heads), np.maximum.reduceat(ends[order], heads)
        for first, low, high in zip(order[heads].tolist(), lows.tolist(), highs.tolist(), strict=True):
            self._extend(int(sites[first]), int(owners[first]), low, high)

    def _extend(self, site: int, number: int, start: int, end: int) -> None:
        target = self.objects.all[number]
        low, high = start - target.address, end - target.address
        if target.size is not None and (low < 0 or high > target.size):
            if not self.machine.memory.unknowns.data:
                byte = low if low < 0 else high - 1
                cause = f"the code reaches byte {byte:,} of {target.name}, which has {target.size:,}"
                raise self._error(site, f"{cause}; are the arguments right?")
            self.overruns[target.name] = None
        old = self.reach.get(number, (low, high))
        self.reach[number] = min(old[0], low), max(old[1], high)
        self.touched[site].add(number)
