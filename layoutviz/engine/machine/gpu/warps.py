"""Fits the request model to one trace: which memory each access goes to, and how wide its instruction can be."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.spaces import space_of
from layoutviz.engine.kernel import spaces
from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.kernel.spaces import KernelRun, LocatedObject
from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL, PRIVATE, Warps
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.targets.instruction_set import Space
from layoutviz.targets.model import Target

_MEMORY: dict[Space, int] = {"local": LOCAL, "region": LOCAL, "private": PRIVATE}
_BY_ADDRESS = -1  # in place of the memory of a site that reaches several


class TracedSite(Protocol):
    """One access in the code."""

    @property
    def instruction(self) -> Instruction: ...
    @property
    def reference(self) -> Reference: ...
    @property
    def is_store(self) -> bool: ...


class TracedLaunch(KernelRun, Protocol):
    """What the request model needs to know of a trace."""

    @property
    def sites(self) -> Sequence[TracedSite]: ...
    @property
    def site_counts(self) -> Ints: ...
    @property
    def site_objects(self) -> Mapping[int, set[str]]: ...
    @property
    def objects(self) -> Sequence[LocatedObject]: ...
    @property
    def address_map(self) -> AddressMap: ...


def warps_for(target: Target, trace: TracedLaunch | None) -> Warps:
    """Returns the request model for a trace. With no `trace` of code, as for a recorded one, everything is global."""
    assert target.gpu
    if trace is None:
        return Warps(target.gpu, target.caches[0].line, lambda chunk: np.full(len(chunk), GLOBAL), np.ones(2, np.int64))
    widths = [
        _width(target, trace.kernel.module, site) if runs else 1
        for site, runs in zip(trace.sites, trace.site_counts, strict=True)
    ]
    return Warps(target.gpu, target.caches[0].line, _memories(trace), np.array(widths, np.int64))


def _memories(trace: TracedLaunch) -> Callable[[Chunk], Ints]:
    """Returns a function that gives the memory of each access. A generic pointer goes where its object lies."""
    of_object = {
        placed.extent.name: _MEMORY.get(spaces.space_of_object(trace, placed), GLOBAL) for placed in trace.objects
    }
    of_site, by_number = np.full(len(trace.sites), GLOBAL), np.array([*of_object.values(), GLOBAL])
    for number, names in trace.site_objects.items():
        site = trace.sites[number]
        space = space_of(trace.kernel.module, site.instruction.operands[site.reference.pointer])
        memories = {of_object[name] for name in names} if space == "generic" else {_MEMORY.get(space, GLOBAL)}
        of_site[number] = memories.pop() if len(memories) == 1 else _BY_ADDRESS

    def memory_of(chunk: Chunk) -> Ints:
        memory: Ints = of_site.take(chunk.site)
        undecided = np.flatnonzero(memory == _BY_ADDRESS)
        memory[undecided] = by_number[trace.address_map.owners(chunk.address[undecided])]
        return memory

    return memory_of


def _width(target: Target, module: Module, site: TracedSite) -> int:
    """Returns the most bytes of local memory that one machine instruction moves for the site.

    A compiler cuts a vector access into pieces no wider than the alignment that it knows of.
    """
    assert target.gpu
    access, word = site.instruction, target.gpu.banks.word
    if access.opcode not in ("load", "store"):
        return word
    size, rules = module.data_layout.store_size(access.accessed_type), target.vectors("local")
    widest = rules.store_bits if site.is_store else rules.load_bits
    return max(min(1 << (size - 1).bit_length(), access.align or word, widest // 8), word)
