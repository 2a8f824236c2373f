"""Runs jobs in a child process, so that no pass or input can stall or crash the window."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
import traceback
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Generic, Protocol, TypeVar

from layoutviz.engine.progress import Meter
from layoutviz.hosting import faults
from layoutviz.process import holding_interrupts, release_interrupts, tune_process
from layoutviz.study.session import Session

# Work younger than this is finished although a newer request waits; otherwise a dragged slider would show nothing.
_GRACE_SECONDS = 0.25
# Killing the child loses its cached stages, so it gets this long to notice that it is no longer wanted.
PATIENCE_SECONDS = 3.0
_LOOK_SECONDS, _TASK_BYTES = 0.03, 80
Answer_co = TypeVar("Answer_co", covariant=True)
Answer = TypeVar("Answer")


class Job(Protocol[Answer_co]):
    def run(self, session: Session) -> Answer_co: ...
    def failed(self, message: str) -> Answer_co: ...


class _Cancelled(BaseException):
    """Not an `Exception`, so that a pass's own handlers let it through."""


class _SharedMeter(Meter):
    """Lives in the child, and lets the parent cancel its work and read its progress."""

    def __init__(self, cancel: Any, task: Any, done: Any) -> None:
        super().__init__()
        self._cancel, self._task, self._done, self._next_look = cancel, task, done, 0.0

    def __call__(self) -> None:
        if self._cancel.value:
            raise _Cancelled
        if (now := time.monotonic()) > self._next_look:
            self._next_look, parent, done = now + _LOOK_SECONDS, multiprocessing.parent_process(), self.done
            self._task.value, self._done.value = self.task.encode()[: _TASK_BYTES - 1], -1 if done is None else done
            if parent and not parent.is_alive():
                raise _Cancelled


def _serve(connection: Connection, supervisor_folder: str, *shared: Any) -> None:
    os.environ[faults.FOLDER_VARIABLE] = supervisor_folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    release_interrupts()
    tune_process()
    session = Session(_SharedMeter(*shared))
    try:
        while True:
            connection.send(_answer(session, connection.recv()))
    except (EOFError, OSError):
        return


def _answer(session: Session, request: Job[Answer]) -> Answer | None:
    try:
        return request.run(session)
    except _Cancelled:
        return None
    except Exception as error:
        traceback.print_exc()
        return request.failed(f"a fault in layoutviz itself: {type(error).__name__}: {error}")


class Worker(Generic[Answer]):
    """Never blocks: call `poll` now and then while it is `busy`. Only the newest waiting request is kept."""

    def __init__(self) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._cancel = self._context.RawValue("b", 0)
        self._task, self._done = self._context.RawArray("c", _TASK_BYTES), self._context.RawValue("d", -1)
        self._gives_way = self._is_unwanted = False
        self._running: Job[Answer] | None = None
        self._waiting: Job[Answer] | None = None
        self._started = self._cancelled = 0.0
        self._start_process()

    def _start_process(self) -> None:
        self._connection, theirs = self._context.Pipe()
        self._process = self._context.Process(
            target=_serve,
            args=(theirs, str(faults.supervision().folder), self._cancel, self._task, self._done),
            daemon=True,
        )
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # left to `start`, it would release the interrupts
        with holding_interrupts():
            self._process.start()
        theirs.close()

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    @property
    def progress(self) -> tuple[str, float | None]:
        """What it is doing, and the share that is done if that is known."""
        return self._task.value.decode(errors="replace"), None if self._done.value < 0 else self._done.value

    def submit(self, request: Job[Answer], *, gives_way: bool = False) -> None:
        """A request that `gives_way` is cancelled as soon as another comes."""
        if self._gives_way:
            self.cancel()
        self._waiting, self._gives_way = request, gives_way
        self._send_next()

    def cancel(self) -> None:
        """No answer will come to what was asked so far."""
        self._waiting = None
        if self._running and not self._is_unwanted:
            self._is_unwanted, self._cancel.value, self._cancelled = True, 1, time.monotonic()

    def poll(self) -> Answer | None:
        answer: Answer | None = None
        now = time.monotonic()
        if self._running and self._connection.poll():
            try:
                answer = self._connection.recv()
            except (EOFError, OSError):
                answer = self._after_death(self._running)
            self._running, answer = None, None if self._is_unwanted else answer
        elif self._running and self._cancel.value and now - self._cancelled > PATIENCE_SECONDS:
            self._restart()
            self._running = None
        elif self._waiting and not self._cancel.value and now - self._started > _GRACE_SECONDS:
            self._cancel.value, self._cancelled = 1, now
        self._send_next()
        return answer

    def _after_death(self, request: Job[Answer]) -> Answer | None:
        self._process.join(1)
        is_blamed = faults.supervision().blames_a_plugin(self._process.pid or 0, self._process.exitcode)
        self._restart()
        if not is_blamed:
            return request.failed("the work stopped unexpectedly: a pass or LLVM crashed, or memory ran out")
        self._waiting = self._waiting or (None if self._is_unwanted else request)
        return None

    def start_afresh(self) -> None:
        """It forgets its results, and imports the plugins anew. No answer will come to what was asked so far."""
        self._running = self._waiting = None
        self._restart()

    def _send_next(self) -> None:
        if self._waiting and not self._running:
            if not self._process.is_alive():
                self._restart()
            self._running, self._waiting = self._waiting, None
            self._cancel.value, self._started = 0, time.monotonic()
            self._is_unwanted, self._task.value, self._done.value = False, b"", -1
            self._connection.send(self._running)

    def _restart(self) -> None:
        self._stop_process()
        self._start_process()

    def _stop_process(self) -> None:
        self._connection.close()
        self._process.kill()
        self._process.join()
        faults.supervision().discard(self._process.pid or 0)

    def close(self) -> None:
        self._running = self._waiting = None
        self._stop_process()
