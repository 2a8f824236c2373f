"""What a stage needs of its trace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.trace import PlacedObject


class Accesses(Protocol):
    """A trace of code, or a recorded one."""

    @property
    def objects(self) -> Sequence[PlacedObject]: ...
    @property
    def address_map(self) -> AddressMap: ...
    @property
    def length(self) -> int: ...
    @property
    def stores(self) -> int: ...
    def chunks(self) -> Iterator[Chunk]: ...
