"""Writes a part of a routine as one LLVM function, `i64 @run(ptr %context, ptr %words)`.

The text holds numbers and our own templates, and nothing from the user's file. It is the same for every run: all that
belongs to one run lies in `%words`, an array of which `Code` gives the layout. Values pass in and out through the
context's exchange. The result is the number of the exit that it took, `RETURNED` or `AT_HEADER`.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from layoutviz.engine.trace.plan.emitter import Untraceable, leaves
from layoutviz.engine.trace.plan.operations import DIVISIONS, PURE_KINDS
from layoutviz.engine.trace.plan.plan import Edge, Op, PlanNode
from layoutviz.engine.trace.state.externals import Externals
from layoutviz.engine.trace.tiers.compiled.accesses import AccessWriter
from layoutviz.engine.trace.tiers.compiled.arithmetic import spelt
from layoutviz.engine.trace.tiers.compiled.builder import SUPPORT, SUPPORTED_SIZES
from layoutviz.engine.trace.tiers.compiled.layouts import (
    ACCESSES_BETWEEN_PAUSES,
    CACHED_DEPTHS,
    CALLEES,
    Callee,
    Context,
    Place,
    Range,
    word_offsets,
)
from layoutviz.engine.trace.tiers.compiled.parts import Code, Part, Topic
from layoutviz.errors import InputError
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.types import PointerType, Type

RETURNED, AT_HEADER = -1, -2
_OPS_PER_EFFORT = 16


def argument_offsets(types: Sequence[Type], layout: DataLayout) -> list[int]:
    """Returns the word of the exchange at which each argument begins, whether or not the callee needs it."""

    def words_of(type_: Type) -> int:
        try:
            return word_offsets(layout.bits(leaf) for _, leaf in leaves(type_, layout))[-1]
        except (Untraceable, InputError):
            return 0

    return word_offsets(64 * words_of(type_) for type_ in types)


def write_code(part: Part, layout: DataLayout, marking: Container[int], externals: Externals) -> Code:
    """The sites in `marking` also mark the bytes that they overwrite. An inert external is called only once."""
    return _Writer(part, layout, marking, externals).run()


def _accesses_in(ops: Iterable[Op]) -> int:
    return sum(op.kind == "access" for op in ops)


class _Writer(AccessWriter):
    """Translates a part's nodes and operations."""

    def __init__(self, part: Part, layout: DataLayout, marking: Container[int], externals: Externals) -> None:
        super().__init__(part)
        self.part, self.layout, self.marking, self.externals = part, layout, marking, externals
        self.facts = part.facts
        self.labels = {node: f"node{number}" for number, node in enumerate(part.nodes)}

    def run(self) -> Code:
        self._enter()
        rank, nodes = self.facts.flow.rank, self.labels.keys()
        pausing = {edge.target for node in nodes for edge in node.edges if rank[edge.target] <= rank[node]}
        if _accesses_in(op for node in nodes for op in node.ops) > ACCESSES_BETWEEN_PAUSES:
            pausing.update(nodes)
        for self.node in nodes:
            self.add(f"{self.labels[self.node]}:")
            if self.node in self.facts.loop_at:
                self._at_header()
            if self.node in pausing:
                self._pause_if_due()
            self._body()
            self._leave_node()
        slots = [f"{name} = alloca i{bits}\nstore i{bits} 0, ptr {name}" for name, bits in self.slots.items()]
        declarations = [
            f"declare {SUPPORT[name].replace(' (', f' @{name}(ptr, ptr, ').replace(', )', ')')}"
            for name in sorted(self.called)
        ]
        start = "define i64 @run(ptr %context, ptr %words) nounwind {"
        self.code.text = "\n".join([*declarations, start, *slots, *self.lines, "stop:", f"ret i64 {RETURNED}", "}"])
        return self.code

    # Control

    def _enter(self) -> None:
        part, routine, code = self.part, self.routine, self.code
        self.add(f"%exchange = load ptr, ptr {self.at('%context', Context.EXCHANGE)}")
        self.add(f"%known = load ptr, ptr {self.at('%context', Context.KNOWN_REACH)}")
        used = [register for register, users in self.facts.users.items() if not self.labels.keys().isdisjoint(users)]
        if any(op.kind == "alloca" for node in self.labels for op in node.ops):
            code.depth = self.take_words(1)
            self.add(f"%depth = load ptr, ptr {self.at('%words', code.depth)}")
        if part.is_whole:
            offsets = argument_offsets([argument.type for argument in routine.function.arguments], self.layout)
            for position, registers in routine.parameters.items():
                self.receive(registers, offsets[position])
            for register in sorted(routine.symbols.keys() & used):
                code.symbols[word := self.take_words(1)] = register
                self.set(register, self.resized(self.load("%words", word), 64, routine.widths[register]))
            if code.depth is not None:
                self.increase("%depth", 0, 1)
        else:
            made = {out for node in self.labels for op in node.ops_and_call for out in op.outs}
            made |= {phi for node in self.labels for phi in node.phis}
            needed = [register for register in used if not (part.is_loop and register in made)]
            code.inputs = sorted({*needed, *part.entry.phis} - routine.constants.keys())
            self.receive(code.inputs)
            if part.is_loop:
                code.outputs = [register for register in self.facts.of(part.entry).live_out if register in made]
        for header in self.labels:
            if header in self.facts.loop_at and not part.is_whole:  # it may begin inside a loop
                self._start_loop(header)
        self.add(f"br label %{self.labels[part.entry]}")

    def _start_loop(self, header: PlanNode) -> None:
        label, effort = self.labels[header], self.load("%context", Context.EFFORT)
        next_look = self.new(f"add i64 {effort}, {self.load('%context', Context.LOOK_EVERY)}")
        for name, value in (("start", effort), ("next_look", next_look), ("iterations", "0")):
            self.add(f"store i64 {value}, ptr {self.slot(f'%{label}.{name}')}")

    def _at_header(self) -> None:
        label = self.labels[self.node]
        iterations = self.new(f"load i64, ptr {self.slot(f'%{label}.iterations')}")
        if self.part.is_loop and self.node is self.part.entry:
            after = self.begin_if(self.new(f"icmp ne i64 {self.load('%context', Context.MUST_LEAVE)}, 0"), is_rare=True)
            self.store("%exchange", 0, iterations)
            self.send(self.node.phis, 1)
            self.add(f"ret i64 {AT_HEADER}", f"{after}:")
        self.add(f"store i64 {self.new(f'add i64 {iterations}, 1')}, ptr %{label}.iterations")
        effort, next_look = self.load("%context", Context.EFFORT), self.slot(f"%{label}.next_look")
        is_due = self.new(f"icmp uge i64 {effort}, {self.new(f'load i64, ptr {next_look}')}")
        after = self.begin_if(is_due, is_rare=True)
        self.store("%exchange", 0, self.new(f"load i64, ptr {self.slot(f'%{label}.start')}"))
        self.store("%exchange", 1, iterations)
        self.send([register for op in self.facts.of(self.node).comparisons for register in op.args], 2)
        self.ask(self.question(Topic.LOOK))
        later = self.new(f"add i64 {effort}, {self.load('%context', Context.LOOK_EVERY)}")
        self.add(f"store i64 {later}, ptr {next_look}")
        self.end_if(after)

    def _pause_if_due(self) -> None:
        """Every cycle has one of these, so the code can always be stopped, and its log never overflows."""
        effort, due = self.load("%context", Context.EFFORT), self.load("%context", Context.PAUSE_AT)
        after = self.begin_if(self.new(f"icmp uge i64 {effort}, {due}"), is_rare=True)
        must_stop = self.support("layoutviz_pause", self.question(Topic.PAUSE))
        self.add(f"br i1 {self.new(f'icmp ne i64 {must_stop}, 0')}, label %stop, label %{after}", f"{after}:")

    def _body(self) -> None:
        node = self.node
        self.code.counters[counter := self.take_words(1)] = node
        for first in range(0, max(len(node.ops), 1), ACCESSES_BETWEEN_PAUSES):
            if first:
                self._pause_if_due()
            ops, self.cursor = node.ops[first : first + ACCESSES_BETWEEN_PAUSES], ""
            self.increase("%context", Context.EFFORT, 1 + _accesses_in(ops) + len(ops) // _OPS_PER_EFFORT)
            for op in ops:
                self._op(op)
        self.increase("%words", counter, 1)
        if node.call:
            self._call(node.call)

    def _leave_node(self) -> None:
        node = self.node
        if not node.edges:
            self.send(node.results)
            if self.code.depth is not None and self.part.is_whole:
                self.increase("%depth", 0, -1)
            self.add(f"ret i64 {RETURNED}")
            return
        labels = [f"{self.labels[node]}.edge{number}" for number in range(len(node.edges))]
        if node.selector is None:
            self.add(f"br label %{labels[0]}")
        else:
            type_ = f"i{self.routine.widths[node.selector]}"
            by_case = dict(reversed(list(zip(node.cases, labels[1:], strict=False))))  # the first of equal ones counts
            cases = " ".join(f"{type_} {case}, label %{label}" for case, label in by_case.items())
            self.add(f"switch {type_} {self.get(node.selector)}, label %{labels[0]} [{cases}]")
        for label, edge in zip(labels, node.edges, strict=True):
            self.add(f"{label}:")
            self._take(edge)

    def _take(self, edge: Edge) -> None:
        if edge.target not in self.labels:
            self.store("%exchange", 0, self.new(f"load i64, ptr %{self.labels[self.part.entry]}.iterations"))
            self.send(self.code.outputs, 1)
            self.add(f"ret i64 {len(self.code.exits)}")
            self.code.exits.append(edge)
            return
        if edge.sources:
            values = [(phi, self.get(source)) for phi, source in edge.moves]  # all first: one phi may feed another
            for phi, value in values:
                self.set(phi, value)
        loop = self.facts.loop_at.get(edge.target)
        if loop and self.node not in loop.blocks:
            self._start_loop(edge.target)
        self.add(f"br label %{self.labels[edge.target]}")

    # Operations

    def _op(self, op: Op) -> None:
        size = (op.bits + 7) // 8
        if op.kind in PURE_KINDS:
            self._pure(op)
        elif op.kind == "access":
            self.log(op)
            if op.detail in self.marking:
                self.mark(op)
        elif op.kind == "read" and size in SUPPORTED_SIZES:
            self.read(op, size)
        elif op.kind == "write" and size in SUPPORTED_SIZES:
            self.write(op, size)
        elif op.kind in ("copy", "fill"):
            self.support(f"layoutviz_{op.kind}", self.place(op, 2), *map(self.word, op.args))
        elif op.kind == "check":
            self._check(op)
        elif op.kind == "alloca" and op.args[0] in self.routine.constants:
            self._stack_slot(op)
        elif op.kind == "relate" or (op.kind == "external" and self.externals.is_inert(op)):
            self._first_few_times(op)
        elif op.kind == "external" and self.externals.only_draws(op):
            self._draw(op)
        elif op.kind == "external":
            self._external(op)
        else:
            self._in_python(op)

    def _external(self, op: Op) -> None:
        """Takes a block from a pool or gives one back where it can, and leaves all else to Python."""
        kind, question = self.externals.kind(op), self.code.words
        if op.outs and (kind, len(op.args)) == ("calloc", 2):
            count, size = (self.new(f"call i64 @llvm.umin.i64(i64 {self.word(at)}, i64 {1 << 31})") for at in op.args)
            done = self.support("layoutviz_allocate", self.place(op), self.new(f"mul i64 {count}, {size}"), 1)
        elif op.outs and op.args and kind == "allocate":
            done = self.support("layoutviz_allocate", self.place(op), self.word(op.args[0]), 0)
        elif op.args and not op.outs and kind == "harmless":
            done = self.support("layoutviz_free", self.place(op), self.word(op.args[0]))
        else:
            self._in_python(op)
            return
        for out in op.outs:
            self.set(out, self.resized(done, 64, self.routine.widths[out]))
        after = self.begin_if(self.new(f"icmp eq i64 {done}, 0"))
        self.send(op.args)
        self.ask(question)
        self.receive(op.outs)
        self.end_if(after)

    def _draw(self, op: Op) -> None:
        """Draws a random number. Python does so the first time, and notes it for the user."""
        place, (out,) = self.place(op), op.outs
        first_time, after = self.new_label(), self.new_label()
        self.leave_if(self.new(f"icmp eq i64 {self.load('%words', place + Place.DRAWS)}, 0"), first_time)
        self.set(out, self.resized(self.support("layoutviz_draw", place), 64, self.routine.widths[out]))
        self.add(f"br label %{after}", f"{first_time}:")
        self.send(op.args)
        self.ask(place)
        self.receive(op.outs)
        self.end_if(after)

    def _in_python(self, op: Op) -> None:
        self.send(op.args)
        self.ask(self.question(Topic.OPERATION, op))
        self.receive(op.outs)

    def _first_few_times(self, op: Op) -> None:
        """Asks Python to do an operation that only teaches it something, until it answers that it knows enough."""
        question = self.question(Topic.OPERATION, op, 2)
        after = self.begin_if(self.new(f"icmp eq i64 {self.load('%words', question + 1)}, 0"), is_rare=True)
        self.send(op.args)
        self.store("%words", question + 1, self.ask(question))
        self.end_if(after)

    def _pure(self, op: Op) -> None:
        operands, result = [self.get(register) for register in op.args], f"%v{next(self._numbers)}"
        lines = spelt(op, result, operands)
        if lines is None:
            self._in_python(op)
            return
        if op.kind in DIVISIONS and not self.routine.constants.get(op.args[1]):
            after = self.begin_if(self.new(f"icmp eq i{op.bits} {operands[1]}, 0"), is_rare=True)
            self._in_python(op)  # which fails
            self.add("br label %stop", f"{after}:")
        self.add(*lines)
        self.set(op.outs[0], result)

    def _check(self, op: Op) -> None:
        """Keeps the extremes. An index out of range goes to Python at once, so that the message names the first."""
        value = key = self.word(op.args[0])
        if isinstance(op.origin.operands[op.detail.operand].type, PointerType):
            key = self.support("layoutviz_offset", self.place(op), value)
        if op.detail.extent:
            after = self.begin_if(self.new(f"icmp uge i64 {key}, {op.detail.extent}"), is_rare=True)
            self._in_python(op)
            self.end_if(after)
        self.code.ranges[first := self.take_words(len(Range))] = op
        for test, extreme, holder in (("slt", Range.LOWEST, Range.AT_LOWEST), ("sgt", Range.HIGHEST, Range.AT_HIGHEST)):
            after = self.begin_if(self.new(f"icmp {test} i64 {key}, {self.load('%words', first + extreme)}"))
            self.store("%words", first + extreme, key)
            self.store("%words", first + holder, value)
            self.end_if(after)

    def _stack_slot(self, op: Op) -> None:
        """Asks for a slot's address once for each depth of recursion. The last word, for all deeper ones, stays 0."""
        question = self.question(Topic.OPERATION, op, 2 + CACHED_DEPTHS)
        depth = self.new(f"call i64 @llvm.umin.i64(i64 {self.load('%depth', 0)}, i64 {CACHED_DEPTHS})")
        address = self.load(self.at("%words", question + 1), depth)
        self.set(op.outs[0], self.resized(address, 64, self.routine.widths[op.outs[0]]))
        after = self.begin_if(self.new(f"icmp eq i64 {address}, 0"), is_rare=True)
        self.send(op.args)
        self.ask(question)
        self.receive(op.outs)
        self.end_if(after)

    def _call(self, call: Op) -> None:
        """Makes a call through `run.c`, which also pauses before it and after it."""
        function, arguments = call.detail
        offsets = argument_offsets([value.type for value in call.origin.operands[1:]], self.layout)
        for offset, registers in zip(offsets, arguments, strict=False):
            self.send(registers, offset)
        word = self.question(Topic.CALLEE, call)
        self.question(Topic.PAUSE)
        self.question(Topic.TOO_DEEP, call)
        self.take_words(len(Callee) * (1 if function else CALLEES))
        if function:
            must_stop = self.support("layoutviz_call", word)
        else:
            must_stop = self.support("layoutviz_call_at", word, self.word(call.args[0]))
        self.leave_if(self.new(f"icmp ne i64 {must_stop}, 0"), "stop")
        self.receive(call.outs)
