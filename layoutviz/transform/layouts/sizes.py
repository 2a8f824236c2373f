"""A row length or an element count that is known only at run time, and how each user of the array can compute it.

A layout that depends on such a size is right only if every access and allocation uses the very same number.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, combinations_with_replacement
from math import prod

from layoutviz.analysis.counted_loops import exit_tests
from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial, sole_symbol
from layoutviz.analysis.threads import forked_function
from layoutviz.engine.kernel.launch import work_item_query
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, reachable
from layoutviz.ir.types import I64, IntType, PointerType
from layoutviz.ir.values import Argument, ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.index_arithmetic import ExactExpander
from layoutviz.transform.layouts.places import AccessPlace, AccessPlaces
from layoutviz.transform.layouts.pointer_flow import PointerFlow
from layoutviz.transform.layouts.pointer_index import PointerUse, objects_behind
from layoutviz.transform.layouts.regions import captured_value, hand_to_region, outside_regions, sole_fork
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.uses import Declined, extents_of_group
from layoutviz.units import listed

_LAUNCH_SIZES = ("local_size", "num_groups", "global_size")


class NotEverywhere(Exception):
    """Some code that uses the array cannot compute the size, or might get another number."""


def guesses_behind(context: Context, size: Polynomial | None = None) -> list[str]:
    """Returns the guessed inputs on which this run's value of `size`, or of any size, may depend."""
    kernel, arguments = context.kernel, context.function.arguments
    if size is None or not size.symbols <= set(arguments):
        return context.guessed_inputs
    positions = (position for position, argument in enumerate(arguments) if argument in size.symbols)
    return [kernel.argument_name(position) for position in positions if position in kernel.guessed_arguments]


def check_no_guesses(subject: str, guesses: Iterable[str]) -> None:
    """Declines if there are guesses behind a number that would be built into the new code."""
    if names := list(dict.fromkeys(guesses)):
        raise Declined(
            f"{subject} would be built into the code as a number, which rests on a guess of {listed(names)}; "
            "give the real values with --arg or --data"
        )


class RunTimeSize:
    """A size of the kernel's, restated in each function that uses the array. It raises `NotEverywhere` if that fails.

    `spellings` are the ways in which accesses of the kernel compute the size. Symbols are read with their sign.
    """

    def __init__(self, flow: PointerFlow, kernel: Function, spellings: Mapping[Instruction, Polynomial]) -> None:
        self._flow, self._index = flow, flow.index
        self._kernel, self._spellings = kernel, spellings
        self._key = cache(self._key_of)
        self._captured = cache(partial(captured_value, flow.index))
        # Where the module makes no room for the array, its owner promises that the rows are as long as the code reads.
        self._is_promised = not flow.allocations and not any(
            flow.index.module.global_bytes(variable.name) for variable in flow.globals
        )
        sizes = [self._in_kernel(access, size) for access, size in spellings.items()]
        if len(set(map(self._keyed, sizes))) > 1:
            raise NotEverywhere
        self._by_function = {kernel: sizes[0]}
        self.constant: int | None = None  # if the kernel's callers all pass one number
        self._pass_to_callers()
        for function, size in self._by_function.items():
            self._check_stays_the_same(function, size)

    def at(self, function: Function, instruction: Instruction) -> Polynomial:
        """Returns the size, in terms of values that exist wherever `instruction` runs."""
        if instruction in self._spellings:
            return self._spellings[instruction]
        if function not in self._by_function and self.constant is not None:
            return Polynomial.of(self.constant)
        size = self._by_function.get(outside_regions(self._index, function, instruction)[0])
        if size is None:
            raise NotEverywhere
        return size.substitute({symbol: self._available(symbol, function, instruction) for symbol in size.symbols})

    def _in_kernel(self, access: Instruction, size: Polynomial) -> Polynomial:
        """Restates an access's size in the kernel's values. The access lies in the kernel, or in a region of it."""
        function = self._index.function_of(access)
        if outside_regions(self._index, function, access)[0] is not self._kernel:
            raise NotEverywhere
        outside: dict[Hashable, Polynomial] = {}
        for symbol in size.symbols:
            value = self._captured(symbol)
            if isinstance(value, ConstantInt):
                outside[symbol] = Polynomial.of(value.value)
            elif function is self._kernel or self._is_of(self._kernel, value):
                outside[symbol] = Polynomial.symbol(value)
            else:
                raise NotEverywhere
        return size.substitute(outside)

    def _is_of(self, function: Function, value: object) -> bool:
        return isinstance(value, Instruction | Argument) and self._index.function_of(value) is function

    def _available(self, symbol: Hashable, function: Function, at: Instruction) -> Polynomial:
        """Returns the symbol itself, or an instruction before `at` that is sure to give the same value."""
        running = (value for value in function.instructions() if value.block in self._reachable(function))
        values = chain(function.arguments, running)
        equals = (value for value in values if self._key(self._captured(value)) == self._key(symbol))
        itself = [symbol] if function in self._by_function else []
        for candidate in map(Polynomial.symbol, chain(itself, equals)):
            if self._index.expander(function, I64).is_available(candidate, at):
                return candidate
        raise NotEverywhere

    # Values that are equal although they are different instructions

    def _keyed(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.substitute({symbol: Polynomial.symbol(self._key(symbol)) for symbol in polynomial.symbols})

    def _key_of(self, symbol: Hashable) -> Hashable:
        """Returns a key that two symbols share only if they have the same value throughout a call of the kernel."""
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
        """Returns whether the kernel stores to the very place that `load` reads."""
        evolution = self._index.evolution(self._kernel)
        stores = (instruction for instruction in self._kernel.instructions() if instruction.opcode == "store")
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

    def _as_passed(self, size: Polynomial, callee: Function, call: PointerUse) -> Polynomial:
        """Returns a size of the callee's in terms of what one call passes."""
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
        """Allows a size that a loop computes anew only for an array that is made in the same iteration."""
        loops = self._index.evolution(function).flow.innermost_loop
        for value in _values_in(size):
            if not isinstance(value, Instruction) or value.block not in loops or self._key(value) is not value:
                continue
            loop = loops[value.block]
            local_roots = (root for root in self._flow.roots if isinstance(root, Instruction | Argument))
            roots = {root for root in local_roots if self._index.function_of(root) is function}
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
            value = sole_symbol(symbol.of)
            if isinstance(value, Value) and value.type == IntType(symbol.bits):
                plain[symbol] = symbol.of
        elif isinstance(symbol, Instruction) and symbol.opcode == "ashr" and symbol.type == I64:
            # The optimiser writes `(long)(int)x * 8` as `x << 32 >> 29`.
            low_half, rest = evolution.as_written(symbol.operands[0]).divided_by(Polynomial.of(1 << 32))
            by = symbol.operands[1]
            if not rest and isinstance(by, ConstantInt) and 0 <= by.value <= 32:
                plain[symbol] = Polynomial.symbol(Widened("signed", 32, low_half)) * (1 << 32 - by.value)
    return polynomial.substitute(plain)


def _values_in(polynomial: Polynomial) -> set[Value]:
    values: set[Value] = set()
    for symbol in polynomial.symbols:
        if isinstance(symbol, Widened):
            values |= _values_in(symbol.of)
        elif isinstance(symbol, Value):
            values.add(symbol)
    return values


@dataclass(frozen=True)
class _CountFromArguments:
    """An argument of the kernel, or a product of two, with its name in the source."""

    text: str
    value: Polynomial


class ElementCount:
    """The number of elements of an array of structs. It declines if the array's users cannot all work it out."""

    def __init__(
        self, context: Context, array: Array, storage: Storage, places: AccessPlaces, element_bytes: int
    ) -> None:
        self._context, self._storage = context, storage
        self._name, self._element_bytes = array.name, element_bytes
        self._places, self._flow = places, places.uses.flow
        self._sites = [outside_regions(self._flow.index, *site) for site in storage.sites_needing_size(places.all)]
        self._handed: dict[Function, Argument] = {}  # the parameter by which each region gets the count
        self._allocation: Instruction | None = None  # whose size tells, at run time
        self._argument: _CountFromArguments | None = None
        self._by_function: dict[Function, Polynomial] = {}
        reached = {extent.name: -(-extent.high // element_bytes) for extent in extents_of_group(context, array)}
        self.counts = dict.fromkeys(reached, max(reached.values()))  # in this run, for each array of the group
        if sizes := storage.fixed_sizes:
            stated = -(-max(sizes) // element_bytes)
            if stated < max(reached.values()):
                raise Declined("with these arguments the kernel reaches past the array that its callers give it")
            self.counts = dict.fromkeys(reached, stated)
        elif storage.sole_allocation and self._is_used_only_after(storage.sole_allocation):
            self._allocation, self.counts = storage.sole_allocation, reached
        else:
            self._take_from_arguments(array)
        self.count = self.counts[array.name]

    def _is_used_only_after(self, allocation: Instruction) -> bool:
        """Returns whether every user gets the array straight from the allocation's latest run."""
        function = self._storage.function_of(allocation)
        flow = self._places.evolution(function).flow
        sites = [instruction for home, instruction in self._sites if home is function]
        if len(sites) < len(self._sites) or not self._is_only_source(allocation):
            return False
        size = self._storage.allocated_bytes(allocation)
        expander = self._flow.index.expander(function, I64)
        around = (loop for loop in flow.loops if allocation.block in loop.blocks)
        is_carried = any(allocation in origins(phi) for loop in around for phi in loop.header.phis)
        return not is_carried and all(expander.is_available(size, at) for at in sites if at.block in flow.rank)

    def _is_only_source(self, allocation: Instruction) -> bool:
        """Returns whether each root is the allocation, or a variable that holds it for the sake of a region."""
        return all(captured_value(self._flow.index, root) is allocation for root in self._flow.roots)

    def _take_from_arguments(self, array: Array) -> None:
        """Takes an argument for the count, if each caller passes just the length that it has allocated."""
        argument = _count_from_arguments(self._context, array, self.counts[array.name])
        with suppress(NotEverywhere):
            if argument is None or not array.accesses:
                raise NotEverywhere
            _, first = outside_regions(self._flow.index, array.accesses[0].function, array.accesses[0].instruction)
            size = RunTimeSize(self._flow, self._context.function, {first: argument.value})
            counts = {function: size.at(function, instruction) for function, instruction in self._sites}
            all_fit = all(self._holds_just(counts, allocation) for allocation in self._storage.allocations)
            if all_fit and not self._storage.declarations:
                self._argument, self._by_function = argument, counts
        if self._storage.is_in_module and not self._argument:
            raise Declined("its length is known only at run time, and not to all the code that uses it")

    def _holds_just(self, counts: Mapping[Function, Polynomial], allocation: Instruction) -> bool:
        """Returns whether an allocation makes room for exactly the count of its function."""
        function = self._storage.function_of(allocation)
        allocated = in_plain_values(self._places.evolution(function), self._storage.allocated_bytes(allocation))
        return allocated == counts[function] * self._element_bytes

    def check_is_no_guess(self) -> None:
        """Declines if the new code would hold this run's count as a number, and that rests on a guess."""
        if self._storage.is_in_module or self._argument:
            return
        kernel = self._context.kernel
        given = [value for position, value in kernel.arguments.items() if position not in kernel.guessed_arguments]
        if self.count not in (*given, *kernel.fields.values()) and kernel.setup(self._name).data is None:
            check_no_guesses("its length", guesses_behind(self._context))

    @property
    def text(self) -> int | str:
        """The count as the user's own code would write it."""
        if self._argument:
            return self._argument.text
        return self.count if self._storage.fixed_sizes else "count"

    @property
    def note(self) -> str:
        """What the array's owner must know, if the module does not state the length."""
        if self._storage.is_in_module:
            return ""
        if self._argument:
            return (
                f"The new code takes {self.text} for the length of {self._name}, as it is in this run: {self.count:,}."
            )
        return f"The new layout has room for {self.count:,} elements of {self._name}, as many as this run reaches."

    def is_filled_by(self, place: AccessPlace) -> bool:
        count = self._by_function.get(place.function, Polynomial.of(self.count))
        return self._storage.is_filled_by(place, count * self._element_bytes)

    def computed(self, expander: ExactExpander) -> Value:
        """Returns the count as a value in the expander's function."""
        fork = sole_fork(self._flow.index, expander.function)
        if fork and (self._allocation or self._argument):
            if expander.function not in self._handed:
                self._handed[expander.function] = hand_to_region(
                    fork, "count", lambda function: self.computed(self._flow.index.expander(function, I64))
                )
            return expander.resized(self._handed[expander.function], expander.type)
        if self._allocation:
            size = expander.expand(self._storage.allocated_bytes(self._allocation))
            return expander.compute(("//", ("+", "size", self._element_bytes - 1), self._element_bytes), {"size": size})
        return expander.expand(self._by_function.get(expander.function, Polynomial.of(self.count)))


def _count_from_arguments(context: Context, array: Array, count: int) -> _CountFromArguments | None:
    """Finds the one argument, or product of two, that bounds the accesses and equals `count` in this run."""
    function, kernel = context.function, context.kernel
    evolution = Evolution(function, context.module.data_layout, assume_no_wrap=True)
    blocks, flow = {access.instruction.block for access in array.accesses}, evolution.flow
    loops = [loop for loop in flow.loops if not blocks.isdisjoint(loop.blocks)]
    ending = [test.comparison for loop in loops for test in exit_tests(flow, loop)]
    given = {
        argument: (kernel.argument_name(position), int(kernel.arguments[position]))
        for position, argument in enumerate(function.arguments)
        if isinstance(argument.type, IntType) and position in kernel.arguments
    }
    comparisons = [instruction for instruction in function.instructions() if instruction.opcode == "icmp"]
    for compared in (*(_symbols_compared(tests, evolution) for tests in (ending, comparisons)), _captured(context)):
        bounding = [argument for argument in given if argument in compared]
        for degree in (1, 2):
            products = combinations_with_replacement(bounding, degree)
            fitting = [factors for factors in products if prod(given[factor][1] for factor in factors) == count]
            if len(fitting) > 1:
                return None
            if fitting:
                text = " * ".join(given[factor][0] for factor in fitting[0])
                return _CountFromArguments(text, prod(map(Polynomial.symbol, fitting[0]), start=Polynomial.of(1)))
    return None


def _captured(context: Context) -> set[Hashable]:
    """Returns the values that the kernel's regions get, directly or in a stack slot."""
    instructions = list(context.function.instructions())
    handed = {value for call in instructions if forked_function(context.module, call) for value in call.operands}
    stores = (store for store in instructions if store.opcode == "store" and store.pointer in handed)
    return {*handed, *(store.operands[0] for store in stores)}


def _symbols_compared(tests: list[Instruction], evolution: Evolution) -> set[Hashable]:
    """Returns the symbols that the tests compare, also through the masks and maxima round a trip count."""

    def symbols_of(values: Iterable[Value]) -> set[Hashable]:
        return {symbol for value in values for symbol in evolution.of(value).symbols}

    def behind(symbol: Hashable) -> set[Hashable]:
        if isinstance(symbol, Instruction) and symbol.opcode in ("and", "select", "call"):
            return symbols_of(operand for operand in symbol.operands if isinstance(operand.type, IntType))
        return set()

    return reachable(symbols_of(operand for test in tests for operand in test.operands), behind)
