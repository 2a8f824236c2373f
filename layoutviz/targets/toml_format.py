"""Reads a target file; docs/targets.md describes the format. Each `…Table` class lists the keys of one table."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

import msgspec

from layoutviz.errors import unknown
from layoutviz.files import TomlFile
from layoutviz.schema import check_version
from layoutviz.targets.figures import Count, FigureReader, Positive
from layoutviz.targets.instruction_set import Space, read_instruction_set
from layoutviz.targets.model import (
    ALL_CORES,
    MAX_LEVELS,
    MODULO,
    Banks,
    CacheLevel,
    Gpu,
    Indexing,
    Phases,
    Target,
    VectorRules,
    with_cores,
)
from layoutviz.targets.speeds import Speeds
from layoutviz.units import parse_size

Bits = Annotated[int, msgspec.Meta(ge=0, le=4096, multiple_of=8)]

Small = Annotated[int, msgspec.Meta(gt=0, le=1024)]


class _SpaceTable(msgspec.Struct):
    """A `[spaces.NAME]` table: the vector accesses that one address space allows."""

    vector_bits: Bits | None = None
    store_bits: Bits | None = None
    vector_alignment: Positive | Literal["whole"] | None = None


class _CacheTable(msgspec.Struct):
    """The keys of a `[[cache]]` table, which is one level."""

    size: int | str
    ways: Positive | Literal["full"]
    line: int | str = 64
    policy: str = "lru"
    set_index: str = MODULO
    latency: Positive | None = None
    replacement: str = ""
    inclusion: str = ""
    indexing: Indexing = "virtual"
    cores: Positive | Literal["all"] | None = None


class _TlbTable(msgspec.Struct):
    """The keys of the `[tlb]` table."""

    entries: Positive
    ways: Positive | Literal["full"] = "full"


class _TargetTable(msgspec.Struct):
    """The top level of a target file. Its tables are checked one by one, so that an error names the right line."""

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
    memory_latency: Positive = Target.memory_latency
    aliasing_penalty: Count = 0
    notes: list[str] = []
    tlb: Any = None
    speeds: Any = None
    sources: dict[str, str] = {}


def parse_target(file: TomlFile, name: str) -> Target:
    """Returns the target that a file describes, or raises `InputError` at the faulty line."""
    check_version(file)
    reader = FigureReader(file)
    top = reader.read(file.table, _TargetTable, "")
    where: tuple[str | int, ...] = ("page",)  # the key to blame for a `ValueError`
    try:
        page = parse_size(top.page)
        levels: list[CacheLevel] = []
        cores: list[int | None] = []
        for depth, table in enumerate(top.cache):
            where = ("cache", depth)
            cache = reader.read(table, _CacheTable, f"L{depth + 1}.", *where)
            level = _level(f"L{depth + 1}", cache)
            key = "policy" if level.has_plugin_policy else "set_index"
            if level.has_plugins:  # whose names can only be checked later
                level = replace(level, stated_at=(file.name, file.line_of(*where, key)))
            levels.append(level)
            cores.append(ALL_CORES if cache.cores == "all" else cache.cores)
        caches = with_cores(levels, cores)
        where, tlb = ("tlb",), None
        if top.tlb is not None:
            stated = reader.read(top.tlb, _TlbTable, "TLB.", *where)
            tlb = _level("TLB", _CacheTable(stated.entries * page, stated.ways, page))
    except ValueError as error:
        raise file.error(str(error), *where) from None
    target = Target(
        name,
        top.title or name,
        caches,
        top.triple,
        top.vector_bits,
        top.misaligned_vectors,
        page,
        tlb,
        top.memory_latency,
        tuple(top.notes),
        aliasing_penalty=top.aliasing_penalty,
        gpu=None if top.gpu is None else _gpu(reader, top.gpu),
        cpu=top.cpu,
        features=top.features,
        stated_instruction_set=read_instruction_set(reader, top.instruction_set, top.triple),
        speeds=reader.read(top.speeds or {}, Speeds, "speeds.", "speeds"),
    )
    vectors = _vector_rules(reader, top.spaces or {}, target.vectors("generic"))
    return replace(target, stated_vectors=vectors, figures=tuple(reader.figures))


def _vector_rules(reader: FigureReader, spaces: Any, everywhere: VectorRules) -> tuple[tuple[Space, VectorRules], ...]:
    """Returns the rules of each `[spaces.NAME]` table. What a table leaves out is as in `everywhere`."""
    if not isinstance(spaces, dict):
        raise reader.file.error("spaces: expected a table, as in [spaces.local]", "spaces")
    rules = []
    for name, table in spaces.items():
        if name not in get_args(Space):
            raise reader.file.error(unknown("address space", name, get_args(Space)), "spaces", name)
        stated = reader.read(table, _SpaceTable, f"{name}.", "spaces", name)
        loads = everywhere.load_bits if stated.vector_bits is None else stated.vector_bits
        stores = loads if stated.store_bits is None else stated.store_bits
        alignment = None if stated.vector_alignment == "whole" else (stated.vector_alignment or everywhere.alignment)
        rules.append((name, VectorRules(loads, stores, alignment)))
    return tuple(rules)


def _level(name: str, cache: _CacheTable) -> CacheLevel:
    size, line = parse_size(cache.size), parse_size(cache.line)
    ways = size // max(line, 1) if cache.ways == "full" else cache.ways
    return CacheLevel(
        name,
        size,
        ways,
        line,
        cache.policy.lower(),
        cache.latency,
        cache.replacement,
        cache.inclusion,
        cache.indexing,
        set_index=cache.set_index.lower(),
    )


class _PhasesTable(msgspec.Struct):
    """The keys of a `[[gpu.phases]]` table."""

    bits: Small
    lanes: Small | list[list[tuple[int, int]]]  # so many consecutive ones; or, for each phase, ranges of them
    direction: Literal["load", "store", "both"] = "both"
    pairs_join: bool = False


class _TruncatingStoresTable(msgspec.Struct):
    """The keys of a `[[gpu.truncating_stores]]` table."""

    space: Space
    types: tuple[Annotated[str, msgspec.Meta(pattern=r"^(v[0-9]+)?(i|b?f)[0-9]+$")], ...]


class _GpuTable(msgspec.Struct):
    """The keys of the `[gpu]` table."""

    lanes: Small
    sector: Small
    banks: Small
    bank_bytes: Small = 4
    stores_broadcast: bool = True
    updates_combine: bool = False
    constant_cache: bool = False
    local_memory: int | str | None = None
    static_local_memory: int | str | None = None
    miss_costs: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)] = (2, 12)
    spaces: tuple[Space, ...] = ("generic", "global", "local", "private", "constant")
    address_bits: Literal[32, 64] = 64
    truncating_stores: list[Any] = []
    phases: list[Any] = []


def _size_of_gpu(reader: FigureReader, key: str, stated: int | str | None) -> int | None:
    try:
        return None if stated is None else parse_size(stated)
    except ValueError as error:
        raise reader.file.error(str(error), "gpu", key) from None


def _gpu(reader: FigureReader, table: Any) -> Gpu:
    stated = reader.read(table, _GpuTable, "gpu.", "gpu")
    size = _size_of_gpu(reader, "local_memory", stated.local_memory)
    static_size = _size_of_gpu(reader, "static_local_memory", stated.static_local_memory)
    phases = [_phases(reader, entry, number, stated.lanes) for number, entry in enumerate(stated.phases)]
    if not any(rule.direction == "both" for rule in phases):
        phases.append(Phases(8 * stated.bank_bytes, (0,) * stated.lanes))
    phases.sort(key=lambda rule: rule.bits)
    banks = Banks(
        stated.banks,
        stated.bank_bytes,
        tuple(phases),
        stated.stores_broadcast,
        size,
        stated.updates_combine,
        static_size,
    )
    limits = (
        reader.read(entry, _TruncatingStoresTable, "gpu.truncating_stores.", "gpu", "truncating_stores", number)
        for number, entry in enumerate(stated.truncating_stores)
    )
    truncating = tuple((limit.space, limit.types) for limit in limits)
    addressing = stated.spaces, stated.address_bits, truncating
    return Gpu(stated.lanes, stated.sector, banks, stated.miss_costs, *addressing, stated.constant_cache)


def _phases(reader: FigureReader, table: Any, number: int, lanes: int) -> Phases:
    """Returns one `[[gpu.phases]]` table, for a warp of so many `lanes`."""
    path = "gpu", "phases", number
    label = f"gpu.phases of {table.get('bits')} bits." if isinstance(table, dict) else ""
    stated = reader.read(table, _PhasesTable, label, *path)
    if isinstance(stated.lanes, int):
        members = [(lane, lane // stated.lanes) for lane in range(lanes)]
    else:
        members = sorted(
            (lane, phase)
            for phase, ranges in enumerate(stated.lanes)
            for first, last in ranges
            for lane in range(max(first, -1), min(last, lanes) + 1)
        )
    if [lane for lane, _ in members] != list(range(lanes)):
        raise reader.file.error(f"the phases must hold each of the lanes 0 to {lanes - 1} once", *path)
    return Phases(stated.bits, tuple(phase for _, phase in members), stated.direction, stated.pairs_join)
