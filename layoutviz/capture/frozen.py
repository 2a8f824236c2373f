"""Reads from a frozen copy of the program. The layouts are those of `runtime.h` and `snapshot.c`."""

from __future__ import annotations

import socket
import struct
from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from layoutviz.capture.hooks import ARGUMENT_BYTES, MOST_POINTERS
from layoutviz.captured import RESULT_BYTES, OutsideWrite
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.errors import InputError

_PAGE = 4096
_GRANULE_BYTES, _LEAF_ENTRIES = 16, 1 << 16
_CALL = np.dtype([("callee", "i8"), ("result", "u1", RESULT_BYTES), ("pointers", "i8", MOST_POINTERS)])


class _Greeting(NamedTuple):
    """What a frozen copy says first. Most fields are addresses in it."""

    process: int  # the program's ID
    copy: int  # the copy's own
    has_ended: int  # whether it was made at the end of the call
    arguments: int
    addresses: int
    frame: int
    is_on_worker: int  # whether the call is on another thread than the program's first
    leaves: int
    has_overflowed: int
    calls: int
    call_bytes: int
    writes: int
    write_bytes: int
    allocations: int
    allocation_bytes: int


class Mapping(NamedTuple):
    """A range of the process's address space."""

    start: int
    end: int
    is_readable: bool
    name: str  # a file's path, `[stack]`, `[heap]`, or nothing


class FrozenProcess:
    """The memory of the program at one moment. The copy ends when this is closed."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._page = lru_cache(maxsize=4096)(lambda start: self._fetch(start, _PAGE))
        self.greeting = _Greeting(*np.frombuffer(self._receive(8 * len(_Greeting._fields)), np.int64).tolist())

    def close(self) -> None:
        self._connection.close()

    def _receive(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            if not (received := self._connection.recv_into(rest)):
                raise InputError("the frozen copy of the program could not be made, or was killed; is memory short?")
            rest = rest[received:]
        return data

    def _fetch(self, address: int, size: int) -> bytearray:
        self._connection.sendall(struct.pack("QQ", address, size))
        return self._receive(size)

    def read(self, address: int, size: int) -> bytearray:
        """Returns a copy of these bytes, with zeros for any that cannot be read."""
        offset = address % _PAGE
        if offset + size > _PAGE:
            return self._fetch(address, size)
        return self._page(address - offset)[offset : offset + size]

    def words(self, address: int, count: int) -> Ints:
        return np.frombuffer(self.read(address, 8 * count), np.int64)

    def argument(self, position: int, size: int) -> bytes:
        return bytes(self.read(self.greeting.arguments + ARGUMENT_BYTES * position, size))

    @cached_property
    def mappings(self) -> list[Mapping]:
        mappings = []
        for line in Path(f"/proc/{self.greeting.copy}/maps").read_text(errors="replace").splitlines():
            span, permissions, _, _, _, *name = line.split(maxsplit=5)
            start, end = (int(edge, 16) for edge in span.split("-"))
            if end < 1 << 57:
                mappings.append(Mapping(start, end, permissions[0] == "r", "".join(name)))
        return mappings

    @cached_property
    def heap_blocks(self) -> Ints:
        """The address and the size of each live block, in rows."""
        blocks, leaf = [np.zeros((0, 2), np.int64)], self.greeting.leaves
        while leaf:
            words = self.words(leaf, 2 + _LEAF_ENTRIES)
            granules = np.flatnonzero(words[2:])
            blocks.append(np.column_stack([words[1] + _GRANULE_BYTES * granules, words[2:][granules]]))
            leaf = int(words[0])
        return np.concatenate(blocks)

    # The logs, which are complete in the copy from the end of the call

    @cached_property
    def calls(self) -> Array:
        """Each call to a library function, in order: the `callee`'s number, the `result` and the `pointers`."""
        if self.greeting.has_overflowed:
            raise InputError("this call uses libraries too much to record; choose a smaller input or an inner function")
        return np.frombuffer(self.read(self.greeting.calls, self.greeting.call_bytes), _CALL)

    @cached_property
    def allocations(self) -> Ints:
        """The number of the allocating call, the address and the size of each block that was allocated, in rows."""
        return self.words(self.greeting.allocations, self.greeting.allocation_bytes // 8).reshape(-1, 3)

    @cached_property
    def writes(self) -> dict[int, list[OutsideWrite]]:
        """What each call may have written, by its number."""
        log, writes = self.read(self.greeting.writes, self.greeting.write_bytes), defaultdict(list)
        at = 0
        while at < len(log):
            call, address, size = struct.unpack_from("QQQ", log, at)
            at += struct.calcsize("QQQ")
            writes[call].append(OutsideWrite(address, bytes(log[at : at + size])))
            at += -(-size // 8) * 8
        return dict(writes)
