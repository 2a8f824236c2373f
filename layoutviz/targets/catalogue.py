"""Finds a target by name or path."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from pathlib import Path

from layoutviz.errors import UsageError, unknown
from layoutviz.files import TomlFile, decode, read_bytes
from layoutviz.targets.host import host_target
from layoutviz.targets.model import Target
from layoutviz.targets.toml_format import parse_target

DEFAULT_TARGET = "auto"  # by the input
DEFAULT_CPU, DEFAULT_GPU = "zen4", "nvidia-a100"
_FOLDER = files("layoutviz_data") / "targets"


def bundled_names() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _FOLDER.iterdir() if entry.name.endswith(".toml"))


@cache
def _bundled(name: str) -> Target:
    return parse_target(TomlFile((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"), name), name)


def find_target(name_or_path: str) -> Target:
    name, path = name_or_path.lower(), Path(name_or_path)
    if name == DEFAULT_TARGET:  # with no input to go by
        return _bundled(DEFAULT_CPU)
    if name == "host":
        return host_target(_bundled)
    if name in bundled_names():
        return _bundled(name)
    if name.endswith(".toml") or len(path.parts) > 1 or path.is_file():
        return parse_target(TomlFile(decode(read_bytes(path)), name_or_path), path.stem)
    raise UsageError(unknown("target", name_or_path, [*bundled_names(), "host"]))
