"""The process that runs LLVM's back ends and users' code. `isolated` is its other half.

It loads LLVM once and forks for each job, so a job costs milliseconds and cannot harm the next. Without `fork` it runs
one job itself. It ends, with its job, as soon as its standard input closes: that is, when its parent is gone.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import select
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any, NoReturn

from layoutviz.llvm.binding import llvm

# These IR passes of the back ends would redo or undo ours.
_SWITCHED_OFF = (
    "--disable-lsr",
    "--combiner-store-merging=false",
    "--disable-nvptx-load-store-vectorizer",
    "--amdgpu-load-store-vectorizer=false",
    "--amdgpu-scalar-ir-passes=false",
)
_KEPT_OUTPUT_BYTES = 1 << 20
_STACK_BYTES = 120 << 20


@dataclass(frozen=True)
class Request:
    work: Callable[[Any, Reporter], Any]
    payload: Any
    seconds: float  # for each step
    memory: int
    scratch: str  # an empty folder, which the parent removes
    working_folder: str  # the parent's


@dataclass(frozen=True)
class Ending:
    messages: bytes
    output: bytes
    errors: bytes
    status: int  # below 0: the signal that ended it
    timed_out: bool


class Reporter:
    """How a job speaks, on a channel that the code which it runs does not know."""

    def __init__(self, stream: IO[bytes], request: Request) -> None:
        self._stream = stream
        self.scratch, self.working_folder = request.scratch, request.working_folder

    def _send(self, kind: str, value: Any) -> None:
        self._stream.write(pickle.dumps((kind, value)))
        self._stream.flush()

    def step(self, subject: str) -> None:
        """Names what is at work from now on, and starts the time limit anew."""
        self._send("step", subject)

    def end(self, kind: str, value: Any) -> NoReturn:
        self._send(kind, value)
        os._exit(0)

    def fail(self, predicate: str) -> NoReturn:
        self.end("failed", predicate)


def _limit(request: Request) -> None:
    try:
        import resource
    except ImportError:  # Windows: only the time is limited
        return
    limits = {resource.RLIMIT_DATA: request.memory, resource.RLIMIT_CORE: 0, resource.RLIMIT_STACK: _STACK_BYTES}
    limits[resource.RLIMIT_FSIZE] = request.memory
    for kind, wanted in limits.items():
        with contextlib.suppress(ValueError, OSError):  # the hard limit is lower still
            resource.setrlimit(kind, (wanted, resource.getrlimit(kind)[1]))


def _work(request: Request, reporter: Reporter) -> NoReturn:
    try:
        _limit(request)
        reporter.end("result", request.work(request.payload, reporter))
    except MemoryError:
        reporter.fail("ran out of memory")
    except BaseException as error:
        reporter.fail("failed: " + " ".join(str(error).split())[:300])


def _supervise(request: Request, requests: IO[bytes], answers: IO[bytes]) -> Ending:
    messages, output, errors = pipes = [os.pipe() for _ in range(3)]
    if not (job := os.fork()):
        os.close(requests.fileno())
        os.close(answers.fileno())
        os.dup2(output[1], 1)
        os.dup2(errors[1], 2)
        _work(request, Reporter(os.fdopen(messages[1], "wb"), request))
    for _, writing in pipes:
        os.close(writing)
    received = {reading: bytearray() for reading, _ in pipes}
    still_open, deadline = set(received), time.monotonic() + request.seconds
    while still_open and (left := deadline - time.monotonic()) > 0:
        for ready in select.select([requests.fileno(), *still_open], [], [], min(left, 3600))[0]:
            if ready == requests.fileno():
                shutil.rmtree(request.scratch, ignore_errors=True)  # the parent is gone, and cannot do it
                os.killpg(0, signal.SIGKILL)
            received[ready] += (data := os.read(ready, 1 << 20))
            if not data:
                still_open.remove(ready)
            elif ready == messages[0]:
                deadline = time.monotonic() + request.seconds
            else:
                del received[ready][:-_KEPT_OUTPUT_BYTES]
    os.kill(job, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
    for reading in received:
        os.close(reading)
    return Ending(*(bytes(received[pipe[0]]) for pipe in pipes), status, bool(still_open))  # type: ignore[call-arg, arg-type]


def serve(*, forking: bool) -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    for option in _SWITCHED_OFF:
        llvm().set_option("layoutviz", option)
    llvm().initialize_all_targets()
    llvm().initialize_all_asmprinters()
    llvm().initialize_native_asmparser()

    def end_with_parent() -> None:
        os.read(requests.fileno(), 1)
        os._exit(1)

    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            request = pickle.load(requests)
            if not forking:
                threading.Thread(target=end_with_parent, daemon=True).start()
                _work(request, Reporter(answers, request))
            pickle.dump(_supervise(request, requests, answers), answers)
            answers.flush()
    os._exit(0)


def main() -> None:
    serve(forking=sys.argv[1] == "fork")
