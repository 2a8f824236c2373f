"""The IR before and after, side by side."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple
from weakref import WeakKeyDictionary

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.ir.module import Function
from layoutviz.ir.printer import print_function, print_global
from layoutviz.ir.values import Constant
from layoutviz.study.accesses.selection import Selection, instruction_selection
from layoutviz.study.reports.site_figures import InstructionPlace

_MOST_LINES = 5000
_WIDEST_LINE = 300
_INSTRUCTION = re.compile(r"  [^ \]]")  # the further lines of a long one are indented more, or close a bracket
_printed: WeakKeyDictionary[Function, _Listing] = WeakKeyDictionary()
ListedAccesses = dict[InstructionPlace, tuple[int, Selection]]  # each one's line on its own side, from 0


class DiffLine(NamedTuple):
    """A row of the diff. It is a tuple because thousands of them are unpickled at each step."""

    before: str | None
    after: str | None


class IrDiff(NamedTuple):
    """The rows of the diff, and where each side lists its accesses."""

    lines: list[DiffLine]
    accesses: tuple[ListedAccesses, ListedAccesses] = ({}, {})


class _Listing(NamedTuple):
    """Holds one side's text, and where its accesses are."""

    lines: list[str]
    accesses: ListedAccesses


def _accesses(
    function: Function, lines: list[str], first: int
) -> Iterator[tuple[InstructionPlace, tuple[int, Selection]]]:
    rows = (row for row, line in enumerate(lines, first) if row < _MOST_LINES and _INSTRUCTION.match(line))
    for position, (row, instruction) in enumerate(zip(rows, function.instructions(), strict=False)):
        selection = instruction_selection(instruction)
        if selection or instruction.opcode in ("load", "store"):
            yield (function.name, position), (row, selection)


def _listing(kernel: Kernel) -> _Listing:
    """Prints the kernel, what it calls and the globals that they name, without metadata."""
    functions = kernel.module.reachable_from(kernel.function)
    named = " ".join(
        {
            f"{operand} "
            for function in functions
            for instruction in function.instructions()
            for operand in instruction.operands
            if isinstance(operand, Constant)
        }
    )
    lines = [
        print_global(variable).partition(", !")[0]
        for variable in kernel.module.globals.values()
        if any(f"{variable.address}{end}" in named for end in " ,)")
    ]
    accesses = ListedAccesses()
    for function in functions:
        if lines:
            lines.append("")
        printed = print_function(function, debug_info=False).split("\n")
        accesses.update(_accesses(function, printed, len(lines)))
        lines += printed
    shown = [line if len(line) <= _WIDEST_LINE else line[:_WIDEST_LINE] + " …" for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        shown.append("; … `layoutviz emit` prints the rest")
    return _Listing(shown, accesses)


def common_length(old: Sequence[object], new: Sequence[object]) -> int:
    """Returns how many lines, or bytes, at the start of both are equal."""
    differing = (row for row, (left, right) in enumerate(zip(old, new, strict=False)) if left != right)
    return next(differing, min(len(old), len(new)))


def _paired(old: list[str], new: list[str]) -> list[DiffLine]:
    """Pairs up the lines. The matcher is slow, so it gets only what lies between the common head and tail."""
    head = common_length(old, new)
    tail = common_length(old[head:][::-1], new[head:][::-1])
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    middle = [
        DiffLine(*pair)
        for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, left, right).get_opcodes()
        for pair in zip_longest(left[old_start:old_end], right[new_start:new_end])
    ]
    return [
        *(DiffLine(line, line) for line in old[:head]),
        *middle,
        *(DiffLine(line, line) for line in old[len(old) - tail :]),
    ]


def ir_diff(before: Kernel | None, after: Kernel | None) -> IrDiff:
    if before is None or after is None:
        return IrDiff([])
    if before.function not in _printed:
        _printed[before.function] = _listing(before)
    old = _printed[before.function]
    new = old if after.function is before.function else _listing(after)
    return IrDiff(_paired(old.lines, new.lines), (old.accesses, new.accesses))
