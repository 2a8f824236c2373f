"""Runs jobs in a child process, so that no pass or input can stall or crash the window."""

from __future__ import annotations

import multiprocessing
import signal
import time
import traceback
from multiprocessing.connection import Connection
from typing import Any, Generic, Protocol, TypeVar

from layoutviz.process import tune_process
from layoutviz.study.session import Session

# Work younger than this is finished although a newer request waits; otherwise a dragged slider would show nothing.
_GRACE_SECONDS = 0.25
# Killing the child loses its cached stages, so it gets this long to notice that it is no longer wanted.
PATIENCE_SECONDS = 3.0
Answer_co = TypeVar("Answer_co", covariant=True)
Answer = TypeVar("Answer")


class Job(Protocol[Answer_co]):
    def run(self, session: Session) -> Answer_co: ...
    def failed(self, message: str) -> Answer_co: ...


class _Cancelled(BaseException):
    """Not an `Exception`, so that a pass's own handlers let it through."""


def _serve(connection: Connection, cancel: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    tune_process()
    parent = multiprocessing.parent_process()

    def checkpoint() -> None:
        if cancel.value or (parent and not parent.is_alive()):
            raise _Cancelled

    session = Session(checkpoint)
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
        self._running: Job[Answer] | None = None
        self._waiting: Job[Answer] | None = None
        self._started = self._cancelled = 0.0
        self._start_process()

    def _start_process(self) -> None:
        self._connection, theirs = self._context.Pipe()
        self._process = self._context.Process(target=_serve, args=(theirs, self._cancel), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    def submit(self, request: Job[Answer]) -> None:
        self._waiting = request
        self._send_next()

    def poll(self) -> Answer | None:
        answer: Answer | None = None
        now = time.monotonic()
        if self._running and self._connection.poll():
            try:
                answer = self._connection.recv()
            except (EOFError, OSError):
                answer = self._running.failed(
                    "the work stopped unexpectedly: a pass or LLVM crashed, or memory ran out"
                )
                self._restart()
            self._running = None
        elif self._waiting and self._cancel.value and now - self._cancelled > PATIENCE_SECONDS:
            self._restart()
            self._running = None
        elif self._waiting and not self._cancel.value and now - self._started > _GRACE_SECONDS:
            self._cancel.value, self._cancelled = 1, now
        self._send_next()
        return answer

    def _send_next(self) -> None:
        if self._waiting and not self._running:
            if not self._process.is_alive():
                self._restart()
            self._running, self._waiting = self._waiting, None
            self._cancel.value, self._started = 0, time.monotonic()
            self._connection.send(self._running)

    def _restart(self) -> None:
        self._stop_process()
        self._start_process()

    def _stop_process(self) -> None:
        self._connection.close()
        self._process.kill()
        self._process.join()

    def close(self) -> None:
        self._running = self._waiting = None
        self._stop_process()
