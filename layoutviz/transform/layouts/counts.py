"""How many elements an array has, in terms that the code can compute."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import prod

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.exit_tests import exit_tests
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I64, IntType
from layoutviz.ir.values import Argument, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.attempt import Declined, extents_of_group, not_built_in
from layoutviz.transform.layouts.exact import ExactExpander
from layoutviz.transform.layouts.places import Place, Places
from layoutviz.transform.layouts.sizes import NotEverywhere, RunTimeSize, guesses_behind, in_plain_values
from layoutviz.transform.layouts.storage import Storage


@dataclass(frozen=True)
class Count:
    text: str
    value: Polynomial


class Length:
    """The number of elements of an array of structs. Making one declines if its users cannot all work it out."""

    def __init__(self, context: Context, array: Array, storage: Storage, places: Places, element_bytes: int) -> None:
        self._context, self._name, self._storage, self._element_bytes = context, array.name, storage, element_bytes
        self._places, self._flow = places, places.uses.flow
        self._allocation: Instruction | None = None  # whose size tells, at run time
        self._argument: Count | None = None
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

    def _sites(self) -> list[tuple[Function, Instruction]]:
        return [
            *((place.function, place.instruction) for place in self._places.all),
            *self._storage.sized_instructions(),
        ]

    def _is_used_only_after(self, allocation: Instruction) -> bool:
        """Whether every user gets the array straight from the allocation's latest run, and so can use its size."""
        function = self._storage.function_of(allocation)
        flow = self._places.evolution(function).flow
        sites = [instruction for home, instruction in self._sites() if home is function]
        if self._flow.roots != {allocation} or len(sites) < len(self._sites()):
            return False
        size = self._storage.allocated_bytes(allocation)
        expander = self._flow.index.expander(function, I64)
        loop = flow.innermost_loop.get(allocation.block)
        is_carried = False
        while loop:
            is_carried = is_carried or any(allocation in origins(phi) for phi in loop.header.phis)
            loop = loop.parent
        return not is_carried and all(expander.is_available(size, at) for at in sites if at.block in flow.rank)

    def _take_from_arguments(self, array: Array) -> None:
        """An argument serves if each caller in the module passes just the length that it has allocated."""
        argument = _count_from_arguments(self._context, array, self.counts[array.name])
        with suppress(NotEverywhere):
            if argument is None or not array.accesses:
                raise NotEverywhere
            size = RunTimeSize(self._flow, self._context.function, {array.accesses[0].instruction: argument.value})
            counts = {function: size.at(function, instruction) for function, instruction in self._sites()}
            all_fit = all(self._holds_just(counts, allocation) for allocation in self._storage.allocations)
            if all_fit and not self._storage.declarations:
                self._argument, self._by_function = argument, counts
        if self._storage.is_in_module and not self._argument:
            raise Declined("its length is known only at run time, and not to all the code that uses it")

    def _holds_just(self, counts: Mapping[Function, Polynomial], allocation: Instruction) -> bool:
        function = self._storage.function_of(allocation)
        allocated = in_plain_values(self._places.evolution(function), self._storage.allocated_bytes(allocation))
        return allocated == counts[function] * self._element_bytes

    @property
    def _is_this_runs_number(self) -> bool:
        return not (self._storage.is_in_module or self._argument)

    def check_is_no_guess(self) -> None:
        kernel = self._context.kernel
        given = [value for position, value in kernel.arguments.items() if position not in kernel.guessed_arguments]
        is_given = self.count in (*given, *kernel.fields.values()) or kernel.setup(self._name).data is not None
        if self._is_this_runs_number and not is_given and (guesses := guesses_behind(self._context)):
            raise Declined(not_built_in("its length", guesses))

    @property
    def text(self) -> int | str:
        """For the user's own code."""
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

    def is_filled_by(self, place: Place) -> bool:
        count = self._by_function.get(place.function, Polynomial.of(self.count))
        return self._storage.is_filled_by(place, count * self._element_bytes)

    def computed(self, expander: ExactExpander) -> Value:
        """The length, in the expander's function."""
        if self._allocation:
            size = expander.expand(self._storage.allocated_bytes(self._allocation))
            return expander.compute(("//", ("+", "size", self._element_bytes - 1), self._element_bytes), {"size": size})
        return expander.expand(self._by_function.get(expander.function, Polynomial.of(self.count)))


def _count_from_arguments(context: Context, array: Array, count: int) -> Count | None:
    """The one argument, or product of two, that bounds the accesses and equals `count` in this run."""
    function, kernel = context.function, context.kernel
    evolution = Evolution(function, context.module.data_layout, assume_no_wrap=True)
    blocks, flow = {access.instruction.block for access in array.accesses}, evolution.flow
    loops = {loop.header: loop for loop in flow.innermost_loop.values() if not blocks.isdisjoint(loop.blocks)}
    ending = [test.comparison for loop in loops.values() for test in exit_tests(flow, loop)]
    given = {
        argument: (kernel.argument_name(position), int(kernel.arguments[position]))
        for position, argument in enumerate(function.arguments)
        if isinstance(argument.type, IntType) and position in kernel.arguments
    }
    for tests in (ending, [own for own in function.instructions() if own.opcode == "icmp"]):
        compared = _arguments_in(tests, evolution)
        bounding = [argument for argument in given if argument in compared]
        for degree in (1, 2):
            products = combinations_with_replacement(bounding, degree)
            fitting = [own for own in products if prod(given[factor][1] for factor in own) == count]
            if len(fitting) > 1:
                return None
            if fitting:
                text = " * ".join(given[factor][0] for factor in fitting[0])
                return Count(text, prod(map(Polynomial.symbol, fitting[0]), start=Polynomial.of(1)))
    return None


def _arguments_in(tests: list[Instruction], evolution: Evolution) -> set[Argument]:
    """Also through the masks and maxima that a compiler puts round a trip count."""
    found, seen = set[Argument](), set[Instruction]()
    pending = [operand for test in tests for operand in test.operands]
    while pending:
        for symbol in evolution.of(pending.pop()).symbols:
            if isinstance(symbol, Argument):
                found.add(symbol)
            elif isinstance(symbol, Instruction) and symbol not in seen and symbol.opcode in ("and", "select", "call"):
                seen.add(symbol)
                pending += (own for own in symbol.operands if isinstance(own.type, IntType))
    return found
