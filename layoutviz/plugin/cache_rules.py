"""The plugins that change how a cache works: replacement policies and set indices."""

from __future__ import annotations

from abc import ABC, abstractmethod

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.pipeline.passes import Plugin


class ReplacementPolicy(Plugin, ABC):
    """Chooses which line of a full set is evicted.

    Each set has an object of its own, which hears of every touch of that set, in order. Ways are numbered from 0.
    Empty ways are filled first, the lowest first, without asking for a victim.

    Keep all state in `self`, and seed anything random there: the same touches must always give the same victims.
    """

    def __init__(self, ways: int) -> None:
        """Starts an empty set of so many ways. Raise `InputError` to refuse that number."""
        self.ways = ways

    @abstractmethod
    def hit(self, way: int) -> None:
        """Notes that the line in this way was touched again."""

    @abstractmethod
    def fill(self, way: int) -> None:
        """Notes that a miss has put a new line in this way, which was empty or the victim."""

    @abstractmethod
    def victim(self) -> int:
        """Returns the way whose line is evicted. It is called on a miss in a full set, and `fill` follows."""


class SetIndex(Plugin, ABC):
    """Says in which set each line is kept, in place of the line's number modulo the number of sets."""

    def __init__(self, sets: int) -> None:
        """Starts an index for a level with so many sets. Raise `InputError` to refuse that number."""
        self.sets = sets

    @abstractmethod
    def set_of(self, lines: Ints) -> Ints:
        """Returns each line's set, from 0 to `sets - 1`. It must depend on nothing but that line.

        `lines` is a NumPy array of `int64`. A line's number is its address divided by the size of a line.
        """
