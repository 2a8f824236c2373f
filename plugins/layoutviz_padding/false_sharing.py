"""Cures false sharing: each thread's element, row or variable gets lines of its own."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from math import gcd, prod

from layoutviz.plugin import Array, Context
from layoutviz.plugin.layouts import (
    Field,
    Meeting,
    Scope,
    can_be_aligned,
    element_of,
    false_meetings,
    is_each_threads_own,
    pad_rows,
    spread_elements,
    spread_member,
    spread_rows,
    start_on_lines,
    stride_apart,
)

MOST_PARTS = 1024  # an array with more is not one of a part for each thread, and a chunk size suits it better
_ROUNDS = 3  # moving two variables apart may give one of them a new neighbour
_WORTHWHILE = 0.99


@dataclass(frozen=True)
class OwnLines:
    """What is to get lines of its own. Arrays go by the first name in their group."""

    pads: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # for the `PaddingPlan`, which carries them out
    elements: Mapping[str, int] = field(default_factory=dict)  # the bytes to put after each
    rows: Mapping[str, int] = field(default_factory=dict)  # the elements to add to rows that threads get pointers to
    members: Mapping[str, Field] = field(default_factory=dict)  # arrays inside structs
    aligned: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.pads or self.elements or self.rows or self.members or self.aligned)

    @property
    def rearranged(self) -> set[str]:
        return {*self.pads, *self.elements, *self.rows}

    def carry_out(self, context: Context, scope: Scope) -> bool:
        """Makes all changes but the `pads`, with their remarks. Returns whether the IR could take all of them."""
        arrays = context.arrays
        made = [spread_elements(context, arrays[name], room, scope=scope) for name, room in self.elements.items()]
        made += [spread_rows(context, arrays[name], pad, scope=scope) for name, pad in self.rows.items()]
        for name, member in self.members.items():
            spread_member(context, arrays[name], member)
        made.append(start_on_lines(context, [arrays[name] for name in self.aligned]))
        return all(made) and not self.members


def may_be_aligned(array: Array) -> bool:
    """Tells whether the code makes the object, for all threads. What each makes for itself lies apart anyway."""
    return array.kind in ("global", "stack", "heap") and not is_each_threads_own(array)


class SharingSearch:
    """Works out a plan from where the threads meet, and simulates it. Its remarks go to `told`."""

    def __init__(self, context: Context, told: Context, paddable: Collection[str], scope: Scope) -> None:
        self._context, self._told = context, told
        self._paddable, self._scope = paddable, scope
        self.cured = context  # the code as the plan leaves it, for reading only

    def run(self) -> OwnLines:
        context, meetings = self._context, false_meetings(self._context)
        plan = self._for_parts(meetings) or self._with_objects_apart(OwnLines(), meetings)
        if not plan:
            self._tell_of_true_sharing()
            return plan
        for round_ in range(1, _ROUNDS + 1):
            trial = context.fork()
            pad_rows(trial, plan.pads, scope="what-if")
            if not plan.carry_out(trial, self._scope):
                return self._with_objects_apart(plan, meetings)  # only the patched source can show what it gains
            cured = trial.analysed()
            wider = self._with_objects_apart(plan, false_meetings(cured))
            if wider == plan or round_ == _ROUNDS:
                break
            plan = wider
        if cured.time() >= context.time() * _WORTHWHILE:
            self._told.missed("Giving the falsely shared data its own cache lines would save no time.")
            self._tell_of_true_sharing()
            return OwnLines()
        self.cured = cured
        return plan

    def _tell_of_true_sharing(self) -> None:
        for sharing in self._context.sharing.values():
            if sharing.true_misses > max(sharing.false_misses, MOST_PARTS):
                self._told.missed(f"No pad keeps the threads apart in {sharing.name}: they use the very same bytes.")

    def _with_objects_apart(self, plan: OwnLines, meetings: list[Meeting]) -> OwnLines:
        movable = {name for name, array in self._context.arrays.items() if may_be_aligned(array)}
        pairs = ((each.missing.object, each.written.object) for each in meetings)
        names = [name for pair in pairs if pair[0] != pair[1] for name in pair if name in movable]
        return replace(plan, aligned=tuple(dict.fromkeys((*plan.aligned, *names))))

    def _for_parts(self, meetings: list[Meeting]) -> OwnLines:
        """Returns the plan for the threads that meet inside one object."""
        offsets: dict[str, list[tuple[int, int]]] = {}
        for missing, written, _ in meetings:
            if missing.object == written.object and (array := self._context.arrays.get(missing.object)):
                offsets.setdefault(array.group[0], []).append((missing.offset, written.offset))
        plan = OwnLines()
        for name, pairs in offsets.items():
            array = self._context.arrays[name]
            if array.is_pool:
                plan = replace(plan, aligned=(*plan.aligned, name))
            elif array.layout.is_plain and not is_each_threads_own(array):
                plan = self._with_rows_apart(plan, array, pairs) or self._with_elements_apart(plan, array, pairs)
        return plan

    def _with_rows_apart(self, plan: OwnLines, array: Array, pairs: list[tuple[int, int]]) -> OwnLines | None:
        """Pads the slowest axis whose rows are each one thread's. Returns None if there is none."""
        extents, size = array.layout.extents, array.layout.element_bytes
        for axis in range(1, len(extents)):
            row, step = size * prod(extents[axis:]), size * prod(extents[axis + 1 :])
            if prod(extents[:axis]) <= MOST_PARTS and all(one // row != other // row for one, other in pairs):
                line, stride = self._context.target.caches[0].line, stride_apart(self._context, array, row)
                while stride % step and step // gcd(step, line) <= extents[axis]:
                    stride += line
                pad = -(-(stride - row) // step)
                aligned = (*plan.aligned, *array.group) if can_be_aligned(array) else plan.aligned
                if array.name in self._paddable or not pad:
                    pads = tuple(pad if other == axis else 0 for other in range(len(extents)))
                    return replace(plan, pads={**plan.pads, array.name: pads} if pad else plan.pads, aligned=aligned)
                if len(extents) == 2:
                    return replace(plan, rows={**plan.rows, array.name: pad}, aligned=aligned)
        return None

    def _with_elements_apart(self, plan: OwnLines, array: Array, pairs: list[tuple[int, int]]) -> OwnLines:
        element = element_of(self._context, array)
        if any(one // element.size != other // element.size for one, other in pairs):
            if array.layout.bytes > MOST_PARTS * element.size:
                reason = (
                    f"a cache line for each of its {array.layout.bytes // element.size:,} elements is too much memory"
                )
                self._told.missed(f"{array.shown_name} stays as it is: {reason}. Give each thread longer stretches.")
                return plan
            if room := stride_apart(self._context, array, element.size) - element.size:
                return replace(plan, elements={**plan.elements, array.name: room})
            return replace(plan, aligned=(*plan.aligned, array.name))
        for member in element.fields:
            inside = [
                pair for pair in pairs if all(0 <= at % element.size - member.offset < member.size for at in pair)
            ]
            if inside and member.record.element and member.size <= MOST_PARTS * member.record.element.size:
                return replace(plan, members={**plan.members, array.name: member})
        self._told.missed(
            f"The false sharing is between the fields of {array.shown_name}. The pass struct-layout can part them."
        )
        return plan
