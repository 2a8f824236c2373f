"""Lowers a kernel's statements to one function, and the body of each `prange` loop to a further one."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress

from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction, Location
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Constant, ConstantInt, Value
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.readers.spec.declarations import Declarations
from layoutviz.readers.spec.expressions import Expressions
from layoutviz.readers.spec.openmp import OpenMpCalls, region_function
from layoutviz.readers.spec.parallel_loops import (
    MEANINGS,
    THREAD,
    ScalarRoles,
    chunk_of,
    is_parallel,
    why_unset_after,
    why_unset_inside,
)
from layoutviz.readers.spec.scalars import COMPLEX, Scalars, number, wider

_LOCAL_AND_GLOBAL_FENCE = 3


class _TypeWidened(Exception):
    """A scalar turned out wider than its first assignment, as in `total = 0` before `total += x[i]`."""


def lower_kernel(
    name: str, body: list[ast.stmt], declarations: Declarations, module: Module, first_line: int | None
) -> list[Function]:
    """Returns the kernel's function, then its parallel regions'. `first_line` is where the code starts in the file."""
    types: dict[str, t.Type] = {}  # of the scalars; each attempt starts with what the last one learnt
    while True:
        with suppress(_TypeWidened):
            return _Statements(Function(name), body, declarations, module, first_line, types).run()


class _Statements:
    """One attempt at lowering a function. Scalars get stack slots, which are promoted at the end."""

    def __init__(
        self, function: Function, body: list[ast.stmt], declarations: Declarations, module: Module,
        first_line: int | None, types: dict[str, t.Type],
    ) -> None:  # fmt: skip
        self.body, self.first_line = body, first_line
        self.declared, self.types = declarations, types
        self.entry = Block("entry")
        function.blocks.append(self.entry)
        self.function, self.builder = function, Builder(self.entry)
        self.scalars = Scalars(module, self.builder)
        self.openmp = OpenMpCalls(self.scalars)
        self.regions: list[Function] = []
        self.is_region = False
        names = (node for statement in body for node in ast.walk(statement) if isinstance(node, ast.Name))
        assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        self.expressions = Expressions(declarations, self.function, self.scalars, assigned)
        self.start = self.expressions.start
        self.loops: list[tuple[Block, Block]] = []  # where `continue` and `break` go

    def run(self) -> list[Function]:
        if self.declared.threads:
            self.expressions.unset[THREAD] = f"{THREAD} is {MEANINGS[THREAD]}, so it has a value only in a prange loop"
        self._block(self.body)
        return [self._finished(), *self.regions]

    def _finished(self) -> Function:
        self.builder.ret()
        promote_slots(self.function, aggregates=True)
        unnamed = (value for value in self.function.instructions() if not value.name and value.type != t.VOID)
        for serial, value in enumerate(unnamed):
            value.name = str(serial)  # a number that stays with its instruction keeps diffs small
        return self.function

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            line = self.first_line + statement.lineno - 1 if self.first_line else None
            self.builder.location = Location(self.declared.file.name, line) if line else None
            try:
                self._statement(statement)
            except InputError as error:
                raise (error if error.file else InputError(error.cause, self.declared.file.name, line)) from None

    def _statement(self, node: ast.stmt) -> None:
        expressions = self.expressions
        if isinstance(node, ast.For) and not node.orelse:
            self._for(node)
        elif isinstance(node, ast.If):
            self._if(node)
        elif isinstance(node, ast.Assign):
            self._assignment(node)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            self._assign(
                node.target, self.scalars.binary(node.op, expressions.value(node.target), expressions.value(node.value))
            )
        elif isinstance(node, ast.AugAssign):
            place = expressions.place(node.target)
            expressions.store(
                place, self.scalars.binary(node.op, expressions.load(place), expressions.value(node.value))
            )
        elif isinstance(node, ast.Break | ast.Continue) and self.loops:
            if isinstance(node, ast.Break) and self.is_region and len(self.loops) == 1:
                raise InputError("`break` cannot leave a prange loop, since the other threads would go on")
            latch, after = self.loops[-1]
            self.builder.jump(after if isinstance(node, ast.Break) else latch)
            self.start(Block("dead"))
        elif isinstance(node, ast.Expr) and ast.unparse(node) == "barrier()":
            self.scalars.call(t.VOID, "_Z7barrierj", ConstantInt(t.I32, _LOCAL_AND_GLOBAL_FENCE))
        elif isinstance(node, ast.Expr):
            expressions.value(node.value)
        elif not isinstance(node, ast.Pass):
            raise InputError(f"`{ast.unparse(node).splitlines()[0]}` is not part of the kernel language")

    def _assignment(self, node: ast.Assign) -> None:
        sources = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        values = [self.expressions.value(source) for source in sources]
        for whole in node.targets:
            targets = whole.elts if isinstance(whole, ast.Tuple) else [whole]
            if len(targets) != len(values):
                raise InputError(f"{len(values)} value(s) cannot be assigned to {len(targets)} target(s)")
            for target, value in zip(targets, values, strict=True):
                self._assign(target, value)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if not isinstance(target, ast.Name):
            self.expressions.store(self.expressions.place(target), value)
            return
        name = target.id
        if self.declared.threads and name in MEANINGS:
            raise InputError(f"in a spec with prange, {name} is {MEANINGS[name]}; it cannot be assigned")
        if name in self.declared.parameters or name in self.declared.arrays:
            raise InputError(
                f"{name} is {'an array' if name in self.declared.arrays else 'a parameter'}; it cannot be assigned"
            )
        self._set(name, value)

    def _set(self, name: str, value: Value) -> None:
        slots, earlier = self.expressions.slots, self.types.get(name, value.type)
        stays = earlier == value.type and earlier != t.I1  # a truth value is kept as an integer
        self.types[name] = type_ = earlier if stays else wider(earlier, value.type)
        if name not in slots:
            slots[name] = self.entry.insert(0, Instruction("alloca", t.PTR, name=name, element_type=type_))
        elif slots[name].element_type != type_:
            raise _TypeWidened
        self.builder.store(self.scalars.widened(value, type_), slots[name], 8)

    def _if(self, node: ast.If) -> None:
        then, otherwise, after = Block("if.then"), Block("if.else"), Block("if.end")
        self.builder.branch(
            self.scalars.truth(self.expressions.value(node.test)), then, otherwise if node.orelse else after
        )
        for block, statements in ((then, node.body), (otherwise, node.orelse)):
            if statements:
                self.start(block)
                self._block(statements)
                self.builder.jump(after)
        self.start(after)

    # Loops

    def _for(self, node: ast.For) -> None:
        call = node.iter
        if not (
            isinstance(call, ast.Call)
            and (is_parallel(node) or (ast.unparse(call.func) == "range" and not call.keywords))
            and 1 <= len(call.args) <= 3
            and isinstance(node.target, ast.Name)
        ):
            raise InputError("a loop must be `for NAME in range(…)` or `prange(…)`, with one to three arguments")
        given = [self.expressions.index(argument) for argument in call.args]
        first, stop = given[:2] if len(given) > 1 else (number(0), given[0])
        step = given[2] if len(given) == 3 else number(1)
        if step == number(0):
            raise InputError("the step of a range cannot be 0")
        if is_parallel(node):
            self._parallel_for(node, first, self._trips(first, stop, step), step, self._chunk(call))
        else:
            self._serial_for(node, first, stop, step)

    def _trips(self, first: Value, stop: Value, step: Value) -> Value:
        """Returns the length of a range, or a negative number for an empty one. It stops the run on a step of 0."""
        if isinstance(first, ConstantInt) and isinstance(stop, ConstantInt) and isinstance(step, ConstantInt):
            return number(-((first.value - stop.value) // step.value))
        if step == number(1):
            return self.builder.binary("sub", stop, first)
        minus_trips = self.scalars.binary(ast.FloorDiv(), self.builder.binary("sub", first, stop), step)
        return self.builder.binary("mul", minus_trips, -1)

    def _after_trips(self, first: Value, trips: Value, step: Value) -> Value:
        return self.builder.binary("add", first, self.builder.binary("mul", trips, step))

    def _serial_for(self, node: ast.For, first: Value, stop: Value, step: Value) -> None:
        is_step_known = isinstance(step, ConstantInt)  # else the loop counts its trips

        def body(counter: Value, latch: Block, after: Block) -> None:
            self._assign(node.target, counter if is_step_known else self._after_trips(first, counter, step))
            self.loops.append((latch, after))
            self._block(node.body)
            self.loops.pop()

        bounds = (first, stop, step) if is_step_known else (number(0), self._trips(first, stop, step), number(1))
        self._count(ast.unparse(node.target), *bounds, body)

    def _count(
        self, name: str, start: Value, stop: Value, stride: Value, emit_body: Callable[[Value, Block, Block], None]
    ) -> None:
        """Emits a loop. Only a constant stride may be negative. `emit_body` gets the counter, latch and exit."""
        builder, location = self.builder, self.builder.location
        head, body, latch, after = (Block(f"{name}.{part}") for part in ("loop", "body", "step", "end"))
        before = builder.block
        builder.jump(head)
        self.start(head)
        counter = builder.phi(t.I64, [(start, before)], name)
        is_falling = isinstance(stride, ConstantInt) and stride.value < 0
        builder.branch(builder.compare("sgt" if is_falling else "slt", counter, stop, f"{name}.more"), body, after)
        self.start(body)
        emit_body(counter, latch, after)
        builder.location = location
        builder.jump(latch)
        self.start(latch)
        counter.operands.append(builder.binary("add", counter, stride, f"{name}.next", ["nsw"]))
        counter.targets.append(latch)
        builder.jump(head)
        self.start(after)

    # Parallel loops

    def _chunk(self, call: ast.Call) -> Value | None:
        if (expression := chunk_of(call)) is None:
            return None
        chunk = self.expressions.index(expression)
        if not isinstance(chunk, ConstantInt) or chunk.value < 1:
            raise InputError(
                f"a chunk must be 1 or more, and depend only on parameters, unlike {ast.unparse(expression)}"
            )
        return chunk

    def _parallel_for(self, node: ast.For, first: Value, trips: Value, step: Value, chunk: Value | None) -> None:
        """Emits the loop into a function of its own, and here the call that runs it on all threads."""
        if self.is_region:
            raise InputError("a prange loop cannot be inside another; make one of them a range")
        assert self.declared.threads
        roles, expressions = ScalarRoles.of(node), self.expressions
        function = region_function(f"{self.function.name}.omp_outlined.{len(self.regions)}")
        region = _Statements(function, [node], self.declared, self.scalars.module, self.first_line, self.types)
        region.is_region, region.builder.location = True, self.builder.location
        captured: list[Value] = []

        def passed_on(value: Value, name: str) -> Value:
            """Returns what stands for a value of this function in the region's."""
            if isinstance(value, Constant):
                return value
            if value.type not in (t.I64, t.F64, COMPLEX, t.PTR):
                raise InputError(f"{name} holds a whole struct, which cannot be used inside a prange loop")
            captured.append(value)
            return region.openmp.parameter(function, value.type, name)

        region._set(THREAD, region.openmp.thread_number())
        region.expressions.unset = {name: why for name, why in expressions.unset.items() if name != THREAD}
        for name in roles.private:
            if name in expressions.slots:
                region.expressions.unset[name] = why_unset_inside(name)
        for name in filter(expressions.slots.__contains__, roles.read):
            region._set(name, passed_on(expressions.variable(name), name))
        totals = {name: self._shared_sum(name) for name in roles.sums if name in expressions.slots}
        pointers = {name: passed_on(total, name) for name, total in totals.items()}
        bounds = passed_on(first, "omp.first"), passed_on(trips, "omp.trips"), passed_on(step, "omp.step")
        region._share_of_a_thread(node, *bounds, chunk, pointers)
        self.regions.append(region._finished())
        self.openmp.fork(function, self.declared.threads, captured)
        for name, total in totals.items():
            result = self.builder.load(self.types[name], total, 8)
            result.source_text = name
            self._set(name, result)
        for name in roles.private:
            expressions.slots.pop(name, None)
            expressions.unset[name] = why_unset_after(name)

    def _shared_sum(self, name: str) -> Value:
        """Copies a scalar to the stack, where the threads can add to it, and returns its address."""
        value = self.expressions.variable(name)
        total = Instruction("alloca", t.PTR, name=f"{name}.sum", element_type=wider(value.type), object_name=name)
        self.builder.store(value, self.entry.insert(0, total), 8).source_text = name
        return total

    def _share_of_a_thread(
        self, node: ast.For, first: Value, trips: Value, step: Value, chunk: Value | None, totals: dict[str, Value]
    ) -> None:
        """Emits a region's code: one thread's iterations, and then the adding of its sums to the `totals`."""
        builder = self.builder
        for name in totals:
            self._set(name, number(0))
        share = self.openmp.begin_loop(trips, chunk)
        length = builder.binary("sub", share.stop, share.first) if chunk else number(0)

        def run_iterations(start: Value, stop: Value) -> None:
            stop = self.scalars.extreme("min", stop, trips)
            self._serial_for(node, self._after_trips(first, start, step), self._after_trips(first, stop, step), step)

        def run_chunk(start: Value, *_: Block) -> None:
            run_iterations(start, builder.binary("add", start, length))

        if chunk:
            self._count("chunk", share.first, trips, share.stride, run_chunk)
        else:
            run_iterations(share.first, share.stop)
        self.openmp.end_loop()
        for name, total in totals.items():
            self.openmp.add_atomically(total, self.expressions.variable(name), name)
