"""Runs a plugin's code so that whatever goes wrong is laid at its door.

An exception is caught. For a hang or a crash the process leaves a note first, saying who is running. `faulthandler`
adds the stack to it and, being no Python code, can end even a process that holds Python's lock.
"""

from __future__ import annotations

import faulthandler
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from layoutviz.errors import LayoutvizError
from layoutviz.hosting import faults
from layoutviz.hosting.frames import raised


@dataclass
class _Turn:
    heading: bytes
    seconds_left: float
    since: float = 0.0


_turns: list[_Turn | None] = [None]  # the last one is on the clock


@cache
def _note(folder: str, process: int) -> int:
    note = os.open(faults.note_of(Path(folder), process), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    faulthandler.enable(note)
    return note


def _switch(old: _Turn | None, new: _Turn | None) -> None:
    if not (old or new) or not (folder := faults.supervisor_folder()):
        return
    note = _note(folder, os.getpid())
    if old:
        faulthandler.cancel_dump_traceback_later()
        old.seconds_left -= time.monotonic() - old.since
        os.ftruncate(note, 0)
    if new:
        os.write(note, new.heading)
        new.since = time.monotonic()
        faulthandler.dump_traceback_later(max(new.seconds_left, 0.001), exit=True, file=note)


@contextmanager
def _taking(turn: _Turn | None) -> Iterator[None]:
    _switch(_turns[-1], turn)
    _turns.append(turn)
    try:
        yield
    finally:
        _switch(_turns.pop(), _turns[-1])


@contextmanager
def off_the_clock() -> Iterator[None]:
    """For the work that a plugin asks of layoutviz, which may rightly take long."""
    with _taking(None):
        yield


@contextmanager
def guarded(key: str, title: str, failure: str = "failed", *, is_trusted: bool = False) -> Iterator[None]:
    """`key` tells the plugin from all others, and `title` names it. A trusted one has no time limit."""
    if not is_trusted and (fault := faults.earlier_fault(key)):
        raise fault
    turn = None if is_trusted else _Turn(faults.heading(key, title), faults.time_limit())
    try:
        with _taking(turn), redirect_stdout(sys.stdout if is_trusted else sys.stderr):  # stdout is for results
            yield
    except LayoutvizError:
        raise
    except (Exception, SystemExit) as error:
        raise raised(f"{title} {failure}", error) from error
