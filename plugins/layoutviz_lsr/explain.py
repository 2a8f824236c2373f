"""The remark, the table and the graph for one loop."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial

from layoutviz.plugin import Emphasis, Graph, Node, Polynomial, Row, Table, Widened, values
from layoutviz_lsr.formulae import Formula, LoopUse, mentions
from layoutviz_lsr.induction import Register
from layoutviz_lsr.search import Costs

Solution = list[tuple[LoopUse, Formula]]
_SHOWN_FORMULAE = 8  # for each use

_EMPHASES: dict[str, Emphasis] = {"chosen": "strong", "lost": "plain"}
_HEADINGS = {
    "instructions": "instr.", "registers": "regs", "recurrences": "IVs", "multiplies": "muls", "base_adds": "adds",
    "scales": "scale", "immediates": "imm. bits", "setup": "setup",
}  # fmt: skip


class FormulaText:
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
            what += f", line {user.location.line}"
        return f"{what} (+{len(use.fixups) - 1} more)" if len(use.fixups) > 1 else what


def chosen_registers(solution: Solution) -> list[Register]:
    return list(dict.fromkeys(register for _, formula in solution for register in formula.held))


def table(title: str, solution: Solution, costs: Costs, spelling: FormulaText, caption: str) -> Table:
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


def graph(title: str, solution: Solution, spelling: FormulaText) -> Graph:
    registers = chosen_registers(solution)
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
