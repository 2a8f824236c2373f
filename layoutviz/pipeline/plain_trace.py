"""A stage's trace as plugins and users of the Python interface get it: plain arrays that they may keep and change."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.streams.runs import in_pieces
from layoutviz.engine.streams.series import between
from layoutviz.engine.trace.loop_indices import IndexFinder, MaskedInts
from layoutviz.hosting.faults import off_the_clock
from layoutviz.pipeline.stage import Stage

_ALL = 1 << 62  # accesses


@dataclass(frozen=True)
class Accesses:
    """Consecutive accesses of a trace, as NumPy arrays with one entry for each, in the order in which they happen.

    A reader gives the first three, and `thread` if it knows it. It may give one value in place of any but `address`.
    """

    address: Ints
    """The first byte of each access."""
    size: Ints
    """The bytes that it reads or writes."""
    is_store: Bools
    """Whether it writes."""
    site: Ints | None = None
    """Which access in the code makes it: a key of `Result.sites`, or of a pass's `Context.sites`."""
    thread: Ints | None = None
    """Who makes it, from 0. In a GPU's launch that is the work-item: `group * group_size + its number in the group`."""
    indices: Mapping[str, MaskedInts] | None = None
    """The source's loop variables by name, if they were asked for. Each is masked for accesses outside its loop,
    and where optimised code no longer holds it.

    It is None where they cannot be told: in a recorded trace, or where threads race for their work.
    """

    def __len__(self) -> int:
        return len(self.address)

    def __getitem__(self, which: slice | Ints | Bools) -> Accesses:
        """Returns the accesses that a slice, a mask or an array of positions picks."""
        site, thread = (None if column is None else column[which] for column in (self.site, self.thread))
        indices = None if self.indices is None else {name: values[which] for name, values in self.indices.items()}
        return Accesses(self.address[which], self.size[which], self.is_store[which], site, thread, indices)


def plain_trace(stage: Stage, start: int = 0, count: int | None = None, *, indices: bool = False) -> Iterator[Accesses]:
    """Yields `count` accesses from number `start` on, or all, in bounded pieces. No plugin is timed meanwhile."""
    pieces = _pieces(stage, start, _ALL if count is None else start + count, indices)
    while True:
        with off_the_clock():
            piece = next(pieces, None)
        if piece is None:
            return
        yield piece


def _pieces(stage: Stage, start: int, stop: int, has_indices: bool) -> Iterator[Accesses]:
    launch = stage.kernel.launch if stage.kernel else None
    finder = IndexFinder(stage.trace) if has_indices and stage.kernel else None
    if not (launch or finder):  # then the run can jump to its start
        for runs in in_pieces(between(stage.folded(), start, stop), CHUNK_ACCESSES):
            chunk = runs.chunk()
            yield _copied(chunk, chunk.threads, None)
        return
    passed = 0
    for steps in stage.trace.steps():
        chunk = steps.accesses
        threads = steps.group * launch.group_size + steps.lane if launch else chunk.threads
        piece = _copied(chunk, threads, finder)[max(start - passed, 0) : stop - passed]
        if len(piece):
            yield piece
        passed += len(chunk)
        if passed >= stop:
            return


def _copied(chunk: Chunk, threads: Ints, finder: IndexFinder | None) -> Accesses:
    indices = finder.next_indices(chunk) if finder and len(chunk) else None
    return Accesses(
        chunk.address.copy(), chunk.size.copy(), chunk.is_store.copy(), chunk.site.copy(), threads.copy(), indices
    )


def _end_to_end(parts: list[MaskedInts]) -> MaskedInts:
    masks = [np.ma.getmaskarray(part) for part in parts]
    return np.ma.MaskedArray(np.concatenate([part.data for part in parts]), np.concatenate(masks))


def joined(pieces: Sequence[Accesses]) -> Accesses:
    """Returns pieces of `plain_trace` end to end. It has indices only if all of them do."""

    def column(name: str, dtype: type) -> Any:
        return np.concatenate([np.zeros(0, dtype), *(getattr(piece, name) for piece in pieces)])

    known = [piece.indices for piece in pieces if piece.indices is not None]
    indices = None
    if known and len(known) == len(pieces):
        indices = {name: _end_to_end([part[name] for part in known]) for name in known[0]}
    address, size, site, thread = (column(name, np.int64) for name in ("address", "size", "site", "thread"))
    return Accesses(address, size, column("is_store", bool), site, thread, indices)
