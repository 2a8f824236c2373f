"""Where in the run each access is made: its loop indices, or on a GPU its work-item."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from layoutviz.engine.kernel.launch import Launch, Triple
from layoutviz.engine.machine.gpu.memories import Coalesced
from layoutviz.engine.machine.gpu.requests import GLOBAL
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk, stretch
from layoutviz.engine.streams.runs import SITE, TRIPS, Runs
from layoutviz.engine.streams.series import Folded, Series, folded_between, unrolled
from layoutviz.engine.trace.loop_indices import ProbedTrace
from layoutviz.engine.trace.state.memory import Feedback
from layoutviz.engine.trace.trace import Trace
from layoutviz.errors import InputError
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.views.places import coordinates

_MOST_LANES = 256  # the accesses that one instruction can make after its probes
_KEPT_ROWS, _SMALL_PIECE = 1_000_000, 4096  # rows of the folded trace with probes, at 64 bytes each
_INDEX_TRACE = Key["_IndexTrace"]("trace of loop indices")


@dataclass(frozen=True)
class Indices:
    """The loop indices, or the work-items, of consecutive accesses."""

    values: Ints  # by access, then by place among its site's names; for a launch, the group and the work-item
    names: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by site
    launch: Launch | None = None

    def __getitem__(self, which: slice) -> Indices:
        return replace(self, values=self.values[which])

    def text(self, number: int, site: int) -> str:
        values = self.values[number].tolist()
        if not self.launch:
            return ", ".join(f"{name}={value}" for name, value in zip(self.names.get(site, ()), values, strict=False))
        (group, item), launch = values, self.launch
        return f"{launch.words.group} {_spelt(group, launch.grid)}, {launch.words.item} {_spelt(item, launch.block)}"


def _spelt(number: int, extents: Triple) -> str:
    """Returns the coordinates as text, without the last axes if the launch does not use them."""
    x, y, z = coordinates(number, extents)
    if extents[2] > 1:
        return f"({x}, {y}, {z})"
    return f"({x}, {y})" if extents[1] > 1 else str(x)


def indices_of(stage: Stage, start: int, accesses: Chunk) -> Indices:
    """Returns the indices of those of the stage's accesses that begin at number `start`, as far as they are known."""
    nothing = Indices(np.zeros((len(accesses), 0), np.int64))
    if not stage.kernel:
        return nothing
    if stage.kernel.launch:
        return Indices(np.concatenate(list(stretch(_askers(stage), start, len(accesses)))), launch=stage.kernel.launch)
    if stage.target.gpu or stage.kernel.uses_threads:  # probes would change the order in which threads take turns
        return nothing
    try:
        index_trace = stage.code_results.get(_INDEX_TRACE, lambda: _IndexTrace(stage.trace))
        return index_trace.indices(start, accesses) or nothing
    except InputError:  # an index that no address needs may be made by code that cannot be traced
        return nothing


def _askers(stage: Stage) -> Iterator[Ints]:
    """Yields the group and work-item behind each access that the caches see. For a line, the lowest address counts."""
    if not stage.target.gpu:
        yield from (np.column_stack([steps.group, steps.lane]) for steps in stage.trace.steps())
        return
    for requests in stage.requests():
        steps, request = requests.steps, np.repeat(np.arange(len(requests)), requests.lanes)
        at = np.flatnonzero(requests.memory.take(request) == GLOBAL)
        if len(at):
            joined = Coalesced(request.take(at), steps.accesses.address.take(at), steps.accesses.size.take(at))
            asking = at.take(joined.touches(stage.warps.line)[1])
            yield np.column_stack([steps.group.take(asking), steps.lane.take(asking)])


class _MadePiece(NamedTuple):
    """A piece of the trace with probes, and the numbers of the real accesses in it."""

    start: int
    stop: int
    piece: Folded | None  # None if it is not kept


def _rows(piece: Folded) -> int:
    return piece.body.rows if isinstance(piece, Series) else piece.rows


class _IndexTrace(ProbedTrace):
    """A trace with probes, in which the indices of any stretch can be looked up."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self._made: list[_MadePiece] = []  # by the paused run
        self._paused_run: Iterator[Folded] | None = None

    def _fresh_run(self) -> Iterator[Folded]:
        """Starts a run without feedback. What failed late in an earlier run would be shunned early in this one."""
        trace = copy(self)
        trace.feedback = Feedback(self.feedback.planner)
        return trace._generate(self._runs)

    def _pieces_round(self, start: int, stop: int) -> tuple[int, Iterable[Folded]]:
        """Returns pieces that hold those real accesses, and the number of the first real access in them.

        One run is paused between the calls, and pieces of it are kept, so that a jump seldom starts from the beginning.
        """
        if not self._paused_run:
            self._made, self._paused_run = [], self._fresh_run()
        wanted = [made for made in self._made if made.stop > start and made.start < stop]
        if any(made.piece is None for made in wanted):
            return 0, self._fresh_run()
        passed = self._made[-1].stop if self._made else 0
        kept_rows = sum(_rows(made.piece) for made in self._made if made.piece is not None)
        run, self._paused_run = self._paused_run, None  # a run that is cancelled cannot be taken up again
        while passed < stop and (piece := next(run, None)) is not None:
            made = _MadePiece(passed, passed + self._real(piece), piece)
            passed = made.stop
            if made.stop > start:
                wanted.append(made)
            # Small pieces are the slowest to make again for the room that they take, so half of it is theirs.
            if kept_rows + _rows(piece) <= (_KEPT_ROWS if _rows(piece) <= _SMALL_PIECE else _KEPT_ROWS // 2):
                kept_rows += _rows(piece)
                self._made.append(made)
            else:
                self._made.append(made._replace(piece=None))
        self._paused_run = run
        return wanted[0].start if wanted else start, [made.piece for made in wanted if made.piece is not None]

    def _real(self, piece: Folded) -> int:
        """Returns the number of its accesses that are no probes."""
        if isinstance(piece, Series):
            return self._real(piece.body) * piece.copies
        return int(piece.table[TRIPS] @ self.is_real.take(piece.table[SITE]))

    def _place(self, piece: Folded, real: int) -> int:
        """Returns the length of its shortest beginning that has so many real accesses."""
        if isinstance(piece, Series):
            copies, rest = divmod(real, self._real(piece.body))
            return copies * len(piece.body) + self._place(piece.body, rest)
        return bisect_left(range(len(piece)), real, key=lambda length: self._real(piece[:length]))

    def _between(self, stream: Iterable[Folded], start: int, stop: int) -> Iterator[Folded]:
        """Yields the real accesses from number `start` up to `stop`, with their probes."""
        for piece in stream:
            count = self._real(piece)
            if count > start:
                low = self._place(piece, start) if start > 0 else 0
                high = self._place(piece, stop) if stop < count else len(piece)
                yield from folded_between([piece], low, high)
            start, stop = start - count, stop - count
            if stop <= 0:
                return

    def indices(self, start: int, accesses: Chunk) -> Indices | None:
        """Returns the indices of those accesses, or None unless the copy makes the very same ones there."""
        if not self.probes:
            return None
        lead = min(start, _MOST_LANES)
        first, stream = self._pieces_round(start - lead, start + len(accesses))
        pieces = self._between(stream, start - lead - first, start + len(accesses) - first)
        probed = Runs.join(list(unrolled(pieces))).chunk()
        real = np.flatnonzero(self.is_real.take(probed.site))[lead:]
        if not np.array_equal(probed.address.take(real), accesses.address):
            return None
        values = np.zeros((len(real), max(map(len, self.probes.values()))), np.int64)
        names = {}
        for site in self.probes.keys() & np.unique(accesses.site).tolist():
            of_site = np.flatnonzero(accesses.site == site)
            names[site] = tuple(name for name, _ in self.probes[site])
            for column, (_, probe) in enumerate(self.probes[site]):
                times = np.flatnonzero(probed.site == probe)
                latest = np.searchsorted(times, real.take(of_site)) - 1
                if latest[0] < 0:
                    return None
                values[of_site, column] = probed.address.take(times.take(latest)) - self.zero
        return Indices(values, names)
