"""One stage, made ready to run: its memory, its arguments and its code."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.trace import PlacedObject
from layoutviz.engine.tracing.emitter import Untraceable, float_width, leaves
from layoutviz.engine.tracing.inventions import Pointer, external_kind, inventions_of
from layoutviz.engine.tracing.operations import float_bits
from layoutviz.engine.work_items import built_ins
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.llvm.execute import Program
from layoutviz.llvm.harness import Replay, Wiring, harness
from layoutviz.llvm.work_groups import WorkGroups
from layoutviz.study.native.arena import Arena, Block
from layoutviz.study.native.inputs import Inputs, variables_of
from layoutviz.study.native.seeding import seeded

SUBJECTS = "the code before the passes", "the code after the passes"
_SPARE_BYTES = 1 << 16  # stands for each allocation that the traced code never touches
_WORD = 8

_MOST_WORK_ITEMS = 1 << 16  # they run one at a time


class Side:
    """`number` is 0 before the passes and 1 after them. `checked` is for `verify`: guards, and exact arithmetic."""

    def __init__(self, inputs: Inputs, number: int, *, checked: bool) -> None:
        self.inputs, self.number, self.stage = inputs, number, inputs.stages[number]
        self.trace, self._pointers = self.stage.trace, dict[int, None]()
        self.kernel = self.trace.kernel
        held = [o for o in self.trace.objects if o.name not in inputs.left_in_place and o.extent.kind != "stack"]
        self.arena = Arena([self._block(placed) for placed in held], guarded=checked)
        self._fill()
        module, function = self.kernel.module, self.kernel.function
        self.result_bytes = 0 if function.return_type == t.VOID else module.data_layout.store_size(function.return_type)
        self.result = self.arena.extra("the return value", self.result_bytes)
        code = harness(module, function.name, self._wiring(), exact=checked)
        spans = {b.name: (b.offset + b.span[0], b.span[1] - b.span[0]) for b in self.arena.blocks.values()}
        local = [span for name, span in spans.items() if name in inputs.local]
        self.program = Program(
            SUBJECTS[number],
            code,
            [(segment.offset, segment.memory.tobytes()) for segment in self.arena.segments],
            list(self._pointers),
            [span for name, span in spans.items() if name not in inputs.local],
            self._work_groups(local) if inputs.is_gpu_kernel else None,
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
            [name for name in module.functions if external_kind(name) == "harmless"],
            built_ins(module, self.kernel.function),
        )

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

    def _replays(self) -> dict[Instruction, Replay]:
        """Allocations, random numbers and sizes from the C library are those of the model."""
        recorded, module = self.inputs.inventions.results, self.kernel.module
        if recorded and module is not self.inputs.kernel.module:
            recorded = inventions_of(self.trace, self.stage.checkpoint).results
        kinds = {
            call: kind
            for function in module.functions.values()
            for call in function.instructions()
            if call.callee in module.functions and not module.definition(call.callee) and call.type != t.VOID
            if (kind := external_kind(call.callee or "")) not in ("", "harmless", "exit")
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
            entries = [(0, len(recorded.get(call, ())) + 1), *recorded.get(call, ()), (last, 0)]
            queue = self.arena.extra("a queue", 2 * _WORD * len(entries))
            for index, value in enumerate(value for entry in entries for value in entry):
                self._put(queue, _WORD * index, value)
            replays[call] = Replay(queue.offset, kind)
        self.arena.blocks.pop("spare memory", None)
        return replays

    def _work_groups(self, local: list[tuple[int, int]]) -> WorkGroups:
        launch = self.kernel.launch
        assert launch
        count = min(len(launch.traced_groups()[0]), _MOST_WORK_ITEMS // launch.group_size)
        return WorkGroups(launch.grid, launch.block, count, local)


def _bits(value: float, type_: t.Type) -> int:
    try:
        return float_bits(value, float_width(type_)) if isinstance(type_, t.FloatType) else int(value)
    except Untraceable:
        raise InputError(f"an argument of the type {type_} cannot be passed") from None
