"""Settings for the processes that are ours alone: the command line and the workers."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_state = {"may fork": False}


def may_fork() -> bool:
    return _state["may fork"]


def die_with_parent() -> None:
    """Where the system offers it."""
    if sys.platform == "linux":
        import ctypes

        parent, set_death_signal = os.getppid(), 1
        ctypes.CDLL(None).prctl(set_death_signal, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """For starting a child, which Ctrl-C would end with a traceback until it is ready to `release_interrupts`."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def release_interrupts() -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})


def become_helper() -> None:
    """For a forked child: it forks no further, and ends with its parent."""
    _state["may fork"] = False
    die_with_parent()


def tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses BLAS, and its threads slow the start
    # `multiprocessing` starts workers with `python -c`, which would import Python files that lie beside the input.
    os.environ["PYTHONSAFEPATH"] = "1"
    gc.set_threshold(100_000)  # IR is many small objects that all stay; looking for garbage among them is wasted
    atexit.register(gc.freeze)  # nor is it worth a last look
    if sys.platform == "linux":
        _keep_freed_memory()
        _state["may fork"] = len(os.sched_getaffinity(0)) > 1


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For imports, which make many objects and no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _keep_freed_memory() -> None:
    """By default glibc returns each chunk's arrays to the kernel, and faults them in again for the next."""
    import ctypes

    trim_threshold, mmap_threshold, arena_max = -1, -3, -8
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(trim_threshold, 128 << 20)
        mallopt(mmap_threshold, 32 << 20)
        mallopt(arena_max, 1)  # or each thread would keep its own, and the peak would be their sum


def end_with_parent() -> None:
    """For a pool's processes: Ctrl-C ends them at once and quietly, and so does the death of their parent."""
    import multiprocessing
    import threading

    def wait_then_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    release_interrupts()
    threading.Thread(target=wait_then_exit, daemon=True).start()
