"""Names the bytes of a line by their element and field, as the bytes picture does."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir.records import Record, piece_at
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.bytes.elements import ElementFinder, ObjectElement
from layoutviz.study.views.bytes.lines import BARE_NUMBER, LineOccupant, Occupants
from layoutviz.study.views.places import hex_address

_LIBRARY_MEMBERS = re.compile(r"\.(__|_[A-Z]).*")  # the insides of a mutex or a `std::atomic`, by their reserved names


class ByteNames:
    """Names the bytes of one stage. After the passes, `earlier` has the elements that were found before them."""

    def __init__(
        self,
        stage: Stage,
        accesses: Chunk,
        field_names: Mapping[str, Sequence[str]],
        earlier: Mapping[str, ObjectElement],
    ) -> None:
        self._stage, self._accesses = stage, accesses
        self._field_names, self._earlier = field_names, earlier
        self.elements: dict[str, ObjectElement] = {}  # of the objects that have been named
        self._records: dict[str, Record] = {}
        self._line_bytes = stage.target.caches[0].line
        self._occupants = Occupants(stage, self._records, self._line_bytes)
        self._blamed = stage.trace.blame_map.owners(accesses.address)
        self._in_line: dict[int, list[LineOccupant]] = {}

    def of(self, line: int, low: int, high: int) -> str:
        """Returns a name such as `slots[2].hits`. It ends in `…` if the bytes reach into a further field."""
        address = line * self._line_bytes
        if line not in self._in_line:
            for unnamed in list(self._occupants.of(address)):
                self._find_element(self._stage.trace.address_map.owner(address + max(unnamed.low, 0)))
            self._in_line[line] = list(self._occupants.of(address))
        occupant = next((other for other in self._in_line[line] if other.low <= low < other.high), None)
        if occupant is None or occupant.element is None:
            return occupant.name if occupant else hex_address(address + low)
        index, within = divmod(low - occupant.base, occupant.element.size)
        piece = piece_at(occupant.element, within)
        path = _LIBRARY_MEMBERS.sub("", piece.path)
        if len(occupant.element.members) == 1:
            path = path.removesuffix(BARE_NUMBER)
        return occupant.element_name(index)[0] + path + ("…" if within + high - low > piece.end else "")

    def _find_element(self, number: int) -> None:
        trace = self._stage.trace
        if number < 0 or not trace.objects[number].touched or trace.objects[number].shown_name in self.elements:
            return
        placed, name = trace.objects[number], trace.objects[number].shown_name
        accesses = self._accesses[np.flatnonzero(self._blamed == trace.blamed[number])]
        bases = np.array([other.address for other in trace.objects], np.int64)
        offsets = accesses.address - bases.take(trace.address_map.owners(accesses.address))
        finder, layout = ElementFinder(self._stage, name, accesses, offsets), trace.kernel.setup(placed.name).layout
        if name not in self._earlier:
            element = finder.declared(self._field_names)
        elif layout and layout.moves:  # the layout says where the old elements and fields have gone
            element = self._earlier[name]
        else:
            element = finder.changed(self._earlier[name], is_same_object=True)
        self.elements[name], self._records[name] = element, element.record
