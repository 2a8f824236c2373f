"""Chooses other values for a function's scalar arguments, which are likely to show a wrong rewrite.

`Freedom` says which arguments may vary at all: a new layout can tie the caller's memory to some of them.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import combinations, islice, zip_longest

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.values import Argument, Constant, Value, signed
from layoutviz.pipeline.stage import Stage
from layoutviz.study.native.inputs import BEFORE, Inputs

Arguments = dict[int, int | float]  # by position
# Where numbers wrap round, the most telling first. Unsigned numbers of every width wrap at 0.
_BOUNDARIES = (1 << 31, 0, 1 << 8, 1 << 16, 1 << 7, 1 << 15, 1 << 32)

_SCANNED_CHUNKS = 4
_RANGE = re.compile(r"range\(i(\d+) (-?\d+), (-?\d+)\)")


def other_arguments(
    given: Mapping[int, int | float], types: Mapping[int, t.Type], deciding: Collection[int]
) -> list[Arguments]:
    """Returns changes to `given`, the most telling first. `deciding` ones are behind an address or branch."""
    integers = {at: int(value) for at, value in given.items() if isinstance(types[at], t.IntType)}
    indices = {at: value for at, value in integers.items() if at in deciding}
    data = {at: value for at, value in given.items() if at not in indices}
    families = [_near(indices), _wrapping_pairs(indices), _large(indices), _together(indices), _data(data, types)]
    candidates = []
    for in_turn in zip_longest(*families, fillvalue={}):
        for changes in in_turn:
            fitted = {at: _fitted(value, types[at]) for at, value in sorted(changes.items())}
            changed = [(at, value) for at, value in fitted.items() if value != _fitted(given[at], types[at])]
            candidates.append(tuple(changed))
    return [dict(changes) for changes in dict.fromkeys(candidates) if changes]


def _fitted(value: float, type_: t.Type) -> int | float:
    """Wraps a value to its type. IR's integers have no sign, so only one that is close below 0 stays negative."""
    if not isinstance(type_, t.IntType):
        return value
    small = signed(int(value), type_.bits)
    return small if -(1 << type_.bits) // 4 < small < 0 else int(value) % (1 << type_.bits)


def _near(indices: Mapping[int, int]) -> Iterator[Arguments]:
    """Yields small changes to one argument at a time."""
    nearby = {at: (value - 1, value + 1, 1, 0, value // 2 + 1, 2 * value + 3, -1) for at, value in indices.items()}
    for values in zip(*nearby.values(), strict=True):
        for at, value in zip(nearby, values, strict=True):
            yield {at: value}


def _large(indices: Mapping[int, int]) -> Iterator[Arguments]:
    """Yields one argument at a time near a boundary at which numbers wrap round."""
    for boundary in _BOUNDARIES:
        for at, value in indices.items():
            yield {at: boundary + value}
            yield {at: boundary - 1}
            yield {at: boundary + 1}


def _wrapping_pairs(indices: Mapping[int, int]) -> Iterator[Arguments]:
    """Yields pairs that keep their difference or sum, and so often stay in bounds, but wrap on the way."""
    for boundary in _BOUNDARIES:
        for (one, a), (other, b) in combinations(indices.items(), 2):
            shift = boundary - max(a, b)
            yield {one: a + shift, other: b + shift} if a != b else {one: boundary, other: boundary - 1}
            yield {one: a + boundary + 1, other: b - boundary - 1}


def _together(indices: Mapping[int, int]) -> Iterator[Arguments]:
    """Yields changes to all sizes at once, which often must agree. Small ones also suit a long-running kernel."""
    yield {at: min(value, 5 + at) for at, value in indices.items()}
    yield {at: min(value, 37) for at, value in indices.items()}
    for step in (-1, 1):
        yield {at: value + step for at, value in indices.items()}
    for size in (1, 2, 3, 257):
        yield dict.fromkeys(indices, size)
    for at in indices:
        yield dict.fromkeys(indices, 2) | {at: 300}


def _data(data: Mapping[int, int | float], types: Mapping[int, t.Type]) -> Iterator[Arguments]:
    """Yields values for the arguments that are only computed with."""
    integers = [at for at in data if isinstance(types[at], t.IntType)]
    yield {at: -value - 3 for at, value in data.items()}
    yield dict.fromkeys(data, 0)
    for boundary in (1 << 31, 1 << 8, 1 << 16):
        yield {at: boundary + 1 - at for at in integers}


class Freedom:
    """What a trial may vary: which arguments must keep their values, and which arrays may get more elements."""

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
        """Tells whether the value lies in the range that the argument's attribute states, if it has one."""
        stated = _RANGE.search(self._kernel.function.arguments[position].attributes)
        if not stated:
            return True
        bits, low, high = map(int, stated.groups())
        return (int(value) - low) % (1 << bits) < (high - low) % (1 << bits)

    def _fix(self, positions: Iterable[int], reason: str) -> None:
        for position in positions:
            self.fixed.setdefault(position, reason)

    def _consider(self, placed: PlacedObject) -> None:
        """Fixes the arguments that an object's new layout depends on, and notes whether the object may grow."""
        name = placed.name
        before, after = self._inputs.stages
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
        """Returns the positions of the arguments that may decide the array's inner extents."""
        trace, array = self._inputs.trace, self._inputs.stages[BEFORE].arrays.get(name)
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
        """Fixes the arguments on which a pass may rely, given the declaration and all possible callers."""
        function, module = self._kernel.function, self._kernel.module
        if self._is_placed and any("noalias" in argument.attributes for argument in function.arguments):
            self._fix(self._kernel.arguments, "the restrict pointers that were placed might then overlap")
        calls = [
            call
            for caller in module.functions.values()
            for call in caller.instructions()
            if call.callee == function.name
        ]
        is_private = bool(calls) and function.prefix.startswith(("internal", "private"))
        is_private = is_private and function.name not in module.used_by_left_out_code()
        for position in self._kernel.arguments:
            if is_private and all(isinstance(call.operands[position + 1], Constant) for call in calls):
                self._fix([position], "the function's only callers pass constants")
        self.fixed = {position: why for position, why in self.fixed.items() if position in self._kernel.arguments}


def _has_length_built_in(stage: Stage, name: str) -> bool:
    """Tells whether the code uses a field array whose start depends on the number of elements."""
    layout = stage.trace.kernel.setup(name).layout
    if not layout or not isinstance(layout.moves, Regrouping):
        return False
    start = next((placed.address for placed in stage.trace.objects if placed.name == name), 0)
    low, high = start + layout.moves.end_of(layout.moves.parts[0]), start + layout.moves.bytes
    chunks = islice(stage.trace.chunks(), _SCANNED_CHUNKS)
    return any(((chunk.address >= low) & (chunk.address < high)).any() for chunk in chunks)


def _behind_addresses(trace: Trace, name: str) -> set[int]:
    """Returns the positions of the scalar arguments from which an object's addresses may be computed."""
    sites = [trace.sites[site] for site, names in trace.site_objects.items() if name in names]
    return _behind(trace, [site.instruction.operands[site.reference.pointer] for site in sites])


def _behind(trace: Trace, values: list[Value]) -> set[int]:
    """Returns the positions of the kernel's scalar arguments from which any of `values` may be computed."""
    kernel = trace.kernel
    sources: dict[Value | t.Type, list[Value]] = defaultdict(list)  # of a parameter, and of a load of each type
    for function in kernel.module.reachable_from(kernel.function):
        for instruction in function.instructions():
            if instruction.opcode == "store":
                sources[instruction.accessed_type].append(instruction.operands[0])
            elif callee := kernel.module.definition(instruction.callee):
                for parameter, passed in zip(callee.arguments, instruction.operands[1:], strict=False):
                    sources[parameter].append(passed)

    def computed_from(value: Value) -> list[Value]:
        if not isinstance(value, Instruction):
            return sources[value] if isinstance(value, Argument) else []
        return value.operands + (sources[value.type] if value.opcode == "load" else [])

    seen = reachable(values, computed_from)
    return {position for position in kernel.arguments if kernel.function.arguments[position] in seen}
