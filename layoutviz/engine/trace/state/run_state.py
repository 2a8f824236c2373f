"""The state of one run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.trace.plan.emitter import Untraceable, float_width, leaves
from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.operations import float_bits
from layoutviz.engine.trace.plan.plan import BatchRefused, Node, Op, Routine
from layoutviz.engine.trace.state.externals import Externals
from layoutviz.engine.trace.state.memory import Lessons, Memory
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import FloatType, PointerType


class Machine:
    def __init__(self, kernel: Kernel, lessons: Lessons, placed: Sequence[tuple[Extent, int]] | None) -> None:
        self.kernel, self.planner = kernel, lessons.planner
        self.memory = Memory(kernel, lessons, placed)
        self.externals = Externals(self.memory)
        self.log: list[int] = []  # address, size and site of each access that the interpreter made
        self.checks: list[tuple[Op, int]] = []
        self.node_runs: defaultdict[Node, int] = defaultdict(int)
        self.depths: Counter[Function] = Counter()  # running calls of each function
        self._stack_objects: dict[tuple[Instruction, int | None, int], MemoryObject] = {}
        self._registers: dict[Routine, list[int]] = {}
        self._facts = lessons.facts

    def facts(self, function: Function, with_result: bool) -> RoutineFacts:
        routine = self.planner.routine(function, with_result)
        if routine not in self._facts:
            self._facts[routine] = RoutineFacts(routine)
        return self._facts[routine]

    def initial_registers(self, facts: RoutineFacts) -> list[int]:
        """Shared: copy it before changing it."""
        routine = facts.routine
        if routine not in self._registers:
            known = routine.constants | {
                register: self.memory.address_of(name) for register, name in routine.symbols.items()
            }
            self._registers[routine] = [known.get(register, 0) for register in range(len(routine.widths))]
        return self._registers[routine]

    def entry_registers(self, facts: RoutineFacts) -> list[int]:
        kernel, registers = self.kernel, self.initial_registers(facts).copy()
        for position, argument in enumerate(kernel.function.arguments):
            name, needed = kernel.argument_name(position), facts.routine.parameters.get(position, ())
            if isinstance(argument.type, PointerType):
                debug_type = kernel.debug_types.get(name, "")
                values = [self.memory.unknowns.pointer(name, ("arguments", position), name, debug_type)]
            else:
                values = self._scalar_values(position, name) if needed else []
            for register, value in zip(needed, values, strict=False):
                registers[register] = value % (1 << facts.routine.widths[register])
        return registers

    def _scalar_values(self, position: int, name: str) -> list[int]:
        """An argument that is an aggregate gets an object for each pointer in it, and its value for each number."""
        given = self.kernel.arguments.get(position, self.kernel.default_size)
        values = []
        try:
            for index, (_, leaf) in enumerate(
                leaves(self.kernel.function.arguments[position].type, self.memory.layout)
            ):
                if isinstance(leaf, PointerType):
                    values.append(self.memory.unknowns.pointer(f"{name}[{index}]", (name, index), (name, index), ""))
                else:
                    values.append(float_bits(given, float_width(leaf)) if isinstance(leaf, FloatType) else int(given))
        except Untraceable as error:
            raise InputError(f"cannot trace with the argument {name}: {error}") from None
        return values

    def stack_object(self, function: Function, alloca: Op, size: int) -> int:
        """A slot keeps one address for each depth of recursion, until it needs more room."""
        slot, key = alloca.origin, (alloca.origin, alloca.detail, self.depths[function])
        known = self._stack_objects.get(key)
        if known is None or size > (known.size or 0):
            name = slot.object_name or f"{function.name}.{slot.name or 'copy'}"
            known = self._stack_objects[key] = self.memory.objects.create(name, "stack", size, slot.align or 16, slot)
        return known.address

    def known_stack_object(self, function: Function, alloca: Op, size: int) -> int:
        known = self._stack_objects.get((alloca.origin, alloca.detail, max(self.depths[function], 1)))
        if known is None or size > (known.size or 0):
            raise BatchRefused
        return known.address
