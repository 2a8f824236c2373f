"""The pass itself. It takes each innermost loop through these steps, and says what came of it.

1. `induction` finds the values that move by a fixed step, and `uses` the operands that need them.
2. `generators` offers each use other formulae that give the same value.
3. `search` picks the formulae that are cheapest together, and `rewriting` emits them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from layoutviz.plugin import (
    Block,
    Context,
    Emphasis,
    Evolution,
    Function,
    Graph,
    Instruction,
    Loop,
    Node,
    Pass,
    Polynomial,
    Row,
    Table,
    Widened,
    live_registers,
    operations_in_loops,
    option,
    value_names,
    values,
)
from layoutviz_lsr.formulae import Formula, LoopUse, mentions
from layoutviz_lsr.generators import Generators
from layoutviz_lsr.induction import Induction, Register
from layoutviz_lsr.rewriting import InsertionPoints, LoopExpander, LoopRewriter
from layoutviz_lsr.search import Costs, narrow, solve
from layoutviz_lsr.uses import LoopUses

_MOST_FIXUPS = 200
_MOST_INSTRUCTIONS_FOR_ADVICE = 1000
_EXPLAINED_LOOPS = 12  # the busiest

_SHOWN_FORMULAE = 8  # for each use
_EMPHASES: dict[str, Emphasis] = {"chosen": "strong", "lost": "plain"}
_HEADINGS = {
    "instructions": "instr.", "registers": "regs", "recurrences": "IVs", "multiplies": "muls", "base_adds": "adds",
    "scales": "scale", "immediates": "imm. bits", "setup": "setup",
}  # fmt: skip

Solution = list[tuple[LoopUse, Formula]]


@dataclass(frozen=True)
class StrengthReduction(Pass):
    """Picks the cheapest set of induction variables for each innermost loop, as LLVM's loop-reduce does."""

    position = 90

    registers: int = option(0, "The integer registers to plan for; 0 is the target's number.", slider_end=32)

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, int]]:
        functions = context.module.reachable_from(context.function)
        size = sum(len(block.instructions) for function in functions for block in function.blocks)
        return [{}] if size <= _MOST_INSTRUCTIONS_FOR_ADVICE else []

    @classmethod
    def is_left_to_compiler(cls, context: Context) -> bool:
        return True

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
        self.spelling = _FormulaText(value_names(self.module, function))
        self.runs = {
            loop.header: sum(sum(map(context.executions, block.instructions)) for block in loop.blocks)
            for loop in self.points.flow.loops
            if not loop.children
        }
        self._replaced: list[values.Value] = []
        self._titles: dict[Block, str] = {}
        self._summaries: dict[Block, tuple[str, Instruction]] = {}  # each with the place of its remark

    def run(self, explained: set[Block]) -> int:
        """Rewrites the loops, with remarks on those in `explained`. Returns how many others it rewrote."""
        if not self.runs:
            return 0
        before, old_operations = self._live_registers(), self._operations()
        rewritten = [header for header in self.runs if self._reduce(header, header in explained)]
        self.function.erase_if_dead(self._replaced)
        after, new_operations = self._live_registers(), self._operations()
        for header in filter(explained.__contains__, rewritten):
            summary, anchor = self._summaries[header]
            operations = _counted(new_operations[header], "address operation")
            self.context.applied(
                f"{summary} It makes {operations} in each iteration, where it made {old_operations[header]}; "
                "those that any compiler moves out of the loop are not counted.",
                anchor,
            )
            if after[header] > self.registers:
                self.context.note(
                    f"{self._titles[header]} keeps {after[header]} integer registers live ({before[header]} before), "
                    f"and the target has {self.registers}: some will spill to the stack.",
                    _anchor(self.points.flow.innermost_loop[header]),
                )
        return len(set(rewritten) - explained)

    def _live_registers(self) -> dict[Block, int]:
        return live_registers(self.points.flow, self.module.data_layout, self.instruction_set)

    def _operations(self) -> Mapping[Block, int]:
        return operations_in_loops(self.module, self.function, self.instruction_set)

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
            return "it jumps into the middle of a loop"
        if uses.flow.immediate_dominator[uses.loop.header].terminator in {
            operand for user in uses.flow.instructions_in(uses.loop) for operand in user.operands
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
        title = f"The loop at {where}" if where else f"The loop at %{loop.header.name}"
        is_users_name = self.function.name.isidentifier() and not self.function.name.startswith("_Z")
        if self.function is not self.context.function and (is_users_name or not where):
            title += f" of {self.function.name}"
        copies = sum(earlier.partition(" (")[0] == title for earlier in self._titles.values())
        self._titles[loop.header] = f"{title} (copy {copies + 1})" if copies else title
        return self._titles[loop.header]

    def _explain(self, title: str, uses: LoopUses, solution: Solution, generated: int, steps: list[str]) -> None:
        registers = _chosen_registers(solution)
        counters = [self.spelling.register(register, register.bits) for register in registers if register.step]
        listed = ", ".join([*counters[:4], "…"] if len(counters) > 4 else counters)
        spelt = f": {listed}, which reads {{start,+,step}}" if counters else ""
        self._summaries[uses.loop.header] = (
            f"{title} now has {_counted(len(counters), 'induction variable')} where it had "
            f"{len(uses.induction.counters)}{spelt}. Its addresses need {_counted(len(registers), 'register')}.",
            _anchor(uses.loop),
        )
        caption = f"{generated:,} formulae, each rated alone; on this target the leftmost cost matters most."
        if steps:
            caption += f" Too many combinations: narrowed by {', '.join(steps)}."
        self.context.show(_table(title, solution, self.costs, self.spelling, caption))
        self.context.show(_graph(title, solution, self.spelling))


def _anchor(loop: Loop[Block]) -> Instruction:
    """Returns an instruction on the loop's own line."""
    branches = [block.terminator for block in (*loop.latches, loop.header)]
    return next((branch for branch in branches if branch.location and branch.location.line), branches[0])


class _FormulaText:
    """Spells registers, formulae and uses for the user, with the names that the source gives to values."""

    def __init__(self, name_of: Callable[[values.Value], str]) -> None:
        self._name_of = name_of

    def _symbol(self, symbol: Hashable) -> str:
        if isinstance(symbol, Widened):
            inner = self._polynomial(symbol.of)
            return inner if len(symbol.of.terms) == 1 else f"({inner})"
        assert isinstance(symbol, values.Value)
        return self._name_of(symbol)

    def _polynomial(self, polynomial: Polynomial) -> str:
        return polynomial.format(self._symbol)

    def register(self, register: Register, bits: int) -> str:
        start = self._polynomial(register.start)
        text = f"{{{start},+,{self._polynomial(register.step)}}}" if register.step else start
        return f"trunc {text}" if register.bits > bits else text

    def formula(self, use: LoopUse, formula: Formula) -> str:
        parts = [self._name_of(formula.symbol)] if formula.symbol else []
        parts += (f"reg({self.register(register, use.bits)})" for register in formula.summed)
        if formula.scaled and formula.scale != 1:
            parts.append(f"{formula.scale}·reg({self.register(formula.scaled, use.bits)})".replace("-1·", "-"))
        if formula.offset:
            parts.append(str(formula.offset))
        if formula.unfolded:
            parts.append(f"imm({formula.unfolded})")
        return " + ".join(parts).replace("+ -", "− ")

    def use(self, use: LoopUse) -> str:
        user = use.fixups[0].user
        if use.kind == "address":
            base = next(filter(None, (register.base for register in use.registers)), None) or use.formulae[0].symbol
            subject = user.source_text or (f"{self._name_of(base)}[…]" if base else "")
            what = f"{'address' if user.opcode == 'inttoptr' else user.opcode} {subject}".strip()
        else:
            what = {"zero test": "test for the end", "special": "value after the loop"}.get(use.kind, user.opcode)
        if user.location:
            what += f", {user.location}"
        return f"{what} (+{len(use.fixups) - 1} more)" if len(use.fixups) > 1 else what


def _chosen_registers(solution: Solution) -> list[Register]:
    return list(dict.fromkeys(register for _, formula in solution for register in formula.held))


def _table(title: str, solution: Solution, costs: Costs, spelling: _FormulaText, caption: str) -> Table:
    rows = []
    for use, winner in solution:
        rivals = sorted((rival for rival in use.formulae if rival != winner), key=partial(costs.alone, use))
        fates = [(winner, "chosen"), *((rival, "lost") for rival in rivals), *use.dropped]
        for formula, fate in fates[:_SHOWN_FORMULAE]:
            figures = costs.parts(costs.total([(use, formula)])).values()
            label = spelling.use(use) if formula is winner else ""
            emphasis = _EMPHASES.get(fate, "faint")
            rows.append(Row((label, spelling.formula(use, formula), *figures, formula.origin, fate), emphasis))
        if len(fates) > _SHOWN_FORMULAE:
            rest = f"… and {len(fates) - _SHOWN_FORMULAE:,} more"
            rows.append(Row(("", rest, *[None] * (len(costs.order) + 2)), "faint"))
    together = costs.parts(costs.total(solution)).values()
    rows.append(Row(("the whole loop", "the chosen ones, each register once", *together, "", ""), "strong"))
    headings = ("use", "formula", *map(_HEADINGS.__getitem__, costs.order), "made by", "fate")
    return Table(title, headings, tuple(rows), caption)


def _graph(title: str, solution: Solution, spelling: _FormulaText) -> Graph:
    registers = _chosen_registers(solution)
    sharing = mentions(LoopUse("basic", 0, use.instruction_set, formulae=[formula]) for use, formula in solution)
    nodes = [
        Node(
            spelling.register(register, register.bits),
            "strong" if register.step else "plain",
            f"{_role(register)} of {register.bits} bits, named by {sharing[register]} of {len(solution)} uses",
        )
        for register in registers
    ]
    edges = []
    for use, formula in solution:
        edges += [(registers.index(register), len(nodes)) for register in dict.fromkeys(formula.held)]
        nodes.append(Node(spelling.use(use), "faint", spelling.formula(use, formula)))
    return Graph(title, tuple(nodes), tuple(edges), "The chosen registers, and the uses that share them.")


def _role(register: Register) -> str:
    if register.step:
        return "an induction variable"
    return "a value made in the loop" if register.varies else "an invariant"
