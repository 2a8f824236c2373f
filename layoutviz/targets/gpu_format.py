"""The `[gpu]` table of a target file."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec

from layoutviz.targets.figures import FigureReader, Positive
from layoutviz.targets.gpu import Banks, Gpu, Phases
from layoutviz.targets.instruction_set import Space
from layoutviz.units import parse_size

Small = Annotated[int, msgspec.Meta(gt=0, le=1024)]


class _Phases(msgspec.Struct):
    bits: Small
    lanes: Small | list[list[tuple[int, int]]]  # so many consecutive ones; or, for each phase, ranges of them
    direction: Literal["load", "store", "both"] = "both"
    pairs_join: bool = False


class _TruncatingStores(msgspec.Struct):
    space: Space
    types: tuple[Annotated[str, msgspec.Meta(pattern=r"^(v[0-9]+)?(i|b?f)[0-9]+$")], ...]


class _Gpu(msgspec.Struct):
    lanes: Small
    sector: Small
    banks: Small
    bank_bytes: Small = 4
    stores_broadcast: bool = True
    local_memory: int | str | None = None
    miss_costs: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)] = (2, 12)
    spaces: tuple[Space, ...] = ("generic", "global", "local", "private", "constant")
    address_bits: Literal[32, 64] = 64
    truncating_stores: list[Any] = []
    phases: list[Any] = []


def read_gpu(reader: FigureReader, table: Any) -> Gpu:
    stated = reader.read(table, _Gpu, "gpu.", "gpu")
    try:
        size = None if stated.local_memory is None else parse_size(stated.local_memory)
    except ValueError as error:
        raise reader.file.error(str(error), "gpu", "local_memory") from None
    phases = [_phases(reader, own, number, stated.lanes) for number, own in enumerate(stated.phases)]
    if not any(each.direction == "both" for each in phases):
        phases.append(Phases(8 * stated.bank_bytes, (0,) * stated.lanes))
    phases.sort(key=lambda each: each.bits)
    banks = Banks(stated.banks, stated.bank_bytes, tuple(phases), stated.stores_broadcast, size)
    limits = (
        reader.read(own, _TruncatingStores, "gpu.truncating_stores.", "gpu", "truncating_stores", number)
        for number, own in enumerate(stated.truncating_stores)
    )
    truncating = tuple((limit.space, limit.types) for limit in limits)
    return Gpu(stated.lanes, stated.sector, banks, stated.miss_costs, stated.spaces, stated.address_bits, truncating)


def _phases(reader: FigureReader, table: Any, number: int, lanes: int) -> Phases:
    path = "gpu", "phases", number
    label = f"gpu.phases of {table.get('bits')} bits." if isinstance(table, dict) else ""
    stated = reader.read(table, _Phases, label, *path)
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
