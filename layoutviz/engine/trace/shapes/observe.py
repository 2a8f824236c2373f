"""Finds the range of values that expressions take in a kernel's run."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.trace import Checkpoint, Trace
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import IndexCheck, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I64
from layoutviz.ir.values import Value
from layoutviz.ir_edits.expander import Expander

Range = tuple[int, int]
Twinned = TypeVar("Twinned", bound=Value | Function)


def translated(polynomial: Polynomial, twins: Mapping[Any, Any]) -> Polynomial:
    return polynomial.substitute(
        {symbol: Polynomial.symbol(twins[symbol]) for symbol in polynomial.symbols if symbol in twins}
    )


class Observer:
    """Adds probes to a scratch copy of the kernel. Its methods take the original's values, and return the copy's."""

    def __init__(self, kernel: Kernel, checkpoint: Checkpoint) -> None:
        self._original, self._checkpoint = kernel, checkpoint
        self._module = kernel.module.copy()
        self._twins = kernel.module.twins_in(self._module)
        self._expanders: dict[Function, Expander] = {}
        self._probes: dict[Hashable, list[Instruction]] = {}

    def twin(self, value: Twinned) -> Twinned:
        twin: Twinned = self._twins.get(value, value)
        return twin

    def expand(self, function: Function, polynomial: Polynomial) -> Value:
        if function not in self._expanders:
            self._expanders[function] = Expander(self._twins[function], self._module.data_layout, I64)
        return self._expanders[function].expand(translated(polynomial, self._twins))

    def watch(self, key: Hashable, before: Instruction, make: Value | Callable[[Builder], Value]) -> None:
        """Watches a value each time `before` runs. For a pointer, that is its offset in its object."""
        builder = Builder.before(self._twins[before])
        value = make if isinstance(make, Value) else make(builder)
        probe = builder.insert(Instruction("freeze", value.type, [value], index_checks=(IndexCheck(0),)))
        self._probes.setdefault(key, []).append(probe)

    def run(self) -> dict[Hashable, Range]:
        """The least and greatest value for each key."""
        if not self._probes:
            return {}
        kernel = replace(self._original, module=self._module, function=self._twins[self._original.function])
        seen = Trace(kernel, self._checkpoint).index_ranges
        found = {key: [seen[probe] for probe in probes if probe in seen] for key, probes in self._probes.items()}
        return {
            key: (min(low for low, _ in ranges), max(high for _, high in ranges))
            for key, ranges in found.items()
            if ranges
        }
