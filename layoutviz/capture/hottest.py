"""Finds the functions in which a run spends its time.

Each of the user's functions that loops or calls itself notes its entry and its exit, before anything is inlined. The
stacks that this gives are sampled while the program runs.
"""

from __future__ import annotations

import mmap
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import Popen

import numpy as np

from layoutviz.capture.hooks import with_hooks, without_metadata
from layoutviz.capture.native import NativeBuilder, RepeatableInput, how_it_ended
from layoutviz.capture.program import ProgramCode
from layoutviz.engine.numpy_helpers import Array
from layoutviz.engine.progress import Checkpoint
from layoutviz.errors import InputError
from layoutviz.ir.names import quote
from layoutviz.ir.outline import Outline
from layoutviz.llvm.linking import link
from layoutviz.readers.project.front_end import FrontEnd
from layoutviz.readers.project.functions import DefinedFunction
from layoutviz.readers.project.optimising import optimised
from layoutviz.readers.project.parallel import Progress, in_parallel

_SECONDS_BETWEEN_SAMPLES = 0.0002
_SHORTEST_CALL_SECONDS = 2e-6  # one such call shows little, so its time counts for its caller
_MOST_THREADS, _DEEPEST = 256, 254  # as in profile.c
_STACK = np.dtype([("thread", "u4"), ("depth", "u4"), ("functions", "u4", _DEEPEST)])
_DECLARATIONS = "\ndeclare i32 @layoutviz_push(i32) nounwind\ndeclare void @layoutviz_pop(i32) nounwind\n"


@dataclass(frozen=True)
class HotFunction:
    """A function with its share of the running time. That includes the libraries and the small functions it calls."""

    function: DefinedFunction
    share: float
    calls: int


class Profiler:
    """Builds the program with its hooks, and runs it once."""

    def __init__(self, code: ProgramCode, builder: NativeBuilder) -> None:
        self._code, self._builder = code, builder
        self._functions: list[DefinedFunction] = []
        self._numbers: dict[tuple[str, str, int], int] = {}  # a header's function has the same one in every unit

    def build(self, progress: Progress) -> None:
        fronts = [self._with_hooks(front) for front in self._code.fronts]
        self._builder.build(without_metadata(link(in_parallel(optimised, fronts, progress))))

    def _with_hooks(self, front: FrontEnd) -> FrontEnd:
        symbols, text = Outline(front.text).symbols, front.text
        for function in self._code.functions:
            if function.unit != front.name or function.is_library:
                continue
            body = symbols[function.symbol].text
            is_recursive = body.count(f"@{quote(function.symbol)}(") > 1
            if (function.has_loops or is_recursive) and "musttail" not in body:
                number = self._numbers.setdefault((function.symbol, function.file, function.line), len(self._numbers))
                if number == len(self._functions):
                    self._functions.append(function)
                push = f"%layoutviz.depth = call i32 @layoutviz_push(i32 {number})"
                text = text.replace(body, with_hooks(body, [push], "call void @layoutviz_pop(i32 %layoutviz.depth)"))
        return replace(front, text=text + _DECLARATIONS)

    def run(self, standard_input: RepeatableInput, checkpoint: Checkpoint) -> list[HotFunction]:
        """Returns the functions that ran, the hottest first."""
        layout = np.dtype(
            [("threads", "u8"), ("stacks", _STACK, _MOST_THREADS), ("calls", "u8", (len(self._functions),))]
        )
        path = self._builder.folder / "profile"
        path.write_bytes(bytes(layout.itemsize))
        with path.open("rb") as file:
            board = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), layout)
        with self._builder.running({"LAYOUTVIZ_PROFILE": str(path)}, standard_input, is_quiet=True) as process:
            seconds = _sample(process, board, checkpoint)
        calls = board["calls"][0].tolist()
        if process.returncode < 0 or not any(calls):
            ending = how_it_ended(process.returncode) + ("" if any(calls) else " before any of its loops ran")
            raise InputError(f"the program {ending}; are its arguments right?", self._code.name)
        return self._ranked(seconds, calls)

    def _ranked(self, seconds: dict[tuple[int, ...], float], calls: list[int]) -> list[HotFunction]:
        with_callees: Counter[int] = Counter()
        for stack, spent in seconds.items():
            with_callees.update(dict.fromkeys(stack, spent))
        alone = {number: 0.0 for number, count in enumerate(calls) if count}
        for stack, spent in seconds.items():
            long_enough = [number for number in stack if with_callees[number] >= _SHORTEST_CALL_SECONDS * calls[number]]
            alone[long_enough[-1] if long_enough else stack[0]] += spent
        total = sum(alone.values()) or 1
        hot = [HotFunction(self._functions[number], spent / total, calls[number]) for number, spent in alone.items()]
        # In a run too short for a sample, any other function is a likelier kernel than `main`.
        return sorted(hot, key=lambda entry: (-entry.share, entry.function.symbol == "main", -entry.calls))


def _sample(process: Popen[bytes], board: Array, checkpoint: Checkpoint) -> dict[tuple[int, ...], float]:
    """Returns the seconds that running threads spent with each stack of function numbers, until the process ends."""
    seconds: dict[tuple[int, ...], float] = {}
    before = time.perf_counter()
    while process.poll() is None:
        checkpoint()
        time.sleep(_SECONDS_BETWEEN_SAMPLES)
        now = time.perf_counter()
        for thread, depth, functions in board["stacks"][0][: int(board["threads"][0])].tolist():
            if depth and _is_running(thread):
                stack = tuple(functions[:depth].tolist())
                seconds[stack] = seconds.get(stack, 0) + now - before
        before = now
    return seconds


def _is_running(thread: int) -> bool:
    """Tells whether a thread computes, as opposed to waiting or having ended."""
    with suppress(OSError):
        return Path(f"/proc/{thread}/stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
    return False
