"""Runs a command in a child process, and again without any plugin that hangs or ends that process."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence

from layoutviz.errors import LayoutvizError
from layoutviz.hosting import faults


def run_supervised(argv: Sequence[str]) -> int:
    """Commands print their results only once every plugin has had its turn, so nothing is printed twice."""
    watch = faults.supervision()
    environment = os.environ | {faults.FOLDER_VARIABLE: str(watch.folder)}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    while True:
        with subprocess.Popen([sys.executable, "-P", "-m", "layoutviz", *argv], env=environment) as child:
            try:
                status = child.wait()
            finally:
                child.kill()
        # A sweep's processes leave notes too.
        blamed = [watch.blames_a_plugin(own, status if own == child.pid else None) for own in watch.processes]
        if any(blamed):
            continue
        if status < 0:
            raise LayoutvizError(f"the work was ended by signal {-status}: it crashed, or memory ran out")
        return status
