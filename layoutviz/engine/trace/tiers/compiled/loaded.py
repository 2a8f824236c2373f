"""A compiled part, ready for one run."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.tiers.compiled.builder import SUPPORT
from layoutviz.engine.trace.tiers.compiled.layouts import (
    Place,
    Range,
)
from layoutviz.engine.trace.tiers.compiled.parts import Code, Part
from layoutviz.engine.trace.tiers.compiled.support import support_functions
from layoutviz.llvm.jit import MachineCode


@lru_cache(maxsize=512)
def _machine_code(text: str) -> MachineCode:
    return MachineCode(text, ["run"], {name: support_functions()[name] for name in SUPPORT})


class LoadedPart:
    """A part's machine code, with its words for this run."""

    def __init__(self, part: Part, code: Code) -> None:
        self.part, self.code, self.machine_code = part, code, _machine_code(code.text)
        self.words = np.zeros(code.words + len(Place), np.uint64)
        self._checks = list(code.ranges.values())
        self._range_words = np.array([*code.ranges], np.int64)[:, None] + np.arange(len(Range))
        signed_words, extremes = self.words.view(np.int64), np.iinfo(np.int64)
        signed_words[self._range_words[:, Range.LOWEST]] = extremes.max
        signed_words[self._range_words[:, Range.HIGHEST]] = extremes.min
        self._reported = signed_words[self._range_words]

    def new_extremes(self) -> Iterator[tuple[Op, int]]:
        """Yields the least and the greatest value of each check whose range has grown since the last call."""
        before, now = self._reported, self.words.view(np.int64)[self._range_words]
        self._reported = now
        for number in np.flatnonzero((now != before).any(axis=1)).tolist():
            for holder in (Range.AT_LOWEST, Range.AT_HIGHEST):
                yield self._checks[number], int(now[number, holder])
