"""A kernel's trace: surveyed once, then streamed as often as needed."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from layoutviz.engine.kernel.kernel import Hints, Kernel
from layoutviz.engine.kernel.placement import AddressMap, Extent, place
from layoutviz.engine.progress import Checkpoint as Checkpoint
from layoutviz.engine.progress import reach
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk, Steps, coalesced
from layoutviz.engine.streams.runs import Runs, in_pieces
from layoutviz.engine.streams.seeking import stretches
from layoutviz.engine.streams.series import Folded, Series, between, unrolled
from layoutviz.engine.trace.plan.plan import RestartNeeded
from layoutviz.engine.trace.plan.planner import Planner
from layoutviz.engine.trace.state.memory import Lessons
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.survey.assumptions import assumptions_of, guessed_inputs
from layoutviz.engine.trace.survey.extents import extents_of
from layoutviz.engine.trace.survey.outline import Outline
from layoutviz.engine.trace.survey.seeker import Seeker
from layoutviz.engine.trace.survey.sketch import Sketcher
from layoutviz.engine.trace.survey.survey import Surveyor
from layoutviz.engine.trace.tiers.affine_nest import Copies
from layoutviz.engine.trace.tiers.interpreter import Log, Piece, Tuning
from layoutviz.engine.trace.tiers.runner import run
from layoutviz.errors import EndlessError, InputError
from layoutviz.ir.instructions import Instruction

Stretch = TypeVar("Stretch", Chunk, Steps, Folded)
_KEPT_ACCESSES = 1_200_000  # a trace up to this long is kept once made
MOST_EXACT, _MOST_ESTIMATED = 10**12, 10**17  # accesses
_SECONDS_BEFORE_LOOKING_AHEAD = 1.0
_ALWAYS_EXACT = 200_000  # sampling has fixed costs too


def no_checkpoint() -> None:
    """For work that nobody will cancel."""


def _longest_exact(sample: int) -> int:
    return max(2 * sample, _ALWAYS_EXACT)


def _check_length(accesses: float, limit: int) -> None:
    if accesses > limit:
        hint = "--budget gives an estimate" if limit == MOST_EXACT else "choose smaller sizes"
        raise EndlessError(f"the run is longer than the limit of {limit:,} accesses; {hint}")


def _from_access(number: int, stretch: Any) -> Iterable[Any]:
    return stretch.between(number, len(stretch)) if isinstance(stretch, Series) else [stretch[number:]]


@dataclass(frozen=True)
class PlacedObject:
    extent: Extent
    address: int
    touched: bool

    @property
    def name(self) -> str:
        return self.extent.name

    @property
    def bytes(self) -> int:
        return self.extent.high - self.extent.low


def map_of(objects: Sequence[PlacedObject]) -> AddressMap:
    found = AddressMap()
    for number, placed in enumerate(objects):
        found.add(placed.address + placed.extent.low, placed.address + placed.extent.high, number)
    return found


class Trace:
    """Pointer arguments are as large as their accesses show, so objects can be placed only after a first run."""

    def __init__(self, kernel: Kernel, checkpoint: Checkpoint = no_checkpoint, tuning: Tuning | None = None) -> None:
        self.kernel, self._checkpoint, self._tuning = kernel, checkpoint, tuning or Tuning()
        self.lessons = Lessons(Planner(kernel.module, kernel.hints.modelled_stores))
        self._kept: dict[str, list[Any]] = {}
        self.sites = self.lessons.planner.sites
        self.site_stores = np.array([site.is_store for site in self.sites], bool)
        self.outline: Outline | None = None  # if the survey jumped, so that the counts are estimates
        self.is_cut_short = False  # the survey gave up, and all figures are of the part that it ran
        sample = None if kernel.launch else kernel.sample
        survey = self._survey(sample)
        if sample and self.outline and not self.is_cut_short and survey.counts.sum() <= _longest_exact(sample):
            self.outline, survey = None, self._survey(None)
        _check_length(survey.counts.sum(dtype=float), _MOST_ESTIMATED if sample else MOST_EXACT)
        found = survey.objects.all
        extents = extents_of(kernel, survey)
        self.objects = [
            PlacedObject(extent, address, number in survey.reach)
            for (number, extent), address in zip(extents.items(), place(kernel, list(extents.values())), strict=True)
        ]
        self.site_counts, self.rows = (
            survey.counts,
            int(survey.counts.sum()) if self.outline or self.is_cut_short else survey.rows,
        )
        self.folded_rows = self.rows - survey.folded_away
        # Code that neither makes nor decides an access is not run, and its blocks count as 0.
        self.block_counts = survey.block_counts()
        self.site_objects = {
            site: {found[number].name for number in numbers} for site, numbers in survey.touched.items()
        }
        self.index_ranges = survey.ranges
        self.needed_arguments = frozenset(self.lessons.planner.routine(kernel.function, False).parameters)
        unknowns = survey.machine.memory.unknowns
        self.invented_sizes = unknowns.sizes
        self.invented_data = {each.name for each in found if each.family in unknowns.data}  # objects, by name
        self._size_readers = unknowns.size_readers
        self.assumed_results = survey.machine.externals.assumed  # of the functions without a body, by name
        self.exit_call = survey.machine.externals.exit_call
        self.guessed_inputs = guessed_inputs(kernel, survey, self.needed_arguments)
        self.assumptions = assumptions_of(kernel, survey)
        self.notes = [
            f"{name} is read as its initialiser, all zeros; give other contents with --data"
            for name in sorted(survey.machine.memory.zero_initialised)
        ]

    def moved_to(self, addresses: Sequence[int]) -> Trace:
        """The same run, with each of `objects` at another address."""
        moved = copy(self)
        moved.objects = [replace(each, address=at) for each, at in zip(self.objects, addresses, strict=True)]
        moved._kept = {}
        moved.address_map = map_of(moved.objects)
        return moved

    def sizes_read_by(self, load: Instruction) -> dict[str, int]:
        """Those of `invented_sizes` that come from this load."""
        return {name: self.invented_sizes[name] for name in self._size_readers.get(load, ())}

    def _survey(self, sample: int | None) -> Surveyor:
        time_to_look = time.monotonic() + _SECONDS_BEFORE_LOOKING_AHEAD
        while True:
            surveyor = Surveyor(Machine(self.kernel, self.lessons, None))
            sketcher = Sketcher(surveyor, sample) if sample else None
            try:
                for piece in sketcher.run() if sketcher else run(surveyor.machine, self._tuning):
                    self._checkpoint()
                    surveyor.take(piece)
                    if time.monotonic() > time_to_look and not sketcher:
                        time_to_look = math.inf
                        self._look_ahead()
            except RestartNeeded:
                self._checkpoint()
            except InputError as error:
                if not surveyor.machine.memory.learn_from(error):
                    raise
            else:
                reached = {surveyor.objects.all[number]: span for number, span in surveyor.reach.items()}
                if surveyor.machine.memory.unknowns.revise_ranges(reached):
                    continue
                # A kernel whose loops did not run has read a size that other code sets.
                has_loops = any(facts.loop_at for facts in self.lessons.facts.values())
                if not (has_loops and surveyor.counts.max(initial=0) <= 1 and surveyor.machine.memory.distrust_zeros()):
                    if sketcher:
                        self.outline, self.is_cut_short = (
                            sketcher.outline if sketcher.jumps else None,
                            sketcher.is_cut_short,
                        )
                    return surveyor

    def _look_ahead(self) -> None:
        """A sketch tells in a moment whether this survey would take for ever."""
        if launch := self.kernel.launch:
            _check_length((launch.sampled or launch.groups) * launch.group_size, MOST_EXACT)
            return
        kernel = replace(self.kernel, hints=Hints())
        surveyor = Surveyor(Machine(kernel, Lessons(Planner(kernel.module, kernel.hints.modelled_stores)), None))
        sketcher = Sketcher(surveyor, _ALWAYS_EXACT)
        with suppress(RestartNeeded, InputError):  # the survey will come to those itself
            for piece in sketcher.run():
                self._checkpoint()
                surveyor.take(piece)
                if sketcher.saw_no_end:
                    break
        if sketcher.saw_no_end:
            raise EndlessError(f"a loop does not seem to end within the limit of {MOST_EXACT:,} iterations")
        _check_length(surveyor.counts.sum(dtype=float) / 1.1, MOST_EXACT)  # the sketch may be somewhat too high

    @property
    def length(self) -> int:
        return int(self.site_counts.sum())

    @property
    def stores(self) -> int:
        return int(self.site_counts[self.site_stores].sum())

    @property
    def is_sampled(self) -> bool:
        """Too long for the kernel's `sample`: only `windows` of it should be run."""
        sample = None if self.kernel.launch else self.kernel.sample
        return bool(self.outline or self.is_cut_short or (sample and self.length > _longest_exact(sample)))

    def windows(self, starts: Sequence[int], count: int) -> Iterator[Runs]:
        """From rising access numbers. After a survey that jumped they begin only near there, and may be empty."""
        if self.outline is None:
            return stretches(self.folded(), starts, count)
        return (self._window(self.outline, start, count) for start in starts)

    def _window(self, outline: Outline, start: int, count: int) -> Runs:
        place, tuning = outline.place(start / self.length), Tuning(budget=min(max(count // 8, 1 << 12), 1 << 17))
        turns, skip = (place.turns, place.skip) if start else ([], 0)
        stream = self._generate(self._runs, lambda machine: Seeker(machine, tuning, outline, turns).run())
        try:
            return Runs.join(list(between(stream, skip, skip + count)))
        except InputError:
            if not start:
                raise
            return Runs.join([])  # it may have read beyond the extents that the survey saw

    @cached_property
    def address_map(self) -> AddressMap:
        return map_of(self.objects)

    def chunks(self) -> Iterator[Chunk]:
        if self.kernel.launch:
            return coalesced(steps.accesses for steps in self.steps())
        return self._remembered("chunks", self.length, lambda: map(Runs.chunk, in_pieces(self.runs(), CHUNK_ACCESSES)))

    def runs(self) -> Iterator[Runs]:
        """The same accesses, with innermost loops left as they are wherever that can be done."""
        return unrolled(self.folded())

    def folded(self) -> Iterator[Folded]:
        """The same, with outer loops left as series too."""
        if self.kernel.launch:
            return map(Runs.of, self.chunks())
        return self._remembered("runs", 2 * self.folded_rows, lambda: filter(len, self._generate(self._runs)))

    def steps(self) -> Iterator[Steps]:
        """The same accesses, with the work-items that make them."""
        if not self.kernel.launch:
            return map(Steps.alone, self.chunks())
        return self._remembered(
            "steps", self.length, lambda: filter(len, self._generate(lambda piece: piece.steps(self.site_stores)))
        )

    def _remembered(self, form: str, size: int, make: Callable[[], Iterator[Stretch]]) -> Iterator[Stretch]:
        known = self._kept.get(form)
        keep: list[Stretch] | None = [] if known is None and size <= _KEPT_ACCESSES else None
        passed, length = 0, max(self.length, 1)
        for stretch in make() if known is None else known:
            reach(self._checkpoint, passed / length)
            passed += len(stretch)
            if keep is not None:
                keep.append(stretch)
            yield stretch
        if keep is not None:
            self._kept[form] = keep

    def _runs(self, piece: Piece) -> Folded:
        if isinstance(piece, Log):
            return Runs.of(Chunk(piece.address, piece.size, self.site_stores[piece.site], piece.site))
        return piece.series(self.site_stores) if isinstance(piece, Copies) else piece.runs(self.site_stores)

    def _generate(
        self, lay_out: Callable[[Any], Stretch], runner: Callable[[Machine], Iterator[Piece]] | None = None
    ) -> Iterator[Stretch]:
        placed: Sequence[tuple[Extent, int]] = [(found.extent, found.address) for found in self.objects]
        delivered = 0
        while True:
            # Overlapping objects can teach what the survey could not. What was delivered until then stays right.
            made = 0
            try:
                machine = Machine(self.kernel, self.lessons, placed)
                for piece in runner(machine) if runner else run(machine, self._tuning):
                    self._checkpoint()
                    whole = lay_out(piece)
                    known, made = max(delivered - made, 0), made + len(whole)
                    delivered = max(delivered, made)
                    yield from _from_access(known, whole)
            except RestartNeeded:
                continue
            return
