"""The words through which values pass between Python and compiled code."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from layoutviz.engine.trace.plan.plan import Register
from layoutviz.engine.trace.tiers.compiled.layouts import (
    EXCHANGE_WORDS,
    word_offsets,
)
from layoutviz.engine.trace.tiers.frames import (
    Frame,
)


class Exchange:
    """Holds values end to end, each in whole words."""

    def __init__(self) -> None:
        self.words = np.zeros(EXCHANGE_WORDS, np.uint64)

    def send(self, values: Sequence[int], widths: Sequence[int], first_word: int = 0) -> None:
        offsets = word_offsets(widths)
        sizes = (8 * (end - start) for start, end in pairwise(offsets))
        data = b"".join(
            (value % (1 << 8 * size)).to_bytes(size, "little") for value, size in zip(values, sizes, strict=False)
        )
        self.words[first_word:][: len(data) // 8] = np.frombuffer(data, np.uint64)

    def receive(self, widths: Sequence[int], first_word: int = 0) -> list[int]:
        offsets = word_offsets(widths)
        data = self.words[first_word:][: offsets[-1]].tobytes()
        spans = zip(offsets, offsets[1:], widths, strict=False)
        return [int.from_bytes(data[8 * start : 8 * end], "little") % (1 << bits) for start, end, bits in spans]

    def send_registers(self, frame: Frame, registers: Sequence[Register], first_word: int = 0) -> None:
        self.send([frame.registers[register] for register in registers], widths_of(frame, registers), first_word)


def widths_of(frame: Frame, registers: Sequence[Register]) -> list[int]:
    return [frame.facts.routine.widths[register] for register in registers]
