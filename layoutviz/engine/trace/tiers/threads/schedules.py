"""How OpenMP's schedules deal out a loop's iterations, which count from 0. The static ones are as in LLVM's runtime."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum

from layoutviz.errors import InputError

_MODIFIERS = 3 << 29  # `monotonic` and `nonmonotonic`
_FIRST_ORDERED = 65


class Schedule(IntEnum):
    """The numbers by which compiled code names a schedule."""

    STATIC_CHUNKS = 33
    STATIC = 34
    DYNAMIC = 35
    GUIDED = 36
    RUNTIME = 37
    AUTO = 38
    STATIC_FOR_SIMD = 45

    @classmethod
    def of(cls, number: int) -> Schedule:
        number &= ~_MODIFIERS
        if number in list(cls):
            return cls(number)
        what = "`ordered` and `distribute` are" if number >= _FIRST_ORDERED else f"schedule number {number} is"
        raise InputError(f"OpenMP's {what} not modelled; -fno-openmp reads the code without its pragmas")

    @property
    def is_static(self) -> bool:
        return self in (Schedule.STATIC_CHUNKS, Schedule.STATIC, Schedule.STATIC_FOR_SIMD)


def static_chunks(schedule: Schedule, chunk: int, trips: int, member: int, team_size: int) -> Iterator[range]:
    """Yields the iterations of one member of a team."""
    if schedule is Schedule.STATIC or team_size == 1:
        each, extra = divmod(trips, team_size)
        first = member * each + min(member, extra)
        if own := range(first, first + each + (member < extra)):
            yield own
        return
    if schedule is Schedule.STATIC_FOR_SIMD:  # equal shares, rounded up to whole vectors
        chunk = -(-trips // (team_size * chunk)) * chunk
    for first in range(member * chunk, trips, team_size * chunk):
        yield range(first, min(first + chunk, trips))


def shared_chunks(schedule: Schedule, chunk: int, trips: int, team_size: int) -> Iterator[range]:
    """Yields the chunks of a dynamic or a guided loop, for whichever thread asks next."""
    first = 0
    while first < trips:
        size = chunk if schedule is Schedule.DYNAMIC else max((trips - first) // (2 * team_size), chunk)
        yield range(first, min(first + size, trips))
        first += size
