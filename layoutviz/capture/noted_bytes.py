"""Notes which of an object's bytes the replay of a call reads, since only those go into the capture."""

from __future__ import annotations

import numpy as np

from layoutviz.captured import HeldBytes
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.trace.state.objects import KNOWN, NEW_FROM_CAPTURE, NEW_FROM_LIBRARY, UNTOUCHED, ObjectBytes


class NotedBytes(ObjectBytes):
    """Notes which of the bytes from the frozen copy, or from a library, are read before they are overwritten."""

    def __init__(self, name: str, size: int, initial: bytearray) -> None:
        super().__init__(name)
        self.initial = initial.ljust(size, b"\0")
        self.data, self.notes = self.initial.copy(), bytearray(size)
        self.state = bytearray([NEW_FROM_CAPTURE if initial else UNTOUCHED]) * size

    @property
    def notes_by_offset(self) -> bytearray:
        """The note for each byte of the object."""
        return self.notes[-self.start : len(self.initial) - self.start] if self.start else self.notes

    @property
    def is_read(self) -> bool:
        return self.notes.count(0) < len(self.notes)

    def was_read(self, offset: int, size: int) -> Bools:
        return np.asarray(np.frombuffer(self.notes, np.uint8)[offset - self.start :][:size] != 0)

    def held(self, start: int, end: int) -> HeldBytes:
        """Returns the bytes between these offsets that were read while they had their first values."""
        notes = self.notes_by_offset
        low, high = notes.find(NEW_FROM_CAPTURE, start, end), notes.rfind(NEW_FROM_CAPTURE, start, end) + 1
        if low < 0:
            return HeldBytes()
        is_held = np.frombuffer(notes, np.uint8, high - low, low) == NEW_FROM_CAPTURE
        data = self.initial[low:high]
        if notes.count(NEW_FROM_CAPTURE, low, high) < high - low:
            np.frombuffer(data, np.uint8)[~is_held] = 0
        return HeldBytes(low - start, bytes(data), np.packbits(is_held).tobytes())

    def get(self, offset: int, size: int) -> tuple[bytearray, bytearray]:
        data, state = super().get(offset, size)
        if NEW_FROM_CAPTURE not in state and NEW_FROM_LIBRARY not in state:
            return data, state
        for at, code in enumerate(state, offset - self.start):
            if code in (NEW_FROM_CAPTURE, NEW_FROM_LIBRARY):
                self.state[at] = KNOWN
                if self.notes[at] != NEW_FROM_CAPTURE:
                    self.notes[at] = code
        return super().get(offset, size)

    def note_reads(self, offsets: Ints, size: int) -> None:
        notes, (_, state) = np.frombuffer(self.notes, np.uint8), self.arrays()
        for byte in range(size):
            at = offsets + (byte - self.start)
            at = at[(at >= 0) & (at < len(state))]
            at = at[(state[at] == NEW_FROM_CAPTURE) | (state[at] == NEW_FROM_LIBRARY)]
            notes[at] = np.where(notes[at] == NEW_FROM_CAPTURE, NEW_FROM_CAPTURE, state[at])
            state[at] = KNOWN
