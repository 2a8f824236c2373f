"""Runs a job in the process of `child`, and turns each way in which that can end into a result or one message."""

from __future__ import annotations

import atexit
import contextlib
import io
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from layoutviz.errors import InputError, UsageError
from layoutviz.llvm.child import Ending, Reporter, Request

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


class JobFailed(InputError):
    """The job crashed, hung or gave up."""


def _start(mode: str) -> subprocess.Popen[bytes]:
    # -P keeps the working folder off sys.path: Python files that lie beside the input must not run.
    command = [sys.executable, "-P", "-c", "from layoutviz.llvm.child import main; main()", mode]
    pipe = subprocess.PIPE
    errors = subprocess.DEVNULL if mode == "fork" else pipe
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True)


def warm_up() -> None:
    """Lets the child load LLVM while the caller prepares a job."""
    with _lock:
        if CAN_FORK:
            _server()


def _server() -> subprocess.Popen[bytes]:
    if os.getpid() in _servers and _servers[os.getpid()].poll() is not None:
        stop()
    if os.getpid() not in _servers:
        _servers[os.getpid()] = _start("fork")
    return _servers[os.getpid()]


@atexit.register
def stop() -> None:
    if server := _servers.pop(os.getpid(), None):
        with contextlib.suppress(OSError), server:
            if server.returncode is None:
                os.killpg(server.pid, signal.SIGKILL)


def _through_server(request: Request) -> Ending:
    with _lock:
        server = _server()
        assert server.stdin and server.stdout
        try:
            pickle.dump(request, server.stdin)
            server.stdin.flush()
            ending: Ending = pickle.load(server.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            stop()
            return Ending(b"", b"", b"", -signal.SIGKILL, False)
        except BaseException:
            stop()
            raise
    return ending


def _in_one_process(request: Request) -> Ending:
    """The time limit then holds for the job as a whole."""
    child = _start("once")
    lifeline, child.stdin, timed_out = child.stdin, None, False  # `communicate` would close it
    assert lifeline
    with child, lifeline:
        try:
            pickle.dump(request, lifeline)
            lifeline.flush()
            messages, errors = child.communicate(timeout=request.seconds)
        except subprocess.TimeoutExpired:
            child.kill()
            (messages, errors), timed_out = child.communicate(), True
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
    """The result of `work`, and the end of what it printed. Raises `JobFailed`."""
    if not 0 < seconds < 1e6:
        raise UsageError(f"the time limit must be above 0 and below 1,000,000 seconds, not {seconds:g}")
    with tempfile.TemporaryDirectory(prefix="layoutviz-", ignore_cleanup_errors=True) as scratch:
        request = Request(work, payload, seconds, MEMORY_LIMIT, scratch, _working_folder() or scratch)
        ending = (_through_server if CAN_FORK else _in_one_process)(request)
    said: dict[str, Any] = {"step": "the child process"}
    stream = io.BytesIO(ending.messages)
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            kind, said[kind] = pickle.load(stream)
    if "result" in said:
        return said["result"], ending.output
    raise JobFailed(f"{said['step']} {said.get('failed') or fate(ending, seconds)}")


def fate(ending: Ending, seconds: float) -> str:
    """How a process ended, as the end of a sentence about it."""
    if ending.timed_out:
        return f"did not finish in {seconds:g} s; --time-limit allows more"
    lines = ending.errors.decode(errors="replace").strip().splitlines()
    last = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "")[:300]
    if ending.status >= 0:
        return f"ended its process with status {ending.status}" + f": {last}" * bool(last)
    name = next((known.name for known in signal.Signals if known == -ending.status), f"signal {-ending.status}")
    cause = last if last.startswith("LLVM") else _SIGNALS.get(name, last)
    return f"crashed with {name}" + f": {cause}" * bool(cause)
