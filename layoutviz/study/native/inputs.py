"""Prepares the contents from which the code starts, the same before the passes and after them.

Contents are kept in logical order: as in the plain array, without pads or rearranged fields. A `Pairing` converts to
and from either side's layout, and is all that `verify` and `measure` know of layout changes.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from math import gcd, prod

import numpy as np

from layoutviz.analysis.threads import CREATING, actions_in
from layoutviz.engine.kernel.kernel import ArrayLayout, Kernel, Offset
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.trace.captured_inputs import captured_inputs
from layoutviz.engine.trace.inventions import Inventions, Pointer, inventions_of
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.module import GlobalVariable
from layoutviz.ir.values import ConstantInt, ConstantWord
from layoutviz.llvm.isolated import warm_up
from layoutviz.llvm.thread_runtime import Threads
from layoutviz.pipeline.stage import Stage
from layoutviz.study.inputs.element_types import accessed_types
from layoutviz.study.native.threads import calls_in_threads, objects_with_locks, room_for_locks, threads_for
from layoutviz.study.session import Evaluation
from layoutviz.units import format_size

BEFORE, AFTER = 0, 1  # the two sides
_WIDE_EXPONENTS = {"x86_fp80": 4, "fp128": 7}  # which 16-bit word holds it
_DTYPES: dict[t.Type, str] = {t.F16: "f2", t.F32: "f4", t.F64: "f8", t.PTR: "u8"}
_DTYPES |= {t.IntType(8 * size): f"i{size}" for size in (1, 2, 4, 8)}

MOST_BYTES = 1 << 29
_LIBRARY_VARIABLE = re.compile(r"(__)?std(in|out|err)p?|_ZSt\d.*|_ZT[VIST].*")


class Pairing:
    """Maps the bytes `low` to `high` of an object, as it was before the passes, to the same bytes on each side."""

    def __init__(self, before: ArrayLayout | None, after: ArrayLayout | None, low: int, high: int) -> None:
        self.layouts = tuple(layout if layout and not layout.is_plain else None for layout in (before, after))
        self._moves = after.moves if after else None  # only a pass makes them
        self.low, self.high = self.logical(BEFORE, low), self.logical(BEFORE, high)
        # The bytes after a rearranged array keep their order. Only a trial that gives the array more room has any.
        self._end = after.element_bytes * prod(after.extents) if after and self._moves else self.high
        self._tail = max(self.high - self._end, 0)
        self._unit = gcd(8, self.low, self.high, *(layout.element_bytes for layout in self.layouts if layout))

    def logical(self, side: int, offset: int) -> int:
        """Returns the offset in the plain array that corresponds to an offset on one side."""
        return layout.unpadded_offset(offset) if (layout := self.layouts[side]) else offset

    def actual(self, side: int, logical: Offset) -> Offset:
        """Returns the offset on one side that corresponds to an offset in the plain array."""
        return layout.padded_offset(logical) if (layout := self.layouts[side]) else logical

    def span(self, side: int) -> tuple[int, int]:
        """Returns the range of offsets on one side. It includes the pad of the last row, if that row is whole."""
        if side == AFTER and self._moves:
            return 0, self._moves.bytes + self._tail
        return self.actual(side, self.low), self.actual(side, self.high)

    def _units(self, side: int, memory: Array, origin: int) -> tuple[Array, slice | Ints]:
        """Returns the object's memory as the widest words that no pad splits, and which of those are no pads."""
        low, high = self.span(side)
        units = memory[origin + low : origin + high].view(f"u{self._unit}")
        if not self.layouts[side]:
            return units, slice(None)
        return units, (self.actual(side, np.arange(self.low, self.high, self._unit)) - low) // self._unit

    def gather(self, side: int, memory: Array, origin: int) -> Array:
        """Returns the object's bytes in logical order. `origin` is the index of its address in `memory`.

        The holes that a struct has lost are zeros on both sides: no code reads them.
        """
        if side == AFTER and self._moves:
            end = origin + self._moves.bytes
            return np.concatenate([self._moves.restored(memory[origin:end]), memory[end:][: self._tail]])[: self.high]
        units, chosen = self._units(side, memory, origin)
        logical = np.ascontiguousarray(units[chosen]).view(np.uint8)
        if isinstance(self._moves, Regrouping):
            without_holes = self._moves.restored(self._moves.arranged(logical[: self._end]))
            return np.concatenate([without_holes, logical[self._end :]])[: self.high]
        return logical

    def scatter(self, side: int, memory: Array, origin: int, logical: Array) -> None:
        """Writes bytes in logical order into one side's memory. It undoes `gather`."""
        if side == AFTER and self._moves:
            memory[origin:][: self._moves.bytes] = self._moves.arranged(logical[: self._end])
            memory[origin + self._moves.bytes :][: self._tail] = logical[self._end :]
            return
        units, chosen = self._units(side, memory, origin)
        units[chosen] = logical.view(units.dtype)


def only_dtype(types: set[t.Type]) -> np.dtype[np.generic] | None:
    """Returns NumPy's type for the only one of `types`; None if there are several, or NumPy has no such type."""
    code = _DTYPES.get(next(iter(types))) if len(types) == 1 else None
    return np.dtype(code) if code else None


def seeded(name: str, types: set[t.Type], low: int, high: int) -> Array:
    """Returns random bytes for the offsets `low` to `high` of an object, the same for the same name.

    Read as any of `types` they are positive numbers, so that roots, logarithms and divisions work.
    """
    random = np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    size = (high - low) // 16 * 16 + 32
    floats = {type_.name for type_ in types if isinstance(type_, t.FloatType)}
    widths = [type_.bits for type_ in types if isinstance(type_, t.IntType)]
    values: Array
    if wide := floats & _WIDE_EXPONENTS.keys():
        values = random.integers(0x3FE0, 0x4000, (size // 16, 8), np.uint16)
        values[:, _WIDE_EXPONENTS[min(wide)]] = 0x3FFF
        if "x86_fp80" in wide:
            values[:, 3] |= np.uint16(0x8000)  # its leading one is stored
    elif floats and (dtype := only_dtype(types)) is not None:
        values = (0.5 + random.random(size // dtype.itemsize)).astype(dtype)
    elif types and len(widths) == len(types):
        width = next((width for width in (1, 2, 4) if min(widths) <= 8 * width), 8)
        values = random.integers(1, 128 if width == 1 else 1 << 15, size // width).astype(f"u{width}")
    elif floats & {"half", "bfloat"}:
        values = random.integers(0x3F00, 0x4000, size // 2, np.uint16)
    else:  # each word lies from 0.5 to 2, both as a float and as the upper half of a double
        values = random.integers(0x3FE0_0000, 0x4000_0000, size // 4, np.uint32)
    return values.reshape(-1).view(np.uint8)[low % 16 :][: high - low]


def holds_nan_or_infinity(data: Array, types: set[t.Type]) -> bool:
    """Tells whether some float in `data`, which starts at an element, is not finite."""
    if not any(isinstance(type_, t.FloatType) for type_ in types):
        return False
    if (dtype := only_dtype(types)) is not None:
        return not np.isfinite(data[: len(data) - len(data) % dtype.itemsize].view(dtype)).all()
    words = data[: len(data) // 4 * 4].view(np.uint32) & 0x7FFF_FFFF  # among other fields: those that operations give
    return bool(np.isin(words, (0x7FC0_0000, 0x7F80_0000, 0x7FF8_0000, 0x7FF0_0000)).any())


@dataclass(frozen=True)
class InitialContents:
    """What one object holds as a run begins."""

    pairing: Pairing
    data: Array  # in logical order
    from_initialiser: bool  # each side's own initialiser replaces `data`, so that a pass's new one is checked too


def variables_of(kernel: Kernel) -> dict[str, GlobalVariable]:
    """Returns the global variables by the names of their objects."""
    return {kernel.global_names.get(symbol, symbol): variable for symbol, variable in kernel.module.globals.items()}


def run_inputs(trace: Trace, checkpoint: Checkpoint) -> Inventions:
    """Returns what a native run needs to do as the trace does."""
    return captured_inputs(trace, checkpoint) if trace.kernel.captured else inventions_of(trace, checkpoint)


def check_has_code(evaluation: Evaluation) -> None:
    if evaluation.binding is None:
        raise InputError("a recorded trace has no code to run", evaluation.settings.file)


class Inputs:
    """The two stages to run, and the contents of their objects: given, captured, invented by the tracer, or seeded."""

    def __init__(self, evaluation: Evaluation, stages: tuple[Stage, Stage] | None = None) -> None:
        """`stages` take the place of the evaluation's own `before` and `after`."""
        check_has_code(evaluation)
        warm_up()
        self.stages = stages or (evaluation.before, evaluation.after)
        self.trace = self.stages[BEFORE].trace
        self.kernel = kernel = self.trace.kernel
        self.threads: Threads | None = None
        if kernel.uses_threads:
            self.threads = threads_for(kernel.module, kernel.roots, kernel.cores)
        self.starts_own_threads = bool(actions_in(kernel.module) & CREATING)
        self._with_locks = objects_with_locks(self.trace)
        for placed in self.trace.objects:
            if placed.extent.kind == "absolute":
                raise InputError(f"the code uses fixed addresses, from {placed.name}, so it cannot run here")
        self._variables = variables_of(self.kernel)
        self.left_in_place = {placed.name for placed in self.trace.objects if self._is_left_in_place(placed)}
        held = [placed for placed in self.trace.objects if placed.name not in self.left_in_place]
        if (total := sum(placed.bytes for placed in held)) > MOST_BYTES:
            raise InputError(f"the objects take {format_size(total)}; a native run has {format_size(MOST_BYTES)}")
        self.inventions = run_inputs(self.trace, evaluation.before.checkpoint)
        self.types = accessed_types(self.trace)
        self.objects = {placed.name: self._contents(placed) for placed in held}
        self.is_gpu_kernel = self.kernel.launch is not None
        self.local = {name for name, space in self.kernel.object_spaces.items() if space == "local"}

    def for_trials(self, more_room: Mapping[str, int]) -> Inputs:
        """Returns a copy with more bytes for some objects, and no heap blocks: trials really allocate those."""
        other = copy(self)
        on_heap = {placed.name for placed in self.trace.objects if placed.extent.kind == "heap"}
        other.objects = {name: contents for name, contents in self.objects.items() if name not in on_heap}
        for placed in self.trace.objects:
            if placed.name in more_room:
                other.objects[placed.name] = self._contents(placed, more_room[placed.name])
        return other

    def is_rearranged(self, name: str) -> bool:
        """Tells whether the passes moved some bytes of the object relative to others."""
        before, after = (stage.trace.kernel.setup(name).layout for stage in self.stages)
        return after is not None and not after.is_plain and after != before

    @cached_property
    def not_compared(self) -> set[str]:
        """Local memory, the temporaries on the heap that the passes left unused, and the blocks of threads.

        If the caller could reach such a block after all, it would be compared where it is really allocated.
        """
        return self.local | self._left_unused() | self.allocated_in_threads

    @cached_property
    def allocated_in_threads(self) -> set[str]:
        """The model's blocks for the allocations that a native run really makes."""
        if self.threads and self.kernel.captured:
            on_heap = {placed.name for placed in self.trace.objects if placed.extent.kind == "heap"}
            return on_heap - {origin.name for origin in self.kernel.captured.objects}
        calls = calls_in_threads(self.kernel)
        results = (result for call in calls for result, _ in self.inventions.results.get(call, ()))
        return {result.object for result in results if isinstance(result, Pointer)}

    def _left_unused(self) -> set[str]:
        on_heap = {placed.name for placed in self.trace.objects if placed.extent.kind == "heap" and placed.touched}
        if not on_heap or self.stages[BEFORE] is self.stages[AFTER]:
            return set()
        try:
            unused = {placed.name for placed in self.stages[AFTER].trace.objects if not placed.touched}
        except InputError:  # the run itself will show what is wrong
            return set()
        return on_heap & unused

    @cached_property
    def is_heap_rearranged(self) -> bool:
        return any(self.is_rearranged(placed.name) for placed in self.trace.objects if placed.extent.kind == "heap")

    def _is_left_in_place(self, placed: PlacedObject) -> bool:
        """Tells whether it stays out of the arena: the stack, libc's variables, self-relative tables."""
        if (variable := self._variables.get(placed.name)) is None:
            return placed.extent.kind == "stack"
        if variable.name.startswith(".gomp_critical"):  # OpenMP's runtime keeps a pointer to its lock there
            return True
        if variable.initialiser is None:
            is_captured = self.kernel.captured and variable.name.startswith("_Z")  # its bytes lead to other objects
            return bool(_LIBRARY_VARIABLE.fullmatch(variable.name)) and not is_captured
        is_relative = variable.value_type != t.I8 and "sub (" in str(variable.initialiser)
        return is_relative or (variable.constant and not placed.touched)

    def _contents(self, placed: PlacedObject, more_room: int = 0) -> InitialContents:
        name, invented = placed.name, self.inventions
        if name in self._with_locks and placed.extent.kind in ("argument", "pointee"):
            more_room += room_for_locks(self.kernel, name)
        low, high = placed.extent.low, placed.extent.high + more_room
        setup, variable = self.kernel.setup(name), self._variables.get(name)
        after = self.stages[AFTER].kernel
        assert after
        pairing = Pairing(setup.layout, after.setup(name).layout, low, high)
        initialiser = variable.initialiser if variable else None
        if setup.data is not None or setup.uninitialised or name in invented.filled_elsewhere:
            initialiser = None
        # Zeros would hide a wrong index, so they stay only where the code depends on them.
        is_zero = isinstance(initialiser, ConstantWord) or (
            isinstance(initialiser, ConstantInt) and not initialiser.value
        )
        is_binding = name in invented.zeros or self.kernel.function.name == "main" or (variable and variable.constant)
        if (is_zero and is_binding) or (name in invented.zeros and setup.data is None) or name in self._with_locks:
            memory = np.zeros(high - low, np.uint8)
        else:
            memory = seeded(name, self.types[name], low, high)
        if name in invented.data:
            values, is_set = invented.data[name]
            memory[: len(values)][is_set] = values[is_set]
        data = pairing.gather(BEFORE, memory, -low)
        if setup.data is not None:
            data[-pairing.low :][: len(setup.data)] = setup.data
        return InitialContents(pairing, data, bool(initialiser and not is_zero))
