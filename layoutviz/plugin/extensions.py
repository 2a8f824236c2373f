"""The plugins that rewrite nothing: readers, finders and views, with the plain data that they take and give."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.pipeline.exhibits import Exhibit
from layoutviz.pipeline.passes import Plugin
from layoutviz.targets.model import Target


@dataclass(frozen=True)
class Accesses:
    """Parallel arrays, one entry per access, in program order."""

    address: Ints
    size: Ints
    is_store: Bools
    site: Ints | None = None  # in a `Result`: the key in its `sites`

    def __len__(self) -> int:
        return len(self.address)


@dataclass(frozen=True)
class Site:
    """A load or a store in the code."""

    number: int
    text: str  # such as `B[j][i]`
    is_store: bool
    line: int | None
    misses: Mapping[str, int]  # by level


@dataclass(frozen=True)
class Result:
    """The kernel before the passes, or after them."""

    target: Target
    objects: Mapping[str, range]  # each one's addresses
    sites: Mapping[int, Site]
    ir: str  # empty for a recorded trace
    is_sampled: bool  # the trace and the counts are those of some of a GPU launch's work-groups
    trace: Callable[[], Iterator[Accesses]] = field(repr=False)  # in bounded pieces


@dataclass(frozen=True)
class Cause:
    """One finding of a `Finder`."""

    message: str
    cycles: int  # that it accounts for, roughly; findings are ranked by this
    site: Site | None = None
    objects: tuple[str, ...] = ()


class Reader(Plugin, ABC):
    """Opens a further input format."""

    suffixes: ClassVar[tuple[str, ...]] = ()  # such as ".csv"

    @abstractmethod
    def read(self, path: Path) -> str | Iterable[Accesses]:
        """Returns the text of LLVM IR or of an array spec, or a trace in pieces. A trace is read several times.

        Raise `InputError(cause, line=…)` for a fault in the file.
        """


class Finder(Plugin, ABC):
    """Adds findings of its own kind."""

    @abstractmethod
    def find(self, result: Result) -> Iterable[Cause]:
        """Returns causes of slowness, to stand among the findings."""


class View(Plugin, ABC):
    """Adds a picture to the Details tab."""

    @abstractmethod
    def show(self, result: Result) -> Exhibit:
        """It is asked once for each side, and the two are drawn beside each other."""
