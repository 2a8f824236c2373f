"""Runs jobs in a child process, so that no pass or input can stall or crash the window."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
import traceback
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Generic, Protocol, TypeVar

from layoutviz.engine.progress import Meter
from layoutviz.hosting import faults
from layoutviz.process import holding_interrupts, release_interrupts, tune_process
from layoutviz.study.session import Session

# Work younger than this goes on to its first answer although a newer job waits, or a dragged slider would show nothing.
_GRACE_SECONDS = 0.25
# Killing the child loses its cached stages, so it gets this long to notice that it is no longer wanted.
_PATIENCE_SECONDS = 3.0
_PROGRESS_SECONDS = 0.03  # between two reports
_TASK_BYTES = 80
Answer_co = TypeVar("Answer_co", covariant=True)
Answer = TypeVar("Answer")


class Job(Protocol[Answer_co]):
    """A piece of work that can be pickled. `failed` makes the answer for when `run` crashes."""

    def run(self, session: Session) -> Answer_co: ...
    def failed(self, message: str) -> Answer_co: ...


@dataclass(frozen=True)
class _Early:
    """A first answer from a job that goes on."""

    answer: Any


class _Cancelled(BaseException):
    """Ends the running job. It is not an `Exception`, so that a pass's handlers let it through."""


class _SharedMeter(Meter):
    """Lives in the child, and lets the parent cancel its work and read its progress."""

    def __init__(self, cancel: Any, task: Any, done: Any) -> None:
        super().__init__()
        self._cancel, self._task, self._done = cancel, task, done
        self._next_report_at = 0.0

    def __call__(self) -> None:
        if self._cancel.value:
            raise _Cancelled
        if (now := time.monotonic()) > self._next_report_at:
            self._next_report_at = now + _PROGRESS_SECONDS
            self._task.value = self.task.encode()[: _TASK_BYTES - 1]
            self._done.value = -1 if (done := self.done) is None else done
            parent = multiprocessing.parent_process()
            if parent and not parent.is_alive():
                raise _Cancelled


def _serve(connection: Connection, supervisor_folder: str, is_followed: Any, *shared: Any) -> None:
    """The child's main function: it answers one job after another, until the parent closes the connection."""
    os.environ[faults.FOLDER_VARIABLE] = supervisor_folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    release_interrupts()
    tune_process()
    session = Session(_SharedMeter(*shared))

    def show_early(answer: Any) -> None:
        connection.send(_Early(answer))
        if is_followed.value:
            raise _Cancelled

    session.show_early = show_early
    try:
        while True:
            connection.send(_answer(session, connection.recv()))
    except (EOFError, OSError):
        return


def _answer(session: Session, job: Job[Answer]) -> Answer | None:
    try:
        return job.run(session)
    except _Cancelled:
        return None
    except Exception as error:
        traceback.print_exc()
        return job.failed(f"a fault in layoutviz itself: {type(error).__name__}: {error}")


class Worker(Generic[Answer]):
    """One child process, which keeps its session from job to job. Of the jobs that wait, only the newest is kept.

    No method blocks: call `poll` now and then while the worker is `busy`.
    """

    def __init__(self) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._cancel = self._context.RawValue("b", 0)  # these three are shared with the child's meter
        self._task = self._context.RawArray("c", _TASK_BYTES)
        self._done = self._context.RawValue("d", -1)
        self._is_followed = self._context.RawValue("b", 0)  # tells the child that another job waits
        self._running: Job[Answer] | None = None
        self._waiting: Job[Answer] | None = None
        self._gives_way = False  # of the job that was submitted last
        self._is_unwanted = False  # the running job's answer is dropped, even if it comes
        self._grace_ends_at = self._cancelled_at = 0.0
        self._start_process()

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    @property
    def progress(self) -> tuple[str, float | None]:
        """What it is doing, and the share that is done if that is known."""
        return self._task.value.decode(errors="replace"), None if self._done.value < 0 else self._done.value

    def submit(self, job: Job[Answer], *, gives_way: bool = False) -> None:
        """Runs the job next. One that `gives_way` is cancelled as soon as another comes, with no time of grace."""
        if self._gives_way:
            self.cancel()
        self._waiting, self._gives_way = job, gives_way
        self._is_followed.value = 1
        self._cancel_if_overtaken()
        self._send_next()

    def cancel(self) -> None:
        """Drops all jobs so far, so that none of them is answered."""
        self._waiting = None
        if self._running and not self._is_unwanted:
            self._is_unwanted = True
            self._cancel.value, self._cancelled_at = 1, time.monotonic()

    def poll(self) -> Answer | None:
        """Returns an answer if one has come, and moves on to the waiting job when the time is right."""
        answer: Answer | None = None
        now = time.monotonic()
        if self._running and self._connection.poll():
            try:
                received = self._connection.recv()
            except (EOFError, OSError):
                received = self._after_death(self._running)
            if isinstance(received, _Early):
                received, self._grace_ends_at = received.answer, now
            else:
                self._running = None
            answer = None if self._is_unwanted else received
        elif self._running and self._cancel.value and now - self._cancelled_at > _PATIENCE_SECONDS:
            self._restart()
            self._running = None
        self._cancel_if_overtaken()
        self._send_next()
        return answer

    def _cancel_if_overtaken(self) -> None:
        now = time.monotonic()
        if self._running and self._waiting and not self._cancel.value and now >= self._grace_ends_at:
            self._cancel.value, self._cancelled_at = 1, now

    def start_afresh(self) -> None:
        """Drops all jobs and replaces the child, which so forgets its results and imports the plugins anew."""
        self.close()
        self._start_process()

    def close(self) -> None:
        self._running = self._waiting = None
        self._stop_process()

    def _after_death(self, job: Job[Answer]) -> Answer | None:
        """Replaces a dead child. If a plugin was to blame, the job is tried again, and no child enters that plugin."""
        self._process.join(1)
        is_plugins_fault = faults.supervision().blames_a_plugin(self._process.pid or 0, self._process.exitcode)
        self._restart()
        if not is_plugins_fault:
            return job.failed("the work stopped unexpectedly: a pass or LLVM crashed, or memory ran out")
        if not (self._waiting or self._is_unwanted):
            self._waiting = job
        return None

    def _send_next(self) -> None:
        if self._waiting and not self._running:
            if not self._process.is_alive():
                self._restart()
            self._running, self._waiting = self._waiting, None
            self._grace_ends_at, self._is_unwanted = time.monotonic() + _GRACE_SECONDS, False
            self._cancel.value = self._is_followed.value = 0
            self._task.value, self._done.value = b"", -1
            self._connection.send(self._running)

    def _restart(self) -> None:
        self._stop_process()
        self._start_process()

    def _start_process(self) -> None:
        self._connection, childs_end = self._context.Pipe()
        self._process = self._context.Process(
            target=_serve,
            args=(
                childs_end,
                str(faults.supervision().folder),
                self._is_followed,
                self._cancel,
                self._task,
                self._done,
            ),
            daemon=True,
        )
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # left to `start`, it would release the interrupts
        with holding_interrupts():
            self._process.start()
        childs_end.close()

    def _stop_process(self) -> None:
        self._connection.close()
        self._process.kill()
        self._process.join()
        faults.supervision().discard(self._process.pid or 0)
