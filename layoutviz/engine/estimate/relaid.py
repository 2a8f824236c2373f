"""A trace as it would be with other layouts and gaps. Its addresses are moved, so no code is rewritten or run again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout, Kernel, ObjectSetup
from layoutviz.engine.kernel.placement import Extent, place
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk, Steps
from layoutviz.engine.streams.runs import ADDRESS, STRIDE, TRIPS, Runs, SingleAccesses
from layoutviz.engine.streams.series import Folded, unrolled
from layoutviz.engine.trace.trace import Trace


class Relayout:
    """Says where the objects of a trace, and the bytes in them, lie once its kernel has other setups."""

    def __init__(self, trace: Trace, setups: Mapping[str, ObjectSetup]) -> None:
        self.kernel: Kernel = replace(trace.kernel, setups=setups)
        self.changes: dict[int, tuple[ArrayLayout | None, ArrayLayout]] = {}  # the old and new layout, by object
        self.extents: list[Extent] = [placed.extent for placed in trace.objects]
        for number, placed in enumerate(trace.objects):
            old, new = trace.kernel.setup(placed.name).layout, self.kernel.setup(placed.name).layout
            if new and new != old:
                self.changes[number] = old, new
                self.extents[number] = replace(placed.extent, high=_end(new, old, placed.extent.high))
        self.addresses = place(self.kernel, self.extents)

    def offsets(self, number: int, offsets: Ints) -> Ints:
        """Returns the new offsets of some bytes in one of the objects that have `changes`."""
        old, new = self.changes[number]
        return new.padded_offset(old.unpadded_offset(offsets) if old else offsets)


def _end(new: ArrayLayout, old: ArrayLayout | None, high: int) -> int:
    """Returns where an object that ended at `high` ends in its new layout."""
    if new.moves or (old and high <= old.bytes):  # its last byte may lie in an old pad, which has no new place
        return new.bytes
    return max(new.bytes, new.padded_offset(old.unpadded_offset(high - 1) if old else high - 1) + 1)


class RelaidTrace(Trace):
    """Makes the accesses of another trace, in the same order, at their places under other setups."""

    def __init__(self, original: Trace, setups: Mapping[str, ObjectSetup]) -> None:
        relayout = Relayout(original, setups)
        vars(self).update(vars(original.moved_to(relayout.addresses)))
        self._original, self._relayout, self.kernel = original, relayout, relayout.kernel
        extents = zip(self.objects, relayout.extents, strict=True)
        self.objects = [replace(placed, extent=extent) for placed, extent in extents]
        # The last entry is for addresses that belong to no object, which stay.
        self._old_bases = np.array([*(placed.address for placed in original.objects), 0])
        self._new_bases = np.array([*relayout.addresses, 0])

    def steps(self) -> Iterator[Steps]:
        if not self.kernel.launch:
            return super().steps()
        return (replace(steps, accesses=self._moved_chunk(steps.accesses)) for steps in self._original.steps())

    def folded(self) -> Iterator[Folded]:
        size = self.length if self.threads > 1 else 2 * self.rows
        return self._remembered("runs", size, lambda: map(self.moved, self._original.runs()))

    def thread_by_thread(self) -> Iterator[Folded]:
        return map(self.moved, unrolled(self._original.thread_by_thread()))

    def windows(self, starts: Sequence[int], count: int) -> Iterator[Runs]:
        return map(self.moved, self._original.windows(starts, count))

    def moved(self, runs: Runs) -> Runs:
        """Returns some accesses of the original at their new places. Loops stay runs if their steps stay even."""
        only_pads = not any(layout and layout.moves for pair in self._relayout.changes.values() for layout in pair)
        if only_pads and not isinstance(runs, SingleAccesses):
            table = runs.table.copy()
            steps = table[TRIPS] - 1
            places = table[ADDRESS] + table[STRIDE] * np.array([np.zeros_like(steps), np.minimum(steps, 1), steps])
            first, second, last = self._moved_addresses(places.ravel()).reshape(places.shape)
            # A step passes either n or n + 1 pads, so all steps are alike if the first one is the average.
            if (last - first == (second - first) * steps).all():
                table[ADDRESS], table[STRIDE] = first, second - first
                return Runs(table, runs.dropped, runs.flushes)
        return Runs.of(self._moved_chunk(runs.chunk()))

    def _moved_chunk(self, chunk: Chunk) -> Chunk:
        return replace(chunk, address=self._moved_addresses(chunk.address))

    def _moved_addresses(self, addresses: Ints) -> Ints:
        owners = self._original.address_map.owners(addresses)
        offsets = addresses - self._old_bases[owners]
        for number in self._relayout.changes:
            is_inside = owners == number
            offsets[is_inside] = self._relayout.offsets(number, offsets[is_inside])
        return np.asarray(offsets + self._new_bases[owners])
