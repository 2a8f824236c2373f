"""Stands in for the allocators of C, C++ and Rust, and notices when running code misuses a block."""

from __future__ import annotations

import ctypes
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_CANARY = b"\xc5" * 256
_FREED = 0xDD
_MOST_QUARANTINED = 1 << 28  # up to so many freed bytes are not used again, so that stale pointers keep their meaning
_MOST_REPORTED = 1 << 25
_SIZE = "[mjy]"  # `size_t` in a mangled name
# The meaning of each function's arguments. A `count` multiplies the size.
_ALLOCATORS = {
    rf"malloc|_Zn[wa]{_SIZE}(RKSt9nothrow_t)?": "size",
    rf"_Zn[wa]{_SIZE}St11align_val_t.*|_mm_malloc|.*__rust_alloc": "size alignment",
    r".*__rust_alloc_zeroed": "zeroed alignment",
    r"aligned_alloc|memalign": "alignment size",
    r"calloc": "count zeroed",
    r"posix_memalign": "result alignment size",
    r"realloc": "block size",
    r".*__rust_realloc": "block old_size alignment size",
    rf"_Zd[la]Pv{_SIZE}.*|free_sized|.*__rust_dealloc": "block old_size",
    r"free_aligned_sized": "block alignment old_size",
    r"free|_mm_free|_Zd[la]Pv.*": "block",
}
_Allocator = ctypes.CFUNCTYPE(ctypes.c_size_t, *[ctypes.c_size_t] * 4)


@dataclass(frozen=True)
class HeapBlock:
    """A block that a run allocated, as it was at the end."""

    address: int
    size: int
    is_freed: bool
    contents: bytes | None  # None if it is freed, or the heap is too large to report
    filler: int  # the byte that fills new blocks


def parameters_of(function: str) -> list[str]:
    """Returns what each argument of an allocating or freeing function means; an empty list for any other function."""
    return next((meaning.split() for pattern, meaning in _ALLOCATORS.items() if re.fullmatch(pattern, function)), [])


class WatchedHeap:
    """An allocator that puts a canary after each block, and keeps freed blocks out of use.

    The blocks come from the C library, so a library function may free one too.
    """

    def __init__(self, on_change: Callable[[int, int | None], None]) -> None:
        """`on_change` gets the address and size of each new block, and the address and None of each freed one."""
        self._on_change = on_change
        self.lock = threading.RLock()  # the code's threads take turns in here
        self._library = ctypes.CDLL(None)
        self._library.free.argtypes = [ctypes.c_size_t]
        self._library.posix_memalign.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]
        self._live: dict[int, int] = {}  # address: size
        self._quarantined: dict[int, int] = {}
        self.reset(filler=0, most_bytes=0)

    def reset(self, *, filler: int, most_bytes: int) -> None:
        """Starts a run, which may hold `most_bytes` at a time. New blocks will be full of the byte `filler`."""
        for address in self._quarantined:
            self._library.free(address)
        # Live blocks are not freed, because the library may have done that.
        self._live, self._quarantined = {}, {}
        self._filler = filler
        self._spare_bytes, self._quarantined_bytes = most_bytes, 0
        self.fault = ""  # the first, as the end of a sentence about the code

    def stand_in(self, function: str) -> Any:
        """Returns a C function to call in place of the library's allocating or freeing `function`."""
        names = parameters_of(function)

        def call(*words: int) -> int:
            with self.lock:
                return self._call(dict(zip(names, words, strict=False)))

        return _Allocator(call)

    def _call(self, given: dict[str, int]) -> int:
        """Allocates, frees or does both. `given` has the arguments by their meanings in `_ALLOCATORS`."""
        old, new = given.get("block", 0), 0
        if "size" in given or "zeroed" in given:
            size = given.get("count", 1) * given.get("size", given.get("zeroed", 0))
            new = self._allocate(size, given.get("alignment", 0), 0 if "zeroed" in given else self._filler)
            if old in self._live and new:
                ctypes.memmove(new, old, min(size, self._live[old]))
            elif old:
                self._complain("reallocated a block that it had not allocated itself")
        if old:
            self._free(old, given.get("old_size"))
        if "result" in given:
            ctypes.c_size_t.from_address(given["result"]).value = new
            return 0
        return new

    def _complain(self, fault: str) -> None:
        self.fault = self.fault or fault

    def _allocate(self, size: int, alignment: int, filler: int) -> int:
        block = ctypes.c_size_t()
        if size > self._spare_bytes or self._library.posix_memalign(
            ctypes.byref(block), max(alignment, 16), size + len(_CANARY)
        ):
            self._complain(f"asked for a block of {size:,} B, which is more than a check has")
            return 0
        ctypes.memset(block.value, filler, size)
        ctypes.memmove(block.value + size, _CANARY, len(_CANARY))
        self._live[block.value] = size
        self._spare_bytes -= size
        self._on_change(block.value, size)
        return block.value

    def _free(self, address: int, stated_size: int | None) -> None:
        if address in self._quarantined:
            self._complain(f"freed a block of {self._quarantined[address]:,} B twice")
        if (size := self._live.pop(address, None)) is None:
            return  # it is the caller's or the library's
        if stated_size not in (None, size):
            self._complain(f"allocated a block of {size:,} B and freed it as one of {stated_size:,} B")
        self._check_canary(address, size)
        self._on_change(address, None)
        self._spare_bytes += size
        if self._quarantined_bytes + size > _MOST_QUARANTINED:
            self._library.free(address)
            return
        ctypes.memset(address, _FREED, size)
        self._quarantined[address] = size
        self._quarantined_bytes += size + len(_CANARY)

    def _check_canary(self, address: int, size: int) -> None:
        if ctypes.string_at(address + size, len(_CANARY)) != _CANARY:
            self._complain(f"wrote past the end of a block of {size:,} B that it had allocated")

    def check_live_blocks(self) -> None:
        for address, size in self._live.items():
            self._check_canary(address, size)

    def blocks(self) -> list[HeapBlock]:
        """Returns the live and the freed blocks, by rising address."""
        is_small = sum(self._live.values()) <= _MOST_REPORTED
        blocks = [HeapBlock(address, size, True, None, self._filler) for address, size in self._quarantined.items()]
        for address, size in self._live.items():
            contents = ctypes.string_at(address, size) if is_small else None
            blocks.append(HeapBlock(address, size, False, contents, self._filler))
        return sorted(blocks, key=lambda block: block.address)
