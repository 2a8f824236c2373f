"""Imports one plugin, from its entry point or its file, and checks that it is one."""

from __future__ import annotations

import dataclasses
import inspect
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial, reduce
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from layoutviz.errors import LayoutvizError, PluginError
from layoutviz.files import decode, read_bytes
from layoutviz.hosting.faults import guarded
from layoutviz.hosting.places import Entry, Kind
from layoutviz.pipeline.options import Option, options_of
from layoutviz.pipeline.passes import API_VERSION, Pass, Plugin
from layoutviz.plugin.cache_rules import ReplacementPolicy, SetIndex
from layoutviz.plugin.extensions import Finder, Reader, View

_BASES: dict[Kind, type[Plugin]] = {
    "pass": Pass,
    "reader": Reader,
    "finder": Finder,
    "view": View,
    "policy": ReplacementPolicy,
    "set index": SetIndex,
}
_MOST_WATCHED = 200


@dataclass(frozen=True, eq=False)
class FoundPlugin:
    """A plugin, which need not have been imported yet."""

    kind: Kind
    name: str
    origin: str
    version: str
    fetch: Callable[[], Any]
    top: Path | None = None  # its file or its package's folder
    is_bundled: bool = False
    is_whole_file: bool = False  # it stands for a file that cannot be loaded, so its kind and name are not known

    @property
    def title(self) -> str:
        return f"the {'plugin' if self.is_whole_file else self.kind} {self.name}"

    @property
    def is_from_a_single_file(self) -> bool:
        return bool(self.top) and self.origin == str(self.top)

    @contextmanager
    def running(self, failure: str = "failed") -> Iterator[None]:
        """Runs a `with` block as this plugin's code."""
        try:
            with guarded(f"{self.origin} {self.title}", self.title, failure, is_trusted=self.is_bundled):
                yield
        except PluginError as error:
            error.plugin = error.plugin or self.name  # a pass may have run into a policy's failure
            raise

    @cached_property
    def files(self) -> tuple[Path, ...]:
        if self.top and self.top.is_dir():
            return tuple(sorted(self.top.rglob("*.py"))[:_MOST_WATCHED])
        return (self.top,) if self.top else ()

    @cached_property
    def _outcome(self) -> tuple[Any, tuple[Option, ...]] | LayoutvizError:
        try:
            with self.running("cannot be loaded"):
                loaded = self.fetch()
                _check(loaded, self.kind)
                return loaded, tuple(options_of(loaded)) if self.kind == "pass" else ()
        except LayoutvizError as error:
            return error

    @property
    def error(self) -> LayoutvizError | None:
        return self._outcome if isinstance(self._outcome, LayoutvizError) else None

    def load(self) -> tuple[Any, tuple[Option, ...]]:
        """Returns the class, and a pass's options."""
        if isinstance(self._outcome, LayoutvizError):
            raise self._outcome.with_traceback(None)
        return self._outcome


def _check(loaded: Any, kind: Kind) -> None:
    if not (isinstance(loaded, type) and issubclass(loaded, _BASES[kind])):
        raise TypeError(f"{loaded!r} is not a subclass of layoutviz.plugin.{_BASES[kind].__name__}")
    if loaded.needs_api > API_VERSION:
        raise TypeError(f"it needs version {loaded.needs_api} of the plugin API, and this layoutviz has {API_VERSION}")
    if missing := sorted(getattr(loaded, "__abstractmethods__", ())):
        raise TypeError(f"{loaded.__name__} lacks the method {missing[0]}")
    if any(isinstance(member, dataclasses.Field) for member in vars(loaded).values()):
        raise TypeError(f"{loaded.__name__} has options, so it needs @dataclass(frozen=True)")
    if issubclass(loaded, Reader) and (isinstance(loaded.suffixes, str) or not loaded.suffixes):
        raise TypeError(f'{loaded.__name__} needs a tuple of suffixes, such as (".csv",)')


@cache
def from_entry(entry: Entry) -> FoundPlugin:
    def fetch() -> Any:
        return reduce(getattr, filter(None, entry.attribute.split(".")), import_module(entry.module))

    top = None if entry.is_bundled else entry.top
    return FoundPlugin(entry.kind, entry.name, entry.package, entry.version, fetch, top, entry.is_bundled)


def _hyphenated(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+", "-", name).lower()


def from_class(loaded: type, file: Path | None = None) -> FoundPlugin:
    kind: Kind = next((kind for kind, base in _BASES.items() if issubclass(loaded, base)), "pass")
    name = str(vars(loaded).get("plugin_name") or _hyphenated(loaded.__name__))
    version = str(getattr(sys.modules.get(loaded.__module__), "__version__", ""))
    return FoundPlugin(kind, name, str(file or loaded.__module__), version, lambda: loaded, file)


def from_file(path: Path) -> list[FoundPlugin]:
    try:
        return _from_source(path, decode(read_bytes(path)))
    except LayoutvizError as error:
        return [_broken(path, error)]


@lru_cache(64)
def _from_source(path: Path, source: str) -> list[FoundPlugin]:
    """Runs a file and returns its plugins. No bytecode is kept, since Python would miss some quick edits."""
    module = ModuleType(f"layoutviz_file_{zlib.crc32(bytes(path)):x}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    try:
        with guarded(str(path), f"the plugin {_hyphenated(path.stem)}", "cannot be loaded"):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        classes = _plugins_defined_in(module)
        if not classes:
            raise PluginError(
                "it defines no subclass of Pass, Reader, Finder, View, ReplacementPolicy or SetIndex", str(path)
            )
    except LayoutvizError as error:
        return [_broken(path, error)]
    return [from_class(plugin, path) for plugin in classes if not _is_only_a_base(plugin)]


def _plugins_defined_in(module: ModuleType) -> list[type]:
    classes = [value for name, value in vars(module).items() if isinstance(value, type) and not name.startswith("_")]
    return [cls for cls in dict.fromkeys(classes) if issubclass(cls, Plugin) and cls.__module__ == module.__name__]


def _is_only_a_base(plugin: type) -> bool:
    return inspect.isabstract(plugin) and bool(plugin.__subclasses__())


def _raise(error: LayoutvizError) -> None:
    raise error


def _broken(path: Path, error: LayoutvizError) -> FoundPlugin:
    return FoundPlugin("pass", _hyphenated(path.stem), str(path), "", partial(_raise, error), path, is_whole_file=True)


def displaced(loser: FoundPlugin, origin_of_winner: str) -> FoundPlugin:
    error = PluginError(f"{loser.title} of {loser.origin} is left out: {origin_of_winner} has one of that name")
    return dataclasses.replace(loser, fetch=partial(_raise, error))
