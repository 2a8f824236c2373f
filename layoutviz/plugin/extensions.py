"""The plugins that rewrite nothing: readers, finders and views, with the plain data that they take and give."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Protocol

from layoutviz.pipeline.exhibits import Exhibit
from layoutviz.pipeline.passes import Plugin
from layoutviz.pipeline.plain_trace import Accesses
from layoutviz.targets.model import Target


@dataclass(frozen=True)
class Site:
    """A load or a store in the code. A recorded trace has just two: number 0 for all loads, and 1 for all stores."""

    number: int
    """What `Accesses.site` holds for its accesses."""
    text: str
    """The access as the source writes it, such as `B[j][i]`."""
    is_store: bool
    """Whether it writes."""
    line: int | None
    """Its line in the source, if that is known."""
    misses: Mapping[str, int]
    """Its misses, by the name of the level, such as `L1`."""


class TraceSource(Protocol):
    """Gives a trace, as often as it is called."""

    def __call__(self, *, indices: bool = False) -> Iterator[Accesses]: ...


@dataclass(frozen=True)
class Result:
    """What a finder or a view gets: the kernel's run before the passes, or after them."""

    target: Target
    """The machine that it ran on."""
    objects: Mapping[str, range]
    """The addresses of each object, by its name."""
    sites: Mapping[int, Site]
    """Each access in the code, by its number."""
    ir: str
    """The code as LLVM IR. It is empty for a recorded trace."""
    is_sampled: bool
    """Whether the trace and the counts are those of only some of a GPU launch's work-groups."""
    trace: TraceSource = field(repr=False)
    """`trace()` yields all `Accesses`, in bounded pieces. `trace(indices=True)` adds loop variables, and is slower."""


@dataclass(frozen=True)
class Cause:
    """One finding of a `Finder`."""

    message: str
    """What is slow and why, in whole sentences. The finder's name is shown beside it."""
    cycles: int
    """Roughly the cycles that it costs. Findings are ranked by this."""
    site: Site | None = None
    """The access to blame, which a click on the finding selects."""
    objects: tuple[str, ...] = ()
    """The names of the objects to blame."""


class Reader(Plugin, ABC):
    """The base of plugins that open a further kind of file."""

    suffixes: ClassVar[tuple[str, ...]] = ()
    """The endings of the files that it opens, such as `(".csv",)`."""

    @abstractmethod
    def read(self, path: Path) -> str | Iterable[Accesses]:
        """Returns the text of LLVM IR or of an array spec, or a trace in pieces. A trace is read several times.

        Raise `InputError(cause, line=…)` for a fault in the file.
        """


class Finder(Plugin, ABC):
    """The base of plugins that add findings of their own to a report."""

    @abstractmethod
    def find(self, result: Result) -> Iterable[Cause]:
        """Returns causes of slowness, to stand among the findings."""


class View(Plugin, ABC):
    """The base of plugins that add a table or a picture to the Details tab."""

    @abstractmethod
    def show(self, result: Result) -> Exhibit:
        """Returns a `Table`, a `Heatmap` or a `Graph`. It is asked once before the passes, and once after."""
