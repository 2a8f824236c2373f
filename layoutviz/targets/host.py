"""Describes this machine from what its operating system reports."""

from __future__ import annotations

import ctypes
import mmap
import platform
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from layoutviz.errors import InputError
from layoutviz.targets.figures import Figure
from layoutviz.targets.model import CacheLevel, Target
from layoutviz.units import parse_size

_ASSUMED_WAYS = 8
_ARCHITECTURES = {"amd64": "x86_64", "arm64": "aarch64"}


class Reported(NamedTuple):
    level: int
    size: int
    ways: int | None  # 0: fully associative; None: not reported
    line: int


def host_target(bundled: Callable[[str], Target]) -> Target:
    if sys.platform == "darwin":
        brand = _sysctl("machdep.cpu.brand_string")
        if brand.startswith("Apple"):
            note = f"macOS reports no ways for the {brand}, so these are the Apple M1's figures."
            return replace(bundled("apple-m1"), name="host", title=brand, notes=(note,))
        sizes = [_sysctl(f"hw.{level}cachesize") for level in ("l1d", "l2", "l3")]
        cores = [[Reported(level, int(size), None, 64) for level, size in enumerate(sizes, 1) if size.isdigit()]]
    elif sys.platform == "win32":
        cores = [parse_windows_records(_windows_records())]
    else:
        cores = [read_sysfs(folder) for folder in sorted(Path("/sys/devices/system/cpu").glob("cpu[0-9]*/cache"))]
    return describe(cores, _vector_bits())


def describe(cores: Iterable[list[Reported]], vector_bits: int) -> Target:
    """The target for the core with the largest caches, L1 first: on a hybrid chip, a performance core."""
    kinds = {tuple(sorted(core)) for core in cores if core}
    if not kinds:
        raise InputError("this system does not report its caches; choose a bundled target, or give --cache")
    notes = ["The system reports neither replacement policies nor latencies; LRU and typical latencies are assumed."]
    if len(kinds) > 1:
        notes.append("The cores differ; these are the caches of the kind with the largest L1.")
    levels: list[CacheLevel] = []
    for cache in {cache.level: cache for cache in max(kinds)}.values():
        name, lines = f"L{cache.level}", cache.size // cache.line
        ways = min(_ASSUMED_WAYS if cache.ways is None else cache.ways or lines, lines)
        if cache.ways is None:
            notes.append(f"{name} has no reported associativity; {ways} ways are assumed.")
        size = lines // ways * ways * cache.line
        if size != cache.size:
            notes.append(f"{name}'s reported {cache.size} B is no whole number of sets; {size} B is assumed.")
        levels.append(CacheLevel(name, size, ways, cache.line, indexing="physical" if levels else "virtual"))
    figures = tuple(Figure(f"{level.name}.size", str(level.size), "the operating system", False) for level in levels)
    machine = platform.machine().lower()
    system = {"darwin": "apple-darwin", "win32": "pc-windows-msvc"}.get(sys.platform, "unknown-linux-gnu")
    triple = f"{_ARCHITECTURES.get(machine, machine)}-{system}"
    return Target(
        "host",
        "This machine",
        tuple(levels),
        triple,
        vector_bits,
        page=mmap.PAGESIZE,
        notes=tuple(notes),
        figures=figures,
        aliasing_penalty=5 if triple.startswith("x86_64") else 0,
    )


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:  # the kernel leaves out what it does not know
        return ""


def read_sysfs(cache_folder: Path) -> list[Reported]:
    found = []
    for index in cache_folder.glob("index*"):
        kind, level, size, ways, line = (
            _text(index / name) for name in ("type", "level", "size", "ways_of_associativity", "coherency_line_size")
        )
        if kind != "Instruction" and level and size and parse_size(size):
            found.append(Reported(int(level), parse_size(size), int(ways) if ways else None, int(line or 0) or 64))
    return found


def _vector_bits() -> int:
    flags = set(_text(Path("/proc/cpuinfo")).split())
    return 512 if "avx512f" in flags else 256 if "avx" in flags else 128


def _sysctl(key: str) -> str:
    return subprocess.run(["sysctl", "-n", key], capture_output=True, text=True, check=False).stdout.strip()


def _windows_records() -> bytes:
    relation_cache, length = 2, ctypes.c_uint32()
    query = getattr(ctypes, "windll").kernel32.GetLogicalProcessorInformationEx  # noqa: B009 (Windows only)
    query(relation_cache, None, ctypes.byref(length))
    buffer = ctypes.create_string_buffer(length.value)
    return buffer.raw if query(relation_cache, buffer, ctypes.byref(length)) else b""


def parse_windows_records(data: bytes) -> list[Reported]:
    """The unified and data caches among `SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX` records."""
    found, at = set(), 0
    while at < len(data):
        _, record_size, level, ways, line, size, kind = struct.unpack_from("<IIBBHII", data, at)
        if kind in (0, 2) and size and line:
            found.add(Reported(level, size, 0 if ways == 0xFF else ways, line))
        at += record_size or len(data)
    return sorted(found)
