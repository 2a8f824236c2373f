"""Compiles harnessed code and runs it. All but the descriptions is for the child process alone."""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NoReturn

from layoutviz.llvm.binding import llvm, parse_and_verify
from layoutviz.llvm.child import Reporter
from layoutviz.llvm.private_files import PrivateFiles, WrittenFile, takes_a_path
from layoutviz.llvm.work_groups import WorkGroups, run_work_groups

ENTRY = "lv.entry"
ARENA_ALIGNMENT = 1 << 24
_LIBRARIES = ("libm.so.6", "libgcc_s.so.1", "libstdc++.so.6", "libc++.1.dylib", "ucrtbase")
EXIT = re.compile(r"_?exit|_Exit|quick_exit|_FortranA(StopStatement|Exit).*")
_FEWEST_ROUNDS, _MOST_ROUNDS, _ENOUGH_SECONDS = 7, 1001, 2.0
_NOWHERE = 64  # the address of a variable that nothing defines
_Void = ctypes.CFUNCTYPE(None)


@dataclass(frozen=True)
class AddedChecks:
    """What a module with checks for undefined behaviour needs."""

    text: str  # definitions to append to it
    accesses: int  # the pairs of words in `lv.bounds`
    operations: int  # the flags in `lv.poisoned`


@dataclass(frozen=True)
class Code:
    text: str
    places: dict[str, int]  # symbol: its offset in the arena
    copies: list[tuple[str, int, int]]  # an initialiser's symbol, where it goes, and its bytes
    has_barrier: bool
    checks: AddedChecks | None = None


@dataclass(frozen=True)
class Program:
    subject: str  # for messages
    code: Code
    segments: list[tuple[int, bytes]]  # each at its offset in the arena; the pages that hold none are guards
    pointers: list[int]  # the words that hold offsets in the arena, and must hold addresses
    objects: list[tuple[int, int]]  # the offset and size of each that callers can see
    work_groups: WorkGroups | None = None


@dataclass(frozen=True)
class Outcome:
    segments: Sequence[bytes | bytearray]
    wrote: bool  # something visible changed
    base: int  # of the arena
    landmarks: tuple[int, int]  # an address in the code, and one on the stack
    files: list[WrittenFile]


class Arena:
    def __init__(self, programs: list[Program]) -> None:
        spans = [(offset, offset + len(data)) for program in programs for offset, data in program.segments]
        size, page = max(end for _, end in spans) + 2 * ARENA_ALIGNMENT, mmap.PAGESIZE
        self._map = mmap.mmap(-1, size, mmap.MAP_PRIVATE) if os.name == "posix" else mmap.mmap(-1, size)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        self.base = -(-start // ARENA_ALIGNMENT) * ARENA_ALIGNMENT
        if os.name == "posix":
            protect = ctypes.CDLL(None).mprotect
            protect.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
            protect(start, size, 0)
            for low, high in spans:
                if protect(self.base + low - low % page, high - low + low % page, mmap.PROT_READ | mmap.PROT_WRITE):
                    raise MemoryError


@cache
def _libraries() -> list[ctypes.CDLL]:
    found = [ctypes.CDLL(None)] if os.name == "posix" else []
    for name in _LIBRARIES:
        with contextlib.suppress(OSError):
            found.append(ctypes.CDLL(name, ctypes.RTLD_GLOBAL))
    return found


def address_in_libraries(name: str) -> int | None:
    for library in _libraries():
        with contextlib.suppress(AttributeError):
            return ctypes.cast(library[name], ctypes.c_void_p).value
    return None


def _optimise(module: Any, machine: Any) -> None:
    options = llvm().create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False  # they only cost time
    builder = llvm().create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


class Loaded:
    """A compiled program. `level` is the back end's, and `optimise` runs LLVM's -O2 on the IR before that."""

    def __init__(self, program: Program, base: int, reporter: Reporter, level: int, optimise: bool = False) -> None:
        self.program, self.base, self.reporter = program, base, reporter
        self.files = PrivateFiles(reporter.scratch, reporter.working_folder)
        self._callbacks: list[Any] = []
        reporter.step(f"LLVM, compiling {program.subject},")
        _libraries()
        module, cpu = parse_and_verify(program.code.text.encode()), llvm().get_host_cpu_name()
        features = llvm().get_host_cpu_features().flatten()
        machine = llvm().Target.from_triple(module.triple).create_target_machine(cpu, features, opt=level, jit=True)
        if optimise:
            _optimise(module, machine)
        self.engine = llvm().create_mcjit_compiler(module, machine)
        for symbol in (*module.functions, *module.global_variables):
            if symbol.name in program.code.places:
                self.engine.add_global_mapping(symbol, base + program.code.places[symbol.name])
            elif symbol.is_declaration and not symbol.is_function:
                self.engine.add_global_mapping(symbol, address_in_libraries(symbol.name) or _NOWHERE)
            elif symbol.is_declaration and not symbol.name.startswith("llvm."):
                self.engine.add_global_mapping(symbol, self.resolve(symbol.name))
        self.engine.finalize_object()
        self.entry = self.engine.get_function_address(ENTRY)
        self.call = _Void(self.entry)
        self._copies = [(base + offset, self.address(name), size) for name, offset, size in program.code.copies]

    def address(self, variable: str) -> int:
        return int(self.engine.get_global_value_address(variable))

    @property
    def landmarks(self) -> tuple[int, int]:
        return self.entry, ctypes.c_uint64.from_address(self.address("lv.stack")).value

    def resolve(self, name: str) -> int | None:
        """A function that is missing matters only if it is called; most are for errors that never happen."""
        if EXIT.fullmatch(name):
            return self.trap(f"called {name}, so it did not return")
        if not (address := address_in_libraries(name)):
            return self.trap(f"called {name}, which neither the module nor the C and C++ libraries define")
        return self.keep(self.files.wrapped(name, address)) if takes_a_path(name) else address

    def keep(self, callback: Any) -> int | None:
        """The address of a ctypes callback, which stays valid."""
        self._callbacks.append(callback)
        return ctypes.cast(callback, ctypes.c_void_p).value

    def trap(self, complaint: str) -> int | None:
        return self.keep(_Void(partial(self.fail, complaint)))

    def fail(self, complaint: str) -> NoReturn:
        self.reporter.fail(complaint)

    def reset(self) -> None:
        self.files.reset()
        for offset, data in self.program.segments:
            ctypes.memmove(self.base + offset, data, len(data))
        for copy in self._copies:
            ctypes.memmove(*copy)
        for offset in self.program.pointers:
            ctypes.c_uint64.from_address(self.base + offset).value += self.base

    def read(self, spans: list[tuple[int, int]]) -> list[bytes]:
        return [ctypes.string_at(self.base + offset, size) for offset, size in spans]


def run_once(program: Program, reporter: Reporter) -> Outcome:
    arena = Arena([program])
    loaded = Loaded(program, arena.base, reporter, level=0)
    reporter.step(program.subject)
    loaded.reset()
    initial = loaded.read(program.objects)
    if program.work_groups:
        waiting = loaded.address("lv.waiting") if program.code.has_barrier else None
        run_work_groups(
            program.work_groups, loaded.entry, arena.base, loaded.address("lv.work_item"), waiting, reporter
        )
    else:
        loaded.call()
    _libraries()[0].fflush(None)
    segments = loaded.read([(offset, len(data)) for offset, data in program.segments])
    wrote = loaded.read(program.objects) != initial
    return Outcome(segments, wrote, arena.base, loaded.landmarks, loaded.files.written())


def time_both(programs: list[Program], reporter: Reporter) -> list[list[float]]:
    """Seconds for each program and round. Both use one arena, so neither is luckier in its physical pages."""
    arena = Arena(programs)
    sides = [(Loaded(program, arena.base, reporter, level=2), list[float]()) for program in programs]
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    started = time.monotonic()
    for number in range(_MOST_ROUNDS + 1):
        if number > _FEWEST_ROUNDS and time.monotonic() - started > _ENOUGH_SECONDS:
            break
        for loaded, times in sides[:: 1 if number % 2 else -1] if number else sides:
            reporter.step(loaded.program.subject)
            loaded.reset()
            start = time.perf_counter_ns()
            loaded.call()
            times.append((time.perf_counter_ns() - start) / 1e9)
    return [times[1:] for _, times in sides]  # the first round faults the pages in
