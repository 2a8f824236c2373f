"""Picks who runs a kernel."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.tiers.interpreter import Interpreter, Piece, Tuning
from layoutviz.engine.trace.tiers.lockstep import Lockstep


def run(machine: Machine, tuning: Tuning) -> Iterator[Piece]:
    return Lockstep(machine, tuning.budget).run() if machine.kernel.launch else Interpreter(machine, tuning).run()
