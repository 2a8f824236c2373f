"""Runs one compiled program many times, with other arguments each time.

The dataclasses describe the trials for any process; all else runs only in the child of `isolated`. The trials follow
each other in one forked worker, because a fork costs more than most trials. A trial that ends its worker only costs a
new one. Each trial with threads has a worker to itself, and that keeps to one core, since the checks share their state.
"""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import os
import pickle
import re
import signal
import tempfile
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, Any, NoReturn

from layoutviz.llvm.builds import QUICK_BUILD, QUICK_OPTIMISED_BUILD
from layoutviz.llvm.execute import EXIT, USUAL_FILLER, LoadedProgram, MappedArena, NativeProgram, address_in_libraries
from layoutviz.llvm.isolated import Ending, Reporter, fate
from layoutviz.llvm.private_files import WrittenFile
from layoutviz.llvm.thread_runtime import keep_to_one_core, start_openmp, wait_for_stragglers
from layoutviz.llvm.watched_heap import HeapBlock, WatchedHeap

TRIAL_ENTRY = "lv.trial"
CONSTANT, VARIABLE, STACK_SLOT = range(3)  # what the code tells `lv.declare` about an object
TOO_LONG = "ran too long"
# A unit of fuel is one branch, and takes about 20 ns with the checks around it.
_FULL_FUEL = 20_000_000  # for a trial that must run
_LEAST_FUEL, _MOST_FUEL = 300_000, 2_000_000  # for a tentative one
_FUEL_FOR_ALL = 20_000_000  # for all tentative ones together
_FUEL_FOR_A_CALLBACK = 100
_SECONDS_FOR_ALL = 10  # fuel does not count the time that the library takes
_LARGEST_SLOT = 1 << 25
_KEPT_OUTPUT_BYTES = 1 << 20
_PIECE = 1 << 14
_CLOCK_STEP_NANOSECONDS = 10_000_000
_CLOCKS = re.compile(r"clock|time|clock_gettime|gettimeofday|omp_get_wtime|_ZNSt6chrono\w+clock3nowEv")
# What these do could not be kept from the user's files and processes.
_OUTSIDE = re.compile(
    r"system|popen|v?fork|exec[lv]p?e?|posix_spawnp?|kill|socket|syscall|shm_(open|unlink)|(open|unlink|rename)at(64)?"
    r"|_ZNSt10filesystem.*"
)


@dataclass(frozen=True)
class NativeTrial:
    """The arguments and conditions of one run."""

    arguments: list[tuple[int, bytes]]  # what to write where in the arena
    is_tentative: bool = False  # it gets little fuel and memory, and may be left out
    filler: int = USUAL_FILLER  # for new memory. Any other also moves the stack, the heap and the code
    order: int = 0  # as in `Threads`


@dataclass(frozen=True)
class Trials:
    """A program, the runs to make of it, and their limits."""

    program: NativeProgram
    trials: list[NativeTrial]
    seconds: float  # for each
    optimise: bool = False
    most_successes: int | None = None


@dataclass(frozen=True)
class TrialOutcome:
    """What one trial changed and printed, or why it failed."""

    failure: str = ""  # as the end of a sentence about the code; the other fields are then empty
    exit_status: int | None = None  # if it called `exit`
    changes: list[tuple[int, int, bytes]] = field(default_factory=list)  # a segment's number, an offset, new bytes
    base: int = 0
    landmarks: tuple[int, int] = (0, 0)
    heap: list[HeapBlock] = field(default_factory=list)
    output: bytes = b""
    files: list[WrittenFile] = field(default_factory=list)
    poisoned: frozenset[int] = frozenset()  # the operations whose checks failed


class _ValidRanges:
    """The disjoint ranges of addresses that the code may use."""

    def __init__(self, ranges: list[tuple[int, int]]) -> None:
        self._starts, self._ends = [start for start, _ in ranges], [end for _, end in ranges]

    def replace(self, start: int, size: int | None) -> bool:
        """Removes what overlaps, and adds the object unless `size` is None. Returns whether any was removed."""
        end = start + (size or 0)
        first = min(bisect_right(self._ends, start), bisect_left(self._starts, start))
        last = bisect_left(self._starts, max(end, start + 1))
        if size is not None and (self._starts[first:last], self._ends[first:last]) == ([start], [end]):
            return False
        self._starts[first:last] = [] if size is None else [start]
        self._ends[first:last] = [] if size is None else [end]
        return last > first

    def holding(self, base: int, address: int, size: int) -> tuple[int, int] | None:
        """Returns the range that holds an access derived from the pointer `base`, if one does.

        `base` may point to the end of its object, which may be the start of the next.
        """
        after = bisect_right(self._starts, base)
        for number in range(max(after - 2, 0), after):
            start, end = self._starts[number], self._ends[number]
            if base <= end and start <= address and address + size <= end:
                return start, end
        return None


class _Clock:
    """Advances by a fixed step at each reading, so that code which prints times prints the same on both sides."""

    nanoseconds = 0

    def stand_in(self, name: str) -> Any:
        result = ctypes.c_double if name == "omp_get_wtime" else ctypes.c_int64
        return ctypes.CFUNCTYPE(result, ctypes.c_size_t, ctypes.c_size_t)(partial(self._read, name))

    def _read(self, name: str, first: int, second: int) -> float:
        self.nanoseconds += _CLOCK_STEP_NANOSECONDS
        seconds, fraction = divmod(self.nanoseconds, 10**9)
        if name == "clock_gettime":
            (ctypes.c_long * 2).from_address(second)[:] = [seconds, fraction]
        elif name == "gettimeofday" and first:
            (ctypes.c_long * 2).from_address(first)[:] = [seconds, fraction // 1000]
        elif name == "time" and first:
            ctypes.c_long.from_address(first).value = seconds
        results = {"clock": self.nanoseconds // 1000, "time": seconds, "omp_get_wtime": self.nanoseconds / 1e9}
        return self.nanoseconds if "chrono" in name else results.get(name, 0)


class _Runner(LoadedProgram):
    """A compiled program with checked memory, a watched heap and a steady clock, which runs trials."""

    def __init__(self, job: Trials, base: int, reporter: Reporter) -> None:
        self._job = job
        self._watched_heap, self._clock = WatchedHeap(self._heap_changed), _Clock()
        self._initial_values: dict[int, bytes] = {}  # of the variables outside the arena
        build = QUICK_OPTIMISED_BUILD if job.optimise else QUICK_BUILD
        super().__init__(job.program, base, reporter, build, self._watched_heap)
        self._library = ctypes.CDLL(None)
        self._enter = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64)(self.engine.get_function_address(TRIAL_ENTRY))
        self._checks = job.program.code.checks
        self._fuel = ctypes.c_int64.from_address(self.address("lv.fuel")) if self._checks else ctypes.c_int64()
        self._bounds = self.address("lv.bounds") if self._checks else 0
        self._arena_objects = _merged([(base + start, base + start + size) for start, size in job.program.objects])
        self._tentative_fuel = _LEAST_FUEL if job.program.threads else _MOST_FUEL

    def resolve(self, name: str) -> int | None:
        word = ctypes.c_size_t
        if name == "lv.longjmp" and self.program.threads:  # no thread can jump to another's stack
            return self.keep(ctypes.CFUNCTYPE(None)(lambda: self._end(self._why_stopped())))
        if name in ("lv.setjmp", "lv.longjmp"):
            return address_in_libraries(name.replace("lv.", "_"))
        if name == "lv.locate":
            return self.keep(ctypes.CFUNCTYPE(ctypes.c_int32, word, word, word, word)(self._in_turn(self._locate)))
        if name == "lv.declare":
            return self.keep(ctypes.CFUNCTYPE(None, word, word, ctypes.c_int32)(self._in_turn(self._declare)))
        if _CLOCKS.fullmatch(name):
            return self.keep(self._clock.stand_in(name))
        if EXIT.fullmatch(name):
            return self.keep(ctypes.CFUNCTYPE(None, ctypes.c_int32)(lambda status: self._end(self._outcome(status))))
        if _OUTSIDE.fullmatch(name):
            return self.trap(f"called {name}, whose effects cannot be kept from your files")
        return super().resolve(name)

    def fail(self, complaint: str) -> NoReturn:
        self._end(TrialOutcome(complaint))

    # What the running code calls

    def _in_turn(self, callback: Callable[..., Any]) -> Callable[..., Any]:
        """Returns the callback for one thread at a time."""

        def call(*words: int) -> Any:
            with self._watched_heap.lock:
                return callback(*words)

        return call if self.program.threads else callback

    def _forget_bounds(self) -> None:
        """Clears the bounds that each access remembers of its last object, so that it asks `_locate` again."""
        if self._checks:
            ctypes.memset(self._bounds, 0, 16 * self._checks.accesses)

    def _heap_changed(self, address: int, size: int | None) -> None:
        self._fuel.value -= _FUEL_FOR_A_CALLBACK + (size or 0) // 256
        if self._checks and self._objects.replace(address, size):
            self._forget_bounds()

    def _declare(self, address: int, size: int, kind: int) -> None:
        """Registers a variable or a stack slot, and gives it its initial contents."""
        self._fuel.value -= _FUEL_FOR_A_CALLBACK
        if kind == VARIABLE:
            ctypes.memmove(address, self._initial_values.setdefault(address, ctypes.string_at(address, size)), size)
        elif kind == STACK_SLOT:
            if size > _LARGEST_SLOT:
                self.fail("put too large an array on the stack")
            ctypes.memset(address, self._filler, size)
        if self._objects.replace(address, size):
            self._forget_bounds()

    def _locate(self, base: int, address: int, size: int, bounds: int) -> int:
        """Returns 1 if an access is valid, and then writes its object's start and size to the address `bounds`."""
        self._fuel.value -= _FUEL_FOR_A_CALLBACK
        if span := self._objects.holding(base, address, size):
            (ctypes.c_uint64 * 2).from_address(bounds)[:] = [span[0], span[1] - span[0]]
        elif size or address != base:
            self._left_its_objects = True
            return 0
        return 1

    # The worker

    def work(self, first: int, successes: int, results: IO[bytes], deadline: float) -> NoReturn:
        """Runs the trials from number `first` on. It writes an outcome for each, and then None."""
        self._results = results
        with tempfile.TemporaryFile(dir=self.reporter.scratch) as output:
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
        fuel_left = _FUEL_FOR_ALL
        for trial in self._job.trials[first:]:
            if trial.is_tentative and (
                fuel_left <= 0 or successes == self._job.most_successes or time.monotonic() > deadline
            ):
                break
            fuel = self._tentative_fuel if trial.is_tentative else _FULL_FUEL
            seconds = min(self._job.seconds, _SECONDS_FOR_ALL) if trial.is_tentative else self._job.seconds
            signal.setitimer(signal.ITIMER_REAL, seconds)
            outcome = self._run(trial, fuel)
            signal.setitimer(signal.ITIMER_REAL, 0)
            if self.program.threads:
                self._end(outcome)
            self._send(outcome)
            used = fuel - self._fuel.value
            if trial.is_tentative:
                fuel_left -= used
            elif not outcome.failure:
                self._tentative_fuel = min(max(4 * used, _LEAST_FUEL), _MOST_FUEL)
            if not outcome.failure:
                successes += 1
        self._end(None)

    def _send(self, outcome: TrialOutcome | None) -> None:
        pickle.dump(outcome, self._results)
        self._results.flush()

    def _end(self, outcome: TrialOutcome | None) -> NoReturn:
        with self._watched_heap.lock:
            self._send(outcome)
            os._exit(0)

    def _run(self, trial: NativeTrial, fuel: int) -> TrialOutcome:
        self._library.fflush(None)
        os.ftruncate(1, 0)
        os.lseek(1, 0, os.SEEK_SET)
        self.reset()
        for offset, data in trial.arguments:
            ctypes.memmove(self.base + offset, data, len(data))
        self._library.srand(1)
        self._library.srand48(0)
        self._watched_heap.reset(filler=trial.filler, most_bytes=1 << (26 if trial.is_tentative else 31))
        self._objects, self._left_its_objects = _ValidRanges(self._arena_objects), False
        self._filler = trial.filler
        self._clock.nanoseconds, self._fuel.value = 0, fuel
        self._forget_bounds()
        if self._checks:
            ctypes.memset(self.address("lv.poisoned"), 0, self._checks.operations)
        if threads := self.program.threads:
            keep_to_one_core()
            start_openmp(threads, is_timed=False)
            self.expect_threads(replace(threads, order=trial.order))
        if self._enter(16 * trial.filler):
            return self._why_stopped()
        if threads:
            wait_for_stragglers(threads)
        return self._outcome(None)

    def _why_stopped(self) -> TrialOutcome:
        if self._watched_heap.fault:
            return TrialOutcome(self._watched_heap.fault)
        if self._left_its_objects:
            return TrialOutcome("used memory outside the objects that are known")
        return TrialOutcome(TOO_LONG if self._fuel.value <= 0 else "broke an assumption that it states")

    def _outcome(self, exit_status: int | None) -> TrialOutcome:
        self._watched_heap.check_live_blocks()
        if self._watched_heap.fault:
            return TrialOutcome(self._watched_heap.fault)
        self._library.fflush(None)
        output = os.pread(1, _KEPT_OUTPUT_BYTES, max(os.fstat(1).st_size - _KEPT_OUTPUT_BYTES, 0))
        flags = ctypes.string_at(self.address("lv.poisoned"), self._checks.operations) if self._checks else b""
        poisoned = frozenset(number for number, flag in enumerate(flags) if flag)
        heap, files = self._watched_heap.blocks(), self.files.written()
        return TrialOutcome("", exit_status, self._changes(), self.base, self.landmarks, heap, output, files, poisoned)

    def _changes(self) -> list[tuple[int, int, bytes]]:
        """Returns the pieces of the arena that differ from their initial contents."""
        changes = []
        for number, (offset, initial) in enumerate(self.program.segments):
            for start in range(0, len(initial), _PIECE):
                piece = ctypes.string_at(self.base + offset + start, min(_PIECE, len(initial) - start))
                if not initial.startswith(piece, start):
                    changes.append((number, start, piece))
        return changes


def _merged(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns `ranges` in order, with those that overlap joined."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def run_trials(job: Trials, reporter: Reporter) -> list[TrialOutcome]:
    """Returns an outcome for each trial in turn, but none for the tentative ones at the end that were left out."""
    with contextlib.ExitStack() as obstacles:  # memory that is taken first, so that all that follows lies elsewhere
        if any(trial.filler != USUAL_FILLER for trial in job.trials):
            obstacles.enter_context(mmap.mmap(-1, 3 << 24))
            for size in range(4, 20):
                ctypes.CDLL(None).malloc(1 << size)
        arena = MappedArena([job.program])
        runner = _Runner(job, arena.base, reporter)
    outcomes: list[TrialOutcome] = []
    deadline = time.monotonic() + _SECONDS_FOR_ALL
    while len(outcomes) < len(job.trials) and not _run_worker(runner, job, outcomes, deadline):
        pass
    return outcomes


def _run_worker(runner: _Runner, job: Trials, outcomes: list[TrialOutcome], deadline: float) -> bool:
    """Forks a worker for the remaining trials, and appends to `outcomes`. Tells whether it came to the end."""
    reading, writing = os.pipe()
    if not (worker := os.fork()):
        successes = sum(not outcome.failure for outcome in outcomes)
        runner.work(len(outcomes), successes, os.fdopen(writing, "wb"), deadline)
    os.close(writing)
    is_finished = False
    with os.fdopen(reading, "rb") as results, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while outcome := pickle.load(results):
            outcomes.append(outcome)
            runner.reporter.step(job.program.subject)
        is_finished = True
    if status := os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]):
        outcomes.append(TrialOutcome(fate(Ending(b"", b"", b"", status, status == -signal.SIGALRM), job.seconds)))
    return is_finished
