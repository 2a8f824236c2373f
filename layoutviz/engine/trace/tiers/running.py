"""Chooses what runs a kernel."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.events import TracePiece
from layoutviz.engine.trace.tiers.interpreter import Interpreter, Tuning
from layoutviz.engine.trace.tiers.lockstep import Lockstep
from layoutviz.engine.trace.tiers.threads.run import ThreadedRun


def run_kernel(state: RunState, tuning: Tuning) -> Iterator[TracePiece]:
    """Runs the kernel once, and yields its accesses. A GPU launch runs in lockstep."""
    return Lockstep(state, tuning.budget).run() if state.kernel.launch else cpu_runner(state, tuning).run()


def cpu_runner(state: RunState, tuning: Tuning) -> Interpreter | ThreadedRun:
    return ThreadedRun(state, tuning) if state.kernel.uses_threads else Interpreter(state, tuning)
