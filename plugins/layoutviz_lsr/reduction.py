"""The pass itself. It takes each innermost loop through these steps, and says what came of it.

1. `induction` finds the values that move by a fixed step, and `uses` the operands that need them.
2. `generators` offers each use other formulae that give the same value.
3. `search` picks the formulae that are cheapest together, and `rewriting` emits them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import (
    Block,
    Context,
    Evolution,
    Function,
    Instruction,
    Loop,
    Pass,
    live_registers,
    option,
    value_names,
    values,
)
from layoutviz_lsr import explain
from layoutviz_lsr.generators import Generators
from layoutviz_lsr.induction import Induction
from layoutviz_lsr.rewriting import InsertionPoints, LoopExpander, LoopRewriter
from layoutviz_lsr.search import Costs, narrow, solve
from layoutviz_lsr.uses import LoopUses

_MOST_FIXUPS = 200
_EXPLAINED_LOOPS = 12  # the busiest


@dataclass(frozen=True)
class StrengthReduction(Pass):
    """Picks the cheapest set of induction variables for each innermost loop, as LLVM's loop-reduce does."""

    position = 90

    registers: int = option(0, "The integer registers to plan for; 0 is the target's number.", slider_end=32)

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, int]]:
        return ()  # it leaves every address as it was

    def apply(self, context: Context) -> None:
        functions = [
            _Reduction(context, function, self.registers)
            for function in context.module.reachable_from(context.function)
        ]
        loops = [(runs, header) for function in functions for header, runs in function.runs.items()]
        if not loops:
            context.missed("The code has no loop.")
            return
        busiest = sorted(loops, key=lambda loop: -loop[0])[:_EXPLAINED_LOOPS]
        explained = {header for runs, header in busiest if runs or not busiest[0][0]}
        others = sum(function.run(explained) for function in functions)
        if others:
            context.applied(f"Also rewritten: {_counted(others, 'loop')} with fewer accesses in this run, or none.")


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


class _Reduction:
    """Reduces the loops of one function. `runs` has the accesses that each innermost loop makes, by header."""

    def __init__(self, context: Context, function: Function, registers: int) -> None:
        self.context, self.function = context, function
        self.module, self.instruction_set = context.module, context.target.instruction_set
        self.registers = registers or self.instruction_set.registers
        self.costs = Costs(self.instruction_set, self.registers)
        self.points = InsertionPoints(function)
        self.expander = LoopExpander(self.points, self.module)
        self.users = function.users()
        self.spelling = explain.FormulaText(value_names(self.module, function))
        self.runs = {
            loop.header: sum(sum(map(context.executions, block.instructions)) for block in loop.blocks)
            for loop in self.points.flow.loops
            if not loop.children
        }
        self._replaced: list[values.Value] = []
        self._titles: dict[Block, str] = {}

    def run(self, explained: set[Block]) -> int:
        """Rewrites the loops, with remarks on those in `explained`. Returns how many others it rewrote."""
        if not self.runs:
            return 0
        before = self._live_registers()
        rewritten = [header for header in self.runs if self._reduce(header, header in explained)]
        self.function.erase_if_dead(self._replaced)
        after = self._live_registers()
        for header in filter(explained.__contains__, rewritten):
            if after[header] > self.registers:
                self.context.note(
                    f"{self._titles[header]} keeps {after[header]} integer registers live ({before[header]} before), "
                    f"and the target has {self.registers}: it will spill.",
                    _anchor(self.points.flow.innermost_loop[header]),
                )
        return len(set(rewritten) - explained)

    def _live_registers(self) -> dict[Block, int]:
        return live_registers(self.points.flow, self.module.data_layout, self.instruction_set)

    def _reduce(self, header: Block, is_explained: bool) -> bool:
        loop, flow = self.points.flow.innermost_loop[header], self.points.flow
        evolution = Evolution(self.function, self.module.data_layout, through_integers=False, flow=flow)
        uses = LoopUses(self.module, Induction(evolution, loop, self.users), self.users, self.instruction_set)
        title = self._title(loop) if is_explained else ""
        if obstacle := self._obstacle(uses):
            if is_explained:
                self.context.missed(f"{title} stays as it is: {obstacle}.", _anchor(loop))
            return False
        Generators(uses, self._is_symbol).run()
        generated = sum(len(use.formulae) for use in uses.all if use.fixups)
        steps = narrow(uses.all, self.costs)
        solution = list(zip(uses.all, solve(uses.all, self.costs), strict=True))
        if is_explained:
            self._explain(title, uses, [choice for choice in solution if choice[0].fixups], generated, steps)
        rewriter = LoopRewriter(uses, self.expander)
        rewriter.run(solution)
        self._replaced += [*rewriter.replaced, *uses.induction.values]
        return True

    def _obstacle(self, uses: LoopUses) -> str:
        fixups = sum(len(use.fixups) for use in uses.all)
        if not uses.induction.counters:
            return "none of its variables moves by a fixed step"
        if not fixups:
            return "nothing uses its counters"
        if fixups > _MOST_FIXUPS:
            return f"its counters have {fixups} users, and the limit is {_MOST_FIXUPS}"
        if uses.flow.irreducible & uses.loop.blocks:
            return "it holds a cycle with several entries"
        if uses.flow.immediate_dominator[uses.loop.header].terminator in {
            operand for block in uses.loop.blocks for user in block.instructions for operand in user.operands
        }:
            return "it is entered straight from an invoke whose result it uses"
        return ""

    def _is_symbol(self, symbol: values.GlobalRef) -> bool:
        """Returns whether the linker knows the global's address, so that no load from a table is needed."""
        variable = self.module.globals.get(symbol.name)
        if variable is None or "thread_local" in variable.prefix:
            return False
        return variable.is_internal or "dso_local" in variable.prefix or self.context.whole_program

    def _title(self, loop: Loop[Block]) -> str:
        where = _anchor(loop).location
        title = f"The loop at line {where.line}" if where else f"The loop at %{loop.header.name}"
        if self.function is not self.context.function:
            title += f" of {self.function.name}"
        copies = sum(earlier.partition(" (")[0] == title for earlier in self._titles.values())
        self._titles[loop.header] = f"{title} (copy {copies + 1})" if copies else title
        return self._titles[loop.header]

    def _explain(
        self, title: str, uses: LoopUses, solution: explain.Solution, generated: int, steps: list[str]
    ) -> None:
        registers = explain.chosen_registers(solution)
        counters = [self.spelling.register(register, register.bits) for register in registers if register.step]
        listed = ", ".join([*counters[:4], "…"] if len(counters) > 4 else counters)
        self.context.applied(
            f"{title} gets {_counted(len(counters), 'induction variable')}, {listed}, where it had "
            f"{len(uses.induction.counters)}; its formulae hold {_counted(len(registers), 'register')}.",
            _anchor(uses.loop),
        )
        caption = f"{generated:,} formulae, each rated alone; on this target the leftmost cost matters most."
        if steps:
            caption += f" Too many combinations: narrowed by {', '.join(steps)}."
        self.context.show(explain.table(title, solution, self.costs, self.spelling, caption))
        self.context.show(explain.graph(title, solution, self.spelling))


def _anchor(loop: Loop[Block]) -> Instruction:
    """Returns an instruction on the loop's own line."""
    branches = [block.terminator for block in (*loop.latches, loop.header)]
    return next((branch for branch in branches if branch.location and branch.location.line), branches[0])
