"""Runs the loops of `probes.c`, and gives their times in cycles."""

from __future__ import annotations

import mmap
import time
from contextlib import suppress
from ctypes import CFUNCTYPE, c_int64, c_void_p
from importlib.resources import files

import numpy as np

from layoutviz.engine.kernel.kernel import HUGE_PAGE
from layoutviz.engine.numpy_helpers import Array
from layoutviz.llvm.jit import MachineCode

_NAMES = (
    *("integer_chain", "float_chain", "divisions", "loads", "stores", "branches"),
    *("load_columns", "store_columns", "scattered_loads", "chase", "copy_words"),
)
_PROBE = CFUNCTYPE(None, c_int64, c_void_p, c_int64, c_int64, c_int64)
_TRIES = 7  # the quickest counts, since other work can only slow a probe
_STEPS = 1 << 19  # in one try
_CHAIN_STEPS = 16


def new_memory(size: int, *, has_huge_pages: bool) -> Array:
    """Returns written bytes that start on a huge page's boundary. Where the system refuses, its pages are as usual."""
    block = mmap.mmap(-1, size + HUGE_PAGE, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):
        block.madvise(mmap.MADV_HUGEPAGE if has_huge_pages else mmap.MADV_NOHUGEPAGE)
    whole = np.frombuffer(block, np.uint8)
    memory = whole[-whole.ctypes.data % HUGE_PAGE :][:size]
    memory[:] = 1
    return memory


class Probes:
    """Times probes against a chain of one-cycle steps, which is timed beside each since the clock may drift."""

    def __init__(self) -> None:
        self._code = MachineCode((files("layoutviz_data") / "speed_probes" / "probes.ll").read_text("utf-8"), _NAMES)
        self._scratch = np.zeros(mmap.PAGESIZE, np.uint8)

    def _seconds(self, name: str, rounds: int, memory: Array, a: int = 0, b: int = 0, c: int = 0) -> float:
        probe, times = _PROBE(self._code.addresses[name]), []
        for _ in range(_TRIES):
            start = time.thread_time()
            probe(rounds, memory.ctypes.data, a, b, c)
            times.append(time.thread_time() - start)
        return min(times) / rounds

    def _cycles(self, name: str, rounds: int, memory: Array, *numbers: int) -> float:
        """Returns the cycles of one round."""
        cycle = self._seconds("integer_chain", _STEPS // _CHAIN_STEPS, self._scratch, 1, 2, 3) / _CHAIN_STEPS
        return self._seconds(name, rounds, memory, *numbers) / cycle

    def in_core(self, name: str, *numbers: int) -> float:
        """Returns the cycles for a round of a probe that needs no memory to speak of."""
        return self._cycles(name, _STEPS // 8, self._scratch, *numbers)

    def down_columns(self, memory: Array, rows: int, pitch: int, *, columns: int = 1, stores: bool = False) -> float:
        """Returns the cycles for each access of a walk down so many rows."""
        assert (rows - 1) * pitch + 8 * columns <= len(memory)
        name = "store_columns" if stores else "load_columns"
        return self._cycles(name, max(_STEPS // rows, 1), memory, rows, pitch, columns) / rows

    def copied(self, memory: Array, words: int, distance: int) -> float:
        """Returns the cycles for each word of a copy whose target lies so many bytes after its source."""
        assert distance + 8 * words <= len(memory)
        return self._cycles("copy_words", _STEPS // words, memory, words, distance) / words

    def scattered(self, memory: Array, size: int, line: int) -> float:
        """Returns the cycles for each of many independent loads from anywhere in so many bytes."""
        assert size <= len(memory)
        return self._cycles("scattered_loads", _STEPS, memory, size // line, line)

    def chased(self, memory: Array, places: int, pitch: int) -> float:
        """Returns the cycles for each load of a list that goes through so many places in random order."""
        offsets = np.random.default_rng(0).permutation(places) * pitch
        words = memory.view(np.int64)
        words[offsets // 8], words[1] = np.roll(offsets, -1), offsets[0]
        return self._cycles("chase", _STEPS // 4, memory)
