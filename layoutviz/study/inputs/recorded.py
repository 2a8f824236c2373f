"""A recorded trace, behind the same interface as the trace of a kernel."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from layoutviz.engine.chunk import Chunk, coalesced
from layoutviz.engine.placement import Extent
from layoutviz.engine.trace import Checkpoint, PlacedObject, map_of
from layoutviz.errors import InputError
from layoutviz.readers.recorded import Recording

_REGION_BITS = 16
_MOST_REGIONS = 256


class RecordedTrace:
    """Its objects are the stretches of memory that it touches. Site 0 stands for all loads, site 1 for all stores."""

    def __init__(self, recording: Recording, checkpoint: Checkpoint) -> None:
        self._recording, self._checkpoint = recording, checkpoint
        self.length = self.stores = 0
        touched, bits = np.zeros(0, np.int64), _REGION_BITS
        for chunk in self.chunks():
            self.length += len(chunk)
            self.stores += int(chunk.is_store.sum())
            touched = np.unique(
                np.concatenate([touched, chunk.address >> bits, chunk.address + chunk.size - 1 >> bits])
            )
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
        self.address_map = map_of(self.objects)

    def chunks(self) -> Iterator[Chunk]:
        blocks = self._recording.blocks()
        for chunk in coalesced(
            Chunk(address, size, stores, stores.astype(np.int64)) for address, size, stores in blocks
        ):
            self._checkpoint()
            yield chunk
