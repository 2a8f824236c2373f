"""The address graph: the operations behind one access's address, before and after the passes."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

from layoutviz.analysis.address_terms import AddressTerm, slice_of
from layoutviz.analysis.addressing import Addressing, AddressMode, InductionVariable, is_invariant
from layoutviz.errors import UsageError
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.printer import FunctionPrinter
from layoutviz.ir.values import Argument, GlobalRef
from layoutviz.pipeline.exhibits import Emphasis, Graph, Node
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import site_selections
from layoutviz.study.session import Evaluation
from layoutviz.study.views.viewpoint import MOST_CHOICES, AccessChoice, Viewpoint
from layoutviz.units import counted

_MOST_NODES, _DEEPEST, _DEEPEST_FORMULA = 20, 7, 3
_SIGNS = {
    "add": "+", "sub": "−", "mul": "×", "udiv": "/", "sdiv": "/", "urem": "%", "srem": "%",
    "shl": "<<", "lshr": ">>", "ashr": ">>", "and": "&", "or": "|", "xor": "^",
}  # fmt: skip
_CASTS = ("sext", "zext", "trunc")


@dataclass(frozen=True)
class OperationNode(Node):
    """A node whose emphasis is `warning` for a multiply or a division, `faint` if it costs nothing, and `strong` for
    the access or a loop counter."""

    hoisted: bool = False  # it runs outside the access's innermost loop
    uncounted: Node | None = None  # its words without how often it runs, if they say that


def without_figures(graph: Graph) -> Graph:
    """Returns an address's graph with no word of what it costs, or of how often its operations run."""
    nodes: list[Node] = []
    for node in graph.nodes:
        if isinstance(node, OperationNode) and node.uncounted:
            nodes.append(replace(node, label=node.uncounted.label, detail=node.uncounted.detail))
        else:
            nodes.append(node)
    return replace(graph, nodes=tuple(nodes), caption="" if nodes else graph.caption)


@dataclass(frozen=True)
class AddressGraphs:
    """Holds all that the picture shows."""

    choices: tuple[AccessChoice, ...]  # the costliest address first
    chosen: int | None
    before: Graph
    after: Graph


def addresses(evaluation: Evaluation, view: Viewpoint) -> AddressGraphs:
    """Computes the picture's data for a viewpoint."""
    return address_graphs(evaluation.before, evaluation.after, view.access)


def address_graphs(before: Stage, after: Stage, access: int | None) -> AddressGraphs:
    """Returns an access's graphs. For None, or one that does not run, it takes that with the costliest address."""
    if before.kernel is None or not before.trace.site_objects:
        why = "The kernel makes no access." if before.kernel else "A recorded trace has no code."
        return AddressGraphs((), None, Graph("Before", (), (), why), Graph("After", (), (), why))
    labels, selections = site_labels(before), site_selections(before)
    sites = sorted(before.trace.site_objects)
    ranked = sorted(range(len(sites)), key=lambda number: -_cost(before, sites[number]))
    chosen = access if access is not None and access in ranked else ranked[0]
    choices = tuple(
        AccessChoice(number, str(labels[sites[number]]), selections[sites[number]])
        for rank, number in enumerate(ranked)
        if rank < MOST_CHOICES or number == chosen
    )
    old_site = sites[chosen]
    new_site, text = _successor(before, old_site, after), labels[old_site].text
    return AddressGraphs(
        choices,
        chosen,
        _GraphWriter(before, old_site).graph("Before", text),
        Graph("After", (), (), "The passes removed this access.")
        if new_site is None
        else _GraphWriter(after, new_site).graph("After", text),
    )


def check_access(before: Stage, access: int | None) -> None:
    """Raises `UsageError` unless an access of that number runs."""
    count = len(before.trace.site_objects) if before.kernel else 0
    if access is not None and not 0 <= access < count:
        hint = f"those that run are numbered from 0 to {count - 1}" if count else "the input has none in code"
        raise UsageError(f"there is no access {access}; {hint}")


def _successor(before: Stage, site: int, after: Stage) -> int | None:
    """Returns, of the sites that stand for this one after the passes, the one that runs most."""
    if after is before:
        return site
    old, trace = before.trace.sites[site], after.trace
    copies = [
        number
        for number, new in enumerate(trace.sites)
        if number in trace.site_objects
        and new.is_store == old.is_store
        and (not old.is_in_library or new.reference == old.reference)
        and old.instruction.access_id in (new.instruction.access_id, *new.instruction.merged_from)
    ]
    return max(copies, key=lambda number: trace.site_counts[number], default=None)


def _address(stage: Stage, number: int) -> tuple[Addressing, AddressTerm, int]:
    """Returns the analysis of a site's function, the site's pointer, and which operand that is."""
    site = stage.trace.sites[number]
    slot = site.reference.pointer
    addressing = stage.addressing[site.function]
    return addressing, addressing.terms.of(site.instruction.operands[slot]), slot


def _cost(stage: Stage, site: int) -> int:
    """Sums the weighted runs of all operations behind one address, although other addresses may share some."""
    addressing, pointer, _ = _address(stage, site)
    unfolded = (term for term in slice_of([pointer]) if term not in addressing.folded)
    return sum(addressing.weight(term) * stage.trace.block_counts[term.block] for term in unfolded if term.block)


class _GraphWriter:
    """Words the nodes of one site's graph, and cuts a large graph down."""

    def __init__(self, stage: Stage, site_number: int) -> None:
        assert stage.kernel
        self._stage, self._kernel = stage, stage.kernel
        self._site_number, self._site = site_number, stage.trace.sites[site_number]
        self._runs = stage.trace.block_counts
        self._addressing, self._pointer, self._slot = _address(stage, site_number)
        self._variables = DebugInfo(stage.kernel.module).variables(self._site.function)
        self._printer = FunctionPrinter(self._site.function)
        self._loop = self._addressing.flow.innermost_loop.get(self._site.instruction.block)

    def graph(self, title: str, text: str) -> Graph:
        """Goes breadth first from the access, so that what is cut off is the farthest from it."""
        count = int(self._stage.trace.site_counts[self._site_number])
        kind = "store" if self._site.is_store else "load"
        if self._site.is_in_library:
            mode = "passed to the library"
        else:
            mode = _mode_text(self._addressing.modes[self._site.instruction, self._slot])
        detail = f"Runs {counted(count, 'time')}. Addressing mode: {mode}."
        label = f"{kind} {text}\n{mode}"
        nodes: list[Node] = [OperationNode(label, "strong", detail, uncounted=Node(label))]
        numbers, edges = {self._pointer: 1}, [(1, 0)]
        pending = deque([(self._pointer, 1)])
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
        cost = _cost(self._stage, self._site_number)
        caption = f"this address costs {cost:,}, or {cost / count:.3g} for each access"
        return Graph(title, tuple(nodes), tuple(edges), caption)

    def _inputs(self, term: AddressTerm) -> list[AddressTerm]:
        """Returns the operands that get nodes. Constants and a counter's own increments go into its label instead."""
        parts = term.operands
        if counter := self._addressing.counters.get(term):
            parts = [part for part in (*counter.starts, *(step for _, step in counter.steps)) if part.operands]
            parts = [part for part in parts if part.block not in counter.loop.blocks or part.opcode != "phi"]
        elif term.opcode == "phi":
            rank = self._addressing.flow.rank
            parts = [part for part in parts if not (part.block and term.block) or rank[part.block] < rank[term.block]]
        return [part for part in dict.fromkeys(parts) if part.opcode != "constant"]

    def _summary(self, term: AddressTerm) -> Node:
        """Returns one node for a term and all that it is computed from."""
        if term in self._addressing.counters:
            return self._node(term)
        hidden = [part for part in slice_of([term], lambda part: part not in self._addressing.counters) if part.kind]
        if not hidden:
            return self._node(term)
        multiplies = sum(part.kind in ("multiply", "divide") for part in hidden)
        label = f"… {counted(len(hidden), 'more operation')}"
        return OperationNode(
            f"{label}\n{multiplies:,} multiplying" if multiplies else label,
            "warning" if multiplies else "plain",
            f"Left out of the picture: {self._text(term)}, and what that is computed from.",
        )

    def _node(self, term: AddressTerm) -> Node:
        if counter := self._addressing.counters.get(term):
            return self._counter(term, counter)
        if not term.operands or term.opcode == "phi":
            label = f"{self._name(term)}\nphi" if term.opcode == "phi" else self._name(term)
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
        sign, code = self._operator(term), self._text(term)
        if emphasis == "faint":
            return OperationNode(f"{sign}\n{brief}", emphasis, f"{fate} {code}")
        return OperationNode(f"{sign}\n{brief}", emphasis, f"{fate} {code}", hoisted, Node(sign, detail=code))

    def _counter(self, phi: AddressTerm, counter: InductionVariable) -> Node:
        start = " or ".join(map(self._formula, counter.starts))
        step = " + ".join(
            f"−{self._formula(term, is_factor=True)}" if sign < 0 else self._formula(term)
            for sign, term in counter.steps
        )
        runs = sum(self._runs[term.block] for term in counter.increments if term.kind and term.block)
        detail = f"A counter of a loop at depth {counter.loop.depth}; stepping it takes {counted(runs, 'addition')}."
        label = f"{self._name(phi)}\nfrom {start}" + (", " if len(start + step) < 20 else "\n") + f"step {step}"
        code = self._text(phi)
        return OperationNode(label, "strong", f"{detail} {code}", uncounted=Node(label, detail=code))

    def _formula(self, term: AddressTerm, is_factor: bool = False, depth: int = _DEEPEST_FORMULA) -> str:
        """Spells a term as in `out + 8·i`. A factor gets parentheses where it needs them."""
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

    def _operator(self, term: AddressTerm) -> str:
        """Spells an operation with its constant operand, as in `× 8`."""
        if term.opcode in _CASTS:
            return f"{term.opcode} i{term.bits}"
        sign = _SIGNS.get(term.opcode, term.opcode)
        numbers = [operand.number for operand in term.operands if operand.opcode == "constant"]
        if term.opcode not in _SIGNS or not numbers:
            return sign
        if term.opcode in ("and", "or", "xor") and numbers[0] > 255:
            return f"{sign} {numbers[0]:#x}"
        if term.operands[0].opcode == "constant":
            return f"{numbers[0]:,} {sign}"
        return f"− {-numbers[0]:,}" if term.opcode == "add" and numbers[0] < 0 else f"{sign} {numbers[0]:,}"

    def _name(self, term: AddressTerm) -> str:
        """Returns the source's name for a value where there is one, and else the IR's."""
        value, kernel = term.value, self._kernel
        if term.opcode == "constant":
            return f"{term.number:,}".replace("-", "−")
        if isinstance(value, GlobalRef):
            return kernel.global_names.get(value.name, value.name) + (f"{term.number:+,}" if term.number else "")
        if isinstance(value, Argument) and value in kernel.function.arguments:
            return kernel.argument_name(kernel.function.arguments.index(value))
        if value in self._variables:
            return self._variables[value].name
        if term.opcode in _CASTS:
            return self._name(term.operands[0])
        if not isinstance(value, Instruction | Argument):
            return f"{term.number:,} × vscale" if value is None else "a constant"
        if isinstance(value, Instruction) and (name := value.source_text or value.object_name or value.callee):
            return name
        if value.name and not value.name.isdigit():
            return value.name
        reference = self._printer.reference(value)
        return f"load {reference}" if isinstance(value, Instruction) and value.opcode == "load" else reference

    def _text(self, term: AddressTerm) -> str:
        if isinstance(term.value, Instruction):
            return self._printer.instruction(term.value)
        return "A part of a getelementptr." if term.value is None else f"{term.value.type} {self._name(term)}"


def _mode_text(mode: AddressMode) -> str:
    """Spells an addressing mode as in `[reg + 8×reg − 16]`."""
    parts = ["symbol"] if mode.symbol else []
    parts += ["reg" if scale == 1 else f"{scale}×reg" for scale in sorted(scale for _, scale in mode.registers)]
    if mode.offset or not parts:
        parts.append(f"{mode.offset:,}")
    return f"[{' + '.join(parts)}]".replace("+ -", "− ")
