"""Finds the ranges of values that expressions take in a run, and with them confirms proposed subscripts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.progress import Checkpoint as Checkpoint
from layoutviz.engine.trace.shapes.model import Array, ArrayAccess, translated
from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.survey.surveyor import Surveyor
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import IndexCheck, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import I64
from layoutviz.ir.values import Value
from layoutviz.ir_edits.expander import Expander

_GLANCE_SHARE, _RARE_SHARE = 32, 100  # one in so many

Range = tuple[int, int]
Twinned = TypeVar("Twinned", bound=Value | Function)


class RangeProbes:
    """Adds probes to a scratch copy of the kernel, and surveys it. Methods take the original's values.

    Nothing is copied or run unless something is watched. Given the kernel's `trace`, the survey ends as soon as the
    watched accesses have all been made, or `at_a_glance` a share of the common ones.
    """

    def __init__(
        self, kernel: Kernel, checkpoint: Checkpoint, trace: Trace | None = None, *, at_a_glance: bool = False
    ) -> None:
        self._original, self._checkpoint, self._at_a_glance = kernel, checkpoint, at_a_glance
        self._trace = trace if trace and trace.feedback.first_assumptions_held and not trace.outline else None
        self._watched_at: list[tuple[Hashable, Instruction]] = []  # each key, with an instruction that it is watched at
        self._expanders: dict[Function, Expander] = {}
        self._probes: dict[Hashable, list[Instruction]] = {}

    @cached_property
    def _module(self) -> Module:
        return self._original.module.copy()

    @cached_property
    def _twins(self) -> Mapping[Any, Any]:
        return self._original.module.twins_in(self._module)

    def twin(self, value: Twinned) -> Twinned:
        """Returns the value or function that stands for this one in the copy."""
        twin: Twinned = self._twins.get(value, value)
        return twin

    def expand(self, function: Function, polynomial: Polynomial) -> Value:
        """Returns a value in the copy that computes the polynomial."""
        if function not in self._expanders:
            self._expanders[function] = Expander(self._twins[function], self._module.data_layout, I64)
        return self._expanders[function].expand(translated(polynomial, self._twins))

    def watch(self, key: Hashable, before: Instruction, make: Value | Callable[[Builder], Value]) -> None:
        """Watches a value of the copy each time `before` runs. For a pointer, that is its offset in its object."""
        builder = Builder.before(self._twins[before])
        value = make if isinstance(make, Value) else make(builder)
        probe = builder.insert(Instruction("freeze", value.type, [value], index_checks=(IndexCheck(0),)))
        self._probes.setdefault(key, []).append(probe)
        self._watched_at.append((key, before))

    def run(self, *, until_varying: bool = False) -> dict[Hashable, Range]:
        """Returns the least and the greatest value for each key whose probes were reached.

        With `until_varying`, a range of more than one value may be narrower than the true one.
        """
        if not self._probes:
            return {}
        kernel = replace(self._original, module=self._module, function=self._twins[self._original.function])
        has_seen_enough = partial(self._has_seen_enough, until_varying=until_varying) if self._trace else None
        survey, _ = Surveyor(kernel, self._checkpoint, Tuning(), has_seen_enough).run()
        return {key: seen for key in self._probes if (seen := self._range_of(key, survey))}

    def _range_of(self, key: Hashable, survey: Survey) -> Range | None:
        ranges = [survey.ranges[probe] for probe in self._probes[key] if probe in survey.ranges]
        return (min(low for low, _ in ranges), max(high for _, high in ranges)) if ranges else None

    @cached_property
    def _awaited_counts(self) -> Ints:
        """How many accesses of each site the survey must have seen."""
        trace = self._trace
        assert trace
        if not self._at_a_glance:
            return trace.site_counts
        busiest: Counter[str] = Counter()  # by object, the most accesses of one site
        for site, names in trace.site_objects.items():
            for name in names:
                busiest[name] = max(busiest[name], int(trace.site_counts[site]))
        awaited = -(-trace.site_counts // _GLANCE_SHARE)
        for site, names in trace.site_objects.items():
            if all(trace.site_counts[site] * _RARE_SHARE < busiest[name] for name in names):
                awaited[site] = 0
        return awaited

    def _has_seen_enough(self, survey: Survey, *, until_varying: bool) -> bool:
        trace = self._trace
        if trace is None or trace.kernel.launch or len(survey.sites) != len(trace.sites):
            return False

        def is_finished(key: Hashable, access: Instruction) -> bool:
            if until_varying and (seen := self._range_of(key, survey)) and seen[0] != seen[1]:
                return True
            sites = trace.feedback.planner.sites_of[access]
            return all(survey.counts[site] >= self._awaited_counts[site] for site in sites)

        for number, (key, access) in enumerate(self._watched_at):
            if not is_finished(key, access):
                self._watched_at.insert(0, self._watched_at.pop(number))  # it is the likeliest to be so next time too
                return False
        return True


def confirm(arrays: list[Array], trace: Trace, checkpoint: Checkpoint, *, at_a_glance: bool) -> list[Array]:
    """Drops the subscripts that leave their extents. Unless `at_a_glance`, it marks the accesses that span rows."""
    kernel = trace.kernel
    layout, probes = kernel.module.data_layout, RangeProbes(kernel, checkpoint, trace, at_a_glance=at_a_glance)
    in_rows = [
        (array, access)
        for array in arrays
        if len(array.layout.extents) > 1
        for access in array.accesses
        if isinstance(access.pointer.type, t.PointerType) and isinstance(access.base.type, t.PointerType)
    ]
    for array, access in in_rows:
        if access.subscripts:
            _watch_subscripts(probes, array, access)
    seen = probes.run()
    ends = {access: end for array, access in in_rows if (end := _end_by_subscripts(layout, array, access, seen))}
    # A remainder keeps a loop from being run in one go, so it is watched only where nothing else tells.
    probes = RangeProbes(kernel, checkpoint, trace)
    for array, access in in_rows:
        if access not in ends and not at_a_glance:
            probes.watch(access, access.instruction, partial(_end_in_row, probes, layout, array, access))
    ends |= {access: high for access, (_, high) in probes.run().items() if isinstance(access, ArrayAccess)}
    return [_confirmed(array, seen, ends) if len(array.layout.extents) > 1 else array for array in arrays]


def _row_bytes(array: Array) -> int:
    return array.layout.element_bytes * array.layout.extents[-1]


def _offset(probes: RangeProbes, access: ArrayAccess, builder: Builder) -> Value:
    """Emits the access's offset from its base, in bytes."""
    address, base = (builder.cast("ptrtoint", probes.twin(end), t.I64) for end in (access.pointer, access.base))
    return builder.binary("sub", address, base)


def _size(layout: DataLayout, reference: Reference) -> int:
    """Returns the bytes of an access, or of one lane if it is masked, since idle lanes may hang over the end."""
    assert reference.type
    return layout.store_size(reference.type if reference.mask is None else t.lane_type(reference.type))


def _end_in_row(probes: RangeProbes, layout: DataLayout, array: Array, access: ArrayAccess, builder: Builder) -> Value:
    """Emits the offset at which the access ends, from the start of the row in which it begins."""
    offset = builder.binary("add", _offset(probes, access, builder), _row_bytes(array) << 16)
    start = builder.binary("urem", offset, _row_bytes(array))
    if access.reference.length is None:
        return builder.binary("add", start, _size(layout, access.reference))
    length = probes.twin(access.instruction.operands[access.reference.length])
    return builder.binary("add", start, builder.resize(length, t.I64, signed=False))


def _watch_subscripts(probes: RangeProbes, array: Array, access: ArrayAccess) -> None:
    """Watches each inner subscript, and the difference between the real offset and the one that they give."""
    assert access.subscripts
    instruction, size = access.instruction, array.layout.element_bytes
    total = access.subscripts[0]
    for subscript, extent in zip(access.subscripts[1:], (*access.extents, Polynomial.of(size)), strict=True):
        total = total * extent + subscript
    proposed = probes.expand(access.function, total)
    probes.watch(
        (access, "error"),
        instruction,
        lambda builder: builder.binary("sub", _offset(probes, access, builder), proposed),
    )
    for axis, subscript in enumerate(access.subscripts[1:], 1):
        if not subscript.is_constant:
            probes.watch((access, axis), instruction, probes.expand(access.function, subscript))


def _range(access: ArrayAccess, axis: int, seen: dict[Hashable, Range]) -> Range:
    assert access.subscripts
    return seen.get((access, axis)) or (access.subscripts[axis].constant_term,) * 2


def _end_by_subscripts(
    layout: DataLayout, array: Array, access: ArrayAccess, seen: dict[Hashable, Range]
) -> int | None:
    """Returns how far into its row the access reaches, if its subscripts show that it stays there."""
    if not (access.subscripts and access.reference.type and seen.get((access, "error")) == (0, 0)):
        return None
    rank, row_bytes = len(array.layout.extents), _row_bytes(array)
    parts = zip(_range(access, rank - 1, seen), _range(access, rank, seen), strict=True)
    low, high = (column * array.layout.element_bytes + byte for column, byte in parts)
    end = high - low // row_bytes * row_bytes + _size(layout, access.reference)
    return end if end <= row_bytes else None


def _confirmed(array: Array, seen: dict[Hashable, Range], ends: dict[ArrayAccess, int]) -> Array:
    accesses = []
    for access in array.accesses:
        exact = access.subscripts and seen.get((access, "error")) == (0, 0)
        subscripts = _carried(array, access, seen) if exact else None
        accesses.append(replace(access, subscripts=subscripts, spans_rows=ends.get(access, 0) > _row_bytes(array)))
    return replace(array, accesses=tuple(accesses))


def _carried(array: Array, access: ArrayAccess, seen: dict[Hashable, Range]) -> tuple[Polynomial, ...] | None:
    """Returns the subscripts with whole rows carried into the next axis: `[i][j + 255]` for `[i + 1][j - 1]`.

    It returns None if the values of some subscript do not fit one extent.
    """
    assert access.subscripts
    subscripts, carry = list(access.subscripts), 0
    spelt = (*access.extents, Polynomial.of(array.layout.element_bytes))
    for axis, extent in reversed(list(enumerate((*array.layout.extents[1:], array.layout.element_bytes), 1))):
        low, high = (bound + carry for bound in _range(access, axis, seen))
        subscripts[axis] += carry
        carry = low // extent
        if high // extent != carry:
            return None
        subscripts[axis] -= spelt[axis - 1] * carry
    subscripts[0] += carry
    return tuple(subscripts)
