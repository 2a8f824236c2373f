"""The base class of readers for further input formats."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from layoutviz.pipeline.base import Plugin
from layoutviz.plugin.results import Accesses


class Reader(Plugin, ABC):
    suffixes: ClassVar[tuple[str, ...]] = ()  # such as ".csv"

    @abstractmethod
    def read(self, path: Path) -> str | Iterable[Accesses]:
        """The text of LLVM IR or of an array spec, or a trace in pieces. A trace is read several times.

        Raise `InputError(cause, line=…)` for a fault in the file.
        """
