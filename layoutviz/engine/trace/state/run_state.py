"""The state of one run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.plan.emitter import Untraceable, float_width, leaves
from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.operations import float_bits
from layoutviz.engine.trace.plan.plan import BatchRefused, Op, PlanNode, PlanRoutine
from layoutviz.engine.trace.plan.threads import THREAD_WORDS, THREAD_WORDS_SYMBOL
from layoutviz.engine.trace.state.captured import CapturedMemory, ReplayedCalls
from layoutviz.engine.trace.state.externals import Externals
from layoutviz.engine.trace.state.memory import Feedback, ModelledMemory
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import FloatType, PointerType


class Known(IntEnum):
    """What a site is known to reach in one object. It is `struct known` in `reach.c`."""

    LOW = 0
    FITS = 1  # an access at any of so many addresses from `LOW` reaches no further
    COUNT = 2  # of the accesses that compiled code has made since it last handed a log over
    WIDEST = 3  # the largest of those, in bytes
    START = 4  # of the object


@dataclass(eq=False)
class ThreadState:
    """What each thread has for itself."""

    number: int
    depths: Counter[Function] = field(default_factory=Counter)  # running calls of each function
    stack_objects: dict[tuple[Instruction, int | None, int], MemoryObject] = field(default_factory=dict)
    registers: dict[PlanRoutine, list[int]] = field(default_factory=dict)  # at each routine's start
    words: int = 0  # the address of its `THREAD_WORDS`, once they are needed


class RunState:
    """All that changes while a plan runs once, apart from the registers.

    `placed` gives each object's extent and address. Without it the run is a survey, which puts objects far apart.
    """

    def __init__(self, kernel: Kernel, feedback: Feedback, placed: Sequence[tuple[Extent, int]] | None) -> None:
        self.kernel, self.planner = kernel, feedback.planner
        self.memory, self.externals = self._outside_world(feedback, placed)
        self.is_survey = placed is None
        self.may_model_more = self.is_survey and not kernel.captured  # than it has found to be needed
        self.log: list[int] = []  # address, size and site of each access that the interpreter made
        self.checks: list[tuple[Op, int]] = []  # each `check` that the interpreter made, with the index
        self.node_runs: defaultdict[PlanNode, int] = defaultdict(int)
        self.site_weights: dict[int, float] = {}  # where a launch's loops jumped: the accesses that one stands for
        self.threads: list[ThreadState] = []
        self.has_asked_for_cores = self.has_slept = False
        self._facts = feedback.facts
        self.switch_to(self.thread_numbered(0))

    def thread_numbered(self, number: int) -> ThreadState:
        while len(self.threads) <= number:
            self.threads.append(ThreadState(len(self.threads)))
        return self.threads[number]

    def switch_to(self, thread: ThreadState) -> None:
        """Makes it the running thread."""
        self.thread, self.depths = thread, thread.depths
        self._stack_objects, self._registers = thread.stack_objects, thread.registers
        self.memory.objects.thread = thread.number
        self.externals.switch_to(thread.number)

    def thread_words(self, thread: ThreadState) -> int:
        """Returns the address of a thread's `THREAD_WORDS`."""
        if not thread.words:
            objects = self.memory.objects
            objects.thread = thread.number
            thread.words = objects.create("thread.number", "stack", 4 * len(THREAD_WORDS), 4, THREAD_WORDS).address
            objects.thread = self.thread.number
        return thread.words

    def _address_of(self, symbol: str) -> int:
        return self.thread_words(self.thread) if symbol == THREAD_WORDS_SYMBOL else self.memory.address_of(symbol)

    def _outside_world(
        self, feedback: Feedback, placed: Sequence[tuple[Extent, int]] | None
    ) -> tuple[ModelledMemory, Externals]:
        """Returns the run's memory, and what answers its calls to libraries."""
        if self.kernel.captured:
            captured = CapturedMemory(self.kernel, feedback, placed)
            return captured, ReplayedCalls(captured)
        memory = ModelledMemory(self.kernel, feedback, placed)
        return memory, Externals(memory)

    @cached_property
    def root(self) -> RoutineFacts:
        """The routine of the kernel's own function."""
        return self.facts(self.kernel.function, False)

    @cached_property
    def known_reach(self) -> Ints:
        """A row of `Known` for each site, by which a survey tells compiled code what it need not log."""
        return np.zeros((len(self.planner.sites), len(Known)), np.int64)

    @property
    def reads_memory(self) -> bool:
        """Whether the run reads modelled memory. If not, stores need not mark what they overwrite."""
        return self.root.routine.reads_memory

    @property
    def logged_accesses(self) -> int:
        return len(self.log) // 3

    def facts(self, function: Function, with_result: bool) -> RoutineFacts:
        routine = self.planner.routine(function, with_result)
        if routine not in self._facts:
            self._facts[routine] = RoutineFacts(routine)
        return self._facts[routine]

    def function_called(self, call: Op, address: int) -> Function | None:
        """Returns the function that a call through a pointer reaches: a model, if the library's function has one."""
        function = self.memory.function_at(address)
        return function and (self.planner.body(call.origin, function.name) or function)

    def initial_registers(self, facts: RoutineFacts) -> list[int]:
        """Returns a routine's registers, with its constants set. The list is shared: copy it before changing it."""
        routine = facts.routine
        if routine not in self._registers:
            constants = routine.constants | {
                register: self._address_of(name) for register, name in routine.symbols.items()
            }
            self._registers[routine] = [constants.get(register, 0) for register in range(len(routine.widths))]
        return self._registers[routine]

    def entry_registers(self) -> list[int]:
        """Returns the registers of `root`, with the kernel's arguments. This makes the objects that they point to."""
        kernel, routine = self.kernel, self.root.routine
        registers = self.initial_registers(self.root).copy()
        for position, argument in enumerate(kernel.function.arguments):
            name, needed = kernel.argument_name(position), routine.parameters.get(position, ())
            if isinstance(self.memory, CapturedMemory):
                values = self.memory.argument(position) if needed else []
            elif isinstance(argument.type, PointerType):
                debug_type = kernel.debug_types.get(name, "")
                values = [self.memory.unknowns.pointer(name, ("arguments", position), name, debug_type)]
            else:
                values = self._scalar_values(position, name) if needed else []
            for register, value in zip(needed, values, strict=False):
                registers[register] = value % (1 << routine.widths[register])
        return registers

    def _scalar_values(self, position: int, name: str) -> list[int]:
        """Returns the bits of each scalar in an argument. In an aggregate, each pointer gets an object."""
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
        """Returns a stack slot's address. It keeps one for each depth of recursion, until it needs more room."""
        origin, key = alloca.origin, (alloca.origin, alloca.detail, self.depths[function])
        slot = self._stack_objects.get(key)
        if slot is None or size > (slot.size or 0):
            name = origin.object_name or f"{function.name}.{origin.name or 'copy'}"
            slot = self._stack_objects[key] = self.memory.objects.create(
                name, "stack", size, origin.align or 16, origin
            )
            slot.debug_type = origin.object_type
        return slot.address

    def known_stack_object(self, function: Function, alloca: Op, size: int) -> int:
        """Returns a stack slot's address for a batch, which is refused if that would make a new object."""
        slot = self._stack_objects.get((alloca.origin, alloca.detail, max(self.depths[function], 1)))
        if slot is None or size > (slot.size or 0):
            raise BatchRefused
        return slot.address
