"""Which accesses the user has picked out. It means the same in every view, before and after the passes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints, Words, positions_by_key
from layoutviz.ir.instructions import Instruction
from layoutviz.pipeline.stage import Stage

# The input's access IDs. In a recorded trace, 0 stands for its loads and 1 for its stores. Empty: nothing is picked.
Selection = frozenset[int]
NOTHING: Selection = frozenset()
_BITS = 64


def site_selections(stage: Stage) -> list[Selection]:
    """Returns the input's accesses that each site stands for: several if it is merged, none if a pass added it."""
    if stage.kernel is None:
        return [frozenset([0]), frozenset([1])]
    return [instruction_selection(site.instruction) for site in stage.trace.sites]


def instruction_selection(instruction: Instruction) -> Selection:
    if instruction.merged_from or instruction.access_id is None:
        return frozenset(instruction.merged_from or ())
    return frozenset([instruction.access_id])


def selection_of(stage: Stage, sites: Iterable[int]) -> Selection:
    selections = site_selections(stage)
    return NOTHING.union(*(selections[site] for site in sites))


@dataclass(frozen=True)
class SiteBits:
    """Lets a heatmap keep who touches each cell in one word. Beyond 64, the rarest sites share the last bit."""

    meanings: tuple[Selection, ...]  # of each bit

    @staticmethod
    def of(stage: Stage) -> tuple[SiteBits, Words]:
        """Returns the meanings of the bits, and for each site the word in which its bit is set."""
        selections = site_selections(stage)
        counts = stage.trace.site_counts if stage.kernel else np.ones(len(selections), np.int64)
        distinct = list(dict.fromkeys(selections[site] for site in np.argsort(-counts, kind="stable").tolist()))
        bits = {selection: min(bit, _BITS - 1) for bit, selection in enumerate(distinct)}
        meanings, rarest = distinct[: _BITS - 1], distinct[_BITS - 1 :]
        if rarest:
            meanings.append(NOTHING.union(*rarest))
        return SiteBits(tuple(meanings)), np.array([1 << bits[selection] for selection in selections], np.uint64)

    def selection(self, word: int) -> Selection:
        return NOTHING.union(*(meaning for bit, meaning in enumerate(self.meanings) if int(word) >> bit & 1))

    def touched(self, words: Array, selection: Selection) -> Array:
        """Tells which cells a picked access touches."""
        wanted = sum(1 << bit for bit, meaning in enumerate(self.meanings) if meaning & selection)
        is_touched: Array = words & np.uint64(wanted) != 0
        return is_touched


def mark(words: Array, places: Ints, sites: Array, site_words: Array) -> None:
    """Sets each site's bit at its places. A site at a time is far quicker than `bitwise_or.at`."""
    flat = words.reshape(-1)
    for group in positions_by_key(sites):
        flat[places.take(group)] |= site_words[sites[group[0]]]
