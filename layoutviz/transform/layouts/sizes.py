"""A row length or an element count that is known only at run time, and how each user of the array can compute it.

A layout that depends on such a size is right only if every access and allocation uses the very same number.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import cache

from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.work_items import work_item_query
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I64, IntType, PointerType
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.exact import ExactExpander
from layoutviz.transform.layouts.flow import Flow
from layoutviz.transform.layouts.pointer_index import Use, objects_behind

_LAUNCH_SIZES = ("local_size", "num_groups", "global_size")


class NotEverywhere(Exception):
    """Some code that uses the array cannot compute the size, or might get another number."""


def guesses_behind(context: Context, size: Polynomial | None = None) -> list[str]:
    """The inputs that layoutviz guessed and on which this run's value of `size`, or of any size, may depend."""
    kernel, arguments = context.kernel, context.function.arguments
    if size is None or not size.symbols <= set(arguments):
        return context.guessed_inputs
    positions = (position for position, argument in enumerate(arguments) if argument in size.symbols)
    return [kernel.argument_name(position) for position in positions if position in kernel.guessed_arguments]


class RunTimeSize:
    """`spellings` are the ways in which accesses of the kernel compute the size. Symbols are read with their sign."""

    def __init__(self, flow: Flow, kernel: Function, spellings: Mapping[Instruction, Polynomial]) -> None:
        self._flow, self._index, self._kernel, self._spellings = flow, flow.index, kernel, spellings
        layout = flow.index.module.data_layout
        self._expander = cache(lambda function: ExactExpander(function, layout, I64))
        self._key = cache(self._key_of)
        # Where the module makes no room for the array, its owner promises that the rows are as long as the code reads.
        self._is_promised = not flow.allocations and not any(
            flow.index.module.global_bytes(variable.name) for variable in flow.globals
        )
        if any(self._index.function_of(access) is not kernel for access in spellings):
            raise NotEverywhere
        if len(set(map(self._keyed, spellings.values()))) > 1:
            raise NotEverywhere
        self._by_function = {kernel: next(iter(spellings.values()))}
        self.constant: int | None = None  # if the kernel's callers all pass one number
        self._pass_to_callers()
        for function, size in self._by_function.items():
            self._check_stays_the_same(function, size)

    def at(self, function: Function, instruction: Instruction) -> Polynomial:
        """The size, in terms of values that exist wherever `instruction` runs."""
        if instruction in self._spellings:
            return self._spellings[instruction]
        if function not in self._by_function:
            if self.constant is None:
                raise NotEverywhere
            return Polynomial.of(self.constant)
        size = self._by_function[function]
        return size.substitute({symbol: self._available(symbol, function, instruction) for symbol in size.symbols})

    def _available(self, symbol: Hashable, function: Function, at: Instruction) -> Polynomial:
        """The symbol itself, or an instruction before `at` that is sure to give the same value."""
        expander, plain = self._expander(function), Polynomial.symbol(symbol)
        if expander.is_available(plain, at):
            return plain
        reachable = (each for each in function.instructions() if each.block in self._reachable(function))
        for twin in (Polynomial.symbol(each) for each in reachable if self._key(each) == self._key(symbol)):
            if expander.is_available(twin, at):
                return twin
        raise NotEverywhere

    # Values that are equal although they are different instructions

    def _keyed(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.substitute({symbol: Polynomial.symbol(self._key(symbol)) for symbol in polynomial.symbols})

    def _key_of(self, symbol: Hashable) -> Hashable:
        """Two symbols with the same key have the same value throughout one call of the kernel."""
        if not isinstance(symbol, Instruction) or self._index.function_of(symbol) is not self._kernel:
            return symbol
        if symbol.callee and work_item_query(symbol.callee) in _LAUNCH_SIZES:
            return tuple(symbol.operands)
        if symbol.opcode == "load" and self._is_promised and not symbol.flags:
            address = self._address(symbol)
            is_fixed = not any(isinstance(part, Instruction | Widened) for part in address.symbols)
            if is_fixed and not self._is_stored_to(symbol):
                return address, symbol.type
        return symbol

    def _address(self, access: Instruction) -> Polynomial:
        return self._keyed(self._index.evolution(self._kernel).as_written(access.pointer))

    def _is_stored_to(self, load: Instruction) -> bool:
        """Whether the kernel stores to the very place that `load` reads."""
        evolution = self._index.evolution(self._kernel)
        stores = (each for each in self._kernel.instructions() if each.opcode == "store")
        return any(evolution.as_written(store.pointer) == evolution.as_written(load.pointer) for store in stores)

    # Callers

    def _pass_to_callers(self) -> None:
        """Restates the size in each function that passes the array to the kernel, or gets it from there."""
        is_kept = self._flow.outlives_calls and not self._is_promised
        passing, pending = set(self._flow.calls), [self._kernel]
        outermost: set[Polynomial] = set()
        for function in pending:
            calls = [call for call in self._index.calls[function] if is_kept or call in passing]
            size = self._by_function[function]
            if size.is_constant or not calls or self._index.has_outside_callers(function):
                outermost.add(size)
            for call in calls:
                passing.discard(call)
                passed = self._as_passed(size, function, call)
                if call.function not in self._by_function:
                    pending.append(call.function)
                if self._by_function.setdefault(call.function, passed) != passed:
                    raise NotEverywhere
        if len(outermost) == 1 and (sole := outermost.pop()).is_constant:
            self.constant = sole.constant_term
        elif is_kept or passing:
            raise NotEverywhere

    def _as_passed(self, size: Polynomial, callee: Function, call: Use) -> Polynomial:
        if not size.symbols <= set(callee.arguments) or call.instruction.block not in self._reachable(call.function):
            raise NotEverywhere
        evolution = self._index.evolution(call.function)
        passed = zip(callee.arguments, call.instruction.operands[1:], strict=False)
        values: dict[Hashable, Polynomial] = {
            argument: in_plain_values(evolution, evolution.as_written(value, "signed"))
            for argument, value in passed
            if argument in size.symbols
        }
        return size.substitute(values)

    def _reachable(self, function: Function) -> Mapping[Block, int]:
        return self._index.evolution(function).flow.rank

    def _check_stays_the_same(self, function: Function, size: Polynomial) -> None:
        """A size that a loop computes anew holds only for an array that is made in the same iteration."""
        loops = self._index.evolution(function).flow.innermost_loop
        for value in _values_in(size):
            if not isinstance(value, Instruction) or value.block not in loops or self._key(value) is not value:
                continue
            loop = loops[value.block]
            roots = {root for root in self._flow.roots if self._index.function_of(root) is function}
            is_made_inside = all(isinstance(root, Instruction) and root.block in loop.blocks for root in roots)
            carried = (phi for phi in loop.header.phis if isinstance(phi.type, PointerType))
            is_carried = any(objects_behind(phi) & roots for phi in carried)
            if not roots or not is_made_inside or is_carried or self._flow.holders:
                raise NotEverywhere


def in_plain_values(evolution: Evolution, polynomial: Polynomial) -> Polynomial:
    """Gives a sign extension one spelling however the compiler wrote it: if possible, the narrow value itself."""
    plain: dict[Hashable, Polynomial] = {}
    for symbol in polynomial.symbols:
        if isinstance(symbol, Widened) and symbol.reading == "signed":
            value = next(iter(symbol.of.symbols), None)
            is_whole = isinstance(value, Value) and value.type == IntType(symbol.bits)
            if is_whole and symbol.of == Polynomial.symbol(value):
                plain[symbol] = symbol.of
        elif isinstance(symbol, Instruction) and symbol.opcode == "ashr" and symbol.type == I64:
            # The optimiser writes `(long)(int)x * 8` as `x << 32 >> 29`.
            low_half, rest = evolution.as_written(symbol.operands[0]).divided_by(Polynomial.of(1 << 32))
            by = symbol.operands[1]
            if not rest and isinstance(by, ConstantInt) and 0 <= by.value <= 32:
                plain[symbol] = Polynomial.symbol(Widened("signed", 32, low_half)) * (1 << 32 - by.value)
    return polynomial.substitute(plain)


def _values_in(polynomial: Polynomial) -> set[Value]:
    found: set[Value] = set()
    for symbol in polynomial.symbols:
        if isinstance(symbol, Widened):
            found |= _values_in(symbol.of)
        elif isinstance(symbol, Value):
            found.add(symbol)
    return found
