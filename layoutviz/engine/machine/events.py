"""What an observer may ask of a level, and what it is then shown.

A touch is the part of an access that falls in one line. A level is asked touches, and asks the next level for those
that miss. A column that no observer needs is left empty, and costs nothing.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto

import numpy as np

from layoutviz.engine.loops import OUTCOME, TAKING
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, no_ints, starts_of
from layoutviz.engine.streams.chunk import Flush

MISS_CLASSES = ("compulsory", "capacity", "conflict", "coherence")
COMPULSORY, CAPACITY, CONFLICT, COHERENCE = range(4)
EMPTY = -1  # in place of the line in an empty way, and so of the victim of a miss that fills it
NOBODY = -2  # in place of the owner of such a line
NO_ACCESS = -1  # in place of the access behind a write-back that a flush causes

Weights = int | Ints  # how many times each counts, or all do
Owners = Callable[[Array], Array]  # from addresses to the numbers of their objects, -1 for none


class Detail(Flag):
    """What an observer needs. With none of these it sees which lines its level is asked for."""

    NONE = 0
    MISSES = auto()  # `LevelEvents.misses`, `missed` and `victims`
    SOURCES = auto()  # `Touches.address` and `site`
    IDENTITY = auto()  # `Touches.access` and `thread`
    TIMES = auto()  # `Touches.time`
    CLASSES = auto()  # `LevelEvents.classes` and `reuse_times`
    OWNERS = auto()  # `LevelEvents.owners` and `victim_owners`
    WRITE_BACKS = auto()  # `Traffic.is_store` and `writes`, and `LevelEvents.write_backs`
    DEPTHS = auto()  # `LevelEvents.depths`
    LOSSES = auto()  # `LevelEvents.losses`
    THREADS = auto()  # `Touches.thread` and `LevelEvents.takings`, which a level with several copies always has


_COLUMNS = "lines", "address", "site", "access", "thread", "time"  # of `Touches`, but for the weights


@dataclass(frozen=True)
class Touches:
    """Parallel arrays with one entry for each touch. All but `lines` go down the levels unchanged."""

    lines: Array = field(default_factory=no_ints)
    weights: Weights = 1  # more than 1 only in a stream that short cuts have shortened
    address: Array = field(default_factory=no_ints)  # of the first byte that is asked for
    site: Array = field(default_factory=no_ints)
    access: Array = field(default_factory=no_ints)  # its position in the run, as `Chunk.position` has it
    thread: Array = field(default_factory=no_ints)
    time: Array = field(default_factory=no_ints)  # the number of the first level's touch that caused it, in this run

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def count(self) -> int:
        """The number of touches that these stand for."""
        return self.weights * len(self) if isinstance(self.weights, int) else int(self.weights.sum())

    def weights_at(self, which: Ints) -> Weights:
        return self.weights if isinstance(self.weights, int) else self.weights.take(which)

    def take(self, which: Ints) -> Touches:
        """Returns the touches at those positions."""
        columns = {name: _taken(getattr(self, name), which) for name in _COLUMNS}
        return Touches(weights=self.weights_at(which), **columns)

    def writes_by(self, which: Ints, lines: Array) -> Touches:
        """Returns writes to `lines`, with the weight and the identity of the touches that cause them."""
        access, thread = _taken(self.access, which), _taken(self.thread, which)
        return Touches(lines, self.weights_at(which), access=access, thread=thread)

    @staticmethod
    def join(parts: Sequence[Touches]) -> Touches:
        parts = [part for part in parts if len(part)]
        if len(parts) <= 1:
            return parts[0] if parts else Touches()
        weights = parts[0].weights
        if not all(isinstance(part.weights, int) and part.weights == weights for part in parts):
            weights = np.concatenate([np.broadcast_to(part.weights, len(part)) for part in parts])
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _COLUMNS}
        return Touches(weights=weights, **columns)


def _taken(column: Array, which: Ints) -> Array:
    return column.take(which, mode="wrap") if len(column) else column  # "wrap" spares the check of the bounds


@dataclass(frozen=True)
class Claims:
    """Stores' demands that the levels below take a line away from all other cores. They change nothing else."""

    touches: Touches = field(default_factory=Touches)
    times: Ints = field(default_factory=no_ints)  # how many of the touches for the level below come before each
    write_times: Ints = field(default_factory=no_ints)  # and how many of the writes


@dataclass(frozen=True)
class Traffic:
    """What a level is asked in one stretch of a run: touches, and writes between them.

    A write is a write-back from the level above. It dirties a line, but neither fetches it nor makes it recent.
    """

    touches: Touches = field(default_factory=Touches)
    writes: Touches = field(default_factory=Touches)
    write_times: Ints = field(default_factory=no_ints)  # how many of the touches come before each write; ascending
    dropped: int = 0  # further touches that short cuts have left out, all hits
    flush: Flush | None = None  # it follows the writes, and comes with no touches
    is_store: Bools = field(default_factory=lambda: np.zeros(0, bool))  # of each touch, at the first level alone
    ends: Ints = field(default_factory=no_ints)  # likewise, with several cores: the address after each one's access
    claims: Claims = field(default_factory=Claims)

    @staticmethod
    def join(parts: Sequence[Traffic]) -> Traffic:
        """Joins consecutive stretches that have no flush and no stores."""
        if len(parts) == 1:
            return parts[0]
        offsets = starts_of(np.array([len(part.touches) for part in parts])).tolist()
        claims = Claims()
        if any(len(part.claims.touches) for part in parts):
            write_offsets = starts_of(np.array([len(part.writes) for part in parts])).tolist()
            claims = Claims(
                Touches.join([part.claims.touches for part in parts]),
                _joined_times([part.claims.times for part in parts], offsets),
                _joined_times([part.claims.write_times for part in parts], write_offsets),
            )
        return Traffic(
            Touches.join([part.touches for part in parts]),
            Touches.join([part.writes for part in parts]),
            _joined_times([part.write_times for part in parts], offsets),
            sum(part.dropped for part in parts),
            claims=claims,
        )


def _joined_times(parts: Sequence[Ints], offsets: Sequence[int]) -> Ints:
    return np.concatenate([times + offset for times, offset in zip(parts, offsets, strict=True)])


@dataclass
class LevelEvents:
    """What a level did with one stretch of traffic. With several cores, those are the events of all its copies.

    `takings` has an entry for each coherence miss of the first level. Its fields are the `miss`'s position in `misses`,
    whether the sharing `is_true`, and the `thread`, `site` and `address` of the store that took the line.
    """

    asked: Traffic
    misses: Touches = field(default_factory=Touches)
    # For each miss:
    missed: Ints = field(default_factory=no_ints)  # its position among the touches that were asked
    victims: Array = field(default_factory=no_ints)  # the line that it evicts, or EMPTY
    outcomes: Array = field(default_factory=lambda: np.zeros(0, OUTCOME))  # its `classes`, `reuse_times` and more
    owners: Array = field(default_factory=no_ints)  # the object that it asks for
    # For each touch:
    depths: Array = field(default_factory=no_ints)  # its line's place in its set, from 1 for the most recent; 0: a miss
    # Dirty victims, and writes from above that found their line absent:
    write_backs: Touches = field(default_factory=Touches)
    write_back_times: Ints = field(default_factory=no_ints)  # how many of the misses come before each; ascending
    # With several cores. The `thread` of a write-back or of a loss is the first that uses the copy which had the line.
    takings: Array = field(default_factory=lambda: np.zeros(0, TAKING))
    taking_owners: Array = field(default_factory=no_ints)  # the object that each of those stores wrote to
    losses: Touches = field(default_factory=Touches)  # the lines that a store takes away from other copies
    loss_times: Ints = field(default_factory=no_ints)  # how many of the misses come before each
    claims: Claims = field(default_factory=Claims)

    @property
    def classes(self) -> Array:
        """For each miss, an index into MISS_CLASSES."""
        return self.outcomes["class"]

    @property
    def reuse_times(self) -> Ints:
        """For each miss that is not compulsory, the touches since its line's previous one."""
        return self.outcomes["reuse_time"]

    @property
    def victim_owners(self) -> Array:
        """For each miss, the object whose access had fetched its victim, or NOBODY."""
        return self.outcomes["victim_owner"]

    def take_misses(self) -> None:
        """Fills in `misses`, from `missed`."""
        touches = self.asked.touches
        self.misses = touches if len(self.missed) == len(touches) else touches.take(self.missed)


class Observer(ABC):
    """Watches one level of a machine. A subclass states its `needs` and overrides `see`."""

    needs = Detail.NONE
    level = -1  # an index into the machine's levels; the last, unless it is set
    ends_the_run = False  # once it sets this, the machine reads no more of its stream

    @abstractmethod
    def see(self, events: LevelEvents) -> None:
        """Is called for each stretch of the level's traffic, in order. It must not change the arrays."""


class Listener(Observer):
    """An observer that hands the last level's events to a function."""

    def __init__(self, needs: Detail, function: Callable[[LevelEvents], object]) -> None:
        self.needs, self._function = needs, function

    def see(self, events: LevelEvents) -> None:
        self._function(events)
