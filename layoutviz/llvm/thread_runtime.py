"""Sets up the system's threads and its OpenMP runtime for code that runs in the child of `isolated`."""

from __future__ import annotations

import contextlib
import ctypes
import os
import random
import time
from dataclasses import dataclass

from layoutviz.errors import InputError

OPENMP_LIBRARIES = (
    "libomp.so.5", "libomp.so", "libiomp5.so", "libomp.dylib", "/opt/homebrew/opt/libomp/lib/libomp.dylib",
    "/usr/local/opt/libomp/lib/libomp.dylib", "libomp.dll", "libiomp5md.dll",
)  # fmt: skip
NO_OPENMP_RUNTIME = (
    "running OpenMP code needs LLVM's OpenMP runtime (Debian and Ubuntu: apt install libomp-dev); "
    "with -fno-openmp, source code runs without its pragmas"
)
_MOST_PAUSES, _LONGEST_PAUSE_SECONDS = 100, 0.002
_SECONDS_FOR_STRAGGLERS = 2
_WORDS_OF_ATTRIBUTES, _DETACHED = 16, 1  # as in glibc, with room to spare


@dataclass(frozen=True)
class Threads:
    """How to run code that starts threads."""

    cores: int  # the threads of a parallel region that does not fix their number
    openmp: str = ""  # the runtime's library, if the code needs it
    are_joined: bool = True  # or else they run on after the call has returned
    are_abandoned: bool = False  # nothing joins or detaches them, so their stacks would never be freed
    order: int = 0  # any other number than 0 seeds pauses, which let the threads start in another order
    is_limited: bool = False  # every parallel region gets one thread


def openmp_library() -> str:
    """Returns the name of the system's OpenMP runtime, or raises `InputError` to say how to get one."""
    for name in OPENMP_LIBRARIES:
        with contextlib.suppress(OSError):
            ctypes.CDLL(name)
            return name
    raise InputError(NO_OPENMP_RUNTIME)


def usable_cores() -> int:
    """Returns the number of this machine's cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_to_one_core() -> None:
    """Lets this process's threads take turns in long stretches, where the system allows that."""
    with contextlib.suppress(AttributeError, OSError):
        os.sched_setaffinity(0, {random.SystemRandom().choice(sorted(os.sched_getaffinity(0)))})


def start_openmp(threads: Threads, *, is_timed: bool) -> None:
    """Starts the runtime, with the settings that the tracer assumes. The process must not fork afterwards."""
    if not threads.openmp:
        return
    os.environ.pop("OMP_THREAD_LIMIT", None)
    os.environ.update(
        OMP_NUM_THREADS=str(threads.cores),
        OMP_DYNAMIC="false",
        OMP_SCHEDULE="static",
        OMP_MAX_ACTIVE_LEVELS="1",
        OMP_STACKSIZE="8M",  # or each thread would get as much as this process's first one
        KMP_WARNINGS="false",
    )
    if not is_timed:  # reductions then add up in the same order on every run
        os.environ.update(KMP_DETERMINISTIC_REDUCTION="true", OMP_WAIT_POLICY="passive", KMP_AFFINITY="disabled")
    if threads.is_limited:
        os.environ["OMP_THREAD_LIMIT"] = "1"
    ctypes.CDLL(threads.openmp).omp_get_max_threads()
    # The runtime has made this file, and would remove it only at an ordinary exit.
    with contextlib.suppress(AttributeError, OSError):
        os.unlink(f"/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}")


def detach_new_threads() -> None:
    """Lets the C library free each thread's stack as it ends, where it can be told to."""
    with contextlib.suppress(AttributeError):
        library, attributes = ctypes.CDLL(None), (ctypes.c_uint64 * _WORDS_OF_ATTRIBUTES)()
        library.pthread_getattr_default_np(attributes)
        library.pthread_attr_setdetachstate(attributes, _DETACHED)
        library.pthread_setattr_default_np(attributes)


def wait_for_stragglers(threads: Threads) -> None:
    """Gives threads that nothing has joined some time to end. OpenMP's never do, so with those it does not wait."""
    deadline = time.monotonic() + _SECONDS_FOR_STRAGGLERS
    with contextlib.suppress(OSError):
        while not threads.openmp and len(os.listdir("/proc/self/task")) > 1 and time.monotonic() < deadline:
            time.sleep(0.0002)


class Pauses:
    """Holds each of the first threads up for a moment as it starts. `switch` is the code's flag for asking that."""

    def __init__(self, order: int, switch: int) -> None:
        self._random, self._left = random.Random(order), _MOST_PAUSES
        self._is_on = ctypes.c_bool.from_address(switch)
        self._is_on.value = bool(order)

    def pause(self) -> None:
        self._left -= 1
        self._is_on.value = self._left > 0
        time.sleep(self._random.random() * _LONGEST_PAUSE_SECONDS)
