"""Runs a command in a child process, and again without any plugin that hangs or ends that process."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from layoutviz.errors import LayoutvizError
from layoutviz.hosting import faults
from layoutviz.process import holding_interrupts


def run_supervised(argv: Sequence[str], *, reads_stdin: bool) -> int:
    """Returns the exit status of the first try that no plugin spoils.

    Commands print their results only once every plugin has had its turn, so nothing is printed twice.
    """
    watch = faults.supervision()
    environment = os.environ | {faults.FOLDER_VARIABLE: str(watch.folder)}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    command, saved_stdin = [sys.executable, "-P", "-m", "layoutviz", *argv], watch.folder / "stdin"
    reads_stdin = reads_stdin and not sys.stdin.isatty()
    if reads_stdin:  # each try needs all of it
        with saved_stdin.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
    while True:
        with ExitStack() as cleanup:
            stdin = cleanup.enter_context(saved_stdin.open("rb")) if reads_stdin else None
            with holding_interrupts():
                child = cleanup.enter_context(subprocess.Popen(command, stdin=stdin, env=environment, close_fds=False))
                cleanup.callback(child.kill)
            status = child.wait()
        # A sweep's processes leave notes too.
        blamed = [watch.blames_a_plugin(pid, status if pid == child.pid else None) for pid in watch.processes]
        if any(blamed):
            continue
        if status < 0:
            raise LayoutvizError(f"the work was ended by signal {-status}: it crashed, or memory ran out")
        return status
