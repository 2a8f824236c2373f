"""The IR before and after, side by side."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from layoutviz.engine.kernel import Kernel
from layoutviz.ir.printer import print_function, print_global
from layoutviz.ir.values import Constant

_MOST_LINES = 5000
_WIDEST_LINE = 300


@dataclass(frozen=True)
class DiffLine:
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


def ir_diff(before: Kernel, after: Kernel) -> list[DiffLine]:
    old, new = _lines(before), _lines(after)
    return [
        DiffLine(*pair)
        for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        for pair in zip_longest(old[old_start:old_end], new[new_start:new_end])
    ]
