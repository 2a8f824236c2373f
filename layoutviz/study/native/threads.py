"""Tells a native run what it must do otherwise for code that starts threads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from layoutviz.analysis.threads import (
    SETTINGS_FOR_CORES,
    symbols_reached,
    thread_call,
    thread_call_of,
    thread_functions,
)
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import symbols_in
from layoutviz.llvm.thread_runtime import Threads, openmp_library
from layoutviz.llvm.threaded_code import ThreadWiring

_LOCK_BYTES = 128  # enough for a mutex and a condition variable
_IN_OPENMPS_RUNTIME = re.compile(r"(__kmpc|omp)_.*")


def threads_for(module: Module, roots: Sequence[Function], cores: int) -> Threads:
    """Returns how to run code that starts threads. Raises `InputError` if OpenMP's runtime is missing."""
    declared = [name for name in symbols_reached(module, *roots) if not module.definition(name)]
    are_joined = any(call and call.action.startswith(("fork", "join")) for call in map(thread_call, declared))
    are_abandoned = not (are_joined or any("detach" in name for name in declared))
    openmp = openmp_library() if any(map(_IN_OPENMPS_RUNTIME.fullmatch, declared)) else ""
    return Threads(cores, openmp, are_joined, are_abandoned)


def thread_wiring(module: Module, roots: Sequence[Function], cores: int) -> ThreadWiring:
    calls = {name: thread_call(name) for name in module.functions}
    queries = [name for name, call in calls.items() if call and call.action == "cores"]
    starts = [start.name for start in thread_functions(module, *roots)]
    return ThreadWiring(cores, queries, SETTINGS_FOR_CORES, starts)


def calls_in_threads(kernel: Kernel) -> set[Instruction]:
    """Returns the calls that other threads than the first may make. They come in no fixed order."""
    module = kernel.module
    symbols = symbols_reached(module, *thread_functions(module, *kernel.roots)) if kernel.uses_threads else ()
    functions = filter(None, map(module.definition, symbols))
    return {call for reached in functions for call in reached.instructions() if call.callee}


def room_for_locks(kernel: Kernel, name: str) -> int:
    """Returns the bytes to add to an object whose size is known only from its accesses, which show little of a lock."""
    return max(_LOCK_BYTES, DebugInfo(kernel.module).bytes_of(kernel.debug_types.get(name, "")))


def objects_with_locks(trace: Trace) -> set[str]:
    """Returns the objects that hold a mutex or the like. They must start as zeros, or threads would wait for ever."""
    kernel = trace.kernel

    def names() -> Iterator[str]:
        for site, objects in trace.site_objects.items():
            if thread_call_of(kernel.module, trace.sites[site].instruction):
                yield from objects
        for function in kernel.module.functions.values():
            for instruction in function.instructions():
                call = thread_call_of(kernel.module, instruction)
                if call and instruction.operands[1:] and not call.action.startswith(("fork", "create")):
                    symbols = symbols_in(instruction.operands[1])
                    yield from (kernel.global_names.get(symbol.name, symbol.name) for symbol in symbols)

    return set(names()) if kernel.uses_threads else set()
