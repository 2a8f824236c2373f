"""The target file format; docs/targets.md describes it."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

import msgspec

from layoutviz.errors import unknown
from layoutviz.files import TomlFile
from layoutviz.schema import check_version
from layoutviz.targets.figures import Count, FigureReader, Positive
from layoutviz.targets.gpu_format import read_gpu
from layoutviz.targets.instruction_set import Space
from layoutviz.targets.instruction_set_format import read_instruction_set
from layoutviz.targets.model import (
    MAX_LEVELS,
    TYPICAL_MEMORY_LATENCY,
    CacheLevel,
    Indexing,
    Policy,
    Target,
    VectorRules,
)
from layoutviz.units import parse_size

Bits = Annotated[int, msgspec.Meta(ge=0, le=4096, multiple_of=8)]


class _Space(msgspec.Struct):
    vector_bits: Bits | None = None
    store_bits: Bits | None = None
    vector_alignment: Positive | Literal["whole"] | None = None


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
    triple: Annotated[str, msgspec.Meta(pattern=r"^\w[-\w.]*\Z")] = Target.triple
    cpu: Annotated[str, msgspec.Meta(pattern=r"^(\w[-\w.]*)?\Z")] = ""
    features: Annotated[str, msgspec.Meta(pattern=r"^[-+,\w.]*\Z")] = ""
    instruction_set: Any = None
    spaces: Any = None
    gpu: Any = None
    vector_bits: Bits = Target.vector_bits
    misaligned_vectors: bool = True
    page: int | str = Target.page
    memory_latency: Positive = TYPICAL_MEMORY_LATENCY
    aliasing_penalty: Count = 0
    notes: list[str] = []
    tlb: Any = None
    sources: dict[str, str] = {}


def parse_target(file: TomlFile, name: str) -> Target:
    check_version(file)
    reader = FigureReader(file)
    top = reader.read(file.table, _Target, "")
    where: tuple[str | int, ...] = ("page",)
    try:
        page = parse_size(top.page)
        levels = []
        for depth, table in enumerate(top.cache):
            where = ("cache", depth)
            levels.append(_level(f"L{depth + 1}", reader.read(table, _Cache, f"L{depth + 1}.", *where)))
        where, tlb = ("tlb",), None
        if top.tlb is not None:
            stated = reader.read(top.tlb, _Tlb, "TLB.", *where)
            tlb = _level("TLB", _Cache(stated.entries * page, stated.ways, page))
    except ValueError as error:
        raise file.error(str(error), *where) from None
    target = Target(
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
        aliasing_penalty=top.aliasing_penalty,
        gpu=None if top.gpu is None else read_gpu(reader, top.gpu),
        cpu=top.cpu,
        features=top.features,
        stated_instruction_set=read_instruction_set(reader, top.instruction_set, top.triple),
    )
    vectors = _vector_rules(reader, top.spaces or {}, target.vectors("generic"))
    return replace(target, stated_vectors=vectors, figures=tuple(reader.figures))


def _vector_rules(reader: FigureReader, spaces: Any, everywhere: VectorRules) -> tuple[tuple[Space, VectorRules], ...]:
    if not isinstance(spaces, dict):
        raise reader.file.error("spaces: expected a table, as in [spaces.local]", "spaces")
    found = []
    for name, table in spaces.items():
        if name not in get_args(Space):
            raise reader.file.error(unknown("address space", name, get_args(Space)), "spaces", name)
        stated = reader.read(table, _Space, f"{name}.", "spaces", name)
        loads = everywhere.load_bits if stated.vector_bits is None else stated.vector_bits
        stores = loads if stated.store_bits is None else stated.store_bits
        alignment = None if stated.vector_alignment == "whole" else stated.vector_alignment or everywhere.alignment
        found.append((name, VectorRules(loads, stores, alignment)))
    return tuple(found)


def _level(name: str, cache: _Cache) -> CacheLevel:
    size, line = parse_size(cache.size), parse_size(cache.line)
    ways = size // max(line, 1) if cache.ways == "full" else cache.ways
    return CacheLevel(
        name, size, ways, line, cache.policy, cache.latency, cache.replacement, cache.inclusion, cache.indexing
    )
