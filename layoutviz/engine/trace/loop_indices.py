"""Finds the source's loop variables at each access, by tracing a copy of the code that spells them out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from layoutviz.analysis.names import SourceLoopVariables
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.plan.planner import Planner
from layoutviz.engine.trace.state.memory import Feedback
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder

MaskedInts: TypeAlias = "np.ma.MaskedArray[Any, np.dtype[np.int64]]"  # quoted, since `np.ma` takes long to import
_MOST_INDICES = 8


class ProbedTrace(Trace):
    """A scratch copy of a trace that, before each access, loads from the addresses that its loop indices spell.

    Those loads are its probes. So the indices take every short cut that addresses do. It needs no survey: the objects
    stay where they are.
    """

    def __init__(self, trace: Trace) -> None:
        vars(self).update(vars(trace))
        kernel, module = trace.kernel, trace.kernel.module.copy()
        twins = kernel.module.twins_in(module)
        loops = cache(lambda function: SourceLoopVariables(kernel.module, function))
        # A loop is kept as a run only if each access keeps to one object, so the probes get one, round index 0.
        self.zero = 1 << min(module.data_layout.bits(t.PTR) - 1, 60)
        extent = Extent("", "absolute", -self.zero // 4, self.zero // 4, 1)
        self.objects = [*trace.objects, PlacedObject(extent, self.zero, True)]
        loads = defaultdict(list)
        for number in trace.site_objects:
            site = trace.sites[number]
            builder = Builder.before(twins[site.instruction])
            for name, index in loops(site.function).at(site.instruction)[-_MOST_INDICES:]:
                address = builder.binary("add", builder.resize(twins.get(index, index), t.I64), self.zero)
                loads[number].append((name, builder.load(t.I8, builder.cast("inttoptr", address, t.PTR), 1)))
        hints = deepcopy(kernel.hints)
        self.kernel = replace(kernel, module=module, function=twins[kernel.function], hints=hints)
        planner = Planner(self.kernel)
        self.feedback, self._kept, self._survey_pieces = Feedback(planner), {}, None
        self.sites, self.site_stores = planner.sites, np.array([site.is_store for site in planner.sites], bool)
        # For each real site: the name of each of its indices, and the site of that one's probe.
        self.probes = {site: [(name, planner.sites_of[load][0]) for name, load in loads[site]] for site in loads}
        self.is_real: Bools = np.ones(len(self.sites), bool)
        self.is_real[[probe for probes in self.probes.values() for _, probe in probes]] = False


class IndexFinder:
    """Gives the loop indices of a whole trace, chunk by chunk from its start.

    The probes change the order in which a CPU's threads take turns, so accesses are matched within each thread.
    """

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._names: list[str] = []
        self._has_index = np.zeros((0, 0), bool)  # by real site, and by the place of a name
        self._waiting: dict[int, list[Ints]] = defaultdict(list)  # tables by thread; see `_tables`
        self._coming: Iterator[tuple[Ints, Ints]] | None = self._tables()

    def next_indices(self, accesses: Chunk) -> dict[str, MaskedInts] | None:
        """Returns the indices of the trace's next accesses. It is None from where the copy first runs otherwise."""
        if self._coming is None:
            return None
        threads = accesses.threads
        parts, places = [], []
        try:
            for thread in np.unique(threads).tolist():
                places.append(np.flatnonzero(threads == thread))
                parts.append(self._take(self._coming, thread, len(places[-1])))
        except (InputError, StopIteration):  # an index that no address needs may come from code that cannot be traced
            self._coming = None
            return None
        table = np.concatenate(parts, axis=1)[:, np.argsort(np.concatenate(places))]
        if not np.array_equal(table[0], accesses.address):
            self._coming = None
            return None
        is_outside = ~self._has_index[accesses.site]
        return {name: np.ma.MaskedArray(table[1 + row], is_outside[:, row]) for row, name in enumerate(self._names)}

    def _take(self, coming: Iterator[tuple[Ints, Ints]], thread: int, count: int) -> Ints:
        """Returns the table of a thread's next accesses."""
        missing = count - sum(table.shape[1] for table in self._waiting[thread])
        while missing > 0:
            threads, table = next(coming)
            for other in np.unique(threads).tolist():
                self._waiting[other].append(table[:, threads == other])
            missing -= int(np.count_nonzero(threads == thread))
        waiting = self._waiting[thread]
        table = waiting[0] if len(waiting) == 1 else np.concatenate(waiting, axis=1)
        self._waiting[thread] = [table[:, count:]]
        return table[:, :count]

    def _tables(self) -> Iterator[tuple[Ints, Ints]]:
        """Yields the copy's real accesses: their threads, and a table with their addresses and a row for each name."""
        probed = ProbedTrace(self._trace)
        self._names = list(dict.fromkeys(name for probes in probed.probes.values() for name, _ in probes))
        self._has_index = np.zeros((len(probed.sites), len(self._names)), bool)
        spelt_by = np.full(len(probed.sites), -1)  # for each probe, the place of its name
        for site, probes in probed.probes.items():
            for name, probe in probes:
                spelt_by[probe] = self._names.index(name)
                self._has_index[site, spelt_by[probe]] = True
        # A chunk may end between a probe and its access, so each worker's latest indices are kept.
        launch = probed.kernel.launch
        latest = np.zeros((len(self._names), launch.group_size if launch else probed.threads), np.int64)
        for steps in probed.steps():
            chunk = steps.accesses
            workers = steps.lane if launch else chunk.threads
            is_real = probed.is_real[chunk.site]
            values, spelt = chunk.address - probed.zero, spelt_by[chunk.site]
            rows = [_carried_on(values, spelt == row, workers, latest[row]) for row in range(len(self._names))]
            yield chunk.threads[is_real], np.stack([chunk.address, *rows])[:, is_real]


def _carried_on(values: Ints, is_given: Bools, workers: Ints, latest: Ints) -> Ints:
    """Returns for each place its worker's last value that was given. It starts from `latest`, and updates that."""
    count = len(latest)
    order = np.argsort(np.append(np.arange(count), workers), kind="stable")  # each worker's `latest` comes first
    is_given = np.append(np.ones(count, bool), is_given)[order]
    last_given = np.maximum.accumulate(np.where(is_given, np.arange(len(order)), 0))
    in_order = np.append(latest, values)[order[last_given]]
    latest[:] = in_order[np.cumsum(np.bincount(workers, minlength=count) + 1) - 1]
    carried = np.empty_like(in_order)
    carried[order] = in_order
    return carried[count:]
