"""Emits the calls that clang makes of `#pragma omp parallel for`, so that a `prange` is traced and run as that is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable
from layoutviz.ir.values import Argument, ConstantAggregate, ConstantInt, ConstantWord, GlobalRef, Value
from layoutviz.readers.spec.scalars import COMPLEX, Scalars, number

_STATIC_CHUNKS, _STATIC = 33, 34  # the runtime's numbers for the schedules
_PLACE, _FROM_A_COMPILER = "kernel.omp_place", 2  # the runtime's `ident_t`, and its flag
_FORK = "__kmpc_fork_call"


class ThreadShare(NamedTuple):
    """The iterations of one thread, counted from 0: `first` up to `stop`, and as many again after each `stride`."""

    first: Value
    stop: Value
    stride: Value


def _i32(value: int) -> ConstantInt:
    return ConstantInt(t.I32, value)


def region_function(name: str) -> Function:
    """Returns an empty function for a parallel region. The runtime passes it two numbers of the thread."""
    return Function(name, arguments=[Argument(t.PTR, "thread.id"), Argument(t.PTR, "thread.bound")], prefix="internal")


class OpenMpCalls:
    """Emits through `scalars`, in the kernel's function or in a region's."""

    def __init__(self, scalars: Scalars) -> None:
        self._scalars, self._builder = scalars, scalars.builder

    def _place_and_thread(self) -> tuple[Value, Value]:
        """Returns the two arguments with which most of the runtime's functions begin."""
        fields = _i32(0), _i32(_FROM_A_COMPILER), _i32(0), _i32(0), ConstantWord(t.PTR, "null")
        contents = ConstantAggregate(t.StructType(tuple(field.type for field in fields)), fields)
        place = GlobalVariable(_PLACE, contents.type, contents, constant=True, prefix="private", suffix=", align 8")
        self._scalars.module.globals[_PLACE] = place
        return place.address, self._scalars.call(t.I32, "__kmpc_global_thread_num", place.address)

    # In the function that starts the threads

    def fork(self, region: Function, threads: int, captured: Sequence[Value]) -> None:
        """Runs the region on so many threads. `captured` has a value for each call of `parameter`, in that order."""
        place, thread = self._place_and_thread()
        self._scalars.call(t.VOID, "__kmpc_push_num_threads", place, thread, _i32(threads))
        words = [word for value in captured for word in self._as_words(value)]
        fixed = [place, _i32(len(words)), GlobalRef(t.PTR, region.name)]
        declaration = Function(_FORK, arguments=[Argument(value.type, "") for value in fixed], variadic=True)
        self._scalars.module.functions.setdefault(_FORK, declaration)
        call = self._builder.call(t.VOID, _FORK, [*fixed, *words])
        assert call.syntax
        call.syntax = call.syntax.replace("call void", "call void (ptr, i32, ptr, ...)")

    def _as_words(self, value: Value) -> list[Value]:
        """The runtime passes on only pointers, and integers of that size."""
        parts = self._scalars.parts(value) if value.type == COMPLEX else [value]
        return [self._builder.cast("bitcast", part, t.I64) if part.type == t.F64 else part for part in parts]

    # In the region

    def parameter(self, region: Function, type_: t.Type, name: str) -> Value:
        """Adds parameters for a value that `fork` passes, and returns that value."""
        if type_ == COMPLEX:
            return self._scalars.pair(*(self.parameter(region, t.F64, f"{name}.{part}") for part in ("real", "imag")))
        region.arguments.append(Argument(t.I64 if type_ == t.F64 else type_, f"{name}.given"))
        return self._builder.cast("bitcast", region.arguments[-1], type_)

    def thread_number(self) -> Value:
        return self._builder.resize(self._scalars.call(t.I32, "omp_get_thread_num"), t.I64)

    def begin_loop(self, trips: Value, chunk: Value | None) -> ThreadShare:
        """Asks for this thread's share of so many iterations: one block, or with `chunk` every so many chunks."""
        builder = self._builder
        is_last = builder.alloca(t.I32, "omp.is_last")
        lower, upper, stride = (builder.alloca(t.I64, f"omp.{name}") for name in ("lower", "upper", "stride"))
        for slot, value in ((lower, number(0)), (upper, builder.binary("sub", trips, 1)), (stride, number(1))):
            builder.store(value, slot, 8).source_text = slot.object_name = slot.name
        schedule = _i32(_STATIC if chunk is None else _STATIC_CHUNKS)
        arguments = schedule, is_last, lower, upper, stride, number(1), chunk or number(1)
        self._scalars.call(t.VOID, "__kmpc_for_static_init_8", *self._place_and_thread(), *arguments)
        first, last = self._read(lower), self._read(upper)
        return ThreadShare(first, builder.binary("add", last, 1), trips if chunk is None else self._read(stride))

    def _read(self, slot: Instruction) -> Value:
        load = self._builder.load(t.I64, slot, 8)
        load.source_text = slot.name
        return load

    def end_loop(self) -> None:
        self._scalars.call(t.VOID, "__kmpc_for_static_fini", *self._place_and_thread())

    def add_atomically(self, total: Value, amount: Value, name: str) -> None:
        """Adds a thread's own sum to the one at the pointer `total`, which the source calls `name`."""
        if amount.type == COMPLEX:
            for index, part in enumerate(self._scalars.parts(amount)):
                self.add_atomically(self._builder.gep(COMPLEX, total, [number(0), _i32(index)]), part, name)
            return
        operation = "fadd" if amount.type == t.F64 else "add"
        syntax = f"atomicrmw {operation} ptr {{0}}, {amount.type} {{1}} monotonic, align 8"
        update = Instruction("atomicrmw", amount.type, [total, amount], predicate=operation, align=8, syntax=syntax)
        self._builder.insert(update).source_text = name
