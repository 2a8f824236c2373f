"""Finds a target by name or path, and writes a copy of one with other caches."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from layoutviz.errors import UsageError, unknown
from layoutviz.files import TomlFile, decode, read_bytes
from layoutviz.folders import user_folder
from layoutviz.hosting.places import target_files
from layoutviz.schema import FORMAT_VERSION
from layoutviz.targets.host import host_target
from layoutviz.targets.model import CacheLevel, Target, note_on_hand_made_caches
from layoutviz.targets.toml_format import parse_target

DEFAULT_TARGET = "auto"  # stands for a CPU or a GPU, whichever suits the input
DEFAULT_CPU, DEFAULT_GPU = "zen4", "nvidia-a100"
CALIBRATED = "calibrated"
_FOLDER = files("layoutviz_data") / "targets"


def bundled_names() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _FOLDER.iterdir() if entry.name.endswith(".toml"))


def target_names() -> list[str]:
    """Returns the names of the bundled targets, and then of those that plugins add."""
    return list(dict.fromkeys([*bundled_names(), *(name for name in target_files() if name not in ("auto", "host"))]))


@cache
def _bundled(name: str) -> Target:
    return parse_target(_bundled_file(name), name)


def _bundled_file(name: str) -> TomlFile:
    return TomlFile((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"), name)


def is_a_file(name_or_path: str) -> bool:
    """Tells whether `--target` means a path. A known name wins over a file that is called the same."""
    name, path = name_or_path.lower(), Path(name_or_path)
    is_named = name in (DEFAULT_TARGET, "host", *target_names())
    return not is_named and (name.endswith(".toml") or len(path.parts) > 1 or os.path.isfile(path))


def _file_of(name_or_path: str) -> TomlFile | None:
    """Returns a target's file. It is None for the host, which has none, and for an unknown name."""
    if is_a_file(name_or_path):
        return TomlFile(decode(read_bytes(Path(name_or_path))), name_or_path)
    if (name := name_or_path.lower()) in bundled_names():
        return _bundled_file(name)
    added = target_files().get(name) if name != "host" else None
    return TomlFile(decode(read_bytes(added.path)), str(added.path)) if added else None


def reported_host() -> Target:
    """Returns this machine as its operating system describes it."""
    return host_target(_bundled)


def calibrated_file() -> Path:
    """Returns where `targets calibrate` saves its target."""
    return user_folder("plugins") / f"{CALIBRATED}.toml"


def _host() -> Target:
    """Returns the calibrated target, if there is one with this machine's caches: a home folder may serve several."""
    host = reported_host()
    if calibrated_file().is_file():
        calibrated = find_target(str(calibrated_file()))
        if [level.short for level in calibrated.caches] == [level.short for level in host.caches]:
            return replace(calibrated, name="host")
    return host


def find_target(name_or_path: str) -> Target:
    """Returns the target that `--target` names."""
    name = name_or_path.lower()
    if name == DEFAULT_TARGET:  # with no input to go by
        return _bundled(DEFAULT_CPU)
    if name == "host":
        return _host()
    if name in bundled_names():
        return _bundled(name)
    if file := _file_of(name_or_path):
        return parse_target(file, Path(name_or_path).stem if is_a_file(name_or_path) else name)
    raise UsageError(unknown("target", name_or_path, [*target_names(), "host"]))


def _as_borrowed(entry: Any, base: str) -> Any:
    """Returns part of a target file with `base` as each figure's source, since the real ones are about that chip."""
    if isinstance(entry, list):
        return [_as_borrowed(item, base) for item in entry]
    if not isinstance(entry, dict):
        return entry
    if "value" in entry:
        return entry | {"source": f"borrowed from {base}"}
    return {key: _as_borrowed(value, base) for key, value in entry.items()}


def target_text(base: str, caches: Sequence[CacheLevel], title: str) -> str:
    """Returns the text of a target file that is like the target `base`, but has these caches and this title."""
    base_name = Path(base).stem if is_a_file(base) else base
    if file := _file_of(base):
        others = {key: value for key, value in file.table.items() if key != "sources"}
        table = _as_borrowed(others, base_name)
    else:
        host = find_target(base)
        keys = ("triple", "cpu", "features", "vector_bits", "page", "aliasing_penalty", "memory_latency")
        table = {key: getattr(host, key) for key in keys}
        if host.tlb:
            table["tlb"] = {"entries": host.tlb.lines, "ways": host.tlb.ways}
        table["speeds"] = msgspec.to_builtins(host.speeds)
    table["notes"] = [note_on_hand_made_caches(base_name)]
    levels = []
    for level in caches:
        keys_of_level = {"size": level.size, "ways": level.ways, "line": level.line, "policy": level.policy}
        if not level.is_modular:
            keys_of_level["set_index"] = level.set_index
        levels.append(keys_of_level)
    return tomli_w.dumps({"version": FORMAT_VERSION} | table | {"title": title, "cache": levels})
