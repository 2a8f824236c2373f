"""How many elements an array has, in terms that the code can compute."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import prod

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.exit_tests import exit_tests
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import IntType
from layoutviz.ir.values import Argument
from layoutviz.plugin.context import Context


@dataclass(frozen=True)
class Count:
    text: str
    value: Polynomial


def count_from_arguments(context: Context, array: Array, count: int) -> Count | None:
    """The one argument, or product of two, that bounds the accesses and equals `count` in this run."""
    function, kernel = context.function, context._kernel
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
