"""Lowers a kernel's expressions, in Python's order of evaluation."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from layoutviz.errors import InputError, unknown
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Block, IndexCheck, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.readers.spec.declarations import Declarations, NotConstant, SpecType, evaluate
from layoutviz.readers.spec.scalars import COMPLEX, Scalars, number, wider

WORK_ITEM_QUERIES = {
    "global_id": "_Z13get_global_idj",
    "local_id": "_Z12get_local_idj",
    "group_id": "_Z12get_group_idj",
}
_IN_MEMORY = (ast.Subscript, ast.Attribute)
_REAL_FUNCTIONS = ("sqrt", "exp", "log", "sin", "cos")
_FUNCTIONS = ("min", "max", "abs", "int", "float", *_REAL_FUNCTIONS, *WORK_ITEM_QUERIES)


@dataclass(frozen=True)
class Lvalue:
    """An element or a field in memory, with the `text` by which the code names it."""

    pointer: Value
    element: SpecType
    text: str


class Expressions:
    """Emits the instructions for expressions into `function`. `variables` are all the names that the code assigns."""

    def __init__(self, declarations: Declarations, function: Function, scalars: Scalars, variables: set[str]) -> None:
        self.declared, self.function = declarations, function
        self.scalars, self.builder = scalars, scalars.builder
        self.slots: dict[str, Instruction] = {}  # of the scalars assigned so far
        self.unset: dict[str, str] = {}  # why a name has no slot, where the threads are the reason
        self._variables = variables

    def start(self, block: Block) -> None:
        """Appends a block to the function, and goes on emitting there."""
        self.function.blocks.append(block)
        self.builder.block = block

    def value(self, node: ast.expr) -> Value:
        try:
            return number(evaluate(node, self.declared.constants))
        except NotConstant:
            pass
        scalars = self.scalars
        if isinstance(node, ast.Name):
            return self.variable(node.id)
        if isinstance(node, ast.Constant) and isinstance(node.value, complex):
            return scalars.pair(number(0.0), number(node.value.imag))
        if isinstance(node, ast.Attribute) and node.attr in ("real", "imag") and not isinstance(node.value, _IN_MEMORY):
            whole = self.value(node.value)
            real, imaginary = scalars.parts(scalars.widened(whole, wider(whole.type, COMPLEX)))
            return real if node.attr == "real" else imaginary
        if isinstance(node, _IN_MEMORY):
            return self.load(self.place(node))
        if isinstance(node, ast.BinOp):
            return scalars.binary(node.op, self.value(node.left), self.value(node.right))
        if isinstance(node, ast.UnaryOp):
            return self._unary(node.op, self.value(node.operand))
        if isinstance(node, ast.Compare):
            return self._comparison(self.value(node.left), node.ops, node.comparators)
        if isinstance(node, ast.BoolOp):
            return self._logical(isinstance(node.op, ast.And), node.values)
        if isinstance(node, ast.IfExp):
            condition = scalars.truth(self.value(node.test))
            return self._choice(condition, partial(self.value, node.body), partial(self.value, node.orelse))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            return self._call(node.func.id, node.args)
        raise InputError(f"`{ast.unparse(node)}` is not part of the kernel language")

    def index(self, node: ast.expr) -> Value:
        """Returns the value of an expression that must be a whole number, as an i64."""
        value = self.value(node)
        if wider(value.type) != t.I64:
            raise InputError(f"`{ast.unparse(node)}` must be a whole number here; use // or int()")
        return self.scalars.integer(value)

    def variable(self, name: str) -> Value:
        if name in self.declared.arrays:
            raise InputError(f"{name} is an array; give its indices, as in {name}[i]")
        if name not in self.slots:
            if name in self.unset:
                raise InputError(self.unset[name])
            names = [*self.slots, *self.declared.constants]
            raise InputError(
                f"{name} is used before it is assigned" if name in self._variables else unknown("name", name, names)
            )
        slot = self.slots[name]
        assert slot.element_type
        return self.builder.load(slot.element_type, slot, 8)

    def _unary(self, operator: ast.unaryop, value: Value) -> Value:
        if isinstance(operator, ast.Not):
            return self.builder.binary("xor", self.scalars.truth(value), 1)
        if isinstance(operator, ast.Invert):
            return self.scalars.binary(ast.BitXor(), value, number(-1))
        return self.scalars.binary(ast.Mult(), value, number(-1 if isinstance(operator, ast.USub) else 1))

    def _comparison(self, left: Value, operators: list[ast.cmpop], others: list[ast.expr]) -> Value:
        right = self.value(others[0])
        result = self.scalars.compare(operators[0], left, right)
        if len(others) == 1:
            return result
        return self._choice(result, lambda: self._comparison(right, operators[1:], others[1:]), lambda: result)

    def _logical(self, is_and: bool, operands: list[ast.expr]) -> Value:
        first = self.value(operands[0])
        if len(operands) == 1:
            return first
        condition, rest = self.scalars.truth(first), partial(self._logical, is_and, operands[1:])
        return self._choice(condition, rest, lambda: first) if is_and else self._choice(condition, lambda: first, rest)

    def _choice(self, condition: Value, if_true: Callable[[], Value], if_false: Callable[[], Value]) -> Value:
        """Branches on `condition`, so that only the chosen arm is evaluated, and returns that arm's value."""
        blocks, after = (Block("then"), Block("else")), Block("join")
        self.builder.branch(condition, *blocks)
        ends = []
        for block, arm in zip(blocks, (if_true, if_false), strict=True):
            self.start(block)
            ends.append((arm(), self.builder.block))
        type_ = ends[0][0].type if ends[0][0].type == ends[1][0].type else wider(*(value.type for value, _ in ends))
        incoming = []
        for value, end in ends:
            self.builder.block = end
            incoming.append((self.scalars.widened(value, type_), end))
            self.builder.jump(after)
        self.start(after)
        return self.builder.phi(type_, incoming)

    def _call(self, name: str, arguments: list[ast.expr]) -> Value:
        scalars = self.scalars
        if name in ("range", "prange"):
            raise InputError(f"{name}() can stand only in `for NAME in {name}(…)`")
        if name not in _FUNCTIONS:
            raise InputError(unknown("function", name, _FUNCTIONS))
        if name in ("min", "max") and len(arguments) < 2:
            raise InputError(f"{name}() takes two or more arguments")
        if name not in ("min", "max") and len(arguments) != 1:
            raise InputError(f"{name}() takes one argument")
        values = [self.value(argument) for argument in arguments]
        if name in ("min", "max"):
            return reduce(partial(scalars.extreme, name), values)
        if name in WORK_ITEM_QUERIES:
            if not (isinstance(axis := values[0], ConstantInt) and 0 <= axis.value <= 2):
                raise InputError(f"{name}() takes 0, 1 or 2")
            return scalars.call(t.I64, WORK_ITEM_QUERIES[name], ConstantInt(t.I32, axis.value))
        if name in _REAL_FUNCTIONS:
            return scalars.call(t.F64, f"llvm.{name}.f64", scalars.real(values[0]))
        return {"abs": scalars.absolute, "int": scalars.integer, "float": scalars.real}[name](values[0])

    # Memory

    def load(self, place: Lvalue) -> Value:
        align = self.declared.layout.alignment(place.element.type)
        load = self.builder.load(place.element.type, place.pointer, align)
        load.source_text = place.text
        return self.scalars.loaded(load, place.element)

    def store(self, place: Lvalue, value: Value) -> None:
        align = self.declared.layout.alignment(place.element.type)
        store = self.builder.store(self.scalars.for_storing(value, place.element), place.pointer, align)
        store.source_text = place.text

    def place(self, whole: ast.expr) -> Lvalue:
        """Emits the address of `A[i, j]`, `A[i][j]`, `P[i].mass` or `P[i].position[k]`."""
        node, text = whole, ast.unparse(whole)
        indices: list[ast.expr] = []
        while isinstance(node, ast.Subscript):
            indices[:0] = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            node = node.value
        if isinstance(node, ast.Attribute):
            return self._field(self.place(node.value), node.attr, indices, text)
        if not isinstance(node, ast.Name) or node.id not in self.declared.arrays:
            raise InputError(unknown("array", ast.unparse(node), self.declared.arrays))
        array = self.declared.arrays[node.id]
        base: Value = self.scalars.module.globals[array.within or node.id].address
        values = self._indices(node.id, array.shape, indices, text)
        if array.strides is None:
            order = slice(None, None, -1 if array.column_major else 1)
            return Lvalue(self._gep(array.type, base, [number(0)], values[order]), array.element, text)
        elements, odd_bytes = divmod(array.offset, self.declared.layout.stride(array.element.type))
        if odd_bytes:
            base = self._gep(t.I8, base, [number(odd_bytes)], [])
        offset = number(elements + array.first_element)
        for (value, check), stride in zip(values, array.strides, strict=True):
            term = self.builder.insert(Instruction("mul", t.I64, [value, number(stride)], index_checks=(check,)))
            offset = self.builder.binary("add", offset, term)
        return Lvalue(self._gep(array.element.type, base, [offset], []), array.element, text)

    def _field(self, owner: Lvalue, name: str, indices: list[ast.expr], text: str) -> Lvalue:
        type_, fields = owner.element.type, owner.element.fields
        if fields is None and isinstance(type_, t.StructType) and name in ("real", "imag") and not indices:
            leading = [number(0), ConstantInt(t.I32, 1 if name == "imag" else 0)]
            return Lvalue(self._gep(type_, owner.pointer, leading, []), SpecType(type_.fields[0], "float"), text)
        if fields is None or name not in fields:
            raise InputError(f"{owner.text}: " + unknown("field", name, fields or ()))
        field = fields[name]
        values = self._indices(name, field.shape, indices, text)
        return Lvalue(
            self._gep(type_, owner.pointer, [number(0), ConstantInt(t.I32, field.number)], values), field.element, text
        )

    def _indices(
        self, name: str, shape: tuple[int, ...], indices: list[ast.expr], text: str
    ) -> list[tuple[Value, IndexCheck]]:
        """Returns the value of each index, with the check that it lies within its extent."""
        if len(indices) != len(shape):
            raise InputError(
                f"{name} takes {len(shape)} ind{'ex' if len(shape) == 1 else 'ices'}, but {text} gives {len(indices)}"
            )
        return [
            (self.index(index), IndexCheck(0, extent, f"in {text}, the index {ast.unparse(index)}"))
            for index, extent in zip(indices, shape, strict=True)
        ]

    def _gep(self, type_: t.Type, base: Value, leading: list[Value], checked: list[tuple[Value, IndexCheck]]) -> Value:
        """Emits a `getelementptr` with the `leading` indices, and then those that the tracer is to check."""
        gep = self.builder.gep(type_, base, [*leading, *(value for value, _ in checked)], flags=["inbounds"])
        gep.index_checks = tuple(
            IndexCheck(position, check.extent, check.subject)
            for position, (_, check) in enumerate(checked, 1 + len(leading))
        )
        return gep
