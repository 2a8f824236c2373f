"""Finds plugins without importing them: by entry point, in the user's plugin folder, and in files given by name."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import Distribution, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from layoutviz.errors import InputError
from layoutviz.files import read_bytes
from layoutviz.folders import user_folder

Kind = Literal["pass", "reader", "finder", "view", "policy", "set index", "target"]
GROUPS: dict[str, Kind] = {
    "layoutviz.passes": "pass",
    "layoutviz.readers": "reader",
    "layoutviz.finders": "finder",
    "layoutviz.views": "view",
    "layoutviz.policies": "policy",
    "layoutviz.set_indices": "set index",
    "layoutviz.targets": "target",
}
_GIVEN = "LAYOUTVIZ_PLUGINS"  # in the environment, so that workers inherit it


@dataclass(frozen=True)
class Entry:
    """A plugin that an installed package declares as an entry point."""

    kind: Kind
    name: str
    package: str
    version: str
    module: str
    attribute: str

    @property
    def is_bundled(self) -> bool:
        return self.package == "layoutviz"

    @property
    def top(self) -> Path | None:
        """The folder of the plugin's outermost package, or its one file."""
        try:
            spec = find_spec(self.module.partition(".")[0])
        except (ImportError, ValueError):
            return None
        places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
        return Path(places[0]) if places and places[0] else None


@cache
def entries() -> list[Entry]:
    @cache
    def name_and_version(package: Distribution) -> tuple[str, str]:
        metadata = package.metadata  # which is parsed at each use
        return metadata["Name"], metadata["Version"]

    installed, points = [], entry_points()
    for group, kind in GROUPS.items():
        for point in points.select(group=group):
            module, _, attribute = point.value.partition("[")[0].partition(":")
            package, version = name_and_version(point.dist) if point.dist else (module, "")
            installed.append(Entry(kind, point.name, package, version, module.strip(), attribute.strip()))
    return installed


def checked_file(name: str | os.PathLike[str]) -> Path:
    """Returns the real path of a plugin file, or raises `InputError` unless it is a readable `.py` file."""
    read_bytes(path := Path(name))
    if path.suffix.lower() != ".py":
        raise InputError("a plugin file must end in .py", str(path))
    return path.resolve()


def give_files(names: Iterable[str]) -> None:
    """Adds plugin files, for this process and its children."""
    if files := [*given_files(), *map(checked_file, names)]:
        os.environ[_GIVEN] = os.pathsep.join(map(str, dict.fromkeys(files)))


def given_files() -> list[Path]:
    return [Path(name) for name in os.environ.get(_GIVEN, "").split(os.pathsep) if name]


def _in_folder(suffix: str) -> list[Path]:
    """Returns the files in the user's plugin folder, but for editors' copies, whose names start with a dot."""
    return sorted(path.resolve() for path in user_folder("plugins").glob(f"[!._]*{suffix}") if path.is_file())


def plugin_files() -> list[Path]:
    return list(dict.fromkeys([*given_files(), *_in_folder(".py")]))


def has_foreign_code() -> bool:
    """Tells whether there is any plugin with code besides the bundled ones."""
    return bool(plugin_files()) or any(entry.kind != "target" and not entry.is_bundled for entry in entries())


@dataclass(frozen=True)
class TargetFile:
    """A target that a plugin adds. `origin` is its package, or else its path."""

    path: Path
    origin: str
    version: str = ""


def target_files() -> dict[str, TargetFile]:
    """Returns the targets that plugins add, by name. They are data, so finding them runs no code."""
    installed = {}
    for entry in entries():
        if entry.kind == "target":
            folder = (entry.top or Path(entry.module)).joinpath(*entry.module.split(".")[1:])
            installed[entry.name.lower()] = TargetFile(folder / f"{entry.name}.toml", entry.package, entry.version)
    return installed | {path.stem.lower(): TargetFile(path, str(path)) for path in _in_folder(".toml")}
