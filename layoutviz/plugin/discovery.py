"""Finds passes by entry point. One that cannot be loaded is listed with its error, and the rest keep working."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from layoutviz.errors import PassError, UsageError, unknown
from layoutviz.plugin.options import Option, options_of
from layoutviz.plugin.passes import Pass

ENTRY_POINT_GROUP = "layoutviz.passes"


@dataclass(frozen=True)
class PluginInfo:
    """Plain data, so that the window can show a plugin without importing it."""

    name: str
    origin: str
    summary: str = ""
    options: tuple[Option, ...] = ()
    error: str = ""


@cache
def _entry_points() -> dict[str, EntryPoint]:
    """Ours come first, and win where names clash."""
    found: dict[str, EntryPoint] = {}
    for entry in sorted(
        entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: not _origin(entry).startswith("layoutviz ")
    ):
        found.setdefault(entry.name, entry)
    return found


def _origin(entry: EntryPoint) -> str:
    return f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value


def load_pass(name: str) -> tuple[type[Pass], list[Option]]:
    if name not in _entry_points():
        raise UsageError(unknown("pass", name, _entry_points()))
    try:
        loaded = _entry_points()[name].load()
        if not (isinstance(loaded, type) and issubclass(loaded, Pass)):
            raise TypeError(f"{_entry_points()[name].value} is not a subclass of layoutviz.plugin.Pass")
        return loaded, options_of(loaded)
    except Exception as error:
        raise PassError(f"the pass {name} cannot be loaded: {type(error).__name__}: {error}") from error


def plugins() -> list[PluginInfo]:
    found = []
    for name, entry in _entry_points().items():
        try:
            loaded, options = load_pass(name)
        except PassError as error:
            found.append(PluginInfo(name, _origin(entry), error=error.cause))
        else:
            found.append(
                PluginInfo(name, _origin(entry), (inspect.getdoc(loaded) or "").partition("\n")[0], tuple(options))
            )
    return found
