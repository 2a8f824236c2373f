"""Keeps the accesses of a recorded trace, so that its text is parsed only once."""

from __future__ import annotations

import mmap
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

from layoutviz.engine.streams.chunk import Chunk, Flush
from layoutviz.folders import user_folder

_ACCESSES_IN_MEMORY = 500_000
_SHARE_OF_FREE_SPACE = 0.25
_ACCESS = np.dtype([("address", np.int64), ("size", np.int32), ("is_store", bool), ("thread", np.uint8)])
_FLUSH = np.dtype([("after", np.int64), ("invalidates", bool), ("address", np.uint64), ("has_address", bool)])


class _Stored(NamedTuple):
    """Where a chunk lies in the file: first its accesses, and then its flushes."""

    offset: int
    accesses: int
    flushes: int


class ChunkSpool:
    """Holds the first chunks in memory, and the rest in a temporary file that goes when the spool does.

    A chunk's sites must be 0 for loads and 1 for stores. If the disk has no room, `is_complete` turns false.
    """

    def __init__(self) -> None:
        self.is_complete = True
        self._in_memory: list[Chunk] = []
        self._stored: list[_Stored] = []
        self._accesses = self._room = 0
        self._file: IO[bytes] | None = None

    def append(self, chunk: Chunk) -> None:
        self._accesses += len(chunk) + len(chunk.flushes)
        if self._accesses <= _ACCESSES_IN_MEMORY:
            self._in_memory.append(chunk)
        elif self.is_complete:
            try:
                self._store(chunk)
            except OSError:
                self.is_complete, self._in_memory, self._stored = False, [], []
                if self._file:
                    self._file.close()

    def _store(self, chunk: Chunk) -> None:
        file = self._file or self._open()
        accesses = np.empty(len(chunk), _ACCESS)
        accesses["address"], accesses["size"], accesses["is_store"] = chunk.address, chunk.size, chunk.is_store
        accesses["thread"] = chunk.threads
        rows = [
            (after, invalidates, address or 0, address is not None) for after, invalidates, address in chunk.flushes
        ]
        content, offset = accesses.tobytes() + np.array(rows, _FLUSH).tobytes(), file.tell()
        if offset + len(content) > self._room or file.write(content) < len(content):
            raise OSError("the disk has too little room")
        self._stored.append(_Stored(offset, len(accesses), len(rows)))

    def _open(self) -> IO[bytes]:
        folder = user_folder("traces")
        folder.mkdir(parents=True, exist_ok=True)
        self._room = int(shutil.disk_usage(folder).free * _SHARE_OF_FREE_SPACE)
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        return self._file

    def chunks(self) -> Iterator[Chunk]:
        yield from self._in_memory
        yield from map(self._load, self._stored)

    def _load(self, stored: _Stored) -> Chunk:
        """Maps the chunk's part of the file. Threads and forked processes could not share a position to read from."""
        assert self._file
        lead = stored.offset % mmap.ALLOCATIONGRANULARITY
        length = lead + stored.accesses * _ACCESS.itemsize + stored.flushes * _FLUSH.itemsize
        content = mmap.mmap(self._file.fileno(), length, access=mmap.ACCESS_READ, offset=stored.offset - lead)
        accesses = np.frombuffer(content, _ACCESS, stored.accesses, lead)
        rows = np.frombuffer(content, _FLUSH, stored.flushes, lead + accesses.nbytes).tolist()
        flushes = tuple(
            Flush(after, invalidates, address if has_address else None)
            for after, invalidates, address, has_address in rows
        )
        address, size, is_store = (
            accesses["address"].copy(),
            accesses["size"].astype(np.int64),
            accesses["is_store"].copy(),
        )
        thread = accesses["thread"].astype(np.int64) if accesses["thread"].any() else None
        return Chunk(address, size, is_store, is_store.astype(np.int64), flushes=flushes, thread=thread)
