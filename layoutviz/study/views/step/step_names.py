"""Names accesses, elements and lines for the step view. It is plain data, so the window names only what it shows."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.kernel.rearrangements import NOWHERE, Regrouping
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.program import Program
from layoutviz.readers.source_files import source_text
from layoutviz.study.accesses.labels import SiteLabel, site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, site_selections
from layoutviz.study.views.places import hex_address, in_other_order, is_in_padding, unravelled

_LONGEST_SOURCE = 200


@dataclass(frozen=True)
class NamedSite:
    """An access in the code, with its line of source."""

    label: SiteLabel
    source: str
    selection: Selection


@dataclass(frozen=True)
class NamedObject:
    """An object at its address, with its shape if that is known."""

    name: str
    address: int
    layout: ArrayLayout | None
    selection: Selection  # the accesses that touch it
    rank: int  # among those that are touched; like objects share one

    def subscripts(self, address: int) -> tuple[tuple[int, ...], int] | None:
        """Returns the subscripts in the source's order, and the bytes into the element; None in padding."""
        assert self.layout
        offset = address - self.address
        if self.layout.moves:
            offset = self.layout.unpadded_offset(offset)
            if offset == NOWHERE:
                return None
        index, within = divmod(offset, self.layout.element_bytes)
        indices = unravelled(index, self.layout.stored)
        return None if is_in_padding(indices, self.layout) else (in_other_order(indices, self.layout), within)


@dataclass(frozen=True)
class Names:
    """The sites and objects of one stage."""

    sites: dict[int, NamedSite]
    objects: list[NamedObject]
    map: AddressMap
    starts: list[int]  # of the objects, ascending
    is_recorded: bool

    @staticmethod
    def of(stage: Stage, program: Program | None) -> Names:
        selections, sites = site_selections(stage), {}
        lines_of = cache(lambda file: source_text(program, file).split("\n") if program and file else [])
        for site, label in site_labels(stage).items():
            source = "".join(lines_of(label.file)[label.line - 1 : label.line]) if label.line else ""
            sites[site] = NamedSite(label, source.strip()[:_LONGEST_SOURCE], selections[site])
        touching: dict[str, Selection] = {}
        if stage.kernel:
            for site, names in stage.trace.site_objects.items():
                touching |= {name: touching.get(name, NOTHING) | selections[site] for name in names}
        objects, ranks = [], dict[str, int]()
        for placed in stage.accesses.objects:
            array = stage.arrays.get(placed.name)
            selection = touching.get(placed.name, NOTHING) if stage.kernel else NOTHING.union(*selections)
            rank = ranks.setdefault(placed.shown_name, len(ranks)) if placed.touched else len(ranks)
            objects.append(NamedObject(placed.name, placed.address, array.layout if array else None, selection, rank))
        starts = sorted(placed.address for placed in stage.accesses.objects if placed.touched)
        return Names(sites, objects, stage.accesses.address_map, starts, not stage.kernel)

    def site(self, number: int, is_store: bool) -> NamedSite:
        """Returns a site. Code that tests its own addresses may run one that the survey never saw; that has no name."""
        return self.sites.get(number) or NamedSite(SiteLabel("", is_store), "", NOTHING)

    def owner(self, address: int) -> NamedObject | None:
        number = self.map.owner(address)
        return self.objects[number] if number >= 0 else None

    def element(self, address: int) -> str:
        """Names a byte, as in `A[3][4]+2`."""
        owner = self.owner(address)
        if self.is_recorded or not owner:
            return hex_address(address)
        if not owner.layout:
            return f"{owner.name}{address - owner.address:+}"
        place = owner.subscripts(address)
        if not place:
            return f"{owner.name}'s padding"
        subscripts, within = place
        element = owner.name + owner.layout.written(subscripts)
        return f"{element}+{within}" if within else element

    def first_in(self, line: int, size: int) -> int:
        """Returns the first byte of a line that belongs to an object and is no padding, if there is one."""
        address = (line * size + (1 << 63)) % (1 << 64) - (1 << 63)
        owner, end = self.owner(address), address + size
        if not owner:
            at = bisect_left(self.starts, address)
            return self.starts[at] if at < len(self.starts) and self.starts[at] < end else address
        if owner.layout and owner.layout.moves:
            offsets = np.arange(address, end) - owner.address
            is_held = (owner.layout.unpadded_offset(offsets) != NOWHERE) & (offsets < owner.layout.bytes)
            return address + int(is_held.argmax())
        if owner.layout and not owner.subscripts(address):
            row = owner.layout.element_bytes * owner.layout.stored[-1]
            following = address + -(address - owner.address) % row
            return following if following < end else address
        return address

    def held(self, line: int, size: int) -> str:
        """Names a line by its first element, or by its first field where a pass has moved the fields."""
        address = self.first_in(line, size)
        owner, name = self.owner(address), self.element(address)
        if not (owner and owner.layout and isinstance(owner.layout.moves, Regrouping)):
            return name
        place = owner.subscripts(address)
        fields = (field for part in owner.layout.moves.parts for field in part.fields)
        field = next((field for field in fields if place and 0 <= place[1] - field.old_offset < field.size), None)
        if field and not field.name.startswith("+"):
            return f"{re.sub(r'[+][0-9]+$', '', name)}.{field.name}"
        return name
