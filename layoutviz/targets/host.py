"""Describes this machine from what its operating system reports."""

from __future__ import annotations

import ctypes
import mmap
import platform
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from layoutviz.errors import InputError
from layoutviz.targets.figures import SourcedFigure
from layoutviz.targets.model import CacheLevel, Target, with_cores
from layoutviz.units import parse_size

_ASSUMED_WAYS, _ASSUMED_LINE = 8, 64
_FULLY_ASSOCIATIVE_ON_WINDOWS = 0xFF
_ARCHITECTURES = {"amd64": "x86_64", "arm64": "aarch64"}


class Reported(NamedTuple):
    """One data cache, as the operating system reports it. `size` and `line` are in bytes."""

    level: int
    size: int
    ways: int  # 0 if it is not reported
    line: int  # 0 if it is not reported
    cpus: int = 0  # the hardware threads that share it; 0 if that is not reported


def host_target(bundled: Callable[[str], Target]) -> Target:
    """Returns the target for this machine. `bundled` finds a bundled target by its name."""
    if sys.platform == "darwin":
        brand = _sysctl("machdep.cpu.brand_string")
        if brand.startswith("Apple"):
            note = f"macOS reports no ways for the {brand}, so these are the Apple M1's figures."
            return replace(bundled("apple-m1"), name="host", title=brand, notes=(note,))
        sizes = [_sysctl(f"hw.{level}cachesize") for level in ("l1d", "l2", "l3")]
        cores = [[Reported(level, int(size), 0, 64) for level, size in enumerate(sizes, 1) if size.isdigit()]]
    elif sys.platform == "win32":
        cores = [parse_windows_records(_windows_records())]
    else:
        cores = [read_sysfs(folder) for folder in sorted(Path("/sys/devices/system/cpu").glob("cpu[0-9]*/cache"))]
    return describe(cores, _vector_bits())


def describe(cores: Iterable[list[Reported]], vector_bits: int) -> Target:
    """Returns the target for the core with the largest caches, L1 first: on a hybrid chip, a performance core."""
    kinds = {tuple(sorted(core)) for core in cores if core}
    if not kinds:
        raise InputError("this system does not report its caches; choose a bundled target, or give --cache")
    notes = ["The system reports neither replacement policies nor latencies; LRU and typical latencies are assumed."]
    if len(kinds) > 1:
        notes.append("The cores differ; these are the caches of the kind with the largest L1.")
    levels: list[CacheLevel] = []
    caches = list({cache.level: cache for cache in max(kinds)}.values())
    for cache in caches:
        name, line = f"L{cache.level}", cache.line or _ASSUMED_LINE
        lines = max(cache.size // line, 1)
        ways = min(cache.ways or _ASSUMED_WAYS, lines)
        if not cache.ways:
            notes.append(f"{name} has no reported associativity, so that is unknown; {ways} ways are assumed.")
        if not cache.line:
            notes.append(f"{name} has no reported line size, so that is unknown; {line} B is assumed.")
        size = lines // ways * ways * line
        if size != cache.size:
            notes.append(f"{name}'s reported {cache.size} B is no whole number of sets; {size} B is assumed.")
        levels.append(CacheLevel(name, size, ways, line, indexing="physical" if levels else "virtual"))
    figures = tuple(
        SourcedFigure(f"{level.name}.size", str(level.size), "the operating system", False) for level in levels
    )
    machine = platform.machine().lower()
    system = {"darwin": "apple-darwin", "win32": "pc-windows-msvc"}.get(sys.platform, "unknown-linux-gnu")
    triple = f"{_ARCHITECTURES.get(machine, machine)}-{system}"
    return Target(
        "host",
        "This machine",
        with_cores(levels, _cores_sharing(caches)),
        triple,
        vector_bits,
        page=mmap.PAGESIZE,
        notes=tuple(notes),
        figures=figures,
        aliasing_penalty=5 if triple.startswith("x86_64") else 0,
    )


def _cores_sharing(caches: list[Reported]) -> list[int | None]:
    """Returns the cores that share each level. Hardware threads that share L1 are one core."""
    if not all(cache.cpus for cache in caches):
        return [None] * len(caches)
    cores = [1]
    for cache in caches[1:]:
        groups = max(cache.cpus // caches[0].cpus // cores[-1], 1)  # rounded down, where cores are of two kinds
        cores.append(groups * cores[-1])
    return [*cores]


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:  # the kernel leaves out what it does not know
        return ""


def _number(path: Path) -> int:
    """Returns 0 for what the kernel does not know, whether it writes 0 or leaves the file out."""
    text = _text(path)
    return int(text) if text.isdecimal() else 0


def _cpus_in(cpu_list: str) -> int:
    """Returns the number of hardware threads in a list such as `0-3,8-11`."""
    spans = re.findall(r"(\d+)(?:-(\d+))?", cpu_list)
    return sum(int(last or first) - int(first) + 1 for first, last in spans)


def read_sysfs(cache_folder: Path) -> list[Reported]:
    """Returns the unified and data caches that Linux lists in one core's `cache` folder."""
    caches = []
    for index in cache_folder.glob("index*"):
        level, size = _number(index / "level"), parse_size(_text(index / "size") or "0")
        if _text(index / "type") == "Instruction" or not level or not size:
            continue
        ways, sets = _number(index / "ways_of_associativity"), _number(index / "number_of_sets")
        line = _number(index / "coherency_line_size")
        if not ways and sets and line:  # a fully associative cache has 0 ways and 1 set
            ways = size // (sets * line)
        caches.append(Reported(level, size, ways, line, _cpus_in(_text(index / "shared_cpu_list"))))
    return caches


def _vector_bits() -> int:
    flags = set(_text(Path("/proc/cpuinfo")).split())
    if "avx512f" in flags:
        return 512
    return 256 if "avx" in flags else 128


def _sysctl(key: str) -> str:
    return subprocess.run(["sysctl", "-n", key], capture_output=True, text=True, check=False).stdout.strip()


def _windows_records() -> bytes:
    relation_cache, length = 2, ctypes.c_uint32()
    query = getattr(ctypes, "windll").kernel32.GetLogicalProcessorInformationEx  # noqa: B009 (Windows only)
    query(relation_cache, None, ctypes.byref(length))
    buffer = ctypes.create_string_buffer(length.value)
    return buffer.raw if query(relation_cache, buffer, ctypes.byref(length)) else b""


def parse_windows_records(data: bytes) -> list[Reported]:
    """Returns the unified and data caches among `SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX` records."""
    caches, offset = set(), 0
    while offset < len(data):
        _, record_size, level, ways, line, size, kind = struct.unpack_from("<IIBBHII", data, offset)
        if kind in (0, 2) and size and line:
            caches.add(Reported(level, size, size // line if ways == _FULLY_ASSOCIATIVE_ON_WINDOWS else ways, line))
        offset += record_size or len(data)
    return sorted(caches)
