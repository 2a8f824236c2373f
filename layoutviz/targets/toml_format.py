"""The target file format; docs/targets.md describes it."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec

from layoutviz.files import TomlFile
from layoutviz.schema import check_version, convert
from layoutviz.targets.model import MAX_LEVELS, TYPICAL_MEMORY_LATENCY, CacheLevel, Figure, Indexing, Policy, Target
from layoutviz.units import parse_size

Positive = Annotated[int, msgspec.Meta(gt=0)]


class _Sourced(msgspec.Struct):
    value: Any
    source: str = ""
    unverified: bool = False


class _Cache(msgspec.Struct):
    size: int | str
    ways: Positive | Literal["full"]
    line: int | str = 64
    policy: Policy = "lru"
    latency: Positive | None = None
    replacement: str = ""
    inclusion: str = ""
    indexing: Indexing = "virtual"


class _Tlb(msgspec.Struct):
    entries: Positive
    ways: Positive | Literal["full"] = "full"


class _Target(msgspec.Struct):
    cache: Annotated[list[Any], msgspec.Meta(min_length=1, max_length=MAX_LEVELS)]
    version: int = 1
    title: str = ""
    triple: Annotated[str, msgspec.Meta(pattern=r"^[-\w.]+$")] = Target.triple
    vector_bits: Annotated[int, msgspec.Meta(ge=0, le=4096, multiple_of=8)] = Target.vector_bits
    misaligned_vectors: bool = True
    page: int | str = Target.page
    memory_latency: Positive = TYPICAL_MEMORY_LATENCY
    aliasing_penalty: Annotated[int, msgspec.Meta(ge=0)] = 0
    notes: list[str] = []
    tlb: Any = None
    sources: dict[str, str] = {}


def parse_target(file: TomlFile, name: str) -> Target:
    check_version(file)
    figures: list[Figure] = []
    sources = file.table.get("sources")

    def bare(table: Any, label: str, *path: str | int) -> Any:
        """`table` with each `{ value = …, source = … }` reduced to its value."""
        if not isinstance(table, dict):
            return table
        values = dict(table)
        for key, entry in table.items():
            if isinstance(entry, dict) and key not in ("tlb", "sources", "cache"):
                figure = convert(file, entry, _Sourced, *path, key)
                source = sources.get(figure.source, figure.source) if isinstance(sources, dict) else figure.source
                figures.append(Figure(label + key, str(figure.value), source, figure.unverified))
                values[key] = figure.value
        return values

    top = convert(file, bare(file.table, ""), _Target)
    where: tuple[str | int, ...] = ("page",)
    try:
        page = parse_size(top.page)
        levels = []
        for depth, table in enumerate(top.cache):
            where = ("cache", depth)
            levels.append(_level(f"L{depth + 1}", convert(file, bare(table, f"L{depth + 1}.", *where), _Cache, *where)))
        where, tlb = ("tlb",), None
        if top.tlb is not None:
            stated = convert(file, bare(top.tlb, "TLB.", *where), _Tlb, *where)
            tlb = _level("TLB", _Cache(stated.entries * page, stated.ways, page))
    except ValueError as error:
        raise file.error(str(error), *where) from None
    return Target(
        name,
        top.title or name,
        tuple(levels),
        top.triple,
        top.vector_bits,
        top.misaligned_vectors,
        page,
        tlb,
        top.memory_latency,
        tuple(top.notes),
        tuple(figures),
        top.aliasing_penalty,
    )


def _level(name: str, cache: _Cache) -> CacheLevel:
    size, line = parse_size(cache.size), parse_size(cache.line)
    ways = size // max(line, 1) if cache.ways == "full" else cache.ways
    return CacheLevel(
        name, size, ways, line, cache.policy, cache.latency, cache.replacement, cache.inclusion, cache.indexing
    )
