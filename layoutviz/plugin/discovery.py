"""The plugins at hand. One that cannot be loaded is listed with its error, and the rest keep working."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from layoutviz.errors import LayoutvizError, PluginError, UsageError, unknown
from layoutviz.hosting import places
from layoutviz.hosting.places import Kind
from layoutviz.pipeline.options import Option
from layoutviz.pipeline.passes import Pass
from layoutviz.plugin.loading import Found, displaced, from_class, from_entry, from_file
from layoutviz.targets.catalogue import bundled_names, find_target

PluginSource = str | os.PathLike[str] | type


@dataclass(frozen=True)
class Failure:
    plugin: str
    message: str
    traceback: str = ""

    @staticmethod
    def of(name: str, error: LayoutvizError) -> Failure:
        return Failure(name, str(error), error.traceback if isinstance(error, PluginError) else "")


@dataclass(frozen=True)
class PluginInfo:
    """Plain data, so that the window can show a plugin without importing it."""

    name: str
    kind: Kind = "pass"
    origin: str = ""
    version: str = ""
    summary: str = ""
    options: tuple[Option, ...] = ()
    failure: Failure | None = None
    files: tuple[Path, ...] = ()  # its code, unless it is bundled


class Registry:
    def __init__(self, more: Iterable[PluginSource] = ()) -> None:
        """`more` are files or classes, beside those that every process finds."""
        self._more = [own if isinstance(own, type) else places.checked_file(own) for own in more]

    def _found(self) -> list[Found]:
        """Where names clash, the bundled plugin wins, then the one that was asked for, then a file."""
        entries = [from_entry(own) for own in places.entries() if own.kind != "target"]
        sources = dict.fromkeys([*self._more, *places.plugin_files()])
        files = [each for own in sources for each in ([from_class(own)] if isinstance(own, type) else from_file(own))]
        winners, found = dict[tuple[Kind, str], Found](), []
        for own in sorted([*files, *entries], key=lambda own: (not own.is_bundled, own.is_whole_file)):
            winner = winners.setdefault((own.kind, own.name), own)
            found.append(own if winner is own or own.is_whole_file else displaced(own, winner))
        return found

    def working(self, kind: Kind) -> list[Found]:
        return sorted((own for own in self._found() if own.kind == kind and not own.error), key=_position)

    def failures(self, *kinds: Kind) -> list[Failure]:
        """Of loading these kinds, and any file."""
        wanted = (own for own in self._found() if own.kind in kinds or (own.top and own.origin == str(own.top)))
        return [Failure.of(own.name, own.error) for own in wanted if own.error]

    def find_pass(self, name: str) -> Found:
        passes = [own for own in self._found() if own.kind == "pass"]
        if found := next((own for own in passes if own.name == name), None):
            return found
        cause = unknown("pass", name, (own.name for own in passes))
        broken = next((own for own in passes if own.is_whole_file), None)
        if broken and "did you mean" not in cause:  # the pass may well be in there
            return broken
        raise UsageError(cause)

    def describe(self) -> list[PluginInfo]:
        return [*map(_described, sorted(self._found(), key=_position)), *_described_targets()]


def _position(found: Found) -> tuple[bool, int]:
    if found.kind != "pass" or found.error:
        return found.kind != "pass", Pass.position
    return False, int(found.load()[0].position)


def _described(found: Found) -> PluginInfo:
    known = found.name, found.kind, found.origin, found.version
    if found.error:
        return PluginInfo(*known, failure=Failure.of(found.name, found.error), files=found.files)
    loaded, options = found.load()
    text = str(loaded.__doc__ or "").strip()
    is_made_up = text.startswith(f"{loaded.__name__}(")  # by `dataclass`
    return PluginInfo(*known, "" if is_made_up else text.partition("\n")[0], options, files=found.files)


def _described_targets() -> Iterable[PluginInfo]:
    for name, file in places.target_files().items():
        summary, failure = "", None
        try:
            if name in ("auto", "host", *bundled_names()):
                raise PluginError(f"the target {name} of {file.origin} is left out: layoutviz has one of that name")
            summary = find_target(name).title
        except LayoutvizError as error:
            failure = Failure.of(name, error)
        yield PluginInfo(name, "target", file.origin, file.version, summary, failure=failure, files=(file.path,))
