"""What both sides start from: the objects of the first stage, in logical order."""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.numpy_helpers import Array
from layoutviz.engine.trace.inventions import inventions_of
from layoutviz.engine.trace.trace import PlacedObject
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.module import GlobalVariable
from layoutviz.ir.values import ConstantInt, ConstantWord
from layoutviz.llvm.isolated import warm_up
from layoutviz.study.native.elements import Pairing
from layoutviz.study.native.seeding import accessed_types, seeded
from layoutviz.study.session import Evaluation
from layoutviz.units import format_size

MOST_BYTES = 1 << 29
_LIBRARY_VARIABLE = re.compile(r"(__)?std(in|out|err)p?|_ZSt\d.*|_ZT[VIST].*")


@dataclass(frozen=True)
class Input:
    pairing: Pairing
    data: Array  # in logical order
    from_initialiser: bool  # each side's own initialiser replaces `data`, so that a pass's new one is checked too


def variables_of(kernel: Kernel) -> dict[str, GlobalVariable]:
    """By object name."""
    return {kernel.global_names.get(symbol, symbol): variable for symbol, variable in kernel.module.globals.items()}


class Inputs:
    def __init__(self, evaluation: Evaluation) -> None:
        if evaluation.binding is None:
            raise InputError("a recorded trace has no code to run", evaluation.settings.file)
        warm_up()
        self.stages = evaluation.before, evaluation.after
        self.trace = evaluation.before.trace
        self.kernel = self.trace.kernel
        for each in self.trace.objects:
            if each.extent.kind == "absolute":
                raise InputError(f"the code uses fixed addresses, from {each.name}, so it cannot run here")
        self._variables = variables_of(self.kernel)
        self.left_in_place = {each.name for each in self.trace.objects if self._is_left_in_place(each)}
        held = [each for each in self.trace.objects if each.name not in self.left_in_place]
        if (total := sum(each.bytes for each in held)) > MOST_BYTES:
            raise InputError(f"the objects take {format_size(total)}; a native run has {format_size(MOST_BYTES)}")
        self.inventions = inventions_of(self.trace, evaluation.before.checkpoint)
        self.types = accessed_types(self.trace)
        self.objects = {each.name: self._input(each) for each in held}
        self.is_gpu_kernel = self.kernel.launch is not None
        self.local = {name for name, space in self.kernel.object_spaces.items() if space == "local"}

    def for_trials(self, more_room: Mapping[str, int]) -> Inputs:
        """Without the heap blocks, which trials really allocate, and with so many more bytes for some objects."""
        other = copy(self)
        on_heap = {placed.name for placed in self.trace.objects if placed.extent.kind == "heap"}
        other.objects = {name: known for name, known in self.objects.items() if name not in on_heap}
        for placed in self.trace.objects:
            if placed.name in more_room:
                other.objects[placed.name] = self._input(placed, more_room[placed.name])
        return other

    def is_rearranged(self, name: str) -> bool:
        """Whether the passes moved some bytes of the object relative to others."""
        before, after = (stage.trace.kernel.setup(name).layout for stage in self.stages)
        return after is not None and not after.is_plain and after != before

    @cached_property
    def is_heap_rearranged(self) -> bool:
        return any(self.is_rearranged(placed.name) for placed in self.trace.objects if placed.extent.kind == "heap")

    def _is_left_in_place(self, placed: PlacedObject) -> bool:
        """The stack, the C library's variables, and tables that hold distances from themselves."""
        if (variable := self._variables.get(placed.name)) is None:
            return placed.extent.kind == "stack"
        if variable.initialiser is None:
            return bool(_LIBRARY_VARIABLE.fullmatch(variable.name))
        is_relative = variable.value_type != t.I8 and "sub (" in str(variable.initialiser)
        return is_relative or (variable.constant and not placed.touched)

    def _input(self, placed: PlacedObject, more_room: int = 0) -> Input:
        name, low, high, after = placed.name, placed.extent.low, placed.extent.high + more_room, self.stages[1].kernel
        assert after
        setup, variable, invented = self.kernel.setup(name), self._variables.get(name), self.inventions
        pairing = Pairing(setup.layout, after.setup(name).layout, low, high)
        initialiser = variable.initialiser if variable else None
        if setup.data is not None or setup.uninitialised or name in invented.filled_elsewhere:
            initialiser = None
        # Zeros would hide a wrong index, so they stay only where the code depends on them.
        is_zero = isinstance(initialiser, ConstantWord) or (
            isinstance(initialiser, ConstantInt) and not initialiser.value
        )
        is_binding = name in invented.zeros or self.kernel.function.name == "main" or (variable and variable.constant)
        if (is_zero and is_binding) or (name in invented.zeros and setup.data is None):
            memory = np.zeros(high - low, np.uint8)
        else:
            memory = seeded(name, self.types[name], low, high)
        if name in invented.data:
            values, is_set = invented.data[name]
            memory[: len(values)][is_set] = values[is_set]
        data = pairing.gather(0, memory, -low)
        if setup.data is not None:
            data[-pairing.low :][: len(setup.data)] = setup.data
        return Input(pairing, data, bool(initialiser and not is_zero))
