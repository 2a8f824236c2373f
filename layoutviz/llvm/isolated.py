"""Runs LLVM's back ends and users' code in a child process, and turns each way of ending into a result or a message.

The child loads LLVM once and forks for each job, so a job costs milliseconds and cannot harm the next. Without `fork`,
a child runs one job itself. It ends, with its job, as soon as its standard input closes: that is, when its parent is
gone.
"""

from __future__ import annotations

import atexit
import contextlib
import io
import os
import pickle
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any, NoReturn, TypeVar

from layoutviz.errors import InputError, UsageError
from layoutviz.llvm.binding import llvm

_KEPT_OUTPUT_BYTES = 1 << 20
_STACK_BYTES = 120 << 20

Payload = TypeVar("Payload")
Result = TypeVar("Result")
DEFAULT_TIME_LIMIT = 60.0
MEMORY_LIMIT = 4 << 30
CAN_FORK = hasattr(os, "fork")
_SIGNALS = {
    "SIGSEGV": "it reached outside its objects, or overflowed its stack",
    "SIGBUS": "it reached outside its objects",
    "SIGFPE": "an integer division by zero, or one that overflows",
    "SIGILL": "a trap, or an instruction that this machine lacks",
}
_lock = threading.Lock()
_servers: dict[int, subprocess.Popen[bytes]] = {}  # by our process ID: a fork of ours must not share one


@dataclass(frozen=True)
class _JobRequest:
    """What the parent sends to the child: a function, its argument, and its limits."""

    work: Callable[[Any, Reporter], Any]
    payload: Any
    seconds: float  # for each step
    memory: int
    scratch: str  # an empty folder, which the parent removes
    working_folder: str  # the parent's


@dataclass(frozen=True)
class Ending:
    """What a job sent through its `Reporter` and printed, and how its process ended."""

    messages: bytes
    output: bytes
    errors: bytes
    status: int  # below 0: the signal that ended it
    timed_out: bool


class Reporter:
    """Sends a job's progress and result to the parent, on a channel that the user's code does not know."""

    def __init__(self, stream: IO[bytes], request: _JobRequest) -> None:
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
        """Ends the job. `predicate` completes a sentence about the current step, as in "ran out of memory"."""
        self.end("failed", predicate)


# In the child process


def _set_limits(request: _JobRequest) -> None:
    try:
        import resource
    except ImportError:  # Windows: only the time is limited
        return
    limits = {resource.RLIMIT_DATA: request.memory, resource.RLIMIT_CORE: 0, resource.RLIMIT_STACK: _STACK_BYTES}
    limits[resource.RLIMIT_FSIZE] = request.memory
    for kind, wanted in limits.items():
        with contextlib.suppress(ValueError, OSError):  # the hard limit is lower still
            resource.setrlimit(kind, (wanted, resource.getrlimit(kind)[1]))


def _work(request: _JobRequest, reporter: Reporter) -> NoReturn:
    try:
        _set_limits(request)
        reporter.end("result", request.work(request.payload, reporter))
    except MemoryError:
        reporter.fail("ran out of memory")
    except BaseException as error:
        reporter.fail("failed: " + " ".join(str(error).split())[:300])


def _supervise(request: _JobRequest, requests: IO[bytes], answers: IO[bytes]) -> Ending:
    """Runs a job in a fork, and collects what it writes until it ends or a step takes too long."""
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
            data = os.read(ready, 1 << 20)
            received[ready] += data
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
    return Ending(
        bytes(received[messages[0]]), bytes(received[output[0]]), bytes(received[errors[0]]), status, bool(still_open)
    )


def _serve() -> None:
    """Answers requests from standard input until that closes. It is the child's main function."""
    forking = sys.argv[1] == "fork"
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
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


# In the parent process


def _start(mode: str) -> subprocess.Popen[bytes]:
    # -P keeps the working folder off sys.path: Python files that lie beside the input must not run.
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", mode]
    pipe = subprocess.PIPE
    errors = subprocess.DEVNULL if mode == "fork" else pipe
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True)


def warm_up() -> None:
    """Lets the child load LLVM while the caller prepares a job."""
    with _lock:
        if CAN_FORK:
            _server()


def _server() -> subprocess.Popen[bytes]:
    """Returns the child that forks for each job, and starts one if none is alive."""
    if os.getpid() in _servers and _servers[os.getpid()].poll() is not None:
        _stop_server()
    if os.getpid() not in _servers:
        _servers[os.getpid()] = _start("fork")
    return _servers[os.getpid()]


@atexit.register
def _stop_server() -> None:
    if server := _servers.pop(os.getpid(), None):
        with contextlib.suppress(OSError), server:
            if server.returncode is None:
                os.killpg(server.pid, signal.SIGKILL)


def _through_server(request: _JobRequest) -> Ending:
    with _lock:
        server = _server()
        assert server.stdin and server.stdout
        try:
            pickle.dump(request, server.stdin)
            server.stdin.flush()
            ending: Ending = pickle.load(server.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _stop_server()
            return Ending(b"", b"", b"", -signal.SIGKILL, False)
        except BaseException:
            _stop_server()
            raise
    return ending


def _in_one_process(request: _JobRequest) -> Ending:
    """Runs a job in a child of its own, where there is no `fork`. The time limit then holds for the whole job."""
    child = _start("once")
    lifeline, child.stdin = child.stdin, None  # `communicate` would close it, and so end the child
    timed_out = False
    assert lifeline
    with child, lifeline:
        try:
            pickle.dump(request, lifeline)
            lifeline.flush()
            messages, errors = child.communicate(timeout=request.seconds)
        except subprocess.TimeoutExpired:
            child.kill()
            messages, errors = child.communicate()
            timed_out = True
        finally:
            child.kill()
    return Ending(messages, b"", errors, child.returncode, timed_out)


def _working_folder() -> str | None:
    try:
        return os.getcwd()
    except OSError:  # it has been removed
        return None


def run_isolated(
    work: Callable[[Payload, Reporter], Result], payload: Payload, seconds: float = DEFAULT_TIME_LIMIT
) -> tuple[Result, bytes]:
    """Returns the result of `work(payload, reporter)` in the child, and the end of what it printed.

    Raises `InputError` if the job crashes, hangs or gives up.
    """
    if not 0 < seconds < 1e6:
        raise UsageError(f"the time limit must be above 0 and below 1,000,000 seconds, not {seconds:g}")
    with tempfile.TemporaryDirectory(prefix="layoutviz-", ignore_cleanup_errors=True) as scratch:
        request = _JobRequest(work, payload, seconds, MEMORY_LIMIT, scratch, _working_folder() or scratch)
        ending = _through_server(request) if CAN_FORK else _in_one_process(request)
    latest: dict[str, Any] = {"step": "the child process"}  # the last message of each kind
    stream = io.BytesIO(ending.messages)
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            kind, latest[kind] = pickle.load(stream)
    if "result" in latest:
        return latest["result"], ending.output
    raise InputError(f"{latest['step']} {latest.get('failed') or fate(ending, seconds)}")


def fate(ending: Ending, seconds: float) -> str:
    """Says how a process ended, as the end of a sentence about it."""
    if ending.timed_out:
        return f"did not finish in {seconds:g} s; --time-limit allows more"
    lines = ending.errors.decode(errors="replace").strip().splitlines()
    last = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "")[:300]
    if ending.status >= 0:
        what, cause = f"ended its process with status {ending.status}", last
    else:
        name = next((number.name for number in signal.Signals if number == -ending.status), f"signal {-ending.status}")
        what = f"crashed with {name}"
        cause = last if last.startswith("LLVM") else _SIGNALS.get(name, last)
    return f"{what}: {cause}" if cause else what
