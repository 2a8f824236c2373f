"""One stage, made ready to run: its memory, its arguments and its code."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from layoutviz.analysis.library import is_namesake
from layoutviz.engine.kernel.work_items import built_ins
from layoutviz.engine.trace.inventions import Pointer, external_kind, inventions_of
from layoutviz.engine.trace.plan.emitter import Untraceable, float_width, leaves
from layoutviz.engine.trace.plan.operations import float_bits
from layoutviz.engine.trace.trace import PlacedObject
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.llvm.execute import Code, Program
from layoutviz.llvm.harness import Purpose, Replay, Wiring, harness
from layoutviz.llvm.watched_heap import parameters_of
from layoutviz.llvm.work_groups import WorkGroups
from layoutviz.study.native.arena import Arena, Block
from layoutviz.study.native.checks import add_checks
from layoutviz.study.native.inputs import Inputs, variables_of
from layoutviz.study.native.seeding import seeded

SUBJECTS = "the code before the passes", "the code after the passes"
_SPARE_BYTES = 1 << 16  # stands for each allocation that the traced code never touches
_WORD = 8

_MOST_WORK_ITEMS = 1 << 16  # they run one at a time


class Side:
    """`number` is 0 before the passes and 1 after them. `checked` is for `verify`: guards, and exact arithmetic."""

    _held_kinds: tuple[str, ...] = ("global", "argument", "pointee", "heap")
    _replayed_kinds: tuple[str, ...] = ("allocate", "realloc", "posix_memalign", "random", "size", "one")

    def __init__(self, inputs: Inputs, number: int, *, checked: bool) -> None:
        self.inputs, self.number, self.stage = inputs, number, inputs.stages[number]
        self.trace, self._pointers = self.stage.trace, dict[int, None]()
        self.kernel, self.subject = self.trace.kernel, SUBJECTS[number]
        self._purpose = Purpose.ONE_RUN if checked else Purpose.TIMING
        held = [
            o for o in self.trace.objects if o.name not in inputs.left_in_place and o.extent.kind in self._held_kinds
        ]
        self.arena = Arena([self._block(placed) for placed in held], guarded=checked)
        self._fill()
        module, function = self.kernel.module, self.kernel.function
        self.result_bytes = 0 if function.return_type == t.VOID else module.data_layout.store_size(function.return_type)
        self.result = self.arena.extra("the return value", self.result_bytes)
        self.wiring = self._wiring()
        self.segments = self.arena.images()

    @cached_property
    def program(self) -> Program:
        return self._program(harness(self.kernel.module, self.kernel.function.name, self.wiring, self._purpose))

    def _program(self, code: Code) -> Program:
        spans = {b.name: (b.offset + b.span[0], b.span[1] - b.span[0]) for b in self.arena.blocks.values()}
        local = [span for name, span in spans.items() if name in self.inputs.local]
        return Program(
            self.subject,
            code,
            self.segments,
            list(self._pointers),
            [span for name, span in spans.items() if name not in self.inputs.local],
            self._work_groups(local) if self.inputs.is_gpu_kernel else None,
        )

    def _block(self, placed: PlacedObject) -> Block:
        extent, known = placed.extent, self.inputs.objects.get(placed.name)
        low, high = known.pairing.span(self.number) if known else (extent.low, extent.high)
        if extent.kind in ("global", "heap"):  # the others are only as large as the code before the passes shows
            high = max(high, extent.high)
        return Block(placed.name, placed.address, (extent.low, extent.high), (low, high), extent.align)

    def _fill(self) -> None:
        for block in reversed(self.arena.blocks.values()):  # where objects overlap the first one wins, as in the model
            memory, (low, high) = block.segment.memory, block.writable
            if known := self.inputs.objects.get(block.name):
                known.pairing.scatter(self.number, memory, block.origin, known.data)
            else:
                memory[block.origin + low : block.origin + high] = seeded(block.name, set(), low, high)
        for (name, offset), target in self.inputs.inventions.pointers.items():
            if (holder := self.arena.blocks.get(name)) and (known := self.inputs.objects.get(name)):
                self._put(holder, known.pairing.actual(self.number, known.pairing.logical(0, offset)), target or 0)

    def _put(self, block: Block, offset: int, value: Pointer | int, size: int = _WORD) -> None:
        if isinstance(value, Pointer):
            target = self.arena.blocks.get(value.object)
            value = target.offset + value.offset if target else 0
            if target:
                self._pointers[block.offset + offset] = None
        data = (value % (1 << 8 * size)).to_bytes(size, "little")
        block.segment.memory[block.origin + offset :][:size] = np.frombuffer(data, np.uint8)

    def _wiring(self) -> Wiring:
        module, blocks, known = self.kernel.module, self.arena.blocks, self.inputs.objects
        variables = {variable.name: name for name, variable in variables_of(self.kernel).items() if name in blocks}
        initialised = {
            symbol: (module.global_bytes(symbol) or 0) - self.kernel.setup(name).declared_gap
            for symbol, name in variables.items()
            if (known[name].from_initialiser if name in known else module.globals[symbol].initialiser)
        }
        return Wiring(
            self._arguments(),
            self.result.offset,
            {symbol: blocks[name].offset for symbol, name in variables.items()},
            initialised,
            self._replays(),
            self._idle(),
            built_ins(module, self.kernel.function),
        )

    def _idle(self) -> list[str]:
        return [name for name in self.kernel.module.functions if _library_kind(self.kernel.module, name) == "harmless"]

    def _arguments(self) -> list[int]:
        kernel, layout = self.kernel, self.kernel.module.data_layout
        sizes = [max(layout.store_size(argument.type), _WORD) for argument in kernel.function.arguments]
        slots, starts = self.arena.extra("the arguments", sum(sizes)), [sum(sizes[:n]) for n in range(len(sizes))]
        for position, (argument, start) in enumerate(zip(kernel.function.arguments, starts, strict=True)):
            given = kernel.arguments.get(position, kernel.default_size)
            for member, (offset, leaf) in enumerate(leaves(argument.type, layout)):
                if isinstance(leaf, t.PointerType):
                    self._put(slots, start + offset, self.inputs.inventions.arguments.get((position, member), 0))
                else:
                    self._put(slots, start + offset, _bits(given, leaf), layout.store_size(leaf))
        return [slots.offset + start for start in starts]

    def _recorded_results(self) -> dict[Instruction, list[tuple[Pointer | int, int]]]:
        recorded = self.inputs.inventions.results
        if recorded and self.kernel.module is not self.inputs.kernel.module:
            return inventions_of(self.trace, self.stage.checkpoint).results
        return recorded

    def _replays(self) -> dict[Instruction, Replay]:
        """Allocations, random numbers and sizes from the C library are those of the model."""
        recorded, module = self._recorded_results(), self.kernel.module
        kinds = {
            call: kind
            for function in module.functions.values()
            for call in function.instructions()
            if call.callee in module.functions and not module.definition(call.callee) and call.type != t.VOID
            if (kind := _library_kind(module, call.callee or "")) in self._replayed_kinds
        }
        if kinds:
            self.arena.blocks["spare memory"] = spare = self.arena.extra("spare memory", _SPARE_BYTES)
        replays = {}
        for call, kind in kinds.items():
            last: Pointer | int = {"size": self.kernel.default_size, "one": 1, "random": 0}.get(
                kind, Pointer(spare.name)
            )
            if kind == "random" and call not in recorded:  # the C library's numbers will do
                continue
            results = recorded.get(call, [])
            if "zeroed" in parameters_of(call.callee or ""):  # the model may hand out a freed block again
                kind, results = "zeroed", [(block, self._size_of(block)) for block, _ in results]
            entries = [(0, len(results) + 1), *results, (last, 0)]
            queue = self.arena.extra("a queue", 2 * _WORD * len(entries))
            for index, value in enumerate(value for entry in entries for value in entry):
                self._put(queue, _WORD * index, value)
            replays[call] = Replay(queue.offset, kind)
        self.arena.blocks.pop("spare memory", None)
        return replays

    def _size_of(self, pointer: Pointer | int) -> int:
        block = self.arena.blocks.get(pointer.object) if isinstance(pointer, Pointer) else None
        return block.modelled[1] if block else 0

    def _work_groups(self, local: list[tuple[int, int]]) -> WorkGroups:
        launch = self.kernel.launch
        assert launch
        count = min(len(launch.traced_groups()[0]), _MOST_WORK_ITEMS // launch.group_size)
        return WorkGroups(launch.grid, launch.block, count, local)


class TrialSide(Side):
    """With other arguments the code may allocate and draw other numbers than in the model, so those calls are real."""

    _held_kinds = ("global", "argument", "pointee")
    _replayed_kinds = ("size", "one")

    def __init__(self, inputs: Inputs, number: int) -> None:
        super().__init__(inputs, number, checked=True)
        self._programs: dict[bool, Program] = {}

    def _recorded_results(self) -> dict[Instruction, list[tuple[Pointer | int, int]]]:
        return {}

    def _idle(self) -> list[str]:
        return idle_in_trials(self.kernel.module)

    def trial_program(self, *, checked: bool) -> Program:
        """With `checked`, it has checks for undefined behaviour."""
        if checked not in self._programs:
            module, name = self.kernel.module, self.kernel.function.name
            code = harness(module, name, self.wiring, Purpose.TRIALS, add_checks if checked else None)
            self._programs[checked] = self._program(code)
        return self._programs[checked]

    def argument_bytes(self, position: int, value: float) -> tuple[int, bytes]:
        """Where in the arena a scalar argument lies, and the bytes that give it `value`."""
        type_ = self.kernel.function.arguments[position].type
        size = self.kernel.module.data_layout.store_size(type_)
        return self.wiring.arguments[position], (_bits(value, type_) % (1 << 8 * size)).to_bytes(size, "little")


def _library_kind(module: Module, name: str) -> str:
    """As `external_kind`, but nothing for a function of the user's that only shares a name with the library's."""
    return "" if is_namesake(module, name) else external_kind(name)


def idle_in_trials(module: Module) -> list[str]:
    """The functions that do nothing in a trial. Unlike in other runs, those that free memory are not among them."""
    harmless = [name for name in module.functions if _library_kind(module, name) == "harmless" or name == "atexit"]
    return [name for name in harmless if not parameters_of(name)]


def _bits(value: float, type_: t.Type) -> int:
    try:
        return float_bits(value, float_width(type_)) if isinstance(type_, t.FloatType) else int(value)
    except Untraceable:
        raise InputError(f"an argument of the type {type_} cannot be passed") from None
