"""The code that a cache level has from plugins. `plugin/cache_levels.py` puts it there, and the machine calls it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class PluginCode:
    """A plugin's class, and the guard under which its code must run.

    It stays in its process: a level that is sent to the window arrives without it, so the window imports no plugin.
    """

    make: Callable[[int], Any]  # takes a policy's number of ways, or a set index's number of sets
    running: Callable[[], AbstractContextManager[None]]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()

    def __deepcopy__(self, _: object) -> PluginCode:
        return self


@dataclass(frozen=True, eq=False)
class KnownSets:
    """The sets of some lines, as plain data. It stands in for a set index's code where that may not run."""

    set_by_line: dict[int, int]
