"""Picks who runs a kernel."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.tracing.interpreter import Interpreter, Piece, Tuning
from layoutviz.engine.tracing.lockstep import Lockstep
from layoutviz.engine.tracing.machine import Machine


def run(machine: Machine, tuning: Tuning) -> Iterator[Piece]:
    return Lockstep(machine, tuning.budget).run() if machine.kernel.launch else Interpreter(machine, tuning).run()
