"""Writes the edits of loops in turn. One that changes the loops of an earlier edit is made in the patched text.

An edit names its loops by their places in the original. So each header gets a mark, which moves along with it:

    for¹ (x …) for² (y …) A        for² (y …) for¹ (x …) A        for² (y …) for¹ (x …) { A B }
    for³ (x …) for⁴ (y …) B        for⁴ (y …) for³ (x …) B
    the original                   after an interchange           after the fusion of 2 and 4
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from layoutviz.ir.instructions import Location
from layoutviz.pipeline.edits import FuseLoops, ReorderLoops
from layoutviz.pipeline.stage import Stage
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.loops.writer import LoopEdit, LoopWriter, position_of
from layoutviz.study.patches.patch import NoPatch

_MOST_IMBALANCE = 1.25


def write_loops(draft: Draft, edits: Sequence[LoopEdit]) -> None:
    """Rewrites the loops of each edit, or raises `NoPatch`."""
    edits = list(dict.fromkeys(edits))  # a function that was inlined twice gets the same edit twice
    needed = [edit for number, edit in enumerate(edits) if not _is_superseded(edit, edits[number + 1 :])]
    rounds = _Rounds(draft, [place for edit in needed for place in edit.loops])
    for edit in needed:
        rounds.write(edit)
    if any(isinstance(edit, ReorderLoops) and any(edit.tiles) for edit in edits):
        draft.checks.append(partial(_check_that_threads_have_work, draft.evaluation.before))


def _is_superseded(edit: LoopEdit, later_edits: Sequence[LoopEdit]) -> bool:
    """Tells whether the edit only reorders loops, and the next edit of those gives all of them a new order."""
    if isinstance(edit, FuseLoops) or any(edit.tiles):
        return False
    loops = set(map(position_of, edit.loops))
    for later in later_edits:
        later_loops = set(map(position_of, later.loops))
        if loops & later_loops:
            return isinstance(later, ReorderLoops) and loops <= later_loops
    return False


class _Rounds:
    """Follows some loops of the original through the versions of the text."""

    def __init__(self, draft: Draft, places: Sequence[Location]) -> None:
        self._draft = draft
        self._numbers = {position: number for number, position in enumerate(map(position_of, places))}
        # Where each loop now stands. A header is repeated if its loop is split or cut into tiles.
        self._places = {self._numbers[position_of(place)]: [place] for place in places}
        self._is_original = True
        self._writer = self._with_marks(LoopWriter(draft))

    def _with_marks(self, writer: LoopWriter) -> LoopWriter:
        for number, places in self._places.items():
            for place in places:
                with suppress(NoPatch):  # the edit of such a loop will say what is wrong with it
                    writer.mark(place, number)
        return writer

    def write(self, edit: LoopEdit) -> None:
        if any(self._writer.has_changed(place) for places in self._places_of(edit) for place in places):
            self._start_next_round()
        try:
            self._writer.write(self._in_present_text(edit))
        except NoPatch as reason:
            if self._is_original:
                raise
            raise NoPatch(f"in the text that the earlier changes leave, {reason}") from None

    def _places_of(self, edit: LoopEdit) -> list[list[Location]]:
        return [self._places[self._numbers[position_of(place)]] for place in edit.loops]

    def _start_next_round(self) -> None:
        marks = self._draft.go_on_from_patched_text()
        self._places = {number: marks.get(number, []) for number in self._places}
        self._is_original = False
        self._writer = self._with_marks(LoopWriter(self._draft, self._writer.written_tests))

    def _in_present_text(self, edit: LoopEdit) -> LoopEdit:
        """Returns the edit with the places that its loops have now."""
        choices = [replace(edit, loops=places) for places in product(*self._places_of(edit))]
        if len(choices) > 1:
            choices = [choice for choice in choices if self._writer.stand_together(choice)]
        if len(choices) != 1:
            raise NoPatch("the loops of the next one cannot be told apart")
        return choices[0]


def _check_that_threads_have_work(original: Stage, patched: Stage) -> None:
    """A pass cuts each thread's share into tiles. A patch deals the tiles out, and they may be too few for that."""
    if original.threads > 1 and _busiest_share(patched) > _busiest_share(original) * _MOST_IMBALANCE:
        raise NoPatch(f"the parallel loop would have too few tiles to keep {original.threads} threads busy")


def _busiest_share(stage: Stage) -> float:
    """Returns the share of all accesses that the busiest thread makes."""
    accesses = Counter[int]()
    for (_, thread), count in stage.hazards.by_thread.items():
        accesses[thread] += count
    return max(accesses.values()) / accesses.total() if accesses.total() else 1
