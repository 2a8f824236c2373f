"""One object's fields and lines, before and after, with the bytes that the kernel uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from layoutviz.engine.kernel.rearrangements import Moves, Regrouping
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir.records import Record
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, SiteBits, site_selections
from layoutviz.study.session import Evaluation
from layoutviz.study.views.bytes.byte_rows import LineRow, line_rows
from layoutviz.study.views.bytes.byte_usage import Usage, folded_usage
from layoutviz.study.views.bytes.elements import Element, Elements
from layoutviz.study.views.bytes.fetches import Fetches
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.stretches import chain_to, family, stretches_of
from layoutviz.targets.model import CacheLevel

MOST_ROWS = 32
_MOST_CELLS, _MOST_PARTS, _MOST_CHOICES = 1 << 16, 8, 200
_MOST_FIELD_ARRAYS = 24
_SHARED_ROWS, _FEWEST_ROWS = 12, 2  # where a pass has split the object, among its parts and for each


@dataclass(frozen=True)
class Part:
    """An object; after the passes, each of the objects or the arrays of fields that it has become."""

    name: str
    element: Record
    usage: Usage  # of any element
    phase: int  # the first element's offset in its line


@dataclass(frozen=True)
class ByteSide:
    names: list[str]
    parts: list[Part]  # none in a recorded trace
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
    name: str
    share: float | None
    is_estimate: bool


@dataclass(frozen=True)
class ByteMap:
    name: str
    choices: list[ObjectChoice]  # the one with the most bytes fetched in vain first
    line: int
    unit: str  # line or page
    before: ByteSide
    after: ByteSide


@dataclass(frozen=True)
class _Input:
    name: str
    choices: list[ObjectChoice]
    element: Element | None
    side: ByteSide


def byte_map(evaluation: Evaluation, view: Viewpoint) -> ByteMap | None:
    """None if the kernel touches no object."""
    level, session = evaluation.level(view.level), evaluation.session
    (exact_before, exact_after), before, after = evaluation.exact_stages, evaluation.before, evaluation.after
    if not before.accesses.length:
        return None
    field_names = evaluation.program.field_names if evaluation.program else {}
    old: _Input = session.exact.peek((byte_map, exact_before, level, view.array)) or session.kept(
        (byte_map, before, level, view.array), lambda: _Followed(before, level).input(view.array, field_names)
    )
    new = old.side
    if after is not before:
        new = session.exact.peek((ByteSide, exact_before, exact_after, level, old.name)) or session.kept(
            (ByteSide, before, after, level, old.name), lambda: _Followed(after, level).outcome(before, old)
        )
    return ByteMap(old.name, old.choices, level.line, "page" if level is before.target.tlb else "line", old.side, new)


class _Followed:
    """It holds every touch of its stretches, so only what it gives is kept."""

    def __init__(self, stage: Stage, level: CacheLevel) -> None:
        begin(stage.checkpoint, "following the lines")
        self.stage, self.level, chain = stage, level, chain_to(stage.target, level)
        self.stretches, self.basis = stretches_of(stage)
        self.fetches = []
        for stretch in self.stretches:
            stage.checkpoint()
            self.fetches += [Fetches(stretch, chain, stage.accesses.address_map)] if len(stretch.cached) else []
        objects = stage.accesses.objects
        self.numbers = {name: at for at, name in enumerate({family(own.name): 0 for own in objects if own.touched})}
        families = [self.numbers.get(family(own.name), len(self.numbers)) for own in objects]
        self.families = np.array([*families, len(self.numbers)])  # by object; the last is for no object
        self.missed = Counter[int]()
        for (_, owner, _), count in stage.counts(tlb=level is stage.target.tlb)[len(chain) - 1].by_cause.items():
            self.missed[int(self.families[owner])] += count
        self.bits, self.words = SiteBits.of(stage)
        self._sum_up()

    def _sum_up(self) -> None:
        """An object that is fetched only while the caches warm is judged by those fetches."""
        size = len(self.numbers) + 1
        has_counted = np.zeros(size, bool)
        for own in self.fetches:
            has_counted[self.families[own.owner[own.is_counted]]] = True
        self.seen, self.used, self.judged = np.zeros(size), np.zeros(size), list[Ints]()
        for own in self.fetches:
            self.judged.append(at := np.flatnonzero(own.is_counted | ~has_counted[self.families[own.owner]]))
            self.seen += np.bincount(self.families[own.owner[at]], minlength=size)
            self.used += np.bincount(self.families[own.owner[at]], own.used[at], size)

    def _share(self, names: list[str]) -> float | None:
        known = [number for name in names if self.seen[number := self.numbers[name]]]
        weights = [self.missed[number] or 1 for number in known]
        return (
            float(np.average(self.used[known] / self.seen[known], weights=weights)) / self.level.line if known else None
        )

    def input(self, wanted: str | None, field_names: Mapping[str, tuple[str, ...]]) -> _Input:
        def waste(choice: ObjectChoice) -> tuple[float, int]:
            missed = self.missed[self.numbers[choice.name]]
            return missed * (1 - (choice.share or 1)), missed

        choices = [ObjectChoice(name, self._share([name]), bool(self.basis)) for name in self.numbers]
        choices.sort(key=waste, reverse=True)
        name = family(wanted) if wanted and family(wanted) in self.numbers else choices[0].name
        listed = [own for rank, own in enumerate(choices) if rank < _MOST_CHOICES or own.name == name]
        if not self.stage.kernel:
            return _Input(name, listed, None, self._side([name], []))
        accesses, offsets = self._accesses(name)
        element = Elements(self.stage, name, accesses, offsets).declared(field_names)
        return _Input(name, listed, element, self._side([name], [self._part(name, element.record, accesses, offsets)]))

    def outcome(self, before: Stage, old: _Input) -> ByteSide:
        """The object of that name, and the new ones that its accesses have moved to."""
        assert old.element
        known = {family(own.name) for own in before.accesses.objects}
        moved = {name for own, names in self._reach() if own & old.side.selection for name in names} - known
        names, parts = [name for name in self.numbers if name == old.name or name in moved], list[Part]()
        for name in names[:_MOST_PARTS]:
            accesses, offsets = self._accesses(name)
            moves = self._moves(name)
            if isinstance(moves, Regrouping):
                parts += self._field_arrays(name, moves, accesses, offsets)
                continue
            is_same = name == old.name
            element = (
                old.element
                if moves and is_same
                else Elements(self.stage, name, accesses, offsets).changed(old.element, is_same)
            )
            parts.append(self._part(name, element.record, accesses, offsets))
        return self._side(names, parts)

    def _moves(self, name: str) -> Moves | None:
        layout = self.stage.kernel.setup(name).layout if self.stage.kernel else None
        return layout.moves if layout else None

    def _field_arrays(self, name: str, moves: Regrouping, accesses: Chunk, offsets: Ints) -> Iterator[Part]:
        for own in moves.parts[:_MOST_FIELD_ARRAYS]:
            at = np.flatnonzero((offsets < moves.end_of(own)) & (offsets + accesses.size > own.start))
            yield self._part(name, own.record, accesses[at], offsets[at] - own.start, own.start)

    def _reach(self) -> Iterator[tuple[Selection, set[str]]]:
        selections = site_selections(self.stage)
        if self.stage.kernel:
            return ((selections[site], set(map(family, own))) for site, own in self.stage.trace.site_objects.items())
        return ((own, set(self.numbers)) for own in selections)

    def _accesses(self, name: str) -> tuple[Chunk, Ints]:
        """Also their offsets in their objects."""
        every, bases = Chunk.join([own.accesses for own in self.stretches]), self.stage.accesses.objects
        owners = self.stage.accesses.address_map.owners(every.address)
        at = np.flatnonzero(self.families[owners] == self.numbers[name])
        return every[at], every.address[at] - np.array([own.address for own in bases], np.int64)[owners[at]]

    def _part(self, name: str, record: Record, accesses: Chunk, offsets: Ints, start: int = 0) -> Part:
        words = self.words[accesses.site]
        usage = folded_usage(record.size, _MOST_CELLS, offsets, accesses.size, words, accesses.is_store)
        address = next(own.address for own in self.stage.accesses.objects if family(own.name) == name)
        return Part(name, record, usage, (address + start) % self.level.line)

    def _rows(self, name: str, elements: Mapping[str, Record], most: int) -> list[LineRow]:
        draw = partial(line_rows, size=self.level.line, words=self.words, elements=elements)
        for fetches, judged in zip(self.fetches, self.judged, strict=True):
            if len(own := judged[self.families[fetches.owner[judged]] == self.numbers[name]]):
                parts = self._by_field_array(name, fetches, own)
                share = max(_SHARED_ROWS // len(parts), _FEWEST_ROWS) if len(parts) > 1 else most
                return [row for part in parts for row in draw(self.stage, fetches, part, most=share)]
        return []

    def _by_field_array(self, name: str, fetches: Fetches, own: Ints) -> list[Ints]:
        """The fetches `own`, for each of the object's arrays that has some."""
        if not isinstance(moves := self._moves(name), Regrouping):
            return [own]
        bases = np.array([placed.address for placed in self.stage.accesses.objects], np.int64)
        ends = (fetches.line[own] + 1) * self.level.line - bases[fetches.owner[own]]
        numbers = np.searchsorted([part.start for part in moves.parts], ends)
        return [own[numbers == number] for number in np.unique(numbers)[:_MOST_FIELD_ARRAYS]]

    def _side(self, names: list[str], parts: list[Part]) -> ByteSide:
        elements = {part.name: part.element for part in parts}
        most = max(_SHARED_ROWS // len(names), _FEWEST_ROWS) if len(names) > 1 else MOST_ROWS
        rows = [row for name in names[:_MOST_PARTS] for row in self._rows(name, elements, most)]
        fetches = self.stage.scaled(sum(self.missed[self.numbers[name]] for name in names))
        if not names:
            absence = "The passes removed every access to this object."
        elif fetches:
            absence = f"None of its fetches is among {self.basis}."
        else:
            absence = "None of it is fetched" + ": only global memory is cached" * bool(self.stage.target.gpu) + "."
        labels = {int(self.words[site]): str(label) for site, label in site_labels(self.stage).items()}
        selection = NOTHING.union(*(own for own, reached in self._reach() if reached.intersection(names)))
        return ByteSide(
            names, parts, rows, fetches, self._share(names), self.basis, self.bits, labels, selection, absence
        )
