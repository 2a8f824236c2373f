"""The IR before and after, side by side."""

from __future__ import annotations

from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple
from weakref import WeakKeyDictionary

from layoutviz.engine.kernel import Kernel
from layoutviz.ir.module import Function
from layoutviz.ir.printer import print_function, print_global
from layoutviz.ir.values import Constant

_MOST_LINES = 5000
_WIDEST_LINE = 300
_printed: WeakKeyDictionary[Function, list[str]] = WeakKeyDictionary()


class DiffLine(NamedTuple):
    """A tuple, because thousands of them are unpickled at each step."""

    before: str | None
    after: str | None

    @property
    def changed(self) -> bool:
        return self.before != self.after


def _lines(kernel: Kernel) -> list[str]:
    """The kernel, what it calls and the globals that they name, without metadata."""
    functions = kernel.module.reachable_from(kernel.function)
    named = " ".join(
        {
            f"{operand} "
            for f in functions
            for i in f.instructions()
            for operand in i.operands
            if isinstance(operand, Constant)
        }
    )
    variables = [
        print_global(variable).partition(", !")[0]
        for variable in kernel.module.globals.values()
        if any(f"{variable.address}{end}" in named for end in " ,)")
    ]
    parts = ["\n".join(variables)] * bool(variables) + [
        print_function(function, debug_info=False) for function in functions
    ]
    lines = [
        line if len(line) <= _WIDEST_LINE else line[:_WIDEST_LINE] + " …" for line in "\n\n".join(parts).split("\n")
    ]
    return lines[:_MOST_LINES] + ["; … `layoutviz emit` prints the rest"] * (len(lines) > _MOST_LINES)


def _shared(old: list[str], new: list[str]) -> int:
    return next(
        (n for n, (left, right) in enumerate(zip(old, new, strict=False)) if left != right), min(len(old), len(new))
    )


def ir_diff(before: Kernel | None, after: Kernel | None) -> list[DiffLine]:
    if before is None or after is None:
        return []
    if before.function not in _printed:
        _printed[before.function] = _lines(before)
    old = _printed[before.function]
    new = old if after.function is before.function else _lines(after)
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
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
