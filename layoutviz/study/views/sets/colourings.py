"""What the cells of the sets picture can count.

To add a statistic, add a `SetsColouring` to `COLOURINGS`. The window, the exports and the command line take their
choices and their words from there.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.events import CAPACITY, COMPULSORY, CONFLICT, Detail, LevelEvents
from layoutviz.engine.numpy_helpers import Ints

OCCUPANCY, CONFLICTS, OWNER, CLASS = "occupancy", "conflict misses", "owning array", "class"


@dataclass(frozen=True)
class SetsColouring:
    """One choice under "coloured by"."""

    name: str
    noun: str  # for one of what a cell counts
    needs: Detail
    counted: Callable[[LevelEvents], Ints]  # gives the positions of the touches that count
    miss_classes: tuple[int, ...] = ()  # if it counts all misses of some classes: samples are then scaled to those


def _all_touches(events: LevelEvents) -> Ints:
    return np.arange(len(events.asked.touches))


def _misses(events: LevelEvents) -> Ints:
    return events.missed


def _conflict_misses(events: LevelEvents) -> Ints:
    return events.missed.compress(events.classes == CONFLICT)


COLOURINGS = (
    # Misses that are first touches are left out later, when it is known whether the caches saw the run's start.
    SetsColouring(OCCUPANCY, "avoidable miss", Detail.DEPTHS | Detail.FIRST_TOUCHES, _misses, (CAPACITY, CONFLICT)),
    SetsColouring("accesses", "access", Detail.NONE, _all_touches),
    SetsColouring("misses", "miss", Detail.MISSES, _misses, (COMPULSORY, CAPACITY, CONFLICT)),
    SetsColouring(CONFLICTS, "conflict miss", Detail.CLASSES, _conflict_misses, (CONFLICT,)),
    SetsColouring(OWNER, "access", Detail.NONE, _all_touches),
    SetsColouring(CLASS, "access", Detail.NONE, _all_touches),
)


def colouring_named(name: str | None) -> SetsColouring:
    """Returns that colouring, or the first if there is none of that name."""
    return next((colouring for colouring in COLOURINGS if colouring.name == name), COLOURINGS[0])
