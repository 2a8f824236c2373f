"""Finds the numbers that a function takes from its caller, and writes its loops and addresses in terms of them.

They are its scalar arguments, and the integers that it loads from fixed places such as `image->width`. The functions
that it calls are included, each with the arguments of its first call.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from layoutviz.analysis.evolution import Evolution, is_pointer
from layoutviz.analysis.polynomial import Polynomial, sole_symbol
from layoutviz.ir.debuginfo import Variable
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import Argument, ConstantInt, GlobalRef, Value
from layoutviz.study.inputs.declarations import Declarations, DeclaredArgument

_MOST_FUNCTIONS = 300
_MOST_TERMS = 40
_DEEPEST = 40
_DIVISIONS = ("sdiv", "udiv")
_CLAMPS = re.compile(r"llvm\.([su]max|[su]min|abs)\..*")
_CHECKED = re.compile(r"llvm\.[su](add|sub|mul)\.(with\.overflow|sat)\..*")


@dataclass(frozen=True)
class Source:
    """Where a number or a pointer comes from: an argument, or what the code loads by way of an argument or a global.

    `p->rows->count` has two `offsets`, one for each load. An argument itself has none.
    """

    root: Argument | GlobalRef
    offsets: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Target:
    """The address that the pointer from `source` holds; for a global without offsets, the global's own."""

    source: Source


def sources_in(polynomial: Polynomial) -> set[Source]:
    return {symbol for symbol in polynomial.symbols if isinstance(symbol, Source)}


def is_address(symbol: Hashable) -> bool:
    is_converted = isinstance(symbol, Instruction) and symbol.opcode == "ptrtoint"
    return is_converted or isinstance(symbol, _Target) or is_pointer(symbol)


def counters_in(polynomial: Polynomial) -> set[Block]:
    """Returns the headers of the loops whose iterations the polynomial counts."""
    return {symbol for symbol in polynomial.symbols if isinstance(symbol, Block)}


class Numbers:
    """The numbers of one function. `values` has the arguments and loads that hold each, in the order of the code."""

    def __init__(self, module: Module, function: Function, declared: Sequence[DeclaredArgument]) -> None:
        self.module, self.function = module, function
        self.declarations = Declarations(module)
        self._declared = dict(zip(function.arguments, declared, strict=True))
        self.evolutions: dict[Function, Evolution] = {}
        self._homes: dict[Block, Function] = {}
        self._passed: dict[Value, tuple[Value, Function]] = {}  # a callee's parameter: what which caller passes
        self._polynomials: dict[Hashable, Polynomial] = {}
        self._depth = 0
        self.quotients: dict[Instruction, Polynomial] = {}  # the divisor of each division that was looked through
        self._enter_functions()

        self.values: dict[Source, list[Value]] = defaultdict(list)
        self.elements: list[Instruction] = []  # the loads of integers from arrays
        for argument in function.arguments:
            if not isinstance(argument.type, PointerType):
                self.values[Source(argument)].append(argument)
        for reached in self.evolutions:
            peeled = self._first_elements(reached)
            for load in reached.instructions():
                if load in peeled:
                    self.elements.append(load)
                elif load.opcode == "load" and isinstance(load.type, IntType):
                    self._sort_load(load)

    def _enter_functions(self) -> None:
        functions = [self.function]
        for function in functions:
            self.evolutions[function] = Evolution(function, self.module.data_layout, assume_no_wrap=True)
            self._homes.update(dict.fromkeys(function.blocks, function))
            for call in function.instructions():
                callee = self.module.definition(call.callee)
                if callee and callee not in functions and len(functions) < _MOST_FUNCTIONS:
                    functions.append(callee)
                    for parameter, passed in zip(callee.arguments, call.operands[1:], strict=False):
                        self._passed[parameter] = passed, function

    def _first_elements(self, function: Function) -> set[Value]:
        """Returns the loads, such as that of `starts[0]`, which a compiler has peeled off a loop's `starts[i]`."""
        peeled: set[Value] = set()
        for loop in self.evolutions[function].flow.loops:
            for phi in loop.header.phis:
                ways = map(_without_casts, phi.operands)
                loads = [way for way in ways if isinstance(way, Instruction) and way.opcode == "load"]
                if len(loads) == 2:
                    first, second = (self.evolutions[function].of(load.pointer) for load in loads)
                    if (first - second).symbols == {loop.header}:
                        peeled.update(loads)
        return peeled

    def _sort_load(self, load: Instruction) -> None:
        home = self._homes[load.block]
        if source := self._source_of(load):
            self.values[source].append(load)
            return
        address = self.polynomial(load.pointer, home)
        if counters_in(address) or any(map(self._is_buffer_of_bytes, address.symbols)):
            self.elements.append(load)

    def _is_buffer_of_bytes(self, symbol: Hashable) -> bool:
        """Tells whether a symbol is an argument or a member that is declared like `char *`."""
        if not isinstance(symbol, _Target):
            return False
        source = symbol.source
        if source.offsets:
            return self.declarations.is_byte(self.declarations.pointed_to(self.variable(source).type))
        declared = self._declared.get(source.root) if isinstance(source.root, Argument) else None
        return bool(declared and not declared.is_number_by_reference and self.declarations.is_byte(declared.type))

    def variable(self, source: Source) -> Variable:
        """Returns a number's own name, without those of what holds it, and its debug type. Either may be ""."""
        if isinstance(source.root, Argument):
            name, type_, _ = self._declared[source.root]
        else:
            declared = self.module.globals.get(source.root.name)
            name, type_ = (declared and self.declarations.global_variable(declared)) or (source.root.name, "")
        for step, offset in enumerate(source.offsets):
            member = self.declarations.member_at(self.declarations.pointed_to(type_) if step else type_, offset)
            if member is None:
                return Variable(name if source.offsets == (0,) else "", "")
            name, type_ = name + member.name.removesuffix("[0]"), member.type
        return Variable(name, type_)

    def _source_of(self, load: Instruction) -> Source | None:
        """Returns the fixed place that a load reads. Pointers in the elements of one array count as one."""
        address = self.polynomial(load.pointer, self._homes[load.block])
        targets = [symbol for symbol in address.symbols if isinstance(symbol, _Target)]
        if len(targets) != 1:
            return None
        offset, holder = address - Polynomial.symbol(targets[0]), targets[0].source
        source = Source(holder.root, (*holder.offsets, offset.constant_term))
        if isinstance(load.type, PointerType):
            return source
        is_data = self._is_buffer_of_bytes(targets[0]) or self._is_data(source, load)
        return source if offset.is_constant and not is_data else None

    def _is_data(self, source: Source, load: Instruction) -> bool:
        """Tells whether a fixed place holds a constant, or a character of some text."""
        if isinstance(source.root, GlobalRef):
            declared = self.module.globals.get(source.root.name)
            return declared is None or declared.constant
        _, type_, is_number = self._declared[source.root]
        return load.type == IntType(8) and not (is_number or self.declarations.is_struct(type_))

    def polynomial(self, value: Value, function: Function) -> Polynomial:
        """Returns roughly what a value in `function` is, in terms of `Source`s and of the loops' iteration counts.

        It looks through clamps, rounding and divisions, since only the part that each number plays matters.
        """
        return self.rewritten(self.evolutions[function].of(value))

    def rewritten(self, polynomial: Polynomial) -> Polynomial:
        """Does the same for a polynomial from one of `evolutions`."""
        return polynomial.substitute({symbol: self._meaning(symbol) for symbol in polynomial.symbols})

    def _meaning(self, symbol: Hashable) -> Polynomial:
        if symbol not in self._polynomials:
            self._polynomials[symbol] = Polynomial.symbol(symbol)  # for a value that is made from itself
            self._depth += 1
            meaning = self._look_through(symbol) if self._depth < _DEEPEST else None
            self._depth -= 1
            if meaning is not None and len(meaning.terms) <= _MOST_TERMS:
                self._polynomials[symbol] = meaning
        return self._polynomials[symbol]

    def _look_through(self, symbol: Hashable) -> Polynomial | None:
        if isinstance(symbol, GlobalRef) or (isinstance(symbol, Argument) and symbol in self._declared):
            return _symbol_for(Source(symbol), symbol)
        if isinstance(symbol, Argument) and symbol in self._passed:
            return self.polynomial(*self._passed[symbol])
        if not isinstance(symbol, Instruction):
            return None
        if symbol.opcode == "load":
            source = self._source_of(symbol) if isinstance(symbol.type, IntType | PointerType) else None
            return _symbol_for(source, symbol) if source else None
        if callee := self.module.definition(symbol.callee):
            ends = (block.terminator for block in callee.blocks)
            results = [end.operands[0] for end in ends if end.opcode == "ret" and end.operands]
            return self.polynomial(results[0], callee) if len(results) == 1 and callee in self.evolutions else None
        return self._look_through_operation(symbol, self._homes[symbol.block])

    def _look_through_operation(self, operation: Instruction, home: Function) -> Polynomial | None:
        opcode, operands = operation.opcode, operation.operands
        if opcode in _DIVISIONS:
            self.quotients[operation] = self.polynomial(operands[1], home)
            return self.polynomial(operands[0], home)
        if opcode in ("sext", "zext", "trunc", "bitcast", "addrspacecast"):
            return self.polynomial(operands[0], home)
        if opcode in ("lshr", "ashr", "and") and isinstance(operands[1], ConstantInt):
            rounds = opcode != "and" or not 0 <= operands[1].value < 1 << 16
            return self.polynomial(operands[0], home) if rounds else None
        if opcode == "extractvalue" and operation.indices == (0,) and isinstance(operands[0], Instruction):
            return self._checked_arithmetic(operands[0], home)
        if opcode == "phi" and (counter := self._counter(operation, home)):
            return counter
        if opcode in ("phi", "select") or _CLAMPS.fullmatch(operation.callee or ""):
            ways = operands if opcode == "phi" else operands[1:]
            meanings = dict.fromkeys(self.polynomial(way, home) for way in ways if way is not operation)
            varying = [meaning for meaning in meanings if not meaning.is_constant]
            is_lesser_size = opcode != "phi" and all(sources_in(way) == way.symbols for way in varying)
            if varying and (len(varying) == 1 or is_lesser_size) and operation not in varying[0].symbols:
                return varying[0]
            return None
        return self._checked_arithmetic(operation, home)

    def _counter(self, phi: Instruction, home: Function) -> Polynomial | None:
        """Reads two more kinds of phi as counters: those whose step is loaded anew each time, and Rust's.

        A Rust range counts by `next += next < n`, and its index is a copy of `next` that is one iteration behind.
        """
        evolution = self.evolutions[home]
        loop = evolution.flow.loop_headed_by.get(phi.block)
        if loop is None or len(phi.operands) != 2 or len(loop.latches) != 1:
            return None
        following = phi.incoming(loop.latches[0])
        start = next((value for value in phi.operands if value is not following), following)
        ahead = next((other for other in phi.block.phis if other is following), phi)
        written = evolution.as_written(ahead.incoming(loop.latches[0])) - Polynomial.symbol(ahead)
        if _is_test_of(ahead, sole_symbol(written)):
            step = Polynomial.of(1)
        elif ahead not in written.symbols:
            step = self.rewritten(written)
        else:
            return None
        if step.symbols != sources_in(step):
            return None
        return self.polynomial(start, home) + step * Polynomial.symbol(phi.block)

    def _checked_arithmetic(self, call: Instruction, home: Function) -> Polynomial | None:
        if not (match := _CHECKED.fullmatch(call.callee or "")):
            return None
        left, right = (self.polynomial(operand, home) for operand in call.operands[1:3])
        return {"add": left + right, "sub": left - right, "mul": left * right}[match[1]]


def _without_casts(value: Value) -> Value:
    while isinstance(value, Instruction) and value.opcode in ("sext", "zext"):
        value = value.operands[0]
    return value


def _is_test_of(counter: Instruction, symbol: Hashable) -> bool:
    test = _without_casts(symbol) if isinstance(symbol, Value) else None
    return isinstance(test, Instruction) and test.opcode == "icmp" and counter in test.operands


def _symbol_for(source: Source, value: Value) -> Polynomial:
    return Polynomial.symbol(_Target(source) if is_pointer(value) else source)
