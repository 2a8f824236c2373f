"""Plugins that look at a stage without changing it: finders and views."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.pipeline.base import Plugin
from layoutviz.pipeline.exhibits import Exhibit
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
    message: str
    cycles: int  # that it accounts for, roughly; findings are ranked by this
    site: Site | None = None
    objects: tuple[str, ...] = ()


class Finder(Plugin, ABC):
    @abstractmethod
    def find(self, result: Result) -> Iterable[Cause]:
        """Causes of slowness, to stand among the findings."""


class View(Plugin, ABC):
    @abstractmethod
    def show(self, result: Result) -> Exhibit:
        """It is asked once for each side, and the two are drawn beside each other."""
