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
from layoutviz.plugin.cache_levels import BUILT_IN, runnable_target
from layoutviz.plugin.loading import FoundPlugin, displaced, from_class, from_entry, from_file
from layoutviz.targets.catalogue import bundled_names, find_target

PluginSource = str | os.PathLike[str] | type


@dataclass(frozen=True)
class Failure:
    """Why a plugin was left out."""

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
    """Finds the plugins: installed ones, those in the user's folder, and any that it is given."""

    def __init__(self, more: Iterable[PluginSource] = ()) -> None:
        self._more = [source if isinstance(source, type) else places.checked_file(source) for source in more]

    def _all(self) -> list[FoundPlugin]:
        """Where names clash, the bundled plugin wins, then the one that was asked for, then a file."""
        candidates = []
        for source in dict.fromkeys([*self._more, *places.plugin_files()]):
            candidates += [from_class(source)] if isinstance(source, type) else from_file(source)
        candidates += [from_entry(entry) for entry in places.entries() if entry.kind != "target"]
        winners: dict[tuple[Kind, str], FoundPlugin] = {}
        plugins = []
        for plugin in sorted(candidates, key=lambda plugin: (not plugin.is_bundled, plugin.is_whole_file)):
            winner = winners.setdefault((plugin.kind, plugin.name), plugin)
            if plugin.name.lower() in BUILT_IN.get(plugin.kind, ()):
                plugins.append(displaced(plugin, "layoutviz"))
            elif winner is plugin or plugin.is_whole_file:
                plugins.append(plugin)
            else:
                plugins.append(displaced(plugin, winner.origin))
        return plugins

    def of_kind(self, kind: Kind) -> list[FoundPlugin]:
        """Returns the plugins of a kind, whether they work or not. It imports no installed one."""
        return [plugin for plugin in self._all() if plugin.kind == kind]

    def working(self, kind: Kind) -> list[FoundPlugin]:
        return sorted((plugin for plugin in self.of_kind(kind) if not plugin.error), key=_position)

    def failures(self, *kinds: Kind) -> list[Failure]:
        """Returns the failures to load a plugin of these kinds, or any plugin that is a single file."""
        wanted = (plugin for plugin in self._all() if plugin.kind in kinds or plugin.is_from_a_single_file)
        return [Failure.of(plugin.name, plugin.error) for plugin in wanted if plugin.error]

    def find_pass(self, name: str) -> FoundPlugin:
        passes = self.of_kind("pass")
        for plugin in passes:
            if plugin.name == name:
                return plugin
        cause = unknown("pass", name, (plugin.name for plugin in passes))
        broken_file = next((plugin for plugin in passes if plugin.is_whole_file), None)
        if broken_file and "did you mean" not in cause:  # the pass may well be in there
            return broken_file
        raise UsageError(cause)

    def describe(self) -> list[PluginInfo]:
        return [*map(_described, sorted(self._all(), key=_position)), *_described_targets(self)]


def _position(plugin: FoundPlugin) -> tuple[bool, int]:
    if plugin.kind != "pass" or plugin.error:
        return plugin.kind != "pass", Pass.position
    return False, int(plugin.load()[0].position)


def _described(plugin: FoundPlugin) -> PluginInfo:
    identity = plugin.name, plugin.kind, plugin.origin, plugin.version
    if plugin.error:
        return PluginInfo(*identity, failure=Failure.of(plugin.name, plugin.error), files=plugin.files)
    loaded, options = plugin.load()
    text = str(loaded.__doc__ or "").strip()
    is_made_up = text.startswith(f"{loaded.__name__}(")  # by `dataclass`
    return PluginInfo(*identity, "" if is_made_up else text.partition("\n")[0], options, files=plugin.files)


def _described_targets(plugins: Registry) -> Iterable[PluginInfo]:
    for name, file in places.target_files().items():
        summary, failure = "", None
        try:
            if name in ("auto", "host", *bundled_names()):
                raise PluginError(f"the target {name} of {file.origin} is left out: layoutviz has one of that name")
            summary = runnable_target(find_target(name), plugins).title
        except LayoutvizError as error:
            failure = Failure.of(name, error)
        yield PluginInfo(name, "target", file.origin, file.version, summary, failure=failure, files=(file.path,))
