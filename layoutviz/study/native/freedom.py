"""What a trial may vary. A new layout can tie the caller's memory to some arguments, or to the array's length."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from layoutviz.analysis.accesses import references
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import Argument, Constant, Value
from layoutviz.pipeline.stage import Stage
from layoutviz.study.native.inputs import Inputs

_SCANNED_CHUNKS = 4
_RANGE = re.compile(r"range\(i(\d+) (-?\d+), (-?\d+)\)")


class Freedom:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._kernel = inputs, inputs.kernel
        self.fixed: dict[int, str] = {}  # the position of each argument that must keep its value: why
        self.growing: list[str] = []  # the pointer arguments that may get more elements than were traced
        self.limited: list[str] = []  # those that may not, because of their new layout
        objects = [placed for placed in inputs.trace.objects if placed.name in inputs.objects]
        self._is_placed = any(placed.extent.address is not None for placed in objects)
        for placed in objects:
            if placed.extent.kind != "heap":
                self._consider(placed)
        self._consider_promises()

    def allows(self, position: int, value: float) -> bool:
        """Whether the value lies in the range that the argument's attribute states, if it has one."""
        stated = _RANGE.search(self._kernel.function.arguments[position].attributes)
        if not stated:
            return True
        bits, low, high = map(int, stated.groups())
        return (int(value) - low) % (1 << bits) < (high - low) % (1 << bits)

    def _fix(self, positions: Iterable[int], reason: str) -> None:
        for position in positions:
            self.fixed.setdefault(position, reason)

    def _consider(self, placed: PlacedObject) -> None:
        name, (before, after) = placed.name, self._inputs.stages
        layout = after.trace.kernel.setup(name).layout
        has_length = self._kernel.setup(name).data is not None or self._is_placed
        may_grow = placed.extent.kind == "argument" and not has_length
        if layout and self._inputs.is_rearranged(name):
            reason = f"the new layout of {name} depends on them"
            self._fix(self._behind_row_lengths(name, layout.extents), reason)
            old, new = (_behind_addresses(stage.trace, name) for stage in (before, after))
            if new - old:  # the new code computes a length that the old one did not need
                self._fix(new, reason)
            if may_grow and layout.moves and (new - old or not _has_length_built_in(after, name)):
                self.limited.append(name)
                return
        if may_grow:
            self.growing.append(name)

    def _behind_row_lengths(self, name: str, extents: tuple[int, ...]) -> set[int]:
        trace, array = self._inputs.trace, self._inputs.stages[0].arrays.get(name)
        if len(extents) == 1:
            return set()
        if array is None or array.layout.extents[1:] != extents[1:]:
            return _behind_addresses(trace, name)
        symbols = {symbol for access in array.accesses for extent in access.extents for symbol in extent.symbols}
        if not symbols and array.kind != "global":  # they may be this run's numbers for what the code computes
            return {at for at in _behind_addresses(trace, name) if self._kernel.arguments[at] in extents[1:]}
        if all(isinstance(symbol, Value) for symbol in symbols):
            return _behind(trace, [symbol for symbol in symbols if isinstance(symbol, Value)])
        return _behind_addresses(trace, name)

    def _consider_promises(self) -> None:
        """A pass may rely on what the function's declaration says of its arguments, and on all callers it can have."""
        function, module = self._kernel.function, self._kernel.module
        if self._is_placed and any("noalias" in argument.attributes for argument in function.arguments):
            self._fix(self._kernel.arguments, "the restrict pointers that were placed might then overlap")
        calls = [i for each in module.functions.values() for i in each.instructions() if i.callee == function.name]
        is_private = bool(calls) and function.prefix.startswith(("internal", "private"))
        for position in self._kernel.arguments:
            if is_private and all(isinstance(call.operands[position + 1], Constant) for call in calls):
                self._fix([position], "the function's only callers pass constants")
        self.fixed = {position: why for position, why in self.fixed.items() if position in self._kernel.arguments}


def _has_length_built_in(stage: Stage, name: str) -> bool:
    """Whether the code uses a field array whose start depends on the number of elements."""
    layout = stage.trace.kernel.setup(name).layout
    if not layout or not isinstance(layout.moves, Regrouping):
        return False
    start = next((placed.address for placed in stage.trace.objects if placed.name == name), 0)
    low, high = start + layout.moves.end_of(layout.moves.parts[0]), start + layout.moves.bytes
    chunks = islice(stage.trace.chunks(), _SCANNED_CHUNKS)
    return any(((chunk.address >= low) & (chunk.address < high)).any() for chunk in chunks)


def _behind_addresses(trace: Trace, name: str) -> set[int]:
    accesses = [trace.sites[site].instruction for site, names in trace.site_objects.items() if name in names]
    return _behind(trace, [access.operands[each.pointer] for access in accesses for each in references(access)])


def _behind(trace: Trace, values: list[Value]) -> set[int]:
    """The positions of the kernel's scalar arguments from which any of `values` may be computed."""
    kernel = trace.kernel
    sources: dict[Value | t.Type, list[Value]] = defaultdict(list)  # of a parameter, and of a load of each type
    for function in kernel.module.reachable_from(kernel.function):
        for instruction in function.instructions():
            if instruction.opcode == "store":
                sources[instruction.accessed_type].append(instruction.operands[0])
            elif callee := kernel.module.definition(instruction.callee):
                for parameter, passed in zip(callee.arguments, instruction.operands[1:], strict=False):
                    sources[parameter].append(passed)
    seen, pending = set[Value](), list(values)
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        if isinstance(value, Argument):
            pending += sources[value]
        elif isinstance(value, Instruction):
            pending += value.operands
            pending += sources[value.type] if value.opcode == "load" else []
    return {position for position in kernel.arguments if kernel.function.arguments[position] in seen}
