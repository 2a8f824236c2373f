"""Traces a branch's condition back to the inputs that decided it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import Argument, Value
from layoutviz.study.inputs.functions import demangled
from layoutviz.units import listed

_MOST_NAMED = 3


@dataclass
class Deciders:
    """Phrases that name the inputs, by how far the user can trust them."""

    bodiless: list[str] = field(default_factory=list)  # results of functions that have no body
    guessed: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)

    def sentence(self) -> str:
        phrases = list(dict.fromkeys([*self.bodiless, *self.guessed, *self.given]))
        if not phrases:
            return "The code's own constants decide it."
        sentence = f"It is decided by {'; and by '.join(phrases[:_MOST_NAMED])}."
        if self.bodiless:
            sentence += " Add that function's code to the file, or choose a --function that comes after the test."
        return sentence


def deciders_of(trace: Trace, path: Sequence[tuple[Function, Instruction]]) -> Deciders:
    """`path` holds the calls from the kernel to a branch, and then the branch."""
    search = _Search(trace)
    for _, call in path[:-1]:
        search.enter(call)
    search.follow(path[-1][1].operands[:1])
    return search.found


class _Search:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.kernel = trace, trace.kernel
        self.found = Deciders()
        self._passed: dict[Value, Value] = {}  # a callee's parameter: what its caller passes
        self._sites = {site.instruction: number for number, site in enumerate(trace.sites) if not site.is_store}

    def enter(self, call: Instruction) -> None:
        callee = self.kernel.module.definition(call.callee)
        if callee and callee is not self.kernel.function:
            self._passed.update(zip(callee.arguments, call.operands[1:], strict=False))

    def follow(self, values: Sequence[Value]) -> None:
        nearest_first, seen = list(values), set(values)
        for value in nearest_first:
            for source in self._sources(value):
                if source not in seen:
                    seen.add(source)
                    nearest_first.append(source)

    def _sources(self, value: Value) -> list[Value]:
        """What `value` is made from. An input is recorded, and has none."""
        if value in self._passed:
            return [self._passed[value]]
        if isinstance(value, Argument) and value in self.kernel.function.arguments:
            self._note_argument(self.kernel.function.arguments.index(value))
        if not isinstance(value, Instruction):
            return []
        if value in self._sites:
            self._note_load(self._sites[value])
            return []
        if value.opcode == "phi":  # the branches that chose among its values count too
            ran = [block for block in value.targets if self.trace.block_counts[block]]
            conditions = [operand for block in ran for operand in block.terminator.operands[:1]]
            return [*map(value.incoming, ran), *conditions]
        if value.opcode in CALLS:
            return self._sources_of_result(value)
        return value.operands

    def _sources_of_result(self, call: Instruction) -> list[Value]:
        if callee := self.kernel.module.definition(call.callee):
            self.enter(call)
            ran = [block for block in callee.blocks if self.trace.block_counts[block]]
            return [operand for block in ran for operand in block.terminator.operands[:1]]
        name = call.callee or "a function pointer"
        if name not in self.trace.assumed_results:
            return call.operands[1:]
        result = self.trace.assumed_results[name]
        self.found.bodiless.append(f"{demangled(name)}, which has no body here, so its result was taken to be {result}")
        return []

    def _note_argument(self, position: int) -> None:
        name = self.kernel.argument_name(position)
        if position in self.kernel.arguments:
            self._note_number(
                name, self.kernel.arguments[position], is_guessed=position in self.kernel.guessed_arguments
            )
        elif self.kernel.setup(name).address is None:
            self.found.guessed.append(f"the pointer {name}, which was taken to lead to an object of its own")
        else:
            self.found.given.append(f"the address of {name}")

    def _note_number(self, name: str, value: float, *, is_guessed: bool) -> None:
        if is_guessed:
            self.found.guessed.append(f"{name}, which was not given and was taken to be {value:,} (set it with --arg)")
        else:
            self.found.given.append(f"{name} = {value:,}")

    def _note_load(self, site: int) -> None:
        objects = sorted(self.trace.site_objects.get(site, ()))
        sizes = self.trace.sizes_read_by(self.trace.sites[site].instruction)
        for name, value in sizes.items():
            self._note_number(name, value, is_guessed=name not in self.kernel.fields)
        if sizes or not objects:
            return
        if self.trace.invented_data.isdisjoint(objects):
            self.found.given.append(f"the contents of {listed(objects)}")
        else:
            self.found.guessed.append(f"the contents of {listed(objects)}, which are made up (give them with --data)")
