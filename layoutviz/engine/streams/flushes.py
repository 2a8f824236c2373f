"""Orders to the caches that stand between the accesses of a recorded trace."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol, Self, TypeVar

from layoutviz.targets.model import CacheLevel


class Flush(NamedTuple):
    """Every cache level drops a line unwritten, or else writes it back and keeps it. A TLB does neither."""

    after: int  # the number of the access that it follows, within its chunk
    invalidates: bool
    address: int | None  # unsigned; None stands for all lines

    def line_in(self, level: CacheLevel) -> int | None:
        return None if self.address is None else self.address // level.line

    def empties(self, level: CacheLevel) -> bool:
        """Tells whether the level loses the line."""
        return self.invalidates and not level.is_tlb


Flushes = tuple[Flush, ...]  # in order


class _Accesses(Protocol):
    @property
    def flushes(self) -> Flushes: ...
    def __len__(self) -> int: ...
    def __getitem__(self, which: slice, /) -> Self: ...
    def without_flushes(self) -> Self: ...


Accesses = TypeVar("Accesses", bound=_Accesses)


def flushes_between(flushes: Flushes, start: int, stop: int) -> Flushes:
    """Returns those that follow the accesses from `start` up to `stop`, numbered from `start`."""
    first, last = (bisect_left(flushes, number, key=attrgetter("after")) for number in (start, stop))
    return tuple(flush._replace(after=flush.after - start) for flush in flushes[first:last])


def joined_flushes(parts: Sequence[_Accesses]) -> Flushes:
    """Returns the flushes of consecutive parts of a trace, numbered through."""
    if not any(part.flushes for part in parts):
        return ()
    joined, passed = list[Flush](), 0
    for part in parts:
        joined += [flush._replace(after=flush.after + passed) for flush in part.flushes]
        passed += len(part)
    return tuple(joined)


def split_at_flushes(piece: Accesses) -> Iterator[Accesses | Flush]:
    """Yields the stretches that have no flush, and the flushes between them, in order."""
    plain, start = piece.without_flushes(), 0
    for flush in piece.flushes:
        if start <= flush.after:
            yield plain[start : flush.after + 1]
            start = flush.after + 1
        yield flush
    if start < len(plain):
        yield plain[start:]


def stretch_between_flushes(flushes: Flushes, position: int, start: int, stop: int) -> tuple[int, int]:
    """Narrows the accesses from `start` up to `stop` to those round `position` that no flush divides."""
    following = bisect_left(flushes, position, key=attrgetter("after"))
    if following > 0:
        start = max(start, flushes[following - 1].after + 1)
    if following < len(flushes):
        stop = min(stop, flushes[following].after + 1)
    return start, stop
