"""Words the nodes of an address graph, and cuts a large one down."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

from layoutviz.analysis.address_modes import Mode
from layoutviz.analysis.addressing import Addressing, Counter, is_invariant
from layoutviz.analysis.operations import Term, slice_of
from layoutviz.engine.trace.plan.plan import Site
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.printer import FunctionPrinter
from layoutviz.ir.values import Argument, GlobalRef
from layoutviz.pipeline.exhibits import Emphasis, Node
from layoutviz.pipeline.stage import Stage
from layoutviz.units import counted

_MOST_NODES, _DEEPEST, _DEEPEST_FORMULA = 20, 7, 3
_SIGNS = {
    "add": "+",
    "sub": "−",
    "mul": "×",
    "shl": "<<",
    "lshr": ">>",
    "ashr": ">>",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_SIGNS |= {"udiv": "/", "sdiv": "/", "urem": "%", "srem": "%"}
_CASTS = ("sext", "zext", "trunc")


@dataclass(frozen=True)
class OperationNode(Node):
    """`warning` is a multiply or a division, `faint` costs nothing, and `strong` is the access or a loop counter."""

    hoisted: bool = False  # it runs outside the access's innermost loop


class GraphWriter:
    def __init__(self, stage: Stage, site: Site, addressing: Addressing) -> None:
        assert stage.kernel
        self._kernel, self._runs, self._site, self._addressing = (
            stage.kernel,
            stage.trace.block_counts,
            site,
            addressing,
        )
        self._variables = DebugInfo(stage.kernel.module).variables(site.function)
        self._printer = FunctionPrinter(site.function)
        self._loop = addressing.flow.innermost_loop.get(site.instruction.block)

    def write(
        self, pointer: Term, mode: Mode, text: str, count: int
    ) -> tuple[tuple[Node, ...], tuple[tuple[int, int], ...]]:
        """Breadth first from the access, so that what is cut off is the farthest from it."""
        kind = "store" if self._site.is_store else "load"
        detail = f"Runs {counted(count, 'time')}. Addressing mode: {_spelt(mode)}."
        nodes: list[Node] = [OperationNode(f"{kind} {text}\n{_spelt(mode)}", "strong", detail)]
        numbers, edges, pending = {pointer: 1}, [(1, 0)], deque([(pointer, 1)])
        while pending:
            term, depth = pending.popleft()
            inputs = self._inputs(term)
            new = [part for part in inputs if part not in numbers]
            if new and (depth >= _DEEPEST or len(numbers) + len(new) > _MOST_NODES):
                nodes.append(self._summary(term))
                continue
            nodes.append(self._node(term))
            for part in new:
                numbers[part] = len(numbers) + 1
                pending.append((part, depth + 1))
            edges += [(numbers[part], numbers[term]) for part in inputs]
        return tuple(nodes), tuple(edges)

    def _inputs(self, term: Term) -> list[Term]:
        """Constants go into their user's label, and so does a counter's way round its loop."""
        parts = term.operands
        if counter := self._addressing.counters.get(term):
            parts = [part for part in (*counter.starts, *(step for _, step in counter.steps)) if part.operands]
            parts = [part for part in parts if part.block not in counter.loop.blocks or part.opcode != "phi"]
        elif term.opcode == "phi":
            rank = self._addressing.flow.rank
            parts = [part for part in parts if not (part.block and term.block) or rank[part.block] < rank[term.block]]
        return [part for part in dict.fromkeys(parts) if part.opcode != "constant"]

    def _summary(self, term: Term) -> Node:
        if term in self._addressing.counters:
            return self._node(term)
        hidden = [part for part in slice_of([term], lambda part: part not in self._addressing.counters) if part.kind]
        if not hidden:
            return self._node(term)
        multiplies = sum(part.kind in ("multiply", "divide") for part in hidden)
        return OperationNode(
            f"… {len(hidden):,} more operation{'s' * (len(hidden) > 1)}"
            + f"\n{multiplies:,} multiplying" * bool(multiplies),
            "warning" if multiplies else "plain",
            f"Left out of the picture: {self._text(term)}, and what that is computed from.",
        )

    def _node(self, term: Term) -> Node:
        if counter := self._addressing.counters.get(term):
            return self._counter(term, counter)
        if not term.operands or term.opcode == "phi":
            label = self._name(term) + "\nphi" * (term.opcode == "phi")
            return OperationNode(label, "plain", self._text(term))
        assert term.block
        runs, is_folded = self._runs[term.block], term in self._addressing.folded
        hoisted = bool(self._loop and term.block not in self._loop.blocks)
        emphasis: Emphasis = "faint"
        if is_folded or not term.kind:
            brief = "folded" if is_folded else "free"
            fate = "Addressing modes absorb it." if is_folded else "It is not counted as an instruction on this target."
        else:
            emphasis = "warning" if term.kind in ("multiply", "divide") else "plain"
            brief = counted(runs, "run")
            fate = (
                f"Runs {counted(runs, 'time')} at {term.bits} bits, with a weight of {self._addressing.weight(term)}."
            )
            if hoisted:
                fate += " It is outside the access's loop."
            elif self._loop and is_invariant(term, self._loop):
                fate += " It is the same in each iteration, so a compiler may yet hoist it."
        label = f"{self._operator(term)}\n{brief}"
        return OperationNode(label, emphasis, f"{fate} {self._text(term)}", hoisted and emphasis != "faint")

    def _counter(self, phi: Term, counter: Counter) -> Node:
        start = " or ".join(map(self._formula, counter.starts))
        step = " + ".join("−" * (sign < 0) + self._formula(term, sign < 0) for sign, term in counter.steps)
        runs = sum(self._runs[term.block] for term in counter.increments if term.kind and term.block)
        detail = f"A counter of a loop at depth {counter.loop.depth}; stepping it takes {counted(runs, 'addition')}."
        label = f"{self._name(phi)}\nfrom {start}" + (", " if len(start + step) < 20 else "\n") + f"step {step}"
        return OperationNode(label, "strong", f"{detail} {self._text(phi)}")

    def _formula(self, term: Term, is_factor: bool = False, depth: int = _DEEPEST_FORMULA) -> str:
        """Such as `out + 8·i`."""
        if term.opcode in _CASTS:
            return self._formula(term.operands[0], is_factor, depth)
        if not term.operands or term.opcode == "phi":
            return self._name(term)
        if not depth or term.opcode not in _SIGNS:
            return "…"
        left, right = term.operands
        if term.opcode in ("shl", "mul") and right.opcode == "constant":
            factor = 1 << right.number % term.bits if term.opcode == "shl" else right.number
            return f"{factor:,}·{self._formula(left, True, depth - 1)}"
        first, second = (self._formula(part, term.opcode != "add", depth - 1) for part in term.operands)
        if term.opcode == "mul":
            return f"{first}·{second}"
        text = f"{first} {_SIGNS[term.opcode]} {second}".replace("+ −", "− ")
        return f"({text})" if is_factor else text

    def _operator(self, term: Term) -> str:
        if term.opcode in _CASTS:
            return f"{term.opcode} i{term.bits}"
        sign, numbers = (
            _SIGNS.get(term.opcode, term.opcode),
            [p.number for p in term.operands if p.opcode == "constant"],
        )
        if term.opcode not in _SIGNS or not numbers:
            return sign
        if term.opcode in ("and", "or", "xor") and numbers[0] > 255:
            return f"{sign} {numbers[0]:#x}"
        if term.operands[0].opcode == "constant":
            return f"{numbers[0]:,} {sign}"
        return f"− {-numbers[0]:,}" if term.opcode == "add" and numbers[0] < 0 else f"{sign} {numbers[0]:,}"

    def _name(self, term: Term) -> str:
        value, kernel = term.value, self._kernel
        if term.opcode == "constant":
            return f"{term.number:,}".replace("-", "−")
        if isinstance(value, GlobalRef):
            return kernel.global_names.get(value.name, value.name) + f"{term.number:+,}" * bool(term.number)
        if isinstance(value, Argument) and value in kernel.function.arguments:
            return kernel.argument_name(kernel.function.arguments.index(value))
        if value in self._variables:
            return self._variables[value].name
        if term.opcode in _CASTS:
            return self._name(term.operands[0])
        if not isinstance(value, Instruction | Argument):
            return f"{term.number:,} × vscale" if value is None else "a constant"
        if isinstance(value, Instruction) and (known := value.source_text or value.object_name or value.callee):
            return known
        if value.name and not value.name.isdigit():
            return value.name
        return "load " * (isinstance(value, Instruction) and value.opcode == "load") + self._printer.reference(value)

    def _text(self, term: Term) -> str:
        if isinstance(term.value, Instruction):
            return self._printer.instruction(term.value)
        return "A part of a getelementptr." if term.value is None else f"{term.value.type} {self._name(term)}"


def _spelt(mode: Mode) -> str:
    registers = sorted(scale for _, scale in mode.registers)
    parts = ["symbol"] * bool(mode.symbol) + ["reg" if scale == 1 else f"{scale}×reg" for scale in registers]
    return f"[{' + '.join(parts + [f'{mode.offset:,}'] * bool(mode.offset or not parts))}]".replace("+ -", "− ")
