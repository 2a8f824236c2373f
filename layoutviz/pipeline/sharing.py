"""Which threads take an object's lines from each other, and through which bytes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import Instruction

NO_OBJECT = "other memory"


@dataclass(frozen=True)
class Sharer:
    """One side of a handover: an access in the code, as one thread makes it."""

    thread: int
    site: int  # its number in the trace
    access: Instruction = field(repr=False)
    is_store: bool
    object: str  # the object's own name, also where it is shown as one with like objects
    offset: int  # bytes into the object, in the first of these handovers
    address: int  # likewise


@dataclass(frozen=True)
class Handover:
    """The coherence misses of one sharer, on lines that the store of one other had taken."""

    missing: Sharer
    taking: Sharer
    is_true: bool  # another thread had written the very bytes that it asks for
    misses: int
    span: int  # bytes from the lowest address that misses to the highest


@dataclass(frozen=True)
class Sharing:
    """The first level's coherence misses in one object, or in all the like objects that are shown as one."""

    name: str
    handovers: tuple[Handover, ...]  # the most misses first

    @property
    def false_misses(self) -> int:
        """The misses on bytes that no other thread had written."""
        return sum(handover.misses for handover in self.handovers if not handover.is_true)

    @property
    def true_misses(self) -> int:
        """The misses on bytes that another thread had written."""
        return sum(handover.misses for handover in self.handovers if handover.is_true)

    def in_copy(self, twins: Mapping[Any, Any]) -> Sharing:
        """Returns the same, with the instructions of a copy of the module."""

        def moved(sharer: Sharer) -> Sharer:
            return replace(sharer, access=twins[sharer.access])

        handovers = (
            replace(handover, missing=moved(handover.missing), taking=moved(handover.taking))
            for handover in self.handovers
        )
        return Sharing(self.name, tuple(handovers))


def threads_in(handovers: Iterable[Handover]) -> list[int]:
    """Returns the threads on either side of some handovers, in order."""
    return sorted({side.thread for handover in handovers for side in (handover.missing, handover.taking)})


def sharing_by_object(trace: Trace, first_level: LevelCounts) -> dict[str, Sharing]:
    """Returns the sharing in each object that has any, by its shown name. The one with the most misses is first."""

    def sharer(site: int, thread: int, address: int) -> Sharer:
        owner, access = trace.address_map.owner(address), trace.sites[site]
        name, start = (trace.objects[owner].name, trace.objects[owner].address) if owner >= 0 else (NO_OBJECT, 0)
        return Sharer(thread, site, access.instruction, access.is_store, name, address - start, address)

    by_name: dict[str, list[Handover]] = {}
    for key, seen in sorted(first_level.sharing.items(), key=lambda item: -item[1].misses):
        sides = sharer(key.site, key.thread, seen.address), sharer(key.by_site, key.by_thread, seen.by_address)
        name = trace.objects[key.owner].shown_name if key.owner >= 0 else NO_OBJECT
        by_name.setdefault(name, []).append(Handover(*sides, key.is_true, seen.misses, seen.high - seen.low))
    shared = [Sharing(name, tuple(handovers)) for name, handovers in by_name.items()]
    shared.sort(key=lambda sharing: -sharing.false_misses - sharing.true_misses)
    return {sharing.name: sharing for sharing in shared}
