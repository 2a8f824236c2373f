"""Chooses the lines to show: the most contested ones, and after the passes those that have taken their place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.errors import UsageError
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import Selection, site_selections
from layoutviz.study.session import Evaluation
from layoutviz.study.views.bytes.elements import ObjectElement
from layoutviz.study.views.sharing.lines import MOST_THREADS_SHOWN, SharedLine, Spell, described, span_for
from layoutviz.study.views.sharing.names import ByteNames
from layoutviz.study.views.sharing.touches import FALSE_SHARING, TRUE_SHARING, LineTouches
from layoutviz.study.views.stretches import stretches_of
from layoutviz.study.views.viewpoint import Viewpoint

SHARING_KINDS = ("false-sharing", "true-sharing")  # of findings
_MOST_CONTESTED, _MOST_LINES = 8, 24
_SLIGHT = 0.001  # coherence misses for each access
_MINOR_LINE = 0.01  # of the misses of the most contested line
_CURED = 0.05  # of the coherence misses before the passes


@dataclass(frozen=True)
class SharingSide:
    """The lines before the passes, or after them."""

    lines: list[SharedLine]
    false_sharing: int  # coherence misses of each kind at the first level, in the whole run
    true_sharing: int
    is_estimate: bool
    is_slight: bool  # they are few, beside the accesses or beside those before the passes
    contested: int  # how many lines have any, in the accesses that were followed
    followed_misses: int  # how many misses those accesses have
    basis: str  # the part of the run that was followed; empty for all of it
    labels: dict[int, str]  # of the sites
    selections: list[Selection]  # by site

    @property
    def misses(self) -> int:
        return self.false_sharing + self.true_sharing


@dataclass(frozen=True)
class SharingPicture:
    """Holds all that the picture shows."""

    before: SharingSide
    after: SharingSide
    threads: int
    line_bytes: int
    span: int  # the accesses of the run that each line's history covers


class _Moment(NamedTuple):
    """One touch, in terms that outlast the passes: the n-th that a thread makes of some accesses in a stretch."""

    stretch: int
    thread: int
    selection: Selection
    number: int


@dataclass(frozen=True)
class _Before:
    """The side before the passes, with what is needed to find the other."""

    side: SharingSide
    span: int
    moments: list[_Moment]  # one for each row of its lines
    elements: dict[str, ObjectElement]


_BEFORE = Key[_Before]("sharing before the passes")
_AFTER = Key[SharingSide]("sharing after the passes")


def sharing(evaluation: Evaluation, view: Viewpoint) -> SharingPicture:
    """Computes the picture's data. It is always of the first level, where each core has its own copy of a line."""
    if not evaluation.threads or evaluation.target.gpu:
        raise UsageError(
            "this view shows the lines that a CPU's threads take from each other, and no threads run here; "
            "they come from OpenMP, pthread_create, std::thread, or prange in a spec"
        )
    before, after = evaluation.before, evaluation.after
    field_names = evaluation.program.field_names if evaluation.program else {}
    old = evaluation.best_result(_BEFORE.of(before), lambda: _LineChooser(before, field_names, {}).before())
    new = old.side
    if after is not before:
        key = _AFTER.of(before, after, old.span)
        new = evaluation.best_result(key, lambda: _LineChooser(after, field_names, old.elements).after(old))
    return SharingPicture(old.side, new, evaluation.threads, evaluation.target.caches[0].line, old.span)


class _LineChooser:
    """Follows one stage. It holds every touch of its stretches, so callers keep only its results."""

    def __init__(
        self, stage: Stage, field_names: Mapping[str, Sequence[str]], earlier: Mapping[str, ObjectElement]
    ) -> None:
        begin(stage.checkpoint, "following the lines")
        self._stage, self._selections = stage, site_selections(stage)
        stretches, self._basis = stretches_of(stage, counts_once=True)
        self._touches = [LineTouches(stage, stretch) for stretch in stretches]
        self._names = ByteNames(stage, Chunk.join([stretch.accesses for stretch in stretches]), field_names, earlier)
        self._misses = Counter[tuple[int, int]]()  # by line and outcome
        self._by_line = Counter[int]()
        for touches in self._touches:
            for outcome in (FALSE_SHARING, TRUE_SHARING):
                lines, counts = np.unique(touches.line[touches.outcome == outcome], return_counts=True)
                for line, count in zip(lines.tolist(), counts.tolist(), strict=True):
                    self._misses[line, outcome] += count
                    self._by_line[line] += count
        self._false_sharing = sum(shared.false_misses for shared in stage.sharing.values())
        self._true_sharing = sum(shared.true_misses for shared in stage.sharing.values())
        self._total = self._false_sharing + self._true_sharing
        self._is_slight = self._total <= _SLIGHT * stage.trace.length

    def before(self) -> _Before:
        spells = _distinct(chain(self._most_written(), self._contested()) if self._is_slight else self._contested())
        spells = spells or _distinct(self._most_written())
        span = span_for(spells[0], self._touches[spells[0].stretch]) if spells else 1
        side = self._side(spells, span)
        moments = [
            self._moment(spell, row.thread) for spell, line in zip(spells, side.lines, strict=True) for row in line.rows
        ]
        return _Before(side, span, moments[: 2 * _MOST_LINES], self._names.elements)

    def after(self, old: _Before) -> SharingSide:
        heirs = filter(None, map(self._spell_at, old.moments))
        is_cured = self._is_slight or self._total <= _CURED * old.side.misses
        spells = chain(heirs, self._contested()) if is_cured else chain(self._contested(), heirs)
        return replace(self._side(_distinct(spells), old.span), is_slight=is_cured)

    def _contested(self) -> Iterator[Spell]:
        """Yields the lines with the most coherence misses, each in the spell in which it has most."""
        ranked = self._by_line.most_common(_MOST_CONTESTED)
        for line, count in ranked:
            if count >= _MINOR_LINE * ranked[0][1]:
                yield max(self._spells_of(line), key=self._misses_in)

    def _spells_of(self, line: int) -> Iterator[Spell]:
        self._stage.checkpoint()
        for number, touches in enumerate(self._touches):
            yield from (Spell(number, line, places) for places in touches.spells(line))

    def _misses_in(self, spell: Spell) -> int:
        return int(np.count_nonzero(self._touches[spell.stretch].outcome.take(spell.touches) >= FALSE_SHARING))

    def _most_written(self) -> Iterator[Spell]:
        """Yields for each thread the line that it writes most often, in the stretch in which most threads work."""
        if not self._touches:
            return
        number = int(np.argmax([np.count_nonzero(touches.thread) for touches in self._touches]))
        touches = self._touches[number]
        for thread in np.unique(touches.thread)[:MOST_THREADS_SHOWN].tolist():
            stores = np.flatnonzero((touches.thread == thread) & touches.is_store)
            if len(stores):
                lines, counts = np.unique(touches.line.take(stores), return_counts=True)
                of_line = stores[touches.line.take(stores) == lines[counts.argmax()]]
                yield self._spell_with(number, int(of_line[len(of_line) // 2]))

    def _spell_with(self, stretch: int, touch: int) -> Spell:
        self._stage.checkpoint()
        line = int(self._touches[stretch].line[touch])
        return Spell(stretch, line, next(places for places in self._touches[stretch].spells(line) if touch in places))

    def _sites_of(self, selection: Selection) -> list[int]:
        return [site for site, accesses in enumerate(self._selections) if accesses & selection]

    def _moment(self, spell: Spell, thread: int) -> _Moment:
        touches = self._touches[spell.stretch]
        of_thread = spell.touches[touches.thread.take(spell.touches) == thread]
        stores = of_thread[touches.is_store.take(of_thread)]
        telling = stores if len(stores) else of_thread
        touch = telling[len(telling) // 2]
        selection = self._selections[touches.site[touch]]
        number = int(np.searchsorted(touches.by_sites(self._sites_of(selection), thread), touch))
        return _Moment(spell.stretch, thread, selection, number)

    def _spell_at(self, moment: _Moment) -> Spell | None:
        """Returns the line that the same thread uses for the same work here, wherever the passes have put its data."""
        if moment.stretch >= len(self._touches):
            return None
        alike = self._touches[moment.stretch].by_sites(self._sites_of(moment.selection), moment.thread)
        return self._spell_with(moment.stretch, int(alike[min(moment.number, len(alike) - 1)])) if len(alike) else None

    def _side(self, spells: list[Spell], span: int) -> SharingSide:
        stage = self._stage
        shared = span, self._names, self._selections, self._misses, stage.target.caches[0].line
        return SharingSide(
            lines=[described(spell, self._touches[spell.stretch], *shared) for spell in spells],
            false_sharing=self._false_sharing,
            true_sharing=self._true_sharing,
            is_estimate=stage.is_estimated,
            is_slight=self._is_slight,
            contested=len(self._by_line),
            followed_misses=self._by_line.total(),
            basis=self._basis,
            labels={site: str(label) for site, label in site_labels(stage).items()},
            selections=self._selections,
        )


def _distinct(spells: Iterator[Spell]) -> list[Spell]:
    """Returns the first spell of each line, for as many lines as are shown."""
    firsts: dict[int, Spell] = {}
    for spell in spells:
        firsts.setdefault(spell.line, spell)
        if len(firsts) == _MOST_LINES:
            break
    return list(firsts.values())
