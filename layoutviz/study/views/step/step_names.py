"""Names accesses, elements and lines for the step view. It is plain data, so the window names only what it shows."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.kernel.rearrangements import NOWHERE, Regrouping
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.program import Program
from layoutviz.study.accesses.labels import SiteLabel, site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, site_selections
from layoutviz.study.views.code.source import source_text

_LONGEST_SOURCE = 200


@dataclass(frozen=True)
class NamedSite:
    label: SiteLabel
    source: str
    selection: Selection


@dataclass(frozen=True)
class NamedObject:
    name: str
    address: int
    layout: ArrayLayout | None
    selection: Selection  # the accesses that touch it
    rank: int  # among those that are touched

    def subscripts(self, address: int) -> tuple[list[int], int] | None:
        """In the source's order, and the bytes into the element. None in padding."""
        assert self.layout
        offset = address - self.address
        if self.layout.moves and (offset := self.layout.unpadded_offset(offset)) == NOWHERE:
            return None
        index, within = divmod(offset, self.layout.element_bytes)
        found = []
        for stored, extent in zip(self.layout.stored[:0:-1], self.layout.extents[:0:-1], strict=True):
            index, column = divmod(index, stored)
            if column >= extent:
                return None
            found.append(column)
        found.append(index)
        return found if self.layout.column_major else found[::-1], within


@dataclass(frozen=True)
class Names:
    sites: dict[int, NamedSite]
    objects: list[NamedObject]
    map: AddressMap
    starts: list[int]  # of the objects, ascending
    is_recorded: bool

    @staticmethod
    def of(stage: Stage, program: Program | None) -> Names:
        selections, objects, rank = site_selections(stage), [], 0
        lines = cache(lambda file: source_text(program, file).split("\n") if program and file else [])
        sites = {
            site: NamedSite(
                label,
                "".join(lines(label.file)[label.line - 1 : label.line] if label.line else ()).strip()[:_LONGEST_SOURCE],
                selections[site],
            )
            for site, label in site_labels(stage).items()
        }
        touching: dict[str, Selection] = {}
        for site, names in stage.trace.site_objects.items() if stage.kernel else ():
            touching |= {name: touching.get(name, NOTHING) | selections[site] for name in names}
        for placed in stage.accesses.objects:
            array = stage.arrays.get(placed.name)
            selection = touching.get(placed.name, NOTHING) if stage.kernel else NOTHING.union(*selections)
            objects.append(NamedObject(placed.name, placed.address, array.layout if array else None, selection, rank))
            rank += placed.touched
        starts = sorted(placed.address for placed in stage.accesses.objects if placed.touched)
        return Names(sites, objects, stage.accesses.address_map, starts, not stage.kernel)

    def site(self, number: int, is_store: bool) -> NamedSite:
        """Code that tests its own addresses may run an access that the survey never saw."""
        return self.sites.get(number) or NamedSite(SiteLabel("", is_store), "", NOTHING)

    def owner(self, address: int) -> NamedObject | None:
        number = self.map.owner(address)
        return self.objects[number] if number >= 0 else None

    def element(self, address: int) -> str:
        own = self.owner(address)
        if self.is_recorded or not own:
            return f"{address % (1 << 64):#x}"
        if not own.layout:
            return f"{own.name}{address - own.address:+}"
        if not (found := own.subscripts(address)):
            return f"{own.name}'s padding"
        return own.name + "".join(f"[{index}]" for index in found[0]) + f"+{found[1]}" * bool(found[1])

    def first_in(self, line: int, size: int) -> int:
        """The first byte of a line that belongs to an object and is no padding, if there is one."""
        address = (line * size + (1 << 63)) % (1 << 64) - (1 << 63)
        own, end = self.owner(address), address + size
        if not own:
            at = bisect_left(self.starts, address)
            return self.starts[at] if at < len(self.starts) and self.starts[at] < end else address
        if own.layout and own.layout.moves:
            offsets = np.arange(address, end) - own.address
            is_held = (own.layout.unpadded_offset(offsets) != NOWHERE) & (offsets < own.layout.bytes)
            return address + int(is_held.argmax())
        if own.layout and not own.subscripts(address):
            row = own.layout.element_bytes * own.layout.stored[-1]
            following = address + -(address - own.address) % row
            return following if following < end else address
        return address

    def held(self, line: int, size: int) -> str:
        """A line, by its first element; where a pass has moved the fields, by its first field."""
        address = self.first_in(line, size)
        own, name = self.owner(address), self.element(address)
        if own and own.layout and isinstance(moves := own.layout.moves, Regrouping) and (at := own.subscripts(address)):
            fields = (each for part in moves.parts for each in part.fields)
            field = next((each for each in fields if 0 <= at[1] - each.old_offset < each.size), None)
            if field and not field.name.startswith("+"):
                return f"{name[: name.rindex(']') + 1]}.{field.name}"
        return name
