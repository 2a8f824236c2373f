"""Fits the request model to one trace: which memory each access goes to, and how wide its instruction can be."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from layoutviz.analysis.accesses import references
from layoutviz.analysis.spaces import space_of
from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL, PRIVATE, Warps
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.plan.plan import Site
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.ir.module import Module
from layoutviz.targets.instruction_set import Space
from layoutviz.targets.model import Target

_MEMORY: dict[Space, int] = {"local": LOCAL, "region": LOCAL, "private": PRIVATE}
_UNSTATED = -1


def warps_for(target: Target, trace: Trace | None) -> Warps:
    """With no `trace` of code, as for a recorded one, everything is global."""
    assert target.gpu
    if trace is None:
        return Warps(target.gpu, target.caches[0].line, lambda chunk: np.full(len(chunk), GLOBAL), np.ones(2, np.int64))
    widths = [
        _width(target, trace.kernel.module, site) if runs else 1
        for site, runs in zip(trace.sites, trace.site_counts, strict=True)
    ]
    return Warps(target.gpu, target.caches[0].line, _memories(trace), np.array(widths, np.int64))


def space_of_object(trace: Trace, placed: PlacedObject) -> Space:
    return "private" if placed.extent.kind == "stack" else trace.kernel.object_spaces.get(placed.name, "generic")


def _memories(trace: Trace) -> Callable[[Chunk], Ints]:
    """A generic pointer goes where its object lies."""
    of_object = {placed.name: _MEMORY.get(space_of_object(trace, placed), GLOBAL) for placed in trace.objects}
    of_site, by_number = np.full(len(trace.sites), GLOBAL), np.array([*of_object.values(), GLOBAL])
    for number, names in trace.site_objects.items():
        site = trace.sites[number]
        pointer = next(each.pointer for each in references(site.instruction) if each.is_store == site.is_store)
        space = space_of(trace.kernel.module, site.instruction.operands[pointer])
        found = {of_object[name] for name in names} if space == "generic" else {_MEMORY.get(space, GLOBAL)}
        of_site[number] = found.pop() if len(found) == 1 else _UNSTATED

    def memory_of(chunk: Chunk) -> Ints:
        memory: Ints = of_site.take(chunk.site)
        unstated = np.flatnonzero(memory == _UNSTATED)
        memory[unstated] = by_number[trace.address_map.owners(chunk.address[unstated])]
        return memory

    return memory_of


def _width(target: Target, module: Module, site: Site) -> int:
    """A compiler cuts a vector access to local memory into pieces no wider than the alignment that it knows of."""
    assert target.gpu
    access, rules, word = site.instruction, target.vectors("local"), target.gpu.banks.word
    if access.opcode not in ("load", "store"):
        return word
    size, widest = (
        module.data_layout.store_size(access.accessed_type),
        rules.store_bits if site.is_store else rules.load_bits,
    )
    return max(min(1 << (size - 1).bit_length(), access.align or word, widest // 8), word)
