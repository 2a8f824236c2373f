"""The interpreter of one thread."""

from __future__ import annotations

from collections.abc import Generator, Sequence

from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.tiers.events import TracePiece
from layoutviz.engine.trace.tiers.interpreter import Interpreter
from layoutviz.ir.module import Function


class ThreadInterpreter(Interpreter):
    """Starts at any function, and takes turns with others on one run's state."""

    @property
    def function(self) -> Function:
        """The one that is running."""
        return self._stack[-1].facts.routine.function

    def resume(self) -> None:
        """Is called before it goes on after another interpreter."""
        in_compiled_code = self._runner.running_calls if self._runner and self._is_in_compiled_code else None
        self.state.externals.running_calls = in_compiled_code or self._running_calls

    def all_registers(self) -> list[list[int]] | None:
        """Returns a copy of each running call's registers, or None while compiled code has some."""
        return None if self._is_in_compiled_code else [frame.registers.copy() for frame in self._stack]

    def run_call(
        self, function: Function, arguments: Sequence[int], with_result: bool
    ) -> Generator[TracePiece, None, None]:
        """Runs a function with one number for each argument."""

        def entry() -> tuple[RoutineFacts, list[int]]:
            facts = self.state.facts(function, with_result)
            registers = self.state.initial_registers(facts).copy()
            for position, argument in enumerate(arguments):
                for register in facts.routine.parameters.get(position, ())[:1]:
                    registers[register] = argument % (1 << facts.routine.widths[register])
            return facts, registers

        return self._run_from(entry)
