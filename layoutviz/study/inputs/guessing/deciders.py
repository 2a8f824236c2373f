"""Follows a value of a finished or failed run back to the inputs that decided it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.mangling import demangled
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import Argument, Value
from layoutviz.study.inputs.guessing.executions import Executions, nearest_first
from layoutviz.units import listed

CAPTURE_ADVICE = "`layoutviz capture` takes the real values from a run of the program."
_MOST_NAMED = 3


@dataclass(frozen=True)
class Input:
    """A number or a pointer that the function takes from its caller, and that `--arg` can set."""

    name: str
    value: float | None  # None for a pointer to an object of its own
    is_guessed: bool
    position: int | None = None  # of a scalar argument

    def phrase(self) -> str:
        if self.value is None:
            return f"the pointer {self.name}, which was taken to lead to an object of its own (0 makes it null)"
        if self.is_guessed:
            return f"{self.name}, which was not given and was taken to be {self.value:,} (set it with --arg)"
        return f"{self.name} = {self.value:,}"


class Deciders:
    """The inputs behind some values, the nearest first. `calls` lead from the kernel to their function, if known."""

    def __init__(self, executions: Executions, values: Sequence[Value], calls: Sequence[Instruction] = ()) -> None:
        self._executions = executions
        self.record, self.kernel = executions.record, executions.record.kernel
        self.inputs: dict[Value, Input] = {}  # by the argument or the load that gives it
        self.bodiless: list[str] = []  # phrases for the results of functions that have no body
        self._made_up_contents: list[str] = []
        self._given_otherwise: list[str] = []
        self.passed: dict[Value, Value] = {}  # for a callee's parameter, what its caller passes
        self._sites = {site.instruction: number for number, site in enumerate(self.record.sites) if not site.is_store}
        for call in calls:
            self._enter(call)
        self.values = nearest_first(values, self._sources)  # it notes each input that it meets

    @property
    def guessed(self) -> list[str]:
        """The phrases for the guessed inputs. Numbers come first, since most pointers do lead to an object."""
        guesses = [found for found in self.inputs.values() if found.is_guessed]
        numbers = [found.phrase() for found in guesses if found.value is not None]
        return [*numbers, *self._made_up_contents, *(found.phrase() for found in guesses if found.value is None)]

    @property
    def given(self) -> list[str]:
        return [*(found.phrase() for found in self.inputs.values() if not found.is_guessed), *self._given_otherwise]

    @property
    def reads_made_up_data(self) -> bool:
        return bool(self._made_up_contents)

    def sentence(self) -> str:
        """Names the inputs, from those that the user can trust least to those that they gave."""
        phrases = list(dict.fromkeys([*self.bodiless, *self.guessed, *self.given]))
        if not phrases:
            return "The code's own constants decide it."
        sentence = f"It is decided by {'; and by '.join(phrases[:_MOST_NAMED])}."
        if self.bodiless:
            sentence += " Add that function's code to the file, or choose a --function that comes after the test."
        if (self.bodiless or self.guessed) and not self.kernel.captured:
            sentence += f" {CAPTURE_ADVICE}"
        return sentence

    def _enter(self, call: Instruction) -> None:
        callee = self.kernel.module.definition(call.callee)
        if callee and callee is not self.kernel.function:
            self.passed.update(zip(callee.arguments, call.operands[1:], strict=False))

    def _sources(self, value: Value) -> list[Value]:
        """Returns what `value` is computed from. It notes an input, and returns nothing for it."""
        if isinstance(value, Argument):
            return self._sources_of_argument(value)
        if not isinstance(value, Instruction):
            return []
        if value in self._sites:
            stored = self._stored_in(value.pointer) if value.opcode == "load" else []
            if not stored:
                self._note_load(value)
            return stored
        if value.opcode == "phi":  # the branches that chose among its values count too
            ran = [block for block in value.targets if self.record.block_counts[block]]
            conditions = [operand for block in ran for operand in block.terminator.operands[:1]]
            return [*map(value.incoming, ran), *conditions]
        if value.opcode in CALLS:
            return self._sources_of_result(value)
        return value.operands

    def _stored_in(self, pointer: Value) -> list[Value]:
        """Returns what the run stored in a local variable, with the conditions under which it did or did not."""
        if not (isinstance(pointer, Instruction) and pointer.opcode == "alloca"):
            return []
        counts = self.record.block_counts
        stores = [site.instruction for site in self.record.sites if site.instruction.opcode == "store"]
        stores = [store for store in stores if store.pointer is pointer and counts[store.block]]
        branches = [block.terminator for block, count in counts.items() if count and len(block.successors) > 1]
        blocks = {store.block for store in stores}
        conditions = [branch.operands[0] for branch in branches if not blocks.isdisjoint(branch.targets)]
        return [*(store.operands[0] for store in stores), *conditions]

    def _sources_of_argument(self, argument: Argument) -> list[Value]:
        kernel = self.kernel
        if argument not in kernel.function.arguments:
            if argument not in self.passed:
                home = next(function for function in kernel.module.functions.values() if argument in function.arguments)
                for call in self._executions.calls_of(home)[-1:]:
                    self._enter(call)
            return [self.passed[argument]] if argument in self.passed else []
        position = kernel.function.arguments.index(argument)
        name = kernel.argument_name(position)
        if position in kernel.arguments:
            is_guessed = position in kernel.guessed_arguments
            self.inputs[argument] = Input(name, kernel.arguments[position], is_guessed, position)
        elif name in self.record.invented_sizes and name not in kernel.by_reference:  # it is null
            self.inputs[argument] = Input(name, 0, name not in kernel.fields)
        elif kernel.setup(name).address is not None:
            self._given_otherwise.append(f"the address of {name}")
        elif isinstance(argument.type, PointerType) and name not in kernel.by_reference:
            self._note_pointer(argument, name)
        return []

    def _note_pointer(self, pointer: Value, name: str) -> None:
        if self.kernel.setup(name).data is None:
            self.inputs[pointer] = Input(name, None, is_guessed=True)

    def _sources_of_result(self, call: Instruction) -> list[Value]:
        if callee := self.kernel.module.definition(call.callee):
            self._enter(call)
            ran = [block for block in callee.blocks if self.record.block_counts[block]]
            return [operand for block in ran for operand in block.terminator.operands[:1]]
        name = call.callee or "a function pointer"
        if name not in self.record.assumed_results:
            return call.operands[1:]
        result = self.record.assumed_results[name]
        self.bodiless.append(f"{demangled(name)}, which has no body here, so its result was taken to be {result}")
        return []

    def _note_load(self, load: Instruction) -> None:
        record = self.record
        objects = sorted(record.site_objects.get(self._sites[load], ()))
        if names := record.size_readers.get(load):
            name = list(names)[-1]
            self.inputs[load] = Input(name, record.invented_sizes[name], name not in self.kernel.fields)
        elif load in record.pointer_readers:
            self._note_pointer(load, record.pointer_readers[load])
        elif not record.invented_data.isdisjoint(objects):
            phrase = f"the contents of {listed(objects)}, which are made up (give them with --data)"
            self._made_up_contents.append(phrase)
        elif objects:
            self._given_otherwise.append(f"the contents of {listed(objects)}")
