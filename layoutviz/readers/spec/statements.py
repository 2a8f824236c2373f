"""Lowers a kernel's statements to one function."""

from __future__ import annotations

import ast
from contextlib import suppress

from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction, Location
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.readers.spec.declarations import Declarations
from layoutviz.readers.spec.expressions import Expressions
from layoutviz.readers.spec.scalars import Scalars, number, wider

_LOCAL_AND_GLOBAL_FENCE = 3


class _TypeWidened(Exception):
    """A scalar turned out wider than its first assignment, as in `total = 0` before `total += x[i]`."""


def lower_kernel(
    name: str, body: list[ast.stmt], declarations: Declarations, module: Module, first_line: int | None
) -> Function:
    """Returns the function for a kernel's statements. `first_line` is where they start in the file, if they do."""
    types: dict[str, t.Type] = {}  # of the scalars; each attempt starts with what the last one learnt
    while True:
        with suppress(_TypeWidened):
            return _Statements(name, body, declarations, module, first_line, types).run()


class _Statements:
    """One attempt at lowering a kernel. Scalars get stack slots, which are promoted at the end."""

    def __init__(
        self, name: str, body: list[ast.stmt], declarations: Declarations, module: Module, first_line: int | None,
        types: dict[str, t.Type],
    ) -> None:  # fmt: skip
        self.body, self.first_line = body, first_line
        self.declared, self.types = declarations, types
        self.entry = Block("entry")
        self.function, self.builder = Function(name, blocks=[self.entry]), Builder(self.entry)
        self.scalars = Scalars(module, self.builder)
        names = (node for statement in body for node in ast.walk(statement) if isinstance(node, ast.Name))
        assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        self.expressions = Expressions(declarations, self.function, self.scalars, assigned)
        self.start = self.expressions.start
        self.loops: list[tuple[Block, Block]] = []  # where `continue` and `break` go

    def run(self) -> Function:
        self._block(self.body)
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
        name, slots = target.id, self.expressions.slots
        if name in self.declared.parameters or name in self.declared.arrays:
            raise InputError(
                f"{name} is {'an array' if name in self.declared.arrays else 'a parameter'}; it cannot be assigned"
            )
        earlier = self.types.get(name, value.type)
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

    def _for(self, node: ast.For) -> None:
        call, builder = node.iter, self.builder
        if not (
            isinstance(call, ast.Call)
            and ast.unparse(call.func) == "range"
            and not call.keywords
            and 1 <= len(call.args) <= 3
            and isinstance(node.target, ast.Name)
        ):
            raise InputError("a loop must be `for NAME in range(…)`, with one to three arguments")
        given = [self.expressions.index(argument) for argument in call.args]
        first, stop = given[:2] if len(given) > 1 else (number(0), given[0])
        step = given[2] if len(given) == 3 else number(1)
        if step == number(0):
            raise InputError("the step of a range cannot be 0")
        name, location = node.target.id, builder.location
        head, body, latch, after = (Block(f"{name}.{part}") for part in ("loop", "body", "step", "end"))
        start, stride = first, step
        if not isinstance(step, ConstantInt):  # count the trips first, which also stops on a step of 0
            minus_trips = self.scalars.binary(ast.FloorDiv(), builder.binary("sub", first, stop), step)
            stop = builder.binary("mul", minus_trips, -1)
            start, stride = number(0), number(1)
        assert isinstance(stride, ConstantInt)
        before = builder.block
        builder.jump(head)
        self.start(head)
        counter = builder.phi(t.I64, [(start, before)], name)
        builder.branch(
            builder.compare("slt" if stride.value > 0 else "sgt", counter, stop, f"{name}.more"), body, after
        )
        self.start(body)
        self._assign(
            node.target,
            counter if stride is step else builder.binary("add", first, builder.binary("mul", counter, step)),
        )
        self.loops.append((latch, after))
        self._block(node.body)
        self.loops.pop()
        builder.location = location
        builder.jump(latch)
        self.start(latch)
        counter.operands.append(builder.binary("add", counter, stride, f"{name}.next", ["nsw"]))
        counter.targets.append(latch)
        builder.jump(head)
        self.start(after)
