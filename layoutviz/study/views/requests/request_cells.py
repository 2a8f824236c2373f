"""Where the lanes of one request land: in which banks, or in which sectors."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.gpu.requests import Warps
from layoutviz.engine.streams.chunk import Steps

MOST_CELLS = 4096  # only a block copy has more


@dataclass(frozen=True)
class BankCell:
    """One word that one lane asks for."""

    lane: int
    address: int  # of the lane's first byte in the word
    bank: int
    phase: int  # from 0, among those that have an active lane
    wavefront: int  # from 0, in the request
    rivals: int  # the words that its phase asks of its bank, itself included
    is_broadcast: bool  # another lane gets the word in the same wavefront


@dataclass(frozen=True)
class SectorCell:
    """The bytes that one lane asks for in one sector."""

    lane: int
    address: int
    size: int


@dataclass(frozen=True)
class Sector:
    address: int
    used: int  # distinct bytes
    cells: list[SectorCell]


def bank_cells(warps: Warps, steps: Steps) -> list[BankCell]:
    """A bank serves its words in the order of their lanes. The hardware may take another, in as many wavefronts."""
    banks = warps.gpu.banks
    words = warps.words(steps, np.arange(len(steps)), np.zeros(len(steps), np.int64))
    order = np.lexsort((words.lane, words.phase))[:MOST_CELLS]
    starts = dict(zip((steps.lane % warps.gpu.lanes).tolist(), steps.accesses.address.tolist(), strict=True))
    shares = banks.stores_broadcast or not steps.accesses.is_store[0]
    cells, earlier = list[BankCell](), 0
    for number, phase in enumerate(np.unique(words.phase[order])):
        own = order[words.phase[order] == phase]
        asked = list(zip(words.lane[own].tolist(), words.word[own].tolist(), strict=True))
        queues, turns = defaultdict[int, dict[tuple[int, int], int]](dict), []
        for lane, word in asked:
            queue = queues[word % banks.count]
            turns.append(queue.setdefault((word, 0 if shares else lane), len(queue)))
        askers = Counter(word for _, word in asked)
        for (lane, word), turn in zip(asked, turns, strict=True):
            address, bank = max(word * banks.word, starts[lane]), word % banks.count
            is_broadcast = shares and askers[word] > 1
            cells.append(BankCell(lane, address, bank, number, earlier + turn, len(queues[bank]), is_broadcast))
        earlier += max(turns) + 1
    return cells


def sectors_asked(warps: Warps, steps: Steps) -> list[Sector]:
    """By address."""
    size, by_sector = warps.gpu.sector, defaultdict[int, list[SectorCell]](list)
    columns = steps.lane % warps.gpu.lanes, steps.accesses.address, steps.accesses.address + steps.accesses.size
    for lane, start, end in zip(*(column.tolist() for column in columns), strict=True):
        for base in range(start - start % size, end, size)[: max(MOST_CELLS // len(steps), 2)]:
            by_sector[base].append(SectorCell(lane, max(start, base), min(end, base + size) - max(start, base)))
    return [
        Sector(base, len({cell.address + byte for cell in cells for byte in range(cell.size)}), cells)
        for base, cells in sorted(by_sector.items())
    ]
