"""Keeps the latest results."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")
_KEPT_RESULTS = 40


def version(source: Any) -> Hashable:
    """Changes when the file does. An array is told apart by identity."""
    if not isinstance(source, str | Path):
        return id(source)
    try:
        status = Path(source).stat()
    except (OSError, ValueError):
        return str(source)
    return str(source), status.st_mtime_ns, status.st_size


class Memory:
    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], Result]) -> Result:
        result: Result = self._kept.pop(key) if key in self._kept else make()
        self._kept[key] = result
        if len(self._kept) > _KEPT_RESULTS:
            del self._kept[next(iter(self._kept))]
        return result

    def peek(self, key: Hashable) -> Any:
        """None if it is not there."""
        return self.kept(key, lambda: None) if key in self._kept else None
