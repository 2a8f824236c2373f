"""A recorded trace, behind the same interface as the trace of a kernel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.numpy_helpers import run_heads
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.streams.chunk import Chunk, Flush, coalesced
from layoutviz.engine.trace.trace import PlacedObject, map_of
from layoutviz.errors import InputError
from layoutviz.readers.recorded import MAX_ACCESS_BYTES, Recording
from layoutviz.study.inputs.chunk_spool import ChunkSpool
from layoutviz.units import format_size

_REGION_BITS = 16
_MOST_REGIONS = 256
_LARGEST_ORDINARY_ACCESS = 4096


class RecordedTrace:
    """The accesses of a recording. Its file is read once, and they are streamed from a `ChunkSpool` after that.

    Its objects are the stretches of memory that it touches. Site 0 stands for all loads, and site 1 for all stores.
    """

    def __init__(self, recording: Recording, checkpoint: Checkpoint) -> None:
        self._recording, self._checkpoint = recording, checkpoint
        self.length = self.stores = large_bytes = 0
        self.threads = 1
        touched, bits = np.zeros(0, np.int64), _REGION_BITS  # the numbers of the touched units of `1 << bits` bytes
        self._spool = ChunkSpool()
        for chunk in coalesced(self._read()):
            checkpoint()
            self._spool.append(chunk)
            self.length += len(chunk)
            self.threads = max(self.threads, int(chunk.threads.max()) + 1)
            self.stores += int(chunk.is_store.sum())
            # Each line of an access is simulated, so without a limit a few lines of text could take hours.
            large_bytes += int(chunk.size[chunk.size > _LARGEST_ORDINARY_ACCESS].sum())
            if large_bytes > MAX_ACCESS_BYTES:
                large, limit = format_size(_LARGEST_ORDINARY_ACCESS), format_size(MAX_ACCESS_BYTES)
                cause = f"the accesses of more than {large} each add up to more than the limit of {limit}"
                raise InputError(cause, recording.name)
            firsts, lasts = chunk.address >> bits, chunk.address + chunk.size - 1 >> bits
            touched = np.unique(np.concatenate([touched, firsts[run_heads(firsts)], lasts[lasts != firsts]]))
            while np.count_nonzero(np.diff(touched) > 1) >= _MOST_REGIONS:
                touched, bits = np.unique(touched >> 1), bits + 1
        if not self.length:
            raise InputError("the trace has no loads or stores", recording.name)
        self.objects = []
        for region in np.split(touched, np.flatnonzero(np.diff(touched) > 1) + 1):
            start = int(region[0]) << bits
            extent = Extent(
                f"{start % (1 << 64):#x}", "absolute", 0, min(len(region) << bits, (1 << 63) - 1 - start), 1, start
            )
            self.objects.append(PlacedObject(extent, start, True))
        self.address_map = self.blame_map = map_of(self.objects)

    def chunks(self) -> Iterator[Chunk]:
        chunks = self._spool.chunks() if self._spool.is_complete else coalesced(self._read())
        for chunk in chunks:
            self._checkpoint()
            yield chunk

    def _read(self) -> Iterator[Chunk]:
        """Yields the chunks. Each is held back until the next, which may begin with flushes that belong to it."""
        held: Chunk | None = None
        for block in self._recording.blocks():
            flushes = [Flush(*order) for order in block.orders]
            if held is not None:  # before the first access the caches are empty, so flushes do nothing
                leading = [flush._replace(after=len(held) - 1) for flush in flushes if flush.after < 0]
                held = replace(held, flushes=(*held.flushes, *leading))
            if len(block.address):
                if held is not None:
                    yield held
                later = tuple(flush for flush in flushes if flush.after >= 0)
                site = block.is_store.astype(np.int64)
                held = Chunk(block.address, block.size, block.is_store, site, flushes=later, thread=block.thread)
        if held is not None:
            yield held
