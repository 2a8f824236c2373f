"""The three ways in: entry points, the user's plugin folder, and files given by name."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from layoutviz.errors import InputError
from layoutviz.files import read_bytes
from layoutviz.folders import user_folder

Kind = Literal["pass", "reader", "finder", "view", "target"]
_GROUPS: dict[str, Kind] = {
    "layoutviz.passes": "pass",
    "layoutviz.readers": "reader",
    "layoutviz.finders": "finder",
    "layoutviz.views": "view",
    "layoutviz.targets": "target",
}
_GIVEN = "LAYOUTVIZ_PLUGINS"  # in the environment, so that workers inherit it


@dataclass(frozen=True)
class Entry:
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
        """Its outermost package's folder, or its one file."""
        try:
            spec = find_spec(self.module.partition(".")[0])
        except (ImportError, ValueError):
            return None
        places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
        return Path(places[0]) if places and places[0] else None


@cache
def entries() -> list[Entry]:
    found, everything = [], entry_points()
    for group, kind in _GROUPS.items():
        for own in everything.select(group=group):
            module, _, attribute = own.value.partition("[")[0].partition(":")
            package, version = (own.dist.name, own.dist.version) if own.dist else (module, "")
            found.append(Entry(kind, own.name, package, version, module.strip(), attribute.strip()))
    return found


def checked_file(name: str | os.PathLike[str]) -> Path:
    read_bytes(path := Path(name))
    if path.suffix.lower() != ".py":
        raise InputError("a plugin file must end in .py", str(path))
    return path.resolve()


def give_files(names: Iterable[str]) -> None:
    """For this process and its children."""
    if files := [*given_files(), *map(checked_file, names)]:
        os.environ[_GIVEN] = os.pathsep.join(map(str, dict.fromkeys(files)))


def given_files() -> list[Path]:
    return [Path(name) for name in os.environ.get(_GIVEN, "").split(os.pathsep) if name]


def _in_folder(suffix: str) -> list[Path]:
    """Editors keep their copies under names that start with a dot."""
    return sorted(own.resolve() for own in user_folder("plugins").glob(f"[!._]*{suffix}") if own.is_file())


def plugin_files() -> list[Path]:
    return list(dict.fromkeys([*given_files(), *_in_folder(".py")]))


def has_foreign_code() -> bool:
    return bool(plugin_files()) or any(own.kind != "target" and not own.is_bundled for own in entries())


@dataclass(frozen=True)
class TargetFile:
    path: Path
    origin: str
    version: str = ""


def target_files() -> dict[str, TargetFile]:
    """Targets are data, so they are found without running any code."""
    found = {}
    for own in (own for own in entries() if own.kind == "target"):
        folder = (own.top or Path(own.module)).joinpath(*own.module.split(".")[1:])
        found[own.name.lower()] = TargetFile(folder / f"{own.name}.toml", own.package, own.version)
    return found | {path.stem.lower(): TargetFile(path, str(path)) for path in _in_folder(".toml")}
