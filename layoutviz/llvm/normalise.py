"""Turns any LLVM text or bitcode into the one dialect that our parser reads.

LLVM crashes or aborts on some damaged inputs, so it reads users' files in a child process.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from layoutviz.errors import InputError
from layoutviz.llvm.binding import llvm, parse_and_verify

_TIME_LIMIT_SECONDS = 120
_REFUSED = 65


_started: list[subprocess.Popen[bytes]] = []


def _start() -> subprocess.Popen[bytes]:
    # -P keeps the working folder off sys.path: Python files that lie beside the input must not run.
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=pipe, stdout=pipe, stderr=pipe)


@contextmanager
def started_early() -> Iterator[None]:
    """Lets the next child load LLVM while this process loads the rest."""
    _started.append(_start())
    try:
        yield
    finally:
        while _started:
            with _started.pop() as unused:
                unused.kill()


def normalise(ir: bytes) -> str:
    with _started.pop() if _started else _start() as child:
        try:
            printed, errors = child.communicate(ir, _TIME_LIMIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise InputError(f"LLVM did not finish reading it in {_TIME_LIMIT_SECONDS} s") from None
        finally:
            child.kill()
    if child.returncode == _REFUSED:
        cause, line = json.loads(printed)
        raise InputError(cause, line=line)
    if child.returncode:
        said = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"LLVM cannot read it: {said[:300] or 'its reader crashed, so the file is probably damaged'}")
    return printed.decode(errors="replace")


if __name__ == "__main__":
    llvm()
    try:
        answer, status = str(parse_and_verify(sys.stdin.buffer.read())), 0
    except InputError as error:
        answer, status = json.dumps([error.cause, error.line]), _REFUSED
    sys.stdout.buffer.write(answer.encode())
    sys.stdout.flush()
    os._exit(status)  # taking LLVM down in good order costs time, and serves nothing
