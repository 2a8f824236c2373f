"""Chooses the object to show, and works out how much of each fetched line is used before and after the passes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.kernel.rearrangements import Moves, Regrouping
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir.records import Record
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, SiteBits, site_selections
from layoutviz.study.session import Evaluation
from layoutviz.study.views.bytes.elements import ElementFinder, ObjectElement
from layoutviz.study.views.bytes.fetches import Fetches
from layoutviz.study.views.bytes.lines import ByteUsage, LineRow, folded_usage, line_rows
from layoutviz.study.views.places import line_name
from layoutviz.study.views.stretches import chain_to, counts_at, stretches_of
from layoutviz.study.views.viewpoint import MOST_CHOICES, Viewpoint, shown_thread
from layoutviz.targets.model import CacheLevel

_MOST_ROWS = 32
_MOST_CELLS = 1 << 16
_MOST_PARTS, _MOST_FIELD_ARRAYS = 8, 24
_SHARED_ROWS, _FEWEST_ROWS = 12, 2  # where a pass has split the object, among its parts and for each


@dataclass(frozen=True)
class ElementPart:
    """The element of an object, or of one of the objects or arrays of fields that the passes have split it into."""

    name: str
    element: Record
    usage: ByteUsage  # of any element
    phase: int  # the first element's offset in its line


@dataclass(frozen=True)
class ByteSide:
    """The object before the passes, or what it has become after them."""

    names: list[str]
    parts: list[ElementPart]  # none in a recorded trace
    rows: list[LineRow]
    fetches: int  # in the whole run
    share: float | None  # of the fetched bytes, those used before their line is fetched again
    basis: str  # the part of the run that was followed; empty for all of it
    bits: SiteBits
    labels: dict[int, str]  # by word of one bit
    selection: Selection  # all that touch it
    absence: str  # why there are no rows


@dataclass(frozen=True)
class ObjectChoice:
    """One entry in the list of objects, with the share of its fetched bytes that is used."""

    name: str
    share: float | None
    is_estimate: bool


@dataclass(frozen=True)
class ByteMap:
    """Holds all that the picture shows."""

    name: str
    choices: list[ObjectChoice]  # the one with the most bytes fetched in vain first
    line: int
    unit: str  # line or page
    before: ByteSide
    after: ByteSide
    thread: int | None  # whose fetches alone are shown


@dataclass(frozen=True)
class _InputObject:
    """The side before the passes, with what is needed to find the other."""

    name: str
    choices: list[ObjectChoice]
    element: ObjectElement | None
    side: ByteSide


_BYTES_BEFORE = Key[_InputObject]("bytes before the passes")
_BYTES_AFTER = Key[ByteSide]("bytes after the passes")


def byte_map(evaluation: Evaluation, view: Viewpoint) -> ByteMap | None:
    """Computes the picture's data for a viewpoint, or None if the kernel touches no object."""
    level, thread = evaluation.level(view.level), shown_thread(evaluation, view)
    before, after = evaluation.before, evaluation.after
    if not before.accesses.length:
        return None
    field_names = evaluation.program.field_names if evaluation.program else {}
    old = evaluation.best_result(
        _BYTES_BEFORE.of(before, level, view.array, thread),
        lambda: _FetchAnalysis(before, level, thread).input_object(view.array, field_names),
    )
    new = old.side
    if after is not before:
        new = evaluation.best_result(
            _BYTES_AFTER.of(before, after, level, old.name, thread),
            lambda: _FetchAnalysis(after, level, thread).changed_side(before, old),
        )
    return ByteMap(old.name, old.choices, level.line, line_name(level), old.side, new, thread)


class _FetchAnalysis:
    """Follows a stage's fetched lines. It holds every touch of its stretches, so callers keep only its results.

    A family is an object, or all the like objects that are shown as one. Families are numbered, and the last number
    stands for the rest of memory.
    """

    def __init__(self, stage: Stage, level: CacheLevel, thread: int | None) -> None:
        begin(stage.checkpoint, "following the lines")
        self.stage, self.level = stage, level
        self.thread = thread
        chain = chain_to(stage.target, level)
        self.stretches, self.basis = stretches_of(stage)
        self.fetches = []
        for stretch in self.stretches:
            stage.checkpoint()
            if len(stretch.cached):
                self.fetches.append(Fetches(stretch, chain, stage.accesses.address_map))
        objects = stage.accesses.objects
        touched = dict.fromkeys(placed.shown_name for placed in objects if placed.touched)
        self.numbers = {name: number for number, name in enumerate(touched)}
        families = [self.numbers.get(placed.shown_name, len(self.numbers)) for placed in objects]
        self.families = np.array([*families, len(self.numbers)])  # by object; the last is for no object
        self.bases = np.array([placed.address for placed in objects], np.int64)
        self.missed = Counter[int]()  # by family, in the whole run
        for (_, owner, _), count in counts_at(stage, level).by_cause.items():
            self.missed[int(self.families[owner])] += count
        self.bits, self.words = SiteBits.of(stage)
        self.judged = self._judged()  # for each of `fetches`, the indices of those that count
        self.seen, self.used = self._sums()
        if thread is not None:
            self._keep_to_thread()

    def _judged(self) -> list[Ints]:
        """Chooses the fetches that count. Those while the caches warm do only if their family has no others."""
        has_counted = np.zeros(len(self.numbers) + 1, bool)
        for fetches in self.fetches:
            has_counted[self.families[fetches.owner[fetches.is_counted]]] = True
        return [
            np.flatnonzero(fetches.is_counted | ~has_counted[self.families[fetches.owner]]) for fetches in self.fetches
        ]

    def _sums(self) -> tuple[Array, Array]:
        """Returns each family's fetches that count, and the bytes that are used of them."""
        size = len(self.numbers) + 1
        seen, used = np.zeros(size), np.zeros(size)
        for fetches, judged in zip(self.fetches, self.judged, strict=True):
            families = self.families[fetches.owner[judged]]
            seen += np.bincount(families, minlength=size)
            used += np.bincount(families, fetches.used[judged], size)
        return seen, used

    def _keep_to_thread(self) -> None:
        """Drops the other threads' fetches, and reduces the run's totals by their share."""
        by_all, pairs = self.seen, zip(self.fetches, self.judged, strict=True)
        self.judged = [judged[fetches.thread[judged] == self.thread] for fetches, judged in pairs]
        self.seen, self.used = self._sums()
        for family, count in self.missed.items():
            self.missed[family] = round(count * self.seen[family] / max(by_all[family], 1))

    def _share(self, names: list[str]) -> float | None:
        """Returns the share of these families' fetched bytes that is used, or None if no fetch was seen."""
        numbers = [self.numbers[name] for name in names if self.seen[self.numbers[name]]]
        if not numbers:
            return None
        weights = [self.missed[number] or 1 for number in numbers]
        return float(np.average(self.used[numbers] / self.seen[numbers], weights=weights)) / self.level.line

    def input_object(self, wanted: str | None, field_names: Mapping[str, tuple[str, ...]]) -> _InputObject:
        """Describes the wanted object before the passes; by default, the one with most bytes fetched in vain."""

        def waste(choice: ObjectChoice) -> tuple[float, int]:
            missed = self.missed[self.numbers[choice.name]]
            return missed * (1 - (choice.share or 1)), missed

        ranked = [ObjectChoice(name, self._share([name]), bool(self.basis)) for name in self.numbers]
        ranked.sort(key=waste, reverse=True)
        shown_names = {placed.name: placed.shown_name for placed in self.stage.accesses.objects}
        wanted = shown_names.get(wanted or "", wanted)
        name = wanted if wanted and wanted in self.numbers else ranked[0].name
        choices = [choice for rank, choice in enumerate(ranked) if rank < MOST_CHOICES or choice.name == name]
        if not self.stage.kernel:
            return _InputObject(name, choices, None, self._side([name], []))
        accesses, offsets = self._accesses(name)
        element = ElementFinder(self.stage, name, accesses, offsets).declared(field_names)
        part = self._part(name, element.record, accesses, offsets)
        return _InputObject(name, choices, element, self._side([name], [part]))

    def changed_side(self, before: Stage, old: _InputObject) -> ByteSide:
        """Describes the object of that name after the passes, and the new ones that its accesses have moved to."""
        assert old.element
        reached = {name for selection, names in self._reach() if selection & old.side.selection for name in names}
        added = reached - {placed.shown_name for placed in before.accesses.objects}
        names = [name for name in self.numbers if name == old.name or name in added]
        parts: list[ElementPart] = []
        for name in names[:_MOST_PARTS]:
            accesses, offsets = self._accesses(name)
            moves = self._moves(name)
            if isinstance(moves, Regrouping):
                parts += self._field_arrays(name, moves, accesses, offsets)
            elif moves and name == old.name:  # whole elements have moved
                parts.append(self._part(name, old.element.record, accesses, offsets))
            else:
                element = ElementFinder(self.stage, name, accesses, offsets).changed(old.element, name == old.name)
                parts.append(self._part(name, element.record, accesses, offsets))
        return self._side(names, parts)

    def _moves(self, name: str) -> Moves | None:
        layout = self.stage.kernel.setup(name).layout if self.stage.kernel else None
        return layout.moves if layout else None

    def _field_arrays(self, name: str, moves: Regrouping, accesses: Chunk, offsets: Ints) -> Iterator[ElementPart]:
        for array in moves.parts[:_MOST_FIELD_ARRAYS]:
            inside = np.flatnonzero((offsets < moves.end_of(array)) & (offsets + accesses.size > array.start))
            yield self._part(name, array.record, accesses[inside], offsets[inside] - array.start, array.start)

    def _reach(self) -> Iterator[tuple[Selection, set[str]]]:
        """Yields each site's accesses, with the families that it touches."""
        selections = site_selections(self.stage)
        if self.stage.kernel:
            by_site = self.stage.trace.site_shown_objects
            return ((selections[site], names) for site, names in by_site.items())
        return ((selection, set(self.numbers)) for selection in selections)

    def _accesses(self, name: str) -> tuple[Chunk, Ints]:
        """Returns the accesses to a family, and their offsets in their objects."""
        accesses = Chunk.join([stretch.accesses for stretch in self.stretches])
        owners = self.stage.accesses.address_map.owners(accesses.address)
        inside = np.flatnonzero(self.families[owners] == self.numbers[name])
        return accesses[inside], accesses.address[inside] - self.bases[owners[inside]]

    def _part(self, name: str, record: Record, accesses: Chunk, offsets: Ints, start: int = 0) -> ElementPart:
        if self.thread is not None:
            is_shown = accesses.threads == self.thread
            accesses, offsets = accesses[is_shown], offsets[is_shown]
        words = self.words[accesses.site]
        usage = folded_usage(record.size, _MOST_CELLS, offsets, accesses.size, words, accesses.is_store)
        address = next(placed.address for placed in self.stage.accesses.objects if placed.shown_name == name)
        return ElementPart(name, record, usage, (address + start) % self.level.line)

    def _rows(self, name: str, elements: Mapping[str, Record], most: int) -> list[LineRow]:
        """Returns a family's lines, from the first stretch in which it is fetched."""
        for fetches, judged in zip(self.fetches, self.judged, strict=True):
            if len(among := judged[self.families[fetches.owner[judged]] == self.numbers[name]]):
                groups = self._by_field_array(name, fetches, among)
                count = _rows_for_one_of(len(groups), most)
                return [
                    row
                    for group in groups
                    for row in line_rows(self.stage, fetches, group, self.level.line, self.words, elements, count)
                ]
        return []

    def _by_field_array(self, name: str, fetches: Fetches, among: Ints) -> list[Ints]:
        """Splits some fetches of a regrouped object by the array of fields that they fetch."""
        if not isinstance(moves := self._moves(name), Regrouping):
            return [among]
        ends = (fetches.line[among] + 1) * self.level.line - self.bases[fetches.owner[among]]
        numbers = np.searchsorted([part.start for part in moves.parts], ends)
        return [among[numbers == number] for number in np.unique(numbers)[:_MOST_FIELD_ARRAYS]]

    def _side(self, names: list[str], parts: list[ElementPart]) -> ByteSide:
        elements = {part.name: part.element for part in parts}
        most = _rows_for_one_of(len(names), _MOST_ROWS)
        rows = [row for name in names[:_MOST_PARTS] for row in self._rows(name, elements, most)]
        fetches = self.stage.scaled(sum(self.missed[self.numbers[name]] for name in names))
        if not names:
            absence = "The passes removed every access to this object."
        elif fetches:
            absence = f"None of its fetches is among {self.basis}."
        elif self.stage.target.gpu:
            absence = "None of it is fetched: only global memory is cached."
        else:
            absence = "None of it is fetched."
        labels = {int(self.words[site]): str(label) for site, label in site_labels(self.stage).items()}
        selection = NOTHING.union(*(accesses for accesses, reached in self._reach() if reached.intersection(names)))
        return ByteSide(
            names, parts, rows, fetches, self._share(names), self.basis, self.bits, labels, selection, absence
        )


def _rows_for_one_of(parts: int, if_alone: int) -> int:
    return max(_SHARED_ROWS // parts, _FEWEST_ROWS) if parts > 1 else if_alone
